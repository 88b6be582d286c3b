//! Four lanes, in WebAssembly. They are chosen when it is built, and so need no `unsafe`.

use std::arch::wasm32::*;

use bytemuck::cast;

use super::scalar::operations;
use super::{Scalar, Simd, masks_in_lanes};

/// WebAssembly's 128-bit vectors.
#[derive(Clone, Copy, Debug)]
pub struct Simd128;

/// For each mask of four bits, the bytes of the lanes whose bit is set, moved to the front.
static PACKED_BYTES: [[u32; 4]; 16] = {
    let mut table = [[0; 4]; 16];
    let mut index = 0;
    while index < 64 {
        let lane = super::PACKED_LANES[index / 4][index % 4] as u32;
        table[index / 4][index % 4] = 0x0302_0100 + lane * 0x0404_0404;
        index += 1;
    }
    table
};

/// Copies each lane's lowest byte to its other three.
#[inline(always)]
fn spread_low_byte(a: v128) -> v128 {
    i8x16_shuffle::<0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12>(a, a)
}

/// `1 << count`. Each byte looks its own bit up, and an index out of range gives 0.
#[inline(always)]
fn power_of_two(count: v128) -> v128 {
    let bit_in_byte = i8x16_sub(spread_low_byte(count), i32x4_splat(0x1810_0800));
    i8x16_swizzle(u64x2(0x8040_2010_0804_0201, 0), bit_in_byte)
}

#[inline(always)]
fn lanes(a: v128) -> [i32; 4] {
    [
        i32x4_extract_lane::<0>(a),
        i32x4_extract_lane::<1>(a),
        i32x4_extract_lane::<2>(a),
        i32x4_extract_lane::<3>(a),
    ]
}

impl Simd for Simd128 {
    const LANES: usize = 4;
    type Int = v128;
    type Float = v128;
    masks_in_lanes!();

    fn detect() -> Option<Self> {
        Some(Self)
    }

    #[inline(always)]
    fn read_at<const SCALE: i32>(self, bytes: &[u8], indices: v128) -> v128 {
        let [a, b, c, d] = lanes(indices);
        let read = |index| Scalar.read_at::<SCALE>(bytes, index);
        i32x4(read(a), read(b), read(c), read(d))
    }

    operations! {
        read(values: &[i32]) -> v128 = bytemuck::pod_read_unaligned(bytemuck::cast_slice(&values[..4]));
        write(a: v128, values: &mut [i32]) -> () = values[..4].copy_from_slice(&cast::<v128, [i32; 4]>(a));
        pick(values: &[i32; 8], index: v128) -> v128 = {
            let [low, high]: [v128; 2] = cast(*values);
            let first = spread_low_byte(i32x4_shl(v128_and(index, i32x4_splat(7)), 2));
            let bytes = v128_or(first, i32x4_splat(0x0302_0100));
            v128_or(i8x16_swizzle(low, bytes), i8x16_swizzle(high, v128_xor(bytes, i8x16_splat(16))))
        };
        write_packed(a: v128, bits: u32, values: &mut [i32]) -> () =
            Self.write(i8x16_swizzle(a, cast(PACKED_BYTES[bits as usize & 15])), values);
        write_numbers(first: v128, bits: u32, values: &mut [i32]) -> () = {
            let numbers = u32x4_shr(cast(PACKED_BYTES[bits as usize & 15]), 26);
            Self.write(i32x4_add(numbers, first), values)
        };

        splat(value: i32) -> v128 = i32x4_splat(value);
        add(a: v128, b: v128) -> v128 = i32x4_add(a, b);
        sub(a: v128, b: v128) -> v128 = i32x4_sub(a, b);
        mul(a: v128, b: v128) -> v128 = i32x4_mul(a, b);
        and(a: v128, b: v128) -> v128 = v128_and(a, b);
        or(a: v128, b: v128) -> v128 = v128_or(a, b);
        xor(a: v128, b: v128) -> v128 = v128_xor(a, b);
        min(a: v128, b: v128) -> v128 = i32x4_min(a, b);
        max(a: v128, b: v128) -> v128 = i32x4_max(a, b);
        shift_left(a: v128, count: v128) -> v128 = i32x4_mul(a, power_of_two(count));
        shift_right(a: v128, count: v128) -> v128 = {
            let (a, count) = (lanes(a), lanes(count));
            let shift = |lane: usize| Scalar.shift_right(a[lane], count[lane]);
            i32x4(shift(0), shift(1), shift(2), shift(3))
        };
        shift_all_left(a: v128, count: i32) -> v128 = i32x4_shl(a, count as u32);
        shift_all_right(a: v128, count: i32) -> v128 = i32x4_shr(a, count as u32);
        equal(a: v128, b: v128) -> v128 = i32x4_eq(a, b);
        less(a: v128, b: v128) -> v128 = i32x4_lt(a, b);
        select(mask: v128, yes: v128, no: v128) -> v128 = v128_bitselect(yes, no, mask);
        bits(mask: v128) -> u32 = i32x4_bitmask(mask).into();
        sum(a: v128) -> i32 = lanes(a).into_iter().fold(0, i32::wrapping_add);

        add_halves(a: v128, b: v128) -> v128 = i16x8_add(a, b);
        sub_halves(a: v128, b: v128) -> v128 = i16x8_sub(a, b);
        saturating_add_halves(a: v128, b: v128) -> v128 = i16x8_add_sat(a, b);
        saturating_sub_halves(a: v128, b: v128) -> v128 = i16x8_sub_sat(a, b);
        mul_halves(a: v128, b: v128) -> v128 = i16x8_mul(a, b);
        scale_halves(a: v128, b: v128) -> v128 = i16x8_q15mulr_sat(a, b);
        min_halves(a: v128, b: v128) -> v128 = i16x8_min(a, b);
        max_halves(a: v128, b: v128) -> v128 = i16x8_max(a, b);
        less_halves(a: v128, b: v128) -> v128 = i16x8_lt(a, b);
        equal_halves(a: v128, b: v128) -> v128 = i16x8_eq(a, b);
        dot_halves(a: v128, b: v128) -> v128 = i32x4_dot_i16x8(a, b);
        narrow(a: v128, b: v128) -> v128 = i16x8_narrow_i32x4(a, b);
        zip(low: v128, high: v128) -> [v128; 2] = [
            i16x8_shuffle::<0, 8, 1, 9, 2, 10, 3, 11>(low, high),
            i16x8_shuffle::<4, 12, 5, 13, 6, 14, 7, 15>(low, high),
        ];

        float_add(a: v128, b: v128) -> v128 = f32x4_add(a, b);
        float_sub(a: v128, b: v128) -> v128 = f32x4_sub(a, b);
        float_mul(a: v128, b: v128) -> v128 = f32x4_mul(a, b);
        float_div(a: v128, b: v128) -> v128 = f32x4_div(a, b);
        // With their operands swapped, these treat NaN and signed zero as x86 does.
        float_min(a: v128, b: v128) -> v128 = f32x4_pmin(b, a);
        float_max(a: v128, b: v128) -> v128 = f32x4_pmax(b, a);
        float_less(a: v128, b: v128) -> v128 = f32x4_lt(a, b);
        float_at_most(a: v128, b: v128) -> v128 = f32x4_le(a, b);
        sqrt(a: v128) -> v128 = f32x4_sqrt(a);

        to_float(a: v128) -> v128 = f32x4_convert_i32x4(a);
        truncate(a: v128) -> v128 = i32x4_trunc_sat_f32x4(a);
        bits_as_float(a: v128) -> v128 = a;
        float_as_bits(a: v128) -> v128 = a;
    }
}
