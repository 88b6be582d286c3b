//! What the workloads that suit the engine least cost, next to `horde`.
//!
//! `cargo run --release --example cliffs -- --help`

mod cases;
mod levels;
mod search;
mod timing;
mod workload;

use anyhow::{Context, Result, bail};
use cases::{CASES, HORDE, SET_UPS, horde};
use clap::Parser;
use hordekeep::Simulation;
use hordekeep::internals::bench::{Rung, median, timed};
use indicatif::ProgressIterator;
use serde::Serialize;
use serde_json::{Value, json};
use timing::{Baseline, Cost};

/// A case that costs more than this many times `horde` would take too long at ten times the size.
const DEAREST_TO_ENLARGE: f64 = 20.0;
/// No ordinary setting should cost this many times `horde`.
const DEAR: f64 = 6.0;
const DEAREST_SHOWN: usize = 20;

/// Times hard workloads on one thread, as a monster's cost over its cost in `horde` at 20,000.
#[derive(Parser)]
struct Args {
    /// Run only the cases whose names start with one of these
    names: Vec<String>,
    /// Time each case at ten times the size too
    #[arg(long)]
    tenfold: bool,
    /// Time the ordinary settings of seeds 1 to N, and report the dearest
    #[arg(long, value_name = "N", conflicts_with_all = ["names", "tenfold"],
        value_parser = clap::value_parser!(u64).range(1..))]
    search: Option<u64>,
    /// Print and time the ordinary settings of these seeds
    #[arg(long, num_args = 1.., conflicts_with_all = ["names", "tenfold", "search"])]
    seed: Vec<u64>,
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
}

fn main() {
    if let Err(message) = run(&Args::parse()) {
        eprintln!("error: {message:#}");
        std::process::exit(2);
    }
}

fn run(args: &Args) -> Result<()> {
    args.check_names()?;
    let baseline = Baseline::new()?;
    args.say("workload              monsters  tick, ms  worst, ms  over horde  most in");
    let results = match args.search {
        Some(count) => search(args, &baseline, count)?,
        None if !args.seed.is_empty() => replay(args, &baseline)?,
        None => json!({"workloads": cases(args, &baseline)?, "set_ups": set_ups(args)?}),
    };
    if args.json {
        println!("{results}");
    }
    Ok(())
}

fn cases(args: &Args, baseline: &Baseline) -> Result<Vec<Value>> {
    let mut results = Vec::new();
    for (name, about, count, workload) in CASES.iter().filter(|case| args.wants(case.0)) {
        let cost = baseline.time(&workload(*count))?;
        args.say(&row(name, &cost));
        let mut result = json!(cost);
        (result["name"], result["about"]) = (json!(name), json!(about));
        if args.tenfold && cost.over_horde <= DEAREST_TO_ENLARGE {
            let cost = baseline.time(&workload(10 * count))?;
            args.say(&row("", &cost));
            result["tenfold"] = json!(cost);
        }
        results.push(result);
    }
    Ok(results)
}

fn search(args: &Args, baseline: &Baseline, count: u64) -> Result<Value> {
    let seeds = (1..=count).progress_count(count);
    let mut found = (seeds.map(|seed| Found::new(seed, baseline))).collect::<Result<Vec<_>>>()?;
    found.sort_by(|a, b| b.cost.over_horde.total_cmp(&a.cost.over_horde));
    let ratios: Vec<_> = found.iter().map(|found| found.cost.over_horde).collect();
    let dear = ratios.iter().filter(|ratio| **ratio >= DEAR).count();
    let median = median(&ratios);
    found.truncate(DEAREST_SHOWN);
    found.iter().for_each(|found| args.say(&found.row()));
    args.say(&format!(
        "Of {count} settings, {dear} cost {DEAR} times `horde` or more, and the median is \
         {median:.1}. --seed N prints one, and times it again."
    ));
    Ok(json!({"settings": count, "median": median, "dear": dear, "dearest": found}))
}

fn replay(args: &Args, baseline: &Baseline) -> Result<Value> {
    let mut results = Vec::new();
    for &seed in &args.seed {
        let found = Found::new(seed, baseline)?;
        args.say(&format!("{}\n{}", found.row(), found.setting));
        results.push(found);
    }
    Ok(json!(results))
}

/// An ordinary setting, and its cost.
#[derive(Serialize)]
struct Found {
    seed: u64,
    level: String,
    setting: String,
    #[serde(flatten)]
    cost: Cost,
}

impl Found {
    fn new(seed: u64, baseline: &Baseline) -> Result<Self> {
        let (level, workload) = search::ordinary(seed);
        let cost = baseline.time(&workload);
        Ok(Self {
            seed,
            level,
            setting: workload.to_string(),
            cost: cost.with_context(|| format!("seed {seed}"))?,
        })
    }

    fn row(&self) -> String {
        let name = format!("seed {}", self.seed);
        format!("{}; {}", row(&name, &self.cost), self.level)
    }
}

/// Seconds from a scenario to its first tick.
fn set_ups(args: &Args) -> Result<Vec<Value>> {
    let mut results = Vec::new();
    for (name, about, level) in SET_UPS.iter().filter(|set_up| args.wants(set_up.0)) {
        let scenario = horde(HORDE).on(level()).scenario()?;
        let seconds = |rung: Rung| {
            let (time, simulation) = timed(|| Simulation::new(&scenario, rung.execution()));
            simulation.map(|_| time.as_secs_f64())
        };
        let (one, all) = (seconds(Rung::Simd)?, seconds(Rung::Threads)?);
        args.say(&format!(
            "{name:<21} {HORDE:>8}  {one:.2} s on one thread, {all:.2} s on all"
        ));
        results
            .push(json!({"name": name, "about": about, "one_thread_s": one, "all_threads_s": all}));
    }
    Ok(results)
}

fn row(name: &str, cost: &Cost) -> String {
    let (percent, note) = (cost.share * 100.0, cost.unsettled.then_some(", unsettled"));
    format!(
        "{name:<21} {:>8}  {:>8.2}  {:>9.2}  {:>10.1}  {} {percent:.0}%{}",
        cost.monsters,
        cost.mean_ms,
        cost.worst_ms,
        cost.over_horde,
        cost.phase,
        note.unwrap_or_default()
    )
}

impl Args {
    fn check_names(&self) -> Result<()> {
        let known = CASES.iter().map(|case| case.0);
        let known: Vec<_> = known.chain(SET_UPS.iter().map(|set_up| set_up.0)).collect();
        let is_known = |start: &&String| known.iter().any(|name| name.starts_with(*start));
        match self.names.iter().find(|start| !is_known(start)) {
            Some(start) => bail!("no name starts with `{start}`; try {}", known.join(", ")),
            None => Ok(()),
        }
    }

    fn wants(&self, name: &str) -> bool {
        self.names.is_empty() || self.names.iter().any(|start| name.starts_with(start))
    }

    /// Prints a line of the table.
    fn say(&self, line: &str) {
        if !self.json {
            println!("{line}");
        }
    }
}
