//! `hordekeep run`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hordekeep::files::read_bytes;
use hordekeep::{Execution, Simulation};

use crate::args::{self, ExecArgs, WorldArgs, count};
use crate::measure::differences::{differences, listed};
use crate::measure::record::Recording;
use crate::measure::result::RunResult;
use crate::measure::sample::{self, Sample};
use crate::measure::subject::{self, Subject};
use crate::measure::{self, FRAME_MS, memory, progress};
use crate::output::{self, NewFile};
use crate::{Failed, interrupt, limits, page, report, trace};

/// A world takes about this many times the memory of its snapshot.
const WORLD_OVER_SNAPSHOT: u64 = 5;

#[derive(clap::Args)]
pub struct Args {
    /// Print the result as JSON, which `compare` reads
    #[arg(long)]
    json: bool,
    /// Also report the states, the worst ticks, the work by kind, the use of threads and the projection
    #[arg(long)]
    details: bool,
    /// Verify the invariants after every tick (untimed)
    #[arg(long)]
    check: bool,
    /// Write every player, monster and event of every tick as JSON Lines (untimed)
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Set up and run the same ticks this many times, to tell the machine's noise from the engine's spikes
    #[arg(long, value_name = "N", default_value = "1", value_parser = count(1..=limits::TIMED_TICKS))]
    repeat: u32,
    /// The time that a p99 tick may take
    #[arg(long, value_name = "MS", default_value_t = FRAME_MS, allow_negative_numbers = true, value_parser = args::budget)]
    budget_ms: f64,
    /// Write a row for each timed tick, with its phases and counters
    #[arg(long, value_name = "FILE.csv")]
    timings: Option<PathBuf>,
    /// Write a page of charts, which opens offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write a snapshot after the last tick
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on from a snapshot, for --ticks more ticks
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    exec: ExecArgs,
}

pub fn main(args: &Args) -> Result<()> {
    interrupt::listen();
    let (scenario, exec) = (args.world.scenario("horde")?, args.exec);
    let outputs = [
        ("--trace", args.trace.as_deref()),
        ("--timings", args.timings.as_deref()),
        ("--html", args.html.as_deref()),
        ("--save", args.save.as_deref()),
    ];
    args.world.refuse_clashes(&scenario, &outputs)?;
    // Only a later snapshot may replace the one that is resumed.
    output::refuse_clashes(&[("--resume", args.resume.as_deref())], &outputs[..3])?;
    let [trace, timings, page, snapshot] = outputs.map(|(_, path)| NewFile::optional(path));
    let (mut trace, mut timings, page, snapshot) = (trace?, timings?, page?, snapshot?);
    let mut subject = match &args.resume {
        Some(path) => resumed(path, &args.world, exec)?,
        None => Subject::of(scenario, move || exec.execution()),
    };
    subject.check = args.check;
    if snapshot.is_some() {
        subject.bytes += 2 * subject.bytes / WORLD_OVER_SNAPSHOT;
    }
    Recording::check_length(subject.ticks, args.repeat)?;
    measure::warn_if_debug_build();

    interrupt::defer();
    let mut outcomes = match play(args, &mut subject, &mut trace, &mut timings) {
        Ok(world) => {
            let saved = output::write(snapshot, || Ok(world.to_snapshot()));
            let shows_kinds = args.json || args.details || page.is_some();
            let counted = shows_kinds.then(|| subject.count_kinds(world));
            vec![saved, counted.unwrap_or(Ok(()))]
        }
        Err(error) => vec![Err(error)],
    };
    subject.bar.finish_and_clear();
    // Whatever went wrong, what has been measured is kept. A failed check spoils the result, but its
    // trace shows how it came about.
    let error = outcomes[0].as_ref().err();
    let has_failed = error.is_some_and(anyhow::Error::is::<Failed>);
    let result = subject.result(args.budget_ms).filter(|_| !has_failed);
    let is_whole = error.is_none();
    if result.is_some() || has_failed || interrupt::check().is_err() {
        outcomes.extend([trace, timings].into_iter().flatten().map(NewFile::finish));
    }
    if let Some(result) = result {
        outcomes.push(print(args, &result, is_whole));
        let html = || page::run(&result, &subject.recording);
        outcomes.push(output::write(page, html));
    }
    output::first_error(outcomes)
}

fn print(args: &Args, result: &RunResult, is_whole: bool) -> Result<()> {
    if result.unreliable {
        output::tell("warning", measure::UNRELIABLE);
    }
    if args.json {
        return output::print_json(result);
    }
    let mut text = report::run::text(result, args.details);
    text.extend((args.check && is_whole).then_some("The invariants held after every tick.\n"));
    output::print(text)
}

/// Plays every repeat, and returns the world that the last one left.
fn play(
    args: &Args,
    subject: &mut Subject,
    trace: &mut Option<NewFile>,
    timings: &mut Option<NewFile>,
) -> Result<Simulation> {
    subject.bar = progress::bar("run".into(), subject.length() * u64::from(args.repeat));
    let map_file = subject.map_file.clone();
    if let Some(file) = timings {
        file.append(|out| out.write_all(timings_header().as_bytes()))?;
    }
    let mut world = None;
    for repeat in 1..=args.repeat {
        // Two worlds at once would double the peak of memory.
        drop(world);
        let mut watch = |simulation: &Simulation, sample: Option<&Sample>| {
            if let (Some(file), Some(sample)) = (&mut *timings, sample) {
                let row = timings_row(sample, repeat, map_file.as_deref());
                file.append(|out| out.write_all(row.as_bytes()))?;
            }
            // Every repeat is the same, so only the first is traced.
            let file = trace.as_mut().filter(|_| repeat == 1);
            file.map_or(Ok(()), |file| {
                file.append(|out| trace::write_line(simulation.world(), out))
            })
        };
        world = subject::repeat(std::slice::from_mut(subject), &mut watch)?.pop();
    }
    Ok(world.expect("there is at least one repeat"))
}

fn timings_header() -> String {
    let times = ["tick"]
        .into_iter()
        .chain(sample::phase_names())
        .chain([sample::OUTSIDE]);
    let times: String = times.map(|name| format!("{name}_ms,")).collect();
    let counts = Vec::from_iter(sample::counter_names().chain(sample::state_names())).join(",");
    format!("tick,{times}{counts},waiting_for_path,repeat,context_switches,map_file\n")
}

fn timings_row(of: &Sample, repeat: u32, map_file: Option<&str>) -> String {
    let times = [of.ms]
        .into_iter()
        .chain(of.phase_ms)
        .chain([of.outside_ms()]);
    let counts = (of
        .counters
        .into_iter()
        .chain(of.states.map(|count| count as u64)))
    .chain([
        of.waiting_for_path as u64,
        repeat.into(),
        of.context_switches,
    ]);
    let fields = ([of.tick.to_string()].into_iter())
        .chain(times.map(|ms| format!("{ms:.6}")))
        .chain(counts.map(|count| count.to_string()));
    report::csv_line(fields.chain([map_file.unwrap_or("").into()]))
}

fn resumed(path: &Path, world: &WorldArgs, exec: ExecArgs) -> Result<Subject> {
    let (bytes, name) = (
        read_bytes(path, limits::SNAPSHOT_BYTES)?,
        path.display().to_string(),
    );
    let needed = bytes.len() as u64 * WORLD_OVER_SNAPSHOT;
    memory::require(needed)?;
    let build = move || Simulation::from_snapshot(&bytes, exec.execution()?).context(name.clone());
    let saved = build()?;
    refuse_another_world(world, &saved).with_context(|| path.display().to_string())?;
    let (warmup, ticks) = world.length()?;
    let (warmup, ticks) = (warmup.unwrap_or(0), ticks.unwrap_or(saved.scenario_ticks()));
    let last: u64 = [saved.world().tick(), warmup, ticks]
        .map(u64::from)
        .iter()
        .sum();
    let most = limits::TICKS;
    ensure!(
        last <= most.into(),
        "this run would end at tick {last}, and the limit is {most}"
    );
    Ok(Subject::new((warmup, ticks), 0, build))
}

/// The options that made a snapshot may be given again with it. Others could not take effect.
fn refuse_another_world(world: &WorldArgs, saved: &Simulation) -> Result<()> {
    if !world.describes_a_world() {
        return Ok(());
    }
    let (scenario, advice) = (world.scenario("horde")?, "keep only --ticks and --warmup");
    ensure!(
        world.names_a_scenario() || saved.scenario_name() == scenario.name(),
        "a snapshot holds its own world and takes no world options; {advice}"
    );
    let asked = Simulation::new(&scenario, Execution::default())?;
    let unlike = listed(&differences(saved.workload(), asked.workload()));
    ensure!(
        unlike.is_empty(),
        "the snapshot holds another world, and takes no world options; {advice}{unlike}"
    );
    Ok(())
}
