//! `hordekeep stress`.

mod answer;
mod search;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use hordekeep::Scenario;
use serde_json::json;

use self::answer::NEAR_LOAD;
use self::search::FAR_LOAD;
use crate::args::{self, EngineArgs, WorldArgs, count, number, thread_count};
use crate::measure::record::Recording;
use crate::measure::result::RunResult;
use crate::measure::sample::named;
use crate::measure::subject::{self, Subject, unwatched};
use crate::measure::units::{counted, grouped};
use crate::measure::{self, memory, progress};
use crate::report::runs::{self, Run};
use crate::series::{Series, SeriesArgs};
use crate::{interrupt, limits, output};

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
    #[command(flatten)]
    series: SeriesArgs,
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
    args.series.check(&args.world, &scenario)?;
    Recording::check_length(scenario.ticks(), args.repeat.unwrap_or(1))?;
    ensure!(
        !args.world.sets("crowd.monsters") || (args.soak.is_some() && args.counts.is_empty()),
        "--set crowd.monsters: stress chooses the count itself; use --monsters or --counts"
    );
    measure::warn_if_debug_build();
    let placed = (scenario.placed_monsters() + scenario.marked_monsters()?) as u32;
    let needed = |count| {
        anyhow::Ok(memory::needed_by(
            &scenario.with([("crowd.monsters", count)])?,
        ))
    };
    let estimate = (needed("2000")?.saturating_sub(needed("1000")?) / 1000).max(1);
    let mut stress = Stress {
        args,
        scenario,
        placed,
        estimate,
        series: args.series.open()?,
        left_out: Vec::new(),
    };
    interrupt::defer();
    let outcome = each_or_default(&args.threads).try_for_each(|threads| match args.soak {
        None if args.counts.is_empty() => stress.search(threads),
        _ => stress.run_listed(threads),
    });
    // Whatever ended the test, the rows so far are kept.
    let (series, is_soak) = (stress.series, args.soak.is_some());
    let conclusion = answer::conclude(&series.runs, is_soak, outcome.is_ok());
    let written = conclusion.map(|conclusion| series.finish(conclusion));
    output::first_error([outcome].into_iter().chain(stress.left_out).chain(written))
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
    /// The bytes that each further monster is expected to need.
    estimate: u64,
    series: Series,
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
            let run = match self.run(self.subject(Some(count), threads)?) {
                // The free memory has shrunk since this count was chosen.
                Err(_) if (1..count).contains(&self.ceiling().0) => {
                    next = Some(self.ceiling().0.clamp(1, count - 1));
                    continue;
                }
                run => run?,
            };
            tried.push((count, run.load()));
            ensure!(
                count > 1 || run.fits() || runs::results(&self.series.runs).any(RunResult::fits),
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
        let floor = (self.series.runs.last()).map(|run| run.result.map.floor_tiles as usize);
        let on_floor = floor.map_or(u64::MAX, |floor| Scenario::largest_crowd(floor) as u64);
        let beside_placed = |most: u32| u64::from(most - self.placed);
        let asked = self.args.max.map_or(u64::MAX, beside_placed);
        // The free memory may shrink a little before the world is set up.
        let in_memory = memory::available() / self.bytes_a_monster() / 20 * 19;
        let ceilings = [
            (beside_placed(MOST_MONSTERS), "that is the engine's limit"),
            (asked, "that is --max"),
            (on_floor, "that is the largest crowd that this map may hold"),
            (in_memory, "more would take too much of the free memory"),
        ];
        let (most, reason) = ceilings.into_iter().min().expect("there are four");
        (most as u32, reason)
    }

    /// With half as much again to spare, since running out of memory would lose the rows so far.
    fn bytes_a_monster(&self) -> u64 {
        let telling = runs::results(&self.series.runs).filter(|run| run.monsters >= TELLING_COUNT);
        let largest = telling.max_by_key(|run| run.monsters);
        let measured = largest.map_or(0, |run| run.peak_rss_bytes / run.monsters);
        measured.max(self.estimate) * 3 / 2
    }

    fn run_listed(&mut self, threads: Option<u32>) -> Result<()> {
        for count in each_or_default(&self.args.counts) {
            let subject = self.subject(count, threads)?;
            let monsters = count.map_or(subject.monsters, u64::from);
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
        subject.bytes = subject.bytes.max(subject.monsters * self.bytes_a_monster());
        memory::forget_peak();
        Ok(subject)
    }

    /// Measures a count just as `run --repeat` does. More repeats can only lower a steady time, so
    /// a count has them all unless its verdict is beyond doubt.
    fn run(&mut self, mut subject: Subject) -> Result<RunResult> {
        let most = REPEATS.min(limits::TIMED_TICKS / subject.ticks);
        let repeats = self.args.repeat.unwrap_or(most);
        let label = counted(subject.monsters, "monster");
        subject.bar = progress::bar(label, subject.length() * u64::from(repeats));
        let budget = self.args.series.budget_ms;
        let result = |subject: &Subject| subject.result(budget).expect("it has had a repeat");
        for done in 1..=repeats {
            subject::repeat(std::slice::from_mut(&mut subject), &mut unwatched)?;
            if done >= 2 && self.args.repeat.is_none() && is_far(&result(&subject)) {
                break;
            }
        }
        subject.bar.finish_and_clear();
        let run = result(&subject);
        self.add(run.clone(), subject.recording)?;
        Ok(run)
    }

    fn soak(&mut self, mut subject: Subject, time: Duration) -> Result<()> {
        subject.check = true;
        subject.bar = progress::bar("soak".into(), subject.warmup.into());
        let mut world = subject.warm_up(&mut unwatched)?;
        subject.bar.finish_and_clear();
        let start = Instant::now();
        while start.elapsed() < time {
            let end = (start.elapsed() + time / SOAK_ROWS).min(time);
            let bar = progress::bar("soak".into(), time.as_millis() as u64).with_message("soaking");
            let outcome = loop {
                bar.set_position(start.elapsed().as_millis() as u64);
                let outcome = subject.time(&mut world, 1, &mut unwatched);
                let is_full = subject.recording.ticks() == SOAK_ROW_TICKS;
                if outcome.is_err() || is_full || start.elapsed() >= end {
                    break outcome;
                }
            };
            drop(bar);
            let recording = std::mem::take(&mut subject.recording);
            if recording.ticks() > 0 {
                let run = recording.sum_up(subject.describe(&world), self.args.series.budget_ms);
                self.add(run, recording)?;
            }
            outcome?;
        }
        Ok(())
    }

    /// Keeps a run, and prints its row.
    fn add(&mut self, result: RunResult, recording: Recording) -> Result<()> {
        let mut point = named(
            ["monsters", "threads"],
            [json!(result.monsters), json!(result.threads)],
        );
        point.extend((self.args.soak).map(|_| ("tick".into(), json!(result.first_tick))));
        // The page shows the largest run that fits, or else the smallest. In a soak it is the slowest.
        let size = |run: &RunResult| run.monsters as i64 * if run.fits() { 1 } else { -1 };
        let rank = |run: &RunResult| (size(run), run.load());
        let Series { runs, chosen, .. } = &mut self.series;
        if (chosen.as_ref()).is_none_or(|(old, _)| rank(&result) > rank(&runs[*old].result)) {
            *chosen = Some((runs.len(), recording));
        }
        runs.push(Run { point, result });
        let table = runs::costs(&runs[runs.len() - 1..]);
        let (text, caption) = (table.to_string(), &table.caption);
        match runs.len() {
            _ if self.args.series.json => Ok(()),
            1 => output::print(format!(
                "{}\n{caption}\n\n{text}",
                runs::heading(&runs[..1])
            )),
            _ => output::print(text.split_once('\n').map_or("", |(_, row)| row)),
        }
    }
}

/// Whether a count fits with room to spare, or would fail even on a CPU of its own.
fn is_far(run: &RunResult) -> bool {
    let steady = run.steady_or_raw();
    run.load() < NEAR_LOAD || steady.p50 * run.unshared(&steady) > FAR_LOAD * run.budget_ms
}
