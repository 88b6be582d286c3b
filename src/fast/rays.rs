//! Casts a block's rays, each against what stops its own monster's senses.

use super::store::Bodies;
use super::view::TickView;
use crate::grid::{Expect, Obstacles, Ray, RayBatch, RayCaster};
use crate::sim::Footing;
use crate::simd::{Simd, Table, dispatch, set_lanes};

#[derive(Default)]
pub struct Caster {
    caster: RayCaster,
    /// The rays of one footing, with their places in the whole batch as their subjects.
    part: RayBatch,
    clear: Vec<i32>,
}

impl Caster {
    /// The place in the batch of each ray that is clear, in no particular order. A ray's owner is a
    /// row of the block.
    #[inline]
    pub fn cast(
        &mut self,
        (view, bodies): (&TickView, &Bodies),
        obstacles: fn(&Footing) -> Obstacles,
        rays: &RayBatch,
        expect: Expect,
    ) -> &[i32] {
        let (tables, footings) = (view.tables, &view.sim.map.footings);
        if tables.eyes_in_use <= 1 {
            return (self.caster).cast(view.isa, obstacles(&footings[0]), rays, expect);
        }
        self.clear.clear();
        self.clear.reserve(crate::simd::LIST_CAPACITY);
        for footing in set_lanes(tables.eyes_in_use) {
            pick(
                view.isa,
                bodies,
                (&tables.eyes, footing as i32),
                rays,
                &mut self.part,
            );
            let obstacles = obstacles(&footings[footing]);
            let clear = self.caster.cast(view.isa, obstacles, &self.part, expect);
            let numbers = self.part.columns().subject;
            (self.clear).extend(clear.iter().map(|&place| numbers[place as usize]));
        }
        &self.clear
    }
}

dispatch! {
    fn pick(bodies: &Bodies, eyes: (&Table, i32), rays: &RayBatch, part: &mut RayBatch) = pick_in_lanes
}

#[inline(always)]
fn pick_in_lanes<S: Simd>(
    simd: S,
    bodies: &Bodies,
    (eyes, footing): (&Table, i32),
    rays: &RayBatch,
    part: &mut RayBatch,
) {
    let (rays, mut part) = (rays.items(), part.refill());
    for first in rays.starts(simd) {
        let (ray, live) = rays.lanes(simd, first);
        let is_picked = live & eyes.ints(bodies.gather_kinds(ray.owner)).eq(footing);
        let subject = simd.count_from(first);
        part.push_lanes(is_picked, Ray { subject, ..ray });
    }
}
