//! Stable sorts for code that does not run in every tick.
//!
//! The standard sorts compile to about 5 kB for each type and comparison, which a web page must
//! download. On WebAssembly these share one sort of indices. Elsewhere they are the standard ones.

use std::cmp::Ordering;

pub trait ColdSort<T> {
    fn cold_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn cold_sort_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.cold_sort_by(|a, b| key(a).cmp(&key(b)));
    }

    fn cold_sort_by_cached_key<K: Ord>(&mut self, key: impl Fn(&T) -> K);

    fn cold_sort(&mut self)
    where
        T: Ord,
    {
        self.cold_sort_by(T::cmp);
    }
}

impl<T> ColdSort<T> for [T] {
    fn cold_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        if cfg!(target_family = "wasm") {
            sort_indirectly(self, compare);
        } else {
            self.sort_by(compare);
        }
    }

    fn cold_sort_by_cached_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        if cfg!(target_family = "wasm") {
            let keys = Vec::from_iter(self.iter().map(key));
            let order = sorted_indices(keys.len(), &|a, b| keys[a].cmp(&keys[b]));
            arrange(self, order);
        } else {
            self.sort_by_cached_key(key);
        }
    }
}

fn sort_indirectly<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let order = sorted_indices(items.len(), &|a, b| compare(&items[a], &items[b]));
    arrange(items, order);
}

/// Moves the item at `order[place]` to each place.
fn arrange<T>(items: &mut [T], mut order: Vec<usize>) {
    // Each swap brings one item to its place, and carries the cycle's first item on.
    for first in 0..items.len() {
        let mut place = first;
        while order[place] != first {
            let from = std::mem::replace(&mut order[place], place);
            items.swap(place, from);
            place = from;
        }
        order[place] = place;
    }
}

#[inline(never)]
fn sorted_indices(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order = Vec::from_iter(0..count);
    order.sort_by(|&a, &b| compare(a, b));
    order
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;

    #[test]
    fn the_shared_sort_gives_the_standard_order_with_ties_left_in_place() {
        let mut random = Random::keyed([1]);
        for count in 0..200 {
            let mut items = Vec::from_iter((0..count).map(|place| (random.below(20), place)));
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            sort_indirectly(&mut items, |a, b| a.0.cmp(&b.0));
            assert_eq!(items, expected);
        }
    }
}
