//! The pages that `--html` writes: one file each, which opens offline.

mod about;
mod causes;
mod chart;
mod figure;
mod html;
mod run;
mod runs;
mod stress;
mod sweep;
mod thin;
mod ticks;

pub use self::run::run;
pub use self::stress::{Closest, stress};
pub use self::sweep::{Point, sweep};
