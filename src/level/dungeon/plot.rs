//! Rectangles of tiles, and a district's worth of tiles as one word a row.

use crate::grid::TilePos;

#[derive(Clone, Copy, Debug)]
pub struct Rect {
    pub min: TilePos,
    pub size: TilePos,
}

impl Rect {
    /// The rectangle that has these two tiles at opposite corners.
    pub fn spanning(a: TilePos, b: TilePos) -> Self {
        let (min, size) = (a.min(b), (a - b).abs() + 1);
        Self { min, size }
    }

    pub fn max(self) -> TilePos {
        self.min + self.size - 1
    }

    pub fn centre(self) -> TilePos {
        self.min + self.size / 2
    }

    pub fn area(self) -> i32 {
        self.size.element_product()
    }

    pub fn grown(self, by: i32) -> Self {
        Self::spanning(self.min - by, self.max() + by)
    }

    pub fn contains(self, tile: TilePos) -> bool {
        tile.cmpge(self.min).all() && tile.cmple(self.max()).all()
    }
}

/// A set of tiles in a square of at most 127 a side. What lies outside the square is ignored.
pub struct Plot {
    rows: Vec<u128>,
}

impl Plot {
    pub fn new(side: i32) -> Self {
        assert!((side as u32) < u128::BITS, "a district is too wide");
        let rows = vec![0; side as usize];
        Self { rows }
    }

    pub fn fill(&mut self, rect: Rect) {
        let (rows, mask) = self.clip(rect);
        self.rows[rows].iter_mut().for_each(|row| *row |= mask);
    }

    pub fn overlaps(&self, rect: Rect) -> bool {
        let (rows, mask) = self.clip(rect);
        self.rows[rows].iter().any(|row| row & mask != 0)
    }

    pub fn count(&self) -> u32 {
        self.rows.iter().map(|row| row.count_ones()).sum()
    }

    /// The tiles, as rectangles one tile high.
    pub fn runs(&self) -> impl Iterator<Item = Rect> {
        (0..).zip(&self.rows).flat_map(|(y, &row)| {
            let mut rest = row;
            std::iter::from_fn(move || {
                let start = (rest != 0).then(|| rest.trailing_zeros())?;
                let length = (rest >> start).trailing_ones();
                rest &= u128::MAX << (start + length);
                Some(Rect {
                    min: TilePos::new(start as i32, y),
                    size: TilePos::new(length as i32, 1),
                })
            })
        })
    }

    fn clip(&self, rect: Rect) -> (std::ops::Range<usize>, u128) {
        let side = TilePos::splat(self.rows.len() as i32);
        let [start, end] = [rect.min, rect.min + rect.size].map(|at| at.clamp(TilePos::ZERO, side));
        let mask = (1 << end.x) - (1 << start.x);
        (start.y as usize..end.y as usize, mask)
    }
}
