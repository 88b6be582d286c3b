//! `hordekeep sweep`: the cost at every combination of some settings.

mod axis;

use std::collections::HashSet;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use indicatif::HumanDuration;
use serde_json::json;

use self::axis::{Axis, typed};
use crate::args::{ExecArgs, WorldArgs, count};
use crate::measure::record::Recording;
use crate::measure::subject::{self, Subject, unwatched};
use crate::measure::units::{counted, printable};
use crate::measure::{self, memory, progress};
use crate::page::{Headline, Tone};
use crate::report::runs::{self, Run};
use crate::series::{Conclusion, SeriesArgs};
use crate::{interrupt, limits, output};

/// Each point that takes turns may hold a pool of threads.
const MOST_AT_ONCE: usize = 32;

/// A value for each axis, as it was typed.
type Point<'a> = Vec<(&'a Axis, &'a str)>;

#[derive(clap::Args)]
pub struct Args {
    /// A scenario key, or monsters, players, seed, threads, simd or engine, with its values.
    /// Give several to run every combination
    #[arg(long, value_name = "KEY=V1,V2,...", required = true, value_parser = Axis::parse)]
    vary: Vec<Axis>,
    /// Run every point this many times
    #[arg(long, value_name = "N", default_value = "3", value_parser = count(1..=limits::TIMED_TICKS))]
    repeat: u32,
    #[command(flatten)]
    series: SeriesArgs,
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    exec: ExecArgs,
}

pub fn main(args: &Args) -> Result<()> {
    interrupt::listen();
    let points = args.points()?;
    let subjects = points
        .iter()
        .map(|point| args.subject(point).with_context(|| at(point)));
    let mut subjects = subjects.collect::<Result<Vec<_>>>()?;
    let ticks = (subjects.iter()).fold(0u32, |sum, subject| sum.saturating_add(subject.ticks));
    Recording::check_length(ticks, args.repeat)?;
    let mut series = args.series.open()?;
    // Only setting a world up shows a missing map, or a crowd that is too large for its own.
    for (point, subject) in points.iter().zip(&mut subjects) {
        memory::forget_peak();
        let simulation = subject.set_up().with_context(|| at(point))?;
        // An empty world's tick is not free.
        subject.weight = simulation.world().monster_count() as u64 / 100 + 1;
    }
    measure::warn_if_debug_build();

    interrupt::defer();
    let outcome = play(&points, &mut subjects, args.repeat);
    subjects[0].bar.finish_and_clear();
    // Whatever ended the sweep, the points that have had a whole run are kept.
    for (point, subject) in points.iter().zip(&subjects) {
        let result = subject.result(args.series.budget_ms);
        if let Some(result) = result.filter(|run| run.ticks == subject.ticks) {
            let point = (point.iter()).map(|(axis, value)| (axis.key.clone(), typed(value)));
            let point = point.collect();
            series.runs.push(Run { point, result });
        }
    }
    if series.runs.is_empty() {
        return outcome;
    }
    let conclusion = conclude(&args.vary, &series.runs, points.len());
    output::first_error([outcome, series.finish(conclusion)])
}

impl Args {
    /// Every combination, with the last axis changing fastest.
    fn points(&self) -> Result<Vec<Point<'_>>> {
        let (mut points, mut keys) = (vec![Point::new()], HashSet::new());
        for axis in &self.vary {
            let (key, most) = (
                axis.scenario_key().unwrap_or(&axis.key),
                limits::SWEEP_POINTS,
            );
            ensure!(
                keys.insert(key),
                "--vary {key} is given twice; put its values in one list"
            );
            ensure!(
                !self.world.chooses(key) && !self.exec.chooses(key),
                "{key} is both varied and set; keep one of the two"
            );
            ensure!(
                points.len() * axis.values.len() <= most,
                "--vary {key}: this makes more than {most} points, which is the limit"
            );
            let longer = points.iter().flat_map(|start| {
                (axis.values.iter()).map(|value| [&start[..], &[(axis, value.as_str())]].concat())
            });
            points = longer.collect();
        }
        Ok(points)
    }

    fn subject(&self, point: &Point) -> Result<Subject> {
        let (mut settings, mut exec) = (Vec::new(), self.exec);
        for &(axis, value) in point {
            match axis.scenario_key() {
                Some(key) => settings.push((key.into(), value.into())),
                None => exec = exec.with(&[format!("--{}={value}", axis.key)])?,
            }
        }
        let scenario = self.world.with(&settings).scenario("horde")?;
        self.series.check(&self.world, &scenario)?;
        Ok(Subject::of(scenario, move || exec.execution()))
    }
}

fn label(point: &Point) -> String {
    let pairs = point
        .iter()
        .map(|(axis, value)| format!("{}={value}", axis.key));
    printable(&pairs.collect::<Vec<_>>().join(", "))
}

fn at(point: &Point) -> String {
    format!("at {}", label(point))
}

/// In the first repeat each point runs alone, which shows its memory and leaves whole results if
/// the sweep is stopped. In the later ones the points take turns.
fn play(points: &[Point], subjects: &mut [Subject], repeats: u32) -> Result<()> {
    let work: u64 = subjects.iter().map(Subject::length).sum();
    let (work, start) = (work.saturating_mul(repeats.into()), Instant::now());
    let bar = progress::bar("sweep".into(), work);
    // A log keeps these lines, where it shows no bar.
    let tell = |finished: String| {
        let share = (bar.position() as f64 / work as f64).min(1.0);
        let left = HumanDuration(start.elapsed().mul_f64(1.0 / share - 1.0));
        let line = format!("{finished} ({:.0}%, about {left} left)", 100.0 * share);
        bar.suspend(|| output::tell("done", line));
    };
    for (point, subject) in points.iter().zip(&mut *subjects) {
        memory::forget_peak();
        subject.bar = bar.clone();
        let worlds = subject::repeat(std::slice::from_mut(subject), &mut unwatched);
        let world = worlds.with_context(|| at(point))?.remove(0);
        subject.bytes = subject.bytes.max(memory::peak());
        subject.count_kinds(world)?;
        tell(label(point));
    }
    let largest = subjects
        .iter()
        .map(|subject| subject.bytes)
        .fold(1, u64::max);
    let at_once = ((memory::available() / 2 / largest) as usize).clamp(1, MOST_AT_ONCE);
    for repeat in 2..=repeats {
        for group in subjects.chunks_mut(at_once) {
            subject::repeat(group, &mut unwatched)?;
        }
        tell(format!("repeat {repeat} of {repeats}"));
    }
    Ok(())
}

fn conclude<'a>(axes: &'a [Axis], runs: &[Run], planned: usize) -> Conclusion<'a> {
    let mean = |run: &&Run| run.result.steady_or_raw().mean;
    let mut sorted: Vec<&Run> = runs.iter().collect();
    sorted.sort_by(|a, b| mean(a).total_cmp(&mean(b)));
    let (least, most) = (sorted[0], sorted[runs.len() - 1]);
    let fitting = runs::results(runs).filter(|run| run.fits()).count();
    let (budget, points) = (least.result.budget_ms, counted(runs.len() as u64, "point"));
    let part = (runs.len() < planned).then(|| format!(", of {planned} that were planned"));
    let answer = format!("Within {budget} ms at p99: {fitting} of {points}");
    let answer = answer + &part.unwrap_or_default();
    let (times, least, most) = (mean(&most) / mean(&least), least.label(""), most.label(""));
    let detail = (runs.len() > 1)
        .then(|| format!("Quickest is {least}. Slowest is {most}, at {times:.2} times that."));
    let (heading, detail) = (runs::heading(runs), printable(&detail.unwrap_or_default()));
    let tables = [runs::costs(runs), runs::phases(runs)];
    let tables = tables.map(|table| format!("\n{table}{}\n", table.caption));
    Conclusion {
        command: "sweep",
        text: format!("{answer}.\n{detail}\n\n{heading}{}", tables.concat()),
        headline: Headline(Tone::Plain, answer, detail),
        axes: axes.iter().map(|axis| axis.key.as_str()).collect(),
        json: json!({ "points": planned }),
    }
}
