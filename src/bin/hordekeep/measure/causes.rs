//! Where the time went: the worst ticks, the work of each kind, and what more cores could share.

use anyhow::Result;
use hordekeep::{Counters, Simulation};
use indexmap::IndexMap;

use super::result::{KindWork, Outlier, Projection, WorkByKind, WorstTick};
use super::sample::{self, COUNTERS, OUTSIDE, PHASES, Sharing, Times, Work};
use super::stats::{percentiles, ratio};
use crate::{interrupt, limits};

/// The ticks that a result names.
const WORST_TICKS: usize = 5;
/// A counter of the slow phase stands out from this multiple of its median.
const OWN_RISE: f64 = 1.1;
/// Any other counter stands out from this multiple, if it has also risen by [`OTHER_EXCESS`]:
/// small counts double by chance.
const OTHER_RISE: f64 = 2.0;
const OTHER_EXCESS: f64 = 20.0;
/// Half a second of play, which evens out the rhythms of the senses and of the planner.
const COUNTED_TICKS: u32 = 30;

/// The slowest ticks, the slowest first, each with what was unusual about it.
pub fn worst_ticks(first_tick: u32, times: &[Times], work: &[Work]) -> Vec<WorstTick> {
    let median = |values: Vec<f32>| percentiles(&values, [50])[0];
    let usual_times: [f64; PHASES + 1] =
        std::array::from_fn(|part| median(times.iter().map(|tick| tick.parts[part]).collect()));
    let usual_counts: [f64; COUNTERS.len()] = std::array::from_fn(|at| {
        median(work.iter().map(|tick| tick.counters[at] as f32).collect())
    });
    let explain = |tick: usize| {
        let names = sample::phase_names().chain([OUTSIDE]);
        let phase = outliers(names, &times[tick].parts, &usual_times)
            .max_by(|a, b| (a.value - a.median).total_cmp(&(b.value - b.median)))
            .expect("there are phases");
        let counters = outliers(sample::counter_names(), &work[tick].counters, &usual_counts);
        WorstTick {
            tick: first_tick + tick as u32,
            ms: times[tick].total.into(),
            counter: odd_counter(&phase.name, counters),
            phase,
        }
    };
    let mut order: Vec<usize> = (0..times.len()).collect();
    order.sort_by(|a, b| times[*b].total.total_cmp(&times[*a].total));
    order.into_iter().take(WORST_TICKS).map(explain).collect()
}

fn outliers<T: Copy + Into<f64>>(
    names: impl Iterator<Item = &'static str>,
    values: &[T],
    medians: &[f64],
) -> impl Iterator<Item = Outlier> {
    (names.zip(values).zip(medians)).map(|((name, &value), &median)| Outlier {
        name: name.into(),
        value: value.into(),
        median,
    })
}

/// The counter that rose most, with the slow phase's own before all others.
fn odd_counter(slow_phase: &str, counters: impl Iterator<Item = Outlier>) -> Option<Outlier> {
    let risen = counters
        .zip(COUNTERS)
        .filter_map(|(counter, (_, phase, _))| {
            let (is_own, rise) = (
                phase.name() == slow_phase,
                counter.value / counter.median.max(1.0),
            );
            let stands_out = match is_own {
                true => rise >= OWN_RISE,
                false => rise >= OTHER_RISE && counter.value - counter.median >= OTHER_EXCESS,
            };
            stands_out.then_some((is_own, rise, counter))
        });
    let most = risen.max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    most.map(|(.., counter)| counter)
}

/// Steps on for at most `most_ticks`. Counting takes time, so it is kept out of the timed ticks.
pub fn work_by_kind(mut simulation: Simulation, most_ticks: u32) -> Result<Option<WorkByKind>> {
    let world = simulation.world_mut();
    let ticks = (COUNTED_TICKS.min(most_ticks)).min(limits::TICKS - world.tick());
    world.count_work_by_kind(true);
    let mut sums = vec![(0, Counters::default()); world.config().kinds.len()];
    for _ in 0..ticks {
        interrupt::check()?;
        simulation.step()?;
        let by_kind = simulation.world().profile().counters_by_kind();
        (sums.iter_mut().zip(by_kind)).for_each(|((_, sum), counters)| *sum += *counters);
    }
    let world = simulation.world();
    for kind in world.monsters().kinds() {
        sums[kind.index()].0 += 1;
    }
    let mut kinds = IndexMap::new();
    for (kind, (monsters, sum)) in world.config().kinds.iter().zip(sums) {
        let means = COUNTERS.map(|(.., count)| count(&sum) as f64 / f64::from(ticks));
        let per_tick = sample::named(sample::counter_names(), means);
        kinds.insert(kind.name.clone(), KindWork { monsters, per_tick });
    }
    kinds.retain(|_, kind| kind.monsters > 0);
    Ok((ticks > 0).then_some(WorkByKind { ticks, kinds }))
}

/// Amdahl's law, phase by phase. It knows nothing of memory bandwidth or of waking more threads,
/// so it is the best that can be hoped for.
pub fn project(phases: &IndexMap<String, Sharing>, outside_ms: f64) -> Vec<Projection> {
    let tick_on = |cores: u32| {
        let time = |of: &Sharing| of.serial_ms + of.busy_ms / of.tasks.clamp(1.0, cores.into());
        outside_ms + phases.values().map(time).sum::<f64>()
    };
    let projection = |cores| Projection {
        cores,
        tick_ms: tick_on(cores),
        speedup: ratio(tick_on(1), tick_on(cores)),
    };
    [4, 8, 16, 64].map(projection).into()
}
