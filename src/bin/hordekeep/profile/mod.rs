//! `hordekeep profile`.

mod replay;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use hordekeep::files::read_bytes;
use hordekeep::internals::bench::flame::diff::{Diff, Totals};
use hordekeep::internals::bench::flame::{Flame, protobuf};
use hordekeep::{Scenario, Simulation};

use self::replay::{Excerpt, Length, Timers};
use crate::args::{ExecArgs, WorldArgs, count, number};
use crate::measure::machine::Setting;
use crate::measure::record::Recording;
use crate::measure::units::{counted, decimals_for, printable, title};
use crate::measure::{self, memory, timeline};
use crate::output::{self, NewFile};
use crate::{interrupt, limits};

/// Git ignores it, so that trying the profiler leaves the committed graphs alone.
const DEFAULT_FOLDER: &str = "profiles/local";
/// The timeline shows the first so many ticks, if they fit in [`limits::TIMELINE_SPANS`].
const TIMELINE_TICKS: u32 = 120;
const FUNCTIONS_LISTED: usize = 15;

#[derive(clap::Args)]
pub struct Args {
    /// The flamegraph; FILE.pb and FILE.trace.json go beside it [default: profiles/local/SCENARIO.svg]
    #[arg(long, value_name = "FILE.svg")]
    out: Option<PathBuf>,
    /// How long to replay for [default: 10; with --tick, until the tick has run for 5, or 60 in all]
    #[arg(long, allow_negative_numbers = true, value_parser = number(0.01..=3_600.0))]
    seconds: Option<f64>,
    /// Profile one tick: its number, counting the warm-up, or the slowest of the timed ones
    #[arg(long, value_name = "N|worst", allow_negative_numbers = true, value_parser = tick)]
    tick: Option<Tick>,
    /// Colour the graph by what has changed since this profile
    #[arg(long, value_name = "OLD.pb")]
    diff: Option<PathBuf>,
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    exec: ExecArgs,
}

#[derive(Clone, Copy)]
enum Tick {
    Number(u32),
    Worst,
}

fn tick(text: &str) -> Result<Tick, String> {
    match text {
        "worst" => Ok(Tick::Worst),
        _ => (count(1..=limits::TICKS)(text).map(Tick::Number))
            .map_err(|error| format!("{error}; give a tick's number, or `worst`")),
    }
}

pub fn main(args: &Args) -> Result<()> {
    interrupt::listen();
    let (scenario, execution) = (args.world.scenario("horde")?, args.exec.execution()?);
    args.check_ticks(&scenario)?;
    let old = args.diff.as_deref().map(load).transpose()?;
    let paths = args.paths(&scenario)?;
    let [svg, pb, timeline] = paths.each_ref().map(|path| NewFile::create(path));
    let (svg, pb, timeline) = (svg?, pb?, timeline?);

    // A replay runs on a copy of the world.
    memory::require(2 * memory::needed_by(&scenario))?;
    let copy = scenario.clone();
    let simulation = interrupt::abandonable(move || memory::set_up(&copy, execution))?;
    output::tell_remarks(simulation.notes(), simulation.warnings());
    measure::warn_if_debug_build();
    let (title, setting) = titles(&scenario, &simulation);
    let (excerpt, which) = args.excerpt(&scenario, simulation)?;
    let (flame, timers) = replay::sample(&excerpt, args.length())?;

    let (title, subtitle) = (title + &which, args.subtitle(&setting, &flame, &timers));
    let (phases, functions) = (timers.beside(&flame), dearest_functions(&flame));
    let mut report = format!("{title}\n{subtitle}\n\n{phases}\n{functions}\n");
    let graph = match args.diff.as_deref().zip(old) {
        None => flame.svg(&title, &subtitle)?,
        Some((path, old)) => {
            let diff = Diff::new(&old, &Totals::of(&flame, timers.ticks));
            let about =
                (old.title.as_deref()).unwrap_or("from release 0.1.0, so shares are compared");
            report += &format!("old: {} ({about})\n\n{diff}\n", file_name(path));
            let title = format!("{title}, against {}", file_name(path));
            diff.svg(&flame, &title, &subtitle)?
        }
    };
    let ticks = excerpt.ticks.min(TIMELINE_TICKS);
    let spans = timeline::record(excerpt.rewind()?, &title, ticks, limits::TIMELINE_SPANS)?;
    let about = format!("{title}; {setting}");
    svg.finish_with(&graph)?;
    pb.finish_with(&protobuf::write(&flame, &about, Some(timers.ticks))?)?;
    timeline.finish_with(&spans)?;

    let [svg, pb, timeline] = paths.each_ref().map(|path| path.display());
    output::print(format_args!(
        "{report}flamegraph  {svg}\npprof       {pb}\nPerfetto    {timeline}\n"
    ))
}

impl Args {
    fn check_ticks(&self, scenario: &Scenario) -> Result<()> {
        let (warmup, ticks) = (scenario.warmup(), scenario.ticks());
        match self.tick {
            Some(Tick::Number(tick)) => ensure!(
                tick.saturating_sub(warmup) <= ticks,
                "--tick {tick}: the run ends with tick {} ({warmup} of warm-up and {ticks} timed); \
                 raise --ticks to reach it",
                warmup + ticks
            ),
            _ => ensure!(
                ticks > 0,
                "ticks = 0: profile needs at least one timed tick"
            ),
        }
        if matches!(self.tick, Some(Tick::Worst)) {
            Recording::check_length(ticks, replay::TIMING_RUNS)?;
        }
        Ok(())
    }

    /// Of the flamegraph, the protobuf and the timeline.
    fn paths(&self, scenario: &Scenario) -> Result<[PathBuf; 3]> {
        let svg = (self.out.clone()).map_or_else(|| self.default_path(scenario), Ok)?;
        let is_svg = svg
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
        ensure!(
            is_svg,
            "--out {}: name a file that ends in .svg",
            svg.display()
        );
        let [pb, timeline] = ["pb", "trace.json"].map(|extension| svg.with_extension(extension));
        let paths = [svg, pb, timeline];
        let outputs = paths.each_ref().map(|path| ("--out", Some(path.as_path())));
        self.world.refuse_clashes(scenario, &outputs)?;
        output::refuse_clashes(&[("--diff", self.diff.as_deref())], &outputs)
            .context("a profile writes a .pb file beside its .svg")?;
        Ok(paths)
    }

    /// One tick's profile, or a differential one, does not replace the plain one.
    fn default_path(&self, scenario: &Scenario) -> Result<PathBuf> {
        fs::create_dir_all(DEFAULT_FOLDER).with_context(|| {
            format!("cannot create {DEFAULT_FOLDER}; choose a place with --out")
        })?;
        let tick = match self.tick {
            None => String::new(),
            Some(Tick::Number(tick)) => format!("-tick-{tick}"),
            Some(Tick::Worst) => "-tick-worst".into(),
        };
        let diff = if self.diff.is_some() { "-diff" } else { "" };
        Ok(Path::new(DEFAULT_FOLDER).join(format!("{}{tick}{diff}.svg", scenario.name())))
    }

    /// The ticks to replay, and what the title says of them.
    fn excerpt(&self, scenario: &Scenario, simulation: Simulation) -> Result<(Excerpt, String)> {
        if let Some(Tick::Number(tick)) = self.tick {
            let excerpt = Excerpt::new(simulation, tick - 1, 1)?;
            return Ok((excerpt, format!(", tick {tick}")));
        }
        let timed = Excerpt::new(simulation, scenario.warmup(), scenario.ticks())?;
        if self.tick.is_none() {
            return Ok((timed, String::new()));
        }
        let recording = timed.time()?;
        let times = recording
            .steady()
            .into_iter()
            .map(|tick| f64::from(tick.total));
        let mut times: Vec<(f64, u32)> = times.zip(recording.first_tick()..).collect();
        times.sort_by(|a, b| a.0.total_cmp(&b.0));
        let ((worst, tick), (median, _)) = (times[times.len() - 1], times[(times.len() - 1) / 2]);
        let decimals = decimals_for(median);
        let which = format!(
            ", tick {tick}, the worst at {worst:.decimals$} ms (the median takes {median:.decimals$})"
        );
        Ok((timed.only(tick)?, which))
    }

    /// A replay of one tick spends most of its time copying the world, so it runs for longer.
    fn length(&self) -> Length {
        let [in_all, in_ticks] = match (self.seconds, self.tick) {
            (Some(seconds), _) => [seconds; 2],
            (None, None) => [10.0; 2],
            (None, Some(_)) => [60.0, 5.0],
        }
        .map(Duration::from_secs_f64);
        Length { in_all, in_ticks }
    }

    fn subtitle(&self, setting: &str, flame: &Flame, timers: &Timers) -> String {
        let noun = if self.tick.is_some() {
            "replay"
        } else {
            "tick"
        };
        let (samples, ticks) = (flame.samples(), counted(timers.ticks, noun));
        format!("{setting}; {} of {ticks}", counted(samples, "sample"))
    }
}

/// The share of the samples in each function's own code, and with all that it calls.
fn dearest_functions(flame: &Flame) -> String {
    let mut table = format!("{:>6}{:>8}  function\n", "own", "total");
    for (name, counts) in flame.functions().into_iter().take(FUNCTIONS_LISTED) {
        let [own, total] = counts.map(|count| 100.0 * count as f64 / flame.samples() as f64);
        table += &format!("{own:>5.1}%{total:>7.1}%  {name}\n");
    }
    table
}

fn load(path: &Path) -> Result<Totals> {
    let bytes = read_bytes(path, limits::PROFILE_FILE_BYTES)?;
    protobuf::read(&bytes).with_context(|| format!("--diff {}", path.display()))
}

/// What is simulated, and how.
fn titles(scenario: &Scenario, simulation: &Simulation) -> (String, String) {
    let world = simulation.world();
    let monsters = counted(world.monster_count() as u64, "monster");
    let title = title(
        scenario.name(),
        scenario.map_file().map(file_name).as_deref(),
    );
    let Setting {
        engine,
        simd,
        threads,
    } = Setting::of(world.execution());
    let threads = counted(threads, "thread");
    (
        format!("{title}: {monsters}"),
        format!("{engine} engine, SIMD {simd}, {threads}"),
    )
}

fn file_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    printable(&name)
}
