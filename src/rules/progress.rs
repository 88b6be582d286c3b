//! Tells a monster that is stuck from one that is only slow, or has been knocked back.

use crate::model::{Effect, Gait, State};
use crate::rules::Agent;
use crate::rules::hunt::SEARCH_PERIOD;
use crate::rules::patrol::WALK_PERIOD;

/// The share of its pace that a monster must gain on its aim.
const FAIR_SHARE: f32 = 0.2;
/// Ticks that it takes to reach a new speed.
const SPEEDING_UP: u32 = 4;
/// Slowed below this it is as good as rooted, and is never stuck.
const ROOTED: f32 = 0.02;

impl Agent<'_> {
    /// Notes the distance to the aim, and any that a push will add, to be compared `period` ticks
    /// from now.
    pub(super) fn mark_progress(&mut self, period: u32) {
        let carry = self.sim.effects.get(self.memory.id.slot()).carry();
        self.memory.mark = self.at.distance_squared(self.intent.aim).sqrt() + carry;
        self.memory.timer = self.now + period;
    }

    /// Whether it has come nearer to its aim by a fair share of what `speed` covers in `period`
    /// ticks. It also starts the next period.
    pub(super) fn made_progress(&mut self, period: u32, speed: f32) -> bool {
        let before = self.memory.mark;
        self.mark_progress(period);
        let scale = self.speed_scale().min(1.0);
        scale < ROOTED || before - self.memory.mark > FAIR_SHARE * speed * scale * period as f32
    }

    /// Whether its last step was less than a fair share of a run.
    pub(super) fn is_halted(&self) -> bool {
        let run = self.params.run * self.speed_scale().min(1.0);
        self.body.step().as_vec2().length() < FAIR_SHARE * run
    }

    pub(super) fn speed_scale(&self) -> f32 {
        self.sim.effects.get(self.memory.id.slot()).scale
    }

    /// Its effect has changed in the middle of a period. The mark moves so that the next check asks
    /// only for what it could have gained. To start the period afresh would let a game that changes
    /// the effect on every tick hide a monster that really is stuck.
    pub fn allow_for(&mut self, old: Effect, new: Effect) {
        let (period, speed) = match (self.intent.state, self.intent.gait) {
            (_, Gait::Walk) => (WALK_PERIOD, self.params.walk),
            (State::Search, _) => (SEARCH_PERIOD, self.params.run),
            _ => return,
        };
        if old.scale < ROOTED && new.scale >= ROOTED {
            self.mark_progress(period);
            return self.schedule_wake();
        }
        let left = self.memory.timer.saturating_sub(self.now + SPEEDING_UP);
        let at_old_speed = period.saturating_sub(left) as f32;
        let rise = new.scale.min(1.0) - old.scale.min(1.0);
        self.memory.mark += FAIR_SHARE * speed * rise * at_old_speed;
        self.memory.mark += (new.carry() - old.carry()).max(0.0);
    }
}
