//! Lists the pairs within one strip and one block, which are neighbours in the order of the rows.
//!
//! A vector of rows is tested against the same columns shifted by one row, then two, until none is
//! in reach: no gathers and no index. A round takes a few shifts for all the vectors still listed,
//! since a loop over shifts would mispredict its end.

use super::Crowd;
use crate::fast::store::{BLOCK, Column, GRAIN_SHIFT, STRIP_SHIFT};
use crate::simd::{Simd, dispatch, work_list};

/// Shifts in one round.
const SHIFTS: usize = 4;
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
        let mut next = 0;
        while next < scratch.open.len() {
            let count = (BLOCK - scratch.pairs.len()) / (SHIFTS * S::LANES);
            scratch.test(simd, crowd, first_shift, next, count);
            next += count;
            if scratch.pairs.len() > BLOCK / 2 {
                take(&scratch.pairs);
                scratch.pairs.clear();
            }
        }
        std::mem::swap(&mut scratch.open, &mut scratch.still_open);
        scratch.still_open.clear();
        first_shift += SHIFTS;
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

    /// One round for some of the open vectors.
    #[inline(always)]
    fn test<S: Simd>(
        &mut self,
        simd: S,
        crowd: &Crowd,
        first_shift: usize,
        first: usize,
        count: usize,
    ) {
        let (coarse, span) = (&crowd.bodies.coarse, crowd.span);
        let reach = ((2 * crowd.view.common_radius) >> GRAIN_SHIFT) + 2;
        let (mut pairs, mut still_open) = (self.pairs.append(), self.still_open.append());
        for start in self.open.part(first, count) {
            let index = start.index as usize % BLOCK;
            let (at, own_span) = (coarse.load(simd, index), span.load(simd, index));
            let mut number = simd.ints(start.index) + (first_shift * BLOCK) as i32;
            let first_other = (index + first_shift).min(BLOCK);
            for other in first_other..first_other + SHIFTS {
                let offset = coarse.load(simd, other).sub_halves(at);
                let excess = offset.dot_halves(offset) - span.load(simd, other) - own_span;
                pairs.push_counted(excess.is_negative().bits(), NearPair { number });
                number = number + BLOCK as i32;
            }
            let next = self.key.load(simd, first_other + SHIFTS);
            still_open.push_if(next.lt(self.key.load(simd, index) + reach).any(), start);
        }
    }
}
