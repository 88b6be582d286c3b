//! Tells a level file's format from its content, and hands it to that format's reader.

mod moving_ai;
mod plain;

use std::path::Path;

use super::LoadOptions;
use crate::Result;
use crate::grid::Walls;
use crate::text::decode_text;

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

pub fn any_map(bytes: &[u8], _folder: Option<&Path>, _options: &LoadOptions) -> Result<Reading> {
    text_map(&decode_text(bytes)?)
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
