//! Casts a batch of rays from monsters to candidates, and keeps each monster's nearest clear one.

use crate::base::{Tally, TargetKey};
use crate::fast::phases::Percepts;
use crate::fast::store::{Bodies, Column};
use crate::fast::view::TickView;
use crate::grid::{Expect, Ray, RayBatch, RayCaster};
use crate::model::{Percept, Sense};
use crate::sim::SimState;

/// The bits of a squared distance that is further than any.
pub const FAR: i32 = f32::MAX.to_bits() as i32;
/// A batch is cast when it has this many rays, so that it stays in cache in any crush.
const FULL_BATCH: usize = 1_024;

/// The nearest candidate so far, for each row of a block.
#[derive(Default)]
pub struct Nearest {
    /// The bits of its squared distance, which order as the floats do.
    pub distance: Column,
    /// The [`TargetKey`] of the ally that it listens to.
    teller: Column,
    /// Rays yet to be cast. The owner is a row of the block. The subject is the key of someone who
    /// may be seen, or the row in the world of an ally who may be heard.
    pub rays: RayBatch,
    caster: RayCaster,
}

/// Turns the candidates that it is given into percepts.
pub struct Candidates<'a> {
    view: &'a TickView<'a>,
    bodies: &'a Bodies,
    pub nearest: &'a mut Nearest,
    percepts: &'a mut Percepts,
    tally: &'a mut Tally,
}

impl<'a> Candidates<'a> {
    /// Nobody has sensed anything yet.
    pub fn new(
        view: &'a TickView,
        bodies: &'a Bodies,
        nearest: &'a mut Nearest,
        percepts: &'a mut Percepts,
        tally: &'a mut Tally,
    ) -> Self {
        percepts.what.fill(0);
        nearest.distance.fill(FAR);
        Self {
            view,
            bodies,
            nearest,
            percepts,
            tally,
        }
    }

    #[inline(always)]
    pub fn cast_if_full(&mut self, sense: Sense) {
        if self.nearest.rays.len() >= FULL_BATCH {
            self.cast(sense);
        }
    }

    /// Casts the rays, which are all for sight or all for hearsay, and empties the batch.
    #[inline(never)]
    pub fn cast(&mut self, sense: Sense) {
        let (view, bodies) = (self.view, self.bodies);
        let kinds = bodies.kinds_of(self.nearest.rays.columns().owner);
        self.tally
            .count(kinds, |work, rays| work.sight_rays += rays);
        let Nearest {
            distance,
            teller,
            rays,
            caster,
        } = self.nearest;
        let clear = caster.cast(view.isa, view.sim.obstacles(), rays, Expect::MostlyClear);
        let items = rays.items();
        let clear = clear.iter().map(|&number| items.get(number as usize));
        if sense == Sense::Hearsay {
            clear.for_each(|ray| hear(view, bodies, ray, distance, teller, self.percepts));
        } else {
            clear.for_each(|ray| see(view.sim, ray, distance, self.percepts));
        }
        rays.clear();
    }
}

/// Whether a candidate is nearer than the last is a coin toss, so it is settled with no branch.
#[inline(always)]
fn see(sim: &SimState, ray: Ray, distance: &mut Column, percepts: &mut Percepts) {
    let (index, length) = (ray.owner, length_bits(ray));
    let mut wins = length < distance[index];
    if length == distance[index] {
        wins = outranks(sim, ray.subject, percepts.what[index] & Percepts::TARGET);
    }
    let what = (Sense::Sight as i32) << TargetKey::BITS | ray.subject;
    let Percepts { what: whats, x, y } = percepts;
    for (column, value) in [
        (distance, length),
        (whats, what),
        (x, ray.to_x),
        (y, ray.to_y),
    ] {
        column[index] = std::hint::select_unpredictable(wins, value, column[index]);
    }
}

/// Takes the word of the ally at the end of the ray, if it is the nearest with news of interest.
fn hear(
    view: &TickView,
    bodies: &Bodies,
    ray: Ray,
    distance: &mut Column,
    tellers: &mut Column,
    percepts: &mut Percepts,
) {
    let (index, length) = (ray.owner, length_bits(ray));
    let teller = TargetKey::monster(view.places.slot(ray.subject as usize)).0;
    if length > distance[index]
        || length == distance[index] && !outranks(view.sim, teller, tellers[index])
    {
        return;
    }
    let (block, row) = view.last_tick(ray.subject as usize);
    let (target, at) = (TargetKey(block.intents.target[row]), block.intents.aim(row));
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

#[inline(always)]
fn length_bits(ray: Ray) -> i32 {
    ray.from().distance_squared(ray.to()).to_bits() as i32
}

/// Breaks a tie between two keys by who they are, since their rows must not show in a result.
#[cold]
fn outranks(sim: &SimState, challenger: i32, holder: i32) -> bool {
    sim.target(TargetKey(challenger)) < sim.target(TargetKey(holder))
}
