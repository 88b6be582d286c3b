//! A world under measurement. `run`, `stress` and `sweep` all time theirs through [`repeat`].

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::{Result, ensure};
use hordekeep::{Execution, Scenario, Simulation};
use indicatif::ProgressBar;

use super::machine::{self, Machine, Setting};
use super::record::Recording;
use super::result::{Build, FORMAT, FORMAT_VERSION, MapSize, RunResult, Wait};
use super::sample::{Sample, milliseconds};
use super::stats::ratio;
use super::{causes, memory, turns};
use crate::interrupt::{self, Stop};
use crate::{Failed, output};

/// Is shown a world after its set-up and after every tick, with the sample of a timed tick.
pub type Watch<'a> = &'a mut dyn FnMut(&Simulation, Option<&Sample>) -> Result<()>;

pub fn unwatched(_: &Simulation, _: Option<&Sample>) -> Result<()> {
    Ok(())
}

/// How to make a world, which of its ticks to time, and their timings so far.
pub struct Subject {
    build: Arc<dyn Fn() -> Result<Simulation> + Send + Sync>,
    pub map_file: Option<String>,
    /// About how much memory the world needs.
    pub bytes: u64,
    /// The monsters that its scenario gives a count for.
    pub monsters: u64,
    pub warmup: u32,
    pub ticks: u32,
    /// Whether the invariants are verified after every tick.
    pub check: bool,
    pub recording: Recording,
    /// Moves on by [`weight`](Self::weight) with each tick.
    pub bar: ProgressBar,
    pub weight: u64,
    setup_ms: f64,
    /// The world as the first repeat left it.
    ending: Option<RunResult>,
}

impl Subject {
    pub fn new(
        (warmup, ticks): (u32, u32),
        bytes: u64,
        build: impl Fn() -> Result<Simulation> + Send + Sync + 'static,
    ) -> Self {
        Self {
            build: Arc::new(build),
            map_file: None,
            bytes,
            warmup,
            ticks,
            monsters: 0,
            check: false,
            recording: Recording::default(),
            bar: ProgressBar::hidden(),
            weight: 1,
            setup_ms: 0.0,
            ending: None,
        }
    }

    /// The execution is made anew for each world, so that a waiting subject holds no threads.
    pub fn of(
        scenario: Scenario,
        execution: impl Fn() -> Result<Execution> + Send + Sync + 'static,
    ) -> Self {
        let (length, bytes) = (
            (scenario.warmup(), scenario.ticks()),
            memory::needed_by(&scenario),
        );
        let map_file = scenario.map_file().map(|path| path.display().to_string());
        let monsters = (scenario.crowd_monsters().unwrap_or(0) + scenario.placed_monsters()) as u64;
        // A level file's size is known only once it is loaded. As in `set_up`, the first world is checked.
        let is_unchecked = AtomicBool::new(map_file.is_some());
        let build = move || match is_unchecked.swap(false, Ordering::Relaxed) {
            true => memory::set_up(&scenario, execution()?),
            false => Ok(Simulation::new(&scenario, execution()?)?),
        };
        Self {
            monsters,
            map_file,
            ..Self::new(length, bytes, build)
        }
    }

    /// How far a repeat moves the bar.
    pub fn length(&self) -> u64 {
        self.weight * u64::from(self.warmup + self.ticks)
    }

    /// Makes the world, and passes on what there was to say about it.
    pub fn set_up(&mut self) -> Result<Simulation> {
        // Later repeats reuse the memory of the first, which the system may not count as free.
        if self.ending.is_none() {
            memory::require(self.bytes)?;
        }
        let (build, start) = (self.build.clone(), Instant::now());
        let simulation = interrupt::abandonable(move || build())?;
        self.setup_ms = milliseconds(start.elapsed());
        output::tell_remarks(simulation.notes(), simulation.warnings());
        machine::usage_since_last_call();
        Ok(simulation)
    }

    /// Makes the world, and plays its untimed ticks.
    pub fn warm_up(&mut self, watch: Watch) -> Result<Simulation> {
        let mut simulation = self.set_up()?;
        self.bar.set_message("warming up");
        for tick in 0..=self.warmup {
            if tick > 0 {
                self.step(&mut simulation)?;
            }
            watch(&simulation, None)?;
            self.verify(&simulation)?;
        }
        self.bar.set_message("measuring");
        Ok(simulation)
    }

    /// Records the next ticks of the world, and returns their milliseconds.
    pub fn time(&mut self, simulation: &mut Simulation, ticks: u32, watch: Watch) -> Result<f64> {
        (0..ticks).try_fold(0.0, |ms, _| {
            let sample = self.step(simulation)?;
            self.recording.add(&sample);
            watch(simulation, Some(&sample))?;
            self.verify(simulation)?;
            Ok(ms + sample.ms)
        })
    }

    fn step(&self, simulation: &mut Simulation) -> Result<Sample> {
        interrupt::check()?;
        if output::is_unread() {
            // A quiet exit would say that the check had passed.
            ensure!(!self.check, "the check is unfinished, as {}", Stop::Unread);
            return Err(Stop::Unread.into());
        }
        self.bar.inc(self.weight);
        Sample::take(simulation)
    }

    fn verify(&self, simulation: &Simulation) -> Result<(), Failed> {
        let world = simulation.world();
        let outcome = if self.check { world.check() } else { Ok(()) };
        outcome.map_err(|error| Failed(format!("the check after tick {}: {error}", world.tick())))
    }

    /// Adds the work of each kind to the result, from a world that a repeat has finished with.
    pub fn count_kinds(&mut self, simulation: Simulation) -> Result<()> {
        if let Some(ending) = &mut self.ending {
            ending.by_kind = causes::work_by_kind(simulation, self.ticks)?;
        }
        Ok(())
    }

    /// The whole repeats or, if the first was cut short, its ticks so far.
    pub fn result(&self, budget_ms: f64) -> Option<RunResult> {
        Some(self.recording.sum_up(self.ending.clone()?, budget_ms))
    }

    /// What a result says of the world as it is now. [`Recording::sum_up`] adds the timings.
    pub fn describe(&self, simulation: &Simulation) -> RunResult {
        let world = simulation.world();
        let [width, height] = world.map_size().map(|side| side as u64);
        let (setting, monsters) = (Setting::of(world.execution()), world.monster_count());
        RunResult {
            format: FORMAT.into(),
            format_version: FORMAT_VERSION,
            scenario: simulation.scenario_name().into(),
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
            setup_ms: self.setup_ms,
            path_wait_ticks: Wait::of(world.route_waits()),
            waiting_for_path: ratio(world.waiting_for_route() as f64, monsters as f64),
            peak_rss_bytes: memory::peak(),
            hash: hash(simulation),
            machine: Machine::this(),
            build: Build::this(),
            workload: simulation.workload().clone(),
            ..RunResult::default()
        }
    }
}

/// Sets up and warms a world for each subject, times their ticks in turns, and returns the worlds.
pub fn repeat(subjects: &mut [Subject], watch: Watch) -> Result<Vec<Simulation>> {
    let worlds = subjects.iter_mut().map(|subject| subject.warm_up(watch));
    let mut worlds = worlds.collect::<Result<Vec<_>>>()?;
    let lengths: Vec<u32> = subjects.iter().map(|subject| subject.ticks).collect();
    let play = |index: usize, ticks| subjects[index].time(&mut worlds[index], ticks, watch);
    let outcome = turns::take_turns(&lengths, play, |_| true);
    for (subject, world) in subjects.iter_mut().zip(&worlds) {
        let (ticks, repeat) = (subject.recording.ticks(), subject.recording.repeats());
        match &subject.ending {
            None if outcome.is_ok() || ticks > 0 => subject.ending = Some(subject.describe(world)),
            Some(first) if outcome.is_ok() && first.hash != hash(world) => {
                let failure = format!("repeat {repeat} ended in another state than the first");
                return Err(Failed(failure).into());
            }
            _ => {}
        }
    }
    outcome.map(|()| worlds)
}

pub fn hash(simulation: &Simulation) -> String {
    format!("{:016x}", simulation.world().hash())
}
