//! `cargo bench`: whole ticks, the ladder, phases, techniques and kernels. `docs/benchmarking.md`
//! is its manual.

mod field;
#[cfg(unix)]
#[path = "../shared/files.rs"]
mod files;
mod kernels;
mod pairs;
#[cfg(unix)]
mod profiler;
#[path = "../shared/queries.rs"]
mod queries;
#[path = "../shared/replay.rs"]
mod replay;
mod subject;
#[path = "../shared/techniques/mod.rs"]
mod techniques;
mod ticks;
#[path = "../shared/worlds.rs"]
mod worlds;

use std::cell::LazyCell;
use std::time::Duration;

use anyhow::Result;
use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode};

use crate::subject::Subject;

type Group<'a> = BenchmarkGroup<'a, WallTime>;

fn main() {
    let subject = or_exit(Subject::from_env());
    let criterion = Criterion::default()
        .warm_up_time(Duration::from_secs(1))
        .measurement_time(Duration::from_secs(4))
        .sample_size(10);
    #[cfg(unix)]
    let criterion = criterion.with_profiler(profiler::Flamegraphs);
    let mut criterion = criterion.configure_from_args();
    ticks::scenarios(&mut criterion, &subject);
    ticks::ladder(&mut criterion, &subject);
    ticks::phases(&mut criterion, &subject);
    pairs::all(&mut criterion, &subject);
    kernels::all(&mut criterion, &subject);
    criterion.final_summary();
}

/// Iterations are long, so every sample has the same number of them.
fn group<'a>(criterion: &'a mut Criterion, name: &str) -> Group<'a> {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat);
    group
}

/// Builds a benchmark's input on first use, so that one which is filtered out costs nothing.
fn lazily<T>(build: impl FnOnce() -> Result<T>) -> LazyCell<T, impl FnOnce() -> T> {
    LazyCell::new(|| {
        let input = or_exit(build());
        #[cfg(unix)]
        profiler::forget_samples();
        input
    })
}

/// For input that a benchmark cannot use.
fn or_exit<T>(outcome: Result<T>) -> T {
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        std::process::exit(2)
    })
}
