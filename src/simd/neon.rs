//! Four lanes, on 64-bit Arm.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::{PACKED_LANES, Scalar, Simd, intrinsics, masks_in_lanes};

/// Proof that the CPU has NEON.
#[derive(Clone, Copy, Debug)]
pub struct Neon(());

type Int = int32x4_t;
type Float = float32x4_t;

impl Neon {
    #[inline(always)]
    fn lane_numbers(self, bits: u32) -> Int {
        self.read(&PACKED_LANES[bits as usize & 15].map(i32::from))
    }

    intrinsics! {
        // The table instructions pick bytes, so each index becomes its lane's four.
        byte_indices(index: Int) -> uint8x16_t =
            cast(vmlaq_n_s32(vdupq_n_s32(0x0302_0100), vandq_s32(index, vdupq_n_s32(7)), 0x0404_0404));
        look_up(table: uint8x16x2_t, bytes: uint8x16_t) -> Int = cast(vqtbl2q_u8(table, bytes));
    }
}

impl Simd for Neon {
    const LANES: usize = 4;
    type Int = Int;
    type Float = Float;
    masks_in_lanes!();

    fn detect() -> Option<Self> {
        cfg!(target_feature = "neon").then_some(Self(()))
    }

    #[inline(always)]
    fn read(self, values: &[i32]) -> Int {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&values[..4]))
    }

    #[inline(always)]
    fn write(self, a: Int, values: &mut [i32]) {
        values[..4].copy_from_slice(&cast::<Int, [i32; 4]>(a));
    }

    #[inline(always)]
    fn read_at<const SCALE: i32>(self, bytes: &[u8], indices: Int) -> Int {
        cast(cast::<Int, [i32; 4]>(indices).map(|index| Scalar.read_at::<SCALE>(bytes, index)))
    }

    #[inline(always)]
    fn pick(self, values: &[i32; 8], index: Int) -> Int {
        self.look_up(cast(*values), self.byte_indices(index))
    }

    #[inline(always)]
    fn write_packed(self, a: Int, bits: u32, values: &mut [i32]) {
        let order = self.byte_indices(self.lane_numbers(bits));
        self.write(self.look_up(cast([a, a]), order), values);
    }

    #[inline(always)]
    fn write_numbers(self, first: Int, bits: u32, values: &mut [i32]) {
        self.write(self.add(self.lane_numbers(bits), first), values);
    }

    intrinsics! {
        splat(value: i32) -> Int = vdupq_n_s32(value);
        add(a: Int, b: Int) -> Int = vaddq_s32(a, b);
        sub(a: Int, b: Int) -> Int = vsubq_s32(a, b);
        mul(a: Int, b: Int) -> Int = vmulq_s32(a, b);
        and(a: Int, b: Int) -> Int = vandq_s32(a, b);
        or(a: Int, b: Int) -> Int = vorrq_s32(a, b);
        xor(a: Int, b: Int) -> Int = veorq_s32(a, b);
        min(a: Int, b: Int) -> Int = vminq_s32(a, b);
        max(a: Int, b: Int) -> Int = vmaxq_s32(a, b);
        shift_left(a: Int, count: Int) -> Int = vshlq_s32(a, count);
        shift_right(a: Int, count: Int) -> Int = vshlq_s32(a, vnegq_s32(count));
        equal(a: Int, b: Int) -> Int = cast(vceqq_s32(a, b));
        less(a: Int, b: Int) -> Int = cast(vcltq_s32(a, b));
        select(mask: Int, yes: Int, no: Int) -> Int = vbslq_s32(cast(mask), yes, no);
        bits(mask: Int) -> u32 = vaddvq_s32(vandq_s32(mask, cast([1, 2, 4, 8]))) as u32;
        sum(a: Int) -> i32 = vaddvq_s32(a);

        add_halves(a: Int, b: Int) -> Int = cast(vaddq_s16(cast(a), cast(b)));
        sub_halves(a: Int, b: Int) -> Int = cast(vsubq_s16(cast(a), cast(b)));
        saturating_add_halves(a: Int, b: Int) -> Int = cast(vqaddq_s16(cast(a), cast(b)));
        saturating_sub_halves(a: Int, b: Int) -> Int = cast(vqsubq_s16(cast(a), cast(b)));
        mul_halves(a: Int, b: Int) -> Int = cast(vmulq_s16(cast(a), cast(b)));
        scale_halves(a: Int, b: Int) -> Int = cast(vqrdmulhq_s16(cast(a), cast(b)));
        min_halves(a: Int, b: Int) -> Int = cast(vminq_s16(cast(a), cast(b)));
        max_halves(a: Int, b: Int) -> Int = cast(vmaxq_s16(cast(a), cast(b)));
        less_halves(a: Int, b: Int) -> Int = cast(vcltq_s16(cast(a), cast(b)));
        equal_halves(a: Int, b: Int) -> Int = cast(vceqq_s16(cast(a), cast(b)));
        dot_halves(a: Int, b: Int) -> Int = vpaddq_s32(
            vmull_s16(vget_low_s16(cast(a)), vget_low_s16(cast(b))), vmull_high_s16(cast(a), cast(b)));
        narrow(a: Int, b: Int) -> Int = cast(vqmovn_high_s32(vqmovn_s32(a), b));
        zip(low: Int, high: Int) -> [Int; 2] =
            [cast(vzip1q_s16(cast(low), cast(high))), cast(vzip2q_s16(cast(low), cast(high)))];

        float_add(a: Float, b: Float) -> Float = vaddq_f32(a, b);
        float_sub(a: Float, b: Float) -> Float = vsubq_f32(a, b);
        float_mul(a: Float, b: Float) -> Float = vmulq_f32(a, b);
        float_div(a: Float, b: Float) -> Float = vdivq_f32(a, b);
        // NEON's own minimum and maximum treat NaN and signed zero differently from x86's.
        float_min(a: Float, b: Float) -> Float = vbslq_f32(vcltq_f32(a, b), a, b);
        float_max(a: Float, b: Float) -> Float = vbslq_f32(vcgtq_f32(a, b), a, b);
        float_less(a: Float, b: Float) -> Int = cast(vcltq_f32(a, b));
        float_at_most(a: Float, b: Float) -> Int = cast(vcleq_f32(a, b));
        sqrt(a: Float) -> Float = vsqrtq_f32(a);

        to_float(a: Int) -> Float = vcvtq_f32_s32(a);
        truncate(a: Float) -> Int = vcvtq_s32_f32(a);
        bits_as_float(a: Int) -> Float = vreinterpretq_f32_s32(a);
        float_as_bits(a: Float) -> Int = vreinterpretq_s32_f32(a);
    }
}
