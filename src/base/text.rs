//! Reads files as the library does: within a size limit, and text however an editor saved it.
//!
//! ```no_run
//! use hordekeep::{Level, files, limits};
//!
//! let bytes = files::read_bytes("keep.tmx", limits::LEVEL_FILE_BYTES)?;
//! let level = Level::from_bytes(&bytes)?;
//! let briefing = files::read_text("keep.txt", 1 << 20)?;
//! # Ok::<(), hordekeep::Error>(())
//! ```

use std::borrow::Cow;
use std::fs::{self, File, FileType};
use std::io::{self, Read};
use std::path::Path;

use crate::{Error, ErrorKind, Result};

/// The text of a file or pipe of at most `limit` bytes, from UTF-8, or from UTF-16 with a
/// byte-order mark. It has no such mark, `\n` for every line ending, and U+FFFD for a malformed byte.
///
/// # Errors
/// As for [`read_bytes`], and if the content is not text.
pub fn read_text(path: impl AsRef<Path>, limit: u64) -> Result<String> {
    let path = path.as_ref();
    let text = decode_text(&read_bytes(path, limit)?).map(Cow::into_owned);
    text.map_err(|error| error.at(path.display()))
}

/// The bytes of a file or pipe, if there are at most `limit`.
///
/// # Errors
/// If it is unreadable, too large, a folder or a device. The message names the path.
pub fn read_bytes(path: impl AsRef<Path>, limit: u64) -> Result<Vec<u8>> {
    let path = path.as_ref();
    read_within(path, limit).map_err(|error| error.at(path.display()))
}

fn read_within(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let unreadable = |cause: io::Error| Error::new(ErrorKind::Io, format!("cannot read: {cause}"));
    let too_large = || Error::invalid(format!("the file is larger than the limit, {limit} bytes"));
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() && !is_pipe(metadata.file_type()) {
        let what = if metadata.is_dir() {
            "folder"
        } else {
            "device"
        };
        let message = format!("this is a {what}; name a file");
        return Err(Error::new(ErrorKind::Io, message));
    }
    if metadata.len() > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(path)
        .and_then(|file| file.take(limit.saturating_add(1)).read_to_end(&mut bytes))
        .map_err(unreadable)?;
    if bytes.len() as u64 > limit {
        return Err(too_large());
    }
    Ok(bytes)
}

#[cfg(unix)]
fn is_pipe(kind: FileType) -> bool {
    std::os::unix::fs::FileTypeExt::is_fifo(&kind)
}

#[cfg(not(unix))]
fn is_pipe(_: FileType) -> bool {
    false
}

/// The text of a file's content, as [`read_text`] gives it.
pub(crate) fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    match text {
        _ if text.contains('\0') => Err(Error::invalid("this is not text: save it as UTF-8")),
        Cow::Borrowed(text) => Ok(tidy_text(text)),
        Cow::Owned(text) => Ok(tidy_text(&text).into_owned().into()),
    }
}

/// Drops a byte-order mark and a DOS end-of-file mark, and ends every line with `\n`.
pub(crate) fn tidy_text(text: &str) -> Cow<'_, str> {
    let text = text.trim_end_matches('\x1a').trim_start_matches('\u{feff}');
    if !text.contains('\r') {
        return text.into();
    }
    let (mut tidy, mut rest) = (String::with_capacity(text.len()), text);
    while let Some((line, after)) = rest.split_once('\r') {
        tidy.extend([line, "\n"]);
        let endings = ["\r\n", "\n"].map(|ending| after.strip_prefix(ending));
        rest = endings.into_iter().flatten().next().unwrap_or(after);
    }
    (tidy + rest).into()
}
