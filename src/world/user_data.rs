//! The game's own number for each monster.

use std::ops::Range;

/// By slot. Each starts as 0, so a game that sets none pays no memory for them.
#[derive(Clone, Debug, Default)]
pub struct UserData(Vec<u64>);

impl UserData {
    #[inline]
    pub fn get(&self, slot: usize) -> u64 {
        self.0.get(slot).copied().unwrap_or(0)
    }

    /// Adds those of these slots to a list.
    pub fn copy(&self, slots: Range<usize>, list: &mut Vec<u64>) {
        let len = list.len() + slots.len();
        list.extend(self.0.iter().take(slots.end).skip(slots.start));
        list.resize(len, 0);
    }

    pub fn set(&mut self, slot: usize, data: u64) {
        if data != 0 && slot >= self.0.len() {
            self.0.resize(slot + 1, 0);
        }
        if let Some(stored) = self.0.get_mut(slot) {
            *stored = data;
        }
    }
}
