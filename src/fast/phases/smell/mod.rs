//! Finds the newest crumb of its target that each alert monster smells.
//!
//! Older crumbs need no ray once a newer one is clear, so the rays go out in waves, newest first.
//! What a monster sensed on the last tick says how far its first wave should go.

mod drops;

use super::Percepts;
use crate::base::{Tally, TargetKey};
use crate::fast::store::{Bodies, Column, Intents, Tag, Trail};
use crate::fast::view::TickView;
use crate::grid::{Expect, Point, Points, Ray, RayBatch, RayCaster};
use crate::model::{Percept, Sense, State};
use crate::rules::{prefers_scent, should_smell};
use crate::simd::{Simd, dispatch, work_list};
pub use drops::{Drops, drop_for_monsters, drop_for_players};

/// The most crumbs that a monster tries in one wave: a whole trail, unless its life is raised.
const WAVE: usize = 16;
/// The age of the crumb of a monster that has found none.
const NONE: i32 = i32::MAX;

work_list! {
    /// A row that has yet to smell a crumb, and how many of the newest it has ruled out.
    Noses of Nose { index, tried }
}

work_list! {
    /// A crumb in range: its nose's place in the list times [`WAVE`], plus its place in the wave.
    Scents of Scent { number }
}

#[derive(Default)]
pub struct Scratch {
    scents: Scents,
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
        list_scents(view.isa, view, bodies, intents, scratch);
        scratch.list_rays(view, bodies, intents);
        tally.count(
            bodies.kinds_of(scratch.rays.columns().owner),
            |work, rays| work.smell_rays += rays,
        );
        scratch.find_newest(view);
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
    let mut noses = noses.refill(bodies.len());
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
        let is_nose = smells & target.gt(lowest_key - 1) & bodies.live(simd, index);
        noses.push_lanes(
            is_nose,
            Nose {
                index: simd.count_from(index),
                tried: simd.ints(0),
            },
        );
    }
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
    fn list_scents(view: &TickView, bodies: &Bodies, intents: &Intents, scratch: &mut Scratch) = list_scents_in_lanes
}

#[inline(always)]
fn list_scents_in_lanes<S: Simd>(
    simd: S,
    view: &TickView,
    bodies: &Bodies,
    intents: &Intents,
    scratch: &mut Scratch,
) {
    let mut scents = scratch.scents.refill(scratch.noses.len() * WAVE);
    let mut rest = scratch.rest.refill(scratch.noses.len());
    for (number, Nose { index, tried }) in scratch.noses.iter().enumerate() {
        let (target, tried) = (TargetKey(intents.target[index]), tried as u32 as usize);
        let trail = view.trails_of(target).trail(target.slot());
        let range = view.sim.kinds[bodies.kind(index)].smell_squared;
        let (in_range, followed) = test_crumbs(
            simd,
            &trail,
            tried,
            bodies.at(index),
            range,
            intents.aim(index),
        );
        // One that has only just lost sight of its target will most likely smell the first crumb
        // in range. Any other will most likely smell the crumb that it is following, or none.
        let has_just_lost = Tag(intents.tag[index]).has_sense(Sense::Sight) && tried == 0;
        let likely = std::hint::select_unpredictable(has_just_lost, in_range, followed);
        let count =
            ((likely | 1 << (WAVE - 1)).trailing_zeros() as usize + 1).min(trail.len() - tried);
        let wave = in_range & ((1 << count) - 1);
        for lane in simd.starts(0..WAVE) {
            scents.push_numbers(
                simd,
                wave >> lane & ((1 << S::LANES) - 1),
                number * WAVE + lane,
            );
        }
        scratch.age[index] = NONE;
        rest.push_if(
            tried + count < trail.len(),
            Nose {
                index,
                tried: (tried + count) as i32,
            },
        );
    }
}

/// A bit for each of a wave of crumbs that is in range, and one for each that lies at `aim`.
#[inline(always)]
fn test_crumbs<S: Simd>(
    simd: S,
    trail: &Trail,
    first: usize,
    from: Point,
    range: f32,
    aim: Point,
) -> (u32, u32) {
    let (mut in_range, mut at_aim) = (0, 0);
    for lane in simd.starts(0..WAVE.min(trail.len() - first)) {
        let crumbs = trail.lanes(simd, first + lane);
        in_range |= Points::splat(simd, from)
            .offset_to(crumbs)
            .length_squared()
            .le(range)
            .bits()
            << lane;
        at_aim |= (crumbs.x.eq(aim.x) & crumbs.y.eq(aim.y)).bits() << lane;
    }
    (in_range, at_aim)
}

impl Scratch {
    fn list_rays(&mut self, view: &TickView, bodies: &Bodies, intents: &Intents) {
        let (noses, mut rays) = (self.noses.items(), self.rays.refill(self.scents.len()));
        for Scent { number } in self.scents.iter() {
            let Nose { index, tried } = noses.get(number as u32 as usize / WAVE);
            let (target, age) = (
                TargetKey(intents.target[index]),
                tried + number % WAVE as i32,
            );
            let crumb = view.trails_of(target).trail(target.slot()).at(age as usize);
            rays.push_if(
                true,
                Ray {
                    owner: index,
                    subject: age,
                    ..Ray::between(bodies.at(index), crumb)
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
        let mut noses = self.noses.refill(self.rest.len());
        for nose in self.rest.iter() {
            noses.push_if(self.age[nose.index] == NONE, nose);
        }
    }
}
