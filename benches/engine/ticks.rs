//! Benchmarks that replay ticks. Each reports the time of one tick, and monsters a second.

use criterion::{Criterion, Throughput};
use hordekeep::Phase;
use hordekeep::internals::bench::{Replay, Rung, warm, warm_in_place_order};
use hordekeep::internals::kernels::Floor;

use crate::subject::{Subject, Workload};
use crate::{Group, bench, group, kernel, lazily};

/// Several rounds of the crumbs, which fall every eighth tick.
const TICKS: u32 = 32;
/// The reference engine takes too long for more.
const LADDER_TICKS: u32 = 8;

/// `tick/SCENARIO/COUNT`, on all cores.
pub fn scenarios(criterion: &mut Criterion, subject: &Subject) {
    let mut group = group(criterion, "tick");
    for (id, Workload { scenario, monsters }) in &subject.ticks {
        let replay = &mut lazily(|| Replay::new(warm(scenario)?, TICKS));
        group.throughput(Throughput::Elements(*monsters));
        bench(&mut group, id.clone(), replay, |it| {
            it.play(Rung::Threads, None)
        });
    }
}

/// `ladder/RUNG`: the same ticks, ending in the same hash, and `ladder/floor`.
pub fn ladder(criterion: &mut Criterion, subject: &Subject) {
    let Workload { scenario, monsters } = &subject.workload;
    let group = &mut group(criterion, "ladder");
    group.throughput(Throughput::Elements(*monsters));
    let replay = &mut lazily(|| Replay::new(warm(scenario)?, LADDER_TICKS));
    for rung in [Rung::Reference, Rung::Scalar, Rung::Simd, Rung::Threads] {
        let id = subject.id(&rung.name());
        bench(group, id, replay, |it| it.play(rung, None));
    }
    let by_place = &mut lazily(|| Replay::new(warm_in_place_order(scenario)?, LADDER_TICKS));
    let id = subject.id("reference_by_place");
    bench(group, id, by_place, |it| it.play(Rung::Reference, None));
    let floor = &mut lazily(|| Ok(Floor::new(*monsters as usize)));
    kernel(group, subject.id("floor"), floor, Floor::sweep);
}

/// `phase/NAME`, for every phase.
pub fn phases(criterion: &mut Criterion, subject: &Subject) {
    let named = Phase::ALL.iter().map(|&it| (subject.id(it.name()), it));
    time_phases(&mut group(criterion, "phase"), &subject.workload, named);
}

/// Times each phase on one thread, by its own timer. The other phases run untimed, so that it meets
/// the input and the caches that it meets in a real tick.
pub fn time_phases(
    group: &mut Group,
    workload: &Workload,
    phases: impl IntoIterator<Item = (String, Phase)>,
) {
    let replay = &mut lazily(|| Replay::new(warm(&workload.scenario)?, TICKS));
    group.throughput(Throughput::Elements(workload.monsters));
    for (id, phase) in phases {
        bench(group, id, replay, |it| it.play(Rung::Simd, Some(phase)));
    }
}
