//! A route between any two tiles: joins both to the graph, searches, and traces the way back.

use super::Graph;
use super::astar::find_last_node;
use super::nodes::{Edge, Slot};
use super::search::Search;
use super::visits::Visits;
use crate::grid::{TilePos, Walls};
use crate::simd::Isa;

/// How many rows above and below a tile most scans from it read.
const SCANNED_ROWS: i32 = 3;

impl Graph {
    /// Appends the tiles to walk through after `from`, the last being `to`. The box between each
    /// and the next is all floor. Returns false, with no search, if the two are not connected.
    ///
    /// If the box between `from` and `to` is all floor, the route is just `to`. Otherwise it is a
    /// cheapest one in the graph with two additions: `from` leads to its [`Self::neighbours`], and
    /// those of `to` lead to `to`. Of the cheapest routes it is the one in which, going back from
    /// `to`, each tile's predecessor has the lowest [`key`](super::key) among those that reach the tile at its
    /// least cost; `from` competes like any other. A textbook A* finds the same route if it
    /// prefers the lower key on equal cost, and runs until the least estimate in its queue is
    /// above the cost of `to`.
    pub fn route(
        &self,
        walls: &Walls,
        from: TilePos,
        to: TilePos,
        search: &mut Search,
        out: &mut Vec<TilePos>,
    ) -> bool {
        self.route_with(Isa::Scalar, walls, [from, to], search, out)
    }

    /// [`Self::route`], with a choice of instructions for the landmarks' bounds.
    pub(super) fn route_with(
        &self,
        isa: Isa,
        walls: &Walls,
        [from, to]: [TilePos; 2],
        search: &mut Search,
        out: &mut Vec<TilePos>,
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
    pub fn prefetch_around(&self, walls: &Walls, tile: TilePos) {
        if walls.contains(tile) {
            self.nodes.prefetch_block(tile);
            for y in tile.y - SCANNED_ROWS..=tile.y + SCANNED_ROWS {
                walls.prefetch(tile.with_y(y));
                self.nodes.stops.prefetch(tile.with_y(y));
            }
        }
    }

    /// Appends the route that ends by way of the node `last`. Either end may be a node itself.
    fn trace_back(&self, ends: [TilePos; 2], last: Slot, visits: &Visits, out: &mut Vec<TilePos>) {
        let first = out.len();
        let slots = std::iter::successors(Some(last), |&slot| visits.before(slot));
        let tiles = slots.map(|slot| self.nodes[slot].tile());
        out.push(ends[1]);
        out.extend(tiles.filter(|&tile| tile != ends[0] && tile != ends[1]));
        out[first..].reverse();
    }
}
