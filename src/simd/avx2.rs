//! Eight lanes, on x86-64.

use std::arch::x86_64::*;

use super::{PACKED_LANES, Simd, intrinsics, masks_in_lanes};

/// Proof that the CPU has AVX2, and the bit instructions that came with it.
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

type Int = __m256i;
type Float = __m256;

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

    #[inline(always)]
    fn read_at(self, bytes: &[u8], offsets: Int) -> Int {
        let last = bytes.len().wrapping_sub(4);
        assert!(last <= i32::MAX as usize);
        // SAFETY: `self` proves AVX2, and the unsigned minimum keeps every offset in `0..=last`.
        unsafe {
            let offsets = _mm256_min_epu32(offsets, self.splat(last as i32));
            _mm256_i32gather_epi32::<1>(bytes.as_ptr().cast(), offsets)
        }
    }

    intrinsics! {
        splat(value: i32) -> Int = _mm256_set1_epi32(value);
        pick(values: &[i32; 8], index: Int) -> Int =
            _mm256_permutevar8x32_epi32(bytemuck::cast(*values), index);
        lane_numbers(bits: u32) -> Int = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(
            i64::from_le_bytes(PACKED_LANES[bits as u8 as usize])));
        pack(a: Int, bits: u32) -> Int = _mm256_permutevar8x32_epi32(a, Self(()).lane_numbers(bits));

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
        equal(a: Int, b: Int) -> Int = _mm256_cmpeq_epi32(a, b);
        less(a: Int, b: Int) -> Int = _mm256_cmpgt_epi32(b, a);
        select(mask: Int, yes: Int, no: Int) -> Int = _mm256_castps_si256(_mm256_blendv_ps(
            _mm256_castsi256_ps(no), _mm256_castsi256_ps(yes), _mm256_castsi256_ps(mask)));
        bits(mask: Int) -> u32 = _mm256_movemask_ps(_mm256_castsi256_ps(mask)) as u32;
        sum(a: Int) -> i32 = {
            let four = _mm_add_epi32(_mm256_castsi256_si128(a), _mm256_extracti128_si256::<1>(a));
            let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
            _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<1>(two)))
        };

        float_add(a: Float, b: Float) -> Float = _mm256_add_ps(a, b);
        float_sub(a: Float, b: Float) -> Float = _mm256_sub_ps(a, b);
        float_mul(a: Float, b: Float) -> Float = _mm256_mul_ps(a, b);
        float_div(a: Float, b: Float) -> Float = _mm256_div_ps(a, b);
        float_min(a: Float, b: Float) -> Float = _mm256_min_ps(a, b);
        float_max(a: Float, b: Float) -> Float = _mm256_max_ps(a, b);
        float_less(a: Float, b: Float) -> Int = _mm256_castps_si256(_mm256_cmp_ps::<_CMP_LT_OQ>(a, b));
        float_at_most(a: Float, b: Float) -> Int = _mm256_castps_si256(_mm256_cmp_ps::<_CMP_LE_OQ>(a, b));
        sqrt(a: Float) -> Float = _mm256_sqrt_ps(a);

        to_float(a: Int) -> Float = _mm256_cvtepi32_ps(a);
        truncate(a: Float) -> Int = _mm256_cvttps_epi32(a);
        bits_as_float(a: Int) -> Float = _mm256_castsi256_ps(a);
        float_as_bits(a: Float) -> Int = _mm256_castps_si256(a);
    }
}
