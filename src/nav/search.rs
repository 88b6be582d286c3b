//! Scratch memory for searches.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::select_unpredictable;

use super::nearest::Lead;
use super::nodes::{Edge, Slot, with_room_for_doors};
use super::queue::Queue;
use super::timed::TimedSearch;
use super::visits::Visits;

/// One worker's scratch memory, for any graph. It grows as needed, and carries nothing from one
/// search to the next that shows in a result.
#[derive(Clone, Debug, Default)]
pub struct Search {
    pub(super) seen: Seen,
    pub(super) visits: Visits,
    pub(super) queue: Queue<Edge>,
    /// The edges that join a route's start to the graph.
    pub(super) entries: Vec<Edge>,
    /// The edges that join its end.
    pub(super) exits: Vec<Edge>,
    pub(super) leads: BinaryHeap<Reverse<Lead>>,
    pub(super) stack: Vec<Slot>,
    pub(super) choices: Vec<u32>,
    /// Only once a route has had to count time.
    pub(super) timed: Option<Box<TimedSearch>>,
}

impl Search {
    /// Drops what a timed route has left for the next to take up.
    pub fn forget(&mut self) {
        self.timed.iter_mut().for_each(|timed| timed.forget());
    }
}

/// A set of nodes, which can nearly always be emptied at no cost.
#[derive(Clone, Debug, Default)]
pub struct Seen {
    /// The last round in which each was in the set.
    rounds: Vec<u8>,
    round: u8,
}

impl Seen {
    /// Empties the set, and makes room for `slots` nodes.
    pub fn clear(&mut self, slots: usize) {
        if self.round == u8::MAX {
            self.rounds.fill(0);
            self.round = 0;
        }
        self.round += 1;
        if self.rounds.len() < slots {
            self.rounds = vec![0; with_room_for_doors(slots)];
        }
    }

    #[inline]
    pub fn contains(&self, slot: Slot) -> bool {
        self.rounds[slot as usize] == self.round
    }

    /// Says whether the node is new to the set.
    #[inline]
    pub fn insert(&mut self, slot: Slot) -> bool {
        std::mem::replace(&mut self.rounds[slot as usize], self.round) != self.round
    }
}

/// A number for some of the nodes, which can all be forgotten at no cost.
///
/// A stamp is the round in its high half and the inverted number in its low half, so one
/// comparison tells whether a number is either the first of this round or a lower one.
#[derive(Clone, Debug, Default)]
pub struct Stamps {
    stamps: Vec<u64>,
    round: u64,
}

impl Stamps {
    /// Forgets all numbers, and makes room for `slots` of them.
    pub fn clear(&mut self, slots: usize) {
        self.round = self.round.wrapping_add(1 << 32);
        if self.stamps.len() < slots || self.round == 0 {
            self.stamps = vec![0; with_room_for_doors(slots)];
            self.round = 1 << 32;
        }
    }

    #[inline]
    pub fn get(&self, slot: Slot) -> Option<u32> {
        let stamp = self.stamps[slot as usize];
        (stamp >= self.round).then_some(!(stamp as u32))
    }

    /// Stores the number unless the node has one as low, and says whether it did.
    #[inline]
    pub fn lower(&mut self, slot: Slot, number: u32) -> bool {
        let (stamp, new) = (
            &mut self.stamps[slot as usize],
            self.round | u64::from(!number),
        );
        let is_lower = new > *stamp;
        *stamp = select_unpredictable(is_lower, new, *stamp);
        is_lower
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_node_is_seen_again_when_the_round_wraps() {
        let mut seen = Seen::default();
        seen.clear(2);
        assert!(seen.insert(0));
        for round in 0..600 {
            seen.clear(2);
            assert!(
                !seen.contains(0) && seen.insert(1) && !seen.insert(1),
                "{round}"
            );
        }
    }
}
