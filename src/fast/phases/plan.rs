//! Queues this tick's requests for routes, and solves those that the budget admits as one batch.

use crate::base::{Tally, Workers};
use crate::fast::pass::Worker;
use crate::nav::{Batch, Job, Meter};
use crate::sim::SimState;

#[derive(Clone, Default)]
pub struct Scratch {
    jobs: Vec<Job>,
    meter: Meter,
    batch: Batch,
}

/// Empties the workers' outboxes, and writes the planner's queue and routes.
#[inline(never)]
pub fn run(
    sim: &mut SimState,
    scratch: &mut Scratch,
    workers: &mut Workers<Worker>,
    tally: &mut Tally,
) {
    let Scratch { jobs, meter, batch } = scratch;
    sim.collect(workers.iter_mut().map(|worker| &mut worker.outbox));
    sim.admit_jobs(&mut workers.first().outbox.search, jobs);
    meter.start(jobs.iter().map(|job| job.budget_left));
    let ends = jobs.iter().map(|job| (job.from, job.goal.tile()));
    let deliver = |index: usize, legs: &[_]| sim.planner.deliver(&jobs[index], legs);
    batch.solve_metered((&sim.walls, &sim.graph), ends, meter, workers, deliver);
    sim.planner.put_back(sim.tick, &jobs[meter.served()..]);
    let kinds = (batch.searched()).map(|index| sim.kind_by_slot[jobs[index].slot as usize]);
    tally.count(kinds, |work, searches| work.path_searches += searches);
}
