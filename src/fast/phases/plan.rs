//! Queues this tick's requests for routes, and solves those that the budget admits as one batch.

use crate::base::{Tally, Workers};
use crate::nav::{Batch, Job, Meter, Solutions};
use crate::sim::{Outbox, SimState};
use crate::simd::Isa;

/// Requests that a worker takes at a time, to choose their goals.
const GOALS_PER_TASK: usize = 32;

#[derive(Clone, Default)]
pub struct Scratch {
    jobs: Vec<Job>,
    meter: Meter,
    batch: Batch,
}

/// Empties the workers' outboxes, and writes the planner's queue and routes.
#[inline(never)]
pub fn run(
    isa: Isa,
    sim: &mut SimState,
    scratch: &mut Scratch,
    workers: &mut Workers<impl AsMut<Outbox> + AsMut<Solutions> + Send>,
    tally: &mut Tally,
) {
    let Scratch { jobs, meter, batch } = scratch;
    sim.collect(workers.iter_mut().map(AsMut::<Outbox>::as_mut));
    sim.admit_jobs(jobs, tally, |chooser, candidates| {
        workers.for_each_task(candidates.chunks_mut(GOALS_PER_TASK), |worker, task| {
            let outbox: &mut Outbox = worker.as_mut();
            chooser.choose(task, &mut outbox.search);
        });
    });
    meter.start(jobs.iter().map(|job| job.budget_left));
    let ends = jobs
        .iter()
        .map(|job| (job.footing, job.from, job.goal.tile()));
    let ways = |footing| sim.map.footings[usize::from(footing)].ways();
    batch.search(isa, ways, ends, meter, workers);
    let (served, unserved) = jobs.split_at(meter.served());
    sim.planner.prefetch_answers(served);
    batch.deliver(served.len(), workers, |index, legs| {
        sim.planner.deliver(&jobs[index], legs);
    });
    sim.planner.put_back(sim.tick, unserved);
    let kinds =
        (batch.searched()).map(|index| sim.population.kind_by_slot[jobs[index].slot as usize]);
    tally.count(kinds, |work, searches| work.path_searches += searches);
}
