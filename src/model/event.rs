//! What a tick tells the game.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::base::{MonsterId, Target};
use crate::grid::Point;

/// What happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EventKind {
    /// Its alert began. The event names the target and its place; a raider has only the place.
    Spotted,
    /// Its alert dropped. The event names the target, if it had one, and the last detected point.
    Lost,
    /// It made its best guess. The place is the waypoint that it chose.
    Guess,
    /// It came within a tile of the goal of its journey, which is the place.
    Arrived,
    /// It attacked. The event names the target and its place, or else a [tile](Event::tile).
    Attack,
    /// It breathed fire. The event names the target and its place.
    Fire,
    /// It gave an order or a command up: there is no way, it got stuck, or something drew it off.
    /// The place is where it was sent.
    #[serde(rename = "gave_up")]
    GaveUp,
}

impl EventKind {
    /// The name that traces use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Spotted => "spotted",
            Self::Lost => "lost",
            Self::Guess => "guess",
            Self::Arrived => "arrived",
            Self::Attack => "attack",
            Self::Fire => "fire",
            Self::GaveUp => "gave_up",
        }
    }
}

/// Something that a monster did in the last tick. What it does to the game is the game's affair.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// Who did it.
    pub monster: MonsterId,
    /// That monster's [`user_data`](crate::World::set_user_data).
    pub user_data: u64,
    /// To whom, if to anyone.
    pub target: Option<Target>,
    /// The place; each [`EventKind`] says which.
    pub at: Vec2,
    /// The tile that is attacked, if any. There is then no target, and `at` is on the tile.
    pub tile: Option<[i32; 2]>,
    point: Point,
}

impl Event {
    /// [`at`](Self::at), unrounded, as [`World::exact_position`](crate::World::exact_position) is.
    pub fn exact_at(&self) -> [f64; 2] {
        self.point.to_dvec2().into()
    }
}

/// An event as the rules raise it, and as a snapshot stores it. An attack with no target is on the
/// tile that holds `at`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RawEvent {
    pub monster: MonsterId,
    pub kind: EventKind,
    pub target: Option<Target>,
    pub at: Point,
}

impl RawEvent {
    /// The event as the game reads it.
    pub fn publish(self, user_data: u64) -> Event {
        Event {
            kind: self.kind,
            monster: self.monster,
            user_data,
            target: self.target,
            at: self.at.to_vec2(),
            tile: (self.kind == EventKind::Attack && self.target.is_none())
                .then(|| self.at.tile().into()),
            point: self.at,
        }
    }
}
