//! The phases of a tick, a module each.

pub mod decide;
pub mod index;
pub mod plan;
pub mod separate;
pub mod sight;
pub mod smell;
pub mod steer;
