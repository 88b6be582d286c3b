//! Monsters scan their neighbours, for one to hunt or fear, or for an ally with news.
//!
//! Only the nearest counts, and a monster that saw someone on the last tick will nearly always see
//! them again about as far away. So it scans that far first, and further only if it finds nobody.

use super::nearest::{Candidates, FAR};
use super::scan::{Scan, interests};
use super::{Mode, Observers};
use crate::fast::store::Column;
use crate::fast::tables::Interests;
use crate::grid::{Points, TILE};
use crate::model::Sense;
use crate::simd::{Floats, Ints, Simd, dispatch, work_list};

/// How much further away than its last place a target is first looked for.
const LEEWAY: f32 = 0.125 * TILE as f32;

work_list! {
    /// A row that scans. `range` is squared; it and the gaze are the bits of floats.
    pub Seekers of Seeker { index, kind, x, y, gaze_x, gaze_y, range }
}

#[derive(Default)]
pub struct Scratch {
    seekers: Seekers,
    retries: Seekers,
    scan: Scan,
}

#[inline(never)]
pub fn look_for(observers: &Observers, scratch: &mut Scratch, candidates: &mut Candidates) {
    let (
        Scratch {
            seekers,
            retries,
            scan,
        },
        view,
    ) = (scratch, observers.view);
    list_lookers(view.isa, observers, &candidates.nearest.distance, seekers);
    while seekers.len() > 0 {
        scan.run(observers, Mode::Look, seekers, candidates);
        widen(
            view.isa,
            &view.tables.monster_sight,
            &candidates.nearest.distance,
            seekers,
            retries,
        );
        std::mem::swap(seekers, retries);
    }
}

/// Those that see nothing take the word of the nearest ally that saw something on the last tick.
#[inline(never)]
pub fn listen_to(observers: &Observers, scratch: &mut Scratch, candidates: &mut Candidates) {
    let Scratch { seekers, scan, .. } = scratch;
    let (view, nearest) = (observers.view, &candidates.nearest.distance);
    list_all_round(view.isa, observers, Mode::Listen, nearest, seekers);
    scan.run(observers, Mode::Listen, seekers, candidates);
}

#[inline(never)]
pub fn feel_for(observers: &Observers, scratch: &mut Scratch, candidates: &mut Candidates) {
    let Scratch { seekers, scan, .. } = scratch;
    let (view, nearest) = (observers.view, &candidates.nearest.distance);
    list_all_round(view.isa, observers, Mode::Touch, nearest, seekers);
    scan.run(observers, Mode::Touch, seekers, candidates);
}

dispatch! {
    /// Lists those that look for monsters. None looks past a player that it sees.
    fn list_lookers(observers: &Observers, nearest: &Column, seekers: &mut Seekers) = list_lookers_in_lanes
}

#[inline(always)]
fn list_lookers_in_lanes<S: Simd>(
    simd: S,
    observers: &Observers,
    nearest: &Column,
    seekers: &mut Seekers,
) {
    let Observers {
        view,
        bodies,
        intents,
        ..
    } = *observers;
    let (longest, mut seekers) = (&view.tables.monster_sight.longest, seekers.refill());
    for index in bodies.starts(simd) {
        let tag = intents.tags(simd, index);
        let range = longest.floats(tag.kinds()).min(nearest.floats(simd, index));
        let seeks = range.as_bits().gt(-1);
        let last = bodies
            .places(simd, index)
            .offset_to(intents.aims(simd, index))
            .length()
            + LEEWAY;
        let range =
            (tag.senses().eq(Sense::Sight as i32)).select_floats(range.min(last * last), range);
        seekers.push_lanes(seeks, seeker(observers, index, tag.kinds(), range));
    }
    seekers.finish_before(bodies.len());
}

dispatch! {
    /// Lists those that touch or, of those that have noticed nobody, those that listen.
    fn list_all_round(observers: &Observers, mode: Mode, nearest: &Column, seekers: &mut Seekers) = list_all_round_in_lanes
}

#[inline(always)]
fn list_all_round_in_lanes<S: Simd>(
    simd: S,
    observers: &Observers,
    mode: Mode,
    nearest: &Column,
    seekers: &mut Seekers,
) {
    let (bodies, longest) = (
        observers.bodies,
        &interests(observers.view.tables, mode).longest,
    );
    let mut seekers = seekers.refill();
    for index in bodies.starts(simd) {
        let kind = bodies.identities(simd, index).kinds();
        let range = longest.floats(kind);
        let mut seeks = range.gt(0.0);
        if mode == Mode::Listen {
            seeks = seeks & nearest.load(simd, index).eq(FAR);
        }
        seekers.push_lanes(seeks, seeker(observers, index, kind, range));
    }
    seekers.finish_before(bodies.len());
}

dispatch! {
    /// Lists the seekers that found nobody in a range short of their longest, with a wider range.
    fn widen(interests: &Interests, nearest: &Column, seekers: &Seekers, retries: &mut Seekers) = widen_in_lanes
}

#[inline(always)]
fn widen_in_lanes<S: Simd>(
    simd: S,
    interests: &Interests,
    nearest: &Column,
    seekers: &Seekers,
    retries: &mut Seekers,
) {
    let (seekers, mut retries) = (seekers.items(), retries.refill());
    for first in seekers.starts(simd) {
        let (seeker, live) = seekers.lanes(simd, first);
        let range = interests
            .longest
            .ints(seeker.kind)
            .min(seeker.index.gather(nearest));
        let must_retry = seeker.range.lt(range) & live;
        if must_retry.any() {
            retries.push_lanes(must_retry, Seeker { range, ..seeker });
        }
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
