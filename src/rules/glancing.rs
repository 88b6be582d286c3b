//! How far a monster in a large world looks for other monsters, and how far back it smells.
//!
//! Among trees or houses, hundreds of foes within a long `sight` are hidden, and only a ray to each
//! can tell. So a monster that has no cause to search takes a *glance*, which finds players, its own
//! target and the monsters close by. It looks further when its [turn](has_turn) comes.
//! In the same way, between turns it sniffs only the newest crumbs of a long trail, and if it smells
//! none of those it keeps to the crumb that it had.

use super::listening::has_turn;
use crate::grid::{Point, Points, TILE};
use crate::model::{KindParams, Sense};
use crate::sim::{Area, DRIFT, SimState};
use crate::simd::Scalar;

/// A glance goes at least this far, which is all that the built-in kinds see.
const NEAR: f32 = 10.0 * TILE as f32;
/// The crumbs that are tried on every tick, which are more than a trail has by default.
pub const FRESH_CRUMBS: usize = 16;
/// In a world with no more monsters than this, a full look on every tick is cheap.
const FEW_MONSTERS: usize = 1_000;

#[inline]
pub fn has_glances(sim: &SimState) -> bool {
    sim.population.monsters.len() > FEW_MONSTERS
}

/// The squared range within which a glance finds every monster.
#[inline]
pub fn glance_range(params: &KindParams) -> f32 {
    params.touch_squared.max(NEAR * NEAR)
}

/// Where a glance looks for a distant target that was seen at `aim` on the last tick. A monster that
/// does not see it there takes a full look.
#[inline]
pub fn whereabouts(aim: Point) -> Area {
    Area::around(aim, DRIFT)
}

/// Whether a monster tries only the [`FRESH_CRUMBS`], given its sense on the last tick.
#[inline]
pub fn sniffs_briefly(sim: &SimState, at: Point, sense: Sense) -> bool {
    sim.trail.most_crumbs() > FRESH_CRUMBS
        && matches!(sense, Sense::Nothing | Sense::Smell)
        && has_glances(sim)
        && !has_turn(sim.tick, Points::splat(Scalar, at)).any()
}
