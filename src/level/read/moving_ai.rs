//! The `.map` files of the Moving AI pathfinding benchmarks.

use super::choice::quote;
use super::legend::{Legend, Meaning, numbered};
use super::reading::Reading;
use crate::level::LoadOptions;
use crate::{Error, Result, limits};

fn legend(options: &LoadOptions) -> Result<Legend> {
    let summary =
        "in a Moving AI map '.', 'G' and 'S' are floor, and '@', 'O', 'T' and 'W' are wall";
    let mut legend = Legend::new(summary, options)?;
    legend.define(*b".GS", Meaning::FLOOR);
    legend.define(*b"@OTW", Meaning::WALL);
    Ok(legend)
}

pub fn has_header(text: &str) -> bool {
    let first = text.split_whitespace().next().unwrap_or_default();
    let keys = ["type", "height", "width"];
    keys.iter().any(|key| first.eq_ignore_ascii_case(key))
}

pub fn read(text: &str, options: &LoadOptions) -> Result<Reading> {
    let mut lines = numbered(text);
    let (width, height) = header(&mut lines)?;
    let legend = legend(options)?;
    let mut reading = legend.start(width, height)?;
    let is_wall = options.water.is_none() && legend.meaning('W') == Some(Meaning::WALL);
    if is_wall && lines.clone().any(|(_, row)| row.contains('W')) {
        let note = "'W' is water, and is read as wall: with --water W, sight passes over it";
        reading.notes.push(note.into());
    }
    let mut rows = lines.filter(|(_, row)| !row.trim().is_empty() || row.chars().count() == width);
    for y in 0..reading.size().y {
        let (line, row) = rows.next().ok_or_else(|| {
            Error::invalid(format!(
                "the header says height {height}, and the file ends after {y} rows"
            ))
        })?;
        let length = row.chars().count();
        if length < width || row.trim_end().chars().count() > width {
            return Err(Error::invalid(format!(
                "line {line}: the header says width {width}, and this row has {length} tiles"
            )));
        }
        legend.read_row(&mut reading, y, (line, row))?;
    }
    match rows.find(|(_, row)| !row.trim().is_empty()) {
        Some((line, _)) => Err(Error::invalid(format!(
            "line {line}: the header says height {height}, and there are more rows"
        ))),
        None => Ok(reading),
    }
}

/// Reads up to the line `map`, and gives the width and the height.
fn header<'a>(lines: &mut impl Iterator<Item = (usize, &'a str)>) -> Result<(usize, usize)> {
    let (mut width, mut height) = (None, None);
    for (line, text) in lines {
        let text = text.trim();
        let (key, value) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let refuse = |why: &str| Error::invalid(format!("line {line}: {} {why}", quote(text)));
        let side = match key.to_ascii_lowercase().as_str() {
            "" | "type" => continue,
            "map" => break,
            "width" => &mut width,
            "height" => &mut height,
            _ => {
                return Err(refuse(
                    "is not a header: expected type, height, width or map",
                ));
            }
        };
        let tiles = value.trim().parse::<usize>().map_err(|_| {
            refuse(&format!(
                "needs a whole number from 1 to {}",
                limits::MAP_SIDE
            ))
        })?;
        if side.replace(tiles).is_some_and(|earlier| earlier != tiles) {
            return Err(refuse("contradicts an earlier line"));
        }
    }
    width.zip(height).ok_or_else(|| {
        Error::invalid(
            "a Moving AI map needs the lines \"height N\" and \"width N\" before \"map\"",
        )
    })
}
