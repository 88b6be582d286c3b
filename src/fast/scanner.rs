//! Picks the rows that pass a coarse test out of many short runs, for sight and for separation.
//!
//! A round tests one vector of every run, and lists what is left for the next. A loop over each run
//! in turn would mispredict its end nearly every time.

use super::store::{BLOCK, Bodies, Column, SpatialIndex};
use super::view::TickView;
use crate::simd::{Ints, LIST_CAPACITY, Mask, Simd, Table, dispatch, work_list};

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
    /// A bit for each lane that passed, for each run.
    passed: Column,
    hits: Hits,
}

impl Scanner {
    /// Empties the runs.
    #[inline(always)]
    pub fn scan<S: Simd>(&mut self, simd: S, test: impl Test, take: TakeHits) {
        while self.runs.len() > 0 {
            let mut next = 0;
            while next < self.runs.len() {
                let count = (BLOCK - self.hits.len()) / S::LANES;
                self.test_runs(simd, test, next, count);
                next += count;
                if self.hits.len() > BLOCK / 2 {
                    self.hand_over(take);
                }
            }
            self.advance_runs(simd);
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

    /// Tests the first vector of some runs.
    #[inline(always)]
    fn test_runs<S: Simd>(&mut self, simd: S, test: impl Test, first: usize, count: usize) {
        let runs = self.runs.part(first, count);
        for (passed, Run { source, start, end }) in self.passed.iter_mut().zip(runs) {
            let misses = test
                .misses(simd, source, start as u32 as usize)
                .is_negative()
                .bits();
            *passed = (!misses & ((1 << ((end - start) as u32).min(S::LANES as u32)) - 1)) as i32;
        }
        let mut hits = self.hits.append();
        for (&passed, run) in self.passed.iter().zip(self.runs.part(first, count)) {
            let (row, source) = (simd.ints(run.start), simd.ints(run.source));
            hits.push_counted(passed as u32, Hit { row, source });
        }
    }

    /// Takes the first vector off each run, and drops those that had no more.
    #[inline(always)]
    fn advance_runs<S: Simd>(&mut self, simd: S) {
        let (runs, mut rest, mut tested) = (self.runs.items(), self.rest.refill(), simd.ints(0));
        for first in runs.starts(simd) {
            let (run, live) = runs.lanes(simd, first);
            let start = run.start + S::LANES as i32;
            tested = tested + (start.min(run.end) - run.start).only(live);
            rest.push_lanes(start.lt(run.end) & live, Run { start, ..run });
        }
        drop(rest);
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
    /// Unset, all of those count.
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
