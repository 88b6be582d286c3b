//! Which of the tiles round a monster it can reach, from where in its own tile it stands.

use crate::grid::TILE;
use crate::simd::{Ints, Simd};

/// No feeler this short reaches past the three by three tiles round its monster.
pub const NARROW: f32 = 0.99 * TILE as f32;
/// The middle column and the middle row of a window of five by five tiles.
const WHOLE_COLUMN: i32 = 0b00100_00100_00100_00100_00100;
const WHOLE_ROW: i32 = 0b11111 << 10;

/// For each eighth of a tile, the columns and the rows of a window that are within some reach of it.
#[derive(Clone, Debug)]
pub struct WallReach {
    columns: [i32; 8],
    rows: [i32; 8],
}

impl WallReach {
    /// For a reach of up to two tiles, in units. A tile is left out only if it is a whole unit
    /// further than that, which covers the rounding of whatever reaches.
    pub fn new(reach: f32) -> Self {
        const EIGHTH: i32 = TILE / 8;
        let lines = |eighth: usize, middle: i32, step: i32| {
            // The first and the last unit of this eighth, as `Self::tiles` shares them out.
            let first = eighth as i32 * EIGHTH + i32::from(eighth > 3);
            let last = (eighth as i32 + 1) * EIGHTH - i32::from(eighth < 3);
            let within = |gap: i32, bits: i32| if (gap as f32) < reach + 1.0 { bits } else { 0 };
            let side = |away: i32| {
                let past = (away - 1) * TILE;
                within(past + first, middle >> (away * step))
                    | within(past + TILE - last, middle << (away * step))
            };
            middle | side(1) | side(2)
        };
        Self {
            columns: std::array::from_fn(|eighth| lines(eighth, WHOLE_COLUMN, 1)),
            rows: std::array::from_fn(|eighth| lines(eighth, WHOLE_ROW, 5)),
        }
    }

    /// The bits of the tiles in reach, given x within the tile in the low half and y in the high.
    #[inline(always)]
    pub fn tiles<S: Simd>(&self, offset: Ints<S>) -> Ints<S> {
        // A point on the line between two eighths counts in the one nearer the middle, so that a
        // reach of whole eighths takes in no more than it must.
        let offset = offset - ((offset >> 15) & 0x1_0001);
        (offset >> 13).pick(&self.columns) & (offset >> 29).pick(&self.rows)
    }
}
