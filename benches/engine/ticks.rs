//! Benchmarks that replay ticks. Each reports the time of one tick, and monsters a second.

use std::env::{self, VarError};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use criterion::measurement::WallTime;
use criterion::{Bencher, BenchmarkGroup, Criterion, SamplingMode, Throughput};
use hordekeep::internals::kernels::Floor;
use hordekeep::internals::stated_monsters as monsters;
use hordekeep::{Phase, Scenario, Simulation};

use crate::lazily;
use crate::replay::{RUNGS, Replay};

const COUNTS_VARIABLE: &str = "HORDEKEEP_BENCH_COUNTS";
/// Several rounds of the crumbs, which fall every eighth tick.
const TICKS: u32 = 32;
/// The reference engine takes too long for more.
const LADDER_TICKS: u32 = 8;

/// `horde` at each count that is asked for, with the count as it was written.
pub fn counts() -> Result<Vec<(String, Scenario)>> {
    let list = match env::var(COUNTS_VARIABLE) {
        Err(VarError::NotPresent) => "1k,10k,100k".into(),
        list => list.context(COUNTS_VARIABLE)?,
    };
    let mut counts: Vec<(String, Scenario)> = Vec::new();
    for count in list.split(',').map(str::trim) {
        let advice = || format!("{COUNTS_VARIABLE}={list}: list distinct counts, as in 500,10k,1m");
        let scenario = horde()
            .with([("crowd.monsters", count)])
            .with_context(advice)?;
        let is_new = counts.iter().all(|(known, _)| known != count);
        ensure!(is_new && monsters(&scenario) > 0, advice());
        counts.push((count.into(), scenario));
    }
    Ok(counts)
}

/// `tick/SCENARIO/COUNT`, on all cores.
pub fn scenarios(criterion: &mut Criterion, counts: &[(String, Scenario)]) {
    let mut group = group(criterion, "tick");
    let mut bench = |count: &str, scenario: &Scenario| {
        let replay = lazily(|| Replay::new(scenario, TICKS));
        group.throughput(Throughput::Elements(monsters(scenario)));
        group.bench_function(format!("{}/{count}", scenario.name()), |bencher| {
            time(bencher, &replay, |_, wall| wall);
        });
    };
    for (count, scenario) in counts {
        bench(count, scenario);
    }
    for (name, _) in Scenario::built_in_files().filter(|(name, _)| *name != "horde") {
        let scenario = Scenario::built_in(name).expect("it is listed");
        match monsters(&scenario) {
            count if count.is_multiple_of(1_000) => {
                bench(&format!("{}k", count / 1_000), &scenario)
            }
            count => bench(&count.to_string(), &scenario),
        }
    }
}

/// `ladder/RUNG`: the same ticks of `horde`, ending in the same hash, and `ladder/floor`.
pub fn ladder(criterion: &mut Criterion) {
    let (mut group, monsters) = (group(criterion, "ladder"), monsters(&horde()));
    group.throughput(Throughput::Elements(monsters));
    let warmed = lazily(|| Replay::new(&horde(), LADDER_TICKS));
    for rung in RUNGS {
        let replay = lazily(|| Ok(warmed.on(rung)));
        group.bench_function(rung, |bencher| time(bencher, &replay, |_, wall| wall));
    }
    let mut floor = Floor::new(monsters as usize);
    group.bench_function("floor", |bencher| bencher.iter(|| assert!(floor.sweep())));
}

/// `phase/NAME`: one phase of `horde` on one thread, by its own timer. The other phases run
/// untimed, so that it meets the input and the caches that it meets in a real tick.
pub fn phases(criterion: &mut Criterion) {
    let mut group = group(criterion, "phase");
    group.throughput(Throughput::Elements(monsters(&horde())));
    let replay = lazily(|| Ok(Replay::new(&horde(), TICKS)?.on("simd")));
    for &phase in Phase::ALL {
        group.bench_function(phase.name(), |bencher| time_phase(bencher, &replay, phase));
    }
}

/// `NAME`: a phase that is all one kernel, in the scenario that loads it most.
pub fn kernel_phase(
    group: &mut BenchmarkGroup<WallTime>,
    name: &str,
    scenario: &str,
    phase: Phase,
) {
    let scenario = Scenario::built_in(scenario).expect("it is built in");
    let replay = lazily(|| Ok(Replay::new(&scenario, TICKS)?.on("simd")));
    group.throughput(Throughput::Elements(monsters(&scenario)));
    group.bench_function(name, |bencher| time_phase(bencher, &replay, phase));
}

/// Iterations are long, so every sample has the same number of them.
pub fn group<'a>(criterion: &'a mut Criterion, name: &str) -> BenchmarkGroup<'a, WallTime> {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat);
    group
}

fn time_phase(bencher: &mut Bencher, replay: &Replay, phase: Phase) {
    time(bencher, replay, |simulation, _| {
        simulation.world().profile().time(phase)
    });
}

fn time(bencher: &mut Bencher, replay: &Replay, cost: impl Fn(&Simulation, Duration) -> Duration) {
    let play = |_| replay.play(&cost).expect("a replay went wrong");
    bencher.iter_custom(|replays| (0..replays).map(play).sum());
}

fn horde() -> Scenario {
    Scenario::built_in("horde").expect("it is built in")
}
