//! The swarm fields: one for each group of kinds that move and aim alike.

mod quarry;
mod spots;

use crate::base::{Handle, Parallelism, Phase, Stopwatch, Workers};
use crate::grid::{Point, TILE, TerrainId, TerrainSet, TilePos};
use crate::model::{KindParams, KindTable, Mobility, Players};
use crate::nav::field::{Costs, Field, FieldRecord, Going, Grade, PlainRecord, Turn};
use crate::sim::{Backend, Footing, Map, Population};
use crate::{Error, Result};
use quarry::{Raided, Scout};

/// A shorter reach than this, from the middle of a tile, cannot cross a tile of water.
const LEAST_SHOT: f32 = 1.5 * TILE as f32;
/// Reaches are rounded up to a multiple of this, so that more kinds share a field.
const REACH_STEP: f32 = 0.25 * TILE as f32;

/// All that decides a kind's field.
#[derive(Clone, Debug, PartialEq)]
struct Habits {
    mobility: Mobility,
    /// Only bodies of one layer jam each other.
    layer: u8,
    costs: Costs,
    hunts_players: bool,
    /// A bit for each kind that it hunts.
    hunts: u64,
    raids: TerrainSet,
    /// How far a swarmer can strike from the middle of its cell, in units. It is 0 for a small body whose
    /// reach is too short to cross water.
    reach: f32,
}

impl Habits {
    fn new(index: usize, kind: &KindParams, footing: &Footing) -> Self {
        let Footing { mobility, .. } = *footing;
        let reach = kind.reach.max(kind.radius + Players::RADIUS) + 0.5 * TILE as f32 - kind.core;
        Self {
            mobility,
            layer: kind.layer,
            costs: footing.costs(&kind.breaks),
            hunts_players: kind.hunts().players,
            // A field that led to its own kind would lead each monster to itself.
            hunts: kind.hunts().kinds & !(1 << index),
            raids: kind.raids,
            reach: match mobility.width == 1 && reach < LEAST_SHOT {
                true => 0.0,
                false => (reach / REACH_STEP).ceil() * REACH_STEP,
            },
        }
    }

    fn going<'a>(&'a self, map: &'a Map, footing: &'a Footing) -> Going<'a> {
        map.going(footing, &self.costs)
    }
}

/// Some kinds, and the field that they share.
#[derive(Clone)]
pub struct Group {
    habits: Habits,
    /// Its place in the map's footings.
    pub footing: usize,
    /// A bit for each kind.
    members: u64,
    /// The greatest `swarms` among them.
    range: f32,
    raided: Raided,
    pub field: Field,
    /// Scratch: the monsters that the field leads to.
    hunted: Vec<(Handle, Point)>,
}

impl Group {
    #[inline]
    pub fn includes(&self, kind: u8) -> bool {
        self.members >> kind & 1 == 1
    }

    /// Whether its kinds can break anything that stops them.
    #[inline]
    pub fn breaks(&self) -> bool {
        self.habits.costs.has_breaks()
    }

    /// Does a tick's work on its field, and says how many cells it settled.
    #[inline(never)]
    fn plan(
        &mut self,
        turn: Turn,
        map: &Map,
        population: &Population,
        backend: &dyn Backend,
    ) -> u32 {
        let footing = &map.footings[self.footing];
        let mut scout = Scout {
            habits: &self.habits,
            map,
            footing,
            population,
            backend,
            raided: &mut self.raided,
            hunted: &mut self.hunted,
        };
        (self.field).advance(&self.habits.going(map, footing), turn, &mut scout)
    }
}

/// A swarmer's report that it is held up in a cell.
#[derive(Clone, Copy, Debug)]
pub struct HoldUp {
    pub kind: u8,
    pub cell: TilePos,
}

/// Every group, in the order of their first kinds.
#[derive(Clone, Default)]
pub struct Swarms {
    groups: Vec<Group>,
    /// The place of each kind's group.
    by_kind: Vec<Option<u8>>,
    /// Scratch: the grades that a change of terrain may alter.
    grades: Vec<Grade>,
    /// Each thread counts the cells that it settles.
    workers: Workers<u64>,
}

impl Swarms {
    /// Sorts the kinds into groups. A group whose habits and range are unchanged keeps its field.
    pub fn regroup(&mut self, kinds: &KindTable, map: &Map) {
        let old = std::mem::take(&mut self.groups);
        self.by_kind.clear();
        for (index, kind) in kinds.iter().enumerate() {
            let place = (kind.swarms > 0.0).then(|| self.join(index, kind, map) as u8);
            self.by_kind.push(place);
        }
        for group in &mut self.groups {
            group.field = Field::new(group.range);
        }
        for old in old {
            let is_same = |new: &&mut Group| new.habits == old.habits && new.range == old.range;
            if let Some(group) = self.groups.iter_mut().find(is_same) {
                group.field = old.field;
            }
        }
    }

    fn join(&mut self, index: usize, kind: &KindParams, map: &Map) -> usize {
        let footing = usize::from(kind.footing);
        let habits = Habits::new(index, kind, &map.footings[footing]);
        let known = self.groups.iter().position(|group| group.habits == habits);
        let place = known.unwrap_or_else(|| {
            self.groups.push(Group {
                raided: Raided::new(map, habits.raids),
                habits,
                footing,
                members: 0,
                range: 0.0,
                field: Field::default(),
                hunted: Vec::new(),
            });
            self.groups.len() - 1
        });
        let group = &mut self.groups[place];
        group.members |= 1 << index;
        group.range = group.range.max(kind.swarms);
        place
    }

    /// Whether no kind swarms.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    /// The group of a kind that swarms.
    #[inline]
    pub fn group_of(&self, kind: u8) -> Option<&Group> {
        self.by_kind[usize::from(kind)].map(|place| &self.groups[usize::from(place)])
    }

    /// The first group whose field has a goal.
    pub fn first_in_use(&self) -> Option<&Group> {
        self.groups.iter().find(|group| group.field.is_in_use())
    }

    /// Changes a tile of the map, and tells the fields.
    pub fn set_terrain(&mut self, map: &mut Map, tile: TilePos, to: TerrainId) {
        for group in self.groups.iter().filter(|group| group.field.is_in_use()) {
            let footing = &map.footings[group.footing];
            let going = group.habits.going(map, footing);
            (self.grades).extend(footing.cells_of(tile).map(|cell| going.grade(cell)));
        }
        map.set(tile, to);
        let mut before = self.grades.drain(..);
        for group in &mut self.groups {
            group.raided.set(tile, group.habits.raids.contains(to));
            if group.field.is_in_use() {
                let footing = &map.footings[group.footing];
                let going = group.habits.going(map, footing);
                for (cell, was) in footing.cells_of(tile).zip(&mut before) {
                    group.field.note_change(cell, was, going.grade(cell));
                }
            }
        }
    }

    #[inline]
    pub fn report(&mut self, map: &Map, HoldUp { kind, cell }: HoldUp) {
        if let Some(place) = self.by_kind[usize::from(kind)] {
            let group = &mut self.groups[usize::from(place)];
            (group.field).report_jam(&map.footings[group.footing].walls, cell);
        }
    }

    /// Does a tick's work on the field of each group that has a living member, with one task for each
    /// group. If no group has a living member, the first group's field is kept up, so that a game can
    /// draw it.
    pub fn advance(
        &mut self,
        tick: u32,
        (map, population, backend): (&Map, &Population, &dyn Backend),
        threads: usize,
        watch: &mut Stopwatch,
    ) {
        let is_alive = |group: &Group| population.count_of(group.members) > 0;
        let alive = self.groups.iter().filter(|group| is_alive(group)).count() as u32;
        let (monsters, players) = (population.monsters.len(), population.players.slots.len());
        let turn = |tick| Turn::new(tick, monsters, players, alive.max(1));
        let in_use = self
            .groups
            .iter_mut()
            .enumerate()
            .filter_map(|(place, group)| {
                let is_in_use = is_alive(group) || place == 0 && alive == 0;
                if !is_in_use && !group.field.is_blank() {
                    group.field = Field::new(group.range);
                }
                is_in_use.then_some(group)
            });
        self.workers.resize(threads, watch.spans.is_some());
        (self.workers).for_each_task(in_use.zip(tick..), |settled, (group, tick)| {
            *settled += u64::from(group.plan(turn(tick), map, population, backend));
        });
        watch.tally().total.field_tiles = self.workers.iter_mut().map(std::mem::take).sum();
        self.workers.lap(watch, Phase::Plan);
    }

    /// The records of the fields. A lone field has the plain form if that can hold it.
    pub fn records(&self, map: &Map) -> (Option<PlainRecord>, Vec<FieldRecord>) {
        let records = Vec::from_iter(self.groups.iter().map(|group| group.field.record()));
        let plain = match (&self.groups[..], &records[..]) {
            ([group], [record]) => record.to_plain(&map.footings[group.footing].walls),
            _ => None,
        };
        match plain {
            Some(plain) => (Some(plain), Vec::new()),
            None => (None, records),
        }
    }

    /// Takes what [`Self::records`] gave. Older releases had one field, which led only to players.
    pub fn restore(
        &mut self,
        map: &Map,
        (plain, records): (Option<PlainRecord>, Vec<FieldRecord>),
        parallelism: Parallelism,
    ) -> Result<()> {
        let suits = match plain {
            Some(_) => records.is_empty() && !self.is_empty(),
            None => records.is_empty() || records.len() == self.groups.len(),
        };
        if !suits {
            return Err(Error::invalid("its swarm fields do not suit its kinds"));
        }
        let mut records = records.into_iter();
        for group in &mut self.groups {
            let footing = &map.footings[group.footing];
            let plain = plain.clone().filter(|_| group.habits.hunts_players);
            let plain = plain.map(|plain| FieldRecord::from_plain(plain, &footing.walls));
            if let Some(record) = plain.or_else(|| records.next()) {
                (group.field).restore(&group.habits.going(map, footing), record, parallelism)?;
            }
        }
        Ok(())
    }
}
