//! Lists a level's layers, values, tiles and entities as a drawing.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap};

use glam::{DAffine2, DVec2, I16Vec2};

use super::model::{Definitions, Entity, Layer, LayerDefinition, SAVE_AGAIN, Tileset};
use crate::level::read::choice::quote;
use crate::level::read::editors::drawing::{
    self, Drawing, Figure, Form, Labels, Part, is_class_property, whole_shift,
};
use crate::level::read::editors::raster::Outline;
use crate::{Error, Result};

/// The level on the grid of the layer `base`.
pub fn draw(layers: &[Layer], definitions: &Definitions, base: &Layer) -> Result<Drawing> {
    let mut drawing = Drawing {
        size: [base.width, base.height],
        is_top_first: true,
        ..Drawing::default()
    };
    let grid = f64::from(base.grid_size.get());
    let mut defined: HashMap<_, _> = (definitions.layers.iter())
        .map(|it| (&*it.identifier, it))
        .collect();
    let tilesets: HashMap<_, _> = (definitions.tilesets.iter())
        .map(|it| (it.uid, (it, tile_labels(it))))
        .collect();
    let plain = LayerDefinition::default();
    for (index, layer) in layers.iter().enumerate() {
        let definition = defined.remove(&*layer.name).unwrap_or(&plain);
        drawing.layers.push(drawing::Layer {
            labels: Labels::named(&layer.name),
            has_parallax: [definition.parallax_factor_x, definition.parallax_factor_y] != [0.0; 2],
            ..drawing::Layer::default()
        });
        let mut sheet = Sheet {
            drawing: &mut drawing,
            index,
            grid,
            offset: layer.offset(),
        };
        let tileset = layer
            .override_tileset_uid
            .or(layer.tileset)
            .and_then(|uid| tilesets.get(&uid));
        (sheet.add_values(layer, definition))
            .and_then(|()| sheet.add_tiles(layer, definition, tileset))
            .and_then(|()| {
                layer
                    .entity_instances
                    .iter()
                    .try_for_each(|it| sheet.add_entity(it))
            })
            .map_err(|error| error.at(format!("layer {}", quote(&layer.name))))?;
    }
    Ok(drawing)
}

/// One layer, as it is added to the drawing.
struct Sheet<'a> {
    drawing: &'a mut Drawing,
    index: usize,
    /// The side of the level's tiles, in pixels.
    grid: f64,
    /// In pixels.
    offset: DVec2,
}

impl Sheet<'_> {
    fn add_values(&mut self, layer: &Layer, definition: &LayerDefinition) -> Result<()> {
        let (width, height, cells) = (layer.width, layer.height, &layer.int_grid_csv);
        if layer.kind != "IntGrid" {
            return Ok(());
        } else if Some(cells.len()) != width.checked_mul(height) {
            return Err(Error::invalid(format!(
                "intGridCsv has {} values for {width} x {height} cells: {SAVE_AGAIN}",
                cells.len()
            )));
        }
        let groups = definition.int_grid_values_groups.iter();
        let groups: HashMap<_, _> = groups
            .map(|it| (it.uid, it.identifier.as_deref()))
            .collect();
        let mut labels = BTreeMap::new();
        for value in &definition.int_grid_values {
            let group = value.group_uid.and_then(|uid| *groups.get(&uid)?);
            let name = value.identifier.as_deref().unwrap_or_default();
            labels.insert(
                value.value,
                Labels::new([name, ""], group.as_slice(), Vec::new()),
            );
        }
        // An option may name a value that this level does not use.
        for &value in labels.keys() {
            self.drawing.add(self.part(Form::Value, value, &labels))?;
        }
        let side = f64::from(layer.grid_size.get());
        let corner = |at: usize| DVec2::new((at % width) as f64, (at / width) as f64) * side;
        let squares = (cells.iter().enumerate()).map(|(at, &value)| (corner(at), value));
        self.add_squares(Form::Value, squares, side, &labels)
    }

    fn add_tiles(
        &mut self,
        layer: &Layer,
        definition: &LayerDefinition,
        tileset: Option<&(&Tileset, BTreeMap<u32, Labels>)>,
    ) -> Result<()> {
        let side = tileset
            .and_then(|it| it.0.tile_grid_size)
            .unwrap_or(layer.grid_size);
        let (side, untagged) = (f64::from(side.get()), BTreeMap::new());
        let labels = tileset.map_or(&untagged, |it| &it.1);
        let pivot = DVec2::new(definition.tile_pivot_x, definition.tile_pivot_y);
        let pinned = (f64::from(layer.grid_size.get()) - side) * pivot;
        for (form, tiles) in [
            (Form::Stamp, &layer.grid_tiles),
            (Form::AutoTile, &layer.auto_layer_tiles),
        ] {
            // On an IntGrid layer, a tile with no tag adds nothing to its value.
            let tiles = tiles
                .iter()
                .filter(|it| layer.kind != "IntGrid" || labels.contains_key(&it.id));
            let squares = tiles.map(|tile| (DVec2::from(tile.px) + pinned, tile.id));
            self.add_squares(form, squares, side, labels)?;
        }
        Ok(())
    }

    /// Adds squares, each given by its corner in pixels and its number. Those that have one number
    /// and lie alike across the level's grid make one part.
    fn add_squares(
        &mut self,
        form: Form,
        squares: impl Iterator<Item = (DVec2, u32)> + Clone,
        side: f64,
        labels: &BTreeMap<u32, Labels>,
    ) -> Result<()> {
        let grid = self.grid;
        let is_blank = |number| form == Form::Value && number == 0;
        let cell = |corner: DVec2| (corner / grid).floor().as_ivec2().as_i64vec2();
        let drawn = squares
            .clone()
            .filter(|it| !is_blank(it.1))
            .map(|it| cell(it.0));
        let shift = whole_shift(self.offset / grid, drawn, self.drawing.size);
        let mut parts = BTreeMap::new();
        for (corner, number) in squares {
            let within = corner.rem_euclid(DVec2::splat(grid));
            let key = (number, within.as_ivec2().to_array());
            if let Entry::Vacant(slot) = parts.entry(key) {
                let mut part = self.part(
                    if is_blank(number) { Form::Blank } else { form },
                    number,
                    labels,
                );
                part.middle = (within + side / 2.0) / grid;
                if side != grid || within != DVec2::ZERO {
                    part.picture = Some(self.rectangle(within, DVec2::splat(side)));
                }
                slot.insert(self.drawing.add(part)?);
            }
            self.drawing.parts[parts[&key]].add_cell(cell(corner) + shift);
        }
        Ok(())
    }

    fn add_entity(&mut self, entity: &Entity) -> Result<()> {
        let (fields, tags) = (
            entity.fields(),
            Vec::from_iter(entity.tags.iter().map(|it| &**it)),
        );
        // What sort of its kind it is, as in a `Mob` whose `type` is `Zombie`.
        let class = fields.iter().find(|(name, _)| is_class_property(name));
        let class = class
            .map(|it| &*it.1)
            .or(tags.first().copied())
            .unwrap_or_default();
        let shown = Labels::aliased(class);
        let labels = Labels::new([&entity.name, ""], &tags, fields).inheriting(&shown);
        let corner = entity.corner() + self.offset;
        let part = Part {
            layer: self.index,
            form: Form::Sprite,
            opts_out: labels.is_solid() == Some(false),
            labels,
            cells: vec![I16Vec2::ZERO],
            picture: Some(self.rectangle(corner, entity.size())),
            middle: (corner + entity.size() / 2.0) / self.grid,
            ..Part::default()
        };
        self.drawing.add(part).map(drop)
    }

    fn part(&self, form: Form, number: u32, labels: &BTreeMap<u32, Labels>) -> Part {
        Part {
            layer: self.index,
            form,
            labels: labels.get(&number).cloned().unwrap_or_default(),
            number: matches!(form, Form::Value | Form::Blank).then_some(number),
            ..Part::default()
        }
    }

    fn rectangle(&self, corner: DVec2, size: DVec2) -> Figure {
        let place = DAffine2::from_translation(corner / self.grid);
        Figure::of(Outline::Rectangle(size / self.grid), place)
    }
}

/// A tile's enum tags, and its custom data: words, or properties such as `solid: true`.
fn tile_labels(tileset: &Tileset) -> BTreeMap<u32, Labels> {
    let mut all = HashMap::<_, (Vec<&str>, Vec<_>)>::new();
    for tag in &tileset.enum_tags {
        for &id in &tag.tile_ids {
            all.entry(id).or_default().0.push(&tag.enum_value_id);
        }
    }
    let bare = |text: &'_ str| String::from(text.trim_matches(|it: char| !it.is_alphanumeric()));
    for custom in &tileset.custom_data {
        let (tags, properties) = all.entry(custom.tile_id).or_default();
        for entry in custom.data.split([',', ';', '\n']) {
            match entry.split_once([':', '=']) {
                Some((name, value)) => properties.push((bare(name), bare(value))),
                None => tags.push(entry.trim()),
            }
        }
    }
    let mut labels = BTreeMap::new();
    for (id, (tags, properties)) in all {
        labels.insert(id, Labels::new(["", ""], &tags, properties));
    }
    labels
}
