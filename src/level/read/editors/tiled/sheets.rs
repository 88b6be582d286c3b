//! Flattens a map's groups into a list of layers with their tiles decoded and in place.

use glam::{DVec2, I64Vec2};

use super::super::check_unpacked;
use super::cells::Cell;
use super::grid::Grid;
use super::labels::{Labels, Strictness};
use super::model::{Chunk, Layer, LayerKind, Map, Object};
use super::quote;
use crate::{Error, Result};

/// A layer of any kind, or a group of layers.
pub struct Sheet {
    pub labels: Labels,
    pub kind: LayerKind,
    /// The index of the group that holds it, which comes earlier in the list.
    pub group: Option<usize>,
    /// In pixels of the screen, its groups' offsets included.
    pub offset: DVec2,
    /// It, or a group that holds it, scrolls at a speed of its own.
    pub has_parallax: bool,
    /// As the file has them, until they are placed.
    pub objects: Vec<Object>,
    /// Text counts too, though it is never placed.
    pub has_objects: bool,
    patches: Vec<Patch>,
}

struct Patch {
    origin: I64Vec2,
    width: usize,
    cells: Vec<u32>,
}

impl Sheet {
    pub fn name(&self) -> &str {
        self.labels.name()
    }

    /// The cells that have a tile, and where they are.
    pub fn tiles(&self) -> impl Iterator<Item = (I64Vec2, Cell)> {
        self.patches.iter().flat_map(|patch| {
            let cells = patch.cells.iter().copied().map(Cell).enumerate();
            let drawn = cells.filter(|(_, cell)| cell.number() != 0);
            drawn.map(|(index, cell)| {
                let [x, y] = [index % patch.width, index / patch.width].map(|at| at as i64);
                (patch.origin + I64Vec2::new(x, y), cell)
            })
        })
    }

    /// Gives each tile another number, which must not be 0.
    pub fn renumber(&mut self, mut number: impl FnMut(u32) -> u32) {
        let cells = self.patches.iter_mut().flat_map(|patch| &mut patch.cells);
        for bits in cells.filter(|bits| Cell(**bits).number() != 0) {
            *bits = Cell(*bits).with_number(number(Cell(*bits).number())).0;
        }
    }
}

/// Takes the layers out of `map`.
pub fn flatten(map: &mut Map, grid: &Grid) -> Result<Vec<Sheet>> {
    let mut layers = std::mem::take(&mut map.layers);
    check_unpacked(gather_chunks(&mut layers, map).saturating_mul(4))?;
    let mut sheets = Vec::new();
    add_sheets(layers, None, (map, grid), &mut sheets)?;
    Ok(sheets)
}

/// Makes one chunk of each finite layer's data, and counts the cells of all chunks.
fn gather_chunks(layers: &mut [Layer], map: &Map) -> u64 {
    let cells_of = |layer: &mut Layer| {
        // An empty layer of an infinite map has a size, and no data for it.
        if let Some(data) = layer
            .data
            .take()
            .filter(|data| !(map.infinite && data.is_blank()))
        {
            let (width, height) = (layer.width, layer.height);
            layer.chunks.push(Chunk {
                x: 0,
                y: 0,
                width,
                height,
                data,
            });
        }
        let own = layer
            .chunks
            .iter()
            .map(|it| u64::from(it.width) * u64::from(it.height));
        own.fold(gather_chunks(&mut layer.layers, map), u64::saturating_add)
    };
    layers.iter_mut().map(cells_of).fold(0, u64::saturating_add)
}

fn add_sheets(
    layers: Vec<Layer>,
    group: Option<usize>,
    (map, grid): (&Map, &Grid),
    sheets: &mut Vec<Sheet>,
) -> Result<()> {
    for layer in layers
        .into_iter()
        .filter(|layer| layer.kind != LayerKind::Other)
    {
        let place = |error: Error| error.at(format!("layer {}", quote(&layer.name)));
        if layer.kind == LayerKind::TileLayer && layer.chunks.is_empty() && !map.infinite {
            return Err(place(Error::invalid("it has no data")));
        }
        let inherited = group.map_or(DVec2::ZERO, |group| sheets[group].offset);
        let offset = inherited + DVec2::new(layer.offsetx, layer.offsety);
        let shift = grid.layer_shift(offset) + DVec2::new(layer.x, layer.y).round();
        let patch = |chunk: Chunk| {
            let (width, height) = (chunk.width as usize, chunk.height as usize);
            let cells = chunk
                .data
                .decode(&layer.encoding, &layer.compression, width * height);
            Ok(Patch {
                origin: shift.as_ivec2().as_i64vec2()
                    + I64Vec2::new(chunk.x.into(), chunk.y.into()),
                width,
                cells: cells.map_err(place)?,
            })
        };
        let patches = layer.chunks.into_iter().map(patch).collect::<Result<_>>()?;
        let mut factors = [layer.parallaxx, layer.parallaxy].into_iter().flatten();
        let names = [&*layer.name, &layer.class];
        sheets.push(Sheet {
            labels: Labels::new(names, &layer.properties, Strictness::Loose),
            has_parallax: factors.any(|factor| factor != 1.0)
                || group.is_some_and(|group| sheets[group].has_parallax),
            kind: layer.kind,
            group,
            offset,
            has_objects: !layer.objects.is_empty(),
            objects: layer.objects,
            patches,
        });
        add_sheets(layer.layers, Some(sheets.len() - 1), (map, grid), sheets)?;
    }
    Ok(())
}
