//! Maps made with Tiled, in XML or JSON.

mod cells;
mod classes;
mod grid;
mod layers;
mod model;
mod tile;
mod tilesets;
mod traits;
mod xml;

use self::grid::Grid;
use self::tilesets::Catalogue;
use super::links::Links;
use crate::Result;
use crate::level::LoadOptions;
use crate::level::read::reading::Reading;

pub fn read(text: &str, links: &mut Links, options: &LoadOptions) -> Result<Reading> {
    let mut map = xml::or_json(text, "map", xml::map)?;
    let grid = Grid::of(&map)?;
    let catalogue = Catalogue::new(std::mem::take(&mut map.tilesets), grid, links)?;
    let is_infinite = map.infinite;
    let (drawing, origin) = layers::draw(map, catalogue)?;
    let mut reading = drawing.read(options)?;
    if is_infinite {
        let (x, y) = origin.into();
        (reading.notes).push(format!(
            "the map is infinite: tile 0, 0 is Tiled's {x}, {y}"
        ));
    }
    if grid.is_isometric {
        (reading.notes).push("the map is isometric, and is read as its square grid".into());
    }
    Ok(reading)
}
