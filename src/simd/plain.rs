//! The widest vectors, as arrays of scalar lanes. With it any CPU can test the kernels at the
//! width of AVX-512, and with masks that are bits, as they are there.

use std::array::from_fn;

use super::{MAX_LANES, Scalar, Simd, set_lanes};

#[derive(Clone, Copy, Debug)]
pub struct Plain;

type Int = [i32; MAX_LANES];
type Float = [f32; MAX_LANES];

macro_rules! lane_by_lane {
    ($($($name:ident),+: $arguments:tt -> $result:ty;)*) => {$($(
        lane_by_lane!($name $arguments -> $result);
    )+)*};
    ($name:ident($($arg:ident: $type:ty),*) -> $result:ty) => {
        #[inline(never)]
        fn $name(self, $($arg: $type),*) -> $result {
            from_fn(|lane| Scalar.$name($($arg[lane]),*))
        }
    };
}

macro_rules! comparisons {
    ($($name:ident: $type:ty),*) => {$(
        #[inline(never)]
        fn $name(self, a: $type, b: $type) -> u32 {
            (0..MAX_LANES).map(|lane| Scalar.bits(Scalar.$name(a[lane], b[lane])) << lane).sum()
        }
    )*};
}

impl Simd for Plain {
    const LANES: usize = MAX_LANES;
    type Int = Int;
    type Float = Float;
    type Mask = u32;

    lane_by_lane! {
        add, sub, mul, and, or, xor, min, max, shift_left, shift_right: (a: Int, b: Int) -> Int;
        add_halves, sub_halves, saturating_add_halves, saturating_sub_halves: (a: Int, b: Int) -> Int;
        mul_halves, scale_halves, min_halves, max_halves: (a: Int, b: Int) -> Int;
        less_halves, equal_halves, dot_halves, narrow: (a: Int, b: Int) -> Int;
        float_add, float_sub, float_mul, float_div: (a: Float, b: Float) -> Float;
        float_min, float_max: (a: Float, b: Float) -> Float;
        sqrt: (a: Float) -> Float;
        to_float, bits_as_float: (a: Int) -> Float;
        truncate, float_as_bits: (a: Float) -> Int;
    }

    comparisons!(equal: Int, less: Int, float_less: Float, float_at_most: Float);

    fn detect() -> Option<Self> {
        Some(Self)
    }

    fn splat(self, value: i32) -> Int {
        [value; MAX_LANES]
    }

    fn read(self, values: &[i32]) -> Int {
        from_fn(|lane| values[lane])
    }

    fn write(self, a: Int, values: &mut [i32]) {
        values[..MAX_LANES].copy_from_slice(&a);
    }

    fn read_at<const SCALE: i32>(self, bytes: &[u8], indices: Int) -> Int {
        indices.map(|index| Scalar.read_at::<SCALE>(bytes, index))
    }

    fn pick(self, values: &[i32; 8], index: Int) -> Int {
        index.map(|index| Scalar.pick(values, index))
    }

    fn write_numbers(self, first: Int, bits: u32, values: &mut [i32]) {
        self.write_packed(from_fn(|lane| first[lane] + lane as i32), bits, values);
    }

    fn write_packed(self, a: Int, bits: u32, values: &mut [i32]) {
        let mut lanes = set_lanes(bits);
        self.write(
            from_fn(|_| lanes.next().map_or(i32::MIN, |lane| a[lane])),
            values,
        );
    }

    fn zip(self, low: Int, high: Int) -> [Int; 2] {
        from_fn(|vector| from_fn(|lane| Scalar.zip(low[lane], high[lane])[vector]))
    }

    fn mask_and(self, a: u32, b: u32) -> u32 {
        a & b
    }

    fn mask_or(self, a: u32, b: u32) -> u32 {
        a | b
    }

    fn mask_xor(self, a: u32, b: u32) -> u32 {
        a ^ b
    }

    fn mask_not(self, a: u32) -> u32 {
        a ^ ((1 << MAX_LANES) - 1)
    }

    fn zero_unless(self, mask: u32, a: Int) -> Int {
        self.select(mask, a, [0; MAX_LANES])
    }

    #[inline(never)]
    fn select(self, mask: u32, yes: Int, no: Int) -> Int {
        from_fn(|lane| {
            if mask >> lane & 1 == 1 {
                yes[lane]
            } else {
                no[lane]
            }
        })
    }

    fn bits(self, mask: u32) -> u32 {
        mask
    }

    fn sum(self, a: Int) -> i32 {
        a.into_iter().fold(0, i32::wrapping_add)
    }
}
