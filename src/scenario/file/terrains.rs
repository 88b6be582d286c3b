//! The `[terrain.NAME]` tables.

use super::kinds::set_keys;
use super::read::unknown;
use super::tree::{Citation, Node, Origin, Value};
use crate::grid::{Ground, TerrainId};
use crate::model::terrain::TERRAIN_KEYS;
use crate::model::ticks;
use crate::scenario::damage::Strength;
use crate::{Result, Terrain, limits};

/// The keys that are the scenario's own. Wall, water and cover take these and no others.
const SCENARIO_KEYS: [&str; 3] = ["tiles", "blows", "rebuild_time"];

/// All that the tables say.
#[derive(Default)]
pub struct TerrainTables {
    /// Those beside floor, wall, water and cover, in the alphabetical order of their names.
    pub own: Vec<Terrain>,
    pub parts: Vec<Parts>,
    pub strengths: Vec<Strength>,
}

/// The parts of the level that are one terrain.
#[derive(Clone, Debug)]
pub struct Parts {
    pub terrain: String,
    pub like: Ground,
    /// Parted by commas.
    pub names: String,
    pub citation: Citation,
}

impl TerrainTables {
    pub fn read(node: &Node) -> Result<Self> {
        let mut tables = Self::default();
        for (name, node) in node.entries()? {
            let (terrain, like) = match Ground::NAMES.iter().position(|plain| plain == name) {
                Some(index) => plain(Ground::ALL[index], node)?,
                None => tables.add_own(name, node)?,
            };
            if let Some(tiles) = node.find("tiles") {
                let (names, citation) = (tiles.names()?.join(","), tiles.citation.clone());
                if names.is_empty() {
                    return Err(citation.error("names no part of the level: leave the key out"));
                }
                tables.parts.push(Parts {
                    terrain: name.clone(),
                    like,
                    names,
                    citation,
                });
            }
            tables.strengths.extend(strength(terrain, node)?);
        }
        refuse_misspelt(node)?;
        Ok(tables)
    }

    fn add_own(&mut self, name: &str, node: &Node) -> Result<(TerrainId, Ground)> {
        if self.own.len() == limits::TERRAINS {
            return Err(node.citation.error(format_args!(
                "too many terrains: the limit is {} beside floor, wall, water and cover",
                limits::TERRAINS
            )));
        }
        let keys = TERRAIN_KEYS.iter().map(|key| key.name);
        node.table(&Vec::from_iter(keys.chain(SCENARIO_KEYS)))?;
        refuse_lookalike(name, node)?;
        let mut terrain = Terrain::new(name);
        set_keys(&mut terrain, TERRAIN_KEYS, node)?;
        if let Some(bad) = terrain.bad_value() {
            let value = node.find(bad.key).unwrap_or(node);
            return Err(value.citation.error(bad.problem));
        }
        let found = (TerrainId::own(self.own.len()), terrain.like);
        self.own.push(terrain);
        Ok(found)
    }
}

/// The names of all of a scenario's terrains, in the order of their ids.
pub fn names(own: &[Terrain]) -> Vec<&str> {
    let own = own.iter().map(|terrain| terrain.name.as_str());
    Ground::NAMES.into_iter().chain(own).collect()
}

/// A terrain called `walls` or `Water` that does not say what it is would silently be floor.
fn refuse_lookalike(name: &str, node: &Node) -> Result<()> {
    let name = name.to_lowercase();
    let plain = name.strip_suffix('s').unwrap_or(&name);
    let has_keys = TERRAIN_KEYS.iter().any(|key| node.find(key.name).is_some());
    if has_keys || !["wall", "water", "cover"].contains(&plain) {
        return Ok(());
    }
    Err(node.citation.error(format_args!(
        "this would be a new terrain that stops nothing: call it `{plain}`, or say what it is `like`"
    )))
}

/// A setting makes the table that it names, so a misspelt one would silently change nothing. A terrain
/// that only such settings name must have `tiles`, or else a `like` and a name that is far from the others.
fn refuse_misspelt(tables: &Node) -> Result<()> {
    let is_declared = |node: &Node| {
        node.citation.file().is_some()
            || node.find("tiles").is_some()
            || matches!(node.value, Value::Table(_, Origin::Inline))
    };
    let mut own = tables.entries()?;
    own.retain(|(name, _)| !Ground::NAMES.contains(&name.as_str()));
    let declared = own.iter().filter(|(_, node)| is_declared(node));
    let declared = declared.map(|(name, _)| name.as_str());
    let known = Vec::from_iter(Ground::NAMES.into_iter().chain(declared));
    for (name, node) in own.iter().filter(|(_, node)| !is_declared(node)) {
        let is_near = |other: &&str| {
            strsim::osa_distance(&name.to_lowercase(), &other.to_lowercase())
                <= (name.len() / 4).max(1)
        };
        if node.find("like").is_none() || known.iter().any(is_near) {
            return Err(node.citation.error(format_args!(
                "{}. To make a new terrain, give it `tiles`, or set its whole table, such as \
                 `{{ speed = 0.5 }}`",
                unknown("terrain", name, &known)
            )));
        }
    }
    Ok(())
}

fn plain(ground: Ground, node: &Node) -> Result<(TerrainId, Ground)> {
    let fixed = match ground {
        Ground::Floor => Some(node),
        _ => TERRAIN_KEYS.iter().find_map(|key| node.find(key.name)),
    };
    if let Some(fixed) = fixed {
        let name = Ground::NAMES[ground as usize];
        return Err(fixed.citation.error(format_args!(
            "every world has {name}, which cannot be changed: give a terrain of another name \
             `like = \"{name}\"`"
        )));
    }
    node.table(&SCENARIO_KEYS)?;
    Ok((ground.into(), ground))
}

fn strength(terrain: TerrainId, node: &Node) -> Result<Option<Strength>> {
    let rebuild = node.find("rebuild_time");
    let Some(blows) = node.find("blows") else {
        let problem = "no tile of this terrain ever falls: give it `blows` too";
        return rebuild.map_or(Ok(None), |node| Err(node.citation.error(problem)));
    };
    let count = blows.whole(u32::MAX).ok().filter(|count| *count > 0);
    let problem = format!("must be a whole number from 1 to {}", u32::MAX);
    let seconds = rebuild.map(|node| node.number(0.0..=limits::DURATION.into()));
    Ok(Some(Strength {
        terrain: terrain.0,
        blows: count.ok_or_else(|| blows.citation.error(problem))?,
        rebuild_ticks: seconds.transpose()?.map(|seconds| ticks(seconds as f32)),
    }))
}
