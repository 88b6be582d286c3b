//! The rule of a hunter that swarms: with nothing sensed, it runs down its kind's field.
//!
//! A swarmer reads the field at the end of each leg, and at least once a [`PERIOD`]. That is part of
//! the rule, so between two readings there is nothing for an engine to do.

use crate::base::{Handle, Target, TargetKey, mix};
use crate::grid::{Point, TILES, TilePos};
use crate::model::memory::{Swarm, Until};
use crate::model::{
    Activity, Errand, EventKind, Gait, KindParams, NEVER, Percept, Sense, State, TICKS_PER_SECOND,
};
use crate::nav::field::{DEAREST_JAM, Goal, NextLeg, Runner, Way};
use crate::rules::breaking::CLOSING_PERIOD;
use crate::rules::{Agent, Neighbours, Wake};
use crate::sim::{Footing, HoldUp};

/// The most ticks between two readings of the field.
const PERIOD: u32 = TICKS_PER_SECOND / 4;
/// A swarmer aims this far ahead, past the end of any leg, so that it neither brakes nor swings round.
const AIM_AHEAD: f32 = 3.0 * TILES;
/// At the end of its way a swarmer runs straight at its goal, if that is within this of its reach.
const LAST_STRETCH: f32 = 2.5 * TILES;
/// A swarmer that gains on its aim by less than this share of its pace is held up. One that is only slowed
/// must not count, or a horde would keep swerving round its own vanguard.
const HELD_UP: f32 = 0.15;

/// A monster as the field sees it.
#[inline]
pub fn runner(params: &KindParams, footing: &Footing, id: Handle, at: Point) -> Runner {
    Runner {
        at: footing.to_cells(at),
        radius: params.core / TILES,
        aisle: f32::from(mix(id.number() + 1) as u8) / 255.0,
    }
}

/// The goal of a way, as the world now has it.
#[derive(Clone, Copy)]
enum Quarry {
    /// Someone who is exactly there.
    Located(TargetKey, Point),
    /// A monster, and about where the field has it.
    Distant(TargetKey, Point),
    Tile(TilePos),
    /// The goal no longer exists, and the field has yet to learn of the change.
    Gone,
}

impl<'a> Agent<'a> {
    /// Supplies the next leg of the monster's [`runner`], so that the rules need not compute the leg again.
    #[inline]
    pub fn with_leg(self, known_leg: Option<NextLeg>) -> Self {
        Self { known_leg, ..self }
    }

    /// The way down the field, if the monster leaves another state to swarm on this tick. It looks
    /// for one when its turn comes, and whenever it gains or loses a sense of someone.
    pub(super) fn way_to_start_swarming(&self, percept: Option<Percept>) -> Option<Way<'a>> {
        if !self.may_start_swarming() {
            return None;
        }
        let sense = percept.map_or(Sense::Nothing, |percept| percept.sense);
        let has_lingered =
            sense != Sense::Sight && matches!(self.intent.state, State::Chase | State::Track);
        if sense == self.intent.sense && !has_lingered && self.next_reading(self.now) != self.now {
            return None;
        }
        match percept.filter(|&percept| self.outranks_field(percept)) {
            None => self.read_field(),
            // A chaser runs on for as long as it can, or it would change its mind at every corner.
            Some(_) if self.intent.state == State::Chase && !self.is_halted() => None,
            Some(seen) if seen.sense == Sense::Sight && self.is_across_water(seen) => {
                self.read_field().filter(|way| self.leads_on(way))
            }
            Some(_) => None,
        }
    }

    /// The tick on which [`Self::way_to_start_swarming`] must next run, if the percept stays as it is.
    pub(super) fn next_chance_to_swarm(&self) -> u32 {
        let is_absorbed = match self.intent.sense {
            Sense::Sight => !self.footing.has_layers(),
            sense => sense == Sense::Smell,
        };
        match self.may_start_swarming() && !is_absorbed {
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

    /// Whether a monster heeds a percept rather than the field. The field is a better guide to its
    /// quarry than an ally's word is.
    fn outranks_field(&self, percept: Percept) -> bool {
        percept.sense != Sense::Hearsay || self.fears(percept.target)
    }

    /// Whether the monster senses someone whom it hunts, and cannot run straight to.
    fn is_across_water(&self, percept: Percept) -> bool {
        self.footing.has_layers() && !self.fears(percept.target) && self.is_cut_off(percept.at)
    }

    /// The monster's target has left the world. A swarmer turns to the next, with its alert unbroken.
    pub(super) fn outlive_target(&mut self) {
        let may_swarm = self.intent.state == State::Swarm || self.may_start_swarming();
        if !may_swarm || self.way().is_none() && !self.awaits_field() {
            return self.drop_alert();
        }
        self.swarm_on_without_target();
        self.intent.sense = Sense::Nothing;
    }

    /// Keeps the monster swarming with no target, because it raids a tile or the field has yet to find it
    /// another target. The old target is remembered, so that a `lost` event can name it.
    fn swarm_on_without_target(&mut self) {
        let former = self.last_target();
        self.enter(
            Activity::Swarm(Swarm {
                former,
                ..self.pause(0)
            }),
            Gait::Run,
        );
        self.intent.target = None;
    }

    /// Its target or, if it swarms on without one, the target that it had.
    pub(super) fn last_target(&self) -> Option<Target> {
        let present = self
            .intent
            .target
            .map(|key| self.sim.population.target(key));
        present.or(self.pause(0).former)
    }

    /// A tick of swarming.
    pub(super) fn swarm(
        &mut self,
        swarm: Swarm,
        percept: Option<Percept>,
        neighbours: &dyn Neighbours,
    ) -> Wake {
        // While the field leads on, it is a better guide than the sight of someone across water.
        let is_ignored = |percept| swarm.leg_ends_at.is_some() && self.is_across_water(percept);
        if let Some(percept) = percept.filter(|&it| self.outranks_field(it) && !is_ignored(it)) {
            return self.react(percept, neighbours);
        }
        let has_run_leg = (swarm.leg_ends_at).is_some_and(|range| self.aim_is_within(range));
        if !has_run_leg && self.now < swarm.until {
            return self.keep_swarming(swarm);
        }
        if !has_run_leg && swarm.leg_ends_at > Some(0.0) && self.is_held_up() {
            self.report_jam(self.footing.cell(self.at));
        }
        match (self.way(), percept) {
            (Some(way), _) => {
                let quarry = self.locate_if_near(self.quarry(&way), neighbours);
                self.go_for(quarry, way)
            }
            (None, None) if self.awaits_field() => self.keep_swarming(self.pause(CLOSING_PERIOD)),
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

    fn is_held_up(&self) -> bool {
        let pace = self.params.run * self.speed_scale().min(1.0);
        let pace = pace * self.sim.map.speed(self.footing, self.at).min(1.0);
        let ahead = self.at.offset_to(self.intent.aim);
        pace > 0.0 && self.body.step().as_vec2().dot(ahead) < HELD_UP * pace * ahead.length()
    }

    fn report_jam(&mut self, cell: TilePos) {
        let kind = self.kind;
        self.outbox.hold_ups.push(HoldUp { kind, cell });
    }

    /// The way to the nearest goal, if that goal still exists and is within the kind's `swarms`. In a
    /// battle the nearest foe has often just died, so a swarmer of endless range follows the stale way
    /// while more than one hunted monster is alive.
    pub(super) fn read_field(&self) -> Option<Way<'a>> {
        let is_there = |way: &Way| {
            !matches!(self.quarry(way), Quarry::Gone)
                || self.params.swarms.min(self.longest_run()) == f32::INFINITY
                    && self.sim.population.count_of(self.params.hunts().kinds) > 1
        };
        self.way().filter(is_there)
    }

    /// The way to the nearest goal, if that is within the kind's `swarms`. A jam makes a way longer, but
    /// must not turn a swarmer back, so then the straight line decides.
    #[inline]
    fn way(&self) -> Option<Way<'a>> {
        let group = self.sim.swarms.group_of(self.kind);
        let field = &group.filter(|_| self.command.is_none())?.field;
        let range = self.params.swarms.min(self.longest_run());
        let (walls, cell) = (&self.footing.walls, self.footing.cell(self.at));
        let is_lenient = range < f32::INFINITY && self.is_alerted() && field.has_jams();
        if !is_lenient {
            return field.way(walls, cell, range);
        }
        let way = field.way(walls, cell, DEAREST_JAM as f32 * range)?;
        let line = way.goal.cell().as_vec2().distance(cell.as_vec2());
        (way.is_within(range) || line <= range).then_some(way)
    }

    fn awaits_field(&self) -> bool {
        (self.sim.swarms.group_of(self.kind)).is_some_and(|group| group.field.is_unfinished())
    }

    #[inline]
    fn quarry(&self, way: &Way) -> Quarry {
        let (population, map) = (&self.sim.population, &self.sim.map);
        match way.goal {
            Goal::Player(it) if population.players.slots.contains(it.who) => {
                let slot = it.who.slot();
                Quarry::Located(TargetKey::player(slot), population.players.at(slot))
            }
            Goal::Monster(it) if self.still_hunts(it.who) => {
                let about = self.footing.from_cells(Point::centre(it.cell));
                Quarry::Distant(TargetKey::monster(it.who.slot()), about)
            }
            Goal::Tile(tile) if self.params.raids.contains(map.terrain(tile)) => Quarry::Tile(tile),
            _ => Quarry::Gone,
        }
    }

    /// A monster may have died or changed its kind since the field last looked.
    fn still_hunts(&self, monster: Handle) -> bool {
        let (population, slot) = (&self.sim.population, monster.slot());
        population.monsters.contains(monster)
            && slot != self.slot()
            && (self.params.hunts()).contains(Some(population.kind_by_slot[slot]))
    }

    /// Finds the exact place of a hunted monster. The search is costly, so it is made only on the last
    /// stretch, and only if the quarry is in a wall or no wall lies between the two.
    fn locate_if_near(&self, quarry: Quarry, neighbours: &dyn Neighbours) -> Quarry {
        let solid = self.footing.solid();
        match quarry {
            Quarry::Distant(target, about)
                if self.is_on_last_stretch(about)
                    && (solid.is_wall(about.tile()) || solid.ray_is_clear(self.at, about)) =>
            {
                Quarry::Located(target, self.locate(target, about, neighbours))
            }
            _ => quarry,
        }
    }

    fn is_on_last_stretch(&self, goal: Point) -> bool {
        let range = self.params.reach.max(self.params.radius) + LAST_STRETCH;
        self.at.is_within(range, goal)
    }

    /// Starts the next leg of a way.
    pub(super) fn follow(&mut self, way: Way) -> Wake {
        self.go_for(self.quarry(&way), way)
    }

    #[inline]
    fn go_for(&mut self, quarry: Quarry, way: Way) -> Wake {
        let place = match quarry {
            Quarry::Located(_, at) | Quarry::Distant(_, at) => at,
            Quarry::Tile(tile) => Point::centre(tile),
            Quarry::Gone => self.at,
        };
        match quarry {
            Quarry::Located(target, _) | Quarry::Distant(target, _) => {
                self.take_target(target, place)
            }
            _ => self.begin_alert(None, place),
        }
        match quarry {
            Quarry::Gone | Quarry::Tile(_) => self.swarm_on_without_target(),
            _ => self.enter(Activity::Swarm(Swarm::default()), Gait::Run),
        }
        self.intent.sense = Sense::Nothing;
        let is_near = self.is_on_last_stretch(place);
        let blow = is_near.then(|| self.strike_quarry(quarry)).flatten();
        let swarm = match blow.or_else(|| self.break_through(&way)) {
            Some(next) => Swarm {
                until: next.min(self.now + PERIOD),
                leg_ends_at: Some(0.0),
                ..self.pause(0)
            },
            None => self.run_leg(&way, is_near.then_some(place)),
        };
        self.keep_swarming(swarm)
    }

    /// Attacks the quarry if it is within reach, and gives the tick of the next blow. Cover does not
    /// protect the quarry, because a swarmer knows where its target is.
    fn strike_quarry(&mut self, quarry: Quarry) -> Option<Until> {
        match quarry {
            Quarry::Tile(tile) if self.can_strike_tile(tile) => {
                self.report_jam(self.footing.cell(self.at));
                Some(self.strike_tile(tile))
            }
            Quarry::Located(target, at) if self.can_strike(at) => {
                self.strike_at(EventKind::Attack, Some(target), at);
                Some(self.stand_to_strike())
            }
            _ => None,
        }
    }

    /// Whether the monster can strike a target at this place. A target inside a wall is in reach if the
    /// wall's tile is.
    fn can_strike(&self, at: Point) -> bool {
        let (solid, reach) = (self.footing.solid(), self.reach());
        match solid.is_wall(at.tile()) {
            true => self.can_strike_tile(at.tile()),
            false => reach > 0.0 && self.at.is_within(reach, at) && solid.ray_is_clear(self.at, at),
        }
    }

    /// The closed cell that the way enters next, if any, and the tile to break in order to open that cell.
    #[inline]
    fn breach(&self, way: &Way) -> Option<(TilePos, TilePos)> {
        (self.sim.swarms.group_of(self.kind)).filter(|group| group.breaks())?;
        let cell = way.breach(&self.footing.walls)?;
        Some((cell, self.tile_to_break(cell)?))
    }

    /// Attacks the tile that blocks the way, if any. The monster reports a jam there, so that the field
    /// leads the swarmers behind it along the wall to another tile.
    #[inline]
    fn break_through(&mut self, way: &Way) -> Option<Until> {
        let (cell, tile) = self.breach(way)?;
        self.report_jam(self.footing.cell(self.at));
        self.report_jam(cell);
        Some(self.strike_tile(tile))
    }

    #[inline]
    fn leg(&self, way: &Way) -> NextLeg {
        let runner = || runner(self.params, self.footing, self.memory.id, self.at);
        (self.known_leg).unwrap_or_else(|| way.leg(&self.footing.walls, runner()))
    }

    fn leads_on(&self, way: &Way) -> bool {
        self.leg(way).is_some() || self.breach(way).is_some()
    }

    /// Aims along the next leg. At the end of the way it runs at a goal that is `near`, or waits.
    #[inline]
    fn run_leg(&mut self, way: &Way, near: Option<Point>) -> Swarm {
        let Some(leg) = self.leg(way) else {
            self.intent.aim = near.unwrap_or(self.at);
            return self.pause(near.map_or(PERIOD, |_| CLOSING_PERIOD));
        };
        self.intent.aim = self.at.moved_by(leg.heading * AIM_AHEAD);
        Swarm {
            leg_ends_at: Some(AIM_AHEAD - leg.length * TILES).filter(|&range| range > 0.0),
            ..self.pause(PERIOD)
        }
    }

    /// The state of a swarmer that has no leg to run, and reads the field again after `ticks`.
    fn pause(&self, ticks: u32) -> Swarm {
        Swarm {
            until: self.now + ticks,
            leg_ends_at: None,
            former: match self.memory.activity {
                Activity::Swarm(swarm) => swarm.former,
                _ => None,
            },
        }
    }
}
