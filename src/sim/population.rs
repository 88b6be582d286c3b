//! Who is in the world.

use crate::base::{MonsterId, PlayerId, Target, TargetKey};
use crate::model::{Players, Slots};

/// The living monsters and players. A tick reads this, and changes only which slots are free.
#[derive(Clone, Default)]
pub struct Population {
    pub monsters: Slots,
    /// Each monster's kind.
    pub kind_by_slot: Vec<u8>,
    pub players: Players,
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

    /// `None` for a player.
    #[inline]
    pub fn kind_of(&self, key: TargetKey) -> Option<u8> {
        (!key.is_player()).then(|| self.kind_by_slot[key.slot()])
    }
}
