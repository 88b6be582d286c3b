//! Lanes of 16 bits. A vector holds twice as many of them as of [`Ints`].
//!
//! They are made from two vectors of [`Ints`], and turn back into two. Their order in between is
//! the instruction set's own, so they are only ever combined lane by lane.

use std::ops::{Add, BitAnd, BitOr, Mul, Neg, Sub};

use super::lanes::Operand;
use super::{Floats, Ints, Simd};

/// An `i16` a lane. `+` and `-` saturate.
#[derive(Clone, Copy)]
pub struct Shorts<S: Simd>(pub Ints<S>);

/// A `bool` for each lane of 16 bits.
#[derive(Clone, Copy)]
pub struct ShortMask<S: Simd>(Ints<S>);

impl<S: Simd> Operand<S, Shorts<S>> for i16 {
    #[inline(always)]
    fn lanes(self, simd: S) -> Shorts<S> {
        Shorts(simd.ints((u32::from(self as u16) * 0x1_0001) as i32))
    }
}

impl<S: Simd> Operand<S, Shorts<S>> for Shorts<S> {
    #[inline(always)]
    fn lanes(self, _: S) -> Self {
        self
    }
}

macro_rules! methods {
    ($($(#[$doc:meta])* $vis:vis $method:ident = $operation:ident -> $result:ident;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        $vis fn $method(self, other: impl Operand<S, Self>) -> $result<S> {
            let simd = self.0.1;
            $result(Ints(simd.$operation(self.0.0, other.lanes(simd).0.0), simd))
        }
    )*};
}

impl<S: Simd> Shorts<S> {
    methods! {
        pub wrapping_add = add_halves -> Shorts;
        pub wrapping_sub = sub_halves -> Shorts;
        pub wrapping_mul = mul_halves -> Shorts;
        saturating_add = saturating_add_halves -> Shorts;
        saturating_sub = saturating_sub_halves -> Shorts;
        /// The lane twin of [`scale`](super::scale). The two must not both be `i16::MIN`.
        pub scale = scale_halves -> Shorts;
        pub min = min_halves -> Shorts;
        pub max = max_halves -> Shorts;
        pub lt = less_halves -> ShortMask;
        pub eq = equal_halves -> ShortMask;
    }

    /// `value` in every lane of a vector like this one.
    #[inline(always)]
    pub fn splat(self, value: i16) -> Self {
        value.lanes(self.0.1)
    }

    /// Saturates two vectors' lanes.
    #[inline(always)]
    pub fn new([a, b]: [Ints<S>; 2]) -> Self {
        Self(Ints(a.1.narrow(a.0, b.0), a.1))
    }

    /// Rounds toward zero, and saturates. Each must fit an `i32`.
    #[inline(always)]
    pub fn from_floats([a, b]: [Floats<S>; 2]) -> Self {
        Self::new([a.truncate(), b.truncate()])
    }

    /// The two vectors again, with these in the low halves of the lanes and `high` above them.
    #[inline(always)]
    pub fn zip(self, high: impl Operand<S, Self>) -> [Ints<S>; 2] {
        let simd = self.0.1;
        let [a, b] = simd.zip(self.0.0, high.lanes(simd).0.0);
        [Ints(a, simd), Ints(b, simd)]
    }

    #[inline(always)]
    pub fn to_floats(self) -> [Floats<S>; 2] {
        let [a, b] = self.zip(self);
        [(a >> 16).to_floats(), (b >> 16).to_floats()]
    }

    #[inline(always)]
    pub fn gt(self, other: impl Operand<S, Self>) -> ShortMask<S> {
        other.lanes(self.0.1).lt(self)
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        self.max(-self)
    }

    /// Within `most` either way.
    #[inline(always)]
    pub fn within(self, most: Self) -> Self {
        self.min(most).max(-most)
    }

    /// These lanes where `mask` holds, and zero elsewhere.
    #[inline(always)]
    pub fn only(self, mask: ShortMask<S>) -> Self {
        Self(self.0 & mask.0)
    }

    /// These lanes, negated where `mask` holds. It wraps round.
    #[inline(always)]
    pub fn negate_if(self, mask: ShortMask<S>) -> Self {
        Self(self.0 ^ mask.0).wrapping_sub(Self(mask.0))
    }
}

impl<S: Simd> ShortMask<S> {
    #[inline(always)]
    pub fn select(
        self,
        yes: impl Operand<S, Shorts<S>>,
        no: impl Operand<S, Shorts<S>>,
    ) -> Shorts<S> {
        let (yes, no) = (yes.lanes(self.0.1).0, no.lanes(self.0.1).0);
        Shorts(no ^ ((yes ^ no) & self.0))
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        (self.0 | (self.0 << 16)).is_negative().any()
    }
}

/// A 2D vector for each lane of 16 bits.
#[derive(Clone, Copy)]
pub struct ShortVectors<S: Simd> {
    pub x: Shorts<S>,
    pub y: Shorts<S>,
}

impl<S: Simd> ShortVectors<S> {
    #[inline(always)]
    pub fn new(x: Shorts<S>, y: Shorts<S>) -> Self {
        Self { x, y }
    }

    /// From x in the low half of each lane, and y in the high.
    #[inline(always)]
    pub fn from_halves([a, b]: [Ints<S>; 2]) -> Self {
        Self::new(
            Shorts::new([a.low_half(), b.low_half()]),
            Shorts::new([a >> 16, b >> 16]),
        )
    }

    #[inline(always)]
    pub fn to_halves(self) -> [Ints<S>; 2] {
        self.x.zip(self.y)
    }

    /// How far each goes along a unit vector, whose length is counted in 32,768ths.
    #[inline(always)]
    pub fn along(self, unit: Self) -> Shorts<S> {
        self.x.scale(unit.x) + self.y.scale(unit.y)
    }

    /// A quarter turn from +x toward +y.
    #[inline(always)]
    pub fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    #[inline(always)]
    pub fn length_squared(self) -> [Floats<S>; 2] {
        // The square would overflow if both were the least number.
        let [a, b] = self.x.max(-i16::MAX).zip(self.y);
        [a.dot_halves(a).to_floats(), b.dot_halves(b).to_floats()]
    }

    #[inline(always)]
    pub fn negate_if(self, mask: ShortMask<S>) -> Self {
        Self::new(self.x.negate_if(mask), self.y.negate_if(mask))
    }

    #[inline(always)]
    pub fn select(mask: ShortMask<S>, yes: Self, no: Self) -> Self {
        Self::new(mask.select(yes.x, no.x), mask.select(yes.y, no.y))
    }
}

macro_rules! operators {
    ($($type:ident: $operator:ident $method:ident($a:ident, $b:ident: $other:ty) = $body:expr;)*) => {$(
        impl<S: Simd> $operator<$other> for $type<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, $b: $other) -> Self {
                let $a = self;
                $body
            }
        }
    )*};
}

operators! {
    Shorts: Add add(a, b: Self) = a.saturating_add(b);
    Shorts: Add add(a, b: i16) = a.saturating_add(b);
    Shorts: Sub sub(a, b: Self) = a.saturating_sub(b);
    ShortMask: BitAnd bitand(a, b: Self) = Self(a.0 & b.0);
    ShortMask: BitOr bitor(a, b: Self) = Self(a.0 | b.0);
    ShortVectors: Add add(a, b: Self) = Self::new(a.x + b.x, a.y + b.y);
    ShortVectors: Sub sub(a, b: Self) = Self::new(a.x - b.x, a.y - b.y);
    ShortVectors: Mul mul(a, share: Shorts<S>) = Self::new(a.x.scale(share), a.y.scale(share));
}

impl<S: Simd> Neg for Shorts<S> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        self.splat(0) - self
    }
}
