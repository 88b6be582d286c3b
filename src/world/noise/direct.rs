//! The tiles round a noise whose walk to it no wall makes longer, found a row of bits at a time.
//! On open ground that is nearly all of them, and they need no search.

use crate::grid::{TilePos, Walls};
use crate::limits;

const _: () = assert!(
    limits::RANGE < 112.0,
    "a row must fit two reads of the walls"
);

/// The signs of the offsets in each quadrant. A tile in line with the source is in two quadrants.
pub const QUADRANTS: [TilePos; 4] = [
    TilePos::new(1, 1),
    TilePos::new(-1, 1),
    TilePos::new(1, -1),
    TilePos::new(-1, -1),
];

/// One row of a quadrant, with a bit for each tile from the source's column outward.
#[derive(Clone, Copy)]
pub struct Row {
    pub floor: u128,
    /// The tiles with a walk to the source that is as short as it would be with no walls.
    pub direct: u128,
}

#[derive(Clone, Default)]
pub struct Direct {
    /// The rows of each of the [`QUADRANTS`], from the source's outward.
    pub quadrants: [Vec<Row>; 4],
}

impl Direct {
    /// Covers the tiles within `reach` of a floor tile on both axes.
    pub fn find(&mut self, walls: &Walls, source: TilePos, reach: i32) {
        for (rows, signs) in self.quadrants.iter_mut().zip(QUADRANTS) {
            let floor =
                |out: i32| floor_from(walls, source + signs.with_x(0) * out, signs.x, reach);
            let mut row = Row {
                floor: floor(0),
                direct: run_on(1, floor(0)),
            };
            rows.clear();
            rows.push(row);
            rows.extend((1..=reach).map(|out| {
                row = row.next(floor(out), out);
                row
            }));
        }
    }

    /// Whether the tile at this offset from the source, which must be in reach, is direct.
    #[inline]
    pub fn contains(&self, offset: TilePos) -> bool {
        let rows = &self.quadrants[usize::from(offset.x < 0) + 2 * usize::from(offset.y < 0)];
        rows[offset.y.unsigned_abs() as usize].direct >> offset.x.abs() & 1 != 0
    }
}

impl Row {
    /// The row after this one, which is `out` rows from the source. A shortest walk on open floor
    /// has diagonal steps, and steps along the axis on which its end is further out.
    fn next(self, floor: u128, out: i32) -> Self {
        let is_steep = (1 << out) - 1;
        let straight = self.direct & floor;
        let diagonal = straight << 1 & self.floor & floor;
        let direct = (straight | diagonal) & is_steep | run_on(diagonal & !is_steep, floor);
        Self { floor, direct }
    }
}

/// Extends each of the `starts` outward to the end of its run of floor, by an addition's carry.
fn run_on(starts: u128, floor: u128) -> u128 {
    ((floor + starts) ^ floor | starts) & floor
}

/// A bit for each floor tile from `start` to `reach` columns away, on the side that `sign` gives.
fn floor_from(walls: &Walls, start: TilePos, sign: i32, reach: i32) -> u128 {
    if !walls.contains(start) {
        return 0;
    }
    let first = start.x.min(start.x + sign * reach).max(0);
    let run = |x: i32| u128::from(!walls.run_from(start.with_x(x)) & ((1 << Walls::RUN) - 1));
    let floor = run(first) | run(first + Walls::RUN) << Walls::RUN;
    match sign > 0 {
        true => floor & ((2 << reach) - 1),
        false => floor.reverse_bits() >> (127 - (start.x - first)),
    }
}
