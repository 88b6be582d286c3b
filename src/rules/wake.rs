//! Lets the fast engine skip the rules for monsters that they would not change.
//!
//! On most ticks the rules would change nothing but an alert monster's aim. So after each run they
//! say what should wake them: a tick, a distance to the aim, or any change in what is sensed. They
//! may wake early, but never late. The reference engine runs them on every tick, so the engines
//! would differ if they did.

use crate::model::kind::Guess;
use crate::model::{Gait, NEVER, Sense, State};
use crate::rules::Agent;
use crate::rules::hunt::SEARCH_ARRIVAL;
use crate::rules::shy::SAFE_FACTOR;
use crate::simd::{Floats, Ints, Mask, Simd};

/// A `wake_distance` that never wakes the rules.
const NO_DISTANCE: f32 = f32::MIN;

/// Which lanes the rules must run for, given the squared distance to each one's fresh aim. To
/// these an engine adds any whose percept differs from the last tick's in sense or target, whose
/// route has come, or whose target is gone.
#[inline(always)]
pub fn may_change<S: Simd>(
    now: u32,
    wake_tick: Ints<S>,
    wake_distance: Floats<S>,
    distance: Floats<S>,
) -> Mask<S> {
    wake_tick.lt(now as i32 + 1)
        | (distance.le(wake_distance.abs()) ^ wake_distance.as_bits().lt(0))
}

impl Agent<'_> {
    pub(super) fn schedule_wake(&mut self) {
        (self.intent.wake_tick, self.intent.wake_distance) = self.next_wake();
        if self.params.swarms > 0.0 {
            self.intent.wake_tick = self.intent.wake_tick.min(self.swarm_wake_tick());
        }
        let is_on_leash = self.params.leash > 0.0 && self.intent.state.is_alert();
        if self.memory.has_claimed || self.memory.is_leashed || is_on_leash {
            self.intent.wake_tick = self.now + 1;
        }
    }

    /// The `wake_tick` and the `wake_distance` that its state needs.
    fn next_wake(&self) -> (u32, f32) {
        let (params, memory) = (self.params, &*self.memory);
        let senses = self.intent.sense != Sense::Nothing;
        match (self.intent.state, self.intent.gait) {
            (_, Gait::Wait) => (NEVER, NO_DISTANCE),
            (_, Gait::Walk) if memory.is_diverted || memory.is_rerouting => {
                (self.now + 1, NO_DISTANCE)
            }
            (_, Gait::Walk) => (memory.timer, within(self.leg_radius())),
            (State::Chase, _) if params.guess == Guess::Extrapolate => (self.now + 1, NO_DISTANCE),
            (State::Chase, _) => self.chaser_wake(),
            (State::Track | State::Search, _) if senses && self.may_be_baffled() => {
                (memory.timer, NO_DISTANCE)
            }
            (State::Track | State::Search, _) if senses => (NEVER, NO_DISTANCE),
            (State::Search, _) => (memory.timer, within(SEARCH_ARRIVAL)),
            (State::Swarm, _) if self.has_leg() => (memory.timer, within(memory.mark)),
            (State::Watch, _) if senses => (NEVER, within(params.flee_distance)),
            (State::Flee, _) => {
                let sees = self.intent.sense == Sense::Sight;
                let fire = if sees {
                    self.distressed_from().max(memory.ready)
                } else {
                    NEVER
                };
                (
                    fire.min(memory.timer),
                    -within(params.flee_distance * SAFE_FACTOR),
                )
            }
            _ => (memory.timer, NO_DISTANCE),
        }
    }

    fn chaser_wake(&self) -> (u32, f32) {
        let memory = &*self.memory;
        let (mut tick, mut distance) = match self.now < memory.ready {
            true => (memory.ready, NO_DISTANCE),
            false => (NEVER, within(self.reach())),
        };
        if self.needs_review() {
            tick = tick.min(memory.timer);
        } else if let Some(range) = self.backing_range() {
            distance = distance.max(within(range));
        }
        if let Some(target) = self.intent.target.filter(|_| self.params.surround) {
            tick = tick.min(self.now + self.ticks_to_deal(target));
        }
        (tick, distance)
    }
}

fn within(distance: f32) -> f32 {
    distance * distance
}
