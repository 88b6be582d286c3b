//! Which edges are worth following after each edge.
//!
//! A cheapest route never goes from `a` through `b` to `c` if one or two other edges take it from
//! `a` to `c` for less, or for the same and win the tie. That rules out half of all turns, so each
//! edge keeps a bit for each of the turns that are left, and a search tries only those.

use super::nodes::{Edge, Nodes, Slot};
use super::search::Stamps;
use crate::base::Parallelism;

/// The most tasks that share a new graph. Each has marks of its own.
const TASKS: usize = 16;

/// Works out the turns of every edge of a new graph.
pub fn prune_all(nodes: &mut Nodes, parallelism: Parallelism) {
    let count = nodes.slot_count();
    let share = count.div_ceil(TASKS).max(4_096);
    let slots = |task: usize| (task * share) as Slot..count.min((task + 1) * share) as Slot;
    let found = parallelism.map(count.div_ceil(share), |task| {
        let mut pruner = Pruner::default();
        slots(task).for_each(|slot| pruner.prune(nodes, slot));
        pruner.turns
    });
    for (task, turns) in found.iter().enumerate() {
        store(nodes, slots(task), turns);
    }
}

/// Gives the edges that leave these nodes their turns, in order.
fn store(nodes: &mut Nodes, starts: impl Iterator<Item = Slot>, turns: &[u8]) {
    let mut turns = turns.iter();
    for start in starts {
        for (edge, &turns) in nodes.edges_mut(start).iter_mut().zip(&mut turns) {
            edge.set_turns(turns);
        }
    }
}

/// Scratch memory.
#[derive(Clone, Debug, Default)]
pub struct Pruner {
    /// The [`score`] of the best way to each node that is one or two edges from the start.
    best: Stamps,
    starts: Vec<Slot>,
    /// The turns that have been worked out, edge after edge.
    turns: Vec<u8>,
}

impl Pruner {
    /// Works out again all the turns that depend on these nodes' edges or, if the graph is not
    /// searched, allows them all.
    pub fn prune_around(&mut self, nodes: &mut Nodes, changed: &[Slot], is_searched: bool) {
        let mut starts = std::mem::take(&mut self.starts);
        self.best.clear(nodes.slot_count());
        for &slot in changed {
            let near = nodes.edges(slot).iter().map(|edge| edge.to).chain([slot]);
            starts.extend(near.filter(|&slot| self.best.lower(slot, 0)));
        }
        self.turns.clear();
        for &start in &starts {
            match is_searched {
                true => self.prune(nodes, start),
                false => (self.turns).extend(nodes.edges(start).iter().map(|_| Edge::ANY_TURN)),
            }
        }
        store(nodes, starts.drain(..), &self.turns);
        self.starts = starts;
    }

    /// Lists the turns of each edge that leaves `start`.
    fn prune(&mut self, nodes: &Nodes, start: Slot) {
        self.best.clear(nodes.slot_count());
        self.best.lower(start, 0);
        for &first in nodes.edges(start) {
            self.best.lower(first.to, score(0, first));
            for &second in nodes.edges(first.to).iter().take(Edge::TURNS) {
                self.best.lower(second.to, score(first.cost(), second));
            }
        }
        for &first in nodes.edges(start) {
            self.turns
                .push(self.turns_after(first, nodes.edges(first.to)));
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
