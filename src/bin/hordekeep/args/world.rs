//! The options that say what is simulated.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use hordekeep::{Level, Scenario, Simulation, Tile};

use super::values::terrain;
use super::{ExecArgs, count, setting};
use crate::measure::memory;
use crate::{limits, output};

/// What is simulated.
#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "What is simulated")]
pub struct WorldArgs {
    /// A built-in scenario's name, or a .toml file [default: horde; demo for pictures]
    #[arg(help_heading = "Arguments")]
    scenario: Option<PathBuf>,
    /// Monsters spread at random: 2500, 10k, 1m
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = count(0..=limits::MONSTERS as u32))]
    pub monsters: Option<u32>,
    /// Bot players
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = count(0..=limits::PLAYERS as u32))]
    players: Option<u32>,
    /// The seed of the dungeon and of every random choice
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Timed ticks
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = count(0..=limits::TICKS))]
    ticks: Option<u32>,
    /// Untimed ticks before them
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = count(0..=limits::TICKS))]
    warmup: Option<u32>,
    /// A level file: plain text, Moving AI, Tiled, LDtk, PNG or PGM
    #[arg(long, value_name = "FILE")]
    map: Option<String>,
    #[command(flatten)]
    choices: LevelChoices,
    /// Any key of a scenario file, such as kind.skeleton.sight=20
    #[arg(long, value_name = "KEY=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,
}

/// What a level file leaves open.
#[derive(clap::Args, Clone, Default)]
pub struct LevelChoices {
    /// What is wall in the level: layers, properties, values, characters or colours, with commas. +NAME and -NAME amend what is found
    #[arg(long, value_name = "NAMES", allow_hyphen_values = true)]
    walls: Option<String>,
    /// What is water, which stops bodies and not sight, named as for --walls
    #[arg(long, value_name = "NAMES", allow_hyphen_values = true)]
    water: Option<String>,
    /// What is cover, which stops sight and not bodies, named as for --walls
    #[arg(long, value_name = "NAMES", allow_hyphen_values = true)]
    cover: Option<String>,
    /// What is a terrain, named as for --walls. A scenario's keys say what it does, such as terrain.NAME.speed=0.4 or terrain.NAME.like=wall
    #[arg(long, value_name = "NAME=PARTS", value_parser = terrain)]
    terrain: Vec<[String; 3]>,
    /// The level of an LDtk project, by name or by number from 0
    #[arg(long, value_name = "LEVEL")]
    level: Option<String>,
}

impl LevelChoices {
    /// Loads a level file with no scenario, and passes on what its reader had to say.
    pub fn load(&self, path: &Path) -> Result<Level> {
        let mut options = hordekeep::LoadOptions::default();
        (options.walls, options.level) = (self.walls.clone(), self.level.clone());
        (options.water, options.cover) = (self.water.clone(), self.cover.clone());
        for [_, name, parts] in &self.terrain {
            ensure!(
                ["floor", "wall", "water", "cover"].contains(&name.as_str()),
                "--terrain {name}={parts}: this command reads no scenario, so nothing says what \
                 {name} stops; name its parts with --walls, --water or --cover, or leave it out"
            );
            options.add_terrain(name, Tile::Floor, parts)?;
        }
        let level = Level::load_with(path, &options)?;
        output::tell_remarks(level.notes(), level.warnings());
        Ok(level)
    }
}

impl WorldArgs {
    /// The scenario that was named, or else the built-in `default`, with the options applied.
    pub fn scenario(&self, default: &str) -> Result<Scenario> {
        self.refuse_conflicts()?;
        let base = open_scenario(self.scenario.as_deref().unwrap_or(Path::new(default)))?;
        let scenario = base.with(self.settings());
        scenario.context("on the command line")
    }

    /// Refuses an output that is another output, the scenario's file, its map's file, or a file that
    /// the map links to.
    pub fn refuse_clashes(
        &self,
        scenario: &Scenario,
        outputs: &[(&str, Option<&Path>)],
    ) -> Result<()> {
        let map = scenario.map_file();
        output::refuse_clashes(&[("scenario", self.scenario_file()), ("map", map)], outputs)?;
        // Only reading the map shows its links, and a map in a pipe can be read only once.
        let is_file = |path: Option<&Path>| path.is_some_and(Path::is_file);
        if is_file(map) && outputs.iter().any(|(_, path)| is_file(*path)) {
            for linked in scenario.level()?.linked_files() {
                output::refuse_clashes(&[("map's linked", Some(linked))], outputs)?;
            }
        }
        Ok(())
    }

    /// The file that was named in place of a built-in scenario.
    pub fn scenario_file(&self) -> Option<&Path> {
        let is_file = |name: &&Path| Scenario::built_in(&name.to_string_lossy()).is_err();
        self.scenario.as_deref().filter(is_file)
    }

    /// These options with those of `other`, which win where both choose the same thing.
    pub fn overridden_by(&self, other: &Self) -> Self {
        let is_open = |key: &str| {
            other
                .settings()
                .all(|(own, _)| subject(own) != subject(key))
        };
        let kept = self.settings().filter(|(key, _)| is_open(key));
        let settings = kept.chain(other.settings());
        Self {
            scenario: self.scenario.clone(),
            set: settings.map(|(key, value)| (key.into(), value)).collect(),
            ..Self::default()
        }
    }

    /// These options, with more of `--set`.
    pub fn with(&self, settings: &[(String, String)]) -> Self {
        let mut more = self.clone();
        more.set.extend_from_slice(settings);
        more
    }

    /// The arguments that give another process these options.
    pub fn words(&self) -> Result<Vec<String>> {
        let settings = self.settings();
        let mut words: Vec<_> =
            (settings.map(|(key, value)| format!("--set={key}={value}"))).collect();
        if let Some(path) = &self.scenario {
            let name = path.to_str();
            let name =
                name.with_context(|| format!("{}: the name must be UTF-8", path.display()))?;
            words.extend(["--".into(), name.into()]);
        }
        Ok(words)
    }

    /// Of two options that choose the same thing, one could not take effect.
    fn refuse_conflicts(&self) -> Result<()> {
        let mut chosen = BTreeMap::new();
        for (key, value) in self.settings() {
            let setting = format!("{key} = {value}");
            if let Some(earlier) = chosen.insert(subject(key), setting.clone()) {
                ensure!(
                    earlier == setting,
                    "the command line gives both {earlier} and {setting}; keep one of the two"
                );
            }
        }
        Ok(())
    }

    /// Whether `--set` gives this key.
    pub fn sets(&self, key: &str) -> bool {
        self.set.iter().any(|(given, _)| given == key)
    }

    /// Whether any option gives this key.
    pub fn chooses(&self, key: &str) -> bool {
        self.settings().any(|(given, _)| given == key)
    }

    pub fn names_a_scenario(&self) -> bool {
        self.scenario.is_some()
    }

    /// Whether anything but the length of the run was chosen.
    pub fn describes_a_world(&self) -> bool {
        let is_length = |key: &str| ["ticks", "warmup"].contains(&key);
        self.scenario.is_some() || self.settings().any(|(key, _)| !is_length(key))
    }

    /// The untimed and the timed ticks, where the options choose them.
    pub fn length(&self) -> Result<(Option<u32>, Option<u32>)> {
        let scenario = self.scenario("horde")?;
        let chosen = |key, ticks| self.chooses(key).then_some(ticks);
        Ok((
            chosen("warmup", scenario.warmup()),
            chosen("ticks", scenario.ticks()),
        ))
    }

    /// Each option as the scenario key that it stands for.
    fn settings(&self) -> impl Iterator<Item = (&str, String)> {
        let number = |value: Option<u32>| value.map(|value| value.to_string());
        // JSON's strings are TOML's too.
        let text =
            |value: &Option<String>| value.as_deref().map(|v| serde_json::json!(v).to_string());
        let options = [
            ("crowd.monsters", number(self.monsters)),
            ("crowd.players", number(self.players)),
            ("seed", self.seed.map(|seed| seed.to_string())),
            ("ticks", number(self.ticks)),
            ("warmup", number(self.warmup)),
            ("map.file", text(&self.map)),
            ("map.walls", text(&self.choices.walls)),
            ("map.water", text(&self.choices.water)),
            ("map.cover", text(&self.choices.cover)),
            ("map.level", text(&self.choices.level)),
        ];
        let set = self
            .set
            .iter()
            .map(|(key, value)| (key.as_str(), value.clone()));
        let terrains = self.choices.terrain.iter();
        let terrains =
            terrains.map(|[key, _, parts]| (&**key, serde_json::json!(parts).to_string()));
        set.chain(terrains).chain(
            options
                .into_iter()
                .filter_map(|(key, value)| Some((key, value?))),
        )
    }
}

/// What a scenario key chooses. Several choose the map.
fn subject(key: &str) -> &str {
    match key {
        "map.rows" | "map.file" | "map.floor_tiles" => "the map",
        key => key,
    }
}

/// Sets a scenario up, and passes on what there was to say about it.
pub fn set_up(scenario: &Scenario, execution: &ExecArgs) -> Result<Simulation> {
    let simulation = memory::set_up(scenario, execution.execution()?)?;
    output::tell_remarks(simulation.notes(), simulation.warnings());
    Ok(simulation)
}

/// A built-in name wins over a file of the same name, which `./name` still reaches.
fn open_scenario(name: &Path) -> Result<Scenario> {
    let is_word = name.extension().is_none() && name.components().count() == 1;
    let built_in = Scenario::built_in(&name.to_string_lossy());
    if built_in.is_ok() || (is_word && !name.is_file()) {
        return Ok(built_in?);
    }
    let extension = name.extension().unwrap_or_default().to_ascii_lowercase();
    let is_map = ["map", "json", "tmx", "tmj", "ldtk", "png", "pgm"]
        .iter()
        .any(|known| extension == *known);
    match Scenario::load(name) {
        Err(error) if is_map => bail!("{error}. If this is a level, give it with --map"),
        loaded => Ok(loaded?),
    }
}
