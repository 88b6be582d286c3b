//! Turns the slope of the field into a short straight run for one body.
//!
//! Shortest ways all touch the same corners, and a horde that kept to them would go in single file.
//! So each runner has a lane, and leans toward it by an angle that costs little distance.

use glam::Vec2;

use super::{SIDES, STEP, Way};
use crate::grid::{Point, TILE, Tile, Walls};

/// How far to either side a runner looks for the walls between which it has its lane, in tiles.
const LANE_SPAN: i32 = 5;
/// The tangent of its lean, for each tile that it is off its lane.
const LEAN: f32 = 0.3;
/// The tangent of its steepest lean, which makes a way 4.4% longer.
const STEEPEST_LEAN: f32 = 0.3;
/// Nearer to the player than this it keeps to no lane.
const FINAL_RUN: u32 = 4 * STEP;
/// A tile that is this much further than the slope foretells is not on the same way.
const CREASE: f32 = STEP as f32 / 3.0;
/// The least that a step along an axis, and a diagonal one, must gain to be taken for the steepest.
const LEAST_FALL: [u32; 2] = [STEP * 5 / 8, STEP * 13 / 16];
/// The gap that it means to leave between its body and a wall, in tiles.
const CLEARANCE: f32 = 0.1;
/// A leg ends at least this far inside its tile.
const MARGIN: f32 = 0.01;

/// A body that follows the field.
#[derive(Clone, Copy, Debug)]
pub struct Runner {
    /// Where it is.
    pub at: Point,
    /// In tiles.
    pub radius: f32,
    /// Where it likes to run across a hall, from 0 at one wall to 1 at the other.
    pub lane: f32,
}

/// A straight run into a neighbouring tile that is nearer to the player.
#[derive(Clone, Copy, Debug)]
pub struct Leg {
    /// A unit vector.
    pub heading: Vec2,
    /// In tiles, and at most 2.9.
    pub length: f32,
}

impl Way<'_> {
    /// Where a runner on this tile goes next. There is nowhere if it is on the player's tile, or if
    /// a door has shut that the field has yet to learn of.
    pub fn leg(&self, walls: &Walls, runner: Runner) -> Option<Leg> {
        // Written with `map`, this is not inlined.
        let beside = |side: usize| self.beside(walls, SIDES[side]);
        let sides = [beside(0), beside(1), beside(2), beside(3)];
        let (lowest, steepest) = (sides.into_iter().zip(SIDES))
            .filter_map(|(distance, side)| Some((distance?, side)))
            .min_by_key(|&(distance, _)| distance)?;
        if lowest >= self.distance {
            return None;
        }
        let slope = self.slope(walls, sides);
        let within = (Point::centre(self.tile).offset_to(runner.at)) / TILE as f32;
        let heading = slope + slope.perp() * self.lean(walls, slope, within, runner.lane);
        // Places are from the tile's centre. A leg ends once the whole body is in the next row or
        // column: if it turned sooner, it would catch the corner.
        let ahead = main_axis(heading);
        let to_go = 0.5 + runner.radius - within.dot(ahead.as_vec2());
        let wanted = within + heading * (to_go / heading.abs().max_element().max(1.0));
        let step = [signs(wanted, 0.5), ahead]
            .into_iter()
            .find(|&step| self.leads_down(walls, step));
        let end = clear_of_walls(
            walls,
            self.tile,
            step.unwrap_or(steepest),
            wanted,
            runner.radius,
        );
        let (heading, length) = (end - within).normalize_and_length();
        Some(Leg { heading, length })
    }

    /// The distance of a neighbouring tile, unless it is wall now.
    #[inline(always)]
    fn beside(&self, walls: &Walls, step: Tile) -> Option<u32> {
        let tile = self.tile + step;
        self.flood.distance(tile).filter(|_| !walls.is_wall(tile))
    }

    fn leads_down(&self, walls: &Walls, step: Tile) -> bool {
        let is_floor = |step: Tile| !walls.is_wall(self.tile + step);
        let least = LEAST_FALL[usize::from(step.x != 0 && step.y != 0)];
        self.beside(walls, step)
            .is_some_and(|to| to + least <= self.distance)
            && is_floor(step.with_x(0))
            && is_floor(step.with_y(0))
    }

    /// The direction in which the distance falls fastest. Where two ways meet, each axis may follow
    /// another, and the tile between them shows it. Then only the eight steps are compared.
    fn slope(&self, walls: &Walls, [left, right, up, down]: [Option<u32>; 4]) -> Vec2 {
        let slope = Vec2::new(self.fall(left, right), self.fall(up, down));
        let between = self.beside(walls, signs(slope, 0.0));
        let expected = self.distance as f32 - slope.abs().element_sum();
        if between.is_none_or(|distance| distance as f32 <= expected + CREASE) {
            return slope;
        }
        let steps = SIDES
            .into_iter()
            .flat_map(|side| [side, side + side.perp()]);
        let falls = steps.filter_map(|step| {
            let fall = self.distance.checked_sub(self.beside(walls, step)?)? as f32;
            let slope = step.as_vec2() * (fall / step.length_squared() as f32);
            walls
                .box_is_floor(self.tile, self.tile + step)
                .then_some(slope)
        });
        falls
            .max_by_key(|slope| slope.length_squared() as u32)
            .unwrap_or(slope)
    }

    /// How much the distance falls in a step along an axis. On a ridge between two ways, the mean
    /// of both sides would lead along the ridge, so it takes the lower.
    fn fall(&self, before: Option<u32>, after: Option<u32>) -> f32 {
        let drop = |to: u32| (self.distance as i32 - to as i32) as f32;
        match (before.map(drop), after.map(drop)) {
            (Some(back), Some(on)) if back <= 0.0 || on <= 0.0 => (on - back) / 2.0,
            (back, on) => {
                let [back, on] = [back, on].map(|drop| drop.unwrap_or(0.0).max(0.0));
                if back > on { -back } else { on }
            }
        }
    }

    /// The tangent of the angle by which it turns toward its lane, to its right if positive.
    fn lean(&self, walls: &Walls, slope: Vec2, within: Vec2, lane: f32) -> f32 {
        let (ahead, right) = (main_axis(slope), main_axis(slope).perp());
        if self.distance < FINAL_RUN {
            return 0.0;
        }
        let room = |side: Tile| {
            let (mut room, mut is_open) = (0, true);
            for tiles in 1..=LANE_SPAN {
                let tile = self.tile + side * tiles;
                is_open &= !walls.is_wall(tile) & !walls.is_wall(tile + ahead);
                room += u8::from(is_open);
            }
            f32::from(room)
        };
        let place = lane * room(right) - (1.0 - lane) * room(-right);
        ((place - within.dot(right.as_vec2())) * LEAN).clamp(-STEEPEST_LEAN, STEEPEST_LEAN)
    }
}

/// The sign of each coordinate, or 0 for one that is no larger than `dead_zone`.
fn signs(way: Vec2, dead_zone: f32) -> Tile {
    let sign = |value: f32| i32::from(value > dead_zone) - i32::from(value < -dead_zone);
    Tile::new(sign(way.x), sign(way.y))
}

/// The step along an axis that is most like a direction.
fn main_axis(way: Vec2) -> Tile {
    let sign = |value: f32| if value < 0.0 { -1 } else { 1 };
    if way.x.abs() >= way.y.abs() {
        Tile::new(sign(way.x), 0)
    } else {
        Tile::new(0, sign(way.y))
    }
}

/// The nearest place to `wanted` in the tile one `step` from `tile` at which a body is clear of the
/// walls beside that and, after a step along an axis, is out of `tile`.
fn clear_of_walls(walls: &Walls, tile: Tile, step: Tile, wanted: Vec2, radius: f32) -> Vec2 {
    let room = |side: Tile| {
        let gap = if walls.is_wall(tile + step + side) {
            radius + CLEARANCE
        } else if side == -step {
            radius
        } else {
            MARGIN
        };
        (0.5 - gap).max(0.0)
    };
    let centre = step.as_vec2();
    wanted.clamp(
        centre - Vec2::new(room(Tile::NEG_X), room(Tile::NEG_Y)),
        centre + Vec2::new(room(Tile::X), room(Tile::Y)),
    )
}
