//! The files that a level names: tilesets, templates and separate levels.

use std::path::{Path, PathBuf};

use super::super::quote;
use crate::base::text::read_text;
use crate::{Error, ErrorKind, Result, limits};

/// Opens linked files within one budget, however often a level names them.
pub struct Links<'a> {
    folder: Option<&'a Path>,
    bytes_left: u64,
    files_left: usize,
}

impl<'a> Links<'a> {
    pub fn new(folder: Option<&'a Path>) -> Self {
        Self {
            folder,
            bytes_left: limits::LEVEL_FILE_BYTES,
            files_left: limits::LINKED_FILES,
        }
    }

    /// Parses the file that `link` names, relative to the level's folder.
    pub fn open<T>(&mut self, link: &str, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        let Some(folder) = self.folder else {
            let message = format!(
                "{} is another file: load the level by its path",
                quote(link)
            );
            return Err(Error::new(ErrorKind::Io, message));
        };
        let path = folder.join(link.replace('\\', "/"));
        let place = |error: Error| error.at(path.display());
        if path.exists() && !path.is_file() {
            return Err(place(Error::new(ErrorKind::Io, "this is not a file")));
        }
        self.files_left = self.files_left.checked_sub(1).ok_or_else(|| {
            Error::invalid(format!(
                "a level may link to {} files",
                limits::LINKED_FILES
            ))
        })?;
        let text = read_text(&path, self.bytes_left)?;
        self.bytes_left = self.bytes_left.saturating_sub(text.len() as u64);
        parse(&text).map_err(place)
    }

    /// The project that the level's folder belongs to, as LDtk lays them out, if there is one.
    pub fn ldtk_project(&self) -> Option<PathBuf> {
        let folder = self.folder?.join(".").canonicalize().ok()?;
        Some(folder.with_added_extension("ldtk")).filter(|project| project.is_file())
    }
}
