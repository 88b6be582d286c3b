//! What the characters of a map in text stand for.

use std::collections::BTreeMap;

use super::choice::Choice;
use super::reading::Reading;
use crate::grid::{Ground, TerrainId, TilePos};
use crate::level::LoadOptions;
use crate::{Error, Result};

pub const SUMMARY: &str =
    "'#' is wall, '.' or a space floor, '~' water, '%' cover, and a letter a marker";
const DIGITS_SUMMARY: &str = "in a map with no '#', '1' is wall and '0' is floor";

/// The characters that are floor and that an editor does not show.
pub const SPACES: [char; 2] = [' ', '\u{a0}'];

/// The lines of a text, each with its number.
pub fn numbered(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines())
}

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Tile(TerrainId),
    /// Floor, with a marker on it.
    Marker,
}

impl Meaning {
    pub const FLOOR: Self = Self::of(Ground::Floor);
    pub const WALL: Self = Self::of(Ground::Wall);

    const fn of(ground: Ground) -> Self {
        Self::Tile(TerrainId(ground as u8))
    }

    /// Puts a tile on the map, which is written as `name`.
    #[inline]
    pub fn put(self, name: &str, tile: TilePos, to: &mut Reading) -> Result<()> {
        match self {
            Self::Tile(terrain) => to.put(tile, terrain),
            Self::Marker => to.mark([name, "", ""], [], tile.as_dvec2() + 0.5)?,
        }
        Ok(())
    }
}

/// Every legend has [`SPACES`], `#`, `~` and `%`.
pub struct Legend {
    ascii: [Option<Meaning>; 128],
    /// What the options name, which overrules the format.
    chosen: BTreeMap<char, TerrainId>,
    notes: Vec<String>,
    /// The format's own characters, in words.
    pub summary: &'static str,
}

impl Legend {
    pub fn new(summary: &'static str, options: &LoadOptions) -> Result<Self> {
        let (mut chosen, mut notes) = (BTreeMap::new(), Vec::new());
        for choice in Choice::all(options) {
            let characters = choice.spelled("single characters", |it| it.parse::<char>().ok())?;
            chosen.extend(characters.into_iter().map(|it| (it, choice.terrain)));
            notes.extend(choice.note());
        }
        let mut legend = Self {
            ascii: [None; 128],
            chosen,
            notes,
            summary,
        };
        legend.define(*b"#", Meaning::WALL);
        legend.define(*b"~", Meaning::of(Ground::Water));
        legend.define(*b"%", Meaning::of(Ground::Cover));
        Ok(legend)
    }

    /// That of plain text, which is drawn with `#` or else in digits.
    pub fn plain(is_digits: bool, options: &LoadOptions) -> Result<Self> {
        let mut legend = Self::new(if is_digits { DIGITS_SUMMARY } else { SUMMARY }, options)?;
        legend.define((b'a'..=b'z').chain(b'A'..=b'Z'), Meaning::Marker);
        legend.define(*b".", Meaning::FLOOR);
        // Among walls of '1', a '2' is as likely to be another wall as a marker.
        if !is_digits || options.walls.is_some() {
            legend.define(b'0'..=b'9', Meaning::Marker);
        }
        if is_digits {
            legend.define(*b"01", Meaning::FLOOR);
        }
        if is_digits && options.walls.is_none() {
            legend.define(*b"1", Meaning::WALL);
            legend
                .notes
                .push("walls: '1', since the map has no '#'".into());
        }
        Ok(legend)
    }

    /// Gives these ASCII characters a meaning.
    pub fn define(&mut self, characters: impl IntoIterator<Item = u8>, meaning: Meaning) {
        for character in characters {
            self.ascii[usize::from(character)] = Some(meaning);
        }
    }

    #[inline]
    pub fn meaning(&self, character: char) -> Option<Meaning> {
        match self.chosen.get(&character) {
            Some(terrain) => Some(Meaning::Tile(*terrain)),
            None if SPACES.contains(&character) => Some(Meaning::FLOOR),
            None if character == '█' => Some(Meaning::WALL),
            None if character == '·' => Some(Meaning::FLOOR),
            None => *self.ascii.get(character as usize)?,
        }
    }

    /// A blank map of this size, with a note for each option.
    pub fn start(&self, width: usize, height: usize) -> Result<Reading> {
        let mut reading = Reading::new(width, height)?;
        reading.notes.clone_from(&self.notes);
        Ok(reading)
    }

    /// Reads row `y`, which stands on line `line`. What the row lacks is wall, and blanks past the
    /// map are ignored.
    pub fn read_row(&self, to: &mut Reading, y: i32, (line, row): (usize, &str)) -> Result<()> {
        let mut characters = row.chars();
        for x in 0..to.size().x {
            let tile = TilePos::new(x, y);
            let Some(character) = characters.next() else {
                to.walls.insert_run(y, x..i32::MAX);
                break;
            };
            match self.meaning(character) {
                Some(meaning) => meaning.put(character.encode_utf8(&mut [0; 4]), tile, to)?,
                None if character == char::REPLACEMENT_CHARACTER => {
                    let message = format!("line {line} is not UTF-8: save the map as that");
                    return Err(Error::invalid(message));
                }
                None => {
                    return Err(Error::invalid(format!(
                        "line {line}, column {}: {character:?} is not a tile: {}; \
                         --walls, --water, --cover and --terrain can name other characters",
                        x + 1,
                        self.summary
                    )));
                }
            }
        }
        Ok(())
    }
}
