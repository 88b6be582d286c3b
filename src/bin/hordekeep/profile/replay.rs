//! Plays the same ticks again and again under the profiler.

use std::time::{Duration, Instant};

use anyhow::Result;
use hordekeep::Simulation;
use hordekeep::internals::bench::flame::{Flame, WAITING, sampler};
use hordekeep::internals::bench::timed_step;

use crate::interrupt;
use crate::measure::machine::Setting;
use crate::measure::progress;
use crate::measure::record::Recording;
use crate::measure::sample::{PHASES, Sample, phase_names, phase_times};
use crate::measure::stats::ratio;

pub const TIMING_RUNS: u32 = 3;

/// Some ticks in a row, ready to be played.
pub struct Excerpt {
    start: Simulation,
    /// A copy has no scratch memory and is not in the cache, so it plays the tick before too.
    lead_in: u32,
    pub ticks: u32,
}

impl Excerpt {
    /// The `ticks` that follow tick `after`. The simulation must be short of that tick, or at tick 0.
    pub fn new(mut simulation: Simulation, after: u32, ticks: u32) -> Result<Self> {
        let lead_in = after.min(1);
        let to_go = after - lead_in - simulation.world().tick();
        let bar = progress::bar("profile".into(), to_go.into()).with_message("warming up");
        for _ in 0..to_go {
            interrupt::check()?;
            simulation.step()?;
            bar.inc(1);
        }
        Ok(Self {
            start: simulation,
            lead_in,
            ticks,
        })
    }

    /// One of its ticks alone.
    pub fn only(self, tick: u32) -> Result<Self> {
        Self::new(self.start, tick - 1, 1)
    }

    /// A simulation whose next tick is the first.
    pub fn rewind(&self) -> Result<Simulation> {
        let mut simulation = self.start.clone();
        (0..self.lead_in).try_for_each(|_| simulation.step())?;
        Ok(simulation)
    }

    /// Times its ticks often enough for their steady times to leave out the machine's hiccups.
    pub fn time(&self) -> Result<Recording> {
        let length = u64::from(TIMING_RUNS) * u64::from(self.ticks);
        let bar = progress::bar("profile".into(), length).with_message("timing");
        let mut recording = Recording::default();
        for _ in 0..TIMING_RUNS {
            let mut simulation = self.rewind()?;
            for _ in 0..self.ticks {
                interrupt::check()?;
                recording.add(&Sample::take(&mut simulation)?);
                bar.inc(1);
            }
        }
        Ok(recording)
    }
}

/// A replay ends when either is reached.
#[derive(Clone, Copy)]
pub struct Length {
    pub in_all: Duration,
    pub in_ticks: Duration,
}

/// What the timers said while the profiler sampled.
#[derive(Default)]
pub struct Timers {
    pub ticks: u64,
    total: Duration,
    phases: [Duration; PHASES],
}

/// Profiles the excerpt again and again. Running on instead would change the workload, which drifts
/// as chasers gather.
pub fn sample(excerpt: &Excerpt, length: Length) -> Result<(Flame, Timers)> {
    const STEPS: u64 = 1_000;
    let bar = progress::bar("profile".into(), STEPS).with_message("sampling");
    sampler::start(Setting::of(excerpt.start.world().execution()).threads as usize)?;
    let (start, mut timers) = (Instant::now(), Timers::default());
    loop {
        let mut simulation = excerpt.rewind()?;
        for _ in 0..excerpt.ticks {
            interrupt::check()?;
            timers.add(timed_step(&mut simulation)?, &simulation);
            let done = (start.elapsed().div_duration_f64(length.in_all))
                .max(timers.total.div_duration_f64(length.in_ticks));
            if done >= 1.0 {
                return Ok((sampler::stop()?, timers));
            }
            bar.set_position((done * STEPS as f64) as u64);
        }
    }
}

impl Timers {
    fn add(&mut self, total: Duration, simulation: &Simulation) {
        self.ticks += 1;
        self.total += total;
        for (sum, time) in self.phases.iter_mut().zip(phase_times(simulation)) {
            *sum += time;
        }
    }

    /// Each phase's share by the profiler and by the timers. On one thread they should agree.
    pub fn beside(&self, flame: &Flame) -> String {
        let working = flame.samples() - flame.samples_in(WAITING);
        let rows = phase_names().zip(self.phases);
        let rows = rows.map(|(name, time)| (name, flame.samples_in(name), time));
        let mut rows: Vec<_> = rows.collect();
        rows.push((
            "(no phase)",
            working - rows.iter().map(|row| row.1).sum::<u64>(),
            self.total.saturating_sub(self.phases.iter().sum()),
        ));
        let mut table = format!("{:<10}{:>10}{:>10}\n", "phase", "samples", "timers");
        for (name, samples, time) in rows {
            let sampled = 100.0 * ratio(samples as f64, working as f64);
            let timed = 100.0 * ratio(time.as_secs_f64(), self.total.as_secs_f64());
            table += &format!("{name:<10}{sampled:>9.1}%{timed:>9.1}%\n");
        }
        table
    }
}
