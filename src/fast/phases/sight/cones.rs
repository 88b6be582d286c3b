//! Each seeker's field of view, as the coarse test reads it: a box, a range and two edges.

use super::ranges::{Ranges, Seeker, Seekers};
use super::{Mode, Observers, Whom};
use crate::fast::store::{BLOCK, Column, Stance, VectorColumn, coarse_limit};
use crate::grid::{Point, Points, TILE};
use crate::simd::{Floats, Ints, Simd, Vectors, dispatch, work_list};

/// Added round a box, so that rounding leaves nobody outside it.
const MARGIN: f32 = TILE as f32 / 16.0;
/// The length of an edge's normal, which fits 16 bits.
const NORMAL: f32 = 32_000.0;
/// A coarse place may be this far on the wrong side of an edge, times [`NORMAL`].
const EDGE_SLACK: i32 = 3 * NORMAL as i32;

work_list! {
    /// A seeker: its place in the list of seekers times [`BLOCK`], plus its row.
    pub Sources of Source { number }
}

impl Source {
    #[inline(always)]
    pub fn index(self) -> i32 {
        self.number & (BLOCK as i32 - 1)
    }

    #[inline(always)]
    pub fn seeker(self) -> i32 {
        (self.number as u32 / BLOCK as u32) as i32
    }
}

/// What the steps of a search share.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub observers: &'a Observers<'a>,
    pub whom: Whom,
    pub cones: &'a Cones,
    pub ranges: &'a Ranges,
}

/// Each seeker's field of view, in the order of the list of seekers.
#[derive(Default)]
pub struct Cones {
    /// While the cones are being aimed, this column and others hold what the next pass needs.
    pub kind: Column,
    gaze: VectorColumn,
    /// The least and the greatest corner of its box, as integers.
    pub min: VectorColumn,
    pub max: VectorColumn,
    coarse: Column,
    /// See [`Ranges::bound`].
    pub bound: Column,
    limit: Column,
    /// The inward normals of the two edges of its view. They are zero if that is over half a turn.
    normals: [Column; 2],
    ignored: Column,
}

/// One seeker's place and edges, in every lane.
#[derive(Clone, Copy)]
pub struct Cone<S: Simd> {
    apex: Ints<S>,
    normals: [Ints<S>; 2],
}

impl<S: Simd> Cone<S> {
    /// The squared distance of each coarse place, and a number that is negative if it is out of view.
    #[inline(always)]
    pub fn test(self, places: Ints<S>) -> (Ints<S>, Ints<S>) {
        let offset = places.sub_halves(self.apex);
        let (left, right) = (
            offset.dot_halves(self.normals[0]),
            offset.dot_halves(self.normals[1]),
        );
        (offset.dot_halves(offset), left.min(right) + EDGE_SLACK)
    }
}

impl Cones {
    #[inline(always)]
    pub fn splat<S: Simd>(&self, simd: S, source: Source) -> Cone<S> {
        let ([left, right], seeker) = (&self.normals, source.seeker());
        Cone {
            apex: simd.ints(self.coarse[seeker]),
            normals: [simd.ints(left[seeker]), simd.ints(right[seeker])],
        }
    }

    #[inline(always)]
    pub fn limit(&self, source: Source) -> i32 {
        self.limit[source.seeker()]
    }

    #[inline(always)]
    pub fn ignored(&self, source: Source) -> i32 {
        self.ignored[source.seeker()]
    }

    pub fn corners(&self, source: Source) -> [Point; 2] {
        [&self.min, &self.max]
            .map(|corner| Point::new(corner.x[source.seeker()], corner.y[source.seeker()]))
    }
}

dispatch! {
    pub fn aim_cones(observers: &Observers, whom: Whom, seekers: &Seekers, ranges: &Ranges, cones: &mut Cones) = aim_in_lanes
}

#[inline(always)]
fn aim_in_lanes<S: Simd>(
    simd: S,
    observers: &Observers,
    whom: Whom,
    seekers: &Seekers,
    ranges: &Ranges,
    cones: &mut Cones,
) {
    // Seekers come in the order of their rows.
    let all_seek = seekers.len() == observers.bodies.len();
    let (bodies, interests, seekers) = (observers.bodies, observers.interests, seekers.items());
    for first in seekers.starts(simd) {
        let (Seeker { index }, _) = seekers.lanes(simd, first);
        let (stance, at, bound) = match all_seek {
            true => (
                bodies.stance.load(simd, first),
                bodies.places(simd, first),
                ranges.bound.load(simd, first),
            ),
            false => (
                index.gather(&bodies.stance),
                bodies.gather(index),
                index.gather(&ranges.bound),
            ),
        };
        let range = observers.capped(whom, index, bound.as_floats());
        cones.bound.store(first, bound);
        cones.kind.store(first, stance);
        cones.min.store_points(first, at);
        cones.coarse.store(first, at.coarse());
        cones.limit.store(first, range.as_bits());
    }
    for first in seekers.starts(simd) {
        let stance = Stance(cones.kind.load(simd, first));
        let range = cones
            .limit
            .floats(simd, first)
            .min(interests.longest.floats(stance.kinds()));
        cones.max.x.store(first, range.max(0.0).sqrt().as_bits());
        cones.limit.store(first, coarse_limit(range));
        cones.kind.store(first, stance.kinds());
        cones
            .ignored
            .store(first, interests.ignored.ints(stance.kinds()));
        cones.gaze.store(first, stance.gaze());
    }
    let [cos, sin] = &observers.view.tables.half_view;
    for first in seekers.starts(simd) {
        let (kind, gaze) = (cones.kind.load(simd, first), cones.gaze.load(simd, first));
        let half = match observers.mode {
            Mode::Look => Vectors::new(cos.floats(kind), sin.floats(kind)),
            Mode::Touch | Mode::Listen => Vectors::new(simd.floats(-1.0), simd.floats(0.0)),
        };
        let length = simd.floats(NORMAL).only(half.x.gt(0.0));
        let (along, aside) = (gaze * (half.y * length), gaze.perp() * (half.x * length));
        cones.normals[0].store(first, (along + aside).to_halves());
        cones.normals[1].store(first, (along - aside).to_halves());
        let (at, radius) = (
            cones.min.points(simd, first),
            cones.max.x.floats(simd, first),
        );
        let left = at.x - extent(-gaze.x, gaze.y, half, radius);
        let right = at.x + extent(gaze.x, gaze.y, half, radius);
        let top = at.y - extent(-gaze.y, gaze.x, half, radius);
        let bottom = at.y + extent(gaze.y, gaze.x, half, radius);
        cones.min.store_points(first, Points::new(left, top));
        cones.max.store_points(first, Points::new(right, bottom));
    }
}

/// How far a view reaches along an axis, given its gaze along and across that. All the way if the
/// axis is in view, and otherwise as far as the nearer edge of the view goes.
#[inline(always)]
fn extent<S: Simd>(
    along: Floats<S>,
    across: Floats<S>,
    half_view: Vectors<S>,
    radius: Floats<S>,
) -> Ints<S> {
    let edge = along * half_view.x + across.abs() * half_view.y;
    let share = along.lt(half_view.x).select_floats(edge.max(0.0), 1.0);
    (share * radius + MARGIN).truncate()
}
