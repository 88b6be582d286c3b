//! The best way to each node that a route's search has found so far.

use std::hint::select_unpredictable;

use super::nodes::{Edge, NONE, Slot, with_room_for_doors};
use super::{NEAR_SLOTS, warm};

/// The low bits of a rank, which hold [`Edge::tie_rank`].
const TIE_BITS: u32 = u16::BITS;
/// Added to the stamp for each search. It lies above the cost.
const ROUND: u64 = 1 << (TIE_BITS + u32::BITS);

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
        let (is_cheaper, rank) = (rank > visit.rank, rank | u64::from(edge.tie_rank()));
        visit.before = select_unpredictable(rank > visit.rank, before, visit.before);
        visit.rank = rank.max(visit.rank);
        is_cheaper
    }

    /// Whether the cheapest way to a node so far has this cost.
    #[inline(always)]
    pub fn costs(&self, slot: Slot, cost: u32) -> bool {
        self.visits[slot as usize].rank >> TIE_BITS == self.rank(cost) >> TIE_BITS
    }

    /// The cost of the cheapest way to a node so far, if there is one.
    pub fn cost(&self, slot: Slot) -> Option<u32> {
        let rank = self.visits[slot as usize].rank;
        (rank >= self.round).then_some(!((rank >> TIE_BITS) as u32))
    }

    /// The node from which the best way comes, unless it comes from the start.
    #[inline(always)]
    pub fn before(&self, slot: Slot) -> Option<Slot> {
        Some(self.visits[slot as usize].before).filter(|&before| before != NONE)
    }

    #[inline(always)]
    pub fn prefetch_near(&self, slot: Slot) {
        warm(&self.visits, slot as usize, 2 * NEAR_SLOTS);
    }

    #[inline(always)]
    fn rank(&self, cost: u32) -> u64 {
        self.round | u64::from(!cost) << TIE_BITS
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::TilePos;

    #[test]
    fn no_way_outlives_its_search_when_the_stamp_wraps() {
        let edge = Edge::new(TilePos::ZERO, TilePos::X, 1);
        let mut visits = Visits::default();
        for search in 0..(u64::MAX / ROUND) as u32 + 3 {
            visits.clear(2);
            assert!(visits.offer(0, search, edge), "{search}");
            assert!(!visits.offer(0, search, edge), "{search}");
        }
    }
}
