//! The coarse test, by which each seeker picks its candidates out of an index.
//!
//! The box round a seeker's field of view cuts one run of rows from each strip. A row passes if it
//! is in range, and on the inner side of both edges of the view: three dot products of 16-bit halves.

use super::ranges::{Ranges, Seeker, Seekers};
use super::{Mode, Observers, Whom};
use crate::fast::scanner::{Run, Scanner, TakeHits, Test};
use crate::fast::store::{
    BLOCK, Column, Identity, STRIP_SHIFT, SpatialIndex, Stance, VectorColumn, coarse_limit,
};
use crate::grid::{Points, TILE};
use crate::limits;
use crate::simd::{Floats, Ints, Simd, Vectors, dispatch};

/// Added round a box, so that rounding leaves nobody outside it.
const MARGIN: f32 = TILE as f32 / 16.0;
/// The most strips that a box can meet.
const MOST_STRIPS: usize = (2 * limits::RANGE as usize + 1) / (1 << (STRIP_SHIFT - 16)) + 2;
/// The length of an edge's normal, which fits 16 bits.
const NORMAL: f32 = 32_000.0;
/// A coarse place may be this far on the wrong side of an edge, times [`NORMAL`].
const EDGE_SLACK: i32 = 3 * NORMAL as i32;

/// What each seeker takes in, in the order of the list of seekers.
#[derive(Default)]
pub struct Cones {
    kind: Column,
    gaze: VectorColumn,
    /// The least and the greatest corner of its box, as integers.
    min: VectorColumn,
    max: VectorColumn,
    coarse: Column,
    limit: Column,
    /// The inward normals of the two edges of its view. They are zero if that is over half a turn.
    normals: [Column; 2],
    ignored: Column,
}

dispatch! {
    pub fn aim_cones(observers: &Observers, seekers: &Seekers, ranges: &Ranges, cones: &mut Cones) = aim_in_lanes
}

#[inline(always)]
fn aim_in_lanes<S: Simd>(
    simd: S,
    observers: &Observers,
    seekers: &Seekers,
    ranges: &Ranges,
    cones: &mut Cones,
) {
    let (bodies, interests, seekers) = (observers.bodies, observers.interests, seekers.items());
    for first in seekers.starts(simd) {
        let (Seeker { index }, _) = seekers.lanes(simd, first);
        let (stance, at) = (Stance(index.gather(&bodies.stance)), bodies.gather(index));
        let range = index.gather(&ranges.bound).as_floats();
        cones.kind.store(first, stance.0);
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

dispatch! {
    /// Hands over each seeker's candidates. A source is its place in the list, above its row.
    pub fn scan(observers: &Observers, whom: Whom, seekers: &Seekers, cones: &Cones, scanner: &mut Scanner, take: TakeHits) = scan_in_lanes
}

#[inline(always)]
fn scan_in_lanes<S: Simd>(
    simd: S,
    observers: &Observers,
    whom: Whom,
    seekers: &Seekers,
    cones: &Cones,
    scanner: &mut Scanner,
    take: TakeHits,
) {
    let (index, mut next) = (observers.index(whom), 0);
    while next < seekers.len() {
        next = list_runs(simd, observers, whom, seekers, cones, scanner, next);
        match (whom, observers.mode) {
            (Whom::Players, _) => scanner.scan(simd, InCone::<PLAYERS>::new(cones, index), take),
            (_, Mode::Listen) => scanner.scan(simd, InCone::<TELLERS>::new(cones, index), take),
            _ => scanner.scan(simd, InCone::<MONSTERS>::new(cones, index), take),
        }
    }
}

/// Lists the runs of the seekers from `next` on, while there is room, and gives the next seeker.
#[inline(always)]
fn list_runs<S: Simd>(
    simd: S,
    observers: &Observers,
    whom: Whom,
    seekers: &Seekers,
    cones: &Cones,
    scanner: &mut Scanner,
    mut next: usize,
) -> usize {
    let (strips, mut runs) = (&observers.index(whom).strips, scanner.runs.refill());
    let ranges = match whom {
        Whom::Players => &observers.interests.players,
        Whom::Monsters => &observers.interests.monsters,
    };
    while next < seekers.len() && runs.room() >= MOST_STRIPS * S::LANES {
        let (Seeker { index }, live) = seekers.items().lanes(simd, next);
        let source = simd.count_from(next) * BLOCK as i32 + index;
        let (min, max) = (cones.min.points(simd, next), cones.max.points(simd, next));
        let cells = strips.cells_of(min.x, max.x);
        let mut strip = (min.y >> STRIP_SHIFT).max(0);
        let end_strip = ((max.y >> STRIP_SHIFT) + 1).min(strips.count() as i32);
        let mut open = live & ranges.ints(cones.kind.load(simd, next)).gt(0);
        while open.any() {
            let [start, end] = strips.runs(strip, cells);
            runs.push_lanes(open & start.lt(end), Run { source, start, end });
            strip = strip + 1;
            open = open & strip.lt(end_strip);
        }
        next += S::LANES;
    }
    next
}

const PLAYERS: u8 = 0;
const MONSTERS: u8 = 1;
const TELLERS: u8 = 2;

#[derive(Clone, Copy)]
struct InCone<'a, const WHOM: u8> {
    cones: &'a Cones,
    coarse: &'a [i32],
    identities: &'a [i32],
}

impl<'a, const WHOM: u8> InCone<'a, WHOM> {
    #[inline(always)]
    fn new(cones: &'a Cones, index: &'a SpatialIndex) -> Self {
        Self {
            cones,
            coarse: &index.coarse,
            identities: &index.places.identity[..index.coarse.len()],
        }
    }
}

impl<const WHOM: u8> Test for InCone<'_, WHOM> {
    #[inline(always)]
    fn misses<S: Simd>(self, simd: S, source: i32, start: usize) -> Ints<S> {
        let (cones, seeker) = (self.cones, (source as u32 / BLOCK as u32) as i32);
        let offset = simd
            .load(self.coarse, start)
            .sub_halves(simd.ints(cones.coarse[seeker]));
        let mut misses = simd.ints(cones.limit[seeker]) - offset.dot_halves(offset);
        if WHOM != TELLERS {
            let left = offset.dot_halves(simd.ints(cones.normals[0][seeker]));
            let right = offset.dot_halves(simd.ints(cones.normals[1][seeker]));
            misses = misses | (left.min(right) + EDGE_SLACK);
        }
        if WHOM != PLAYERS {
            let other = Identity(simd.load(self.identities, start));
            misses = misses | other.kind_bit(simd.ints(cones.ignored[seeker]));
            if WHOM == TELLERS {
                misses = misses | other.blind_bit();
            }
        }
        misses
    }
}
