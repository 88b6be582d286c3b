//! The rules of the shy: idle, watch, flee and fire.

use crate::grid::{Point, angle};
use crate::model::{EventKind, Gait, NEVER, State, TICKS_PER_SECOND};
use crate::rules::{Agent, Neighbours};

/// It stops fleeing at this many times its `flee_distance`.
pub(super) const SAFE_FACTOR: f32 = 1.25;
/// The widest idle turn: 270 degrees.
const WIDEST_TURN: i32 = angle::TURN * 3 / 4;

impl Agent<'_> {
    /// It senses a threat. `former` is where the last one was, if this is another.
    pub(super) fn face_threat(&mut self, former: Option<Point>, neighbours: &dyn Neighbours) {
        // A dodge that was cut short would turn back whenever the other threat became the nearer.
        let is_dodging = self.intent.gait == Gait::Dodge && !self.timer_is_up();
        let flees = match self.intent.state {
            State::Watch => self.aim_is_within(self.params.flee_distance),
            State::Flee if is_dodging => true,
            State::Flee => self.aim_is_within(self.params.flee_distance * SAFE_FACTOR),
            _ => false,
        };
        if !flees {
            return self.enter(State::Watch, Gait::Face);
        }
        if self.intent.state != State::Flee || former.is_some() && !is_dodging || self.timer_is_up()
        {
            self.choose_flight(former, neighbours);
        }
        if self.now >= self.distressed_from() {
            self.strike(EventKind::Fire);
        }
    }

    /// It senses nothing of its threat.
    pub(super) fn keep_watch(&mut self, just_lost: bool) {
        if just_lost {
            self.start_watch();
        }
        if self.timer_is_up() {
            self.drop_alert();
            self.act_calm();
        }
    }

    pub(super) fn start_watch(&mut self) {
        self.enter(State::Watch, Gait::Face);
        self.memory.timer = self.now + self.params.look_time;
    }

    /// Distress grows by one for each tick of fleeing, and drains by one for each other tick.
    pub(super) fn distress(&self) -> u32 {
        let elapsed = self.now - self.memory.distress_since;
        match self.intent.state {
            State::Flee => self.memory.distress + elapsed,
            _ => self.memory.distress.saturating_sub(elapsed),
        }
    }

    /// The tick from which a monster that keeps fleeing may breathe fire.
    pub(super) fn distressed_from(&self) -> u32 {
        self.memory.distress_since
            + self
                .params
                .distress_time
                .saturating_sub(self.memory.distress)
    }

    /// An idler whose timer is up. The shy take turns at sweeping and pausing; guards never turn.
    pub(super) fn look_about(&mut self) {
        let was_sweeping = self.intent.spin != 0 || self.memory.timer == 0;
        self.enter(State::Idle, Gait::Stand);
        let fastest = self.params.turn.min(i16::MAX.into());
        let mut random = self.random();
        if !self.params.shy || fastest == 0 {
            let checks_post = self.params.returns.then_some(self.now + TICKS_PER_SECOND);
            self.memory.timer = checks_post.unwrap_or(NEVER);
        } else if was_sweeping {
            // With the sweep itself, a fifth of a second on average, that is a turn a second.
            let pause = TICKS_PER_SECOND / 2 + random.below(TICKS_PER_SECOND * 3 / 5);
            self.memory.timer = self.now + pause;
        } else {
            let sweep = random.between(-WIDEST_TURN, WIDEST_TURN);
            let ticks = sweep.unsigned_abs().div_ceil(fastest as u32).max(1);
            self.intent.spin = (sweep / ticks as i32) as i16;
            self.memory.timer = self.now + ticks;
        }
    }
}
