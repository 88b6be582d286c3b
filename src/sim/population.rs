//! Who is in the world.

use fixedbitset::FixedBitSet;

use crate::base::{Handle, MonsterId, PlayerId, Target, TargetKey};
use crate::model::{Players, Slots};
use crate::simd::prefetch_at;

/// The living monsters and players. A tick reads this, and changes only which slots are free.
#[derive(Clone, Default)]
pub struct Population {
    pub monsters: Slots,
    /// Each monster's kind.
    pub kind_by_slot: Vec<u8>,
    /// How many of each kind are alive.
    counts: Vec<usize>,
    pub players: Players,
    /// The slots whose kind has changed since the last tick.
    pub changed_kind: FixedBitSet,
    pub any_changed_kind: bool,
}

impl Population {
    #[inline]
    pub fn is_alive(&self, key: TargetKey) -> bool {
        let slots = if key.is_player() {
            &self.players.slots
        } else {
            &self.monsters
        };
        slots.is_alive(key.slot())
    }

    /// Counts a monster that has come into the world.
    pub fn count_in(&mut self, kind: u8) {
        let kind = usize::from(kind);
        self.counts.resize(self.counts.len().max(kind + 1), 0);
        self.counts[kind] += 1;
    }

    /// Ends the life of a monster that is alive.
    pub fn release(&mut self, monster: Handle) {
        self.counts[usize::from(self.kind_by_slot[monster.slot()])] -= 1;
        self.monsters.release(monster);
    }

    /// How many monsters are alive, of the kinds that have their bits set.
    pub fn count_of(&self, kinds: u64) -> usize {
        let wanted = (self.counts.iter().enumerate()).filter(|(kind, _)| kinds >> kind & 1 == 1);
        wanted.map(|(_, count)| count).sum()
    }

    pub fn set_kind(&mut self, slot: usize, kind: u8) {
        self.counts[usize::from(self.kind_by_slot[slot])] -= 1;
        self.count_in(kind);
        self.kind_by_slot[slot] = kind;
        self.changed_kind.grow(self.kind_by_slot.len());
        self.changed_kind.insert(slot);
        self.any_changed_kind = true;
    }

    pub fn end_tick(&mut self) {
        self.players.end_tick();
        self.monsters.end_tick();
        if std::mem::take(&mut self.any_changed_kind) {
            self.changed_kind.clear();
        }
    }

    /// Whether anyone has left since the last tick.
    pub fn has_removals(&self) -> bool {
        self.monsters.has_removals() || self.players.slots.has_removals()
    }

    /// The public name of a key. Targets sort players first, then by spawn number, which is how
    /// ties between equally near ones are broken.
    pub fn target(&self, key: TargetKey) -> Target {
        if key.is_player() {
            Target::Player(PlayerId(self.players.slots.handle(key.slot())))
        } else {
            Target::Monster(MonsterId(self.monsters.handle(key.slot())))
        }
    }

    /// The spawn number, which unlike the slot may show in a result.
    pub fn number(&self, key: TargetKey) -> u64 {
        match self.target(key) {
            Target::Player(PlayerId(id)) | Target::Monster(MonsterId(id)) => id.number(),
        }
    }

    /// Asks for a monster's kind and handle ahead of their use.
    #[inline]
    pub fn prefetch(&self, slot: usize) {
        prefetch_at(&self.kind_by_slot, slot);
        prefetch_at(self.monsters.handles(), slot);
    }

    /// `None` for a player.
    #[inline]
    pub fn kind_of(&self, key: TargetKey) -> Option<u8> {
        (!key.is_player()).then(|| self.kind_by_slot[key.slot()])
    }
}
