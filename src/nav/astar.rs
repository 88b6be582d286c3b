//! A* on the graph, from the edges that join a route's start to those that join its end.
//!
//! A node may be reached again at a lower cost, and is then searched from again. So the order of
//! the work never shows in a route, and a node with only one way on need not wait in the queue.

use super::landmarks::Bound;
use super::nodes::{Edge, NONE, Nodes, Slot};
use super::queue::Queue;
use super::search::Search;
use super::visits::Visits;
use super::{Graph, TILE_COST};
use crate::grid::TilePos;
use crate::simd::{Simd, dispatch, set_lanes};

/// The most nodes in a row that skip the queue, or a search would run to the end of any corridor.
const MOST_UNQUEUED: u32 = 4;

dispatch! {
    /// Leaves the best way to every node of every cheapest route in the visits, and gives the
    /// route's last node. It uses no lanes itself, but the compiler vectorises the bounds.
    pub fn find_last_node(graph: &Graph, ends: [TilePos; 2], search: &mut Search) -> Slot = run
}

#[inline(always)]
fn run<S: Simd>(_: S, graph: &Graph, [from, to]: [TilePos; 2], search: &mut Search) -> Slot {
    let (entries, exits) = (&search.entries, &search.exits);
    let bound = graph.landmarks.bound(from, exits, to);
    let mut least = u32::MAX;
    for entry in entries {
        least = least.min(entry.cost() + bound.at(entry.to, entry.end(from)));
    }
    search.queue.restart(least);
    search.visits.clear(graph.nodes.slot_count());
    let last_leg = exits.iter().map(|exit| exit.cost()).max().unwrap_or(0);
    let mut astar = AStar {
        nodes: &graph.nodes,
        bound: &bound,
        visits: &mut search.visits,
        queue: &mut search.queue,
        to,
        exits,
        exit_reach: last_leg.div_ceil(TILE_COST).pow(2) as i32,
        best: (u32::MAX, 0, NONE),
    };
    for &entry in entries {
        astar.follow(NONE, 0, entry);
    }
    while let Some((arrival, walked)) = astar.queue.pop(astar.best.0) {
        if astar.visits.costs(arrival.to, walked) {
            astar.expand(arrival, walked);
        }
    }
    astar.best.2
}

pub(super) struct AStar<'a> {
    nodes: &'a Nodes,
    bound: &'a Bound<'a>,
    pub visits: &'a mut Visits,
    /// Each node as the edge that it was reached by.
    queue: &'a mut Queue<Edge>,
    to: TilePos,
    exits: &'a [Edge],
    /// No exit's node is further from `to` than the root of this.
    exit_reach: i32,
    /// The cost of the best route so far, and the key and the slot of its last node.
    best: (u32, u32, Slot),
}

impl<'a> AStar<'a> {
    /// A search with no end of its own, for [`Self::search_to`].
    pub fn outward(
        graph: &'a Graph,
        bound: &'a Bound<'a>,
        visits: &'a mut Visits,
        queue: &'a mut Queue<Edge>,
    ) -> Self {
        queue.restart(0);
        visits.clear(graph.nodes.slot_count());
        Self {
            nodes: &graph.nodes,
            bound,
            visits,
            queue,
            to: TilePos::ZERO,
            exits: &[],
            exit_reach: -1,
            best: (u32::MAX, 0, NONE),
        }
    }

    /// Goes on from every node whose estimate is at most `limit`.
    pub fn search_to(&mut self, limit: u32) {
        while let Some((arrival, walked)) = self.queue.pop(limit) {
            if self.visits.costs(arrival.to, walked) {
                self.expand(arrival, walked);
            }
        }
    }

    /// Follows each edge that may come after `arrival`.
    #[inline(always)]
    fn expand(&mut self, arrival: Edge, walked: u32) {
        let edges = self.nodes.edges(arrival.to);
        if arrival.turns() == Edge::ANY_TURN {
            for &edge in edges {
                self.follow(arrival.to, walked, edge);
            }
        } else {
            for turn in set_lanes(arrival.turns().into()) {
                self.follow(arrival.to, walked, edges[turn]);
            }
        }
    }

    /// Goes along an edge from the node `before`, and on for as long as there is no choice and
    /// the way is the cheapest so far. It queues the node where there is a choice.
    #[inline(always)]
    pub fn follow(&mut self, mut before: Slot, mut walked: u32, mut edge: Edge) {
        let mut unqueued = 0;
        while self.visits.offer(before, walked, edge) {
            walked += edge.cost();
            self.try_exit(edge.to, walked);
            self.nodes.prefetch_near(edge.to);
            self.visits.prefetch_near(edge.to);
            self.bound.prefetch_near(edge.to);
            let turns = edge.turns();
            if turns & turns.wrapping_sub(1) != 0 || unqueued == MOST_UNQUEUED {
                return self.push(edge, walked);
            }
            if turns == 0 {
                return;
            }
            (before, unqueued) = (edge.to, unqueued + 1);
            edge = self.nodes.edges(before)[turns.trailing_zeros() as usize];
        }
    }

    #[inline(always)]
    fn try_exit(&mut self, slot: Slot, walked: u32) {
        let node = &self.nodes[slot];
        if node.tile().distance_squared(self.to) <= self.exit_reach
            && let Some(exit) = self.exits.iter().find(|exit| exit.to == slot)
        {
            self.best = self.best.min((walked + exit.cost(), node.key, slot));
        }
    }

    #[inline(always)]
    fn push(&mut self, arrival: Edge, walked: u32) {
        let slot = arrival.to;
        let estimate = walked + self.bound.at(slot, self.nodes[slot].tile());
        self.queue.push(estimate, arrival, walked);
    }
}
