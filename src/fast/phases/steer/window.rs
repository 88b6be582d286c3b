//! The walls round a monster, cut out of the bitset into one lane.
//!
//! The feelers and the collision then need no memory: a step to the next tile is a shift. A row
//! keeps its window until it moves to another tile, which takes it many ticks.

use crate::grid::{Points, TILE, Walls};
use crate::simd::{Ints, Mask, Simd, Vectors};

/// The bit of a monster's own tile.
pub const CENTRE: i32 = 12;
/// Bits from a tile to the one below it.
pub const ROW: i32 = 5;
/// How many tiles a window reaches from its centre.
pub const REACH: i32 = 2;
/// No feeler this short reaches past the three by three tiles round its monster.
pub const NARROW: f32 = 0.99 * TILE as f32;
const NARROW_TILES: i32 = 0b00111_00111_00111 << (CENTRE - ROW - 1);

/// Five by five tiles a lane, row by row.
pub struct Window<S: Simd> {
    pub tiles: Ints<S>,
    /// Where the monster is within its own tile.
    pub within: Vectors<S>,
}

/// Which are wall, of the three tiles that meet a monster's own at one of its corners.
pub struct Corner<S: Simd> {
    pub in_row: Mask<S>,
    pub in_column: Mask<S>,
    pub diagonal: Mask<S>,
}

/// The tiles of each place's window.
#[inline(always)]
pub fn cut<S: Simd>(walls: &Walls, at: Points<S>) -> Ints<S> {
    let (left, top) = ((at.x >> 16) - REACH, (at.y >> 16) - REACH);
    let (first, shift) = (walls.byte_offsets(left, top), left & 7);
    let mut tiles = at.x.1.ints(0);
    for row in 0..ROW {
        let run = (first + row * walls.row_bytes()).gather_bytes(walls.bytes()) >> shift;
        tiles = tiles | ((run & 0b11111) << (row * ROW));
    }
    tiles
}

impl<S: Simd> Window<S> {
    #[inline(always)]
    pub fn new(tiles: Ints<S>, at: Points<S>) -> Self {
        let within = Vectors::from_ints(at.x & 0xffff, at.y & 0xffff);
        Self { tiles, within }
    }

    /// Whether the tile with this bit is wall.
    #[inline(always)]
    pub fn is_wall(&self, bit: Ints<S>) -> Mask<S> {
        self.tiles.has_bit(bit)
    }

    /// Whether no lane has a wall in the three by three tiles round it.
    #[inline(always)]
    pub fn is_open(&self) -> bool {
        (self.tiles & NARROW_TILES).eq(0).all()
    }

    /// The tiles at the bottom right corner, or at the one that is left of it, or up, or both.
    #[inline(always)]
    pub fn corner(&self, left: Mask<S>, up: Mask<S>) -> Corner<S> {
        // Shifted so that the tile wanted is the sign bit, which is all that a select looks at.
        let at = |bit: i32| 31 - (CENTRE + bit);
        let side = left.select_ints(self.tiles << at(ROW - 1), self.tiles << at(ROW + 1));
        Corner {
            in_row: (side << ROW).lt(0),
            in_column: up
                .select_ints(self.tiles << at(-ROW), self.tiles << at(ROW))
                .lt(0),
            diagonal: up.select_ints(side << (2 * ROW), side).lt(0),
        }
    }
}
