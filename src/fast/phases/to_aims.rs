//! The way from each body to its aim, in 16 bits: measured by `separate`, and read by `steer` too.
//!
//! This is the one place where a far point needs floats. All that follows works in the frame of
//! the course, where every number is small.

use crate::base::TargetKey;
use crate::fast::store::{Bodies, Gaits, Intents, ShortColumn, ShortVectorColumn};
use crate::fast::view::TickView;
use crate::grid::angle::UNIT;
use crate::model::motion::{APPROACH_SHIFT, ROUGH_SHIFT, STOP_SHORT, WIDE_PAIR};
use crate::model::{Gait, Players};
use crate::simd::{Ints, ShortVectors, Shorts, Simd, Vectors, dispatch};

/// A longer way counts as this long. The way to a player far off the map may not fit an `i32`, and
/// the instruction sets would then give different numbers.
const FURTHEST: f32 = (1 << 30) as f32;

#[derive(Default)]
pub struct ToAims {
    pub direction: ShortVectorColumn,
    /// In rough steps.
    pub distance: ShortColumn,
    /// Each gait has a band of distances in which it stands. These are the speeds at which it would
    /// approach that band from outside and from inside, had it no top speed.
    pub closing: ShortColumn,
    pub backing: ShortColumn,
    gaits: ShortColumn,
}

impl ToAims {
    pub fn measure(&mut self, view: &TickView, bodies: &Bodies, intents: &Intents) {
        measure(view.isa, view, bodies, intents, self);
    }

    #[inline(always)]
    pub fn gaits<S: Simd>(&self, simd: S, index: usize) -> Gaits<S> {
        Gaits(self.gaits.load(simd, index))
    }
}

dispatch! {
    fn measure(view: &TickView, bodies: &Bodies, intents: &Intents, to_aims: &mut ToAims) = measure_in_lanes
}

#[inline(always)]
fn measure_in_lanes<S: Simd>(
    simd: S,
    view: &TickView,
    bodies: &Bodies,
    intents: &Intents,
    to_aims: &mut ToAims,
) {
    for index in simd.double_starts(bodies.len()) {
        let (a, b) = (
            way(simd, bodies, intents, index),
            way(simd, bodies, intents, index + S::LANES),
        );
        let (x, y) = (
            Shorts::from_floats([a.0.x, b.0.x]),
            Shorts::from_floats([a.0.y, b.0.y]),
        );
        to_aims.direction.store(index, ShortVectors::new(x, y));
        to_aims
            .distance
            .store(index, Shorts::new([a.1 >> ROUGH_SHIFT, b.1 >> ROUGH_SHIFT]));
        let gaits = Gaits::new(intents.tag.load_two(simd, index));
        to_aims.gaits.store(index, gaits.0);
        let [one, other] = intents.kinds(simd, index);
        let keep = &view.tables.keep_distance;
        let engages = gaits.are(Gait::Engage) | gaits.are(Gait::Surround);
        let to_reach = approach([
            a.1 - stand_off(view, intents, one, index),
            b.1 - stand_off(view, intents, other, index + S::LANES),
        ]);
        let to_point = approach([a.1 - STOP_SHORT, b.1 - STOP_SHORT]);
        to_aims
            .closing
            .store(index, engages.select(to_reach, to_point));
        let away = approach([keep.ints(one) - a.1, keep.ints(other) - b.1]);
        to_aims.backing.store(index, away.only(engages));
    }
}

/// The lane twin of [`stand_off`](crate::model::motion::stand_off).
#[inline(always)]
fn stand_off<S: Simd>(view: &TickView, intents: &Intents, kinds: Ints<S>, index: usize) -> Ints<S> {
    let (tables, reach) = (view.tables, view.tables.reach.ints(kinds));
    if 2 * tables.widest_radius <= WIDE_PAIR as i32 {
        return reach;
    }
    let target = intents.target.load(kinds.1, index);
    let is_monster = target.gt(-1) & target.lt(TargetKey::PLAYER);
    let mut radius = kinds.1.floats(Players::RADIUS);
    if is_monster.any() {
        let kind_by_slot = &view.sim.population.kind_by_slot;
        let mut targets = (target.only(is_monster)).to_array();
        (targets.iter_mut().take(S::LANES)).for_each(|it| {
            *it = kind_by_slot
                .get(*it as usize)
                .map_or(0, |&kind| kind.into())
        });
        radius = is_monster.select_floats(tables.radius.floats(kinds.1.load(&targets, 0)), radius);
    }
    let radii = tables.radius.floats(kinds) + radius;
    reach.max(radii.truncate().only(radii.gt(WIDE_PAIR)))
}

/// The direction in 32,768ths, and the distance.
#[inline(always)]
fn way<S: Simd>(
    simd: S,
    bodies: &Bodies,
    intents: &Intents,
    index: usize,
) -> (Vectors<S>, Ints<S>) {
    let offset = bodies
        .places(simd, index)
        .offset_to(intents.aims(simd, index));
    (
        offset * offset.room(simd.floats(UNIT)),
        offset.length().min(FURTHEST).truncate(),
    )
}

#[inline(always)]
fn approach<S: Simd>([a, b]: [Ints<S>; 2]) -> Shorts<S> {
    Shorts::new([a >> APPROACH_SHIFT, b >> APPROACH_SHIFT])
}
