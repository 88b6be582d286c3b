//! Samples the stack of every thread with pprof. Like pprof, it is one for the whole process.
//!
//! pprof merges the samples that have the same thread and the same real functions, and keeps the
//! addresses of the first alone. That one is a fair draw from them all, but the shares of inlined
//! functions need many draws. So pprof is emptied often, between two pieces of timed work.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use pprof::{Frames, ProfilerGuard, ProfilerGuardBuilder};

use super::Flame;
use super::stack::Call;
use crate::internals::bench::timer::in_profile;
use crate::{Execution, Threads};

/// Samples a second. Linux gives at most one at each interrupt of its clock, often 250 a second.
const FREQUENCY: i32 = 997;
/// pprof is emptied after this much timed work. Emptying it takes about a quarter as long.
const WINDOW: Duration = Duration::from_millis(50);
/// A new timer misses the clock's first interrupt, which may be this far off.
const BLIND_TIME: Duration = Duration::from_millis(10);

/// `None` while no profile is being taken.
static SAMPLER: Mutex<Option<Result<Sampler>>> = Mutex::new(None);

struct Sampler {
    window: Window,
    /// The threads of timed ticks. All that they do is in the profile.
    workers: Threads,
    samples: Samples,
}

/// One run of pprof.
struct Window {
    profiler: ProfilerGuard<'static>,
    cpu_time_at_start: Duration,
    work: Duration,
}

#[derive(Default)]
pub(super) struct Samples {
    /// Each stack, outermost call first and inlined calls included, with its samples.
    pub stacks: HashMap<Vec<Call>, u64>,
    /// What all threads used while they were sampled.
    pub cpu_time: Duration,
    pub duration: Duration,
    /// Whether a tick was timed. The stacks cannot tell, as the thread that calls `step` may sleep
    /// through it.
    pub has_ticks: bool,
}

/// Starts a profile, in which a tick that uses threads has this many.
pub fn start(threads: usize) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    let pool = pool.spawn_handler(|worker| {
        let work = move || in_profile(|| worker.run());
        thread::Builder::new().spawn(work).map(drop)
    });
    let pool = pool.build().context("cannot start the workers")?;
    *sampler() = Some(Ok(Sampler {
        workers: Threads::Pool(Arc::new(pool)),
        window: Window::open()?,
        samples: Samples::default(),
    }));
    Ok(())
}

/// Ends the profile.
pub fn stop() -> Result<Flame> {
    let mut sampler = sampler().take().context("no profile was started")??;
    sampler.window.close(&mut sampler.samples)?;
    Flame::new(&sampler.samples)
}

/// How a tick that is about to be timed must run, for its workers to be in the profile.
pub(crate) fn for_tick(own: &Execution) -> Execution {
    let mut execution = own.clone();
    if let Some(Ok(sampler)) = &mut *sampler() {
        sampler.samples.has_ticks = true;
        if !matches!(own.threads, Threads::One) {
            execution.threads = sampler.workers.clone();
        }
    }
    execution
}

/// Notes that timed work has just ended, and empties pprof if that is due.
pub(crate) fn count_work(time: Duration) {
    let renew = |mut sampler: Sampler| {
        let window = &mut sampler.window;
        window.work += time;
        // On a busy machine, the work's wall time alone would empty it after very few samples.
        if window.work >= WINDOW && cpu_time()? >= window.cpu_time_at_start + WINDOW {
            sampler.window.close(&mut sampler.samples)?;
            sampler.window = Window::open()?;
        }
        Ok(sampler)
    };
    let mut sampler = sampler();
    *sampler = sampler.take().map(|sampler| sampler.and_then(renew));
}

fn sampler() -> MutexGuard<'static, Option<Result<Sampler>>> {
    SAMPLER.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Window {
    fn open() -> Result<Self> {
        // pprof declares `timeval` with 64-bit fields, so elsewhere its timer would never fire.
        ensure!(usize::BITS == 64, "the profiler needs a 64-bit system");
        let builder = ProfilerGuardBuilder::default().frequency(FREQUENCY);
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
        let profiler = builder.build().context("cannot start the profiler")?;
        Ok(Self {
            profiler,
            cpu_time_at_start: spin()?,
            work: Duration::ZERO,
        })
    }

    fn close(self, samples: &mut Samples) -> Result<()> {
        samples.cpu_time += cpu_time()?.saturating_sub(self.cpu_time_at_start);
        samples.duration += self.work;
        let report = self.profiler.report().build_unresolved();
        let report = report.context("cannot read the profiler's samples")?;
        // Looking up symbols takes the loader's lock, which a sample may need.
        drop(self.profiler);
        for (addresses, count) in report.data {
            let calls = Call::all_of(&Frames::from(addresses));
            // The spin is in neither the CPU time nor the samples.
            if !calls.iter().any(|call| call.is("spin")) {
                *samples.stacks.entry(calls).or_default() += count as u64;
            }
        }
        Ok(())
    }
}

/// Uses up a new timer's blind time, in which a tick's first phase would lose its samples. Gives
/// the CPU time at the end.
#[inline(never)]
fn spin() -> Result<Duration> {
    let end = cpu_time()? + BLIND_TIME;
    while cpu_time()? < end {}
    Ok(end)
}

/// Of this process so far, with the threads that have ended.
fn cpu_time() -> Result<Duration> {
    let usage = getrusage(UsageWho::RUSAGE_SELF)?;
    let time = usage.user_time() + usage.system_time();
    Ok(Duration::from_micros(time.num_microseconds() as u64))
}
