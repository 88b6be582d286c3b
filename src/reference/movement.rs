//! Steering and collision, one monster at a time.
//!
//! Numbers round, so each formula keeps the order of operations that the kernels use.

use glam::{I16Vec2, IVec2, Vec2};

use super::{Actor, Tiles};
use crate::grid::angle::{self, UNIT};
use crate::grid::{Point, TILE};
use crate::model::blocking::{Barrier, allow, deflect};
use crate::model::motion::*;
use crate::model::{Gait, Intent, KindParams, Monster, Players};
use crate::sim::SimState;
use crate::simd::{Scalar, Simd, saturate, scale};

/// What the bodies that overlap a monster do to it.
#[derive(Clone, Default)]
pub struct Crowding {
    pub push: IVec2,
    /// How much of the pushing comes from those ahead of it in its queue.
    pub press: i32,
}

/// Moves and turns a monster by one tick.
pub(super) fn advance(actor: &mut Actor, sim: &SimState, cells: &Tiles) {
    let Monster {
        kind,
        body,
        intent,
        memory,
    } = &mut actor.monster;
    let (params, footing, crowding) = (&sim.kinds[*kind], sim.footing(*kind), &actor.crowding);
    let (effect, place) = (sim.effects.get(memory.id.slot()), footing.to_cells(body.at));
    let speeds @ [_, run] = whole_speeds(params, effect.scale * sim.map.speed(footing, body.at));
    let mut velocity = I16Vec2::from(body.velocity);
    if sim.map.has_speeds() {
        velocity = at_most(velocity.as_vec2(), f32::from(run) + OVERSPEED).as_i16vec2();
    }
    let target = (intent.target).and_then(|target| sim.population.kind_of(target));
    let radii = params.radius + target.map_or(Players::RADIUS, |kind| sim.kinds[kind].radius);
    let (toward, distance) = course_of(body.at.offset_to(intent.aim));
    let (course, speed) = wish(intent, (params, radii), speeds, toward, distance as i32);
    let (feeler, swerve) = match intent.gait {
        Gait::Flee => (params.flee_feeler, FLEE_SWERVE),
        _ => (params.feeler, SWERVE),
    };
    let heading = velocity.saturating_add(scaled(course, scale(speed, HEADING_BIAS)));
    let walls_felt = feel(cells, place, split(heading.as_vec2()).0, feeler);
    let swerve = (walls_felt.dot(course.as_vec2().perp()) * (swerve / UNIT)) as i16;

    let wanted = blend(intent, (course, speed), swerve, crowding);
    let wanted = scaled(
        wanted,
        (f32::from(run) * 32_768.0 / length_squared(wanted).sqrt().max(1.0)) as i16,
    );
    let step = match effect.unsettled {
        0 => accelerate(velocity, wanted, scale(run, ACCELERATION).max(1)).as_vec2(),
        _ => at_most(wanted.as_vec2() + effect.push, FASTEST_PUSHED).trunc(),
    };
    let own = (body.at, params, step);
    let barrier = |&(at, kind): &(Point, u8)| Barrier::between(own, (at, kind, &sim.kinds[kind]));
    let (barriers, wanted) = (actor.blockers.iter().filter_map(barrier), step);
    let mut step = slide(cells, place, deflect(wanted, barriers.clone()), params.core);
    if barriers.clone().next().is_some() && !allow(step, wanted, barriers) {
        step = IVec2::ZERO;
    }
    body.at = Point::new(body.at.x + step.x, body.at.y + step.y);
    body.velocity = step.as_i16vec2().to_array();

    let rate = saturate(params.turn);
    let turn = match intent.gait {
        Gait::Stand | Gait::Wait => intent.spin,
        _ if distance as i32 >> ROUGH_SHIFT < NEAREST_TO_FACE.into() => intent.spin,
        _ => (angle::angle_of_unit(toward).wrapping_sub(body.facing) as i16).clamp(-rate, rate),
    };
    body.facing = body.facing.wrapping_add_signed(turn);
}

/// The course and the speed that its gait asks for, before walls and other bodies count.
fn wish(
    intent: &Intent,
    (params, radii): (&KindParams, f32),
    [walk, run]: [i16; 2],
    toward: I16Vec2,
    distance: i32,
) -> (I16Vec2, i16) {
    let approach = |gap: i32| saturate(gap >> APPROACH_SHIFT);
    let place = u16::from(intent.ring_bearing) << 8;
    let pace = match intent.gait {
        Gait::Stand | Gait::Wait | Gait::Face => 0,
        Gait::Walk if !intent.is_commanded => approach(distance - STOP_SHORT).clamp(0, walk),
        Gait::Walk | Gait::Run => approach(distance - STOP_SHORT).clamp(0, run),
        Gait::Engage | Gait::Surround => {
            let gap = approach(distance - stand_off(params, radii));
            let [_, usual] = whole_speeds(params, 1.0);
            let closing = gap.saturating_add(if gap < 0 { usual } else { run });
            let backing = approach(params.keep_distance as i32 - distance);
            closing.clamp(0, run) - backing.clamp(0, run)
        }
        Gait::Flee => -run,
        Gait::Dodge => return ((angle::direction(place) * UNIT).as_i16vec2(), run),
    };
    let distance = distance >> ROUGH_SHIFT;
    if intent.gait != Gait::Surround || distance >= circling_range(params) {
        return (if pace < 0 { -toward } else { toward }, pace.abs());
    }
    let round = place.wrapping_sub(angle::angle_of_unit(toward)) as i16;
    let circling = ((f32::from(round) * distance as f32 * CIRCLING) as i16).clamp(-run, run);
    let (course, speed) =
        course_of((scaled(toward, pace) + scaled(toward.perp(), circling)).as_vec2());
    (course, speed as i16)
}

/// Casts six feelers, 60 degrees apart. The result points away from the walls that they touch.
fn feel(tiles: &Tiles, at: Point, heading: Vec2, length: f32) -> Vec2 {
    let mut away = Vec2::ZERO;
    for [cos, sin] in FEELER_LINES {
        let line = heading * cos + heading.perp() * sin;
        away += line * (tiles.feel(at, line, length) - tiles.feel(at, -line, length));
    }
    away * (1.0 / length.max(1.0))
}

/// Bends the wished velocity away from walls, slows it in a queue, and adds the pushes.
fn blend(
    intent: &Intent,
    (course, speed): (I16Vec2, i16),
    swerve: i16,
    crowding: &Crowding,
) -> I16Vec2 {
    let (push, press) = (crowding.push.as_vec2(), saturate(crowding.press));
    let mut push =
        (push * (HARDEST_PUSH / push.abs().max_element().max(HARDEST_PUSH))).as_i16vec2();
    let walks = intent.gait == Gait::Walk;
    let tolerance = if walks && !intent.queues {
        WALKER_TOLERANCE
    } else {
        0
    };
    let left = 32
        * (tolerance + FULL_PRESS)
            .saturating_sub(press)
            .clamp(0, FULL_PRESS);
    let pace = left.saturating_add(scale(left, PACE_GAIN));
    let own = scale(speed, pace.max(if walks { CRAWL } else { 0 }));

    // What holds it back and is not its queue is something to get past.
    let obstruction = |push: I16Vec2| {
        let along = scale(push.x, course.x) + scale(push.y, course.y);
        along.saturating_add(press).saturating_neg()
    };
    let bend = swerve + scale(2 * obstruction(push).clamp(0, FULL_VEER), VEER_GAIN);
    let straightness =
        (inverse_root_of(length_squared(I16Vec2::new(bend, BEND))) * STRAIGHTNESS) as i16;
    if walks {
        let most = I16Vec2::splat(scale(speed, WALKER_JOSTLE));
        push = push.clamp(-most, most);
    }
    let shove = obstruction(push)
        .saturating_sub(scale(speed, SETBACK))
        .clamp(0, speed);
    let ahead = scale(own, straightness).saturating_add(shove);
    let aside = scale(own, scale(bend, straightness) * (i16::MAX / BEND + 1));
    scaled(course, ahead)
        .saturating_add(scaled(course.perp(), aside))
        .saturating_add(push)
}

/// The velocity after a change of at most `most` toward the wanted one.
fn accelerate(velocity: I16Vec2, wanted: I16Vec2, most: i16) -> I16Vec2 {
    let change = wanted.saturating_sub(velocity);
    let share = f32::from(most) * 32_768.0 * inverse_root_of(length_squared(change).max(1.0));
    velocity.saturating_add(scaled(change, share as i16))
}

/// Cuts a step short where it would enter a wall, so that the body slides along it.
///
/// It works in a mirror image in which the nearest corner of the monster's tile is the origin.
fn slide(tiles: &Tiles, at: Point, step: Vec2, radius: f32) -> IVec2 {
    let within = IVec2::new(at.x % TILE, at.y % TILE);
    let mirrored = within.cmpgt(IVec2::splat(TILE / 2));
    let sign = IVec2::select(mirrored, IVec2::NEG_ONE, IVec2::ONE);
    let place = IVec2::select(mirrored, TILE - within, within).as_vec2();
    let is_wall = |way: IVec2| tiles.is_wall(at.tile() + way * sign);
    let corner = is_wall(IVec2::NEG_ONE) && !is_wall(IVec2::NEG_X) && !is_wall(IVec2::NEG_Y);

    let mut step = step * sign.as_vec2();
    if corner {
        let (normal, distance) = split(place);
        step += normal * (-step.dot(normal) - (distance - radius - SKIN).max(0.0)).max(0.0);
    }
    for (axis, way) in IVec2::AXES.into_iter().enumerate() {
        if is_wall(-way) {
            step[axis] = step[axis].max(radius - place[axis]);
        }
        let room = TILE as f32 - radius - place[axis];
        if step[axis] > room && (-1..=1).any(|aside| is_wall(way + way.perp() * aside)) {
            step[axis] = room;
        }
    }
    let step = step.as_ivec2();
    let grazes = corner
        && (place + step.as_vec2()).max(Vec2::ZERO).length_squared()
            < (radius + 1.0) * (radius + 1.0);
    sign * if grazes { step.max(IVec2::ZERO) } else { step }
}

/// The direction in 32,768ths, and the length.
pub fn course_of(vector: Vec2) -> (I16Vec2, f32) {
    (
        (vector * (UNIT / vector.length().max(1.0))).as_i16vec2(),
        vector.length(),
    )
}

/// The direction and the length.
fn split(vector: Vec2) -> (Vec2, f32) {
    (vector * (1.0 / vector.length().max(1.0)), vector.length())
}

fn at_most(vector: Vec2, limit: f32) -> Vec2 {
    vector * (limit / vector.length().max(1.0)).min(1.0)
}

fn scaled(vector: I16Vec2, share: i16) -> I16Vec2 {
    vector.map(|part| scale(part, share))
}

fn length_squared(vector: I16Vec2) -> f32 {
    vector
        .with_x(vector.x.max(-i16::MAX))
        .as_ivec2()
        .length_squared() as f32
}

fn inverse_root_of(value: f32) -> f32 {
    inverse_root(Scalar.floats(value)).value()
}
