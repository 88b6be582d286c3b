//! Which tiles are nodes, worked out for one lattice cell at a time.

use std::ops::Range;

use super::CELL;
use crate::grid::{TilePos, Walls};

const ROW: u64 = (1 << CELL) - 1;

/// How many cells cover the map, across and down.
pub fn cell_counts(walls: &Walls) -> TilePos {
    (TilePos::new(walls.width(), walls.height()) + (CELL - 1)) / CELL
}

/// A set of tiles of some rows of one cell.
pub struct CellTiles {
    origin: TilePos,
    /// The rows of the cell that the set covers.
    span: Range<usize>,
    rows: [u64; CELL as usize],
}

impl CellTiles {
    /// The tiles that should be nodes: those diagonal to a convex corner, those of the cell's
    /// `goals`, and the middle of each run of floor along its top and its left side. It covers only
    /// the rows of the map that are in `within`.
    pub fn wanted(
        walls: &Walls,
        cell: TilePos,
        within: Range<i32>,
        goals: impl Iterator<Item = TilePos>,
    ) -> Self {
        let (origin, mut rows) = (cell * CELL, [0; CELL as usize]);
        let row = |y: i32| (y.min(walls.height()) - origin.y).clamp(0, CELL) as usize;
        let span = row(within.start)..row(within.end);
        for y in span.clone() {
            rows[y] = corners(walls, origin + TilePos::Y * y as i32) & ROW;
        }
        for x in run_middles(!walls.run_from(origin) & ROW) {
            rows[0] |= 1 << x;
        }
        let floor = |y: usize| (!walls.run_from(origin + TilePos::Y * y as i32) & 1) << y;
        for y in run_middles((0..row(walls.height())).map(floor).sum()) {
            rows[y as usize] |= 1;
        }
        for goal in goals.filter(|&goal| within.contains(&goal.y) && !walls.is_wall(goal)) {
            rows[(goal.y - origin.y) as usize] |= 1 << (goal.x - origin.x);
        }
        Self { origin, span, rows }
    }

    /// The tiles that are in this set or are nodes now, but not both.
    pub fn differing(mut self, walls: &Walls, stops: &Walls) -> Self {
        for y in self.span.clone() {
            let start = self.origin + TilePos::Y * y as i32;
            self.rows[y] ^= stops.run_from(start) & !walls.run_from(start) & ROW;
        }
        self
    }

    /// Whether a tile of the rows that the set covers is in it.
    pub fn contains(&self, tile: TilePos) -> bool {
        self.rows[(tile.y - self.origin.y) as usize] >> (tile.x - self.origin.x) & 1 != 0
    }

    /// Visits the tiles a square of eight by eight at a time, which keeps neighbours together.
    pub fn for_each_by_square(&self, mut visit: impl FnMut(TilePos)) {
        for (top, rows) in (0..).step_by(8).zip(self.rows.as_chunks::<8>().0) {
            for left in (0..CELL).step_by(8) {
                let mut bits = u64::from_le_bytes(std::array::from_fn(|y| (rows[y] >> left) as u8));
                while bits != 0 {
                    let bit = bits.trailing_zeros() as i32;
                    visit(self.origin + TilePos::new(left + bit % 8, top + bit / 8));
                    bits &= bits - 1;
                }
            }
        }
    }

    /// Visits the tiles, row by row.
    pub fn for_each(&self, mut visit: impl FnMut(TilePos)) {
        for y in self.span.clone() {
            let mut bits = self.rows[y];
            while bits != 0 {
                visit(self.origin + TilePos::new(bits.trailing_zeros() as i32, y as i32));
                bits &= bits - 1;
            }
        }
    }
}

/// The floor tiles from `start` rightwards that have a wall on a diagonal, and floor on both of
/// the sides that flank it.
fn corners(walls: &Walls, start: TilePos) -> u64 {
    let row = |dy: i32| walls.run_from(start + TilePos::new(-1, dy));
    let floor = !row(0);
    let towards = |other: u64| {
        let diagonal = other & floor;
        !other & (diagonal << 1 | diagonal >> 1)
    };
    (floor & (towards(row(-1)) | towards(row(1)))) >> 1
}

/// The middle bit of each run of ones.
fn run_middles(mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let first = (bits != 0).then(|| bits.trailing_zeros())?;
        let length = (bits >> first).trailing_ones();
        bits &= u64::MAX << (first + length);
        Some(first + length / 2)
    })
}
