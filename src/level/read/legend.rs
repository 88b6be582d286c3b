//! What the characters of a map in text stand for.

use super::{LoadOptions, Reading};
use crate::grid::{Ground, Tile};
use crate::{Error, Result};

/// The characters that are floor and that an editor does not show.
pub const SPACES: [char; 2] = [' ', '\u{a0}'];

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Tile(Ground),
    /// Floor, with a marker on it.
    Marker,
}

/// [`SPACES`] are floor in every legend.
pub struct Legend {
    ascii: [Option<Meaning>; 128],
    /// What the options name, which overrules the format.
    chosen: Vec<(char, Ground)>,
    warnings: Vec<String>,
    /// The format's own characters, in words.
    pub summary: &'static str,
}

impl Legend {
    pub fn new(summary: &'static str, options: &LoadOptions) -> Self {
        let mut warnings = Vec::new();
        let mut chosen = Reading::chosen(options, |part| part.parse().ok(), &mut warnings);
        // Of two choices for one character, the later counts.
        chosen.reverse();
        chosen.sort_by_key(|(character, _)| *character);
        chosen.dedup_by_key(|(character, _)| *character);
        Self {
            ascii: [None; 128],
            chosen,
            warnings,
            summary,
        }
    }

    /// Gives these ASCII characters a meaning.
    pub fn define(&mut self, characters: impl IntoIterator<Item = u8>, meaning: Meaning) {
        for character in characters {
            self.ascii[usize::from(character)] = Some(meaning);
        }
    }

    /// Whether the options name any character for this.
    pub fn chooses(&self, ground: Ground) -> bool {
        self.chosen.iter().any(|chosen| chosen.1 == ground)
    }

    #[inline]
    pub fn meaning(&self, character: char) -> Option<Meaning> {
        match self.chosen.binary_search_by_key(&character, |it| it.0) {
            Ok(index) => Some(Meaning::Tile(self.chosen[index].1)),
            Err(_) if SPACES.contains(&character) => Some(Meaning::Tile(Ground::Floor)),
            Err(_) => *self.ascii.get(character as usize)?,
        }
    }

    /// A blank map of this size, with what there is to say of the options.
    pub fn start(&self, width: usize, height: usize) -> Result<Reading> {
        let mut reading = Reading::new(width, height)?;
        reading.warnings.clone_from(&self.warnings);
        for (ground, noun) in super::CHOICES {
            let named = self.chosen.iter().filter(|chosen| chosen.1 == ground);
            let named: Vec<_> = named.map(|chosen| format!("{:?}", chosen.0)).collect();
            if !named.is_empty() {
                let named = named.join(", ");
                reading.notes.push(format!("{noun}: {named}, as asked"));
            }
        }
        Ok(reading)
    }

    /// Reads row `y`, which stands on line `line`. What the row lacks is wall, and blanks past the
    /// map are ignored.
    pub fn read_row(&self, to: &mut Reading, y: i32, (line, row): (usize, &str)) -> Result<()> {
        let mut characters = row.chars();
        for x in 0..to.size().x {
            let tile = Tile::new(x, y);
            let Some(character) = characters.next() else {
                to.walls.insert_run(y, x..i32::MAX);
                break;
            };
            match self.meaning(character) {
                Some(Meaning::Tile(ground)) => to.put(tile, ground),
                Some(Meaning::Marker) => {
                    let mut name = [0; 4];
                    let name = character.encode_utf8(&mut name);
                    to.mark([name, "", ""], tile.as_dvec2() + 0.5);
                }
                None => {
                    return Err(Error::invalid(format!(
                        "line {line}, column {}: {character:?} is not a tile: {}; \
                         --walls, --water and --cover can name other characters",
                        x + 1,
                        self.summary
                    )));
                }
            }
        }
        Ok(())
    }
}
