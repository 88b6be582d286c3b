//! Where the work of setting up a world runs.

use rayon::prelude::*;

/// Whether set-up may use rayon. Without it no thread is started, which a browser could not do.
#[derive(Clone, Copy, Debug)]
pub enum Parallelism {
    /// On the calling thread alone.
    Serial,
    /// On the caller's rayon pool.
    CurrentPool,
}

impl Parallelism {
    /// The results of `task` for each index below `count`, in order.
    pub fn map<T: Send>(self, count: usize, task: impl Fn(usize) -> T + Send + Sync) -> Vec<T> {
        match self {
            Self::Serial => (0..count).map(task).collect(),
            Self::CurrentPool => (0..count).into_par_iter().map(task).collect(),
        }
    }

    /// Runs `task` on each item, in any order.
    pub fn for_each<T: Send>(
        self,
        items: impl Iterator<Item = T> + Send,
        task: impl Fn(T) + Send + Sync,
    ) {
        match self {
            Self::Serial => items.for_each(task),
            Self::CurrentPool => items.par_bridge().for_each(task),
        }
    }

    /// Appends copies of an item. The first write to each page of a large list is what takes time.
    pub fn extend<T: Clone + Send>(self, list: &mut Vec<T>, count: usize, item: T) {
        match self {
            Self::Serial => list.extend(std::iter::repeat_n(item, count)),
            Self::CurrentPool => list.par_extend(rayon::iter::repeat_n(item, count)),
        }
    }
}
