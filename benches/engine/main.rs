//! `cargo bench`: whole ticks, the ladder, phases, techniques and kernels. `docs/benchmarking.md`
//! is its manual.

mod field;
mod kernels;
#[cfg(unix)]
mod profiler;
mod subject;
mod techniques;
mod ticks;

use std::cell::LazyCell;
use std::ops::DerefMut;
use std::time::Duration;

use anyhow::{Result, ensure};
use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode};
use hordekeep::internals::bench::timed;

use crate::subject::Subject;

type Group<'a> = BenchmarkGroup<'a, WallTime>;

fn main() {
    // The report asks for this, in place of criterion's run.
    let mut words = std::env::args().skip_while(|word| word != "--techniques-in-turns");
    if let Some(monsters) = words.nth(1) {
        return or_exit(techniques::print_contests(&monsters));
    }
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
    techniques::all(&mut criterion, &subject);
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
fn lazily<T>(build: impl FnOnce() -> Result<T>) -> impl DerefMut<Target = T> {
    LazyCell::new(|| or_exit(build()))
}

/// A benchmark of a job that times itself.
fn bench<T>(
    group: &mut Group,
    id: String,
    input: &mut impl DerefMut<Target = T>,
    job: impl Fn(&mut T) -> Result<Duration>,
) {
    group.bench_function(id, |bencher| {
        let input = &mut **input;
        bencher.iter_custom(|jobs| (0..jobs).map(|_| or_exit(job(input))).sum());
    });
}

/// A benchmark of a job that says whether its answer was right.
fn kernel<T>(
    group: &mut Group,
    id: String,
    input: &mut impl DerefMut<Target = T>,
    job: impl Fn(&mut T) -> bool,
) {
    bench(group, id, input, |input| {
        let (time, is_right) = timed(|| job(input));
        ensure!(is_right, "the kernel gave a wrong answer");
        Ok(time)
    });
}

fn or_exit<T>(outcome: Result<T>) -> T {
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        std::process::exit(2)
    })
}
