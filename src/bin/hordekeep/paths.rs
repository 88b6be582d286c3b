//! `hordekeep paths`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};
use glam::{IVec2, Vec2};
use hordekeep::internals::{ScenQuery, read_scen};
use hordekeep::{Config, World};
use serde::Serialize;

use crate::args::{ExecArgs, LevelChoices};
use crate::measure::machine::Setting;
use crate::measure::stats::ratio;
use crate::measure::units::{counted, grouped, printable};
use crate::{measure, output};

#[derive(clap::Args)]
pub struct Args {
    /// A level file
    map: PathBuf,
    /// A Moving AI .scen file of queries on that level
    scen: PathBuf,
    /// Print the figures and every route as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    choices: LevelChoices,
    #[command(flatten)]
    exec: ExecArgs,
}

#[derive(Serialize)]
struct Outcome {
    map_file: String,
    queries: u64,
    solved: u64,
    /// Against the lengths in the file, which go by eight directions: a route can be shorter.
    mean_length_ratio: f64,
    max_length_ratio: f64,
    /// The wall time of the batch, searching and straightening, over its queries.
    us_per_query: f64,
    /// Building the graph.
    setup_ms: f64,
    threads: u64,
    routes: Vec<Option<Vec<[f32; 2]>>>,
}

pub fn main(args: &Args) -> Result<()> {
    let (level, queries) = (args.choices.load(&args.map)?, read_scen(&args.scen)?);
    let size = (level.width(), level.height());
    for query in &queries {
        ensure!(
            (query.map_width, query.map_height) == size,
            "{}: line {}: the query is for a map of {} x {} tiles, and {} is {} x {}; \
             give the map that goes with this file",
            args.scen.display(),
            query.line,
            query.map_width,
            query.map_height,
            args.map.display(),
            size.0,
            size.1,
        );
    }
    measure::warn_if_debug_build();
    let (execution, start) = (args.exec.execution()?, Instant::now());
    let world = World::with_execution(level, Config::default(), execution)?;
    let setup_ms = start.elapsed().as_secs_f64() * 1e3;
    let outcome = route_all(&world, &args.map, &queries, setup_ms)?;
    if args.json {
        return output::print_json(&outcome);
    }
    output::print(format_args!(
        "map       {}\n\
         solved    {} of {} queries\n\
         length    {:.3} of the file's optimum on average, and {:.3} at worst\n\
         time      {:.2} µs a query on {}, after {setup_ms:.1} ms to build the graph\n",
        printable(&outcome.map_file),
        grouped(outcome.solved),
        grouped(outcome.queries),
        outcome.mean_length_ratio,
        outcome.max_length_ratio,
        outcome.us_per_query,
        counted(outcome.threads, "thread"),
    ))
}

fn route_all(world: &World, map: &Path, queries: &[ScenQuery], setup_ms: f64) -> Result<Outcome> {
    let centre = |tile: [i32; 2]| IVec2::from(tile).as_vec2() + 0.5;
    let ends: Vec<_> = queries
        .iter()
        .map(|query| (centre(query.start), centre(query.goal)))
        .collect();
    let start = Instant::now();
    let routes = world.routes(ends)?;
    let time = start.elapsed();
    let measurable = routes
        .iter()
        .zip(queries)
        .filter(|(_, query)| query.optimal_length > 0.0);
    let ratios = measurable
        .filter_map(|(route, query)| Some(length(route.as_ref()?) / query.optimal_length));
    let ratios: Vec<f64> = ratios.collect();
    let as_pairs = |route: Vec<Vec2>| route.into_iter().map(Into::into).collect();
    Ok(Outcome {
        map_file: map.display().to_string(),
        queries: queries.len() as u64,
        solved: routes.iter().flatten().count() as u64,
        mean_length_ratio: ratio(ratios.iter().sum(), ratios.len() as f64),
        max_length_ratio: ratios.into_iter().fold(0.0, f64::max),
        us_per_query: time.as_secs_f64() * 1e6 / queries.len() as f64,
        setup_ms,
        threads: Setting::of(world.execution()).threads,
        routes: routes
            .into_iter()
            .map(|route| route.map(as_pairs))
            .collect(),
    })
}

fn length(route: &[Vec2]) -> f64 {
    route
        .windows(2)
        .map(|leg| leg[0].as_dvec2().distance(leg[1].as_dvec2()))
        .sum()
}
