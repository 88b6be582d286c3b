//! A work list that lanes are appended to without a branch.

use super::{Ints, MAX_LANES, Mask, Simd};

/// Items of `N` integers, stored as `N` columns. Each column has a vector of slack after its last
/// item, so a kernel may load whole vectors and mask the lanes past the end.
///
/// The kernels spend much of their time here, so each call checks its bounds once for all columns.
#[derive(Clone, Debug)]
pub struct List<const N: usize> {
    /// Always `N * stride` long.
    values: Vec<i32>,
    stride: usize,
    /// Always at most `stride - MAX_LANES`.
    len: usize,
}

impl<const N: usize> Default for List<N> {
    fn default() -> Self {
        // Not a power of two, or the columns would compete for the same cache sets.
        let stride = 3 * MAX_LANES;
        Self {
            values: vec![0; N * stride],
            stride,
            len: 0,
        }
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
        let bits = keep.bits();
        for (slack, Ints(lanes, simd)) in self.slack().into_iter().zip(fields) {
            Ints(simd.pack(lanes, bits), simd).store(slack, 0);
        }
        self.len += (bits as u8).count_ones() as usize;
    }

    /// Appends one item if `keep` holds.
    #[inline(always)]
    pub fn push_if(&mut self, keep: bool, fields: [i32; N]) {
        for (slack, field) in self.slack().into_iter().zip(fields) {
            slack[0] = field;
        }
        self.len += usize::from(keep);
    }

    /// The items from `start` on, a lane each.
    #[inline(always)]
    pub fn lanes<S: Simd>(&self, simd: S, start: usize) -> [Ints<S>; N] {
        let mut fields = [simd.ints(0); N];
        for (field, values) in fields.iter_mut().zip(self.vectors_at(start)) {
            *field = simd.load(values, 0);
        }
        fields
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> [i32; N] {
        self.vectors_at(index).map(|values| values[0])
    }

    /// One field of every item.
    #[inline(always)]
    pub fn column(&self, field: usize) -> &[i32] {
        &self.values[field * self.stride..][..self.len]
    }

    #[inline(always)]
    fn vectors_at(&self, start: usize) -> [&[i32; MAX_LANES]; N] {
        assert!(start < self.len);
        // SAFETY: `start + MAX_LANES <= stride`, so each vector lies within its column of `values`.
        std::array::from_fn(|field| unsafe {
            &*self.values.as_ptr().add(field * self.stride + start).cast()
        })
    }

    /// The vector after each column's last item, with room for another after that.
    #[inline(always)]
    fn slack(&mut self) -> [&mut [i32; MAX_LANES]; N] {
        if self.len + 2 * MAX_LANES > self.stride {
            self.grow();
        }
        let (first, stride, len) = (self.values.as_mut_ptr(), self.stride, self.len);
        // SAFETY: `len + MAX_LANES <= stride`, so each vector lies within a column of its own.
        std::array::from_fn(|field| unsafe { &mut *first.add(field * stride + len).cast() })
    }

    #[cold]
    fn grow(&mut self) {
        let stride = 2 * self.stride + MAX_LANES;
        let mut values = vec![0; N * stride];
        for (field, column) in values.chunks_mut(stride).enumerate() {
            column[..self.len].copy_from_slice(self.column(field));
        }
        (self.values, self.stride) = (values, stride);
    }
}
