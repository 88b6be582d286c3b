//! A scenario boiled down to named facts, which are equal exactly when two do the same work.

use std::collections::BTreeMap;

use serde::Serialize;

use super::file::{Outline, terrain_names};
use super::setup::Cast;
use crate::grid::{Ground, TerrainId, TilePos, Walls};
use crate::model::terrain::TERRAIN_KEYS;
use crate::{Level, Result};

/// The facts, by the scenario key that each comes from. What is unused is left out, so that results
/// stay comparable with earlier ones when a later release adds a key.
pub fn describe(outline: &Outline, level: &Level, cast: &Cast) -> Result<BTreeMap<String, String>> {
    let Outline {
        config,
        scene,
        churn,
        ..
    } = outline;
    let mut facts = BTreeMap::new();
    let mut state = |key: &str, value: String| facts.insert(key.to_owned(), value);
    state("seed", config.seed.to_string());
    state("trail.life", config.trail_life.to_string());
    state("map", describe_walls(&level.walls));
    if !level.terrains.are_plain() {
        let opaque = level.terrains.those(Ground::stops_sight);
        let checksum = checksum(&level.terrains.bitset(&level.walls, opaque));
        state("map.water, map.cover", format!("checksum {checksum:08x}"));
    }
    if cast.area.size(&level.walls) < level.floor_tiles() {
        let area = if cast.indoors.is_some() {
            "indoors"
        } else {
            "largest"
        };
        state("crowd.area", area.into());
    }
    let marked = cast.spawns.monsters.iter();
    let marked = marked.map(|(kind, at)| (Some(&*config.kinds[*kind].name), at));
    let marked = marked.chain(cast.spawns.bots.iter().map(|at| (None, at)));
    let monsters = scene.monsters.iter().map(|placed| {
        let name = config.kinds[placed.kind].name.as_str();
        (name, placed.at, placed.facing)
    });
    let stops = scene
        .monsters
        .iter()
        .enumerate()
        .flat_map(|(index, placed)| (placed.round.iter()).map(move |(stop, _)| (index, stop)));
    if outline.kill_chance > 0.0 {
        state("battle.kill_chance", outline.kill_chance.to_string());
    }
    // Stored results hold these checksums, so the stored form of each item must never change.
    let lists = [
        ("map.waypoints", digest(&level.goals)),
        ("monster", digest(&Vec::from_iter(monsters))),
        ("monster.round", digest(&Vec::from_iter(stops))),
        ("map.spawns", digest(&Vec::from_iter(marked))),
        ("player", digest(&scene.players)),
        ("command", digest(&scene.directives())),
        ("door, noise", digest(&scene.cues(&level.walls)?)),
    ];
    for (key, digest) in lists {
        digest.map(|digest| state(key, digest));
    }
    for kind in &config.kinds {
        for key in kind.changed_keys() {
            state(
                &format!("kind.{}.{}", kind.name, key.name),
                (key.debug)(kind),
            );
        }
    }
    facts.extend(describe_terrains(outline, level));
    if let Some(crowd) = &outline.crowd {
        let numbers = [
            ("crowd.monsters", cast.monsters.into()),
            ("crowd.players", cast.bots.into()),
            ("churn.replace", churn.replace),
            ("churn.monsters_per_door", churn.monsters_per_door.into()),
        ];
        let mix = config.kinds.iter().zip(&crowd.mix);
        let mix = mix.map(|(kind, share)| (format!("crowd.mix.{}", kind.name), *share));
        let numbers = numbers
            .map(|(key, number)| (key.to_owned(), number))
            .into_iter()
            .chain(mix);
        let used = numbers.filter(|(_, number)| *number > 0.0);
        facts.extend(used.map(|(key, number)| (key, number.to_string())));
    }
    Ok(facts)
}

fn describe_terrains(outline: &Outline, level: &Level) -> Vec<(String, String)> {
    let (config, mut facts) = (&outline.config, Vec::new());
    let names = terrain_names(&config.terrains);
    let mut state =
        |name: &str, key: &str, value| facts.push((format!("terrain.{name}.{key}"), value));
    for terrain in &config.terrains {
        for key in TERRAIN_KEYS {
            state(&terrain.name, key.name, (key.get)(terrain).to_string());
        }
    }
    for (place, name) in level.terrain_names.iter().enumerate() {
        let set = [TerrainId::own(place)].into_iter().collect();
        let checksum = checksum(&level.terrains.bitset(&level.walls, set));
        state(name, "tiles", format!("checksum {checksum:08x}"));
    }
    for strength in &outline.strengths {
        let name = names[usize::from(strength.terrain)];
        state(name, "blows", strength.blows.to_string());
        if let Some(ticks) = strength.rebuild_ticks {
            state(name, "rebuild_time", format!("{ticks} ticks"));
        }
    }
    for (kind, set) in outline.crowd.iter().flat_map(|crowd| &crowd.starts) {
        let listed = (0..).zip(&names).filter(|it| set.contains(TerrainId(it.0)));
        let listed = Vec::from_iter(listed.map(|it| *it.1)).join(", ");
        facts.push((format!("crowd.starts.{}", config.kinds[*kind].name), listed));
    }
    facts
}

fn describe_walls(walls: &Walls) -> String {
    let (floor_tiles, checksum) = (walls.floor_tiles(), checksum(walls));
    format!("{floor_tiles} floor tiles, checksum {checksum:08x}")
}

fn checksum(walls: &Walls) -> u32 {
    const RUN: usize = 32;
    let mut checksum = crc32fast::Hasher::new();
    for y in 0..walls.height() {
        for x in (0..walls.width()).step_by(RUN) {
            checksum.update(&walls.run_from(TilePos::new(x, y)).to_le_bytes()[..RUN / 8]);
        }
    }
    checksum.finalize()
}

/// The length and checksum of a list, unless it is empty.
fn digest<T: Serialize>(items: &[T]) -> Option<String> {
    let bytes = postcard::to_stdvec(items).expect("plain data always serialises");
    let checksum = crc32fast::hash(&bytes);
    (!items.is_empty()).then(|| format!("{}, checksum {checksum:08x}", items.len()))
}
