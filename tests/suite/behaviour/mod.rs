//! What the monsters do, scene by scene.

mod bodies;
mod breaches;
mod building;
mod commands;
mod crowds;
mod dithering;
mod effects;
mod guards;
mod hunters;
mod leashes;
mod liveness;
mod marches;
mod obedience;
mod onlooker;
mod orders;
mod packs;
mod right_of_way;
mod senses;
mod settling;
mod shores;
mod shy;
mod sieges;
mod steering;
mod swarms;
mod terrain;
mod upgrades;
mod ways;

use glam::Vec2;
use hordekeep::{Level, MonsterId, World};

use crate::scene::Scene;

/// Counts how often monsters turn back on themselves fast enough to be seen.
struct Tremor {
    /// Each monster, and its last velocity that was fast enough.
    courses: Vec<(MonsterId, Vec2)>,
    reversals: u32,
    ticks: u32,
}

impl Tremor {
    /// Tiles a second: at 32 pixels a tile, a tenth of a pixel a frame.
    const VISIBLE: f32 = 0.2;

    fn new(monsters: &[MonsterId]) -> Self {
        Self {
            courses: monsters.iter().map(|&id| (id, Vec2::ZERO)).collect(),
            reversals: 0,
            ticks: 0,
        }
    }

    /// The rate over the next `ticks` ticks.
    fn over(scene: &mut Scene, monsters: &[MonsterId], ticks: u32) -> f32 {
        let mut tremor = Self::new(monsters);
        for _ in 0..ticks {
            scene.step();
            tremor.watch(scene.world());
        }
        tremor.rate()
    }

    fn watch(&mut self, world: &World) {
        self.ticks += 1;
        for (id, course) in &mut self.courses {
            let velocity = world.monster(*id).unwrap().velocity;
            if velocity.length() > Self::VISIBLE {
                self.reversals += u32::from(velocity.dot(*course) < 0.0);
                *course = velocity;
            }
        }
    }

    /// Reversals a second, for each monster.
    fn rate(&self) -> f32 {
        60.0 * self.reversals as f32 / (self.ticks as f32 * self.courses.len() as f32)
    }
}

fn floor_centres(level: &Level) -> impl Iterator<Item = Vec2> {
    let tiles =
        (0..level.height() as i32).flat_map(|y| (0..level.width() as i32).map(move |x| (x, y)));
    tiles
        .filter(|&(x, y)| !level.is_wall(x, y))
        .map(|(x, y)| Vec2::new(x as f32, y as f32) + 0.5)
}
