//! Steps a simulation, and gathers its samples into a result.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use hordekeep::Simulation;
use hordekeep::internals::{inspect, origin};
use indicatif::ProgressBar;

use super::machine::{self, Machine, Setting};
use super::result::{Build, FORMAT, FORMAT_VERSION, MapSize, RunResult, Wait};
use super::sample::{COUNTERS, PHASES, STATES, Sample, milliseconds, phase_names, state_names};
use super::stats::{Summary, ratio};
use crate::{Failed, interrupt, limits, output};

/// A simulation under measurement.
pub struct Subject {
    pub simulation: Simulation,
    setup: Duration,
    warmup: u32,
    /// Whether the invariants are verified after every tick.
    check: bool,
}

impl Subject {
    /// Times the set-up.
    pub fn set_up(build: impl FnOnce() -> Result<Simulation>, check: bool) -> Result<Self> {
        let start = Instant::now();
        let subject = Self {
            simulation: build()?,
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
}

/// The samples of one or more repeats of the same ticks.
#[derive(Default)]
pub struct Recording {
    tick_ms: Vec<f32>,
    phase_ms: [Vec<f32>; PHASES],
    counters: [u64; COUNTERS.len()],
    states: [u64; STATES],
}

impl Recording {
    /// Refuses more timed ticks than it would be reasonable to keep.
    pub fn check_length(ticks: u32, repeats: u32) -> Result<()> {
        let (total, most) = (u64::from(ticks) * u64::from(repeats), limits::TIMED_TICKS);
        ensure!(
            total <= most.into(),
            "{total} timed ticks: the limit is {most}, over all repeats; \
             use --warmup for those that need no timing"
        );
        Ok(())
    }

    pub fn ticks(&self) -> usize {
        self.tick_ms.len()
    }

    pub fn add(&mut self, sample: &Sample) {
        self.tick_ms.push(milliseconds(sample.total) as f32);
        for (series, time) in self.phase_ms.iter_mut().zip(sample.phases) {
            series.push(milliseconds(time) as f32);
        }
        for (sum, count) in self.counters.iter_mut().zip(sample.counters) {
            *sum += count;
        }
        for (sum, count) in self.states.iter_mut().zip(sample.states) {
            *sum += count as u64;
        }
    }

    /// The result, given the subject as the last repeat left it.
    pub fn result(&self, subject: &Subject, repeats: u32) -> RunResult {
        let (world, origin) = (subject.simulation.world(), origin(&subject.simulation));
        let (monsters, ticks) = (world.monster_count() as f64, self.ticks() as u32 / repeats);
        let summary = |times: &Vec<f32>| Summary::of(times, repeats as usize);
        let tick_ms = summary(&self.tick_ms);
        let monster_ticks = self.states.iter().sum::<u64>() as f64;
        let (walls, graph) = inspect::terrain(world);
        let Setting {
            engine,
            simd,
            threads,
        } = Setting::of(world.execution());
        RunResult {
            format: FORMAT.into(),
            format_version: FORMAT_VERSION,
            scenario: origin.name.clone(),
            seed: origin.seed,
            monsters: monsters as u64,
            players: world.player_count() as u64,
            ticks,
            warmup: subject.warmup,
            first_tick: world.tick() - ticks,
            repeats,
            engine: engine.into(),
            simd: simd.into(),
            threads,
            map: MapSize {
                width: walls.width() as u64,
                height: walls.height() as u64,
                floor_tiles: walls.floor_tiles() as u64,
                waypoints: graph.node_count() as u64,
            },
            setup_ms: milliseconds(subject.setup),
            tick_ms,
            ns_per_monster: ratio(tick_ms.mean * 1e6, monsters),
            phases: named(phase_names(), self.phase_ms.iter().map(summary)),
            states: named(
                state_names(),
                self.states.map(|sum| ratio(sum as f64, monster_ticks)),
            ),
            per_tick: named(
                COUNTERS,
                self.counters
                    .map(|sum| ratio(sum as f64, self.ticks() as f64)),
            ),
            path_wait_ticks: Wait::of(inspect::route_waits(world)),
            waiting_for_path: ratio(world.waiting_for_route() as f64, monsters),
            peak_rss_bytes: machine::peak_memory(),
            hash: format!("{:016x}", world.hash()),
            machine: Machine::this(),
            build: Build::this(),
            workload: origin.workload.clone(),
        }
    }
}

fn named<T>(
    names: impl IntoIterator<Item = &'static str>,
    values: impl IntoIterator<Item = T>,
) -> indexmap::IndexMap<String, T> {
    names.into_iter().map(String::from).zip(values).collect()
}
