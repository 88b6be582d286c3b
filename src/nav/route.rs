//! A* between any two tiles.

use std::hint::select_unpredictable;

use super::nodes::{Edge, Slot};
use super::search::{Marks, Search};
use super::{Graph, TILE_COST, key};
use crate::grid::{Tile, Walls};

/// A graph of up to this many nodes is likely to be in the cache already.
const CACHED_NODES: usize = 10_000;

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
        let area = |edges: &[Edge]| edges.first().map(|edge| self.nodes[edge.to].area);
        if area(&search.entries).is_none() || area(&search.entries) != area(&search.exits) {
            return false;
        }
        if self.nodes.slot_count() > CACHED_NODES {
            for slot in [search.entries[0].to, search.exits[0].to] {
                self.nodes.warm(slot);
                self.landmarks.warm(slot);
                search.marks.warm(slot);
            }
        }
        let total = match self.landmarks.bound(&search.exits) {
            Some(bound) => self.explore(from, to, search, |slot, tile| {
                let (far, straight) = (bound.at(slot), straight_bound(tile, to));
                select_unpredictable(far > straight, far, straight)
            }),
            None => self.explore(from, to, search, |_, tile| straight_bound(tile, to)),
        };
        self.trace_back(from, to, total, search, out);
        true
    }

    /// Marks every node of every cheapest route with its cost from `from`, and returns the cost of
    /// those routes. `bound` must never exceed what is left from a node.
    #[inline(never)]
    fn explore(
        &self,
        from: Tile,
        to: Tile,
        search: &mut Search,
        bound: impl Fn(Slot, Tile) -> u32,
    ) -> u32 {
        let Search {
            marks,
            queue,
            entries,
            exits,
            ..
        } = search;
        marks.clear(self.nodes.slot_count());
        let estimate = |edge: &Edge| edge.cost() + bound(edge.to, edge.end(from));
        queue.restart(entries.iter().map(estimate).min().unwrap_or(0));
        for edge in entries.iter() {
            marks.lower(edge.to, edge.cost());
            queue.push(estimate(edge), edge.to, edge.cost());
        }
        let last_leg = exits.iter().map(|exit| exit.cost()).max().unwrap_or(0);
        let exit_reach = last_leg.div_ceil(TILE_COST).pow(2) as i32;
        let mut total = u32::MAX;
        while let Some((slot, walked)) = queue.pop(total) {
            if !marks.is(slot, walked) {
                continue;
            }
            let tile = self.nodes[slot].tile();
            if tile.distance_squared(to) <= exit_reach
                && let Some(exit) = exits.iter().find(|exit| exit.to == slot)
            {
                total = total.min(walked + exit.cost());
            }
            for edge in self.nodes.edges(slot) {
                let cost = walked + edge.cost();
                if marks.lower(edge.to, cost) {
                    queue.push(cost + bound(edge.to, edge.end(tile)), edge.to, cost);
                }
            }
        }
        total
    }

    /// Appends the route that the tie rule picks from the marks.
    fn trace_back(&self, from: Tile, to: Tile, total: u32, search: &Search, out: &mut Vec<Tile>) {
        let first = out.len();
        let (mut tile, mut walked, mut edges) = (to, total, &search.exits[..]);
        out.push(to);
        while let Some(edge) = best_predecessor(&search.marks, tile, walked, edges) {
            let before = edge.end(tile);
            let is_first_leg = |entry: &Edge| entry.cost() == walked && entry.end(from) == tile;
            if before == from || key(from) < key(before) && search.entries.iter().any(is_first_leg)
            {
                break;
            }
            if before != to {
                out.push(before);
            }
            (tile, walked, edges) = (before, walked - edge.cost(), self.nodes.edges(edge.to));
        }
        out[first..].reverse();
    }
}

/// The edge to the node of lowest key from which `tile` is reached at the cost `walked`.
#[inline]
fn best_predecessor(marks: &Marks, tile: Tile, walked: u32, edges: &[Edge]) -> Option<Edge> {
    let is_tight = |edge: &Edge| marks.is(edge.to, walked.wrapping_sub(edge.cost()));
    let rank = |(index, edge): (u64, &Edge)| {
        let ranked = u64::from(key(edge.end(tile))) << 32 | index;
        select_unpredictable(is_tight(edge), ranked, u64::MAX)
    };
    let best = (0..).zip(edges).map(rank).fold(u64::MAX, u64::min);
    edges.get(best as u32 as usize).copied()
}

/// The straight-line cost, rounded down. The error of an `f32` is far below one unit.
#[inline]
fn straight_bound(a: Tile, b: Tile) -> u32 {
    ((a.distance_squared(b) as f32).sqrt() * TILE_COST as f32) as i32 as u32
}
