//! Exact rays, one a lane.

use super::{Point, Walls};
use crate::simd::{Floats, Ints, Mask, Simd};

/// The longest span, in lattice steps, whose crossings an `f32` computes exactly. Within it every
/// numerator is a whole number below 2^24, and a quotient that is not whole lies further from a
/// whole number than rounding can move it. Longer rays go to `Walls::long_ray_is_clear`.
const LONGEST_SPAN: i32 = 14 << 8;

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

    /// The lane twin of [`Point::lattice`].
    #[inline(always)]
    fn lattice(self) -> Self {
        let (x, y) = ((self.x + 128) >> 8, (self.y + 128) >> 8);
        Self { x, y }
    }

    #[inline(always)]
    pub fn select(mask: Mask<S>, yes: Self, no: Self) -> Self {
        let (x, y) = (mask.select_ints(yes.x, no.x), mask.select_ints(yes.y, no.y));
        Self { x, y }
    }
}

/// A ray a lane, on the lattice.
#[derive(Clone, Copy)]
pub(super) struct Segments<S: Simd> {
    top: Points<S>,
    bottom: Points<S>,
    left: Ints<S>,
    right: Ints<S>,
}

impl<S: Simd> Segments<S> {
    #[inline(always)]
    pub fn new(from: Points<S>, to: Points<S>) -> Self {
        let (a, b) = (from.lattice(), to.lattice());
        let upward = b.y.lt(a.y);
        Self {
            top: Points::select(upward, b, a),
            bottom: Points::select(upward, a, b),
            left: a.x.min(b.x),
            right: a.x.max(b.x),
        }
    }

    #[inline(always)]
    pub fn are_on(self, walls: &Walls) -> Mask<S> {
        self.left.min(self.top.y).gt(0)
            & self.right.lt(walls.width() << 8)
            & self.bottom.y.lt(walls.height() << 8)
    }

    /// The first and the last tile of the box that each touches.
    #[inline(always)]
    pub fn boxes(self) -> (Points<S>, Points<S>) {
        (
            Points::new((self.left - 1) >> 8, (self.top.y - 1) >> 8),
            Points::new(self.right >> 8, self.bottom.y >> 8),
        )
    }

    #[inline(always)]
    pub fn are_long(self) -> Mask<S> {
        (self.right - self.left)
            .max(self.bottom.y - self.top.y)
            .gt(LONGEST_SPAN)
    }

    /// Those that [`Walls::sweep_rows`] can answer: not too long, and not along a level grid line,
    /// which such a ray would never cross.
    #[inline(always)]
    pub fn can_be_swept(self) -> Mask<S> {
        let height = self.bottom.y - self.top.y;
        !(((self.top.y & 255) | height).eq(0) | self.are_long())
    }
}

impl Walls {
    /// Walks down the rows that the rays meet, all lanes in step. In each row a ray covers one run
    /// of tiles, from where it enters to where it leaves: one gather and one mask test it.
    /// `bytes` is [`Self::bytes`] or a copy of it.
    #[inline(always)]
    pub(super) fn sweep_rows<S: Simd>(
        &self,
        bytes: &[u8],
        rays: Segments<S>,
        active: Mask<S>,
    ) -> Mask<S> {
        let Segments {
            top, bottom, left, ..
        } = rays;
        // Columns are counted from the first that the ray touches, so all are positive.
        let first_column = (left - 1) >> 8;
        let start = (top.x - (first_column << 8)).to_floats();
        let end = (bottom.x - (first_column << 8)).to_floats() * (1.0 / 256.0);
        let (dx, dy) = (
            (bottom.x - top.x).to_floats(),
            (bottom.y - top.y).to_floats(),
        );
        let first_row = (top.y - 1) >> 8;
        let mut rows_left = (bottom.y >> 8) - first_row;
        let mut offset = self.byte_offsets(first_column, first_row);
        let shift = first_column & 7;

        let (numerator_step, denominator) = (dx * 256.0, dy * 256.0);
        let mut numerator = start * dy + dx * (((first_row + 1) << 8) - top.y).to_floats();
        let origin = Run::at(start * (1.0 / 256.0));
        let (mut entry, mut clear, mut walking) = (origin, active, active);
        while walking.any() {
            let last = rows_left.eq(0);
            let exit = Run::at(last.select_floats(end, numerator / denominator));
            let tiles = offset.gather_bytes(bytes) >> shift;
            let hit = !(tiles & entry.through(exit)).eq(0);
            clear = clear & !(hit & walking);
            // Not ending early on a hit keeps the gathers off the loop's critical path.
            walking = walking & rows_left.gt(0);
            entry = exit;
            numerator = numerator + numerator_step;
            offset = offset + self.row_bytes();
            rows_left = rows_left - 1;
        }
        clear
    }

    /// Drops the rays that have a wall at one of a few points along them. Most long rays through a
    /// dungeon do, and a point costs a small part of what a whole ray does.
    #[inline(always)]
    pub(super) fn pass_probes<S: Simd>(
        &self,
        bytes: &[u8],
        rays: Segments<S>,
        mut active: Mask<S>,
    ) -> Mask<S> {
        let Segments { top, bottom, .. } = rays;
        for eighths in [4, 2, 6, 1, 7, 3, 5] {
            if !active.any() {
                break;
            }
            let column = ((top.x << 3) + (bottom.x - top.x) * eighths) >> 11;
            let row = ((top.y << 3) + (bottom.y - top.y) * eighths) >> 11;
            let tiles = self.byte_offsets(column, row).gather_bytes(bytes);
            active = active & !tiles.has_bit(column & 7);
        }
        active
    }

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

/// The columns that a point touches: one, or two if it lies on a grid line.
#[derive(Clone, Copy)]
struct Run<S: Simd> {
    first: Ints<S>,
    last: Ints<S>,
}

impl<S: Simd> Run<S> {
    #[inline(always)]
    fn at(x: Floats<S>) -> Self {
        // The float just below a whole number lies in the column to its left.
        let first = (x.as_bits() - 1).as_floats().truncate();
        Self {
            first,
            last: x.truncate(),
        }
    }

    /// A bit for each column from these to `other`.
    #[inline(always)]
    fn through(self, other: Self) -> Ints<S> {
        let simd = self.first.1;
        (simd.ints(2) << self.last.max(other.last)) - (simd.ints(1) << self.first.min(other.first))
    }
}
