//! A column of integers, placed for the cache.

use std::ops::{Deref, DerefMut};

/// Values in a 4 KiB page, and in a cache line.
const PAGE: usize = 1_024;
const LINE: usize = 16;

/// Like a `Vec<i32>`, but it begins at a chosen cache line of a page.
///
/// Large vectors all begin 16 bytes into a page. Every other load from one would then straddle two
/// lines, and the same row of a dozen of them would compete for one set of the first-level cache.
#[derive(Debug)]
pub struct Column {
    buffer: Vec<i32>,
    start: usize,
    len: usize,
    line: usize,
}

impl Column {
    /// Columns that are swept together should have different numbers.
    pub fn new(number: usize) -> Self {
        Self {
            buffer: Vec::new(),
            start: 0,
            len: 0,
            line: number * 5 % (PAGE / LINE),
        }
    }

    /// New values are zero, or whatever was last there.
    #[inline]
    pub fn resize(&mut self, len: usize) {
        if self.start + len > self.buffer.len() {
            self.grow(len.max(2 * self.len));
        }
        self.len = len;
    }

    #[cold]
    fn grow(&mut self, capacity: usize) {
        let mut buffer = vec![0; capacity + PAGE];
        let start =
            (self.line * LINE).wrapping_sub(buffer.as_ptr().addr() / size_of::<i32>()) % PAGE;
        buffer[start..][..self.len].copy_from_slice(self);
        (self.buffer, self.start) = (buffer, start);
    }
}

impl Clone for Column {
    fn clone(&self) -> Self {
        let mut clone = Self {
            line: self.line,
            ..Self::new(0)
        };
        clone.resize(self.len);
        clone.copy_from_slice(self);
        clone
    }
}

impl Deref for Column {
    type Target = [i32];
    #[inline(always)]
    fn deref(&self) -> &[i32] {
        &self.buffer[self.start..self.start + self.len]
    }
}

impl DerefMut for Column {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [i32] {
        &mut self.buffer[self.start..self.start + self.len]
    }
}
