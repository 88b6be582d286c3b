//! What the tool, the web page, the tests and the benchmarks use beyond the public API.
//! It may change in any release.

#[cfg(feature = "cli")]
pub mod bench;
#[cfg(feature = "cli")]
pub mod chart;
pub mod engines;
mod field;
pub mod inspect;
pub mod kernels;
pub mod palette;
pub mod sight;

pub use self::field::SwarmFlood;
pub use crate::base::Random;
pub use crate::grid::{Point, Walls};
pub use crate::level::{ScenQuery, level_from_bytes, read_scen, scen_from_bytes};
pub use crate::model::keys::{Domain, Key, Value};
pub use crate::model::kind::KIND_KEYS;
pub use crate::model::terrain::TERRAIN_KEYS;
pub use crate::nav::{Graph, Search, TILE_COST, cost, key, straighten};
pub use crate::reference::Tiles;
pub use crate::save::list_sections as snapshot_sections;
#[cfg(feature = "scenario")]
pub use crate::scenario::footprint;
pub use crate::world::first_difference;
