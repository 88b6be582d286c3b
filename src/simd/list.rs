//! Work lists: items with named fields, stored as columns, to which lanes are appended without a
//! branch. A kernel lists the few rows that need a costly step, and then runs it on full vectors.

use std::marker::PhantomData;

use super::{Ints, MAX_LANES, Mask, Simd};

/// A struct of `N` fields of one type, which may be numbers, lanes or whole columns.
pub trait Record<const N: usize> {
    type Of<T>;
    fn from_array<T>(fields: [T; N]) -> Self::Of<T>;
    fn into_array<T>(record: Self::Of<T>) -> [T; N];
}

/// Defines a [`Record`], and an alias for a [`List`] of it.
macro_rules! work_list {
    ($(#[$doc:meta])* $vis:vis $list:ident of $item:ident { $($(#[$field_doc:meta])* $field:ident),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        $vis struct $item<T = i32> {
            $($(#[$field_doc])* pub $field: T,)+
        }

        $vis type $list = $crate::simd::List<$item, { [$(stringify!($field)),+].len() }>;

        impl $crate::simd::Record<{ [$(stringify!($field)),+].len() }> for $item {
            type Of<T> = $item<T>;

            #[inline(always)]
            fn from_array<T>([$($field),+]: [T; [$(stringify!($field)),+].len()]) -> $item<T> {
                $item { $($field),+ }
            }

            #[inline(always)]
            fn into_array<T>(record: $item<T>) -> [T; [$(stringify!($field)),+].len()] {
                [$(record.$field),+]
            }
        }
    };
}
pub(crate) use work_list;

/// Items of `N` integers. Each column has a vector of slack after its last item, so a kernel may
/// load whole vectors and mask the lanes past the end.
///
/// A loop reads it through [`Items`] and writes it through a [`Tail`]. Those live in registers,
/// where the list's own fields would be loaded again after every store.
#[derive(Clone, Debug)]
pub struct List<R, const N: usize> {
    /// Always `N * stride` long.
    values: Vec<i32>,
    stride: usize,
    /// Always at most `stride - MAX_LANES`.
    len: usize,
    record: PhantomData<R>,
}

impl<R, const N: usize> Default for List<R, N> {
    fn default() -> Self {
        // Not a power of two, or the columns would compete for the same cache sets.
        let stride = 3 * MAX_LANES;
        Self {
            values: vec![0; N * stride],
            stride,
            len: 0,
            record: PhantomData,
        }
    }
}

impl<R: Record<N>, const N: usize> List<R, N> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Each field of every item.
    #[inline(always)]
    pub fn columns(&self) -> R::Of<&[i32]> {
        R::from_array(self.slices(self.len))
    }

    #[inline(always)]
    pub fn items(&self) -> Items<'_, R, N> {
        Items {
            columns: self.slices(self.len + MAX_LANES),
            len: self.len,
            record: PhantomData,
        }
    }

    #[inline(always)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = R::Of<i32>> + use<'_, R, N> {
        self.part(0, self.len)
    }

    /// At most `most` items, from `start` on.
    #[inline(always)]
    pub fn part(
        &self,
        start: usize,
        most: usize,
    ) -> impl ExactSizeIterator<Item = R::Of<i32>> + use<'_, R, N> {
        let end = self.len.min(start + most);
        let columns = self.slices(end);
        (start..end).map(
            #[inline(always)]
            move |index| R::from_array(read(columns, index)),
        )
    }

    /// Appends one item.
    #[inline]
    pub fn push(&mut self, item: R::Of<i32>) {
        self.append(1).push_if(true, item);
    }

    /// Empties the list, and makes room for `most` items.
    #[inline(always)]
    pub fn refill(&mut self, most: usize) -> Tail<'_, R, N> {
        self.clear();
        self.append(most)
    }

    /// Makes room for `most` more items.
    #[inline(always)]
    pub fn append(&mut self, most: usize) -> Tail<'_, R, N> {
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
            record: PhantomData,
        }
    }

    /// Written as a loop, which is always inlined, so that the compiler knows the lengths.
    #[inline(always)]
    fn slices(&self, len: usize) -> [&[i32]; N] {
        let mut columns = [&self.values[..len]; N];
        for (field, column) in columns.iter_mut().enumerate() {
            *column = &self.values[field * self.stride..][..len];
        }
        columns
    }

    #[cold]
    fn grow(&mut self) {
        let stride = 2 * self.stride + MAX_LANES;
        let mut values = vec![0; N * stride];
        for (new, old) in values.chunks_mut(stride).zip(self.slices(self.len)) {
            new[..self.len].copy_from_slice(old);
        }
        (self.values, self.stride) = (values, stride);
    }
}

#[inline(always)]
fn read<const N: usize>(columns: [&[i32]; N], index: usize) -> [i32; N] {
    let mut fields = [0; N];
    for (field, column) in fields.iter_mut().zip(columns) {
        *field = column[index];
    }
    fields
}

/// A list's items.
pub struct Items<'a, R, const N: usize> {
    columns: [&'a [i32]; N],
    len: usize,
    record: PhantomData<R>,
}

impl<R: Record<N>, const N: usize> Items<'_, R, N> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The first item of each vector.
    #[inline(always)]
    pub fn starts<S: Simd>(&self, simd: S) -> impl Iterator<Item = usize> + use<S, R, N> {
        simd.starts(0..self.len)
    }

    /// The items from `start` on, a lane each, and which lanes hold one.
    #[inline(always)]
    pub fn lanes<S: Simd>(&self, simd: S, start: usize) -> (R::Of<Ints<S>>, Mask<S>) {
        let fields = simd.load_each(self.columns, start);
        (R::from_array(fields), simd.tail_mask(start, self.len))
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> R::Of<i32> {
        R::from_array(read(self.columns, index))
    }
}

/// The end of a list. It must be given no more items than it made room for, and may panic if it is.
pub struct Tail<'a, R, const N: usize> {
    columns: [&'a mut [i32]; N],
    len: usize,
    limit: usize,
    list_len: &'a mut usize,
    record: PhantomData<R>,
}

impl<R: Record<N>, const N: usize> Tail<'_, R, N> {
    /// Appends the lanes where `keep` holds.
    #[inline(always)]
    pub fn push_lanes<S: Simd>(&mut self, keep: Mask<S>, items: R::Of<Ints<S>>) {
        let bits = keep.bits();
        for (column, Ints(lanes, simd)) in self.columns.iter_mut().zip(R::into_array(items)) {
            Ints(simd.pack(lanes, bits), simd).store(column, self.len);
        }
        self.len += bits.count_ones() as usize;
    }

    /// Appends one item if `keep` holds.
    #[inline(always)]
    pub fn push_if(&mut self, keep: bool, item: R::Of<i32>) {
        for (column, field) in self.columns.iter_mut().zip(R::into_array(item)) {
            column[self.len] = field;
        }
        self.len += usize::from(keep);
    }
}

impl<R: Record<1>> Tail<'_, R, 1> {
    /// Appends `first + lane` for each lane whose bit is set, which takes no permutation.
    #[inline(always)]
    pub fn push_numbers<S: Simd>(&mut self, simd: S, bits: u32, first: usize) {
        (Ints(simd.lane_numbers(bits), simd) + first as i32).store(self.columns[0], self.len);
        self.len += bits.count_ones() as usize;
    }
}

impl<R, const N: usize> Drop for Tail<'_, R, N> {
    #[inline(always)]
    fn drop(&mut self) {
        debug_assert!(self.len <= self.limit);
        *self.list_len = self.len;
    }
}
