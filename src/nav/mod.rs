//! The waypoint graph and the searches on it.
//!
//! The graph is a pure function of the walls and the goals: after any doors have opened and shut,
//! every answer equals that of a graph built afresh. So nothing that shows in a result may depend
//! on a node's slot, on an area's label or on the landmarks. Ties go by [`key`].

mod areas;
mod astar;
mod contraction;
mod descent;
mod doors;
pub mod field;
mod goals;
mod graph;
mod landmarks;
mod measure;
mod nearest;
mod nodes;
mod placement;
mod planner;
mod queue;
mod regions;
mod route;
mod scan;
mod search;
mod split;
mod straighten;
#[cfg(test)]
mod tests;
mod timed;
mod tree;
mod turns;
mod visits;
mod ways;

pub use descent::{Descent, Reach};
pub use graph::Graph;
pub use planner::{
    Asker, Batch, Candidate, Job, Meter, Planner, Route, RouteCommand, RouteRequest, Solutions,
    StoredTiles,
};
pub use search::Search;
pub use straighten::straighten;
pub use timed::TravelTimes;
pub use ways::Ways;

use crate::grid::TilePos;
use crate::simd::prefetch_at;

/// The spacing of the lattice lines that bound an edge's length. A row of a cell, with one tile
/// either side of it, fits one read of the wall bitset.
const CELL: i32 = 48;

/// A node's neighbours are mostly stored within this many slots of it.
const NEAR_SLOTS: usize = 3;

/// The cost of walking one tile. A diagonal step is then very nearly whole, at 16.97.
pub const TILE_COST: u32 = 12;

/// The cost of a straight walk, rounded up so that no detour is cheaper than the straight line.
#[inline]
pub fn cost(a: TilePos, b: TilePos) -> u32 {
    let squared = (a - b).as_i64vec2().length_squared() * i64::from(TILE_COST * TILE_COST);
    let root = (squared as f64).sqrt() as i64;
    root as u32 + u32::from(root * root < squared)
}

/// The canonical order of the map's tiles: by row, then by column.
#[inline]
pub fn key(tile: TilePos) -> u32 {
    (tile.y as u32) << 16 | tile.x as u32
}

/// Asks for the items stored around an index. A search would wait for those cache lines one after
/// another; asked for together, they arrive together.
#[inline(always)]
fn warm<T>(items: &[T], index: usize, reach: usize) {
    let per_line = 64 / size_of::<T>();
    for line in 0..2 * reach / per_line + 1 {
        prefetch_at(items, (index + line * per_line).wrapping_sub(reach));
    }
}

/// The tile that has this [`key`].
#[inline]
pub fn tile_of(key: u32) -> TilePos {
    TilePos::new((key & 0xffff) as i32, (key >> 16) as i32)
}
