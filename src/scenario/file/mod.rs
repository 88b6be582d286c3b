//! Scenario files: from TOML to a checked [`Outline`].

mod citation;
mod commands;
mod crowd;
mod kinds;
mod map;
mod parse;
mod read;
mod scene;
mod settings;
mod spawns;
mod terrains;
#[cfg(test)]
mod tests;
mod tree;

pub use crowd::largest_crowd;
pub use crowd::{Churn, Crowd, Spread};
pub use map::{Loader, Map};
pub use read::{parse_count, unknown};
pub use scene::Scene;
pub use spawns::Spawns;
pub use terrains::names as terrain_names;
pub use tree::Node;

use self::terrains::TerrainTables;
use super::damage::Strength;
use crate::{Config, Result, limits};

const KEYS: &[&str] = &[
    "seed", "warmup", "ticks", "map", "crowd", "churn", "battle", "trail", "terrain", "kind",
    "monster", "player", "door", "noise", "command",
];

/// All that a scenario says, checked as far as it can be without its map.
#[derive(Clone, Debug)]
pub struct Outline {
    pub warmup: u32,
    pub ticks: u32,
    pub config: Config,
    pub map: Map,
    pub crowd: Option<Crowd>,
    pub churn: Churn,
    pub kill_chance: f64,
    pub strengths: Vec<Strength>,
    pub scene: Scene,
}

impl Outline {
    pub fn read(root: &Node) -> Result<Self> {
        let table = root.table(KEYS)?;
        let ticks = |key| table.read(key, |node| node.whole(limits::TICKS));
        let defaults = Config::default();
        let terrains = table
            .read("terrain", TerrainTables::read)?
            .unwrap_or_default();
        let config = Config {
            seed: table
                .read("seed", |node| node.whole(u64::MAX))?
                .unwrap_or(1),
            trail_life: (table.read("trail", trail_life)?.flatten()).unwrap_or(defaults.trail_life),
            kinds: kinds::read(table.get("kind"), &terrains.own)?,
            terrains: terrains.own,
        };
        let kinds: Vec<&str> = config.kinds.iter().map(|kind| kind.name.as_str()).collect();
        Ok(Self {
            warmup: ticks("warmup")?.unwrap_or(0),
            ticks: ticks("ticks")?.unwrap_or(600),
            map: Map::read(table.get("map"), &kinds, terrains.parts)?,
            crowd: table.read("crowd", |node| Crowd::read(node, &kinds, &config.terrains))?,
            churn: table.read("churn", Churn::read)?.unwrap_or_default(),
            kill_chance: table.read("battle", kill_chance)?.unwrap_or(0.0),
            strengths: terrains.strengths,
            scene: Scene::read(&table, &kinds)?,
            config,
        })
    }
}

fn kill_chance(node: &Node) -> Result<f64> {
    let table = node.table(&["kill_chance"])?;
    table.require("kill_chance", "0.2")?.number(0.0..=1.0)
}

fn trail_life(node: &Node) -> Result<Option<f32>> {
    let life = |node: &Node| Ok(node.number(0.0..=limits::TRAIL_LIFE.into())? as f32);
    node.table(&["life"])?.read("life", life)
}
