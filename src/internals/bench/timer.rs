//! Times a piece of work. A profile shows only work that is timed here, so it never has the set-up,
//! the copying or the checks of a benchmark in it.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;

#[cfg(unix)]
use super::flame::sampler;
use crate::Simulation;

/// The wall time that `work` takes, and its result.
pub fn timed<R>(work: impl FnOnce() -> R) -> (Duration, R) {
    let start = Instant::now();
    let result = in_profile(work);
    let time = start.elapsed();
    #[cfg(unix)]
    sampler::count_work(time);
    (time, result)
}

/// The wall time of one step. While the profiler runs, the step uses the profiler's workers.
pub fn timed_step(simulation: &mut Simulation) -> Result<Duration> {
    let own = simulation.world().execution().clone();
    #[cfg(unix)]
    simulation
        .world_mut()
        .set_execution(sampler::for_tick(&own))?;
    let (time, stepped) = timed(|| simulation.step());
    simulation.world_mut().set_execution(own)?;
    stepped?;
    Ok(time)
}

/// The profiler keeps a sample only if this function is on its stack.
#[inline(never)]
pub(super) fn in_profile<R>(work: impl FnOnce() -> R) -> R {
    // Using the result keeps the call from becoming a jump, which would leave no frame.
    black_box(work())
}
