//! Knock-back, and changes of speed by the game or by the terrain.
//!
//! The main passes know nothing of them. Each two vectors that hold an affected monster are worked
//! out again afterwards, in a way that gives their other lanes the same answers as before. Where
//! terrains have speeds, everyone counts as affected.

use crate::fast::store::{Bodies, Column, VectorColumn};
use crate::fast::view::TickView;
use crate::model::Effect;
use crate::model::motion::{FASTEST, FASTEST_PUSHED, OVERSPEED, SPEED_MARGIN};
use crate::simd::{ShortVectors, Shorts, Simd, Vectors, dispatch, set_lanes, work_list};

work_list! {
    /// The first row of two vectors.
    Starts of Start { index }
}

/// The [`Effect`]s of one block. The columns are set only in the vectors that are listed.
#[derive(Default)]
pub struct Affected {
    starts: Starts,
    /// Whether every vector is listed.
    pub has_all: bool,
    scale: Column,
    /// The top speeds for walking and running.
    speeds: [Column; 2],
    push: VectorColumn,
    unsettled: Column,
}

dispatch! {
    /// Finds a block's effects and its speeds. It also slows those that have come onto slower ground.
    pub fn list(view: &TickView, bodies: &Bodies, velocity: &mut Column, affected: &mut Affected) = list_in_lanes
}

#[inline(always)]
fn list_in_lanes<S: Simd>(
    simd: S,
    view: &TickView,
    bodies: &Bodies,
    velocity: &mut Column,
    affected: &mut Affected,
) {
    let effects = &view.sim.effects;
    affected.starts.clear();
    affected.has_all = view.sim.map.has_speeds();
    if effects.is_empty() && !affected.has_all {
        return;
    }
    for first in simd.double_starts(bodies.len()) {
        let mut found = 0;
        for lane in [0, S::LANES].into_iter().filter(|_| !effects.is_empty()) {
            let slots = bodies.identities(simd, first + lane).slots();
            let is_affected =
                slots.are_in(effects.affected()) & simd.tail_mask(first + lane, bodies.len());
            found |= is_affected.bits() << lane;
        }
        if found == 0 && !affected.has_all {
            continue;
        }
        affected.starts.push(Start {
            index: first as i32,
        });
        (affected.scale).store_two(first, [simd.floats(1.0).as_bits(); 2]);
        affected.unsettled.store_two(first, [simd.ints(0); 2]);
        for index in set_lanes(found).map(|lane| (first + lane) as i32) {
            affected.set(index, effects.get(bodies.slot(index)));
        }
        for index in [first, first + S::LANES] {
            affected.set_speeds(simd, view, bodies, velocity, index);
        }
    }
}

impl Affected {
    #[inline(always)]
    pub fn any(&self) -> bool {
        self.starts.len() > 0
    }

    #[inline(always)]
    fn set_speeds<S: Simd>(
        &mut self,
        simd: S,
        view: &TickView,
        bodies: &Bodies,
        velocity: &mut Column,
        index: usize,
    ) {
        let (map, kinds) = (&view.sim.map, bodies.identities(simd, index).kinds());
        let mut scale = self.scale.floats(simd, index);
        if self.has_all {
            let at = bodies.places(simd, index);
            let tile = (at.y >> 16) * map.plain().walls.width() + (at.x >> 16);
            let terrain = tile.gather_bytes(map.terrains.ids()) & 0xff;
            scale = scale * view.tables.terrain_speed(kinds, terrain);
        }
        for (speeds, table) in self.speeds.iter_mut().zip(&view.tables.exact_speeds) {
            let speed = (table.floats(kinds) * scale).min(FASTEST).truncate();
            speeds.store(index, (speed - i32::from(SPEED_MARGIN)).max(0));
        }
        if self.has_all {
            let most = self.speeds[1].load(simd, index).to_floats() + OVERSPEED;
            let slowed = Vectors::from_halves(velocity.load(simd, index)).at_most(most);
            velocity.store(index, slowed.to_halves());
        }
    }

    #[inline(always)]
    fn set(&mut self, index: i32, effect: Effect) {
        self.scale[index] = effect.scale.to_bits() as i32;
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
