//! Maps drawn in text.

use std::collections::BTreeMap;

use super::legend::{Legend, Meaning, SPACES};
use super::{LoadOptions, Reading, numbered, table};
use crate::grid::{Ground, Tile, Walls};
use crate::{Error, Result, limits};

const SUMMARY: &str =
    "'#' is wall, '.' or a space floor, '~' water, '%' cover, and a letter a marker";
const DIGITS_SUMMARY: &str = "in a map with no '#', '1' is wall and '0' is floor";

pub fn read(text: &str, options: &LoadOptions) -> Result<Reading> {
    let is_digits = !text.contains('#') && text.contains(['0', '1']);
    let legend = legend(is_digits, options);
    let table = match is_digits {
        true => table::rows(text, &legend)?,
        false => None,
    };
    let text = table.as_deref().unwrap_or(text);
    check_size(text)?;
    let (lines, width) = extent(text)
        .ok_or_else(|| Error::invalid(format!("the map is empty: draw rows where {SUMMARY}")))?;
    let rows = numbered(text).skip(lines.start).take(lines.len());
    let rows = rows.filter(|(_, row)| table.is_none() || !row.is_empty());
    let mut reading = legend.start(width, rows.clone().count())?;
    for (y, row) in (0..).zip(rows.clone()) {
        legend.read_row(&mut reading, y, row)?;
    }
    if is_digits && !legend.chooses(Ground::Wall) {
        let note = "walls: '1', since the map has no '#'; --walls can name other characters";
        reading.notes.insert(0, note.into());
    }
    reading.notes.extend(letters(&reading)?);
    reading.warnings.extend(short_rows(rows.clone(), width));
    reading
        .warnings
        .extend(margin(rows.map(|row| row.1), width));
    Ok(reading)
}

fn legend(is_digits: bool, options: &LoadOptions) -> Legend {
    let mut legend = Legend::new(if is_digits { DIGITS_SUMMARY } else { SUMMARY }, options);
    legend.define((b'a'..=b'z').chain(b'A'..=b'Z'), Meaning::Marker);
    legend.define(*b".", Meaning::Tile(Ground::Floor));
    legend.define(*b"#", Meaning::Tile(Ground::Wall));
    legend.define(*b"~", Meaning::Tile(Ground::Water));
    legend.define(*b"%", Meaning::Tile(Ground::Cover));
    // Among walls of '1', a '2' is as likely to be another wall as a marker.
    if !is_digits || legend.chooses(Ground::Wall) {
        legend.define(b'0'..=b'9', Meaning::Marker);
    }
    if is_digits {
        legend.define(*b"01", Meaning::Tile(Ground::Floor));
    }
    if is_digits && !legend.chooses(Ground::Wall) {
        legend.define(*b"1", Meaning::Tile(Ground::Wall));
    }
    legend
}

/// Says which letters became markers, and refuses those that look more like walls or prose.
fn letters(reading: &Reading) -> Result<Option<String>> {
    const FEW: i32 = 3;
    let size = reading.size();
    let edge = size.element_product() - (size - 2).max(Tile::ZERO).element_product();
    let mut counts = BTreeMap::<&str, (i32, i32)>::new();
    for marker in &reading.markers {
        let (tile, count) = (marker.position.as_ivec2(), counts.entry(&marker.name));
        let (all, on_edge) = count.or_default();
        *all += 1;
        *on_edge += i32::from(tile.min_element() == 0 || tile.cmpeq(size - 1).any());
    }
    if let Some((letter, _)) = counts.iter().find(|it| it.1.1 > FEW.max(edge / 2)) {
        return Err(Error::invalid(format!(
            "'{letter}' runs round the map, and a letter is floor with a marker on it: \
             if it is wall, say --walls {letter}, or draw it as '#'"
        )));
    }
    let open = size.element_product() - reading.walls.count() as i32;
    if reading.markers.len() as i32 > FEW.max(open / 2) && counts.len() as i32 > FEW {
        return Err(Error::invalid(format!(
            "this looks like words, and not like a map, where {SUMMARY}"
        )));
    }
    let counts = counts.iter().map(|(it, (all, _))| format!("{all} '{it}'"));
    let counts = counts.collect::<Vec<_>>().join(", ");
    Ok((!counts.is_empty()).then(|| {
        format!("floor, with markers: {counts}; --walls, --water and --cover can name them")
    }))
}

/// Refuses a huge map before the several passes that reading it would take.
fn check_size(text: &str) -> Result<()> {
    let (most, rows) = (limits::MAP_SIDE as usize, text.trim().lines());
    let widths = rows
        .take(most + 1)
        .map(|row| row.trim_end().chars().count());
    let (width, height) = widths.fold((0, 0), |(widest, rows), width| {
        (width.max(widest), rows + 1)
    });
    if height > most {
        let message = format!("the map has more rows than the limit, {most}");
        return Err(Error::invalid(message));
    }
    Walls::check_size(width.max(1), height.max(1))
}

/// Which lines are rows, and how wide the map is. Spaces at the ends of rows, and rows of nothing
/// but spaces around the map, are floor only where they make it a rectangle, and never in a map
/// whose floor is otherwise all dots.
fn extent(text: &str) -> Option<(std::ops::Range<usize>, usize)> {
    let length = |row: &str| row.chars().count();
    let (mut drawn, mut widest, mut shortest) = (None, 0, usize::MAX);
    for (index, row) in text.lines().enumerate() {
        if !row.trim().is_empty() {
            drawn.get_or_insert(index..index).end = index + 1;
            widest = widest.max(length(row.trim_end()));
            shortest = shortest.min(length(row.trim_end_matches('\t')));
        }
    }
    let drawn = drawn?;
    if text.contains('.') && !text.lines().any(|row| row.trim_end().contains(SPACES)) {
        return Some((drawn, widest));
    }
    let width = widest.max(shortest);
    let is_row = |row: &&str| length(row) == width && row.trim_matches(SPACES).is_empty();
    let before = text.lines().take(drawn.start);
    let above = before.fold(0, |run, row| if is_row(&row) { run + 1 } else { 0 });
    let below = text.lines().skip(drawn.end).take_while(is_row).count();
    Some((drawn.start - above..drawn.end + below, width))
}

fn short_rows<'a>(rows: impl Iterator<Item = (usize, &'a str)>, width: usize) -> Option<String> {
    let mut short = rows.filter(|(_, row)| row.chars().count() < width);
    let (line, row) = short.next()?;
    Some(format!(
        "line {line} has {} tiles and the longest row has {width}: \
         the missing tiles are read as wall (short rows: {})",
        row.chars().count(),
        short.count() + 1
    ))
}

/// A whole edge of spaces may be an indent or an editor's padding.
fn margin<'a>(rows: impl Iterator<Item = &'a str> + Clone, width: usize) -> Option<String> {
    let blank_column = |x| {
        rows.clone()
            .all(|row| row.chars().nth(x).is_none_or(char::is_whitespace))
    };
    let mut ends = [rows.clone().next()?, rows.clone().last()?].into_iter();
    let blank_edge =
        blank_column(0) || blank_column(width - 1) || ends.any(|row| row.trim().is_empty());
    blank_edge.then(|| {
        "an edge of the map is all spaces, which are read as floor: \
         remove them if they are only a margin"
            .to_owned()
    })
}
