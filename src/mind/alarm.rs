//! The test for "this monster may change", and the alarm that the rules set for it.
//!
//! On most ticks the rules would change nothing but an alert monster's aim. So after each run they
//! say what would make them run again: a tick, a distance to the aim, or any change in what is
//! sensed. An alarm may ring early, but never late; the reference engine, which has no use for
//! alarms, would show it if one did.

use super::hunt::SEARCH_ARRIVAL;
use super::kind::Guess;
use super::monster::NEVER;
use super::shy::SAFE_FACTOR;
use super::{Gait, Mind, Sense, State};
use crate::simd::{Floats, Ints, Mask, Simd};

/// A trip that no distance sets off.
const NO_TRIP: f32 = f32::MIN;

/// Which lanes the rules must run for, given the squared distance to each one's fresh aim. To
/// these an engine adds any whose percept differs from the last tick's in sense or target, whose
/// route has come, or whose target is gone.
#[inline(always)]
pub fn stirs<S: Simd>(now: u32, wake: Ints<S>, trip: Floats<S>, distance: Floats<S>) -> Mask<S> {
    wake.lt(now as i32 + 1) | (distance.le(trip.abs()) ^ trip.as_bits().lt(0))
}

impl Mind<'_> {
    pub(super) fn set_alarm(&mut self) {
        (self.intent.wake, self.intent.trip) = self.alarm();
        if self.has_claimed || self.intent.place != self.granted_place() {
            self.intent.wake = self.now + 1;
        }
    }

    fn alarm(&self) -> (u32, f32) {
        let (traits, memory) = (self.traits, &*self.memory);
        let within = |distance: f32| distance * distance;
        let senses = self.intent.sense != Sense::Nothing;
        match (self.intent.state, self.intent.gait) {
            (_, Gait::Wait) => (NEVER, NO_TRIP),
            (_, Gait::Walk) if memory.is_diverted => (self.now + 1, NO_TRIP),
            (_, Gait::Walk) => (memory.timer, within(self.leg_radius())),
            (State::Chase, _) if traits.guess == Guess::Extrapolate => (self.now + 1, NO_TRIP),
            (State::Chase, _) if self.now < memory.ready => (memory.ready, NO_TRIP),
            (State::Chase, _) => (NEVER, within(traits.reach)),
            (State::Track | State::Search, _) if senses => (NEVER, NO_TRIP),
            (State::Search, _) => (memory.timer, within(SEARCH_ARRIVAL)),
            (State::Watch, _) if senses => (NEVER, within(traits.flee_distance)),
            (State::Flee, _) => {
                let sees = self.intent.sense == Sense::Sight;
                let fire = if sees {
                    self.distressed_from().max(memory.ready)
                } else {
                    NEVER
                };
                (fire, -within(traits.flee_distance * SAFE_FACTOR))
            }
            _ => (memory.timer, NO_TRIP),
        }
    }
}
