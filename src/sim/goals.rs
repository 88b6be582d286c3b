//! Gives each request for a route a goal that it can reach.

use crate::base::Random;
use crate::grid::{Point, Walls};
use crate::model::KindTable;
use crate::nav::{Candidate, Graph, RouteRequest, Search};
use crate::simd::prefetch_at;

/// All that a choice depends on, so that threads can make them in any order.
pub struct GoalChooser<'a> {
    pub walls: &'a Walls,
    pub graph: &'a Graph,
    pub kinds: &'a KindTable,
    pub kind_by_slot: &'a [u8],
    pub seed: u64,
    pub tick: u32,
}

impl GoalChooser<'_> {
    /// Sets each candidate's goal. One that cannot be reached is refused with no search.
    #[inline(never)]
    pub fn choose(&self, candidates: &mut [Candidate], search: &mut Search) {
        for index in 0..candidates.len() {
            if let Some(Candidate { request, .. }) = candidates.get(index + 1) {
                prefetch_at(self.kind_by_slot, request.monster.slot());
                self.graph.prefetch_around(self.walls, request.from.tile());
            }
            candidates[index].goal = self.goal_for(&candidates[index].request, search);
        }
    }

    fn goal_for(&self, request: &RouteRequest, search: &mut Search) -> Option<Point> {
        let (walls, graph, from) = (self.walls, self.graph, request.from);
        if let Some(goal) = request.goal {
            return graph
                .connected(walls, from.tile(), goal.tile())
                .then_some(goal);
        }
        let range = self.kinds[self.kind_by_slot[request.monster.slot()]].patrol_range;
        let mut random = Random::keyed([self.seed, request.monster.number(), self.tick.into(), 0]);
        graph.random_goal(walls, from, range, &mut random, search)
    }
}
