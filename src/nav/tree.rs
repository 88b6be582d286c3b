//! The routes from many tiles to one, by a single search that starts at their common end.

use super::astar::AStar;
use super::landmarks::Bound;
use super::nodes::{Edge, NONE, Slot};
use super::{Graph, Search, TILE_COST, cost};
use crate::grid::{TilePos, Walls};

/// The search goes this much further before it looks again whether it has come to a start.
const STRIDE: u32 = 16 * TILE_COST;

impl Graph {
    /// Calls `deliver` with the index of each start and the end of each of its legs. Every start must
    /// be connected to `to`. Each route is the reverse of what [`Self::route`] gives from `to`.
    ///
    /// The search is steered toward the middle of the starts, and goes on until it has them all.
    pub fn routes_to(
        &self,
        walls: &Walls,
        (starts, to): (&[TilePos], TilePos),
        search: &mut Search,
        legs: &mut Vec<TilePos>,
        mut deliver: impl FnMut(usize, &[TilePos]),
    ) {
        let corners = |(min, max): (TilePos, TilePos), &at| (min.min(at), max.max(at));
        let (min, max) = starts.iter().fold((starts[0], starts[0]), corners);
        let (middle, bound) = ((min + max) / 2, Bound::straight((min + max) / 2));
        self.join(walls, to, &mut search.entries);
        let mut astar = AStar::outward(self, &bound, &mut search.visits, &mut search.queue);
        (search.entries.iter()).for_each(|&entry| astar.follow(NONE, 0, entry));
        let mut searched = 0;
        for (index, &from) in starts.iter().enumerate() {
            legs.clear();
            if !walls.box_is_floor(from, to) {
                self.join(walls, from, &mut search.exits);
                // On a cheapest route to `from`, no node's estimate exceeds the route's cost by more than
                // this.
                let slack = cost(from, middle) + 1;
                let first = loop {
                    let (least, first) = self.cheapest_exit(&astar, &search.exits);
                    let enough = least.saturating_add(slack);
                    if searched >= enough {
                        break first;
                    }
                    searched = enough.min(searched.saturating_add(STRIDE));
                    astar.search_to(searched);
                };
                let slots = std::iter::successors(Some(first), |&slot| astar.visits.before(slot));
                let tiles = slots.map(|slot| self.nodes[slot].tile());
                legs.extend(tiles.filter(|&tile| tile != from && tile != to));
            }
            legs.push(to);
            deliver(index, legs);
        }
    }

    /// The least cost so far of a route that ends by one of these edges, and that edge's node.
    fn cheapest_exit(&self, astar: &AStar, exits: &[Edge]) -> (u32, Slot) {
        let ways = exits.iter().filter_map(|exit| {
            let total = astar.visits.cost(exit.to)? + exit.cost();
            Some((total, self.nodes[exit.to].key, exit.to))
        });
        ways.min().map_or((u32::MAX, NONE), |way| (way.0, way.2))
    }
}
