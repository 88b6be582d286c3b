//! Decides which tiles and layers of a Tiled map are its walls.

use std::collections::{BTreeMap, BTreeSet};

use super::model::{LayerKind, Tileset};
use super::sheets::Sheet;
use super::{Links, names, parse, quote, shapes, xml};
use crate::{Error, Result};

/// What is wall.
pub struct Marks {
    /// For each sheet, whether all of it is.
    pub sheets: Vec<bool>,
    /// The tiles that are, on any sheet.
    pub tiles: BTreeSet<u32>,
    pub description: String,
}

/// What the tilesets say of the tiles that the map uses.
#[derive(Default)]
struct Traits {
    /// The tiles that have each property with each value.
    flags: BTreeMap<(String, bool), BTreeSet<u32>>,
    shaped: BTreeSet<u32>,
}

pub fn find(
    sheets: &[Sheet],
    tilesets: &[Tileset],
    links: &mut Links,
    choice: Option<&str>,
) -> Result<Marks> {
    let mut traits = || {
        Traits::gather(sheets, tilesets, links).map_err(|error| {
            let layers = layer_names(sheets);
            let hint =
                format!("{error}; to do without this tileset, --walls can name layers ({layers})");
            Error::new(error.kind(), hint)
        })
    };
    let Some(choice) = choice else {
        return detected(sheets, &traits()?);
    };
    let is_layer = |part: &str| sheets.iter().any(|sheet| is_called(sheet, part, sheets));
    let (layers, properties): (Vec<_>, Vec<_>) = names::parts(choice, is_layer)
        .into_iter()
        .partition(|part| is_layer(part));
    let traits = if properties.is_empty() {
        Traits::default()
    } else {
        traits()?
    };
    let is_property = |part: &str| traits.properties().any(|name| names::same(part, name));
    if let Some(part) = properties.iter().find(|part| !is_property(part)) {
        let cause = format!("no layer or tile property {}", quote(part));
        return Err(undecided(&cause, sheets, &traits));
    }

    let by_layer = of_layers(sheets, |sheet| {
        layers.iter().any(|part| is_called(sheet, part, sheets))
    });
    let by_property = traits.marks(|name, value| {
        value != names::means_floor(name) && properties.iter().any(|part| names::same(part, name))
    });
    match (by_layer, by_property) {
        (
            Some(layers),
            Some(Marks {
                tiles, description, ..
            }),
        ) => Ok(Marks {
            description: format!("{}, and {description}", layers.description),
            tiles,
            ..layers
        }),
        (layers, tiles) => layers.or(tiles).ok_or_else(|| {
            undecided(
                &format!("{} holds no walls", quote(choice)),
                sheets,
                &traits,
            )
        }),
    }
}

fn detected(sheets: &[Sheet], traits: &Traits) -> Result<Marks> {
    let says_wall = |name: &str, value| match value {
        true => names::means_collision(name) || names::means_walls(name),
        false => names::means_floor(name) && !names::same("floor", name),
    };
    let shaped =
        || (!traits.shaped.is_empty()).then(|| of_tiles(traits.shaped.clone(), "collision shapes"));
    (traits.marks(says_wall))
        .or_else(|| of_layers(sheets, |sheet| sheet.collides))
        .or_else(shaped)
        .or_else(|| of_layers(sheets, |sheet| names::means_walls(&sheet.name)))
        .ok_or_else(|| undecided("cannot tell which tiles are walls", sheets, traits))
}

fn undecided(cause: &str, sheets: &[Sheet], traits: &Traits) -> Error {
    Error::invalid(format!(
        "{cause}: --walls can name layers ({}) and tile properties ({})",
        layer_names(sheets),
        names::list(traits.properties())
    ))
}

fn layer_names(sheets: &[Sheet]) -> String {
    names::list(sheets.iter().map(|sheet| &sheet.name))
}

/// Whether `typed` is the sheet's name, alone or behind its groups' as in `Upstairs/Walls`.
fn is_called(sheet: &Sheet, typed: &str, sheets: &[Sheet]) -> bool {
    let in_group = |((groups, name), group): ((&str, &str), usize)| {
        names::same(name, &sheet.name) && is_called(&sheets[group], groups, sheets)
    };
    names::same(typed, &sheet.name)
        || typed
            .rsplit_once('/')
            .zip(sheet.group)
            .is_some_and(in_group)
}

/// The layers that are meant or are in a group that is, unless they are all empty.
fn of_layers(sheets: &[Sheet], is_meant: impl Fn(&Sheet) -> bool) -> Option<Marks> {
    let mut marked = Vec::new();
    for sheet in sheets {
        marked.push(is_meant(sheet) || sheet.group.is_some_and(|group| marked[group]));
    }
    let layers = (sheets.iter().zip(&marked))
        .filter(|&(sheet, &marked)| marked && sheet.kind != LayerKind::Group)
        .map(|(sheet, _)| sheet);
    let has_content = |sheet: &Sheet| !sheet.objects.is_empty() || sheet.tiles().next().is_some();
    layers.clone().any(has_content).then(|| Marks {
        description: format!("layer {}", names::list(layers.map(|sheet| &sheet.name))),
        sheets: marked.clone(),
        tiles: BTreeSet::new(),
    })
}

fn of_tiles(tiles: BTreeSet<u32>, what: &str) -> Marks {
    Marks {
        sheets: Vec::new(),
        tiles,
        description: format!("tiles with {what}"),
    }
}

impl Traits {
    fn gather(sheets: &[Sheet], tilesets: &[Tileset], links: &mut Links) -> Result<Self> {
        let mut used = BTreeSet::new();
        used.extend(sheets.iter().flat_map(Sheet::tiles).map(|(_, tile)| tile));
        let firsts: BTreeSet<_> = tilesets.iter().map(|tileset| tileset.firstgid).collect();
        let mut traits = Self::default();
        for tileset in tilesets {
            let first = tileset.firstgid;
            let next = firsts.range(first..).nth(1).copied();
            let is_used = |tile: &u32| used.contains(tile) && next.is_none_or(|next| *tile < next);
            // A tileset that no cell uses need not exist.
            if !used.range(first..).next().is_some_and(is_used) {
                continue;
            }
            let open = |link| links.open(link, |text| parse(text, "tileset", xml::tileset));
            let outside = tileset.source.as_deref().map(open).transpose()?;
            for (id, properties, objects) in outside.as_ref().unwrap_or(tileset).described() {
                let Some(tile) = first.checked_add(id).filter(is_used) else {
                    continue;
                };
                for (name, value) in properties.flags() {
                    traits
                        .flags
                        .entry((name.to_owned(), value))
                        .or_default()
                        .insert(tile);
                }
                if objects.iter().any(shapes::has_extent) {
                    traits.shaped.insert(tile);
                }
            }
        }
        Ok(traits)
    }

    fn properties(&self) -> impl Iterator<Item = &str> {
        self.flags.keys().map(|(name, _)| &**name)
    }

    fn marks(&self, is_meant: impl Fn(&str, bool) -> bool) -> Option<Marks> {
        let meant = self
            .flags
            .iter()
            .filter(|((name, value), _)| is_meant(name, *value));
        let tiles: BTreeSet<_> = meant
            .clone()
            .flat_map(|(_, tiles)| tiles)
            .copied()
            .collect();
        let flags = names::list(meant.map(|((name, value), _)| format!("{name} = {value}")));
        (!tiles.is_empty()).then(|| of_tiles(tiles, &format!("the property {flags}")))
    }
}
