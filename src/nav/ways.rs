//! All that a route is found from, for the bodies that move alike.

use super::{Graph, Search, TravelTimes, straighten};
use crate::grid::{Point, TilePos, Walls};
use crate::simd::Isa;

/// One footing, as the planner sees it. Its tiles are the cells of that footing.
#[derive(Clone, Copy)]
pub struct Ways<'a> {
    pub walls: &'a Walls,
    pub graph: &'a Graph,
    /// Only while some tile is slower or quicker than floor.
    pub times: Option<&'a TravelTimes>,
}

impl Ways<'_> {
    /// Appends the end of each leg, as [`Graph::route`] does, and says whether there is a route.
    /// Routes to one place share work, so `search` must [forget](Search::forget) any on another map.
    pub fn route(
        self,
        isa: Isa,
        ends: [TilePos; 2],
        search: &mut Search,
        out: &mut Vec<TilePos>,
    ) -> bool {
        self.timed_route(ends, search, out)
            || self.graph.route_with(isa, self.walls, ends, search, out)
    }

    /// [`Self::route`], if that must count time. It gives false if the graph is to answer.
    pub fn timed_route(
        self,
        [from, to]: [TilePos; 2],
        search: &mut Search,
        out: &mut Vec<TilePos>,
    ) -> bool {
        self.times.is_some_and(|times| {
            self.graph.connected(self.walls, from, to)
                && (search.timed.get_or_insert_default()).route(times, self.walls, [from, to], out)
        })
    }

    /// Appends `from`, the turns that a walk along a route still needs, and `to`.
    pub fn straighten(self, from: Point, to: Point, legs: &[TilePos], out: &mut Vec<Point>) {
        if self.times.is_none() {
            return straighten(self.walls, from, to, legs, out);
        }
        // Each turn of a timed route saves time, or keeps it clear of a wall.
        out.push(from);
        out.extend(
            legs[..legs.len() - 1]
                .iter()
                .map(|&turn| Point::centre(turn)),
        );
        out.push(to);
    }
}
