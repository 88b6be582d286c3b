//! Tells the user how a level was read.

use std::collections::BTreeMap;

use super::names::{self, Meaning};
use super::parts::{Form, Painter, Part};
use super::roles::Roles;
use super::rule::Verdict;
use super::select::SHAPES;
use crate::grid::Ground;
use crate::level::LoadOptions;
use crate::level::read::choice::{Choice, list, typed};
use crate::level::read::reading::Reading;

/// Says what is wall, what is another terrain, and why.
pub fn chosen(roles: &Roles, options: &LoadOptions) -> Vec<String> {
    let mut found = BTreeMap::<_, Vec<_>>::new();
    for (index, part) in roles.parts().filter(|it| !roles.is_claimed(it.0)) {
        found.entry(roles.verdicts[index]).or_default().push(part);
    }
    let note = |(verdict, parts): (Verdict, Vec<&Part>)| {
        let layers = || list(parts.iter().map(|it| roles.drawing.layer_name(it)));
        let labels = || list(parts.iter().map(|it| it.label()));
        let properties = || list(parts.iter().filter_map(|it| Some(it.labels.solid()?.1)));
        let layers = || match parts.iter().all(|part| part.form == Form::Value) {
            true => format!("the values {} of layer {}", labels(), layers()),
            false => format!("layer {}", layers()),
        };
        Some(match verdict {
            Verdict::InCollisionLayer => format!("walls: {} (for collisions)", layers()),
            Verdict::InWallLayer => format!("walls: {} (named for walls)", layers()),
            Verdict::ByProperty => format!("walls: what has the property {}", properties()),
            Verdict::ByShapes => format!("walls: what has collision {SHAPES}"),
            Verdict::ByName => format!("walls: what is called {}", labels()),
            Verdict::Alone => format!("walls: {} (there is no other)", layers()),
            Verdict::Wet => format!("water: {}", layers()),
            _ => return None,
        })
    };
    let asked = Choice::all(options).filter_map(|choice| choice.note());
    found.into_iter().filter_map(note).chain(asked).collect()
}

/// Names what is read as floor though it looks like wall, water or cover. `art` flags the pictures
/// of walls.
pub fn left_out(roles: &Roles, art: &[bool], painter: &mut Painter, reading: &mut Reading) {
    let is_open = |at: usize, part: &Part| {
        roles.verdicts[at] == Verdict::Open && !roles.is_claimed(at) && part.form != Form::Blank
    };
    let name = |part: &Part, wanted: Meaning| {
        let mut all = part.labels.names().chain(part.labels.values());
        let own = all.find(|name| names::meaning(name) == wanted);
        let layer = &roles.drawing.layers[part.layer].labels;
        own.or((layer.meaning() == wanted).then(|| layer.name()))
            .map(String::from)
    };
    let may_block = |at: usize, part: &Part| {
        let own = part.labels.meaning() == Meaning::Obstacle;
        art[at] || is_open(at, part) && (own || roles.rule.layers[part.layer] == Meaning::Obstacle)
    };
    // What cannot be painted was not needed either.
    if let Ok(mut tiles) = painter.bodies(may_block) {
        let others = reading.terrains.iter().map(|it| &it.1);
        for taken in others.chain([&reading.walls, &reading.solid]) {
            tiles.remove(taken);
        }
        let parts = roles.parts().filter(|&(at, part)| may_block(at, part));
        let label = |(_, it): (_, &Part)| {
            name(it, Meaning::Obstacle).unwrap_or_else(|| roles.drawing.layer_name(it).into())
        };
        let mut labels = parts.map(label).peekable();
        if let (count @ 1.., Some(first)) = (tiles.count(), labels.peek()) {
            let flag = typed("walls", &format!("+{first}"));
            let labels = list(labels);
            (reading.notes).push(format!(
                "{count} floor tiles have {labels}, not marked as solid; {flag} adds the first"
            ));
        }
    }
    let mut adrift = (roles.parts())
        .filter(|&(at, part)| is_open(at, part) && roles.drawing.layers[part.layer].has_parallax)
        .filter(|(_, part)| part.is_solid() && !part.cells.is_empty())
        .map(|(_, part)| roles.drawing.layer_name(part))
        .peekable();
    if let Some(flag) = adrift
        .peek()
        .map(|first| typed("walls", &format!("+{first}")))
    {
        let layers = list(adrift);
        (reading.notes).push(format!(
            "what is solid in layer {layers} is not wall, since it has parallax; {flag} adds the first"
        ));
    }
    for (ground, meaning, flag) in [
        (Ground::Water, Meaning::Water, "water"),
        (Ground::Cover, Meaning::Cover, "cover"),
    ] {
        let parts = roles
            .parts()
            .filter(|it| roles.verdicts[it.0] != Verdict::Wet && !it.1.cells.is_empty())
            .filter(|it| !roles.is_claimed(it.0));
        let mut found = parts.filter_map(|it| name(it.1, meaning)).peekable();
        let is_given = roles
            .selections
            .iter()
            .any(|it| it.0.terrain == ground.into());
        if let Some(first) = found.peek().filter(|_| !is_given).map(|it| typed(flag, it)) {
            let found = list(found);
            (reading.notes).push(format!(
                "named like {flag}, and not read as such: {found}; {first} reads it so"
            ));
        }
    }
    let failure = roles.parts().find_map(|(_, part)| part.failure.as_ref());
    (reading.warnings)
        .extend(failure.map(|error| format!("{error}; the level is read without it")));
}
