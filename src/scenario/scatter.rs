//! Random places on the floor, and an even mix of kinds.

use serde::{Deserialize, Serialize};

use super::area::{Area, Homes};
use crate::base::Random;
use crate::grid::{Point, TILE};
use crate::{KindId, MonsterId, Result, World};

/// A kind, and how far from a tile's centre its body still touches no other tile.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SpawnKind {
    /// Its place among the world's kinds.
    kind: u8,
    /// That distance, in units.
    play: u16,
}

impl SpawnKind {
    pub fn new(kind: usize, radius: f32) -> Self {
        let play = (((0.5 - radius) * TILE as f32) as u16).saturating_sub(1);
        Self {
            kind: kind as u8,
            play,
        }
    }

    /// Spawns one at a random place, facing any way.
    pub fn spawn_anywhere(
        self,
        world: &mut World,
        homes: &Homes,
        random: &mut Random,
    ) -> Result<MonsterId> {
        let (kind, play) = (usize::from(self.kind), i32::from(self.play));
        world.own_kind(KindId(self.kind))?;
        let (footing, own) = (world.footing(kind), homes.own(kind));
        // Those that cross walls start on the floor too, unless they are told otherwise. The world
        // says why a body that fits nowhere cannot be spawned.
        let is_choosy = own.is_some() || footing.mobility.width > 1;
        let area = own.unwrap_or(&homes.crowd);
        let centre = match is_choosy && footing.walls.floor_tiles() > 0 {
            true => footing.from_cells(Point::centre(area.floor_tile(&footing.walls, random)?)),
            false => Point::centre(area.floor_tile(world.walls(), random)?),
        };
        let [x, y] = [centre.x, centre.y].map(|middle| middle + random.between(-play, play));
        world.spawn_at(
            KindId(self.kind),
            Point::new(x, y),
            random.fraction() * 360.0,
        )
    }
}

/// Spawns more monsters at random places, in the mix of kinds that the world has.
pub fn add_monsters(world: &mut World, homes: &Homes, count: usize) -> Result<()> {
    let mut shares = vec![0.0; world.config().kinds.len()];
    for kind in world.monsters().kinds() {
        shares[kind.index()] += 1.0 / world.monster_count() as f64;
    }
    if world.monster_count() == 0 {
        shares[0] = 1.0;
    }
    let mut random = fresh_stream(world, world.monster_count());
    for kind in deal(&shares).take(count) {
        SpawnKind::new(kind, world.config().kinds[kind].radius).spawn_anywhere(
            world,
            homes,
            &mut random,
        )?;
    }
    Ok(())
}

/// The centre of a random floor tile.
pub fn random_place(world: &World, area: &Area) -> Result<glam::Vec2> {
    // Players who join on one tick get different places.
    let mut random = fresh_stream(world, world.player_count());
    Ok(Point::centre(area.floor_tile(world.walls(), &mut random)?).to_vec2())
}

fn fresh_stream(world: &World, count: usize) -> Random {
    Random::keyed([world.config().seed, world.tick().into(), count as u64])
}

/// Indices into `shares`, without end, evenly mixed: in any prefix, each index has about its share.
pub fn deal(shares: &[f64]) -> impl Iterator<Item = usize> {
    let mut owed = vec![0.0; shares.len()];
    std::iter::repeat_with(move || {
        let mut most_owed = 0;
        for (index, share) in shares.iter().enumerate() {
            owed[index] += share;
            if owed[index] > owed[most_owed] {
                most_owed = index;
            }
        }
        owed[most_owed] -= 1.0;
        most_owed
    })
}
