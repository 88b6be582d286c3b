//! Tiles that fall under blows, and are rebuilt.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use serde::{Deserialize, Serialize};

use crate::base::ColdSort;
use crate::grid::{Ground, TerrainId};
use crate::save::{Reader, Sink};
use crate::{Result, World};

const FLOOR: u8 = Ground::Floor as u8;

/// What the tiles of one terrain withstand.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Strength {
    pub terrain: u8,
    /// The attacks after which a tile turns to floor.
    pub blows: u32,
    /// How long it then lies in ruins. Unset, for good.
    pub rebuild_ticks: Option<u32>,
}

/// A change of terrain as a tick begins. It is dropped if the tile has become something else.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Change {
    tick: u32,
    /// Changes of one tick sort by this field. Floor sorts first, so a tile that is rebuilt with no delay
    /// falls before it is rebuilt.
    to: u8,
    from: u8,
    tile: [i32; 2],
}

#[derive(Clone, Debug, Default)]
pub struct Damage {
    strengths: Vec<Strength>,
    /// The terrain of each tile that has been struck and still stands, and the blows that it has taken.
    struck: HashMap<[i32; 2], (u8, u32)>,
    changes: BinaryHeap<Reverse<Change>>,
}

impl Damage {
    pub fn new(strengths: Vec<Strength>) -> Self {
        Self {
            strengths,
            ..Self::default()
        }
    }

    pub fn is_on(&self) -> bool {
        !self.strengths.is_empty()
    }

    /// Counts the blows of the tick that has just run. A tile stands until the next, so that the
    /// events can be read.
    pub fn count_blows(&mut self, world: &World) {
        for tile in world.events().iter().filter_map(|event| event.tile) {
            let terrain = world.terrain(tile[0], tile[1]).0;
            let Some(strength) = self.strengths.iter().find(|it| it.terrain == terrain) else {
                continue;
            };
            let (known, blows) = self.struck.entry(tile).or_insert((terrain, 0));
            // The caller may have built something else here.
            *blows = if *known == terrain {
                blows.saturating_add(1)
            } else {
                1
            };
            *known = terrain;
            if *blows != strength.blows {
                continue;
            }
            let mut schedule = |delay: u32, from, to| {
                let tick = (world.tick() + 1).saturating_add(delay);
                self.changes.push(Reverse(Change {
                    tick,
                    to,
                    from,
                    tile,
                }));
            };
            schedule(0, terrain, FLOOR);
            if let Some(delay) = strength.rebuild_ticks {
                schedule(delay, FLOOR, terrain);
            }
        }
    }

    /// Fells and rebuilds the tiles that are due.
    pub fn change_tiles(&mut self, world: &mut World, tick: u32) {
        while let Some(&Reverse(change)) = self.changes.peek().filter(|it| it.0.tick <= tick) {
            self.changes.pop();
            let [x, y] = change.tile;
            if change.to == FLOOR {
                self.struck.remove(&change.tile);
            }
            if world.terrain(x, y).0 == change.from {
                // The world refuses to close the last of its floor, which then stays a ruin.
                _ = world.set_terrain(x, y, TerrainId(change.to));
            }
        }
    }

    pub fn write_sections(&self, to: &mut impl Sink) {
        let mut struck = Vec::from_iter(&self.struck);
        let mut changes = Vec::from_iter(self.changes.iter().map(|it| it.0));
        struck.cold_sort();
        changes.cold_sort();
        to.put("scenario.strengths", &self.strengths);
        to.put("scenario.struck", &struck);
        to.put("scenario.tile_changes", &changes);
    }

    /// Any values are safe to run, since the world checks each change.
    pub fn from_sections(from: &mut Reader) -> Result<Self> {
        let struck: Vec<([i32; 2], (u8, u32))> = from.take("scenario.struck")?;
        let changes: Vec<Change> = from.take("scenario.tile_changes")?;
        Ok(Self {
            strengths: from.take("scenario.strengths")?,
            struck: struck.into_iter().collect(),
            changes: changes.into_iter().map(Reverse).collect(),
        })
    }
}
