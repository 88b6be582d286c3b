//! Where bodies are piled up, those that stand together push as one.
//!
//! Without this rule every pair in a pile would push, and a wave that is spawned on one point would
//! cost by the square of its size. The map is cut into cells that are no wider than a kind's radius,
//! and four by four cells make a patch. If a patch holds more than [`MOST_IN_A_PATCH`] bodies of
//! one kind, those in each of its cells are a lump. A lump pushes from its centroid, as hard as all
//! its bodies would, with the stance of the oldest. Each body is still pushed by itself.

use crate::grid::{Point, TILE};

/// Over four times as many as fit side by side.
pub const MOST_IN_A_PATCH: usize = 16;
/// No cell is wider, so no patch is wider than a tile.
pub const WIDEST_CELL: i32 = TILE / 4;
/// A larger lump pushes no harder, so that the sums of the pushes fit their integers.
const HEAVIEST: usize = 1_024;

/// The cell that holds a body of this radius. Its `>> 2` is the patch.
#[inline(always)]
pub fn cell_of(at: Point, radius: f32) -> glam::IVec2 {
    glam::IVec2::new(at.x, at.y) >> (radius as i32).min(WIDEST_CELL).ilog2()
}

#[derive(Clone, Copy, Debug)]
pub struct Lump {
    pub at: Point,
    /// How many bodies' pushes it gives.
    pub weight: i32,
}

impl Lump {
    /// From the places of one body or more.
    pub fn new(places: impl ExactSizeIterator<Item = Point>) -> Self {
        let count = places.len();
        let sum: glam::I64Vec2 = places
            .map(|at| glam::I64Vec2::new(at.x.into(), at.y.into()))
            .sum();
        let centroid = (sum / count as i64).as_ivec2();
        Self {
            at: Point::new(centroid.x, centroid.y),
            weight: count.min(HEAVIEST) as i32,
        }
    }
}
