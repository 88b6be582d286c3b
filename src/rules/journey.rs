//! Journeys: why a calm monster sets out, and what it does when one ends.

use crate::grid::{Point, TILE};
use crate::model::{Errand, EventKind, Gait, State, TICKS_PER_SECOND};
use crate::rules::Agent;

impl Agent<'_> {
    /// It is calm, and senses nothing.
    pub(super) fn act_calm(&mut self) {
        if self.is_travelling() {
            self.travel();
        } else if self.timer_is_up() {
            self.take_up_duty();
        }
    }

    /// It has no journey, and has rested long enough.
    fn take_up_duty(&mut self) {
        if let Some(post) = self.post() {
            self.keep_post(post);
        } else if self.memory.is_leashed {
            self.set_out(Errand::Home, Some(self.anchor()));
        } else if let Some(stop) = self.next_stop() {
            self.set_out(Errand::Round, Some(stop));
        } else if self.params.roams {
            self.set_out(Errand::Roam, None);
        } else {
            self.look_about();
        }
    }

    /// Starts for `goal` or, without one, for a random waypoint.
    pub(super) fn set_out(&mut self, errand: Errand, goal: Option<Point>) {
        (self.memory.errand, self.memory.goal) = (errand, goal);
        self.ask_again();
    }

    /// Ends any journey. It will next do what its kind does when calm.
    pub(super) fn rest(&mut self) {
        self.abandon_journey();
        let walks_on = self.params.roams || self.next_stop().is_some();
        let state = if walks_on { State::Patrol } else { State::Idle };
        self.enter(state, Gait::Stand);
        self.memory.timer = 0;
    }

    pub(super) fn abandon_journey(&mut self) {
        self.withdraw_request();
        if self.memory.errand == Errand::Detour {
            self.intent.aim = self.memory.goal.unwrap_or(self.intent.aim);
        }
        (self.memory.errand, self.memory.goal) = (Errand::Roam, None);
        (self.memory.stalls, self.intent.queues) = (0, false);
        (self.memory.steady_until, self.memory.is_diverted) = (0, false);
    }

    pub(super) fn arrive(&mut self, goal: Point) {
        self.memory.is_baffled = false;
        match self.memory.errand {
            Errand::Detour => return self.end_detour(),
            Errand::Home => return self.come_home(),
            _ => self.raise(EventKind::Arrived, None, goal),
        }
        match self.memory.errand {
            Errand::Order if self.post().is_some() => return self.take_post(goal),
            Errand::Round => self.pass_stop(),
            _ => {}
        }
        self.rest();
        // It would arrive again at once, and on every other tick.
        let is_there = |stop| self.at.distance_squared(stop) <= (TILE as f32).powi(2);
        if self.next_stop().is_some_and(is_there) {
            self.memory.timer = self.now + TICKS_PER_SECOND;
        }
        self.act_calm();
    }

    /// There is no way to its goal, or it is stuck. It sets out again after `pause` ticks.
    pub(super) fn fail(&mut self, pause: u32) {
        self.memory.is_baffled = false;
        match self.memory.errand {
            Errand::Detour => return self.end_detour(),
            Errand::Home => return self.come_home(),
            Errand::Round => self.pass_stop(),
            Errand::Order => self.give_order_up(),
            Errand::Roam | Errand::Noise => {}
        }
        self.rest();
        self.memory.timer = self.now + pause;
    }

    /// A guard then stays where it is, and does not go on trying.
    pub(super) fn give_order_up(&mut self) {
        self.raise(EventKind::GaveUp, None, self.memory.goal.unwrap_or(self.at));
        if self.post().is_some() {
            self.move_post(self.at);
        }
    }

    pub(super) fn next_stop(&self) -> Option<Point> {
        let round = self.sim.duties.round(self.memory.id.slot());
        round.get(usize::from(self.memory.stop)).copied()
    }

    fn pass_stop(&mut self) {
        let stops = self.sim.duties.round(self.memory.id.slot()).len().max(1);
        self.memory.stop = (self.memory.stop + 1) % stops as u16;
    }
}
