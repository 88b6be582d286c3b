//! A body's kind, speed class, rank and facing in one lane, as they stood when the tick began.
//!
//! They decide what it sees, and who queues behind whom. Another block's bodies can be read only as
//! the last tick left them, and where the blocks end must not show in a result. So the stances
//! are taken at the end of a tick, for the next.

use super::Tag;
use crate::grid::angle;
use crate::limits;
use crate::model::motion::{RANKS, SPEED_CLASSES, running_rank};
use crate::model::{Gait, KindParams, State};
use crate::simd::{Ints, Mask, Simd, Table, Vectors};

const KIND: i32 = limits::KINDS as i32 - 1;
const SPEED_SHIFT: i32 = limits::KINDS.ilog2() as i32;
const SPEED: i32 = (SPEED_CLASSES - 1) << SPEED_SHIFT;
const RANK_SHIFT: i32 = SPEED_SHIFT + SPEED_CLASSES.ilog2() as i32;
const RANK: i32 = (RANKS - 1) << RANK_SHIFT;
/// A confused body keeps its place in the queue, whichever way it turns.
const CONFUSED: i32 = 1 << 15;
const _: () = assert!(RANK < CONFUSED);
const FACING: i32 = !0xffff;

/// The speed class and the rank of a kind's runners, where a stance has them.
pub fn running_stance(params: &KindParams) -> i32 {
    params.speed_class << SPEED_SHIFT | running_rank(params) << RANK_SHIFT
}

#[derive(Clone, Copy)]
pub struct Stance<S: Simd>(pub Ints<S>);

impl<S: Simd> Stance<S> {
    #[inline(always)]
    pub fn new(running_stances: &Table, tag: Tag<Ints<S>>, pose: Ints<S>) -> Self {
        let is_confused = tag.is_in(State::Confused);
        let runs = tag.gaits().gt(Gait::Walk as i32) | is_confused;
        let running = running_stances.ints(tag.kinds());
        let ranks = runs.select_ints(running, (running & SPEED) | (tag.gaits() << RANK_SHIFT));
        let confused = pose.1.ints(CONFUSED).only(is_confused);
        Self((pose << 16) | confused | ranks | tag.kinds())
    }

    #[inline(always)]
    pub fn kinds(self) -> Ints<S> {
        self.0 & KIND
    }

    /// Whether its gait [stands](Gait::stands), as that of a confused body always does.
    #[inline(always)]
    pub fn stands(self) -> Mask<S> {
        let rank = (self.0 & RANK) >> RANK_SHIFT;
        rank.eq(Gait::Stand as i32) | rank.eq(Gait::Face as i32) | (self.0 & CONFUSED).gt(0)
    }

    /// The unit vector that it faces along.
    #[inline(always)]
    pub fn gaze(self) -> Vectors<S> {
        angle::directions((self.0 >> 16) & 0xffff)
    }

    /// A body queues behind one whose rank and speed class are no lower, and which faces within a
    /// quarter turn of its way.
    #[inline(always)]
    pub fn queues_behind(self, other: Self) -> Mask<S> {
        // Each of these has its sign bit set if its test fails.
        let is_lower = (other.0 & RANK) - (self.0 & RANK);
        let is_slower = (other.0 & SPEED) - (self.0 & SPEED);
        let is_turned = other.0 - (self.0 & FACING) + ((angle::TURN / 4) << 16);
        let keeps_heading = (other.0 ^ CONFUSED) << 16;
        (is_lower | is_slower | (is_turned & keeps_heading)).gt(-1)
    }

    /// A walker goes round a player, and a runner stops at one.
    #[inline(always)]
    pub fn queues_behind_players(self) -> Mask<S> {
        (self.0 & RANK).gt((Gait::Walk as i32) << RANK_SHIFT)
    }
}
