//! What is known about one tick.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::Result;
use hordekeep::{Counters, Phase, Simulation, State};

use super::scaling::Sharing;
use super::{csv, machine};

/// The scenario's own phase, which comes before the engine's: bots, scripts, doors and churn.
pub const SCRIPT: &str = "script";
/// What reports call the time of a tick that belongs to no phase.
pub const OUTSIDE: &str = "outside";
pub const PHASES: usize = 1 + Phase::ALL.len();
pub const STATES: usize = State::ALL.len();
pub const COUNTERS: [&str; 7] = [
    "sight_rays",
    "smell_rays",
    "feeler_rays",
    "crumbs",
    "path_searches",
    "decisions",
    "field_tiles",
];
/// The counters and the states that stand before `repeat` in a CSV file. Columns never move, so the
/// others follow it.
const EARLY_COUNTERS: usize = 5;
const EARLY_STATES: usize = 10;

/// In the order of [`COUNTERS`].
pub fn counts(counters: &Counters) -> [u64; COUNTERS.len()] {
    [
        counters.sight_rays,
        counters.smell_rays,
        counters.feeler_rays,
        counters.crumbs,
        counters.path_searches,
        counters.decisions,
        counters.field_tiles,
    ]
}

pub fn phase_names() -> impl Iterator<Item = &'static str> {
    [SCRIPT]
        .into_iter()
        .chain(Phase::ALL.iter().map(|phase| phase.name()))
}

/// Of the last tick, in the order of [`phase_names`].
pub fn phase_times(simulation: &Simulation) -> [Duration; PHASES] {
    std::array::from_fn(|index| match index.checked_sub(1) {
        None => simulation.script_time(),
        Some(index) => simulation.world().profile().time(Phase::ALL[index]),
    })
}

pub fn state_names() -> impl Iterator<Item = &'static str> {
    State::ALL.iter().map(|state| state.name())
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

#[derive(Default)]
pub struct Sample {
    pub tick: u32,
    /// The wall time of the whole step.
    pub total: Duration,
    pub phases: [Duration; PHASES],
    pub sharing: [Sharing; PHASES],
    pub counters: [u64; COUNTERS.len()],
    /// The monsters in each state.
    pub states: [usize; STATES],
    pub waiting_for_path: usize,
    /// How often another program took the CPU during the step.
    pub context_switches: u64,
}

impl Sample {
    /// Steps once. Only the step is timed.
    pub fn take(simulation: &mut Simulation) -> Result<Self> {
        let preemptions = machine::preemptions();
        let start = Instant::now();
        simulation.step()?;
        let total = start.elapsed();
        let context_switches = machine::preemptions() - preemptions;
        let (world, counters) = (simulation.world(), simulation.world().profile().counters());
        let mut states = [0; STATES];
        for (state, count) in world.state_counts() {
            states[state as usize] = count;
        }
        Ok(Self {
            tick: world.tick(),
            total,
            phases: phase_times(simulation),
            sharing: Sharing::of_phases(simulation),
            counters: counts(counters),
            states,
            waiting_for_path: world.waiting_for_route(),
            context_switches,
        })
    }

    /// The time that belongs to no phase, such as waking the threads and ending the tick.
    pub fn outside(&self) -> Duration {
        self.total.saturating_sub(self.phases.iter().sum())
    }

    pub fn write_csv_header(out: &mut impl Write) -> io::Result<()> {
        let times = phase_names().map(|name| format!("{name}_ms"));
        let (early, late) = COUNTERS.split_at(EARLY_COUNTERS);
        let counts = (early.iter().copied())
            .chain(["waiting_for_path"])
            .chain(state_names().take(EARLY_STATES))
            .chain(["repeat"])
            .chain(late.iter().copied())
            .chain(state_names().skip(EARLY_STATES));
        let columns: Vec<String> = times.chain(counts.map(String::from)).collect();
        let columns = columns.join(",");
        writeln!(
            out,
            "tick,tick_ms,{columns},{OUTSIDE}_ms,context_switches,map_file"
        )
    }

    pub fn write_csv_row(
        &self,
        repeat: u32,
        map_file: Option<&str>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        write!(out, "{}", self.tick)?;
        for time in [&self.total].into_iter().chain(&self.phases) {
            write!(out, ",{:.6}", milliseconds(*time))?;
        }
        let (early, late) = self.counters.split_at(EARLY_COUNTERS);
        let states = self.states.iter().map(|&count| count as u64);
        let counts = (early.iter().copied())
            .chain([self.waiting_for_path as u64])
            .chain(states.clone().take(EARLY_STATES))
            .chain([repeat.into()])
            .chain(late.iter().copied())
            .chain(states.skip(EARLY_STATES));
        for count in counts {
            write!(out, ",{count}")?;
        }
        let (outside, map_file) = (
            milliseconds(self.outside()),
            csv::text(map_file.unwrap_or("")),
        );
        writeln!(out, ",{outside:.6},{},{map_file}", self.context_switches)
    }
}
