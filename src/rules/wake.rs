//! Lets the fast engine skip the rules for monsters that they would not change.
//!
//! On most ticks the rules would change nothing but an alert monster's aim. So each rule returns a
//! [`Wake`], which says when the rules must next run. They may wake early, but never late. The
//! reference engine runs them on every tick, so the engines would differ if they did.

use crate::model::NEVER;
use crate::rules::Agent;
use crate::simd::{Floats, Ints, Mask, Simd};

/// When the rules must next run: on a tick, or at a distance from the aim, whichever comes first.
///
/// An engine also runs them when the sense or the target of the percept changes, when the target
/// leaves the world, and when a route comes for a monster that stands waiting.
#[derive(Clone, Copy)]
#[must_use = "return it from the rule, or pass it to `sleep`"]
pub(super) struct Wake {
    tick: u32,
    /// As [`Intent::wake_distance`](crate::model::Intent::wake_distance).
    distance: f32,
}

impl Wake {
    pub const NEVER: Self = Self::at(NEVER);
    pub const NEXT_TICK: Self = Self::at(0);

    pub const fn at(tick: u32) -> Self {
        let distance = f32::MIN;
        Self { tick, distance }
    }

    pub fn or_at(self, tick: u32) -> Self {
        let tick = self.tick.min(tick);
        Self { tick, ..self }
    }

    /// Also when the aim is at most this many units away.
    pub fn or_within(self, range: f32) -> Self {
        let distance = self.distance.max(range * range);
        Self { distance, ..self }
    }

    /// Also when the aim is more than this many units away. It replaces any other distance.
    pub fn or_beyond(self, range: f32) -> Self {
        let distance = -(range * range);
        Self { distance, ..self }
    }
}

/// Which lanes' [`Wake`] has come, given the squared distance to each one's fresh aim.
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
    /// How soon the holder of a spawn number next has a turn that comes once a period. On the tick of a
    /// turn, that is a whole period.
    pub(super) fn ticks_to_turn(&self, number: u64, period: u32) -> u32 {
        period - ((number + u64::from(self.now)) % u64::from(period)) as u32
    }

    /// Hands a rule's wake to the engine. The rules that `think` applies in every state may bring it
    /// forward: collecting a place in a ring, the leash, starting to swarm, and a command.
    pub(super) fn sleep(&mut self, wake: Wake) {
        let tick = match self.memory.has_claimed {
            true => self.now + 1,
            false => {
                (self.next_chance_to_swarm().min(self.next_review())).min(self.next_pull_of_leash())
            }
        };
        (self.intent.wake_tick, self.intent.wake_distance) = (wake.tick.min(tick), wake.distance);
    }
}
