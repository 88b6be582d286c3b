//! Finds the tiles of the level that a Tiled map's cells and objects stand on.

use std::collections::HashMap;
use std::ops::Range;

use glam::{DAffine2, DVec2, I64Vec2};

use super::super::raster::{Brush, Outline, Raster};
use super::cells::Cell;
use super::objects::Item;
use super::selection::Selection;
use super::tilesets::TileKind;
use super::{Content, quote};
use crate::grid::Tile;
use crate::level::mask::Mask;
use crate::{Error, Result};

/// In tiles. It settles a tie, such as a picture one and a half cells tall, for the tile's own cell.
const HAIR: f64 = 1.0 / 1024.0;

/// How much of a tile counts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Extent {
    /// Its collision shapes or, if it has none, its picture.
    Body,
    Picture,
}

/// The stretches that a tile covers, each with its row, counted from the tile's own cell.
type Stamp = Vec<(i32, Range<i32>)>;

pub struct Painter<'a> {
    content: &'a Content,
    size: Tile,
    raster: Raster,
    stamps: HashMap<(Cell, Extent), Stamp>,
    /// For each kind, whether it just fills its own cell, as nearly all do.
    is_plain: Vec<bool>,
}

impl<'a> Painter<'a> {
    pub fn new(content: &'a Content, size: Tile) -> Self {
        let grid = &content.grid;
        let is_plain = |kind: &TileKind| {
            grid.is_isometric || kind.size_on(grid) == grid.cell && !kind.has_offset()
        };
        Self {
            content,
            size,
            raster: Raster::new(size),
            stamps: HashMap::new(),
            is_plain: content.kinds.iter().map(is_plain).collect(),
        }
    }

    pub fn selection(&mut self, selection: &Selection, extent: Extent) -> Result<Mask> {
        let has_cell = |sheet, kind| selection.has_cell(sheet, kind);
        self.mask(extent, has_cell, |item| selection.items[item])
    }

    /// The tiles under some cells, picked by sheet and kind, and some objects, picked by index.
    pub fn mask(
        &mut self,
        extent: Extent,
        has_cell: impl Fn(usize, usize) -> bool,
        has_item: impl Fn(usize) -> bool,
    ) -> Result<Mask> {
        let (content, mut mask) = (self.content, Mask::new(self.size));
        let layer = |sheet: usize| format!("layer {}", quote(content.sheets[sheet].name()));
        for (index, sheet) in content.sheets.iter().enumerate() {
            let cells = sheet.tiles();
            for (at, cell) in cells.filter(|it| has_cell(index, it.1.number() as usize)) {
                let stamped = self.stamp(self.cell_of(at), cell, extent, &mut mask);
                stamped.map_err(|error| error.at(layer(index)))?;
            }
        }
        for (_, item) in (content.items.iter().enumerate()).filter(|it| has_item(it.0)) {
            self.object(item, extent, &mut mask).map_err(|error| {
                let DVec2 { x, y } = item.stored_at;
                error.at(format!("{}: the object at {x:?}, {y:?}", layer(item.sheet)))
            })?;
        }
        Ok(mask)
    }

    /// One of Tiled's cells, in the level. A far one comes nearer, but no stamp reaches from there.
    pub fn cell_of(&self, at: I64Vec2) -> Tile {
        let far = 2 * self.size.as_i64vec2() + 1;
        (at - self.content.origin).clamp(-far, far).as_ivec2()
    }

    fn object(&mut self, item: &Item, extent: Extent, mask: &mut Mask) -> Result<()> {
        if let Some(failure) = &item.failure {
            return Err(Error::clone(failure));
        }
        let content = self.content;
        let place = DAffine2::from_translation(-content.origin.as_dvec2()) * item.to_tiles;
        let brush = &mut |y, run| mask.insert_run(y, run);
        let kind = item.tile.map(|kind| &content.kinds[kind]);
        match (
            kind.filter(|kind| self.uses_shapes(kind, extent)),
            &item.outline,
        ) {
            (Some(kind), _) => self.shapes(kind, place, brush),
            (None, Some(outline)) => self.raster.draw(outline, place, brush),
            (None, None) => Ok(()),
        }
    }

    fn stamp(&mut self, at: Tile, cell: Cell, extent: Extent, mask: &mut Mask) -> Result<()> {
        if self.is_plain[cell.number() as usize] {
            mask.insert(at);
            return Ok(());
        }
        if !self.stamps.contains_key(&(cell, extent)) {
            let stamp = self.cut_stamp(cell, extent)?;
            self.stamps.insert((cell, extent), stamp);
        }
        let stamp = &self.stamps[&(cell, extent)];
        let tiles: usize = stamp.iter().map(|(_, run)| run.len()).sum();
        self.raster.spend(tiles.saturating_sub(1))?;
        for (y, run) in stamp {
            mask.insert_run(at.y + y, at.x + run.start..at.x + run.end);
        }
        Ok(())
    }

    /// A tile is drawn from the bottom left corner of its cell. One that would fit in a cell takes
    /// the whole cell that holds its middle, however small its shapes are.
    fn cut_stamp(&mut self, cell: Cell, extent: Extent) -> Result<Stamp> {
        let (grid, kind) = (
            self.content.grid,
            &self.content.kinds[cell.number() as usize],
        );
        let size = kind.size_on(&grid);
        let place = DAffine2::from_scale(grid.cell.recip())
            * DAffine2::from_translation(DVec2::new(0.0, grid.cell.y - size.y))
            * kind.drawn_in(size, cell);
        let mut stamp = Stamp::new();
        let brush = &mut |y, run| stamp.push((y, run));
        let window = std::mem::replace(&mut self.raster.window, [-self.size, self.size]);
        let drawn = if size.cmple(grid.cell).all() {
            let middle = place.transform_point2(kind.size / 2.0);
            let middle = DAffine2::from_translation(middle.move_towards(DVec2::splat(0.5), HAIR));
            (self.raster).draw(&Outline::Rectangle(DVec2::ZERO), middle, brush)
        } else if self.uses_shapes(kind, extent) {
            self.shapes(kind, place, brush)
        } else {
            let whole = Outline::Rectangle(kind.size);
            let nudged = DAffine2::from_translation(DVec2::Y * HAIR) * place;
            self.raster.draw(&whole, nudged, brush)
        };
        self.raster.window = window;
        drawn.map(|()| stamp)
    }

    /// On an isometric map the shapes outline an upright picture, and say little of the ground.
    fn uses_shapes(&self, kind: &TileKind, extent: Extent) -> bool {
        extent == Extent::Body && !kind.shapes.is_empty() && !self.content.grid.is_isometric
    }

    fn shapes(&mut self, kind: &TileKind, place: DAffine2, brush: Brush) -> Result<()> {
        let mut shapes = kind.shapes.iter();
        shapes.try_for_each(|(outline, within)| self.raster.draw(outline, place * *within, brush))
    }
}
