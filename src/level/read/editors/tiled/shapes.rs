//! Turns the objects of a layer, drawn in pixels, into wall tiles.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::f64::consts::TAU;

use glam::DVec2;

use super::model::{Object, Template};
use super::sheets::Sheet;
use super::{Links, parse, xml};
use crate::grid::{Tile, Walls};
use crate::{Error, Result};

/// Tiles that a Tiled map's wall shapes cover, plus each shape's vertices for each of its rows.
const SHAPE_STEPS: u64 = 100_000_000;
const ELLIPSE_SIDES: u32 = 64;
/// Vertices are rounded to this part of a tile, so that a quarter turn is exact.
const GRAIN: f64 = 4096.0;

/// Whether an object is more than a point or a label.
pub fn has_extent(object: &Object) -> bool {
    let sized = [object.width, object.height]
        .iter()
        .any(|side| side.is_some_and(|side| side > 0.0));
    object.text.is_none() && (sized || object.polygon.is_some() || object.polyline.is_some())
}

/// Draws objects on a map. Every step is counted, so that no file can keep it busy for long.
pub struct Painter<'a> {
    walls: &'a mut Walls,
    /// The cell at the map's top left corner.
    origin: DVec2,
    tile_pixels: DVec2,
    steps_left: u64,
}

impl<'a> Painter<'a> {
    pub fn new(walls: &'a mut Walls, origin: DVec2, tile_pixels: DVec2) -> Self {
        Self {
            walls,
            origin,
            tile_pixels,
            steps_left: SHAPE_STEPS,
        }
    }

    /// A shape walls the tiles whose centres it covers. A line, and a shape too thin to cover any,
    /// walls the tiles that it passes through.
    pub fn paint(&mut self, sheet: &Sheet, links: &mut Links) -> Result<()> {
        let mut templates = BTreeMap::new();
        for object in &sheet.objects {
            let base = match object.template.as_deref().map(|link| templates.entry(link)) {
                Some(Entry::Occupied(known)) => known.into_mut(),
                Some(Entry::Vacant(new)) => {
                    let read = |text: &str| parse(text, "template", xml::template);
                    let Template { object } = links.open(new.key(), read)?;
                    new.insert(object)
                }
                None => object,
            };
            if !has_extent(object) && !has_extent(base) || base.text.is_some() {
                continue;
            }
            let mut outline = self.place(object, base, sheet.offset)?;
            if object.polyline.is_some() || base.polyline.is_some() {
                self.trace(&outline)?;
            } else if let Some(&first) = outline.first() {
                outline.push(first);
                if !self.fill(&outline)? {
                    self.trace(&drawn_in(&outline))?;
                }
            }
        }
        Ok(())
    }

    /// The object's vertices, in tiles from the map's corner.
    fn place(&mut self, object: &Object, base: &Object, offset: DVec2) -> Result<Vec<DVec2>> {
        let turn = direction(object.rotation.or(base.rotation).unwrap_or(0.0) / 360.0);
        let anchor = offset + DVec2::new(object.x, object.y);
        let mut outline = outline(object, base);
        self.spend(outline.len())?;
        for vertex in &mut outline {
            let tiles = (anchor + turn.rotate(*vertex)) / self.tile_pixels - self.origin;
            *vertex = (tiles * GRAIN).round() / GRAIN;
            if !vertex.abs().cmplt(DVec2::splat(i32::MAX.into())).all() {
                let (x, y) = (object.x, object.y);
                return Err(Error::invalid(format!(
                    "the object at {x:?}, {y:?} has no usable place or size"
                )));
            }
        }
        Ok(outline)
    }

    /// Says whether the closed outline covers the centre of any tile of the map.
    fn fill(&mut self, outline: &[DVec2]) -> Result<bool> {
        let heights = outline.iter().map(|vertex| vertex.y);
        let (top, bottom) = (
            heights.clone().fold(f64::MAX, f64::min),
            heights.fold(f64::MIN, f64::max),
        );
        let (mut covers, mut crossings) = (false, Vec::new());
        for y in centres(top, bottom, self.walls.height()) {
            self.spend(outline.len())?;
            let level = f64::from(y) + 0.5;
            let edges = outline
                .windows(2)
                .filter(|edge| (edge[0].y <= level) != (edge[1].y <= level));
            crossings.clear();
            crossings.extend(edges.map(|edge| x_at(edge[0], edge[1], level)));
            crossings.sort_by(f64::total_cmp);
            for &[left, right] in crossings.as_chunks().0 {
                let run = centres(left, right, self.walls.width());
                covers |= !run.is_empty();
                self.wall(y, run)?;
            }
        }
        Ok(covers)
    }

    fn trace(&mut self, line: &[DVec2]) -> Result<()> {
        for edge in line.windows(2) {
            let (a, b) = (edge[0], edge[1]);
            let (top, bottom) = (a.y.min(b.y), a.y.max(b.y));
            for y in touched(top, bottom, self.walls.height()) {
                let ends = [y, y + 1].map(|y| f64::from(y).clamp(top, bottom));
                let [from, to] = if top < bottom {
                    ends.map(|y| x_at(a, b, y))
                } else {
                    [a.x, b.x]
                };
                self.wall(y, touched(from.min(to), from.max(to), self.walls.width()))?;
            }
        }
        Ok(())
    }

    fn wall(&mut self, y: i32, run: std::ops::Range<i32>) -> Result<()> {
        self.spend(run.len() + 1)?;
        run.for_each(|x| self.walls.set(Tile::new(x, y), true));
        Ok(())
    }

    fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps_left = self.steps_left.checked_sub(steps as u64).ok_or_else(|| {
            Error::invalid(format!(
                "the shapes cover more than {} tiles, overlaps and edges counted: use a tile layer",
                SHAPE_STEPS
            ))
        })?;
        Ok(())
    }
}

/// The vertices in pixels from the object's anchor, before it is turned.
fn outline(object: &Object, base: &Object) -> Vec<DVec2> {
    let listed = [
        &object.polygon,
        &object.polyline,
        &base.polygon,
        &base.polyline,
    ];
    if let Some(vertices) = listed.into_iter().flatten().next() {
        return vertices.iter().map(|at| DVec2::new(at.x, at.y)).collect();
    }
    let size = [object.width.or(base.width), object.height.or(base.height)];
    let size = DVec2::from(size.map(Option::unwrap_or_default));
    if object.ellipse || base.ellipse {
        let rim = |side| direction(f64::from(side) / f64::from(ELLIPSE_SIDES));
        return (0..ELLIPSE_SIDES)
            .map(|side| (rim(side) + 1.0) * size / 2.0)
            .collect();
    }
    // A tile placed as an object hangs from its bottom left corner.
    let is_tile = object.gid.or(base.gid).is_some();
    let far = if is_tile { size.with_y(-size.y) } else { size };
    vec![DVec2::ZERO, far.with_y(0.0), far, far.with_x(0.0)]
}

/// From `libm`, since a platform's own sine could move a wall.
fn direction(turns: f64) -> DVec2 {
    let (sine, cosine) = libm::sincos(turns * TAU);
    DVec2::new(cosine, sine)
}

/// The outline a hair smaller, so that an edge on a grid line does not wall the tile beyond it.
fn drawn_in(outline: &[DVec2]) -> Vec<DVec2> {
    let middle = outline.iter().sum::<DVec2>() / outline.len() as f64;
    outline
        .iter()
        .map(|&at| at + (middle - at) / GRAIN)
        .collect()
}

fn x_at(a: DVec2, b: DVec2, y: f64) -> f64 {
    a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y)
}

/// The tiles below `count` whose centres lie in `low..high`.
fn centres(low: f64, high: f64, count: i32) -> std::ops::Range<i32> {
    let [start, end] = [low, high].map(|at| ((at - 0.5).ceil() as i32).clamp(0, count));
    start..end
}

/// The tiles below `count` that `low..high` reaches into, or that hold it if it is a point.
fn touched(low: f64, high: f64, count: i32) -> std::ops::Range<i32> {
    let ends = [low.floor(), high.ceil().max(low.floor() + 1.0)];
    let [start, end] = ends.map(|at| (at as i32).clamp(0, count));
    start..end
}
