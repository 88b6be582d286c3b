//! Lanes of integers, floats and truth values, with the operators of plain numbers.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};

use fixedbitset::FixedBitSet;

use super::{MAX_LANES, Simd};

/// An `i32` a lane. Arithmetic wraps.
#[derive(Clone, Copy)]
pub struct Ints<S: Simd>(pub(super) S::Int, pub S);

/// An `f32` a lane.
#[derive(Clone, Copy)]
pub struct Floats<S: Simd>(S::Float, pub S);

/// A `bool` a lane.
#[derive(Clone, Copy)]
pub struct Mask<S: Simd>(S::Mask, S);

/// What may stand where lanes of type `L` are wanted: the lanes, or one number for all of them.
pub trait Operand<S, L> {
    fn lanes(self, simd: S) -> L;
}

macro_rules! operands {
    ($($from:ty => $lanes:ident, |$value:ident, $simd:pat_param| $body:expr;)*) => {$(
        impl<S: Simd> Operand<S, $lanes<S>> for $from {
            #[inline(always)]
            fn lanes(self, $simd: S) -> $lanes<S> {
                let $value = self;
                $body
            }
        }
    )*};
}

operands! {
    i32 => Ints, |value, simd| simd.ints(value);
    f32 => Floats, |value, simd| simd.floats(value);
    Ints<S> => Ints, |lanes, _| lanes;
    Floats<S> => Floats, |lanes, _| lanes;
    Mask<S> => Mask, |lanes, _| lanes;
}

macro_rules! operators {
    ($lanes:ident: $($operator:ident $method:ident = $operation:ident),*) => {$(
        impl<S: Simd, R: Operand<S, Self>> $operator<R> for $lanes<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: R) -> Self {
                Self(self.1.$operation(self.0, other.lanes(self.1).0), self.1)
            }
        }
    )*};
}

operators!(Ints: Add add = add, Sub sub = sub, Mul mul = mul);
operators!(Ints: BitAnd bitand = and, BitOr bitor = or, BitXor bitxor = xor);
operators!(Floats: Add add = float_add, Sub sub = float_sub);
operators!(Floats: Mul mul = float_mul, Div div = float_div);
operators!(Mask: BitAnd bitand = mask_and, BitOr bitor = mask_or, BitXor bitxor = mask_xor);

/// A shift by one number is told from a shift by lanes, which can cost far more.
macro_rules! shifts {
    ($($operator:ident $method:ident = $each:ident, $all:ident;)*) => {$(
        impl<S: Simd> $operator for Ints<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, counts: Self) -> Self {
                Self(self.1.$each(self.0, counts.0), self.1)
            }
        }

        impl<S: Simd> $operator<i32> for Ints<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, count: i32) -> Self {
                Self(self.1.$all(self.0, count), self.1)
            }
        }
    )*};
}

shifts! {
    Shl shl = shift_left, shift_all_left;
    Shr shr = shift_right, shift_all_right;
}

/// The methods that integers and floats have in common.
macro_rules! ordered {
    ($lanes:ident: $less:ident, $min:ident, $max:ident) => {
        impl<S: Simd> $lanes<S> {
            #[inline(always)]
            pub fn lt(self, other: impl Operand<S, Self>) -> Mask<S> {
                Mask(self.1.$less(self.0, other.lanes(self.1).0), self.1)
            }

            #[inline(always)]
            pub fn gt(self, other: impl Operand<S, Self>) -> Mask<S> {
                other.lanes(self.1).lt(self)
            }

            #[inline(always)]
            pub fn min(self, other: impl Operand<S, Self>) -> Self {
                Self(self.1.$min(self.0, other.lanes(self.1).0), self.1)
            }

            #[inline(always)]
            pub fn max(self, other: impl Operand<S, Self>) -> Self {
                Self(self.1.$max(self.0, other.lanes(self.1).0), self.1)
            }
        }
    };
}

ordered!(Ints: less, min, max);
ordered!(Floats: float_less, float_min, float_max);

impl<S: Simd> Ints<S> {
    #[inline(always)]
    pub fn eq(self, other: impl Operand<S, Self>) -> Mask<S> {
        Mask(self.1.equal(self.0, other.lanes(self.1).0), self.1)
    }

    /// Whether bit number `index % 32` is set.
    #[inline(always)]
    pub fn has_bit(self, index: impl Operand<S, Self>) -> Mask<S> {
        (self << ((index.lanes(self.1) ^ 31) & 31)).is_negative()
    }

    #[inline(always)]
    pub fn is_negative(self) -> Mask<S> {
        Mask(self.1.negative(self.0), self.1)
    }

    /// The number of the highest bit that is set, which is the exponent of a float. Past 24 bits,
    /// rounding may add one. A negative number counts by its magnitude.
    #[inline(always)]
    pub fn highest_bit(self) -> Self {
        ((self.to_floats().as_bits() >> 23) & 0xff) - 127
    }

    /// The number of the lowest bit that is set.
    #[inline(always)]
    pub fn lowest_bit(self) -> Self {
        (self & -self).highest_bit()
    }

    /// Clears the lowest bit of each lane, while any has one. Gives its number, and which lanes had one.
    #[inline(always)]
    pub fn take_lowest_bit(&mut self) -> Option<(Self, Mask<S>)> {
        let (bits, has_one) = (*self, !self.eq(0));
        *self = bits & (bits - 1);
        has_one.any().then_some((bits.lowest_bit(), has_one))
    }

    /// The low 16 bits, as a signed number.
    #[inline(always)]
    pub fn low_half(self) -> Self {
        (self << 16) >> 16
    }

    /// The low 16 bits of these lanes, with those of `high` above them.
    #[inline(always)]
    pub fn with_high_half(self, high: Self) -> Self {
        (self & 0xffff) | (high << 16)
    }

    /// Subtracts each half by itself. Both wrap round.
    #[inline(always)]
    pub fn sub_halves(self, other: Self) -> Self {
        Self(self.1.sub_halves(self.0, other.0), self.1)
    }

    /// The dot product of two vectors whose x is in the low half and whose y is in the high.
    #[inline(always)]
    pub fn dot_halves(self, other: Self) -> Self {
        Self(self.1.dot_halves(self.0, other.0), self.1)
    }

    /// These lanes where `mask` holds, and zero elsewhere.
    #[inline(always)]
    pub fn only(self, mask: Mask<S>) -> Self {
        Self(self.1.zero_unless(mask.0, self.0), self.1)
    }

    #[inline(always)]
    pub fn sum(self) -> i32 {
        self.1.sum(self.0)
    }

    #[inline(always)]
    pub fn to_floats(self) -> Floats<S> {
        Floats(self.1.to_float(self.0), self.1)
    }

    /// The same bits, read as floats.
    #[inline(always)]
    pub fn as_floats(self) -> Floats<S> {
        Floats(self.1.bits_as_float(self.0), self.1)
    }

    /// `column[lane]` for each lane. An index out of range gives some value of the column.
    #[inline(always)]
    pub fn gather(self, column: &[i32]) -> Self {
        Self(
            self.1.read_at::<4>(bytemuck::cast_slice(column), self.0),
            self.1,
        )
    }

    /// Whether the set holds each lane. A lane beyond the set's length gives any answer.
    #[inline(always)]
    pub fn are_in(self, set: &FixedBitSet) -> Mask<S> {
        if set.is_empty() {
            return self.lt(i32::MIN);
        }
        (self >> 5)
            .gather(bytemuck::cast_slice(set.as_slice()))
            .has_bit(self)
    }

    /// The four bytes at each lane's offset, which need not be aligned.
    #[inline(always)]
    pub fn gather_bytes(self, bytes: &[u8]) -> Self {
        Self(self.1.read_at::<1>(bytes, self.0), self.1)
    }

    /// `values[lane % 8]` for each lane: a gather that needs no memory.
    #[inline(always)]
    pub fn pick(self, values: &[i32; 8]) -> Self {
        Self(self.1.pick(values, self.0), self.1)
    }

    #[inline(always)]
    pub fn store(self, column: &mut [i32], start: usize) {
        assert!(start < column.len().saturating_sub(S::LANES - 1));
        // SAFETY: the assertion covers both ends of the range, in one test where slicing takes two.
        let values = unsafe { column.get_unchecked_mut(start..start + S::LANES) };
        self.1.write(self.0, values);
    }

    /// Stores the lanes where `keep` holds from `start` on, and anything in the rest of a vector.
    #[inline(always)]
    pub fn store_packed(self, keep: Mask<S>, column: &mut [i32], start: usize) {
        (self.1).write_packed(self.0, keep.bits(), &mut column[start..][..S::LANES]);
    }

    /// For each lane in turn, stores `first` plus its number in a whole vector of `column`, from the
    /// index that it holds. An index out of range goes to the last vector.
    #[inline(always)]
    pub fn store_counts_at(self, column: &mut [i32], first: i32) {
        let last = column.len().wrapping_sub(S::LANES);
        assert!(last <= i32::MAX as usize);
        let starts = self.max(0).min(last as i32).to_array();
        // Through memory, the lanes take one instruction each to read.
        let mut count = self.1.ints(first);
        for &start in &std::hint::black_box(&starts)[..S::LANES] {
            let start = start as u32 as usize;
            // SAFETY: each start has been clamped to `0..=last`.
            self.1.write(count.0, unsafe {
                column.get_unchecked_mut(start..start + S::LANES)
            });
            count = count + 1;
        }
    }

    /// The lanes, followed by zeros.
    #[inline(always)]
    pub fn to_array(self) -> [i32; MAX_LANES] {
        let mut values = [0; MAX_LANES];
        self.store(&mut values, 0);
        values
    }
}

impl<S: Simd> Floats<S> {
    #[inline(always)]
    pub fn le(self, other: impl Operand<S, Self>) -> Mask<S> {
        let other = other.lanes(self.1);
        Mask(self.1.float_at_most(self.0, other.0), self.1)
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        (self.as_bits() & i32::MAX).as_floats()
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(self.1.sqrt(self.0), self.1)
    }

    /// These lanes where `mask` holds, and zero elsewhere.
    #[inline(always)]
    pub fn only(self, mask: Mask<S>) -> Self {
        self.as_bits().only(mask).as_floats()
    }

    /// These lanes, negated where `mask` holds.
    #[inline(always)]
    pub fn negate_if(self, mask: Mask<S>) -> Self {
        (self.as_bits() ^ self.1.ints(i32::MIN).only(mask)).as_floats()
    }

    /// Rounds toward zero.
    #[inline(always)]
    pub fn truncate(self) -> Ints<S> {
        Ints(self.1.truncate(self.0), self.1)
    }

    #[inline(always)]
    pub fn as_bits(self) -> Ints<S> {
        Ints(self.1.float_as_bits(self.0), self.1)
    }
}

impl<S: Simd> Mask<S> {
    /// One bit a lane.
    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.1.bits(self.0)
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.bits() != 0
    }

    #[inline(always)]
    pub fn all(self) -> bool {
        self.bits() == (1 << S::LANES) - 1
    }

    /// `yes` where this holds, and `no` elsewhere.
    #[inline(always)]
    pub fn select_ints(
        self,
        yes: impl Operand<S, Ints<S>>,
        no: impl Operand<S, Ints<S>>,
    ) -> Ints<S> {
        let simd = self.1;
        Ints(
            simd.select(self.0, yes.lanes(simd).0, no.lanes(simd).0),
            simd,
        )
    }

    /// `yes` where this holds, and `no` elsewhere.
    #[inline(always)]
    pub fn select_floats(
        self,
        yes: impl Operand<S, Floats<S>>,
        no: impl Operand<S, Floats<S>>,
    ) -> Floats<S> {
        let (yes, no) = (yes.lanes(self.1), no.lanes(self.1));
        self.select_ints(yes.as_bits(), no.as_bits()).as_floats()
    }
}

impl<S: Simd> Not for Mask<S> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(self.1.mask_not(self.0), self.1)
    }
}

impl<S: Simd> Neg for Ints<S> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        self.1.ints(0) - self
    }
}

impl<S: Simd> Neg for Floats<S> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        (self.as_bits() ^ i32::MIN).as_floats()
    }
}
