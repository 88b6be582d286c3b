//! Pushes from bodies in the next strip or the next block.
//!
//! A body near such an edge is tested against the run of rows beyond it, and only that body is
//! pushed: the others may be another worker's, and meet the pair again from their side.

use std::ops::Range;

use super::along::key_reach;
use super::{Contact, Crowd, Pushes};
use crate::fast::phases::index::GRAIN_SHIFT;
use crate::fast::store::{Column, STRIP_SHIFT};
use crate::grid::{Point, Points};
use crate::simd::{Simd, dispatch, work_list};

work_list! {
    /// A row near the top or the bottom of its strip, and the strip on the other side.
    EdgeRows of EdgeRow { index, x, strip }
}

work_list! {
    /// A row of the block, and rows of the world that it may touch.
    Runs of Run { index, start, end }
}

#[derive(Default)]
pub struct Scratch {
    edge_rows: EdgeRows,
    runs: Runs,
    touching: Runs,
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
    scratch.list_block_ends(crowd);
    scratch.list_touching(simd, crowd);
    let (others, radii, mut any_stacked) =
        (crowd.view.places.view(), &crowd.view.tables.radius, false);
    for Run { index, start, end } in scratch.touching.iter() {
        let (at, back) = (
            Points::splat(simd, crowd.bodies.at(index)),
            crowd.back.splat(simd, index),
        );
        let radius = simd.ints(crowd.radius[index]).as_floats();
        let (mut sums, mut stacked) = ([simd.ints(0); 3], 0);
        for row in simd.starts(start as usize..end as usize) {
            let radii = radius + radii.floats(others.identities(simd, row).kinds());
            let contact = Contact::new(
                others.places(simd, row).offset_to(at),
                radii,
                simd.tail_mask(row, end as usize),
            );
            for (sum, lanes) in sums.iter_mut().zip(contact.sums(back)) {
                *sum = *sum + lanes;
            }
            stacked |= contact.stacked.bits();
        }
        pushes.add_one(index, [sums[0].sum(), sums[1].sum(), sums[2].sum()]);
        is_stacked[index] |= stacked as i32;
        any_stacked |= stacked != 0;
    }
    any_stacked
}

impl Scratch {
    #[inline(always)]
    fn list_edge_rows<S: Simd>(&mut self, simd: S, crowd: &Crowd) {
        let (reach, strips) = (
            crowd.view.tables.longest_touch,
            crowd.view.strips.count() as i32,
        );
        let (bodies, mut rows) = (crowd.bodies, self.edge_rows.refill(crowd.bodies.len()));
        for index in bodies.starts(simd) {
            let Points { x, y } = bodies.places(simd, index);
            let (above, below) = ((y - reach) >> STRIP_SHIFT, (y + reach) >> STRIP_SHIFT);
            let strip = above + below - (y >> STRIP_SHIFT);
            let is_near =
                above.lt(below) & strip.gt(-1) & strip.lt(strips) & bodies.live(simd, index);
            rows.push_lanes(
                is_near,
                EdgeRow {
                    index: simd.count_from(index),
                    x,
                    strip,
                },
            );
        }
    }

    #[inline(always)]
    fn list_runs<S: Simd>(&mut self, simd: S, crowd: &Crowd) {
        let reach = crowd.view.tables.longest_touch;
        let (rows, mut runs) = (
            self.edge_rows.items(),
            self.runs.refill(self.edge_rows.len()),
        );
        for first in rows.starts(simd) {
            let (EdgeRow { index, x, strip }, live) = rows.lanes(simd, first);
            let [start, end] = crowd.view.strips.runs(strip, x - reach, x + reach);
            runs.push_lanes(start.lt(end) & live, Run { index, start, end });
        }
    }

    /// Pairs the rows at each end of the block with those just past that end, in the same strip.
    fn list_block_ends(&mut self, crowd: &Crowd) {
        let (places, rows) = (crowd.view.places, crowd.bodies.rows());
        let is_near = |row: usize, end: Point| {
            let at = places.at(row);
            at.y >> STRIP_SHIFT == end.y >> STRIP_SHIFT
                && ((at.x >> GRAIN_SHIFT) - (end.x >> GRAIN_SHIFT)).abs() < key_reach(crowd)
        };
        let mut pair_up =
            |own: &mut dyn Iterator<Item = usize>, end: Point, beyond: Range<usize>| {
                for row in own.take_while(|&row| !beyond.is_empty() && is_near(row, end)) {
                    let [index, start, end] =
                        [row - rows.start, beyond.start, beyond.end].map(|field| field as i32);
                    self.runs.push(Run { index, start, end });
                }
            };
        let [first, last] = [rows.start, rows.end - 1].map(|row| places.at(row));
        let before = (0..rows.start)
            .rev()
            .take_while(|&row| is_near(row, first))
            .count();
        let after = (rows.end..places.len())
            .take_while(|&row| is_near(row, last))
            .count();
        pair_up(&mut rows.clone(), first, rows.start - before..rows.start);
        pair_up(&mut rows.clone().rev(), last, rows.end..rows.end + after);
    }

    /// Drops, with no branch, the short runs in which nothing is near enough: nearly all of them.
    #[inline(always)]
    fn list_touching<S: Simd>(&mut self, simd: S, crowd: &Crowd) {
        let (others, touch) = (
            crowd.view.places.view(),
            crowd.view.tables.longest_touch as f32,
        );
        let mut touching = self.touching.refill(self.runs.len());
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
