//! Monsters or players in order of place, with all that a search for neighbours reads.

use std::ops::Range;

use super::{Identity, Places, Strips};
use crate::grid::{Point, Points, Walls};
use crate::model::Players;
use crate::simd::{Floats, Ints, MAX_LANES, Simd};

/// A coarse place counts in steps of `1 << COARSE_SHIFT` units: 1/256 of a tile.
pub const COARSE_SHIFT: i32 = 8;

/// A place in one lane, x in the low half and y in the high. A squared distance is then one
/// subtraction and one multiplication. The halves wrap round every 256 tiles, so a test on coarse
/// places only picks candidates, and an exact test follows.
#[inline(always)]
pub fn coarse(at: Point) -> i32 {
    (at.x >> COARSE_SHIFT & 0xffff) | (at.y >> COARSE_SHIFT) << 16
}

impl<S: Simd> Points<S> {
    /// The lane twin of [`coarse`].
    #[inline(always)]
    pub fn coarse(self) -> Ints<S> {
        (self.x >> COARSE_SHIFT).with_high_half(self.y >> COARSE_SHIFT)
    }
}

/// A bound on the squared coarse distance of two places that are within this squared range.
#[inline(always)]
pub fn coarse_limit<S: Simd>(range_squared: Floats<S>) -> Ints<S> {
    // Rounding adds under 1.5 steps to a distance d, and 3 d is at most d * d / 256 + 576.
    (range_squared * (1.004 / (1 << (2 * COARSE_SHIFT)) as f32) + 600.0).truncate()
}

#[derive(Clone, Debug)]
pub struct SpatialIndex {
    pub places: Places,
    /// Each row's [`coarse`] place, and a vector of padding.
    pub coarse: Vec<i32>,
    pub strips: Strips,
    /// Whether the cells of an empty strip say where it lies among the rows. If not, they only agree
    /// with each other.
    fills_empty_strips: bool,
}

impl SpatialIndex {
    pub fn new(walls: &Walls) -> Self {
        let mut index = Self {
            places: Places::default(),
            coarse: Vec::new(),
            strips: Strips::new(walls),
            fills_empty_strips: false,
        };
        index.resize(0);
        index
    }

    pub fn resize(&mut self, len: usize) {
        self.places.resize(len);
        self.coarse.resize(len + MAX_LANES, 0);
    }

    /// A counting sort by cell. A player who is off the map counts in the nearest cell.
    pub fn fill_with(&mut self, players: &Players) {
        self.resize(players.slots.len());
        self.fills_empty_strips = true;
        let Self { places, strips, .. } = self;
        strips.size_cells(places.len(), strips.count());
        strips.cells.fill(0);
        for slot in players.slots.live_slots() {
            let cell = strips.nearest_cell(players.at(slot));
            strips.cells[cell] += 1;
        }
        // Each cell holds its end now, and its start once its players have been put in from the back.
        let mut end = 0;
        for cell in &mut strips.cells {
            end += *cell;
            *cell = end;
        }
        for slot in players.slots.live_slots() {
            let at = players.at(slot);
            let cell = strips.nearest_cell(at);
            strips.cells[cell] -= 1;
            let row = strips.cells[cell] as usize;
            (places.x[row], places.y[row]) = (at.x, at.y);
            (places.identity[row], self.coarse[row]) = (Identity::new(slot, 0).0, coarse(at));
        }
    }

    /// Runs that hold all the rows in a box, a run for each strip that has any.
    #[inline(always)]
    pub fn runs_in(&self, min: Point, max: Point) -> impl Iterator<Item = Range<usize>> {
        let [top, bottom] = [min.y, max.y].map(|y| self.strips.nearest(y));
        // The run of an empty strip may lie past the last row.
        let runs = (top..bottom + 1).map(move |strip| self.strips.run(strip, min.x, max.x));
        runs.filter(|run| !run.is_empty())
    }

    /// As [`Self::runs_in`], but one run through all the strips if that is short.
    #[inline(always)]
    pub fn few_runs_in(&self, min: Point, max: Point) -> impl Iterator<Item = Range<usize>> {
        let [top, bottom] = [min.y, max.y].map(|y| self.strips.nearest(y));
        let run = move |strip: usize| self.strips.run(strip, min.x, max.x);
        let whole = run(top).start..run(bottom).end;
        let is_short = self.fills_empty_strips && whole.len() <= 64;
        (top..if is_short { top } else { bottom } + 1)
            .map(move |strip| if is_short { whole.clone() } else { run(strip) })
    }
}

/// An index of some of the monsters.
#[derive(Clone)]
pub struct Subset {
    pub index: SpatialIndex,
    /// The row that each has among all the monsters, and a vector of padding.
    pub rows: Vec<i32>,
}

/// For each audience, the monsters that it attends to.
#[derive(Clone, Default)]
pub struct Subjects {
    pub subsets: Vec<Subset>,
    /// A bit for each of those that is up to date.
    pub in_use: u32,
}

impl Subjects {
    pub fn of(&self, audience: usize) -> Option<&Subset> {
        (self.in_use >> audience & 1 == 1).then(|| &self.subsets[audience])
    }
}
