//! Pushes from long runs of rows, as when a wave is spawned on one point.
//!
//! There nearly every pair presses, and fetching a stance for each would cost ten times the push.
//! So the rows are taken a piece at a time, whose stances serve all the runs that reach into it.

use std::ops::Range;

use super::across::{Run, contact};
use super::stance::Stances;
use super::{Crowd, Pushes, sums};
use crate::fast::store::{BLOCK, Column};
use crate::simd::{Simd, dispatch};

/// A shorter run is cheaper with its stances fetched as they are needed.
pub const LONG_RUN: i32 = 128;
/// Rows in a piece.
const PIECE: usize = 256;

pub struct Scratch {
    /// A body has at most three: in the next strip, and past each end of its block.
    pub runs: Vec<Run>,
    stances: Stances,
}

impl Default for Scratch {
    fn default() -> Self {
        Self {
            runs: Vec::with_capacity(3 * BLOCK),
            stances: Stances::default(),
        }
    }
}

dispatch! {
    /// Empties the runs into `pushes`, and says whether it marked any row as stacked.
    pub fn push(crowd: &Crowd, pushes: &mut Pushes, is_stacked: &mut Column, scratch: &mut Scratch) -> bool = push_in_lanes
}

#[inline(always)]
fn push_in_lanes<S: Simd>(
    simd: S,
    crowd: &Crowd,
    pushes: &mut Pushes,
    is_stacked: &mut Column,
    Scratch { runs, stances }: &mut Scratch,
) -> bool {
    let mut any_stacked = false;
    while let Some(first) = runs.iter().map(|run| run.start as usize).min() {
        let end = (first + PIECE).min(crowd.view.places.len());
        stances.take_rows(crowd.view, first..end);
        for run in runs.iter_mut().filter(|run| run.start < end as i32) {
            let rows = run.start as usize..end.min(run.end as usize);
            let stacked = push_one(simd, crowd, run.index, rows, (stances, first), pushes);
            is_stacked[run.index] |= i32::from(stacked);
            any_stacked |= stacked;
            run.start = end as i32;
        }
        runs.retain(|run| run.start < run.end);
    }
    any_stacked
}

/// Adds the rows' pushes on one body, and says whether it lies exactly on any of them. The stances
/// start at the row `first`.
#[inline(always)]
fn push_one<S: Simd>(
    simd: S,
    crowd: &Crowd,
    index: i32,
    rows: Range<usize>,
    (stances, first): (&Stances, usize),
    pushes: &mut Pushes,
) -> bool {
    let (stance, back) = (
        crowd.stances.splat(simd, index),
        crowd.back.splat(simd, index),
    );
    let (mut totals, mut stacked) = ([simd.ints(0); 3], 0);
    for row in simd.starts(rows.clone()) {
        let contact = contact(simd, crowd, index, row..rows.end);
        let queues = stance.queues_behind(stances.load(simd, row - first));
        let [x, y, press] = sums(contact.push, back, queues);
        totals = [totals[0] + x, totals[1] + y, totals[2] + press];
        stacked |= contact.stacked.bits();
    }
    pushes.add_one(index, [totals[0].sum(), totals[1].sum(), totals[2].sum()]);
    stacked != 0
}
