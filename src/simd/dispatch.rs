//! Chooses an instruction set at run time, and enters a kernel with it.

#[cfg(any(
    target_arch = "x86_64",
    target_arch = "aarch64",
    target_feature = "simd128"
))]
use super::Simd;
#[cfg(target_arch = "aarch64")]
use super::neon::Neon;
#[cfg(test)]
use super::plain::Plain;
#[cfg(target_feature = "simd128")]
use super::simd128::Simd128;
#[cfg(target_arch = "x86_64")]
use super::{avx2::Avx2, avx512::Avx512};

/// The instructions that the kernels are compiled for. All give the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InstructionSet {
    /// One lane, on any CPU.
    Scalar,
    /// Eight lanes, on x86-64.
    Avx2,
    /// Sixteen lanes, on x86-64.
    Avx512,
    /// Four lanes, on 64-bit Arm.
    Neon,
    /// Four lanes, in WebAssembly that is built with `-C target-feature=+simd128`.
    Simd128,
}

impl InstructionSet {
    /// The name that `--simd` and results use: `"off"`, `"avx2"`, `"avx512"`, `"neon"` or
    /// `"simd128"`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Scalar => "off",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
            Self::Simd128 => "simd128",
        }
    }

    /// Whether this build can use it on this CPU.
    pub fn is_available(self) -> bool {
        Isa::of(self).is_some()
    }
}

/// An instruction set, with the proof that this CPU has it.
#[derive(Clone, Copy, Debug)]
pub enum Isa {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
    #[cfg(target_feature = "simd128")]
    Simd128(Simd128),
    #[cfg(test)]
    Plain(Plain),
}

impl Isa {
    /// `None` if this CPU lacks it.
    pub fn of(set: InstructionSet) -> Option<Self> {
        match set {
            InstructionSet::Scalar => Some(Self::Scalar),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon => Neon::detect().map(Self::Neon),
            #[cfg(target_feature = "simd128")]
            InstructionSet::Simd128 => Simd128::detect().map(Self::Simd128),
            _ => None,
        }
    }

    /// The one that runs unless another is asked for: the widest.
    pub fn best() -> Self {
        use InstructionSet::{Avx2, Avx512, Neon, Simd128};
        let preferred = [Avx512, Avx2, Neon, Simd128];
        (preferred.into_iter().find_map(Self::of)).unwrap_or(Self::Scalar)
    }

    /// The best or, without `simd`, the scalar lane.
    pub fn choose(simd: bool) -> Self {
        if simd { Self::best() } else { Self::Scalar }
    }

    /// Each wide instruction set that this CPU has, and the plain arrays, which run anywhere.
    #[cfg(test)]
    pub fn wide() -> impl Iterator<Item = Self> {
        use InstructionSet::{Avx2, Avx512, Neon};
        let native = [Avx2, Avx512, Neon].into_iter().filter_map(Self::of);
        native.chain([Self::Plain(Plain)])
    }

    pub fn set(self) -> InstructionSet {
        match self {
            Self::Scalar => InstructionSet::Scalar,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => InstructionSet::Avx2,
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => InstructionSet::Avx512,
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => InstructionSet::Neon,
            #[cfg(target_feature = "simd128")]
            Self::Simd128(_) => InstructionSet::Simd128,
            #[cfg(test)]
            Self::Plain(_) => InstructionSet::Scalar,
        }
    }
}

/// Defines `fn name(isa: Isa, ..)`, which runs the generic `kernel(simd, ..)` on that instruction
/// set. The entry points are never inlined, so that a profile shows them under the caller's module.
macro_rules! dispatch {
    ($(#[$doc:meta])* $vis:vis fn $name:ident($($arg:ident: $type:ty),* $(,)?) $(-> $result:ty)? = $kernel:ident) => {
        $(#[$doc])*
        #[allow(unsafe_code)]
        $vis fn $name(isa: $crate::simd::Isa, $($arg: $type),*) $(-> $result)? {
            use $crate::simd::{Isa, Scalar, Simd};
            #[inline(never)]
            fn baseline(simd: impl Simd, $($arg: $type),*) $(-> $result)? {
                $kernel(simd, $($arg),*)
            }
            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
            #[inline(never)]
            fn avx2(simd: impl Simd, $($arg: $type),*) $(-> $result)? {
                $kernel(simd, $($arg),*)
            }
            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx2,bmi1,bmi2,popcnt")]
            #[inline(never)]
            fn avx512(simd: impl Simd, $($arg: $type),*) $(-> $result)? {
                $kernel(simd, $($arg),*)
            }
            match isa {
                Isa::Scalar => baseline(Scalar, $($arg),*),
                #[cfg(target_arch = "x86_64")]
                // SAFETY: an `Avx2` exists only once `detect` has found these features.
                Isa::Avx2(simd) => unsafe { avx2(simd, $($arg),*) },
                #[cfg(target_arch = "x86_64")]
                // SAFETY: likewise for an `Avx512`.
                Isa::Avx512(simd) => unsafe { avx512(simd, $($arg),*) },
                #[cfg(target_arch = "aarch64")]
                Isa::Neon(simd) => baseline(simd, $($arg),*),
                #[cfg(target_feature = "simd128")]
                Isa::Simd128(simd) => baseline(simd, $($arg),*),
                #[cfg(test)]
                Isa::Plain(simd) => baseline(simd, $($arg),*),
            }
        }
    };
}
pub(crate) use dispatch;
