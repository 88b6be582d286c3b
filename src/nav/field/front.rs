//! The cells that a flood has reached and has yet to settle, nearest first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::prices::LEAST_ADVANCE;

/// The distances that share a bucket. No advance is shorter, so no cell improves another of its bucket.
pub const BUCKET: u32 = LEAST_ADVANCE;
/// Enough for a step into most terrains.
const RING: u32 = 16;

/// A bucket queue. A cell that moves to an earlier bucket leaves its old entry behind.
#[derive(Clone, Debug, Default)]
pub struct Front {
    /// The number of the current bucket.
    pub number: u32,
    /// How many of its entries have been taken.
    pub taken: usize,
    ring: [Vec<u32>; RING as usize],
    /// How many entries the ring holds.
    len: usize,
    /// The entries that are too far ahead for the ring, each after the number of its bucket.
    later: BinaryHeap<Reverse<(u32, u32)>>,
}

impl Front {
    /// Empties the queue. Any bucket may be the fullest in the next flood, so every bucket gets the
    /// capacity of the largest, and seldom has to grow again.
    pub fn clear(&mut self) {
        let room = self.ring.iter().map(Vec::capacity).max().unwrap_or(0);
        for bucket in &mut self.ring {
            bucket.clear();
            bucket.reserve_exact(room);
        }
        self.later.clear();
        (self.number, self.taken, self.len) = (0, 0, 0);
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0 && self.later.is_empty()
    }

    #[inline]
    pub fn push(&mut self, number: u32, index: u32) {
        if number - self.number < RING {
            self.ring[(number % RING) as usize].push(index);
            self.len += 1;
        } else {
            self.later.push(Reverse((number, index)));
        }
    }

    /// The entries of the current bucket that have not been taken.
    #[inline]
    pub fn rest(&mut self) -> &mut [u32] {
        &mut self.ring[(self.number % RING) as usize][self.taken..]
    }

    /// Drops the current bucket, and goes on to the next that may have an entry.
    pub fn next_bucket(&mut self) {
        let bucket = &mut self.ring[(self.number % RING) as usize];
        self.len -= bucket.len();
        bucket.clear();
        (self.number, self.taken) = (self.number + 1, 0);
        while let Some(&Reverse((number, index))) = self.later.peek() {
            if self.len == 0 {
                self.number = number;
            } else if number > self.number {
                break;
            }
            self.later.pop();
            self.push(number, index);
        }
    }
}
