//! Knock-back and changes of speed.
//!
//! The main passes know nothing of them. Each vector that holds an affected monster is worked out
//! again afterwards, by formulas that give its other lanes the same answers as before.

use super::Reads;
use super::forces::{Speeds, accelerate, wish};
use crate::fast::store::{Bodies, Column, Motion, VectorColumn};
use crate::fast::tables::Tables;
use crate::model::motion::{FASTEST, FASTEST_PUSHED};
use crate::model::{Effect, Effects};
use crate::simd::{Ints, Simd, Vectors, dispatch, set_lanes, work_list};

work_list! {
    /// The first row of a vector.
    Starts of Start { index }
}

/// The [`Effect`]s of one block. The columns are set only in the vectors that are listed.
#[derive(Default)]
pub struct Affected {
    starts: Starts,
    /// The bits of a float.
    scale: Column,
    push: VectorColumn,
    unsettled: Column,
}

dispatch! {
    /// Finds a block's effects.
    pub fn list(effects: &Effects, bodies: &Bodies, affected: &mut Affected) = list_in_lanes
}

#[inline(always)]
fn list_in_lanes<S: Simd>(simd: S, effects: &Effects, bodies: &Bodies, affected: &mut Affected) {
    affected.starts.clear();
    if effects.is_empty() {
        return;
    }
    for index in bodies.starts(simd) {
        let slots = bodies.identities(simd, index).slots();
        let found = slots.are_in(effects.affected()) & simd.tail_mask(index, bodies.len());
        if !found.any() {
            continue;
        }
        let (zero, one) = (simd.floats(0.0), simd.floats(1.0));
        affected.scale.store(index, one.as_bits());
        affected.push.store(index, Vectors::new(zero, zero));
        affected.unsettled.store(index, simd.ints(0));
        let index = index as i32;
        affected.starts.push(Start { index });
        for row in set_lanes(found.bits()).map(|lane| index + lane as i32) {
            affected.set(row, effects.get(bodies.slot(row)));
        }
    }
}

impl Affected {
    #[inline(always)]
    pub fn any(&self) -> bool {
        self.starts.len() > 0
    }

    #[inline(always)]
    fn set(&mut self, index: i32, effect: Effect) {
        self.scale[index] = effect.scale.to_bits() as i32;
        self.push.x[index] = effect.push.x.to_bits() as i32;
        self.push.y[index] = effect.push.y.to_bits() as i32;
        self.unsettled[index] = effect.unsettled.into();
    }

    #[inline(always)]
    fn speeds<S: Simd>(&self, tables: &Tables, kinds: Ints<S>, index: usize) -> Speeds<S> {
        let (scale, Speeds { walk, run }) =
            (self.scale.floats(kinds.1, index), Speeds::of(tables, kinds));
        Speeds {
            walk: (walk * scale).min(FASTEST),
            run: (run * scale).min(FASTEST),
        }
    }

    /// Wishes again, at the scaled speeds.
    #[inline(always)]
    pub fn correct_wishes<S: Simd>(
        &self,
        simd: S,
        tables: &Tables,
        reads: &Reads,
        bearings: &Column,
        wishes: &mut VectorColumn,
    ) {
        for Start { index } in self.starts.iter() {
            let index = index as usize;
            let tag = reads.intents.tags(simd, index);
            let speeds = self.speeds(tables, tag.kinds(), index);
            let (toward, distance) = reads.to_aims.load(simd, index);
            let bearing = bearings.load(simd, index);
            wishes.store(index, wish(tables, tag, speeds, toward, distance, bearing));
        }
    }

    /// The first row of each vector that holds an affected monster.
    #[inline(always)]
    pub fn starts(&self) -> impl Iterator<Item = usize> {
        self.starts.iter().map(|start| start.index as usize)
    }

    /// The step of such a vector, if no wall stopped it.
    #[inline(always)]
    pub fn step<S: Simd>(
        &self,
        tables: &Tables,
        kinds: Ints<S>,
        motion: &Motion,
        wanted: Vectors<S>,
        index: usize,
    ) -> Vectors<S> {
        let (simd, run) = (kinds.1, self.speeds(tables, kinds, index).run);
        let settled = accelerate(motion.velocities(simd, index), wanted, run);
        let pushed = wanted.at_most(run) + self.push.load(simd, index);
        let pushed = pushed.at_most(simd.floats(FASTEST_PUSHED));
        let is_unsettled = self.unsettled.load(simd, index).gt(0);
        Vectors::new(
            is_unsettled.select_floats(pushed.x, settled.x),
            is_unsettled.select_floats(pushed.y, settled.y),
        )
    }
}
