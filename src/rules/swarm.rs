//! The rule of a hunter that swarms: with nothing sensed, it runs down the shared field.
//!
//! A swarmer reads the field at the end of each leg, and at least once a [`PERIOD`]. That is part of
//! the rule, so between two readings there is nothing for an engine to do.

use crate::base::{Handle, TargetKey, mix};
use crate::grid::{Point, TILE};
use crate::model::memory::Swarm;
use crate::model::{
    Activity, Errand, Gait, KindParams, NEVER, Percept, Sense, State, TICKS_PER_SECOND,
};
use crate::nav::field::{Leg, Runner, Way};
use crate::rules::{Agent, Neighbours, Wake};

/// The most ticks between two readings of the field.
const PERIOD: u32 = TICKS_PER_SECOND / 4;
/// A swarmer aims this far ahead, past the end of any leg, so that it neither brakes nor swings round.
const AIM_AHEAD: f32 = 3.0 * TILE as f32;
/// At the end of its way a swarmer runs straight at the player, if that is within this many tiles.
const LAST_STRETCH: u32 = 2;

/// A monster as the field sees it.
#[inline]
pub fn runner(params: &KindParams, id: Handle, at: Point) -> Runner {
    Runner {
        at,
        radius: params.radius / TILE as f32,
        aisle: f32::from(mix(id.number() + 1) as u8) / 255.0,
    }
}

impl<'a> Agent<'a> {
    /// Spares the rules the work of the leg that the monster's [`runner`] has, if it is known.
    #[inline]
    pub fn with_leg(self, known_leg: Option<Leg>) -> Self {
        Self { known_leg, ..self }
    }

    /// The way down the field, if the monster leaves another state to swarm on this tick. It looks
    /// for one when its turn comes, and whenever it gains or loses a sense of someone.
    pub(super) fn way_to_start_swarming(&self, percept: Option<Percept>) -> Option<Way<'a>> {
        if !self.may_start_swarming() || percept.is_some_and(outranks_field) {
            return None;
        }
        let sense = percept.map_or(Sense::Nothing, |percept| percept.sense);
        let looks = sense != self.intent.sense || self.next_reading(self.now) == self.now;
        looks.then(|| self.read_field())?
    }

    /// The tick on which [`Self::way_to_start_swarming`] must next run, if the percept stays as it is.
    pub(super) fn next_chance_to_swarm(&self) -> u32 {
        let senses = matches!(self.intent.sense, Sense::Sight | Sense::Smell);
        match self.may_start_swarming() && !senses {
            true => self.next_reading(self.now + 1),
            false => NEVER,
        }
    }

    fn may_start_swarming(&self) -> bool {
        self.params.swarms > 0.0
            && !self.intent.state.is_wary()
            && !matches!(self.intent.state, State::Stunned | State::Swarm)
            && !self.memory.is_leashed
            && !self.is_on(Errand::Detour)
            && !self.is_on(Errand::Order)
            && self.command.is_none()
    }

    /// The first tick from `tick` on at which a monster that is not swarming reads the field.
    /// Monsters take turns. One that has only just come to rest does not wait.
    fn next_reading(&self, tick: u32) -> u32 {
        let is_fresh = matches!(self.memory.activity, Activity::Idle(0) | Activity::Pause(0));
        if is_fresh {
            return tick;
        }
        let turn = (self.memory.id.number() % u64::from(PERIOD)) as u32;
        tick + (turn + PERIOD - tick % PERIOD) % PERIOD
    }

    /// A tick of swarming.
    pub(super) fn swarm(
        &mut self,
        swarm: Swarm,
        percept: Option<Percept>,
        neighbours: &dyn Neighbours,
    ) -> Wake {
        // While the field leads on, it is a better guide than the sight of a player across water.
        let is_across_water = |percept: Percept| {
            percept.target.is_player()
                && swarm.leg_ends_at.is_some()
                && self.footing.has_layers()
                && self.is_cut_off(percept.at)
        };
        if let Some(percept) = percept.filter(|&it| outranks_field(it) && !is_across_water(it)) {
            return self.react(percept, neighbours);
        }
        let has_run_leg = (swarm.leg_ends_at).is_some_and(|range| self.aim_is_within(range));
        if !has_run_leg && self.now < swarm.until {
            return self.keep_swarming(swarm);
        }
        match (self.read_field(), percept) {
            (Some(way), _) => self.follow(way),
            (None, None) => self.calm_down(),
            (None, Some(percept)) => {
                self.drop_alert();
                self.react(percept, neighbours)
            }
        }
    }

    pub(super) fn keep_swarming(&mut self, swarm: Swarm) -> Wake {
        self.stay(Activity::Swarm(swarm));
        let wake = Wake::at(swarm.until);
        (swarm.leg_ends_at).map_or(wake, |range| wake.or_within(range))
    }

    /// The way to the nearest player, if that is within the kind's `swarms`.
    pub(super) fn read_field(&self) -> Option<Way<'a>> {
        let (sim, range) = (self.sim, self.params.swarms);
        (sim.field
            .as_ref()
            .filter(|_| range > 0.0 && self.command.is_none()))
        .and_then(|field| field.way(&self.footing.walls, self.at.tile(), range))
        .filter(|way| sim.population.players.slots.contains(way.source.player))
    }

    /// Starts the next leg of a way.
    pub(super) fn follow(&mut self, way: Way) -> Wake {
        let slot = way.source.player.slot();
        let player = self.sim.population.players.at(slot);
        self.take_target(TargetKey::player(slot), player);
        let runner = || runner(self.params, self.memory.id, self.at);
        let leg = (self.known_leg).or_else(|| way.leg(&self.footing.walls, runner()));
        let is_near = || player.tile().chebyshev_distance(self.at.tile()) <= LAST_STRETCH;
        let (aim, leg_ends_at) = match leg {
            Some(leg) => (
                self.at.moved_by(leg.heading * AIM_AHEAD),
                Some(AIM_AHEAD - leg.length * TILE as f32).filter(|&range| range > 0.0),
            ),
            None if is_near() => (player, None),
            None => (self.at, None),
        };
        let until = self.now + PERIOD;
        let swarm = Swarm { until, leg_ends_at };
        self.enter(Activity::Swarm(swarm), Gait::Run);
        (self.intent.aim, self.intent.sense) = (aim, Sense::Nothing);
        self.keep_swarming(swarm)
    }
}

/// Whether a monster heeds a percept rather than the field. The field is a better guide to a player
/// than an ally's word is.
fn outranks_field(percept: Percept) -> bool {
    !percept.target.is_player() || percept.sense != Sense::Hearsay
}
