//! The options that commands share.

mod execution;
mod values;
mod world;

pub use execution::*;
pub use values::*;
pub use world::*;
