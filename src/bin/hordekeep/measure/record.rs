//! Gathers the samples of a run and its repeats, and sums them up in a result.
//!
//! A tick is the same work in every repeat, and noise only adds to its time. So the least of its
//! times, its steady time, has lost the machine's hiccups and kept the engine's own spikes.

use std::time::Duration;

use anyhow::{Result, ensure};
use indexmap::IndexMap;

use super::calibration::{Calibration, Calibrator};
use super::result::RunResult;
use super::sample::{COUNTERS, PHASES, STATES, Sample, milliseconds, phase_names, state_names};
use super::scaling::{self, Sharing};
use super::stats::{Steady, Summary, ratio};
pub use super::subject::Subject;
use super::worst::worst_ticks;
use crate::limits;

/// A thread that loses its CPU more often than this in a second is sharing it. One that has a core
/// to itself loses it briefly to the system's chores, and one beside a busy program over 100 times.
const SHARED_SWITCHES_A_SECOND: f64 = 80.0;
/// A tick that uses a pool may cause this many itself, as the caller hands over and takes back.
const HANDOVER_SWITCHES: u64 = 2;
/// Fewer context switches than this are chance, however short the run.
const TELLING_SWITCHES: u64 = 5;

/// What one tick took, in milliseconds.
#[derive(Clone, Copy, Debug)]
pub struct Times {
    pub total: f32,
    /// In the order of [`phase_names`].
    pub phases: [f32; PHASES],
    /// The time in no phase.
    pub outside: f32,
}

impl Times {
    fn of(sample: &Sample) -> Self {
        let ms = |time: Duration| milliseconds(time) as f32;
        Self {
            total: ms(sample.total),
            phases: sample.phases.map(ms),
            outside: ms(sample.outside()),
        }
    }

    fn least(self, other: Self) -> Self {
        Self {
            total: self.total.min(other.total),
            phases: std::array::from_fn(|index| self.phases[index].min(other.phases[index])),
            outside: self.outside.min(other.outside),
        }
    }
}

/// What one tick did, which is the same in every repeat.
#[derive(Clone, Copy, Debug)]
pub struct Work {
    /// In the order of [`COUNTERS`].
    pub counters: [u32; COUNTERS.len()],
    /// The monsters in each state, in the order of [`state_names`].
    pub states: [u32; STATES],
}

impl Work {
    fn of(sample: &Sample) -> Self {
        Self {
            counters: (sample.counters).map(|count| count.try_into().unwrap_or(u32::MAX)),
            states: sample.states.map(|count| count as u32),
        }
    }
}

/// The samples of one or more repeats of the same ticks.
#[derive(Default)]
pub struct Recording {
    first_tick: u32,
    raw: Vec<Times>,
    /// Empty until a tick has been timed twice.
    steady: Vec<Times>,
    work: Vec<Work>,
    /// Summed over the raw ticks.
    sharing: [Sharing; PHASES],
    /// Ticks that were timed again outside the whole repeats.
    replayed: u64,
    /// The time of every sample, and the context switches in it.
    timed: Duration,
    context_switches: u64,
    /// Those that the tick's own threads do not account for.
    foreign_switches: u64,
    calibrator: Calibrator,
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

    /// Adds the next tick. The first tick, when it comes again, starts the next repeat.
    pub fn add(&mut self, sample: &Sample) {
        if self.raw.is_empty() {
            self.first_tick = sample.tick;
        }
        if (sample.tick - self.first_tick) as usize == self.ticks() {
            self.work.push(Work::of(sample));
        } else {
            self.lower(sample);
        }
        for (sum, phase) in self.sharing.iter_mut().zip(&sample.sharing) {
            sum.add(phase, 1.0);
        }
        self.watch_the_machine(sample);
        self.raw.push(Times::of(sample));
    }

    /// Lets another timing of any recorded tick lower its steady time. The raw series is left alone.
    pub fn retime(&mut self, sample: &Sample) {
        self.replayed += 1;
        self.lower(sample);
        self.watch_the_machine(sample);
    }

    fn lower(&mut self, sample: &Sample) {
        if self.steady.is_empty() {
            self.steady = self.raw.clone();
        }
        let steady = &mut self.steady[(sample.tick - self.first_tick) as usize];
        *steady = steady.least(Times::of(sample));
    }

    fn watch_the_machine(&mut self, sample: &Sample) {
        self.timed += sample.total;
        self.context_switches += sample.context_switches;
        let used_pool = sample.sharing.iter().any(|phase| phase.idle_ms > 0.0);
        let own = if used_pool { HANDOVER_SWITCHES } else { 0 };
        // Two workers that share a core for a moment yield to each other hundreds of times. Another
        // program keeps the CPU for a millisecond or more.
        let most = 1 + sample.total.as_millis() as u64;
        self.foreign_switches += sample.context_switches.saturating_sub(own).min(most);
        self.calibrator.poll();
    }

    /// The number of the first recorded tick, as `--timings` and traces give it.
    pub fn first_tick(&self) -> u32 {
        self.first_tick
    }

    /// The ticks of one repeat.
    pub fn ticks(&self) -> usize {
        self.work.len()
    }

    /// The repeats that are complete.
    pub fn repeats(&self) -> usize {
        self.raw.len().checked_div(self.ticks()).unwrap_or(1)
    }

    /// Every tick as it was timed, one complete repeat after another.
    pub fn raw(&self) -> &[Times] {
        &self.raw[..self.repeats() * self.ticks()]
    }

    /// Each tick's least time, and each of its phases' least. With no repeats, the raw times.
    pub fn steady(&self) -> &[Times] {
        if self.steady.is_empty() {
            &self.raw
        } else {
            &self.steady
        }
    }

    pub fn work(&self) -> &[Work] {
        &self.work
    }

    /// The ticks whose steady time is over this.
    pub fn ticks_over(&self, budget_ms: f64) -> u32 {
        let is_over = |tick: &&Times| f64::from(tick.total) > budget_ms;
        self.steady().iter().filter(is_over).count() as u32
    }

    /// The result, given the subject as a complete repeat left it.
    pub fn result(&self, subject: &Subject) -> RunResult {
        self.sum_up(subject.describe())
    }

    /// Adds the timings to what [`Subject::describe`] said at the end of a repeat.
    pub fn sum_up(&self, world: RunResult) -> RunResult {
        let raw = |time: &dyn Fn(&Times) -> f32| summary(self.raw(), self.repeats(), time);
        let steady = |time: &dyn Fn(&Times) -> f32| Steady::from(summary(self.steady(), 1, time));
        let (tick_ms, is_repeated) = (raw(&|tick| tick.total), !self.steady.is_empty());
        let steady_phases = (0..PHASES).filter(|_| is_repeated);
        let outside_ms = raw(&|tick| tick.outside);
        let parallelism = scaling::means(&self.sharing, self.raw.len());
        RunResult {
            ticks: self.ticks() as u32,
            first_tick: world.first_tick - self.ticks() as u32,
            repeats: self.repeats() as u32,
            tick_ms,
            ns_per_monster: ratio(tick_ms.mean * 1e6, world.monsters as f64),
            phases: named(
                phase_names(),
                (0..PHASES).map(|index| raw(&|tick| tick.phases[index])),
            ),
            outside_ms,
            // The mean would count every preemption between two phases as serial work.
            projection: scaling::project(&parallelism, outside_ms.p50),
            parallelism,
            replayed_ticks: self.replayed,
            steady_ms: is_repeated.then(|| steady(&|tick| tick.total)),
            steady_phases: named(
                phase_names(),
                steady_phases.map(|index| steady(&|tick| tick.phases[index])),
            ),
            states: self.state_shares(),
            per_tick: self.mean_counts(),
            worst_ticks: worst_ticks(self),
            calibration_us: Calibration::of(self.calibrator.readings()),
            context_switches: self.context_switches,
            unreliable: self.shared_the_cpu(world.threads),
            ..world
        }
    }

    fn sum(&self, count: impl Fn(&Work) -> u32) -> f64 {
        self.work
            .iter()
            .map(|tick| u64::from(count(tick)))
            .sum::<u64>() as f64
    }

    fn state_shares(&self) -> IndexMap<String, f64> {
        let all = self.sum(|tick| tick.states.iter().sum());
        let share = |index: usize| ratio(self.sum(|tick| tick.states[index]), all);
        named(state_names(), (0..STATES).map(share))
    }

    fn mean_counts(&self) -> IndexMap<String, f64> {
        let mean = |index: usize| ratio(self.sum(|tick| tick.counters[index]), self.ticks() as f64);
        named(COUNTERS, (0..COUNTERS.len()).map(mean))
    }

    fn shared_the_cpu(&self, threads: u64) -> bool {
        let usual = SHARED_SWITCHES_A_SECOND * self.timed.as_secs_f64() * threads as f64;
        self.foreign_switches >= TELLING_SWITCHES.max(usual as u64)
    }
}

fn summary(ticks: &[Times], repeats: usize, time: &dyn Fn(&Times) -> f32) -> Summary {
    Summary::of(&ticks.iter().map(time).collect::<Vec<_>>(), repeats)
}

pub fn named<T>(
    names: impl IntoIterator<Item = &'static str>,
    values: impl IntoIterator<Item = T>,
) -> IndexMap<String, T> {
    names.into_iter().map(String::from).zip(values).collect()
}
