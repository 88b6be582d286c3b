//! Ways of moving. Kinds that move alike share their walls and their graph.

use crate::grid::{Point, TILE, TerrainSet};
use crate::limits;

/// The widest core: collision counts on one being under half a tile.
const WIDEST_CORE: f32 = (0.499 * TILE as f32).ceil();

/// The narrowest: rays round to 1/256 of a tile, and must not round a body's centre into a wall.
const NARROWEST_CORE: f32 = (0.01 * TILE as f32).ceil();

/// All that decides where a body can go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mobility {
    /// The terrains that are plain floor to it.
    pub crosses: TerrainSet,
    /// The tiles across the narrowest gap that it fits through.
    pub width: i32,
}

impl Mobility {
    /// A body under a tile wide that crosses nothing.
    pub const PLAIN: Self = Self {
        crosses: TerrainSet(0),
        width: 1,
    };
    pub const WIDEST: usize = 2 * limits::RADIUS as usize;

    /// `radius` is in units.
    pub fn new(crosses: TerrainSet, radius: f32) -> Self {
        let width = (2.0 * radius / TILE as f32).ceil() as i32;
        Self { crosses, width }
    }

    /// What is left of a radius among walls that have been grown for this width.
    pub fn core(self, radius: f32) -> f32 {
        (radius - ((self.width - 1) * TILE / 2) as f32).clamp(NARROWEST_CORE, WIDEST_CORE)
    }

    /// Those of these terrains that it does not cross.
    pub fn uncrossed(self, terrains: TerrainSet) -> TerrainSet {
        TerrainSet(terrains.0 & !self.crosses.0)
    }

    /// How far the cells of its walls lie right of the map's tiles, and below them.
    #[inline]
    pub fn shift(self) -> i32 {
        (!self.width & 1) * (TILE / 2)
    }

    /// Where a place of the map lies among the cells of its walls.
    #[inline]
    pub fn to_cells(self, at: Point) -> Point {
        Point::new(at.x - self.shift(), at.y - self.shift())
    }
}
