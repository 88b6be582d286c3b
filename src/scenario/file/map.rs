//! The `[map]` table.

use std::path::{Path, PathBuf};

use super::crowd::Crowd;
use super::read::Table;
use super::spawns::{self, Rule, Spawns};
use super::tree::{Citation, Node};
use crate::base::Parallelism;
use crate::grid::{Point, TilePos, Walls};
use crate::{Level, LoadOptions, Result, limits};

/// The keys that say where the walls come from. A map has at most one.
pub const SOURCE_KEYS: [&str; 3] = ["rows", "file", "floor_tiles"];

/// The keys that choose within a level file.
const CHOICE_KEYS: [&str; 4] = ["walls", "water", "cover", "level"];

/// The floor of a dungeon in TinyKeep.
const DEFAULT_FLOOR: usize = 3_000;

/// Reads the level file that a map names.
pub type Loader<'a> = dyn FnMut(&Path, &LoadOptions) -> Result<Level> + Send + 'a;

/// How to get the level.
#[derive(Clone, Debug, Default)]
pub struct Map {
    source: Option<(Source, Citation)>,
    waypoints: Option<Vec<(Point, Citation)>>,
    spawns: Vec<Rule>,
}

#[derive(Clone, Debug)]
enum Source {
    Rows(String),
    File(PathBuf, LoadOptions),
    Dungeon { floor_tiles: usize },
}

impl Map {
    pub(super) fn read(node: &Node, kinds: &[&str]) -> Result<Self> {
        let table =
            node.table(&[&SOURCE_KEYS[..], &CHOICE_KEYS, &["waypoints", "spawns"]].concat())?;
        let choice = CHOICE_KEYS.iter().find_map(|key| table.get(key));
        if let (Some(choice), None) = (choice, table.get("file")) {
            let problem = "this chooses within a level file, and the map has none: name the file";
            return Err(choice.citation.error(problem));
        }
        let waypoint = |node: &Node| Ok((node.point()?, node.citation.clone()));
        let spawns = (table.read("spawns", |node| spawns::read(node, kinds))?).unwrap_or_default();
        Ok(Self {
            source: read_source(&table, &spawns)?,
            waypoints: table.read("waypoints", |_| table.each("waypoints", waypoint))?,
            spawns,
        })
    }

    /// The level file, if the walls come from one.
    pub fn file(&self) -> Option<&Path> {
        match &self.source {
            Some((Source::File(path, _), _)) => Some(path),
            _ => None,
        }
    }

    pub fn has_spawns(&self) -> bool {
        !self.spawns.is_empty()
    }

    /// The monsters and bots that the level's markers become.
    pub fn spawns(&self, level: &Level) -> Result<Spawns> {
        Spawns::of(&self.spawns, level)
    }

    /// The floor of the dungeon that is to be generated, or 0 if none is.
    pub fn dungeon_floor(&self, crowd: Option<&Crowd>) -> usize {
        match &self.source {
            Some((Source::Dungeon { floor_tiles }, _)) => *floor_tiles,
            Some(_) => 0,
            None => (crowd.and_then(|crowd| crowd.floor_wanted().ok()?)).unwrap_or(DEFAULT_FLOOR),
        }
    }

    /// Loads or generates the level.
    pub fn level(
        &self,
        seed: u64,
        crowd: Option<&Crowd>,
        load: &mut Loader,
        parallelism: Parallelism,
    ) -> Result<Level> {
        let level = match &self.source {
            Some((source, citation)) => source.level(seed, citation, load, parallelism)?,
            None => {
                let floor = crowd.map(Crowd::floor_wanted).transpose()?.flatten();
                Level::dungeon_with(seed, floor.unwrap_or(DEFAULT_FLOOR), parallelism)?
            }
        };
        let Some(waypoints) = &self.waypoints else {
            return Ok(level);
        };
        for (point, citation) in waypoints {
            require_floor(&level.walls, point.tile(), citation)?;
        }
        level.with_goals(waypoints.iter().map(|(point, _)| *point).collect())
    }
}

impl Source {
    fn level(
        &self,
        seed: u64,
        citation: &Citation,
        load: &mut Loader,
        parallelism: Parallelism,
    ) -> Result<Level> {
        match self {
            Self::Rows(rows) => {
                Level::from_text(rows).map_err(|e| citation.locate(e.at("in map.rows")))
            }
            Self::File(path, options) => load(path, options).map_err(|e| citation.locate(e)),
            Self::Dungeon { floor_tiles } => {
                Level::dungeon_with(seed, *floor_tiles, parallelism).map_err(|e| citation.blame(e))
            }
        }
    }
}

fn read_source(table: &Table, spawns: &[Rule]) -> Result<Option<(Source, Citation)>> {
    let mut given = (SOURCE_KEYS.iter()).filter_map(|key| Some((*key, table.get(key)?)));
    let Some((key, node)) = given.next() else {
        return Ok(None);
    };
    if let Some((_, second)) = given.next() {
        let problem = format!("the map also has `{key}`; keep one of the two");
        return Err(second.citation.error(problem));
    }
    let source = match key {
        "rows" => Source::Rows(node.names()?.join("\n")),
        "file" => {
            let names = |key| table.read(key, |node| Ok(node.names()?.join(",")));
            let options = LoadOptions {
                walls: names("walls")?,
                water: names("water")?,
                cover: names("cover")?,
                level: table.read("level", |node| node.text().map(String::from))?,
                spawns: spawns.iter().map(|rule| rule.key.clone()).collect(),
            };
            let folder = node.citation.file().and_then(Path::parent);
            let path = folder.unwrap_or(Path::new("")).join(node.text()?);
            Source::File(path, options)
        }
        _ => Source::Dungeon {
            floor_tiles: node.whole(limits::DUNGEON_FLOOR as u64)? as usize,
        },
    };
    Ok(Some((source, node.citation.clone())))
}

pub(super) fn require_on_map(walls: &Walls, tile: TilePos, citation: &Citation) -> Result<()> {
    if walls.contains(tile) {
        return Ok(());
    }
    let (width, height) = (walls.width(), walls.height());
    Err(citation.error(format_args!(
        "is outside the map, where all is wall; the map is {width} x {height} tiles"
    )))
}

pub(super) fn require_floor(walls: &Walls, tile: TilePos, citation: &Citation) -> Result<()> {
    require_on_map(walls, tile, citation)?;
    if !walls.is_wall(tile) {
        return Ok(());
    }
    let nearest = walls
        .floor()
        .min_by_key(|floor| floor.distance_squared(tile));
    let advice =
        nearest.map(|tile| format!("; the nearest floor is {}", Point::centre(tile).to_dvec2()));
    Err(citation.error(format_args!("is in a wall{}", advice.unwrap_or_default())))
}
