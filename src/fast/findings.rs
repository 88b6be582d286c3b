//! The columns that carry what one phase, or one pass, has found to the next.

use std::ops::Range;

use super::{CHUNK, chunks};
use crate::base::TargetKey;
use crate::fast::store::{Column, Rows};
use crate::grid::Point;
use crate::model::{Percept, Sense};
use crate::simd::{Ints, MAX_LANES, Simd, Vectors, same_length_mut};

/// Three columns that carry one phase's findings to the next: first the percepts, later the pushes.
/// They have no padding in front.
#[derive(Clone)]
pub struct Findings([Column; 3]);

impl Default for Findings {
    fn default() -> Self {
        Self([13, 14, 15].map(Column::new))
    }
}

/// A chunk of rows that hold monsters, with its part of the findings in whole vectors.
pub type Task<'a> = (Range<usize>, [&'a mut [i32]; 3]);

impl Findings {
    pub fn chunks(&mut self, rows: &Rows) -> impl Iterator<Item = Task<'_>> + use<'_> {
        let [a, b, c] = self.0.each_mut().map(|column| {
            column.resize(rows.padded_range().len());
            column.chunks_mut(CHUNK)
        });
        chunks(rows.range()).zip(a.zip(b).zip(c).map(|((a, b), c)| [a, b, c]))
    }
}

/// A vector for each row of a chunk, as the bits of floats.
pub struct VectorColumn {
    pub x: [i32; CHUNK + MAX_LANES],
    pub y: [i32; CHUNK + MAX_LANES],
}

impl Default for VectorColumn {
    fn default() -> Self {
        Self {
            x: [0; CHUNK + MAX_LANES],
            y: [0; CHUNK + MAX_LANES],
        }
    }
}

impl VectorColumn {
    #[inline(always)]
    pub fn lanes<S: Simd>(&self, simd: S, index: usize) -> Vectors<S> {
        Vectors::new(
            simd.load(&self.x, index).as_floats(),
            simd.load(&self.y, index).as_floats(),
        )
    }

    #[inline(always)]
    pub fn splat<S: Simd>(&self, simd: S, index: usize) -> Vectors<S> {
        let (x, y) = (simd.ints(self.x[index]), simd.ints(self.y[index]));
        Vectors::new(x.as_floats(), y.as_floats())
    }

    #[inline(always)]
    pub fn gather<S: Simd>(&self, indices: Ints<S>) -> Vectors<S> {
        Vectors::new(
            indices.gather(&self.x).as_floats(),
            indices.gather(&self.y).as_floats(),
        )
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, index: usize, vectors: Vectors<S>) {
        vectors.x.as_bits().store(&mut self.x, index);
        vectors.y.as_bits().store(&mut self.y, index);
    }
}

/// One chunk's percepts.
pub struct Percepts<'a> {
    /// The sense above the target's key, or 0 for nothing. Only then are `x` and `y` stale.
    pub what: &'a mut [i32],
    pub x: &'a mut [i32],
    pub y: &'a mut [i32],
}

impl<'a> Percepts<'a> {
    #[inline(always)]
    pub fn new([what, x, y]: [&'a mut [i32]; 3]) -> Self {
        let [what, x, y] = same_length_mut([what, x, y]);
        Self { what, x, y }
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, percept: Percept) {
        self.what[index] = (percept.sense as i32) << TargetKey::BITS | percept.target.0;
        (self.x[index], self.y[index]) = (percept.at.x, percept.at.y);
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<Percept> {
        let what = self.what[index];
        (what != 0).then(|| Percept {
            sense: Sense::ALL[(what >> TargetKey::BITS) as usize & 3],
            target: TargetKey(what & ((1 << TargetKey::BITS) - 1)),
            at: Point::new(self.x[index], self.y[index]),
        })
    }
}
