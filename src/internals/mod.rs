//! What the tests and the benchmarks reach past the public API. It may change in any release.

pub mod inspect;
pub mod kernels;

pub use crate::base::Random;
#[cfg(feature = "cli")]
pub use crate::base::text::{read_bytes, read_text};
pub use crate::grid::{Point, Walls};
pub use crate::level::{ScenQuery, level_from_bytes, read_scen, scen_from_bytes};
pub use crate::nav::{Graph, Search, TILE_COST, cost, key, straighten};
pub use crate::reference::Tiles;
pub use crate::save::read as snapshot_records;
#[cfg(feature = "scenario")]
pub use crate::scenario::{
    free_place, largest_crowd, map_file, noises, origin, parse_count, placed_monsters, reinforce,
    stated_monsters,
};
pub use crate::world::first_difference;
