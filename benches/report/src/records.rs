//! What the page uses of the tools' JSON.

use anyhow::{Context, Result};
use indexmap::IndexMap;
use serde::Deserialize;

use crate::contest::{Contest, Entrant, Facts};
use crate::figures::Ratio;

/// `hordekeep run --json --repeat N`.
#[derive(Deserialize)]
pub struct Run {
    pub scenario: String,
    pub monsters: u64,
    pub players: u64,
    pub ticks: u64,
    pub warmup: u64,
    pub repeats: u64,
    pub simd: String,
    pub threads: u64,
    pub tick_ms: Times,
    pub steady_ms: Times,
    pub outside_ms: Times,
    pub steady_phases: IndexMap<String, Times>,
    pub parallelism: IndexMap<String, Sharing>,
    pub projection: Vec<Projection>,
    pub states: IndexMap<String, f64>,
    pub per_tick: IndexMap<String, f64>,
    pub path_wait_ticks: Wait,
    pub peak_rss_bytes: u64,
    pub calibration_us: Calibration,
    pub unreliable: bool,
    pub machine: Machine,
    pub build: Build,
}

impl Run {
    /// A time for the whole crowd, in nanoseconds a monster.
    pub fn ns_each(&self, ms: f64) -> f64 {
        ms * 1e6 / self.monsters as f64
    }

    /// The share of the work that only one thread can do.
    pub fn serial_share(&self) -> f64 {
        let serial = self.sum(|phase| phase.serial_ms) + self.outside_ms.mean;
        serial / (serial + self.sum(|phase| phase.busy_ms))
    }

    /// The share of the workers' time that they spent waiting for each other.
    pub fn idle_share(&self) -> f64 {
        let idle = self.sum(|phase| phase.idle_ms);
        idle / (idle + self.sum(|phase| phase.busy_ms))
    }

    fn sum(&self, part: fn(&Sharing) -> f64) -> f64 {
        self.parallelism.values().map(part).sum()
    }
}

#[derive(Deserialize)]
pub struct Times {
    pub mean: f64,
    pub p50: f64,
    pub p99: f64,
    pub max: f64,
}

#[derive(Deserialize)]
pub struct Sharing {
    pub serial_ms: f64,
    pub busy_ms: f64,
    pub idle_ms: f64,
}

#[derive(Deserialize)]
pub struct Projection {
    pub cores: u64,
    pub speedup: f64,
}

#[derive(Deserialize)]
pub struct Wait {
    pub max: u64,
}

#[derive(Deserialize)]
pub struct Calibration {
    pub p50: f64,
}

#[derive(Deserialize)]
pub struct Machine {
    pub cpu: String,
    pub cores: u64,
    pub os: String,
    pub arch: String,
}

#[derive(Deserialize)]
pub struct Build {
    pub version: String,
    pub compiler: String,
}

/// `hordekeep stress --json`, on one number of threads.
#[derive(Deserialize)]
pub struct Stress {
    pub budget_ms: f64,
    pub answers: [Answer; 1],
    /// A run that was not repeated is no [`Run`], and only the answer's is needed.
    runs: Vec<serde_json::Value>,
}

#[derive(Deserialize)]
pub struct Answer {
    pub max_monsters: u64,
    pub low: u64,
    pub high: u64,
    pub unreliable: bool,
    pub speed_moved: bool,
    pub calibration_us: Calibration,
}

impl Stress {
    /// The run of the count that is the answer.
    pub fn edge(&self) -> Result<Run> {
        let is_edge = |run: &&serde_json::Value| run["monsters"] == self.answers[0].max_monsters;
        let run = self.runs.iter().rfind(is_edge);
        Run::deserialize(run.context("no count fitted; measure `stress` again")?)
            .context("the headline's run was not repeated; measure `stress` again")
    }
}

/// `hordekeep versus --json`, of more threads against one.
#[derive(Deserialize)]
pub struct Threads {
    pub count: String,
    pub threads: u64,
    pub versus: Ratio,
}

/// The instruction set that the engine picks, and `hordekeep versus --json` of the others against it.
#[derive(Deserialize)]
pub struct InstructionSets {
    pub picked: String,
    pub others: IndexMap<String, Ratio>,
}

/// `web/measure`.
#[derive(Deserialize)]
pub struct Browser {
    pub browser: String,
    pub wasm_bytes: u64,
    pub scenario: String,
    pub monsters: u64,
    pub ticks: u64,
    pub hash: String,
    pub simd128_ms: f64,
    pub scalar_ms: f64,
    pub speedup: Ratio,
    pub holds: Holds,
}

/// The most monsters that hold 60 Hz, and the range that the search narrowed that to.
#[derive(Deserialize)]
pub struct Holds {
    pub monsters: u64,
    pub low: u64,
    pub high: u64,
}

/// One comparison of `benches/versus-trial`.
#[derive(Deserialize)]
pub struct Trial {
    pub load: String,
    /// The percent by which b is really slower.
    pub handicap: u32,
    pub verdict: String,
    #[serde(flatten)]
    pub found: Ratio,
    pub scenario: String,
    pub monsters: u64,
    pub threads: u64,
}

/// The `cliffs` example.
#[derive(Deserialize)]
pub struct Cliffs {
    pub workloads: Vec<Cliff>,
    pub set_ups: Vec<SetUp>,
}

#[derive(Deserialize)]
pub struct Cliff {
    pub name: String,
    pub monsters: u64,
    pub mean_ms: f64,
    pub worst_ms: f64,
    pub over_horde: f64,
    /// The phase that took longest, and its share.
    pub phase: String,
    pub share: f64,
}

#[derive(Deserialize)]
pub struct SetUp {
    pub name: String,
    pub one_thread_s: f64,
    pub all_threads_s: f64,
}

impl Contest {
    pub fn entrant(&self, name: &str) -> Result<&Entrant> {
        let found = self.entrants.iter().find(|entrant| entrant.name == name);
        found.with_context(|| format!("the results of {} lack {name}", self.name))
    }

    /// One entrant's time over another's.
    pub fn ratio(&self, name: &str, base: &str) -> Result<Ratio> {
        Ratio::paired(&self.entrant(name)?.ns, &self.entrant(base)?.ns)
            .with_context(|| format!("{name} over {base}, in {}", self.name))
    }

    pub fn rounds(&self) -> usize {
        self.entrants.first().map_or(0, |entrant| entrant.ns.len())
    }
}

pub fn fact(facts: &Facts, name: &str) -> Result<f64> {
    facts
        .get(name)
        .copied()
        .with_context(|| format!("a result lacks `{name}`; measure it again"))
}
