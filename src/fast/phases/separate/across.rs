//! Pushes from bodies in the next strip or the next block.
//!
//! A body near such an edge is tested against the run of rows beyond it, and only that body is
//! pushed: the others may be another worker's, and meet the pair again from their side.

use std::ops::Range;

use super::along::key_reach;
use super::piles::{self, LONG_RUN};
use super::stance::Stance;
use super::{Contact, Crowd, Pushes};
use crate::fast::phases::index::GRAIN_SHIFT;
use crate::fast::store::{BLOCK, Column, STRIP_SHIFT};
use crate::grid::{Point, Points};
use crate::model::motion::share_of_push;
use crate::simd::{Scalar, Simd, dispatch, work_list};

work_list! {
    /// A row near the top or the bottom of its strip, and the strip on the other side.
    EdgeRows of EdgeRow { index, x, strip }
}

work_list! {
    /// A row of the block, and rows of the world that it may touch.
    pub Runs of Run { index, start, end }
}

work_list! {
    /// A row of the block, a row of the world that is ahead of it, and how hard that pushes it back.
    Presses of Press { index, row, amount }
}

#[derive(Default)]
pub struct Scratch {
    edge_rows: EdgeRows,
    runs: Runs,
    touching: Runs,
    presses: Presses,
    piles: piles::Scratch,
}

dispatch! {
    /// Adds to `pushes`, and says whether it marked any row as stacked.
    pub fn push(crowd: &Crowd, pushes: &mut Pushes, is_stacked: &mut Column, scratch: &mut Scratch) -> bool = push_in_lanes
}

#[inline(always)]
fn push_in_lanes<S: Simd>(
    simd: S,
    crowd: &Crowd,
    pushes: &mut Pushes,
    is_stacked: &mut Column,
    scratch: &mut Scratch,
) -> bool {
    scratch.list_edge_rows(simd, crowd);
    scratch.list_runs(simd, crowd);
    scratch.list_touching(simd, crowd);
    let mut any_stacked = false;
    for run in scratch.touching.iter().chain(block_ends(crowd)) {
        if run.end - run.start >= LONG_RUN {
            scratch.piles.runs.push(run);
            continue;
        }
        let stacked = push_one(simd, crowd, run, pushes, &mut scratch.presses);
        is_stacked[run.index] |= i32::from(stacked);
        any_stacked |= stacked;
    }
    add_presses(crowd, &mut scratch.presses, pushes);
    if !scratch.piles.runs.is_empty() {
        any_stacked |= piles::push(
            crowd.view.isa,
            crowd,
            pushes,
            is_stacked,
            &mut scratch.piles,
        );
    }
    any_stacked
}

/// Empties the list. Each item needs a stance from another block, and in a loop of their own those
/// cache misses overlap.
#[inline(never)]
fn add_presses(crowd: &Crowd, presses: &mut Presses, pushes: &mut Pushes) {
    for Press { index, row, amount } in presses.iter() {
        let stance = crowd.stances.load(Scalar, index as usize);
        let queues = stance.queues_behind(Stance::of_row(crowd.view, row as usize));
        let press = &mut pushes.press[index];
        *press = press.wrapping_add(amount * i32::from(queues.any()));
    }
    presses.clear();
}

/// Adds a run's pushes on one body, and says whether it lies exactly on any of them.
#[inline(always)]
fn push_one<S: Simd>(
    simd: S,
    crowd: &Crowd,
    Run { index, start, end }: Run,
    pushes: &mut Pushes,
    presses: &mut Presses,
) -> bool {
    let back = crowd.back.splat(simd, index);
    let (mut x, mut y, mut stacked) = (simd.ints(0), simd.ints(0), 0);
    for row in simd.starts(start as usize..end as usize) {
        let contact = contact(simd, crowd, index, row..end as usize);
        (x, y) = (x + contact.push.x.truncate(), y + contact.push.y.truncate());
        if presses.len() + S::LANES > BLOCK {
            add_presses(crowd, presses, pushes);
        }
        let amount = contact.push.dot(back).truncate();
        let (index, row) = (simd.ints(index), simd.count_from(row));
        (presses.append()).push_lanes(amount.gt(0), Press { index, row, amount });
        stacked |= contact.stacked.bits();
    }
    pushes.add_one(index, [x.sum(), y.sum(), 0]);
    stacked != 0
}

/// The pushes on one body from the first vector of these rows of the world.
#[inline(always)]
pub fn contact<S: Simd>(simd: S, crowd: &Crowd, index: i32, rows: Range<usize>) -> Contact<S> {
    let (others, tables) = (crowd.view.places.view(), crowd.view.tables);
    let at = Points::splat(simd, crowd.bodies.at(index));
    let kinds = others.identities(simd, rows.start).kinds();
    let mut contact = Contact::new(
        others.places(simd, rows.start).offset_to(at),
        simd.ints(crowd.radius[index]).as_floats() + tables.radius.floats(kinds),
        simd.tail_mask(rows.start, rows.end),
    );
    if let (Some(mass), Some(masses)) = (crowd.mass, &tables.mass) {
        let own = simd.ints(mass[index]).as_floats();
        contact.push = contact.push * share_of_push(own, masses.floats(kinds));
    }
    contact
}

/// Pairs the rows at each end of the block with those just past that end, in the same strip.
fn block_ends(crowd: &Crowd) -> impl Iterator<Item = Run> + use<> {
    let (places, rows) = (crowd.view.places, crowd.bodies.rows());
    let count_near = |end: usize, rows: &mut dyn Iterator<Item = usize>| {
        let end = places.at(end);
        let is_near = |at: &Point| {
            at.y >> STRIP_SHIFT == end.y >> STRIP_SHIFT
                && ((at.x >> GRAIN_SHIFT) - (end.x >> GRAIN_SHIFT)).abs() < key_reach(crowd)
        };
        rows.map(|row| places.at(row)).take_while(is_near).count() as i32
    };
    let (first, last) = (rows.start, rows.end - 1);
    let before = count_near(first, &mut (0..first).rev());
    let after = count_near(last, &mut (rows.end..places.len()));
    let at_start = if before > 0 {
        count_near(first, &mut rows.clone())
    } else {
        0
    };
    let at_end = if after > 0 {
        count_near(last, &mut rows.clone().rev())
    } else {
        0
    };
    let (start, end) = (rows.start as i32, rows.end as i32);
    let earlier = (0..at_start).map(move |index| Run {
        index,
        start: start - before,
        end: start,
    });
    let later = (end - start - at_end..end - start).map(move |index| Run {
        index,
        start: end,
        end: end + after,
    });
    earlier.chain(later)
}

impl Scratch {
    #[inline(always)]
    fn list_edge_rows<S: Simd>(&mut self, simd: S, crowd: &Crowd) {
        let (reach, strips) = (
            crowd.view.tables.longest_touch,
            crowd.view.strips.count() as i32,
        );
        let (bodies, mut rows) = (crowd.bodies, self.edge_rows.refill());
        for index in bodies.starts(simd) {
            let Points { x, y } = bodies.places(simd, index);
            let (above, below) = ((y - reach) >> STRIP_SHIFT, (y + reach) >> STRIP_SHIFT);
            let strip = above + below - (y >> STRIP_SHIFT);
            let is_near = above.lt(below) & strip.gt(-1) & strip.lt(strips);
            rows.push_lanes(
                is_near,
                EdgeRow {
                    index: simd.count_from(index),
                    x,
                    strip,
                },
            );
        }
        rows.finish_before(bodies.len());
    }

    #[inline(always)]
    fn list_runs<S: Simd>(&mut self, simd: S, crowd: &Crowd) {
        let (reach, strips) = (crowd.view.tables.longest_touch, crowd.view.strips);
        let (rows, mut runs) = (self.edge_rows.items(), self.runs.refill());
        for first in rows.starts(simd) {
            let (EdgeRow { index, x, strip }, live) = rows.lanes(simd, first);
            let [start, end] = strips.runs(strip, strips.cells_of(x - reach, x + reach));
            runs.push_lanes(start.lt(end) & live, Run { index, start, end });
        }
    }

    /// Drops, with no branch, the short runs in which nothing is near enough: nearly all of them.
    #[inline(always)]
    fn list_touching<S: Simd>(&mut self, simd: S, crowd: &Crowd) {
        let (others, touch) = (
            crowd.view.places.view(),
            crowd.view.tables.longest_touch as f32,
        );
        let mut touching = self.touching.refill();
        for run in self.runs.iter() {
            let (at, start) = (
                Points::splat(simd, crowd.bodies.at(run.index)),
                run.start as u32 as usize,
            );
            let first = others.places(simd, start).offset_to(at).length_squared();
            let second = others
                .places(simd, start + S::LANES)
                .offset_to(at)
                .length_squared();
            let is_long = run.end - run.start > 2 * S::LANES as i32;
            touching.push_if(is_long | first.min(second).le(touch * touch).any(), run);
        }
    }
}
