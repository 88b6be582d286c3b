//! A priority queue with a bucket for each cost, on a ring.

use std::hint::select_unpredictable;

use super::nodes::Slot;

/// More than the estimate of a route grows along the longest edge.
const BUCKETS: u32 = 64 * 64;

#[derive(Clone, Copy, Debug)]
struct Entry<N> {
    node: N,
    walked: u32,
    /// The entry pushed before this one in its bucket, counted from 1.
    below: u32,
}

/// Nodes by rising priority. Two levels of bits find the next full bucket.
#[derive(Clone, Debug)]
pub struct Queue<N = Slot> {
    entries: Vec<Entry<N>>,
    /// The last entry of each bucket, counted from 1.
    tops: Box<[u32; BUCKETS as usize]>,
    full_buckets: [u64; 64],
    full_words: u64,
    now: u32,
}

impl<N> Default for Queue<N> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            tops: Box::new([0; BUCKETS as usize]),
            full_buckets: [0; 64],
            full_words: 0,
            now: 0,
        }
    }
}

impl<N: Copy> Queue<N> {
    /// Empties the queue, and starts it at a priority.
    pub fn restart(&mut self, priority: u32) {
        self.entries.clear();
        (self.full_buckets, self.full_words, self.now) = ([0; 64], 0, priority);
    }

    /// Adds a node. A priority outside the ring is moved to its nearer end: the node comes out
    /// next, or sooner than it should, and neither changes what a search that revisits nodes finds.
    #[inline(always)]
    pub fn push(&mut self, priority: u32, node: N, walked: u32) {
        let ahead = select_unpredictable(priority > self.now, priority.wrapping_sub(self.now), 0);
        let ahead = ahead.min(BUCKETS - 1);
        let bucket = ((self.now + ahead) % BUCKETS) as usize;
        let word = &mut self.full_buckets[bucket / 64];
        let below = select_unpredictable(*word >> (bucket % 64) & 1 != 0, self.tops[bucket], 0);
        *word |= 1 << (bucket % 64);
        self.full_words |= 1 << (bucket / 64);
        self.entries.push(Entry {
            node,
            walked,
            below,
        });
        self.tops[bucket] = self.entries.len() as u32;
    }

    /// The next node and the cost pushed with it, unless its priority is above `limit`.
    #[inline(always)]
    pub fn pop(&mut self, limit: u32) -> Option<(N, u32)> {
        self.now += self.gap()?;
        if self.now > limit {
            return None;
        }
        let bucket = (self.now % BUCKETS) as usize;
        let entry = self.entries[self.tops[bucket] as usize - 1];
        self.tops[bucket] = entry.below;
        let word = &mut self.full_buckets[bucket / 64];
        *word ^= u64::from(entry.below == 0) << (bucket % 64);
        self.full_words ^= u64::from(*word == 0) << (bucket / 64);
        Some((entry.node, entry.walked))
    }

    /// How far ahead the next full bucket is.
    #[inline(always)]
    fn gap(&self) -> Option<u32> {
        let (word, bit) = (self.now / 64 % 64, self.now % 64);
        let rest_of_word = self.full_buckets[word as usize] >> bit;
        if rest_of_word != 0 {
            return Some(rest_of_word.trailing_zeros());
        }
        let words = self.full_words.rotate_right(word + 1).trailing_zeros() + 1;
        let next = self.full_buckets[((word + words) % 64) as usize];
        (next != 0).then(|| words * 64 + next.trailing_zeros() - bit)
    }
}
