//! The order in which a sweep's points run.
//!
//! In the first repeat each point runs alone, which shows its memory and leaves whole results if
//! the sweep is stopped. In the later ones the points take short turns, so that a slow spell of
//! the machine falls on them all.

use std::time::Instant;

use anyhow::{Context, Result};
use indicatif::{HumanDuration, ProgressBar};

use super::point::Point;
use crate::measure::kinds::WorkByKind;
use crate::measure::record::Subject;
use crate::measure::{machine, progress};
use crate::output;

/// A repeat's timed ticks are cut into about this many turns.
const TURNS: u32 = 24;
/// The first tick of a turn refills the caches, so a turn has at least this many.
const FEWEST_TICKS: u32 = 10;
/// Each point that takes turns may hold a pool of threads.
const MOST_AT_ONCE: usize = 32;

pub fn run(points: &mut [Point], repeats: u32) -> Result<()> {
    let progress = Progress::new(points, repeats);
    for point in points.iter_mut() {
        machine::forget_peak_memory();
        let mut subject = warm_up(point, &progress)?;
        time(point, &mut subject, point.scenario.ticks(), &progress)?;
        let ending = point.ending.insert(subject.describe());
        ending.by_kind = WorkByKind::count(subject, point.scenario.ticks())?;
        progress.tell(&point.label);
    }
    for repeat in 2..=repeats {
        let mut rest = &mut *points;
        while !rest.is_empty() {
            let (group, later) = rest.split_at_mut(fitting_together(rest));
            take_turns(group, repeat, &progress)?;
            rest = later;
        }
        progress.tell(&format!("repeat {repeat} of {repeats}"));
    }
    Ok(())
}

/// How many of the first points fit in half the free memory, or 1.
fn fitting_together(points: &[Point]) -> usize {
    let mut room = machine::available_memory().unwrap_or(0) / 2;
    let endings = points
        .iter()
        .take(MOST_AT_ONCE)
        .flat_map(|point| &point.ending);
    let fitting = endings.map_while(|ending| {
        room = room.checked_sub(ending.peak_rss_bytes)?;
        Some(())
    });
    fitting.count().max(1)
}

fn take_turns(points: &mut [Point], repeat: u32, progress: &Progress) -> Result<()> {
    let subjects = points.iter().map(|point| warm_up(point, progress));
    let mut subjects = subjects.collect::<Result<Vec<_>>>()?;
    for turn in 0..TURNS {
        for (point, subject) in points.iter_mut().zip(&mut subjects) {
            let ticks = point.scenario.ticks();
            // The length differs by repeat, so that the same ticks do not always start a turn.
            let length = ticks.div_ceil(TURNS).max(FEWEST_TICKS) + repeat % 2;
            time(
                point,
                subject,
                length.min(ticks.saturating_sub(turn * length)),
                progress,
            )?;
        }
    }
    for (point, subject) in points.iter().zip(&subjects) {
        let first = point.ending.as_ref().map_or("", |ending| &ending.hash);
        (subject.require_hash(first, repeat)).with_context(|| format!("at {}", point.label))?;
    }
    Ok(())
}

fn warm_up(point: &Point, progress: &Progress) -> Result<Subject> {
    progress.bar.set_message("warming up");
    let mut subject = point.set_up()?;
    subject.warm_up(point.scenario.warmup(), &ProgressBar::hidden(), |_| {
        progress.bar.inc(weight(point));
        Ok(())
    })?;
    Ok(subject)
}

fn time(point: &mut Point, subject: &mut Subject, ticks: u32, progress: &Progress) -> Result<()> {
    progress.bar.set_message("measuring");
    for _ in 0..ticks {
        point.recording.add(&subject.step()?);
        progress.bar.inc(weight(point));
    }
    Ok(())
}

/// What a tick of this point counts for in the time that is left. An empty world's is not free.
fn weight(point: &Point) -> u64 {
    point.monsters / 100 + 1
}

struct Progress {
    bar: ProgressBar,
    start: Instant,
    work: u64,
}

impl Progress {
    fn new(points: &[Point], repeats: u32) -> Self {
        let ticks = |point: &Point| u64::from(point.scenario.warmup() + point.scenario.ticks());
        let work: u64 = points
            .iter()
            .map(|point| ticks(point) * weight(point))
            .sum();
        let work = work.saturating_mul(repeats.into());
        Self {
            bar: progress::bar("sweep".into(), work),
            start: Instant::now(),
            work,
        }
    }

    /// Says what has just been finished, in a line that a log keeps too.
    fn tell(&self, finished: &str) {
        let share = self.bar.position() as f64 / self.work as f64;
        if share < 1.0 {
            let left = HumanDuration(self.start.elapsed().mul_f64(1.0 / share - 1.0));
            let line = format!("{finished} ({:.0}%, about {left} left)", 100.0 * share);
            self.bar.suspend(|| output::tell("done", line));
        }
    }
}
