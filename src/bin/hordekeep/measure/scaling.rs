//! How much of each phase threads can share, and what that promises on more cores.

use std::time::Duration;

use hordekeep::{Phase, Simulation};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::record::named;
use super::sample::{PHASES, milliseconds, phase_names};
use super::stats::ratio;

const PROJECTED_CORES: [u32; 4] = [4, 8, 16, 64];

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
    /// Of the last tick, in the order of [`phase_names`].
    pub fn of_phases(simulation: &Simulation) -> [Self; PHASES] {
        let profile = simulation.world().profile();
        let new = |times: [Duration; 3], tasks: usize| {
            let [serial_ms, busy_ms, idle_ms] = times.map(milliseconds);
            Self {
                serial_ms,
                busy_ms,
                idle_ms,
                tasks: tasks as f64,
            }
        };
        std::array::from_fn(
            |index| match index.checked_sub(1).map(|index| Phase::ALL[index]) {
                None => new(
                    [simulation.script_time(), Duration::ZERO, Duration::ZERO],
                    0,
                ),
                Some(phase) => new(
                    [
                        profile.serial_time(phase),
                        profile.busy_time(phase),
                        profile.idle_time(phase),
                    ],
                    profile.tasks(phase),
                ),
            },
        )
    }

    /// Adds `weight` times the other's figures.
    pub fn add(&mut self, other: &Self, weight: f64) {
        self.serial_ms += weight * other.serial_ms;
        self.busy_ms += weight * other.busy_ms;
        self.idle_ms += weight * other.idle_ms;
        self.tasks += weight * other.tasks;
    }

    fn time_on(&self, cores: u32) -> f64 {
        self.serial_ms + self.busy_ms / self.tasks.clamp(1.0, cores.into())
    }
}

/// The mean of each phase, from its sum over some ticks.
pub fn means(sums: &[Sharing; PHASES], ticks: usize) -> IndexMap<String, Sharing> {
    let mean = |sum: &Sharing| {
        let mut mean = Sharing::default();
        mean.add(sum, ratio(1.0, ticks as f64));
        mean
    };
    named(phase_names(), sums.iter().map(mean))
}

/// The mean tick to expect on more cores. It is computed, not measured.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Projection {
    pub cores: u32,
    pub tick_ms: f64,
    /// Over one core.
    pub speedup: f64,
}

/// Amdahl's law, phase by phase. It knows nothing of memory bandwidth or of waking more threads,
/// so it is the best that can be hoped for.
pub fn project(phases: &IndexMap<String, Sharing>, outside_ms: f64) -> Vec<Projection> {
    let tick_on = |cores| {
        outside_ms
            + phases
                .values()
                .map(|phase| phase.time_on(cores))
                .sum::<f64>()
    };
    let projection = |cores| Projection {
        cores,
        tick_ms: tick_on(cores),
        speedup: ratio(tick_on(1), tick_on(cores)),
    };
    PROJECTED_CORES.map(projection).into()
}
