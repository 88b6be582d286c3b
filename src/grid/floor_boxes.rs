//! Answers "is this box all floor?" in two reads, whatever its height. A ray in such a box is clear,
//! and most rays between a monster and what it sees lie in one.
//!
//! It is a sparse table over the rows of the wall bitset: in plane `k`, a tile's bit is set if it or
//! any of the `2^k - 1` tiles below it is wall. Two such slabs, which may overlap, cover a box.

use std::ops::Range;

use super::{Points, TilePos, Walls};
use crate::simd::{Mask, Simd};

const PLANES: i32 = 4;
/// The rows in a slab of the last plane.
pub(super) const TALLEST_SLAB: i32 = 1 << (PLANES - 1);
/// The columns that one read of 32 bits holds, from any bit of its first byte.
const WIDEST_BOX: i32 = 25;

#[derive(Clone, Debug)]
pub struct FloorBoxes {
    /// The planes one after another, each laid out as [`Walls::bytes`] is.
    bytes: Vec<u8>,
    plane_bytes: usize,
    row_bytes: usize,
}

impl FloorBoxes {
    pub fn new(walls: &Walls) -> Self {
        let (plane_bytes, row_bytes) = (walls.bytes().len(), walls.row_bytes() as usize);
        let mut bytes = Vec::with_capacity(PLANES as usize * plane_bytes);
        bytes.extend_from_slice(walls.bytes());
        for plane in 1..PLANES as usize {
            bytes.extend_from_within((plane - 1) * plane_bytes..);
            let (halves, slabs) = bytes[(plane - 1) * plane_bytes..].split_at_mut(plane_bytes);
            for (slab, lower_half) in slabs.iter_mut().zip(&halves[row_bytes << (plane - 1)..]) {
                *slab |= lower_half;
            }
        }
        Self {
            bytes,
            plane_bytes,
            row_bytes,
        }
    }

    /// Follows a change to one tile of the walls.
    pub fn update(&mut self, walls: &Walls, tile: TilePos) {
        let byte = walls.bit(tile) / 8;
        self.bytes[byte] = walls.bytes()[byte];
        for plane in 1..PLANES as usize {
            let above = (0..1 << plane).filter_map(|rows| byte.checked_sub(rows * self.row_bytes));
            for upper in above.map(|byte| (plane - 1) * self.plane_bytes + byte) {
                let lower = upper + (self.row_bytes << (plane - 1));
                self.bytes[upper + self.plane_bytes] = self.bytes[upper] | self.bytes[lower];
            }
        }
    }

    /// The first plane, which is the walls themselves. Reading them here keeps one copy in cache.
    #[inline(always)]
    pub fn wall_bytes(&self) -> &[u8] {
        &self.bytes[..self.plane_bytes]
    }

    /// The bytes of these rows of tiles, in each plane.
    pub fn rows(&self, rows: Range<f32>) -> impl Iterator<Item = &[u8]> {
        let byte = |row: f32| ((row + Walls::BORDER_ROWS as f32) * self.row_bytes as f32) as usize;
        let [start, end] = [rows.start, rows.end].map(|row| byte(row).min(self.plane_bytes));
        self.bytes
            .chunks(self.plane_bytes)
            .map(move |plane| &plane[start..end])
    }

    /// Whether each box is all floor, given its first tile and its last. One that is too large to
    /// tell gives `false`, and one that is off the map gives any answer.
    #[inline(always)]
    pub(super) fn are_floor<S: Simd>(
        &self,
        walls: &Walls,
        first: Points<S>,
        last: Points<S>,
    ) -> Mask<S> {
        let (simd, width, height) = (first.x.1, last.x - first.x + 1, last.y - first.y + 1);
        // The exponent of a float is the logarithm of its value.
        let plane = ((height.to_floats().as_bits() >> 23) - 127).min(PLANES - 1);
        let top = walls.byte_offsets(first.x, first.y) + plane * self.plane_bytes as i32;
        let bottom = top + (height - (simd.ints(1) << plane)) * self.row_bytes as i32;
        let tiles =
            (top.gather_bytes(&self.bytes) | bottom.gather_bytes(&self.bytes)) >> (first.x & 7);
        let is_small = width.lt(WIDEST_BOX + 1) & height.lt(2 * TALLEST_SLAB + 1);
        is_small & (tiles << (-width + 32)).eq(0)
    }

    /// [`Self::are_floor`] for the `active` boxes, of any size, a piece at a time.
    #[inline(always)]
    pub(super) fn are_floor_in_pieces<S: Simd>(
        &self,
        walls: &Walls,
        first: Points<S>,
        last: Points<S>,
        active: Mask<S>,
    ) -> Mask<S> {
        let (mut is_floor, mut top) = (active, first.y);
        while (is_floor & top.lt(last.y + 1)).any() {
            let mut left = first.x;
            while (is_floor & left.lt(last.x + 1)).any() {
                // A lane that has finished tests its last row or column again.
                let corner = Points::new(left.min(last.x), top.min(last.y));
                let end = Points::new(
                    (corner.x + (WIDEST_BOX - 1)).min(last.x),
                    (corner.y + (2 * TALLEST_SLAB - 1)).min(last.y),
                );
                is_floor = is_floor & self.are_floor(walls, corner, end);
                left = left + WIDEST_BOX;
            }
            top = top + 2 * TALLEST_SLAB;
        }
        is_floor
    }

    /// Whether the [`TALLEST_SLAB`] rows from `first` are floor as far as column `last`.
    #[inline]
    pub(super) fn slab_is_floor(&self, walls: &Walls, first: TilePos, last: i32) -> bool {
        let plane = &self.bytes[(PLANES as usize - 1) * self.plane_bytes..];
        super::walls::bits_are_clear(plane, walls.bit(first), last - first.x + 1)
    }
}
