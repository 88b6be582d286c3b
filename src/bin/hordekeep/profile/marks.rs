//! Samples ticks under stacks that keep changing.
//!
//! pprof merges samples whose real functions are the same, and so cannot tell the functions inlined
//! in a kernel apart. Here every thread works on top of a few calls that spell a number, the mark,
//! which changes about as often as a sample comes. What runs under no mark is left out of the graph.

use std::hint::black_box;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use hordekeep::{Execution, Simulation, Threads};

use crate::measure::flame::sampler::Sampler;
use crate::measure::flame::{Flame, TICK, stack};
use crate::measure::machine::Setting;
use crate::measure::sample::phase_names;

/// A mark is changed between ticks, once it is this old.
const MARK_LIFE: Duration = Duration::from_millis(10);
/// After so many, pprof is emptied: it keeps 4 KB for each stack.
const MARKS: u32 = 1_024;

pub struct TickSampler {
    /// `None` only after an error.
    sampler: Option<Sampler>,
    mark: u32,
    marked_at: Instant,
    /// Its pool's threads run under the current mark.
    execution: Execution,
}

impl TickSampler {
    pub fn start(execution: &Execution) -> Result<Self> {
        Ok(Self {
            execution: with_marked_workers(execution, 1)?,
            sampler: Some(Sampler::start()?),
            mark: 1,
            marked_at: Instant::now(),
        })
    }

    /// Steps so that the tick is in the graph, and gives its wall time.
    pub fn step(&mut self, simulation: &mut Simulation) -> Result<Duration> {
        if self.marked_at.elapsed() >= MARK_LIFE {
            self.change_mark()?;
        }
        simulation
            .world_mut()
            .set_execution(self.execution.clone())
            .expect("any CPU has these instructions");
        let start = Instant::now();
        marked(self.mark, || simulation.step())?;
        Ok(start.elapsed())
    }

    fn change_mark(&mut self) -> Result<()> {
        self.mark = self.mark % MARKS + 1;
        if self.mark == 1 {
            self.sampler = self.sampler.take().map(Sampler::restart).transpose()?;
        }
        self.execution = with_marked_workers(&self.execution, self.mark)?;
        self.marked_at = Instant::now();
        Ok(())
    }

    pub fn finish(self) -> Result<Flame> {
        let samples = self.sampler.context("the profiler has stopped")?.stop()?;
        let phases: Vec<&str> = phase_names().collect();
        Flame::new(TICK, &samples, |calls| {
            let mark = calls.iter().rposition(|call| call.is("under_mark"))?;
            Some(stack::by_phase(&calls[mark + 1..], &phases))
        })
    }
}

fn with_marked_workers(execution: &Execution, mark: u32) -> Result<Execution> {
    let (mut execution, threads) = (execution.clone(), Setting::of(execution).threads);
    if threads == 1 {
        execution.threads = Threads::One;
        return Ok(execution);
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads as usize);
    let pool = pool.spawn_handler(|worker| {
        let work = move || marked(mark, || worker.run());
        thread::Builder::new().spawn(work).map(drop)
    });
    let pool = pool.build().context("cannot start the workers")?;
    execution.threads = Threads::Pool(Arc::new(pool));
    Ok(execution)
}

fn marked<R>(mark: u32, work: impl FnOnce() -> R) -> R {
    let (mut work, mut result) = (Some(work), None);
    under_mark::<0>(mark, &mut || result = work.take().map(|work| work()));
    result.expect("the work is called once")
}

/// One call for each binary digit.
#[inline(never)]
fn under_mark<const DIGIT: u32>(rest: u32, work: &mut dyn FnMut()) {
    match rest {
        0 => work(),
        _ if rest.is_multiple_of(2) => under_mark::<0>(rest / 2, work),
        _ => under_mark::<1>(rest / 2, work),
    }
    // Keeps the compiler from merging the two functions, and from making the calls jumps.
    black_box(DIGIT);
}
