//! The same ticks from the same state, again and again: a horde drifts as its chasers gather, so
//! samples of later and later ticks could not be compared.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use hordekeep::Simulation;

use crate::worlds::{Rung, on};

/// The ticks that follow a state, and the hash that they end in.
#[derive(Clone)]
pub struct Replay {
    start: Simulation,
    ticks: u32,
    hash: u64,
}

impl Replay {
    /// Each copy of `start` steps once untimed, to fill its caches and scratch memory.
    pub fn new(start: Simulation, ticks: u32) -> Result<Self> {
        let mut end = start.clone();
        (0..=ticks).try_for_each(|_| end.step())?;
        let hash = end.world().hash();
        Ok(Self { start, ticks, hash })
    }

    /// The same ticks, which must end in the same hash, run in another way.
    pub fn on(&self, rung: Rung) -> Self {
        let start = on(&self.start, rung);
        Self { start, ..*self }
    }

    /// The mean over the ticks of `cost`, which is given each tick's outcome and wall time.
    pub fn play(&self, cost: impl Fn(&Simulation, Duration) -> Duration) -> Result<Duration> {
        let (mut simulation, mut total) = (self.start.clone(), Duration::ZERO);
        simulation.step()?;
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
