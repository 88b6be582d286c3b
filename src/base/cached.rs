//! A derived value that is rebuilt only if someone reads it.

use std::sync::{Mutex, OnceLock, PoisonError};

/// Like a `OnceLock` that can be reset, and that keeps its buffers when it is.
#[derive(Debug, Default)]
pub struct Cached<T> {
    fresh: OnceLock<T>,
    spare: Mutex<T>,
}

impl<T: Default> Cached<T> {
    /// The value. If it is out of date, `refill` gets the old one to overwrite.
    pub fn get(&self, refill: impl FnOnce(&mut T)) -> &T {
        self.fresh.get_or_init(|| {
            let mut spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner);
            let mut value = std::mem::take(&mut *spare);
            refill(&mut value);
            value
        })
    }

    pub fn invalidate(&mut self) {
        if let Some(value) = self.fresh.take() {
            self.spare = Mutex::new(value);
        }
    }
}

/// A clone rebuilds its own value.
impl<T: Default> Clone for Cached<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}
