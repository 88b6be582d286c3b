//! Which tiles are nodes, worked out for one lattice cell at a time.

use std::ops::Range;

use super::CELL;
use crate::grid::{TilePos, Walls};

const ROW: u64 = (1 << CELL) - 1;

/// How many cells cover the map, across and down.
pub fn cell_counts(walls: &Walls) -> TilePos {
    (TilePos::new(walls.width(), walls.height()) + (CELL - 1)) / CELL
}

/// A set of tiles of a box within one cell.
pub struct CellTiles {
    origin: TilePos,
    /// The rows of the cell that the set covers.
    span: Range<usize>,
    /// A bit for each column that it covers.
    columns: u64,
    rows: [u64; CELL as usize],
}

impl CellTiles {
    /// The tiles that should be nodes: those diagonal to a convex corner, those of the cell's
    /// `goals`, and the middle of each run of floor along its top and its left side. It covers only
    /// the box from `min` to `max`.
    pub fn wanted(
        walls: &Walls,
        cell: TilePos,
        [min, max]: [TilePos; 2],
        goals: impl Iterator<Item = TilePos>,
    ) -> Self {
        let (origin, mut rows) = (cell * CELL, [0; CELL as usize]);
        let row = |y: i32| (y.min(walls.height()) - origin.y).clamp(0, CELL) as usize;
        let span = row(min.y)..row(max.y + 1);
        let left_of = |x: i32| (1_u64 << (x - origin.x).clamp(0, CELL)) - 1;
        let columns = left_of(max.x + 1) & !left_of(min.x);
        for y in span.clone() {
            rows[y] = corners(walls, origin + TilePos::Y * y as i32) & ROW;
        }
        if span.start == 0 {
            run_middles(!walls.run_from(origin) & ROW).for_each(|x| rows[0] |= 1 << x);
        }
        if columns & 1 != 0 {
            let floor = |y: usize| (!walls.run_from(origin + TilePos::Y * y as i32) & 1) << y;
            let side = (0..row(walls.height())).map(floor).sum();
            run_middles(side).for_each(|y| rows[y as usize] |= 1);
        }
        for goal in goals.filter(|&goal| (min.y..=max.y).contains(&goal.y) && !walls.is_wall(goal))
        {
            rows[(goal.y - origin.y) as usize] |= 1 << (goal.x - origin.x);
        }
        Self {
            origin,
            span,
            columns,
            rows,
        }
    }

    /// The tiles that are in this set or are nodes now, but not both.
    pub fn differing(mut self, walls: &Walls, stops: &Walls) -> Self {
        for y in self.span.clone() {
            let start = self.origin + TilePos::Y * y as i32;
            self.rows[y] ^= stops.run_from(start) & !walls.run_from(start) & ROW;
        }
        self
    }

    /// Whether a tile of the box that the set covers is in it.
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
            let mut bits = self.rows[y] & self.columns;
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
