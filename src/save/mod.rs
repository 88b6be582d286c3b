//! The snapshot format, and the hash of the state.
//!
//! A snapshot is a [`header`] and a body: one version's records in postcard's encoding, which has
//! no field names. A released version's records therefore never change, and the live structs are
//! free to. Everything outside this module uses the [`latest`] records.
//!
//! To store something new:
//! 1. If the latest version is released, add a module for the next. Declare there the records that
//!    change and those that hold them, and re-export the rest from the version before.
//! 2. Implement [`Format`] for its `Snapshot`, and `From` the `Snapshot` before, with the values
//!    that keep an old world behaving as it did. `v2/upgrade.rs` is the example to follow.
//! 3. Point [`latest`] at it. The compiler then names each conversion, and each place in the
//!    [`hash`](mod@hash), that has yet to deal with a new field.
//! 4. On release, add samples to `tests/samples`.

mod convert;
mod format;
mod hash;
mod header;
mod stream;
#[cfg(test)]
mod tests;
pub mod v1;
pub mod v2;

pub use convert::Saved;
#[cfg(feature = "scenario")]
pub(crate) use convert::saved_struct;
use format::Format;
pub use hash::{first_difference, hash};
use serde::Serialize;
pub use stream::{MonsterStream, open};
pub use v2 as latest;

use crate::{Error, Result};

/// The monsters of a snapshot, in the order of spawning. A world lends their records one at a time,
/// so that saving or hashing it makes no copy of them all.
pub trait MonsterList {
    fn try_for_each<E>(
        &self,
        visit: impl FnMut(&latest::Monster) -> Result<(), E>,
    ) -> Result<(), E>;
}

impl MonsterList for Vec<latest::Monster> {
    fn try_for_each<E>(
        &self,
        visit: impl FnMut(&latest::Monster) -> Result<(), E>,
    ) -> Result<(), E> {
        self.iter().try_for_each(visit)
    }
}

/// A snapshot in the latest version.
pub fn write(snapshot: &latest::Snapshot<impl Serialize>) -> Vec<u8> {
    format::write(<latest::Snapshot>::VERSION, snapshot)
}

/// The records of a snapshot of any version so far. Their numbers are yet to be checked.
pub fn read(bytes: &[u8]) -> Result<latest::Snapshot> {
    format::read(bytes)
}

pub fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format!("the snapshot is damaged: {cause}"))
}
