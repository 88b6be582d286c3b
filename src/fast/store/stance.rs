//! A body's kind, rank and facing in one lane, as they stood when the tick began.
//!
//! They decide what it sees, and who queues behind whom. Another block's bodies can be read only as
//! the last tick left them, and where the blocks end must not show in a result. So a block's own
//! stances are taken before its rules run.

use super::Tag;
use crate::grid::angle;
use crate::limits;
use crate::model::{Gait, State};
use crate::simd::{Ints, Mask, Simd, Table, Vectors};

const KIND: i32 = limits::KINDS as i32 - 1;
const RANK_SHIFT: i32 = 8;
const RANK: i32 = 0x7f << RANK_SHIFT;
/// A confused body keeps its place in the queue, whichever way it turns.
const CONFUSED: i32 = 1 << 15;
const FACING: i32 = !0xffff;

#[derive(Clone, Copy)]
pub struct Stance<S: Simd>(pub Ints<S>);

impl<S: Simd> Stance<S> {
    #[inline(always)]
    pub fn new(running_ranks: &Table, tag: Tag<Ints<S>>, pose: Ints<S>) -> Self {
        let is_confused = tag.is_in(State::Confused);
        let runs = tag.gaits().gt(Gait::Walk as i32) | is_confused;
        let rank = runs.select_ints(running_ranks.ints(tag.kinds()), tag.gaits());
        let confused = pose.1.ints(CONFUSED).only(is_confused);
        Self((pose << 16) | confused | (rank << RANK_SHIFT) | tag.kinds())
    }

    #[inline(always)]
    pub fn kinds(self) -> Ints<S> {
        self.0 & KIND
    }

    /// The unit vector that it faces along.
    #[inline(always)]
    pub fn gaze(self) -> Vectors<S> {
        angle::directions((self.0 >> 16) & 0xffff)
    }

    /// A body queues behind one whose rank is no lower, and which faces within a quarter turn of its way.
    #[inline(always)]
    pub fn queues_behind(self, other: Self) -> Mask<S> {
        // Each of these has its sign bit set if its test fails.
        let is_lower = (other.0 & RANK) - (self.0 & RANK);
        let is_turned = other.0 - (self.0 & FACING) + ((angle::TURN / 4) << 16);
        let keeps_heading = (other.0 ^ CONFUSED) << 16;
        (is_lower | (is_turned & keeps_heading)).gt(-1)
    }

    /// A walker goes round a player, and a runner stops at one.
    #[inline(always)]
    pub fn queues_behind_players(self) -> Mask<S> {
        (self.0 & RANK).gt((Gait::Walk as i32) << RANK_SHIFT)
    }
}
