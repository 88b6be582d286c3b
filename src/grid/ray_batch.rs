//! Exact rays by the batch, which is how monsters see and smell.

use super::ray_boxes::{Boxes, are_on};
use super::ray_sweep::{LONGEST_SWEPT, RayNumbers, Rest, Sweeper, sweep};
use super::{Panes, Point, Points, TilePos, Walls};
use crate::simd::{Ints, Isa, Simd, dispatch, work_list};

work_list! {
    /// A ray, the place of its obstacles among those of the batch, and two numbers that mean something
    /// only to whoever lists it.
    pub RayBatch of Ray { from_x, from_y, to_x, to_y, eyes, owner, subject }
}

impl Ray {
    #[inline(always)]
    pub fn between(from: Point, to: Point) -> Self {
        Self {
            from_x: from.x,
            from_y: from.y,
            to_x: to.x,
            to_y: to.y,
            eyes: 0,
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
    /// The least and the greatest corner of its box, on the lattice.
    #[inline(always)]
    pub(super) fn corners(self) -> [Points<S>; 2] {
        let min = Points::new(self.from_x.min(self.to_x), self.from_y.min(self.to_y));
        let max = Points::new(self.from_x.max(self.to_x), self.from_y.max(self.to_y));
        [min.lattice(), max.lattice()]
    }

    #[inline(always)]
    pub fn lanes(from: Points<S>, to: Points<S>, [eyes, owner, subject]: [Ints<S>; 3]) -> Self {
        Self {
            from_x: from.x,
            from_y: from.y,
            to_x: to.x,
            to_y: to.y,
            eyes,
            owner,
            subject,
        }
    }
}

/// The walls, in both the forms that rays read.
#[derive(Clone, Copy)]
pub struct Obstacles<'a> {
    pub walls: &'a Walls,
    pub panes: &'a Panes,
}

impl Obstacles<'_> {
    /// The answer of [`Walls::box_is_floor`], from fewer cache lines.
    #[inline]
    pub fn box_is_floor(self, a: TilePos, b: TilePos) -> bool {
        let (min, max) = (a.min(b), a.max(b));
        self.walls.contains(min) && self.walls.contains(max) && self.panes.box_is_floor(min, max)
    }
}

/// The scratch memory for casting batches.
#[derive(Default)]
pub struct RayCaster {
    clear: RayNumbers,
    sweeper: Sweeper,
    too_long: RayNumbers,
    boxes: Box<Boxes>,
    /// Whether most rays of the last batch were blocked, so that it will not pay to test boxes.
    expects_walls: bool,
}

impl RayCaster {
    /// The place in the batch of each ray that is clear, in no particular order. The first of the
    /// obstacles must have every wall that the others have.
    pub fn cast(&mut self, isa: Isa, obstacles: &[Obstacles], rays: &RayBatch) -> &[i32] {
        sort_out(isa, obstacles[0], rays, self);
        let (count, rays, mut clear) = (rays.len(), rays.items(), self.clear.append());
        for long in self.too_long.iter() {
            let ray = rays.get(long.number as usize);
            let walls = obstacles[ray.eyes as usize].walls;
            clear.push_if(walls.ray_is_clear(ray.from(), ray.to()), long);
        }
        drop(clear);
        sweep(isa, obstacles, &mut self.sweeper, &mut self.clear);
        self.expects_walls = 2 * self.clear.len() < count;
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
        for &number in self.cast(isa, &[obstacles], rays) {
            answers[number as usize] = true;
        }
    }
}

dispatch! {
    /// Lists the rays that lie on the map: as clear, for the sweep, or as too long for that.
    fn sort_out(obstacles: Obstacles, rays: &RayBatch, caster: &mut RayCaster) = sort_out_in_lanes
}

#[inline(always)]
fn sort_out_in_lanes<S: Simd>(
    simd: S,
    obstacles: Obstacles,
    rays: &RayBatch,
    caster: &mut RayCaster,
) {
    if !caster.expects_walls {
        caster.boxes.test(simd, obstacles, rays);
    }
    let (rays, mut clear) = (rays.items(), caster.clear.refill());
    let (mut rests, mut too_long) = (caster.sweeper.rests.refill(), caster.too_long.refill());
    for at in rays.starts(simd) {
        let (ray, mut is_doubtful) = rays.lanes(simd, at);
        if !caster.expects_walls {
            let is_clear = is_doubtful & caster.boxes.are_floor(simd, at);
            clear.push_numbers(simd, is_clear.bits(), at);
            is_doubtful = is_doubtful ^ is_clear;
        }
        let corners @ [min, max] = ray.corners();
        is_doubtful = is_doubtful & are_on(obstacles.walls, corners);
        let is_long = is_doubtful & (max.x - min.x).max(max.y - min.y).gt(LONGEST_SWEPT << 8);
        if is_long.any() {
            too_long.push_numbers(simd, is_long.bits(), at);
        }
        let goes_left = ((ray.to_x - ray.from_x) ^ (ray.to_y - ray.from_y)).is_negative();
        let rest = Rest {
            x: goes_left.select_ints(max.x, min.x),
            y: min.y,
            across: goes_left.select_ints(min.x - max.x, max.x - min.x),
            down: max.y - min.y,
            done: simd.ints(0),
            eyes: ray.eyes,
            number: simd.count_from(at),
        };
        rests.push_lanes(is_doubtful ^ is_long, rest);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;
    use crate::grid::{TILE, TilePos};

    /// Doors change the panes between the rounds.
    #[test]
    fn a_batch_answers_as_single_rays_do() {
        let (mut random, mut caster) = (Random::keyed([5]), RayCaster::default());
        let mut walls = Walls::from_fn(120, 100, |_| random.below(150) == 0).unwrap();
        let mut panes = Panes::new(&walls);
        let mut clear = 0;
        for round in 0..200 {
            let door = TilePos::new(random.between(0, 119), random.between(0, 99));
            let first = walls.floor().next().unwrap();
            for (tile, closed) in [
                (door, true),
                (first, round % 2 == 0),
                (door, round % 3 == 0),
            ] {
                walls.set(tile, closed);
                panes.update(&walls, tile);
            }
            // Quarter tiles put many ends on grid lines, and many rays through corners.
            let (mut rays, reach) = (RayBatch::default(), [8, 40, 140, 400][round % 4]);
            for _ in 0..500 {
                let from = TilePos::new(random.between(-2, 482), random.between(-2, 402));
                let to = from
                    + TilePos::new(
                        random.between(-reach, reach),
                        random.between(-reach, reach) * random.between(0, 1),
                    );
                // A step or two off those, a ray all but touches a corner.
                let mut nudge = || random.between(-2, 2) * (round as i32 / 100) * 256;
                let [from, to] = [from, to]
                    .map(|at| Point::new(at.x * TILE / 4 + nudge(), at.y * TILE / 4 + nudge()));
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
                        panes: &panes,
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
