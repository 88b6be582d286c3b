//! What a tick may spend on routes, and what each one costs.
//!
//! A price is never time, nor nodes expanded: it depends on the request and on its route alone,
//! and is charged before equal requests are merged. So no heuristic or thread count shows in a
//! result. It has two parts. The distance is paid for when a request is admitted. A detour shows
//! only once the route is found, and its price comes out of what the later requests had to spend.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::{Asker, Job};
use crate::grid::TilePos;
use crate::nav::timed::shares_search;

/// Each tick brings one unit of budget for this many monsters that do not ask in it.
pub const MONSTERS_PER_UNIT: usize = 20;
/// The budget of the smallest world.
const LEAST_BUDGET: usize = 128;
/// What the game's requests may spend besides. It serves 1,000 of any length in a quarter of a second.
pub const FOR_THE_GAME: u32 = 2_048;
/// A search costs about the square of its distance, and so does a request, within these bounds.
/// With no detours, the budget then serves a hundredth of the monsters a tick with routes of up to
/// 64 tiles, and all of them within ten seconds with routes of any length.
const LOWEST_PRICE: u32 = 4;
pub const HIGHEST_PRICE: u32 = 29;
const SQUARE_TILES_PER_UNIT: u32 = 2_048;
/// A search that counts time has no landmarks, so it costs more, and its price has no upper bound.
const LOWEST_TIMED_PRICE: u32 = 16;
const TIMED_SQUARE_TILES_PER_UNIT: u32 = 256;
/// The game's requests have one, which leaves enough for the rest of a group to follow its first.
const HIGHEST_TIMED_PRICE_FOR_THE_GAME: u32 = FOR_THE_GAME / 8;
/// A timed request pays the lowest price if it can share the search of one of this many before it.
const RECENT_JOBS: usize = 8;
/// A route is a detour if it has more legs than this, plus one for every two tiles between its ends.
const FREE_LEGS: u32 = 64;
/// A search through a maze takes time in step with its route, so a detour pays for each leg.
const LEGS_PER_UNIT: u32 = 3;

/// The budget of a tick in which `asking` of the monsters ask for a route. Taking a request in is
/// work too, so a tick in which all ask serves few.
pub fn for_tick(monsters: usize, asking: usize) -> u32 {
    (monsters.saturating_sub(asking) / MONSTERS_PER_UNIT).max(LEAST_BUDGET) as u32
}

/// What a request pays to be admitted.
pub fn distance_price(from: TilePos, to: TilePos) -> u32 {
    (LOWEST_PRICE + from.distance_squared(to) as u32 / SQUARE_TILES_PER_UNIT).min(HIGHEST_PRICE)
}

/// The same, where some ground is slower or quicker than floor. `earlier` are the tick's jobs so far.
pub fn timed_price(job: &Job, earlier: &[Job], asker: Asker) -> u32 {
    let ends = |job: &Job| [job.from, job.goal.tile()];
    let is_shared =
        |other: &Job| other.footing == job.footing && shares_search(ends(other), ends(job));
    if earlier.iter().rev().take(RECENT_JOBS).any(is_shared) {
        return LOWEST_TIMED_PRICE;
    }
    let squared = job.from.distance_squared(job.goal.tile()) as u32;
    let price = LOWEST_TIMED_PRICE + squared / TIMED_SQUARE_TILES_PER_UNIT;
    match asker {
        Asker::Game => price.min(HIGHEST_TIMED_PRICE_FOR_THE_GAME),
        Asker::Monster => price,
    }
}

/// What it pays once its route is known, which is nothing unless that winds as in a maze.
fn detour_price(from: TilePos, legs: &[TilePos]) -> u32 {
    let distance = legs.last().map_or(0, |to| to.manhattan_distance(from));
    let is_detour = legs.len() as u32 > FREE_LEGS + distance / 2;
    u32::from(is_detour) * (legs.len() as u32 / LEGS_PER_UNIT)
}

/// Finds how many of a tick's jobs are served: those that have some budget left after the detours
/// of the jobs before them. Threads may search and charge in any order, and the count ends the same.
///
/// The default has no jobs, and affords every search.
#[derive(Debug)]
pub struct Meter {
    /// The jobs that the charges so far leave served. It only falls.
    served: AtomicUsize,
    has_charged: AtomicBool,
    ledger: Mutex<Ledger>,
}

#[derive(Debug, Default)]
struct Ledger {
    /// For each job that is still served: the budget left on its admission, and its detour's price.
    jobs: Vec<(u32, u32)>,
    /// The sum of those prices.
    detours: u64,
}

impl Meter {
    /// Starts a tick, given the budget that was left as each of its jobs was admitted.
    pub fn start(&mut self, budgets_left: impl Iterator<Item = u32>) {
        let ledger = self.ledger.get_mut().expect("no search panicked");
        ledger.jobs.clear();
        ledger.jobs.extend(budgets_left.map(|left| (left, 0)));
        (ledger.detours, *self.served.get_mut()) = (0, ledger.jobs.len());
        *self.has_charged.get_mut() = false;
    }

    /// Whether any of the tick's routes so far was a detour.
    pub fn has_charged(&self) -> bool {
        self.has_charged.load(Relaxed)
    }

    /// How many jobs may still be served. It is final once each of those has been charged.
    #[inline]
    pub fn served(&self) -> usize {
        self.served.load(Relaxed)
    }

    /// Charges a job for its route.
    pub fn charge(&self, job: usize, from: TilePos, legs: &[TilePos]) {
        let price = detour_price(from, legs);
        if price == 0 {
            return;
        }
        self.has_charged.store(true, Relaxed);
        let Ledger { jobs, detours } = &mut *self.ledger.lock().expect("no search panicked");
        let Some((_, charged)) = jobs.get_mut(job) else {
            return;
        };
        (*charged, *detours) = (price, *detours + u64::from(price));
        while let Some((_, own)) =
            jobs.pop_if(|&mut (left, own)| *detours - u64::from(own) >= u64::from(left))
        {
            *detours -= u64::from(own);
        }
        self.served.store(jobs.len(), Relaxed);
    }
}

impl Default for Meter {
    fn default() -> Self {
        Self {
            served: usize::MAX.into(),
            has_charged: false.into(),
            ledger: Mutex::default(),
        }
    }
}

/// A meter holds nothing from one tick to the next.
impl Clone for Meter {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;

    #[test]
    fn charges_in_any_order_serve_the_jobs_that_charges_in_order_do() {
        let (mut meter, mut cut_short) = (Meter::default(), 0);
        for seed in 0..300 {
            let mut random = Random::keyed([seed]);
            let (jobs, longest) = (random.below(60) as usize, 1 + random.below(150));
            let left = |job: usize| 4 * (jobs - job) as u32;
            let route = |_| vec![TilePos::ZERO; random.below(longest) as usize];
            let routes: Vec<_> = (0..jobs).map(route).collect();
            let detours = |job| {
                routes
                    .iter()
                    .take(job)
                    .map(|legs| detour_price(TilePos::ZERO, legs))
            };
            let is_served = |&job: &usize| detours(job).sum::<u32>() < left(job);
            let expected = (0..jobs).take_while(is_served).count();

            meter.start((0..jobs).map(left));
            let mut unsolved: Vec<_> = (0..jobs).collect();
            while !unsolved.is_empty() {
                let job = unsolved.swap_remove(random.below(unsolved.len() as u32) as usize);
                if job < meter.served() || random.below(2) == 0 {
                    meter.charge(job, TilePos::ZERO, &routes[job]);
                }
            }
            assert_eq!(meter.served(), expected, "seed {seed}");
            cut_short += usize::from(expected < jobs);
        }
        assert!(cut_short > 50, "{cut_short}");
    }
}
