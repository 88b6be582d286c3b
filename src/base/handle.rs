//! Names for monsters and players that stay good while rows move.

use std::fmt;

use bytemuck::NoUninit;
use serde::{Deserialize, Serialize};

const SLOT_BITS: u32 = 24;

/// A spawn number and a slot. The number is never used twice, so it is also the slot's
/// generation: no stale handle can come back to life. Handles sort in the order of spawning.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, NoUninit, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Handle(u64);

impl Handle {
    /// How many spawn numbers there are.
    pub const NUMBERS: u64 = 1 << (u64::BITS - SLOT_BITS);
    /// How many slots there are.
    pub const SLOTS: usize = 1 << SLOT_BITS;

    pub const fn new(number: u64, slot: usize) -> Self {
        Self(number << SLOT_BITS | slot as u64)
    }

    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    pub fn to_bits(self) -> u64 {
        self.0
    }

    pub fn number(self) -> u64 {
        self.0 >> SLOT_BITS
    }

    pub fn slot(self) -> usize {
        self.0 as usize % Self::SLOTS
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

macro_rules! public_handle {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        ///
        /// Once its owner is gone it is stale for good: calls that take it give `None` or an error.
        /// Handles sort in the order of spawning, and stay good across a snapshot.
        ///
        /// It holds no mark of its world. A clone or a restored snapshot of that world takes it, as
        /// rollback needs; in any other world it is stale, or names a stranger.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(NoUninit, Serialize, Deserialize)]
        #[repr(transparent)]
        pub struct $name(pub(crate) Handle);

        impl $name {
            /// Its place in the order of spawning, from 0. Traces call this the id.
            pub fn number(self) -> u64 {
                self.0.number()
            }

            /// A small number for indexing a game's own arrays. No two of the living share one, and
            /// it is given out again once its owner is gone.
            pub fn index(self) -> usize {
                self.0.slot()
            }

            /// The handle as a number, for a component, a script or the network. It differs from
            /// that of every other such handle of its world, living or gone.
            pub fn to_bits(self) -> u64 {
                self.0.to_bits()
            }

            /// The handle that gave these bits. Bits that no handle gave make a stale one. A
            /// world's first handle gives 0, so 0 cannot stand for "none".
            pub fn from_bits(bits: u64) -> Self {
                Self(Handle::from_bits(bits))
            }
        }
    };
}

public_handle! {
    /// Names a monster of one world.
    ///
    /// ```
    /// # use hordekeep::{Config, Level, MonsterId, World};
    /// # let mut world = World::new(Level::from_text("........")?, Config::default())?;
    /// let monster = world.spawn(world.kind_id("imp").unwrap(), [1.5, 0.5], 0.0)?;
    /// let sent: u64 = monster.to_bits();
    /// world.despawn(MonsterId::from_bits(sent))?;
    /// assert!(world.monster(monster).is_none());
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    MonsterId
}

public_handle! {
    /// Names a player of one world.
    PlayerId
}

/// Whom a monster hunts or fears.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Target {
    /// A player.
    Player(PlayerId),
    /// Another monster.
    Monster(MonsterId),
}

impl From<PlayerId> for Target {
    fn from(id: PlayerId) -> Self {
        Self::Player(id)
    }
}

impl From<MonsterId> for Target {
    fn from(id: MonsterId) -> Self {
        Self::Monster(id)
    }
}

/// A [`Target`] that fits a lane: its slot, and whether it is a player.
///
/// It needs no generation. A freed slot is not used again until a tick has passed, and in that
/// tick every monster that held its key has let go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TargetKey(pub i32);

impl TargetKey {
    /// Set in the key of a player.
    pub const PLAYER: i32 = Handle::SLOTS as i32;
    /// How many bits a key takes.
    pub const BITS: i32 = SLOT_BITS as i32 + 1;

    pub fn player(slot: usize) -> Self {
        Self(slot as i32 | Self::PLAYER)
    }

    pub fn monster(slot: usize) -> Self {
        Self(slot as i32)
    }

    pub fn is_player(self) -> bool {
        self.0 & Self::PLAYER != 0
    }

    pub fn slot(self) -> usize {
        (self.0 & (Self::PLAYER - 1)) as usize
    }
}
