//! LDtk projects and their level files.

mod walls;

use serde::Deserialize;

use super::super::quote;
use super::{Links, LoadOptions, Reading, markup, names};
use crate::base::text::read_text;
use crate::{Error, Result, limits};

#[derive(Deserialize)]
struct Project {
    defs: Definitions,
    #[serde(default)]
    levels: Vec<Level>,
    #[serde(default)]
    worlds: Vec<World>,
}

#[derive(Default, Deserialize)]
struct Definitions {
    layers: Vec<LayerDefinition>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LayerDefinition {
    identifier: String,
    #[serde(default)]
    int_grid_values: Vec<Value>,
}

/// One of the numbers that an IntGrid layer may hold.
#[derive(Deserialize)]
struct Value {
    value: u32,
    identifier: Option<String>,
}

#[derive(Deserialize)]
struct World {
    identifier: String,
    levels: Vec<Level>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Level {
    identifier: String,
    external_rel_path: Option<String>,
    layer_instances: Option<Vec<Layer>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Layer {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__type")]
    kind: String,
    #[serde(rename = "__cWid")]
    width: usize,
    #[serde(rename = "__cHei")]
    height: usize,
    #[serde(rename = "__gridSize")]
    grid_size: std::num::NonZeroU16,
    #[serde(default)]
    int_grid_csv: Vec<u32>,
    #[serde(default)]
    grid_tiles: Vec<PlacedTile>,
    #[serde(default)]
    auto_layer_tiles: Vec<PlacedTile>,
}

#[derive(Deserialize)]
struct PlacedTile {
    px: [i32; 2],
}

pub fn read_project(text: &str, links: &mut Links, options: &LoadOptions) -> Result<Reading> {
    let project: Project = markup::json(text)?;
    let levels = project.levels();
    let (name, level) = choose(&levels, options.level.as_deref())?;
    let walls_of = |level: &Level| level.walls(&project.defs, options);
    let mut reading = match (&level.layer_instances, &level.external_rel_path) {
        (None, Some(link)) => links.open(link, |text| walls_of(&markup::json(text)?))?,
        _ => walls_of(level)?,
    };
    let note = format!("level: {} (the project has {})", quote(name), levels.len());
    reading.notes.insert(0, note);
    Ok(reading)
}

/// Reads a `.ldtkl` file, whose values have names only in its project.
pub fn read_level(text: &str, links: &Links, options: &LoadOptions) -> Result<Reading> {
    let definitions = match links.ldtk_project() {
        Some(path) => {
            let project = markup::json::<Project>(&read_text(&path, limits::LEVEL_FILE_BYTES)?);
            project.map_err(|error| error.at(path.display()))?.defs
        }
        None => Definitions::default(),
    };
    markup::json::<Level>(text)?.walls(&definitions, options)
}

impl Project {
    /// Every level, named `World/Level` where the project has worlds.
    fn levels(&self) -> Vec<(String, &Level)> {
        let loose = self
            .levels
            .iter()
            .map(|level| (level.identifier.clone(), level));
        let in_worlds = self.worlds.iter().flat_map(|world| {
            let levels = world.levels.iter();
            levels.map(move |level| {
                (
                    format!("{:.256}/{}", world.identifier, level.identifier),
                    level,
                )
            })
        });
        loose.chain(in_worlds).collect()
    }
}

impl Level {
    fn walls(&self, definitions: &Definitions, options: &LoadOptions) -> Result<Reading> {
        let layers = self.layer_instances.as_deref().unwrap_or_default();
        walls::find(layers, definitions, options.walls.as_deref())
            .map_err(|error| error.at(format!("level {}", quote(&self.identifier))))
    }
}

fn choose<'a>(
    levels: &'a [(String, &'a Level)],
    choice: Option<&str>,
) -> Result<&'a (String, &'a Level)> {
    let Some(choice) = choice else {
        return levels
            .first()
            .ok_or_else(|| Error::invalid("the project has no levels"));
    };
    let is_named = |(name, level): &&(String, &Level)| {
        names::same(choice, name) || names::same(choice, &level.identifier)
    };
    let numbered = choice
        .trim()
        .parse()
        .ok()
        .and_then(|index: usize| levels.get(index));
    match levels.iter().filter(is_named).collect::<Vec<_>>()[..] {
        [level] => Ok(level),
        [] => numbered.ok_or_else(|| {
            Error::invalid(format!(
                "no level {}: give a number from 0, or one of {}",
                quote(choice),
                names::list(levels.iter().map(|level| &level.0))
            ))
        }),
        ref several => Err(Error::invalid(format!(
            "several levels are named {}: choose among {}",
            quote(choice),
            names::list(several.iter().map(|level| &level.0))
        ))),
    }
}
