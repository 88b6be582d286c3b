//! The kinds' traits, turned sideways so that each lane can look up its own.

use super::wall_reach::WallReach;
use crate::grid::TILE;
use crate::model::motion::{FASTEST_PUSHED, SKIN, running_rank};
use crate::model::{KindParams, KindTable};
use crate::simd::Table;

/// A squared range that nothing is within.
const NEVER: f32 = -1.0;

/// Whom each kind scans its neighbours for.
#[derive(Clone, Debug)]
pub struct Interests {
    /// For each kind, a bit for each kind that it attends to.
    pub kinds: Vec<u64>,
    /// The same, with the high half laid over the low to fit a lane.
    pub folded_kinds: Table,
    /// Whether a monster that passes that test might be of another kind, or the seeker itself.
    pub needs_second_look: bool,
    /// The longest squared range at which each kind attends to any.
    pub longest: Table,
    pub any: bool,
}

impl Interests {
    /// `range` is the squared range at which a seeker attends to a kind, if it does.
    fn new(table: &KindTable, range: impl Fn(&KindParams, u8) -> f32) -> Self {
        let all = 0..table.iter().len() as u8;
        let longest =
            |seeker| (all.clone().map(|other| range(seeker, other))).fold(NEVER, f32::max);
        let bit = |seeker, other| u64::from(range(seeker, other) > 0.0) << other;
        let bits = |seeker| all.clone().map(|other| bit(seeker, other)).sum();
        let kinds: Vec<u64> = table.iter().map(bits).collect();
        let attends_to_own = kinds
            .iter()
            .zip(0..)
            .any(|(bits, own)| bits >> own & 1 == 1);
        Self {
            folded_kinds: Table::of_ints(kinds.iter().map(|bits| (bits | bits >> 32) as i32)),
            needs_second_look: attends_to_own || kinds.len() > 32,
            longest: Table::of_floats(table.iter().map(longest)),
            any: kinds.iter().any(|&bits| bits != 0),
            kinds,
        }
    }
}

/// A [`Table`] for each trait that a kernel reads.
#[derive(Clone, Debug)]
pub struct Tables {
    /// The squared range at which a kind sees players.
    pub player_sight: Table,
    /// The longest at which any does.
    pub longest_player_sight: i32,
    pub monster_sight: Interests,
    /// The same three, for `touch`.
    pub player_touch: Table,
    pub longest_player_touch: Option<i32>,
    pub monster_touch: Interests,
    pub hearsay: Interests,
    /// The squared range at which a kind is heard.
    pub alert_range: Table,
    pub cone: Table,
    pub half_view_cos: Table,
    pub half_view_sin: Table,
    pub leaves_trail: Table,
    pub any_leaves_trail: bool,
    pub radius: Table,
    /// No two monsters this far apart overlap.
    pub longest_touch: i32,
    /// Unless all are the same.
    pub mass: Option<Table>,
    pub running_rank: Table,
    pub walk: Table,
    pub run: Table,
    pub turn: Table,
    pub feeler: Table,
    pub flee_feeler: Table,
    /// What the longest feelers reach, of a monster that does not flee.
    pub feeler_reach: WallReach,
    /// What the widest body can touch in the longest step.
    pub body_reach: WallReach,
    /// The same for one that is knocked back or hastened.
    pub pushed_reach: WallReach,
    pub reach: Table,
    pub keep_distance: Table,
}

impl Tables {
    pub fn new(kinds: &KindTable) -> Self {
        let floats = |of: fn(&KindParams) -> f32| Table::of_floats(kinds.iter().map(of));
        let most = |of: fn(&KindParams) -> f32| kinds.iter().map(of).fold(0.0, f32::max);
        let when = |holds: bool, range: f32| if holds { range } else { NEVER };
        Self {
            player_sight: floats(|kind| {
                if kind.detects.players {
                    kind.sight_squared
                } else {
                    NEVER
                }
            }),
            longest_player_sight: most(|kind| {
                if kind.detects.players {
                    kind.sight
                } else {
                    0.0
                }
            }) as i32,
            monster_sight: Interests::new(kinds, |seeker, other| {
                when(seeker.detects.contains(Some(other)), seeker.sight_squared)
            }),
            player_touch: Table::of_floats(
                (kinds.iter()).map(|kind| when(kind.detects.players, kind.touch_squared)),
            ),
            longest_player_touch: (kinds.iter())
                .filter(|kind| kind.detects.players && kind.touch > 0.0)
                .map(|kind| kind.touch as i32)
                .max(),
            monster_touch: Interests::new(kinds, |seeker, other| {
                when(seeker.detects.contains(Some(other)), seeker.touch_squared)
            }),
            hearsay: Interests::new(kinds, |listener, teller| {
                when(
                    listener.allies.contains(Some(teller)),
                    kinds[teller].alert_range_squared,
                )
            }),
            alert_range: floats(|kind| kind.alert_range_squared),
            cone: floats(|kind| kind.cone),
            half_view_cos: floats(|kind| kind.half_view.x),
            half_view_sin: floats(|kind| kind.half_view.y),
            leaves_trail: Table::of_ints(kinds.iter().map(|kind| kind.leaves_trail.into())),
            any_leaves_trail: kinds.iter().any(|kind| kind.leaves_trail),
            radius: floats(|kind| kind.radius),
            longest_touch: 2 * most(|kind| kind.radius).ceil() as i32,
            mass: (kinds.iter().any(|kind| kind.mass != kinds[0].mass))
                .then(|| floats(|kind| kind.mass)),
            running_rank: Table::of_ints(kinds.iter().map(running_rank)),
            walk: floats(|kind| kind.walk),
            run: floats(|kind| kind.run),
            turn: Table::of_ints(kinds.iter().map(|kind| kind.turn)),
            feeler: floats(|kind| kind.feeler),
            flee_feeler: floats(|kind| kind.flee_feeler),
            feeler_reach: WallReach::new(most(|kind| kind.feeler)),
            body_reach: WallReach::new(body_reach(most(|kind| kind.radius + kind.run))),
            pushed_reach: WallReach::new(body_reach(FASTEST_PUSHED + most(|kind| kind.radius))),
            reach: floats(|kind| kind.reach),
            keep_distance: floats(|kind| kind.keep_distance),
        }
    }
}

/// A body that can reach the far side of its tile is stopped by any wall along that side.
fn body_reach(radius_and_step: f32) -> f32 {
    let reach = radius_and_step + 2.0 * SKIN;
    if reach < TILE as f32 / 2.0 {
        reach
    } else {
        TILE as f32
    }
}
