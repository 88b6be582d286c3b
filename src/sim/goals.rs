//! Gives each request for a route a goal that it can reach.

use crate::base::Random;
use crate::model::{BySlot, Command, KindTable};
use crate::nav::{Candidate, Search};
use crate::sim::{Footing, Map};
use crate::simd::prefetch_at;

/// All that a choice depends on, so that threads can make them in any order.
pub struct GoalChooser<'a> {
    pub map: &'a Map,
    pub kinds: &'a KindTable,
    pub kind_by_slot: &'a [u8],
    pub commands: &'a BySlot<Option<Command>>,
    pub seed: u64,
    pub tick: u32,
}

impl GoalChooser<'_> {
    /// Sets each candidate's goal. One that cannot be reached is refused with no search.
    #[inline(never)]
    pub fn choose(&self, candidates: &mut [Candidate], search: &mut Search) {
        for index in 0..candidates.len() {
            if let Some(Candidate { request, .. }) = candidates.get(index + 1) {
                // Its kind is not known yet, and most are of the plain footing.
                let Footing { walls, graph, .. } = self.map.plain();
                prefetch_at(self.kind_by_slot, request.monster.slot());
                graph.prefetch_around(walls, request.from.tile());
            }
            self.choose_for(&mut candidates[index], search);
        }
    }

    fn choose_for(&self, candidate: &mut Candidate, search: &mut Search) {
        let request = &mut candidate.request;
        let slot = request.monster.slot();
        let params = &self.kinds[self.kind_by_slot[slot]];
        let footing @ Footing { walls, graph, .. } =
            &self.map.footings[usize::from(params.footing)];
        let from = footing.to_cells(request.from);
        (candidate.footing, request.from) = (params.footing, from);
        candidate.is_timed = footing.times().is_some();
        candidate.goal = match request.goal.place().map(|goal| footing.to_cells(goal)) {
            Some(goal)
                if self.commands.get(slot).is_some()
                    && footing.can_be_broken_by(params)
                    && !walls.is_wall(goal.tile())
                    && !walls.box_is_floor(from.tile(), goal.tile()) =>
            {
                // Only its search can tell whether it has a way. That has a budget of its own.
                (candidate.breaker, candidate.is_timed) = (Some(self.kind_by_slot[slot]), false);
                Some(goal)
            }
            Some(goal) => graph
                .connected(walls, from.tile(), goal.tile())
                .then_some(goal),
            None => {
                let key = [self.seed, request.monster.number(), self.tick.into(), 0];
                graph.random_goal(
                    walls,
                    from,
                    params.patrol_range,
                    &mut Random::keyed(key),
                    search,
                )
            }
        };
    }
}
