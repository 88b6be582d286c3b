//! The goal that is nearest by walking.

use std::cmp::Reverse;

use super::nodes::{Edge, Slot};
use super::{Graph, Search, cost, key, tile_of};
use crate::grid::{Point, TilePos, Walls};

/// A tile where a walk turns, as its key, and the cost of getting there.
type Turn = (u32, u32);

/// A way to reach a node. The order of the fields breaks ties before the slot can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lead {
    walked: u32,
    key: u32,
    /// Where the last straight stretch starts, if the ray from there turns out to be clear.
    turn: Turn,
    /// The neighbour to turn at if it does not.
    fallback: Turn,
    slot: Slot,
}

impl Lead {
    fn new(slot: Slot, tile: TilePos, turn: Turn, fallback: Turn) -> Reverse<Self> {
        let walked = turn.1 + cost(tile_of(turn.0), tile);
        Reverse(Self {
            walked,
            key: key(tile),
            turn,
            fallback,
            slot,
        })
    }
}

impl Graph {
    /// The goal whose tile is the shortest walk from `tile`; of two on one tile, the first given.
    /// `None` for a wall, or an area with no goal.
    ///
    /// The search is Dijkstra's, but it measures straight past any node that a ray can skip (lazy
    /// Theta*), so the graph's detours through open rooms do not count.
    pub fn nearest_goal(&self, walls: &Walls, tile: TilePos, search: &mut Search) -> Option<Point> {
        if walls.is_wall(tile) {
            return None;
        }
        let Search {
            seen,
            entries,
            leads,
            ..
        } = search;
        self.join(walls, tile, entries);
        let area = self.area_of(entries.first()?.to);
        if self.areas.get(area).goal_nodes == 0 {
            return None;
        }
        seen.clear(self.nodes.slot_count());
        leads.clear();
        let start = (key(tile), 0);
        leads.extend(
            entries
                .iter()
                .map(|edge| Lead::new(edge.to, edge.end(tile), start, start)),
        );
        while let Some(Reverse(lead)) = leads.pop() {
            if seen.contains(lead.slot) {
                continue;
            }
            let here = tile_of(lead.key);
            let (eye, target) = (Point::centre(tile_of(lead.turn.0)), Point::centre(here));
            if lead.turn != lead.fallback && !walls.ray_is_clear(eye, target) {
                leads.push(Lead::new(lead.slot, here, lead.fallback, lead.fallback));
            } else if self.nodes[lead.slot].has_goal {
                return self.goals.first_on(here);
            } else {
                seen.insert(lead.slot);
                let is_new = |edge: &&Edge| !seen.contains(edge.to);
                for edge in self.nodes.edges(lead.slot).iter().filter(is_new) {
                    leads.push(Lead::new(
                        edge.to,
                        edge.end(here),
                        lead.turn,
                        (lead.key, lead.walked),
                    ));
                }
            }
        }
        None
    }
}
