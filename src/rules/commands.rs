//! What a game can do to a monster between ticks.

use crate::base::TargetKey;
use crate::grid::Point;
use crate::model::{Gait, Sense, State, TICKS_PER_SECOND};
use crate::rules::Agent;

/// A monster under orders asks for a new route at most once in this many ticks.
const REROUTE_TICKS: u32 = TICKS_PER_SECOND / 4;

impl Agent<'_> {
    /// Drops any alert, and walks to a place.
    pub fn order(&mut self, goal: Point) {
        self.drop_alert();
        self.plan_journey(State::Patrol, goal);
    }

    /// Makes it alert to someone, whom it takes to be at `at`. A stun runs its course first.
    pub fn alert(&mut self, target: TargetKey, at: Point) {
        self.take_target(target, at);
        if self.intent.state != State::Stunned {
            self.resume_alert(target);
        }
        self.schedule_wake();
    }

    /// Stops it for the next `ticks` ticks. It keeps its target, or the goal of its journey.
    pub fn stun(&mut self, ticks: u32) {
        let goal = self.memory.goal;
        self.abandon_journey();
        let earlier = if self.intent.state == State::Stunned {
            self.memory.timer
        } else {
            0
        };
        self.enter(State::Stunned, Gait::Stand);
        self.intent.sense = Sense::Nothing;
        (self.memory.goal, self.memory.timer) = (goal, earlier.max(self.now + ticks + 1));
        self.schedule_wake();
    }

    /// It has been put somewhere else, where its route is of no use.
    pub fn displace(&mut self) {
        match (self.intent.state, self.intent.gait) {
            (_, Gait::Walk | Gait::Wait) => self.ask_again(),
            (State::Search, _) => self.mark_progress(TICKS_PER_SECOND),
            _ => {}
        }
        self.schedule_wake();
    }

    /// A tile nearby has closed, perhaps across the leg that it is walking.
    pub fn check_leg(&mut self) {
        if self.intent.gait == Gait::Walk {
            let route = self.sim.planner.route(self.memory.id.slot());
            if !self.leg_is_open(route, self.memory.leg.into()) {
                self.displace();
            }
        }
    }

    /// It hears a noise made at `source`, which reaches it from the direction of `way`.
    pub fn hear(&mut self, source: Point, way: Point) {
        if self.intent.state.is_alert() || self.intent.state == State::Stunned {
            return;
        }
        if !self.params.shy {
            return self.plan_journey(State::Investigate, source);
        }
        self.rest();
        (self.intent.gait, self.intent.aim) = (Gait::Face, way);
        self.memory.timer = self.now + TICKS_PER_SECOND;
        self.schedule_wake();
    }

    /// A stunned monster's tick.
    pub(super) fn recover(&mut self) {
        match (self.intent.target, self.memory.goal) {
            _ if !self.timer_is_up() => {}
            (Some(target), _) => self.resume_alert(target),
            (None, Some(goal)) => self.request_route(State::Patrol, Some(goal)),
            (None, None) => self.rest(),
        }
    }

    fn resume_alert(&mut self, target: TargetKey) {
        self.intent.sense = Sense::Nothing;
        if self.fears(target) {
            self.start_watch();
        } else {
            self.start_search();
        }
    }

    /// A game may give a moving goal on every tick. A monster that asked for a new route each time
    /// would never take a step, so it keeps to its last for a moment.
    fn plan_journey(&mut self, state: State, goal: Point) {
        let steady_until = self.memory.steady_until;
        let keeps_route = match self.intent.gait {
            _ if steady_until == 0 || steady_until == self.now + REROUTE_TICKS => false,
            Gait::Wait => true,
            Gait::Walk => self.now < steady_until || self.memory.goal == Some(goal),
            _ => false,
        };
        if keeps_route {
            self.memory.is_diverted |= self.memory.goal != Some(goal);
            (self.intent.state, self.memory.goal) = (state, Some(goal));
        } else if self.intent.state == State::Stunned {
            self.memory.goal = Some(goal);
        } else {
            self.abandon_journey();
            self.follow_orders(state, goal);
        }
        self.schedule_wake();
    }

    pub(super) fn follow_orders(&mut self, state: State, goal: Point) {
        self.request_route(state, Some(goal));
        self.memory.steady_until = self.now + REROUTE_TICKS;
    }
}
