//! Reading a snapshot's monsters one at a time, so that loading makes no list of them all.

use std::borrow::Cow;

use super::format::{self, Format};
use super::{damaged, header, latest};
use crate::{Error, Result};

/// The monsters' records, still encoded. They end a snapshot's body.
pub struct MonsterStream<'a> {
    body: Cow<'a, [u8]>,
    /// How many bytes at the end of the body are yet to be read.
    unread: usize,
}

/// The records of a snapshot of any version so far, with a count in place of the monsters. Their
/// numbers are yet to be checked.
pub fn open(bytes: &[u8]) -> Result<(latest::Snapshot<usize>, MonsterStream<'_>)> {
    let body = match header::open(bytes)? {
        (<latest::Snapshot>::VERSION, body) => Cow::Borrowed(body),
        _ => Cow::Owned(format::encode(&super::read(bytes)?, Vec::new())),
    };
    // A list is encoded as its length and then its items.
    let (snapshot, rest) = postcard::take_from_bytes(&body).map_err(damaged)?;
    let unread = rest.len();
    Ok((snapshot, MonsterStream { body, unread }))
}

impl MonsterStream<'_> {
    #[inline]
    pub fn read(&mut self) -> Result<latest::Monster> {
        let (record, rest) = postcard::take_from_bytes(&self.body[self.body.len() - self.unread..])
            .map_err(|error| Error::invalid(error.to_string()))?;
        self.unread = rest.len();
        Ok(record)
    }

    pub fn is_at_end(&self) -> bool {
        self.unread == 0
    }
}
