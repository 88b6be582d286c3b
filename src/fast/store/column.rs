//! One value for each row of a block.

use std::ops::{Deref, DerefMut, Index, IndexMut};

use bytemuck::{Pod, Zeroable};

use crate::grid::Points;
use crate::simd::{Floats, Ints, MAX_LANES, ShortVectors, Shorts, Simd, Vectors};

/// Rows in a block. All that a tick touches of one block fits the second-level cache.
pub const BLOCK: usize = 1_024;

/// Its size is fixed, so a kernel reaches every column of a struct from one pointer and tests no
/// bounds. The padding lets a vector start at any row, and keeps the same row of neighbouring
/// columns in different cache sets.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Column([i32; BLOCK + 2 * MAX_LANES]);

impl Default for Column {
    fn default() -> Self {
        Self([0; BLOCK + 2 * MAX_LANES])
    }
}

impl Column {
    /// The lanes from `index` on. Past the block, the padding.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, index: usize) -> Ints<S> {
        simd.load(&self.0, index.min(BLOCK + MAX_LANES))
    }

    #[inline(always)]
    pub fn floats<S: Simd>(&self, simd: S, index: usize) -> Floats<S> {
        self.load(simd, index).as_floats()
    }

    /// Two vectors from `index` on.
    #[inline(always)]
    pub fn load_two<S: Simd>(&self, simd: S, index: usize) -> [Ints<S>; 2] {
        [self.load(simd, index), self.load(simd, index + S::LANES)]
    }

    #[inline(always)]
    pub fn store_two<S: Simd>(&mut self, index: usize, [a, b]: [Ints<S>; 2]) {
        self.store(index, a);
        self.store(index + S::LANES, b);
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, index: usize, lanes: Ints<S>) {
        lanes.store(&mut self.0, index.min(BLOCK + MAX_LANES));
    }

    /// Sets row `indices[i]` to row `i` of `packed`: the way back from a work list.
    #[inline(always)]
    pub fn scatter(&mut self, indices: &[i32], packed: &Self) {
        for (&index, &value) in indices.iter().zip(packed.iter()) {
            self[index] = value;
        }
    }
}

impl Deref for Column {
    type Target = [i32];
    #[inline(always)]
    fn deref(&self) -> &[i32] {
        &self.0
    }
}

impl DerefMut for Column {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [i32] {
        &mut self.0
    }
}

/// Rows are named by `i32`, as lanes and work lists hold them.
impl Index<i32> for Column {
    type Output = i32;
    #[inline(always)]
    fn index(&self, index: i32) -> &i32 {
        debug_assert!((index as usize) < BLOCK);
        &self.0[index as usize % BLOCK]
    }
}

impl IndexMut<i32> for Column {
    #[inline(always)]
    fn index_mut(&mut self, index: i32) -> &mut i32 {
        debug_assert!((index as usize) < BLOCK);
        &mut self.0[index as usize % BLOCK]
    }
}

/// A 2D vector for each row: the bits of floats, unless its owner says otherwise.
#[derive(Default)]
pub struct VectorColumn {
    pub x: Column,
    pub y: Column,
}

impl VectorColumn {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, index: usize) -> Vectors<S> {
        Vectors::new(self.x.floats(simd, index), self.y.floats(simd, index))
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, index: usize, vectors: Vectors<S>) {
        self.x.store(index, vectors.x.as_bits());
        self.y.store(index, vectors.y.as_bits());
    }

    /// For a column of integers.
    #[inline(always)]
    pub fn points<S: Simd>(&self, simd: S, index: usize) -> Points<S> {
        Points::new(self.x.load(simd, index), self.y.load(simd, index))
    }

    #[inline(always)]
    pub fn store_points<S: Simd>(&mut self, index: usize, points: Points<S>) {
        self.x.store(index, points.x);
        self.y.store(index, points.y);
    }
}

/// An `i16` for each row, in the order that [`Shorts`] have. An index is a multiple of their number.
#[repr(align(64))]
pub struct ShortColumn([i32; BLOCK / 2 + MAX_LANES]);

impl Default for ShortColumn {
    fn default() -> Self {
        Self([0; BLOCK / 2 + MAX_LANES])
    }
}

impl ShortColumn {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, index: usize) -> Shorts<S> {
        Shorts(simd.load(&self.0, index.min(BLOCK) / 2))
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, index: usize, lanes: Shorts<S>) {
        lanes.0.store(&mut self.0, index.min(BLOCK) / 2);
    }
}

#[derive(Default)]
pub struct ShortVectorColumn([ShortColumn; 2]);

impl ShortVectorColumn {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, index: usize) -> ShortVectors<S> {
        ShortVectors::new(self.0[0].load(simd, index), self.0[1].load(simd, index))
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, index: usize, vectors: ShortVectors<S>) {
        self.0[0].store(index, vectors.x);
        self.0[1].store(index, vectors.y);
    }
}
