//! Casts a block's rays, each against what stops its own monster's senses.

use super::store::Bodies;
use super::view::TickView;
use crate::grid::{Expect, Obstacles, Ray, RayBatch, RayCaster};
use crate::sim::Footing;
use crate::simd::{Simd, Table, dispatch, set_lanes, work_list};

work_list! {
    Eyes of Eye { footing }
}

#[derive(Default)]
pub struct Caster {
    caster: RayCaster,
    /// The rays of one footing, with their places in the whole batch as their subjects.
    part: RayBatch,
    /// The footing whose eyes each ray is cast with.
    eyes: Eyes,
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
        find_eyes(view.isa, bodies, &tables.eyes, rays, &mut self.eyes);
        for footing in set_lanes(tables.eyes_in_use) {
            pick(view.isa, &self.eyes, footing as i32, rays, &mut self.part);
            let obstacles = obstacles(&footings[footing]);
            let clear = self.caster.cast(view.isa, obstacles, &self.part, expect);
            let numbers = self.part.columns().subject;
            (self.clear).extend(clear.iter().map(|&place| numbers[place as usize]));
        }
        &self.clear
    }
}

dispatch! {
    fn find_eyes(bodies: &Bodies, by_kind: &Table, rays: &RayBatch, eyes: &mut Eyes) = find_eyes_in_lanes
}

#[inline(always)]
fn find_eyes_in_lanes<S: Simd>(
    simd: S,
    bodies: &Bodies,
    by_kind: &Table,
    rays: &RayBatch,
    eyes: &mut Eyes,
) {
    let (count, rays, mut eyes) = (rays.len(), rays.items(), eyes.refill());
    for first in rays.starts(simd) {
        let footing = by_kind.ints(bodies.gather_kinds(rays.lanes(simd, first).0.owner));
        eyes.push_first(count - first, Eye { footing });
    }
}

dispatch! {
    fn pick(eyes: &Eyes, footing: i32, rays: &RayBatch, part: &mut RayBatch) = pick_in_lanes
}

#[inline(always)]
fn pick_in_lanes<S: Simd>(
    simd: S,
    eyes: &Eyes,
    footing: i32,
    rays: &RayBatch,
    part: &mut RayBatch,
) {
    let (eyes, rays, mut part) = (eyes.items(), rays.items(), part.refill());
    for first in rays.starts(simd) {
        let (eye, live) = eyes.lanes(simd, first);
        let is_picked = live & eye.footing.eq(footing);
        // An audience's rays come together, so most vectors have one kind of eyes.
        if is_picked.any() {
            let (ray, subject) = (rays.lanes(simd, first).0, simd.count_from(first));
            part.push_lanes(is_picked, Ray { subject, ..ray });
        }
    }
}
