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
}
