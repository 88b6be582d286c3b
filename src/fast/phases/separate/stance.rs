//! Who queues behind whom: each body's rank and facing, packed so that one subtraction compares both.
//!
//! A stance is taken before the rules run. Another block's bodies can be read only as the last tick
//! left them, and where the blocks end must not show in the result.

use std::ops::Range;

use crate::fast::store::{Bodies, Column, Intents, Tag};
use crate::fast::tables::Tables;
use crate::fast::view::TickView;
use crate::grid::angle;
use crate::model::{Gait, State};
use crate::simd::{Ints, Mask, Scalar, Simd, dispatch};

/// Set in the difference of two keys if the other body's rank is lower.
const LOWER: i32 = 1 << 15;
/// Set in that difference, plus a quarter turn, if the two face more than a quarter turn apart.
const TURNED: i32 = i32::MIN;
const QUARTER_TURN: i32 = (angle::TURN / 4) << 16;

#[derive(Clone, Copy)]
pub struct Stance<S: Simd> {
    /// The facing in the high half, and the rank in the low.
    key: Ints<S>,
    /// Which of [`LOWER`] and [`TURNED`] excuse another body from queueing behind this one.
    excuses: Ints<S>,
}

#[derive(Default)]
pub struct Stances {
    key: Column,
    excuses: Column,
}

impl<S: Simd> Stance<S> {
    #[inline(always)]
    fn new(tables: &Tables, tag: Tag<Ints<S>>, pose: Ints<S>) -> Self {
        let is_confused = tag.states().eq(State::Confused as i32);
        let runs = tag.gaits().gt(Gait::Walk as i32) | is_confused;
        let rank = runs.select_ints(tables.running_rank.ints(tag.kinds()), tag.gaits());
        Self {
            key: (pose << 16) | rank,
            excuses: is_confused.select_ints(LOWER, LOWER | TURNED),
        }
    }

    #[inline(always)]
    pub fn queues_behind(self, other: Self) -> Mask<S> {
        ((other.key - self.key + QUARTER_TURN) & other.excuses).eq(0)
    }

    /// A walker goes round a player, and a runner stops at one.
    #[inline(always)]
    pub fn queues_behind_players(self) -> Mask<S> {
        (self.key & 0xffff).gt(Gait::Walk as i32)
    }
}

impl Stance<Scalar> {
    /// That of any row of the world.
    #[inline(always)]
    pub fn of_row(view: &TickView, row: usize) -> Self {
        let (block, index) = view.last_tick(row);
        let [tag, pose] = [block.intents.tag[index], block.motion.pose[index]];
        Self::new(view.tables, Tag(Scalar.ints(tag)), Scalar.ints(pose))
    }
}

impl Stances {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, index: usize) -> Stance<S> {
        Stance {
            key: self.key.load(simd, index),
            excuses: self.excuses.load(simd, index),
        }
    }

    /// One row's stance in every lane.
    #[inline(always)]
    pub fn splat<S: Simd>(&self, simd: S, index: i32) -> Stance<S> {
        Stance {
            key: simd.ints(self.key[index]),
            excuses: simd.ints(self.excuses[index]),
        }
    }

    /// Fills itself from the start with these rows of the world.
    pub fn take_rows(&mut self, view: &TickView, rows: Range<usize>) {
        for (index, row) in rows.enumerate() {
            let stance = Stance::of_row(view, row);
            self.key.store(index, stance.key);
            self.excuses.store(index, stance.excuses);
        }
    }
}

dispatch! {
    pub fn take_stances(tables: &Tables, bodies: &Bodies, intents: &Intents, pose: &Column, stances: &mut Stances) = take_in_lanes
}

#[inline(always)]
fn take_in_lanes<S: Simd>(
    simd: S,
    tables: &Tables,
    bodies: &Bodies,
    intents: &Intents,
    pose: &Column,
    stances: &mut Stances,
) {
    for index in bodies.starts(simd) {
        let stance = Stance::new(tables, intents.tags(simd, index), pose.load(simd, index));
        stances.key.store(index, stance.key);
        stances.excuses.store(index, stance.excuses);
    }
}
