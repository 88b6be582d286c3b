//! All that a field follows from, and so all that a snapshot stores of it.

use serde::{Deserialize, Serialize};

use super::going::{CLOSED, FLOOR, Going, Grade};
use super::jams::Patch;
use super::pages::{Page, SIDE, page_key};
use crate::base::{ColdSort, Handle};
use crate::grid::{TilePos, Walls};
use crate::limits;
use crate::nav::{key, tile_of};

/// Whom or what a way leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// A tile of the map that is raided.
    Tile(TilePos),
    Player(Source),
    Monster(Source),
}

impl Goal {
    /// Where it was, to within half a tile.
    pub fn cell(self) -> TilePos {
        match self {
            Self::Tile(tile) => tile,
            Self::Player(source) | Self::Monster(source) => source.cell,
        }
    }
}

/// Someone who is hunted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    pub who: Handle,
    /// It may be closed, or off the map.
    #[serde(with = "StoredTile")]
    pub cell: TilePos,
}

/// Gives a tile a stored form without glam's `serde` feature.
#[derive(Serialize, Deserialize)]
#[serde(remote = "TilePos")]
struct StoredTile {
    x: i32,
    y: i32,
}

/// A cell from which a goal can be attacked, though the goal may not be walked to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spot {
    /// The cell's [`key`].
    pub cell: u32,
    /// How far the goal is in a straight line, in the units of a flood.
    pub distance: u16,
    /// The goal's number.
    pub goal: u32,
}

/// What a flood is told of the world, beside the map. Goals are numbered through the first three lists.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Survey {
    /// The [`key`]s of the tiles that are raided.
    pub tiles: Vec<u32>,
    /// In the order of spawning, as the monsters are.
    pub players: Vec<Source>,
    pub monsters: Vec<Source>,
    pub spots: Vec<Spot>,
    /// The levels of the jams, in the order of their keys.
    pub jams: Vec<Patch>,
}

impl Survey {
    pub fn goal_count(&self) -> usize {
        self.tiles.len() + self.players.len() + self.monsters.len()
    }

    /// How many cells a flood has to seed, beside those of the players.
    pub fn seed_count(&self) -> u32 {
        (self.monsters.len() + self.spots.len()) as u32
    }

    #[inline]
    pub fn goal(&self, number: usize) -> Goal {
        let Some(body) = number.checked_sub(self.tiles.len()) else {
            return Goal::Tile(tile_of(self.tiles[number]));
        };
        match body.checked_sub(self.players.len()) {
            None => Goal::Player(self.players[body]),
            Some(monster) => Goal::Monster(self.monsters[monster]),
        }
    }

    /// Becomes a copy of another, in the memory that it has.
    pub fn copy(&mut self, other: &Self) {
        self.tiles.clone_from(&other.tiles);
        self.players.clone_from(&other.players);
        self.monsters.clone_from(&other.monsters);
        self.spots.clone_from(&other.spots);
        self.jams.clone_from(&other.jams);
    }
}

/// A cell whose grade has changed since a flood began.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    /// The cell's [`key`].
    pub cell: u32,
    pub was: Grade,
}

/// Changes are sorted by this, which keeps those of one page together.
fn order(cell: u32) -> (u32, u32) {
    (page_key(tile_of(cell)), cell)
}

/// A flood, without its distances.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FloodRecord {
    /// A flood without a goal is not in use.
    pub survey: Survey,
    /// The flood goes on over the map as it was before these.
    pub changes: Vec<Change>,
    /// How many cells it has settled, and how many monsters and spots it has seeded.
    pub work: u32,
}

impl FloodRecord {
    pub fn is_in_use(&self) -> bool {
        self.survey.goal_count() > 0
    }

    pub fn note_change(&mut self, cell: TilePos, was: Grade, is: Grade) {
        if was == is || !self.is_in_use() {
            return;
        }
        let (cell, changes) = (key(cell), &mut self.changes);
        match changes.binary_search_by_key(&order(cell), |change| order(change.cell)) {
            Ok(index) if changes[index].was == is => _ = changes.remove(index),
            Ok(_) => {}
            Err(index) => changes.insert(index, Change { cell, was }),
        }
    }

    /// The grades, when the flood began, of the page whose first cell this is.
    pub(super) fn page(&self, going: &Going, corner: TilePos) -> Page {
        let mut page = going.page(corner);
        if !going.cells.contains(corner) {
            return page;
        }
        let (wanted, jams) = (key(corner), &self.survey.jams);
        let first = (self.changes).partition_point(|change| order(change.cell).0 < wanted);
        let is_here = |change: &&Change| order(change.cell).0 == wanted;
        for change in self.changes[first..].iter().take_while(is_here) {
            let within = tile_of(change.cell) & (SIDE - 1);
            page[within.y as usize][within.x as usize] = change.was;
        }
        if let Ok(index) = jams.binary_search_by_key(&wanted, |patch| patch.key) {
            let levels = jams[index].cells.as_flattened();
            for (grade, level) in page.as_flattened_mut().iter_mut().zip(levels) {
                *grade |= level & !CLOSED;
            }
        }
        page
    }

    pub fn is_sound(&self, going: &Going) -> bool {
        let (survey, goals) = (&self.survey, self.survey.goal_count());
        let is_on_map = |&cell: &u32| going.cells.contains(tile_of(cell));
        let is_near_map = |source: &Source| {
            let most = (limits::MAP_SIDE + limits::OFF_MAP) as i32;
            source
                .cell
                .clamp(TilePos::splat(-most), TilePos::splat(most))
                == source.cell
        };
        let is_grade = |grade| grade == CLOSED || going.costs.of(grade).is_some();
        goals <= limits::SWARM_GOALS
            && survey.tiles.iter().all(is_on_map)
            && (survey.players.iter().chain(&survey.monsters)).all(is_near_map)
            && (survey.spots.iter()).all(|it| is_on_map(&it.cell) && (it.goal as usize) < goals)
            && are_sound(&survey.jams, going.cells)
            && (self.changes).is_sorted_by(|a, b| order(a.cell) < order(b.cell))
            && (self.changes.iter()).all(|change| is_on_map(&change.cell) && is_grade(change.was))
    }
}

fn are_sound(patches: &[Patch], cells: &Walls) -> bool {
    let is_page = |key: u32| cells.contains(tile_of(key)) && page_key(tile_of(key)) == key;
    patches.is_sorted_by(|a, b| a.key < b.key) && patches.iter().all(|patch| is_page(patch.key))
}

/// A [`Field`](super::Field), without its distances.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FieldRecord {
    /// The near flood, the far one and the next.
    pub floods: [FloodRecord; 3],
    pub hurried: u8,
    pub spent: u32,
    /// The heat of the jams.
    pub heat: Vec<Patch>,
}

/// The record of a field that has only players for goals and doors for changes, as it was first
/// released. Each flood has its players, the keys of the doors in order, and the cells settled.
pub type PlainRecord = ([(Vec<Source>, Vec<u32>, u32); 3], u8);

impl FieldRecord {
    pub(super) fn is_sound(&self, going: &Going) -> bool {
        self.hurried <= 2
            && self.spent <= super::RESERVE
            && are_sound(&self.heat, going.cells)
            && self.floods.iter().all(|flood| flood.is_sound(going))
    }

    pub fn from_plain((floods, hurried): PlainRecord, cells: &Walls) -> Self {
        let change = |cell| match cells.is_wall(tile_of(cell)) {
            true => Change { cell, was: FLOOR },
            false => Change { cell, was: CLOSED },
        };
        let floods = floods.map(|(players, doors, settled)| {
            let mut flood = FloodRecord::default();
            (flood.survey.players, flood.work) = (players, settled);
            flood.changes.extend(doors.into_iter().map(change));
            flood.changes.cold_sort_by_key(|change| order(change.cell));
            flood
        });
        Self {
            floods,
            hurried,
            ..Self::default()
        }
    }

    /// The plain form, if that loses nothing.
    pub fn to_plain(&self, cells: &Walls) -> Option<PlainRecord> {
        let floods = self.floods.each_ref().map(|flood| {
            let mut doors = Vec::from_iter(flood.changes.iter().map(|change| change.cell));
            doors.cold_sort();
            (flood.survey.players.clone(), doors, flood.work)
        });
        Some((floods, self.hurried)).filter(|plain| Self::from_plain(plain.clone(), cells) == *self)
    }
}
