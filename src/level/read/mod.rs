//! Tells a level file's format from its content, and hands it to that format's reader.

#[cfg(feature = "level-formats")]
mod editors;
mod legend;
mod moving_ai;
mod plain;
mod reading;
pub mod scen;
mod table;

use std::path::Path;

pub use self::reading::Reading;
use super::LoadOptions;
use crate::base::text::decode_text;
use crate::grid::Ground;
use crate::{Error, Result};

const FORMATS: &str = "a map is plain text, Moving AI, Tiled (.tmx, .tmj, .json), LDtk, PNG or PGM";

/// What the options can name, each with the word that is also its flag.
pub const CHOICES: [(Ground, &str); 3] = [
    (Ground::Wall, "walls"),
    (Ground::Water, "water"),
    (Ground::Cover, "cover"),
];

/// Where the files that a level links to are found.
#[cfg_attr(not(feature = "level-formats"), allow(dead_code))]
pub enum Store<'a> {
    None,
    Folder(&'a Path),
    /// The level's folder within a game's own archive, and what reads a path from that.
    Pack(&'a str, &'a mut dyn FnMut(&str) -> Option<Vec<u8>>),
}

pub fn any_map(bytes: &[u8], store: Store, options: &LoadOptions) -> Result<Reading> {
    let reading = if bytes.starts_with(b"\x89PNG") {
        editors::read_png(bytes, options)?
    } else if is_netpbm(bytes) {
        editors::read_netpbm(bytes, options)?
    } else {
        let unknown = |_| Error::invalid(format!("unknown format: {FORMATS}"));
        let text = decode_text(bytes).map_err(unknown)?;
        if text.trim_start().starts_with(['<', '{']) {
            return editors::read_markup(&text, store, options);
        }
        text_map(&text, options)?
    };
    Ok(reading.of_one_level(options))
}

fn is_netpbm(bytes: &[u8]) -> bool {
    matches!(bytes, [b'P', b'1'..=b'6', space, ..] if space.is_ascii_whitespace())
}

#[cfg(not(feature = "level-formats"))]
mod editors {
    pub use self::read_png as read_netpbm;
    use super::{Error, LoadOptions, Reading, Result, Store};

    pub fn read_png(_: &[u8], _: &LoadOptions) -> Result<Reading> {
        Err(needs_feature())
    }

    pub fn read_markup(_: &str, _: Store, _: &LoadOptions) -> Result<Reading> {
        Err(needs_feature())
    }

    fn needs_feature() -> Error {
        Error::invalid("Tiled, LDtk, PNG and PGM levels need hordekeep's feature \"level-formats\"")
    }
}

pub fn text_map(text: &str, options: &LoadOptions) -> Result<Reading> {
    if moving_ai::has_header(text) {
        moving_ai::read(text, options)
    } else {
        plain::read(text, options)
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
