//! `hordekeep sweep`: the cost at every combination of some settings.

mod axis;
mod point;
mod results;
mod turns;

use std::path::PathBuf;

use anyhow::Result;

use self::axis::Axis;
use self::point::Point;
use self::results::Results;
use crate::args::{ExecArgs, WorldArgs, budget, count};
use crate::measure::record::Recording;
use crate::output::{self, NewFile};
use crate::{interrupt, limits, measure};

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
    let mut points = Point::all(&args.vary, &args.world, &args.exec)?;
    let outputs = [
        ("--csv", args.csv.as_deref()),
        ("--html", args.html.as_deref()),
    ];
    let mut ticks = 0u32;
    for point in &points {
        args.world.refuse_clashes(&point.scenario, &outputs)?;
        ticks = ticks.saturating_add(point.scenario.ticks());
    }
    Recording::check_length(ticks, args.repeat)?;
    let csv = NewFile::optional(args.csv.as_deref())?;
    let html = NewFile::optional(args.html.as_deref())?;
    point::try_all(&mut points)?;
    measure::warn_if_debug_build();

    let outcome = turns::run(&mut points, args.repeat);
    // Whatever ended it, the points that have had a whole run are kept.
    let results = Results::of(&args.vary, &points, args.budget_ms);
    if results.is_empty() {
        return outcome;
    }
    if let Some(file) = csv {
        file.finish_with(results.csv().as_bytes())?;
    }
    if let Some(file) = html {
        file.finish_with(results.page(args.budget_ms)?.as_bytes())?;
    }
    if args.json {
        output::print_json(&results)?;
    } else {
        output::print(&results)?;
    }
    results.warn_of_noise();
    outcome
}
