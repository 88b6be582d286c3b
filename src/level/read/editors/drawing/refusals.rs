//! Refuses a level whose walls cannot be told, with the flags that would settle it.

use super::names::{self, Meaning};
use super::parts::{Form, Part};
use super::roles::Roles;
use super::rule::Verdict;
use super::select::Selection;
use crate::grid::Ground;
use crate::level::read::choice::{Choice, EMPTY, list, quote, typed};
use crate::{Error, Result};

pub fn check(roles: &Roles) -> Result<()> {
    let refusal = unread_link(roles).or_else(|| unclear_parts(roles));
    let refusal = refusal
        .or_else(|| image_of_walls(roles))
        .or_else(|| no_walls(roles));
    refusal.map_or(Ok(()), Err)
}

/// The walls could depend on a tileset or a template that was not read.
fn unread_link(roles: &Roles) -> Option<Error> {
    let matters = |&(at, part): &(usize, &Part)| match roles.is_told() {
        true => part.is_object() && (roles.is_wall(at) || roles.is_claimed(at)),
        false => roles.verdicts[at] != Verdict::Spawn,
    };
    let error = roles
        .parts()
        .filter(matters)
        .find_map(|it| it.1.failure.as_ref())?;
    let cause = format!("{error}; to do without this file");
    let offer = roles.drawing.with_offer(&cause, "walls");
    Some(Error::new(error.kind(), offer.to_string()))
}

fn unclear_parts(roles: &Roles) -> Option<Error> {
    const MOST_LISTED: usize = 40;
    let is_unclear = |at: usize| roles.verdicts[at] == Verdict::Unclear && !roles.is_claimed(at);
    let unclear = roles
        .parts()
        .filter(|it| is_unclear(it.0))
        .take(MOST_LISTED);
    let path = |part: &Part| format!("{}/{}", roles.drawing.layer_name(part), part.label());
    let paths: Vec<_> = unclear.map(|it| path(it.1)).collect();
    let (first, rest) = paths.split_first()?;
    let flag = |sign: &str| {
        let others: String = rest.iter().map(|path| format!(",{sign}{path}")).collect();
        typed("walls", &format!("+{first}{others}"))
    };
    let other = match rest {
        [_, ..] => format!("{} if only the first is", flag("-")),
        [] if has_walls(roles) => format!("{} if not", typed("walls", &format!("-{first}"))),
        [] => format!("{} if it is the floor", typed("walls", EMPTY)),
    };
    let (paths, all) = (list(&paths), flag("+"));
    Some(Error::invalid(format!(
        "cannot tell whether to read {paths} as wall: say {all} if so, or {other}"
    )))
}

fn image_of_walls(roles: &Roles) -> Option<Error> {
    let mut layers = roles.drawing.layers.iter().zip(&roles.rule.layers);
    let (image, _) =
        layers.find(|it| it.0.is_image && *it.1 == Meaning::Collision && !roles.is_told())?;
    let name = quote(image.labels.name());
    let cause = format!("the layer {name} is an image, which is not opened; to do without it");
    Some(roles.drawing.with_offer(&cause, "walls"))
}

fn no_walls(roles: &Roles) -> Option<Error> {
    let mut labels = roles.drawing.layers.iter().map(|layer| &layer.labels);
    let likely = labels.find(|it| it.meaning() == Meaning::Obstacle);
    let hint = likely.map(|it| format!(" (perhaps {})", typed("walls", it.name())));
    let cause = format!(
        "cannot tell which tiles are walls{}",
        hint.unwrap_or_default()
    );
    (!has_walls(roles)).then(|| roles.drawing.with_offer(&cause, "walls"))
}

/// Whether the level or the options have a way to mark walls, even if that marks none.
fn has_walls(roles: &Roles) -> bool {
    let has_a_way = |part: &Part| {
        let layer = roles.rule.layers[part.layer];
        let is_floor =
            part.form == Form::Value && layer.min(part.labels.meaning()) == Meaning::Floor;
        !roles.is_told() && (is_floor || names::is_solid(&layer))
    };
    let is_a_way = |(choice, selection): &(Choice, Selection)| match choice.is_of_walls() {
        true => selection.empty.is_some(),
        false => choice.like != Ground::Floor,
    };
    roles.selections.iter().any(is_a_way)
        || (roles.parts()).any(|(at, part)| roles.verdicts[at].is_solid() || has_a_way(part))
}
