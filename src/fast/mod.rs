//! The fast engine: monsters as columns sorted by place, and a tick of seven phases.
//!
//! `index` sorts the rows and `plan` serves the routes, each over the whole world. The five phases
//! between them run one after another on a block of rows while it is in cache: see [`pass`].

mod audiences;
mod backend;
mod minority;
mod pass;
mod phases;
mod queries;
mod reader;
mod scanner;
mod store;
mod tables;
#[cfg(test)]
mod tests;
mod view;
mod wall_reach;

pub use backend::FastBackend;
pub use phases::steer::{Feelers, Length};
pub use store::{BLOCK, Rows};
pub use wall_reach::NARROW;
