//! The entry point of the rules, which runs them for one monster, and the steps that they share.

use glam::IVec2;

use crate::base::{MonsterId, Random, TargetKey};
use crate::grid::{Point, angle};
use crate::model::Percept;
use crate::model::kind::Guess;
use crate::model::{
    Body, Claim, EventKind, Gait, Intent, KindParams, Memory, Monster, RawEvent, Sense, Sighting,
    State,
};
use crate::sim::{Outbox, SimState};

/// Whether a monster smells for its target, given whom it has seen or been told of.
#[inline]
pub fn should_smell(state: State, target: TargetKey, perceived: Option<TargetKey>) -> bool {
    state.is_alert() && perceived.is_none_or(|other| state.is_wary() && other != target)
}

/// Whether a smelled crumb wins over another threat that was seen or told of. The nearer wins.
#[inline]
pub fn prefers_scent(at: Point, crumb: Point, perceived: Option<Point>) -> bool {
    perceived.is_none_or(|other| at.distance_squared(crumb) <= at.distance_squared(other))
}

/// Gives the body of the monster in a slot, as it stood when this tick began.
pub type BodyLookup<'a> = &'a (dyn Fn(usize) -> Body + Sync);

/// A monster, and all that its rules may read and write.
pub struct Agent<'a> {
    pub(super) sim: &'a SimState,
    pub(super) params: &'a KindParams,
    pub(super) now: u32,
    pub(super) at: Point,
    pub(super) intent: &'a mut Intent,
    pub(super) memory: &'a mut Memory,
    pub(super) outbox: &'a mut Outbox,
    /// Whether it has claimed a place round a target, which it learns on the next tick.
    pub(super) has_claimed: bool,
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
        Self::from_parts(sim, *kind, body.at, intent, memory, outbox)
    }

    /// For an engine that keeps a monster's parts apart.
    #[inline]
    pub fn from_parts(
        sim: &'a SimState,
        kind: u8,
        at: Point,
        intent: &'a mut Intent,
        memory: &'a mut Memory,
        outbox: &'a mut Outbox,
    ) -> Self {
        Self {
            sim,
            params: &sim.kinds[kind],
            now: sim.tick,
            at,
            intent,
            memory,
            outbox,
            has_claimed: false,
        }
    }

    /// Applies the rules for one tick.
    pub fn think(&mut self, percept: Option<Percept>, body_of: BodyLookup) {
        self.intent.ring_bearing = self.granted_bearing();
        let target_is_gone = self
            .intent
            .target
            .is_some_and(|key| !self.sim.population.is_alive(key));
        let stunned = self.intent.state == State::Stunned;
        if target_is_gone && (stunned || percept.is_none()) {
            self.drop_alert();
        }
        match percept {
            _ if stunned => self.recover(),
            Some(percept) => self.on_percept(percept, body_of),
            None if self.intent.state.is_alert() => self.on_no_percept(body_of),
            None => self.act_calm(),
        }
        self.schedule_wake();
    }

    /// It sees, smells or is told of someone.
    fn on_percept(&mut self, percept: Percept, body_of: BodyLookup) {
        self.take_target(percept.target, percept.at);
        self.intent.sense = percept.sense;
        if self.fears(percept.target) {
            return self.face_threat();
        }
        if percept.sense == Sense::Sight && self.params.guess == Guess::Extrapolate {
            let velocity = self.locate(percept.target, body_of).1;
            let velocity =
                velocity.clamp(IVec2::splat(i16::MIN.into()), IVec2::splat(i16::MAX.into()));
            let velocity = velocity.as_i16vec2().to_array();
            self.memory.sighting = Sighting {
                at: percept.at,
                velocity,
                tick: self.now,
            };
        }
        self.pursue();
    }

    /// It is alert, and senses nothing.
    fn on_no_percept(&mut self, body_of: BodyLookup) {
        let just_lost = self.intent.sense != Sense::Nothing;
        self.intent.sense = Sense::Nothing;
        if self.intent.state.is_wary() {
            self.keep_watch(just_lost);
        } else {
            self.look_for_target(just_lost, body_of);
        }
    }

    pub(super) fn take_target(&mut self, target: TargetKey, at: Point) {
        if self.intent.target.is_none() {
            self.abandon_journey();
            self.raise(EventKind::Spotted, Some(target), at);
        }
        if self.intent.target != Some(target) && self.params.guess == Guess::Extrapolate {
            self.memory.sighting = Sighting {
                at,
                ..Sighting::default()
            };
        }
        if self.intent.target != Some(target) && self.params.surround {
            let bearing = (angle::angle(self.at.offset_to(at)) >> 8) as u8;
            self.outbox.claims.push(Claim {
                monster: self.memory.id,
                target,
                bearing,
            });
            self.has_claimed = true;
        }
        self.intent.target = Some(target);
        self.intent.aim = at;
    }

    pub(super) fn drop_alert(&mut self) {
        if let Some(target) = self.intent.target.take() {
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
        (self.intent.state, self.intent.gait, self.intent.spin) = (state, gait, 0);
    }

    /// Attacks or breathes fire, if the target is in sight and reach and the cooldown is over.
    pub(super) fn strike(&mut self, kind: EventKind) {
        let in_reach = self.aim_is_within(self.params.reach);
        if self.intent.sense == Sense::Sight && in_reach && self.now >= self.memory.ready {
            self.memory.ready = self.now + self.params.cooldown;
            self.raise(kind, self.intent.target, self.intent.aim);
        }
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
    pub(super) fn locate(&self, target: TargetKey, body_of: BodyLookup) -> (Point, IVec2) {
        if target.is_player() {
            let players = &self.sim.population.players;
            return (players.at(target.slot()), players.velocity(target.slot()));
        }
        let body = body_of(target.slot());
        (body.at, body.step())
    }

    pub(super) fn aim_is_within(&self, distance: f32) -> bool {
        self.at.distance_squared(self.intent.aim) <= distance * distance
    }

    /// The side from which it is to surround its target. See [`Rings`](crate::model::Rings).
    pub(super) fn granted_bearing(&self) -> u8 {
        self.sim.rings.place(self.memory.id.slot())
    }

    pub(super) fn timer_is_up(&self) -> bool {
        self.now >= self.memory.timer
    }

    /// Notes the distance to the aim, to be compared `period` ticks from now.
    pub(super) fn mark_progress(&mut self, period: u32) {
        self.memory.mark = self.at.distance_squared(self.intent.aim).sqrt();
        self.memory.timer = self.now + period;
    }

    /// Whether it has come nearer to its aim by a fifth of what `speed` covers in `period` ticks.
    /// It also starts the next period.
    pub(super) fn made_progress(&mut self, period: u32, speed: f32) -> bool {
        let before = self.memory.mark;
        self.mark_progress(period);
        before - self.memory.mark > 0.2 * speed * period as f32
    }

    pub(super) fn random(&self) -> Random {
        self.sim.random_for(self.memory.id)
    }
}
