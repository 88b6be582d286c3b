//! Maps made with Tiled, in XML or JSON.

mod cells;
mod marks;
mod model;
mod shapes;
mod sheets;
mod xml;

use glam::{DVec2, I64Vec2};
use serde::de::DeserializeOwned;

use self::marks::Marks;
use self::model::Map;
use self::sheets::Sheet;
use super::super::quote;
use super::{Links, Reading, markup, names};
use crate::grid::{Tile, Walls};
use crate::{Error, Result};

pub fn read(text: &str, links: &mut Links, choice: Option<&str>) -> Result<Reading> {
    let mut map = parse(text, "map", xml::map)?;
    let tile_pixels = check_grid(&map)?;
    let sheets = sheets::flatten(&mut map)?;
    let (origin, walls) = extent(&map, &sheets)?;
    let marks = marks::find(&sheets, &map.tilesets, links, choice)?;

    let mut reading = Reading::from(walls);
    reading.notes.push(format!("walls: {}", marks.description));
    if map.infinite {
        let I64Vec2 { x, y } = origin;
        reading.notes.push(format!(
            "the map is infinite: tile 0, 0 is Tiled's {x}, {y}"
        ));
    }
    let size = Tile::new(reading.walls.width(), reading.walls.height());
    lay_floor(&mut reading, drawn(&sheets, &marks, origin, size), size);
    for (cell, wall) in drawn(&sheets, &marks, origin, size) {
        if wall {
            reading.walls.set(cell, true);
        }
    }

    let mut painter = shapes::Painter::new(&mut reading.walls, origin.as_dvec2(), tile_pixels);
    for (sheet, _) in sheets
        .iter()
        .zip(&marks.sheets)
        .filter(|(_, marked)| **marked)
    {
        let place = |error: Error| error.at(format!("layer {}", quote(&sheet.name)));
        painter.paint(sheet, links).map_err(place)?;
    }
    Ok(reading)
}

/// Parses either of Tiled's two syntaxes.
fn parse<T: DeserializeOwned>(
    text: &str,
    root: &str,
    from_xml: fn(roxmltree::Node) -> Result<T>,
) -> Result<T> {
    if markup::is_xml(text) {
        markup::xml(text, root, from_xml)
    } else {
        markup::json(text)
    }
}

/// The size of a tile in pixels, if the tiles form a plain grid.
fn check_grid(map: &Map) -> Result<DVec2> {
    if !matches!(&*map.orientation, "orthogonal" | "") {
        return Err(Error::invalid(format!(
            "the map's orientation is {}: only orthogonal maps are supported",
            quote(&map.orientation)
        )));
    }
    let pixels = DVec2::new(map.tilewidth, map.tileheight);
    if !pixels.is_finite() || pixels.min_element() <= 0.0 {
        return Err(Error::invalid(
            "a Tiled map needs a tilewidth and a tileheight above 0",
        ));
    }
    Ok(pixels)
}

/// The map's first cell, and rock of its size. An infinite map reaches as far as its tiles.
fn extent(map: &Map, sheets: &[Sheet]) -> Result<(I64Vec2, Walls)> {
    if !map.infinite {
        return Ok((I64Vec2::ZERO, Walls::solid(map.width, map.height)?));
    }
    let cells = sheets.iter().flat_map(Sheet::tiles).map(|(at, _)| (at, at));
    let (min, max) = (cells.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))))
        .ok_or_else(|| Error::invalid("the map is infinite and has no tiles, so it has no size"))?;
    let size = (max - min + 1).to_array();
    let [width, height] = size.map(|side| side.try_into().unwrap_or(usize::MAX));
    Ok((min, Walls::solid(width, height)?))
}

/// The cells of the map that have a tile, each with whether that tile is wall.
fn drawn(
    sheets: &[Sheet],
    marks: &Marks,
    origin: I64Vec2,
    size: Tile,
) -> impl Iterator<Item = (Tile, bool)> {
    let cells = sheets.iter().enumerate().flat_map(move |(index, sheet)| {
        let whole = marks.sheets.get(index) == Some(&true);
        sheet
            .tiles()
            .map(move |(at, tile)| (at - origin, whole || marks.tiles.contains(&tile)))
    });
    let on_map = move |at: &I64Vec2| at.min_element() >= 0 && at.cmplt(size.into()).all();
    cells
        .filter(move |(at, _)| on_map(at))
        .map(|(at, wall)| (at.as_ivec2(), wall))
}

/// A cell with no tile is void, and so wall, unless the map draws nothing but its walls.
fn lay_floor(reading: &mut Reading, drawn: impl Iterator<Item = (Tile, bool)>, size: Tile) {
    let walls = &mut reading.walls;
    let mut draws_floor = false;
    for (cell, wall) in drawn {
        walls.set(cell, false);
        draws_floor |= !wall;
    }
    let void = size.element_product() as usize - walls.floor_tiles();
    if !draws_floor {
        walls.carve(Tile::ZERO, size - 1);
        reading
            .notes
            .push("floor: every other cell, since none is drawn".into());
    } else if void > 0 {
        reading.notes.push(format!(
            "{void} cells are empty on every layer, and so are wall"
        ));
        let is_void = |cell| walls.contains(cell) && walls.is_wall(cell);
        let sides = [Tile::X, Tile::Y, Tile::NEG_X, Tile::NEG_Y];
        let exposed = walls
            .floor()
            .filter(|cell| sides.iter().any(|side| is_void(cell + side)));
        if exposed.count() * 4 > walls.floor_tiles() * 3 {
            let advice = "most tiles stand next to empty cells, which are read as wall: \
                          if those are floor, fill them on any layer";
            reading.warnings.push(advice.into());
        }
    }
}
