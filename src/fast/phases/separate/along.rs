//! Lists the pairs within one strip and one block, which are neighbours in the order of the rows.
//!
//! A vector of rows is tested against the same columns shifted by one row, then two, until none is
//! in reach: no gathers and no index. A round takes a few shifts for all the vectors still listed,
//! since a loop over shifts would mispredict its end.

use super::Crowd;
use crate::fast::store::{BLOCK, Column, GRAIN_SHIFT, STRIP_SHIFT};
use crate::simd::{Simd, dispatch, work_list};

/// Shifts in one round. A word has a bit for each lane of each.
const fn shifts<S: Simd>() -> usize {
    if S::LANES > 8 { 2 } else { 4 }
}
/// A sort key has the strip above this many bits, which are more than any x needs.
const KEY_BITS: i32 = 19;

work_list! {
    /// The first row of a vector.
    Starts of Start { index }
}

work_list! {
    /// A row, plus [`BLOCK`] times how much later the other row is. That may be past the last
    /// monster, or in another strip.
    pub NearPairs of NearPair { number }
}

#[derive(Default)]
pub struct Scratch {
    /// Each row's strip and grain of x, which never fall from one row to the next.
    key: Column,
    /// The vectors that may have a neighbour in this round, and in the next.
    open: Starts,
    still_open: Starts,
    /// For each open vector, a bit for each lane and shift of this round that is a pair.
    near: Column,
    pairs: NearPairs,
}

dispatch! {
    /// Each pair comes once, and at most a block of them at a time.
    pub fn list_pairs(crowd: &Crowd, scratch: &mut Scratch, take: &mut dyn FnMut(&NearPairs)) = list_in_lanes
}

#[inline(always)]
fn list_in_lanes<S: Simd>(
    simd: S,
    crowd: &Crowd,
    scratch: &mut Scratch,
    take: &mut dyn FnMut(&NearPairs),
) {
    scratch.begin(simd, crowd);
    let mut first_shift = 1;
    while scratch.open.len() > 0 {
        scratch.test(simd, crowd, first_shift);
        let mut next = 0;
        while next < scratch.open.len() {
            next = scratch.list_pairs(simd, first_shift, next);
            if scratch.pairs.len() > BLOCK / 2 {
                take(&scratch.pairs);
                scratch.pairs.clear();
            }
        }
        std::mem::swap(&mut scratch.open, &mut scratch.still_open);
        first_shift += shifts::<S>();
    }
    take(&scratch.pairs);
    scratch.pairs.clear();
}

impl Scratch {
    #[inline(always)]
    fn begin<S: Simd>(&mut self, simd: S, crowd: &Crowd) {
        let (bodies, mut open) = (crowd.bodies, self.open.refill());
        for index in bodies.starts(simd) {
            let at = bodies.places(simd, index);
            (self.key).store(
                index,
                (at.y >> STRIP_SHIFT << KEY_BITS) | (at.x >> GRAIN_SHIFT),
            );
            open.push_if(
                true,
                Start {
                    index: index as i32,
                },
            );
        }
        // The rows after the last monster are out of reach of it, and of each other.
        for (key, index) in (*self.key)[bodies.len()..].iter_mut().zip(1..) {
            *key = (1 << 30) + (index << 10);
        }
    }

    /// Tests one round's shifts of each open vector.
    #[inline(always)]
    fn test<S: Simd>(&mut self, simd: S, crowd: &Crowd, first_shift: usize) {
        let (coarse, span) = (&crowd.bodies.coarse, crowd.span);
        let reach = ((2 * crowd.view.common_radius) >> GRAIN_SHIFT) + 2;
        let mut still_open = self.still_open.refill();
        for (near, start) in self.near.iter_mut().zip(self.open.iter()) {
            let index = start.index as usize % BLOCK;
            let (at, own_span) = (coarse.load(simd, index), span.load(simd, index));
            let (first_other, mut bits) = ((index + first_shift).min(BLOCK), 0);
            for shift in 0..shifts::<S>() {
                let offset = coarse.load(simd, first_other + shift).sub_halves(at);
                let excess =
                    offset.dot_halves(offset) - span.load(simd, first_other + shift) - own_span;
                bits |= excess.is_negative().bits() << (shift * S::LANES);
            }
            *near = bits as i32;
            let next = self.key.load(simd, first_other + shifts::<S>());
            still_open.push_if(next.lt(self.key.load(simd, index) + reach).any(), start);
        }
    }

    /// Lists the pairs of the open vectors from `next` on, until there are enough, and gives the next.
    #[inline(always)]
    fn list_pairs<S: Simd>(&mut self, simd: S, first_shift: usize, mut next: usize) -> usize {
        let (count, open, mut pairs) = (self.open.len(), self.open.items(), self.pairs.append());
        while next < count && pairs.len() <= BLOCK / 2 {
            let (Start { index }, live) = open.lanes(simd, next);
            let mut near = self.near.load(simd, next).only(live);
            while let Some((bit, has_one)) = near.take_lowest_bit() {
                let (shift, lane) = (bit >> S::LANES.ilog2() as i32, bit & (S::LANES as i32 - 1));
                let number = ((shift + first_shift as i32) << BLOCK.ilog2() as i32) + index + lane;
                pairs.push_lanes(has_one, NearPair { number });
            }
            next += S::LANES;
        }
        next
    }
}
