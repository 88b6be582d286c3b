//! `hordekeep run`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, ensure};
use hordekeep::files::read_bytes;
use hordekeep::{Execution, Scenario, Simulation};

use crate::args::{self, ExecArgs, WorldArgs, count};
use crate::interrupt::Interrupted;
use crate::measure::change::differences;
use crate::measure::kinds::WorkByKind;
use crate::measure::record::{Recording, Subject};
use crate::measure::report::Report;
use crate::measure::result::RunResult;
use crate::measure::sample::Sample;
use crate::measure::{self, FRAME_MS, progress};
use crate::output::{self, NewFile};
use crate::{Failed, interrupt, limits, page, trace};

#[derive(clap::Args)]
pub struct Args {
    /// Print the result as JSON, which `compare` reads
    #[arg(long)]
    json: bool,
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
    let (start, execution) = (Start::new(args)?, args.exec.execution()?);
    let mut run = Run {
        args,
        files: Files::create(args, &start)?,
        recording: Recording::default(),
        ending: None,
    };
    let outcome = run.repeat(&start, &execution);
    let Run {
        files,
        recording,
        ending,
        ..
    } = run;
    // The trace of a failed check shows how it came about, and a signal keeps the rows so far.
    let keeps_rows = |error: &Error| error.is::<Failed>() || error.is::<Interrupted>();
    if outcome.as_ref().err().is_none_or(keeps_rows) {
        [files.trace, files.timings]
            .into_iter()
            .flatten()
            .try_for_each(NewFile::finish)?;
    }
    let has_result = outcome.as_ref().err().is_none_or(Error::is::<Interrupted>);
    let Some(ending) = ending.filter(|_| has_result) else {
        return outcome.map(drop);
    };
    let mut result = recording.sum_up(ending);
    result.budget_ms = Some(args.budget_ms);
    result.ticks_over_budget = Some(recording.ticks_over(args.budget_ms));
    let outcome = outcome.and_then(|subject| {
        if let Some(file) = files.snapshot {
            file.finish_with(&subject.simulation.to_snapshot())?;
        }
        result.by_kind = WorkByKind::count(subject, result.ticks)?;
        Ok(())
    });
    if outcome.as_ref().err().is_none_or(Error::is::<Interrupted>) {
        if let Some(file) = files.page {
            file.finish_with(page::run(&result, &recording, args.budget_ms)?.as_bytes())?;
        }
        print(args, &result)?;
    }
    outcome
}

fn print(args: &Args, result: &RunResult) -> Result<()> {
    if result.unreliable {
        output::tell("warning", measure::UNRELIABLE);
    }
    if args.json {
        return output::print_json(result);
    }
    output::print(Report(result))?;
    if args.check {
        output::print("The invariants held after every tick.\n")?;
    }
    Ok(())
}

/// What a run has gathered so far, which outlasts an interruption.
struct Run<'a> {
    args: &'a Args,
    files: Files,
    recording: Recording,
    /// The world after the last tick of the recording.
    ending: Option<RunResult>,
}

impl Run<'_> {
    /// Runs every repeat, and returns the subject of the last.
    fn repeat(&mut self, start: &Start, execution: &Execution) -> Result<Subject> {
        let args = self.args;
        let mut subject = start.subject(execution, args.check)?;
        let (warmup, ticks) = start.length(&args.world, &subject.simulation)?;
        Recording::check_length(ticks, args.repeat)?;
        subject.tell_remarks();
        measure::warn_if_debug_build();

        let name = subject.simulation.scenario_name().to_owned();
        let bar = progress::bar(name, u64::from(args.repeat) * u64::from(warmup + ticks));
        for repeat in 1..=args.repeat {
            if repeat > 1 {
                // Two worlds at once would double the peak of memory.
                drop(subject);
                subject = start.subject(execution, args.check)?;
            }
            self.files.trace(repeat, &subject.simulation)?;
            subject.verify()?;
            subject.warm_up(warmup, &bar, |simulation| {
                self.files.trace(repeat, simulation)
            })?;
            let outcome = (0..ticks).try_for_each(|_| {
                bar.inc(1);
                self.tick(repeat, &mut subject)
            });
            if repeat == 1 && (outcome.is_ok() || self.recording.ticks() > 0) {
                self.ending = Some(subject.describe());
            }
            outcome?;
            if let Some(first) = self.ending.as_ref().filter(|_| repeat > 1) {
                subject.require_hash(&first.hash, repeat)?;
            }
        }
        Ok(subject)
    }

    fn tick(&mut self, repeat: u32, subject: &mut Subject) -> Result<()> {
        let sample = subject.step()?;
        self.recording.add(&sample);
        self.files.time(repeat, &sample, subject)?;
        self.files.trace(repeat, &subject.simulation)?;
        Ok(subject.verify()?)
    }
}

/// What each repeat starts from.
enum Start<'a> {
    Scenario(Box<Scenario>),
    Snapshot(&'a Path, Vec<u8>),
}

impl<'a> Start<'a> {
    fn new(args: &'a Args) -> Result<Self> {
        Ok(match &args.resume {
            Some(path) => Self::Snapshot(path, read_bytes(path, limits::SNAPSHOT_BYTES)?),
            None => Self::Scenario(args.world.scenario("horde")?.into()),
        })
    }

    fn subject(&self, execution: &Execution, check: bool) -> Result<Subject> {
        match self {
            Self::Scenario(scenario) => Subject::new(scenario, execution, check),
            Self::Snapshot(path, bytes) => {
                let restore = || {
                    Simulation::from_snapshot(bytes, execution.clone())
                        .with_context(|| path.display().to_string())
                };
                Subject::set_up(restore, check)
            }
        }
    }

    /// The untimed and the timed ticks.
    fn length(&self, world: &WorldArgs, simulation: &Simulation) -> Result<(u32, u32)> {
        let (warmup, ticks) = match self {
            Self::Scenario(scenario) => (scenario.warmup(), scenario.ticks()),
            Self::Snapshot(path, _) => {
                refuse_another_world(path, world, simulation)?;
                let (warmup, ticks) = world.length()?;
                (
                    warmup.unwrap_or(0),
                    ticks.unwrap_or(simulation.scenario_ticks()),
                )
            }
        };
        let last: u64 = [simulation.world().tick(), warmup, ticks]
            .map(u64::from)
            .iter()
            .sum();
        let most = limits::TICKS;
        ensure!(
            last <= most.into(),
            "this run would end at tick {last}, and the limit is {most}"
        );
        Ok((warmup, ticks))
    }
}

/// The options that made a snapshot may be given again with it. Others could not take effect.
fn refuse_another_world(path: &Path, world: &WorldArgs, saved: &Simulation) -> Result<()> {
    if !world.describes_a_world() {
        return Ok(());
    }
    let scenario = &world.scenario("horde")?;
    let unlike = || -> Result<_> {
        let asked = Simulation::new(scenario, Execution::default())?;
        Ok(differences(saved.workload(), asked.workload()))
    };
    if !world.names_a_scenario() {
        ensure!(
            saved.scenario_name() == scenario.name() && unlike()?.is_empty(),
            "{}: a snapshot holds its own world and takes no world options; \
             keep only --ticks and --warmup",
            path.display()
        );
        return Ok(());
    }
    let unlike = unlike()?;
    ensure!(
        unlike.is_empty(),
        "{}: the snapshot holds another world than the options describe; \
         --resume needs no scenario, and no option but --ticks\n  {}",
        path.display(),
        unlike.join("\n  ")
    );
    Ok(())
}

struct Files {
    trace: Option<NewFile>,
    timings: Option<NewFile>,
    page: Option<NewFile>,
    snapshot: Option<NewFile>,
}

impl Files {
    fn create(args: &Args, start: &Start) -> Result<Self> {
        let outputs = [
            ("--trace", args.trace.as_deref()),
            ("--timings", args.timings.as_deref()),
            ("--html", args.html.as_deref()),
            ("--save", args.save.as_deref()),
        ];
        match start {
            Start::Scenario(scenario) => args.world.refuse_clashes(scenario, &outputs)?,
            Start::Snapshot(path, _) => {
                args.world
                    .refuse_clashes(&args.world.scenario("horde")?, &outputs)?;
                // Only a later snapshot may replace the one that is resumed.
                output::refuse_clashes(&[("--resume", Some(path))], &outputs[..3])?;
            }
        }
        let mut timings = NewFile::optional(args.timings.as_deref())?;
        if let Some(file) = &mut timings {
            file.append(Sample::write_csv_header)?;
        }
        Ok(Self {
            trace: NewFile::optional(args.trace.as_deref())?,
            timings,
            page: NewFile::optional(args.html.as_deref())?,
            snapshot: NewFile::optional(args.save.as_deref())?,
        })
    }

    /// Every repeat is the same, so only the first is traced.
    fn trace(&mut self, repeat: u32, simulation: &Simulation) -> Result<()> {
        match &mut self.trace {
            Some(file) if repeat == 1 => {
                file.append(|out| trace::write_line(simulation.world(), out))
            }
            _ => Ok(()),
        }
    }

    fn time(&mut self, repeat: u32, sample: &Sample, subject: &Subject) -> Result<()> {
        let map_file = subject.map_file.as_deref();
        let write =
            |file: &mut NewFile| file.append(|out| sample.write_csv_row(repeat, map_file, out));
        self.timings.as_mut().map_or(Ok(()), write)
    }
}
