//! A side's own process: it holds one world, and steps it when it is told to.

use std::io::{self, BufRead, Read};
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use hordekeep::Simulation;

use super::protocol::{
    About, Description, Greeting, Hashed, Request, Saved, SetUp, Tick, Turn, VERSION, send,
};
use crate::args::{ExecArgs, WorldArgs, cause, percent};
use crate::measure::machine::{self, Setting};
use crate::measure::result::Build;
use crate::measure::sample::{Sample, milliseconds, named, phase_names};
use crate::measure::{memory, subject};

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Options {
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    exec: ExecArgs,
    /// Spin for this share of each tick's time: a known slowdown, to try `versus` itself with
    #[arg(long, hide = true, value_name = "PERCENT", default_value = "0", value_parser = percent)]
    handicap: f64,
}

pub fn main() -> Result<()> {
    let (mut input, mut out) = (io::stdin().lock(), io::stdout().lock());
    let greeting = Greeting {
        hordekeep_protocols: vec![VERSION],
    };
    send(&mut out, &greeting, &[])?;
    let (mut side, mut line) = (None, String::new());
    while input.read_line(&mut line)? > 0 {
        let request = serde_json::from_str(&line).context("a request that this build lacks")?;
        line.clear();
        match (request, &mut side) {
            (Request::SetUp(request), _) => {
                let mut snapshot = Vec::new();
                ((&mut input).take(request.bytes)).read_to_end(&mut snapshot)?;
                let (simulation, handicap, description) = set_up(&request, &snapshot)?;
                side = Some((simulation, handicap));
                machine::usage_since_last_call();
                send(&mut out, &description, &[])?;
            }
            (_, None) => bail!("the first request must be set_up"),
            (Request::Step { ticks }, Some((simulation, handicap))) => {
                let ticks = (0..ticks).map(|_| step(simulation, *handicap));
                let ticks = ticks.collect::<Result<_>>()?;
                send(&mut out, &Turn { ticks }, &[])?;
            }
            (Request::Save, Some((simulation, _))) => {
                let snapshot = simulation.to_snapshot();
                let bytes = snapshot.len() as u64;
                send(&mut out, &Saved { bytes }, &snapshot)?;
            }
            (Request::Hash, Some((simulation, _))) => {
                let hash = subject::hash(simulation);
                send(&mut out, &Hashed { hash }, &[])?;
            }
        }
    }
    Ok(())
}

/// The side's world, its handicap, and what to say of it.
fn set_up(request: &SetUp, snapshot: &[u8]) -> Result<(Simulation, f64, Description)> {
    let parse = |words| Options::try_parse_from(words).map_err(cause);
    let (shared, own) = (parse(&request.shared)?, parse(&request.own)?);
    ensure!(
        !own.world.names_a_scenario(),
        "a side is options, led by the path of a build if need be; both sides share the scenario"
    );
    let world = shared.world.overridden_by(&own.world);
    refuse_pipe(world.scenario_file())?;
    let scenario = world.scenario("horde")?;
    refuse_pipe(scenario.map_file())?;
    let execution = shared.exec.with(&own.exec.words())?.execution()?;
    memory::require(memory::needed_by(&scenario))?;
    let simulation = match snapshot {
        [] => memory::set_up(&scenario, execution)?,
        _ => Simulation::from_snapshot(snapshot, execution)?,
    };
    let description = Description {
        warmup: scenario.warmup(),
        ticks: scenario.ticks(),
        about: about(&simulation, scenario.map_file()),
    };
    Ok((simulation, own.handicap / 100.0, description))
}

fn step(simulation: &mut Simulation, handicap: f64) -> Result<Tick> {
    let sample = Sample::take(simulation)?;
    let (start, mut spun) = (Instant::now(), 0.0);
    while spun < sample.ms * handicap {
        spun = milliseconds(start.elapsed());
    }
    Ok(Tick {
        ms: sample.ms + spun,
        phases: named(phase_names(), sample.phase_ms),
        cpu: sample.cpu,
    })
}

fn about(simulation: &Simulation, map_file: Option<&Path>) -> About {
    let world = simulation.world();
    let (setting, build) = (Setting::of(world.execution()), Build::this());
    About {
        scenario: simulation.scenario_name().into(),
        map_file: map_file.map(|path| path.display().to_string()),
        monsters: world.monster_count() as u64,
        engine: setting.engine.into(),
        simd: setting.simd.into(),
        threads: setting.threads,
        version: build.version,
        debug: build.debug,
        workload: simulation.workload().clone(),
        notes: simulation.notes().to_vec(),
        warnings: simulation.warnings().to_vec(),
    }
}

fn refuse_pipe(path: Option<&Path>) -> Result<()> {
    match path.filter(|path| path.exists() && !path.is_file() && !path.is_dir()) {
        Some(path) => bail!(
            "{}: this is read more than once, so it must be a file and not a pipe",
            path.display()
        ),
        None => Ok(()),
    }
}
