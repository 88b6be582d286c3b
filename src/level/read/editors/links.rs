//! The files that a level names: tilesets, templates and separate levels.

use std::path::{Path, PathBuf};

use super::super::{Store, quote};
use crate::base::text::{decode_text, read_text};
use crate::level::not_packed;
use crate::{Error, ErrorKind, Result, limits};

/// Opens linked files within one budget, however often a level names them.
pub struct Links<'a> {
    store: Store<'a>,
    bytes_left: u64,
    files_left: usize,
    /// The project files that were found beside the level.
    pub projects: Vec<PathBuf>,
}

impl<'a> Links<'a> {
    pub fn new(store: Store<'a>) -> Self {
        Self {
            store,
            bytes_left: limits::LEVEL_FILE_BYTES,
            files_left: limits::LINKED_FILES,
            projects: Vec::new(),
        }
    }

    /// Parses the file that `link` names, relative to the level's folder.
    pub fn open<T>(&mut self, link: &str, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        self.files_left = self.files_left.checked_sub(1).ok_or_else(|| {
            let most = limits::LINKED_FILES;
            Error::invalid(format!("a level may link to {most} files"))
        })?;
        let link = link.replace('\\', "/");
        let (place, text) = match &mut self.store {
            Store::None => {
                let message = format!(
                    "{} is another file: load the level by its path, or with Level::from_pack",
                    quote(&link)
                );
                return Err(Error::new(ErrorKind::Io, message));
            }
            Store::Folder(folder) => {
                let path = folder.join(link);
                let text = read_file(&path, self.bytes_left)?;
                (path.display().to_string(), text)
            }
            Store::Pack(folder, read) => {
                let path = joined(folder, &link);
                let text = unpack(read(&path), self.bytes_left).map_err(|it| it.at(&path))?;
                (path, text)
            }
        };
        self.bytes_left = self.bytes_left.saturating_sub(text.len() as u64);
        parse(&text).map_err(|error| error.at(place))
    }

    /// Parses the project that the level's folder belongs to, as LDtk lays them out, if there is one.
    pub fn ldtk_project<T>(&mut self, parse: impl FnOnce(&str) -> Result<T>) -> Option<Result<T>> {
        let (place, text) = match &mut self.store {
            Store::None => return None,
            Store::Folder(folder) => {
                let folder = folder.join(".").canonicalize().ok()?;
                let path = Some(folder.with_added_extension("ldtk")).filter(|it| it.is_file())?;
                self.projects.push(path.clone());
                let text = match read_text(&path, self.bytes_left) {
                    Ok(text) => text,
                    Err(error) => return Some(Err(error)),
                };
                (path.display().to_string(), Ok(text))
            }
            Store::Pack(folder, read) => {
                let path = format!("{folder}.ldtk");
                let text = unpack(Some(read(&path)?), self.bytes_left);
                (path, text)
            }
        };
        Some((text.and_then(|text| parse(&text))).map_err(|error| error.at(place)))
    }
}

/// A link in the linked file `from`, as the level itself would write it.
pub fn relative_to(from: &str, link: &str) -> String {
    let (from, link) = (from.replace('\\', "/"), link.replace('\\', "/"));
    match from.rsplit_once('/') {
        Some((folder, _)) if !Path::new(&link).has_root() => joined(folder, &link),
        _ => link,
    }
}

/// Joins two paths, and resolves each `.` and `..` that can be.
fn joined(folder: &str, link: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(link.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let root = if folder.starts_with('/') { "/" } else { "" };
    format!("{root}{}", parts.join("/"))
}

/// A pipe is refused, since a level could name one that never ends.
pub fn read_file(path: &Path, limit: u64) -> Result<String> {
    if path.exists() && !path.is_file() {
        return Err(Error::new(ErrorKind::Io, "this is not a file").at(path.display()));
    }
    read_text(path, limit)
}

fn unpack(bytes: Option<Vec<u8>>, limit: u64) -> Result<String> {
    let bytes = bytes.ok_or_else(not_packed)?;
    if bytes.len() as u64 > limit {
        let message = format!("the file is larger than the limit, {limit} bytes");
        return Err(Error::invalid(message));
    }
    Ok(decode_text(&bytes)?.into_owned())
}
