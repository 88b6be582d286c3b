//! Casts a batch of rays from monsters to candidates, and keeps each monster's nearest clear one.

use crate::base::{Tally, TargetKey};
use crate::fast::phases::Percepts;
use crate::fast::store::{Bodies, Column};
use crate::fast::view::TickView;
use crate::grid::{Ray, RayBatch, RayCaster};
use crate::model::{Percept, Sense};

/// The bits of a squared distance that is further than any.
pub const FAR: i32 = f32::MAX.to_bits() as i32;
/// A batch is cast when it has this many rays, so that it stays in cache in any crush.
const FULL_BATCH: usize = 1_024;

/// The nearest candidate so far, for each row of a block.
#[derive(Default)]
pub struct Nearest {
    /// The bits of its squared distance, which order as the floats do.
    pub distance: Column,
    /// Its [`TargetKey`].
    key: Column,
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
        if sense == Sense::Hearsay {
            self.keep_nearest(|ray| what_is_told(view, bodies, ray));
        } else {
            self.keep_nearest(|ray| {
                let (target, at) = (TargetKey(ray.subject), ray.to());
                Some((
                    target,
                    Percept {
                        sense: Sense::Sight,
                        target,
                        at,
                    },
                ))
            });
        }
        self.nearest.rays.clear();
    }

    /// `perceive` says who is at the end of a clear ray, and what would be learned there.
    #[inline(always)]
    fn keep_nearest(&mut self, perceive: impl Fn(Ray) -> Option<(TargetKey, Percept)>) {
        let Nearest {
            distance,
            key,
            rays,
            caster,
        } = self.nearest;
        let (sim, items) = (self.view.sim, rays.items());
        for &number in caster.cast(self.view.isa, &sim.walls, rays) {
            let ray = items.get(number as usize);
            let (index, length) = (
                ray.owner,
                ray.from().distance_squared(ray.to()).to_bits() as i32,
            );
            if length <= distance[index]
                && let Some((candidate, percept)) = perceive(ray)
                // A tie goes by who the two are, since their rows must not show in a result.
                && (length < distance[index] || sim.target(candidate) < sim.target(TargetKey(key[index])))
            {
                (distance[index], key[index]) = (length, candidate.0);
                self.percepts.set(index, percept);
            }
        }
    }
}

/// The ally at the end of a ray, and what it saw on the last tick, if the listener cares.
#[inline(always)]
fn what_is_told(view: &TickView, bodies: &Bodies, ray: Ray) -> Option<(TargetKey, Percept)> {
    let (block, index) = view.last_tick(ray.subject as usize);
    let (target, at) = (
        TargetKey(block.intents.target[index]),
        block.intents.aim(index),
    );
    let teller = TargetKey::monster(view.places.slot(ray.subject as usize));
    let percept = Percept {
        sense: Sense::Hearsay,
        target,
        at,
    };
    view.sim
        .heeds(bodies.slot(ray.owner), target)
        .then_some((teller, percept))
}
