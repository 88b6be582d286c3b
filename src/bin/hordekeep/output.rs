//! Results to standard output, remarks to standard error, and files that appear whole or not at all.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Serialize;
use tempfile::TempPath;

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
    /// The draft and where it goes. A pipe or a device has none, and is written directly.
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
        match write(&mut self.writer) {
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
        for (other, other_path) in inputs.iter().chain(&outputs[..index]) {
            if other_path.and_then(regular_file).as_ref() == Some(&file) {
                let path = path.display();
                bail!("{option} {path}: this is also the {other} file; choose another name");
            }
        }
    }
    Ok(())
}

/// The one true name of a file that need not exist yet. Devices and pipes may be shared, and have none.
fn regular_file(path: &Path) -> Option<PathBuf> {
    if path.exists() {
        return fs::canonicalize(path).ok().filter(|file| file.is_file());
    }
    let path = std::path::absolute(path).ok()?;
    Some(
        fs::canonicalize(path.parent()?)
            .ok()?
            .join(path.file_name()?),
    )
}

fn cannot_write(path: &Path) -> String {
    format!("{}: cannot write", path.display())
}

fn open(path: &Path) -> Result<(File, Option<(TempPath, PathBuf)>)> {
    let old = fs::metadata(path).ok();
    match &old {
        Some(old) if old.is_dir() => bail!("this is a folder; name a file"),
        // `/dev/stdout` may lead to a regular file, which a shell has open and we must not replace.
        Some(old)
            if !old.is_file()
                || path.starts_with("/dev/fd")
                || path == Path::new("/dev/stdout") =>
        {
            return Ok((File::options().append(true).open(path)?, None));
        }
        _ => {}
    }
    // A link keeps pointing at its file.
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().unwrap_or(&target);
    if !folder.is_dir() {
        bail!("there is no folder {}; create it first", folder.display());
    }
    let mut drafts = tempfile::Builder::new();
    let draft = drafts
        .prefix(".hordekeep-")
        .make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    let (file, draft) = draft.into_parts();
    Ok((file, Some((draft, target))))
}
