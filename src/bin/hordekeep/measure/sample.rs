//! What is known about one tick.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::Result;
use hordekeep::internals::inspect;
use hordekeep::{Phase, Simulation, State};

/// The scenario's own phase, which comes before the engine's: bots, scripts, doors and churn.
pub const SCRIPT: &str = "script";
pub const PHASES: usize = 1 + Phase::ALL.len();
pub const STATES: usize = State::ALL.len();
pub const COUNTERS: [&str; 5] = [
    "sight_rays",
    "smell_rays",
    "feeler_rays",
    "crumbs",
    "path_searches",
];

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

pub struct Sample {
    pub tick: u32,
    /// The wall time of the whole step.
    pub total: Duration,
    pub phases: [Duration; PHASES],
    pub counters: [u64; COUNTERS.len()],
    /// The monsters in each state.
    pub states: [usize; STATES],
    pub waiting_for_path: usize,
}

impl Sample {
    /// Steps once. Only the step is timed.
    pub fn take(simulation: &mut Simulation) -> Result<Self> {
        let start = Instant::now();
        simulation.step()?;
        let total = start.elapsed();
        let (world, counters) = (simulation.world(), simulation.world().profile().counters());
        Ok(Self {
            tick: world.tick(),
            total,
            phases: phase_times(simulation),
            counters: [
                counters.sight_rays,
                counters.smell_rays,
                counters.feeler_rays,
                counters.crumbs,
                counters.path_searches,
            ],
            states: inspect::state_counts(world),
            waiting_for_path: world.waiting_for_route(),
        })
    }

    pub fn write_csv_header(out: &mut impl Write) -> io::Result<()> {
        let times = phase_names().map(|name| format!("{name}_ms"));
        let counts = COUNTERS
            .into_iter()
            .chain(["waiting_for_path"])
            .chain(state_names());
        let columns: Vec<String> = times.chain(counts.map(String::from)).collect();
        writeln!(out, "tick,tick_ms,{},repeat", columns.join(","))
    }

    pub fn write_csv_row(&self, repeat: u32, out: &mut impl Write) -> io::Result<()> {
        write!(out, "{}", self.tick)?;
        for time in [&self.total].into_iter().chain(&self.phases) {
            write!(out, ",{:.6}", milliseconds(*time))?;
        }
        let monsters = [self.waiting_for_path].into_iter().chain(self.states);
        for count in self
            .counters
            .into_iter()
            .chain(monsters.map(|count| count as u64))
        {
            write!(out, ",{count}")?;
        }
        writeln!(out, ",{repeat}")
    }
}
