//! Lists what each layer of an LDtk level holds that a name could pick out.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;

use super::model::{Definitions, Entity, Layer, LayerDefinition, Tileset};
use super::names;

/// A layer, with what its definition and its tileset add.
pub struct Sheet<'a> {
    pub index: usize,
    pub layer: &'a Layer,
    pub parts: Vec<Part<'a>>,
    pub has_parallax: bool,
    /// In pixels.
    pub tile_size: f64,
    pub tile_pivot: DVec2,
}

pub struct Part<'a> {
    /// Unique in the level.
    pub id: usize,
    pub what: What<'a>,
    /// Its own name first, if it has one, and then its group's or its tags.
    pub names: Vec<&'a str>,
}

pub enum What<'a> {
    /// The cells of an IntGrid layer that hold this.
    Value(u32),
    /// All the tiles of a layer of tiles.
    Tiles,
    /// The tiles that have one enum tag, or the same custom data.
    Tagged(BTreeSet<u32>),
    Entity(&'a Entity),
}

/// The tags of each tile of a tileset.
type Tags<'a> = BTreeMap<u32, Vec<&'a str>>;

pub fn of<'a>(layers: &'a [Layer], definitions: &'a Definitions) -> Vec<Sheet<'a>> {
    let defined = definitions.layers.iter();
    let mut defined: BTreeMap<_, _> = defined.map(|it| (&*it.identifier, it)).collect();
    let tilesets = definitions.tilesets.iter();
    let tilesets: BTreeMap<_, _> = tilesets.map(|it| (it.uid, (it, tags(it)))).collect();
    let mut ids = 0..;
    let sheet = |(index, layer): (usize, &'a Layer)| {
        let definition = defined.remove(&*layer.name);
        let uid = layer.override_tileset_uid.or(layer.tileset);
        let tileset = uid.and_then(|uid| tilesets.get(&uid));
        let mut parts = own_parts(layer, definition);
        parts.extend(
            tileset
                .into_iter()
                .flat_map(|(_, tags)| tagged(layer, tags)),
        );
        for (part, id) in parts.iter_mut().zip(&mut ids) {
            part.id = id;
        }
        let tile_size = tileset.and_then(|(tileset, _)| tileset.tile_grid_size);
        let pair = |of: fn(&LayerDefinition) -> [f64; 2]| definition.map(of).unwrap_or_default();
        Sheet {
            index,
            layer,
            parts,
            has_parallax: pair(|it| [it.parallax_factor_x, it.parallax_factor_y]) != [0.0; 2],
            tile_size: tile_size.unwrap_or(layer.grid_size).get().into(),
            tile_pivot: pair(|it| [it.tile_pivot_x, it.tile_pivot_y]).into(),
        }
    };
    layers.iter().enumerate().map(sheet).collect()
}

fn own_parts<'a>(layer: &'a Layer, definition: Option<&'a LayerDefinition>) -> Vec<Part<'a>> {
    if layer.has_entities() {
        return layer.entity_instances.iter().map(entity).collect();
    } else if !layer.is_grid() {
        return vec![Part::new(What::Tiles, Vec::new())];
    }
    let groups = definition.iter().flat_map(|it| &it.int_grid_values_groups);
    let groups: BTreeMap<_, _> = groups
        .map(|it| (it.uid, it.identifier.as_deref()))
        .collect();
    let mut values = BTreeMap::from([(0, Vec::new())]);
    for value in definition.iter().flat_map(|it| &it.int_grid_values) {
        let group = value.group_uid.and_then(|uid| *groups.get(&uid)?);
        let names = [value.identifier.as_deref().or(group.and(Some(""))), group];
        values.insert(value.value, names.into_iter().flatten().collect());
    }
    for &value in layer.int_grid_csv.iter().filter(|&&value| value != 0) {
        values.entry(value).or_default();
    }
    let part = |(value, names)| Part::new(What::Value(value), names);
    values.into_iter().map(part).collect()
}

fn entity(entity: &Entity) -> Part<'_> {
    let tags = entity.tags.iter().map(|tag| &**tag);
    let flags = entity
        .flags()
        .filter(|&(name, value)| value != names::means_floor(name));
    let names = [&*entity.name, entity.class()].into_iter().chain(tags);
    let names = names.chain(flags.map(|flag| flag.0));
    Part::new(
        What::Entity(entity),
        names.filter(|name| !name.is_empty()).collect(),
    )
}

fn tags(tileset: &Tileset) -> Tags<'_> {
    let mut tags = Tags::new();
    for tag in &tileset.enum_tags {
        for &id in &tag.tile_ids {
            tags.entry(id).or_default().push(&tag.enum_value_id);
        }
    }
    for custom in &tileset.custom_data {
        tags.entry(custom.tile_id)
            .or_default()
            .push(custom.data.trim());
    }
    tags
}

fn tagged<'a>(layer: &Layer, tags: &Tags<'a>) -> impl Iterator<Item = Part<'a>> + use<'a> {
    let tiles = layer.grid_tiles.iter().chain(&layer.auto_layer_tiles);
    let used: BTreeSet<_> = tiles.map(|tile| tile.id).collect();
    let mut ids = BTreeMap::<&str, BTreeSet<u32>>::new();
    for id in used {
        for tag in tags.get(&id).into_iter().flatten() {
            ids.entry(tag).or_default().insert(id);
        }
    }
    ids.into_iter()
        .map(|(tag, ids)| Part::new(What::Tagged(ids), vec![tag]))
}

impl<'a> Part<'a> {
    fn new(what: What<'a>, names: Vec<&'a str>) -> Self {
        Self { id: 0, what, names }
    }

    pub fn value(&self) -> Option<u32> {
        match self.what {
            What::Value(value) => Some(value),
            _ => None,
        }
    }

    pub fn is_tagged(&self) -> bool {
        matches!(self.what, What::Tagged(_))
    }

    pub fn is_named(&self, is_meant: impl Fn(&str) -> bool) -> bool {
        self.names.iter().any(|name| is_meant(name))
    }

    /// Whether the user means it by a name or a number.
    pub fn is_called(&self, typed: &str) -> bool {
        let is_number = typed.parse().is_ok_and(|value| self.value() == Some(value));
        is_number || self.is_named(|name| !name.is_empty() && names::same(typed, name))
    }

    /// Its own name, or else its number.
    pub fn label(&self) -> String {
        match (self.names.first(), self.value()) {
            (None | Some(&""), Some(value)) => value.to_string(),
            (name, _) => name.copied().unwrap_or_default().into(),
        }
    }
}
