//! The operations that every instruction set provides.

use std::ops::Range;

use super::{Floats, Ints, MAX_LANES, Mask};

/// An instruction set. Holding a value of it proves that this CPU has it.
///
/// Kernels use the operators of [`Ints`] and [`Floats`], which are built on these.
pub trait Simd: Copy + Send + Sync {
    const LANES: usize;
    type Int: Copy;
    type Float: Copy;
    type Mask: Copy;

    /// The instruction set, if this CPU has it.
    fn detect() -> Option<Self>;

    fn splat(self, value: i32) -> Self::Int;
    /// Reads the first lanes of `values`, and panics if it has too few.
    fn read(self, values: &[i32]) -> Self::Int;
    fn write(self, a: Self::Int, values: &mut [i32]);
    /// The four bytes at `SCALE` times each index. An index out of range reads the last that is not.
    fn read_at<const SCALE: i32>(self, bytes: &[u8], indices: Self::Int) -> Self::Int;
    /// `values[index % 8]`.
    fn pick(self, values: &[i32; 8], index: Self::Int) -> Self::Int;
    /// Writes the lanes whose bit is set at the front of `values`, and anything in the rest of a vector.
    fn write_packed(self, a: Self::Int, bits: u32, values: &mut [i32]);
    /// The same for lanes that count up from the number that fills `first`. It takes no permutation.
    fn write_numbers(self, first: Self::Int, bits: u32, values: &mut [i32]);

    fn add(self, a: Self::Int, b: Self::Int) -> Self::Int;
    fn sub(self, a: Self::Int, b: Self::Int) -> Self::Int;
    fn mul(self, a: Self::Int, b: Self::Int) -> Self::Int;
    fn and(self, a: Self::Int, b: Self::Int) -> Self::Int;
    fn or(self, a: Self::Int, b: Self::Int) -> Self::Int;
    fn xor(self, a: Self::Int, b: Self::Int) -> Self::Int;
    fn min(self, a: Self::Int, b: Self::Int) -> Self::Int;
    fn max(self, a: Self::Int, b: Self::Int) -> Self::Int;
    /// Shifts are specified for counts in `0..32`; others give any value, and no panic.
    fn shift_left(self, a: Self::Int, count: Self::Int) -> Self::Int;
    /// Keeps the sign.
    fn shift_right(self, a: Self::Int, count: Self::Int) -> Self::Int;
    /// One count for all the lanes, which is the only shift that WebAssembly has.
    #[inline(always)]
    fn shift_all_left(self, a: Self::Int, count: i32) -> Self::Int {
        self.shift_left(a, self.splat(count))
    }
    #[inline(always)]
    fn shift_all_right(self, a: Self::Int, count: i32) -> Self::Int {
        self.shift_right(a, self.splat(count))
    }
    fn equal(self, a: Self::Int, b: Self::Int) -> Self::Mask;
    fn less(self, a: Self::Int, b: Self::Int) -> Self::Mask;

    /// A select or a count of bits often needs no comparison for this one.
    #[inline(always)]
    fn negative(self, a: Self::Int) -> Self::Mask {
        self.less(a, self.splat(0))
    }

    fn mask_and(self, a: Self::Mask, b: Self::Mask) -> Self::Mask;
    fn mask_or(self, a: Self::Mask, b: Self::Mask) -> Self::Mask;
    fn mask_xor(self, a: Self::Mask, b: Self::Mask) -> Self::Mask;
    fn mask_not(self, a: Self::Mask) -> Self::Mask;
    fn zero_unless(self, mask: Self::Mask, a: Self::Int) -> Self::Int;
    fn select(self, mask: Self::Mask, yes: Self::Int, no: Self::Int) -> Self::Int;
    /// One bit a lane of a mask.
    fn bits(self, mask: Self::Mask) -> u32;
    fn sum(self, a: Self::Int) -> i32;

    // These take each lane as two `i16`, and work on each half by itself. The first two wrap round.
    fn add_halves(self, a: Self::Int, b: Self::Int) -> Self::Int;
    fn sub_halves(self, a: Self::Int, b: Self::Int) -> Self::Int;
    fn saturating_add_halves(self, a: Self::Int, b: Self::Int) -> Self::Int;
    fn saturating_sub_halves(self, a: Self::Int, b: Self::Int) -> Self::Int;
    /// The low 16 bits of the product.
    fn mul_halves(self, a: Self::Int, b: Self::Int) -> Self::Int;
    /// `(a * b + (1 << 14)) >> 15`. It is unspecified if both are `i16::MIN`.
    fn scale_halves(self, a: Self::Int, b: Self::Int) -> Self::Int;
    fn min_halves(self, a: Self::Int, b: Self::Int) -> Self::Int;
    fn max_halves(self, a: Self::Int, b: Self::Int) -> Self::Int;
    /// All ones where it holds, and zero elsewhere.
    fn less_halves(self, a: Self::Int, b: Self::Int) -> Self::Int;
    fn equal_halves(self, a: Self::Int, b: Self::Int) -> Self::Int;
    /// The product of the low halves plus that of the high halves. It wraps round.
    fn dot_halves(self, a: Self::Int, b: Self::Int) -> Self::Int;
    /// Saturates the lanes of two vectors to 16 bits, in whatever order is quickest.
    fn narrow(self, a: Self::Int, b: Self::Int) -> Self::Int;
    /// Undoes the order of `narrow`. Each lane has its low half from `low`, and the other from `high`.
    fn zip(self, low: Self::Int, high: Self::Int) -> [Self::Int; 2];

    fn float_add(self, a: Self::Float, b: Self::Float) -> Self::Float;
    fn float_sub(self, a: Self::Float, b: Self::Float) -> Self::Float;
    fn float_mul(self, a: Self::Float, b: Self::Float) -> Self::Float;
    fn float_div(self, a: Self::Float, b: Self::Float) -> Self::Float;
    /// `if a < b { a } else { b }`.
    fn float_min(self, a: Self::Float, b: Self::Float) -> Self::Float;
    /// `if a > b { a } else { b }`.
    fn float_max(self, a: Self::Float, b: Self::Float) -> Self::Float;
    fn float_less(self, a: Self::Float, b: Self::Float) -> Self::Mask;
    fn float_at_most(self, a: Self::Float, b: Self::Float) -> Self::Mask;
    fn sqrt(self, a: Self::Float) -> Self::Float;

    fn to_float(self, a: Self::Int) -> Self::Float;
    /// Rounds toward zero. A value that no `i32` holds gives any value.
    fn truncate(self, a: Self::Float) -> Self::Int;
    fn bits_as_float(self, a: Self::Int) -> Self::Float;
    fn float_as_bits(self, a: Self::Float) -> Self::Int;

    /// `value` in every lane.
    #[inline(always)]
    fn ints(self, value: i32) -> Ints<Self> {
        Ints(self.splat(value), self)
    }

    /// `value` in every lane.
    #[inline(always)]
    fn floats(self, value: f32) -> Floats<Self> {
        self.ints(value.to_bits() as i32).as_floats()
    }

    /// The lanes of `column` from `start` on.
    #[inline(always)]
    fn load(self, column: &[i32], start: usize) -> Ints<Self> {
        assert!(start < column.len().saturating_sub(Self::LANES - 1));
        // SAFETY: the assertion covers both ends of the range, in one test where slicing takes two.
        Ints(
            self.read(unsafe { column.get_unchecked(start..start + Self::LANES) }),
            self,
        )
    }

    /// The first row of each vector of these rows.
    #[inline(always)]
    fn starts(self, rows: Range<usize>) -> impl Iterator<Item = usize> + Clone + use<Self> {
        // Counting the vectors leaves one counter, where `step_by` keeps two.
        let count = rows.end.saturating_sub(rows.start).div_ceil(Self::LANES);
        (0..count).map(move |vector| rows.start + vector * Self::LANES)
    }

    /// The first row of each two vectors of so many rows, which is what [`Shorts`](super::Shorts) hold.
    #[inline(always)]
    fn double_starts(self, rows: usize) -> impl Iterator<Item = usize> + Clone + use<Self> {
        (0..rows.div_ceil(2 * Self::LANES)).map(|pair| pair * 2 * Self::LANES)
    }

    /// `first`, `first + 1`, and so on.
    #[inline(always)]
    fn count_from(self, first: usize) -> Ints<Self> {
        self.load(&LANE_NUMBERS, 0) + first as i32
    }

    /// Which of the lanes loaded from `start` come before `end`.
    #[inline(always)]
    fn tail_mask(self, start: usize, end: usize) -> Mask<Self> {
        self.count_from(0).lt(end as i32 - start as i32)
    }
}

const LANE_NUMBERS: [i32; MAX_LANES] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// The operations on masks, for an instruction set whose masks are lanes of all ones or all zeros.
macro_rules! masks_in_lanes {
    () => {
        type Mask = Self::Int;

        #[inline(always)]
        fn mask_and(self, a: Self::Mask, b: Self::Mask) -> Self::Mask {
            self.and(a, b)
        }

        #[inline(always)]
        fn mask_or(self, a: Self::Mask, b: Self::Mask) -> Self::Mask {
            self.or(a, b)
        }

        #[inline(always)]
        fn mask_xor(self, a: Self::Mask, b: Self::Mask) -> Self::Mask {
            self.xor(a, b)
        }

        #[inline(always)]
        fn mask_not(self, a: Self::Mask) -> Self::Mask {
            self.xor(a, self.splat(-1))
        }

        #[inline(always)]
        fn zero_unless(self, mask: Self::Mask, a: Self::Int) -> Self::Int {
            self.and(mask, a)
        }
    };
}
pub(super) use masks_in_lanes;

/// The highest index at which [`Simd::read_at`] can read.
#[inline(always)]
pub(super) fn last_index<const SCALE: i32>(bytes: &[u8]) -> i32 {
    let last = bytes.len().wrapping_sub(4);
    assert!(last <= i32::MAX as usize);
    last as i32 / SCALE
}
