//! A monster as its rules see it, and the steps that the rules share.

use glam::IVec2;

use crate::base::{MonsterId, Random, Target, TargetKey};
use crate::grid::Point;
use crate::model::kind::Guess;
use crate::model::{
    Activity, Body, Command, Errand, EventKind, Gait, Intent, KindParams, KindSet, Memory, Monster,
    Players, RawEvent, Sense, Sighting, State,
};
use crate::nav::field::NextLeg;
use crate::sim::{Footing, Outbox, SimState};

/// The others, as they stood when this tick began.
pub trait Neighbours {
    /// An engine may look `about` a place first.
    fn place_of(&self, slot: usize, about: Point) -> Point;
    /// Its last step. Only a kind that extrapolates may ask.
    fn step_of(&self, slot: usize, about: Point) -> IVec2;
    /// Visits each monster whose gait [stands](Gait::stands), with its slot, as `near` would.
    fn standing_near(&self, at: Point, range: f32, visit: &mut dyn FnMut(usize, Point));
    /// Visits those of a set that are within `range` units, and perhaps some further, in no particular order.
    fn near(&self, at: Point, range: f32, whom: KindSet, visit: &mut dyn FnMut(TargetKey, Point));
}

/// A monster, and all that its rules may read and write.
pub struct Agent<'a> {
    pub(super) sim: &'a SimState,
    pub(super) kind: u8,
    pub(super) params: &'a KindParams,
    pub(super) footing: &'a Footing,
    pub(super) now: u32,
    pub(super) at: Point,
    pub(super) body: Body,
    pub(super) intent: &'a mut Intent,
    pub(super) memory: &'a mut Memory,
    pub(super) outbox: &'a mut Outbox,
    pub(super) command: Option<Command>,
    /// Its next leg down the swarm field, if the engine has worked that out already.
    pub(super) known_leg: Option<NextLeg>,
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
            kind,
            params: &sim.kinds[kind],
            footing: sim.footing(kind),
            now: sim.tick,
            at: body.at,
            body,
            command: match intent.is_commanded {
                true => *sim.extras.commands.get(memory.id.slot()),
                false => None,
            },
            intent,
            memory,
            outbox,
            known_leg: None,
        }
    }

    /// Changes the state and the gait. Every change of state goes through here.
    pub(super) fn enter(&mut self, activity: Activity, gait: Gait) {
        if let Activity::Flee(flight) = self.memory.activity {
            self.leave_flight(flight);
        }
        if self.intent.state == State::Chase && activity.state() != State::Chase {
            self.pause_manoeuvre();
        }
        self.note_change(activity.state());
        self.stay(activity);
        (self.intent.gait, self.intent.spin) = (gait, 0);
    }

    /// Stores the memory of the state that the monster is in. A rule works on a copy of it.
    pub(super) fn stay(&mut self, activity: Activity) {
        (self.memory.activity, self.intent.state) = (activity, activity.state());
    }

    pub(super) fn is_stunned(&self) -> bool {
        self.intent.state == State::Stunned
    }

    pub(super) fn is_on(&self, errand: Errand) -> bool {
        self.memory.activity.errand() == Some(errand)
    }

    /// Whether it has raised `spotted`, and not yet `lost`. A swarmer may have no target: it raids, or
    /// its field has yet to learn that its target is gone.
    pub(super) fn is_alerted(&self) -> bool {
        self.intent.target.is_some() || self.intent.state == State::Swarm
    }

    /// Begins an alert, unless the monster has one. The caller must then enter an alert state.
    pub(super) fn begin_alert(&mut self, target: Option<TargetKey>, at: Point) {
        self.memory.is_baffled = false;
        if !self.is_alerted() {
            if self.params.leash > 0.0 && !self.is_tied() {
                self.move_post(self.at);
            }
            // A swarmer is alert before and after, so no other event would tell of its order's end.
            if self.params.swarms > 0.0
                && let Some(journey) = self.memory.activity.journey()
                && journey.errand == Errand::Order
            {
                self.raise(EventKind::GaveUp, None, journey.goal.unwrap_or(self.at));
            }
            self.slacken_leash();
            self.abandon_journey();
            self.raise(EventKind::Spotted, target, at);
            self.memory.evictions = 0;
        } else if self.is_on(Errand::Detour) {
            self.abandon_journey();
        }
    }

    /// Begins an alert, or turns to another target. The caller must then enter an alert state.
    pub(super) fn take_target(&mut self, target: TargetKey, at: Point) {
        self.begin_alert(Some(target), at);
        if self.intent.target != Some(target) && self.params.guess == Guess::Extrapolate {
            self.remember(Sighting {
                at,
                ..Sighting::default()
            });
        }
        self.intent.target = Some(target);
        self.intent.aim = at;
    }

    /// Ends any alert. The monster is then at rest with nothing to wait for, unless it is stunned.
    pub(super) fn drop_alert(&mut self) {
        if self.is_alerted() {
            let target = self.last_target();
            self.intent.target = None;
            if self.is_on(Errand::Detour) {
                self.end_detour();
            }
            self.raise_about(EventKind::Lost, target, self.intent.aim);
            self.intent.sense = Sense::Nothing;
            if !self.is_stunned() {
                self.rest(0);
            }
        }
    }

    /// The sighting can be read from the next tick on.
    pub(super) fn remember(&mut self, sighting: Sighting) {
        self.outbox.sightings.push((self.slot(), sighting));
    }

    /// Attacks or breathes fire, if the target is in sight and reach and the cooldown is over.
    pub(super) fn strike(&mut self, kind: EventKind) {
        let is_ready = self.intent.sense == Sense::Sight && self.now >= self.memory.ready;
        if is_ready && self.aim_is_within(self.reach()) {
            self.strike_at(kind, self.intent.target, self.intent.aim);
        }
    }

    /// Attacks or breathes fire, if the cooldown is over.
    pub(super) fn strike_at(&mut self, kind: EventKind, target: Option<TargetKey>, at: Point) {
        if self.now >= self.memory.ready {
            self.memory.ready = self.now + self.params.cooldown;
            self.raise(kind, target, at);
        }
    }

    /// How near the target must be for a strike. Bodies that touch are within reach however big they
    /// are, unless the kind has a reach of 0.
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
        self.raise_about(kind, target.map(|key| self.sim.population.target(key)), at);
    }

    fn raise_about(&mut self, kind: EventKind, target: Option<Target>, at: Point) {
        let monster = MonsterId(self.memory.id);
        self.outbox.events.push(RawEvent {
            monster,
            kind,
            target,
            at,
        });
    }

    /// A game may alert a monster to a stranger, whom its kind neither hunts nor fears. A shy kind
    /// fears the stranger, and any other hunts them. Under a command it fears nobody.
    pub(super) fn fears(&self, target: TargetKey) -> bool {
        let kind = self.sim.population.kind_of(target);
        let is_stranger = || !self.params.detects.contains(kind);
        (self.params.fears.contains(kind) || self.params.shy && is_stranger())
            && self.command.is_none()
    }

    /// The target's true place. `about` is a guess at that place, which speeds up the search for a monster.
    pub(super) fn locate(
        &self,
        target: TargetKey,
        about: Point,
        neighbours: &dyn Neighbours,
    ) -> Point {
        match target.is_player() {
            true => self.sim.population.players.at(target.slot()),
            false => neighbours.place_of(target.slot(), about),
        }
    }

    pub(super) fn distance_to(&self, place: Point) -> f32 {
        self.at.distance(place)
    }

    pub(super) fn aim_is_within(&self, distance: f32) -> bool {
        self.at.is_within(distance, self.intent.aim)
    }

    pub(super) fn slot(&self) -> usize {
        self.memory.id.slot()
    }

    pub(super) fn random(&self) -> Random {
        self.sim.random_for(self.memory.id)
    }
}
