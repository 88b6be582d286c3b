//! LDtk projects and their level files.

mod layers;
mod model;

use serde::Deserialize;

use self::model::{Definitions, Layer, Level, Project, SAVE_AGAIN};
use super::drawing::same;
use super::links::Links;
use super::markup;
use crate::level::LoadOptions;
use crate::level::read::choice::{list, quote};
use crate::level::read::reading::Reading;
use crate::{Error, Result};

pub fn read_project(text: &str, links: &mut Links, options: &LoadOptions) -> Result<Reading> {
    let project = parse_project(text)?;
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
pub fn read_level(text: &str, links: &mut Links, options: &LoadOptions) -> Result<Reading> {
    let project = links.ldtk_project();
    let project = project
        .map(|link| links.open(&link, parse_project))
        .transpose()?;
    let definitions = project.map(|project| project.defs).unwrap_or_default();
    markup::json::<Level>(text)?.walls(&definitions, options)
}

/// A project from before 1.0 is read if it happens to have today's shape.
fn parse_project(text: &str) -> Result<Project> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Header {
        json_version: String,
    }
    markup::json(text).map_err(|error| match markup::json(text) {
        Ok(Header { json_version }) if json_version.starts_with("0.") => {
            let version = quote(&json_version);
            Error::invalid(format!("the file is from LDtk {version}: {SAVE_AGAIN}"))
        }
        _ => error,
    })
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
        read_layers(layers, definitions, options)
            .map_err(|error| error.at(format!("level {}", quote(&self.identifier))))
    }
}

/// A tile is a cell of the finest layer that has walls. Entities need no grid.
fn read_layers(all: &[Layer], definitions: &Definitions, options: &LoadOptions) -> Result<Reading> {
    let finest = |is_used: &dyn Fn(usize) -> bool| -> Result<&Layer> {
        let ranked = all.iter().enumerate();
        let best = ranked.min_by_key(|(at, it)| (it.has_entities(), !is_used(*at), it.grid_size));
        Ok(best.ok_or_else(|| Error::invalid("it has no layers"))?.1)
    };
    let guess = finest(&|_| true)?;
    let mut drawing = layers::draw(all, definitions, guess)?;
    let is_used = drawing.layers_in_use(options)?;
    let base = finest(&|layer| is_used[layer])?;
    if base.grid_size != guess.grid_size {
        drawing = layers::draw(all, definitions, base)?;
    }
    let mut reading = drawing.read(options)?;
    if all
        .iter()
        .any(|it| !it.has_entities() && it.grid_size != base.grid_size)
    {
        let name = quote(&base.name);
        let note = format!("the layers have different grids: a tile is a cell of layer {name}");
        reading.notes.push(note);
    }
    Ok(reading)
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
    let is_named =
        |(name, level): &&(String, &Level)| same(choice, name) || same(choice, &level.identifier);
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
                list(levels.iter().map(|level| &level.0))
            ))
        }),
        ref several => Err(Error::invalid(format!(
            "several levels are named {}: choose among {}",
            quote(choice),
            list(several.iter().map(|level| &level.0))
        ))),
    }
}
