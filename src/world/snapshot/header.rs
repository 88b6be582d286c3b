//! What vouches for a snapshot's body: `hordekeep`, a NUL, and as little-endian numbers the format
//! version (32 bits), the body's length (64) and its CRC-32.

use super::{damaged, require};
use crate::{Error, Result};

const MAGIC: &[u8; 10] = b"hordekeep\0";
const VERSION: u32 = 1;

/// The body behind its header.
pub fn seal(body: &[u8]) -> Vec<u8> {
    let (length, checksum) = (body.len() as u64, crc32fast::hash(body));
    [
        MAGIC,
        &VERSION.to_le_bytes()[..],
        &length.to_le_bytes(),
        &checksum.to_le_bytes(),
        body,
    ]
    .concat()
}

/// The body, once the header vouches for it.
pub fn open(bytes: &[u8]) -> Result<&[u8]> {
    let Some(mut rest) = bytes.strip_prefix(MAGIC) else {
        return Err(Error::invalid(
            "not a hordekeep snapshot: it does not begin as one",
        ));
    };
    let mut number = |size: usize| {
        let field = rest
            .split_off(..size)
            .ok_or_else(|| damaged("it is cut short"))?;
        Ok(field
            .iter()
            .rev()
            .fold(0, |number, &byte| number << 8 | u64::from(byte)))
    };
    let (version, length, checksum) = (number(4)?, number(8)?, number(4)?);
    if version != u64::from(VERSION) {
        return Err(Error::invalid(format!(
            "a snapshot of format version {version}: this release reads version {VERSION}, so it is damaged or needs a later release"
        )));
    }
    if rest.len() as u64 != length {
        return Err(damaged(format_args!(
            "it has {} bytes after its header, and should have {length}",
            rest.len()
        )));
    }
    require(
        u64::from(crc32fast::hash(rest)) == checksum,
        "its checksum does not match",
    )
    .map_err(damaged)?;
    Ok(rest)
}
