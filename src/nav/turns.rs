//! Which edges are worth following after each edge.
//!
//! A cheapest route never goes from `a` through `b` to `c` if one or two other edges take it from
//! `a` to `c` for less, or for the same and win the tie. That rules out half of all turns, so each
//! edge keeps a bit for each of the turns that are left, and a search tries only those.
//!
//! A door only allows all the turns round it. They are worked out again a few on each tick, but not
//! in a storm of doors, where they would not last long enough to pay for themselves.

use super::nodes::{Edge, Nodes, Slot};
use super::search::Stamps;
use crate::base::Parallelism;

/// The most tasks that share a new graph. Each has marks of its own.
const TASKS: usize = 16;
/// How many nodes have their turns worked out again in any tick, and for each of its searches.
const NODES_PER_TICK: usize = 64;
const NODES_PER_SEARCH: usize = 4;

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

/// The nodes whose turns are to be worked out, and scratch memory.
#[derive(Clone, Debug, Default)]
pub struct Pruner {
    /// The [`score`] of the best way to each node that is one or two edges from the start.
    best: Stamps,
    unpruned: Vec<Slot>,
    /// How many nodes have changed since the last tick.
    changes: usize,
    /// The turns that have been worked out, edge after edge.
    turns: Vec<u8>,
}

impl Pruner {
    /// Allows all the turns that depend on these nodes' edges.
    pub fn forget_around(&mut self, nodes: &mut Nodes, changed: &[Slot]) {
        self.changes = self.changes.saturating_add(changed.len());
        for &slot in changed {
            self.forget(nodes, slot);
            for index in 0..nodes.edges(slot).len() {
                self.forget(nodes, nodes.edges(slot)[index].to);
            }
        }
    }

    #[inline]
    fn forget(&mut self, nodes: &mut Nodes, start: Slot) {
        if !std::mem::replace(&mut nodes[start].is_unpruned, true) {
            self.unpruned.push(start);
            for edge in nodes.edges_mut(start) {
                edge.set_turns(Edge::ANY_TURN);
            }
        }
    }

    /// Works out a tick's share of the turns that have been forgotten.
    pub fn catch_up(&mut self, nodes: &mut Nodes, searches: usize) {
        let share = NODES_PER_TICK + NODES_PER_SEARCH * searches;
        if std::mem::take(&mut self.changes) > share {
            return;
        }
        for _ in 0..share {
            let Some(start) = self.unpruned.pop() else {
                return;
            };
            self.turns.clear();
            self.prune(nodes, start);
            store(nodes, [start].into_iter(), &self.turns);
            nodes[start].is_unpruned = false;
        }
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
