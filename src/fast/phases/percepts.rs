//! What each monster of a block senses: written by `sight` and `smell`, and read by `decide`.

use crate::base::TargetKey;
use crate::fast::store::Column;
use crate::grid::Point;
use crate::model::{Percept, Sense};
use crate::simd::{Ints, Simd};

#[derive(Default)]
pub struct Percepts {
    /// The sense above the target's key, or 0 for nothing. Only then are `x` and `y` stale.
    pub what: Column,
    pub x: Column,
    pub y: Column,
}

impl Percepts {
    /// The bits of `what` that hold the target.
    pub const TARGET: i32 = (1 << TargetKey::BITS) - 1;

    /// The `what` of each lane's sense and target.
    #[inline(always)]
    pub fn pack<S: Simd>(senses: Ints<S>, targets: Ints<S>) -> Ints<S> {
        ((senses << TargetKey::BITS) | targets).only(senses.gt(Sense::Nothing as i32))
    }

    #[inline(always)]
    pub fn set(&mut self, index: i32, percept: Percept) {
        self.what[index] = (percept.sense as i32) << TargetKey::BITS | percept.target.0;
        (self.x[index], self.y[index]) = (percept.at.x, percept.at.y);
    }

    #[inline(always)]
    pub fn get(&self, index: i32) -> Option<Percept> {
        let what = self.what[index];
        (what != 0).then(|| Percept {
            sense: Sense::ALL[(what >> TargetKey::BITS) as usize],
            target: TargetKey(what & Self::TARGET),
            at: Point::new(self.x[index], self.y[index]),
        })
    }
}
