//! From a scenario to its world at tick 0.

use super::battle::Battle;
use super::churn::Churner;
use super::director::Director;
use super::file::{Crowd, Outline};
use super::scatter::{SpawnKind, deal};
use crate::base::Random;
use crate::{Execution, KindId, Level, Result, World, limits};

const CROWD_STREAM: u64 = u64::from_be_bytes(*b"scatters");
const BOT_STREAM: u64 = u64::from_be_bytes(*b"bot pose");

/// The crowd's monsters and bots on this much floor, if they and those that the file places fit
/// in a world.
pub fn crowd_counts(outline: &Outline, floor_tiles: usize) -> Result<(u32, u32)> {
    let (Some(crowd), scene) = (&outline.crowd, &outline.scene) else {
        return Ok((0, 0));
    };
    let (monsters, bots) = crowd.counts(floor_tiles)?;
    let sums = [
        ("monster", monsters, scene.monsters.len(), limits::MONSTERS),
        ("player", bots, scene.players.len(), limits::PLAYERS),
    ];
    for (noun, crowded, placed, limit) in sums {
        if crowded as usize + placed > limit {
            return Err(crowd.citation.error(format_args!(
                "{crowded} {noun}s in the crowd and {placed} from [[{noun}]] are past the limit \
                 of {limit}; set `crowd.{noun}s` to at most {}",
                limit.saturating_sub(placed)
            )));
        }
    }
    Ok((monsters, bots))
}

/// Monsters are spawned before players, and those of the file before those of the crowd.
pub fn build(outline: &Outline, level: Level, execution: Execution) -> Result<(World, Director)> {
    let Outline { config, scene, .. } = outline;
    let mut director = Director::new(config.seed, scene.cues(&level.walls)?);
    let floor_tiles = level.floor_tiles();
    let (monsters, bots) = crowd_counts(outline, floor_tiles)?;
    if let Some(crowd) = &outline.crowd {
        crowd.require_room(monsters as usize, floor_tiles)?;
    }
    let mut world = World::with_execution(level, config.clone(), execution)?;
    director.battle = Battle::new(outline.kill_chance);
    director.play_cues(&mut world, 0)?;

    for placed in &scene.monsters {
        placed.check(world.walls())?;
        let spawned = world.spawn_at(KindId(placed.kind as u8), placed.at, placed.facing);
        let monster = spawned.map_err(|error| placed.citation.blame(error))?;
        if !placed.round.is_empty() {
            let stops = placed.round.iter().map(|&(stop, _)| stop);
            world.set_round_of(monster, stops.collect())?;
        }
    }
    if let Some(Crowd { mix, citation, .. }) = &outline.crowd {
        director.churner = Churner::new(outline.churn, monsters, floor_tiles);
        let mut random = Random::keyed([config.seed, CROWD_STREAM]);
        for kind in deal(mix).take(monsters as usize) {
            let spawn_kind = SpawnKind::new(kind, config.kinds[kind].radius);
            let spawned = spawn_kind.spawn_anywhere(&mut world, &mut random);
            director
                .churner
                .enlist(spawned.map_err(|error| citation.blame(error))?, spawn_kind);
        }
    }

    for path in &scene.players {
        director.add_scripted(&mut world, path)?;
    }
    let mut random = Random::keyed([config.seed, BOT_STREAM]);
    for _ in 0..bots {
        director.add_bot(&mut world, &mut random)?;
    }
    world.prepare();
    Ok((world, director))
}
