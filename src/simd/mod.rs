//! Lane types and run-time dispatch: the only `unsafe` in the crate.
//!
//! A kernel is written once, over [`Simd`], and compiled for AVX2, for NEON and for one scalar
//! lane. Every operation offered here gives the same bits on all three, which is why there is no
//! fused multiply-add and no approximate reciprocal.
//!
//! Whatever a kernel calls with lanes must be `#[inline(always)]`, and must not be a closure.
//! Anything else is compiled without the instruction set, and runs many times slower.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
mod lanes;
mod list;
#[cfg(target_arch = "aarch64")]
mod neon;
mod scalar;
mod table;
#[cfg(test)]
mod tests;
mod vector;

use std::ops::Range;

#[cfg(target_arch = "x86_64")]
pub use avx2::Avx2 as Wide;
pub use lanes::{Floats, Ints, Mask};
pub use list::{Items, List};
#[cfg(target_arch = "aarch64")]
pub use neon::Neon as Wide;
pub use scalar::Scalar;
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub use scalar::Scalar as Wide;
pub use table::Table;
pub use vector::Vectors;

/// The most lanes that any instruction set has. Columns are padded to a multiple of it.
pub const MAX_LANES: usize = 8;

/// An instruction set. Holding a value of it proves that this CPU has it.
///
/// Kernels use the operators of [`Ints`] and [`Floats`], which are built on these.
pub trait Simd: Copy + Send + Sync {
    const LANES: usize;
    const NAME: &'static str;
    type Int: Copy;
    type Float: Copy;

    /// The instruction set, if this CPU has it.
    fn detect() -> Option<Self>;

    fn splat(self, value: i32) -> Self::Int;
    /// Reads the first lanes of `values`, and panics if it has too few.
    fn read(self, values: &[i32]) -> Self::Int;
    fn write(self, a: Self::Int, values: &mut [i32]);
    /// The four bytes at each offset. An offset out of range reads the last four.
    fn read_at(self, bytes: &[u8], offsets: Self::Int) -> Self::Int;
    /// `values[index % 8]`.
    fn pick(self, values: &[i32; 8], index: Self::Int) -> Self::Int;
    /// Moves the lanes whose bit is set to the front. The other lanes are unspecified.
    fn pack(self, a: Self::Int, bits: u32) -> Self::Int;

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
    /// Comparisons give all ones or all zeros in each lane.
    fn equal(self, a: Self::Int, b: Self::Int) -> Self::Int;
    fn less(self, a: Self::Int, b: Self::Int) -> Self::Int;
    fn select(self, mask: Self::Int, yes: Self::Int, no: Self::Int) -> Self::Int;
    /// One bit a lane of a mask.
    fn bits(self, mask: Self::Int) -> u32;
    fn sum(self, a: Self::Int) -> i32;

    fn float_add(self, a: Self::Float, b: Self::Float) -> Self::Float;
    fn float_sub(self, a: Self::Float, b: Self::Float) -> Self::Float;
    fn float_mul(self, a: Self::Float, b: Self::Float) -> Self::Float;
    fn float_div(self, a: Self::Float, b: Self::Float) -> Self::Float;
    /// `if a < b { a } else { b }`.
    fn float_min(self, a: Self::Float, b: Self::Float) -> Self::Float;
    /// `if a > b { a } else { b }`.
    fn float_max(self, a: Self::Float, b: Self::Float) -> Self::Float;
    fn float_less(self, a: Self::Float, b: Self::Float) -> Self::Int;
    fn float_at_most(self, a: Self::Float, b: Self::Float) -> Self::Int;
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

    /// [`Self::load`] from each column. Those that are [`same_length`] share one test of the bounds.
    #[inline(always)]
    fn load_each<const N: usize>(self, columns: [&[i32]; N], start: usize) -> [Ints<Self>; N] {
        let mut vectors = [self.ints(0); N];
        for (vector, column) in vectors.iter_mut().zip(columns) {
            *vector = self.load(column, start);
        }
        vectors
    }

    /// The first row of each vector of these rows.
    #[inline(always)]
    fn starts(self, rows: Range<usize>) -> impl Iterator<Item = usize> + Clone + use<Self> {
        rows.step_by(Self::LANES)
    }

    /// `first`, `first + 1`, and so on.
    #[inline(always)]
    fn count_from(self, first: usize) -> Ints<Self> {
        self.load(&[0, 1, 2, 3, 4, 5, 6, 7], 0) + first as i32
    }

    /// Which of the lanes loaded from `start` come before `end`.
    #[inline(always)]
    fn tail_mask(self, start: usize, end: usize) -> Mask<Self> {
        self.count_from(0).lt(end as i32 - start as i32)
    }
}

/// The columns cut to the length of the first, so that the compiler knows them to be equally long.
#[inline(always)]
pub fn same_length<const N: usize>(columns: [&[i32]; N]) -> [&[i32]; N] {
    std::array::from_fn(|column| &columns[column][..columns[0].len()])
}

/// [`same_length`], for columns that are written.
#[inline(always)]
pub fn same_length_mut<const N: usize>(mut columns: [&mut [i32]; N]) -> [&mut [i32]; N] {
    let len = columns[0].len();
    for column in &mut columns {
        *column = &mut std::mem::take(column)[..len];
    }
    columns
}

/// The instruction set chosen at run time: the wide one, or the scalar lane.
#[derive(Clone, Copy, Debug)]
pub struct Isa(pub Option<Wide>);

impl Isa {
    /// The widest that this CPU has or, without `simd`, the scalar lane.
    pub fn choose(simd: bool) -> Self {
        Self(Wide::detect().filter(|_| simd))
    }

    /// `"avx2"`, `"neon"` or `"off"`.
    pub fn name(self) -> &'static str {
        self.0.map_or(Scalar::NAME, |_| Wide::NAME)
    }
}

/// Defines `fn name(isa: Isa, ..)`, which runs the generic `kernel(simd, ..)` on that instruction
/// set. The entry points are never inlined, so that a profile shows them under the caller's module.
macro_rules! dispatch {
    ($(#[$doc:meta])* $vis:vis fn $name:ident($($arg:ident: $type:ty),* $(,)?) $(-> $result:ty)? = $kernel:ident) => {
        $(#[$doc])*
        #[allow(unsafe_code)]
        $vis fn $name(isa: $crate::simd::Isa, $($arg: $type),*) $(-> $result)? {
            #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,bmi1,bmi2,popcnt"))]
            #[inline(never)]
            unsafe fn wide(simd: $crate::simd::Wide, $($arg: $type),*) $(-> $result)? {
                $kernel(simd, $($arg),*)
            }
            #[inline(never)]
            fn scalar($($arg: $type),*) $(-> $result)? {
                $kernel($crate::simd::Scalar, $($arg),*)
            }
            match isa.0 {
                // SAFETY: a `Wide` exists only once `detect` has found these features.
                Some(simd) => unsafe { wide(simd, $($arg),*) },
                None => scalar($($arg),*),
            }
        }
    };
}
pub(crate) use dispatch;

/// Defines methods of [`Simd`] that are one expression of intrinsics on values.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! intrinsics {
    ($($name:ident($($arg:ident: $type:ty),*) -> $result:ty = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, $($arg: $type),*) -> $result {
            // SAFETY: `self` proves that the CPU has these instructions, and none touches memory.
            unsafe { $body }
        }
    )*};
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use intrinsics;

/// Asks for the first and last cache lines of `value` ahead of its use.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    let first = std::ptr::from_ref(value).cast::<i8>();
    prefetch_line(first);
    if size_of::<T>() > align_of::<T>() {
        prefetch_line(first.wrapping_add(size_of::<T>() - 1));
    }
}

/// Asks for the cache line where an item begins. An index out of range does no harm.
#[inline(always)]
pub fn prefetch_at<T>(items: &[T], index: usize) {
    prefetch_line(items.as_ptr().wrapping_add(index).cast());
}

#[inline(always)]
fn prefetch_line(address: *const i8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has this instruction, and it cannot fault at any address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: as above. Its intrinsic is not stable yet.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = address;
}

/// The lanes whose bit is set, lowest first.
#[inline(always)]
pub fn set_lanes(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// For each mask of eight bits, the lanes whose bit is set, moved to the front.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
static PACKED_LANES: [[i32; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut bits = 0usize;
    while bits < 256 {
        let (mut rest, mut place) = (bits, 0);
        while rest != 0 {
            table[bits][place] = rest.trailing_zeros() as i32;
            rest &= rest - 1;
            place += 1;
        }
        bits += 1;
    }
    table
};
