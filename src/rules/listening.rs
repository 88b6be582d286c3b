//! When a monster that notices nobody listens to its allies, and how far.
//!
//! In a dungeon, hundreds of allies within a long `shares_alert` are behind walls, and only a ray to
//! each can tell. So the first word from a distant ally takes up to a quarter of a second to be heard.

use crate::grid::{Points, TILE};
use crate::model::{KindParams, KindTable, State};
use crate::simd::{Floats, Mask, Simd};

/// An ally this near is heard at once.
const NEAR: f32 = 8.0 * TILE as f32;
/// Ticks from one turn to listen further to the next. It is a power of two.
const PERIOD: i32 = 16;
/// The monsters in one square of `1 << SQUARE_SHIFT` units take their turn together.
const SQUARE_SHIFT: i32 = 19;

/// A swarmer listens only if it fears someone, since the field is a better guide to its quarry.
#[inline]
pub fn should_listen(state: State, params: &KindParams) -> bool {
    state != State::Swarm || params.fears.players || params.fears.kinds != 0
}

/// The squared distance beyond which each listener hears no ally on this tick. A listener that heard an
/// ally on the last tick goes on listening at any distance.
#[inline(always)]
pub fn earshot<S: Simd>(now: u32, at: Points<S>, was_told: Mask<S>) -> Floats<S> {
    (has_turn(now, at) | was_told).select_floats(f32::MAX, NEAR * NEAR)
}

/// Whether a kind has allies that are heard from beyond [`NEAR`].
pub fn calls_from_afar(kinds: &KindTable, listener: &KindParams) -> bool {
    let mut allies = (kinds.iter().zip(0..)).filter(|it| listener.allies.contains(Some(it.1)));
    allies.any(|(ally, _)| ally.alert_range_squared > NEAR * NEAR)
}

/// In a [large world](super::glancing::has_glances), a listener whose allies call from afar keeps the
/// last alert that it heard until its next turn.
#[inline(always)]
pub fn keeps_alert<S: Simd>(now: u32, at: Points<S>, was_told: Mask<S>) -> Mask<S> {
    was_told & !has_turn(now, at)
}

/// Whether it is each monster's turn to listen and to look as far as it can.
#[inline(always)]
pub fn has_turn<S: Simd>(now: u32, at: Points<S>) -> Mask<S> {
    let turn = (at.x >> SQUARE_SHIFT) + (at.y >> SQUARE_SHIFT) * 5 + now as i32;
    (turn & (PERIOD - 1)).eq(0)
}
