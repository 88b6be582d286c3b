//! What a game can do to a monster between ticks.
//!
//! A call that changes the state passes the new state's wake to `sleep`. Any other leaves the wake
//! as it is, or brings it forward.

use crate::base::TargetKey;
use crate::grid::Point;
use crate::model::memory::{Stun, Swarm};
use crate::model::{
    Activity, Command, Errand, EventKind, Gait, KindParams, Sense, State, TICKS_PER_SECOND,
};
use crate::rules::{Agent, Wake};

/// A noise on water draws hunters to a shore that is at most this many tiles from it.
const WIDEST_WATER: i32 = 8;

impl Agent<'_> {
    /// Drops any alert, and walks to a place, which becomes a guard's post. Of the commands, only a
    /// march that is over gives way to this.
    pub fn order(&mut self, mut goal: Point) {
        match self.command {
            None => {}
            Some(Command::March(march)) if march.is_over => self.release(),
            Some(_) => return self.raise(EventKind::GaveUp, None, goal),
        }
        self.drop_alert();
        self.slacken_leash();
        if self.post().is_some() {
            goal = self.post_for(goal);
            self.move_post(goal);
            self.memory.evictions = 0;
        }
        self.send(Errand::Order, goal);
    }

    /// [`Self::point_out`], unless the monster's command or leash forbids it.
    pub fn alert(&mut self, target: TargetKey, at: Point) {
        if !self.is_single_minded() && !self.ignores_hit(target, at) {
            self.point_out(target, at);
        }
    }

    /// Makes the monster alert to someone, whom it takes to be at `at`. A stun runs its course first.
    pub(super) fn point_out(&mut self, target: TargetKey, at: Point) {
        self.take_target(target, at);
        if !self.is_stunned() {
            let wake = self.resume_alert(target);
            self.sleep(wake);
        }
    }

    /// Stops the monster for the next `ticks` ticks. It keeps its target, or the goal of its journey.
    pub fn stun(&mut self, ticks: u32) {
        if self.intent.target.is_none() {
            // Without a target, nothing would carry a raider's alert through the stun.
            self.drop_alert();
        }
        let (earlier, journey) = match self.memory.activity {
            Activity::Stunned(stun) => (stun.until, stun.journey),
            Activity::Journey(journey) => (0, Some(journey.errand).zip(journey.goal)),
            _ => (0, None),
        };
        let until = earlier.max(self.now + ticks + 1);
        let journey = journey.filter(|_| self.intent.target.is_none());
        self.abandon_journey();
        self.enter(Activity::Stunned(Stun { until, journey }), Gait::Stand);
        self.intent.sense = Sense::Nothing;
        self.sleep(Wake::at(until));
    }

    /// A stunned monster's tick.
    pub(super) fn recover(&mut self, stun: Stun) -> Wake {
        match (self.intent.target, stun.journey) {
            _ if self.now < stun.until => Wake::at(stun.until),
            (Some(target), _) => self.resume_alert(target),
            (None, Some((errand, goal))) => self.set_out(errand, Some(goal)),
            (None, None) => {
                self.rest(0);
                Wake::NEXT_TICK
            }
        }
    }

    /// The monster has been put somewhere else, where its route and its progress count for nothing.
    pub fn displace(&mut self) {
        let wake = match self.memory.activity {
            Activity::Journey(journey) => self.wait_for_route(journey),
            Activity::Search(_) => self.keep_searching(self.progress(TICKS_PER_SECOND)),
            Activity::Swarm(swarm) => self.keep_swarming(Swarm { until: 0, ..swarm }),
            _ => Wake::NEXT_TICK,
        };
        // It may now be beyond its leash.
        self.sleep(wake.or_at(0));
    }

    /// The game has put the monster here, and a guard takes the place as its post.
    pub fn take_post_here(&mut self) {
        match self.command {
            Some(Command::March(march)) if march.is_over => self.stop_here(march),
            Some(Command::March(_)) => return,
            Some(Command::Hold) => {}
            _ if !self.params.keeps_post() => return,
            _ => {}
        }
        self.move_post(self.at);
        self.slacken_leash();
        self.memory.evictions = 0;
        if self.is_on(Errand::Home) || self.intent.state == State::Idle {
            self.start_afresh();
        }
    }

    /// The game has turned the monster. An idler stops its own turn, and a guard keeps the facing.
    pub fn turned(&mut self) {
        if self.intent.state == State::Idle {
            if let Some(post) = self.post() {
                self.move_post(post.at);
            }
            self.start_afresh();
        }
    }

    /// The monster's round has changed. It sees to an alert, an order or a noise first.
    pub fn restart_round(&mut self) {
        self.memory.stop = 0;
        if !self.is_busy() {
            self.start_afresh();
        }
    }

    fn is_busy(&self) -> bool {
        self.is_alerted() || self.is_on(Errand::Order) || self.is_on(Errand::Noise)
    }

    /// The monster is of another kind now, which may treat its target in another way, or ignore it.
    pub fn change_kind(&mut self) {
        self.slacken_leash();
        let kind_of = |target| self.sim.population.kind_of(target);
        let minds = |target| self.params.detects.contains(kind_of(target));
        match self.intent.target {
            Some(target) if !minds(target) && !self.is_single_minded() => self.drop_alert(),
            Some(_) if self.is_stunned() => {}
            Some(target) => {
                self.abandon_journey();
                _ = self.resume_alert(target);
            }
            None if self.is_busy() || self.is_on(Errand::Round) => {}
            None => self.start_afresh(),
        }
        // Whatever the state, its wake was worked out from the keys of the old kind.
        self.sleep(Wake::NEXT_TICK);
    }

    /// The world's kinds have changed, and the monster's had these keys. It carries on, unless a key
    /// that chose its present state is among those that differ.
    pub fn revise_kind(&mut self, old: &KindParams) {
        let habits = |kind: &KindParams| (kind.shy, kind.roams, kind.returns, kind.leash > 0.0);
        let target = (self.intent.target).map(|target| self.sim.population.kind_of(target));
        let stance = |kind: &KindParams| {
            let manner = (kind.surround, kind.keep_distance > 0.0, kind.swarms > 0.0);
            target.map(|it| (kind.detects.contains(it), kind.fears.contains(it), manner))
        };
        if habits(old) != habits(self.params) || stance(old) != stance(self.params) {
            self.change_kind();
        }
        self.sleep(Wake::NEXT_TICK);
    }

    /// Moves a guard's post to where its body, which may have grown, fits.
    pub fn refit_post(&mut self) {
        if let Some(mut post) = self.post() {
            post.at = self.post_for(post.at);
            self.outbox.new_posts.push((self.slot(), post));
        }
    }

    /// Drops the alert with no event, for a target that the game was never told of.
    pub fn forget_target(&mut self) {
        let raised = self.outbox.events.len();
        self.drop_alert();
        self.outbox.events.truncate(raised);
        self.sleep(Wake::NEXT_TICK);
    }

    /// A calm monster forgets what it was doing. A stun runs its course first.
    pub(super) fn start_afresh(&mut self) {
        if self.is_stunned() {
            self.abandon_journey();
        } else {
            self.rest(0);
            self.sleep(Wake::NEXT_TICK);
        }
    }

    /// The monster hears a noise made at `source`, which reaches it from the direction of `way`. A
    /// hunter walks there, or to the nearest shore if the noise is a splash. Any other turns to it,
    /// as does one that stands under a command.
    pub fn hear(&mut self, source: Point, way: Point) {
        if self.intent.state.is_alert() || self.is_stunned() || self.memory.is_leashed {
            return;
        }
        let is_marching = self.command.and_then(Command::under_way).is_some();
        if is_marching || self.command.is_some() && self.intent.state != State::Idle {
            return;
        }
        if let Activity::Journey(journey) = self.memory.activity
            && journey.errand == Errand::Order
        {
            self.give_order_up(&journey);
        }
        if !self.params.shy
            && self.command.is_none()
            && let Some(goal) = self
                .footing
                .nearest_floor(self.footing.goal_for(source), WIDEST_WATER)
        {
            return self.send(Errand::Noise, goal);
        }
        let until = self.now + TICKS_PER_SECOND;
        self.rest(until);
        (self.intent.gait, self.intent.aim) = (Gait::Face, way);
        self.sleep(Wake::at(until));
    }

    /// Watches or searches for a target that the monster does not sense.
    fn resume_alert(&mut self, target: TargetKey) -> Wake {
        self.intent.sense = Sense::Nothing;
        if self.fears(target) {
            return Wake::at(self.start_watch());
        }
        if self.command.is_some_and(Command::stays) {
            return self.face_clue();
        }
        let progress = self.start_search();
        self.keep_searching(progress)
    }

    /// Gives a calm monster a new errand. If it is walking, it walks on until the new route comes.
    pub(super) fn send(&mut self, errand: Errand, goal: Point) {
        let is_games = |errand| matches!(errand, Errand::Order | Errand::March);
        let wake = match self.memory.activity {
            Activity::Stunned(Stun { until, .. }) => {
                let journey = Some((errand, goal));
                self.stay(Activity::Stunned(Stun { until, journey }));
                Wake::at(until)
            }
            // A request of its own must not keep the game's waiting.
            Activity::Journey(journey) if is_games(errand) && !is_games(journey.errand) => {
                self.rest(0);
                self.set_out(errand, Some(goal))
            }
            Activity::Journey(mut journey) => {
                (journey.errand, self.intent.queues) = (errand, false);
                self.redirect(&mut journey, goal);
                self.keep_travelling(journey)
            }
            _ => self.set_out(errand, Some(goal)),
        };
        self.sleep(wake);
    }
}
