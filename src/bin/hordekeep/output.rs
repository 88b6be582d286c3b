//! Results to standard output, remarks to standard error, and files that appear whole or not at all.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, bail};
use serde::Serialize;
use tempfile::TempPath;

const NOT_A_FILE: &str = "this is a folder; name a file";

/// The temporary name of every file begun so far. Finishing a file renames it.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Prints a result. A reader that has had enough, such as `head`, is no error.
pub fn print(text: impl Display) -> Result<()> {
    let mut stdout = BufWriter::new(io::stdout().lock());
    match write!(stdout, "{text}").and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write to standard output"),
    }
}

/// Prints a result as one line of JSON.
pub fn print_json(value: &impl Serialize) -> Result<()> {
    print(serde_json::to_string(value)? + "\n")
}

/// Says something to the person at the terminal, if anyone is listening.
pub fn tell(label: &str, message: impl Display) {
    let _ = writeln!(io::stderr(), "{label}: {message}");
}

/// Passes on how a level was read, and what was doubtful about it.
pub fn tell_remarks(notes: &[String], warnings: &[String]) {
    for (label, remarks) in [("note", notes), ("warning", warnings)] {
        for remark in remarks {
            tell(label, remark);
        }
    }
}

/// A file that replaces the old one only when it is finished. Create it before the long work
/// that fills it, so that a bad path is refused at once.
pub struct NewFile {
    path: PathBuf,
    writer: BufWriter<File>,
    /// The draft and where it goes. A stream, a pipe or a device has none, and is written directly.
    draft: Option<(TempPath, PathBuf)>,
}

impl NewFile {
    pub fn create(path: &Path) -> Result<Self> {
        let (file, draft) = open(path).with_context(|| cannot_write(path))?;
        Ok(Self {
            path: path.into(),
            writer: BufWriter::with_capacity(1 << 16, file),
            draft,
        })
    }

    /// Creates the file if one was asked for.
    pub fn optional(path: Option<&Path>) -> Result<Option<Self>> {
        path.map(Self::create).transpose()
    }

    /// Appends what `write` writes.
    pub fn append(
        &mut self,
        write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<()> {
        let mut outcome = write(&mut self.writer);
        if self.draft.is_none() {
            // Others may write here too, and must not find half a row.
            outcome = outcome.and_then(|()| self.writer.flush());
        }
        match outcome {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            outcome => outcome.with_context(|| cannot_write(&self.path)),
        }
    }

    /// Puts the file in its place.
    pub fn finish(mut self) -> Result<()> {
        self.append(Write::flush)?;
        let Some((draft, target)) = self.draft else {
            return Ok(());
        };
        let synced = self.writer.get_ref().sync_all();
        drop(self.writer);
        (synced.and_then(|()| Ok(draft.persist(target)?))).with_context(|| cannot_write(&self.path))
    }

    /// Writes these bytes and finishes.
    pub fn finish_with(mut self, bytes: &[u8]) -> Result<()> {
        self.append(|writer| writer.write_all(bytes))?;
        self.finish()
    }
}

/// Refuses an output that would replace one of the inputs, or another output.
/// Each path comes with what the user knows it as.
pub fn refuse_clashes(
    inputs: &[(&str, Option<&Path>)],
    outputs: &[(&str, Option<&Path>)],
) -> Result<()> {
    for (index, (option, path)) in outputs.iter().enumerate() {
        let Some((path, file)) = path.and_then(|path| Some((path, regular_file(path)?))) else {
            continue;
        };
        let may_share = standard_stream(path).is_some();
        let earlier = if may_share { &[] } else { &outputs[..index] };
        for (other, other_path) in inputs.iter().chain(earlier) {
            if other_path.and_then(regular_file).as_ref() == Some(&file) {
                let path = path.display();
                bail!("{option} {path}: this is also the {other} file; choose another name");
            }
        }
    }
    Ok(())
}

/// Removes the unfinished files of a process that is about to end without unwinding.
#[cfg(unix)]
pub fn remove_drafts() {
    for draft in DRAFTS.lock().iter().flat_map(|drafts| drafts.iter()) {
        let _ = fs::remove_file(draft);
    }
}

/// The canonical path of a file that need not exist yet. Devices and pipes may be shared, and have none.
fn regular_file(path: &Path) -> Option<PathBuf> {
    if path.exists() {
        return fs::canonicalize(path).ok().filter(|file| file.is_file());
    }
    follow_links(path).ok()
}

/// Where a path leads, whether or not a file is there yet. It stops at a descriptor's name.
fn follow_links(path: &Path) -> Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let ends_in_slash = path.to_string_lossy().ends_with(std::path::is_separator);
        let (Some(folder), Some(name), false) = (path.parent(), path.file_name(), ends_in_slash)
        else {
            bail!(NOT_A_FILE);
        };
        if !folder.is_dir() {
            bail!("there is no folder {}; create it first", folder.display());
        }
        let folder = fs::canonicalize(folder)?;
        let file = folder.join(name);
        match fs::read_link(&file) {
            Ok(target) if !is_descriptor(&file) => path = folder.join(target),
            _ => return Ok(file),
        }
    }
    bail!("its symbolic links go round in a loop; name a file")
}

/// Whether this is `/dev/fd/3` or the like: a file that the shell has open.
fn is_descriptor(file: &Path) -> bool {
    let in_fd = file.parent().is_some_and(|folder| folder.ends_with("fd"));
    in_fd && (file.starts_with("/dev/fd") || file.starts_with("/proc"))
}

/// Standard output or error, if the path leads to the same file. Opened again, it would have
/// a position of its own, and the two would write over each other.
#[cfg(unix)]
fn standard_stream(path: &Path) -> Option<File> {
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;

    let identity = |file: io::Result<fs::Metadata>| file.ok().map(|file| (file.dev(), file.ino()));
    let wanted = identity(fs::metadata(path))?;
    [io::stdout().as_fd(), io::stderr().as_fd()]
        .into_iter()
        .filter_map(|stream| stream.try_clone_to_owned().ok().map(File::from))
        .find(|stream| identity(stream.metadata()) == Some(wanted))
}

#[cfg(not(unix))]
fn standard_stream(_: &Path) -> Option<File> {
    None
}

fn cannot_write(path: &Path) -> String {
    format!("{}: cannot write", path.display())
}

fn open(path: &Path) -> Result<(File, Option<(TempPath, PathBuf)>)> {
    if let Some(stream) = standard_stream(path) {
        return Ok((stream, None));
    }
    let old = fs::metadata(path).ok();
    let directly = || Ok((File::options().append(true).open(path)?, None));
    match &old {
        Some(old) if old.is_dir() => bail!(NOT_A_FILE),
        Some(old) if !old.is_file() => return directly(),
        _ => {}
    }
    // A link keeps pointing at its file.
    let target = follow_links(path)?;
    if is_descriptor(&target) {
        return directly();
    }
    let folder = target.parent().unwrap_or(&target);
    let mut drafts = tempfile::Builder::new();
    let draft = drafts
        .prefix(".hordekeep-")
        .make_in(folder, |path| File::create_new(path))?;
    if let Ok(mut drafts) = DRAFTS.lock() {
        drafts.push(draft.path().into());
    }
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    let (file, draft) = draft.into_parts();
    Ok((file, Some((draft, target))))
}
