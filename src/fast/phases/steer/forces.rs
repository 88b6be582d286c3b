//! The steering forces, and how they are weighed.

use crate::fast::store::Tag;
use crate::fast::tables::Tables;
use crate::grid::angle;
use crate::model::Gait;
use crate::model::motion::*;
use crate::simd::{Floats, Ints, Simd, Vectors};

/// Each lane's top speeds.
#[derive(Clone, Copy)]
pub struct Speeds<S: Simd> {
    pub walk: Floats<S>,
    pub run: Floats<S>,
}

impl<S: Simd> Speeds<S> {
    #[inline(always)]
    pub fn of(tables: &Tables, kinds: Ints<S>) -> Self {
        Self {
            walk: tables.walk.floats(kinds),
            run: tables.run.floats(kinds),
        }
    }
}

/// Seek and flee: the velocity that it would have with no wall or body near, given the direction,
/// the distance and the angle of its aim. Each gait has a band of distances in which it stands;
/// beyond that it closes in, and within it backs off.
#[inline(always)]
pub fn wish<S: Simd>(
    tables: &Tables,
    tag: Tag<Ints<S>>,
    speeds: Speeds<S>,
    toward: Vectors<S>,
    distance: Floats<S>,
    bearing: Ints<S>,
) -> Vectors<S> {
    let (kind, surrounds) = (tag.kinds(), tag.has_gait(Gait::Surround));
    let engages = tag.has_gait(Gait::Engage) | surrounds;
    let top = (tag.has_gait(Gait::Walk)).select_floats(speeds.walk, speeds.run);
    let top = top.only(tag.gaits().gt(Gait::Face as i32));
    let far = engages.select_floats(tables.reach.floats(kind), STOP_SHORT);
    let near = tables.keep_distance.floats(kind).only(engages);
    // A chaser brakes only once it is in reach, or it would never catch a moving target.
    let closing = ((distance - far) * APPROACH + top.only(engages))
        .min(top)
        .max(0.0);
    let backing = ((near - distance) * APPROACH).min(top).max(0.0);
    let wish = toward * (tag.has_gait(Gait::Flee)).select_floats(-top, closing - backing);
    let dodges = tag.has_gait(Gait::Dodge);
    if !(surrounds | dodges).any() {
        return wish;
    }
    let aside = angle::directions(tag.ring_bearings() << 8) * top;
    let wish = Vectors::new(
        dodges.select_floats(aside.x, wish.x),
        dodges.select_floats(aside.y, wish.y),
    );
    let round = ((tag.ring_bearings() << 8) - bearing)
        .low_half()
        .to_floats();
    let circling = (round * (-angle::RADIANS_PER_STEP * CIRCLING) * distance)
        .min(top)
        .max(-top);
    wish + toward.perp() * circling.only(surrounds & distance.lt(far + CIRCLING_BAND))
}

/// The pose after one tick of turning toward the aim, or of spinning.
#[inline(always)]
pub fn turn<S: Simd>(
    tables: &Tables,
    tag: Tag<Ints<S>>,
    pose: Ints<S>,
    bearing: Ints<S>,
    distance: Floats<S>,
) -> Ints<S> {
    let rate = tables.turn.ints(tag.kinds());
    let faces = tag.gaits().gt(Gait::Wait as i32) & distance.gt(TOO_NEAR_TO_FACE);
    let change = faces.select_ints((bearing - pose).low_half().min(rate).max(-rate), pose >> 16);
    ((pose + change) & 0xffff) | (pose & !0xffff)
}

#[inline(always)]
pub fn feeler_length<S: Simd>(tables: &Tables, tag: Tag<Ints<S>>) -> Floats<S> {
    tag.has_gait(Gait::Flee).select_floats(
        tables.flee_feeler.floats(tag.kinds()),
        tables.feeler.floats(tag.kinds()),
    )
}

/// Bends the wish away from walls, slows it in a queue, veers and shoves past other bodies, and adds the pushes.
#[inline(always)]
pub fn blend<S: Simd>(
    tag: Tag<Ints<S>>,
    wish: Vectors<S>,
    walls_felt: Vectors<S>,
    push: Vectors<S>,
    press: Floats<S>,
) -> Vectors<S> {
    let (walks, (course, speed)) = (tag.has_gait(Gait::Walk), wish.split());
    let tolerates = walks & !tag.queues();
    let full = tolerates.select_floats(WALKER_TOLERANCE + FULL_PRESS, FULL_PRESS);
    let least = speed.1.floats(CRAWL).only(walks);
    let pace = ((full - press) * (1.0 / FULL_PRESS)).min(1.0).max(least);

    // What holds it back and is not its queue is something to get past.
    let (push, press) = (push * PUSH, press * PUSH);
    let veer = (push.dot(course) + press) * -(KEEP_RIGHT / (FULL_VEER * PUSH));
    // Feelers only ever bend a course, so they cannot trap a monster short of its aim.
    let swerve = tag.has_gait(Gait::Flee).select_floats(FLEE_SWERVE, SWERVE);
    let bend = walls_felt.dot(course.perp()) * swerve + veer.max(0.0).min(KEEP_RIGHT);
    let own = (wish + wish.perp() * bend) * (pace / (bend * bend + 1.0).sqrt());
    let most = walks.select_floats(speed * WALKER_JOSTLE, f32::MAX);
    let push = Vectors::new(push.x.min(most).max(-most), push.y.min(most).max(-most));
    let shove = speed * -SETBACK - (push.dot(course) + press);
    own + push + course * shove.max(0.0).min(speed)
}

#[inline(always)]
pub fn accelerate<S: Simd>(velocity: Vectors<S>, wanted: Vectors<S>, run: Floats<S>) -> Vectors<S> {
    velocity + (wanted.at_most(run) - velocity).at_most(run * ACCELERATION)
}
