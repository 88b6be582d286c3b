//! The game's own number for each monster.

/// By slot. Each starts as 0, so a game that sets none pays no memory for them.
#[derive(Clone, Debug, Default)]
pub struct UserData(Vec<u64>);

impl UserData {
    #[inline]
    pub fn get(&self, slot: usize) -> u64 {
        self.0.get(slot).copied().unwrap_or(0)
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
