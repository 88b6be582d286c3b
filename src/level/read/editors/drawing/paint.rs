//! Puts a plan's walls, other terrains and markers on the map.

use super::names::{self, Meaning};
use super::parts::{Form, Painter, Part};
use super::roles::Roles;
use super::rule::Verdict;
use super::select::Selection;
use crate::Result;
use crate::base::ColdSort;
use crate::grid::Ground;
use crate::level::mask::Mask;
use crate::level::read::choice::EMPTY;
use crate::level::read::reading::{Reading, is_whole_floor};

pub fn ground(roles: &Roles, painter: &mut Painter, reading: &mut Reading) -> Result<()> {
    // A terrain that stops bodies shows through a mark that says no more than that.
    let is_mark = |part: &Part| match (part.form, part.labels.meaning()) {
        (Form::Value, Meaning::Collision) | (Form::Blank, _) => true,
        (Form::Value, Meaning::Wall) => false,
        _ => roles.rule.layers[part.layer] == Meaning::Collision,
    };
    let is_wet = |at: usize| roles.verdicts[at] == Verdict::Wet && !roles.is_claimed(at);
    reading.walls = painter.bodies(|at, part| roles.is_wall(at) && !is_mark(part))?;
    reading.solid = painter.bodies(|at, part| roles.is_wall(at) && is_mark(part))?;
    *reading.tiles_of(Ground::Water.into()) = painter.bodies(|at, _| is_wet(at))?;
    let empty = settle_empty_cells(roles, painter, reading)?;
    let mut selections: Vec<_> = roles.selections.iter().collect();
    selections.cold_sort_by_cached_key(|(_, selection)| height(roles, selection));
    for (choice, selection) in selections {
        let is_taken = |at: usize, _: &Part| selection.taken[at];
        let (mut taken, mask) = match choice.like.stops_bodies() {
            _ if choice.is_of_walls() => (roles.drawing.mask(), &mut reading.solid),
            true => (painter.bodies(is_taken)?, reading.tiles_of(choice.terrain)),
            false => (
                painter.pictures(is_taken)?,
                reading.tiles_of(choice.terrain),
            ),
        };
        if selection.empty == Some(true) {
            taken.add(&empty);
        }
        let erased = painter.pictures(|at, _| selection.erased[at])?;
        mask.add(&taken);
        mask.remove(&erased);
        if choice.is_of_walls() {
            reading.walls.remove(&erased);
        }
    }
    Ok(())
}

/// Orders selections by their top layers, from the bottom up.
fn height(roles: &Roles, selection: &Selection) -> Option<isize> {
    let sign = if roles.drawing.is_top_first { -1 } else { 1 };
    let taken = roles.parts().filter(|it| selection.taken[it.0]);
    taken.map(|it| sign * it.1.layer as isize).max()
}

/// Returns the cells that have no tile, value or wall. Unless an option names them, it makes them
/// wall if a drawn floor shows that they are outside.
fn settle_empty_cells(roles: &Roles, painter: &mut Painter, reading: &mut Reading) -> Result<Mask> {
    let is_drawn = |part: &Part| {
        matches!(part.form, Form::Tile | Form::Value)
            && !roles.drawing.layers[part.layer].has_parallax
    };
    let meaning = |part: &Part| match (part.form, part.labels.meaning()) {
        (Form::Value, own) if own != Meaning::Unknown => own,
        _ => roles.rule.layers[part.layer],
    };
    let may_be_floor = |at: usize, part: &Part| {
        let is_other = match part.form {
            Form::Value => !names::is_underfoot(&meaning(part)),
            _ => meaning(part) == Meaning::Decoration,
        };
        let is_open =
            roles.verdicts[at] == Verdict::Open && roles.claims(at).all(|it| it == Ground::Floor);
        is_drawn(part) && !is_other && is_open
    };
    let is_named = roles.parts().any(|(at, part)| {
        let is_floor = matches!(
            (part.form, meaning(part)),
            (_, Meaning::Floor) | (Form::Tile, Meaning::Ground)
        );
        is_floor && may_be_floor(at, part) && !part.cells.is_empty()
    });
    let (mut walls, mut floor) = (reading.walls.clone(), painter.pictures(may_be_floor)?);
    walls.add(&reading.solid);
    floor.remove(&walls);
    let mut empty = painter.pictures(|at, part| is_drawn(part) && !roles.is_wall(at))?;
    empty.add(&walls);
    empty.invert();

    let (count, is_open) = (
        empty.count(),
        roles.selections.iter().all(|it| it.1.empty.is_none()),
    );
    if is_open && count > 0 && floor.count() > 0 {
        let (mut read_as, mut sign) = ("floor", '+');
        if is_whole_floor(&floor, &walls, &empty, is_named) {
            (read_as, sign) = ("wall", '-');
            reading.solid.add(&empty);
        }
        let flag = format!("--walls {sign}{EMPTY}");
        (reading.notes).push(format!(
            "{count} empty cells are {read_as}; {flag} says otherwise"
        ));
    }
    Ok(empty)
}

/// Every creature is a marker. So is every other object, unless it is only there to be wall or
/// another terrain.
pub fn markers(roles: &Roles, reading: &mut Reading) -> Result<()> {
    for (at, part) in roles.parts() {
        let (labels, layer) = (&part.labels, &roles.rule.layers[part.layer]);
        let is_scenery = part.form == Form::Shape
            || names::is_solid(&labels.meaning())
            || names::is_solid(layer);
        let is_ground = roles.is_claimed(at) || roles.is_wall(at) && is_scenery;
        let is_marker = part.is_object() || roles.verdicts[at] == Verdict::Spawn;
        if part.form == Form::Point || is_marker && !is_ground {
            let names = [
                labels.name(),
                labels.class(),
                roles.drawing.layer_name(part),
            ];
            // A marker keeps only its first few values, so those that a scenario asks for go first.
            let mut values = Vec::from_iter(labels.values());
            values.cold_sort_by_cached_key(|value| !roles.rule.is_key_of_spawns(value));
            for cell in &part.cells {
                reading.mark(names, values.iter().copied(), cell.as_dvec2() + part.middle)?;
            }
        }
    }
    Ok(())
}
