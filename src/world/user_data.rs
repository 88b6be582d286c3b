//! The game's own number for each monster.

/// By slot. Each starts as 0, so a game that sets none pays no memory for them.
#[derive(Clone, Debug, Default)]
pub struct UserData(Vec<u64>);

impl UserData {
    #[inline]
    pub fn get(&self, slot: usize) -> u64 {
        self.0.get(slot).copied().unwrap_or(0)
    }

    /// Sets `list` to those of these slots. It is empty, or as the last call left it.
    pub fn gather(&self, slots: &[u32], list: &mut Vec<u64>) {
        if self.0.is_empty() {
            // None has ever been set, so the list holds only zeros.
            return list.resize(slots.len(), 0);
        }
        list.clear();
        list.extend(slots.iter().map(|&slot| self.get(slot as usize)));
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
