//! What is known about one tick.

use std::time::{Duration, Instant};

use anyhow::Result;
use hordekeep::{Counters, Phase, Simulation, State};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::machine::{self, CpuTime};

/// The scenario's own phase, which comes before the engine's: bots, scripts, doors and churn.
pub const SCRIPT: &str = "script";
/// What reports call the time of a tick that belongs to no phase.
pub const OUTSIDE: &str = "outside";
pub const PHASES: usize = 1 + Phase::ALL.len();
pub const STATES: usize = State::ALL.len();

/// A counter's name, the phase whose work it counts, and its value.
type Counter = (&'static str, Phase, fn(&Counters) -> u64);

pub const COUNTERS: [Counter; 9] = [
    ("sight_candidates", Phase::Sight, |of| of.sight_candidates),
    ("sight_rays", Phase::Sight, |of| of.sight_rays),
    ("smell_rays", Phase::Smell, |of| of.smell_rays),
    ("crumbs", Phase::Smell, |of| of.crumbs),
    ("decisions", Phase::Decide, |of| of.decisions),
    ("separation_pairs", Phase::Separate, |of| {
        of.separation_pairs
    }),
    ("feeler_rays", Phase::Steer, |of| of.feeler_rays),
    ("path_searches", Phase::Plan, |of| of.path_searches),
    ("field_tiles", Phase::Plan, |of| of.field_tiles),
];

pub fn counter_names() -> impl Iterator<Item = &'static str> {
    COUNTERS.iter().map(|(name, ..)| *name)
}

pub fn phase_names() -> impl Iterator<Item = &'static str> {
    std::iter::once(SCRIPT).chain(Phase::ALL.iter().map(|phase| phase.name()))
}

pub fn state_names() -> impl Iterator<Item = &'static str> {
    State::ALL.iter().map(|state| state.name())
}

pub fn named<T>(
    names: impl IntoIterator<Item = &'static str>,
    values: impl IntoIterator<Item = T>,
) -> IndexMap<String, T> {
    names.into_iter().map(String::from).zip(values).collect()
}

/// Of the last tick, in the order of [`phase_names`].
pub fn phase_times(simulation: &Simulation) -> [Duration; PHASES] {
    std::array::from_fn(|index| match index.checked_sub(1) {
        None => simulation.script_time(),
        Some(index) => simulation.world().profile().time(Phase::ALL[index]),
    })
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

/// How one phase used its threads.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Sharing {
    /// Wall time that more threads cannot shorten.
    pub serial_ms: f64,
    /// The shared work, summed over the workers.
    pub busy_ms: f64,
    /// Waiting for the others to finish it, summed over the workers.
    pub idle_ms: f64,
    /// The pieces that the work was cut into, and so the most cores that it can use.
    pub tasks: f64,
}

impl Sharing {
    /// Adds `weight` times the other's figures.
    pub fn add(mut self, other: &Self, weight: f64) -> Self {
        self.serial_ms += weight * other.serial_ms;
        self.busy_ms += weight * other.busy_ms;
        self.idle_ms += weight * other.idle_ms;
        self.tasks += weight * other.tasks;
        self
    }
}

#[derive(Default)]
pub struct Sample {
    pub tick: u32,
    /// The wall time of the whole step, in milliseconds.
    pub ms: f64,
    /// In the order of [`phase_names`], as is `sharing`.
    pub phase_ms: [f64; PHASES],
    pub sharing: [Sharing; PHASES],
    pub counters: [u64; COUNTERS.len()],
    /// The monsters in each state.
    pub states: [usize; STATES],
    pub waiting_for_path: usize,
    pub cpu: CpuTime,
    /// The involuntary ones.
    pub context_switches: u64,
}

impl Sample {
    /// Steps once. Only the step is timed.
    pub fn take(simulation: &mut Simulation) -> Result<Self> {
        let (cpu_before, _) = machine::usage_since_last_call();
        let start = Instant::now();
        simulation.step()?;
        let ms = milliseconds(start.elapsed());
        let mut sample = Self {
            ms,
            ..Self::default()
        };
        (sample.cpu.received, sample.context_switches) = machine::usage_since_last_call();
        sample.read(simulation);
        let working = sample
            .sharing
            .iter()
            .map(|phase| phase.serial_ms + phase.busy_ms);
        sample.cpu.wanted = working.sum::<f64>() + sample.outside_ms();
        // The system counts a worker's time only when it goes to sleep, which is between two steps.
        if sample.sharing.iter().any(|phase| phase.idle_ms > 0.0) {
            sample.cpu.received += cpu_before;
        }
        Ok(sample)
    }

    fn read(&mut self, simulation: &Simulation) {
        let (world, profile) = (simulation.world(), simulation.world().profile());
        (self.tick, self.waiting_for_path) = (world.tick(), world.waiting_for_route());
        self.phase_ms = phase_times(simulation).map(milliseconds);
        self.counters = COUNTERS.map(|(.., count)| count(profile.counters()));
        for (state, count) in world.state_counts() {
            self.states[state as usize] = count;
        }
        self.sharing[0].serial_ms = self.phase_ms[0];
        for (sharing, &phase) in self.sharing[1..].iter_mut().zip(Phase::ALL) {
            sharing.serial_ms = milliseconds(profile.serial_time(phase));
            sharing.busy_ms = milliseconds(profile.busy_time(phase));
            sharing.idle_ms = milliseconds(profile.idle_time(phase));
            sharing.tasks = profile.tasks(phase) as f64;
        }
    }

    /// The time that belongs to no phase, such as waking the threads and ending the tick.
    pub fn outside_ms(&self) -> f64 {
        (self.ms - self.phase_ms.iter().sum::<f64>()).max(0.0)
    }
}

/// What a recording keeps of a tick's times, in milliseconds.
#[derive(Clone, Copy, Debug)]
pub struct Times {
    pub total: f32,
    /// Each of [`phase_names`], and then the time outside them.
    pub parts: [f32; PHASES + 1],
}

/// What a recording keeps of a tick's work, which is the same in every repeat.
#[derive(Clone, Copy, Debug)]
pub struct Work {
    pub counters: [u32; COUNTERS.len()],
    pub states: [u32; STATES],
}
