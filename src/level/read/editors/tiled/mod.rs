//! Maps made with Tiled, in XML or JSON.

mod cells;
mod grid;
mod ground;
mod labels;
mod model;
mod notes;
mod objects;
mod paint;
mod rules;
mod selection;
mod sheets;
mod tilesets;
mod xml;

use glam::I64Vec2;
use serde::de::DeserializeOwned;

use self::grid::Grid;
use self::ground::Plan;
use self::labels::Labels;
use self::model::Map;
use self::objects::Item;
use self::sheets::Sheet;
use self::tilesets::{Catalogue, TileKind};
use super::super::quote;
use super::{Links, LoadOptions, Reading, markup, names};
use crate::{Error, Result};

/// A map with its tilesets and templates read.
struct Content {
    grid: Grid,
    /// The cell at the level's top left corner.
    origin: I64Vec2,
    /// Their cells are numbered by kind.
    sheets: Vec<Sheet>,
    kinds: Vec<TileKind>,
    items: Vec<Item>,
}

pub fn read(text: &str, links: &mut Links, options: &LoadOptions) -> Result<Reading> {
    let mut map = parse(text, "map", xml::map)?;
    let grid = Grid::of(&map)?;
    let sheets = sheets::flatten(&mut map, &grid)?;
    let (origin, mut reading) = extent(&map, &sheets)?;
    let content = Content::new(
        sheets,
        Catalogue::new(map.tilesets, grid),
        grid,
        origin,
        links,
    );

    let plan = Plan::new(&content, options)?;
    plan.describe(&mut reading);
    if map.infinite {
        let I64Vec2 { x, y } = origin;
        reading.notes.push(format!(
            "the map is infinite: tile 0, 0 is Tiled's {x}, {y}"
        ));
    }
    plan.paint(&content, &mut reading)?;
    plan.mark(&content, &mut reading);
    notes::add(&content, &plan, options, &mut reading);
    Ok(reading)
}

impl Content {
    fn new(
        mut sheets: Vec<Sheet>,
        mut catalogue: Catalogue,
        grid: Grid,
        origin: I64Vec2,
        links: &mut Links,
    ) -> Self {
        // Neighbouring cells mostly hold the same tile.
        let mut last = (0, 0);
        for sheet in &mut sheets {
            sheet.renumber(|number| {
                if number != last.0 {
                    last = (number, catalogue.kind(number, links));
                    catalogue.kinds[last.1 as usize].is_on_grid = true;
                }
                last.1
            });
        }
        let items = objects::place(&mut sheets, &grid, &mut catalogue, links);
        Self {
            grid,
            origin,
            sheets,
            kinds: catalogue.kinds,
            items,
        }
    }

    /// Refuses to go by tiles' properties if a tile layer's tileset could not be read.
    fn require_tilesets(&self) -> Result<()> {
        let on_grid = self.kinds.iter().filter(|kind| kind.is_on_grid);
        let Some(error) = on_grid.filter_map(|kind| kind.failure.as_ref()).next() else {
            return Ok(());
        };
        let layers = self.layer_names();
        let hint =
            format!("{error}; to do without this tileset, --walls can name layers ({layers})");
        Err(Error::new(error.kind(), hint))
    }

    fn all_labels(&self) -> impl Iterator<Item = &Labels> {
        let of_sheets = self.sheets.iter().map(|sheet| &sheet.labels);
        let of_kinds = self.kinds.iter().map(|kind| &kind.labels);
        (of_sheets.chain(of_kinds)).chain(self.items.iter().map(|item| &item.labels))
    }
}

/// Parses either of Tiled's two syntaxes.
fn parse<T: DeserializeOwned>(
    text: &str,
    root: &str,
    from_xml: fn(roxmltree::Node) -> Result<T>,
) -> Result<T> {
    if markup::is_xml(text) {
        markup::xml(text, |node| match node.tag_name().name() {
            name if name == root => from_xml(node),
            name => Err(Error::invalid(format!(
                "expected Tiled's <{root}>, and found <{name}>"
            ))),
        })
    } else {
        markup::json(text)
    }
}

/// The map's first cell, and a blank level of its size. An infinite map reaches as far as its tiles.
fn extent(map: &Map, sheets: &[Sheet]) -> Result<(I64Vec2, Reading)> {
    if !map.infinite {
        return Ok((I64Vec2::ZERO, Reading::new(map.width, map.height)?));
    }
    let cells = sheets.iter().flat_map(Sheet::tiles).map(|(at, _)| (at, at));
    let (min, max) = (cells.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))))
        .ok_or_else(|| Error::invalid("the map is infinite and has no tiles, so it has no size"))?;
    let size = (max - min + 1).to_array();
    let [width, height] = size.map(|side| side.try_into().unwrap_or(usize::MAX));
    Ok((min, Reading::new(width, height)?))
}
