//! Finds the nearest player or monster that each monster sees or touches or, failing that, is told of.
//!
//! Range and field of view are cheap, and are tested a vector of neighbours at a time. The pairs
//! that pass are packed into a batch, so that every lane of the ray kernel has a ray to cast.

mod monsters;
mod nearest;
mod players;
mod scan;

use super::Percepts;
use crate::base::Tally;
use crate::fast::store::{Bodies, Column, Intents, NearPlayers, VectorColumn};
use crate::fast::view::TickView;
use crate::grid::angle;
use crate::simd::{Floats, Mask, Simd, Vectors, dispatch};
use nearest::{Candidates, Nearest};

#[derive(Default)]
pub struct Scratch {
    gazes: VectorColumn,
    near_players: NearPlayers,
    monsters: monsters::Scratch,
    nearest: Nearest,
}

/// A way of noticing someone.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Look,
    /// A look all round, at a shorter range, that cover does not stop.
    Touch,
    Listen,
}

/// A cone that takes in every direction.
const ALL_ROUND: f32 = -2.0;

/// One block's monsters, as they look about.
struct Observers<'a> {
    view: &'a TickView<'a>,
    bodies: &'a Bodies,
    intents: &'a Intents,
    /// The unit vector that each faces along.
    gazes: &'a VectorColumn,
}

#[inline(never)]
pub fn run(
    view: &TickView,
    bodies: &Bodies,
    intents: &Intents,
    pose: &Column,
    percepts: &mut Percepts,
    scratch: &mut Scratch,
    tally: &mut Tally,
) {
    let Scratch {
        gazes,
        near_players,
        monsters,
        nearest,
    } = scratch;
    fill_gazes(view.isa, bodies, pose, gazes);
    let observers = Observers {
        view,
        bodies,
        intents,
        gazes,
    };
    let mut candidates = Candidates::new(view, bodies, nearest, percepts, tally);
    players::look_for(&observers, near_players, &mut candidates);
    if let Some(range) = view.tables.longest_player_touch {
        players::feel_for(&observers, range, near_players, &mut candidates);
    }
    if view.tables.monster_touch.any {
        monsters::feel_for(&observers, monsters, &mut candidates);
    }
    if view.tables.monster_sight.any {
        monsters::look_for(&observers, monsters, &mut candidates);
    }
    if view.tables.hearsay.any {
        monsters::listen_to(&observers, monsters, &mut candidates);
    }
}

dispatch! {
    fn fill_gazes(bodies: &Bodies, pose: &Column, gazes: &mut VectorColumn) = fill_gazes_in_lanes
}

#[inline(always)]
fn fill_gazes_in_lanes<S: Simd>(simd: S, bodies: &Bodies, pose: &Column, gazes: &mut VectorColumn) {
    for index in bodies.starts(simd) {
        gazes.store(index, angle::directions(pose.load(simd, index) & 0xffff));
    }
}

/// The lane twin of [`KindParams::in_view`](crate::model::KindParams::in_view).
#[inline(always)]
fn in_view<S: Simd>(gaze: Vectors<S>, cone: Floats<S>, offset: Vectors<S>) -> Mask<S> {
    let along = offset.dot(gaze);
    (cone * offset.length_squared()).le(along * along.abs())
}
