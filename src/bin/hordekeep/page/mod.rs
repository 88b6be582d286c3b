//! The pages that `--html` writes: one file each, which opens offline.

mod figure;
mod html;
mod run;
mod runs;
mod thin;
mod ticks;

use hordekeep::internals::chart;

pub use self::html::{Headline, Tone};
pub use self::run::run;
pub use self::runs::runs;
