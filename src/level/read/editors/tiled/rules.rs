//! The rules that find a Tiled map's walls when the user names none.

use super::labels::Labels;
use super::objects::Item;
use super::selection::{Purpose, Selection};
use super::sheets::Sheet;
use super::tilesets::TileKind;
use super::{Content, names};

/// What the rules found.
pub struct Findings {
    pub walls: Selection,
    /// What also looked like walls.
    pub others: Vec<Selection>,
}

/// The ranks are the ways in which a game may mark all of its walls, and the first that finds
/// anything wins: beside a collision layer, a layer called `Walls` is mere art. What is marked one
/// by one is added to that.
pub fn apply(content: &Content) -> Findings {
    let (mut walls, mut others) = (content.nothing(), Vec::new());
    let marked = solid_tiles(content).with(collision_layers(content));
    let (shaped_tiles, shaped_objects) = (content.shaped_tiles(), content.shaped_objects());
    // A game that ignores the shapes on its tile layers would ignore those on its objects.
    let ignores_shapes = !marked.is_empty() && !shaped_tiles.is_empty();
    for rank in [
        marked,
        shaped_tiles,
        wall_layers(content),
        wall_classes(content),
    ] {
        match walls.is_empty() {
            true => walls = rank,
            false => others.push(rank),
        }
    }
    walls = walls.with(solid_layers(content));
    walls = walls.with(solid_objects(content));
    let named = wall_objects(content, &walls);
    walls = walls.with(named);
    match ignores_shapes {
        true => others.push(shaped_objects),
        false => walls = walls.with(shaped_objects),
    }
    others.push(unclear(content));
    others.retain(|other| !other.is_empty());
    Findings { walls, others }
}

/// Whether a layer is there to say where bodies stop, and not to be drawn.
pub fn is_for_collisions(sheet: &Sheet) -> Option<bool> {
    match (sheet.labels.is_solid(), sheet.labels.evidence()) {
        (Some(false), _) => Some(false),
        (_, evidence) => {
            let mut words = [sheet.name()].into_iter().chain(evidence);
            words.any(names::means_collision).then_some(true)
        }
    }
}

fn solid_tiles(content: &Content) -> Selection {
    let is_solid = |kind: &TileKind| kind.labels.is_solid() == Some(true);
    content.tiles(is_solid, |kinds| {
        property(kinds.iter().map(|it| &it.labels))
    })
}

fn collision_layers(content: &Content) -> Selection {
    content.layers(Purpose::Walls, " (for collisions)", is_for_collisions)
}

fn wall_layers(content: &Content) -> Selection {
    content.layers(Purpose::Walls, " (named for walls)", |sheet| {
        let denial = sheet.labels.is_solid().filter(|solid| !solid);
        denial.or(names::means_walls(sheet.name()).then_some(true))
    })
}

fn wall_classes(content: &Content) -> Selection {
    let class =
        |all: Vec<&Labels>| format!("the class {}", names::list(all.iter().map(|it| it.class())));
    let tiles = content.tiles(
        |kind| is_named_solid(&kind.labels),
        |kinds| class(kinds.iter().map(|it| &it.labels).collect()),
    );
    tiles.with(content.objects(
        |item| item.tile.is_some() && is_named_solid(&item.labels),
        |items| called(&items),
    ))
}

/// Layers with `wall` true or `walkable` false, or of a class for walls.
fn solid_layers(content: &Content) -> Selection {
    content.layers(Purpose::Walls, " (by its class or a property)", |sheet| {
        let by_class = names::means_only_solid(sheet.labels.class()).then_some(true);
        let is_taken = is_for_collisions(sheet) == Some(true);
        (sheet.labels.is_solid().or(by_class)).map(|solid| solid && !is_taken)
    })
}

fn solid_objects(content: &Content) -> Selection {
    let is_solid = |item: &Item| item.labels.is_solid() == Some(true);
    content.objects(is_solid, |items| {
        property(items.iter().map(|it| &it.labels))
    })
}

/// A bare shape is never art, so one that is called a wall is one.
fn wall_objects(content: &Content, taken: &Selection) -> Selection {
    let is_new = |item: &Item| item.tile.is_none() && !taken.sheets[item.sheet];
    content.objects(
        |it| is_new(it) && is_named_solid(&it.labels),
        |it| called(&it),
    )
}

/// What has a property such as `collides = "top"`, or a class property left at its defaults, which
/// only the Tiled project holds.
fn unclear(content: &Content) -> Selection {
    let what = |all: Vec<&Labels>| {
        let properties = all.into_iter().filter_map(Labels::unclear);
        format!("the property {}", names::list(properties))
    };
    let why = " (it has a property about collisions)";
    let layers = content.layers(Purpose::Walls, why, |it| it.labels.unclear().map(|_| true));
    let tiles = content.tiles(
        |kind| kind.labels.unclear().is_some(),
        |kinds| what(kinds.iter().map(|it| &it.labels).collect()),
    );
    layers.with(tiles).with(content.objects(
        |item| item.labels.unclear().is_some(),
        |items| what(items.iter().map(|it| &it.labels).collect()),
    ))
}

fn is_named_solid(labels: &Labels) -> bool {
    labels.names().any(names::means_only_solid) && labels.is_solid() != Some(false)
}

fn property<'a>(all: impl Iterator<Item = &'a Labels>) -> String {
    format!(
        "the property {}",
        names::list(all.filter_map(Labels::evidence))
    )
}

fn called(items: &[&Item]) -> String {
    let all = items.iter().flat_map(|item| item.labels.names());
    let all = all.filter(|name| names::means_only_solid(name));
    format!("the name or class {}", names::list(all))
}
