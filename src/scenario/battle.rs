//! A fight in which monsters fall, and others of their kinds arrive.

use serde::{Deserialize, Serialize};

use super::area::Homes;
use super::scatter::SpawnKind;
use crate::base::Random;
use crate::{EventKind, MonsterId, Result, Target, World};

const STREAM: u64 = u64::from_be_bytes(*b"strikes!");

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Battle {
    /// The chance that an attack or a breath of fire fells the monster that it is aimed at.
    kill_chance: f64,
    /// Those felled in the last tick. They stay until the next, so that its events can be read.
    fallen: Vec<MonsterId>,
}

impl Battle {
    pub fn new(kill_chance: f64) -> Self {
        let fallen = Vec::new();
        Self {
            kill_chance,
            fallen,
        }
    }

    pub fn is_on(&self) -> bool {
        self.kill_chance > 0.0
    }

    /// Rolls for each blow of the tick that has just run.
    pub fn count_the_fallen(&mut self, world: &World) {
        let mut random = Random::keyed([world.config().seed, STREAM, world.tick().into()]);
        for event in world.events() {
            if let (EventKind::Attack | EventKind::Fire, Some(Target::Monster(target))) =
                (event.kind, event.target)
                && random.fraction() < self.kill_chance
            {
                self.fallen.push(target);
            }
        }
    }

    /// Replaces each of the fallen, and tells `arrived` of its successor.
    pub fn replace_the_fallen(
        &mut self,
        world: &mut World,
        homes: &Homes,
        random: &mut Random,
        mut arrived: impl FnMut(MonsterId, SpawnKind),
    ) -> Result<()> {
        for monster in self.fallen.drain(..) {
            // Two blows may fell one monster, and the caller may have despawned it.
            let Some(kind) = world.kind_of(monster) else {
                continue;
            };
            world.despawn(monster)?;
            let kind = SpawnKind::new(kind.index(), world.config().kinds[kind.index()].radius);
            arrived(kind.spawn_anywhere(world, homes, random)?, kind);
        }
        Ok(())
    }
}
