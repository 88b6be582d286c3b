//! Monsters scan their neighbours, for one to hunt or fear, or for an ally with news.
//!
//! Only the nearest counts, and a monster that saw someone on the last tick will nearly always see
//! them again about as far away. So it scans that far first, and further only if it finds nobody.

use std::ops::Range;

use super::nearest::{Nearest, Purpose};
use super::{Gazes, in_view};
use crate::fast::TickView;
use crate::fast::store::{Columns, STRIP_SHIFT, Tag};
use crate::fast::tables::Outlook;
use crate::grid::{Points, TILE};
use crate::limits;
use crate::model::Sense;
use crate::simd::{Floats, Ints, List, Mask, Simd, Vectors, dispatch};

/// How much further away than its last place a target is first looked for.
const LEEWAY: f32 = 0.125 * TILE as f32;
/// Added round a box, so that rounding leaves nobody outside it.
const MARGIN: f32 = TILE as f32 / 16.0;
/// The most strips that a box can meet.
const MOST_STRIPS: usize = (2 * limits::RANGE as usize + 1) / (1 << (STRIP_SHIFT - 16)) + 2;
/// Runs tested between two looks at whether the batch of rays is full.
const RUNS_AT_ONCE: usize = 128;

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
    pub fn look_for(scene: &TickView, gazes: &Gazes, scan: &mut Scan, nearest: &mut Nearest) = look_in_lanes
}

#[inline(always)]
fn look_in_lanes<S: Simd>(
    simd: S,
    scene: &TickView,
    gazes: &Gazes,
    scan: &mut Scan,
    nearest: &mut Nearest,
) {
    scan.list_lookers(simd, scene, nearest);
    for _attempt in 0..2 {
        scan.list_runs(simd, scene, Some(gazes), nearest.rows.start);
        scan.test_runs(simd, scene, Some(gazes), nearest);
        scan.keep_unsatisfied(simd, scene, nearest);
    }
}

dispatch! {
    /// `noticed` is nonzero for each row of the chunk that has seen something itself.
    pub fn listen_to(scene: &TickView, noticed: &[i32], scan: &mut Scan, nearest: &mut Nearest) = listen_in_lanes
}

#[inline(always)]
fn listen_in_lanes<S: Simd>(
    simd: S,
    scene: &TickView,
    noticed: &[i32],
    scan: &mut Scan,
    nearest: &mut Nearest,
) {
    scan.list_listeners(simd, scene, nearest.rows.clone(), noticed);
    scan.list_runs(simd, scene, None, nearest.rows.start);
    scan.test_runs(simd, scene, None, nearest);
}

impl Scan {
    /// Lists those that look for monsters. None looks past a player that it sees.
    #[inline(always)]
    fn list_lookers<S: Simd>(&mut self, simd: S, scene: &TickView, nearest: &Nearest) {
        let (rows, columns, distances) = (nearest.rows.clone(), scene.rows(), &*nearest.distance);
        let mut seekers = self.seekers.refill(rows.len());
        for row in simd.starts(rows.clone()) {
            let tag = columns.tags(simd, row);
            let range = scene.tables.monster_sight.longest.floats(tag.kinds());
            let range = range.min(simd.load(distances, row - rows.start).as_floats());
            let to_aim = columns.places(simd, row).offset_to(columns.aims(simd, row));
            let (saw, last) = (
                tag.senses().eq(Sense::Sight as i32),
                to_aim.length() + LEEWAY,
            );
            let range = saw.select_floats(range.min(last * last), range);
            let seeks = !range.lt(0.0) & simd.tail_mask(row, rows.end);
            seekers.push_lanes(seeks, [simd.count_from(row), range.as_bits()]);
        }
    }

    #[inline(always)]
    fn list_listeners<S: Simd>(
        &mut self,
        simd: S,
        scene: &TickView,
        rows: Range<usize>,
        noticed: &[i32],
    ) {
        let (columns, mut seekers) = (scene.rows(), self.seekers.refill(rows.len()));
        for row in simd.starts(rows.clone()) {
            let kinds = columns.tags(simd, row).kinds();
            let range = scene.tables.hearsay.longest.floats(kinds);
            let listens = range.gt(0.0)
                & simd.load(noticed, row - rows.start).eq(0)
                & simd.tail_mask(row, rows.end);
            seekers.push_lanes(listens, [simd.count_from(row), range.as_bits()]);
        }
    }

    /// Boxes each seeker's field of view, or without `gazes` its whole circle, and lists the run
    /// of rows that the box cuts from each strip.
    #[inline(always)]
    fn list_runs<S: Simd>(
        &mut self,
        simd: S,
        scene: &TickView,
        gazes: Option<&Gazes>,
        first_row: usize,
    ) {
        let seekers = self.seekers.items();
        let mut runs = self.runs.refill(seekers.len() * MOST_STRIPS);
        for start in seekers.starts(simd) {
            let ([rows, range], mut open) = seekers.lanes(simd, start);
            let (at, radius) = (scene.columns.places_of(rows), range.as_floats().sqrt());
            let [left, right, up, down] = match gazes {
                Some(gazes) => cone_extents(scene, gazes, rows, first_row),
                None => [simd.floats(1.0); 4],
            };
            let (left, right) = (at.x - extent(left, radius), at.x + extent(right, radius));
            let mut strip = ((at.y - extent(up, radius)) >> STRIP_SHIFT).max(0);
            let end = ((at.y + extent(down, radius)) >> STRIP_SHIFT) + 1;
            let end = end.min(scene.strips.count() as i32);
            while open.any() {
                let [first, last] = scene.strips.runs(strip, left, right);
                runs.push_lanes(open & first.lt(last), [rows, range, first, last]);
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
        scene: &TickView,
        gazes: Option<&Gazes>,
        nearest: &mut Nearest,
    ) {
        let purpose = gazes.map_or(Purpose::Listen, |_| Purpose::SeeMonsters);
        let (columns, first_row) = (scene.rows(), nearest.rows.start);
        while self.runs.len() > 0 {
            let runs = self.runs.items();
            for group in (0..runs.len()).step_by(RUNS_AT_ONCE) {
                let mut pairs = nearest.pairs.append(RUNS_AT_ONCE * S::LANES);
                for run in runs.part(group, RUNS_AT_ONCE).iter() {
                    let passes = test_run(simd, scene, &columns, gazes, run, first_row);
                    pairs.push_lanes(
                        passes,
                        [simd.ints(run[0]), simd.count_from(run[2] as usize)],
                    );
                }
                drop(pairs);
                nearest.cast_if_full(scene, purpose);
            }
            self.advance_runs(simd);
        }
        nearest.cast(scene, purpose);
    }

    /// Takes the first vector off each run, and drops those that had no more.
    #[inline(always)]
    fn advance_runs<S: Simd>(&mut self, simd: S) {
        let (runs, mut rest) = (self.runs.items(), self.rest.refill(self.runs.len()));
        for start in runs.starts(simd) {
            let ([rows, range, first, last], live) = runs.lanes(simd, start);
            let next = first + S::LANES as i32;
            rest.push_lanes(next.lt(last) & live, [rows, range, next, last]);
        }
        drop(rest);
        std::mem::swap(&mut self.runs, &mut self.rest);
    }

    /// Keeps the seekers that found nobody in a range short of their longest, and widens it.
    #[inline(always)]
    fn keep_unsatisfied<S: Simd>(&mut self, simd: S, scene: &TickView, nearest: &Nearest) {
        let (seekers, mut retries) = (
            self.seekers.items(),
            self.retries.refill(self.seekers.len()),
        );
        for start in seekers.starts(simd) {
            let ([rows, scanned], live) = seekers.lanes(simd, start);
            let kind = Tag(rows.gather(scene.columns.tag)).kinds();
            let found = (rows - nearest.rows.start as i32).gather(&nearest.distance);
            let range = scene.tables.monster_sight.longest.ints(kind).min(found);
            retries.push_lanes(scanned.lt(range) & live, [rows, range]);
        }
        drop(retries);
        std::mem::swap(&mut self.seekers, &mut self.retries);
    }
}

/// Which of the first vector of a run the seeker would notice, if the ray were clear. Rows past
/// the run's end need no mask: one that passes is as good a candidate as any.
#[inline(always)]
fn test_run<S: Simd>(
    simd: S,
    scene: &TickView,
    columns: &Columns<&[i32]>,
    gazes: Option<&Gazes>,
    [row, range, first, _]: [i32; 4],
    first_row: usize,
) -> Mask<S> {
    let (seeker, first) = (row as u32 as usize, first as u32 as usize);
    let (kind, others) = (columns.tag(seeker).kind(), columns.tags(simd, first));
    let offset = Points::splat(simd, columns.at(seeker)).offset_to(columns.places(simd, first));
    let interests = gazes.map_or(&scene.tables.hearsay, |_| &scene.tables.monster_sight);
    let Outlook { ranges, cone } = &interests.outlooks[usize::from(kind)];
    let range = ranges
        .floats(others.kinds())
        .min(simd.ints(range).as_floats());
    let in_range = offset.length_squared().le(range) & !simd.count_from(first).eq(row);
    let Some(gazes) = gazes else {
        return in_range & others.senses().eq(Sense::Sight as i32);
    };
    in_range
        & in_view(
            gazes.splat(simd, seeker - first_row),
            simd.floats(*cone),
            offset,
        )
}

/// How far a field of view reaches left, right, up and down, as shares of its range.
#[inline(always)]
fn cone_extents<S: Simd>(
    scene: &TickView,
    gazes: &Gazes,
    rows: Ints<S>,
    first_row: usize,
) -> [Floats<S>; 4] {
    let kind = Tag(rows.gather(scene.columns.tag)).kinds();
    let Vectors { x, y } = gazes.gather(rows - first_row as i32);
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
    along
        .lt(half_view.x)
        .select_floats(edge.max(0.0) + 0.002, 1.0)
}

#[inline(always)]
fn extent<S: Simd>(share: Floats<S>, radius: Floats<S>) -> Ints<S> {
    (share * radius + MARGIN).truncate()
}
