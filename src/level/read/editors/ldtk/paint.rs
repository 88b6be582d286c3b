//! Finds the tiles of the level that the parts of an LDtk layer stand on.

use std::collections::BTreeSet;

use glam::{DAffine2, DVec2};

use super::super::raster::{Outline, Raster};
use super::model::Layer;
use super::quote;
use super::sheets::{Part, Sheet, What};
use crate::grid::Tile;
use crate::level::mask::Mask;
use crate::{Error, Result};

pub struct Painter {
    /// The side of the level's tiles, in pixels.
    pub grid: f64,
    raster: Raster,
}

/// The tiles of a tileset that some parts hold.
#[derive(Default)]
pub struct TileIds {
    all: bool,
    some: BTreeSet<u32>,
}

impl TileIds {
    pub fn of<'a>(parts: impl IntoIterator<Item = &'a Part<'a>>) -> Self {
        let mut ids = Self::default();
        for part in parts {
            match &part.what {
                What::Tiles => ids.all = true,
                What::Tagged(more) => ids.some.extend(more),
                What::Value(_) | What::Entity(_) => {}
            }
        }
        ids
    }

    fn contains(&self, id: u32) -> bool {
        self.all || self.some.contains(&id)
    }
}

impl Painter {
    pub fn new(base: &Layer, size: Tile) -> Self {
        Self {
            grid: base.grid_size.get().into(),
            raster: Raster::new(size),
        }
    }

    /// Adds these parts of a layer to `mask`, but for the tiles that are `skipped`.
    pub fn paint(
        &mut self,
        sheet: &Sheet,
        parts: &[&Part],
        skipped: &TileIds,
        mask: &mut Mask,
    ) -> Result<()> {
        let values = parts.iter().filter_map(|part| part.value()).collect();
        let ids = TileIds::of(parts.iter().copied());
        let has_tile = |id| ids.contains(id) && !skipped.contains(id);
        (self.cells(sheet.layer, &values, mask))
            .and_then(|()| self.tiles(sheet, has_tile, mask))
            .and_then(|()| self.entities(sheet.layer, parts, mask))
            .map_err(|error| error.at(format!("layer {}", quote(&sheet.layer.name))))
    }

    fn cells(&mut self, layer: &Layer, values: &BTreeSet<u32>, mask: &mut Mask) -> Result<()> {
        let (width, height, cells) = (layer.width, layer.height, &layer.int_grid_csv);
        if !layer.is_grid() {
            return Ok(());
        } else if Some(cells.len()) != width.checked_mul(height) {
            return Err(Error::invalid(format!(
                "intGridCsv has {} values for {width} x {height} cells: {}",
                cells.len(),
                super::SAVE_AGAIN
            )));
        }
        let side = f64::from(layer.grid_size.get());
        for (index, _) in cells.iter().enumerate().filter(|it| values.contains(it.1)) {
            let cell = DVec2::new((index % width) as f64, (index / width) as f64);
            self.square(layer, cell * side, side, mask)?;
        }
        Ok(())
    }

    fn tiles(
        &mut self,
        sheet: &Sheet,
        is_meant: impl Fn(u32) -> bool,
        mask: &mut Mask,
    ) -> Result<()> {
        let (layer, side) = (sheet.layer, sheet.tile_size);
        let pinned = (f64::from(layer.grid_size.get()) - side) * sheet.tile_pivot;
        let tiles = layer.grid_tiles.iter().chain(&layer.auto_layer_tiles);
        let mut tiles = tiles.filter(|tile| is_meant(tile.id));
        tiles.try_for_each(|tile| self.square(layer, DVec2::from(tile.px) + pinned, side, mask))
    }

    fn entities(&mut self, layer: &Layer, parts: &[&Part], mask: &mut Mask) -> Result<()> {
        parts.iter().try_for_each(|part| match part.what {
            What::Entity(it) => self.rectangle(it.corner() + layer.offset(), it.size(), mask),
            _ => Ok(()),
        })
    }

    /// A cell or a tile. The layer's offset is rounded to whole tiles.
    fn square(&mut self, layer: &Layer, corner: DVec2, side: f64, mask: &mut Mask) -> Result<()> {
        let corner = corner + (layer.offset() / self.grid).round() * self.grid;
        if side != self.grid {
            return self.rectangle(corner, DVec2::splat(side), mask);
        }
        mask.insert((corner / self.grid - 0.5).ceil().as_ivec2());
        Ok(())
    }

    fn rectangle(&mut self, corner: DVec2, size: DVec2, mask: &mut Mask) -> Result<()> {
        let place = DAffine2::from_translation(corner / self.grid);
        let brush = &mut |y, run| mask.insert_run(y, run);
        (self.raster).draw(&Outline::Rectangle(size / self.grid), place, brush)
    }
}
