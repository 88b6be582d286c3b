//! Maps of digits whose tiles are parted, as a spreadsheet or a script saves them.

use super::legend::Legend;
use super::{numbered, quote};
use crate::{Error, Result};

const MARKS: [char; 2] = [',', ';'];

/// The text with nothing between its tiles, if it is a table such as `1,0,1` or `1 0 1`. Its lines
/// keep their numbers.
pub fn rows(text: &str, legend: &Legend) -> Result<Option<String>> {
    let is_parted = |mark: &char| text.contains(*mark) && legend.meaning(*mark).is_none();
    match joined(text) {
        Ok((rows, columns)) => Ok((columns > 1).then_some(rows)),
        Err(error) if MARKS.iter().any(is_parted) => Err(error),
        Err(_) => Ok(None),
    }
}

/// The rows, and how many tiles each has.
fn joined(text: &str) -> Result<(String, usize)> {
    let (mut rows, mut columns) = (String::new(), None);
    for (line, row) in numbered(text) {
        let cells = row.split(|it| MARKS.contains(&it) || matches!(it, '\t' | ' '));
        let cells = cells.map(|cell| cell.trim_matches('"'));
        let mut length = 0;
        for cell in cells.filter(|cell| !cell.is_empty()) {
            rows.push(tile(cell).ok_or_else(|| not_a_tile(line, cell))?);
            length += 1;
        }
        if length > 0 && *columns.get_or_insert(length) != length {
            return Err(Error::invalid(format!(
                "line {line} has {length} tiles, and the first row has {}: fill in every cell",
                columns.unwrap_or_default()
            )));
        }
        rows.push('\n');
    }
    Ok((rows, columns.unwrap_or_default()))
}

/// A character, or a digit written as NumPy does: `1.0` or `1.000e+00`.
fn tile(cell: &str) -> Option<char> {
    cell.parse().ok().or_else(|| {
        let number: f64 = cell.parse().ok()?;
        char::from_digit(number as u32, 10).filter(|_| f64::from(number as u32) == number)
    })
}

fn not_a_tile(line: usize, cell: &str) -> Error {
    Error::invalid(format!(
        "line {line}: {} is not a tile: a table has no title, and one character in each cell, \
         such as 1 for wall and 0 for floor; if an editor exported it, give the editor's own file",
        quote(cell)
    ))
}
