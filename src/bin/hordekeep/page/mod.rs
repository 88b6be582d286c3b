//! The pages that `--html` writes: one file each, which opens offline.

mod about;
mod chart;
mod figure;
mod html;
mod runs;
mod sweep;

pub use self::sweep::{Point, sweep};
