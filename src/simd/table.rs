//! A value for each kind, looked up a lane at a time.

use super::{Floats, Ints, Simd};

/// A short table fits a register, and is looked up with a shuffle instead of a gather.
#[derive(Clone, Debug)]
pub enum Table {
    Four([i32; 4]),
    Eight([i32; 8]),
    Many(Vec<i32>),
}

impl Table {
    pub fn of_ints(values: impl IntoIterator<Item = i32>) -> Self {
        let all: Vec<i32> = values.into_iter().collect();
        let entry = |index: usize| all.get(index).copied().unwrap_or(0);
        match all.len() {
            0..=4 => Self::Four(std::array::from_fn(entry)),
            5..=8 => Self::Eight(std::array::from_fn(entry)),
            _ => Self::Many(all),
        }
    }

    pub fn of_floats(values: impl IntoIterator<Item = f32>) -> Self {
        Self::of_ints(values.into_iter().map(|value| value.to_bits() as i32))
    }

    #[inline(always)]
    pub fn ints<S: Simd>(&self, index: Ints<S>) -> Ints<S> {
        match self {
            Self::Four(values) => index.pick_of_four(values),
            Self::Eight(values) => index.pick(values),
            Self::Many(values) => index.gather(values),
        }
    }

    #[inline(always)]
    pub fn floats<S: Simd>(&self, index: Ints<S>) -> Floats<S> {
        self.ints(index).as_floats()
    }
}
