//! A* between any two tiles.

use super::landmarks::Bound;
use super::nodes::{Edge, NONE, Slot};
use super::queue::Queue;
use super::search::Search;
use super::visits::Visits;
use super::{Graph, TILE_COST, key};
use crate::grid::{Tile, Walls};
use crate::simd::{Isa, Simd, dispatch, set_lanes};

/// How many rows above and below a tile most scans from it read.
const SCANNED_ROWS: i32 = 3;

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
        self.route_with(Isa::Scalar, walls, [from, to], search, out)
    }

    /// [`Self::route`], with a choice of instructions for the landmarks' bounds.
    pub(super) fn route_with(
        &self,
        isa: Isa,
        walls: &Walls,
        [from, to]: [Tile; 2],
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
        let last = find_last_node(isa, self, [from, to], search);
        self.trace_back([from, to], last, &search.visits, out);
        true
    }

    /// Asks for what joins a tile to the graph, ahead of a route or a choice of goal from there.
    #[inline]
    pub fn prefetch_around(&self, walls: &Walls, tile: Tile) {
        if walls.contains(tile) {
            self.nodes.prefetch_block(tile);
            walls.prefetch(tile);
            for y in tile.y - SCANNED_ROWS..=tile.y + SCANNED_ROWS {
                self.nodes.stops.prefetch(tile.with_y(y));
            }
        }
    }

    /// Starts a search with the nodes that `from` is joined to.
    #[inline(always)]
    fn set_out(&self, from: Tile, bound: &Bound, search: &mut Search) {
        search.visits.clear(self.nodes.slot_count());
        let mut least = u32::MAX;
        for edge in &search.entries {
            least = least.min(edge.cost() + bound.at(edge.to, edge.end(from)));
        }
        search.queue.restart(least);
        for &edge in &search.entries {
            self.relax(NONE, 0, edge, bound, &mut search.visits, &mut search.queue);
        }
    }

    /// Finds the best way to every node of every cheapest route, and gives the route's last node.
    #[inline(always)]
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
        while let Some((arrival, walked)) = queue.pop(best.0) {
            let slot = arrival.to;
            if !visits.costs(slot, walked) {
                continue;
            }
            let tile = self.nodes[slot].tile();
            if tile.distance_squared(to) <= exit_reach
                && let Some(exit) = exits.iter().find(|exit| exit.to == slot)
            {
                best = best.min((walked + exit.cost(), key(tile), slot));
            }
            let edges = self.nodes.edges(slot);
            if arrival.turns() == Edge::ANY_TURN {
                for &edge in edges {
                    self.relax(slot, walked, edge, bound, visits, queue);
                }
            } else {
                for turn in set_lanes(arrival.turns().into()) {
                    self.relax(slot, walked, edges[turn], bound, visits, queue);
                }
            }
        }
        best.2
    }

    /// Queues the far end of an edge, if the way by the node `before` is its cheapest so far.
    #[inline(always)]
    fn relax(
        &self,
        before: Slot,
        walked: u32,
        edge: Edge,
        bound: &Bound,
        visits: &mut Visits,
        queue: &mut Queue<Edge>,
    ) {
        if visits.offer(before, walked, edge) {
            self.nodes.prefetch_near(edge.to);
            visits.prefetch_near(edge.to);
            let (cost, tile) = (walked + edge.cost(), self.nodes[edge.to].tile());
            queue.push(cost + bound.at(edge.to, tile), edge, cost);
        }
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

dispatch! {
    /// Searches from the entries to the exits. It uses no lanes itself, but the compiler
    /// vectorises the landmarks' bounds.
    fn find_last_node(graph: &Graph, ends: [Tile; 2], search: &mut Search) -> Slot = run_search
}

#[inline(always)]
fn run_search<S: Simd>(_: S, graph: &Graph, [from, to]: [Tile; 2], search: &mut Search) -> Slot {
    let bound = graph.landmarks.bound(from, &search.exits, to);
    graph.set_out(from, &bound, search);
    graph.explore(to, &bound, search)
}
