//! A point in each lane.

use super::{Point, Walls};
use crate::simd::{Ints, Mask, Simd};

/// A point a lane.
#[derive(Clone, Copy)]
pub struct Points<S: Simd> {
    pub x: Ints<S>,
    pub y: Ints<S>,
}

impl<S: Simd> Points<S> {
    #[inline(always)]
    pub fn new(x: Ints<S>, y: Ints<S>) -> Self {
        Self { x, y }
    }

    #[inline(always)]
    pub fn splat(simd: S, point: Point) -> Self {
        let (x, y) = (simd.ints(point.x), simd.ints(point.y));
        Self { x, y }
    }

    /// The way from here to `other`, in units.
    #[inline(always)]
    pub fn offset_to(self, other: Self) -> crate::simd::Vectors<S> {
        crate::simd::Vectors::from_ints(other.x - self.x, other.y - self.y)
    }

    /// The lane twin of [`Point::tile`].
    #[inline(always)]
    pub fn tiles(self) -> Self {
        Self::new(self.x >> 16, self.y >> 16)
    }

    /// The lane twin of [`Point::lattice`].
    #[inline(always)]
    pub(super) fn lattice(self) -> Self {
        let (x, y) = ((self.x + 128) >> 8, (self.y + 128) >> 8);
        Self { x, y }
    }

    #[inline(always)]
    pub fn select(mask: Mask<S>, yes: Self, no: Self) -> Self {
        let (x, y) = (mask.select_ints(yes.x, no.x), mask.select_ints(yes.y, no.y));
        Self { x, y }
    }
}

impl Walls {
    /// Whether each place is in a wall. One off the map gives any answer.
    #[inline(always)]
    pub fn are_walls<S: Simd>(&self, at: Points<S>) -> Mask<S> {
        let (column, row) = (at.x >> 16, at.y >> 16);
        (self.byte_offsets(column, row).gather_bytes(self.bytes())).has_bit(column & 7)
    }

    /// Where in [`Self::bytes`] each tile's bit is; its place in that byte is `column & 7`.
    #[inline(always)]
    pub fn byte_offsets<S: Simd>(&self, column: Ints<S>, row: Ints<S>) -> Ints<S> {
        (row + Self::BORDER_ROWS) * self.row_bytes() + ((column + Self::BORDER_COLUMNS) >> 3)
    }
}
