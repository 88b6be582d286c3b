//! Sixteen lanes, on x86-64.

use std::arch::x86_64::*;

use super::avx2::Avx2;
use super::{Simd, intrinsics, last_index};

/// Proof that the CPU has the foundation of AVX-512, its BW and DQ extensions, and all of [`Avx2`].
#[derive(Clone, Copy, Debug)]
pub struct Avx512(());

type Int = __m512i;
type Float = __m512;
type Mask = __mmask16;

impl Simd for Avx512 {
    const LANES: usize = 16;
    type Int = Int;
    type Float = Float;
    type Mask = Mask;

    fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq");
        Avx2::detect().and(found.then_some(Self(())))
    }

    #[inline(always)]
    fn read(self, values: &[i32]) -> Int {
        // SAFETY: `self` proves AVX-512, and the slice holds the sixteen values read.
        unsafe { _mm512_loadu_si512(values[..16].as_ptr().cast()) }
    }

    #[inline(always)]
    fn write(self, a: Int, values: &mut [i32]) {
        // SAFETY: `self` proves AVX-512, and the slice holds the sixteen values written.
        unsafe { _mm512_storeu_si512(values[..16].as_mut_ptr().cast(), a) }
    }

    #[inline(always)]
    fn read_at<const SCALE: i32>(self, bytes: &[u8], indices: Int) -> Int {
        let last = self.splat(last_index::<SCALE>(bytes));
        // SAFETY: `self` proves AVX-512, and the unsigned minimum keeps every read within `bytes`.
        unsafe {
            _mm512_i32gather_epi32::<SCALE>(_mm512_min_epu32(indices, last), bytes.as_ptr().cast())
        }
    }

    #[inline(always)]
    fn write_packed(self, a: Int, bits: u32, values: &mut [i32]) {
        // SAFETY: `self` proves AVX-512. The form that packs straight to memory is very slow on Zen 4.
        self.write(
            unsafe { _mm512_mask_compress_epi32(a, bits as Mask, a) },
            values,
        );
    }

    #[inline(always)]
    fn write_numbers(self, first: Int, bits: u32, values: &mut [i32]) {
        self.write_packed(self.add(self.count_from(0).0, first), bits, values);
    }

    #[inline(always)]
    fn bits(self, mask: Mask) -> u32 {
        mask.into()
    }

    intrinsics! {
        splat(value: i32) -> Int = _mm512_set1_epi32(value);
        pick(values: &[i32; 8], index: Int) -> Int =
            _mm512_permutexvar_epi32(index, _mm512_broadcast_i32x8(bytemuck::cast(*values)));

        add(a: Int, b: Int) -> Int = _mm512_add_epi32(a, b);
        sub(a: Int, b: Int) -> Int = _mm512_sub_epi32(a, b);
        mul(a: Int, b: Int) -> Int = _mm512_mullo_epi32(a, b);
        and(a: Int, b: Int) -> Int = _mm512_and_si512(a, b);
        or(a: Int, b: Int) -> Int = _mm512_or_si512(a, b);
        xor(a: Int, b: Int) -> Int = _mm512_xor_si512(a, b);
        min(a: Int, b: Int) -> Int = _mm512_min_epi32(a, b);
        max(a: Int, b: Int) -> Int = _mm512_max_epi32(a, b);
        shift_left(a: Int, count: Int) -> Int = _mm512_sllv_epi32(a, count);
        shift_right(a: Int, count: Int) -> Int = _mm512_srav_epi32(a, count);
        equal(a: Int, b: Int) -> Mask = _mm512_cmpeq_epi32_mask(a, b);
        less(a: Int, b: Int) -> Mask = _mm512_cmplt_epi32_mask(a, b);
        sum(a: Int) -> i32 = _mm512_reduce_add_epi32(a);

        mask_and(a: Mask, b: Mask) -> Mask = _kand_mask16(a, b);
        mask_or(a: Mask, b: Mask) -> Mask = _kor_mask16(a, b);
        mask_xor(a: Mask, b: Mask) -> Mask = _kxor_mask16(a, b);
        mask_not(a: Mask) -> Mask = _knot_mask16(a);
        zero_unless(mask: Mask, a: Int) -> Int = _mm512_maskz_mov_epi32(mask, a);
        select(mask: Mask, yes: Int, no: Int) -> Int = _mm512_mask_blend_epi32(mask, no, yes);

        add_halves(a: Int, b: Int) -> Int = _mm512_add_epi16(a, b);
        sub_halves(a: Int, b: Int) -> Int = _mm512_sub_epi16(a, b);
        saturating_add_halves(a: Int, b: Int) -> Int = _mm512_adds_epi16(a, b);
        saturating_sub_halves(a: Int, b: Int) -> Int = _mm512_subs_epi16(a, b);
        mul_halves(a: Int, b: Int) -> Int = _mm512_mullo_epi16(a, b);
        scale_halves(a: Int, b: Int) -> Int = _mm512_mulhrs_epi16(a, b);
        min_halves(a: Int, b: Int) -> Int = _mm512_min_epi16(a, b);
        max_halves(a: Int, b: Int) -> Int = _mm512_max_epi16(a, b);
        less_halves(a: Int, b: Int) -> Int = _mm512_movm_epi16(_mm512_cmplt_epi16_mask(a, b));
        equal_halves(a: Int, b: Int) -> Int = _mm512_movm_epi16(_mm512_cmpeq_epi16_mask(a, b));
        dot_halves(a: Int, b: Int) -> Int = _mm512_madd_epi16(a, b);
        narrow(a: Int, b: Int) -> Int = _mm512_packs_epi32(a, b);
        zip(low: Int, high: Int) -> [Int; 2] = [_mm512_unpacklo_epi16(low, high), _mm512_unpackhi_epi16(low, high)];

        float_add(a: Float, b: Float) -> Float = _mm512_add_ps(a, b);
        float_sub(a: Float, b: Float) -> Float = _mm512_sub_ps(a, b);
        float_mul(a: Float, b: Float) -> Float = _mm512_mul_ps(a, b);
        float_div(a: Float, b: Float) -> Float = _mm512_div_ps(a, b);
        float_min(a: Float, b: Float) -> Float = _mm512_min_ps(a, b);
        float_max(a: Float, b: Float) -> Float = _mm512_max_ps(a, b);
        float_less(a: Float, b: Float) -> Mask = _mm512_cmp_ps_mask::<_CMP_LT_OQ>(a, b);
        float_at_most(a: Float, b: Float) -> Mask = _mm512_cmp_ps_mask::<_CMP_LE_OQ>(a, b);
        sqrt(a: Float) -> Float = _mm512_sqrt_ps(a);

        to_float(a: Int) -> Float = _mm512_cvtepi32_ps(a);
        truncate(a: Float) -> Int = _mm512_cvttps_epi32(a);
        bits_as_float(a: Int) -> Float = _mm512_castsi512_ps(a);
        float_as_bits(a: Float) -> Int = _mm512_castps_si512(a);
    }
}
