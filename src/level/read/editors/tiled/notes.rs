//! Tells of whatever in a Tiled map could have moved or added a wall, and did not.

use super::ground::Plan;
use super::model::LayerKind;
use super::paint::{Extent, Painter};
use super::selection::{SHAPES, Selection};
use super::sheets::Sheet;
use super::{Content, LoadOptions, Reading, names, quote};

pub fn add(content: &Content, plan: &Plan, options: &LoadOptions, reading: &mut Reading) {
    let painter = &mut Painter::new(content, reading.size());
    for other in plan.passed_over.iter().filter(|other| !other.is_empty()) {
        // What cannot be painted was not needed either.
        if let Ok(tiles) = painter.selection(other, Extent::Body) {
            let what = other.describe();
            let name = what
                .ends_with(SHAPES)
                .then(|| format!(" (by the name {SHAPES:?})"));
            reading.passed_over(&(what + &name.unwrap_or_default()), tiles);
        }
    }
    let notes = [
        other_objects(content, plan),
        image_layers(content),
        over_water(content, plan, painter, reading),
    ];
    reading.notes.extend(notes.into_iter().flatten());
    reading.notes.extend(isometric(content, plan));
    reading.note_parallax(
        used(content, plan)
            .filter(|it| it.has_parallax)
            .map(Sheet::name),
    );
    let layers = content
        .sheets
        .iter()
        .filter(|it| it.kind != LayerKind::Image);
    reading.suggest(options, layers.map(Sheet::name).chain(content.offered()));
    reading.warnings.extend(unread(content));
}

/// The layers that hold any wall, water or cover.
fn used<'a>(content: &'a Content, plan: &'a Plan) -> impl Iterator<Item = &'a Sheet> {
    let mut has_items = vec![false; content.sheets.len()];
    for (index, item) in content.items.iter().enumerate() {
        has_items[item.sheet] |= plan.walls.items[index] || plan.claims_item(index);
    }
    let sheets = content.sheets.iter().enumerate();
    let used = sheets.filter(move |&(index, sheet)| {
        let mut kinds = sheet.tiles().map(|(_, cell)| cell.number() as usize);
        has_items[index] || kinds.any(|it| plan.walls.has_cell(index, it) || plan.claims(index, it))
    });
    used.map(|(_, sheet)| sheet)
}

/// The shapes in a layer of walls that are named for something else.
fn other_objects(content: &Content, plan: &Plan) -> Option<String> {
    let items = content.items.iter().enumerate().filter(|&(index, item)| {
        let is_left = !plan.walls.items[index] && !plan.claims_item(index);
        plan.walls.sheets[item.sheet] && is_left && item.outline.is_some()
    });
    let unsaid = items.filter(|(_, item)| !item.opts_out);
    let mut all = unsaid
        .filter_map(|it| it.1.labels.names().next())
        .peekable();
    all.peek()?;
    Some(format!(
        "passed over: the objects {}, since others in their layer are named for walls; \
         --walls can name them beside the layer",
        names::list(all)
    ))
}

fn image_layers(content: &Content) -> Option<String> {
    let is_solid = |sheet: &&Sheet| {
        let is_named = names::means_collision(sheet.name()) || names::means_walls(sheet.name());
        sheet.kind == LayerKind::Image && sheet.labels.is_solid().unwrap_or(is_named)
    };
    let mut layers = content.sheets.iter().filter(is_solid).peekable();
    layers.peek()?;
    let layers = names::list(layers.map(Sheet::name));
    Some(format!(
        "passed over: the image layer {layers}, as images are not opened"
    ))
}

/// Layers above the water that may be land or bridges, and may as well be lilies.
fn over_water(
    content: &Content,
    plan: &Plan,
    painter: &mut Painter,
    reading: &Reading,
) -> Option<String> {
    let Selection { sheets: wet, .. } = &plan.water.as_ref()?.taken;
    let first = wet.iter().rposition(|wet| *wet)?;
    let is_dry = |sheet, kind| !plan.walls.has_cell(sheet, kind) && !plan.claims(sheet, kind);
    let mut above = (content.sheets.iter().enumerate().skip(first + 1))
        .filter(|&(index, sheet)| {
            sheet.tiles().any(|(at, cell)| {
                let tile = painter.cell_of(at);
                is_dry(index, cell.number() as usize) && reading.water.contains(tile)
            })
        })
        .map(|(_, sheet)| sheet.name())
        .peekable();
    let first = quote(&format!("-{}", above.peek()?));
    Some(format!(
        "the water under layer {} is water all the same: \
         if that is land or a bridge, add {first} to --water",
        names::list(above)
    ))
}

fn isometric(content: &Content, plan: &Plan) -> Vec<String> {
    let grid = &content.grid;
    if !grid.is_isometric {
        return Vec::new();
    }
    let summary = "the map is isometric, and is read as its square grid: \
                   a tile takes its own cell, and a tile object the ground under its picture";
    let is_raised = |it: &&Sheet| it.kind == LayerKind::TileLayer && grid.is_height(it.offset);
    let mut raised = used(content, plan).filter(is_raised).peekable();
    let height = raised.peek().is_some().then(|| {
        let layers = names::list(raised.map(Sheet::name));
        format!("the offset of layer {layers} is taken for its height, and moves nothing")
    });
    [summary.into()].into_iter().chain(height).collect()
}

/// The linked files that the walls could be found without.
fn unread(content: &Content) -> impl Iterator<Item = String> {
    let tileset = content.kinds.iter().find_map(|kind| kind.failure.as_ref());
    let template = content.items.iter().find_map(|item| item.failure.as_ref());
    let tileset = tileset.map(|error| {
        format!("{error}; its tiles are taken to be of the grid's size, with no properties")
    });
    let template = template
        .map(|error| format!("{error}; its objects are taken as markers, and never as walls"));
    tileset.into_iter().chain(template)
}
