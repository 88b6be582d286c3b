//! Whether one count of monsters fits a budget, found out with as few ticks as the noise allows.
//!
//! The world is set up and warmed once, and copies of it repeat the timed ticks. More timings can
//! only lower a steady time, so after the whole repeats only the ticks over budget are replayed.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::ProgressBar;

use super::machine;
use super::record::{Recording, Subject};
use super::result::RunResult;
use super::suspects::{LEAD_TICKS, Suspects};
use crate::limits;

/// Unless their number is given, whole repeats go on for this long, up to [`MOST_REPEATS`].
const REPEAT_TIME: Duration = Duration::from_secs(3);
const MOST_REPEATS: u32 = 5;
/// The timed ticks are cut into at most this many stretches, each with a copy to start from.
const MOST_STRETCHES: u64 = 12;
/// If even the quickest tick takes this many budgets, noise is not to blame.
const HOPELESS: f32 = 3.0;
/// A stretch is believed to be over budget after this many replays in a row.
const LEAST_REPLAYS: u32 = 4;
/// They must also span this long, or as long as a whole repeat if that is less: a machine's slow
/// spells last for seconds.
const PATIENCE: Duration = Duration::from_secs(8);
/// However short the repeat, they span this long.
const LEAST_PATIENCE: Duration = Duration::from_secs(1);
/// All the replays together may take as long as this many whole repeats.
const REPLAY_ALLOWANCE: u32 = 2;

pub struct Trial {
    pub ticks: u32,
    pub budget_ms: f64,
    pub least_repeats: u32,
    pub most_repeats: u32,
}

pub struct Outcome {
    pub result: RunResult,
    pub recording: Recording,
    /// The best estimate of the steady p99. Where one stretch settled that the count is too large,
    /// the others still hold noise, and this is below the result's.
    pub p99_ms: f64,
}

impl Trial {
    /// With exactly `repeats` whole repeats or, if that is not given, at least `least`.
    pub fn new(ticks: u32, budget_ms: f64, repeats: Option<u32>, least: u32) -> Self {
        let most = MOST_REPEATS.min(limits::TIMED_TICKS / ticks);
        Self {
            ticks,
            budget_ms,
            least_repeats: repeats.unwrap_or(least.min(most)),
            most_repeats: repeats.unwrap_or(most),
        }
    }

    /// Measures a subject that is warm.
    pub fn run(&self, mut subject: Subject, bar: &ProgressBar) -> Result<Outcome> {
        let (peak_alone, held_alone) = (machine::peak_memory(), machine::held_memory());
        let warm = subject.clone();
        let copy_bytes = machine::held_memory().saturating_sub(held_alone);

        // A copy has yet to grow its scratch memory, so the original goes first.
        let (mut recording, start) = (Recording::default(), Instant::now());
        self.repeat(&mut subject, &mut recording, bar)?;
        let (repeat_time, mut world) = (start.elapsed(), subject.describe());
        world.peak_rss_bytes = peak_alone.max(world.peak_rss_bytes.saturating_sub(copy_bytes));
        drop(subject);

        for done in 1..self.most_repeats {
            if done >= self.least_repeats && start.elapsed() > REPEAT_TIME {
                break;
            }
            bar.inc_length(self.ticks.into());
            let mut copy = warm.clone();
            self.repeat(&mut copy, &mut recording, bar)?;
            copy.require_hash(&world.hash, done + 1)?;
        }

        bar.set_message("replaying");
        let mut replay = Replay::new(warm, self.ticks, world.peak_rss_bytes);
        let settled = self.settle(&mut replay, &mut recording, repeat_time, bar)?;
        let mut result = recording.sum_up(world);
        let steady = result.steady_or_raw();
        result.steady_ms = Some(steady);
        let p99_ms = settled.unwrap_or(steady.p99);
        Ok(Outcome {
            result,
            recording,
            p99_ms,
        })
    }

    fn repeat(
        &self,
        subject: &mut Subject,
        recording: &mut Recording,
        bar: &ProgressBar,
    ) -> Result<()> {
        for _ in 0..self.ticks {
            recording.add(&subject.step()?);
            bar.inc(1);
        }
        Ok(())
    }

    /// Replays ticks that are over budget until the p99 fits or the time is up, or until one
    /// stretch has kept too many of them. Then it returns the p99 that this stretch proves.
    fn settle(
        &self,
        replay: &mut Replay,
        recording: &mut Recording,
        repeat_time: Duration,
        bar: &ProgressBar,
    ) -> Result<Option<f64>> {
        let budget = self.budget_ms;
        if (recording.steady().iter()).all(|tick| tick.total > HOPELESS * budget as f32) {
            return Ok(None);
        }
        let patience = repeat_time.clamp(LEAST_PATIENCE, PATIENCE);
        let end = Instant::now() + repeat_time.max(patience) * REPLAY_ALLOWANCE;
        // How often each stretch has been replayed, and when first.
        let mut replays: BTreeMap<usize, (u32, Instant)> = BTreeMap::new();
        loop {
            let times = recording.steady().iter().map(|tick| tick.total);
            let suspects = Suspects::among(times, budget, replay.length);
            let count = |stretch| replays.get(&stretch).map_or(0, |replays| replays.0);
            let Some(stretch) = suspects.next(count).filter(|_| Instant::now() < end) else {
                return Ok(None);
            };
            let (count, since) = replays.entry(stretch).or_insert((0, Instant::now()));
            let proven = suspects.p99_proven_by(stretch);
            if proven.is_some() && *count >= LEAST_REPLAYS && since.elapsed() > patience {
                return Ok(proven);
            }
            *count += 1;
            replay.keep_only(|stretch| suspects.are_in(stretch));
            replay.play(stretch, recording, bar)?;
        }
    }
}

/// Copies of a world at the starts of the stretches, made as the replays come by them.
struct Replay {
    starts: BTreeMap<usize, Subject>,
    /// The ticks of a stretch, and of them all.
    length: usize,
    ticks: usize,
}

impl Replay {
    fn new(warm: Subject, ticks: u32, world_bytes: u64) -> Self {
        let room = machine::available_memory().unwrap_or(0) / 2 / world_bytes.max(1);
        let (stretches, ticks) = (room.clamp(1, MOST_STRETCHES) as usize, ticks as usize);
        Self {
            starts: [(0, warm)].into(),
            length: ticks.div_ceil(stretches).max(10 * LEAD_TICKS),
            ticks,
        }
    }

    /// Frees the other copies, but for the last, which the later ones are made from.
    fn keep_only(&mut self, is_needed: impl Fn(usize) -> bool) {
        let last = self.last();
        (self.starts).retain(|stretch, _| *stretch == last || is_needed(*stretch));
    }

    fn last(&self) -> usize {
        self.starts.keys().next_back().copied().unwrap_or(0)
    }

    fn play(&mut self, stretch: usize, recording: &mut Recording, bar: &ProgressBar) -> Result<()> {
        let from = stretch.min(self.last());
        let mut subject = self.starts[&from].clone();
        let ticks = from * self.length..self.ticks.min((stretch + 1) * self.length + LEAD_TICKS);
        bar.inc_length(ticks.len() as u64);
        for tick in ticks {
            if tick == (self.last() + 1) * self.length {
                self.starts.insert(tick / self.length, subject.clone());
            }
            recording.retime(&subject.step()?);
            bar.inc(1);
        }
        Ok(())
    }
}
