//! A work list that lanes are appended to without a branch.

use super::{Ints, MAX_LANES, Mask, Simd};

/// Items of `N` integers, stored as `N` columns. Each column has a vector of slack after its last
/// item, so a kernel may load whole vectors and mask the lanes past the end.
#[derive(Clone, Debug)]
pub struct List<const N: usize> {
    columns: [Vec<i32>; N],
    len: usize,
}

impl<const N: usize> Default for List<N> {
    fn default() -> Self {
        let columns = std::array::from_fn(|_| vec![0; 2 * MAX_LANES]);
        Self { columns, len: 0 }
    }
}

impl<const N: usize> List<N> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Appends the lanes where `keep` holds.
    #[inline(always)]
    pub fn push_lanes<S: Simd>(&mut self, keep: Mask<S>, fields: [Ints<S>; N]) {
        self.make_room();
        let (bits, len) = (keep.bits(), self.len);
        for (column, Ints(lanes, simd)) in self.columns.iter_mut().zip(fields) {
            Ints(simd.pack(lanes, bits), simd).store(column, len);
        }
        self.len = len + bits.count_ones() as usize;
    }

    /// Appends one item if `keep` holds.
    #[inline(always)]
    pub fn push_if(&mut self, keep: bool, fields: [i32; N]) {
        self.make_room();
        let len = self.len;
        for (column, field) in self.columns.iter_mut().zip(fields) {
            column[len] = field;
        }
        self.len = len + usize::from(keep);
    }

    /// The items from `start` on, a lane each.
    #[inline(always)]
    pub fn lanes<S: Simd>(&self, simd: S, start: usize) -> [Ints<S>; N] {
        let mut fields = [simd.ints(0); N];
        for (field, column) in fields.iter_mut().zip(&self.columns) {
            *field = simd.load(column, start);
        }
        fields
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> [i32; N] {
        std::array::from_fn(|field| self.columns[field][index])
    }

    /// One field of every item.
    #[inline(always)]
    pub fn column(&self, field: usize) -> &[i32] {
        &self.columns[field][..self.len]
    }

    #[inline(always)]
    fn make_room(&mut self) {
        if self.len + 2 * MAX_LANES > self.columns[0].len() {
            self.grow();
        }
    }

    #[cold]
    fn grow(&mut self) {
        for column in &mut self.columns {
            column.resize(column.len() * 2, 0);
        }
    }
}
