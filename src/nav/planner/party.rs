//! The game's requests of one tick that have one goal, and so can share a search.

use std::collections::HashMap;

use super::Job;
use super::budget::HIGHEST_PRICE;
use crate::nav::key;

/// A party with fewer jobs than this is served sooner by one search for each job.
const FEWEST_TO_SHARE: u32 = 8;

/// What those who share a search have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Party {
    footing: u8,
    breaker: Option<u8>,
    goal: u32,
}

impl Job {
    pub fn party(&self) -> Party {
        Party {
            footing: self.footing,
            breaker: self.breaker,
            goal: key(self.goal.tile()),
        }
    }
}

/// For each party, how many jobs this tick has admitted, and the budget that was left at its first job.
#[derive(Clone, Debug, Default)]
pub struct Parties(HashMap<Party, (u32, u32)>);

impl Parties {
    /// Adds a job to its party, and gives the job's price. `alone` is the price of a search of its own.
    pub fn join(&mut self, job: &Job, alone: u32) -> u32 {
        let (size, _) = self.0.entry(job.party()).or_insert((0, job.budget_left));
        *size += 1;
        match *size {
            1 => alone,
            2..=FEWEST_TO_SHARE => alone.min(HIGHEST_PRICE),
            _ => 1,
        }
    }

    /// Moves the jobs that share a search to `shared`, grouped by party in the order of admission, and
    /// forgets the counts. Only a shared search can route through walls, so even a lone breaker is moved.
    pub fn set_aside(&mut self, jobs: &mut Vec<Job>, shared: &mut Vec<Job>) {
        let shares =
            |job: &mut Job| job.breaker.is_some() || self.0[&job.party()].0 >= FEWEST_TO_SHARE;
        shared.clear();
        shared.extend(jobs.extract_if(.., shares));
        shared.sort_unstable_by_key(|job| (!self.0[&job.party()].1, !job.budget_left));
        self.0.clear();
    }
}
