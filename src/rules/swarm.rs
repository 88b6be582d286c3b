//! The rule of a hunter that swarms: with nothing sensed, it runs down the shared field.
//!
//! It reads the field once a leg, and at least once a [`PERIOD`]. That is part of the rule, so
//! between two readings there is nothing for an engine to do.

use crate::base::{TargetKey, mix};
use crate::grid::TILE;
use crate::model::{Errand, Gait, NEVER, Percept, Sense, State, TICKS_PER_SECOND};
use crate::nav::field::{Runner, Way};
use crate::rules::Agent;

/// The most ticks between two readings of the field.
const PERIOD: u32 = TICKS_PER_SECOND / 4;
/// How far ahead it aims. That is past the end of any leg, so it neither brakes nor swings round.
const AIM_AHEAD: f32 = 3.0 * TILE as f32;
/// At the end of its way it makes for the player itself, if that is this many tiles off at most.
const LAST_STRETCH: u32 = 2;

impl Agent<'_> {
    /// Says whether it swarms on this tick. If not, it is left to do what its kind does.
    pub(super) fn swarm(&mut self, percept: Option<Percept>) -> bool {
        if !self.may_swarm() || percept.is_some_and(|percept| self.is_drawn_by(percept)) {
            return false;
        }
        if self.intent.state == State::Swarm {
            let has_run_leg = self.has_leg() && self.aim_is_within(self.memory.mark);
            return !(has_run_leg || self.timer_is_up()) || self.read_field();
        }
        let sense = percept.map_or(Sense::Nothing, |percept| percept.sense);
        (sense != self.intent.sense || self.next_reading(self.now) == self.now) && self.read_field()
    }

    fn may_swarm(&self) -> bool {
        let state = self.intent.state;
        !(state.is_wary()
            || state == State::Stunned
            || self.memory.is_leashed
            || self.is_going_round())
    }

    /// The field is a better guide to a player than an ally's word is, or the sight of one across
    /// water.
    fn is_drawn_by(&self, percept: Percept) -> bool {
        let is_on_its_way = self.intent.state == State::Swarm && self.has_leg();
        match percept.sense {
            _ if !percept.target.is_player() => true,
            Sense::Hearsay => false,
            _ => !(is_on_its_way && self.sim.terrain.has_layers() && self.is_cut_off(percept.at)),
        }
    }

    /// If a swarmer has one, `memory.mark` is how far it will be from its aim when that ends.
    pub(super) fn has_leg(&self) -> bool {
        self.memory.mark > 0.0
    }

    /// The first tick from `tick` on at which one that is not swarming reads the field. They take
    /// turns, but for one that has only just come to rest, or that an order may have called off.
    fn next_reading(&self, tick: u32) -> u32 {
        let is_fresh = self.intent.gait == Gait::Stand && self.memory.timer == 0;
        if is_fresh || self.memory.errand == Errand::Order {
            return tick;
        }
        let turn = (self.memory.id.number() % u64::from(PERIOD)) as u32;
        tick + (turn + PERIOD - tick % PERIOD) % PERIOD
    }

    /// The tick on which the rules must run to see whether it starts to swarm.
    pub(super) fn swarm_wake_tick(&self) -> u32 {
        let senses = matches!(self.intent.sense, Sense::Sight | Sense::Smell);
        if !self.may_swarm() || senses || self.intent.state == State::Swarm {
            return NEVER;
        }
        self.next_reading(self.now + 1)
    }

    /// Sets it on its next leg or, if there is no way, ends any swarming. Says which.
    pub(super) fn read_field(&mut self) -> bool {
        let (sim, range) = (self.sim, self.params.swarms);
        let way = (sim.field.as_ref().filter(|_| range > 0.0))
            .and_then(|field| field.way(&sim.terrain.walls, self.at.tile(), range))
            .filter(|way| sim.population.players.slots.contains(way.source.player));
        match way {
            Some(way) => self.follow(way),
            None if self.intent.state == State::Swarm => self.drop_alert(),
            None => {}
        }
        way.is_some()
    }

    fn follow(&mut self, way: Way) {
        let slot = way.source.player.slot();
        let player = self.sim.population.players.at(slot);
        self.take_target(TargetKey::player(slot), player);
        self.enter(State::Swarm, Gait::Run);
        (self.intent.sense, self.memory.timer) = (Sense::Nothing, self.now + PERIOD);
        let runner = Runner {
            at: self.at,
            radius: self.params.radius / TILE as f32,
            lane: f32::from(mix(self.memory.id.number() + 1) as u8) / 255.0,
        };
        (self.intent.aim, self.memory.mark) = match way.leg(&self.sim.terrain.walls, runner) {
            Some(leg) => (
                self.at.moved_by(leg.heading * AIM_AHEAD),
                AIM_AHEAD - leg.length * TILE as f32,
            ),
            None if player.tile().chebyshev_distance(self.at.tile()) <= LAST_STRETCH => {
                (player, 0.0)
            }
            None => (self.at, 0.0),
        };
    }
}
