//! TinyKeep's monster AI as a data-oriented engine.

mod error;
mod grid;
mod level;
pub mod limits;
mod mind;
mod nav;
mod random;
mod text;

pub use error::{Error, ErrorKind, Result};
pub use level::{Level, LoadOptions};
pub use mind::kind::{Guess, Kind, Personality, Pursuit};

/// What the tests, the benchmarks and the tool reach past the public API. It may change in any release.
#[doc(hidden)]
pub mod internals {
    pub use crate::level::{ScenQuery, level_from_bytes, read_scen, scen_from_bytes};
    pub use crate::nav::{Graph, Search, TILE_COST, cost, key, straighten};
}
