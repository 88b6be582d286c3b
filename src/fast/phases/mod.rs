//! The phases of a tick, a module each. The signature of each says what it reads and writes.

pub mod decide;
pub mod index;
mod percepts;
pub mod plan;
pub mod separate;
pub mod sight;
pub mod smell;
pub mod steer;
mod to_aims;

pub use percepts::Percepts;
pub use to_aims::ToAims;
