//! The steering forces, and how they are weighed, in lanes of 16 bits.

use crate::fast::phases::ToAims;
use crate::fast::phases::separate::Pushes;
use crate::fast::store::{Gaits, Intents};
use crate::fast::tables::Tables;
use crate::grid::angle::{self, UNIT};
use crate::model::Gait;
use crate::model::motion::*;
use crate::simd::{Floats, Ints, ShortVectors, Shorts, Simd, Vectors};

/// The velocity that a monster would have with no wall or body near.
#[derive(Clone, Copy)]
pub struct Wish<S: Simd> {
    pub course: ShortVectors<S>,
    pub speed: Shorts<S>,
}

/// Seek and flee, for two vectors of rows that have these top speeds. `usual` is their kinds' `run_speed`.
#[inline(always)]
pub fn wish<S: Simd>(
    tables: &Tables,
    intents: &Intents,
    to_aims: &ToAims,
    [walk, run, usual]: [Shorts<S>; 3],
    index: usize,
) -> Wish<S> {
    let simd = run.0.1;
    let (gaits, toward) = (
        to_aims.gaits(simd, index),
        to_aims.direction.load(simd, index),
    );
    let (surrounds, dodges) = (gaits.are(Gait::Surround), gaits.are(Gait::Dodge));
    let top = gaits
        .run()
        .select(run, walk)
        .only(gaits.are_after(Gait::Face));
    // A chaser brakes only once it is in reach, or it would never catch a moving target.
    // It stops at one distance on any ground, or it would twitch where two meet.
    let gap = to_aims.closing.load(simd, index);
    let lead = gap.lt(0).select(usual, run);
    let closing = gap + lead.only(gaits.are(Gait::Engage) | surrounds);
    let backing = to_aims.backing.load(simd, index);
    let pace = gaits
        .are(Gait::Flee)
        .select(-top, closing.min(top).max(0) - backing.min(top).max(0));
    let mut wish = Wish {
        course: toward.negate_if(pace.lt(0)),
        speed: pace.abs(),
    };
    if !(surrounds | dodges).any() {
        return wish;
    }
    let [a, b] = [
        intents.tags(simd, index),
        intents.tags(simd, index + S::LANES),
    ];
    let places = [a.ring_bearings() << 8, b.ring_bearings() << 8];
    let distance = to_aims.distance.load(simd, index);
    let circles = surrounds & distance.lt(tables.circling_range.shorts([a.kinds(), b.kinds()]));
    if circles.any() {
        let round = ShortVectors::from_halves(places)
            .x
            .wrapping_sub(angle::angles(toward));
        let ([a, b], [c, d]) = (round.to_floats(), distance.to_floats());
        let circling = Shorts::from_floats([a * c * CIRCLING, b * d * CIRCLING]).within(top);
        let (course, speed) = split(toward * pace + toward.perp() * circling);
        wish.course = ShortVectors::select(circles, course, wish.course);
        wish.speed = circles.select(speed, wish.speed);
    }
    if dodges.any() {
        let aside = narrow([
            angle::directions(places[0]) * UNIT,
            angle::directions(places[1]) * UNIT,
        ]);
        wish.course = ShortVectors::select(dodges, aside, wish.course);
        wish.speed = dodges.select(top, wish.speed);
    }
    wish
}

#[inline(always)]
fn narrow<S: Simd>([a, b]: [Vectors<S>; 2]) -> ShortVectors<S> {
    ShortVectors::new(
        Shorts::from_floats([a.x, b.x]),
        Shorts::from_floats([a.y, b.y]),
    )
}

/// The direction and the length.
#[inline(always)]
fn split<S: Simd>(vectors: ShortVectors<S>) -> (ShortVectors<S>, Shorts<S>) {
    let [a, b] = vectors.to_halves();
    let (a, b, unit) = (
        Vectors::from_halves(a),
        Vectors::from_halves(b),
        a.1.floats(UNIT),
    );
    (
        narrow([a * a.room(unit), b * b.room(unit)]),
        Shorts::from_floats([a.length(), b.length()]),
    )
}

/// The poses after one tick of turning toward the aim, or of spinning.
#[inline(always)]
pub fn turn<S: Simd>(
    to_aims: &ToAims,
    poses: [Ints<S>; 2],
    rate: Shorts<S>,
    index: usize,
) -> [Ints<S>; 2] {
    let (simd, ShortVectors { x: facing, y: spin }) = (rate.0.1, ShortVectors::from_halves(poses));
    let faces = to_aims.gaits(simd, index).are_after(Gait::Wait)
        & to_aims.distance.load(simd, index).gt(NEAREST_TO_FACE - 1);
    let to_aim = angle::angles(to_aims.direction.load(simd, index)).wrapping_sub(facing);
    facing
        .wrapping_add(faces.select(to_aim.within(rate), spin))
        .zip(spin)
}

/// What the bodies that overlap a monster do to it.
#[derive(Clone, Copy)]
pub struct Crowding<S: Simd> {
    pub push: ShortVectors<S>,
    pub press: Shorts<S>,
}

impl<S: Simd> Crowding<S> {
    #[inline(always)]
    pub fn new(simd: S, pushes: &Pushes, index: usize) -> Self {
        let (x, y) = (
            pushes.x.load_two(simd, index),
            pushes.y.load_two(simd, index),
        );
        let mut push = ShortVectors::new(Shorts::new(x), Shorts::new(y));
        if push.x.abs().max(push.y.abs()).gt(HARDEST_PUSH as i16).any() {
            push = narrow([soften(x[0], y[0]), soften(x[1], y[1])]);
        }
        Self {
            push,
            press: Shorts::new(pushes.press.load_two(simd, index)),
        }
    }

    /// How hard it is held back by bodies that are not its queue, and so are something to get past.
    #[inline(always)]
    fn obstruction(self, course: ShortVectors<S>) -> Shorts<S> {
        -(self.push.along(course) + self.press)
    }
}

/// Saturating each axis by itself would turn a hard push toward a diagonal.
#[inline(always)]
fn soften<S: Simd>(x: Ints<S>, y: Ints<S>) -> Vectors<S> {
    let push = Vectors::from_ints(x, y);
    push * (x.1.floats(HARDEST_PUSH) / push.x.abs().max(push.y.abs()).max(HARDEST_PUSH))
}

/// How far a course bends to the right: the feelers' swerve, plus a veer past other bodies. Feelers
/// only ever bend a course, so they cannot trap a monster short of its aim.
#[inline(always)]
pub fn bend<S: Simd>(
    course: ShortVectors<S>,
    swerve: Shorts<S>,
    crowding: Crowding<S>,
) -> Shorts<S> {
    let veer = crowding.obstruction(course).min(FULL_VEER).max(0);
    swerve + (veer + veer).scale(VEER_GAIN)
}

/// The share of its speed that goes ahead, on a course with this bend.
#[inline(always)]
pub fn straightness<S: Simd>(bend: Shorts<S>) -> Shorts<S> {
    let [a, b] = bend.zip(BEND);
    let (a, b) = (a.dot_halves(a).to_floats(), b.dot_halves(b).to_floats());
    Shorts::from_floats([
        inverse_root(a) * STRAIGHTNESS,
        inverse_root(b) * STRAIGHTNESS,
    ])
}

/// The share of its speed that it keeps in a queue.
#[inline(always)]
fn pace<S: Simd>(gaits: Gaits<S>, press: Shorts<S>) -> Shorts<S> {
    let full = press.splat(WALKER_TOLERANCE).only(gaits.walk_freely()) + FULL_PRESS;
    let left = (full - press).min(FULL_PRESS).max(0).wrapping_mul(32);
    (left + left.scale(PACE_GAIN)).max(press.splat(CRAWL).only(gaits.are(Gait::Walk)))
}

/// The velocity that a monster wants: its wish, bent and slowed, plus the pushes on it, plus a
/// shove against the bodies that would set it back.
#[inline(always)]
pub fn blend<S: Simd>(
    gaits: Gaits<S>,
    Wish { course, speed }: Wish<S>,
    [bend, straightness]: [Shorts<S>; 2],
    Crowding { push, press }: Crowding<S>,
) -> ShortVectors<S> {
    let most = gaits
        .are(Gait::Walk)
        .select(speed.scale(WALKER_JOSTLE), i16::MAX);
    let push = ShortVectors::new(push.x.within(most), push.y.within(most));
    let shove = Crowding { push, press }.obstruction(course) - speed.scale(SETBACK);
    let own = speed.scale(pace(gaits, press));
    let aside = bend.scale(straightness).wrapping_mul(i16::MAX / BEND + 1);
    course * (own.scale(straightness) + shove.min(speed).max(0))
        + course.perp() * own.scale(aside)
        + push
}

/// The share of each vector that is no longer than `limit`.
#[inline(always)]
pub fn share_within<S: Simd>(vectors: ShortVectors<S>, limit: Shorts<S>) -> Shorts<S> {
    let ([a, b], [c, d]) = (vectors.length_squared(), in_shares(limit));
    Shorts::from_floats([c / a.sqrt().max(1.0), d / b.sqrt().max(1.0)])
}

/// [`share_within`] with no division. It is a little too small.
#[inline(always)]
pub fn rough_share_within<S: Simd>(vectors: ShortVectors<S>, limit: Shorts<S>) -> Shorts<S> {
    let ([a, b], [c, d]) = (vectors.length_squared(), in_shares(limit));
    Shorts::from_floats([c * inverse_root(a.max(1.0)), d * inverse_root(b.max(1.0))])
}

/// Each lane, which is not negative, times 32,768.
#[inline(always)]
fn in_shares<S: Simd>(lanes: Shorts<S>) -> [Floats<S>; 2] {
    let [a, b] = lanes.splat(0).zip(lanes);
    [(a >> 1).to_floats(), (b >> 1).to_floats()]
}
