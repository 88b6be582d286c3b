//! The `.scen` files of the Moving AI benchmarks: route queries with their optimal lengths.

use std::path::Path;

use super::choice::quote;
use super::legend::numbered;
use crate::base::text::{decode_text, read_bytes};
use crate::{Error, Result, limits};

const FIELDS: &str = "bucket, map, width, height, start x, start y, goal x, goal y and length";

/// One line of a `.scen` file. Both tiles lie within the map's size as the line gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScenQuery {
    /// The tile that the route leaves from.
    pub start: [i32; 2],
    /// The tile that it leads to.
    pub goal: [i32; 2],
    /// The shortest way in eight directions that cuts no corner.
    pub optimal_length: f64,
    /// The width of the map that the query was made for.
    pub map_width: usize,
    /// Its height.
    pub map_height: usize,
    /// The line of the file, from 1.
    pub line: usize,
}

/// The queries of a `.scen` file, of which there is at least one. All are for one map.
pub fn read_scen(path: impl AsRef<Path>) -> Result<Vec<ScenQuery>> {
    let path = path.as_ref();
    let bytes = read_bytes(path, limits::LEVEL_FILE_BYTES)?;
    scen_from_bytes(&bytes).map_err(|error| error.at(path.display()))
}

/// [`read_scen`], given the file's content.
pub fn scen_from_bytes(bytes: &[u8]) -> Result<Vec<ScenQuery>> {
    let (mut queries, mut first_map) = (Vec::new(), None);
    for (line, text) in numbered(&decode_text(bytes)?) {
        let first = text.split_whitespace().next();
        if first.is_some_and(|word| !word.eq_ignore_ascii_case("version")) {
            let place = |error: Error| error.at(format!("line {line}"));
            let (map, query) = query(line, text).map_err(place)?;
            let first = first_map.get_or_insert_with(|| map.clone());
            if !first.eq_ignore_ascii_case(&map) {
                return Err(place(Error::invalid(format!(
                    "this query is for the map {}, and the first is for {}: \
                     give each map's queries a file of their own",
                    quote(&map),
                    quote(first)
                ))));
            }
            queries.push(query);
        }
    }
    if queries.is_empty() {
        return Err(Error::invalid(format!(
            "no queries: each line needs {FIELDS}"
        )));
    }
    Ok(queries)
}

/// A line's query, and the name of its map's file without the folder.
fn query(line: usize, text: &str) -> Result<(String, ScenQuery)> {
    // The numbers are counted from the right, since a map's name may hold spaces.
    let fields: Vec<_> = text.split_whitespace().collect();
    let [_, _, .., width, height, x0, y0, x1, y1, length] = fields[..] else {
        return Err(Error::invalid(format!(
            "{} is not a query: expected {FIELDS}, parted by tabs or spaces",
            quote(text)
        )));
    };
    if fields.len() > 9 && fields[fields.len() - 8].parse::<f64>().is_ok() {
        return Err(Error::invalid(format!(
            "too many numbers: expected {FIELDS}"
        )));
    }
    let side = limits::MAP_SIDE as i32;
    let width = whole("width", width, 1, side)?;
    let height = whole("height", height, 1, side)?;
    let (right, bottom) = (width - 1, height - 1);
    let optimal_length = length
        .parse()
        .ok()
        .filter(|tiles| (0.0..f64::INFINITY).contains(tiles));
    let query = ScenQuery {
        start: [
            whole("start x", x0, 0, right)?,
            whole("start y", y0, 0, bottom)?,
        ],
        goal: [
            whole("goal x", x1, 0, right)?,
            whole("goal y", y1, 0, bottom)?,
        ],
        optimal_length: optimal_length.ok_or_else(|| {
            let length = quote(length);
            Error::invalid(format!(
                "the length {length} must be a number from 0 up, like 3.41"
            ))
        })?,
        map_width: width as usize,
        map_height: height as usize,
        line,
    };
    let path = fields[1..fields.len() - 7].join(" ");
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
    Ok((name.to_owned(), query))
}

fn whole(name: &str, text: &str, low: i32, high: i32) -> Result<i32> {
    let number = text.parse().ok();
    number
        .filter(|number| (low..=high).contains(number))
        .ok_or_else(|| {
            let text = quote(text);
            Error::invalid(format!(
                "the {name} {text} must be a whole number from {low} to {high}"
            ))
        })
}
