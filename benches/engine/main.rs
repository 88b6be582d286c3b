//! `cargo bench`: whole ticks, the ladder, phases and kernels. `docs/benchmarking.md` is its manual.

mod kernels;
#[cfg(unix)]
mod profiler;
#[path = "../shared/queries.rs"]
mod queries;
#[path = "../shared/replay.rs"]
mod replay;
mod ticks;

use std::time::Duration;

use criterion::Criterion;

fn main() {
    let counts = ticks::counts().unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        std::process::exit(2)
    });
    let criterion = Criterion::default()
        .warm_up_time(Duration::from_secs(1))
        .measurement_time(Duration::from_secs(4))
        .sample_size(10);
    #[cfg(unix)]
    let criterion = criterion.with_profiler(profiler::Flamegraphs);
    let mut criterion = criterion.configure_from_args();
    ticks::scenarios(&mut criterion, &counts);
    ticks::ladder(&mut criterion);
    ticks::phases(&mut criterion);
    kernels::all(&mut criterion);
    criterion.final_summary();
}

/// Builds a benchmark's input on first use, so that one which is filtered out costs nothing.
fn lazily<T>(
    build: impl FnOnce() -> anyhow::Result<T>,
) -> std::cell::LazyCell<T, impl FnOnce() -> T> {
    std::cell::LazyCell::new(|| {
        let input = build().expect("the benchmark's set-up failed");
        #[cfg(unix)]
        profiler::forget_samples();
        input
    })
}
