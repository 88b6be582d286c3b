//! The hot columns of one block of rows, which only the worker that has the block touches.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::{
    BLOCK, Column, GRAIN_SHIFT, Identity, Places, PlacesMut, STRIP_SHIFT, SpatialIndex, Tag,
};
use crate::base::TargetKey;
use crate::grid::{Point, Points};
use crate::model::Intent;
use crate::simd::{Ints, Isa, Simd, dispatch};

/// The `wall_window` of a row that has come to a new tile, or has had a door change near it.
pub const UNREAD: i32 = -1;

/// What `decide` writes: each row's [`Intent`], but for its spin.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Intents {
    /// A [`Tag`].
    pub tag: Column,
    pub aim_x: Column,
    pub aim_y: Column,
    /// A [`TargetKey`], or -1.
    pub target: Column,
    pub wake_tick: Column,
    /// The bits of an `f32`.
    pub wake_distance: Column,
}

/// What `steer` writes, besides the place.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Motion {
    /// The last tick's step: x in the low half, y in the high.
    pub velocity: Column,
    /// The facing in the low half, and the spin in the high.
    pub pose: Column,
    /// The walls round its tile, a bit each, or [`UNREAD`].
    pub wall_window: Column,
}

/// It is nothing but columns, so the sort can move them without naming them.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Block {
    pub intents: Intents,
    pub motion: Motion,
}

const COLUMNS: usize = size_of::<Block>() / size_of::<Column>();
/// One row of each of a block's columns.
pub type RowValues = [i32; COLUMNS];

impl Block {
    #[inline(always)]
    pub(super) fn columns(&self) -> &[Column; COLUMNS] {
        bytemuck::cast_ref(self)
    }

    #[inline(always)]
    pub(super) fn columns_mut(&mut self) -> &mut [Column; COLUMNS] {
        bytemuck::cast_mut(self)
    }

    /// Copies a vector of rows, from `start` in `from` to `index` here.
    #[inline(always)]
    pub fn copy_lanes(&mut self, simd: impl Simd, index: usize, from: &Self, start: usize) {
        for (column, source) in self.columns_mut().iter_mut().zip(from.columns()) {
            column.store(index, source.load(simd, start));
        }
    }

    #[inline(always)]
    pub fn row(&self, index: i32) -> RowValues {
        let mut values = RowValues::default();
        for (value, column) in values.iter_mut().zip(self.columns()) {
            *value = column[index];
        }
        values
    }

    #[inline(always)]
    pub fn set_row(&mut self, index: i32, values: &RowValues) {
        for (column, &value) in self.columns_mut().iter_mut().zip(values) {
            column[index] = value;
        }
    }
}

impl Intents {
    #[inline(always)]
    pub fn tags<S: Simd>(&self, simd: S, index: usize) -> Tag<Ints<S>> {
        Tag(self.tag.load(simd, index))
    }

    /// The kinds of two vectors of rows.
    #[inline(always)]
    pub fn kinds<S: Simd>(&self, simd: S, index: usize) -> [Ints<S>; 2] {
        [
            self.tags(simd, index).kinds(),
            self.tags(simd, index + S::LANES).kinds(),
        ]
    }

    #[inline(always)]
    pub fn aims<S: Simd>(&self, simd: S, index: usize) -> Points<S> {
        Points::new(self.aim_x.load(simd, index), self.aim_y.load(simd, index))
    }

    #[inline(always)]
    pub fn aim(&self, index: i32) -> Point {
        Point::new(self.aim_x[index], self.aim_y[index])
    }

    #[inline(always)]
    pub fn get(&self, pose: &Column, index: i32) -> Intent {
        let (tag, target) = (Tag(self.tag[index]), self.target[index]);
        Intent {
            state: tag.state(),
            sense: tag.sense(),
            gait: tag.gait(),
            target: (target >= 0).then_some(TargetKey(target)),
            aim: self.aim(index),
            queues: tag.is_queueing(),
            is_commanded: tag.is_commanded(),
            ring_bearing: tag.ring_bearing(),
            spin: unpack(pose[index])[1],
            wake_tick: self.wake_tick[index] as u32,
            wake_distance: f32::from_bits(self.wake_distance[index] as u32),
        }
    }

    #[inline(always)]
    pub fn set(&mut self, pose: &mut Column, index: i32, intent: &Intent) {
        self.tag[index] = Tag(self.tag[index]).with(intent).0;
        pose[index] = pack([pose[index] as i16, intent.spin]);
        (self.aim_x[index], self.aim_y[index]) = (intent.aim.x, intent.aim.y);
        self.target[index] = intent.target.map_or(-1, |key| key.0);
        self.wake_tick[index] = intent.wake_tick as i32;
        self.wake_distance[index] = intent.wake_distance.to_bits() as i32;
    }
}

/// A worker's copy of one block's part of the [`SpatialIndex`].
#[derive(Default)]
pub struct Bodies {
    pub x: Column,
    pub y: Column,
    /// An [`Identity`].
    pub identity: Column,
    /// A [`coarse`](super::coarse) place.
    pub coarse: Column,
    /// A [`Stance`](super::Stance).
    pub stance: Column,
    /// The row of the world that is row 0 here.
    pub first_row: usize,
    len: usize,
}

impl Bodies {
    pub fn load(&mut self, isa: Isa, index: &SpatialIndex, first_row: usize) {
        let Places {
            x,
            y,
            identity,
            stance,
            ..
        } = &index.places;
        (self.first_row, self.len) = (first_row, (index.places.len() - first_row).min(BLOCK));
        for (column, source) in [
            (&mut self.x, x),
            (&mut self.y, y),
            (&mut self.identity, identity),
            (&mut self.coarse, &index.coarse),
            (&mut self.stance, stance),
        ] {
            copy(isa, &source[first_row..], &mut (**column)[..self.len]);
        }
    }

    pub fn store(&self, isa: Isa, places: PlacesMut) {
        copy(isa, &self.x, places.x);
        copy(isa, &self.y, places.y);
        copy(isa, &self.identity, places.identity);
        copy(isa, &self.stance, places.stance);
    }

    /// How many rows hold monsters. The `min` tells the compiler that no index needs a test.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len.min(BLOCK)
    }

    /// The rows of the world that these are.
    #[inline(always)]
    pub fn rows(&self) -> Range<usize> {
        self.first_row..self.first_row + self.len
    }

    /// The corners of a box that holds all within `reach` of these rows of the world, which are in
    /// one strip and in this block.
    #[inline]
    pub fn bounds(&self, strip: usize, rows: Range<usize>, reach: i32) -> [Point; 2] {
        let [left, right] =
            [rows.start, rows.end - 1].map(|row| self.x[(row - self.first_row) as i32]);
        let (top, grain) = ((strip as i32) << STRIP_SHIFT, 1 << GRAIN_SHIFT);
        [
            Point::new(left - grain - reach, top - reach),
            Point::new(right + grain + reach, top + (1 << STRIP_SHIFT) + reach),
        ]
    }

    /// The first index of each vector.
    #[inline(always)]
    pub fn starts<S: Simd>(&self, simd: S) -> impl Iterator<Item = usize> + use<S> {
        simd.starts(0..self.len())
    }

    #[inline(always)]
    pub fn places<S: Simd>(&self, simd: S, index: usize) -> Points<S> {
        Points::new(self.x.load(simd, index), self.y.load(simd, index))
    }

    #[inline(always)]
    pub fn identities<S: Simd>(&self, simd: S, index: usize) -> Identity<Ints<S>> {
        Identity(self.identity.load(simd, index))
    }

    /// The places of the rows that the lanes name.
    #[inline(always)]
    pub fn gather<S: Simd>(&self, indices: Ints<S>) -> Points<S> {
        Points::new(indices.gather(&self.x), indices.gather(&self.y))
    }

    /// The kinds of the rows that the lanes name.
    #[inline(always)]
    pub fn gather_kinds<S: Simd>(&self, indices: Ints<S>) -> Ints<S> {
        Identity(indices.gather(&self.identity)).kinds()
    }

    #[inline(always)]
    pub fn at(&self, index: i32) -> Point {
        Point::new(self.x[index], self.y[index])
    }

    #[inline(always)]
    pub fn slot(&self, index: i32) -> usize {
        Identity(self.identity[index]).slot()
    }

    #[inline(always)]
    pub fn kind(&self, index: i32) -> u8 {
        Identity(self.identity[index]).kind()
    }

    /// The kinds of the monsters in these rows.
    pub fn kinds_of(&self, indices: &[i32]) -> impl ExactSizeIterator<Item = u8> {
        indices.iter().map(|&index| self.kind(index))
    }
}

dispatch! {
    /// Fills `to` from the start of `from`. On AMD's CPUs the C library's copy costs a tick 2 to 5%, partly in
    /// the phases that read what it wrote.
    fn copy(from: &[i32], to: &mut [i32]) = copy_in_lanes
}

#[inline(always)]
fn copy_in_lanes<S: Simd>(simd: S, from: &[i32], to: &mut [i32]) {
    let whole = to.len() - to.len() % S::LANES;
    let (vectors, rest) = to.split_at_mut(whole);
    // The compiler would turn a plain copy back into a call.
    let ones = simd.ints(std::hint::black_box(-1));
    for (to, from) in vectors
        .chunks_exact_mut(S::LANES)
        .zip(from.chunks_exact(S::LANES))
    {
        (simd.load(from, 0) & ones).store(to, 0);
    }
    rest.copy_from_slice(&from[whole..][..rest.len()]);
}

/// Two halves in one lane.
#[inline(always)]
pub fn pack([low, high]: [i16; 2]) -> i32 {
    i32::from(low as u16) | i32::from(high) << 16
}

#[inline(always)]
pub fn unpack(halves: i32) -> [i16; 2] {
    [halves as i16, (halves >> 16) as i16]
}
