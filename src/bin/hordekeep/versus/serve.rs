//! A side's own process: it holds one world, and steps it when it is told to.

use std::io::{self, BufRead, Read};
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Parser;
use hordekeep::Simulation;

use super::protocol::{
    About, Description, Greeting, Hashed, Request, Saved, SetUp, Tick, Turn, VERSION, send,
};
use crate::args::{ExecArgs, WorldArgs, percent};
use crate::measure::machine::Setting;
use crate::measure::result::Build;
use crate::measure::sample::{milliseconds, phase_names, phase_times};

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

impl Options {
    fn of(words: &[String]) -> Result<Self> {
        Self::try_parse_from(words).map_err(|error| {
            // The usage that follows is not that of any command that the user typed.
            let text = error.to_string();
            let cause = text.split("\n\n").next().unwrap_or_default();
            anyhow!("{}", cause.trim_start_matches("error: "))
        })
    }
}

pub fn main() -> Result<()> {
    let (mut input, mut out) = (io::stdin().lock(), io::stdout().lock());
    let hordekeep_protocols = vec![VERSION];
    send(
        &mut out,
        &Greeting {
            hordekeep_protocols,
        },
        &[],
    )?;
    let (mut side, mut line) = (None::<Side>, String::new());
    while input.read_line(&mut line)? > 0 {
        let request = serde_json::from_str(&line).context("a request that this build lacks")?;
        line.clear();
        match (request, &mut side) {
            (Request::SetUp(request), _) => {
                let mut snapshot = Vec::new();
                (&mut input)
                    .take(request.bytes)
                    .read_to_end(&mut snapshot)?;
                let (new, description) = Side::set_up(&request, snapshot)?;
                side = Some(new);
                send(&mut out, &description, &[])?;
            }
            (_, None) => bail!("the first request must be set_up"),
            (Request::Step { ticks }, Some(side)) => {
                let ticks = (0..ticks).map(|_| side.step()).collect::<Result<_>>()?;
                send(&mut out, &Turn { ticks }, &[])?;
            }
            (Request::Save, Some(side)) => {
                let snapshot = side.simulation.to_snapshot();
                let bytes = snapshot.len() as u64;
                send(&mut out, &Saved { bytes }, &snapshot)?;
            }
            (Request::Hash, Some(side)) => {
                let hash = format!("{:016x}", side.simulation.world().hash());
                send(&mut out, &Hashed { hash }, &[])?;
            }
        }
    }
    Ok(())
}

struct Side {
    simulation: Simulation,
    handicap: f64,
}

impl Side {
    fn set_up(request: &SetUp, snapshot: Vec<u8>) -> Result<(Self, Description)> {
        let (shared, own) = (Options::of(&request.shared)?, Options::of(&request.own)?);
        ensure!(
            !own.world.names_a_scenario(),
            "a side is options, led by the path of a build if need be; both sides share the scenario"
        );
        let world = shared.world.overridden_by(&own.world);
        refuse_pipe(world.scenario_file())?;
        let scenario = world.scenario("horde")?;
        refuse_pipe(scenario.map_file())?;
        let execution = shared.exec.overridden_by(&own.exec).execution()?;
        let simulation = if snapshot.is_empty() {
            Simulation::new(&scenario, execution)?
        } else {
            Simulation::from_snapshot(&snapshot, execution)?
        };
        let description = Description {
            warmup: scenario.warmup(),
            ticks: scenario.ticks(),
            about: about(&simulation, scenario.map_file()),
        };
        let handicap = own.handicap / 100.0;
        Ok((
            Self {
                simulation,
                handicap,
            },
            description,
        ))
    }

    fn step(&mut self) -> Result<Tick> {
        let start = Instant::now();
        self.simulation.step()?;
        let mut total = start.elapsed();
        let goal = total + total.mul_f64(self.handicap);
        while total < goal {
            total = start.elapsed();
        }
        let times = phase_times(&self.simulation).map(milliseconds);
        Ok(Tick {
            ms: milliseconds(total),
            phases: phase_names().map(String::from).zip(times).collect(),
        })
    }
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
