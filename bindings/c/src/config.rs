//! Settings by key. Those of kinds and terrains go through the engine's tables, so a new key needs nothing here.

use std::collections::BTreeMap;
use std::ffi::c_char;
use std::mem::MaybeUninit;

use hordekeep::internals::{Domain, KIND_KEYS, Key, TERRAIN_KEYS, Value};
use hordekeep::{Config, Kind, LoadOptions, Terrain, limits};

use crate::boundary::{Fault, Outcome, array, create, give, given, guard, hk_status, text};

const KEYS: &str = "trail_life, kind.NAME.KEY, terrain.NAME.KEY, and map.walls, map.water, map.cover, map.level and map.spawns";

/// What is simulated besides the level, and how level files are read.
#[derive(Default)]
pub struct hk_config {
    pub world: Config,
    map: LoadOptions,
    /// The parts of a file that each terrain is, by the terrain's place in the config.
    parts: BTreeMap<usize, String>,
}

impl From<Config> for hk_config {
    fn from(world: Config) -> Self {
        Self {
            world,
            ..Self::default()
        }
    }
}

impl hk_config {
    pub fn load_options(&self) -> Outcome<LoadOptions> {
        let mut options = self.map.clone();
        for (&place, parts) in &self.parts {
            let terrain = &self.world.terrains[place];
            options.add_terrain(&terrain.name, terrain.like, parts)?;
        }
        Ok(options)
    }

    pub fn kind(&self, name: &str) -> Outcome<&Kind> {
        Ok(&self.world.kinds[self.kind_place(name)?])
    }

    fn kind_place(&self, name: &str) -> Outcome<usize> {
        place("kind", self.world.kinds.iter().map(|it| &*it.name), name)
    }

    fn terrain_place(&self, name: &str) -> Outcome<usize> {
        let names = self.world.terrains.iter().map(|it| &*it.name);
        place("added terrain", names, name)
    }

    fn set(&mut self, path: &str, value: Value) -> Outcome {
        match (split(path), value) {
            (["kind", name, key], value) => {
                let (place, key) = (self.kind_place(name)?, find(KIND_KEYS, key)?);
                set_key(&mut self.world.kinds[place], key, value)?;
            }
            (["terrain", name, "tiles"], value) => {
                self.parts.insert(self.terrain_place(name)?, word(value)?);
            }
            (["terrain", name, key], value) => {
                let (place, key) = (self.terrain_place(name)?, find(TERRAIN_KEYS, key)?);
                set_key(&mut self.world.terrains[place], key, value)?;
            }
            (["trail_life", "", ""], value) => self.world.trail_life = trail_life(value)?,
            (["map", "", "walls"], value) => self.map.walls = Some(word(value)?),
            (["map", "", "water"], value) => self.map.water = Some(word(value)?),
            (["map", "", "cover"], value) => self.map.cover = Some(word(value)?),
            (["map", "", "level"], value) => self.map.level = Some(word(value)?),
            (["map", "", "spawns"], Value::Words(Some(names))) => self.map.spawns = names,
            (["map", "", "spawns"], _) => return Err(Fault::invalid("must be a list of words")),
            _ => return Err(Fault::invalid(format_args!("the keys are {KEYS}"))),
        }
        Ok(())
    }

    fn number(&self, path: &str) -> Outcome<f32> {
        let Config {
            kinds, terrains, ..
        } = &self.world;
        let value = match split(path) {
            ["kind", name, key] => (find(KIND_KEYS, key)?.get)(&kinds[self.kind_place(name)?]),
            ["terrain", name, key] => {
                (find(TERRAIN_KEYS, key)?.get)(&terrains[self.terrain_place(name)?])
            }
            ["trail_life", "", ""] => return Ok(self.world.trail_life),
            _ => return Err(Fault::invalid("no number has this key")),
        };
        let Value::Number(number) = value else {
            return Err(Fault::invalid(format_args!("{value} is not a number")));
        };
        Ok(number)
    }
}

/// The first part of a path, the last, and the name between them, which may have dots of its own.
fn split(path: &str) -> [&str; 3] {
    let (table, rest) = path.split_once('.').unwrap_or((path, ""));
    let (name, key) = rest.rsplit_once('.').unwrap_or(("", rest));
    [table, name, key]
}

/// Where a name is in a list. The error gives the list.
pub fn place<'a>(
    noun: &str,
    names: impl Iterator<Item = &'a str> + Clone,
    name: &str,
) -> Outcome<usize> {
    names.clone().position(|it| it == name).ok_or_else(|| {
        let names = Vec::from_iter(names);
        Fault::invalid(format_args!(
            "there is no {noun} {name:?}; the {noun}s are {names:?}"
        ))
    })
}

fn find<'a, T>(keys: &'a [Key<T>], name: &str) -> Outcome<&'a Key<T>> {
    Ok(&keys[place("key", keys.iter().map(|key| key.name), name)?])
}

/// Keys that depend on each other may be set in any order, so those are left for the world to check.
fn set_key<T: Clone>(owner: &mut T, key: &Key<T>, value: Value) -> Outcome {
    let mut changed = owner.clone();
    if (key.set)(&mut changed, value).is_none() {
        return Err(Fault::invalid(match key.domain {
            Domain::Flag => "must be a flag".into(),
            Domain::Number(..) => "must be a number".into(),
            Domain::Byte => "must be a whole number from 0 to 255".into(),
            Domain::Choice(words) => format!("must be one of the words {words:?}"),
            Domain::Faction => "must be a word".into(),
            Domain::Factions | Domain::Terrains => "must be a list of words".into(),
            Domain::ByTerrain(..) => "must be a table of numbers by terrain".into(),
        }));
    }
    if let Some(bad) = key.out_of_range(&changed) {
        return Err(Fault::invalid(bad.problem).at(bad.value));
    }
    *owner = changed;
    Ok(())
}

fn word(value: Value) -> Outcome<String> {
    let Value::Word(word) = value else {
        return Err(Fault::invalid("must be a word"));
    };
    Ok(word)
}

fn trail_life(value: Value) -> Outcome<f32> {
    let most = limits::TRAIL_LIFE;
    if let Value::Number(seconds) = value
        && (0.0..=most).contains(&seconds)
    {
        return Ok(seconds);
    }
    Err(Fault::invalid(format_args!("must be a number from 0 to {most}")).at(value))
}

/// # Safety
/// As for [`text`].
unsafe fn set(
    config: Option<&mut hk_config>,
    key: *const c_char,
    value: impl FnOnce() -> Outcome<Value>,
) -> hk_status {
    guard(|| {
        // SAFETY: the caller promises it.
        let (config, key) = (given("config", config)?, unsafe { text("key", key) }?);
        (value().and_then(|value| config.set(key, value))).map_err(|fault| fault.at(key))
    })
}

/// Makes a config with the kinds "skeleton", "imp" and "archer", and the seed 1.
#[unsafe(no_mangle)]
pub extern "C" fn hk_config_new(result: Option<&mut MaybeUninit<*mut hk_config>>) -> hk_status {
    create(result, || Ok(hk_config::default()))
}

/// Frees a config, unless it is NULL.
#[unsafe(no_mangle)]
pub extern "C" fn hk_config_free(config: Option<Box<hk_config>>) {
    drop(config);
}

/// Sets the number that decides every random choice.
#[unsafe(no_mangle)]
pub extern "C" fn hk_config_set_seed(config: Option<&mut hk_config>, seed: u64) -> hk_status {
    guard(|| given("config", config).map(|config| config.world.seed = seed))
}

/// Adds a kind, as a copy of the one that is called `like`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_config_add_kind(
    config: Option<&mut hk_config>,
    name: *const c_char,
    like: *const c_char,
) -> hk_status {
    guard(|| {
        // SAFETY: the rules for pointers.
        let (name, like) = unsafe { (text("name", name)?, text("like", like)?) };
        let config = given("config", config)?;
        let kind = config.kind(like)?.clone().named(name);
        if config.kind(name).is_ok() {
            return Err(Fault::invalid(format_args!("there is a kind {name:?}")));
        }
        config.world.kinds.push(kind);
        Ok(())
    })
}

/// Adds a terrain, which is plain floor until its keys are set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_config_add_terrain(
    config: Option<&mut hk_config>,
    name: *const c_char,
) -> hk_status {
    guard(|| {
        // SAFETY: the rules for pointers.
        let (config, name) = (given("config", config)?, unsafe { text("name", name) }?);
        if terrain_names(&config.world).any(|known| known == name) {
            return Err(Fault::invalid(format_args!("there is a terrain {name:?}")));
        }
        config.world.terrains.push(Terrain::new(name));
        Ok(())
    })
}

/// In the order of their ids.
pub fn terrain_names(config: &Config) -> impl Iterator<Item = &str> + Clone {
    let own = config.terrains.iter().map(|terrain| &*terrain.name);
    ["floor", "wall", "water", "cover"].into_iter().chain(own)
}

/// Sets a number, such as "kind.zombie.run_speed", "terrain.mud.speed" or "trail_life".
///
/// Keys are named as in a scenario file, and docs/behaviour.md lists those of kinds and terrains. A
/// value's type and range are checked at once, and how it fits with others when a world takes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_config_set_number(
    config: Option<&mut hk_config>,
    key: *const c_char,
    number: f32,
) -> hk_status {
    // SAFETY: the rules for pointers.
    unsafe { set(config, key, || Ok(Value::Number(number))) }
}

/// Sets a flag, such as "kind.zombie.roams".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_config_set_flag(
    config: Option<&mut hk_config>,
    key: *const c_char,
    flag: bool,
) -> hk_status {
    // SAFETY: the rules for pointers.
    unsafe { set(config, key, || Ok(Value::Flag(flag))) }
}

/// Sets a word, such as "kind.zombie.faction" or "terrain.gate.like".
///
/// "map.walls", "map.water", "map.cover" and "terrain.NAME.tiles" say which parts of a level file are
/// each, as docs/levels.md describes, with commas between names. "map.level" picks an LDtk level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_config_set_word(
    config: Option<&mut hk_config>,
    key: *const c_char,
    word: *const c_char,
) -> hk_status {
    // SAFETY: the rules for pointers.
    unsafe { set(config, key, || Ok(Value::Word(text("word", word)?.into()))) }
}

/// Sets a list of words, such as "kind.zombie.hunts". "map.spawns" lists the names in a level file
/// that are markers, and never wall.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_config_set_words(
    config: Option<&mut hk_config>,
    key: *const c_char,
    words: *const *const c_char,
    count: usize,
) -> hk_status {
    // SAFETY: the rules for pointers.
    unsafe { set(config, key, || Ok(Value::Words(Some(list(words, count)?)))) }
}

/// Sets a table with a number for each word, such as "kind.zombie.breaks".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_config_set_table(
    config: Option<&mut hk_config>,
    key: *const c_char,
    words: *const *const c_char,
    numbers: *const f32,
    count: usize,
) -> hk_status {
    let table = || {
        // SAFETY: the rules for pointers.
        let (words, numbers) = unsafe { (list(words, count)?, array("numbers", numbers, count)?) };
        let table = BTreeMap::from_iter(words.into_iter().zip(numbers.iter().copied()));
        if table.len() < count {
            return Err(Fault::invalid("a word is listed twice"));
        }
        Ok(Value::Table(table))
    };
    // SAFETY: the rules for pointers.
    unsafe { set(config, key, table) }
}

/// # Safety
/// As for [`array`], and for [`text`] of each item.
unsafe fn list(words: *const *const c_char, count: usize) -> Outcome<Vec<String>> {
    // SAFETY: the caller promises it.
    let word = |&word| Ok(unsafe { text("word", word) }?.into());
    // SAFETY: the caller promises it.
    let words = unsafe { array("words", words, count) }?;
    words.iter().map(word).collect()
}

/// Reads a number, such as "kind.imp.radius".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hk_config_get_number(
    config: Option<&hk_config>,
    key: *const c_char,
    result: Option<&mut MaybeUninit<f32>>,
) -> hk_status {
    give(result, || {
        // SAFETY: the rules for pointers.
        let (config, key) = (given("config", config)?, unsafe { text("key", key) }?);
        config.number(key).map_err(|fault| fault.at(key))
    })
}
