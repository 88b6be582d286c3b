//! Tells a level file's format from its content, and hands it to that format's reader.

#[cfg(feature = "level-formats")]
mod editors;
mod moving_ai;
mod plain;
pub mod scen;

use std::path::Path;

use super::LoadOptions;
use crate::base::text::decode_text;
use crate::grid::Walls;
use crate::{Error, Result};

const FORMATS: &str = "a map is plain text, Moving AI, Tiled (.tmx, .tmj, .json), LDtk or PNG";

/// What a reader found.
pub struct Reading {
    pub walls: Walls,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

impl From<Walls> for Reading {
    fn from(walls: Walls) -> Self {
        Self {
            walls,
            notes: Vec::new(),
            warnings: Vec::new(),
        }
    }
}

impl Reading {
    /// Warns of a choice that means nothing in this file's format.
    fn ignoring(mut self, what: &str, choice: &Option<String>) -> Self {
        self.warnings.extend(choice.iter().map(|name| {
            let name = quote(name);
            format!("this format has no {what} to choose from, so {name} is ignored")
        }));
        self
    }

    fn ignoring_all(self, options: &LoadOptions) -> Self {
        self.ignoring("layers", &options.walls)
            .ignoring("levels", &options.level)
    }
}

pub fn any_map(bytes: &[u8], folder: Option<&Path>, options: &LoadOptions) -> Result<Reading> {
    if bytes.starts_with(b"\x89PNG") {
        return Ok(editors::read_png(bytes)?.ignoring_all(options));
    }
    let text =
        decode_text(bytes).map_err(|_| Error::invalid(format!("unknown format: {FORMATS}")))?;
    if is_markup(&text) {
        editors::read_markup(&text, folder, options)
    } else {
        Ok(text_map(&text)?.ignoring_all(options))
    }
}

fn is_markup(text: &str) -> bool {
    text.trim_start().starts_with(['<', '{'])
}

#[cfg(not(feature = "level-formats"))]
mod editors {
    use super::{Error, LoadOptions, Path, Reading, Result};

    pub fn read_png(_: &[u8]) -> Result<Reading> {
        Err(needs_feature())
    }

    pub fn read_markup(_: &str, _: Option<&Path>, _: &LoadOptions) -> Result<Reading> {
        Err(needs_feature())
    }

    fn needs_feature() -> Error {
        Error::invalid("Tiled, LDtk and PNG levels need hordekeep's feature \"level-formats\"")
    }
}

pub fn text_map(text: &str) -> Result<Reading> {
    if moving_ai::has_header(text) {
        moving_ai::read(text)
    } else {
        plain::read(text)
    }
}

/// The lines of a text, each with its number.
fn numbered(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines())
}

/// The start of a user's text, quoted and escaped for a message.
fn quote(text: &str) -> String {
    const LONGEST: usize = 60;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
