//! Monsters scan their neighbours, for one to hunt or fear, or for an ally with news.
//!
//! Only the nearest counts, and a monster that saw someone on the last tick will nearly always see
//! them again about as far away. So it scans that far first, and further only if it finds nobody.

use super::nearest::{Nearest, Purpose};
use super::{Gazes, in_view};
use crate::grid::{Points, TILE};
use crate::mind::Sense;
use crate::simd::{Floats, Ints, List, Mask, Simd, Vectors, dispatch};
use crate::store::{STRIP_SHIFT, Tag};
use crate::tick::Scene;
use crate::tick::tables::Interests;

/// How much further away than its last place a target is first looked for.
const LEEWAY: f32 = 0.125 * TILE as f32;
/// Added round a box, so that rounding leaves nobody outside it.
const MARGIN: f32 = TILE as f32 / 16.0;

#[derive(Default)]
pub struct Scan {
    /// A seeker's row, and the bits of the squared range that it scans.
    seekers: List<2>,
    retries: List<2>,
    /// A seeker's row and range, and the start and end of a run of rows that it has yet to test.
    runs: List<4>,
    rest: List<4>,
}

dispatch! {
    pub fn look_for(scene: &Scene, gazes: &Gazes, scan: &mut Scan, nearest: &mut Nearest) = look_in_lanes
}

#[inline(always)]
fn look_in_lanes<S: Simd>(
    simd: S,
    scene: &Scene,
    gazes: &Gazes,
    scan: &mut Scan,
    nearest: &mut Nearest,
) {
    let (rows, interests) = (nearest.rows.clone(), &scene.tables.monster_sight);
    scan.seekers.clear();
    for row in rows.clone().step_by(S::LANES) {
        let tag = Tag(simd.load(scene.columns.tag, row));
        let range = interests.longest.floats(tag.kinds());
        let range = range.min(simd.load(&nearest.distance, row - rows.start).as_floats());
        let last = scene
            .places(simd, row)
            .offset_to(scene.aims(simd, row))
            .length()
            + LEEWAY;
        let range = tag
            .senses()
            .eq(Sense::Sight as i32)
            .floats(range.min(last * last), range);
        let seeks = !range.lt(0.0) & simd.before(row, rows.end);
        scan.seekers
            .push_lanes(seeks, [simd.count_from(row), range.as_bits()]);
    }
    for _attempt in 0..2 {
        scan.list_runs(simd, scene, Some(gazes), rows.start);
        scan.test_runs(simd, scene, interests, Some(gazes), nearest);
        nearest.cast(scene, Purpose::SeeMonsters);
        scan.keep_unsatisfied(simd, scene, nearest);
    }
}

dispatch! {
    /// `noticed` is nonzero for each row of the chunk that has seen something itself.
    pub fn listen_to(scene: &Scene, noticed: &[i32], scan: &mut Scan, nearest: &mut Nearest) = listen_in_lanes
}

#[inline(always)]
fn listen_in_lanes<S: Simd>(
    simd: S,
    scene: &Scene,
    noticed: &[i32],
    scan: &mut Scan,
    nearest: &mut Nearest,
) {
    let (rows, interests) = (nearest.rows.clone(), &scene.tables.hearsay);
    scan.seekers.clear();
    for row in rows.clone().step_by(S::LANES) {
        let range = interests
            .longest
            .floats(Tag(simd.load(scene.columns.tag, row)).kinds());
        let listens =
            range.gt(0.0) & simd.load(noticed, row - rows.start).eq(0) & simd.before(row, rows.end);
        scan.seekers
            .push_lanes(listens, [simd.count_from(row), range.as_bits()]);
    }
    scan.list_runs(simd, scene, None, rows.start);
    scan.test_runs(simd, scene, interests, None, nearest);
    nearest.cast(scene, Purpose::Listen);
}

impl Scan {
    /// Boxes each seeker's field of view, or without `gazes` its whole circle, and lists the run
    /// of rows that the box cuts from each strip.
    #[inline(always)]
    fn list_runs<S: Simd>(
        &mut self,
        simd: S,
        scene: &Scene,
        gazes: Option<&Gazes>,
        first_row: usize,
    ) {
        self.runs.clear();
        for start in (0..self.seekers.len()).step_by(S::LANES) {
            let [rows, range] = self.seekers.lanes(simd, start);
            let (at, radius) = (scene.places_of(rows), range.as_floats().sqrt());
            let shares = match gazes {
                Some(gazes) => cone_extents(scene, gazes, rows, first_row),
                None => [simd.floats(1.0); 4],
            };
            let (left, right) = (
                at.x - extent(shares[0], radius),
                at.x + extent(shares[1], radius),
            );
            let mut strip = ((at.y - extent(shares[2], radius)) >> STRIP_SHIFT).max(0);
            let end = (((at.y + extent(shares[3], radius)) >> STRIP_SHIFT) + 1)
                .min(scene.strips.count() as i32);
            let mut open = simd.before(start, self.seekers.len());
            while open.any() {
                let [first, last] = scene.strips.runs(strip, left, right);
                self.runs
                    .push_lanes(open & first.lt(last), [rows, range, first, last]);
                strip = strip + 1;
                open = open & strip.lt(end);
            }
        }
    }

    /// Tests one vector of each run, and lists what is left of it for the next round. A loop over
    /// each run in turn would mispredict its end nearly every time.
    #[inline(always)]
    fn test_runs<S: Simd>(
        &mut self,
        simd: S,
        scene: &Scene,
        interests: &Interests,
        gazes: Option<&Gazes>,
        nearest: &mut Nearest,
    ) {
        let purpose = if gazes.is_some() {
            Purpose::SeeMonsters
        } else {
            Purpose::Listen
        };
        while self.runs.len() > 0 {
            self.rest.clear();
            for start in (0..self.runs.len()).step_by(S::LANES) {
                let [rows, range, first, last] = self.runs.lanes(simd, start);
                let next = first + S::LANES as i32;
                self.rest.push_lanes(
                    next.lt(last) & simd.before(start, self.runs.len()),
                    [rows, range, next, last],
                );
            }
            for item in 0..self.runs.len() {
                let run @ [row, _, first, _] = self.runs.get(item);
                let passes = test_run(simd, scene, interests, gazes, run, nearest.rows.start);
                nearest
                    .pairs
                    .push_lanes(passes, [simd.ints(row), simd.count_from(first as usize)]);
                nearest.cast_if_full(scene, purpose);
            }
            std::mem::swap(&mut self.runs, &mut self.rest);
        }
    }

    /// Keeps the seekers that found nobody in a range short of their longest, and widens it.
    #[inline(always)]
    fn keep_unsatisfied<S: Simd>(&mut self, simd: S, scene: &Scene, nearest: &Nearest) {
        self.retries.clear();
        for start in (0..self.seekers.len()).step_by(S::LANES) {
            let [rows, scanned] = self.seekers.lanes(simd, start);
            let kind = Tag(rows.gather(scene.columns.tag)).kinds();
            let found = (rows - nearest.rows.start as i32).gather(&nearest.distance);
            let range = scene.tables.monster_sight.longest.ints(kind).min(found);
            self.retries.push_lanes(
                scanned.lt(range) & simd.before(start, self.seekers.len()),
                [rows, range],
            );
        }
        std::mem::swap(&mut self.seekers, &mut self.retries);
    }
}

/// Which of the first vector of a run the seeker would notice, if the ray were clear.
#[inline(always)]
fn test_run<S: Simd>(
    simd: S,
    scene: &Scene,
    interests: &Interests,
    gazes: Option<&Gazes>,
    [row, range, first, last]: [i32; 4],
    first_row: usize,
) -> Mask<S> {
    let (seeker, first) = (row as usize, first as usize);
    let kind = scene.columns.tag(seeker).kind();
    let others = Tag(simd.load(scene.columns.tag, first));
    let offset = Points::splat(simd, scene.columns.at(seeker)).offset_to(scene.places(simd, first));
    let range = interests.ranges[usize::from(kind)]
        .floats(others.kinds())
        .min(simd.ints(range).as_floats());
    let rows = simd.count_from(first);
    let in_range = offset.length_squared().le(range) & rows.lt(last) & !rows.eq(row);
    let Some(gazes) = gazes else {
        return in_range & others.senses().eq(Sense::Sight as i32);
    };
    let index = seeker - first_row;
    let gaze = Vectors::new(
        simd.ints(gazes.x[index]).as_floats(),
        simd.ints(gazes.y[index]).as_floats(),
    );
    in_range & in_view(gaze, simd.floats(scene.stage.bestiary[kind].cone), offset)
}

/// How far a field of view reaches left, right, up and down, as shares of its range.
#[inline(always)]
fn cone_extents<S: Simd>(
    scene: &Scene,
    gazes: &Gazes,
    rows: Ints<S>,
    first_row: usize,
) -> [Floats<S>; 4] {
    let (index, kind) = (
        rows - first_row as i32,
        Tag(rows.gather(scene.columns.tag)).kinds(),
    );
    let Vectors { x, y } = gazes.gather(index);
    let half = Vectors::new(
        scene.tables.half_view_cos.floats(kind),
        scene.tables.half_view_sin.floats(kind),
    );
    [
        cone_extent(-x, y, half),
        cone_extent(x, y, half),
        cone_extent(-y, x, half),
        cone_extent(y, x, half),
    ]
}

/// All the way if the axis is in view; otherwise as far as the nearer edge of the view goes.
#[inline(always)]
fn cone_extent<S: Simd>(along: Floats<S>, across: Floats<S>, half_view: Vectors<S>) -> Floats<S> {
    let edge = along * half_view.x + across.abs() * half_view.y;
    along.lt(half_view.x).floats(edge.max(0.0) + 0.002, 1.0)
}

#[inline(always)]
fn extent<S: Simd>(share: Floats<S>, radius: Floats<S>) -> Ints<S> {
    (share * radius + MARGIN).truncate()
}
