//! Queues this tick's requests for routes, and solves those that the budget admits as one batch.

use super::FastHorde;
use crate::profile::Counters;
use crate::stage::Stage;

#[inline(never)]
pub fn run(horde: &mut FastHorde, stage: &mut Stage, counters: &mut Counters) {
    let FastHorde {
        jobs, batch, crew, ..
    } = horde;
    stage.collect(crew.workers().map(|worker| &mut worker.outbox));
    stage.admit_jobs(&mut crew.leader().outbox.search, jobs);
    let ends = jobs.iter().map(|job| (job.from, job.goal.tile()));
    let deliver = |index: usize, legs: &[_]| stage.planner.deliver(&jobs[index], legs);
    counters.path_searches = batch.solve((&stage.walls, &stage.graph), ends, crew, deliver) as u64;
}
