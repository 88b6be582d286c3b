//! How far each monster looks in each round. Ranges are squared, and are the bits of floats, which
//! order as the floats do.

use super::nearest::FAR;
use super::{Mode, Observers};
use crate::base::TargetKey;
use crate::fast::store::{Bodies, Column, Tag, coarse_limit};
use crate::grid::TILE;
use crate::model::Sense;
use crate::rules::glancing::has_glances;
use crate::rules::listening::{earshot, keeps_alert};
use crate::simd::{Floats, Scalar, Simd, Table, dispatch, work_list};

const TILES_SQUARED: f32 = TILE as f32 * TILE as f32;
/// A player is first looked for as if it had moved this far. A monster may have taken a running step.
const PLAYERS_STEP: f32 = TILE as f32 / 8.0;
/// A round after the first goes twice as far as the one before, and at least this far.
const SHORTEST_RETRY: f32 = 12.0 * 12.0 * TILES_SQUARED;

work_list! {
    /// A row that searches an index.
    pub Seekers of Seeker { index }
}

#[derive(Default)]
pub struct Ranges {
    /// Each row has tried everyone within this range. It is [`FAR`] once that is all that it can notice.
    pub bound: Column,
    /// The limit for the coarse test of the first round.
    pub coarse: Column,
    /// The listeners that [keep their last alert](keeps_alert), and do not search.
    pub keepers: Seekers,
    spare: Seekers,
}

dispatch! {
    /// Sets the first round's ranges, and lists the rows whose kind has a range in `seek`.
    pub fn begin(observers: &Observers, nearest: &Column, seek: &Table, ranges: &mut Ranges, seekers: &mut Seekers) = begin_in_lanes
}

#[inline(always)]
fn begin_in_lanes<S: Simd>(
    simd: S,
    observers: &Observers,
    nearest: &Column,
    seek: &Table,
    ranges: &mut Ranges,
    seekers: &mut Seekers,
) {
    let (bodies, longest, mut seekers) = (
        observers.bodies,
        &observers.interests.longest,
        seekers.refill(),
    );
    let (intents, now) = (observers.intents, observers.view.sim.tick);
    let (tables, may_keep) = (observers.view.tables, has_glances(observers.view.sim));
    let (steps, mut keepers) = (&tables.subjects_step, ranges.keepers.refill());
    for index in bodies.starts(simd) {
        let tag = intents.tags(simd, index);
        let (longest, mut seeks) = (longest.floats(tag.kinds()), seek.ints(tag.kinds()).gt(0));
        let bound = if observers.mode == Mode::Listen {
            let states = observers.view.tables.listening_states.ints(tag.kinds());
            seeks = seeks & nearest.load(simd, index).eq(FAR) & states.has_bit(tag.states());
            let was_told = tag.senses_by(Sense::Hearsay);
            if may_keep {
                let is_distant = tables.is_called_from_afar.ints(tag.kinds()).is_negative();
                let keeps =
                    seeks & is_distant & keeps_alert(now, bodies.places(simd, index), was_told);
                keepers.push_numbers(simd, keeps.bits(), index);
                seeks = seeks ^ keeps;
            }
            let range = earshot(now, bodies.places(simd, index), was_told);
            (was_told & longest.gt(SHORTEST_RETRY)).select_floats(SHORTEST_RETRY, range)
        } else {
            let last = bodies
                .places(simd, index)
                .offset_to(intents.aims(simd, index));
            let is_player = intents.target.load(simd, index).gt(TargetKey::PLAYER - 1);
            let step = is_player.select_floats(PLAYERS_STEP, steps.floats(tag.kinds()));
            let guess = further(last.length_squared(), step);
            (tag.senses_by(Sense::Sight) & guess.lt(longest)).select_floats(guess, f32::MAX)
        };
        ranges.bound.store(index, bound.as_bits());
        ranges.coarse.store(index, coarse_limit(bound.min(longest)));
        seekers.push_numbers(simd, seeks.bits(), index);
    }
    keepers.finish_before(bodies.len());
    seekers.finish_before(bodies.len());
}

/// At least the square of a distance that has grown by `step`. It takes no root: twice a distance is
/// at most its square over any length, plus that length.
#[inline(always)]
fn further<S: Simd>(squared: Floats<S>, step: Floats<S>) -> Floats<S> {
    let [near, middling, far] = [1.0, 4.0, 16.0].map(|tiles| tiles * TILE as f32);
    let twice = (squared * (1.0 / near) + near)
        .min(squared * (1.0 / middling) + middling)
        .min(squared * (1.0 / far) + far);
    squared + step * (twice + step)
}

dispatch! {
    /// Lists the seekers that are in one of some audiences, which have a bit each.
    pub fn pick_audiences(observers: &Observers, audiences: u32, seekers: &Seekers, picked: &mut Seekers) = pick_in_lanes
}

#[inline(always)]
fn pick_in_lanes<S: Simd>(
    simd: S,
    observers: &Observers,
    audiences: u32,
    seekers: &Seekers,
    picked: &mut Seekers,
) {
    let by_kind = &observers.view.tables.audiences.by_kind;
    let (seekers, mut picked) = (seekers.items(), picked.refill());
    for first in seekers.starts(simd) {
        let (seeker, live) = seekers.lanes(simd, first);
        let own = by_kind.ints(observers.bodies.gather_kinds(seeker.index));
        picked.push_lanes(live & simd.ints(audiences as i32).has_bit(own), seeker);
    }
}

dispatch! {
    /// Lists the rows that have found nobody within their bounds.
    pub fn list_unsettled(bodies: &Bodies, nearest: &Column, ranges: &Ranges, seekers: &mut Seekers) = list_unsettled_in_lanes
}

#[inline(always)]
fn list_unsettled_in_lanes<S: Simd>(
    simd: S,
    bodies: &Bodies,
    nearest: &Column,
    ranges: &Ranges,
    seekers: &mut Seekers,
) {
    let mut seekers = seekers.refill();
    for index in bodies.starts(simd) {
        let is_unsettled = nearest.load(simd, index).gt(ranges.bound.load(simd, index));
        seekers.push_numbers(simd, is_unsettled.bits(), index);
    }
    seekers.finish_before(bodies.len());
}

impl Ranges {
    /// Keeps the seekers that have found nobody within their bounds, and widens those. Says whether
    /// any are left.
    pub(super) fn widen(
        &mut self,
        observers: &Observers,
        nearest: &Column,
        seekers: &mut Seekers,
    ) -> bool {
        self.spare.clear();
        for Seeker { index } in seekers.iter() {
            // A listener's first range is all that it can hear, unless it was told on the last tick.
            let may_widen = observers.mode != Mode::Listen
                || Tag(observers.intents.tag[index]).has_sense(Sense::Hearsay);
            if nearest[index] > self.bound[index] && may_widen {
                let wider = (4.0 * f32::from_bits(self.bound[index] as u32)).max(SHORTEST_RETRY);
                let bound = (wider.to_bits() as i32).min(nearest[index]);
                let kind = Scalar.ints(observers.bodies.kind(index).into());
                let is_short = bound < observers.interests.longest.ints(kind).sum();
                self.bound[index] = if is_short { bound } else { FAR };
                self.spare.push(Seeker { index });
            }
        }
        std::mem::swap(seekers, &mut self.spare);
        seekers.len() > 0
    }
}
