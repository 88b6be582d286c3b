//! A work list that lanes are appended to without a branch.

use super::{Ints, MAX_LANES, Mask, Simd};

/// Items of `N` integers, stored as `N` columns. Each column has a vector of slack after its last
/// item, so a kernel may load whole vectors and mask the lanes past the end.
///
/// A loop reads it through [`Items`] and writes it through a [`Tail`]. Those live in registers,
/// where the list's own fields would be loaded again after every store.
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

    /// One field of every item.
    #[inline(always)]
    pub fn column(&self, field: usize) -> &[i32] {
        &self.values[field * self.stride..][..self.len]
    }

    #[inline(always)]
    pub fn items(&self) -> Items<'_, N> {
        let column = |field| &self.values[field * self.stride..][..self.len + MAX_LANES];
        Items {
            columns: std::array::from_fn(column),
            len: self.len,
        }
    }

    /// Appends one item.
    #[inline]
    pub fn push(&mut self, fields: [i32; N]) {
        self.append(1).push_if(true, fields);
    }

    /// Empties the list, and makes room for `most` items.
    #[inline(always)]
    pub fn refill(&mut self, most: usize) -> Tail<'_, N> {
        self.clear();
        self.append(most)
    }

    /// Makes room for `most` more items.
    #[inline(always)]
    pub fn append(&mut self, most: usize) -> Tail<'_, N> {
        while self.len + most + MAX_LANES > self.stride {
            self.grow();
        }
        let (mut rest, stride) = (&mut self.values[..], self.stride);
        let column = |_| rest.split_off_mut(..stride).expect("there are N columns");
        Tail {
            columns: std::array::from_fn(column),
            len: self.len,
            limit: self.len + most,
            list_len: &mut self.len,
        }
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

/// A list's items.
#[derive(Clone, Copy)]
pub struct Items<'a, const N: usize> {
    columns: [&'a [i32]; N],
    len: usize,
}

impl<'a, const N: usize> Items<'a, N> {
    #[inline(always)]
    pub fn len(self) -> usize {
        self.len
    }

    /// The first item of each vector.
    #[inline(always)]
    pub fn starts<S: Simd>(self, simd: S) -> impl Iterator<Item = usize> + use<S, N> {
        simd.starts(0..self.len)
    }

    /// The items from `start` on, a lane each, and which lanes hold one.
    #[inline(always)]
    pub fn lanes<S: Simd>(self, simd: S, start: usize) -> ([Ints<S>; N], Mask<S>) {
        let fields = simd.load_each(self.columns, start);
        (fields, simd.tail_mask(start, self.len))
    }

    /// At most `most` of them, from `start` on.
    #[inline(always)]
    pub fn part(self, start: usize, most: usize) -> Self {
        let len = most.min(self.len - start);
        let columns = self
            .columns
            .map(|column| &column[start..][..len + MAX_LANES]);
        Self { columns, len }
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = [i32; N]> + 'a {
        let columns = self.columns.map(|column| &column[..self.len]);
        (0..self.len).map(move |index| columns.map(|column| column[index]))
    }
}

/// The end of a list. It must be given no more items than it made room for, and may panic if it is.
pub struct Tail<'a, const N: usize> {
    columns: [&'a mut [i32]; N],
    len: usize,
    limit: usize,
    list_len: &'a mut usize,
}

impl<const N: usize> Tail<'_, N> {
    /// Appends the lanes where `keep` holds.
    #[inline(always)]
    pub fn push_lanes<S: Simd>(&mut self, keep: Mask<S>, fields: [Ints<S>; N]) {
        let bits = keep.bits();
        for (column, Ints(lanes, simd)) in self.columns.iter_mut().zip(fields) {
            Ints(simd.pack(lanes, bits), simd).store(column, self.len);
        }
        self.len += bits.count_ones() as usize;
    }

    /// Appends one item if `keep` holds.
    #[inline(always)]
    pub fn push_if(&mut self, keep: bool, fields: [i32; N]) {
        for (column, field) in self.columns.iter_mut().zip(fields) {
            column[self.len] = field;
        }
        self.len += usize::from(keep);
    }
}

impl<const N: usize> Drop for Tail<'_, N> {
    #[inline(always)]
    fn drop(&mut self) {
        debug_assert!(self.len <= self.limit);
        *self.list_len = self.len;
    }
}
