//! A level of any editor, as layers of parts.

use std::rc::Rc;

use glam::{DAffine2, DVec2, I16Vec2, I64Vec2};

use super::labels::Labels;
use crate::grid::TilePos;
use crate::level::mask::Mask;
use crate::level::read::choice::quote;
use crate::level::read::editors::raster::{Outline, Raster};
use crate::{Error, Result};

/// Objects in a level, plus the different tiles of each of its layers.
const PARTS: usize = 2_000_000;

#[derive(Default)]
pub struct Drawing {
    /// In tiles.
    pub size: [usize; 2],
    pub layers: Vec<Layer>,
    /// The first layer is drawn over the others, and not under them.
    pub is_top_first: bool,
    pub parts: Vec<Part>,
}

/// A layer of any kind, or a group of layers.
#[derive(Default)]
pub struct Layer {
    pub labels: Labels,
    /// The index of the group that holds it, which comes earlier in the list.
    pub group: Option<usize>,
    /// It scrolls at a speed of its own.
    pub has_parallax: bool,
    /// It is one picture, in a file that is not opened.
    pub is_image: bool,
}

/// The smallest thing that can be wall or not: an object, or all the cells of a layer that are alike.
#[derive(Default)]
pub struct Part {
    pub layer: usize,
    pub form: Form,
    pub labels: Labels,
    /// A tile's number, or an IntGrid value.
    pub number: Option<u32>,
    /// Where it stands. An object has the one cell 0, 0, and its figures place it.
    pub cells: Vec<I16Vec2>,
    /// What it covers from each of its cells. Unset, that is the cell itself.
    pub picture: Option<Figure>,
    /// What its collision shapes cover, where that is not its picture.
    pub body: Option<Figure>,
    pub has_shapes: bool,
    /// The object itself, and not only its tile, says that it is not solid.
    pub opts_out: bool,
    /// Its middle, in tiles from the corner of its cell.
    pub middle: DVec2,
    /// Why its tileset or its template could not be read.
    pub failure: Option<Rc<Error>>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Form {
    /// A tile of a Tiled map, which may be its floor.
    #[default]
    Tile,
    /// A tile of an LDtk level that was placed by hand.
    Stamp,
    /// A tile that LDtk's rules draw over IntGrid values.
    AutoTile,
    /// An IntGrid value.
    Value,
    /// An object with no picture.
    Shape,
    /// A tile object, or an entity.
    Sprite,
    Point,
    /// Text, or the IntGrid value 0. It counts only where an option names it.
    Blank,
}

/// Outlines, each with its place in the figure, and the way from the figure to tiles.
#[derive(Clone)]
pub struct Figure(pub Rc<[(Outline, DAffine2)]>, pub DAffine2);

impl Figure {
    pub fn of(outline: Outline, to_tiles: DAffine2) -> Self {
        Self(Rc::new([(outline, DAffine2::IDENTITY)]), to_tiles)
    }
}

impl Part {
    pub fn is_object(&self) -> bool {
        matches!(self.form, Form::Shape | Form::Sprite | Form::Point)
    }

    pub fn is_tile(&self) -> bool {
        matches!(self.form, Form::Tile | Form::Stamp | Form::AutoTile)
    }

    /// Whether its labels call it solid or, if they do not say, it has collision shapes.
    pub fn is_solid(&self) -> bool {
        self.labels.is_solid().unwrap_or(self.has_shapes)
    }

    /// Adds a cell. One that is too far off for any map comes nearer, but stays off it.
    pub fn add_cell(&mut self, at: I64Vec2) {
        let far = I64Vec2::splat(i16::MAX.into());
        self.cells.push(at.clamp(-far, far).as_i16vec2());
    }

    /// Its name, or else its number.
    pub fn label(&self) -> String {
        let name = self.labels.names().next().map(String::from);
        name.or(self.number.map(|it| it.to_string()))
            .unwrap_or_default()
    }

    fn paint(&self, figure: Option<&Figure>, raster: &mut Raster, mask: &mut Mask) -> Result<()> {
        let cells = self.cells.iter().map(|cell| cell.as_ivec2());
        let Some(Figure(outlines, to_tiles)) = figure else {
            cells.for_each(|cell| mask.insert(cell));
            return Ok(());
        };
        let [min, max] =
            [TilePos::min, TilePos::max].map(|end| cells.clone().reduce(end).unwrap_or_default());
        let mut runs = Vec::new();
        raster.window = [-max, mask.size() - min];
        for (outline, within) in outlines.iter() {
            raster.draw(outline, *to_tiles * *within, &mut |y, run| {
                runs.push((y, run))
            })?;
        }
        let tiles: usize = runs.iter().map(|(_, run)| run.len()).sum();
        for at in cells {
            raster.spend(tiles.saturating_sub(1))?;
            for (y, run) in &runs {
                mask.insert_run(at.y + y, at.x + run.start..at.x + run.end);
            }
        }
        Ok(())
    }
}

impl Drawing {
    /// Returns the part's index.
    pub fn add(&mut self, part: Part) -> Result<usize> {
        if self.parts.len() == PARTS {
            let message = format!("the level has more than {PARTS} objects and different tiles");
            return Err(Error::invalid(message));
        }
        self.parts.push(part);
        Ok(self.parts.len() - 1)
    }

    pub fn layer_name(&self, part: &Part) -> &str {
        self.layers[part.layer].labels.name()
    }

    /// For each layer, whether any of its parts passes the test, which is given the part's index too.
    pub fn layers_with(&self, test: impl Fn(usize, &Part) -> bool) -> Vec<bool> {
        let mut flags = vec![false; self.layers.len()];
        for (index, part) in self.parts.iter().enumerate() {
            flags[part.layer] = flags[part.layer] || test(index, part);
        }
        flags
    }

    /// A blank set of the level's tiles.
    pub fn mask(&self) -> Mask {
        Mask::new(TilePos::from_array(self.size.map(|side| side as i32)))
    }
}

/// Finds the tiles under parts, within one budget for the whole level.
pub struct Painter<'a> {
    drawing: &'a Drawing,
    raster: Raster,
}

impl<'a> Painter<'a> {
    pub fn new(drawing: &'a Drawing) -> Self {
        let raster = Raster::new();
        Self { drawing, raster }
    }

    /// The tiles under the collision shapes of the parts that are meant, or else their pictures.
    pub fn bodies(&mut self, is_meant: impl Fn(usize, &Part) -> bool) -> Result<Mask> {
        self.paint(is_meant, |part| {
            part.body.as_ref().or(part.picture.as_ref())
        })
    }

    pub fn pictures(&mut self, is_meant: impl Fn(usize, &Part) -> bool) -> Result<Mask> {
        self.paint(is_meant, |part| part.picture.as_ref())
    }

    fn paint(
        &mut self,
        is_meant: impl Fn(usize, &Part) -> bool,
        figure: fn(&Part) -> Option<&Figure>,
    ) -> Result<Mask> {
        let mut mask = self.drawing.mask();
        for (index, part) in self.drawing.parts.iter().enumerate() {
            if part.form != Form::Point && is_meant(index, part) {
                let layer = self.drawing.layer_name(part);
                let painted = part.paint(figure(part), &mut self.raster, &mut mask);
                painted.map_err(|error| error.at(format!("layer {}", quote(layer))))?;
            }
        }
        Ok(mask)
    }
}

/// A layer's offset in whole tiles: the nearest, unless only rounding would take one of its `cells`
/// off a map of this size. Half a tile moves nothing.
pub fn whole_shift(
    offset: DVec2,
    mut cells: impl Iterator<Item = I64Vec2>,
    size: [usize; 2],
) -> I64Vec2 {
    let nearest = (offset.abs() - 0.5).ceil() * offset.signum();
    let [nearest, least] = [nearest, offset.trunc()].map(|it| it.as_ivec2().as_i64vec2());
    let size = I64Vec2::from_array(size.map(|side| side as i64));
    let is_on = |at: I64Vec2| at.min_element() >= 0 && at.cmplt(size).all();
    match nearest != least && cells.any(|at| is_on(at + least) && !is_on(at + nearest)) {
        true => least,
        false => nearest,
    }
}
