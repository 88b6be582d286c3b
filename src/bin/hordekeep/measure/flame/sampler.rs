//! Takes samples of every thread's stack with pprof.
//!
//! pprof counts the samples that have the same thread and the same real functions, and keeps the
//! instruction addresses of the first alone. That one is a fair draw from them all, but the shares
//! of inlined functions need many draws. So whoever samples must often either [`Sampler::restart`],
//! which takes tens of milliseconds, or change the stack under the work.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use pprof::{Frames, ProfilerGuard, ProfilerGuardBuilder};

use super::stack::Call;

/// Samples a second. The kernel delivers about 250 at most, and a prime keeps out of step with ticks.
const FREQUENCY: u32 = 199;

pub struct Sampler {
    profiler: ProfilerGuard<'static>,
    cpu_time_at_start: Duration,
    samples: Samples,
}

#[derive(Default)]
pub struct Samples {
    /// Each stack, outermost call first and inlined calls included, with its samples.
    pub stacks: HashMap<Vec<Call>, u64>,
    /// What all threads used while they were sampled.
    pub cpu_time: Duration,
    pub duration: Duration,
}

impl Sampler {
    pub fn start() -> Result<Self> {
        Self::resume(Samples::default())
    }

    /// Empties pprof's table, and keeps its samples.
    pub fn restart(self) -> Result<Self> {
        Self::resume(self.stop()?)
    }

    fn resume(samples: Samples) -> Result<Self> {
        // pprof declares `timeval` with 64-bit fields, so elsewhere its timer would never fire.
        ensure!(usize::BITS == 64, "the profiler needs a 64-bit system");
        let builder = ProfilerGuardBuilder::default().frequency(FREQUENCY as i32);
        // pprof has a blocklist on these CPUs alone. It drops the samples in a library whose path
        // contains one of the names. The unwinder cannot be entered twice, and some vDSOs have wrong
        // unwind tables. libc is only a danger while something else unwinds or looks up symbols,
        // which nothing does here; and with it, the ticks' `memcpy` and `memset` would vanish.
        #[cfg(any(
            target_arch = "x86_64",
            target_arch = "aarch64",
            target_arch = "riscv64",
            target_arch = "loongarch64"
        ))]
        let builder = builder.blocklist(&["libgcc_s.", "pthread.so", "pthread.dylib", "vdso.so"]);
        Ok(Self {
            profiler: builder.build().context("cannot start the profiler")?,
            cpu_time_at_start: cpu_time()?,
            samples,
        })
    }

    pub fn stop(self) -> Result<Samples> {
        let mut samples = self.samples;
        samples.cpu_time += cpu_time()?.saturating_sub(self.cpu_time_at_start);
        let report = self.profiler.report().build_unresolved();
        let report = report.context("cannot read the profiler's samples")?;
        // Looking up symbols takes the loader's lock, which a sample may need.
        drop(self.profiler);
        samples.duration += report.timing.duration;
        for (addresses, count) in report.data {
            let calls = Call::all_of(&Frames::from(addresses));
            *samples.stacks.entry(calls).or_default() += count as u64;
        }
        Ok(samples)
    }
}

impl Samples {
    /// The CPU time that a sample stands for. It is more than was asked for when samples are lost:
    /// all threads share one timer, and pprof drops a sample that comes while it takes another.
    pub fn period(&self) -> Duration {
        let count = self.stacks.values().sum::<u64>().max(1);
        (self.cpu_time.div_f64(count as f64)).max(Duration::from_secs(1) / FREQUENCY)
    }
}

/// Of this process so far, with the threads that have ended.
fn cpu_time() -> Result<Duration> {
    let usage = getrusage(UsageWho::RUSAGE_SELF)?;
    let time = usage.user_time() + usage.system_time();
    Ok(Duration::from_micros(time.num_microseconds() as u64))
}
