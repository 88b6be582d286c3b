//! Finds the newest crumb of its target that each alert monster smells.
//!
//! Older crumbs need no ray once a newer one is clear, so the rays go out in waves, newest first.
//! What a monster sensed on the last tick says how far its first wave should go.

mod drops;

use super::Percepts;
use crate::base::{Tally, TargetKey};
use crate::fast::store::{BLOCK, Bodies, Column, Intents, Tag, VectorColumn};
use crate::fast::view::TickView;
use crate::grid::{Expect, Point, Points, Ray, RayBatch, RayCaster};
use crate::model::{Percept, Sense, State};
use crate::rules::{prefers_scent, should_smell};
use crate::simd::{Simd, dispatch, work_list};
pub use drops::{Drops, drop_for_monsters, drop_for_players};

/// The most crumbs that a monster tries in one wave: a whole trail, unless its life is raised.
const WAVE: usize = 16;
const NOSES_AT_ONCE: usize = BLOCK / WAVE;
/// The age of the crumb of a monster that has found none.
const NONE: i32 = i32::MAX;

work_list! {
    /// A row that has yet to smell a crumb, and how many of the newest it has ruled out.
    Noses of Nose { index, tried }
}

work_list! {
    /// A crumb in range: its nose's place in its group times [`WAVE`], plus its place in the wave.
    Scents of Scent { number }
}

#[derive(Default)]
pub struct Scratch {
    scents: Scents,
    /// For each nose of a group: a wave of crumbs, as integers; how many it has yet to try; how
    /// many it tries now; and a bit for each of those that is in range.
    crumbs: VectorColumn,
    left: Column,
    count: Column,
    tries: Column,
    noses: Noses,
    /// The noses that have older crumbs than this wave's.
    rest: Noses,
    /// The owner is a row of the block, and the subject is the crumb's age, counted in crumbs.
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
    if view.tables.any_leaves_trail {
        for Nose { index, .. } in scratch.noses.iter() {
            let target = TargetKey(intents.target[index]);
            view.trails_of(target).prefetch(target.slot());
        }
    }
    while scratch.noses.len() > 0 {
        scratch.rest.clear();
        for first in (0..scratch.noses.len()).step_by(NOSES_AT_ONCE) {
            list_scents(view.isa, view, bodies, intents, first, scratch);
            scratch.list_rays(bodies, first);
            tally.count(
                bodies.kinds_of(scratch.rays.columns().owner),
                |work, rays| work.smell_rays += rays,
            );
            scratch.find_newest(view);
        }
        scratch.end_wave(bodies, intents, percepts);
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
    let lowest_key = if view.tables.any_leaves_trail {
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
    let noses = || scratch.noses.part(first, NOSES_AT_ONCE).zip(0..);
    for (Nose { index, tried }, number) in noses() {
        let (target, tried) = (TargetKey(intents.target[index]), tried as u32 as usize);
        let trail = view.trails_of(target).trail(target.slot());
        scratch.left[number] = (trail.len - tried) as i32;
        for lane in simd.starts(0..WAVE.min(trail.len - tried)) {
            let kept = number as usize * WAVE + lane;
            scratch
                .crumbs
                .x
                .store(kept, simd.load(trail.x, tried + lane));
            scratch
                .crumbs
                .y
                .store(kept, simd.load(trail.y, tried + lane));
        }
    }
    for (Nose { index, tried }, number) in noses() {
        let range = view.sim.kinds[bodies.kind(index)].smell_squared;
        let from = Points::splat(simd, bodies.at(index));
        let (in_range, followed) =
            test_wave(&scratch.crumbs, number, from, range, intents.aim(index));
        // One that has only just lost sight of its target will most likely smell the first crumb
        // in range. Any other will most likely smell the crumb that it is following, or none.
        let has_just_lost = Tag(intents.tag[index]).has_sense(Sense::Sight) & (tried == 0);
        let likely = std::hint::select_unpredictable(has_just_lost, in_range, followed);
        let count =
            ((likely | 1 << (WAVE - 1)).trailing_zeros() as i32 + 1).min(scratch.left[number]);
        (scratch.count[number], scratch.tries[number]) =
            (count, in_range as i32 & ((1 << count) - 1));
    }
    let (mut scents, mut rest) = (scratch.scents.refill(), scratch.rest.append());
    for (Nose { index, tried }, number) in noses() {
        for lane in simd.starts(0..WAVE) {
            let bits = scratch.tries[number] as u32 >> lane & ((1 << S::LANES) - 1);
            scents.push_numbers(simd, bits, number as usize * WAVE + lane);
        }
        scratch.age[index] = NONE;
        let count = scratch.count[number];
        rest.push_if(
            count < scratch.left[number],
            Nose {
                index,
                tried: tried + count,
            },
        );
    }
}

/// A bit for each crumb of one nose's wave that is in range, and one for each that lies at `aim`.
#[inline(always)]
fn test_wave<S: Simd>(
    waves: &VectorColumn,
    number: i32,
    from: Points<S>,
    range: f32,
    aim: Point,
) -> (u32, u32) {
    let (simd, mut in_range, mut at_aim) = (from.x.1, 0, 0);
    for lane in simd.starts(0..WAVE) {
        let kept = number as usize % NOSES_AT_ONCE * WAVE + lane;
        let crumbs = Points::new(waves.x.load(simd, kept), waves.y.load(simd, kept));
        in_range |= from.offset_to(crumbs).length_squared().le(range).bits() << lane;
        at_aim |= (crumbs.x.eq(aim.x) & crumbs.y.eq(aim.y)).bits() << lane;
    }
    (in_range, at_aim)
}

impl Scratch {
    fn list_rays(&mut self, bodies: &Bodies, first_nose: usize) {
        let (noses, mut rays) = (self.noses.items(), self.rays.refill());
        for Scent { number } in self.scents.iter() {
            let Nose { index, tried } = noses.get(first_nose + number as u32 as usize / WAVE);
            let ray = Ray::between(
                bodies.at(index),
                Point::new(self.crumbs.x[number], self.crumbs.y[number]),
            );
            let age = tried + (number as usize % WAVE) as i32;
            rays.push_if(
                true,
                Ray {
                    owner: index,
                    subject: age,
                    ..ray
                },
            );
        }
    }

    fn find_newest(&mut self, view: &TickView) {
        let rays = self.rays.items();
        // A trail leads round corners, so few of these rays lie in a box of floor.
        for &number in self.caster.cast(
            view.isa,
            view.sim.obstacles(),
            &self.rays,
            Expect::MostlyBlocked,
        ) {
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
            let (target, at) = (
                TargetKey(intents.target[index]),
                Point::new(self.x[index], self.y[index]),
            );
            if prefers_scent(
                bodies.at(index),
                at,
                percepts.get(index).map(|other| other.at),
            ) {
                percepts.set(
                    index,
                    Percept {
                        sense: Sense::Smell,
                        target,
                        at,
                    },
                );
            }
        }
        let mut noses = self.noses.refill();
        for nose in self.rest.iter() {
            noses.push_if(self.age[nose.index] == NONE, nose);
        }
    }
}
