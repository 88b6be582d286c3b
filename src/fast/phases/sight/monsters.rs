//! Monsters scan their neighbours, for one to hunt or fear, or for an ally with news.
//!
//! Only the nearest counts, and a monster that saw someone on the last tick will nearly always see
//! them again about as far away. So it scans that far first, and further only if it finds nobody.

use super::nearest::{Candidates, FAR};
use super::{Observers, in_view};
use crate::fast::store::{Column, STRIP_SHIFT};
use crate::fast::tables::{Interests, Tables};
use crate::grid::{Points, Ray, RayBatch, TILE};
use crate::limits;
use crate::model::Sense;
use crate::simd::{Floats, Ints, Simd, Vectors, dispatch, work_list};

/// How much further away than its last place a target is first looked for.
const LEEWAY: f32 = 0.125 * TILE as f32;
/// Added round a box, so that rounding leaves nobody outside it.
const MARGIN: f32 = TILE as f32 / 16.0;
/// The most strips that a box can meet.
const MOST_STRIPS: usize = (2 * limits::RANGE as usize + 1) / (1 << (STRIP_SHIFT - 16)) + 2;
/// Runs tested between two looks at whether the batch of rays is full.
const RUNS_AT_ONCE: usize = 256;

work_list! {
    /// A row that scans. `range` is squared; it and the gaze are the bits of floats.
    Seekers of Seeker { index, kind, x, y, gaze_x, gaze_y, range }
}

work_list! {
    /// A seeker, and the rows of one strip that it has yet to test.
    Runs of Run { index, range, start, end }
}

work_list! {
    /// A row that has passed the tests: its run's place in the list times the lanes, plus its lane.
    Hits of Hit { number }
}

#[derive(Default)]
pub struct Scan {
    hits: Hits,
    seekers: Seekers,
    retries: Seekers,
    runs: Runs,
    rest: Runs,
}

dispatch! {
    pub fn look_for(observers: &Observers, scan: &mut Scan, candidates: &mut Candidates) = look_in_lanes
}

#[inline(always)]
fn look_in_lanes<S: Simd>(
    simd: S,
    observers: &Observers,
    scan: &mut Scan,
    candidates: &mut Candidates,
) {
    scan.list_lookers(simd, observers, &candidates.nearest.distance);
    while scan.seekers.len() > 0 {
        scan.list_runs::<S, true>(simd, observers);
        scan.test_runs::<S, true>(simd, observers, candidates);
        scan.keep_unsatisfied(
            simd,
            &observers.view.tables.monster_sight,
            &candidates.nearest.distance,
        );
    }
}

dispatch! {
    /// Those that see nothing take the word of the nearest ally that saw something on the last tick.
    pub fn listen_to(observers: &Observers, scan: &mut Scan, candidates: &mut Candidates) = listen_in_lanes
}

#[inline(always)]
fn listen_in_lanes<S: Simd>(
    simd: S,
    observers: &Observers,
    scan: &mut Scan,
    candidates: &mut Candidates,
) {
    scan.list_listeners(simd, observers, &candidates.nearest.distance);
    scan.list_runs::<S, false>(simd, observers);
    scan.test_runs::<S, false>(simd, observers, candidates);
}

impl Scan {
    /// Lists those that look for monsters. None looks past a player that it sees.
    #[inline(always)]
    fn list_lookers<S: Simd>(&mut self, simd: S, observers: &Observers, nearest: &Column) {
        let Observers {
            view,
            bodies,
            intents,
            ..
        } = *observers;
        let mut seekers = self.seekers.refill(bodies.len());
        for index in bodies.starts(simd) {
            let tag = intents.tags(simd, index);
            let range = view.tables.monster_sight.longest.floats(tag.kinds());
            let range = range.min(nearest.floats(simd, index));
            let last = bodies
                .places(simd, index)
                .offset_to(intents.aims(simd, index))
                .length()
                + LEEWAY;
            let saw = tag.senses().eq(Sense::Sight as i32);
            let range = saw.select_floats(range.min(last * last), range);
            let seeks = !range.lt(0.0) & bodies.live(simd, index);
            seekers.push_lanes(seeks, seeker(observers, index, tag.kinds(), range));
        }
    }

    #[inline(always)]
    fn list_listeners<S: Simd>(&mut self, simd: S, observers: &Observers, nearest: &Column) {
        let (bodies, hearsay) = (observers.bodies, &observers.view.tables.hearsay);
        let mut seekers = self.seekers.refill(bodies.len());
        for index in bodies.starts(simd) {
            let kind = bodies.identities(simd, index).kinds();
            let range = hearsay.longest.floats(kind);
            let listens =
                range.gt(0.0) & nearest.load(simd, index).eq(FAR) & bodies.live(simd, index);
            seekers.push_lanes(listens, seeker(observers, index, kind, range));
        }
    }

    /// Boxes each seeker's field of view or, unless it `LOOKS`, its whole circle, and lists the
    /// run of rows that the box cuts from each strip.
    #[inline(always)]
    fn list_runs<S: Simd, const LOOKS: bool>(&mut self, simd: S, observers: &Observers) {
        let (seekers, strips) = (self.seekers.items(), observers.view.strips);
        let mut runs = self.runs.refill(seekers.len() * MOST_STRIPS);
        for first in seekers.starts(simd) {
            let (seeker, mut open) = seekers.lanes(simd, first);
            let (index, range, radius) =
                (seeker.index, seeker.range, seeker.range.as_floats().sqrt());
            let [left, right, up, down] = match LOOKS {
                true => cone_extents(observers.view.tables, seeker),
                false => [simd.floats(1.0); 4],
            };
            let (left, right) = (
                seeker.x - extent(left, radius),
                seeker.x + extent(right, radius),
            );
            let mut strip = ((seeker.y - extent(up, radius)) >> STRIP_SHIFT).max(0);
            let end_strip = ((seeker.y + extent(down, radius)) >> STRIP_SHIFT) + 1;
            let end_strip = end_strip.min(strips.count() as i32);
            while open.any() {
                let [start, end] = strips.runs(strip, left, right);
                runs.push_lanes(
                    open & start.lt(end),
                    Run {
                        index,
                        range,
                        start,
                        end,
                    },
                );
                strip = strip + 1;
                open = open & strip.lt(end_strip);
            }
        }
    }

    /// Tests one vector of each run, and lists what is left of it for the next round. A loop over
    /// each run in turn would mispredict its end nearly every time.
    #[inline(always)]
    fn test_runs<S: Simd, const LOOKS: bool>(
        &mut self,
        simd: S,
        observers: &Observers,
        candidates: &mut Candidates,
    ) {
        let sense = if LOOKS { Sense::Sight } else { Sense::Hearsay };
        while self.runs.len() > 0 {
            for first in (0..self.runs.len()).step_by(RUNS_AT_ONCE) {
                self.list_hits::<S, LOOKS>(simd, observers, first);
                self.list_rays::<S, LOOKS>(observers, &mut candidates.nearest.rays);
                candidates.cast_if_full(sense);
            }
            self.advance_runs(simd);
        }
        candidates.cast(sense);
    }

    /// Lists each row, in the first vector of some runs, that the seeker would notice if the ray
    /// were clear. Rows past a run's end need no mask: one that passes is as good as any.
    #[inline(always)]
    fn list_hits<S: Simd, const LOOKS: bool>(
        &mut self,
        simd: S,
        observers: &Observers,
        first: usize,
    ) {
        let Observers {
            view,
            bodies,
            gazes,
            ..
        } = *observers;
        let interests = if LOOKS {
            &view.tables.monster_sight
        } else {
            &view.tables.hearsay
        };
        let (others, outlooks) = (view.places.view(), &*interests.outlooks);
        let mut hits = self.hits.refill(RUNS_AT_ONCE * S::LANES);
        for (
            Run {
                index,
                range,
                start,
                ..
            },
            number,
        ) in self.runs.part(first, RUNS_AT_ONCE).zip(first..)
        {
            let (start, outlook) = (
                start as u32 as usize,
                &outlooks[usize::from(bodies.kind(index))],
            );
            let offset =
                Points::splat(simd, bodies.at(index)).offset_to(others.places(simd, start));
            let other = others.identities(simd, start);
            let is_wanted = other.kind_is_in(outlook.kinds) & !other.0.eq(bodies.identity[index]);
            let is_noticed = if LOOKS {
                offset.length_squared().le(simd.ints(range).as_floats())
                    & in_view(gazes.splat(simd, index), simd.floats(outlook.cone), offset)
            } else {
                offset
                    .length_squared()
                    .le(view.tables.alert_range.floats(other.kinds()))
                    & other.sees()
            };
            hits.push_numbers(simd, (is_wanted & is_noticed).bits(), number * S::LANES);
        }
    }

    /// A run has about one hit, so it is quicker to look each up than to pack whole vectors.
    #[inline(always)]
    fn list_rays<S: Simd, const LOOKS: bool>(&self, observers: &Observers, rays: &mut RayBatch) {
        let (others, runs) = (observers.view.places.view(), self.runs.items());
        let mut rays = rays.append(self.hits.len());
        for Hit { number } in self.hits.iter() {
            let Run { index, start, .. } = runs.get(number as u32 as usize / S::LANES);
            let row = start as u32 as usize + number as usize % S::LANES;
            let ray = Ray::between(observers.bodies.at(index), others.at(row));
            let subject = if LOOKS { others.slot(row) } else { row } as i32;
            rays.push_if(
                true,
                Ray {
                    owner: index,
                    subject,
                    ..ray
                },
            );
        }
    }

    /// Takes the first vector off each run, and drops those that had no more.
    #[inline(always)]
    fn advance_runs<S: Simd>(&mut self, simd: S) {
        let (runs, mut rest) = (self.runs.items(), self.rest.refill(self.runs.len()));
        for first in runs.starts(simd) {
            let (run, live) = runs.lanes(simd, first);
            let start = run.start + S::LANES as i32;
            rest.push_lanes(start.lt(run.end) & live, Run { start, ..run });
        }
        drop(rest);
        std::mem::swap(&mut self.runs, &mut self.rest);
    }

    /// Keeps the seekers that found nobody in a range short of their longest, and widens it.
    #[inline(always)]
    fn keep_unsatisfied<S: Simd>(&mut self, simd: S, interests: &Interests, nearest: &Column) {
        let (seekers, mut retries) = (
            self.seekers.items(),
            self.retries.refill(self.seekers.len()),
        );
        for first in seekers.starts(simd) {
            let (seeker, live) = seekers.lanes(simd, first);
            let range = interests
                .longest
                .ints(seeker.kind)
                .min(seeker.index.gather(nearest));
            retries.push_lanes(seeker.range.lt(range) & live, Seeker { range, ..seeker });
        }
        drop(retries);
        std::mem::swap(&mut self.seekers, &mut self.retries);
    }
}

#[inline(always)]
fn seeker<S: Simd>(
    observers: &Observers,
    index: usize,
    kind: Ints<S>,
    range: Floats<S>,
) -> Seeker<Ints<S>> {
    let (simd, gazes) = (kind.1, observers.gazes);
    let Points { x, y } = observers.bodies.places(simd, index);
    Seeker {
        index: simd.count_from(index),
        kind,
        x,
        y,
        gaze_x: gazes.x.load(simd, index),
        gaze_y: gazes.y.load(simd, index),
        range: range.as_bits(),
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
