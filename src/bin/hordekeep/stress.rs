//! `hordekeep stress`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use hordekeep::{Execution, Scenario, limits};

use crate::args::{self, EngineArgs, WorldArgs, count, number, thread_count};
use crate::interrupt;
use crate::measure::curve::Curve;
use crate::measure::record::{Recording, Subject};
use crate::measure::result::RunResult;
use crate::measure::search::Search;
use crate::measure::trial::{Outcome, Trial};
use crate::measure::units::{counted, grouped, megabytes};
use crate::measure::{self, FRAME_MS, machine, progress};
use crate::output::{self, NewFile};
use crate::page::{self, Closest};

const MOST_MONSTERS: u32 = limits::MONSTERS as u32;
/// Where the ramp starts, unless `--monsters` says.
const FIRST_COUNT: u32 = 1_000;
/// After this long a search settles for a rougher answer.
const HURRY_AFTER: Duration = Duration::from_secs(55);
/// A soak reports this many stretches of its time, so that drift shows.
const SOAK_ROWS: u32 = 5;
/// A soak's stretch ends after this many ticks, so that their timings take little memory.
const SOAK_ROW_TICKS: usize = 250_000;

#[derive(clap::Args)]
pub struct Args {
    /// Print the runs as JSON
    #[arg(long)]
    json: bool,
    /// Write a row for each run
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a page of charts, which opens offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// The time that a steady p99 tick may take
    #[arg(long, value_name = "MS", default_value_t = FRAME_MS, allow_negative_numbers = true, value_parser = args::budget)]
    budget_ms: f64,
    /// Try no more monsters than this
    #[arg(long, value_name = "N", value_parser = count(1..=MOST_MONSTERS), conflicts_with = "soak")]
    max: Option<u32>,
    /// Run these counts, and do not search: 10k,100k,1m
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = count(0..=MOST_MONSTERS), conflicts_with = "monsters")]
    counts: Vec<u32>,
    /// Time all the ticks of each count this many times [default: up to 5, as time allows]
    #[arg(long, value_name = "N", value_parser = count(1..=crate::limits::TIMED_TICKS), conflicts_with = "soak")]
    repeat: Option<u32>,
    /// Run for this long with the invariants checked, and do not search
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = number(0.001..=1e7))]
    soak: Option<f64>,
    #[command(flatten)]
    world: WorldArgs,
    /// Do it all for each of these thread counts: 1,2,4 [default: one for each core]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = thread_count(), help_heading = args::EXECUTION)]
    threads: Vec<u32>,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn main(args: &Args) -> Result<()> {
    interrupt::listen();
    let scenario = args.world.scenario("horde")?;
    ensure!(
        scenario.ticks() > 0,
        "ticks = 0: stress needs at least one timed tick"
    );
    Recording::check_length(scenario.ticks(), args.repeat.unwrap_or(1))?;
    ensure!(
        !args.world.sets("crowd.monsters") || (args.soak.is_some() && args.counts.is_empty()),
        "--set crowd.monsters: stress chooses the count itself; use --monsters or --counts"
    );
    let (csv, html) = (args.csv.as_deref(), args.html.as_deref());
    args.world
        .refuse_clashes(&scenario, &[("--csv", csv), ("--html", html)])?;
    let (csv, html) = (NewFile::optional(csv)?, NewFile::optional(html)?);
    measure::warn_if_debug_build();
    let mut stress = Stress {
        args,
        scenario,
        curve: Curve::new(args.budget_ms, args.soak.is_some()),
        closest: Closest::default(),
        has_warned: false,
    };
    let outcome = each_or_default(&args.threads).try_for_each(|threads| {
        let execution = args.engine.on_threads(threads)?;
        match args.soak {
            None if args.counts.is_empty() => stress.search(&execution),
            _ => stress.run_listed(&execution),
        }
    });
    // Whatever ended it, the rows so far are kept.
    let curve = stress.curve;
    if outcome.is_err() && curve.runs.is_empty() {
        return outcome;
    }
    if curve.unreliable {
        output::tell("warning", measure::UNRELIABLE);
    }
    if let Some(file) = csv {
        file.finish_with(curve.csv().as_bytes())?;
    }
    if let Some(file) = html {
        let stopped = outcome.as_ref().err();
        let page = page::stress(&curve, &stress.closest, args.soak.is_some(), stopped)?;
        file.finish_with(page.as_bytes())?;
    }
    if args.json {
        output::print_json(&curve)?;
    } else if args.soak.is_none() {
        output::print(curve.conclusion())?;
        if outcome.is_err() && curve.max_monsters > 0 {
            output::print("The test ended early, so more may fit.\n")?;
        }
    } else if outcome.is_ok() {
        output::print("\nThe invariants held after every tick.\n")?;
    }
    outcome
}

/// Each item, or one `None` for an empty list.
fn each_or_default(list: &[u32]) -> impl Iterator<Item = Option<u32>> {
    list.iter()
        .copied()
        .map(Some)
        .chain(list.is_empty().then_some(None))
}

struct Stress<'a> {
    args: &'a Args,
    scenario: Scenario,
    curve: Curve,
    closest: Closest,
    has_warned: bool,
}

impl Stress<'_> {
    fn search(&mut self, execution: &Execution) -> Result<()> {
        // The search sizes the crowd, while `--max` and the report count every monster.
        let (placed, most) = (self.placed()?, self.args.max.unwrap_or(MOST_MONSTERS));
        ensure!(
            placed < most,
            "--max {most} leaves no room for a crowd, as the scenario places {}; give a larger one",
            counted(placed, "monster")
        );
        let most = most - placed;
        let mut search = Search::starting_at(self.args.world.monsters.unwrap_or(FIRST_COUNT));
        let mut ceiling = most.min(self.memory_ceiling());
        let (mut room, start) = (u32::MAX, Instant::now());
        while let Some(count) = search.next(ceiling.min(room)) {
            let p99 = self.run(Some(count), execution)?;
            search.learn(count, p99 / self.args.budget_ms);
            if count == 1 && p99 > self.args.budget_ms && self.curve.max_monsters == 0 {
                bail!(
                    "--budget-ms {}: not even one monster fits, as its p99 tick takes {p99:.4} ms; \
                     give a larger budget",
                    self.args.budget_ms
                );
            }
            ceiling = ceiling.min(self.memory_ceiling()).max(count);
            room = self.room_on_the_floor();
            if start.elapsed() > HURRY_AFTER {
                search.hurry();
            }
        }
        if !search.found_the_edge() {
            let reason = match self.args.max {
                _ if room < ceiling => "that is the largest crowd that this map may hold",
                _ if ceiling < most => "more would take too much of the free memory",
                Some(_) => "that is --max",
                None => "that is the engine's limit",
            };
            let stop = grouped(ceiling.min(room) + placed);
            output::tell(
                "note",
                format_args!("the search stopped at {stop} with time to spare: {reason}"),
            );
        }
        Ok(())
    }

    fn run_listed(&mut self, execution: &Execution) -> Result<()> {
        let placed = self.placed()?;
        for count in each_or_default(&self.args.counts) {
            let monsters = count.unwrap_or(0);
            let excuse = if self.args.max.is_some_and(|most| monsters + placed > most) {
                "that is above --max".into()
            } else if monsters > self.memory_ceiling() {
                let free = machine::available_memory().unwrap_or(0);
                format!(
                    "they would take too much of the {} of free memory",
                    megabytes(free)
                )
            } else {
                match self.args.soak {
                    Some(seconds) => {
                        self.soak(count, execution, Duration::from_secs_f64(seconds))?
                    }
                    None => _ = self.run(count, execution)?,
                }
                continue;
            };
            output::tell(
                "warning",
                format_args!("{} left out: {excuse}", counted(monsters, "monster")),
            );
        }
        Ok(())
    }

    /// Measures one count, and returns the best estimate of its steady p99.
    fn run(&mut self, count: Option<u32>, execution: &Execution) -> Result<f64> {
        let mut subject = self.set_up(count, execution)?;
        let (warmup, ticks) = (self.scenario.warmup(), self.scenario.ticks());
        let bar = progress::bar(label(&subject), u64::from(warmup + ticks));
        subject.warm_up(warmup, &bar, |_| Ok(()))?;
        // A search wants only the verdict on a count. A listed count is wanted for its figures.
        let least_repeats = if self.args.counts.is_empty() { 1 } else { 2 };
        let trial = Trial::new(ticks, self.args.budget_ms, self.args.repeat, least_repeats);
        let Outcome {
            result,
            recording,
            p99_ms,
        } = trial.run(subject, &bar)?;
        drop(bar);
        self.report(result, recording, p99_ms)?;
        Ok(p99_ms)
    }

    fn soak(&mut self, count: Option<u32>, execution: &Execution, time: Duration) -> Result<()> {
        let mut subject = self.set_up(count, execution)?;
        let warmup = self.scenario.warmup();
        subject.warm_up(
            warmup,
            &progress::bar(label(&subject), warmup.into()),
            |_| Ok(()),
        )?;
        let start = Instant::now();
        while start.elapsed() < time {
            let end = (start.elapsed() + time / SOAK_ROWS).min(time);
            let bar =
                progress::bar(label(&subject), time.as_millis() as u64).with_message("soaking");
            let mut recording = Recording::default();
            let outcome = subject.record_while(&mut recording, |ticks| {
                bar.set_position(start.elapsed().as_millis() as u64);
                start.elapsed() < end && ticks < SOAK_ROW_TICKS
            });
            drop(bar);
            if recording.ticks() > 0 {
                let run = recording.result(&subject);
                let p99_ms = run.tick_ms.p99;
                self.report(run, recording, p99_ms)?;
            }
            outcome?;
        }
        Ok(())
    }

    fn set_up(&mut self, count: Option<u32>, execution: &Execution) -> Result<Subject> {
        let scenario = self
            .scenario
            .with(count.map(|count| ("crowd.monsters", count.to_string())))?;
        machine::forget_peak_memory();
        let subject = Subject::new(&scenario, execution, self.args.soak.is_some())?;
        // Remarks are told once, as every count has the same.
        let notes = if self.curve.runs.is_empty() {
            subject.simulation.notes()
        } else {
            &[]
        };
        let warnings = if self.has_warned {
            &[]
        } else {
            subject.simulation.warnings()
        };
        output::tell_remarks(notes, warnings);
        self.has_warned |= !warnings.is_empty();
        Ok(subject)
    }

    fn report(&mut self, run: RunResult, recording: Recording, p99_ms: f64) -> Result<()> {
        if self.args.html.is_some() {
            self.closest.offer(&run, recording, self.args.budget_ms);
        }
        let rows = self.curve.add(run, p99_ms);
        if !self.args.json {
            output::print(rows)?;
        }
        Ok(())
    }

    fn placed(&self) -> Result<u32> {
        Ok((self.scenario.placed_monsters() + self.scenario.marked_monsters()?) as u32)
    }

    /// The largest crowd that the map of the last run may hold.
    fn room_on_the_floor(&self) -> u32 {
        let last = self.curve.runs.last();
        let room = last.and_then(|run| {
            Scenario::largest_crowd(run.map.floor_tiles as usize)
                .try_into()
                .ok()
        });
        room.unwrap_or(u32::MAX)
    }

    /// The most monsters that leave a quarter of the free memory alone.
    fn memory_ceiling(&self) -> u32 {
        let free = machine::available_memory().unwrap_or(u64::MAX);
        // Repeats need a copy of the warm world.
        let worlds = if self.args.soak.is_some() { 1.0 } else { 2.0 };
        (free as f64 * 0.75 / (worlds * self.curve.bytes_a_monster())) as u32
    }
}

fn label(subject: &Subject) -> String {
    counted(subject.simulation.world().monster_count() as u64, "monster")
}
