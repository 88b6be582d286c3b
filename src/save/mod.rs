//! The snapshot format, and the hash of the state.
//!
//! A snapshot is a [`header`] and a list of named [`sections`]. A section that holds its default is
//! left out, and one that is missing takes its default, so a release can add sections without a new
//! version. Versions 1 and 2 had no names: [`old`] turns them into sections.

mod header;
pub mod monsters;
mod old;
mod sections;
#[cfg(all(test, feature = "scenario"))]
mod tests;

use std::borrow::Cow;

pub use sections::{Hasher, Reader, Sink, Writer};

use crate::{Error, Result};

const VERSION: u32 = 3;

/// The sections of a snapshot of any version so far, for [`Reader::new`].
pub fn open(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    match header::open(bytes)? {
        (1, body) => old::v1::upgrade(body).map(Cow::Owned),
        (2, body) => old::v2::upgrade(body).map(Cow::Owned),
        (VERSION, body) => Ok(Cow::Borrowed(body)),
        (version, _) => Err(Error::invalid(format!(
            "a snapshot of format version {version}: this release reads up to version {VERSION}, so it is damaged or needs a later release"
        ))),
    }
}

/// The sections of a snapshot of any version so far, by name.
///
/// # Errors
/// If the bytes cannot be split into sections.
pub fn list_sections(bytes: &[u8]) -> Result<Vec<(String, Vec<u8>)>> {
    let body = open(bytes)?;
    let own = |(name, bytes): (&str, &[u8])| (name.to_owned(), bytes.to_vec());
    Ok(Reader::new(&body)?.unread().map(own).collect())
}

#[cold]
pub fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format!("the snapshot is damaged: {cause}"))
}

/// For what a later release may have written, and this one would lose.
fn unknown(what: impl std::fmt::Display) -> Error {
    Error::invalid(format!(
        "the snapshot holds {what}, which this release does not know: it is damaged or needs a later release"
    ))
}

/// Fails with the fault unless the condition holds.
#[inline]
pub fn require(holds: bool, fault: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(damaged(fault)) }
}

/// Takes bytes from the front of a slice.
#[inline]
fn take<'a>(bytes: &mut &'a [u8], count: usize) -> Result<&'a [u8]> {
    (bytes.split_off(..count)).ok_or_else(|| damaged("it is cut short"))
}

#[inline]
fn take_array<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N]> {
    take(bytes, N).map(|field| field.as_chunks().0[0])
}
