//! `cargo bench -- --profile-time SECONDS`: a flamegraph of each benchmark, as the tool draws them.

#[allow(unused, reason = "the tool uses the rest")]
#[path = "../../src/bin/hordekeep/measure/flame/mod.rs"]
mod flame;

use std::cell::RefCell;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result};
use criterion::profiler::Profiler;
use hordekeep::Phase;

use self::flame::sampler::{Sampler, Samples};
use self::flame::stack::{self, Call};
use self::flame::{Flame, TICK, protobuf};
use crate::files::write;
use crate::or_exit;

/// Git ignores it, so that trying the profiler leaves the committed graphs alone.
const FOLDER: &str = "profiles/local";
/// Each restart of the sampler gives one more look at what is inlined in each function.
const RESTART_AFTER: Duration = Duration::from_millis(40);

thread_local! {
    static SAMPLING: RefCell<Option<Sampling>> = const { RefCell::new(None) };
}

pub struct Flamegraphs;

impl Profiler for Flamegraphs {
    fn start_profiling(&mut self, _: &str, _: &Path) {
        SAMPLING.set(Some(Sampling::start()));
    }

    fn stop_profiling(&mut self, id: &str, _: &Path) {
        if let Some(sampling) = SAMPLING.take() {
            let written = sampling
                .stop()
                .and_then(|samples| write_graph(&samples, id));
            or_exit(written.with_context(|| format!("the profile of {id}")));
        }
    }
}

/// Starts afresh, if a profile is being taken, so that it leaves out what came before.
pub fn forget_samples() {
    if let Some(sampling) = SAMPLING.take() {
        or_exit(sampling.stop());
        SAMPLING.set(Some(Sampling::start()));
    }
}

/// Criterion calls nothing between iterations, so a thread restarts the sampler.
struct Sampling {
    /// Dropped to end the thread.
    running: Sender<()>,
    thread: JoinHandle<Result<Samples>>,
}

impl Sampling {
    fn start() -> Self {
        let (running, end) = mpsc::channel();
        let mut sampler = or_exit(Sampler::start());
        let thread = thread::spawn(move || {
            while end.recv_timeout(RESTART_AFTER) == Err(RecvTimeoutError::Timeout) {
                sampler = sampler.restart()?;
            }
            sampler.stop()
        });
        Self { running, thread }
    }

    fn stop(self) -> Result<Samples> {
        drop(self.running);
        self.thread.join().expect("the sampler panicked")
    }
}

fn write_graph(samples: &Samples, id: &str) -> Result<()> {
    let (flame, shares) = match samples.stacks.keys().flatten().any(Call::is_step) {
        true => graph_of_ticks(samples)?,
        false => (graph_of_kernel(samples)?, String::new()),
    };
    let subtitle = format!("{} samples{shares}", flame.samples());
    let path = Path::new(FOLDER).join(id.replace(['/', '.'], "-") + ".svg");
    write(&path, &flame.svg(id, &subtitle)?)?;
    write(
        &path.with_extension("pb"),
        &protobuf::write(&flame, id, None),
    )?;
    eprintln!("\n{}: {subtitle}", path.display());
    Ok(())
}

/// With the phases' shares, for the subtitle.
fn graph_of_ticks(samples: &Samples) -> Result<(Flame, String)> {
    let phases = Phase::ALL.iter().map(|phase| phase.name());
    let phases: Vec<&str> = ["script"].into_iter().chain(phases).collect();
    let flame = Flame::new(TICK, samples, |calls| {
        let start = (calls.iter()).position(|call| call.is_step() || is_worker(call))?;
        Some(stack::by_phase(&calls[start..], &phases))
    })?;
    let share = |name: &&str| format!("{name} {}%", 100 * flame.samples_in(name) / flame.samples());
    let shares: Vec<String> = phases.iter().map(share).collect();
    Ok((flame, format!(": {}", shares.join(", "))))
}

/// What criterion's loop calls, and what the workers do meanwhile.
fn graph_of_kernel(samples: &Samples) -> Result<Flame> {
    Flame::new("kernel", samples, |calls| {
        let is_loop = |call: &Call| call.mentions("criterion");
        let start = (calls.iter()).rposition(|call| is_loop(call) || is_worker(call))?;
        Some(stack::by_function(&calls[start + 1..])).filter(|frames| !frames.is_empty())
    })
}

fn is_worker(call: &Call) -> bool {
    call.mentions("ThreadBuilder")
}
