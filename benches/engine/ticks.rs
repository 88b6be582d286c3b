//! Benchmarks that replay ticks. Each reports the time of one tick, and monsters a second.

use std::time::Duration;

use anyhow::Result;
use criterion::{Bencher, Criterion, Throughput};
use hordekeep::internals::kernels::Floor;
use hordekeep::{Phase, Simulation};

use crate::replay::Replay;
use crate::subject::{Subject, Workload};
use crate::worlds::{REFERENCE_BY_PLACE, Rung, warm, warm_in_place_order};
use crate::{Group, group, lazily};

/// Several rounds of the crumbs, which fall every eighth tick.
const TICKS: u32 = 32;
/// The reference engine takes too long for more.
const LADDER_TICKS: u32 = 8;

/// `tick/SCENARIO/COUNT`, on all cores.
pub fn scenarios(criterion: &mut Criterion, subject: &Subject) {
    let mut group = group(criterion, "tick");
    for (id, Workload { scenario, monsters }) in &subject.ticks {
        let replay = lazily(|| Replay::new(warm(scenario)?, TICKS));
        group.throughput(Throughput::Elements(*monsters));
        group.bench_function(id, |bencher| time_tick(bencher, &replay));
    }
}

/// `ladder/RUNG`: the same ticks, ending in the same hash, and `ladder/floor`.
pub fn ladder(criterion: &mut Criterion, subject: &Subject) {
    let Workload { scenario, monsters } = &subject.workload;
    let mut group = group(criterion, "ladder");
    group.throughput(Throughput::Elements(*monsters));
    let warmed = lazily(|| Replay::new(warm(scenario)?, LADDER_TICKS));
    for rung in [Rung::Reference, Rung::Scalar, Rung::Simd, Rung::Threads] {
        let replay = lazily(|| Ok(warmed.on(rung)));
        group.bench_function(subject.id(rung.name()), |bencher| {
            time_tick(bencher, &replay)
        });
    }
    let by_place = lazily(|| {
        Ok(Replay::new(warm_in_place_order(scenario)?, LADDER_TICKS)?.on(Rung::Reference))
    });
    group.bench_function(subject.id(REFERENCE_BY_PLACE), |bencher| {
        time_tick(bencher, &by_place);
    });
    let mut floor = lazily(|| Ok(Floor::new(*monsters as usize)));
    group.bench_function(subject.id("floor"), |bencher| {
        let floor = &mut *floor;
        bencher.iter(|| assert!(floor.sweep()));
    });
}

/// `phase/NAME`: one phase on one thread, by its own timer. The other phases run untimed, so that
/// it meets the input and the caches that it meets in a real tick.
pub fn phases(criterion: &mut Criterion, subject: &Subject) {
    let mut group = group(criterion, "phase");
    group.throughput(Throughput::Elements(subject.workload.monsters));
    let replay = lazily(|| on_one_thread(&subject.workload));
    for &phase in Phase::ALL {
        let id = subject.id(phase.name());
        group.bench_function(id, |bencher| time_phase(bencher, &replay, phase));
    }
}

/// A phase that is all one kernel, in a workload that loads it.
pub fn kernel_phase(group: &mut Group, id: String, workload: &Workload, phase: Phase) {
    let replay = lazily(|| on_one_thread(workload));
    group.throughput(Throughput::Elements(workload.monsters));
    group.bench_function(id, |bencher| time_phase(bencher, &replay, phase));
}

fn on_one_thread(workload: &Workload) -> Result<Replay> {
    Ok(Replay::new(warm(&workload.scenario)?, TICKS)?.on(Rung::Simd))
}

fn time_tick(bencher: &mut Bencher, replay: &Replay) {
    time(bencher, replay, |_, wall| wall);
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
