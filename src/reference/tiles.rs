//! The map as a byte a tile, and rays that walk it one tile at a time.

use glam::Vec2;

use crate::grid::{Point, TILE, TilePos, Walls};
use crate::model::motion::LEAST_SLOPE;
use crate::sim::Footing;

/// Tiles of wall round the map: as far as a feeler reaches.
const BORDER: i32 = 2;

/// What stops the bodies of one footing, what stops their sight, and what stops their touch.
#[derive(Clone)]
pub struct Obstacles {
    pub cells: Tiles,
    pub opaque: Tiles,
    pub solid: Tiles,
}

impl Obstacles {
    pub fn new(footing: &Footing) -> Self {
        let [cells, opaque, solid] =
            [&footing.walls, footing.opaque(), footing.solid()].map(Tiles::new);
        Self {
            cells,
            opaque,
            solid,
        }
    }

    /// Copies what a change of one tile has done.
    pub fn follow(&mut self, footing: &Footing, tile: TilePos) {
        for cell in footing.cells_of(tile) {
            self.cells.set(cell, footing.walls.is_wall(cell));
        }
        self.opaque.set(tile, footing.opaque().is_wall(tile));
        self.solid.set(tile, footing.solid().is_wall(tile));
    }
}

/// The walls, as plain code keeps them.
#[derive(Clone)]
pub struct Tiles {
    size: TilePos,
    is_wall: Vec<bool>,
}

impl Tiles {
    /// A copy of the bitset.
    pub fn new(walls: &Walls) -> Self {
        let size = TilePos::new(walls.width(), walls.height());
        let mut tiles = Self {
            size,
            is_wall: vec![true; (size + 2 * BORDER).element_product() as usize],
        };
        walls.floor().for_each(|tile| tiles.set(tile, false));
        tiles
    }

    pub(super) fn set(&mut self, tile: TilePos, wall: bool) {
        let index = self.index(tile);
        self.is_wall[index] = wall;
    }

    pub(super) fn is_wall(&self, tile: TilePos) -> bool {
        self.is_wall[self.index(tile)]
    }

    fn index(&self, tile: TilePos) -> usize {
        ((tile.y + BORDER) * (self.size.x + 2 * BORDER) + tile.x + BORDER) as usize
    }

    /// Visits every tile that the segment touches, with a step that takes no branch.
    pub fn ray_is_clear(&self, from: Point, to: Point) -> bool {
        let (a, b) = (from.lattice(), to.lattice());
        let (min, max) = (a.min(b), a.max(b));
        if min.min_element() <= 0 || max.cmpge(self.size << 8).any() {
            return false;
        }
        let (first, last): (TilePos, TilePos) = ((min - 1) >> 8, max >> 8);
        if a.x == b.x || a.y == b.y {
            return (first.y..=last.y)
                .all(|y| (first.x..=last.x).all(|x| !self.is_wall(TilePos::new(x, y))));
        }
        let forward = b.cmpgt(a);
        let start = TilePos::select(forward, first, last);
        let to_line = TilePos::select(forward, (start + 1) * 256 - a, a - start * 256).as_i64vec2();
        let span = (max - min).as_i64vec2();
        let step_x = if b.x > a.x { 1 } else { -1 };
        let step_y = (self.size.x + 2 * BORDER) as isize * if b.y > a.y { 1 } else { -1 };
        // Negative while the next grid line is a vertical one, and zero at a corner.
        let mut lead = to_line.x * span.y - to_line.y * span.x;
        let mut index = self.index(start);
        for _ in 0..(last - first).element_sum() {
            if self.is_wall[index] || lead == 0 && self.is_wall[index.wrapping_add_signed(step_y)] {
                return false;
            }
            index = index.wrapping_add_signed(std::hint::select_unpredictable(
                lead <= 0,
                step_x,
                step_y,
            ));
            lead += std::hint::select_unpredictable(lead <= 0, span.y << 8, -span.x << 8);
        }
        !self.is_wall[index]
    }

    /// How far a feeler gets along a unit vector before it meets a wall.
    pub(super) fn feel(&self, from: Point, way: Vec2, length: f32) -> f32 {
        let slowness = 1.0 / way.abs().max(Vec2::splat(LEAST_SLOPE));
        let backward = way.is_negative_mask();
        let within = Vec2::new((from.x % TILE) as f32, (from.y % TILE) as f32);
        let mut next = Vec2::select(backward, within, TILE as f32 - within) * slowness;
        let (mut tile, step) = (
            from.tile(),
            TilePos::select(backward, TilePos::NEG_ONE, TilePos::ONE),
        );
        while next.x < length || next.y < length {
            let axis = usize::from(next.x >= next.y);
            tile[axis] += step[axis];
            if self.is_wall(tile) {
                return next[axis];
            }
            next[axis] += slowness[axis] * TILE as f32;
        }
        length
    }
}
