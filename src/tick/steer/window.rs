//! The walls round a monster, cut out of the bitset into one lane.
//!
//! The feelers and the collision then need no memory: a step to the next tile is a shift.

use crate::grid::{Points, TILE, Walls};
use crate::simd::{Floats, Ints, Mask, Simd, Vectors};

/// The bit of a monster's own tile.
pub const CENTRE: i32 = 12;
/// Bits from a tile to the one below it.
pub const ROW: i32 = 5;
/// No feeler this short reaches past the three by three tiles round its monster.
pub const NARROW: f32 = 0.99 * TILE as f32;

/// Five by five tiles a lane, row by row.
pub struct Window<S: Simd> {
    pub tiles: Ints<S>,
    /// Where the monster is within its own tile.
    pub within: Vectors<S>,
    /// Whether any feeler may reach two tiles away. If not, the top and bottom rows are left out.
    pub is_wide: bool,
}

impl<S: Simd> Window<S> {
    #[inline(always)]
    pub fn around(walls: &Walls, at: Points<S>, feeler: Floats<S>) -> Self {
        let is_wide = feeler.gt(NARROW).any();
        let left = (at.x >> 16) - 2;
        let (middle, shift) = (walls.byte_offsets(left, at.y >> 16), left & 7);
        let mut tiles = at.x.1.ints(0);
        for row in [-1, 0, 1, -2, 2] {
            if is_wide || (-1..=1).contains(&row) {
                let run = (middle + row * walls.row_bytes()).gather_bytes(walls.bytes()) >> shift;
                tiles = tiles | ((run & 0b11111) << ((row + 2) * ROW));
            }
        }
        Self {
            is_wide,
            ..Self::narrow(tiles, at)
        }
    }

    /// A window whose tiles have been cut already.
    #[inline(always)]
    pub fn narrow(tiles: Ints<S>, at: Points<S>) -> Self {
        Self {
            tiles,
            within: Vectors::from_ints(at.x & 0xffff, at.y & 0xffff),
            is_wide: false,
        }
    }

    /// Whether the tile with this bit is wall.
    #[inline(always)]
    pub fn is_wall(&self, bit: Ints<S>) -> Mask<S> {
        self.tiles.has_bit(bit)
    }
}
