//! A 2D vector a lane.

use std::ops::{Add, Mul, Sub};

use super::lanes::Operand;
use super::{Floats, Ints, Simd};

/// The lane twin of `glam::Vec2`, which rounds each operation in the same way.
#[derive(Clone, Copy)]
pub struct Vectors<S: Simd> {
    pub x: Floats<S>,
    pub y: Floats<S>,
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn new(x: Floats<S>, y: Floats<S>) -> Self {
        Self { x, y }
    }

    #[inline(always)]
    pub fn from_ints(x: Ints<S>, y: Ints<S>) -> Self {
        Self::new(x.to_floats(), y.to_floats())
    }

    /// From x in the low half of each lane, and y in the high.
    #[inline(always)]
    pub fn from_halves(halves: Ints<S>) -> Self {
        Self::from_ints(halves.low_half(), halves >> 16)
    }

    /// The way back, rounding toward zero. Each must fit 16 bits.
    #[inline(always)]
    pub fn to_halves(self) -> Ints<S> {
        self.x.truncate().with_high_half(self.y.truncate())
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Floats<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn length_squared(self) -> Floats<S> {
        self.dot(self)
    }

    #[inline(always)]
    pub fn length(self) -> Floats<S> {
        self.length_squared().sqrt()
    }

    /// A quarter turn from +x toward +y.
    #[inline(always)]
    pub fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// The direction and the length. A vector shorter than 1 is its own direction, so none is NaN.
    #[inline(always)]
    pub fn split(self) -> (Self, Floats<S>) {
        let length = self.length();
        (self * (self.x.1.floats(1.0) / length.max(1.0)), length)
    }

    /// How many times its length goes into `limit`.
    #[inline(always)]
    pub fn room(self, limit: Floats<S>) -> Floats<S> {
        limit / self.length().max(1.0)
    }

    /// Shortened to `limit`, if it is longer.
    #[inline(always)]
    pub fn at_most(self, limit: Floats<S>) -> Self {
        self * self.room(limit).min(1.0)
    }
}

impl<S: Simd> Add for Vectors<S> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl<S: Simd> Sub for Vectors<S> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl<S: Simd, R: Operand<S, Floats<S>>> Mul<R> for Vectors<S> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: R) -> Self {
        let factor = factor.lanes(self.x.1);
        Self::new(self.x * factor, self.y * factor)
    }
}
