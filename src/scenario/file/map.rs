//! The `[map]` table.

use std::path::{Path, PathBuf};

use super::crowd::Crowd;
use super::read::Table;
use super::spawns::{self, Rule, Spawns};
use super::terrains::Parts;
use super::tree::{Citation, Node};
use crate::base::Parallelism;
use crate::grid::{Point, TilePos, Walls};
use crate::{Error, Kind, Level, LoadOptions, Result, limits};

/// The keys that say where the walls come from. A map has at most one.
pub const SOURCE_KEYS: [&str; 3] = ["rows", "file", "floor_tiles"];

/// The keys that work on a drawn level, from `rows` or a `file`.
const CHOICE_KEYS: [&str; 5] = ["walls", "water", "cover", "level", "repeat"];

/// The floor of a dungeon in TinyKeep.
const DEFAULT_FLOOR: usize = 3_000;

/// Reads the level file that a map names.
pub type Loader<'a> = dyn FnMut(&Path, &LoadOptions) -> Result<Level> + Send + 'a;

/// How to get the level.
#[derive(Clone, Debug, Default)]
pub struct Map {
    source: Option<(Source, Citation)>,
    options: LoadOptions,
    parts: Vec<Parts>,
    /// Whether copies of the level are laid side by side until they hold the crowd.
    pub repeats: bool,
    waypoints: Option<Vec<(Point, Citation)>>,
    spawns: Vec<Rule>,
}

#[derive(Clone, Debug)]
enum Source {
    Rows(String),
    File(PathBuf),
    Dungeon { floor_tiles: usize },
}

impl Map {
    pub(super) fn read(node: Option<&Node>, kinds: &[&str], parts: Vec<Parts>) -> Result<Self> {
        let known = [&SOURCE_KEYS[..], &CHOICE_KEYS, &["waypoints", "spawns"]].concat();
        let table = node.map(|node| node.table(&known)).transpose()?;
        let get = |key: &str| table.as_ref()?.get(key);
        let choices = CHOICE_KEYS.into_iter().filter_map(get);
        let mut choices =
            (choices.map(|it| &it.citation)).chain(parts.iter().map(|it| &it.citation));
        if let (Some(choice), None) = (choices.next(), get("file").or(get("rows"))) {
            let problem = "this needs a level file or `rows`, and the map has none: name the file";
            return Err(choice.error(problem));
        }
        let Some(table) = table else {
            return Ok(Self::default());
        };
        let waypoint = |node: &Node| Ok((node.point()?, node.citation.clone()));
        let spawns = (table.read("spawns", |node| spawns::read(node, kinds))?).unwrap_or_default();
        Ok(Self {
            source: read_source(&table)?,
            options: read_options(&table, &spawns, &parts)?,
            parts,
            repeats: table.read("repeat", Node::flag)?.unwrap_or(false),
            waypoints: table.read("waypoints", |_| table.each("waypoints", waypoint))?,
            spawns,
        })
    }

    /// The level file, if the walls come from one.
    pub fn file(&self) -> Option<&Path> {
        match &self.source {
            Some((Source::File(path), _)) => Some(path),
            _ => None,
        }
    }

    pub fn has_spawns(&self) -> bool {
        !self.spawns.is_empty()
    }

    /// The monsters and bots that the level's markers become.
    pub fn spawns(&self, level: &Level, kinds: &[Kind]) -> Result<Spawns> {
        Spawns::of(&self.spawns, level, kinds)
    }

    /// The floor that is to be generated, as a dungeon or as copies of a level.
    pub fn generated_floor(&self, crowd: Option<&Crowd>) -> usize {
        let wanted = crowd.and_then(|crowd| crowd.floor_wanted().ok()?);
        match &self.source {
            Some((Source::Dungeon { floor_tiles }, _)) => *floor_tiles,
            Some(_) => wanted.filter(|_| self.repeats).unwrap_or(0),
            None => wanted.unwrap_or(DEFAULT_FLOOR),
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
        let wanted = || Ok::<_, Error>(crowd.map(Crowd::floor_wanted).transpose()?.flatten());
        let mut level = match &self.source {
            Some((Source::Rows(rows), citation)) => Level::from_text_with(rows, &self.options)
                .map_err(|error| self.locate(error.at("in map.rows"), citation))?,
            Some((Source::File(path), citation)) => {
                load(path, &self.options).map_err(|error| self.locate(error, citation))?
            }
            Some((Source::Dungeon { floor_tiles }, citation)) => {
                Level::dungeon_with(seed, *floor_tiles, parallelism)
                    .map_err(|e| citation.blame(e))?
            }
            None => Level::dungeon_with(seed, wanted()?.unwrap_or(DEFAULT_FLOOR), parallelism)?,
        };
        if self.repeats
            && let Some((floor, crowd)) = wanted()?.zip(crowd)
        {
            let repeated = level.repeated(floor);
            level = repeated.map_err(|error| crowd.citation.locate(error.at("map.repeat")))?;
        }
        let Some(waypoints) = &self.waypoints else {
            return Ok(level);
        };
        for (point, citation) in waypoints {
            require_floor(&level.walls, point.tile(), citation)?;
        }
        level.with_goals(waypoints.iter().map(|(point, _)| *point).collect())
    }

    /// Puts a reader's error at the `tiles` of the terrain that it names, or else at the level.
    fn locate(&self, error: Error, source: &Citation) -> Error {
        let message = error.to_string();
        let is_named = |it: &&Parts| message.contains(&format!("--terrain {}=", it.terrain));
        match self.parts.iter().find(is_named) {
            Some(parts) => parts.citation.blame(error),
            None => source.locate(error),
        }
    }
}

fn read_options(table: &Table, spawns: &[Rule], parts: &[Parts]) -> Result<LoadOptions> {
    if let (Some(level), None) = (table.get("level"), table.get("file")) {
        return Err(level.citation.error("`rows` are one level: leave this out"));
    }
    let names = |key| table.read(key, |node| Ok(node.names()?.join(",")));
    let mut options = LoadOptions {
        walls: names("walls")?,
        water: names("water")?,
        cover: names("cover")?,
        level: table.read("level", |node| node.text().map(String::from))?,
        spawns: spawns.iter().map(|rule| rule.key.clone()).collect(),
        terrains: Vec::new(),
    };
    for parts in parts {
        let added = options.add_terrain(&parts.terrain, parts.like, &parts.names);
        added.map_err(|error| parts.citation.blame(error))?;
    }
    Ok(options)
}

fn read_source(table: &Table) -> Result<Option<(Source, Citation)>> {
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
            let folder = node.citation.file().and_then(Path::parent);
            Source::File(folder.unwrap_or(Path::new("")).join(node.text()?))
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
