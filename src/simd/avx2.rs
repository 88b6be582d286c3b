//! Eight lanes, on x86-64.

use std::arch::asm;
use std::arch::x86_64::*;

use super::{PACKED_LANES, Simd, intrinsics, last_index, masks_in_lanes};

/// Proof that the CPU has AVX2, and the bit instructions that came with it.
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

type Int = __m256i;
type Float = __m256;

impl Avx2 {
    intrinsics! {
        lane_numbers(bits: u32) -> Int = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(
            i64::from_le_bytes(PACKED_LANES[bits as u8 as usize])));
        permute(a: Int, order: Int) -> Int = _mm256_permutevar8x32_epi32(a, order);
        at_most_unsigned(a: Int, b: Int) -> Int = _mm256_min_epu32(a, b);
    }
}

/// Hides that a vector is a mask. The compiler would narrow masks and widen them again.
#[inline]
#[target_feature(enable = "avx2")]
fn opaque(mut mask: Int) -> Int {
    // SAFETY: there is no instruction.
    unsafe {
        asm!("/* {} */", inout(ymm_reg) mask, options(pure, nomem, nostack, preserves_flags))
    };
    mask
}

/// Hides where some bits came from. The compiler would pack two masks together to count them at once.
#[inline(always)]
fn opaque_bits(bits: u8) -> u8 {
    let mut wide = u32::from(bits);
    // SAFETY: there is no instruction, so the value stays under 256.
    unsafe {
        asm!("/* {:e} */", inout(reg) wide, options(pure, nomem, nostack, preserves_flags));
        std::hint::assert_unchecked(wide < 256);
    }
    wide as u8
}

/// The lanes in general registers. The compiler would take twice the instructions, a lane at a time.
#[inline]
#[target_feature(enable = "avx2")]
fn split(lanes: Int) -> [u64; 8] {
    let (a, b, c, d): (u64, u64, u64, u64);
    // SAFETY: these only move values between registers.
    unsafe {
        asm!(
            "vextracti128 {high:x}, {lanes}, 1",
            "vmovq {a}, {lanes:x}", "vpextrq {b}, {lanes:x}, 1",
            "vmovq {c}, {high:x}", "vpextrq {d}, {high:x}, 1",
            lanes = in(ymm_reg) lanes, high = out(ymm_reg) _,
            a = out(reg) a, b = out(reg) b, c = out(reg) c, d = out(reg) d,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    let low = |pair: u64| pair & 0xffff_ffff;
    [
        low(a),
        a >> 32,
        low(b),
        b >> 32,
        low(c),
        c >> 32,
        low(d),
        d >> 32,
    ]
}

/// Broadcasts each value and blends them. The compiler would insert each, which takes the one port
/// that shuffles.
///
/// # Safety
/// Four bytes can be read at `SCALE` times each index from `base`.
#[inline]
#[target_feature(enable = "avx2")]
unsafe fn gather<const SCALE: i32>(base: *const u8, indices: [u64; 8]) -> Int {
    let lanes: Int;
    // SAFETY: the caller vouches for the eight reads, and nothing is written.
    unsafe {
        asm!(
            "vbroadcastss {p}, [{base} + {0} * {scale}]", "vbroadcastss {r}, [{base} + {1} * {scale}]",
            "vpblendd {p}, {p}, {r}, 0x02",
            "vbroadcastss {q}, [{base} + {2} * {scale}]", "vbroadcastss {r}, [{base} + {3} * {scale}]",
            "vpblendd {q}, {q}, {r}, 0x08",
            "vbroadcastss {r}, [{base} + {4} * {scale}]", "vpblendd {p}, {p}, {r}, 0x10",
            "vbroadcastss {r}, [{base} + {5} * {scale}]", "vpblendd {q}, {q}, {r}, 0x20",
            "vbroadcastss {r}, [{base} + {6} * {scale}]", "vpblendd {p}, {p}, {r}, 0x40",
            "vbroadcastss {r}, [{base} + {7} * {scale}]", "vpblendd {q}, {q}, {r}, 0x80",
            "vpblendd {p}, {p}, {q}, 0xac",
            in(reg) indices[0], in(reg) indices[1], in(reg) indices[2], in(reg) indices[3],
            in(reg) indices[4], in(reg) indices[5], in(reg) indices[6], in(reg) indices[7],
            base = in(reg) base, scale = const SCALE,
            p = out(ymm_reg) lanes, q = out(ymm_reg) _, r = out(ymm_reg) _,
            options(pure, readonly, nostack, preserves_flags),
        );
    }
    lanes
}

impl Simd for Avx2 {
    const LANES: usize = 8;
    type Int = Int;
    type Float = Float;
    masks_in_lanes!();

    fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        found.then_some(Self(()))
    }

    #[inline(always)]
    fn read(self, values: &[i32]) -> Int {
        // SAFETY: `self` proves AVX2, and the slice holds the eight values read.
        unsafe { _mm256_loadu_si256(values[..8].as_ptr().cast()) }
    }

    #[inline(always)]
    fn write(self, a: Int, values: &mut [i32]) {
        // SAFETY: `self` proves AVX2, and the slice holds the eight values written.
        unsafe { _mm256_storeu_si256(values[..8].as_mut_ptr().cast(), a) }
    }

    /// Eight loads, whose cache misses overlap with other work as those of the gather instruction do not.
    #[inline(always)]
    fn read_at<const SCALE: i32>(self, bytes: &[u8], indices: Int) -> Int {
        let indices = self.at_most_unsigned(indices, self.splat(last_index::<SCALE>(bytes)));
        // SAFETY: `self` proves AVX2, and the unsigned minimum has kept every read within `bytes`.
        unsafe { gather::<SCALE>(bytes.as_ptr(), split(indices)) }
    }

    #[inline(always)]
    fn write_packed(self, a: Int, bits: u32, values: &mut [i32]) {
        self.write(self.permute(a, self.lane_numbers(bits)), values);
    }

    #[inline(always)]
    fn write_numbers(self, first: Int, bits: u32, values: &mut [i32]) {
        self.write(self.add(self.lane_numbers(bits), first), values);
    }

    intrinsics! {
        splat(value: i32) -> Int = _mm256_set1_epi32(value);
        pick(values: &[i32; 8], index: Int) -> Int =
            _mm256_permutevar8x32_epi32(bytemuck::cast(*values), index);

        add(a: Int, b: Int) -> Int = _mm256_add_epi32(a, b);
        sub(a: Int, b: Int) -> Int = _mm256_sub_epi32(a, b);
        mul(a: Int, b: Int) -> Int = _mm256_mullo_epi32(a, b);
        and(a: Int, b: Int) -> Int = _mm256_and_si256(a, b);
        or(a: Int, b: Int) -> Int = _mm256_or_si256(a, b);
        xor(a: Int, b: Int) -> Int = _mm256_xor_si256(a, b);
        min(a: Int, b: Int) -> Int = _mm256_min_epi32(a, b);
        max(a: Int, b: Int) -> Int = _mm256_max_epi32(a, b);
        shift_left(a: Int, count: Int) -> Int = _mm256_sllv_epi32(a, count);
        shift_right(a: Int, count: Int) -> Int = _mm256_srav_epi32(a, count);
        equal(a: Int, b: Int) -> Int = opaque(_mm256_cmpeq_epi32(a, b));
        less(a: Int, b: Int) -> Int = opaque(_mm256_cmpgt_epi32(b, a));
        negative(a: Int) -> Int = _mm256_srai_epi32::<31>(a);
        select(mask: Int, yes: Int, no: Int) -> Int = _mm256_castps_si256(_mm256_blendv_ps(
            _mm256_castsi256_ps(no), _mm256_castsi256_ps(yes), _mm256_castsi256_ps(mask)));
        bits(mask: Int) -> u32 = opaque_bits(_mm256_movemask_ps(_mm256_castsi256_ps(mask)) as u8).into();
        sum(a: Int) -> i32 = {
            let four = _mm_add_epi32(_mm256_castsi256_si128(a), _mm256_extracti128_si256::<1>(a));
            let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
            _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<1>(two)))
        };

        add_halves(a: Int, b: Int) -> Int = _mm256_add_epi16(a, b);
        sub_halves(a: Int, b: Int) -> Int = _mm256_sub_epi16(a, b);
        saturating_add_halves(a: Int, b: Int) -> Int = _mm256_adds_epi16(a, b);
        saturating_sub_halves(a: Int, b: Int) -> Int = _mm256_subs_epi16(a, b);
        mul_halves(a: Int, b: Int) -> Int = _mm256_mullo_epi16(a, b);
        scale_halves(a: Int, b: Int) -> Int = _mm256_mulhrs_epi16(a, b);
        min_halves(a: Int, b: Int) -> Int = _mm256_min_epi16(a, b);
        max_halves(a: Int, b: Int) -> Int = _mm256_max_epi16(a, b);
        less_halves(a: Int, b: Int) -> Int = opaque(_mm256_cmpgt_epi16(b, a));
        equal_halves(a: Int, b: Int) -> Int = opaque(_mm256_cmpeq_epi16(a, b));
        dot_halves(a: Int, b: Int) -> Int = _mm256_madd_epi16(a, b);
        narrow(a: Int, b: Int) -> Int = _mm256_packs_epi32(a, b);
        zip(low: Int, high: Int) -> [Int; 2] = [_mm256_unpacklo_epi16(low, high), _mm256_unpackhi_epi16(low, high)];

        float_add(a: Float, b: Float) -> Float = _mm256_add_ps(a, b);
        float_sub(a: Float, b: Float) -> Float = _mm256_sub_ps(a, b);
        float_mul(a: Float, b: Float) -> Float = _mm256_mul_ps(a, b);
        float_div(a: Float, b: Float) -> Float = _mm256_div_ps(a, b);
        float_min(a: Float, b: Float) -> Float = _mm256_min_ps(a, b);
        float_max(a: Float, b: Float) -> Float = _mm256_max_ps(a, b);
        float_less(a: Float, b: Float) -> Int = opaque(_mm256_castps_si256(_mm256_cmp_ps::<_CMP_LT_OQ>(a, b)));
        float_at_most(a: Float, b: Float) -> Int = opaque(_mm256_castps_si256(_mm256_cmp_ps::<_CMP_LE_OQ>(a, b)));
        sqrt(a: Float) -> Float = _mm256_sqrt_ps(a);

        to_float(a: Int) -> Float = _mm256_cvtepi32_ps(a);
        truncate(a: Float) -> Int = _mm256_cvttps_epi32(a);
        bits_as_float(a: Int) -> Float = _mm256_castsi256_ps(a);
        float_as_bits(a: Float) -> Int = _mm256_castps_si256(a);
    }
}
