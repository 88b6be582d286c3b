//! Which tiles are nodes, worked out for one lattice cell at a time.

use super::CELL;
use crate::grid::{Tile, Walls};

const ROW: u64 = (1 << CELL) - 1;

/// How many cells cover the map, across and down.
pub fn cell_counts(walls: &Walls) -> Tile {
    (Tile::new(walls.width(), walls.height()) + (CELL - 1)) / CELL
}

/// A set of tiles of one cell.
pub struct CellTiles {
    origin: Tile,
    rows: [u64; CELL as usize],
}

impl CellTiles {
    /// The tiles that should be nodes: those diagonal to a convex corner, those of the cell's
    /// `goals`, and the middle of each run of floor along its top and its left side.
    pub fn wanted(walls: &Walls, cell: Tile, goals: impl Iterator<Item = Tile>) -> Self {
        let mut tiles = Self::from_rows(walls, cell, |start| corners(walls, start));
        let origin = tiles.origin;
        for x in run_middles(!walls.run_from(origin) & ROW) {
            tiles.rows[0] |= 1 << x;
        }
        let is_floor = |y: &i32| !walls.is_wall(origin + Tile::new(0, *y));
        let left_side = (0..CELL).filter(is_floor).fold(0, |bits, y| bits | 1 << y);
        for y in run_middles(left_side) {
            tiles.rows[y as usize] |= 1;
        }
        for goal in goals.filter(|&goal| !walls.is_wall(goal)) {
            tiles.rows[(goal.y - origin.y) as usize] |= 1 << (goal.x - origin.x);
        }
        tiles
    }

    /// The tiles that are in this set or are nodes now, but not both.
    pub fn differing(&self, walls: &Walls, stops: &Walls) -> Self {
        Self::from_rows(walls, self.origin / CELL, |start| {
            let nodes = stops.run_from(start) & !walls.run_from(start);
            nodes ^ self.rows[(start.y - self.origin.y) as usize]
        })
    }

    /// Whether a tile of this cell is in the set.
    pub fn contains(&self, tile: Tile) -> bool {
        self.rows[(tile.y - self.origin.y) as usize] >> (tile.x - self.origin.x) & 1 != 0
    }

    /// The tiles, row by row.
    pub fn tiles(self) -> impl Iterator<Item = Tile> {
        (0..).zip(self.rows).flat_map(move |(y, mut bits)| {
            std::iter::from_fn(move || {
                let x = (bits != 0).then(|| bits.trailing_zeros() as i32)?;
                bits &= bits - 1;
                Some(self.origin + Tile::new(x, y))
            })
        })
    }

    fn from_rows(walls: &Walls, cell: Tile, row: impl Fn(Tile) -> u64) -> Self {
        let origin = cell * CELL;
        let mut rows = [0; CELL as usize];
        for (y, bits) in (origin.y..walls.height()).zip(&mut rows) {
            *bits = row(origin.with_y(y)) & ROW;
        }
        Self { origin, rows }
    }
}

/// The floor tiles from `start` rightwards that have a wall on a diagonal, and floor on both of
/// the sides that flank it.
fn corners(walls: &Walls, start: Tile) -> u64 {
    let row = |dy: i32| walls.run_from(start + Tile::new(-1, dy));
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
