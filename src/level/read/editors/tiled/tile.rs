//! One tile of a tileset: what it is called, and where Tiled draws it.

use std::rc::Rc;

use glam::{DAffine2, DMat2, DVec2};

use super::cells::Cell;
use super::grid::{Grid, turn};
use super::model::{Tileset, size_or};
use super::traits::Traits;
use crate::Error;
use crate::level::read::editors::drawing::{Figure, Form, Labels, Part};
use crate::level::read::editors::raster::Outline;

/// In tiles. It settles a tie, such as a picture one and a half cells tall, for the tile's own cell.
const HAIR: f64 = 1.0 / 1024.0;

#[derive(Clone, Default)]
pub struct TileKind {
    pub labels: Labels,
    /// Its collision shapes, each with the way from the shape's pixels to the tile's.
    pub shapes: Rc<[(Outline, DAffine2)]>,
    /// In pixels.
    pub size: DVec2,
    /// Why its tileset, or the template of one of its shapes, could not be read.
    pub failure: Option<Rc<Error>>,
    offset: DVec2,
    /// The point that an object hangs from, in shares of its size.
    anchor: DVec2,
    /// On a tile layer it is scaled to the cell.
    fills_cell: bool,
    keeps_aspect: bool,
}

impl TileKind {
    /// A tile that has nothing of its own.
    pub fn plain(tileset: &Tileset, labels: Labels, grid: &Grid) -> Self {
        let default_anchor = DVec2::new(if grid.is_isometric { 0.5 } else { 0.0 }, 1.0);
        Self {
            labels,
            size: size_or([tileset.tilewidth, tileset.tileheight].map(Some), grid.cell),
            offset: tileset.tileoffset.into(),
            anchor: anchor(&tileset.objectalignment).unwrap_or(default_anchor),
            fills_cell: tileset.tilerendersize == "grid",
            keeps_aspect: tileset.fillmode == "preserve-aspect-fit",
            ..Self::default()
        }
    }

    /// The tile on a tile layer, where it is drawn from the bottom left corner of its cell. One that
    /// fits in a cell takes the whole cell that holds its middle, however small its shapes are.
    pub fn on_layer(&self, cell: Cell, grid: &Grid) -> Part {
        let size = if self.fills_cell {
            grid.cell
        } else {
            self.size
        };
        let place = DAffine2::from_scale(grid.cell.recip())
            * DAffine2::from_translation(DVec2::new(0.0, grid.cell.y - size.y))
            * self.drawn_in(size, cell);
        let mut part = self.part(Form::Tile, self.labels.clone(), cell);
        part.middle = DVec2::splat(0.5);
        if grid.is_isometric || size == grid.cell && self.offset == DVec2::ZERO {
            return part;
        } else if size.cmple(grid.cell).all() {
            let middle = place.transform_point2(self.size / 2.0);
            let middle = DAffine2::from_translation(middle.move_towards(part.middle, HAIR));
            part.picture = Some(Figure::of(Outline::Rectangle(DVec2::ZERO), middle));
        } else {
            let nudged = DAffine2::from_translation(DVec2::Y * HAIR) * place;
            part.picture = Some(Figure::of(Outline::Rectangle(self.size), nudged));
            part.body = part.has_shapes.then(|| Figure(self.shapes.clone(), place));
        }
        part
    }

    /// The tile as an object, whose own pixels `to_tiles` places.
    pub fn as_object(&self, traits: &Traits, cell: Cell, to_tiles: DAffine2, grid: &Grid) -> Part {
        let size = size_or(traits.size, self.size);
        let picture = DAffine2::from_translation(-self.anchor * size) * self.drawn_in(size, cell);
        let place = match grid.is_isometric {
            true => self.footprint(to_tiles.translation, picture, traits.degrees(), grid),
            false => to_tiles * picture,
        };
        let labels = traits.labels.clone().inheriting(&self.labels);
        // On an isometric map the shapes outline an upright picture, and say little of the ground.
        let uses_shapes = !self.shapes.is_empty() && !grid.is_isometric;
        Part {
            picture: Some(Figure::of(Outline::Rectangle(self.size), place)),
            body: uses_shapes.then(|| Figure(self.shapes.clone(), place)),
            middle: place.transform_point2(self.size / 2.0),
            ..self.part(Form::Sprite, labels, cell)
        }
    }

    fn part(&self, form: Form, labels: Labels, cell: Cell) -> Part {
        Part {
            form,
            labels,
            number: Some(cell.number()),
            has_shapes: !self.shapes.is_empty(),
            failure: self.failure.clone(),
            ..Part::default()
        }
    }

    /// From its own pixels to those of the box that it is drawn in. It is flipped about its middle,
    /// and a swap of axes keeps its bottom left corner in place.
    fn drawn_in(&self, size: DVec2, cell: Cell) -> DAffine2 {
        let mut scale = size / self.size;
        if self.keeps_aspect {
            scale = DVec2::splat(scale.min_element());
        }
        let mut middle = size / 2.0 + self.offset * scale;
        if cell.swaps_axes() {
            middle += (size.y - size.x) / 2.0;
        }
        let linear = cell.mirror() * DMat2::from_diagonal(scale);
        DAffine2::from_mat2_translation(linear, middle - linear * self.size / 2.0)
    }

    /// An isometric picture stands upright, on a diamond as wide as itself that touches its bottom
    /// edge. This lays the picture's pixels over that diamond.
    fn footprint(&self, anchor: DVec2, picture: DAffine2, degrees: f64, grid: &Grid) -> DAffine2 {
        let drawn = picture.transform_vector2(self.size).abs();
        let foot = picture.transform_point2(self.size / 2.0) + drawn.with_x(0.0) / 2.0;
        let near_corner = anchor + grid.screen_to_tiles() * turn(degrees) * foot;
        let side = drawn.x / grid.cell.x;
        DAffine2::from_translation(near_corner - side) * DAffine2::from_scale(side / self.size)
    }
}

fn anchor(alignment: &str) -> Option<DVec2> {
    let mut names =
        "topleft top topright left center right bottomleft bottom bottomright".split(' ');
    let index = names.position(|name| name == alignment)?;
    Some(DVec2::new((index % 3) as f64, (index / 3) as f64) / 2.0)
}
