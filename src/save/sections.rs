//! The body of a snapshot. Each section is the length of its name (8 bits), the name, the length of
//! its contents (64 bits, little-endian), and the contents.
//!
//! Most sections hold one value, or a run of them, in postcard's encoding, which has no field names. So the type of a
//! released section never changes, except that an enum may gain a variant at its end.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{VERSION, damaged, header, require, take, take_array, unknown};
use crate::Result;
use crate::base::mix;

/// Where sections go: into a snapshot, or into its hash.
pub trait Sink {
    /// Adds bytes to a section. The pieces of one section must come one after another.
    fn extend(&mut self, name: &'static str, bytes: &[u8]);

    /// Writes a whole section, unless the value is zero, false, empty or `None` throughout.
    fn put(&mut self, name: &'static str, value: &(impl Serialize + ?Sized)) {
        let bytes = encode(value, Vec::new());
        if bytes.iter().any(|&byte| byte != 0) {
            self.extend(name, &bytes);
        }
    }

    /// Writes a section that is a run of items, without holding them all. With none it is left out.
    fn put_each(&mut self, name: &'static str, items: impl Iterator<Item: Serialize>) {
        const PIECE: usize = 4_096;
        let mut bytes = Vec::new();
        for item in items {
            if bytes.len() >= PIECE {
                self.extend(name, &bytes);
                bytes.clear();
            }
            bytes = encode(&item, bytes);
        }
        if !bytes.is_empty() {
            self.extend(name, &bytes);
        }
    }
}

pub struct Writer {
    bytes: Vec<u8>,
    /// The last section's name, and where its contents begin.
    last: (&'static str, usize),
}

impl Writer {
    /// `size` is a guess at how many bytes there will be.
    pub fn new(size: usize) -> Self {
        let mut bytes = Vec::with_capacity(size);
        bytes.resize(header::SIZE, 0);
        let last = ("", 0);
        Self { bytes, last }
    }

    pub fn into_snapshot(self) -> Vec<u8> {
        header::seal(VERSION, self.bytes)
    }

    pub fn into_body(mut self) -> Vec<u8> {
        self.bytes.drain(..header::SIZE);
        self.bytes
    }
}

impl Sink for Writer {
    fn extend(&mut self, name: &'static str, bytes: &[u8]) {
        if name != self.last.0 {
            self.bytes.push(name.len() as u8);
            self.bytes.extend(name.bytes().chain([0; 8]));
            self.last = (name, self.bytes.len());
        }
        self.bytes.extend_from_slice(bytes);
        let (start, end) = (self.last.1, self.bytes.len());
        self.bytes[start - 8..start].copy_from_slice(&((end - start) as u64).to_le_bytes());
    }
}

/// Hashes sections as they come, and keeps none of them.
#[derive(Default)]
pub struct Hasher(pub u64);

impl Sink for Hasher {
    fn extend(&mut self, name: &'static str, bytes: &[u8]) {
        for word in [digest(name.as_bytes()), digest(bytes)] {
            self.0 = mix(self.0.wrapping_add(1) ^ word);
        }
    }
}

/// Each word is mixed with a key for its place, and the results are summed, so no mix waits for
/// another. A mix is one to one, so a change to any one word changes the sum.
fn digest(bytes: &[u8]) -> u64 {
    const KEY_STEP: u64 = 0x9e37_79b9_7f4a_7c15;
    let (words, rest) = bytes.as_chunks();
    let last = (rest.iter()).fold(1, |word, &byte| word << 8 | u64::from(byte));
    let (mut sum, mut key) = (mix(last), 0_u64);
    for &word in words {
        key = key.wrapping_add(KEY_STEP);
        sum = sum.wrapping_add(mix(u64::from_le_bytes(word) ^ key));
    }
    sum
}

/// The sections that are yet to be read. Their numbers are unchecked.
pub struct Reader<'a>(BTreeMap<&'a str, &'a [u8]>);

impl<'a> Reader<'a> {
    pub fn new(mut body: &'a [u8]) -> Result<Self> {
        let mut sections = BTreeMap::new();
        while let Some(&length) = body.split_off_first() {
            let name = str::from_utf8(take(&mut body, length.into())?).map_err(damaged)?;
            let length = u64::from_le_bytes(take_array(&mut body)?);
            let contents = take(&mut body, length.try_into().unwrap_or(usize::MAX))?;
            let is_first = sections.insert(name, contents).is_none();
            require(is_first, "a section comes twice")?;
        }
        Ok(Self(sections))
    }

    /// A section's contents, which are empty if it is missing.
    pub fn take_bytes(&mut self, name: &str) -> &'a [u8] {
        self.0.remove(name).unwrap_or_default()
    }

    /// The value that [`Sink::put`] was given, or the default if the section is missing.
    pub fn take<T: Deserialize<'a> + Default>(&mut self, name: &str) -> Result<T> {
        let Some(mut bytes) = self.0.remove(name) else {
            return Ok(T::default());
        };
        let value = decode(name, &mut bytes)?;
        match bytes {
            [] => Ok(value),
            _ => Err(damaged(format_args!("its section {name:?} is too long"))),
        }
    }

    /// The items that [`Sink::put_each`] was given. Stop at the first error.
    pub fn take_each<T: Deserialize<'a>>(
        &mut self,
        name: &'static str,
    ) -> impl Iterator<Item = Result<T>> + use<'a, T> {
        let mut bytes = self.take_bytes(name);
        std::iter::from_fn(move || (!bytes.is_empty()).then(|| decode(name, &mut bytes)))
    }

    /// Passes over the sections whose names begin so.
    pub fn skip(&mut self, prefix: &str) {
        self.0.retain(|name, _| !name.starts_with(prefix));
    }

    pub fn unread(&self) -> impl Iterator<Item = (&'a str, &'a [u8])> {
        self.0.iter().map(|(&name, &bytes)| (name, bytes))
    }

    /// Fails if any section is unread, since going on without it would silently lose state.
    pub fn finish(self) -> Result<()> {
        match self.unread().next() {
            Some((name, _)) => Err(unknown(format_args!("a section {name:?}"))),
            None => Ok(()),
        }
    }
}

/// Adds a value to these bytes.
#[inline]
fn encode(value: &(impl Serialize + ?Sized), bytes: Vec<u8>) -> Vec<u8> {
    postcard::serialize_with_flavor(value, Output(bytes)).expect("plain data always encodes")
}

/// Takes a value from the front of a section.
#[inline]
fn decode<'a, T: Deserialize<'a>>(name: &str, bytes: &mut &'a [u8]) -> Result<T> {
    let (value, rest) = postcard::take_from_bytes(bytes).map_err(|error| match error {
        // An enum has a variant, or a kind has a key, that this release lacks.
        postcard::Error::SerdeDeCustom => unknown(format_args!("a value in its section {name:?}")),
        _ => damaged(format_args!("in its section {name:?}: {error}")),
    })?;
    *bytes = rest;
    Ok(value)
}

/// Where postcard writes. Its own `Vec` calls `memcpy` for every number.
struct Output(Vec<u8>);

impl postcard::ser_flavors::Flavor for Output {
    type Output = Vec<u8>;

    #[inline(always)]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    #[inline(always)]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        bytes.iter().for_each(|&byte| self.0.push(byte));
        Ok(())
    }

    fn finalize(self) -> postcard::Result<Vec<u8>> {
        Ok(self.0)
    }
}
