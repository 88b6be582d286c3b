//! The encodings of a tile layer: numbers, CSV, and Base64 that may be compressed.

use std::fmt;
use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use flate2::read::{GzDecoder, ZlibDecoder};
use glam::{DMat2, DVec2};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
use serde::de::{self, Deserialize, Deserializer};

use crate::level::read::choice::quote;
use crate::{Error, Result};

/// A tile's number, with the top four bits that flip or turn it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cell(pub u32);

impl Cell {
    const NUMBER_BITS: u32 = u32::MAX >> 4;

    pub fn number(self) -> u32 {
        self.0 & Self::NUMBER_BITS
    }

    /// The mirroring about the tile's middle. The axes are swapped before either is flipped.
    pub fn mirror(self) -> DMat2 {
        let sign = |bit: u32| if self.0 >> bit & 1 == 1 { -1.0 } else { 1.0 };
        let flips = DMat2::from_diagonal(DVec2::new(sign(31), sign(30)));
        match self.swaps_axes() {
            true => flips * DMat2::from_cols(DVec2::Y, DVec2::X),
            false => flips,
        }
    }

    pub fn swaps_axes(self) -> bool {
        self.0 >> 29 & 1 == 1
    }
}

pub enum Data {
    Numbers(Vec<u32>),
    Text(String),
}

impl Data {
    pub fn is_blank(&self) -> bool {
        matches!(self, Self::Text(text) if text.trim().is_empty())
    }

    /// The bits of each of `count` cells, with 0 for no tile.
    pub fn decode(self, encoding: &str, compression: &str, count: usize) -> Result<Vec<u32>> {
        let cells = match (self, encoding) {
            (Self::Numbers(cells), _) => cells,
            (Self::Text(text), "csv" | "") => from_csv(&text)?,
            (Self::Text(text), "base64") => from_base64(text, compression, count)?,
            _ => return Err(unknown("encoding", encoding, "csv or base64")),
        };
        if cells.len() != count {
            let found = cells.len();
            return Err(Error::invalid(format!(
                "its size is {count} cells, and its data has {found}"
            )));
        }
        Ok(cells)
    }
}

fn from_csv(text: &str) -> Result<Vec<u32>> {
    let fields = text.split([',', '\n']).map(str::trim);
    let cell = |field: &str| {
        let bad = |_| Error::invalid(format!("{} is not a tile's number", quote(field)));
        field.parse().map_err(bad)
    };
    fields.filter(|field| !field.is_empty()).map(cell).collect()
}

fn from_base64(mut text: String, compression: &str, count: usize) -> Result<Vec<u32>> {
    text.retain(|character| !character.is_whitespace());
    let packed = STANDARD_NO_PAD
        .decode(text.trim_end_matches('='))
        .map_err(damaged)?;
    // One byte more than is due shows that there is too much, without unpacking the rest.
    let most = 4 * count + 1;
    let bytes = match compression {
        "" => packed,
        "zlib" => read_at_most(ZlibDecoder::new(&packed[..]), most)?,
        "gzip" => read_at_most(GzDecoder::new(&packed[..]), most)?,
        "zstd" => from_zstd(&packed, most)?,
        _ => return Err(unknown("compression", compression, "zlib, gzip or zstd")),
    };
    match bytes.as_chunks() {
        _ if bytes.len() >= most => Err(damaged(format!("it has more than {count} cells"))),
        (cells, []) => Ok(cells.iter().copied().map(u32::from_le_bytes).collect()),
        _ => Err(damaged("it ends inside a cell")),
    }
}

fn read_at_most(reader: impl Read, most: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader
        .take(most as u64)
        .read_to_end(&mut bytes)
        .map_err(damaged)?;
    Ok(bytes)
}

/// The streaming decoder would first fill a window whose size the file chooses.
fn from_zstd(mut packed: &[u8], most: usize) -> Result<Vec<u8>> {
    let mut decoder = FrameDecoder::new();
    decoder.init(&mut packed).map_err(damaged)?;
    let until = BlockDecodingStrategy::UptoBytes(most);
    if !decoder.decode_blocks(&mut packed, until).map_err(damaged)? {
        return Err(damaged("it has more cells than the layer"));
    }
    read_at_most(decoder, most)
}

fn damaged(cause: impl fmt::Display) -> Error {
    Error::invalid(format!("the data is damaged: {cause}"))
}

fn unknown(what: &str, name: &str, known: &str) -> Error {
    Error::invalid(format!("unknown {what} {}: expected {known}", quote(name)))
}

/// Written out because an untagged enum would first buffer 32 bytes for each cell.
impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Data;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a list of tile numbers, or Base64 text")
            }

            fn visit_str<E>(self, text: &str) -> Result<Data, E> {
                Ok(Data::Text(text.to_owned()))
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, cells: A) -> Result<Data, A::Error> {
                Vec::deserialize(de::value::SeqAccessDeserializer::new(cells)).map(Data::Numbers)
            }
        }
        deserializer.deserialize_any(Visitor)
    }
}
