//! Queues this tick's requests for routes, and solves those that the budget admits as one batch.

use crate::base::Tally;
use crate::fast::FastBackend;
use crate::sim::SimState;

#[inline(never)]
pub fn run(backend: &mut FastBackend, sim: &mut SimState, tally: &mut Tally) {
    let FastBackend {
        jobs,
        batch,
        workers,
        ..
    } = backend;
    sim.collect(workers.iter_mut().map(|worker| &mut worker.outbox));
    sim.admit_jobs(&mut workers.first().outbox.search, jobs);
    let ends = jobs.iter().map(|job| (job.from, job.goal.tile()));
    let deliver = |index: usize, legs: &[_]| sim.planner.deliver(&jobs[index], legs);
    batch.solve((&sim.walls, &sim.graph), ends, workers, deliver);
    let kinds = batch
        .searched()
        .map(|index| sim.kind_by_slot[jobs[index].slot as usize]);
    tally.count(kinds, |work, searches| work.path_searches += searches);
}
