//! The invariants that hold between any two ticks.

use super::World;
use crate::base::Packed;
use crate::grid::TILE;
use crate::model::{Gait, Monster, State, TICKS_PER_SECOND};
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
            let monster = self.backend.get(slot);
            if monster.memory.id != self.sim.population.monsters.handle(slot) {
                return fail(format!("the slot {slot} holds another handle's monster"));
            }
            self.check_monster(&monster)?;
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

    /// The promises that concern one monster.
    #[inline]
    pub(super) fn check_monster(&self, monster: &Monster) -> Result<()> {
        match (self.body_fault(monster)).or_else(|| self.state_fault(monster)) {
            None => Ok(()),
            Some(fault) => Err(Error::invalid(format!(
                "after tick {}, monster {} at {} {fault}",
                self.tick(),
                monster.memory.id.number(),
                monster.body.at.to_dvec2()
            ))),
        }
    }

    fn body_fault(
        &self,
        Monster {
            kind, body, memory, ..
        }: &Monster,
    ) -> Option<&'static str> {
        let (footing, step) = (self.sim.footing(*kind), body.step());
        let effect = self.sim.effects.get(memory.id.slot());
        let quickest = match self.sim.map.has_speeds() {
            true => footing.speeds.into_iter().fold(1.0, f32::max),
            false => 1.0,
        };
        let top_speed = match effect.unsettled {
            0 => self.config.kinds[usize::from(*kind)].run_speed * effect.scale * quickest,
            _ => limits::PUSH_SPEED,
        };
        let top_step = f64::from(top_speed) * f64::from(TILE) / f64::from(TICKS_PER_SECOND);
        if !footing.fits(body.at, self.sim.kinds[*kind].core) {
            return Some("is in a wall");
        }
        let before = crate::grid::Point::new(body.at.x - step.x, body.at.y - step.y);
        if step.as_dvec2().length() > top_step {
            Some("moved faster than its run_speed")
        } else if !self.sim.map.has_doors && !footing.way_is_clear(before, body.at) {
            // With doors, the wall may have come after the step.
            Some("crossed a wall")
        } else {
            None
        }
    }

    fn state_fault(&self, monster: &Monster) -> Option<&'static str> {
        let (Monster { intent, memory, .. }, population) = (monster, &self.sim.population);
        let (planner, slot) = (&self.sim.planner, memory.id.slot());
        let (journey, is_answered) = (memory.activity.journey(), planner.answer(slot).is_some());
        let is_rerouting = journey.is_some_and(|journey| journey.is_rerouting);
        let is_off_route = |leg| !(1..planner.route(slot).len()).contains(&leg);
        let is_gone = |target| !population.is_alive(target) && !population.has_removals();
        if intent.state != memory.activity.state() {
            Some("shows a state that it is not in")
        } else if !matches!(intent.state, State::Stunned | State::Swarm)
            && intent.state.is_alert() != intent.target.is_some()
        {
            Some("has a target without being alert, or the reverse")
        } else if intent.is_commanded != self.command_of(monster).is_some() {
            Some("has a command without obeying it, or the reverse")
        } else if intent.target.is_some_and(is_gone) {
            Some("has a target that is gone")
        } else if journey.is_some() != matches!(intent.gait, Gait::Wait | Gait::Walk)
            || is_rerouting && intent.gait != Gait::Walk
        {
            Some("has a gait that does not fit its journey")
        } else if intent.state == State::Confused && !intent.gait.stands() {
            Some("is confused, and does not stand")
        } else if monster.leg().is_some_and(is_off_route) && !(is_rerouting && is_answered) {
            Some("walks without a route")
        } else if intent.gait != Gait::Wait && !is_rerouting && !is_answered {
            Some("has a request that it does not wait for")
        } else if !memory.activity.is_sound() || intent.wake_distance.is_nan() {
            Some("holds a place or a number that is out of range")
        } else {
            None
        }
    }
}
