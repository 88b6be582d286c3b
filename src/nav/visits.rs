//! The best way to each node that a route's search has found so far.

use super::nodes::{Edge, NONE, Slot, with_room_for_doors};
use super::{WARM_SLOTS, warm};
use crate::grid::Tile;

/// Bits that hold the step by which a node was reached: seven for each axis.
const STEP_BITS: u32 = 14;
const STEPS: u64 = (1 << STEP_BITS) - 1;
/// Added to the stamp for each search. It lies above the step and the cost.
const ROUND: u64 = 1 << (STEP_BITS + u32::BITS);

/// A way to a node. A higher rank is a later search, or else a lower cost, or else a predecessor
/// that wins the tie. So one comparison judges a way, and no search has to clear the last one's.
#[derive(Clone, Copy, Debug, bytemuck::Zeroable)]
#[repr(C, packed(4))]
struct Visit {
    rank: u64,
    before: Slot,
}

/// By slot.
#[derive(Clone, Debug, Default)]
pub struct Visits {
    visits: Vec<Visit>,
    round: u64,
}

impl Visits {
    /// Forgets all ways, and makes room for `slots` nodes.
    pub fn clear(&mut self, slots: usize) {
        self.round = self.round.wrapping_add(ROUND);
        if self.round == 0 {
            bytemuck::fill_zeroes(&mut self.visits);
            self.round = ROUND;
        }
        if self.visits.len() < slots {
            self.visits = bytemuck::zeroed_vec(with_room_for_doors(slots));
        }
    }

    /// Offers the way along `edge` from the node `before`, or [`NONE`] for the start, which was
    /// reached at the cost `walked`. Says whether it is cheaper than any so far.
    #[inline(always)]
    pub fn offer(&mut self, before: Slot, walked: u32, edge: Edge) -> bool {
        let rank = self.rank(walked + edge.cost());
        let visit = &mut self.visits[edge.to as usize];
        let best = visit.rank;
        if rank | STEPS < best {
            return false;
        }
        let (is_cheaper, rank) = (rank > best, rank | step_rank(edge));
        if rank > best {
            *visit = Visit { rank, before };
        }
        is_cheaper
    }

    /// Whether the cheapest way to a node so far has this cost.
    #[inline(always)]
    pub fn costs(&self, slot: Slot, cost: u32) -> bool {
        self.visits[slot as usize].rank >> STEP_BITS == self.rank(cost) >> STEP_BITS
    }

    /// The node from which the best way comes, unless it comes from the start.
    #[inline(always)]
    pub fn before(&self, slot: Slot) -> Option<Slot> {
        Some(self.visits[slot as usize].before).filter(|&before| before != NONE)
    }

    pub fn warm(&self, slot: Slot) {
        warm(&self.visits, slot as usize, WARM_SLOTS);
    }

    #[inline(always)]
    fn rank(&self, cost: u32) -> u64 {
        self.round | u64::from(!cost) << STEP_BITS
    }
}

/// The step from the topmost, then leftmost, predecessor goes furthest down, then furthest right.
#[inline(always)]
fn step_rank(edge: Edge) -> u64 {
    let step = edge.end(Tile::splat(64));
    (step.y << 7 | step.x) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_way_outlives_its_search_when_the_stamp_wraps() {
        let edge = Edge::new(Tile::ZERO, Tile::X, 1);
        let mut visits = Visits::default();
        for search in 0..(u64::MAX / ROUND) as u32 + 3 {
            visits.clear(2);
            assert!(visits.offer(0, search, edge), "{search}");
            assert!(!visits.offer(0, search, edge), "{search}");
        }
    }
}
