//! The same ticks from the same state, again and again: a horde drifts as its chasers gather, so
//! samples of later and later ticks could not be compared.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use hordekeep::{Engine, Execution, Scenario, Simulation, Threads};

/// The steps from plain code to the whole engine. Each adds one thing to the last.
pub const RUNGS: [&str; 4] = ["reference", "scalar", "simd", "threads"];

/// How one of [`RUNGS`] runs.
pub fn execution(rung: &str) -> Execution {
    let mut execution = Execution::default();
    execution.simd = matches!(rung, "simd" | "threads");
    if rung != "threads" {
        execution.threads = Threads::One;
    }
    if rung == "reference" {
        execution.engine = Engine::Reference;
    }
    execution
}

/// The first ticks after a scenario's warm-up, and the hash that they end in.
#[derive(Clone)]
pub struct Replay {
    pub start: Simulation,
    /// The last tick of the warm-up is left to each copy, to fill its caches and scratch memory.
    lead_in: u32,
    pub ticks: u32,
    pub hash: u64,
}

impl Replay {
    pub fn new(scenario: &Scenario, ticks: u32) -> Result<Self> {
        let lead_in = scenario.warmup().min(1);
        let mut start = Simulation::new(scenario, Execution::default())?;
        (lead_in..scenario.warmup()).try_for_each(|_| start.step())?;
        let mut end = start.clone();
        (0..lead_in + ticks).try_for_each(|_| end.step())?;
        Ok(Self {
            start,
            lead_in,
            ticks,
            hash: end.world().hash(),
        })
    }

    pub fn on(&self, rung: &str) -> Self {
        let mut replay = self.clone();
        replay.start.world_mut().set_execution(execution(rung));
        replay
    }

    /// The mean over the ticks of `cost`, which is given each tick's outcome and wall time.
    pub fn play(&self, cost: impl Fn(&Simulation, Duration) -> Duration) -> Result<Duration> {
        let (mut simulation, mut total) = (self.start.clone(), Duration::ZERO);
        (0..self.lead_in).try_for_each(|_| simulation.step())?;
        for _ in 0..self.ticks {
            let start = Instant::now();
            simulation.step()?;
            total += cost(&simulation, start.elapsed());
        }
        let hash = simulation.world().hash();
        ensure!(
            hash == self.hash,
            "the replay ended in hash {hash:016x}, not {:016x}",
            self.hash
        );
        Ok(total / self.ticks)
    }
}
