//! The phases of a tick, a module each. The signature of each says what it reads and writes.

pub mod decide;
pub mod index;
mod percepts;
pub mod plan;
pub mod separate;
pub mod sight;
pub mod smell;
pub mod steer;

pub use percepts::Percepts;
