//! Which edges are worth following after each edge.
//!
//! A cheapest route never goes from `a` through `b` to `c` if one or two other edges take it from
//! `a` to `c` for less, or for the same and win the tie. That rules out half of all turns, so each
//! edge keeps a bit for each of the turns that are left, and a search tries only those.

use super::nodes::{Edge, Nodes, Slot};
use super::search::Marks;

/// Works out the turns of every edge of a new graph.
pub fn prune_all(nodes: &mut Nodes) {
    let mut pruner = Pruner::default();
    for slot in 0..nodes.slot_count() as Slot {
        pruner.prune(nodes, slot);
    }
}

/// Scratch memory.
#[derive(Clone, Debug, Default)]
pub struct Pruner {
    /// The [`score`] of the best way to each node that is one or two edges from the start.
    best: Marks,
    starts: Vec<Slot>,
}

impl Pruner {
    /// Works out again all the turns that depend on these nodes' edges.
    pub fn prune_around(&mut self, nodes: &mut Nodes, changed: &[Slot]) {
        self.best.clear(nodes.slot_count());
        let neighbours = |&slot| nodes.edges(slot).iter().map(|edge| edge.to);
        let near = changed
            .iter()
            .flat_map(neighbours)
            .chain(changed.iter().copied());
        self.starts
            .extend(near.filter(|&slot| self.best.lower(slot, 0)));
        while let Some(start) = self.starts.pop() {
            self.prune(nodes, start);
        }
    }

    /// Sets the turns of each edge that leaves `start`.
    fn prune(&mut self, nodes: &mut Nodes, start: Slot) {
        self.best.clear(nodes.slot_count());
        self.best.lower(start, 0);
        for &first in nodes.edges(start) {
            self.best.lower(first.to, score(0, first));
            for &second in nodes.edges(first.to).iter().take(Edge::TURNS) {
                self.best.lower(second.to, score(first.cost(), second));
            }
        }
        for index in 0..nodes.edges(start).len() {
            let first = nodes.edges(start)[index];
            let turns = self.turns_after(first, nodes.edges(first.to));
            nodes.edges_mut(start)[index].set_turns(turns);
        }
    }

    fn turns_after(&self, first: Edge, seconds: &[Edge]) -> u8 {
        if seconds.len() > Edge::TURNS {
            return Edge::ANY_TURN;
        }
        seconds.iter().rev().fold(0, |turns, &second| {
            let is_best = self.best.get(second.to) == Some(score(first.cost(), second));
            turns << 1 | u8::from(is_best)
        })
    }
}

/// Orders the ways into a node as a route does: by cost, and then by the tie. Lower is better.
fn score(walked: u32, last: Edge) -> u32 {
    (walked + last.cost()) << u16::BITS | u32::from(!last.tie_rank())
}
