//! The invariants that hold between any two ticks.

use super::World;
use crate::grid::TILE;
use crate::model::{Errand, Gait, Monster, State, TICKS_PER_SECOND};
use crate::{Error, Result, limits};

impl World {
    /// Verifies the engine's promises: every handle has one monster; no body is in a wall, has
    /// crossed one or has outrun its scaled `run_speed` unless pushed; and each state has what it
    /// needs, such as a target or a route.
    ///
    /// It takes about as long as a few ticks.
    ///
    /// # Errors
    /// With the first broken promise, which is a fault in this library.
    pub fn check(&self) -> Result<()> {
        let (mut waiting, tick) = (0, self.tick());
        let stored: usize = self.backend.state_counts(&self.sim).iter().sum();
        let fail = |fault: String| Err(Error::invalid(format!("after tick {tick}, {fault}")));
        if stored != self.monster_count() {
            return fail(format!(
                "{stored} monsters are stored for {} handles",
                self.monster_count()
            ));
        }
        for slot in self.sim.population.monsters.live_slots() {
            let (monster, id) = (
                self.backend.get(slot),
                self.sim.population.monsters.handle(slot),
            );
            let fault = (monster.memory.id != id).then_some("is stored under another's handle");
            if let Some(fault) = fault
                .or_else(|| self.body_fault(&monster))
                .or_else(|| self.state_fault(&monster))
            {
                return fail(format!(
                    "monster {} at {} {fault}",
                    id.number(),
                    monster.body.at.to_dvec2()
                ));
            }
            waiting += usize::from(self.sim.planner.answer(slot).is_none());
        }
        if waiting != self.waiting_for_route() {
            return fail(format!(
                "{waiting} monsters wait on {} requests",
                self.waiting_for_route()
            ));
        }
        Ok(())
    }

    pub(super) fn body_fault(
        &self,
        Monster {
            kind, body, memory, ..
        }: &Monster,
    ) -> Option<&'static str> {
        let (walls, step) = (self.walls(), body.step());
        let effect = self.sim.effects.get(memory.id.slot());
        let top_speed = match effect.unsettled {
            0 => self.config.kinds[usize::from(*kind)].run_speed * effect.scale,
            _ => limits::PUSH_SPEED,
        };
        let top_step = f64::from(top_speed) * f64::from(TILE) / f64::from(TICKS_PER_SECOND);
        if !walls.contains(body.at.tile())
            || !walls.fits(body.at, self.sim.kinds[*kind].radius as i32)
        {
            return Some("is in a wall");
        }
        let before = crate::grid::Point::new(body.at.x - step.x, body.at.y - step.y);
        if step.as_dvec2().length() > top_step {
            Some("moved faster than its run_speed")
        } else if !self.sim.terrain.has_doors && !walls.ray_is_clear(before, body.at) {
            // With doors, the wall may have come after the step.
            Some("crossed a wall")
        } else {
            None
        }
    }

    pub(super) fn state_fault(
        &self,
        Monster { intent, memory, .. }: &Monster,
    ) -> Option<&'static str> {
        let route = self.sim.planner.answer(memory.id.slot());
        let leg = usize::from(memory.leg);
        let walked = self.sim.planner.route(memory.id.slot());
        let is_on_route =
            memory.is_rerouting && route.is_some() || (1..walked.len()).contains(&leg);
        let is_travelling = matches!(intent.gait, Gait::Wait | Gait::Walk);
        if intent.state != State::Stunned && intent.state.is_alert() != intent.target.is_some() {
            Some("has a target without being alert, or the reverse")
        } else if intent
            .target
            .is_some_and(|key| !self.sim.population.is_alive(key))
            && !self.sim.population.has_removals()
        {
            Some("has a target that is gone")
        } else if is_travelling && intent.state != memory.errand.state() {
            Some("uses the planner in a state that does not fit its errand")
        } else if memory.errand == Errand::Detour && !is_travelling
            || memory.is_rerouting && intent.gait != Gait::Walk
        {
            Some("has left a journey unfinished")
        } else if intent.gait == Gait::Walk && !is_on_route {
            Some("walks without a route")
        } else if intent.gait != Gait::Wait && !memory.is_rerouting && route.is_none() {
            Some("has a request that it does not wait for")
        } else if !memory.mark.is_finite() || intent.wake_distance.is_nan() {
            Some("holds a number that is not finite")
        } else {
            None
        }
    }
}
