//! `hordekeep profile`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use hordekeep::Simulation;

use crate::args::{ExecArgs, WorldArgs, number};
use crate::interrupt;
use crate::measure::flame::{Flame, Sampler, TICKS};
use crate::measure::machine::Setting;
use crate::measure::record::Subject;
use crate::measure::sample::{PHASES, phase_names, phase_times};
use crate::measure::stats::ratio;
use crate::measure::units::counted;
use crate::measure::{self, progress, timeline};
use crate::output::{self, NewFile};

/// Git ignores it, so that trying the profiler leaves the committed graphs alone.
const DEFAULT_FOLDER: &str = "profiles/local";
/// The timeline shows the first so many timed ticks.
const TIMELINE_TICKS: u32 = 120;

#[derive(clap::Args)]
pub struct Args {
    /// The flamegraph; FILE.pb and FILE.trace.json go beside it [default: profiles/local/SCENARIO.svg]
    #[arg(long, value_name = "FILE.svg")]
    out: Option<PathBuf>,
    /// How long to replay the timed ticks for
    #[arg(long, default_value = "10", allow_negative_numbers = true, value_parser = number(0.01..=3_600.0))]
    seconds: f64,
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    exec: ExecArgs,
}

pub fn main(args: &Args) -> Result<()> {
    interrupt::listen();
    let (scenario, execution) = (args.world.scenario("horde")?, args.exec.execution()?);
    let ticks = scenario.ticks();
    ensure!(
        ticks > 0,
        "ticks = 0: profile needs at least one timed tick"
    );
    let paths = paths(args.out.as_deref(), scenario.name())?;
    let outputs = paths.each_ref().map(|path| ("--out", Some(path.as_path())));
    args.world.refuse_clashes(&scenario, &outputs)?;
    let [svg, protobuf, timeline] = paths.each_ref().map(|path| NewFile::create(path));
    let (svg, protobuf, timeline) = (svg?, protobuf?, timeline?);

    let mut subject = Subject::set_up(|| Ok(Simulation::new(&scenario, execution)?), false)?;
    subject.tell_remarks();
    measure::warn_if_debug_build();
    let bar = progress::bar(scenario.name().into(), scenario.warmup().into());
    subject.warm_up(scenario.warmup(), &bar, |_| Ok(()))?;
    drop(bar);

    let warm = subject.simulation;
    let sampler = Sampler::start()?;
    let replay = Replay::run(&warm, ticks, Duration::from_secs_f64(args.seconds))?;
    let flame = sampler.finish(TICKS, phase_names().collect())?;
    let (title, subtitle) = titles(scenario.name(), &warm, &replay, &flame);
    let table = format!("{title}\n{subtitle}\n\n{}\n", replay.shares(&flame));
    svg.finish_with(&flame.svg(title, subtitle)?)?;
    protobuf.finish_with(&flame.protobuf()?)?;
    timeline.finish_with(&timeline::record(warm, ticks.min(TIMELINE_TICKS))?)?;

    let [svg, protobuf, timeline] = paths.each_ref().map(|path| path.display());
    output::print(format_args!(
        "{table}flamegraph  {svg}\npprof       {protobuf}\nPerfetto    {timeline}\n"
    ))
}

/// Of the flamegraph, the protobuf and the timeline.
fn paths(out: Option<&Path>, scenario: &str) -> Result<[PathBuf; 3]> {
    let svg = match out {
        Some(path) => path.to_path_buf(),
        None => {
            let created = fs::create_dir_all(DEFAULT_FOLDER);
            created.with_context(|| {
                format!("cannot create {DEFAULT_FOLDER}; choose a place with --out")
            })?;
            Path::new(DEFAULT_FOLDER).join(format!("{scenario}.svg"))
        }
    };
    let is_svg = svg
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
    ensure!(
        is_svg,
        "--out {}: name a file that ends in .svg",
        svg.display()
    );
    let [protobuf, timeline] = ["pb", "trace.json"].map(|extension| svg.with_extension(extension));
    Ok([svg, protobuf, timeline])
}

fn titles(scenario: &str, warm: &Simulation, replay: &Replay, flame: &Flame) -> (String, String) {
    let world = warm.world();
    let monsters = counted(world.monster_count() as u64, "monster");
    let Setting {
        engine,
        simd,
        threads,
    } = Setting::of(world.execution());
    let subtitle = format!(
        "{engine} engine, SIMD {simd}, {}; {} of {}",
        counted(threads, "thread"),
        counted(flame.samples(), "sample"),
        counted(replay.ticks, "tick"),
    );
    (format!("{}: {monsters}", scenario.escape_debug()), subtitle)
}

/// What the phase timers said while the profiler sampled.
#[derive(Default)]
struct Replay {
    ticks: u64,
    phases: [Duration; PHASES],
}

impl Replay {
    /// The workload drifts as chasers gather, so the same ticks are played again and again.
    fn run(warm: &Simulation, ticks: u32, time: Duration) -> Result<Self> {
        let bar = progress::bar("profile".into(), time.as_millis() as u64).with_message("sampling");
        let (start, mut replay) = (Instant::now(), Self::default());
        loop {
            let mut simulation = warm.clone();
            for _ in 0..ticks {
                interrupt::check()?;
                simulation.step()?;
                replay.ticks += 1;
                for (sum, time) in replay.phases.iter_mut().zip(phase_times(&simulation)) {
                    *sum += time;
                }
                if start.elapsed() >= time {
                    return Ok(replay);
                }
                bar.set_position(start.elapsed().as_millis() as u64);
            }
        }
    }

    /// Each phase's share by the profiler and by the timers. On one thread they should agree.
    fn shares(&self, flame: &Flame) -> String {
        let total = self.phases.iter().sum::<Duration>().as_secs_f64();
        let rows = phase_names().zip(self.phases).map(|(name, time)| {
            let sampled = 100.0 * ratio(flame.samples_in(name) as f64, flame.samples() as f64);
            let timed = 100.0 * ratio(time.as_secs_f64(), total);
            format!("{name:<10}{sampled:>9.1}%{timed:>9.1}%\n")
        });
        rows.fold(
            format!("{:<10}{:>10}{:>10}\n", "phase", "samples", "timers"),
            |text, row| text + &row,
        )
    }
}
