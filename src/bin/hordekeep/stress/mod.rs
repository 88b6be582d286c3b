//! `hordekeep stress`.

mod answer;
mod search;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use hordekeep::Scenario;
use serde_json::json;

use self::answer::{Answer, NEAR_LOAD};
use self::search::FAR_LOAD;
use crate::args::{self, EngineArgs, WorldArgs, count, number, thread_count};
use crate::measure::record::Recording;
use crate::measure::result::{FORMAT_VERSION, RunResult};
use crate::measure::subject::{self, Subject};
use crate::measure::units::{counted, grouped};
use crate::measure::{self, FRAME_MS, memory, progress};
use crate::output::{self, NewFile};
use crate::page::{self, Headline, Tone};
use crate::report::runs::{self, Run};
use crate::{interrupt, limits};

const MOST_MONSTERS: u32 = limits::MONSTERS as u32;
/// Where the ramp starts, unless `--monsters` says.
const FIRST_COUNT: u32 = 1_000;
/// The repeats of a count that is near the limit, unless `--repeat` says. Others have two.
const REPEATS: u32 = 5;
/// After this long a search settles for a rougher answer.
const HURRY_AFTER: Duration = Duration::from_secs(55);
/// In a smaller world, the memory that the process needs anyway hides what a monster needs.
const TELLING_COUNT: u64 = 50_000;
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
    /// Time all the ticks of each count this many times [default: 5 near the limit, and 2 far from it]
    #[arg(long, value_name = "N", value_parser = count(1..=limits::TIMED_TICKS), conflicts_with = "soak")]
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
    let placed = (scenario.placed_monsters() + scenario.marked_monsters()?) as u32;
    let mut stress = Stress {
        args,
        scenario,
        placed,
        runs: Vec::new(),
        chosen: None,
        left_out: Vec::new(),
    };
    interrupt::defer();
    let outcome = each_or_default(&args.threads).try_for_each(|threads| match args.soak {
        None if args.counts.is_empty() => stress.search(threads),
        _ => stress.run_listed(threads),
    });
    // Whatever ended the test, the rows so far are kept.
    let (is_finished, left_out) = (outcome.is_ok(), std::mem::take(&mut stress.left_out));
    let written = (!stress.runs.is_empty()).then(|| stress.conclude(is_finished, csv, html));
    output::first_error([outcome].into_iter().chain(left_out).chain(written))
}

/// Each item, or one `None` for an empty list.
fn each_or_default(list: &[u32]) -> impl Iterator<Item = Option<u32>> {
    (list.iter().copied().map(Some)).chain(list.is_empty().then_some(None))
}

struct Stress<'a> {
    args: &'a Args,
    scenario: Scenario,
    /// The monsters beside the crowd. The search sizes the crowd, while `--max` and the rows count all.
    placed: u32,
    runs: Vec<Run>,
    /// The run that the page shows tick by tick.
    chosen: Option<(Run, Recording)>,
    /// An error for each listed count that the memory could not hold.
    left_out: Vec<Result<()>>,
}

impl Stress<'_> {
    fn search(&mut self, threads: Option<u32>) -> Result<()> {
        let (placed, most) = (self.placed, self.args.max.unwrap_or(MOST_MONSTERS));
        ensure!(
            placed < most,
            "--max {most} leaves no room for a crowd, as the scenario places {}; give a larger one",
            counted(placed, "monster")
        );
        let (mut tried, start) = (Vec::new(), Instant::now());
        let first = self.args.world.monsters.unwrap_or(FIRST_COUNT);
        let mut next = Some(first.min(self.ceiling().0).max(1));
        while let Some(count) = next {
            let run = self.run(self.subject(Some(count), threads)?)?;
            tried.push((count, run.load()));
            ensure!(
                count > 1 || run.fits() || runs::results(&self.runs).any(RunResult::fits),
                "--budget-ms {}: not even one monster fits, as its p99 tick takes {:.4} ms; \
                 give a larger budget",
                run.budget_ms,
                run.steady_or_raw().p99
            );
            next = search::next(&tried, self.ceiling().0, start.elapsed() > HURRY_AFTER);
        }
        let ((ceiling, reason), (last, load)) = (self.ceiling(), tried[tried.len() - 1]);
        if last >= ceiling && load <= 1.0 {
            let stop = grouped(last + placed);
            output::tell(
                "note",
                format!("the search stopped at {stop} with time to spare: {reason}"),
            );
        }
        Ok(())
    }

    /// The largest crowd that the search may try next, and why.
    fn ceiling(&self) -> (u32, &'static str) {
        let floor = self
            .runs
            .last()
            .map(|run| run.result.map.floor_tiles as usize);
        let on_the_floor = floor.map_or(u64::MAX, |floor| Scenario::largest_crowd(floor) as u64);
        let beside_placed = |most: u32| u64::from(most - self.placed);
        let ceilings = [
            (beside_placed(MOST_MONSTERS), "that is the engine's limit"),
            (
                self.args.max.map_or(u64::MAX, beside_placed),
                "that is --max",
            ),
            (
                on_the_floor,
                "that is the largest crowd that this map may hold",
            ),
            (
                memory::available() / self.bytes_a_monster() / 20 * 19,
                "more would take too much of the free memory",
            ),
        ];
        let (most, reason) = ceilings.into_iter().min().expect("there are four");
        (most as u32, reason)
    }

    /// With half as much again to spare, since running out of memory would lose the rows so far.
    fn bytes_a_monster(&self) -> u64 {
        let telling = runs::results(&self.runs).filter(|run| run.monsters >= TELLING_COUNT);
        let largest = telling.max_by_key(|run| run.monsters);
        let measured = largest.map_or(0, |run| run.peak_rss_bytes / run.monsters);
        measured.max(memory::BYTES_A_MONSTER) * 3 / 2
    }

    fn run_listed(&mut self, threads: Option<u32>) -> Result<()> {
        for count in each_or_default(&self.args.counts) {
            let subject = self.subject(count, threads)?;
            let monsters = count.map_or(subject.bytes / self.bytes_a_monster(), u64::from);
            let left_out = format!("{} left out", counted(monsters, "monster"));
            if (self.args.max).is_some_and(|most| monsters + u64::from(self.placed) > most.into()) {
                output::tell("warning", format!("{left_out}: that is above --max"));
            } else if let Err(error) = memory::require(subject.bytes).context(left_out) {
                self.left_out.push(Err(error));
            } else if let Some(seconds) = self.args.soak {
                self.soak(subject, Duration::from_secs_f64(seconds))?;
            } else {
                self.run(subject)?;
            }
        }
        Ok(())
    }

    fn subject(&self, count: Option<u32>, threads: Option<u32>) -> Result<Subject> {
        let setting = count.map(|count| ("crowd.monsters", count.to_string()));
        let (scenario, engine) = (self.scenario.with(setting)?, self.args.engine);
        let mut subject = Subject::of(scenario, move || engine.on_threads(threads));
        subject.bytes = subject.bytes / memory::BYTES_A_MONSTER * self.bytes_a_monster();
        memory::forget_peak();
        Ok(subject)
    }

    /// Measures a count just as `run --repeat` does. More repeats can only lower a steady time, so
    /// a count has them all unless its verdict is beyond doubt.
    fn run(&mut self, mut subject: Subject) -> Result<RunResult> {
        let most = REPEATS.min(limits::TIMED_TICKS / subject.ticks);
        let (repeats, mut done) = (self.args.repeat.unwrap_or(most), 0);
        let ticks = u64::from(subject.warmup + subject.ticks + 1) * u64::from(repeats);
        let bar = progress::bar("stress".into(), ticks);
        let run = loop {
            subject::repeat(std::slice::from_mut(&mut subject), &mut |world, sample| {
                bar.set_prefix(counted(world.world().monster_count() as u64, "monster"));
                progress::advance(&bar, 1, sample.is_some());
                Ok(())
            })?;
            done += 1;
            let may_end = done == repeats || (done >= 2 && self.args.repeat.is_none());
            if let Some(run) = may_end
                .then(|| subject.result(self.args.budget_ms))
                .flatten()
            {
                let steady = run.steady_or_raw();
                let is_hopeless = steady.p50 * run.unshared(&steady) > FAR_LOAD * run.budget_ms;
                if done == repeats || run.load() < NEAR_LOAD || is_hopeless {
                    break run;
                }
            }
        };
        drop(bar);
        self.add(run.clone(), subject.recording)?;
        Ok(run)
    }

    fn soak(&mut self, mut subject: Subject, time: Duration) -> Result<()> {
        subject.check = true;
        let bar = progress::bar("soak".into(), subject.warmup.into());
        let mut world = subject.warm_up(&mut |_, _| {
            progress::advance(&bar, 1, false);
            Ok(())
        })?;
        drop(bar);
        let start = Instant::now();
        while start.elapsed() < time {
            let end = (start.elapsed() + time / SOAK_ROWS).min(time);
            let bar = progress::bar("soak".into(), time.as_millis() as u64).with_message("soaking");
            let outcome = loop {
                bar.set_position(start.elapsed().as_millis() as u64);
                let outcome = subject.time(&mut world, 1, &mut |_, _| Ok(()));
                let is_full = subject.recording.ticks() == SOAK_ROW_TICKS;
                if outcome.is_err() || is_full || start.elapsed() >= end {
                    break outcome;
                }
            };
            drop(bar);
            let recording = std::mem::take(&mut subject.recording);
            if recording.ticks() > 0 {
                let run = recording.sum_up(subject.describe(&world), self.args.budget_ms);
                self.add(run, recording)?;
            }
            outcome?;
        }
        Ok(())
    }

    /// Keeps a run, and prints its row.
    fn add(&mut self, result: RunResult, recording: Recording) -> Result<()> {
        let tick = self.args.soak.map(|_| ("tick", result.first_tick.into()));
        let point = [("monsters", result.monsters), ("threads", result.threads)];
        let point = point
            .into_iter()
            .chain(tick)
            .map(|(key, value)| (key.into(), json!(value)));
        let run = Run {
            point: point.collect(),
            result,
        };
        // The largest that fits, or else the smallest. Of equals, as in a soak, the slowest.
        let rank = |Run { result: run, .. }: &Run| {
            (
                run.monsters as i64 * if run.fits() { 1 } else { -1 },
                run.load(),
            )
        };
        let is_better = (self.chosen.as_ref()).is_none_or(|(old, _)| rank(&run) > rank(old));
        if is_better && self.args.html.is_some() {
            self.chosen = Some((run.clone(), recording));
        }
        self.runs.push(run);
        if self.args.json {
            return Ok(());
        }
        let table = runs::costs(&self.runs[self.runs.len() - 1..]);
        let text = table.to_string();
        match &self.runs[..] {
            [_] => output::print(format!(
                "{}\n{}\n\n{text}",
                runs::heading(&self.runs),
                table.caption
            )),
            _ => output::print(text.split_once('\n').map_or("", |(_, row)| row)),
        }
    }

    /// Prints the answer, and writes the files.
    fn conclude(
        mut self,
        is_finished: bool,
        csv: Option<NewFile>,
        html: Option<NewFile>,
    ) -> Result<()> {
        let by_threads = (self.runs).chunk_by(|a, b| a.result.threads == b.result.threads);
        let answers: Vec<Answer> = by_threads
            .map(|runs| Answer::of(runs::results(runs)))
            .collect();
        let most = answers
            .iter()
            .map(|answer| answer.max_monsters)
            .max()
            .unwrap_or(0);
        let (budget, unreliable) = (
            self.args.budget_ms,
            answers.iter().any(|answer| answer.unreliable),
        );
        if unreliable {
            output::tell("warning", measure::UNRELIABLE);
        }
        let mut detail: String = answers.iter().map(|answer| answer.text.as_str()).collect();
        detail.extend((!is_finished).then_some("The test ended early, so more may fit.\n"));
        let (tone, answer) = match (self.args.soak, most) {
            (Some(_), _) if is_finished => {
                (Tone::Good, "The invariants held after every tick".into())
            }
            (Some(_), _) => (Tone::Bad, "The soak did not finish".into()),
            (_, 0) => (Tone::Bad, format!("None of these counts fits {budget} ms")),
            _ => (
                if unreliable { Tone::Plain } else { Tone::Good },
                format!("{} within {budget} ms", counted(most, "monster")),
            ),
        };
        let (axis, text, detail) = match self.args.soak {
            Some(_) => ("tick", format!("\n{answer}.\n"), String::new()),
            None => ("monsters", format!("\n{detail}"), detail),
        };
        let (headline, chosen) = (Headline(tone, answer, detail), self.chosen.as_ref());
        let chosen = chosen.map(|(run, recording)| (run, recording));
        let written = [
            output::write(csv, || Ok(runs::csv(&self.runs))),
            output::write(html, || {
                page::runs("stress", &headline, &self.runs, &[axis], chosen)
            }),
        ];
        // The JSON always has the times that a count was judged by.
        for Run { result, .. } in self.runs.iter_mut().filter(|_| self.args.soak.is_none()) {
            result.steady_ms = Some(result.steady_or_raw());
        }
        let printed = match self.args.json {
            true => output::print_json(&json!({
                "format": "hordekeep-stress", "format_version": FORMAT_VERSION, "budget_ms": budget,
                "max_monsters": most, "unreliable": unreliable, "answers": answers, "runs": self.runs,
            })),
            false => output::print(text),
        };
        output::first_error(written.into_iter().chain([printed]))
    }
}
