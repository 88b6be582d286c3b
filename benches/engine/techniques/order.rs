//! Spawn order against place order: the same search for neighbours through a grid of buckets, over
//! the same monsters, lying in memory in one order or the other.

use anyhow::Result;
use glam::{IVec2, Vec2};
use hordekeep::internals::bench::{place_key, warm};
use hordekeep::{Scenario, World};

use super::{Pair, Technique};

pub const TECHNIQUE: Technique = Technique {
    name: "order",
    sides: ["spawn", "place"],
    build,
};

/// Tiles between the centres of neighbours, at most.
const RANGE: f32 = 1.0;
/// Tiles along a bucket's side, as in the reference engine.
const BUCKET: f32 = 4.0;
const END: u32 = u32::MAX;

fn build(scenario: &Scenario) -> Result<Pair> {
    let simulation = warm(scenario)?;
    let (world, monsters) = (simulation.world(), simulation.world().monsters());
    let mut spawned: Vec<_> = monsters.ids().iter().zip(monsters.positions()).collect();
    spawned.sort_unstable_by_key(|(id, _)| *id);
    let mut bodies: Vec<(Vec2, u32)> = spawned.iter().map(|(_, at)| **at).zip(0..).collect();
    let mut by_spawn = Grid::new(world, bodies.clone());
    bodies.sort_by_key(|(at, _)| place_key(*at));
    let mut by_place = Grid::new(world, bodies);
    Ok(Pair::new(
        spawned.len(),
        move |answers| by_spawn.count_neighbours(answers),
        move |answers| by_place.count_neighbours(answers),
    ))
}

struct Grid {
    /// Each monster's place, and its rank in the order of spawning.
    bodies: Vec<(Vec2, u32)>,
    size: IVec2,
    /// Each bucket is a linked list: its first body, and each body's next.
    first: Vec<u32>,
    next: Vec<u32>,
}

impl Grid {
    fn new(world: &World, bodies: Vec<(Vec2, u32)>) -> Self {
        let size = IVec2::from(world.map_size().map(|side| side as i32)) / BUCKET as i32 + 1;
        Self {
            first: vec![END; size.element_product() as usize],
            next: vec![END; bodies.len()],
            bodies,
            size,
        }
    }

    /// Fills the buckets, and counts the monsters near each, by its rank.
    #[inline(never)]
    fn count_neighbours(&mut self, answers: &mut [u32]) {
        self.first.fill(END);
        for (index, (at, _)) in self.bodies.iter().enumerate() {
            let bucket = self.index(self.bucket(*at));
            self.next[index] = std::mem::replace(&mut self.first[bucket], index as u32);
        }
        for &(at, rank) in &self.bodies {
            answers[rank as usize] = self.count_near(at);
        }
    }

    fn count_near(&self, at: Vec2) -> u32 {
        let (min, max, mut count) = (self.bucket(at - RANGE), self.bucket(at + RANGE), 0);
        for y in min.y..=max.y {
            for x in min.x..=max.x {
                let mut other = self.first[self.index(IVec2::new(x, y))];
                while other != END {
                    let (place, _) = self.bodies[other as usize];
                    count += u32::from(at.distance_squared(place) <= RANGE * RANGE);
                    other = self.next[other as usize];
                }
            }
        }
        count
    }

    fn bucket(&self, at: Vec2) -> IVec2 {
        (at / BUCKET).as_ivec2().clamp(IVec2::ZERO, self.size - 1)
    }

    fn index(&self, bucket: IVec2) -> usize {
        (bucket.y * self.size.x + bucket.x) as usize
    }
}
