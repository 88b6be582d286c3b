//! What comes before a snapshot's body, in every version: `hordekeep`, a NUL, and as little-endian
//! numbers the format version (32 bits), the body's length (64) and its CRC-32.

use super::{damaged, take_array};
use crate::{Error, Result};

const MAGIC: &[u8; 10] = b"hordekeep\0";
pub const SIZE: usize = MAGIC.len() + 4 + 8 + 4;

/// Writes the header over the first [`SIZE`] bytes. The rest are the body.
pub fn seal(version: u32, mut bytes: Vec<u8>) -> Vec<u8> {
    let (header, body) = bytes.split_at_mut(SIZE);
    let fields = [
        MAGIC,
        &version.to_le_bytes()[..],
        &(body.len() as u64).to_le_bytes(),
        &crc32fast::hash(body).to_le_bytes(),
    ];
    header.copy_from_slice(&fields.concat());
    bytes
}

/// The version and the body, if the body's length and checksum are right.
pub fn open(bytes: &[u8]) -> Result<(u32, &[u8])> {
    let Some(mut rest) = bytes.strip_prefix(MAGIC) else {
        return Err(Error::invalid(
            "not a hordekeep snapshot: it does not begin as one",
        ));
    };
    let version = u32::from_le_bytes(take_array(&mut rest)?);
    let length = u64::from_le_bytes(take_array(&mut rest)?);
    let checksum = u32::from_le_bytes(take_array(&mut rest)?);
    if rest.len() as u64 != length {
        return Err(damaged(format_args!(
            "it has {} bytes after its header, and should have {length}",
            rest.len()
        )));
    }
    if crc32fast::hash(rest) != checksum {
        return Err(damaged("its checksum does not match"));
    }
    Ok((version, rest))
}
