//! All that a route is found from, for the bodies that move alike.

use super::{Graph, Search};
use crate::grid::{TilePos, Walls};
use crate::simd::Isa;

/// One footing, as the planner sees it. Its tiles are the cells of that footing.
#[derive(Clone, Copy)]
pub struct Ways<'a> {
    pub walls: &'a Walls,
    pub graph: &'a Graph,
}

impl Ways<'_> {
    /// Appends the end of each leg, as [`Graph::route`] does, and says whether there is a route.
    pub fn route(
        self,
        isa: Isa,
        ends: [TilePos; 2],
        search: &mut Search,
        out: &mut Vec<TilePos>,
    ) -> bool {
        self.graph.route_with(isa, self.walls, ends, search, out)
    }
}
