//! Exact rays by the batch, which is how monsters see and smell.

use super::ray_lanes::Segments;
use super::{FloorBoxes, Point, Points, TilePos, Walls};
use crate::simd::{Ints, Isa, Mask, Scalar, Simd, dispatch, work_list};

work_list! {
    /// A ray, and two numbers that mean something only to whoever lists it.
    pub RayBatch of Ray { from_x, from_y, to_x, to_y, owner, subject }
}

work_list! {
    /// A place in the batch.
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
    fn segments(self) -> Segments<S> {
        Segments::new(
            Points::new(self.from_x, self.from_y),
            Points::new(self.to_x, self.to_y),
        )
    }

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

/// Whether it pays to look for rays that lie in a box of floor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expect {
    MostlyClear,
    MostlyBlocked,
}

/// The walls, in both the forms that rays read.
#[derive(Clone, Copy)]
pub struct Obstacles<'a> {
    pub walls: &'a Walls,
    pub boxes: &'a FloorBoxes,
}

impl Obstacles<'_> {
    /// [`Walls::box_is_floor`], in two reads where that takes one for each row.
    #[inline]
    pub fn box_is_floor(self, a: TilePos, b: TilePos) -> bool {
        let (min, max) = (a.min(b), a.max(b));
        let [first, last] = [min, max].map(|at| Points::new(Scalar.ints(at.x), Scalar.ints(at.y)));
        let active = first.x.eq(first.x);
        self.walls.contains(min)
            && self.walls.contains(max)
            && (self
                .boxes
                .are_floor_in_pieces(self.walls, first, last, active))
            .any()
    }
}

/// The scratch memory for casting batches.
#[derive(Default)]
pub struct RayCaster {
    clear: RayNumbers,
    /// Those with a wall in their box.
    doubtful: RayNumbers,
    long: RayNumbers,
}

impl RayCaster {
    /// The place in the batch of each ray that is clear, in no particular order.
    pub fn cast(
        &mut self,
        isa: Isa,
        obstacles: Obstacles,
        rays: &RayBatch,
        expect: Expect,
    ) -> &[i32] {
        cast_short(isa, obstacles, rays, expect, self);
        let (rays, mut clear) = (rays.items(), self.clear.append());
        for long in self.long.iter() {
            let (ray, Obstacles { walls, boxes }) = (rays.get(long.number as usize), obstacles);
            clear.push_if(walls.long_ray_is_clear(boxes, ray.from(), ray.to()), long);
        }
        drop(clear);
        self.clear.columns().number
    }

    /// Whether each ray is clear.
    pub fn answer(
        &mut self,
        isa: Isa,
        obstacles: Obstacles,
        rays: &RayBatch,
        answers: &mut [bool],
    ) {
        answers.fill(false);
        for &number in self.cast(isa, obstacles, rays, Expect::MostlyClear) {
            answers[number as usize] = true;
        }
    }

    /// Lists the rays that lie in a box of floor as clear, and the others as doubtful.
    #[inline(always)]
    fn test_boxes<S: Simd>(
        &mut self,
        simd: S,
        Obstacles { walls, boxes }: Obstacles,
        rays: &RayBatch,
    ) {
        let (rays, mut clear, mut doubtful) =
            (rays.items(), self.clear.append(), self.doubtful.refill());
        for start in rays.starts(simd) {
            let (ray, live) = rays.lanes(simd, start);
            let segments = ray.segments();
            let ((first, last), is_on_map) = (segments.boxes(), live & segments.are_on(walls));
            let mut is_clear = is_on_map & boxes.are_floor(walls, first, last);
            let mut is_doubtful = is_on_map ^ is_clear;
            if (is_doubtful & segments.are_long()).any() {
                let is_in_floor = boxes.are_floor_in_pieces(walls, first, last, is_doubtful);
                is_clear = is_clear | is_in_floor;
                is_doubtful =
                    walls.pass_probes(boxes.wall_bytes(), segments, is_doubtful ^ is_in_floor);
            }
            clear.push_numbers(simd, is_clear.bits(), start);
            doubtful.push_numbers(simd, is_doubtful.bits(), start);
        }
    }

    /// Sweeps the rays at once, but for those among long ones, which are probed and listed as doubtful.
    #[inline(always)]
    fn sweep_short<S: Simd>(&mut self, simd: S, obstacles: Obstacles, rays: &RayBatch) {
        let (Obstacles { walls, boxes }, rays) = (obstacles, rays.items());
        self.doubtful.clear();
        for start in rays.starts(simd) {
            let (ray, live) = rays.lanes(simd, start);
            let segments = ray.segments();
            let is_on_map = live & segments.are_on(walls);
            if (is_on_map & segments.are_long()).any() {
                let is_doubtful = walls.pass_probes(boxes.wall_bytes(), segments, is_on_map);
                (self.doubtful.append()).push_numbers(simd, is_doubtful.bits(), start);
            } else {
                self.sweep(obstacles, segments, simd.count_from(start), is_on_map);
            }
        }
    }

    /// Lists those of a vector of rays that are clear, and those that are too long to tell.
    #[inline(always)]
    fn sweep<S: Simd>(
        &mut self,
        Obstacles { walls, boxes }: Obstacles,
        segments: Segments<S>,
        number: Ints<S>,
        live: Mask<S>,
    ) {
        let is_short = segments.can_be_swept();
        let is_clear = walls.sweep_rows(boxes.wall_bytes(), segments, live & is_short);
        self.clear
            .append()
            .push_lanes(is_clear, RayNumber { number });
        if (live & !is_short).any() {
            (self.long.append()).push_lanes(live & !is_short, RayNumber { number });
        }
    }
}

dispatch! {
    fn cast_short(obstacles: Obstacles, rays: &RayBatch, expect: Expect, caster: &mut RayCaster) = cast_short_in_lanes
}

#[inline(always)]
fn cast_short_in_lanes<S: Simd>(
    simd: S,
    obstacles: Obstacles,
    rays: &RayBatch,
    expect: Expect,
    caster: &mut RayCaster,
) {
    caster.clear.clear();
    caster.long.clear();
    match expect {
        Expect::MostlyClear => caster.test_boxes(simd, obstacles, rays),
        Expect::MostlyBlocked => caster.sweep_short(simd, obstacles, rays),
    }
    for start in caster.doubtful.items().starts(simd) {
        let (RayNumber { number }, live) = caster.doubtful.items().lanes(simd, start);
        caster.sweep(
            obstacles,
            rays.items().gather(number).segments(),
            number,
            live,
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;
    use crate::grid::{TILE, TilePos};

    /// Boxes and slabs only save work, also after doors have changed them.
    #[test]
    fn a_batch_answers_as_single_rays_do() {
        let (mut random, mut caster) = (Random::keyed([5]), RayCaster::default());
        let mut walls = Walls::from_fn(90, 70, |_| random.below(150) == 0).unwrap();
        let mut boxes = FloorBoxes::new(&walls);
        let mut clear = 0;
        for round in 0..200 {
            let door = TilePos::new(random.between(0, 89), random.between(0, 69));
            let first = walls.floor().next().unwrap();
            for (tile, closed) in [
                (door, true),
                (first, round % 2 == 0),
                (door, round % 3 == 0),
            ] {
                walls.set(tile, closed);
                boxes.update(&walls, tile);
            }
            // Quarter tiles put many ends on grid lines, and many rays through corners.
            let (mut rays, reach) = (RayBatch::default(), [8, 40, 280][round % 3]);
            for _ in 0..500 {
                let from = TilePos::new(random.between(-2, 362), random.between(-2, 282));
                let to = from
                    + TilePos::new(
                        random.between(-reach, reach),
                        random.between(-reach, reach) * random.between(0, 1),
                    );
                let [from, to] = [from, to].map(|at| Point::new(at.x * TILE / 4, at.y * TILE / 4));
                rays.push(Ray::between(from, to));
            }
            let expected: Vec<bool> = rays
                .iter()
                .map(|ray| walls.ray_is_clear(ray.from(), ray.to()))
                .collect();
            clear += expected.iter().filter(|clear| **clear).count();
            for isa in Isa::wide().chain([Isa::Scalar]) {
                let mut found = [false; 500];
                caster.answer(
                    isa,
                    Obstacles {
                        walls: &walls,
                        boxes: &boxes,
                    },
                    &rays,
                    &mut found,
                );
                assert_eq!(found[..], expected, "round {round} on {isa:?}");
            }
        }
        assert!((20_000..90_000).contains(&clear), "{clear} were clear");
    }
}
