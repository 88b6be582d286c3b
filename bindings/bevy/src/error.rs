//! What the plugin refuses, and how the game hears of it.

use std::fmt;

use bevy_ecs::prelude::*;

use crate::Layout;

pub(crate) type Result<T = ()> = std::result::Result<T, HordeError>;

/// Why something was refused.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum HordeError {
    /// The engine's own refusal. Its message gives places in tiles, with y down.
    Engine(hordekeep::Error),
    /// The entity has not joined the horde yet, or has left it.
    NotJoined(Entity),
    /// The entity is a player, where only a monster will do.
    NotAMonster(Entity),
    /// The entity has both `Monster` and `Player`.
    MonsterAndPlayer,
    /// The world has no kind of this name.
    UnknownKind {
        /// The name that was asked for.
        name: String,
        /// The world's kinds.
        known: Vec<String>,
    },
    /// The tile size is not above 0, or a number is not finite.
    Layout(Layout),
}

impl fmt::Display for HordeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Engine(error) => error.fmt(f),
            Self::NotJoined(entity) => write!(
                f,
                "entity {entity} is not in the horde: it is gone, or has yet to join in HordeSystems::Sync"
            ),
            Self::NotAMonster(entity) => write!(f, "entity {entity} is a player, not a monster"),
            Self::MonsterAndPlayer => f.write_str("it has both Monster and Player: remove one"),
            Self::UnknownKind { name, known } => {
                write!(f, "there is no kind {name:?}: choose from {known:?}")
            }
            Self::Layout(layout) => write!(
                f,
                "a tile size of {} and an origin of {}: both must be finite, and the size above 0",
                layout.tile_size, layout.origin
            ),
        }
    }
}

impl std::error::Error for HordeError {}

impl From<hordekeep::Error> for HordeError {
    fn from(error: hordekeep::Error) -> Self {
        Self::Engine(error)
    }
}

/// The horde could not follow an entity's components: its kind is unknown, say, or its place is in
/// a wall. This is also logged as a warning.
///
/// An entity that was to join stays out. One that had joined keeps its old kind or place.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Refused {
    /// The monster or player.
    pub entity: Entity,
    /// The reason.
    pub error: HordeError,
}

pub(crate) fn refuse(refusals: &mut MessageWriter<Refused>, entity: Entity, error: HordeError) {
    log::warn!("the horde refused entity {entity}: {error}");
    refusals.write(Refused { entity, error });
}
