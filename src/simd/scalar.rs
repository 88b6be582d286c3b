//! One lane, on any CPU. It defines what every operation must give.

use super::{Simd, masks_in_lanes};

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

impl Simd for Scalar {
    const LANES: usize = 1;
    type Int = i32;
    type Float = f32;
    masks_in_lanes!();

    fn detect() -> Option<Self> {
        Some(Self)
    }

    operations! {
        splat(value: i32) -> i32 = value;
        read(values: &[i32]) -> i32 = values[0];
        write(a: i32, values: &mut [i32]) -> () = values[0] = a;
        read_at(bytes: &[u8], offset: i32) -> i32 = {
            let start = (offset as u32 as usize).min(bytes.len() - 4);
            bytemuck::pod_read_unaligned(&bytes[start..start + 4])
        };
        pick(values: &[i32; 8], index: i32) -> i32 = values[index as usize & 7];
        lane_numbers(_bits: u32) -> i32 = 0;
        pack(a: i32, _bits: u32) -> i32 = a;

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
