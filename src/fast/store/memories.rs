//! The cold half of each monster, by slot, so that sorting never moves it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::base::{Handle, Packed};
use crate::model::{Activity, Memory};

/// What a cell holds. [`Memory`] packs neither its handle nor its activity.
type Contents = (Handle, (Memory, Activity));

const WORDS: usize = Contents::BITS.div_ceil(64);

/// One cache line. A block's monsters have scattered slots, and atomics let the workers write to
/// those in safe code. No two workers ever want the same cell, so these are plain loads and stores.
#[derive(Default)]
#[repr(align(64))]
struct Cell([AtomicU64; WORDS]);

const _: () = assert!(
    size_of::<Cell>() == 64,
    "a memory has outgrown its cache line: move what few monsters need to `Extras`"
);

#[derive(Clone, Default)]
pub struct Memories(Vec<Cell>);

impl Memories {
    #[inline]
    pub fn get(&self, slot: usize) -> Memory {
        let contents = Contents::unpack(&self.0[slot].words(), 0);
        let (id, (memory, activity)) = contents.expect("`set` packed these bits");
        Memory {
            id,
            activity,
            ..memory
        }
    }

    #[inline]
    pub fn id(&self, slot: usize) -> Handle {
        Handle::unpack(&self.0[slot].words(), 0).expect("`set` packed these bits")
    }

    /// Replaces the memory of a slot that has had one.
    #[inline]
    pub fn set(&self, memory: &Memory) {
        let mut words = [0; WORDS];
        (memory.id, (*memory, memory.activity)).pack(&mut words, 0);
        for (cell, word) in self.0[memory.id.slot()].0.iter().zip(words) {
            cell.store(word, Relaxed);
        }
    }

    pub fn reserve(&mut self, slots: usize) {
        self.0.reserve_exact(slots);
    }

    #[inline]
    pub fn insert(&mut self, memory: &Memory) {
        while self.0.len() <= memory.id.slot() {
            self.0.push(Cell::default());
        }
        self.set(memory);
    }

    #[inline]
    pub fn prefetch(&self, slot: usize) {
        crate::simd::prefetch_at(&self.0, slot);
    }
}

impl Cell {
    #[inline(always)]
    fn words(&self) -> [u64; WORDS] {
        std::array::from_fn(|index| self.0[index].load(Relaxed))
    }
}

impl Clone for Cell {
    fn clone(&self) -> Self {
        Self(self.words().map(AtomicU64::new))
    }
}
