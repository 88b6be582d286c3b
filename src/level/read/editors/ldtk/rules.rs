//! The rules that find an LDtk level's walls when the user names none.

use std::collections::BTreeSet;

use super::names;
use super::pick::Pick;
use super::sheets::{Part, Sheet, What};

/// What the rules found.
#[derive(Default)]
pub struct Findings<'a> {
    /// Each with the rule that found it, in words.
    pub walls: Vec<(Pick<'a>, &'static str)>,
    /// What also looked like walls.
    pub others: Vec<Pick<'a>>,
}

/// A way to find walls in a layer, and that way in words.
type Rule = (for<'a> fn(&'a Sheet<'a>) -> Option<Pick<'a>>, &'static str);

/// The ways in which a game may mark all of its walls, the surest first.
const RANKS: [Rule; 4] = [
    (
        |it| walls_if(it, it.layer.is_grid() && is_for_collisions(it)),
        "the layer is for collisions",
    ),
    (
        |it| walls_if(it, it.parts.iter().any(is_wall_value)),
        "named for walls",
    ),
    (
        |it| walls_if(it, it.layer.is_grid() && is_for_walls(it)),
        "the layer is named for walls",
    ),
    (
        |it| walls_if(it, is_wall_art(it)),
        "the layer is named for walls",
    ),
];
const TAGS: Rule = (|it| it.pick(is_wall_tag), "named for walls");

/// The first rank that finds anything wins. What is marked one by one is added to that.
pub fn apply<'a>(sheets: &'a [Sheet<'a>]) -> Findings<'a> {
    let mut found = Findings::default();
    for rank in RANKS {
        found.consider(sheets, rank);
    }
    if let Some(sheet) = only_value(sheets).filter(|_| found.walls.is_empty()) {
        found.walls.push((walls_of(sheet), "there is no other"));
    }
    let took_tags = found.consider(sheets, TAGS);
    for sheet in sheets {
        let is_taken = |part: &Part| took_tags && is_wall_tag(part);
        let marked = sheet.pick(|part| is_marked_solid(sheet, part) && !is_taken(part));
        found
            .walls
            .extend(marked.map(|pick| (pick, "marked solid")));
        let hints = |part: &Part| part.value().is_none() && part.is_named(names::means_collision);
        found.others.extend(sheet.pick(hints));
    }
    found
}

impl<'a> Findings<'a> {
    /// Says whether the rule got its turn.
    fn consider(&mut self, sheets: &'a [Sheet<'a>], (rule, why): Rule) -> bool {
        let (picks, is_first) = (sheets.iter().filter_map(rule), self.walls.is_empty());
        match is_first {
            true => self.walls.extend(picks.map(|pick| (pick, why))),
            false => self.others.extend(picks),
        }
        is_first
    }
}

/// The only IntGrid layer, if it has one value besides 0.
fn only_value<'a>(sheets: &'a [Sheet<'a>]) -> Option<&'a Sheet<'a>> {
    let mut grids = sheets.iter().filter(|it| it.layer.is_grid());
    let only = grids.next().filter(|_| grids.next().is_none())?;
    (only.parts.iter().filter_map(Part::value).count() <= 2).then_some(only)
}

/// A layer's walls. In an IntGrid layer those are the values named for walls, or else all but the
/// floor's. Where floor is painted, 0 is void.
pub fn walls_of<'a>(sheet: &'a Sheet<'a>) -> Pick<'a> {
    let mut pick = sheet.whole();
    pick.parts.retain(|part| says_solid(part) != Some(false));
    if !sheet.layer.is_grid() {
        return pick;
    }
    let floors = pick.parts.iter().filter(|part| is_floor(part));
    let floors: BTreeSet<_> = floors.filter_map(|part| part.value()).collect();
    if pick.parts.iter().any(|part| is_wall_value(part)) {
        pick.parts.retain(|part| is_wall_value(part));
    } else {
        pick.parts.retain(|part| !is_floor(part));
        pick.guessed = pick.parts.len() > 1;
    }
    if (sheet.layer.int_grid_csv.iter()).any(|value| floors.contains(value)) {
        pick.parts.insert(0, &sheet.parts[0]);
    }
    pick
}

/// Whether a part says only that bodies stop there, and not that it is a wall.
pub fn only_stops_bodies(sheet: &Sheet, part: &Part) -> bool {
    let is_wall =
        part.is_named(|it| names::means_a_kind_of_wall(it) && !names::means_collision(it));
    let is_marker = is_for_collisions(sheet) || part.is_named(names::means_collision);
    part.value() == Some(0) || is_marker && !is_wall && !part.is_tagged()
}

fn walls_if<'a>(sheet: &'a Sheet<'a>, is_meant: bool) -> Option<Pick<'a>> {
    is_meant.then(|| walls_of(sheet))
}

fn is_for_collisions(sheet: &Sheet) -> bool {
    names::means_collision(&sheet.layer.name)
}

fn is_for_walls(sheet: &Sheet) -> bool {
    names::means_walls(&sheet.layer.name)
}

fn is_wall_art(sheet: &Sheet) -> bool {
    let has_tiles = !sheet.layer.is_grid() && !sheet.layer.has_entities();
    has_tiles && (is_for_collisions(sheet) || is_for_walls(sheet))
}

/// A value's own name counts before its group's, as for `floor` in the group `Walls and floors`.
fn is_wall_value(part: &Part) -> bool {
    let own_is_floor = part.names.first().is_some_and(|it| names::means_floor(it));
    part.value().is_some() && !own_is_floor && part.is_named(names::means_a_kind_of_wall)
}

fn is_floor(part: &Part) -> bool {
    part.is_named(names::means_floor) && !is_wall_value(part)
}

/// Custom data may be anything, such as `collides: false`, and is then only named in a note.
fn is_wall_tag(part: &Part) -> bool {
    let is_wall = |it: &str| names::means_a_kind_of_wall(it) && !it.contains([':', '=']);
    part.is_tagged() && part.is_named(is_wall)
}

fn is_marked_solid(sheet: &Sheet, part: &Part) -> bool {
    match part.what {
        What::Tagged(_) => part.is_named(names::means_only_collision),
        What::Entity(_) => says_solid(part).unwrap_or_else(|| {
            names::means_only_solid(&sheet.layer.name) || part.is_named(names::means_only_solid)
        }),
        What::Value(_) | What::Tiles => false,
    }
}

/// What an entity's fields say.
fn says_solid(part: &Part) -> Option<bool> {
    let What::Entity(entity) = part.what else {
        return None;
    };
    let verdicts = entity
        .flags()
        .filter_map(|(name, value)| names::says_solid(name, value));
    verdicts.max()
}
