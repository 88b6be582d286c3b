//! What a game can do to a monster between ticks.

use crate::base::TargetKey;
use crate::grid::Point;
use crate::model::{Errand, Gait, Sense, State, TICKS_PER_SECOND};
use crate::rules::Agent;

/// A noise on water draws hunters to a shore that is at most this many tiles from it.
const WIDEST_WATER: i32 = 8;

impl Agent<'_> {
    /// Drops any alert, and walks to a place, which becomes a guard's post.
    pub fn order(&mut self, mut goal: Point) {
        self.drop_alert();
        self.memory.is_leashed = false;
        if self.post().is_some() {
            goal = (self.sim.terrain.walls).settle(goal, self.params.radius as i32);
            self.move_post(goal);
            self.memory.evictions = 0;
        }
        self.plan_journey(Errand::Order, goal);
    }

    /// Makes it alert to someone, whom it takes to be at `at`. A stun runs its course first.
    pub fn alert(&mut self, target: TargetKey, at: Point) {
        self.memory.is_leashed = false;
        self.take_target(target, at);
        if self.intent.state != State::Stunned {
            self.resume_alert(target);
        }
        self.schedule_wake();
    }

    /// Stops it for the next `ticks` ticks. It keeps its target, or the goal of its journey.
    pub fn stun(&mut self, ticks: u32) {
        let journey = (self.memory.errand, self.memory.goal);
        self.abandon_journey();
        if self.intent.target.is_none() {
            (self.memory.errand, self.memory.goal) = journey;
        }
        let earlier = if self.intent.state == State::Stunned {
            self.memory.timer
        } else {
            0
        };
        self.enter(State::Stunned, Gait::Stand);
        self.intent.sense = Sense::Nothing;
        self.memory.timer = earlier.max(self.now + ticks + 1);
        self.schedule_wake();
    }

    /// It has been put somewhere else, where its route is of no use.
    pub fn displace(&mut self) {
        match (self.intent.state, self.intent.gait) {
            (_, Gait::Walk | Gait::Wait) => self.ask_again(),
            (State::Search, _) => self.mark_progress(TICKS_PER_SECOND),
            (State::Swarm, _) => self.memory.timer = 0,
            _ => {}
        }
        self.schedule_wake();
    }

    /// The game has put it here, or turned it, and a guard takes that as its post.
    pub fn take_post_here(&mut self) {
        if !self.params.keeps_post() {
            return;
        }
        self.move_post(self.at);
        (self.memory.is_leashed, self.memory.evictions) = (false, 0);
        if self.memory.errand == Errand::Home || self.intent.state == State::Idle {
            self.start_afresh();
        }
    }

    /// The game has turned it. An idler stops any turn of its own, and a guard keeps the new facing.
    pub fn turned(&mut self) {
        if self.intent.state == State::Idle {
            if let Some(post) = self.post() {
                self.move_post(post.at);
            }
            self.start_afresh();
        }
    }

    /// Its round has changed. An order or a noise is seen to first.
    pub fn restart_round(&mut self) {
        self.memory.stop = 0;
        let is_busy = matches!(self.memory.errand, Errand::Order | Errand::Noise);
        if self.intent.target.is_none() && !is_busy {
            self.start_afresh();
        }
    }

    /// It is of another kind now, which may treat its target in another way, or not care for it.
    pub fn change_kind(&mut self) {
        self.memory.is_leashed = false;
        let kind_of = |target| self.sim.population.kind_of(target);
        match self.intent.target {
            Some(target) if !self.params.detects.contains(kind_of(target)) => self.drop_alert(),
            Some(_) if self.intent.state == State::Stunned => {}
            Some(target) => {
                self.abandon_journey();
                self.resume_alert(target);
            }
            None if matches!(self.memory.errand, Errand::Roam | Errand::Home) => {
                self.start_afresh();
            }
            None => {}
        }
        self.schedule_wake();
    }

    /// Drops its alert with no event, for a target that the game was never told of.
    pub fn forget_target(&mut self) {
        let raised = self.outbox.events.len();
        self.drop_alert();
        self.outbox.events.truncate(raised);
        self.schedule_wake();
    }

    /// A calm monster forgets what it was doing. A stun runs its course first.
    fn start_afresh(&mut self) {
        if self.intent.state == State::Stunned {
            self.abandon_journey();
        } else {
            self.rest();
        }
        self.schedule_wake();
    }

    /// A tile nearby has closed, perhaps across the leg that it is walking.
    pub fn check_leg(&mut self) {
        let is_shut = |route| !self.leg_is_open(route, self.memory.leg.into());
        if self.present_route().is_some_and(is_shut) {
            self.displace();
        }
    }

    /// It hears a noise made at `source`, which reaches it from the direction of `way`.
    pub fn hear(&mut self, source: Point, way: Point) {
        let state = self.intent.state;
        if state.is_alert() || state == State::Stunned || self.memory.is_leashed {
            return;
        }
        // Nobody can walk to a splash.
        let walls = &self.sim.terrain.walls;
        let shore = (!self.params.shy).then(|| walls.nearest_floor(source, WIDEST_WATER));
        if self.memory.errand == Errand::Order {
            self.give_order_up();
        }
        if let Some(goal) = shore.flatten() {
            return self.plan_journey(Errand::Noise, goal);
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
            (None, Some(goal)) => self.set_out(self.memory.errand, Some(goal)),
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

    fn plan_journey(&mut self, errand: Errand, goal: Point) {
        if self.intent.state == State::Stunned {
            (self.memory.errand, self.memory.goal) = (errand, Some(goal));
        } else if self.is_travelling() {
            (self.memory.errand, self.intent.state) = (errand, errand.state());
            self.intent.queues = false;
            self.redirect(goal);
        } else {
            self.set_out(errand, Some(goal));
        }
        self.schedule_wake();
    }
}
