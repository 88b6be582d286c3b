//! The kinds' traits, turned sideways so that each lane can look up its own.

use crate::limits;
use crate::model::{KindParams, KindTable};
use crate::simd::Table;

/// A squared range that nothing is within.
const NEVER: f32 = -1.0;

/// Whom each kind scans its neighbours for.
#[derive(Clone, Debug)]
pub struct Interests {
    /// By kind.
    pub outlooks: Box<[Outlook; limits::KINDS]>,
    /// The longest squared range at which each kind attends to any.
    pub longest: Table,
    pub any: bool,
}

/// What one kind scans for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outlook {
    /// A bit for each kind that it attends to: the first 32, and the rest.
    pub kinds: [i32; 2],
    pub cone: f32,
}

impl Interests {
    /// `range` is the squared range at which a seeker attends to a kind, if it does.
    fn new(kinds: &KindTable, range: impl Fn(&KindParams, u8) -> f32) -> Self {
        let all = 0..kinds.iter().len() as u8;
        let longest =
            |seeker| (all.clone().map(|other| range(seeker, other))).fold(NEVER, f32::max);
        let mut outlooks = Box::new([Outlook::default(); limits::KINDS]);
        for (outlook, seeker) in outlooks.iter_mut().zip(kinds.iter()) {
            outlook.cone = seeker.cone;
            for other in all.clone().filter(|&other| range(seeker, other) > 0.0) {
                outlook.kinds[usize::from(other / 32)] |= 1 << (other % 32);
            }
        }
        Self {
            outlooks,
            longest: Table::of_floats(kinds.iter().map(longest)),
            any: kinds.iter().any(|seeker| longest(seeker) > 0.0),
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
    pub walk: Table,
    pub run: Table,
    pub turn: Table,
    pub feeler: Table,
    pub flee_feeler: Table,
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
            walk: floats(|kind| kind.walk),
            run: floats(|kind| kind.run),
            turn: Table::of_ints(kinds.iter().map(|kind| kind.turn)),
            feeler: floats(|kind| kind.feeler),
            flee_feeler: floats(|kind| kind.flee_feeler),
            reach: floats(|kind| kind.reach),
            keep_distance: floats(|kind| kind.keep_distance),
        }
    }
}
