//! Maps drawn in text.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::captions::without_captions;
use super::choice::quote;
use super::layout::{without_lists, without_padding, without_size};
use super::legend::{Legend, Meaning, SPACES, SUMMARY, numbered};
use super::reading::Reading;
use super::table::Table;
use crate::grid::{TilePos, Walls};
use crate::level::LoadOptions;
use crate::{Error, Result, limits};

pub fn read(text: &str, options: &LoadOptions) -> Result<Reading> {
    let text = without_lists(text).map_or(text.into(), Cow::Owned);
    let (text, caption) = without_captions(&text, options)?;
    let text = without_size(&text).map_or(text, Cow::Owned);
    let mut reading = match Table::of(&text, options) {
        Some(table) => table.read(options)?,
        None => {
            let (text, padding) = without_padding(&text);
            let mut reading = drawn(&text, options)?;
            reading.notes.extend(padding);
            reading
        }
    };
    let note = |line| {
        format!(
            "the words around the map, such as {}, are no part of it",
            quote(line)
        )
    };
    reading.notes.extend(caption.map(note));
    reading.notes.extend(letters(&reading)?);
    Ok(reading)
}

/// Reads a character a tile.
fn drawn(text: &str, options: &LoadOptions) -> Result<Reading> {
    check_size(text)?;
    let has_hashes = text.contains('#');
    let mut legend = Legend::plain(!has_hashes && text.contains(['0', '1']), options)?;
    // `@` is the player of a roguelike, and in other maps it may be the wall.
    legend.define(has_hashes.then_some(b'@'), Meaning::Marker);
    let (lines, width) = extent(text)
        .ok_or_else(|| Error::invalid(format!("the map is empty: draw rows where {SUMMARY}")))?;
    let rows = numbered(text).skip(lines.start).take(lines.len());
    let mut reading = legend.start(width, lines.len())?;
    for (y, (line, row)) in (0..).zip(rows.clone()) {
        if row.trim().is_empty() && row.chars().count() < width {
            return Err(Error::invalid(format!(
                "line {line} is empty, and has rows above and below it: fill it in or remove it, \
                 and keep one map in a file"
            )));
        }
        legend.read_row(&mut reading, y, (line, row))?;
    }
    reading.warnings.extend(short_rows(rows, width));
    Ok(reading)
}

/// Says which letters became markers, and refuses those that look more like walls or prose.
fn letters(reading: &Reading) -> Result<Option<String>> {
    const FEW: i32 = 3;
    let size = reading.size();
    let edge = size.element_product() - (size - 2).max(TilePos::ZERO).element_product();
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
        format!(
            "floor, with markers: {counts}; --walls, --water, --cover and --terrain can name them"
        )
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
/// whose floor is otherwise all dots, or that has an unbroken wall along its top.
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
    let is_dotted = text.contains('.') && !text.lines().any(|row| row.trim_end().contains(SPACES));
    let top = text.lines().nth(drawn.start)?.trim_end();
    if is_dotted || drawn.len() > 2 && top == "#".repeat(widest) {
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
