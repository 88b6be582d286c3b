//! Angles as sixteen bits of a turn, with trigonometry that is the same on every platform.

use glam::{I16Vec2, Vec2};

use crate::simd::{Ints, Scalar, ShortVectors, Shorts, Simd, Vectors};

/// A full turn. 0 is +x, and a quarter turn is +y.
pub const TURN: i32 = 1 << 16;
/// Radians in one step of an angle.
pub const RADIANS_PER_STEP: f32 = std::f32::consts::TAU / TURN as f32;

/// The angle nearest to a finite number of degrees.
pub fn from_degrees(degrees: f64) -> u16 {
    (degrees.rem_euclid(360.0) / 360.0 * f64::from(TURN)).round() as u32 as u16
}

/// An angle in degrees, in `0.0..360.0`.
#[inline]
pub fn to_degrees(angle: u16) -> f32 {
    f32::from(angle) * (360.0 / TURN as f32)
}

/// The unit vector of each angle: Taylor series about the nearest axis, so the axes are exact.
#[inline(always)]
pub fn directions<S: Simd>(angle: Ints<S>) -> Vectors<S> {
    let axis = (angle + TURN / 8) >> 14;
    let x = (angle - (axis << 14)).to_floats() * RADIANS_PER_STEP;
    let xx = x * x;
    let sin = (((xx * (-1.0 / 5040.0) + 1.0 / 120.0) * xx - 1.0 / 6.0) * xx + 1.0) * x;
    let cos = (((xx * (1.0 / 40320.0) - 1.0 / 720.0) * xx + 1.0 / 24.0) * xx - 0.5) * xx + 1.0;
    let (vertical, backward) = (axis.has_bit(0), axis.has_bit(1));
    Vectors::new(
        vertical
            .select_floats(sin, cos)
            .negate_if(vertical ^ backward),
        vertical.select_floats(cos, sin).negate_if(backward),
    )
}

/// The angle of each unit vector, whose length is counted in 32,768ths, to within two steps.
#[inline(always)]
pub fn angles<S: Simd>(unit: ShortVectors<S>) -> Shorts<S> {
    // This is the sine of the angle from the diagonal, times the root of 2. A minimax polynomial
    // gives that angle, in steps.
    let u = unit.y.abs() - unit.x.abs();
    let uu = u.scale(u);
    let steps = (((uu.scale(113) + 68).scale(uu) + 638).scale(uu) + 7_373).scale(u);
    let quadrant = steps + (TURN / 8) as i16;
    let left = unit.x.lt(0);
    let half = quadrant
        .negate_if(left)
        .wrapping_add(u.splat(i16::MIN).only(left));
    half.negate_if(unit.y.lt(0))
}

/// The parts of a unit vector, in 32,768ths.
pub const UNIT: f32 = i16::MAX as f32;

/// [`directions`] for one angle.
#[inline]
pub fn direction(angle: u16) -> Vec2 {
    let way = directions(Scalar.ints(angle.into()));
    Vec2::new(way.x.value(), way.y.value())
}

/// The angle of one vector, or 0 if it has no length.
#[inline]
pub fn angle(way: Vec2) -> u16 {
    let unit = if way == Vec2::ZERO {
        Vec2::X * UNIT
    } else {
        way * (UNIT / way.length())
    };
    angle_of_unit(unit.as_i16vec2())
}

/// [`angles`] for one vector.
#[inline]
pub fn angle_of_unit(unit: I16Vec2) -> u16 {
    let [x, y] = unit
        .to_array()
        .map(|part| Shorts::new([Scalar.ints(part.into()); 2]));
    angles(ShortVectors::new(x, y)).zip(0)[0].sum() as u16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_angle_matches_true_trigonometry_both_ways() {
        for steps in 0..=u16::MAX {
            let (sin, cos) = (f64::from(steps) / f64::from(TURN) * std::f64::consts::TAU).sin_cos();
            let exact = Vec2::new(cos as f32, sin as f32);
            assert!(direction(steps).abs_diff_eq(exact, 5e-7), "{steps}");
            let error = angle(exact * 65_536.0).wrapping_sub(steps) as i16;
            assert!(error.abs() <= 2, "{steps} is off by {error}");
        }
    }
}
