//! Queues this tick's requests for routes, and solves those that the budget admits as one batch.

use super::FastHorde;
use crate::profile::Tally;
use crate::stage::Stage;

#[inline(never)]
pub fn run(horde: &mut FastHorde, stage: &mut Stage, tally: &mut Tally) {
    let FastHorde {
        jobs, batch, crew, ..
    } = horde;
    stage.collect(crew.workers().map(|worker| &mut worker.outbox));
    stage.admit_jobs(&mut crew.leader().outbox.search, jobs);
    let ends = jobs.iter().map(|job| (job.from, job.goal.tile()));
    let deliver = |index: usize, legs: &[_]| stage.planner.deliver(&jobs[index], legs);
    batch.solve((&stage.walls, &stage.graph), ends, crew, deliver);
    let kinds = batch
        .searched()
        .map(|index| stage.kinds[jobs[index].slot as usize]);
    tally.count(kinds, |work, searches| work.path_searches += searches);
}
