//! Lists a map's layers, tiles and objects as a drawing.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::{DAffine2, DVec2, I16Vec2, I64Vec2};

use super::cells::Cell;
use super::model::{self, Chunk, LayerKind, Map, Object};
use super::tile::TileKind;
use super::tilesets::Catalogue;
use super::traits::{Traits, open_template};
use crate::level::read::choice::quote;
use crate::level::read::editors::drawing::{Drawing, Figure, Form, Layer, Part, whole_shift};
use crate::level::read::editors::links::relative_to;
use crate::level::read::reading::check_unpacked;
use crate::{Error, Result};

/// What one layer holds.
struct Sheet {
    /// In pixels of the screen, its groups' offsets included.
    offset: DVec2,
    /// How many tiles the offset moves its cells.
    shift: I64Vec2,
    /// Each with its first cell and its width.
    chunks: Vec<(I64Vec2, usize, Vec<u32>)>,
    objects: Vec<Object>,
}

/// An object's or a template's traits, and its tile.
type Completed = (Traits, Option<(TileKind, Cell)>);

struct Reader<'a, 's> {
    catalogue: Catalogue<'a, 's>,
    is_infinite: bool,
    drawing: Drawing,
    sheets: Vec<Sheet>,
    templates: BTreeMap<String, Result<Completed, Rc<Error>>>,
    unpacked_bytes: u64,
}

/// The drawing, and the cell of Tiled's that is at its top left corner.
pub fn draw(map: Map, catalogue: Catalogue) -> Result<(Drawing, I64Vec2)> {
    let mut reader = Reader {
        catalogue,
        is_infinite: map.infinite,
        drawing: Drawing::default(),
        sheets: Vec::new(),
        templates: BTreeMap::new(),
        unpacked_bytes: 0,
    };
    reader.drawing.size = [map.width, map.height];
    reader.add_layers(map.layers, None)?;
    let mut origin = I64Vec2::ZERO;
    if map.infinite {
        let cells = reader
            .sheets
            .iter()
            .flat_map(Sheet::tiles)
            .map(|(at, _)| (at, at));
        let (min, max) = (cells.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))).ok_or_else(|| {
            Error::invalid("the map is infinite and has no tiles, so it has no size")
        })?;
        origin = min;
        reader.drawing.size = (max - min + 1)
            .to_array()
            .map(|side| side.try_into().unwrap_or(usize::MAX));
    }
    for (layer, sheet) in std::mem::take(&mut reader.sheets).into_iter().enumerate() {
        reader.add_tiles(layer, &sheet, origin)?;
        for object in &sheet.objects {
            let part = reader.object(object, sheet.offset, origin);
            reader.drawing.add(Part { layer, ..part })?;
        }
    }
    Ok((reader.drawing, origin))
}

impl Sheet {
    /// The cells that have a tile, and where they are.
    fn tiles(&self) -> impl Iterator<Item = (I64Vec2, Cell)> {
        self.chunks.iter().flat_map(|(first, width, cells)| {
            let cells = cells.iter().copied().map(Cell).enumerate();
            cells
                .filter(|(_, cell)| cell.number() != 0)
                .map(|(index, cell)| {
                    let [x, y] = [index % *width, index / *width].map(|at| at as i64);
                    (*first + self.shift + I64Vec2::new(x, y), cell)
                })
        })
    }
}

impl Reader<'_, '_> {
    fn add_layers(&mut self, layers: Vec<model::Layer>, group: Option<usize>) -> Result<()> {
        for mut layer in layers.into_iter().filter(|it| it.kind != LayerKind::Other) {
            let chunks = self.decode(&mut layer);
            let inherited = group.map_or(DVec2::ZERO, |group| self.sheets[group].offset);
            let mut sheet = Sheet {
                offset: inherited + DVec2::new(layer.offsetx, layer.offsety),
                shift: I64Vec2::ZERO,
                chunks: chunks.map_err(|it| it.at(format!("layer {}", quote(&layer.name))))?,
                objects: layer.objects,
            };
            let offset =
                self.catalogue.grid.layer_offset(sheet.offset) + DVec2::new(layer.x, layer.y);
            let size = if self.is_infinite {
                [0; 2]
            } else {
                self.drawing.size
            };
            sheet.shift = whole_shift(offset, sheet.tiles().map(|(at, _)| at), size);
            self.sheets.push(sheet);
            let mut factors = [layer.parallaxx, layer.parallaxy].into_iter().flatten();
            let inherits_parallax = group.is_some_and(|it| self.drawing.layers[it].has_parallax);
            self.drawing.layers.push(Layer {
                labels: (self.catalogue.classes)
                    .labels([&layer.name, &layer.class], &layer.properties),
                group,
                has_parallax: inherits_parallax || factors.any(|factor| factor != 1.0),
                is_image: layer.kind == LayerKind::Image,
            });
            self.add_layers(layer.layers, Some(self.sheets.len() - 1))?;
        }
        Ok(())
    }

    fn decode(&mut self, layer: &mut model::Layer) -> Result<Vec<(I64Vec2, usize, Vec<u32>)>> {
        let mut chunks = std::mem::take(&mut layer.chunks);
        // An empty layer of an infinite map has a size, and no data for it.
        let data = layer
            .data
            .take()
            .filter(|it| !(self.is_infinite && it.is_blank()));
        let (x, y, width, height) = (0, 0, layer.width, layer.height);
        chunks.extend(data.map(|data| Chunk {
            x,
            y,
            width,
            height,
            data,
        }));
        if layer.kind == LayerKind::TileLayer && chunks.is_empty() && !self.is_infinite {
            return Err(Error::invalid("it has no data"));
        }
        let decode = |chunk: Chunk| {
            let count = u64::from(chunk.width) * u64::from(chunk.height);
            self.unpacked_bytes = self.unpacked_bytes.saturating_add(count.saturating_mul(4));
            check_unpacked(self.unpacked_bytes)?;
            let cells = (chunk.data).decode(&layer.encoding, &layer.compression, count as usize)?;
            Ok((
                I64Vec2::new(chunk.x.into(), chunk.y.into()),
                chunk.width as usize,
                cells,
            ))
        };
        chunks.into_iter().map(decode).collect()
    }

    fn add_tiles(&mut self, layer: usize, sheet: &Sheet, origin: I64Vec2) -> Result<()> {
        let mut parts = BTreeMap::new();
        for (at, cell) in sheet.tiles() {
            let part = match parts.get(&cell.0) {
                Some(&part) => part,
                None => {
                    let tile = self.catalogue.tile(cell.number());
                    let part = tile.on_layer(cell, &self.catalogue.grid);
                    *parts
                        .entry(cell.0)
                        .or_insert(self.drawing.add(Part { layer, ..part })?)
                }
            };
            self.drawing.parts[part].add_cell(at - origin);
        }
        Ok(())
    }

    fn object(&mut self, object: &Object, offset: DVec2, origin: I64Vec2) -> Part {
        let mut traits = Traits::of(object, &self.catalogue.classes);
        let mut tile = cell_of(object).map(|cell| (self.catalogue.tile(cell.number()), cell));
        let mut failure = None;
        match object.template.as_ref().map(|link| self.template(link)) {
            Some(Ok(base)) => (traits, tile) = (traits.inheriting(&base.0), tile.or(base.1)),
            Some(Err(error)) => failure = Some(error),
            None => {}
        }
        let (grid, at) = (&self.catalogue.grid, DVec2::new(object.x, object.y));
        let to_tiles = DAffine2::from_translation(-origin.as_dvec2())
            * grid.object_to_tiles(at, traits.degrees(), offset);
        let mut part = Part {
            labels: traits.labels.clone(),
            middle: to_tiles.translation,
            ..Part::default()
        };
        match (tile, traits.outline()) {
            _ if traits.is_text() => {
                return Part {
                    form: Form::Blank,
                    ..part
                };
            }
            (Some((tile, cell)), _) => part = tile.as_object(&traits, cell, to_tiles, grid),
            (None, Some((outline, middle))) => {
                (part.form, part.middle) = (Form::Shape, to_tiles.transform_point2(middle));
                part.picture = Some(Figure::of(outline, to_tiles));
            }
            // Its template may have given it a size.
            (None, None) if failure.is_some() => {
                (part.form, part.picture) = (Form::Sprite, Some(Figure(Rc::new([]), to_tiles)));
            }
            (None, None) => part.form = Form::Point,
        }
        Part {
            cells: vec![I16Vec2::ZERO],
            opts_out: traits.labels.is_solid() == Some(false),
            failure: failure.or(part.failure),
            ..part
        }
    }

    fn template(&mut self, link: &str) -> Result<Completed, Rc<Error>> {
        let catalogue = &mut self.catalogue;
        let read = || {
            let template = open_template(link, catalogue.links).map_err(Rc::new)?;
            let mut tileset = template.tileset.unwrap_or_default();
            tileset.source = tileset.source.map(|source| relative_to(link, &source));
            let tile =
                cell_of(&template.object).map(|it| (catalogue.tile_of(tileset, it.number()), it));
            Ok((Traits::of(&template.object, &catalogue.classes), tile))
        };
        self.templates
            .entry(link.into())
            .or_insert_with(read)
            .clone()
    }
}

fn cell_of(object: &Object) -> Option<Cell> {
    object.gid.map(Cell).filter(|cell| cell.number() != 0)
}
