//! Packs a value into a fixed number of bits.
//!
//! The fast engine keeps each monster's memory in this form, and a snapshot stores each monster in
//! it. Once the calls are inlined every offset is a constant, so packing is a few shifts.

use super::{Handle, MonsterId, PlayerId, Target, TargetKey};

/// A type that always takes [`BITS`](Self::BITS) bits. [`packed!`] implements it.
pub trait Packed: Sized {
    const BITS: usize;

    /// Sets the bits from `start` on, which must all be clear.
    fn pack(&self, words: &mut [u64], start: usize);

    /// `None` if the bits name no variant of an enum.
    fn unpack(words: &[u64], start: usize) -> Option<Self>;

    /// Whether a value that was read from a file is safe to compute with.
    #[inline(always)]
    fn is_sound(&self) -> bool {
        true
    }
}

/// How many bits name the variant of an enum.
pub const TAG_BITS: usize = 5;

#[inline(always)]
pub fn put_bits(words: &mut [u64], start: usize, count: usize, value: u64) {
    let (word, shift) = (start / 64, start % 64);
    words[word] |= value << shift;
    if shift + count > 64 {
        words[word + 1] |= value >> (64 - shift);
    }
}

#[inline(always)]
pub fn get_bits(words: &[u64], start: usize, count: usize) -> u64 {
    let (word, shift) = (start / 64, start % 64);
    let mut value = words[word] >> shift;
    if shift + count > 64 {
        value |= words[word + 1] << (64 - shift);
    }
    value & u64::MAX >> (64 - count)
}

/// The size of the field that a function picks.
pub const fn bits_of_field<S, T: Packed>(_: fn(&S) -> &T) -> usize {
    T::BITS
}

/// The size of what a variant holds.
pub const fn bits_of_variant<E, T: Packed>(_: fn(T) -> E) -> usize {
    T::BITS
}

/// Implements [`Packed`] for a struct or an enum, from the names of all its fields or variants.
///
/// Snapshots hold them in the order of the list, so a new one goes last. A field that an older
/// snapshot lacks is read as zeros. Fields after `except` are not packed, and unpack as given.
macro_rules! packed {
    (struct $Name:ident { $($field:ident)+ } $(except { $($other:ident: $value:expr),+ $(,)? })?) => {
        #[allow(unused_assignments)]
        impl $crate::base::Packed for $Name {
            const BITS: usize = 0 $(+ $crate::base::packed::bits_of_field(|it: &Self| &it.$field))+;

            #[inline(always)]
            fn pack(&self, words: &mut [u64], mut start: usize) {
                $(
                    $crate::base::Packed::pack(&self.$field, words, start);
                    start += const { $crate::base::packed::bits_of_field(|it: &Self| &it.$field) };
                )+
            }

            #[inline(always)]
            fn unpack(words: &[u64], mut start: usize) -> Option<Self> {
                $(
                    let $field = $crate::base::Packed::unpack(words, start)?;
                    start += const { $crate::base::packed::bits_of_field(|it: &Self| &it.$field) };
                )+
                Some(Self { $($field,)+ $($($other: $value),+)? })
            }

            #[inline(always)]
            fn is_sound(&self) -> bool {
                $($crate::base::Packed::is_sound(&self.$field))&+
            }
        }
    };
    (enum $Name:ident { $($Variant:ident $(($value:ident))?)+ }) => {
        const _: () = {
            use $crate::base::Packed;
            use $crate::base::packed::{TAG_BITS, get_bits, put_bits};

            enum Tag { $($Variant),+ }
            $(assert!((Tag::$Variant as u64) < 1 << TAG_BITS);)+

            impl Packed for $Name {
                const BITS: usize = {
                    #[allow(unused_mut)]
                    let mut widest = 0;
                    $($(
                        let $value = $crate::base::packed::bits_of_variant(Self::$Variant);
                        if $value > widest {
                            widest = $value;
                        }
                    )?)+
                    TAG_BITS + widest
                };

                #[inline(always)]
                fn pack(&self, words: &mut [u64], start: usize) {
                    match self {
                        $(Self::$Variant $(($value))? => {
                            put_bits(words, start, TAG_BITS, Tag::$Variant as u64);
                            $($value.pack(words, start + TAG_BITS);)?
                        })+
                    }
                }

                #[inline(always)]
                fn unpack(words: &[u64], start: usize) -> Option<Self> {
                    let tag = get_bits(words, start, TAG_BITS);
                    $(if tag == Tag::$Variant as u64 {
                        $(let $value = Packed::unpack(words, start + TAG_BITS)?;)?
                        return Some(Self::$Variant $(($value))?);
                    })+
                    None
                }

                #[inline(always)]
                fn is_sound(&self) -> bool {
                    match self {
                        $(Self::$Variant $(($value))? => true $(& $value.is_sound())?),+
                    }
                }
            }
        };
    };
}
pub(crate) use packed;

/// Implements [`Packed`] for a number, by how it turns into bits and back.
macro_rules! packed_number {
    ($Type:ty, $count:expr, $to:expr, $from:expr $(, $is_sound:expr)?) => {
        impl Packed for $Type {
            const BITS: usize = $count;

            #[inline(always)]
            fn pack(&self, words: &mut [u64], start: usize) {
                put_bits(words, start, $count, $to(*self));
            }

            #[inline(always)]
            fn unpack(words: &[u64], start: usize) -> Option<Self> {
                Some($from(get_bits(words, start, $count)))
            }

            $(#[inline(always)]
            fn is_sound(&self) -> bool {
                $is_sound(*self)
            })?
        }
    };
}

packed_number!(bool, 1, u64::from, |bits| bits == 1);
packed_number!(u8, 8, u64::from, |bits| bits as u8);
packed_number!(u16, 16, u64::from, |bits| bits as u16);
packed_number!(u32, 32, u64::from, |bits| bits as u32);
packed_number!(i16, 16, |n| u64::from(n as u16), |bits| bits as i16);
packed_number!(Handle, 64, Handle::to_bits, Handle::from_bits);
packed_number!(
    f32,
    32,
    |n: f32| u64::from(n.to_bits()),
    |bits| f32::from_bits(bits as u32),
    f32::is_finite
);
packed_number!(
    TargetKey,
    TargetKey::BITS as usize,
    |key: TargetKey| key.0 as u64,
    |bits| TargetKey(bits as i32)
);

packed_number!(
    PlayerId,
    64,
    |id: PlayerId| id.0.to_bits(),
    |bits| PlayerId(Handle::from_bits(bits))
);
packed_number!(MonsterId, 64, |id: MonsterId| id.0.to_bits(), |bits| {
    MonsterId(Handle::from_bits(bits))
});
packed!(enum Target { Player(id) Monster(id) });

impl<T: Packed> Packed for Option<T> {
    const BITS: usize = 1 + T::BITS;

    #[inline(always)]
    fn pack(&self, words: &mut [u64], start: usize) {
        if let Some(value) = self {
            true.pack(words, start);
            value.pack(words, start + 1);
        }
    }

    #[inline(always)]
    fn unpack(words: &[u64], start: usize) -> Option<Self> {
        match bool::unpack(words, start)? {
            true => T::unpack(words, start + 1).map(Some),
            false => Some(None),
        }
    }

    #[inline(always)]
    fn is_sound(&self) -> bool {
        self.as_ref().is_none_or(T::is_sound)
    }
}

impl<A: Packed, B: Packed> Packed for (A, B) {
    const BITS: usize = A::BITS + B::BITS;

    #[inline(always)]
    fn pack(&self, words: &mut [u64], start: usize) {
        self.0.pack(words, start);
        self.1.pack(words, start + A::BITS);
    }

    #[inline(always)]
    fn unpack(words: &[u64], start: usize) -> Option<Self> {
        Some((A::unpack(words, start)?, B::unpack(words, start + A::BITS)?))
    }

    #[inline(always)]
    fn is_sound(&self) -> bool {
        self.0.is_sound() & self.1.is_sound()
    }
}

impl<T: Packed + Copy> Packed for [T; 2] {
    const BITS: usize = 2 * T::BITS;

    #[inline(always)]
    fn pack(&self, words: &mut [u64], start: usize) {
        (self[0], self[1]).pack(words, start);
    }

    #[inline(always)]
    fn unpack(words: &[u64], start: usize) -> Option<Self> {
        <(T, T)>::unpack(words, start).map(|(a, b)| [a, b])
    }

    #[inline(always)]
    fn is_sound(&self) -> bool {
        self[0].is_sound() & self[1].is_sound()
    }
}
