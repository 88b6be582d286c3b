//! Results to standard output, remarks to standard error, and files that appear whole or not at all.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};

use anyhow::{Context, Result, bail};
use serde::Serialize;

const NOT_A_FILE: &str = "this is a folder; name a file";

/// Held while a temporary file has a name, so that a signal does not end the process just then.
pub static RENAMING: Mutex<()> = Mutex::new(());
/// Each unfinished output that may still have a reader holds a clone.
static WANTED: LazyLock<Arc<()>> = LazyLock::new(Arc::default);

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

/// Whether nobody reads standard output any more, and no other output is waiting to be written.
pub fn is_unread() -> bool {
    Arc::strong_count(&WANTED) == 1 && is_stdout_closed()
}

/// With a handler for its signal, a write past `ulimit -f` fails as it does on a full disk.
#[cfg(unix)]
pub fn fail_writes_past_the_size_limit() {
    let unused = Arc::new(std::sync::atomic::AtomicBool::new(false));
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, unused);
}

/// The first error among the outcomes of a command and of its outputs. Later errors are printed.
pub fn first_error(outcomes: impl IntoIterator<Item = Result<()>>) -> Result<()> {
    let mut errors = outcomes.into_iter().filter_map(Result::err);
    let first = errors.next();
    errors.for_each(|error| tell("error", format_args!("{error:#}")));
    first.map_or(Ok(()), Err)
}

/// Says something to the person at the terminal, if anyone is listening.
pub fn tell(label: &str, message: impl Display) {
    let _ = writeln!(io::stderr(), "{label}: {message}");
}

/// Passes on how a level was read, and what was doubtful about it. A command may set up many
/// worlds, so a remark is left out if an earlier call had one that differs only in its figures.
pub fn tell_remarks(notes: &[String], warnings: &[String]) {
    static TOLD: Mutex<Vec<String>> = Mutex::new(Vec::new());
    let mut told = TOLD.lock().expect("telling does not panic");
    let earlier = told.len();
    for (label, remarks) in [("note", notes), ("warning", warnings)] {
        for remark in remarks {
            let words = remark.replace(|letter: char| letter.is_ascii_digit(), "");
            if !told[..earlier].contains(&words) {
                tell(label, remark);
                told.push(words);
            }
        }
    }
}

/// A file that replaces the old one only when it is finished. Until then it has no name, so it
/// leaves nothing behind however the process ends. Create it before the long work that fills it,
/// so that a bad path is refused at once.
pub struct NewFile {
    path: PathBuf,
    writer: BufWriter<File>,
    /// The file to replace. A stream, a pipe or a device has none, and is written directly.
    target: Option<PathBuf>,
    wanted: Option<Arc<()>>,
    /// After a failed write the file is incomplete, and must not replace the old one.
    has_failed: bool,
}

impl NewFile {
    pub fn create(path: &Path) -> Result<Self> {
        let (file, target) = open(path).with_context(|| cannot_write(path))?;
        let is_stdout = matches!(standard_stream(path), Some((1, _)));
        Ok(Self {
            path: path.into(),
            writer: BufWriter::with_capacity(1 << 16, file),
            target,
            wanted: (!is_stdout).then(|| WANTED.clone()),
            has_failed: false,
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
        if self.target.is_none() {
            // Others may write here too, and must not find half a row.
            outcome = outcome.and_then(|()| self.writer.flush());
        }
        match &outcome {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                (self.wanted, outcome) = (None, Ok(()));
            }
            outcome => self.has_failed |= outcome.is_err(),
        }
        outcome.with_context(|| cannot_write(&self.path))
    }

    /// Puts the file in its place, unless an [`append`](Self::append) has returned an error.
    pub fn finish(self) -> Result<()> {
        self.finish_with(&[])
    }

    /// Writes these bytes and finishes.
    pub fn finish_with(mut self, bytes: &[u8]) -> Result<()> {
        let Some(target) = self.target.take() else {
            return self.append(|writer| writer.write_all(bytes));
        };
        if self.has_failed {
            return Ok(());
        }
        (self.replace(&target, bytes)).with_context(|| cannot_write(&self.path))
    }

    fn replace(&mut self, target: &Path, last_bytes: &[u8]) -> io::Result<()> {
        self.writer.rewind()?;
        let _renaming = RENAMING.lock();
        let mut draft = tempfile::Builder::new()
            .prefix(".hordekeep-")
            .make_in(folder(target), |path| File::create_new(path))?;
        let file = draft.as_file_mut();
        if let Ok(old) = fs::metadata(target) {
            file.set_permissions(old.permissions())?;
        }
        io::copy(self.writer.get_mut(), file)?;
        file.write_all(last_bytes)?;
        file.sync_all()?;
        Ok(draft.into_temp_path().persist(target)?)
    }
}

/// Fills and finishes a file, if one was asked for.
pub fn write<T: AsRef<[u8]>>(
    file: Option<NewFile>,
    make: impl FnOnce() -> Result<T>,
) -> Result<()> {
    file.map_or(Ok(()), |file| file.finish_with(make()?.as_ref()))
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

/// Standard output or error with its number, if the path leads to the same file. Opened again, the
/// file would have a position of its own, and the two writers would overwrite each other.
#[cfg(unix)]
fn standard_stream(path: &Path) -> Option<(u8, File)> {
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;

    let identity = |file: io::Result<fs::Metadata>| file.ok().map(|file| (file.dev(), file.ino()));
    let wanted = identity(fs::metadata(path))?;
    [(1, io::stdout().as_fd()), (2, io::stderr().as_fd())]
        .into_iter()
        .filter_map(|(number, fd)| Some((number, File::from(fd.try_clone_to_owned().ok()?))))
        .find(|(_, stream)| identity(stream.metadata()) == Some(wanted))
}

#[cfg(not(unix))]
fn standard_stream(_: &Path) -> Option<(u8, File)> {
    None
}

fn is_stdout_closed() -> bool {
    #[cfg(unix)]
    {
        use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
        let stdout = io::stdout();
        let mut fds = [PollFd::new(
            std::os::fd::AsFd::as_fd(&stdout),
            PollFlags::empty(),
        )];
        let events = poll(&mut fds, PollTimeout::ZERO).ok().and(fds[0].revents());
        events.is_some_and(|events| events.intersects(PollFlags::POLLERR | PollFlags::POLLHUP))
    }
    #[cfg(not(unix))]
    false
}

fn cannot_write(path: &Path) -> String {
    format!("{}: cannot write", path.display())
}

fn folder(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// The file to write to, and the file that it is to replace, if any.
fn open(path: &Path) -> Result<(File, Option<PathBuf>)> {
    if let Some((_, stream)) = standard_stream(path) {
        return Ok((stream, None));
    }
    let directly = || Ok((File::options().append(true).open(path)?, None));
    match fs::metadata(path) {
        Ok(old) if old.is_dir() => bail!(NOT_A_FILE),
        Ok(old) if !old.is_file() => return directly(),
        _ => {}
    }
    // A link keeps pointing at its file.
    let target = follow_links(path)?;
    if is_descriptor(&target) {
        return directly();
    }
    Ok((tempfile::tempfile_in(folder(&target))?, Some(target)))
}
