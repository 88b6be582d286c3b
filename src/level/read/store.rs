//! Where the files that a level links to are found.

use std::path::Path;

use crate::{Error, ErrorKind};

#[cfg_attr(not(feature = "level-formats"), allow(dead_code))]
pub enum Store<'a> {
    None,
    /// The level's folder on disk, and its own path if that is known.
    Folder(&'a Path, &'a Path),
    /// The level's path within a game's own archive, and what reads a path from that.
    Pack(&'a str, &'a mut dyn FnMut(&str) -> Option<Vec<u8>>),
}

pub fn not_packed() -> Error {
    Error::new(
        ErrorKind::Io,
        "cannot read: it is not among the files given",
    )
}
