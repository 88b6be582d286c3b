//! One lane, on any CPU. It defines what every operation must give.

use super::{Floats, Simd, last_index, masks_in_lanes};

/// The scalar path: each kernel at a width of one.
#[derive(Clone, Copy, Debug)]
pub struct Scalar;

/// Defines methods of [`Simd`] that are one safe expression.
macro_rules! operations {
    ($($name:ident($($arg:ident: $type:ty),*) -> $result:ty = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, $($arg: $type),*) -> $result {
            $body
        }
    )*};
}
#[cfg(target_feature = "simd128")]
pub(super) use operations;

impl Floats<Scalar> {
    /// The one lane.
    #[inline(always)]
    pub fn value(self) -> f32 {
        f32::from_bits(self.as_bits().sum() as u32)
    }
}

/// The nearest `i16`.
#[inline(always)]
pub fn saturate(value: i32) -> i16 {
    value.clamp(i16::MIN.into(), i16::MAX.into()) as i16
}

/// Multiplies by a share that is counted in 32,768ths, and rounds to the nearest.
#[inline(always)]
pub fn scale(value: i16, share: i16) -> i16 {
    ((i32::from(value) * i32::from(share) + (1 << 14)) >> 15) as i16
}

#[inline(always)]
fn join(low: i16, high: i16) -> i32 {
    i32::from(low as u16) | i32::from(high) << 16
}

#[inline(always)]
fn halves(a: i32, b: i32, operation: impl Fn(i16, i16) -> i16) -> i32 {
    join(
        operation(a as i16, b as i16),
        operation((a >> 16) as i16, (b >> 16) as i16),
    )
}

impl Simd for Scalar {
    const LANES: usize = 1;
    type Int = i32;
    type Float = f32;
    masks_in_lanes!();

    fn detect() -> Option<Self> {
        Some(Self)
    }

    #[inline(always)]
    fn read_at<const SCALE: i32>(self, bytes: &[u8], index: i32) -> i32 {
        let start = (index as u32).min(last_index::<SCALE>(bytes) as u32) as usize * SCALE as usize;
        bytemuck::pod_read_unaligned(&bytes[start..start + 4])
    }

    operations! {
        splat(value: i32) -> i32 = value;
        read(values: &[i32]) -> i32 = values[0];
        write(a: i32, values: &mut [i32]) -> () = values[0] = a;
        pick(values: &[i32; 8], index: i32) -> i32 = values[index as usize & 7];
        write_packed(a: i32, _bits: u32, values: &mut [i32]) -> () = values[0] = a;
        write_numbers(first: i32, _bits: u32, values: &mut [i32]) -> () = values[0] = first;

        add(a: i32, b: i32) -> i32 = a.wrapping_add(b);
        sub(a: i32, b: i32) -> i32 = a.wrapping_sub(b);
        mul(a: i32, b: i32) -> i32 = a.wrapping_mul(b);
        and(a: i32, b: i32) -> i32 = a & b;
        or(a: i32, b: i32) -> i32 = a | b;
        xor(a: i32, b: i32) -> i32 = a ^ b;
        min(a: i32, b: i32) -> i32 = a.min(b);
        max(a: i32, b: i32) -> i32 = a.max(b);
        shift_left(a: i32, count: i32) -> i32 = a.wrapping_shl(count as u32);
        shift_right(a: i32, count: i32) -> i32 = a.wrapping_shr(count as u32);
        equal(a: i32, b: i32) -> i32 = -i32::from(a == b);
        less(a: i32, b: i32) -> i32 = -i32::from(a < b);
        select(mask: i32, yes: i32, no: i32) -> i32 = if mask < 0 { yes } else { no };
        bits(mask: i32) -> u32 = u32::from(mask < 0);
        sum(a: i32) -> i32 = a;

        add_halves(a: i32, b: i32) -> i32 = halves(a, b, i16::wrapping_add);
        sub_halves(a: i32, b: i32) -> i32 = halves(a, b, i16::wrapping_sub);
        saturating_add_halves(a: i32, b: i32) -> i32 = halves(a, b, i16::saturating_add);
        saturating_sub_halves(a: i32, b: i32) -> i32 = halves(a, b, i16::saturating_sub);
        mul_halves(a: i32, b: i32) -> i32 = halves(a, b, i16::wrapping_mul);
        scale_halves(a: i32, b: i32) -> i32 = halves(a, b, scale);
        min_halves(a: i32, b: i32) -> i32 = halves(a, b, i16::min);
        max_halves(a: i32, b: i32) -> i32 = halves(a, b, i16::max);
        less_halves(a: i32, b: i32) -> i32 = halves(a, b, |a, b| -i16::from(a < b));
        equal_halves(a: i32, b: i32) -> i32 = halves(a, b, |a, b| -i16::from(a == b));
        dot_halves(a: i32, b: i32) -> i32 =
            (i32::from(a as i16) * i32::from(b as i16)).wrapping_add((a >> 16) * (b >> 16));
        narrow(a: i32, b: i32) -> i32 = join(saturate(a), saturate(b));
        zip(low: i32, high: i32) -> [i32; 2] =
            [join(low as i16, high as i16), join((low >> 16) as i16, (high >> 16) as i16)];

        float_add(a: f32, b: f32) -> f32 = a + b;
        float_sub(a: f32, b: f32) -> f32 = a - b;
        float_mul(a: f32, b: f32) -> f32 = a * b;
        float_div(a: f32, b: f32) -> f32 = a / b;
        float_min(a: f32, b: f32) -> f32 = if a < b { a } else { b };
        float_max(a: f32, b: f32) -> f32 = if a > b { a } else { b };
        float_less(a: f32, b: f32) -> i32 = -i32::from(a < b);
        float_at_most(a: f32, b: f32) -> i32 = -i32::from(a <= b);
        sqrt(a: f32) -> f32 = a.sqrt();

        to_float(a: i32) -> f32 = a as f32;
        truncate(a: f32) -> i32 = a as i32;
        bits_as_float(a: i32) -> f32 = f32::from_bits(a as u32);
        float_as_bits(a: f32) -> i32 = a.to_bits() as i32;
    }
}
