//! The coarse test, by which each seeker picks its candidates out of an index.
//!
//! The box round a seeker's field of view cuts one run of rows from each strip. A row passes if it
//! is in range, and on the inner side of both edges of the view: three dot products of 16-bit halves.

use super::nearest::FAR;
use super::ranges::{Ranges, Seeker, Seekers};
use super::{Mode, Observers, Whom};
use crate::fast::scanner::{Run, Runs, Scanner, TakeHits, Test};
use crate::fast::store::{
    BLOCK, Column, Identity, STRIP_SHIFT, SpatialIndex, Stance, Strips, VectorColumn, coarse_limit,
};
use crate::grid::{Point, Points, TILE, Walls};
use crate::limits;
use crate::simd::{
    Floats, Ints, LIST_CAPACITY, MAX_LANES, Mask, Simd, Table, Vectors, dispatch, set_lanes,
    work_list,
};

/// Added round a box, so that rounding leaves nobody outside it.
const MARGIN: f32 = TILE as f32 / 16.0;
/// The most strips that a box can meet.
const MOST_STRIPS: usize = (2 * limits::RANGE as usize + 1) / (1 << (STRIP_SHIFT - 16)) + 2;
/// The length of an edge's normal, which fits 16 bits.
const NORMAL: f32 = 32_000.0;
/// A coarse place may be this far on the wrong side of an edge, times [`NORMAL`].
const EDGE_SLACK: i32 = 3 * NORMAL as i32;

/// A seeker with more rows than this in its runs is left to its [squad](super::squads).
const MOST_ROWS: i32 = 256;
/// The same where every row is a subject and would take a ray, unless the seeker has a near target.
const MOST_SUBJECTS: i32 = 32;

/// The seekers that flood together or not at all. It is the same for any lanes, so that the counts of
/// work are too.
const GROUP: usize = MAX_LANES;
/// A seeker's flood takes as long as this many rows do, and as this many that are all subjects.
const FLOOD_IN_ROWS: i32 = 16;
const FLOOD_IN_SUBJECTS: i32 = 4;
/// Where floods save nothing, one group in so many still tries.
const PATIENCE: i32 = 16;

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
    fn seeker(self) -> i32 {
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
    kind: Column,
    gaze: VectorColumn,
    /// The least and the greatest corner of its box, as integers.
    min: VectorColumn,
    max: VectorColumn,
    coarse: Column,
    /// See [`Ranges::bound`].
    bound: Column,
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

/// Negative for those that are of no interest to a seeker that ignores these kinds.
#[inline(always)]
pub(super) fn subject_misses<S: Simd>(
    whom: Whom,
    mode: Mode,
    others: Identity<Ints<S>>,
    ignored: Ints<S>,
) -> Ints<S> {
    match (whom, mode) {
        (Whom::Players, _) => ignored.1.ints(0),
        (_, Mode::Listen) => others.kind_bit(ignored) | others.blind_bit(),
        _ => others.kind_bit(ignored),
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

dispatch! {
    /// Hands over each seeker's candidates, but for the seekers that it lists as `crowded`.
    pub fn scan(context: Context, seekers: &Seekers, scanner: &mut Scanner, crowded: &mut Sources, take: TakeHits) = scan_in_lanes
}

#[inline(always)]
fn scan_in_lanes<S: Simd>(
    simd: S,
    context: Context,
    seekers: &Seekers,
    scanner: &mut Scanner,
    crowded: &mut Sources,
    take: TakeHits,
) {
    let Context {
        observers,
        whom,
        cones,
        ..
    } = context;
    let (index, mut lister) = (observers.index(whom), Lister::new(context, seekers));
    crowded.clear();
    while lister.next < seekers.len() {
        lister.list(simd, &mut scanner.runs, crowded);
        // Each of these is compiled with its own constants.
        match (whom, observers.mode) {
            (Whom::Players, _) => scanner.scan(
                simd,
                InCone::new(cones, index, Whom::Players, Mode::Look),
                take,
            ),
            (_, Mode::Listen) => scanner.scan(
                simd,
                InCone::new(cones, index, Whom::Monsters, Mode::Listen),
                take,
            ),
            _ => scanner.scan(
                simd,
                InCone::new(cones, index, Whom::Monsters, Mode::Look),
                take,
            ),
        }
    }
}

/// Lists the runs of the seekers, a group at a time.
struct Lister<'a> {
    observers: &'a Observers<'a>,
    cones: &'a Cones,
    seekers: &'a Seekers,
    strips: &'a Strips,
    /// The squared range at which each kind attends to those in the strips.
    ranges: &'a Table,
    cover: Option<&'a Walls>,
    /// The most rows for a seeker that has no near target.
    most_of_many: i32,
    /// The first seeker of the next group.
    next: usize,
    /// What a flood costs a group, in the time that a row of its runs takes.
    price: i32,
    /// The rows that floods have saved, less their price. While it is negative, there is no flood.
    credit: i32,
}

impl<'a> Lister<'a> {
    fn new(context: Context<'a>, seekers: &'a Seekers) -> Self {
        let Context {
            observers,
            whom,
            cones,
            ..
        } = context;
        let (flood, most_of_many) = match observers.subjects {
            Some(_) => (FLOOD_IN_SUBJECTS, MOST_SUBJECTS),
            None => (FLOOD_IN_ROWS, MOST_ROWS),
        };
        let price = GROUP as i32 * flood;
        Self {
            observers,
            cones,
            seekers,
            strips: &observers.index(whom).strips,
            ranges: match whom {
                Whom::Players => &observers.interests.players,
                Whom::Monsters => &observers.interests.monsters,
            },
            cover: observers.cover(),
            most_of_many,
            next: 0,
            price,
            credit: price,
        }
    }

    /// Lists the next groups, while there is room. Where a group has many rows, a flood may show that
    /// walls hide most of them.
    #[inline(always)]
    fn list<S: Simd>(&mut self, simd: S, runs: &mut Runs, crowded: &mut Sources) {
        runs.clear();
        while self.next < self.seekers.len() && LIST_CAPACITY - runs.len() >= MOST_STRIPS * GROUP {
            let (before, mut rows) = ([runs.len(), crowded.len()], 0);
            for floods in [false, true] {
                let unflooded = std::mem::take(&mut rows);
                for first in simd.starts(self.next..self.seekers.len().min(self.next + GROUP)) {
                    rows += self.list_vector(simd, first, floods, runs, crowded);
                }
                self.credit += match floods {
                    true => unflooded - rows - self.price,
                    false => self.price / PATIENCE,
                };
                if floods || rows < 2 * self.price || self.credit < 0 {
                    break;
                }
                runs.truncate(before[0]);
                crowded.truncate(before[1]);
            }
            self.credit = self.credit.min(PATIENCE * self.price);
            self.next += GROUP;
        }
    }

    /// Lists the runs of a vector of seekers, or lists one as crowded. Gives how many rows they have.
    #[inline(always)]
    fn list_vector<S: Simd>(
        &self,
        simd: S,
        first: usize,
        floods: bool,
        runs: &mut Runs,
        crowded: &mut Sources,
    ) -> i32 {
        let Self {
            observers, cones, ..
        } = *self;
        let (Seeker { index }, live) = self.seekers.items().lanes(simd, first);
        let (source, kind) = (
            simd.count_from(first) * BLOCK as i32 + index,
            cones.kind.load(simd, first),
        );
        let mut open = live & self.ranges.ints(kind).gt(0);
        if let Some(cover) = self.cover {
            open = open & !cover.are_walls(observers.bodies.gather(index));
        }
        let mut corners = [cones.min.points(simd, first), cones.max.points(simd, first)];
        if floods {
            corners = observers.leave_out_hidden(index, kind, corners, open);
        }
        let most_rows =
            (cones.bound.load(simd, first).eq(FAR)).select_ints(self.most_of_many, MOST_ROWS);
        let (strips, [min, max]) = (self.strips, corners);
        let cells = strips.cells_of(min.x, max.x);
        let mut strip = (min.y >> STRIP_SHIFT).max(0);
        let end_strip = ((max.y >> STRIP_SHIFT) + 1).min(strips.count() as i32);
        let (before, mut runs, mut rows) = (runs.len(), runs.append(), simd.ints(0));
        while open.any() {
            let [start, end] = strips.runs(strip, cells);
            runs.push_lanes(open & start.lt(end), Run { source, start, end });
            (rows, strip) = (rows + (end - start).only(open), strip + 1);
            open = open & strip.lt(end_strip) & rows.lt(most_rows + 1);
        }
        let is_crowded = rows.gt(most_rows);
        if is_crowded.any() {
            (crowded.append()).push_lanes(is_crowded, Source { number: source });
            let lanes = is_crowded.bits();
            let lane = |run: Run| Source { number: run.source }.seeker() as usize - first;
            runs.retain_from(before, |run| lanes >> lane(run) & 1 == 0);
        }
        rows.min(most_rows).sum()
    }
}

impl Observers<'_> {
    /// Shrinks the boxes of some rows to what walls do not surely hide.
    #[inline(always)]
    fn leave_out_hidden<S: Simd>(
        &self,
        index: Ints<S>,
        kind: Ints<S>,
        [min, max]: [Points<S>; 2],
        active: Mask<S>,
    ) -> [Points<S>; 2] {
        let (view, eye) = (self.view, self.bodies.gather(index).tiles());
        let (eyes, mut tiles) = (view.tables.eyes.ints(kind), [min.tiles(), max.tiles()]);
        for footing in set_lanes(view.tables.eyes_in_use) {
            let has_them = active & eyes.eq(footing as i32);
            if has_them.any() {
                let walls = self.obstacles()(&view.sim.map.footings[footing]).walls;
                tiles = walls.view_boxes(eye, tiles, has_them);
            }
        }
        let [first, last] = tiles;
        [
            Points::new(min.x.max(first.x << 16), min.y.max(first.y << 16)),
            Points::new(
                max.x.min((last.x << 16) | 0xffff),
                max.y.min((last.y << 16) | 0xffff),
            ),
        ]
    }
}

#[derive(Clone, Copy)]
struct InCone<'a> {
    cones: &'a Cones,
    coarse: &'a [i32],
    identities: &'a [i32],
    whom: Whom,
    mode: Mode,
}

impl<'a> InCone<'a> {
    #[inline(always)]
    fn new(cones: &'a Cones, index: &'a SpatialIndex, whom: Whom, mode: Mode) -> Self {
        let (coarse, identities) = (
            &index.coarse[..],
            &index.places.identity[..index.coarse.len()],
        );
        Self {
            cones,
            coarse,
            identities,
            whom,
            mode,
        }
    }
}

impl Test for InCone<'_> {
    #[inline(always)]
    fn misses<S: Simd>(self, simd: S, number: i32, start: usize) -> Ints<S> {
        let (cones, source) = (self.cones, Source { number });
        let (distance, is_outside) = cones
            .splat(simd, source)
            .test(simd.load(self.coarse, start));
        let (others, ignored) = (
            Identity(simd.load(self.identities, start)),
            simd.ints(cones.ignored(source)),
        );
        let misses = (simd.ints(cones.limit(source)) - distance)
            | subject_misses(self.whom, self.mode, others, ignored);
        if self.mode == Mode::Listen {
            misses
        } else {
            misses | is_outside
        }
    }
}
