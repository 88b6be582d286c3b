//! Finds the newest crumb of its target that each alert monster smells.
//!
//! Older crumbs need no ray once a newer one is clear, so the rays go out in waves, newest first.
//! What a monster sensed on the last tick says how far its first wave should go.

mod drops;

use super::Percepts;
use crate::base::{Tally, TargetKey};
use crate::fast::store::{BLOCK, Bodies, Column, Intents, Tag, VectorColumn, WAVE};
use crate::fast::view::TickView;
use crate::grid::{Point, Points, Ray, RayBatch, RayCaster};
use crate::model::{Percept, Sense, State};
use crate::rules::glancing::{FRESH_CRUMBS, sniffs_briefly};
use crate::rules::{prefers_scent, should_smell};
use crate::sim::Footing;
use crate::simd::{Simd, dispatch, work_list};
pub use drops::{Drops, drop_for_monsters, drop_for_players};

const NOSES_AT_ONCE: usize = BLOCK / WAVE;
/// The age of the crumb of a monster that has found none.
const NONE: i32 = i32::MAX;

work_list! {
    /// A row that has yet to smell a crumb, and how many of the newest it has ruled out.
    Noses of Nose { index, tried }
}

work_list! {
    /// A crumb in range, and the row that may smell it. The number is the nose's place in its group
    /// times [`WAVE`], plus the crumb's place in the wave.
    Scents of Scent { number, index }
}

#[derive(Default)]
pub struct Scratch {
    scents: Scents,
    /// The crumbs that those name, as integers.
    crumbs: VectorColumn,
    /// For each nose of a group, a bit for each crumb in range, and above those one for each that it
    /// is likely to smell; and how many crumbs are left.
    in_range: Column,
    left: Column,
    noses: Noses,
    /// The noses that have older crumbs than this wave's.
    rest: Noses,
    /// Those that keep to the crumb that they had, if they smell no fresh one.
    keepers: Noses,
    /// The owner is a row of the block, and the subject is a [`Scent`]'s number, which rises with age.
    rays: RayBatch,
    caster: RayCaster,
    /// The age and the place of each nose's newest clear crumb.
    age: Column,
    x: Column,
    y: Column,
}

#[inline(never)]
pub fn run(
    view: &TickView,
    bodies: &Bodies,
    intents: &Intents,
    percepts: &mut Percepts,
    scratch: &mut Scratch,
    tally: &mut Tally,
) {
    list_noses(
        view.isa,
        view,
        bodies,
        intents,
        percepts,
        &mut scratch.noses,
    );
    for Nose { index, .. } in scratch.noses.iter() {
        let target = TargetKey(intents.target[index]);
        view.trails_of(target).prefetch(target.slot());
    }
    scratch.keepers.clear();
    if view.sim.trail.most_crumbs() > FRESH_CRUMBS {
        for nose @ Nose { index, .. } in scratch.noses.iter() {
            let keeps = Tag(intents.tag[index]).has_sense(Sense::Smell)
                && is_brief(view, bodies, intents, index)
                && view
                    .sim
                    .population
                    .is_alive(TargetKey(intents.target[index]));
            scratch.keepers.append().push_if(keeps, nose);
        }
    }
    while scratch.noses.len() > 0 {
        scratch.rest.clear();
        for first in (0..scratch.noses.len()).step_by(NOSES_AT_ONCE) {
            list_scents(view.isa, view, bodies, intents, first, scratch);
            tally.count(
                bodies.kinds_of(scratch.rays.columns().owner),
                |work, rays| work.smell_rays += rays,
            );
            scratch.find_newest(view);
        }
        scratch.end_wave(bodies, intents, percepts);
    }
    for Nose { index, .. } in scratch.keepers.iter() {
        if scratch.age[index] == NONE {
            offer(bodies, intents, (index, intents.aim(index)), percepts);
        }
    }
}

#[inline(always)]
fn is_brief(view: &TickView, bodies: &Bodies, intents: &Intents, index: i32) -> bool {
    sniffs_briefly(view.sim, bodies.at(index), Tag(intents.tag[index]).sense())
}

/// Makes a crumb a row's percept, unless it prefers what it has.
#[inline(always)]
fn offer(bodies: &Bodies, intents: &Intents, (index, at): (i32, Point), percepts: &mut Percepts) {
    let (sense, target) = (Sense::Smell, TargetKey(intents.target[index]));
    let other = percepts.get(index).map(|other| other.at);
    if prefers_scent(bodies.at(index), at, other) {
        percepts.set(index, Percept { sense, target, at });
    }
}

dispatch! {
    /// Lists the rows that sniff for a target that may have a trail.
    fn list_noses(view: &TickView, bodies: &Bodies, intents: &Intents, percepts: &Percepts, noses: &mut Noses) = list_noses_in_lanes
}

#[inline(always)]
fn list_noses_in_lanes<S: Simd>(
    simd: S,
    view: &TickView,
    bodies: &Bodies,
    intents: &Intents,
    percepts: &Percepts,
    noses: &mut Noses,
) {
    // A crumb that is kept outlasts its trail.
    let lowest_key = if view.tables.any_leaves_trail || view.sim.trail.most_crumbs() > FRESH_CRUMBS
    {
        0
    } else {
        TargetKey::PLAYER
    };
    let when_none = simd.ints(smelling_states(None));
    let when_another = simd.ints(smelling_states(Some(TargetKey(1))));
    let mut noses = noses.refill();
    for index in bodies.starts(simd) {
        let (target, noticed) = (
            intents.target.load(simd, index),
            percepts.what.load(simd, index),
        );
        let is_another = !(noticed & Percepts::TARGET).eq(target);
        let states = noticed
            .eq(0)
            .select_ints(when_none, when_another.only(is_another));
        let smells = states.has_bit(intents.tags(simd, index).states());
        let is_nose = smells & target.gt(lowest_key - 1);
        noses.push_lanes(
            is_nose,
            Nose {
                index: simd.count_from(index),
                tried: simd.ints(0),
            },
        );
    }
    noses.finish_before(bodies.len());
}

/// A bit for each state that smells for target 0, having noticed this.
#[inline(always)]
fn smelling_states(noticed: Option<TargetKey>) -> i32 {
    let bit =
        |&state: &State| i32::from(should_smell(state, TargetKey(0), noticed)) << state as i32;
    State::ALL.iter().map(bit).sum()
}

dispatch! {
    /// Lists a wave of crumbs for each nose, of those that are in its range.
    fn list_scents(view: &TickView, bodies: &Bodies, intents: &Intents, first: usize, scratch: &mut Scratch) = list_scents_in_lanes
}

#[inline(always)]
fn list_scents_in_lanes<S: Simd>(
    simd: S,
    view: &TickView,
    bodies: &Bodies,
    intents: &Intents,
    first: usize,
    scratch: &mut Scratch,
) {
    scratch.test_ranges(simd, view, bodies, intents, first);
    scratch.choose_scents(simd, first);
    let (scents, mut rays) = (scratch.scents.items(), scratch.rays.refill());
    for start in scents.starts(simd) {
        let (Scent { number, index }, _) = scents.lanes(simd, start);
        let crumb = Points::new(
            number.gather(&scratch.crumbs.x),
            number.gather(&scratch.crumbs.y),
        );
        let eyes = match view.tables.eyes_in_use {
            0 | 1 => simd.ints(0),
            _ => view.tables.eyes.ints(bodies.gather_kinds(index)),
        };
        rays.push_first(
            scratch.scents.len() - start,
            Ray::lanes(bodies.gather(index), crumb, [eyes, index, number]),
        );
    }
}

impl Scratch {
    #[inline(always)]
    fn test_ranges<S: Simd>(
        &mut self,
        simd: S,
        view: &TickView,
        bodies: &Bodies,
        intents: &Intents,
        first: usize,
    ) {
        for (nose, Nose { index, tried }) in (0..).zip(self.noses.part(first, NOSES_AT_ONCE)) {
            let (target, offset) = (
                TargetKey(intents.target[index]),
                nose as usize % NOSES_AT_ONCE * WAVE,
            );
            let Some(wave) = view
                .trails_of(target)
                .wave(target.slot(), tried as u32 as usize)
            else {
                self.left[nose] = 0;
                continue;
            };
            let from = Points::splat(simd, bodies.at(index));
            let range = view.tables.smell[usize::from(bodies.kind(index))];
            let (mut in_range, mut followed) = (0, 0);
            for lane in simd.starts(0..WAVE) {
                let crumbs = Points::new(simd.load(wave.x, lane), simd.load(wave.y, lane));
                in_range |= from.offset_to(crumbs).length_squared().le(range).bits() << lane;
                let off_aim = (crumbs.x ^ intents.aim_x[index]) | (crumbs.y ^ intents.aim_y[index]);
                followed |= off_aim.eq(0).bits() << lane;
                self.crumbs.store_points(offset + lane, crumbs);
            }
            // One that has only just lost sight of its target will most likely smell the first crumb
            // in range. Any other will most likely smell the crumb that it is following, or none.
            let has_just_lost = Tag(intents.tag[index]).has_sense(Sense::Sight) & (tried == 0);
            let likely = std::hint::select_unpredictable(has_just_lost, in_range, followed);
            let mut left = wave.left;
            if (left > WAVE || tried > 0) && is_brief(view, bodies, intents, index) {
                left = left.min(FRESH_CRUMBS - tried as usize);
            }
            (self.in_range[nose], self.left[nose]) =
                ((likely << WAVE | in_range) as i32, left as i32);
        }
    }

    /// Lists each nose's crumbs in range as far as the likely one, and lists the nose again if it
    /// has older ones.
    #[inline(always)]
    fn choose_scents<S: Simd>(&mut self, simd: S, first: usize) {
        let (mut scents, mut rest) = (self.scents.refill(), self.rest.append());
        for (nose, Nose { index, tried }) in (0..).zip(self.noses.part(first, NOSES_AT_ONCE)) {
            let (bits, left) = (self.in_range[nose] as u32, self.left[nose]);
            let count = (((bits | 1 << 31) >> WAVE).trailing_zeros() as i32 + 1).min(left);
            let tries = bits & ((1 << count) - 1);
            for lane in simd.starts(0..WAVE) {
                let (number, index) = (
                    simd.ints(nose * WAVE as i32 + lane as i32),
                    simd.ints(index),
                );
                scents.push_counted(
                    tries >> lane & ((1 << S::LANES) - 1),
                    Scent { number, index },
                );
            }
            rest.push_if(
                count < left,
                Nose {
                    index,
                    tried: tried + count,
                },
            );
            self.age[index] = NONE;
        }
    }

    fn find_newest(&mut self, view: &TickView) {
        let rays = self.rays.items();
        for &number in view.cast(&mut self.caster, Footing::sight_obstacles, &self.rays) {
            let Ray {
                owner,
                subject,
                to_x,
                to_y,
                ..
            } = rays.get(number as usize);
            if subject < self.age[owner] {
                (self.age[owner], self.x[owner], self.y[owner]) = (subject, to_x, to_y);
            }
        }
    }

    /// Gives the noses that found a crumb their percepts, and lists the others for the next wave.
    fn end_wave(&mut self, bodies: &Bodies, intents: &Intents, percepts: &mut Percepts) {
        for Nose { index, .. } in self
            .noses
            .iter()
            .filter(|nose| self.age[nose.index] != NONE)
        {
            let at = Point::new(self.x[index], self.y[index]);
            offer(bodies, intents, (index, at), percepts);
        }
        let mut noses = self.noses.refill();
        for nose in self.rest.iter() {
            noses.push_if(self.age[nose.index] == NONE, nose);
        }
    }
}
