//! The spatial index: the map cut into level strips, with each strip's rows sorted by x.
//!
//! Whatever lies in a box is then a few runs of neighbouring rows, one for each strip.

use std::ops::Range;

use crate::grid::{Point, Walls};
use crate::simd::{Ints, MAX_LANES, Simd};

/// A strip is `1 << STRIP_SHIFT` units tall: eight tiles.
pub const STRIP_SHIFT: i32 = 19;
/// Rows are sorted by `x >> GRAIN_SHIFT`. A coarser grain means fewer swaps in a jostling crowd.
pub const GRAIN_SHIFT: i32 = 12;
/// The narrowest cell: half a tile.
const FINEST_CELL_SHIFT: i32 = 15;
/// The most cells for each row in the strips that have any. Narrow cells give short runs, and take
/// longer to fill.
const FILLED_CELLS_PER_ROW: usize = 2;
/// The most cells for each row in all. Those of an empty strip cost only their memory.
const CELLS_PER_ROW: usize = 64;

/// Where each strip's rows begin, and where each cell along a strip does.
#[derive(Clone, Debug)]
pub struct Strips {
    /// The first row of each strip, and the end of the last.
    pub starts: Vec<usize>,
    /// For each strip, the first row of each cell, and the end of the last.
    pub cells: Vec<i32>,
    pub cell_shift: i32,
    width: i32,
    /// Entries of `cells` for one strip: whole vectors, with one to spare past the last cell.
    pub stride: usize,
}

impl Strips {
    pub fn new(walls: &Walls) -> Self {
        let count = (((walls.height() << 16) - 1) >> STRIP_SHIFT) as usize + 1;
        let mut strips = Self {
            starts: vec![0; count + 1],
            cells: Vec::new(),
            cell_shift: 0,
            width: walls.width() << 16,
            stride: 0,
        };
        strips.size_cells(0, count);
        strips
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The rows of one strip.
    #[inline(always)]
    pub fn rows(&self, strip: usize) -> Range<usize> {
        self.starts[strip]..self.starts[strip + 1]
    }

    /// The end of the sorted rows.
    pub fn end(&self) -> usize {
        self.starts[self.count()]
    }

    /// Picks the width of a cell so that filling the table costs by the rows, not by the map. Says
    /// whether the cells are as wide as they were, so that those of an empty strip still hold.
    pub fn size_cells(&mut self, rows: usize, strips_in_use: usize) -> bool {
        let old_shift = self.cell_shift;
        let cells_at = |shift: i32| ((self.width - 1) >> shift) as usize + 1;
        let affordable = |&shift: &i32| {
            cells_at(shift) * strips_in_use <= FILLED_CELLS_PER_ROW * rows
                && cells_at(shift) * self.count() <= CELLS_PER_ROW * rows
        };
        self.cell_shift = (FINEST_CELL_SHIFT..30).find(affordable).unwrap_or(30);
        self.stride = (cells_at(self.cell_shift) + MAX_LANES).next_multiple_of(MAX_LANES);
        self.cells.resize(self.stride * self.count(), 0);
        self.cell_shift == old_shift
    }

    /// How many strips have rows.
    pub fn count_in_use(&self) -> usize {
        let in_use = self.starts.windows(2).filter(|ends| ends[0] < ends[1]);
        in_use.count()
    }

    /// The strips that meet the heights `top..=bottom`.
    #[inline(always)]
    pub fn between(&self, top: i32, bottom: i32) -> Range<usize> {
        let end = ((bottom >> STRIP_SHIFT) + 1).clamp(0, self.count() as i32);
        (top >> STRIP_SHIFT).clamp(0, end) as usize..end as usize
    }

    /// Each strip that has some of these rows, with those that it has.
    pub fn parts(&self, rows: Range<usize>) -> impl Iterator<Item = (usize, Range<usize>)> + '_ {
        let first = self.starts.partition_point(|&start| start <= rows.start) - 1;
        (first..self.count())
            .take_while(move |&strip| self.starts[strip] < rows.end)
            .map(move |strip| {
                (
                    strip,
                    self.starts[strip].max(rows.start)..self.starts[strip + 1].min(rows.end),
                )
            })
            .filter(|(_, part)| !part.is_empty())
    }

    /// A run of a strip's rows that holds all those with an x in `left..=right`.
    #[inline(always)]
    pub fn run(&self, strip: usize, left: i32, right: i32) -> Range<usize> {
        let row = |cell: usize| self.cells[strip * self.stride + cell] as usize;
        row(self.column(left))..row(self.column(right) + 1)
    }

    /// The place in `cells` of the cell nearest to a point.
    #[inline(always)]
    pub fn nearest_cell(&self, at: Point) -> usize {
        self.nearest(at.y) * self.stride + self.column(at.x)
    }

    /// The strip nearest to a height.
    #[inline(always)]
    pub fn nearest(&self, y: i32) -> usize {
        ((y >> STRIP_SHIFT).max(0) as usize).min(self.count() - 1)
    }

    #[inline(always)]
    fn column(&self, x: i32) -> usize {
        (x.max(0).min(self.width - 1) >> self.cell_shift) as usize
    }

    /// The cells from one row's to a later row's.
    pub fn cells_between(&self, first: Point, last: Point) -> &[i32] {
        &self.cells[self.nearest_cell(first)..=self.nearest_cell(last)]
    }

    /// The nearest x on the map.
    #[inline(always)]
    pub fn clamp_x<S: Simd>(&self, x: Ints<S>) -> Ints<S> {
        x.max(0).min(self.width - 1)
    }

    /// For each lane, the cell that holds `left`, and the one after that which holds `right`.
    /// Between the two lies a point of the map.
    #[inline(always)]
    pub fn cells_of<S: Simd>(&self, left: Ints<S>, right: Ints<S>) -> [Ints<S>; 2] {
        let (shift, last) = (self.cell_shift & 31, self.stride as i32 - 1);
        [(left >> shift).max(0), ((right >> shift) + 1).min(last)]
    }

    /// The start and the end of each lane's run of rows, given its [`Self::cells_of`].
    #[inline(always)]
    pub fn runs<S: Simd>(&self, strip: Ints<S>, [first, end]: [Ints<S>; 2]) -> [Ints<S>; 2] {
        let base = strip * self.stride as i32;
        [
            (base + first).gather(&self.cells),
            (base + end).gather(&self.cells),
        ]
    }
}
