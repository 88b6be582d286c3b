//! Asking for cache lines ahead of their use.

use std::ops::Range;

/// The cache that a line is wanted in. Only x86-64 tells them apart here.
const FIRST_LEVEL: u8 = 1;
const SECOND_LEVEL: u8 = 2;

/// Asks for the first and last cache lines of `value` ahead of its use.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    let first = std::ptr::from_ref(value).cast::<i8>();
    prefetch_line::<FIRST_LEVEL>(first);
    if size_of::<T>() > align_of::<T>() {
        prefetch_line::<FIRST_LEVEL>(first.wrapping_add(size_of::<T>() - 1));
    }
}

/// Asks for the cache line where an item begins. An index out of range does no harm.
#[inline(always)]
pub fn prefetch_at<T>(items: &[T], index: usize) {
    prefetch_line::<FIRST_LEVEL>(items.as_ptr().wrapping_add(index).cast());
}

#[inline(always)]
fn prefetch_line<const LEVEL: u8>(address: *const i8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has this instruction, and it cannot fault at any address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _MM_HINT_T1, _mm_prefetch};
        match LEVEL {
            FIRST_LEVEL => _mm_prefetch::<_MM_HINT_T0>(address),
            _ => _mm_prefetch::<_MM_HINT_T1>(address),
        }
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: as above. Its intrinsic is not stable yet.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = address;
}

const LINE: usize = 64;

/// Stretches of memory that will soon be needed. A loop that is bound by its arithmetic asks for a
/// few of their lines on each turn, so that they arrive at no cost.
#[derive(Default)]
pub struct Prefetcher {
    /// As addresses, which are never read through.
    stretches: Vec<Range<usize>>,
    current: Range<usize>,
}

impl Prefetcher {
    pub fn clear(&mut self) {
        self.stretches.clear();
        self.current = 0..0;
    }

    /// The last added is fetched first.
    pub fn add<T>(&mut self, items: &[T]) {
        let Range { start, end } = items.as_ptr_range();
        self.stretches.push(start.addr()..end.addr());
    }

    /// Asks for the next so many lines. Together they would flush the first-level cache.
    #[inline(always)]
    pub fn fetch(&mut self, lines: usize) {
        if lines == 0 {
            return;
        }
        if self.current.is_empty() {
            let Some(next) = self.stretches.pop() else {
                return;
            };
            self.current = next;
        }
        for line in 0..lines {
            prefetch_line::<SECOND_LEVEL>(std::ptr::without_provenance(
                self.current.start + line * LINE,
            ));
        }
        self.current.start += lines * LINE;
    }
}
