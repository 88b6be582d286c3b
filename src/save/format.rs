//! The chain of format versions. An old snapshot is read as its own version's records, and then
//! upgraded one version at a time.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{damaged, header, v1, v2};
use crate::{Error, Result};

/// The top record of one format version.
pub trait Format: DeserializeOwned + From<Self::Previous> {
    const VERSION: u32;
    /// The version that upgrades to this one. The first names itself.
    type Previous: Format;
}

impl Format for v1::Snapshot {
    const VERSION: u32 = 1;
    type Previous = Self;
}

impl Format for v2::Snapshot {
    const VERSION: u32 = 2;
    type Previous = v1::Snapshot;
}

pub fn write(version: u32, records: &impl Serialize) -> Vec<u8> {
    header::seal(version, encode(records, vec![0; header::SIZE]))
}

/// Adds records to these bytes.
pub fn encode(records: &impl Serialize, bytes: Vec<u8>) -> Vec<u8> {
    postcard::serialize_with_flavor(records, Output(bytes)).expect("plain data always encodes")
}

/// Where postcard writes. Its own lists call `memcpy` for every number.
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
        // A copy of a known length is a plain store.
        match *bytes {
            [a] => self.0.push(a),
            [a, b] => self.0.extend_from_slice(&[a, b]),
            [a, b, c] => self.0.extend_from_slice(&[a, b, c]),
            [a, b, c, d] => self.0.extend_from_slice(&[a, b, c, d]),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<Vec<u8>> {
        Ok(self.0)
    }
}

/// Reads a snapshot of version `F` or an earlier one.
pub fn read<F: Format>(bytes: &[u8]) -> Result<F> {
    let (version, body) = header::open(bytes)?;
    if !(1..=F::VERSION).contains(&version) {
        return Err(Error::invalid(format!(
            "a snapshot of format version {version}: this release reads up to version {}, so it is damaged or needs a later release",
            F::VERSION
        )));
    }
    decode(version, body)
}

fn decode<F: Format>(version: u32, body: &[u8]) -> Result<F> {
    const { assert!(F::VERSION == 1 || F::VERSION == F::Previous::VERSION + 1) };
    if version < F::VERSION {
        return decode::<F::Previous>(version, body).map(F::from);
    }
    match postcard::take_from_bytes(body).map_err(damaged)? {
        (records, []) => Ok(records),
        _ => Err(damaged("it goes on after its last record")),
    }
}
