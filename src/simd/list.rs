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

/// The most items that a list holds.
pub const LIST_CAPACITY: usize = ROOM - 1;
/// A power of two, so that a mask proves an index to be in bounds.
const ROOM: usize = 2_048;

/// One field of every item. The slack lets a kernel load and store whole vectors at any item, and
/// keeps the fields of one item in different cache sets.
pub type Field = [i32; ROOM + MAX_LANES];

/// A value for each item of a list.
pub struct ListColumn(pub Box<Field>);

impl Default for ListColumn {
    fn default() -> Self {
        Self(bytemuck::zeroed_box())
    }
}

/// Items of `N` integers. The capacity is fixed, so a loop reaches every field from one pointer and
/// tests no bounds, and a tick never has to grow a list. Longer work goes through it in parts.
#[derive(Clone, Debug)]
pub struct List<R, const N: usize> {
    fields: Box<[Field; N]>,
    len: usize,
    record: PhantomData<R>,
}

impl<R, const N: usize> Default for List<R, N> {
    fn default() -> Self {
        let fields = vec![[0; ROOM + MAX_LANES]; N]
            .try_into()
            .expect("there are N");
        Self {
            fields,
            len: 0,
            record: PhantomData,
        }
    }
}

impl<R: Record<N>, const N: usize> List<R, N> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len % ROOM
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// Each field of every item.
    #[inline(always)]
    pub fn columns(&self) -> R::Of<&[i32]> {
        R::from_array(self.fields.each_ref().map(|field| &field[..self.len()]))
    }

    #[inline(always)]
    pub fn items(&self) -> Items<'_, R, N> {
        Items {
            fields: &self.fields,
            len: self.len(),
            record: PhantomData,
        }
    }

    #[inline(always)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = R::Of<i32>> + use<'_, R, N> {
        self.part(0, LIST_CAPACITY)
    }

    /// At most `most` items, from `start` on.
    #[inline(always)]
    pub fn part(
        &self,
        start: usize,
        most: usize,
    ) -> impl ExactSizeIterator<Item = R::Of<i32>> + use<'_, R, N> {
        let items = self.items();
        (start..items.len.min(start + most)).map(
            #[inline(always)]
            move |index| items.get(index),
        )
    }

    /// Appends one item.
    #[inline]
    pub fn push(&mut self, item: R::Of<i32>) {
        self.append().push_if(true, item);
    }

    /// Empties the list, to fill it again.
    #[inline(always)]
    pub fn refill(&mut self) -> Tail<'_, R, N> {
        self.clear();
        self.append()
    }

    #[inline(always)]
    pub fn append(&mut self) -> Tail<'_, R, N> {
        Tail {
            fields: &mut self.fields,
            len: self.len,
            list_len: &mut self.len,
            record: PhantomData,
        }
    }
}

/// A list's items. A loop keeps this in registers, where it would load the list's own pointer and
/// length again after every store.
pub struct Items<'a, R, const N: usize> {
    fields: &'a [Field; N],
    len: usize,
    record: PhantomData<R>,
}

impl<R: Record<N>, const N: usize> Items<'_, R, N> {
    /// The first item of each vector.
    #[inline(always)]
    pub fn starts<S: Simd>(&self, simd: S) -> impl Iterator<Item = usize> + Clone + use<S, R, N> {
        simd.starts(0..self.len)
    }

    /// The items from `start` on, a lane each, and which lanes hold one.
    #[inline(always)]
    pub fn lanes<S: Simd>(&self, simd: S, start: usize) -> (R::Of<Ints<S>>, Mask<S>) {
        let mut lanes = [simd.ints(0); N];
        for (lanes, field) in lanes.iter_mut().zip(self.fields) {
            *lanes = simd.load(field, start % ROOM);
        }
        (R::from_array(lanes), simd.tail_mask(start, self.len))
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> R::Of<i32> {
        debug_assert!(index < self.len);
        let mut values = [0; N];
        for (value, field) in values.iter_mut().zip(self.fields) {
            *value = field[index % ROOM];
        }
        R::from_array(values)
    }
}

/// The end of a list. If it is given more than there is room for, it panics when it is dropped.
pub struct Tail<'a, R, const N: usize> {
    fields: &'a mut [Field; N],
    len: usize,
    list_len: &'a mut usize,
    record: PhantomData<R>,
}

impl<R: Record<N>, const N: usize> Tail<'_, R, N> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Appends the lanes where `keep` holds.
    #[inline(always)]
    pub fn push_lanes<S: Simd>(&mut self, keep: Mask<S>, items: R::Of<Ints<S>>) {
        let bits = keep.bits();
        for (field, Ints(lanes, simd)) in self.fields.iter_mut().zip(R::into_array(items)) {
            simd.write_packed(lanes, bits, &mut field[self.len % ROOM..][..S::LANES]);
        }
        self.len += bits.count_ones() as usize;
    }

    /// Appends the first `count` lanes, or all of them if they are fewer.
    #[inline(always)]
    pub fn push_first<S: Simd>(&mut self, count: usize, items: R::Of<Ints<S>>) {
        for (field, lanes) in self.fields.iter_mut().zip(R::into_array(items)) {
            lanes.store(field, self.len % ROOM);
        }
        self.len += count.min(S::LANES);
    }

    /// Of the items from `start` on, keeps only some.
    #[inline(always)]
    pub fn retain_from(&mut self, start: usize, keep: impl Fn(R::Of<i32>) -> bool) {
        let items = start..self.len;
        self.len = items.start;
        for index in items {
            let fields = self.fields.each_ref().map(|field| field[index % ROOM]);
            self.push_if(keep(R::from_array(fields)), R::from_array(fields));
        }
    }

    /// Ends a list whose first field rises, without the items in which that has reached `end`. A
    /// loop over rows then need not mask the lanes past the last.
    #[inline(always)]
    pub fn finish_before(mut self, end: usize) {
        while self.len > 0 && self.fields[0][(self.len - 1) % ROOM] as usize >= end {
            self.len -= 1;
        }
    }

    /// Appends one item if `keep` holds.
    #[inline(always)]
    pub fn push_if(&mut self, keep: bool, item: R::Of<i32>) {
        for (field, value) in self.fields.iter_mut().zip(R::into_array(item)) {
            field[self.len % ROOM] = value;
        }
        self.len += usize::from(keep);
    }

    /// Appends an item for each lane whose bit is set. Every lane of `first` holds the same item.
    /// Its first field counts up with the lanes, and the others stay. It takes no permutation.
    #[inline(always)]
    pub fn push_counted<S: Simd>(&mut self, bits: u32, first: R::Of<Ints<S>>) {
        let (first, end) = (R::into_array(first), self.len % ROOM);
        let Ints(numbers, simd) = first[0];
        simd.write_numbers(numbers, bits, &mut self.fields[0][end..][..S::LANES]);
        // An iterator that skips is not unrolled.
        #[allow(clippy::needless_range_loop)]
        for field in 1..N {
            first[field].store(&mut self.fields[field], end);
        }
        self.len += bits.count_ones() as usize;
    }
}

impl<R: Record<1>> Tail<'_, R, 1> {
    /// Appends `first + lane` for each lane whose bit is set.
    #[inline(always)]
    pub fn push_numbers<S: Simd>(&mut self, simd: S, bits: u32, first: usize) {
        self.push_counted(bits, R::from_array([simd.ints(first as i32)]));
    }
}

impl<R, const N: usize> Drop for Tail<'_, R, N> {
    #[inline(always)]
    fn drop(&mut self) {
        assert!(self.len <= LIST_CAPACITY, "a work list overflowed");
        *self.list_len = self.len;
    }
}
