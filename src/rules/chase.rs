//! A hunter that sees its target: closing in, striking, and reviewing how it does so.

use crate::base::TargetKey;
use crate::model::kind::Guess;
use crate::model::memory::{Chase, Progress};
use crate::model::{Activity, EventKind, Gait, Intent, TICKS_PER_SECOND};
use crate::rules::{Agent, Neighbours, Wake};

/// Ticks between the reviews of a command, and of a chaser that holds its ground or may be cut off.
pub(super) const REVIEW_PERIOD: u32 = TICKS_PER_SECOND / 4;

impl Agent<'_> {
    /// The monster sees a target that it hunts. `before` is its intent as the last tick left it.
    pub(super) fn chase(
        &mut self,
        target: TargetKey,
        before: &Intent,
        was_baffled: bool,
        neighbours: &dyn Neighbours,
    ) -> Wake {
        let goes_on = (before.target, before.sense) == (self.intent.target, self.intent.sense);
        let mut chase = match self.memory.activity {
            Activity::Chase(chase) if goes_on => chase,
            _ => self.start_chase(before),
        };
        self.strike(EventKind::Attack);
        if self.params.surround {
            self.keep_ring(&mut chase, target);
        }
        if self.needs_review() && self.now >= chase.review.due {
            self.renew_hold(&mut chase);
            if self.is_backing() {
                self.back_off(&mut chase);
            } else if !self.is_cut_off(self.intent.aim) {
                (self.intent.gait, chase.review) =
                    (self.closing_gait(&chase), self.progress(REVIEW_PERIOD));
                chase.stalls = chase.stalls.saturating_sub(1);
            } else if let Some(wake) = self.leave_shore(&mut chase, was_baffled, neighbours) {
                return wake;
            }
        }
        self.keep_chasing(chase, target)
    }

    /// A chaser that turns from one living target to another, or that lost sight for only a moment,
    /// remembers what has held it up.
    fn start_chase(&mut self, before: &Intent) -> Chase {
        let is_alive = (before.target).is_some_and(|it| self.sim.population.is_alive(it));
        let mut chase = match self.memory.activity {
            Activity::Chase(chase) if is_alive => {
                if before.target != self.intent.target {
                    self.note_change_of_target(before.aim);
                }
                chase
            }
            _ => Chase::default(),
        };
        let distance = f32::MAX;
        chase.review = Progress { due: 0, distance };
        let gait = self.opening_gait(&mut chase, before);
        self.enter(Activity::Chase(chase), gait);
        chase
    }

    /// The chaser wakes for its next blow, review or deal, or when it must start to back off.
    fn keep_chasing(&mut self, chase: Chase, target: TargetKey) -> Wake {
        self.stay(Activity::Chase(chase));
        if self.params.guess == Guess::Extrapolate {
            // It notes the target's velocity on every tick.
            return Wake::NEXT_TICK;
        }
        let mut wake = self.next_blow();
        if self.needs_review() {
            wake = wake.or_at(chase.review.due);
        } else if let Some(range) = self.backing_range() {
            wake = wake.or_within(range);
        }
        if self.params.surround {
            wake = wake.or_at(self.now + self.ticks_to_deal(target));
        }
        wake
    }

    /// When the monster may next strike the target that it sees.
    pub(super) fn next_blow(&self) -> Wake {
        match self.now < self.memory.ready {
            true => Wake::at(self.memory.ready),
            false => Wake::NEVER.or_within(self.reach()),
        }
    }

    fn needs_review(&self) -> bool {
        let usual = if self.params.surround {
            Gait::Surround
        } else {
            Gait::Engage
        };
        self.intent.gait != usual || self.footing.has_layers() || self.is_backing()
    }
}
