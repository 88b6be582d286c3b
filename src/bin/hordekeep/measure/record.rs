//! Gathers the samples of a run and its repeats, and sums them up in a result.
//!
//! A tick is the same work in every repeat, and noise only adds to its time. So the least of its
//! times, its steady time, has lost the machine's hiccups and kept the engine's own spikes.

use anyhow::{Result, ensure};

use super::calibration::{Calibration, Calibrator};
use super::causes;
use super::machine::CpuTime;
use super::result::RunResult;
use super::sample::{self, PHASES, Sample, Sharing, Times, Work, named, phase_names};
use super::stats::{Summary, ratio};
use crate::limits;

/// The samples of one or more repeats of the same ticks.
#[derive(Default)]
pub struct Recording {
    first_tick: u32,
    raw: Vec<Times>,
    /// One for each tick of a repeat.
    pub work: Vec<Work>,
    // The rest are summed over all the samples.
    sharing: [Sharing; PHASES],
    cpu: CpuTime,
    context_switches: u64,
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
            self.work.push(Work {
                counters: (sample.counters).map(|count| count.try_into().unwrap_or(u32::MAX)),
                states: sample.states.map(|count| count as u32),
            });
        }
        let part = |index| *sample.phase_ms.get(index).unwrap_or(&sample.outside_ms()) as f32;
        let (total, parts) = (sample.ms as f32, std::array::from_fn(part));
        self.raw.push(Times { total, parts });
        for (sum, phase) in self.sharing.iter_mut().zip(&sample.sharing) {
            *sum = sum.add(phase, 1.0);
        }
        self.cpu.add(sample.cpu);
        self.context_switches += sample.context_switches;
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

    /// Each tick's least time, and each of its parts' least. With no repeats, the raw times.
    pub fn steady(&self) -> Vec<Times> {
        let least = |tick| Times {
            total: self.least_two(tick, |times| times.total)[0],
            parts: std::array::from_fn(|part| self.least_two(tick, |times| times.parts[part])[0]),
        };
        (0..self.ticks()).map(least).collect()
    }

    fn least_two(&self, tick: usize, time: impl Fn(&Times) -> f32) -> [f32; 2] {
        let times = self.raw()[tick..].iter().step_by(self.ticks()).map(time);
        times.fold([f32::INFINITY; 2], |[least, next], time| {
            [least.min(time), next.min(least.max(time))]
        })
    }

    /// One time of each tick, summed up raw and, if there are repeats, steady.
    fn summaries(&self, time: impl Fn(&Times) -> f32) -> (Summary, Option<Summary>) {
        let raw: Vec<f32> = self.raw().iter().map(&time).collect();
        if self.repeats() == 1 {
            return (Summary::of(&raw), None);
        }
        let repeats: Vec<Summary> = raw.chunks(self.ticks()).map(Summary::of).collect();
        let pairs = (0..self.ticks()).map(|tick| self.least_two(tick, &time).into());
        let (least, next): (Vec<f32>, Vec<f32>) = pairs.unzip();
        let (least, next) = (Summary::of(&least), Summary::of(&next));
        let raw = Summary::of(&raw).with_noise_between(&repeats);
        (raw, Some(least.with_noise_between(&[least, next])))
    }

    /// Adds the timings to a description of the world after the last of the ticks.
    pub fn sum_up(&self, mut run: RunResult, budget_ms: f64) -> RunResult {
        (run.ticks, run.repeats) = (self.ticks() as u32, self.repeats() as u32);
        run.first_tick -= run.ticks;
        (run.tick_ms, run.steady_ms) = self.summaries(|tick| tick.total);
        run.ns_per_monster = ratio(run.tick_ms.mean * 1e6, run.monsters as f64);
        run.outside_ms = self.summaries(|tick| tick.parts[PHASES]).0;
        for (index, name) in phase_names().enumerate() {
            let (raw, steady) = self.summaries(|tick| tick.parts[index]);
            run.phases.insert(name.into(), raw);
            run.steady_phases.extend(steady.map(|ms| (name.into(), ms)));
            let weight = ratio(1.0, self.raw.len() as f64);
            let mean = Sharing::default().add(&self.sharing[index], weight);
            run.parallelism.insert(name.into(), mean);
        }
        // The mean would count every preemption between two phases as serial work.
        run.projection = causes::project(&run.parallelism, run.outside_ms.p50);
        let steady = self.steady();
        run.worst_ticks = causes::worst_ticks(self.first_tick, &steady, &self.work);
        let over = steady
            .iter()
            .filter(|tick| f64::from(tick.total) > budget_ms);
        (run.budget_ms, run.ticks_over_budget) = (budget_ms, over.count() as u32);
        run.calibration_us = Calibration::of(&self.calibrator.readings);
        (run.cpu_share, run.unreliable) = (self.cpu.share(), self.cpu.is_unreliable());
        run.context_switches = self.context_switches;
        self.sum_up_work(&mut run);
        run
    }

    fn sum_up_work(&self, run: &mut RunResult) {
        let sum = |count: &dyn Fn(&Work) -> u32| -> f64 {
            self.work
                .iter()
                .map(|tick| u64::from(count(tick)))
                .sum::<u64>() as f64
        };
        let monsters = sum(&|tick| tick.states.iter().sum());
        let share = |index: usize| ratio(sum(&|tick| tick.states[index]), monsters);
        let mean = |index: usize| ratio(sum(&|tick| tick.counters[index]), self.ticks() as f64);
        run.states = named(sample::state_names(), (0..sample::STATES).map(share));
        run.per_tick = named(
            sample::counter_names(),
            (0..sample::COUNTERS.len()).map(mean),
        );
    }
}
