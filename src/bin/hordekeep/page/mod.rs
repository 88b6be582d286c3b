//! The pages that `--html` writes: one file each, which opens offline.

mod chart;
mod figure;
mod html;
mod run;
mod runs;
mod thin;
mod ticks;

pub use self::html::{Headline, Tone};
pub use self::run::run;
pub use self::runs::runs;
