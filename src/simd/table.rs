//! A value for each kind, looked up a lane at a time.

use super::{Floats, Ints, Shorts, Simd};

/// Up to eight entries fit a register, and are looked up with a shuffle instead of a gather.
#[derive(Clone, Debug)]
pub struct Table {
    first: [i32; 8],
    /// Every entry, or none if `first` holds them all.
    all: Vec<i32>,
}

impl Table {
    pub fn of_ints(values: impl IntoIterator<Item = i32>) -> Self {
        let mut all: Vec<i32> = values.into_iter().collect();
        let first = std::array::from_fn(|index| all.get(index).copied().unwrap_or(0));
        if all.len() <= first.len() {
            all = Vec::new();
        }
        Self { first, all }
    }

    pub fn of_floats(values: impl IntoIterator<Item = f32>) -> Self {
        Self::of_ints(values.into_iter().map(|value| value.to_bits() as i32))
    }

    #[inline(always)]
    pub fn ints<S: Simd>(&self, index: Ints<S>) -> Ints<S> {
        if self.all.is_empty() {
            index.pick(&self.first)
        } else {
            index.gather(&self.all)
        }
    }

    #[inline(always)]
    pub fn shorts<S: Simd>(&self, [a, b]: [Ints<S>; 2]) -> Shorts<S> {
        Shorts::new([self.ints(a), self.ints(b)])
    }

    #[inline(always)]
    pub fn floats<S: Simd>(&self, index: Ints<S>) -> Floats<S> {
        self.ints(index).as_floats()
    }
}
