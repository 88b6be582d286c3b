//! The packed bitset of walls.

use fixedbitset::FixedBitSet;

use super::TilePos;
use crate::{Error, Result, limits};

#[cfg(target_endian = "big")]
compile_error!("the kernels read the wall bitset as little-endian bytes");

/// One bit a tile, row by row, inside a border of wall that spares the kernels a bounds test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Walls {
    bits: FixedBitSet,
    width: i32,
    height: i32,
    row_bytes: i32,
    floor_tiles: usize,
}

impl Walls {
    /// Rows of wall above and below the map.
    pub const BORDER_ROWS: i32 = 4;
    /// Columns of wall left of the map. There are at least as many to its right.
    pub const BORDER_COLUMNS: i32 = 64;

    /// How many tiles of one [`run_from`](Self::run_from) a caller may count on.
    pub(crate) const RUN: i32 = 56;

    /// Refuses a map with a side that is empty or past the limit.
    pub(crate) fn check_size(width: usize, height: usize) -> Result<()> {
        let side = 1..=limits::MAP_SIDE as usize;
        if !side.contains(&width) || !side.contains(&height) {
            return Err(Error::invalid(format!(
                "a map of {width} x {height} tiles: each side must be from 1 to {}",
                limits::MAP_SIDE
            )));
        }
        Ok(())
    }

    /// A map of solid rock.
    pub fn solid(width: usize, height: usize) -> Result<Self> {
        Self::check_size(width, height)?;
        let row_bits = width.next_multiple_of(64) + 2 * Self::BORDER_COLUMNS as usize;
        let rows = height + 2 * Self::BORDER_ROWS as usize;
        let mut bits = FixedBitSet::with_capacity(row_bits * rows);
        bits.insert_range(..);
        Ok(Self {
            bits,
            width: width as i32,
            height: height as i32,
            row_bytes: (row_bits / 8) as i32,
            floor_tiles: 0,
        })
    }

    /// A map whose walls are where `is_wall` says.
    pub fn from_fn(
        width: usize,
        height: usize,
        mut is_wall: impl FnMut(TilePos) -> bool,
    ) -> Result<Self> {
        Self::check_size(width, height)?;
        let mut bits = vec![0; width.div_ceil(8) * height];
        for (y, row) in (0..).zip(bits.chunks_mut(width.div_ceil(8))) {
            for (first, byte) in (0..).step_by(8).zip(row) {
                let bit = |x: i32| u8::from(is_wall(TilePos::new(first + x, y))) << x;
                *byte = (0..8.min(width as i32 - first)).map(bit).sum();
            }
        }
        Self::from_bits(width, height, &bits)
    }

    /// A map from a bit a tile, lowest first, with each row padded to whole bytes. Rows that are
    /// missing are rock.
    pub(crate) fn from_bits(width: usize, height: usize, bits: &[u8]) -> Result<Self> {
        let mut walls = Self::solid(width, height)?;
        let padding = (0xff00_u16 >> (width.wrapping_neg() % 8)) as u8;
        for (y, row) in (0..walls.height).zip(bits.chunks_exact(width.div_ceil(8))) {
            let start = walls.bit(TilePos::new(0, y)) / 8;
            let bytes: &mut [u8] = bytemuck::cast_slice_mut(walls.bits.as_mut_slice());
            bytes[start..][..row.len()].copy_from_slice(row);
            bytes[start + row.len() - 1] |= padding;
        }
        walls.floor_tiles = walls.bits.count_zeroes(..);
        Ok(walls)
    }

    /// A map of the same size. `eight_from` gives a bit for each of the eight tiles from one rightwards.
    pub(crate) fn like(&self, eight_from: impl Fn(TilePos) -> u8) -> Self {
        let row = |y| (0..self.width).step_by(8).map(move |x| TilePos::new(x, y));
        let bits: Vec<u8> = (0..self.height).flat_map(row).map(eight_from).collect();
        Self::from_bits(self.width as usize, self.height as usize, &bits).expect("a map's size")
    }

    /// The map in which a tile is floor only if a square of this side is, with the tile at its middle
    /// or, for an even side, just above and left of that.
    pub(crate) fn grown(self, side: i32) -> Self {
        if side == 1 {
            return self;
        }
        self.like(|first| {
            let corner = first - (side - 1) / 2;
            let rows = (0..side).map(|down| self.run_from(corner + TilePos::Y * down));
            let columns = rows.fold(0, |all, row| all | row);
            (0..side).fold(0, |all, right| all | columns >> right) as u8
        })
    }

    /// The tiles that are wall in only one of two maps of the same size.
    pub(crate) fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = TilePos> + 'a {
        let words = self.bits.as_slice().iter().zip(other.bits.as_slice());
        let changed = (0..)
            .step_by(usize::BITS as usize)
            .zip(words.map(|(a, b)| a ^ b));
        let bits = |(first, word): (usize, usize)| {
            (0..usize::BITS as usize)
                .filter_map(move |bit| (word >> bit & 1 == 1).then_some(first + bit))
        };
        (changed.filter(|&(_, word)| word != 0).flat_map(bits)).map(|bit| self.tile_of(bit))
    }

    /// Tiles in a row.
    pub fn width(&self) -> i32 {
        self.width
    }

    /// Tiles in a column.
    pub fn height(&self) -> i32 {
        self.height
    }

    /// The width and the height.
    pub fn size(&self) -> TilePos {
        TilePos::new(self.width, self.height)
    }

    /// How many tiles are floor.
    pub fn floor_tiles(&self) -> usize {
        self.floor_tiles
    }

    /// Whether the tile is on the map.
    #[inline]
    pub fn contains(&self, tile: TilePos) -> bool {
        (0..self.width).contains(&tile.x) && (0..self.height).contains(&tile.y)
    }

    /// Whether the tile is wall, as everything off the map is.
    #[inline]
    pub fn is_wall(&self, tile: TilePos) -> bool {
        !self.contains(tile) || self.bits.contains(self.bit(tile))
    }

    /// Makes a tile of the map wall or floor.
    pub fn set(&mut self, tile: TilePos, wall: bool) {
        assert!(self.contains(tile), "{tile} is off the map");
        let bit = self.bit(tile);
        self.floor_tiles += usize::from(self.bits.contains(bit));
        self.floor_tiles -= usize::from(wall);
        self.bits.set(bit, wall);
    }

    /// Makes floor of the box from `min` to `max` inclusive, which must be on the map.
    pub fn carve(&mut self, min: TilePos, max: TilePos) {
        assert!(self.contains(min) && self.contains(max), "off the map");
        for y in min.y..=max.y {
            let run = self.bit(min.with_y(y))..self.bit(max.with_y(y)) + 1;
            self.floor_tiles += self.bits.count_ones(run.clone());
            self.bits.remove_range(run);
        }
    }

    /// The 57 or more tiles from `start` rightwards, lowest bit first. `start` may lie in the
    /// border. Bits past the 57th are either right or zero.
    #[inline]
    pub fn run_from(&self, start: TilePos) -> u64 {
        bits_from(self.bytes(), self.bit(start))
    }

    /// The 64 tiles from `start` rightwards, whose column is a multiple of eight. It may lie in the
    /// border.
    #[inline]
    pub(super) fn word_from(&self, start: TilePos) -> u64 {
        debug_assert_eq!(start.x % 8, 0);
        self.run_from(start)
    }

    /// Asks for a tile's bit ahead of its use. The tile may lie in the border.
    #[inline]
    pub(crate) fn prefetch(&self, tile: TilePos) {
        crate::simd::prefetch_at(self.bytes(), self.bit(tile) / 8);
    }

    /// Whether every tile is floor in the box that has these two tiles at opposite corners.
    pub fn box_is_floor(&self, a: TilePos, b: TilePos) -> bool {
        let (min, max) = (a.min(b), a.max(b));
        self.contains(min)
            && self.contains(max)
            && (min.y..=max.y).all(|y| self.run_is_floor(y, min.x, max.x))
    }

    /// Whether tiles `first..=last` of row `y`, all on the map or its border, are floor.
    #[inline]
    pub fn run_is_floor(&self, y: i32, first: i32, last: i32) -> bool {
        bits_are_clear(
            self.bytes(),
            self.bit(TilePos::new(first, y)),
            last - first + 1,
        )
    }

    /// The floor tiles, row by row.
    pub fn floor(&self) -> impl Iterator<Item = TilePos> + '_ {
        self.bits.zeroes().map(|bit| self.tile_of(bit))
    }

    fn tile_of(&self, bit: usize) -> TilePos {
        let row_bits = self.row_bytes as usize * 8;
        TilePos::new(
            (bit % row_bits) as i32 - Self::BORDER_COLUMNS,
            (bit / row_bits) as i32 - Self::BORDER_ROWS,
        )
    }

    /// The whole bitset, border included.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self.bits.as_slice())
    }

    /// Bytes from one row of [`Self::bytes`] to the next.
    #[inline]
    pub fn row_bytes(&self) -> i32 {
        self.row_bytes
    }

    #[inline]
    pub(super) fn bit(&self, tile: TilePos) -> usize {
        let row = (tile.y + Self::BORDER_ROWS) as usize;
        row * self.row_bytes as usize * 8 + (tile.x + Self::BORDER_COLUMNS) as usize
    }
}

#[inline]
fn bits_from(bytes: &[u8], bit: usize) -> u64 {
    let word = bytes[bit / 8..].first_chunk::<8>();
    word.map_or(u64::MAX, |word| u64::from_le_bytes(*word) >> (bit % 8))
}

/// Whether `length` bits, from this one on, are all 0.
#[inline]
fn bits_are_clear(bytes: &[u8], mut bit: usize, mut length: i32) -> bool {
    loop {
        let clear = bits_from(bytes, bit) & ((1 << length.min(Walls::RUN)) - 1) == 0;
        if !clear || length <= Walls::RUN {
            return clear;
        }
        (bit, length) = (bit + Walls::RUN as usize, length - Walls::RUN);
    }
}
