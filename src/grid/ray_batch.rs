//! Exact rays by the batch, which is how monsters see and smell.

use super::{Point, Points, Walls};
use crate::simd::{Ints, Isa, Simd, dispatch, work_list};

work_list! {
    /// A ray, and two numbers that mean something only to whoever lists it.
    pub RayBatch of Ray { from_x, from_y, to_x, to_y, owner, subject }
}

work_list! {
    RayNumbers of RayNumber { number }
}

impl Ray {
    #[inline(always)]
    pub fn between(from: Point, to: Point) -> Self {
        Self {
            from_x: from.x,
            from_y: from.y,
            to_x: to.x,
            to_y: to.y,
            owner: 0,
            subject: 0,
        }
    }

    #[inline(always)]
    pub fn from(self) -> Point {
        Point::new(self.from_x, self.from_y)
    }

    #[inline(always)]
    pub fn to(self) -> Point {
        Point::new(self.to_x, self.to_y)
    }
}

impl<S: Simd> Ray<Ints<S>> {
    #[inline(always)]
    pub fn lanes(from: Points<S>, to: Points<S>, owner: Ints<S>, subject: Ints<S>) -> Self {
        Self {
            from_x: from.x,
            from_y: from.y,
            to_x: to.x,
            to_y: to.y,
            owner,
            subject,
        }
    }
}

/// The scratch memory for casting batches.
#[derive(Default)]
pub struct RayCaster {
    clear: RayNumbers,
}

impl RayCaster {
    /// The place in the batch of each ray that is clear, in no particular order.
    pub fn cast(&mut self, isa: Isa, walls: &Walls, rays: &RayBatch) -> &[i32] {
        list_clear(isa, walls, rays, &mut self.clear);
        self.clear.columns().number
    }

    /// Whether each ray is clear.
    pub fn answer(&mut self, isa: Isa, walls: &Walls, rays: &RayBatch, answers: &mut [bool]) {
        answers.fill(false);
        for &number in self.cast(isa, walls, rays) {
            answers[number as usize] = true;
        }
    }
}

dispatch! {
    fn list_clear(walls: &Walls, rays: &RayBatch, clear: &mut RayNumbers) = list_clear_in_lanes
}

#[inline(always)]
fn list_clear_in_lanes<S: Simd>(simd: S, walls: &Walls, rays: &RayBatch, clear: &mut RayNumbers) {
    let (rays, mut clear) = (rays.items(), clear.refill(rays.len()));
    for start in rays.starts(simd) {
        let (ray, live) = rays.lanes(simd, start);
        let (from, to) = (
            Points::new(ray.from_x, ray.from_y),
            Points::new(ray.to_x, ray.to_y),
        );
        let number = simd.count_from(start);
        clear.push_lanes(walls.rays_are_clear(from, to, live), RayNumber { number });
    }
}
