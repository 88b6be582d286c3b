//! The engine's small values, as C has them.

use hordekeep::{EventKind, MonsterId, PlayerId, Sense, State, Target, Vec2};

use crate::boundary::{Fault, Outcome};
use crate::handles::{HK_NOBODY, hk_monster_id, hk_player_id};

/// A place in tiles, or a velocity in tiles a second.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hk_vec2 {
    /// To the right.
    pub x: f32,
    /// Down.
    pub y: f32,
}

impl hk_vec2 {
    /// For the calls that the engine would answer with "nothing" rather than with an error.
    pub fn finite(self, name: &str) -> Outcome<Vec2> {
        let vector = Vec2::new(self.x, self.y);
        let fault = || Fault::invalid(format_args!("`{name}` is {vector}: must be finite"));
        vector.is_finite().then_some(vector).ok_or_else(fault)
    }
}

impl From<Vec2> for hk_vec2 {
    fn from(Vec2 { x, y }: Vec2) -> Self {
        Self { x, y }
    }
}

impl From<hk_vec2> for [f32; 2] {
    fn from(hk_vec2 { x, y }: hk_vec2) -> Self {
        [x, y]
    }
}

/// Where a tile is.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hk_tile_pos {
    /// Its column, from the left.
    pub x: i32,
    /// Its row, from the top.
    pub y: i32,
}

impl From<Option<[i32; 2]>> for hk_tile_pos {
    fn from(tile: Option<[i32; 2]>) -> Self {
        let [x, y] = tile.unwrap_or([-1, -1]);
        Self { x, y }
    }
}

/// A monster or a player. The other is nobody, and so are both if there is no target.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hk_target {
    /// The monster, if it is one.
    pub monster: hk_monster_id,
    /// The player, if it is one.
    pub player: hk_player_id,
}

impl hk_target {
    pub fn someone(self) -> Outcome<Target> {
        match (self.monster == HK_NOBODY, self.player == HK_NOBODY) {
            (false, true) => Ok(MonsterId::from_bits(self.monster).into()),
            (true, false) => Ok(PlayerId::from_bits(self.player).into()),
            _ => Err(Fault::invalid(
                "a target names a monster or a player, and has nobody for the other",
            )),
        }
    }
}

impl From<Option<Target>> for hk_target {
    fn from(target: Option<Target>) -> Self {
        let (monster, player) = match target {
            Some(Target::Monster(monster)) => (monster.to_bits(), HK_NOBODY),
            Some(Target::Player(player)) => (HK_NOBODY, player.to_bits()),
            None => (HK_NOBODY, HK_NOBODY),
        };
        Self { monster, player }
    }
}

/// What a monster is doing.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub enum hk_state {
    /// Walks a route, or stands while it has none.
    Patrol,
    /// Stays put.
    Idle,
    /// Runs at its target.
    Chase,
    /// Follows its target's smell.
    Track,
    /// Runs to where it last sensed its target.
    Search,
    /// Looks around for a lost target.
    Confused,
    /// Faces a threat.
    Watch,
    /// Runs from a threat.
    Flee,
    /// Walks to a noise.
    Investigate,
    /// Waits for a stun to wear off.
    Stunned,
    /// Runs the way to a target that it does not sense.
    Swarm,
}

impl From<State> for hk_state {
    fn from(state: State) -> Self {
        match state {
            State::Patrol => Self::Patrol,
            State::Idle => Self::Idle,
            State::Chase => Self::Chase,
            State::Track => Self::Track,
            State::Search => Self::Search,
            State::Confused => Self::Confused,
            State::Watch => Self::Watch,
            State::Flee => Self::Flee,
            State::Investigate => Self::Investigate,
            State::Stunned => Self::Stunned,
            State::Swarm => Self::Swarm,
            _ => unreachable!("C has no {state:?}"),
        }
    }
}

/// How a monster knows where its target is.
#[derive(Clone, Copy)]
#[repr(u8)]
pub enum hk_sense {
    /// It has no target, or only remembers where that was.
    Nothing,
    /// It sees or touches the target.
    Sight,
    /// It smells the target's trail.
    Smell,
    /// One of its faction tells it.
    Hearsay,
}

impl From<Sense> for hk_sense {
    fn from(sense: Sense) -> Self {
        match sense {
            Sense::Nothing => Self::Nothing,
            Sense::Sight => Self::Sight,
            Sense::Smell => Self::Smell,
            Sense::Hearsay => Self::Hearsay,
            _ => unreachable!("C has no {sense:?}"),
        }
    }
}

/// What happened, and what the event's place is.
#[derive(Clone, Copy)]
#[repr(u8)]
pub enum hk_event_kind {
    /// Its alert began. The place is the target's.
    Spotted,
    /// Its alert dropped. The place is where it last sensed the target.
    Lost,
    /// It made its best guess. The place is the waypoint that it chose.
    Guess,
    /// It came to the end of its journey, which is the place.
    Arrived,
    /// It attacked the target or, if there is none, the tile. The place is theirs.
    Attack,
    /// It breathed fire. The place is the target's.
    Fire,
    /// It gave an order up. The place is where it was sent.
    GaveUp,
}

impl From<EventKind> for hk_event_kind {
    fn from(kind: EventKind) -> Self {
        match kind {
            EventKind::Spotted => Self::Spotted,
            EventKind::Lost => Self::Lost,
            EventKind::Guess => Self::Guess,
            EventKind::Arrived => Self::Arrived,
            EventKind::Attack => Self::Attack,
            EventKind::Fire => Self::Fire,
            EventKind::GaveUp => Self::GaveUp,
            _ => unreachable!("C has no {kind:?}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The column of states is lent as the engine holds it.
    #[test]
    fn each_state_has_the_engines_number() {
        for &state in State::ALL {
            assert_eq!(hk_state::from(state) as u8, state as u8, "{state:?}");
        }
    }
}
