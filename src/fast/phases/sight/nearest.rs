//! Casts a batch of rays from monsters to candidates, and keeps each monster's nearest clear one.

use super::confirm::{self, Gathered};
use super::{Mode, Observers, Whom};
use crate::base::{Tally, TargetKey};
use crate::fast::phases::Percepts;
use crate::fast::scanner::Pairs;
use crate::fast::store::{BLOCK, Bodies, Column, Intents};
use crate::fast::view::TickView;
use crate::grid::{Points, Ray, RayBatch, RayCaster};
use crate::model::{Percept, Sense};
use crate::sim::SimState;
use crate::simd::{LIST_CAPACITY, ListColumn, Simd, dispatch};

/// The bits of a squared distance that is further than any.
pub const FAR: i32 = f32::MAX.to_bits() as i32;
/// A batch with more rays than this is cast, which leaves room for a block of hits.
const FULL_BATCH: usize = LIST_CAPACITY - BLOCK;

/// The nearest candidate so far, for each row of a block.
#[derive(Default)]
pub struct Nearest {
    /// The bits of its squared distance, which order as the floats do.
    distance: Column,
    /// The [`TargetKey`] of the ally that it listens to.
    teller: Column,
    /// Rays yet to be cast. The owner is a row of the block. The subject is the key of someone who
    /// may be seen, or the row in the world of an ally who may be heard.
    rays: RayBatch,
    gathered: Gathered,
    caster: RayCaster,
    /// The bits of the squared length of each ray.
    lengths: ListColumn,
}

/// Turns the candidates that it is given into percepts.
pub struct Candidates<'a> {
    nearest: &'a mut Nearest,
    percepts: &'a mut Percepts,
    tally: &'a mut Tally,
}

impl<'a> Candidates<'a> {
    /// Nobody has sensed anything yet.
    pub fn new(nearest: &'a mut Nearest, percepts: &'a mut Percepts, tally: &'a mut Tally) -> Self {
        percepts.what.fill(0);
        nearest.distance.fill(FAR);
        Self {
            nearest,
            percepts,
            tally,
        }
    }

    pub fn distances(&self) -> &Column {
        &self.nearest.distance
    }

    /// Gives each of these listeners the word that it had, if that is of use.
    pub(super) fn keep_words(
        &mut self,
        view: &TickView,
        bodies: &Bodies,
        intents: &Intents,
        keepers: &[i32],
    ) {
        for &index in keepers {
            let (target, at) = (TargetKey(intents.target[index]), intents.aim(index));
            if target.0 >= 0 && view.sim.heeds(bodies.slot(index), target) {
                let sense = Sense::Hearsay;
                self.percepts.set(index, Percept { sense, target, at });
            }
        }
    }

    /// Adds a ray to the batch for each pair that passes the exact test.
    pub(super) fn offer(&mut self, observers: &Observers, whom: Whom, pairs: Pairs) {
        let Nearest { gathered, rays, .. } = self.nearest;
        confirm::list_rays(observers.view.isa, observers, whom, pairs, gathered, rays);
        if rays.len() > FULL_BATCH {
            self.cast(observers);
        }
    }

    /// Casts the rays, which are all of one mode, and empties the batch.
    #[inline(never)]
    pub(super) fn cast(&mut self, observers: &Observers) {
        let Observers {
            view, bodies, mode, ..
        } = *observers;
        if self.nearest.rays.len() == 0 {
            return;
        }
        let kinds = bodies.kinds_of(self.nearest.rays.columns().owner);
        self.tally
            .count(kinds, |work, rays| work.sight_rays += rays);
        let Nearest {
            distance,
            teller,
            rays,
            caster,
            lengths,
            ..
        } = self.nearest;
        let lengths = &mut lengths.0[..];
        measure(view.isa, rays, lengths);
        let clear = view.cast(caster, observers.obstacles(), rays);
        if mode != Mode::Listen {
            see(view.sim, rays, clear, lengths, distance, self.percepts);
        } else {
            for &number in clear {
                let (ray, length) = (rays.items().get(number as usize), lengths[number as usize]);
                hear(view, bodies, (ray, length), distance, teller, self.percepts);
            }
        }
        rays.clear();
    }
}

dispatch! {
    fn measure(rays: &RayBatch, lengths: &mut [i32]) = measure_in_lanes
}

#[inline(always)]
fn measure_in_lanes<S: Simd>(simd: S, rays: &RayBatch, lengths: &mut [i32]) {
    let rays = rays.items();
    for first in rays.starts(simd) {
        let (ray, _) = rays.lanes(simd, first);
        let offset = Points::new(ray.from_x, ray.from_y).offset_to(Points::new(ray.to_x, ray.to_y));
        offset.length_squared().as_bits().store(lengths, first);
    }
}

/// Whether a candidate is nearer than the last is a coin toss, so it is settled with no branch.
#[inline(never)]
fn see(
    sim: &SimState,
    rays: &RayBatch,
    clear: &[i32],
    lengths: &[i32],
    distance: &mut Column,
    percepts: &mut Percepts,
) {
    let rays = rays.items();
    for &number in clear {
        let (ray, length) = (
            rays.get(number as u32 as usize),
            lengths[number as u32 as usize],
        );
        let (index, mut nearest) = (ray.owner, distance[ray.owner]);
        if length == nearest && outranks(sim, ray.subject, percepts.what[index] & Percepts::TARGET)
        {
            nearest = FAR;
        }
        // A loser is written to row `BLOCK`, which no monster has.
        let row = std::hint::select_unpredictable(length < nearest, index as usize % BLOCK, BLOCK);
        (**distance)[row] = length;
        (*percepts.what)[row] = (Sense::Sight as i32) << TargetKey::BITS | ray.subject;
        ((*percepts.x)[row], (*percepts.y)[row]) = (ray.to_x, ray.to_y);
    }
}

/// Takes the word of the ally at the end of the ray, if it is the nearest with news of interest.
fn hear(
    view: &TickView,
    bodies: &Bodies,
    (ray, length): (Ray, i32),
    distance: &mut Column,
    tellers: &mut Column,
    percepts: &mut Percepts,
) {
    let index = ray.owner;
    let teller = TargetKey::monster(view.monsters.places.slot(ray.subject as usize)).0;
    if length > distance[index]
        || length == distance[index] && !outranks(view.sim, teller, tellers[index])
    {
        return;
    }
    let (news, row) = view.news(ray.subject as usize);
    let (target, at) = news.sighting(row);
    if view.sim.heeds(bodies.slot(index), target) {
        (distance[index], tellers[index]) = (length, teller);
        percepts.set(
            index,
            Percept {
                sense: Sense::Hearsay,
                target,
                at,
            },
        );
    }
}

/// Breaks a tie between two keys by who they are, since their rows must not show in a result.
#[cold]
fn outranks(sim: &SimState, challenger: i32, holder: i32) -> bool {
    sim.population.target(TargetKey(challenger)) < sim.population.target(TargetKey(holder))
}
