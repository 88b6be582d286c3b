//! The entry point of the rules, which runs them for one monster, and the steps that they share.

use glam::IVec2;

use crate::base::{MonsterId, Random, TargetKey};
use crate::grid::Point;
use crate::model::Percept;
use crate::model::kind::Guess;
use crate::model::{
    Body, Errand, EventKind, Gait, Intent, KindParams, Memory, Monster, Players, RawEvent, Sense,
    Sighting, State,
};
use crate::sim::{Outbox, SimState};

/// Whether a monster smells for its target, given whom it has seen or been told of. One that
/// swarms knows the way better than a trail does.
#[inline]
pub fn should_smell(state: State, target: TargetKey, perceived: Option<TargetKey>) -> bool {
    state.is_alert()
        && state != State::Swarm
        && perceived.is_none_or(|other| state.is_wary() && other != target)
}

/// Whether a smelled crumb wins over another threat that was seen or told of. The nearer wins.
#[inline]
pub fn prefers_scent(at: Point, crumb: Point, perceived: Option<Point>) -> bool {
    perceived.is_none_or(|other| at.distance_squared(crumb) <= at.distance_squared(other))
}

/// The others, as they stood when this tick began.
pub trait Neighbours {
    fn body_of(&self, slot: usize) -> Body;
    /// Visits each player within `range` units, and perhaps others, in no particular order.
    fn players_near(&self, at: Point, range: f32, visit: &mut dyn FnMut(Point));
}

/// A monster, and all that its rules may read and write.
pub struct Agent<'a> {
    pub(super) sim: &'a SimState,
    pub(super) params: &'a KindParams,
    pub(super) now: u32,
    pub(super) at: Point,
    pub(super) body: Body,
    pub(super) intent: &'a mut Intent,
    pub(super) memory: &'a mut Memory,
    pub(super) outbox: &'a mut Outbox,
}

impl<'a> Agent<'a> {
    #[inline]
    pub fn new(sim: &'a SimState, monster: &'a mut Monster, outbox: &'a mut Outbox) -> Self {
        let Monster {
            kind,
            body,
            intent,
            memory,
        } = monster;
        Self::from_parts(sim, *kind, *body, intent, memory, outbox)
    }

    /// For an engine that keeps a monster's parts apart.
    #[inline]
    pub fn from_parts(
        sim: &'a SimState,
        kind: u8,
        body: Body,
        intent: &'a mut Intent,
        memory: &'a mut Memory,
        outbox: &'a mut Outbox,
    ) -> Self {
        Self {
            sim,
            params: &sim.kinds[kind],
            now: sim.tick,
            at: body.at,
            body,
            intent,
            memory,
            outbox,
        }
    }

    /// Applies the rules for one tick.
    pub fn think(&mut self, mut percept: Option<Percept>, neighbours: &dyn Neighbours) {
        if std::mem::take(&mut self.memory.has_claimed) {
            self.intent.ring_bearing = self.sim.rings.place(self.memory.id.slot());
        }
        let is_as_before = |percept: &Percept| {
            (Some(percept.target), percept.sense) == (self.intent.target, self.intent.sense)
        };
        // An engine that skips the rules does this much, before it knows whether they must run.
        if let Some(percept) = percept.filter(is_as_before) {
            self.intent.aim = percept.at;
        }
        percept = percept.filter(|percept| self.heeds(percept));
        let stunned = self.intent.state == State::Stunned;
        if self.params.leash > 0.0 && !stunned {
            percept = self.obey_leash(percept);
        }
        if self.params.loyalty > 0.0 {
            percept = percept.map(|seen| self.stay_loyal(seen, neighbours));
        }
        let target_is_gone = self
            .intent
            .target
            .is_some_and(|key| !self.sim.population.is_alive(key));
        let may_pass_over_percept =
            stunned || self.is_going_round() || self.intent.state == State::Swarm;
        if target_is_gone && (percept.is_none() || may_pass_over_percept) {
            self.drop_alert();
        }
        match percept {
            _ if stunned => self.recover(),
            _ if self.is_going_round() => self.go_round(percept, neighbours),
            _ if self.params.swarms > 0.0 && self.swarm(percept) => {}
            Some(percept) => self.on_percept(percept, neighbours),
            None if self.intent.state.is_alert() => self.on_no_percept(neighbours),
            None => self.act_calm(),
        }
        self.schedule_wake();
    }

    /// A target that it neither hunts nor fears can never be seen, so its trail would have no end.
    fn heeds(&self, percept: &Percept) -> bool {
        let kind = || self.sim.population.kind_of(percept.target);
        match percept.sense {
            Sense::Sight => true,
            _ if self.memory.is_baffled => false,
            Sense::Smell => {
                percept.target.is_player()
                    || self.params.shy
                    || self.params.detects.contains(kind())
            }
            _ => true,
        }
    }

    pub(super) fn is_going_round(&self) -> bool {
        self.memory.errand == Errand::Detour
    }

    /// It sees, smells or is told of someone.
    pub(super) fn on_percept(&mut self, percept: Percept, neighbours: &dyn Neighbours) {
        let (is_new, old_aim) = (self.intent.target != Some(percept.target), self.intent.aim);
        self.take_target(percept.target, percept.at);
        self.intent.sense = percept.sense;
        if self.fears(percept.target) {
            return self.face_threat(is_new.then_some(old_aim), neighbours);
        }
        if percept.sense == Sense::Sight && self.params.guess == Guess::Extrapolate {
            let velocity = self.locate(percept.target, neighbours).1;
            let velocity =
                velocity.clamp(IVec2::splat(i16::MIN.into()), IVec2::splat(i16::MAX.into()));
            let velocity = velocity.as_i16vec2().to_array();
            self.memory.sighting = Sighting {
                at: percept.at,
                velocity,
                tick: self.now,
            };
        }
        self.pursue(percept.target, is_new);
    }

    /// It is alert, and senses nothing.
    fn on_no_percept(&mut self, neighbours: &dyn Neighbours) {
        let just_lost = self.intent.sense != Sense::Nothing;
        self.intent.sense = Sense::Nothing;
        if self.intent.state.is_wary() {
            self.keep_watch(just_lost);
        } else {
            self.look_for_target(just_lost, neighbours);
        }
    }

    pub(super) fn take_target(&mut self, target: TargetKey, at: Point) {
        self.memory.is_baffled = false;
        if self.intent.target.is_none() {
            // Tied anew on its way back, a leash would creep after the target.
            let is_tied = self.post().is_some() || self.memory.errand == Errand::Home;
            if self.params.leash > 0.0 && !is_tied {
                self.move_post(self.at);
            }
            self.abandon_journey();
            self.raise(EventKind::Spotted, Some(target), at);
            self.memory.evictions = 0;
        } else if self.is_going_round() {
            self.abandon_journey();
        }
        if self.intent.target != Some(target) && self.params.guess == Guess::Extrapolate {
            self.memory.sighting = Sighting {
                at,
                ..Sighting::default()
            };
        }
        self.intent.target = Some(target);
        self.intent.aim = at;
    }

    pub(super) fn drop_alert(&mut self) {
        if let Some(target) = self.intent.target.take() {
            if self.is_going_round() {
                self.end_detour();
            }
            self.raise(EventKind::Lost, Some(target), self.intent.aim);
            self.intent.sense = Sense::Nothing;
            if self.intent.state != State::Stunned {
                self.rest();
            }
        }
    }

    /// Every change of state goes through here, which keeps distress up to date.
    pub(super) fn enter(&mut self, state: State, gait: Gait) {
        if (self.intent.state == State::Flee) != (state == State::Flee) {
            (self.memory.distress, self.memory.distress_since) = (self.distress(), self.now);
        }
        if self.intent.state == State::Chase && state != State::Chase {
            self.leave_chase();
        }
        (self.intent.state, self.intent.gait, self.intent.spin) = (state, gait, 0);
    }

    /// Attacks or breathes fire, if the target is in sight and reach and the cooldown is over.
    pub(super) fn strike(&mut self, kind: EventKind) {
        let is_ready = self.intent.sense == Sense::Sight && self.now >= self.memory.ready;
        if is_ready && self.aim_is_within(self.reach()) {
            self.memory.ready = self.now + self.params.cooldown;
            self.raise(kind, self.intent.target, self.intent.aim);
        }
    }

    /// Bodies that touch are within reach, however big. A reach of 0 is a kind that does not strike.
    pub(super) fn reach(&self) -> f32 {
        let (sim, params) = (self.sim, self.params);
        if params.reach == 0.0 || params.reach >= params.radius + sim.kinds.widest_radius() {
            return params.reach;
        }
        let kind = (self.intent.target).and_then(|target| sim.population.kind_of(target));
        let radius = kind.map_or(Players::RADIUS, |kind| sim.kinds[kind].radius);
        params.reach.max(params.radius + radius)
    }

    pub(super) fn raise(&mut self, kind: EventKind, target: Option<TargetKey>, at: Point) {
        let (monster, target) = (
            MonsterId(self.memory.id),
            target.map(|key| self.sim.population.target(key)),
        );
        self.outbox.events.push(RawEvent {
            monster,
            kind,
            target,
            at,
        });
    }

    /// A game may alert it to someone that it neither hunts nor fears. A shy kind then fears them.
    pub(super) fn fears(&self, target: TargetKey) -> bool {
        let kind = self.sim.population.kind_of(target);
        self.params.fears.contains(kind) || self.params.shy && !self.params.detects.contains(kind)
    }

    /// The target's true place and velocity.
    pub(super) fn locate(&self, target: TargetKey, neighbours: &dyn Neighbours) -> (Point, IVec2) {
        if target.is_player() {
            let players = &self.sim.population.players;
            return (players.at(target.slot()), players.velocity(target.slot()));
        }
        let body = neighbours.body_of(target.slot());
        (body.at, body.step())
    }

    pub(super) fn aim_is_within(&self, distance: f32) -> bool {
        self.at.distance_squared(self.intent.aim) <= distance * distance
    }

    pub(super) fn timer_is_up(&self) -> bool {
        self.now >= self.memory.timer
    }

    pub(super) fn random(&self) -> Random {
        self.sim.random_for(self.memory.id)
    }
}
