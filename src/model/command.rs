//! What a game commands, and what a monster keeps of it.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::base::Target;
use crate::grid::Point;

/// What [`World::command`](crate::World::command) tells monsters to do.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Order {
    /// Run to a place of its own round this point, and ignore every target and noise on the way.
    /// It raises `Arrived` once, and then stands as for `Hold`.
    Move(Vec2),
    /// As `Move`, but fight what it senses on the way, and then go on. It guards its place likewise.
    AttackMove(Vec2),
    /// Go for this target, seen or not, and for no other. It is released when the target is gone.
    Attack(Target),
    /// Stay here, turn to what it senses, and attack what is in reach.
    Hold,
    /// Go back to its kind's own behaviour.
    Release,
}

/// An order that holds. The monster's own place is its [`Post`](super::Post).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Command {
    March(March),
    /// The target is that of the monster's intent.
    Attack,
    Hold,
}

/// A `Move` or an `AttackMove`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct March {
    /// Where the whole group was sent.
    pub point: Point,
    pub fights: bool,
    /// Whether it has arrived or given up.
    pub is_over: bool,
}

impl Command {
    /// Whether the monster fights without leaving its post.
    pub fn stays(self) -> bool {
        match self {
            Self::March(march) => march.is_over && !march.fights,
            Self::Attack => false,
            Self::Hold => true,
        }
    }

    /// The march, while the monster is on its way.
    pub fn under_way(self) -> Option<March> {
        match self {
            Self::March(march) if !march.is_over => Some(march),
            _ => None,
        }
    }
}
