//! A crowd that is forever being replaced, among doors that shut and open.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::area::{Area, Homes};
use super::file::Churn;
use super::scatter::SpawnKind;
use crate::base::Random;
use crate::grid::{Ground, TilePos};
use crate::{MonsterId, Result, World, limits};

/// Doors that are shut at once, for each toggle a tick. Each then stays shut for two seconds.
const SHUT_PER_TOGGLE: usize = 60;
/// On a small map, no more than one floor tile in this many is shut.
const FLOOR_PER_DOOR: usize = 20;
/// Ticks between two passes that strike the fallen off the crowd.
const ROLL_CALL_PERIOD: u32 = 64;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Churner {
    /// Empty unless some are to be replaced.
    crowd: Vec<(MonsterId, SpawnKind)>,
    replaced_a_tick: f64,
    toggles_a_tick: u32,
    most_shut: u32,
    /// Oldest first.
    shut: VecDeque<[i32; 2]>,
}

impl Churner {
    pub fn new(churn: Churn, monsters: u32, floor_tiles: usize) -> Self {
        let toggles_a_tick = match churn.monsters_per_door {
            0 => 0,
            each => monsters.div_ceil(each),
        };
        let most_shut =
            (toggles_a_tick as usize * SHUT_PER_TOGGLE).min(floor_tiles / FLOOR_PER_DOOR);
        Self {
            crowd: Vec::new(),
            replaced_a_tick: churn.replace * f64::from(monsters),
            toggles_a_tick,
            most_shut: most_shut.max(1) as u32,
            shut: VecDeque::with_capacity(most_shut + 1),
        }
    }

    /// Whether one read from a snapshot is safe to run, in a world that has had at most this many
    /// monsters at once.
    pub fn is_sound(&self, monsters: usize) -> bool {
        (0.0..=limits::MONSTERS as f64).contains(&self.replaced_a_tick)
            && self.toggles_a_tick as usize <= monsters
    }

    /// Makes a monster one of those that may be replaced.
    pub fn enlist(&mut self, monster: MonsterId, spawn_kind: SpawnKind) {
        if self.replaced_a_tick > 0.0 {
            self.crowd.push((monster, spawn_kind));
        }
    }

    /// Makes the changes of one tick.
    pub fn stir(
        &mut self,
        world: &mut World,
        homes: &Homes,
        tick: u32,
        random: &mut Random,
    ) -> Result<()> {
        for _ in 0..self.toggles_a_tick {
            self.toggle_door(world, &homes.crowd, random)?;
        }
        // The fraction of a monster that is left over is carried to later ticks.
        let replaced_by = |tick: u32| (f64::from(tick) * self.replaced_a_tick) as u64;
        let count = (replaced_by(tick) - replaced_by(tick - 1)) as usize;
        if tick.is_multiple_of(ROLL_CALL_PERIOD) && self.crowd.len() > world.monster_count() {
            (self.crowd).retain(|&(monster, _)| world.kind_of(monster).is_some());
        }
        let mut replaced = 0;
        while replaced < count.min(self.crowd.len()) {
            // A partial shuffle, so that no monster is picked twice.
            let pick = replaced + random.below((self.crowd.len() - replaced) as u32) as usize;
            self.crowd.swap(replaced, pick);
            let (monster, spawn_kind) = &mut self.crowd[replaced];
            // One that has fallen, or that the caller has despawned, stays gone.
            if world.kind_of(*monster).is_some() {
                world.despawn(*monster)?;
                *monster = spawn_kind.spawn_anywhere(world, homes, random)?;
                replaced += 1;
            } else {
                self.crowd.swap_remove(replaced);
            }
        }
        Ok(())
    }

    /// Opens the door that has been shut longest if enough are shut, or else shuts any floor tile.
    fn toggle_door(&mut self, world: &mut World, area: &Area, random: &mut Random) -> Result<()> {
        let is_full = self.shut.len() >= self.most_shut as usize;
        if let Some([x, y]) = self.shut.pop_front_if(|_| is_full) {
            return world.set_wall(x, y, false);
        }
        // The monsters need somewhere to stand.
        if world.floor_tiles() > 1 {
            let TilePos { x, y } = area.floor_tile(world.walls(), random)?;
            // Any other terrain would come back as bare floor.
            if world.terrain(x, y) == Ground::Floor.into() {
                world.set_wall(x, y, true)?;
                self.shut.push_back([x, y]);
            }
        }
        Ok(())
    }
}
