//! Picks the rows that pass a coarse test out of many short runs, for sight and for separation.
//!
//! A round tests one vector of every run, and lists what is left for the next. A loop over each run
//! in turn would mispredict its end nearly every time, so only a long run gets one.

use super::store::{BLOCK, Bodies, Column, SpatialIndex};
use super::view::TickView;
use crate::simd::{Ints, LIST_CAPACITY, ListColumn, Mask, Simd, Table, dispatch, work_list};

/// What is left of a run after a round is long if it has more vectors than this.
const LONG_RUN: usize = 2;

work_list! {
    /// The rows that have yet to be tested for someone.
    pub Runs of Run { source, start, end }
}

work_list! {
    /// A row that has passed, and the source of its run.
    pub Hits of Hit { row, source }
}

/// Hits that each pair a row of a block with a row of a [`SpatialIndex`](super::store::SpatialIndex).
#[derive(Clone, Copy)]
pub enum Pairs<'a> {
    /// The low bits of the source are the block's row.
    Sought(&'a Hits),
    /// The source is the other, who was shown to the block's rows.
    Shown(&'a Hits),
}

impl<'a> Pairs<'a> {
    #[inline(always)]
    pub fn hits(self) -> &'a Hits {
        let (Self::Sought(hits) | Self::Shown(hits)) = self;
        hits
    }

    /// The block's row and the other's, for each hit.
    #[inline(always)]
    pub fn rows(self) -> impl Iterator<Item = (i32, usize)> {
        self.hits()
            .iter()
            .map(move |Hit { row, source }| match self {
                Self::Sought(_) => (source & (BLOCK as i32 - 1), row as usize),
                Self::Shown(_) => (row, source as usize),
            })
    }

    /// The block's rows and the others, from the hit `first` on, and which lanes hold a hit.
    #[inline(always)]
    pub fn lanes<S: Simd>(self, simd: S, first: usize) -> (Ints<S>, Ints<S>, Mask<S>) {
        let (Hit { row, source }, live) = self.hits().items().lanes(simd, first);
        match self {
            Self::Sought(_) => (source & (BLOCK as i32 - 1), row, live),
            Self::Shown(_) => (row, source, live),
        }
    }
}

/// Takes the hits, at most a block of them at a time.
pub type TakeHits<'a> = &'a mut dyn FnMut(&Hits);

pub trait Test: Copy {
    /// Negative for each of the rows from `start` on that fails.
    fn misses<S: Simd>(self, simd: S, source: i32, start: usize) -> Ints<S>;
}

#[derive(Default)]
pub struct Scanner {
    pub runs: Runs,
    /// How many rows have been tested, for whoever counts them.
    pub tested: u64,
    rest: Runs,
    long: Runs,
    /// A bit for each lane that failed, for each run.
    missed: ListColumn,
    hits: Hits,
}

impl Scanner {
    /// Empties the runs.
    #[inline(always)]
    pub fn scan<S: Simd>(&mut self, simd: S, test: impl Test, take: TakeHits) {
        while self.runs.len() > 0 {
            self.test_fronts(simd, test);
            let mut next = 0;
            while next < self.runs.len() {
                next = self.list_hits(simd, next);
                if self.hits.len() > BLOCK / 2 {
                    self.hand_over(take);
                }
            }
            self.advance_runs(simd);
            for number in 0..self.long.len() {
                self.test_whole(simd, test, self.long.items().get(number), take);
            }
        }
        self.hand_over(take);
    }

    #[inline(always)]
    fn hand_over(&mut self, take: TakeHits) {
        if self.hits.len() > 0 {
            take(&self.hits);
            self.hits.clear();
        }
    }

    /// Tests the first vector of each run.
    #[inline(always)]
    fn test_fronts<S: Simd>(&mut self, simd: S, test: impl Test) {
        for (missed, Run { source, start, .. }) in self.missed.0.iter_mut().zip(self.runs.iter()) {
            let misses = test.misses(simd, source, start as u32 as usize);
            *missed = misses.is_negative().bits() as i32;
        }
    }

    /// Lists the hits of the runs from `next` on, until there are enough, and gives the next run. Each
    /// turn takes one hit from each of a vector of runs.
    #[inline(always)]
    fn list_hits<S: Simd>(&mut self, simd: S, mut next: usize) -> usize {
        let (count, runs, mut hits) = (self.runs.len(), self.runs.items(), self.hits.append());
        while next < count && hits.len() <= BLOCK / 2 {
            let (Run { source, start, end }, live) = runs.lanes(simd, next);
            let rows = (simd.ints(1) << (end - start).min(S::LANES as i32)) - 1;
            let mut passed = ((simd.load(&*self.missed.0, next) ^ -1) & rows).only(live);
            while let Some((lane, has_one)) = passed.take_lowest_bit() {
                let row = start + lane;
                hits.push_lanes(has_one, Hit { row, source });
            }
            next += S::LANES;
        }
        next
    }

    /// Tests all of one run.
    #[inline(always)]
    fn test_whole<S: Simd>(&mut self, simd: S, test: impl Test, run: Run, take: TakeHits) {
        let (rows, source) = (run.start as usize..run.end as usize, simd.ints(run.source));
        self.tested += rows.len() as u64;
        for start in rows.clone().step_by(BLOCK / 2) {
            let (end, mut hits) = (rows.end.min(start + BLOCK / 2), self.hits.append());
            for first in simd.starts(start..end) {
                let passes = !test.misses(simd, run.source, first).is_negative()
                    & simd.tail_mask(first, end);
                let row = simd.ints(first as i32);
                hits.push_counted(passes.bits(), Hit { row, source });
            }
            drop(hits);
            if self.hits.len() > BLOCK / 2 {
                self.hand_over(take);
            }
        }
    }

    /// Takes the first vector off each run. It drops those that had no more, and sets the long ones apart.
    #[inline(always)]
    fn advance_runs<S: Simd>(&mut self, simd: S) {
        let (runs, mut rest, mut tested) = (self.runs.items(), self.rest.refill(), simd.ints(0));
        let mut long = self.long.refill();
        for first in runs.starts(simd) {
            let (run, live) = runs.lanes(simd, first);
            let start = run.start + S::LANES as i32;
            tested = tested + (start.min(run.end) - run.start).only(live);
            let is_long = live & (run.end - start).gt((LONG_RUN * S::LANES) as i32);
            if is_long.any() {
                long.push_lanes(is_long, Run { start, ..run });
            }
            rest.push_lanes(start.lt(run.end) & (live ^ is_long), Run { start, ..run });
        }
        drop((rest, long));
        self.tested += tested.sum() as u64;
        std::mem::swap(&mut self.runs, &mut self.rest);
    }

    /// Shows each of the others to the rows of a block that are within `reach` of it. The row of a hit
    /// is one of the block, and its source is the other's row.
    pub fn show(&mut self, view: &TickView, near: Near, take: TakeHits) {
        show(view.isa, self, view, near, take);
    }
}

dispatch! {
    fn show(scanner: &mut Scanner, view: &TickView, near: Near, take: TakeHits) = show_in_lanes
}

#[inline(always)]
fn show_in_lanes<S: Simd>(
    simd: S,
    scanner: &mut Scanner,
    view: &TickView,
    near: Near,
    take: TakeHits,
) {
    let (Near { bodies, reach, .. }, strips) = (near, &view.monsters.strips);
    let (others, first_row) = (near.others.places.view(), bodies.first_row as i32);
    for (strip, rows) in strips.parts(bodies.rows()) {
        let [min, max] = bodies.bounds(strip, rows.clone(), reach);
        for candidates in near.others.few_runs_in(min, max) {
            for first in simd.starts(candidates.clone()) {
                let mut is_shown = simd.tail_mask(first, candidates.end);
                if let Some(kinds) = near.only {
                    is_shown = is_shown & kinds.has(others.identities(simd, first).kinds());
                    if !is_shown.any() {
                        continue;
                    }
                }
                // A player beside the map is taken to be at its edge, where it reaches no fewer rows.
                let at = others.places(simd, first);
                let x = strips.clamp_x(at.x);
                let [start, end] = strips.runs(
                    simd.ints(strip as i32),
                    strips.cells_of(x - reach, x + reach),
                );
                let (start, end) = (
                    start.max(rows.start as i32) - first_row,
                    end.min(rows.end as i32) - first_row,
                );
                let is_near = at.y.gt(min.y) & at.y.lt(max.y) & start.lt(end) & is_shown;
                let source = simd.count_from(first);
                (scanner.runs.append()).push_lanes(is_near, Run { source, start, end });
                if scanner.runs.len() + S::LANES > LIST_CAPACITY {
                    scan_shown(view.isa, scanner, near, take);
                }
            }
        }
    }
    scan_shown(view.isa, scanner, near, take);
}

/// The kinds whose values are over a threshold.
#[derive(Clone, Copy)]
pub struct SomeKinds<'a> {
    pub values: &'a Table,
    pub threshold: i32,
}

impl SomeKinds<'_> {
    #[inline(always)]
    pub fn has<S: Simd>(self, kinds: Ints<S>) -> Mask<S> {
        self.values.ints(kinds).gt(self.threshold)
    }
}

/// Passes a row of a block that has one of the others within its limit.
#[derive(Clone, Copy)]
pub struct Near<'a> {
    pub bodies: &'a Bodies,
    pub others: &'a SpatialIndex,
    /// Only others of these kinds count. `None` means all kinds.
    pub only: Option<SomeKinds<'a>>,
    /// A squared coarse distance for each row, and what to add to each.
    pub limits: (&'a Column, i32),
    /// No limit reaches further, in units.
    pub reach: i32,
}

impl Test for Near<'_> {
    #[inline(always)]
    fn misses<S: Simd>(self, simd: S, other: i32, start: usize) -> Ints<S> {
        let other = simd.ints(self.others.coarse[other as u32 as usize]);
        let offset = self.bodies.coarse.load(simd, start).sub_halves(other);
        self.limits.0.load(simd, start) + self.limits.1 - offset.dot_halves(offset)
    }
}

dispatch! {
    fn scan_shown(scanner: &mut Scanner, near: Near, take: TakeHits) = scan_in_lanes
}

#[inline(always)]
fn scan_in_lanes<S: Simd>(simd: S, scanner: &mut Scanner, near: Near, take: TakeHits) {
    scanner.scan(simd, near, take);
}
