//! Every wide operation against the scalar lane.

use super::*;
use crate::base::Random;

const RESULTS: usize = 42;

/// Each lane-wise operation on one vector of `a` and `b`.
#[inline(always)]
fn operations<S: Simd>(simd: S, a: &[i32], b: &[i32], bytes: &[u8]) -> [Ints<S>; RESULTS] {
    let (a, b) = (simd.load(a, 0), simd.load(b, 0));
    let (x, y) = (a.to_floats() / 7.0, (b | 1).to_floats() / 3.0);
    let (c, d) = (Shorts::new([a, b]), ShortVectors::from_halves([b, a]).y);
    [
        (c + d).zip(c - d)[0],
        (c + d).zip(c - d)[1],
        c.wrapping_add(d).zip(c.wrapping_sub(d))[0],
        c.wrapping_mul(d).zip(c.scale(d.max(-i16::MAX)))[1],
        c.min(d).zip(c.abs())[0],
        c.lt(d).select(c, 7).zip(c.only(c.eq(d)))[1],
        c.negate_if(c.gt(d)).zip(0)[0],
        c.to_floats()[1].as_bits(),
        ShortVectors::new(c, d).length_squared()[0].as_bits(),
        a.is_negative().select_ints(a, b),
        a + b,
        a - b,
        a * b,
        a.sub_halves(b),
        a.dot_halves(b),
        a.gather(&[2, 7, 1, 8, 28]),
        a & b,
        a | b,
        a ^ b,
        a.min(b),
        a.max(b),
        a << (b & 31),
        a >> (b & 31),
        a.eq(b).select_ints(a, -b),
        a.lt(b).select_ints(1, 2),
        a.only(a.lt(b) & !a.eq(0)),
        b.only(a.lt(b) | a.eq(0)),
        b.only(a.lt(b) ^ a.gt(0)),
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

dispatch! {
    fn check_operations() = check_operations_in_lanes
}

#[inline(always)]
fn check_operations_in_lanes<S: Simd>(simd: S) {
    let mut random = Random::keyed([1]);
    let bytes: Vec<u8> = (0..61).collect();
    for _ in 0..2_000 {
        let (a, b) = (sample(&mut random), sample(&mut random));
        let results = operations(simd, &a, &b, &bytes).map(Ints::to_array);
        for lane in 0..S::LANES {
            let expected = operations(Scalar, &a[lane..], &b[lane..], &bytes).map(Ints::sum);
            assert_eq!(results.map(|result| result[lane]), expected);
        }
        let sum = a[..S::LANES].iter().copied().fold(0, i32::wrapping_add);
        assert_eq!(simd.load(&a, 0).sum(), sum);
    }
}

work_list! {
    Numbers of Number { value }
}

dispatch! {
    fn check_list() = check_list_in_lanes
}

#[inline(always)]
fn check_list_in_lanes<S: Simd>(simd: S) {
    let mut list = Numbers::default();
    for bits in 0..1 << S::LANES {
        let mut expected = Vec::new();
        let keep = simd.ints(bits).has_bit(simd.count_from(0));
        let value = simd.count_from(bits as usize);
        let mut tail = list.refill();
        tail.push_lanes(keep, Number { value });
        tail.push_numbers(simd, keep.bits(), bits as usize);
        for _ in 0..2 {
            expected.extend(set_lanes(bits as u32).map(|lane| bits + lane as i32));
        }
        drop(tail);
        assert_eq!(list.columns().value, expected);
    }
}

#[test]
fn wide_lanes_give_the_bits_of_the_scalar_lane() {
    Isa::wide().for_each(check_operations);
}

#[test]
fn a_list_keeps_the_chosen_lanes_in_order() {
    Isa::wide().for_each(check_list);
}

/// Without a native instruction set the other tests would pass, having tried none.
#[test]
fn this_cpu_has_an_instruction_set_to_test() {
    let is_excused = std::env::var_os("HORDEKEEP_NO_SIMD").is_some();
    assert!(
        is_excused || Isa::best().set() != InstructionSet::Scalar,
        "no SIMD back end was tested on this CPU; set HORDEKEEP_NO_SIMD=1 to accept that"
    );
}
