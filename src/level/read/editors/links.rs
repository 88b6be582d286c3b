//! The files that a level names: tilesets, templates and separate levels.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::base::text::{decode_text, read_text};
use crate::level::read::choice::quote;
use crate::level::read::store::{Store, not_packed};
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
            Store::Folder(folder, _) => {
                let path = folder.join(link);
                let text = read_file(&path, self.bytes_left)?;
                (path.display().to_string(), text)
            }
            Store::Pack(level, read) => {
                let path = joined(level.rsplit_once('/').unwrap_or_default().0, &link);
                let text = unpack(read(&path), self.bytes_left).map_err(|it| it.at(&path))?;
                (path, text)
            }
        };
        self.bytes_left = self.bytes_left.saturating_sub(text.len() as u64);
        parse(&text).map_err(|error| error.at(place))
    }

    /// The link to the project of an LDtk level, which is named after the level's folder.
    pub fn ldtk_project(&mut self) -> Option<String> {
        let folder = match &self.store {
            Store::None => return None,
            Store::Folder(folder, _) => folder.join(".").canonicalize().ok()?,
            Store::Pack(level, _) => Path::new(level).parent()?.into(),
        };
        self.existing(format!("../{}.ldtk", folder.file_name()?.to_str()?))
    }

    /// The links to the Tiled projects that a map may belong to: the one of its own name, or else
    /// all in the nearest folder above it that has any.
    pub fn tiled_projects(&mut self) -> Vec<String> {
        const ENDING: &str = ".tiled-project";
        const FOLDERS_UP: usize = 5;
        let (folder, level) = match &self.store {
            Store::None => return Vec::new(),
            Store::Folder(folder, level) => (Some(folder.join(".")), *level),
            Store::Pack(level, _) => (None, Path::new(level)),
        };
        let own = (level.file_stem()).map(|stem| format!("{}{ENDING}", stem.display()));
        if let Some(own) = own.and_then(|link| self.existing(link)) {
            return vec![own];
        }
        let projects_in = |up: String| {
            let entries = folder.as_ref()?.join(&up).read_dir().ok()?.flatten();
            let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
            // macOS leaves a hidden twin of each file in an archive.
            let names = names.filter(|name| name.ends_with(ENDING) && !name.starts_with("._"));
            let links: BTreeSet<_> = names.map(|name| format!("{up}{name}")).collect();
            (!links.is_empty()).then_some(links)
        };
        let links = (0..=FOLDERS_UP)
            .map(|up| "../".repeat(up))
            .find_map(projects_in);
        links
            .into_iter()
            .flatten()
            .filter_map(|link| self.existing(link))
            .collect()
    }

    /// Keeps the link to a project if there is such a file.
    fn existing(&mut self, link: String) -> Option<String> {
        match &mut self.store {
            Store::None => return None,
            Store::Folder(folder, _) => self
                .projects
                .push(Some(folder.join(&link)).filter(|it| it.is_file())?),
            Store::Pack(level, read) => drop(read(&relative_to(level, &link))?),
        }
        Some(link)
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
