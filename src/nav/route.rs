//! A* between any two tiles.

use super::landmarks::Bound;
use super::nodes::{Edge, NONE, Slot};
use super::search::Search;
use super::visits::Visits;
use super::{Graph, TILE_COST, WARM_SLOTS, key};
use crate::grid::{Tile, Walls};

/// A graph of up to this many nodes is likely to be in the cache already.
const CACHED_NODES: usize = 10_000;

/// A node's neighbours are mostly stored this near to it.
const PUSH_REACH: usize = 2;

impl Graph {
    /// Appends the tiles to walk through after `from`, the last being `to`. The box between each
    /// and the next is all floor. Returns false, with no search, if the two are not connected.
    ///
    /// If the box between `from` and `to` is all floor, the route is just `to`. Otherwise it is a
    /// cheapest one in the graph with two additions: `from` leads to its [`Self::neighbours`], and
    /// those of `to` lead to `to`. Of the cheapest routes it is the one in which, going back from
    /// `to`, each tile's predecessor has the lowest [`key`] among those that reach the tile at its
    /// least cost; `from` competes like any other. A textbook A* finds the same route if it
    /// prefers the lower key on equal cost, and runs until the least estimate in its queue is
    /// above the cost of `to`.
    pub fn route(
        &self,
        walls: &Walls,
        from: Tile,
        to: Tile,
        search: &mut Search,
        out: &mut Vec<Tile>,
    ) -> bool {
        if walls.is_wall(from) || walls.is_wall(to) {
            return false;
        }
        if walls.box_is_floor(from, to) {
            out.push(to);
            return true;
        }
        self.join(walls, from, &mut search.entries);
        self.join(walls, to, &mut search.exits);
        let area = |edges: &[Edge]| edges.first().map(|edge| self.area_of(edge.to));
        if area(&search.entries).is_none() || area(&search.entries) != area(&search.exits) {
            return false;
        }
        if self.nodes.slot_count() > CACHED_NODES {
            for slot in [search.entries[0].to, search.exits[0].to] {
                self.nodes.warm(slot);
                self.landmarks.warm(slot, WARM_SLOTS);
                search.visits.warm(slot);
            }
        }
        let bound = self.landmarks.bound(&search.exits, to);
        self.set_out(from, &bound, search);
        let last = self.explore(to, &bound, search);
        self.trace_back([from, to], last, &search.visits, out);
        true
    }

    /// Starts a search with the nodes that `from` is joined to.
    fn set_out(&self, from: Tile, bound: &Bound, search: &mut Search) {
        let estimate = |edge: &Edge| edge.cost() + bound.at(edge.to, edge.end(from));
        let least = search.entries.iter().map(estimate).min();
        search.visits.clear(self.nodes.slot_count());
        search.queue.restart(least.unwrap_or(0));
        for edge in &search.entries {
            search.visits.offer(NONE, 0, *edge);
            search.queue.push(estimate(edge), edge.to, edge.cost());
        }
    }

    /// Finds the best way to every node of every cheapest route, and gives the route's last node.
    #[inline(never)]
    fn explore(&self, to: Tile, bound: &Bound, search: &mut Search) -> Slot {
        let Search {
            visits,
            queue,
            exits,
            ..
        } = search;
        let last_leg = exits.iter().map(|exit| exit.cost()).max().unwrap_or(0);
        let exit_reach = last_leg.div_ceil(TILE_COST).pow(2) as i32;
        // The cost of the best route so far, and the key and the slot of its last node.
        let mut best = (u32::MAX, 0, NONE);
        while let Some((slot, walked)) = queue.pop(best.0) {
            if !visits.costs(slot, walked) {
                continue;
            }
            let tile = self.nodes[slot].tile();
            if tile.distance_squared(to) <= exit_reach
                && let Some(exit) = exits.iter().find(|exit| exit.to == slot)
            {
                best = best.min((walked + exit.cost(), key(tile), slot));
            }
            for &edge in self.nodes.edges(slot) {
                if visits.offer(slot, walked, edge) {
                    let cost = walked + edge.cost();
                    self.nodes.prefetch_edges(edge.to);
                    self.landmarks.warm(edge.to, PUSH_REACH);
                    queue.push(cost + bound.at(edge.to, edge.end(tile)), edge.to, cost);
                }
            }
        }
        best.2
    }

    /// Appends the route that ends by way of the node `last`. Either end may be a node itself.
    fn trace_back(&self, ends: [Tile; 2], last: Slot, visits: &Visits, out: &mut Vec<Tile>) {
        let first = out.len();
        let slots = std::iter::successors(Some(last), |&slot| visits.before(slot));
        let tiles = slots.map(|slot| self.nodes[slot].tile());
        out.push(ends[1]);
        out.extend(tiles.filter(|&tile| tile != ends[0] && tile != ends[1]));
        out[first..].reverse();
    }
}
