//! Every wide operation against the scalar lane.

use super::*;
use crate::base::Random;

const RESULTS: usize = 26;

/// Each lane-wise operation on one vector of `a` and `b`.
#[inline(always)]
fn operations<S: Simd>(simd: S, a: &[i32], b: &[i32], bytes: &[u8]) -> [Ints<S>; RESULTS] {
    let (a, b) = (simd.load(a, 0), simd.load(b, 0));
    let (x, y) = (a.to_floats() / 7.0, (b | 1).to_floats() / 3.0);
    [
        a + b,
        a - b,
        a * b,
        a & b,
        a | b,
        a ^ b,
        a.min(b),
        a.max(b),
        a << (b & 31),
        a >> (b & 31),
        a.eq(b).select_ints(a, -b),
        a.lt(b).select_ints(1, 2),
        a.low_half(),
        a.pick(&[3, 1, 4, 15, 9, 2, 6, 5]),
        a.gather_bytes(bytes),
        (x + y).as_bits(),
        (x - y).as_bits(),
        (x * y).as_bits(),
        (x / y).as_bits(),
        x.min(y).as_bits(),
        x.max(-x).as_bits(),
        x.abs().sqrt().as_bits(),
        x.lt(y).select_ints(1, 2),
        x.le(x.min(y)).select_ints(1, 2),
        x.negate_if(a.gt(b)).as_bits(),
        x.truncate(),
    ]
}

/// Small, extreme and ordinary values, so that ties, overflow and wild offsets all occur.
fn sample(random: &mut Random) -> [i32; MAX_LANES] {
    std::array::from_fn(|_| match random.below(4) {
        0 => random.between(-2, 2),
        1 => random.between(-10, 70),
        2 => [i32::MIN, i32::MAX][random.below(2) as usize],
        _ => random.bits() as i32,
    })
}

#[test]
fn wide_lanes_give_the_bits_of_the_scalar_lane() {
    let Some(wide) = Wide::detect() else { return };
    let mut random = Random::keyed([1]);
    let bytes: Vec<u8> = (0..61).collect();
    for _ in 0..2_000 {
        let (a, b) = (sample(&mut random), sample(&mut random));
        let results = operations(wide, &a, &b, &bytes).map(Ints::to_array);
        for lane in 0..Wide::LANES {
            let expected = operations(Scalar, &a[lane..], &b[lane..], &bytes).map(Ints::sum);
            assert_eq!(results.map(|result| result[lane]), expected);
        }
        let sum = a[..Wide::LANES]
            .iter()
            .fold(0i32, |sum, value| sum.wrapping_add(*value));
        assert_eq!(wide.load(&a, 0).sum(), sum);
    }
}

#[test]
fn a_list_keeps_the_chosen_lanes_in_order() {
    let Some(wide) = Wide::detect() else { return };
    let (mut list, mut expected) = (List::<1>::default(), Vec::new());
    for bits in 0..1 << Wide::LANES {
        let keep = wide.ints(bits).has_bit(wide.count_from(0));
        list.append(Wide::LANES)
            .push_lanes(keep, [wide.count_from(bits as usize)]);
        expected.extend(set_lanes(bits as u32).map(|lane| bits + lane as i32));
    }
    assert_eq!(list.column(0), expected);
}
