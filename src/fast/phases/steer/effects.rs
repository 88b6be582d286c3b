//! Knock-back and changes of speed.
//!
//! The main passes know nothing of them. Each two vectors that hold an affected monster are worked
//! out again afterwards, in a way that gives their other lanes the same answers as before.

use crate::fast::store::{Bodies, Column, VectorColumn};
use crate::fast::tables::Tables;
use crate::model::Effect;
use crate::model::motion::{FASTEST_PUSHED, whole_speeds};
use crate::sim::SimState;
use crate::simd::{ShortVectors, Shorts, Simd, Vectors, dispatch, set_lanes, work_list};

work_list! {
    /// The first row of two vectors.
    Starts of Start { index }
}

/// The [`Effect`]s of one block. The columns are set only in the vectors that are listed.
#[derive(Default)]
pub struct Affected {
    starts: Starts,
    /// The top speeds for walking and running.
    speeds: [Column; 2],
    push: VectorColumn,
    unsettled: Column,
}

dispatch! {
    /// Finds a block's effects.
    pub fn list(sim: &SimState, tables: &Tables, bodies: &Bodies, affected: &mut Affected) = list_in_lanes
}

#[inline(always)]
fn list_in_lanes<S: Simd>(
    simd: S,
    sim: &SimState,
    tables: &Tables,
    bodies: &Bodies,
    affected: &mut Affected,
) {
    affected.starts.clear();
    if sim.effects.is_empty() {
        return;
    }
    for first in simd.double_starts(bodies.len()) {
        let mut found = 0;
        for lane in [0, S::LANES] {
            let slots = bodies.identities(simd, first + lane).slots();
            let is_affected =
                slots.are_in(sim.effects.affected()) & simd.tail_mask(first + lane, bodies.len());
            found |= is_affected.bits() << lane;
        }
        if found == 0 {
            continue;
        }
        for index in [first, first + S::LANES] {
            let kinds = bodies.identities(simd, index).kinds();
            affected.speeds[0].store(index, tables.speeds[0].ints(kinds));
            affected.speeds[1].store(index, tables.speeds[1].ints(kinds));
            affected.unsettled.store(index, simd.ints(0));
        }
        affected.starts.push(Start {
            index: first as i32,
        });
        for index in set_lanes(found).map(|lane| (first + lane) as i32) {
            let effect = sim.effects.get(bodies.slot(index));
            affected.set(
                index,
                effect,
                whole_speeds(&sim.kinds[bodies.kind(index)], effect.scale),
            );
        }
    }
}

impl Affected {
    #[inline(always)]
    pub fn any(&self) -> bool {
        self.starts.len() > 0
    }

    #[inline(always)]
    fn set(&mut self, index: i32, effect: Effect, [walk, run]: [i16; 2]) {
        (self.speeds[0][index], self.speeds[1][index]) = (walk.into(), run.into());
        self.push.x[index] = effect.push.x.to_bits() as i32;
        self.push.y[index] = effect.push.y.to_bits() as i32;
        self.unsettled[index] = effect.unsettled.into();
    }

    /// The first row of each two vectors that hold an affected monster.
    #[inline(always)]
    pub fn starts(&self) -> impl Iterator<Item = usize> {
        self.starts.iter().map(|start| start.index as usize)
    }

    #[inline(always)]
    pub fn speeds<S: Simd>(&self, simd: S, index: usize) -> [Shorts<S>; 2] {
        let [walk, run] = &self.speeds;
        [
            Shorts::new(walk.load_two(simd, index)),
            Shorts::new(run.load_two(simd, index)),
        ]
    }

    /// Replaces the steps of those that are knocked back, in two such vectors.
    #[inline(always)]
    pub fn knock_back<S: Simd>(&self, wanted: ShortVectors<S>, steps: &mut Column, first: usize) {
        for (wanted, index) in wanted
            .to_halves()
            .into_iter()
            .zip([first, first + S::LANES])
        {
            let simd = wanted.1;
            let pushed = Vectors::from_halves(wanted) + self.push.load(simd, index);
            let pushed = pushed.at_most(simd.floats(FASTEST_PUSHED)).to_halves();
            let is_unsettled = self.unsettled.load(simd, index).gt(0);
            steps.store(
                index,
                is_unsettled.select_ints(pushed, steps.load(simd, index)),
            );
        }
    }
}
