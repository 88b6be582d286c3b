//! Scenarios: files that describe a workload, and the simulation that plays one out.

mod area;
mod battle;
mod bot;
mod churn;
mod commands;
mod damage;
mod director;
mod file;
pub mod footprint;
mod scatter;
mod script;
mod setup;
mod simulation;
#[cfg(test)]
mod tests;
mod workload;

use std::path::Path;

pub use simulation::Simulation;

use self::file::{Loader, Node, Outline, unknown};
use crate::base::Parallelism;
use crate::base::text::{read_text, tidy_text};
use crate::{Config, Error, Level, Result, limits};

macro_rules! built_in {
    ($($name:literal),+) => {
        [$(($name, include_str!(concat!("built_in/", $name, ".toml")))),+]
    };
}

const BUILT_IN: &[(&str, &str)] = &built_in!(
    "horde",
    "patrol",
    "chase",
    "pileup",
    "pathstorm",
    "churn",
    "war",
    "siege",
    "battle",
    "fortress",
    "demo"
);

/// A checked scenario file: a level, terrains, kinds, a crowd, and scripted players, doors and noises.
/// A [`Simulation`] plays it.
///
/// ```
/// let scenario = hordekeep::Scenario::built_in("horde")?
///     .with([("crowd.monsters", "2k"), ("kind.skeleton.sight", "20")])?;
/// assert_eq!((scenario.warmup(), scenario.ticks()), (300, 600));
/// # Ok::<(), hordekeep::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scenario {
    name: String,
    is_built_in: bool,
    root: Node,
    outline: Outline,
}

impl Scenario {
    /// The name and the text of each built-in scenario.
    pub fn built_in_files() -> impl Iterator<Item = (&'static str, &'static str)> {
        BUILT_IN.iter().copied()
    }

    /// The built-in scenario of this name.
    ///
    /// # Errors
    /// If there is none.
    pub fn built_in(name: &str) -> Result<Self> {
        let Some((_, text)) = BUILT_IN.iter().find(|(known, _)| *known == name) else {
            let names: Vec<&str> = BUILT_IN.iter().map(|(name, _)| *name).collect();
            return Err(Error::invalid(unknown("scenario", name, &names)));
        };
        Ok(Self {
            is_built_in: true,
            ..Self::parse(name, text)?
        })
    }

    /// Reads a scenario file. Its map file, if any, is read when the level is needed.
    ///
    /// # Errors
    /// If the file is unreadable, or as for [`Scenario::parse`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::parse(path, &read_text(path, limits::SCENARIO_FILE_BYTES)?)
    }

    /// Reads the text of a scenario as if it were the file at `path`, which gives the scenario
    /// its name and is where a relative `map.file` starts from.
    ///
    /// # Errors
    /// If the text is not TOML, or has an unknown key or a value that is out of range.
    pub fn parse(path: impl AsRef<Path>, text: &str) -> Result<Self> {
        let path = path.as_ref();
        let root = Node::parse_file(path, &tidy_text(text))?;
        Ok(Self {
            name: path
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into(),
            is_built_in: false,
            outline: Outline::read(&root)?,
            root,
        })
    }

    /// This scenario with some keys changed. A key is dotted, as in `kind.imp.sight` or
    /// `monster[0].facing`, and a value is TOML or else plain text.
    ///
    /// A built-in scenario that is given a `map.file` and no `crowd.monsters` gets as many
    /// monsters as suit that map's floor, and its terrains no longer name `tiles`. A built-in dungeon of a set size grows to hold more
    /// monsters.
    ///
    /// # Errors
    /// If the scenario is not valid once all the changes are made.
    pub fn with<K: AsRef<str>, V: AsRef<str>>(
        &self,
        settings: impl IntoIterator<Item = (K, V)>,
    ) -> Result<Self> {
        let mut root = self.root.clone();
        for (key, value) in settings {
            root.set(key.as_ref(), value.as_ref())?;
        }
        let find = |table, key| root.find(table)?.find(key);
        let count_is_ours = find("crowd", "monsters").is_some_and(|n| n.citation.file().is_some());
        if self.is_built_in && count_is_ours && find("map", "file").is_some() {
            root.unset("crowd", "monsters");
        }
        if self.is_built_in {
            let source = ["file", "floor_tiles"].map(|key| root.find("map")?.find(key));
            if source.iter().any(Option::is_some) {
                root.forget_the_drawing();
            }
            make_room(&mut root)?;
        }
        Ok(Self {
            name: self.name.clone(),
            is_built_in: self.is_built_in,
            outline: Outline::read(&root)?,
            root,
        })
    }

    /// The built-in name, or the file's name without its extension.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The seed, the kinds and the terrains of its world.
    ///
    /// ```
    /// let scenario = hordekeep::Scenario::parse("bog.toml", "terrain.mud.speed = 0.5")?;
    /// assert_eq!(scenario.config().terrains[0].speed, 0.5);
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    pub fn config(&self) -> &Config {
        &self.outline.config
    }

    /// How many ticks to step before measuring.
    pub fn warmup(&self) -> u32 {
        self.outline.warmup
    }

    /// How many ticks to measure.
    pub fn ticks(&self) -> u32 {
        self.outline.ticks
    }

    /// The level file that it names, if its walls come from one.
    pub fn map_file(&self) -> Option<&Path> {
        self.outline.map.file()
    }

    /// How many monsters its `[crowd]` has, or `None` if the level's floor decides. Without a crowd
    /// it is 0.
    ///
    /// ```
    /// # use hordekeep::Scenario;
    /// let scenario = Scenario::built_in("horde")?.with([("crowd.monsters", "2.5k")])?;
    /// let others = scenario.placed_monsters() + scenario.marked_monsters()?;
    /// assert_eq!((scenario.crowd_monsters(), others), (Some(2_500), 0));
    /// assert_eq!(scenario.map_file(), None);
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    pub fn crowd_monsters(&self) -> Option<usize> {
        match &self.outline.crowd {
            Some(crowd) => crowd.monsters.map(|count| count as usize),
            None => Some(0),
        }
    }

    /// How many `[[monster]]` tables it has.
    pub fn placed_monsters(&self) -> usize {
        self.outline.scene.monsters.len()
    }

    /// How many of the level's markers `map.spawns` makes monsters of. With that key, this loads the
    /// level.
    ///
    /// # Errors
    /// As for [`Scenario::level`], and if the level lacks a marker that is named.
    pub fn marked_monsters(&self) -> Result<usize> {
        match &self.outline.map {
            map if map.has_spawns() => Ok(map
                .spawns(&self.level()?, &self.config().kinds)?
                .monsters
                .len()),
            _ => Ok(0),
        }
    }

    /// The most monsters that a `[crowd]` may have on this much floor.
    ///
    /// ```
    /// assert!(hordekeep::Scenario::largest_crowd(1_000) >= 200_000);
    /// ```
    pub fn largest_crowd(floor_tiles: usize) -> usize {
        file::largest_crowd(floor_tiles)
    }

    /// Reads a count as a scenario's keys do: `2500`, `2_500`, `2.5k`, `1m`.
    ///
    /// ```
    /// assert_eq!(hordekeep::Scenario::parse_count("2.5k"), Some(2_500));
    /// ```
    pub fn parse_count(text: &str) -> Option<u64> {
        file::parse_count(text)
    }

    /// Loads or generates the scenario's level.
    ///
    /// # Errors
    /// If the map is unreadable or too large, or a waypoint is not on its floor.
    pub fn level(&self) -> Result<Level> {
        self.level_with(
            &mut |path, options| Level::load_with(path, options),
            Parallelism::CurrentPool,
        )
    }

    fn level_with(&self, load: &mut Loader, parallelism: Parallelism) -> Result<Level> {
        let Outline {
            map, config, crowd, ..
        } = &self.outline;
        map.level(config.seed, crowd.as_ref(), load, parallelism)
    }
}

/// Enlarges a dungeon whose size the file sets, if its crowd has outgrown it.
fn make_room(root: &mut Node) -> Result<()> {
    const LEAST_FLOOR_PER_MONSTER: u64 = 8;
    let find = |table, key| root.find(table)?.find(key);
    let floor = find("map", "floor_tiles").filter(|floor| floor.citation.file().is_some());
    let count = |node: Option<&Node>| node?.whole(limits::MONSTERS as u64).ok();
    let wanted = count(find("crowd", "monsters")).map(|count| count * LEAST_FLOOR_PER_MONSTER);
    match (count(floor), wanted) {
        (Some(floor), Some(wanted)) if wanted > floor => {
            root.set("map.floor_tiles", &wanted.to_string())
        }
        _ => Ok(()),
    }
}
