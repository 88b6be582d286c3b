//! Steps a simulation for a measurement, and describes it for the result.

use std::time::{Duration, Instant};

use anyhow::Result;
use hordekeep::{Execution, Scenario, Simulation};
use indicatif::ProgressBar;

use super::machine::{self, Machine, Setting};
use super::record::Recording;
use super::result::{Build, FORMAT, FORMAT_VERSION, MapSize, RunResult, Wait};
use super::sample::{Sample, milliseconds};
use super::stats::ratio;
use crate::{Failed, interrupt, output};

/// A simulation under measurement.
#[derive(Clone)]
pub struct Subject {
    pub simulation: Simulation,
    pub map_file: Option<String>,
    setup: Duration,
    warmup: u32,
    /// Whether the invariants are verified after every tick.
    check: bool,
}

impl Subject {
    /// Sets a scenario up, and remembers its map file for the result.
    pub fn new(scenario: &Scenario, execution: &Execution, check: bool) -> Result<Self> {
        let subject = Self::set_up(|| Ok(Simulation::new(scenario, execution.clone())?), check)?;
        Ok(Self {
            map_file: scenario.map_file().map(|path| path.display().to_string()),
            ..subject
        })
    }

    /// Times the set-up.
    pub fn set_up(build: impl FnOnce() -> Result<Simulation>, check: bool) -> Result<Self> {
        let start = Instant::now();
        let subject = Self {
            simulation: build()?,
            map_file: None,
            setup: start.elapsed(),
            warmup: 0,
            check,
        };
        interrupt::check()?;
        Ok(subject)
    }

    pub fn tell_remarks(&self) {
        output::tell_remarks(self.simulation.notes(), self.simulation.warnings());
    }

    /// Steps untimed ticks, and shows each to `watch`.
    pub fn warm_up(
        &mut self,
        ticks: u32,
        bar: &ProgressBar,
        mut watch: impl FnMut(&Simulation) -> Result<()>,
    ) -> Result<()> {
        bar.set_message("warming up");
        for _ in 0..ticks {
            self.step()?;
            self.warmup += 1;
            watch(&self.simulation)?;
            self.verify()?;
            bar.inc(1);
        }
        bar.set_message("measuring");
        Ok(())
    }

    /// Records a tick, and then more for as long as `goes_on`, given the number so far, says.
    pub fn record_while(
        &mut self,
        recording: &mut Recording,
        mut goes_on: impl FnMut(usize) -> bool,
    ) -> Result<()> {
        loop {
            recording.add(&self.step()?);
            self.verify()?;
            if !goes_on(recording.ticks()) {
                return Ok(());
            }
        }
    }

    pub fn step(&mut self) -> Result<Sample> {
        interrupt::check()?;
        Sample::take(&mut self.simulation)
    }

    /// Fails if the invariants are to be checked, and one is broken.
    pub fn verify(&self) -> Result<(), Failed> {
        let world = self.simulation.world();
        let outcome = if self.check { world.check() } else { Ok(()) };
        outcome.map_err(|error| Failed(format!("the check after tick {}: {error}", world.tick())))
    }

    /// Fails unless this repeat has ended in the state that the first did.
    pub fn require_hash(&self, first: &str, repeat: u32) -> Result<(), Failed> {
        if self.hash() != first {
            return Err(Failed(format!(
                "repeat {repeat} ended in another state than the first"
            )));
        }
        Ok(())
    }

    fn hash(&self) -> String {
        format!("{:016x}", self.simulation.world().hash())
    }

    /// What a result says of the world as it is now. [`Recording::sum_up`] adds the timings.
    pub fn describe(&self) -> RunResult {
        let world = self.simulation.world();
        let [width, height] = world.map_size().map(|side| side as u64);
        let (setting, monsters) = (Setting::of(world.execution()), world.monster_count());
        RunResult {
            format: FORMAT.into(),
            format_version: FORMAT_VERSION,
            scenario: self.simulation.scenario_name().into(),
            seed: world.config().seed,
            monsters: monsters as u64,
            players: world.player_count() as u64,
            warmup: self.warmup,
            first_tick: world.tick(),
            engine: setting.engine.into(),
            simd: setting.simd.into(),
            threads: setting.threads,
            map: MapSize {
                file: self.map_file.clone(),
                width,
                height,
                floor_tiles: world.floor_tiles() as u64,
                waypoints: world.graph_node_count() as u64,
            },
            setup_ms: milliseconds(self.setup),
            path_wait_ticks: Wait::of(world.route_waits()),
            waiting_for_path: ratio(world.waiting_for_route() as f64, monsters as f64),
            peak_rss_bytes: machine::peak_memory(),
            hash: self.hash(),
            machine: Machine::this(),
            build: Build::this(),
            workload: self.simulation.workload().clone(),
            ..RunResult::default()
        }
    }
}
