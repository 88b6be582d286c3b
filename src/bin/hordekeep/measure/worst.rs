//! The slowest ticks of a run, and what was unusual about each.

use serde::{Deserialize, Serialize};

use super::record::{Recording, Times};
use super::sample::{COUNTERS, OUTSIDE, PHASES, phase_names};
use super::stats::median;

/// The ticks that a result names.
const WORST_TICKS: usize = 5;
/// A counter of the slow phase stands out from this multiple of its median.
const OWN_RISE: f64 = 1.1;
/// Any other counter does from this one, if it has risen by more than small counts do by chance.
const OTHER_RISE: f64 = 2.0;
const OTHER_EXCESS: f64 = 20.0;
/// The phase whose work each of [`COUNTERS`] counts.
const COUNTED_PHASES: [&str; COUNTERS.len()] =
    ["sight", "smell", "steer", "smell", "plan", "decide", "plan"];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WorstTick {
    pub tick: u32,
    /// The least of its times.
    pub ms: f64,
    /// The phase that was the most milliseconds above its median.
    pub phase: Outlier,
    /// None if the tick did the usual amount of work.
    pub counter: Option<Outlier>,
}

/// A figure of one tick, beside the median of all ticks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outlier {
    pub name: String,
    pub value: f64,
    pub median: f64,
}

impl Outlier {
    fn new(name: &str, value: f32, median: f64) -> Self {
        let (name, value) = (name.into(), value.into());
        Self {
            name,
            value,
            median,
        }
    }

    fn excess(&self) -> f64 {
        self.value - self.median
    }

    fn rise(&self) -> f64 {
        self.value / self.median.max(1.0)
    }
}

/// The slowest ticks by their steady times, the slowest first.
pub fn worst_ticks(recording: &Recording) -> Vec<WorstTick> {
    let (times, work) = (recording.steady(), recording.work());
    let part = |tick: &Times, part: usize| *tick.phases.get(part).unwrap_or(&tick.outside);
    let usual_times: [f64; PHASES + 1] =
        std::array::from_fn(|index| median(times.iter().map(|tick| part(tick, index))));
    let usual_counts: [f64; COUNTERS.len()] =
        std::array::from_fn(|index| median(work.iter().map(|tick| tick.counters[index] as f32)));
    let explain = |tick: usize| {
        let names = phase_names().chain([OUTSIDE]).enumerate();
        let phase = names
            .map(|(index, name)| Outlier::new(name, part(&times[tick], index), usual_times[index]))
            .max_by(|a, b| a.excess().total_cmp(&b.excess()))
            .expect("there are phases");
        WorstTick {
            tick: recording.first_tick() + tick as u32,
            ms: times[tick].total.into(),
            counter: odd_counter(&phase.name, &work[tick].counters, &usual_counts),
            phase,
        }
    };
    let mut order: Vec<usize> = (0..times.len()).collect();
    order.sort_by(|a, b| times[*b].total.total_cmp(&times[*a].total));
    order.into_iter().take(WORST_TICKS).map(explain).collect()
}

/// The counter that rose most, with the slow phase's own before all others.
fn odd_counter(phase: &str, counts: &[u32], usual: &[f64]) -> Option<Outlier> {
    let risen = (0..COUNTERS.len()).filter_map(|index| {
        let counter = Outlier::new(COUNTERS[index], counts[index] as f32, usual[index]);
        let is_own = COUNTED_PHASES[index] == phase;
        let stands_out = match is_own {
            true => counter.rise() >= OWN_RISE,
            false => counter.rise() >= OTHER_RISE && counter.excess() >= OTHER_EXCESS,
        };
        stands_out.then_some((is_own, counter))
    });
    let most = risen.max_by(|a, b| a.0.cmp(&b.0).then(a.1.rise().total_cmp(&b.1.rise())));
    most.map(|(_, counter)| counter)
}
