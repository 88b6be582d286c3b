//! Finds the monsters that each seeker would notice, if the ray to them were clear.
//!
//! The box round a seeker's field of view cuts one run of rows from each strip. A round tests one
//! vector of every run, and lists what is left for the next: a loop over each run in turn would
//! mispredict its end nearly every time.

use super::monsters::{Seeker, Seekers};
use super::nearest::Candidates;
use super::{ALL_ROUND, Mode, Observers, in_view};
use crate::fast::store::{BLOCK, Column, PlacesView, STRIP_SHIFT};
use crate::fast::tables::{Interests, Tables};
use crate::fast::view::TickView;
use crate::grid::{Point, Points, Ray, RayBatch, TILE};
use crate::limits;
use crate::simd::{Floats, Ints, Simd, Vectors, dispatch, work_list};

/// Added round a box, so that rounding leaves nobody outside it.
const MARGIN: f32 = TILE as f32 / 16.0;
/// The most strips that a box can meet.
const MOST_STRIPS: usize = (2 * limits::RANGE as usize + 1) / (1 << (STRIP_SHIFT - 16)) + 2;

work_list! {
    /// A seeker's place in its list, and the rows of one strip that it has yet to test.
    Runs of Run { seeker, start, end }
}

work_list! {
    /// A row that has passed the tests: its run's place in the list times the lanes, plus its lane.
    Hits of Hit { number }
}

#[derive(Default)]
pub struct Scan {
    /// For each seeker, the bits of its cone, and the kinds that it attends to.
    cone: Column,
    kinds: Column,
    runs: Runs,
    rest: Runs,
    hits: Hits,
}

impl Scan {
    /// Gives `candidates` all that the seekers may see or, for hearsay, hear.
    pub fn run(
        &mut self,
        observers: &Observers,
        mode: Mode,
        seekers: &Seekers,
        candidates: &mut Candidates,
    ) {
        scan(
            observers.view.isa,
            self,
            observers,
            mode,
            seekers,
            candidates,
        );
        candidates.cast(mode);
    }
}

dispatch! {
    fn scan(scan: &mut Scan, observers: &Observers, mode: Mode, seekers: &Seekers, candidates: &mut Candidates) = scan_in_lanes
}

#[inline(always)]
fn scan_in_lanes<S: Simd>(
    simd: S,
    scan: &mut Scan,
    observers: &Observers,
    mode: Mode,
    seekers: &Seekers,
    candidates: &mut Candidates,
) {
    let (view, mut next) = (observers.view, 0);
    while next < seekers.len() {
        next = scan.list_runs(simd, view, mode, seekers, next);
        while scan.runs.len() > 0 {
            for first in (0..scan.runs.len()).step_by(BLOCK / S::LANES) {
                match mode != Mode::Listen {
                    true => scan.list_hits::<S, true>(simd, view, seekers, first),
                    false => scan.list_hits::<S, false>(simd, view, seekers, first),
                }
                scan.turn_hits_into_rays::<S>(
                    observers,
                    mode,
                    seekers,
                    &mut candidates.nearest.rays,
                );
                candidates.cast_if_full(mode);
            }
            scan.advance_runs(simd);
        }
    }
}

#[inline(always)]
pub fn interests(tables: &Tables, mode: Mode) -> &Interests {
    match mode {
        Mode::Look => &tables.monster_sight,
        Mode::Touch => &tables.monster_touch,
        Mode::Listen => &tables.hearsay,
    }
}

impl Scan {
    /// Lists the runs of the seekers from `next` on, while there is room, and gives the next one.
    /// One that touches or listens scans its whole circle.
    #[inline(always)]
    fn list_runs<S: Simd>(
        &mut self,
        simd: S,
        view: &TickView,
        mode: Mode,
        seekers: &Seekers,
        mut next: usize,
    ) -> usize {
        let (tables, strips, mut runs) = (view.tables, view.strips, self.runs.refill());
        while next < seekers.len() && runs.room() >= MOST_STRIPS * S::LANES {
            let (one, mut open) = seekers.items().lanes(simd, next);
            self.kinds
                .store(next, interests(tables, mode).folded_kinds.ints(one.kind));
            let [left, right, up, down] = if mode == Mode::Look {
                self.cone.store(next, tables.cone.ints(one.kind));
                cone_extents(tables, one)
            } else {
                self.cone.store(next, simd.floats(ALL_ROUND).as_bits());
                [simd.floats(1.0); 4]
            };
            let (seeker, radius) = (simd.count_from(next), one.range.as_floats().sqrt());
            let cells =
                strips.cells_of(one.x - extent(left, radius), one.x + extent(right, radius));
            let mut strip = ((one.y - extent(up, radius)) >> STRIP_SHIFT).max(0);
            let end_strip =
                (((one.y + extent(down, radius)) >> STRIP_SHIFT) + 1).min(strips.count() as i32);
            while open.any() {
                let [start, end] = strips.runs(strip, cells);
                runs.push_lanes(open & start.lt(end), Run { seeker, start, end });
                strip = strip + 1;
                open = open & strip.lt(end_strip);
            }
            next += S::LANES;
        }
        next
    }

    /// Tests the first vector of some runs. Rows past a run's end need no mask: one that passes is
    /// as good a candidate as any.
    #[inline(always)]
    fn list_hits<S: Simd, const LOOKS: bool>(
        &mut self,
        simd: S,
        view: &TickView,
        seekers: &Seekers,
        first: usize,
    ) {
        let (others, seekers, mut hits) = (view.places.view(), seekers.items(), self.hits.refill());
        for (run, number) in self.runs.part(first, BLOCK / S::LANES).zip(first..) {
            let (seeker, start) = (
                seekers.get(run.seeker as usize % BLOCK),
                run.start as u32 as usize,
            );
            let offset = Points::splat(simd, Point::new(seeker.x, seeker.y))
                .offset_to(others.places(simd, start));
            let other = others.identities(simd, start);
            let is_noticed = if LOOKS {
                let gaze = Vectors::from_bits(simd.ints(seeker.gaze_x), simd.ints(seeker.gaze_y));
                offset
                    .length_squared()
                    .le(simd.ints(seeker.range).as_floats())
                    & in_view(gaze, simd.ints(self.cone[run.seeker]).as_floats(), offset)
            } else {
                offset
                    .length_squared()
                    .le(view.tables.alert_range.floats(other.kinds()))
                    & other.sees()
            };
            let is_wanted = other.kind_is_in(simd.ints(self.kinds[run.seeker]));
            hits.push_numbers(simd, (is_wanted & is_noticed).bits(), number * S::LANES);
        }
    }

    /// A run has about one hit, so it is quicker to look each up than to pack whole vectors.
    /// `subject` names a row for the ray, or refuses it.
    #[inline(never)]
    fn list_rays<S: Simd>(
        &self,
        others: PlacesView,
        seekers: &Seekers,
        rays: &mut RayBatch,
        subject: impl Fn(Seeker, usize) -> Option<usize>,
    ) {
        let (runs, seekers, mut rays) = (self.runs.items(), seekers.items(), rays.append());
        for Hit { number } in self.hits.iter() {
            let run = runs.get(number as u32 as usize / S::LANES);
            let (seeker, row) = (
                seekers.get(run.seeker as usize),
                run.start as u32 as usize + number as usize % S::LANES,
            );
            let ray = Ray::between(Point::new(seeker.x, seeker.y), others.at(row));
            if let Some(subject) = subject(seeker, row) {
                rays.push_if(
                    true,
                    Ray {
                        owner: seeker.index,
                        subject: subject as i32,
                        ..ray
                    },
                );
            }
        }
    }

    #[inline(always)]
    fn turn_hits_into_rays<S: Simd>(
        &self,
        observers: &Observers,
        mode: Mode,
        seekers: &Seekers,
        rays: &mut RayBatch,
    ) {
        let (others, interests) = (
            observers.view.places.view(),
            interests(observers.view.tables, mode),
        );
        let looks = mode != Mode::Listen;
        if looks && !interests.needs_second_look {
            return self.list_rays::<S>(others, seekers, rays, move |_, row| {
                Some(others.identity(row).slot())
            });
        }
        self.list_rays::<S>(others, seekers, rays, |seeker, row| {
            let other = others.identity(row);
            let is_itself = row == observers.bodies.first_row + seeker.index as usize;
            let is_wanted = interests.kinds[seeker.kind as usize] >> other.kind() & 1 == 1;
            (is_wanted && !is_itself).then_some(if looks { other.slot() } else { row })
        });
    }

    /// Takes the first vector off each run, and drops those that had no more.
    #[inline(always)]
    fn advance_runs<S: Simd>(&mut self, simd: S) {
        let (runs, mut rest) = (self.runs.items(), self.rest.refill());
        for first in runs.starts(simd) {
            let (run, live) = runs.lanes(simd, first);
            let start = run.start + S::LANES as i32;
            rest.push_lanes(start.lt(run.end) & live, Run { start, ..run });
        }
        drop(rest);
        std::mem::swap(&mut self.runs, &mut self.rest);
    }
}

/// How far a field of view reaches left, right, up and down, as shares of its range.
#[inline(always)]
fn cone_extents<S: Simd>(tables: &Tables, seeker: Seeker<Ints<S>>) -> [Floats<S>; 4] {
    let Vectors { x, y } = Vectors::from_bits(seeker.gaze_x, seeker.gaze_y);
    let half = Vectors::new(
        tables.half_view_cos.floats(seeker.kind),
        tables.half_view_sin.floats(seeker.kind),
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
