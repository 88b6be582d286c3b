//! Maps whose tiles are the cells of a table, as a spreadsheet, a script or Tiled's export saves them.

use std::collections::BTreeSet;

use super::choice::{Choice, numbers, quote};
use super::legend::{Legend, Meaning, numbered};
use super::reading::Reading;
use crate::grid::{TerrainId, TilePos};
use crate::level::LoadOptions;
use crate::{Error, Result};

pub struct Table<'a> {
    text: &'a str,
    /// What parts the cells. Unset, any run of spaces does.
    mark: Option<char>,
}

/// What a first pass finds.
#[derive(Default)]
struct Survey {
    /// The first and the last line and column that have a tile.
    bounds: Option<[[usize; 2]; 2]>,
    /// The first few different numbers that no option names.
    numbers: BTreeSet<i64>,
    has_hashes: bool,
    /// Floor is written as `.`, 0 or -1, so an empty cell cannot be floor too.
    spells_floor: bool,
}

impl<'a> Table<'a> {
    /// The text as a table, if its first row is parted, and not by a character that an option names.
    pub fn of(text: &'a str, options: &LoadOptions) -> Option<Self> {
        let rows = text
            .lines()
            .filter(|row| row.contains(char::is_alphanumeric) || row.contains(['#', '.']));
        let first = rows.clone().next()?;
        let is_named = |mark: char| {
            let mut terms = Choice::all(options).flat_map(|it| it.terms(|name| name == ","));
            terms.any(|term| term.name.parse() == Ok(mark))
        };
        let parts = |mark: &char| first.trim().contains(*mark) && !is_named(*mark);
        let mark = [',', ';', '\t'].into_iter().find(parts);
        let table = Self { text, mark };
        let columns = table.cells(first).count();
        // `01` is two tiles of a drawing.
        let is_number = |cell: &str| {
            number(cell).is_some() && !matches!(cell.as_bytes(), [b'0', b'0'..=b'9', ..])
        };
        let is_row = |row| table.cells(row).count() == columns && table.cells(row).all(is_number);
        (mark.is_some() || columns > 1 && rows.clone().all(is_row)).then_some(table)
    }

    pub fn read(&self, options: &LoadOptions) -> Result<Reading> {
        let named = self.named(options)?;
        let survey = self.survey(&named);
        let [[top, left], [bottom, right]] = survey.bounds.unwrap_or_default();
        let mut reading = Reading::new(right - left + 1, bottom - top + 1)?;
        let has_walls = options.walls.is_some() || survey.has_hashes;
        reading
            .notes
            .extend((!has_walls).then(|| survey.walls()).transpose()?.flatten());
        reading
            .notes
            .extend(Choice::all(options).filter_map(|choice| choice.note()));
        let legend = Legend::plain(false, &LoadOptions::default())?;
        let is_export = survey.numbers.contains(&-1);
        let meaning =
            |cell: &str| match (named.iter().rfind(|it| is_called(cell, it.0)), number(cell)) {
                (Some((_, terrain)), _) => Some(Meaning::Tile(*terrain)),
                (_, Some(-1)) => Some(Meaning::FLOOR),
                (_, Some(number)) if !has_walls && (is_export || number != 0) => {
                    Some(Meaning::WALL)
                }
                (_, Some(2..=9)) if !is_export => Some(Meaning::Marker),
                (_, Some(1)) if survey.has_hashes => Some(Meaning::Marker),
                (_, Some(_)) => Some(Meaning::FLOOR),
                _ if cell.is_empty() => (!survey.spells_floor).then_some(Meaning::FLOOR),
                _ => legend.meaning(cell.parse().ok()?),
            };
        let rows = numbered(self.text).skip_while(|it| it.0 < top);
        for (y, (line, row)) in (0..reading.size().y).zip(rows) {
            let cells = self
                .cells(row)
                .chain(std::iter::repeat(""))
                .enumerate()
                .skip(left);
            for (x, (column, cell)) in (0..reading.size().x).zip(cells) {
                match meaning(cell).filter(|_| !row.is_empty()) {
                    Some(meaning) => meaning.put(cell, TilePos::new(x, y), &mut reading)?,
                    None => return Err(not_a_tile(line, column + 1, cell)),
                }
            }
        }
        Ok(reading)
    }

    /// The brackets and quotes that a script prints are left off.
    fn cells<'r>(&self, row: &'r str) -> impl Iterator<Item = &'r str> + use<'r> {
        let mark = self.mark;
        let cells = row.split(move |it: char| mark.map_or(it.is_whitespace(), |mark| it == mark));
        let cells = cells
            .map(|cell| cell.trim_matches(|it: char| it.is_whitespace() || "\"'[]".contains(it)));
        cells.filter(move |cell| mark.is_some() || !cell.is_empty())
    }

    fn survey(&self, named: &[(&str, TerrainId)]) -> Survey {
        const FEW: usize = 12;
        let mut survey = Survey::default();
        for (line, row) in numbered(self.text) {
            for (column, cell) in self.cells(row).enumerate().filter(|it| !it.1.is_empty()) {
                let [first, last] = survey.bounds.get_or_insert([[line, column]; 2]);
                (first[1], *last) = (first[1].min(column), [line, last[1].max(column)]);
                let number = number(cell);
                let is_floor = matches!(number, Some(0 | -1)) || cell == ".";
                let is_named = || named.iter().any(|it| is_called(cell, it.0));
                if is_floor || survey.numbers.len() < FEW && !is_named() {
                    survey.numbers.extend(number);
                }
                survey.spells_floor |= is_floor;
                survey.has_hashes |= cell == "#";
            }
        }
        survey
    }

    /// What the options name. A word must be in the table.
    fn named<'o>(&self, options: &'o LoadOptions) -> Result<Vec<(&'o str, TerrainId)>> {
        let is_known = |name: &str| {
            let mut cells = self.text.lines().flat_map(|row| self.cells(row));
            numbers(name).is_some() || name.parse::<char>().is_ok() || cells.any(|it| it == name)
        };
        let mut named = Vec::new();
        for choice in Choice::all(options) {
            let names = choice.spelled("numbers, or what a cell holds", |it| {
                is_known(it).then_some(it)
            })?;
            named.extend(names.into_iter().map(|name| (name, choice.terrain)));
        }
        Ok(named)
    }
}

impl Survey {
    /// Says which numbers are wall, or refuses to guess.
    fn walls(&self) -> Result<Option<String>> {
        let has = |number| self.numbers.contains(&number);
        let others: Vec<_> = self
            .numbers
            .iter()
            .filter(|it| !matches!(it, 0 | -1))
            .collect();
        match others[..] {
            // In a robot's occupancy grid, -1 is unknown, 0 free and 100 occupied.
            [100] if has(-1) && has(0) => {}
            _ if has(-1) => return Ok(Some("walls: every tile number, since -1 is empty".into())),
            [] => return Ok(None),
            // In a table of greys, 255 is white.
            [only] if *only != 255 => {
                return Ok(Some(format!("walls: '{only}', since the map has no '#'")));
            }
            _ => {}
        }
        let all: Vec<_> = self.numbers.iter().map(i64::to_string).collect();
        Err(Error::invalid(format!(
            "cannot tell which numbers are wall, among {}: say --walls {}, or name others, as in \
             --walls 1,4-7; and remove any headings",
            all.join(", "),
            others[0]
        )))
    }
}

/// A whole number, also as NumPy writes one: `1.0` or `1.000e+00`.
fn number(cell: &str) -> Option<i64> {
    let number: f64 = cell.parse().ok()?;
    (number.fract() == 0.0).then_some(number as i64)
}

fn is_called(cell: &str, name: &str) -> bool {
    cell == name
        || numbers(name)
            .zip(number(cell))
            .is_some_and(|(all, it)| all.contains(&it))
}

fn not_a_tile(line: usize, column: usize, cell: &str) -> Error {
    Error::invalid(match cell {
        "" => format!(
            "line {line}, column {column} is empty: fill in every cell, or remove its row or column"
        ),
        _ => format!(
            "line {line}, column {column}: {} is not a tile: a cell holds a whole number or one \
             character, unless --walls, --water, --cover or --terrain names it",
            quote(cell)
        ),
    })
}
