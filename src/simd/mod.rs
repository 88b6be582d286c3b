//! Lane types and run-time dispatch: the only `unsafe` in the crate.
//!
//! A kernel is written once, over [`Simd`], and compiled for each instruction set. It may assume
//! nothing of the number of lanes but that it is a power of two up to [`MAX_LANES`]. Every
//! operation gives the same bits on all of them, which is why there is no fused multiply-add and
//! no approximate reciprocal.
//!
//! Whatever a kernel calls with lanes must be `#[inline(always)]`, and must not be a closure.
//! Anything else is compiled without the instruction set, and runs many times slower.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod dispatch;
mod lanes;
mod list;
#[cfg(target_arch = "aarch64")]
mod neon;
mod operations;
#[cfg(test)]
mod plain;
mod prefetch;
mod scalar;
mod shorts;
#[cfg(target_feature = "simd128")]
mod simd128;
mod table;
#[cfg(test)]
mod tests;
mod vector;

pub(crate) use dispatch::dispatch;
pub use dispatch::{InstructionSet, Isa};
pub use lanes::{Floats, Ints, Mask};
pub(crate) use list::work_list;
pub use list::{Field as ListField, LIST_CAPACITY, List, ListColumn, Record};
pub use operations::Simd;
use operations::{last_index, masks_in_lanes};
pub use prefetch::{Prefetcher, prefetch, prefetch_at};
pub use scalar::{Scalar, saturate, scale};
pub use shorts::{ShortMask, ShortVectors, Shorts};
pub use table::Table;
pub use vector::Vectors;

/// The most lanes that any instruction set has. Columns are padded by this many.
pub const MAX_LANES: usize = 16;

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
#[cfg(any(
    target_arch = "x86_64",
    target_arch = "aarch64",
    target_feature = "simd128"
))]
static PACKED_LANES: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut bits = 0usize;
    while bits < 256 {
        let (mut rest, mut place) = (bits, 0);
        while rest != 0 {
            table[bits][place] = rest.trailing_zeros() as u8;
            rest &= rest - 1;
            place += 1;
        }
        bits += 1;
    }
    table
};
