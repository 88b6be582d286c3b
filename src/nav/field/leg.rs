//! Turns the slope of the field into a short straight run for one body.
//!
//! Shortest ways all touch the same corners, and a horde that kept to them would go in single file.
//! So each runner has an aisle, and leans toward it by an angle that costs little distance.

use glam::Vec2;

use super::around::{Around, CLOSED, Nine, index_of, step_to};
use super::{SIDES, STEP, Way};
use crate::grid::{Point, Points, TILE, TilePos, Walls};
use crate::simd::{Floats, Ints, Mask, Scalar, Simd, Vectors};

/// The tangent of its lean, for each tile that it is off its aisle.
const LEAN: f32 = 0.3;
/// The tangent of its steepest lean, which makes a way 4.4% longer.
const STEEPEST_LEAN: f32 = 0.3;
/// Nearer to the goal than this it keeps to no aisle.
const FINAL_RUN: i32 = 4 * STEP as i32;
/// The next two are in 32nds of [`Around::steepest`]. A tile that is further than the slope foretells
/// by over half of this is not on the same way.
const CREASE: i32 = 21;
/// The least that a step along an axis, and a diagonal one, must gain to be taken for the steepest.
const LEAST_FALL: [i32; 2] = [20, 26];
/// A leg through the point where four tiles meet goes this far past it, in tiles.
const PAST_CORNER: f32 = 0.2;
/// The gap that it means to leave between its body and a wall, in tiles.
const CLEARANCE: f32 = 0.1;
/// A leg ends at least this far inside its tile.
const MARGIN: f32 = 0.01;
/// And this far where terrains meet, since a body that strays into a bog is slow to get out.
const WIDE_MARGIN: f32 = 0.3;

/// A body that follows the field.
#[derive(Clone, Copy, Debug)]
pub struct Runner {
    /// Where it is.
    pub at: Point,
    /// In tiles.
    pub radius: f32,
    /// Where it likes to run across a hall, from 0 at one wall to 1 at the other.
    pub aisle: f32,
}

/// A straight run into a neighbouring tile that is nearer to the goal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leg {
    /// A unit vector.
    pub heading: Vec2,
    /// In tiles, and at most 2.9.
    pub length: f32,
}

/// `None` at the end of a way.
pub type NextLeg = Option<Leg>;

impl Way<'_> {
    /// Where a runner on this tile goes next. There is nowhere at the end of the way, where that
    /// leads through a closed cell, or if a door has shut that the field has yet to learn of.
    pub fn leg(&self, walls: &Walls, runner: Runner) -> Option<Leg> {
        let tile = Points::new(Scalar.ints(self.tile.x), Scalar.ints(self.tile.y));
        let runners = Runners {
            at: Points::splat(Scalar, runner.at),
            radius: Scalar.floats(runner.radius),
            aisle: Scalar.floats(runner.aisle),
        };
        let (distance, around) = (
            Scalar.ints(self.distance as i32),
            self.flood.distances_around(tile),
        );
        let (heading, length, has_leg) =
            runners.legs(walls, tile, distance, around, self.flood.has_speeds());
        let only = |lanes: Floats<Scalar>| bytemuck::cast(lanes.as_bits().to_array()[0]);
        has_leg.any().then(|| Leg {
            heading: Vec2::new(only(heading.x), only(heading.y)),
            length: only(length),
        })
    }
}

/// A [`Runner`] a lane.
#[derive(Clone, Copy)]
pub struct Runners<S: Simd> {
    pub at: Points<S>,
    pub radius: Floats<S>,
    pub aisle: Floats<S>,
}

impl<S: Simd> Runners<S> {
    /// The heading and the length of each runner's leg, and whether it has one, given the distance
    /// of its tile and of the tiles round that.
    #[inline(always)]
    pub fn legs(
        self,
        walls: &Walls,
        tile: Points<S>,
        distance: Ints<S>,
        distances: Nine<S>,
        has_speeds: bool,
    ) -> (Vectors<S>, Floats<S>, Mask<S>) {
        let around = Around::read(walls, tile, distance, distances);
        let (steepest, mut has_leg) = around.steepest_side();
        let slope = around.slope(has_leg);
        // Places are in tiles, from the tile's centre.
        let centre = Points::new((tile.x << 16) + TILE / 2, (tile.y << 16) + TILE / 2);
        let within = centre.offset_to(self.at) * (1.0 / TILE as f32);
        let lean = around.lean(main_axis(slope), within, self.aisle, has_speeds);
        let heading = slope + slope.perp() * lean.only(!distance.lt(FINAL_RUN));
        // A leg ends once the whole body is in the next row or column. If the runner turned sooner,
        // it would catch the corner.
        let ahead = main_axis(heading);
        let to_go = self.radius + 0.5 - within.dot(vectors(ahead));
        let wanted = within + heading * (to_go / heading.x.abs().max(heading.y.abs()).max(1.0));
        let into_wanted = Points::new(tiles_off(wanted.x), tiles_off(wanted.y));
        let down = around.steps_down(has_speeds);
        let step = Points::select(down.has_bit(index_of(ahead)), ahead, steepest);
        let step = Points::select(down.has_bit(index_of(into_wanted)), into_wanted, step);
        let margin = match has_speeds {
            true => around.is_rough().select_floats(WIDE_MARGIN, MARGIN),
            false => tile.x.1.floats(MARGIN),
        };
        let mut end = Vectors::new(
            around.clear_of_walls(step, TilePos::X, wanted.x, self.radius, margin),
            around.clear_of_walls(step, TilePos::Y, wanted.y, self.radius, margin),
        );
        if has_speeds {
            let (corner, threads) = around.corner_to_thread();
            let past = past_corner(within, vectors(corner));
            end.x = threads.select_floats(past.x, end.x);
            end.y = threads.select_floats(past.y, end.y);
            has_leg = has_leg | threads;
        }
        // A leg ends inside another tile, so its length is never 0.
        let (way, length) = (end - within, (end - within).length());
        (way * (tile.x.1.floats(1.0) / length), length, has_leg)
    }
}

impl<S: Simd> Around<S> {
    /// The first of the steps along an axis that gain most, and whether it gains at all.
    #[inline(always)]
    fn steepest_side(&self) -> (Points<S>, Mask<S>) {
        let mut most = self.fall(SIDES[0]);
        let mut steepest = splat(most.1, SIDES[0]);
        for &side in &SIDES[1..] {
            steepest = Points::select(self.fall(side).gt(most), splat(most.1, side), steepest);
            most = most.max(self.fall(side));
        }
        (steepest, most.gt(0))
    }

    /// A bit, at its [`index_of`], for each step that gains enough and cuts no corner.
    #[inline(always)]
    fn steps_down(&self, has_speeds: bool) -> Ints<S> {
        let simd = self.steepest.1;
        let least = [self.share(LEAST_FALL[0]), self.share(LEAST_FALL[1])];
        let mut steps = simd.ints(0);
        for index in 0..9 {
            let step = step_to(index);
            let is_diagonal = step.x != 0 && step.y != 0;
            let mut leads_down = self.fall(step).gt(least[usize::from(is_diagonal)]);
            if is_diagonal && has_speeds {
                leads_down = leads_down & !self.passes_slow_corner(step);
            }
            steps = steps
                | simd
                    .ints(1 << index)
                    .only(leads_down & self.cuts_no_corner(step));
        }
        steps
    }

    /// So many 32nds of the steepest fall.
    #[inline(always)]
    fn share(&self, parts: i32) -> Ints<S> {
        (self.steepest * parts) >> 5
    }

    /// The diagonal step that is the steepest though it passes a slow tile, and whether there is one.
    /// It must go exactly through the corner.
    #[inline(always)]
    fn corner_to_thread(&self) -> (Points<S>, Mask<S>) {
        let simd = self.steepest.1;
        let mut found = splat(simd, TilePos::ZERO);
        for side in SIDES {
            let corner = side + side.perp();
            let is_steepest =
                self.fall_a_tile(corner).eq(self.steepest) & self.cuts_no_corner(corner);
            let threads = is_steepest & self.passes_slow_corner(corner);
            found = Points::select(threads, splat(simd, corner), found);
        }
        (found, !found.x.eq(0))
    }

    /// The direction in which the distance falls fastest. Where two ways meet, each axis may follow
    /// a different one, and the tile between the two axes is then further than the slope foretells.
    #[inline(always)]
    fn slope(&self, has_leg: Mask<S>) -> Vectors<S> {
        let (x, y) = (self.twice_fall(TilePos::X), self.twice_fall(TilePos::Y));
        let between = self.fall_along(Points::new(x.max(-1).min(1), y.max(-1).min(1)));
        let is_further = ((between << 1) + self.share(CREASE)).lt(x.max(-x) + y.max(-y));
        let is_crease = has_leg & is_further & between.gt(CLOSED);
        let slope = Vectors::from_ints(x, y) * 0.5;
        match is_crease.any() {
            true => self.steepest_of_eight(is_crease, slope),
            false => slope,
        }
    }

    /// Replaces the slope of some lanes with that of the steepest step to a neighbouring tile.
    #[inline(always)]
    fn steepest_of_eight(&self, lanes: Mask<S>, mut slope: Vectors<S>) -> Vectors<S> {
        let simd = slope.x.1;
        let mut most = simd.ints(0);
        for side in SIDES {
            for (step, share) in [(side, 1.0), (side + side.perp(), 0.5)] {
                let fall = self.fall(step);
                let own = vectors(splat(simd, step)) * (fall.to_floats() * share);
                let steepness = own.length_squared().min(1e9).truncate();
                let wins = lanes & self.cuts_no_corner(step) & fall.gt(-1) & !steepness.lt(most);
                most = wins.select_ints(steepness, most);
                slope = Vectors::new(
                    wins.select_floats(own.x, slope.x),
                    wins.select_floats(own.y, slope.y),
                );
            }
        }
        slope
    }

    /// How much the distance falls in two steps along an axis. On a ridge between two ways, the mean
    /// of both sides would lead along the ridge, so there it takes the lower side alone, as it does
    /// where the ground changes.
    #[inline(always)]
    fn twice_fall(&self, axis: TilePos) -> Ints<S> {
        let (back, on) = (self.fall(-axis), self.fall(axis));
        let has_mean = back.min(on).gt(CLOSED) & back.min(on).lt(1) & !self.is_uneven(axis);
        let lower = back.gt(on.max(0)).select_ints(-back, on.max(0));
        has_mean.select_ints(on - back, lower << 1)
    }

    /// The tangent of the angle by which a runner turns toward its aisle, to its right if positive.
    #[inline(always)]
    fn lean(
        &self,
        ahead: Points<S>,
        within: Vectors<S>,
        aisle: Floats<S>,
        has_speeds: bool,
    ) -> Floats<S> {
        let [left, right] = self.room_beside(ahead);
        let mut place = aisle * right.to_floats() - (-aisle + 1.0) * left.to_floats();
        if has_speeds {
            // At the edge of a road or a bog it keeps to the middle of its tile.
            let is_level = ahead.y.eq(0);
            let is_at_edge =
                is_level & self.is_uneven(TilePos::Y) | !is_level & self.is_uneven(TilePos::X);
            place = place.only(!is_at_edge);
        }
        let off_aisle = place - within.dot(vectors(ahead).perp());
        (off_aisle * LEAN).max(-STEEPEST_LEAN).min(STEEPEST_LEAN)
    }

    /// Along one axis, the nearest place to `wanted` in the tile one `step` away at which a body is
    /// clear of the walls beside that tile and, after a step along the axis, is out of this one.
    #[inline(always)]
    fn clear_of_walls(
        &self,
        step: Points<S>,
        axis: TilePos,
        wanted: Floats<S>,
        radius: Floats<S>,
        margin: Floats<S>,
    ) -> Floats<S> {
        let centre = if axis == TilePos::X { step.x } else { step.y }.to_floats();
        let [before, after] = [
            self.room(step, -axis, radius, margin),
            self.room(step, axis, radius, margin),
        ];
        wanted.max(centre - before).min(centre + after)
    }

    /// How far to one side of the centre of the tile one `step` away a leg may end.
    #[inline(always)]
    fn room(
        &self,
        step: Points<S>,
        side: TilePos,
        radius: Floats<S>,
        margin: Floats<S>,
    ) -> Floats<S> {
        let is_behind = step.x.eq(-side.x) & step.y.eq(-side.y);
        let gap = is_behind.select_floats(radius, MARGIN);
        let gap = (self.has_wall_beside(step, side)).select_floats(radius + CLEARANCE, gap);
        (-gap.max(margin) + 0.5).max(0.0)
    }
}

/// The place just past the corner that a diagonal step leads through, in line with a runner.
#[inline(always)]
fn past_corner<S: Simd>(within: Vectors<S>, step: Vectors<S>) -> Vectors<S> {
    let corner = step * (0.5 + MARGIN);
    let way = corner - within;
    corner + way * (way.x.1.floats(PAST_CORNER) / way.length().max(MARGIN))
}

/// Whether a place lies before its tile, in it or after it, as -1, 0 or 1.
#[inline(always)]
fn tiles_off<S: Simd>(place: Floats<S>) -> Ints<S> {
    (place.lt(-0.5)).select_ints(-1, place.gt(0.5).select_ints(1, 0))
}

/// The step along an axis that is most like a direction.
#[inline(always)]
fn main_axis<S: Simd>(way: Vectors<S>) -> Points<S> {
    let is_level = way.y.abs().le(way.x.abs());
    Points::new(
        way.x.lt(0.0).select_ints(-1, 1).only(is_level),
        way.y.lt(0.0).select_ints(-1, 1).only(!is_level),
    )
}

#[inline(always)]
fn splat<S: Simd>(simd: S, step: TilePos) -> Points<S> {
    Points::new(simd.ints(step.x), simd.ints(step.y))
}

#[inline(always)]
fn vectors<S: Simd>(step: Points<S>) -> Vectors<S> {
    Vectors::from_ints(step.x, step.y)
}
