//! `hordekeep sweep`: the cost at every combination of some settings.

mod axis;

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use hordekeep::{Scenario, Simulation};
use indicatif::HumanDuration;
use serde_json::json;

use self::axis::{Axis, typed};
use crate::args::{ExecArgs, WorldArgs, budget, count};
use crate::measure::record::Recording;
use crate::measure::result::{FORMAT_VERSION, RunResult};
use crate::measure::sample::Sample;
use crate::measure::subject::{self, Subject};
use crate::measure::units::{counted, printable};
use crate::measure::{self, memory, progress};
use crate::output::{self, NewFile};
use crate::page::{self, Headline, Tone};
use crate::report::runs::{self, Run};
use crate::{interrupt, limits, report};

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
    /// The time that a p99 tick may take
    #[arg(long, value_name = "MS", default_value_t = measure::FRAME_MS, allow_negative_numbers = true, value_parser = budget)]
    budget_ms: f64,
    /// Print the points and their results as JSON
    #[arg(long)]
    json: bool,
    /// Write a row for each point
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a page of charts that opens offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    exec: ExecArgs,
}

pub fn main(args: &Args) -> Result<()> {
    interrupt::listen();
    let outputs = [
        ("--csv", args.csv.as_deref()),
        ("--html", args.html.as_deref()),
    ];
    let (points, mut subjects) = (args.points()?, Vec::new());
    for point in &points {
        let (scenario, exec) = args.at(point).with_context(|| at(point))?;
        (args.world.refuse_clashes(&scenario, &outputs)).with_context(|| at(point))?;
        subjects.push(Subject::of(scenario, move || exec.execution()));
    }
    let ticks = (subjects.iter()).fold(0u32, |sum, subject| sum.saturating_add(subject.ticks));
    Recording::check_length(ticks, args.repeat)?;
    let [csv, html] = outputs.map(|(_, path)| NewFile::optional(path));
    let (csv, html, mut work) = (csv?, html?, 0);
    // Only setting a world up shows a missing map, or a crowd that is too large for its own.
    for (point, subject) in points.iter().zip(&mut subjects) {
        let world = subject.set_up().with_context(|| at(point))?;
        work += weight(&world) * u64::from(subject.warmup + subject.ticks + 1);
    }
    measure::warn_if_debug_build();

    interrupt::defer();
    let outcome = play(&points, &mut subjects, args.repeat, work);
    // Whatever ended the sweep, the points that have had a whole run are kept.
    let runs = points.iter().zip(&subjects).filter_map(|(point, subject)| {
        let result = subject
            .result(args.budget_ms)
            .filter(|run| run.ticks == subject.ticks)?;
        let point = point
            .iter()
            .map(|(axis, value)| (axis.key.clone(), typed(value)))
            .collect();
        Some(Run { point, result })
    });
    let runs: Vec<Run> = runs.collect();
    if runs.is_empty() {
        return outcome;
    }
    let keys: Vec<&str> = args.vary.iter().map(|axis| axis.key.as_str()).collect();
    let headline = headline(&runs, points.len());
    output::first_error([
        outcome,
        output::write(csv, || Ok(runs::csv(&runs))),
        output::write(html, || page::runs("sweep", &headline, &runs, &keys, None)),
        print(args, &headline, &runs, points.len()),
    ])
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

    fn at(&self, point: &Point) -> Result<(Scenario, ExecArgs)> {
        let (mut settings, mut exec) = (Vec::new(), self.exec);
        for &(axis, value) in point {
            match axis.scenario_key() {
                Some(key) => settings.push((key.into(), value.into())),
                None => exec = exec.with(&[format!("--{}={value}", axis.key)])?,
            }
        }
        let scenario = self.world.with(&settings).scenario("horde")?;
        ensure!(
            scenario.ticks() > 0,
            "ticks = 0: sweep needs at least one timed tick"
        );
        Ok((scenario, exec))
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

/// What a tick of this world counts for in the time that is left. An empty world's is not free.
fn weight(simulation: &Simulation) -> u64 {
    simulation.world().monster_count() as u64 / 100 + 1
}

/// In the first repeat each point runs alone, which shows its memory and leaves whole results if
/// the sweep is stopped. In the later ones the points take turns.
fn play(points: &[Point], subjects: &mut [Subject], repeats: u32, work: u64) -> Result<()> {
    let (work, start) = (work.saturating_mul(repeats.into()), Instant::now());
    let bar = progress::bar("sweep".into(), work);
    let mut watch = |world: &Simulation, sample: Option<&Sample>| {
        progress::advance(&bar, weight(world), sample.is_some());
        Ok(())
    };
    // A log keeps these lines, where it shows no bar.
    let tell = |finished: String| {
        let share = (bar.position() as f64 / work as f64).min(1.0);
        let left = HumanDuration(start.elapsed().mul_f64(1.0 / share - 1.0));
        let line = format!("{finished} ({:.0}%, about {left} left)", 100.0 * share);
        bar.suspend(|| output::tell("done", line));
    };
    for (point, subject) in points.iter().zip(&mut *subjects) {
        memory::forget_peak();
        let worlds = subject::repeat(std::slice::from_mut(subject), &mut watch);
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
            subject::repeat(group, &mut watch)?;
        }
        tell(format!("repeat {repeat} of {repeats}"));
    }
    Ok(())
}

fn headline(runs: &[Run], planned: usize) -> Headline {
    let mean = |run: &&Run| run.result.steady_or_raw().mean;
    let mut sorted: Vec<&Run> = runs.iter().collect();
    sorted.sort_by(|a, b| mean(a).total_cmp(&mean(b)));
    let (least, most) = (sorted[0], sorted[runs.len() - 1]);
    let fitting = runs::results(runs).filter(|run| run.fits()).count();
    let (budget, points) = (least.result.budget_ms, counted(runs.len() as u64, "point"));
    let mut detail = String::new();
    if runs.len() > 1 {
        let (times, least, most) = (mean(&most) / mean(&least), least.label(""), most.label(""));
        detail = format!("Quickest is {least}. Slowest is {most}, at {times:.2} times that.");
    }
    detail.extend(
        (runs.len() < planned).then(|| format!(" The sweep was to have {planned} points.")),
    );
    let answer = format!("Within {budget} ms at p99: {fitting} of {points}");
    Headline(Tone::Plain, answer, printable(detail.trim()))
}

fn print(
    args: &Args,
    Headline(_, answer, detail): &Headline,
    runs: &[Run],
    planned: usize,
) -> Result<()> {
    let results: Vec<&RunResult> = runs::results(runs).collect();
    for doubt in report::run::doubts(&results) {
        output::tell("warning", doubt);
    }
    if args.json {
        return output::print_json(&json!({
            "format": "hordekeep-sweep", "format_version": FORMAT_VERSION, "points": planned, "runs": runs,
        }));
    }
    let tables = [runs::costs(runs), runs::phases(runs)];
    let tables = tables.map(|table| format!("\n{table}{}\n", table.caption));
    output::print(format!(
        "{}\n{answer}. {detail}\n{}",
        runs::heading(runs),
        tables.concat()
    ))
}
