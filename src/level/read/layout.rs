//! Takes away what people put around and between the tiles of a map in text. Lines keep their numbers.

use std::borrow::Cow;

use super::legend::SPACES;

/// A list of lists, as JSON has it, with a row on each line. Lines then count rows.
pub fn without_lists(text: &str) -> Option<String> {
    let lists = text
        .trim()
        .strip_prefix('[')?
        .trim_start()
        .strip_prefix('[')?;
    let rows = lists
        .split(']')
        .map(|row| row.trim_matches([',', '[', ' ', '\t', '\n']));
    let rows = rows.filter(|row| !row.is_empty());
    Some(rows.map(|row| row.replace('\n', " ") + "\n").collect())
}

/// The text without a first line that gives its width and height, in either order.
pub fn without_size(text: &str) -> Option<String> {
    let (first, rows) = text.trim_start().split_once('\n')?;
    let (a, b) = first.trim().split_once([' ', ',', 'x'])?;
    let sides: [usize; 2] = [a.parse().ok()?, b.trim().parse().ok()?];
    let lines = rows.trim().lines();
    let is_size = sides.iter().all(|side| *side > 2)
        && sides.contains(&lines.clone().count())
        && lines
            .clone()
            .all(|row| row.split([' ', ',']).count() != 2 || row.contains('#'));
    is_size.then(|| text.replacen(first, "", 1))
}

/// The text without the indent that all its rows share, and without a space after every tile, and a
/// note of what it has lost.
pub fn without_padding(text: &str) -> (Cow<'_, str>, Option<String>) {
    let rows = text.lines().filter(|row| !row.trim().is_empty());
    let first = rows.clone().next().unwrap_or_default().trim();
    let is_blank = |it: &char| SPACES.contains(it) || *it == '\t';
    let indent = (rows
        .clone()
        .map(|row| row.chars().take_while(is_blank).count()))
    .min();
    let indent = indent.unwrap_or_default();
    let has_gaps = |row: &str| {
        row.chars()
            .skip(indent + 1)
            .step_by(2)
            .all(|it| is_blank(&it))
    };
    let is_wall = |row: &str| row.trim().chars().step_by(2).all(|it| it == '#');
    // Spaces are floor in some maps, so it takes other floor, or an unbroken top wall, to tell.
    let spells_floor = text.contains(['.', '0']);
    let is_spaced = first.contains(SPACES)
        && rows.clone().all(has_gaps)
        && (spells_floor || first.len() >= 5 && is_wall(first) && !rows.clone().all(is_wall));
    let is_indented = indent > 0 && (spells_floor || first.len() >= 3 && !first.contains(SPACES));
    let note = match (is_spaced, is_indented) {
        (true, _) => "the space after each tile is no part of the map".into(),
        (_, true) => {
            format!("the indent of {indent} is no part of the map, so x counts from its end")
        }
        _ => return (text.into(), None),
    };
    let step = if is_spaced { 2 } else { 1 };
    let tiles = |row| str::chars(row).skip(indent).step_by(step).chain(['\n']);
    (text.lines().flat_map(tiles).collect(), Some(note))
}
