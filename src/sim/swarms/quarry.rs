//! Finds the goals of one field: the tiles that it raids, and the players and monsters that it hunts.

use super::Habits;
use super::spots::Spotter;
use crate::base::Handle;
use crate::grid::{Point, TerrainSet, TilePos};
use crate::limits;
use crate::nav::field::{Quarry, Source, Spot, Survey};
use crate::nav::{key, tile_of};
use crate::sim::{Backend, Footing, Map, Population};

/// The tiles of the terrains that a group raids.
#[derive(Clone, Debug, Default)]
pub struct Raided {
    /// Their [`key`]s, in order.
    all: Vec<u32>,
    /// Whether `exposed` and `spots` are up to date. Any change of the map may alter them.
    is_known: bool,
    /// The tiles that can be attacked from somewhere, and from where.
    exposed: Vec<u32>,
    spots: Vec<Spot>,
}

impl Raided {
    pub fn new(map: &Map, terrains: TerrainSet) -> Self {
        let (size, mut raided) = (map.plain().walls.size(), Self::default());
        if terrains != TerrainSet::default() {
            let tiles = (0..size.y).flat_map(|y| (0..size.x).map(move |x| TilePos::new(x, y)));
            let tiles = tiles.filter(|&tile| terrains.contains(map.terrain(tile)));
            raided.all.extend(tiles.map(key));
        }
        raided
    }

    /// A tile of the map has changed.
    pub fn set(&mut self, tile: TilePos, is_raided: bool) {
        self.is_known = false;
        match (self.all.binary_search(&key(tile)), is_raided) {
            (Ok(index), false) => _ = self.all.remove(index),
            (Err(index), true) => self.all.insert(index, key(tile)),
            _ => {}
        }
    }

    fn refresh(&mut self, spotter: &Spotter) {
        if std::mem::replace(&mut self.is_known, true) {
            return;
        }
        self.exposed.clear();
        self.spots.clear();
        for &tile in &self.all {
            let before = self.spots.len();
            spotter.round_tile(tile_of(tile), self.exposed.len() as u32, &mut self.spots);
            self.exposed
                .extend((self.spots.len() > before).then_some(tile));
        }
    }
}

/// The world as one group sees it on this tick.
pub struct Scout<'a> {
    pub habits: &'a Habits,
    pub map: &'a Map,
    pub footing: &'a Footing,
    pub population: &'a Population,
    pub backend: &'a dyn Backend,
    pub raided: &'a mut Raided,
    pub hunted: &'a mut Vec<(Handle, Point)>,
}

impl Scout<'_> {
    fn source(&self, who: Handle, at: Point) -> Source {
        let cell = self.footing.cell(at);
        Source { who, cell }
    }

    /// How many hunted monsters a survey lists, given that `players` of its goals are players.
    fn hunted_count(&self, players: usize) -> usize {
        (self.population.count_of(self.habits.hunts)).min(limits::SWARM_GOALS - players)
    }

    fn list_hunted(&mut self, players: usize) {
        let (count, slots) = (self.hunted_count(players), &self.population.monsters);
        self.hunted.clear();
        if count > 0 {
            let mut add = |slot, at| self.hunted.push((slots.handle(slot), at));
            self.backend.find_kinds(slots, self.habits.hunts, &mut add);
            self.hunted.sort_unstable_by_key(|&(who, _)| who);
            self.hunted.truncate(count);
        }
    }
}

impl Quarry for Scout<'_> {
    fn list_players(&self, list: &mut Vec<Source>) {
        if self.habits.hunts_players {
            let players = &self.population.players;
            let source = |slot| self.source(players.slots.handle(slot), players.at(slot));
            list.extend(players.slots.live_slots().map(source));
            list.sort_unstable_by_key(|source| source.who);
        }
    }

    fn has_news(&self, known: &Survey) -> bool {
        let is_gone = |source: &Source| !self.population.monsters.contains(source.who);
        known.goal_count() == 0 && !self.raided.all.is_empty()
            || known.monsters.len() != self.hunted_count(known.players.len())
            || known.monsters.iter().any(is_gone)
    }

    fn complete(&mut self, survey: &mut Survey) {
        let spotter = Spotter::new(self.habits, self.map, self.footing);
        self.raided.refresh(&spotter);
        self.list_hunted(survey.players.len());
        survey.monsters.clear();
        (survey.monsters).extend(self.hunted.iter().map(|&(who, at)| self.source(who, at)));

        let room = limits::SWARM_GOALS - survey.players.len() - survey.monsters.len();
        let Raided { exposed, spots, .. } = &*self.raided;
        survey.tiles.clear();
        survey.tiles.extend(exposed.iter().take(room));
        survey.spots.clear();
        (survey.spots).extend(spots.iter().take_while(|spot| (spot.goal as usize) < room));

        let players = (survey.players.iter()).map(|it| self.population.players.at(it.who.slot()));
        let places = players.chain(self.hunted.iter().map(|&(_, at)| at));
        for (at, goal) in places.zip(survey.tiles.len() as u32..) {
            spotter.round_body(at, goal, &mut survey.spots);
        }
    }
}
