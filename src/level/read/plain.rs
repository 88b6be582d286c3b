//! Maps drawn in text.

use super::{Reading, numbered};
use crate::grid::{Tile, Walls};
use crate::{Error, Result, limits};

/// The characters that are floor and that an editor does not show.
pub const SPACES: [char; 2] = [' ', '\u{a0}'];

/// What the characters of a text format stand for. [`SPACES`] are floor in all of them.
pub struct Legend {
    pub wall: &'static [char],
    pub floor: &'static [char],
    pub meaning: &'static str,
}

const LEGEND: Legend = Legend {
    wall: &['#'],
    floor: &['.'],
    meaning: "'#' is wall, and '.' or a space is floor",
};

impl Legend {
    /// Carves the floor of row `y`, which stands on line `line`. Blanks past the map are ignored.
    pub fn carve_row(&self, walls: &mut Walls, y: i32, (line, row): (usize, &str)) -> Result<()> {
        for (x, character) in (0..walls.width()).zip(row.chars()) {
            if self.floor.contains(&character) || SPACES.contains(&character) {
                walls.set(Tile::new(x, y), false);
            } else if !self.wall.contains(&character) {
                return Err(Error::invalid(format!(
                    "line {line}, column {}: {character:?} is not a tile: {}",
                    x + 1,
                    self.meaning
                )));
            }
        }
        Ok(())
    }
}

pub fn read(text: &str) -> Result<Reading> {
    check_size(text)?;
    let (lines, width) = extent(text).ok_or_else(|| {
        Error::invalid(format!(
            "the map is empty: draw rows where {}",
            LEGEND.meaning
        ))
    })?;
    let rows = numbered(text).skip(lines.start).take(lines.len());
    let mut reading = Reading::from(Walls::solid(width, lines.len())?);
    for (y, row) in (0..).zip(rows.clone()) {
        LEGEND.carve_row(&mut reading.walls, y, row)?;
    }
    reading.warnings.extend(short_rows(rows.clone(), width));
    reading
        .warnings
        .extend(margin(rows.map(|row| row.1), width));
    Ok(reading)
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
