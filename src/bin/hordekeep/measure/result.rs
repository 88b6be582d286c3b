//! The result file: what `run --json` writes and `compare` reads.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail};
use hordekeep::files::read_text;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::calibration::Calibration;
use super::machine::Machine;
use super::sample::Sharing;
use super::stats::{Summary, ratio};
use super::units::title;
use crate::limits;

/// Marks a file as ours.
pub const FORMAT: &str = "hordekeep-result";
/// Raised when a field goes or changes its meaning. New fields leave it alone.
pub const FORMAT_VERSION: u64 = 1;

/// One measured run. `docs/formats.md` describes each field.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RunResult {
    pub format: String,
    pub format_version: u64,
    pub scenario: String,
    pub seed: u64,
    pub monsters: u64,
    pub players: u64,
    pub ticks: u32,
    pub warmup: u32,
    pub first_tick: u32,
    pub repeats: u32,
    pub engine: String,
    pub simd: String,
    pub threads: u64,
    pub map: MapSize,
    pub setup_ms: f64,
    pub tick_ms: Summary,
    pub ns_per_monster: f64,
    pub phases: IndexMap<String, Summary>,
    pub states: IndexMap<String, f64>,
    pub per_tick: IndexMap<String, f64>,
    pub path_wait_ticks: Wait,
    pub waiting_for_path: f64,
    pub peak_rss_bytes: u64,
    pub hash: String,
    pub machine: Machine,
    pub build: Build,
    pub workload: BTreeMap<String, String>,
    // Older files lack the fields from here on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub steady_ms: Option<Summary>,
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub steady_phases: IndexMap<String, Summary>,
    #[serde(default)]
    pub outside_ms: Summary,
    #[serde(default)]
    pub worst_ticks: Vec<WorstTick>,
    #[serde(default)]
    pub calibration_us: Option<Calibration>,
    #[serde(default)]
    pub context_switches: u64,
    #[serde(default)]
    pub unreliable: bool,
    #[serde(default)]
    pub cpu_share: Option<f64>,
    /// Always 0 now. Release 0.2 timed some ticks of `stress` again outside the repeats.
    #[serde(default)]
    pub replayed_ticks: u64,
    #[serde(default)]
    pub parallelism: IndexMap<String, Sharing>,
    #[serde(default)]
    pub projection: Vec<Projection>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by_kind: Option<WorkByKind>,
    #[serde(default)]
    pub budget_ms: f64,
    #[serde(default)]
    pub ticks_over_budget: u32,
}

/// The mean tick to expect on more cores. It is computed, not measured.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Projection {
    pub cores: u32,
    pub tick_ms: f64,
    /// Over one core.
    pub speedup: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WorstTick {
    pub tick: u32,
    /// The least of its times.
    pub ms: f64,
    /// The phase that was the most milliseconds above its median.
    pub phase: Outlier,
    /// None if the tick did the usual amount of work.
    pub counter: Option<Outlier>,
}

/// A figure of one tick, beside the median of all ticks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outlier {
    pub name: String,
    pub value: f64,
    pub median: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WorkByKind {
    /// The untimed ticks, after the timed ones, that were counted.
    pub ticks: u32,
    /// The kinds that have monsters.
    pub kinds: IndexMap<String, KindWork>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KindWork {
    pub monsters: u64,
    pub per_tick: IndexMap<String, f64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MapSize {
    /// The level file, if the map came from one.
    #[serde(default)]
    pub file: Option<String>,
    pub width: u64,
    pub height: u64,
    pub floor_tiles: u64,
    pub waypoints: u64,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Wait {
    pub p50: u32,
    pub max: u32,
}

impl Wait {
    /// From how many requests waited each number of ticks.
    pub fn of(histogram: &[u64]) -> Self {
        let wait_of_rank = |rank: u64| {
            let mut so_far = 0;
            let wait = histogram.iter().position(|count| {
                so_far += count;
                so_far >= rank
            });
            wait.unwrap_or(0) as u32
        };
        let served: u64 = histogram.iter().sum();
        Self {
            p50: wait_of_rank(served.div_ceil(2)),
            max: wait_of_rank(served),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Build {
    pub version: String,
    pub compiler: String,
    pub debug: bool,
}

impl Build {
    pub fn this() -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION").into(),
            compiler: env!("HORDEKEEP_COMPILER").into(),
            debug: cfg!(debug_assertions),
        }
    }
}

impl RunResult {
    /// The scenario and its map file, if it has one, fit for a terminal.
    pub fn title(&self) -> String {
        title(&self.scenario, self.map.file.as_deref())
    }

    /// The steady figures of the tick or, where there were no repeats, the raw ones.
    pub fn steady_or_raw(&self) -> Summary {
        self.steady_ms.unwrap_or(self.tick_ms)
    }

    /// The share of the budget that the p99 of [`steady_or_raw`](Self::steady_or_raw) takes.
    pub fn load(&self) -> f64 {
        self.steady_or_raw().p99 / self.budget_ms
    }

    pub fn fits(&self) -> bool {
        self.load() <= 1.0
    }

    /// The factor by which `times` of this run might shrink on a CPU of its own. A tick takes at
    /// least the CPU time that it received.
    pub fn unshared(&self, times: &Summary) -> f64 {
        let share = self.cpu_share.filter(|_| self.unreliable);
        share.map_or(1.0, |share| {
            (share * self.tick_ms.mean / times.mean).min(1.0)
        })
    }

    /// What a monster costs by [`steady_or_raw`](Self::steady_or_raw).
    pub fn steady_ns_per_monster(&self) -> f64 {
        ratio(self.steady_or_raw().mean * 1e6, self.monsters as f64)
    }

    pub fn read(path: &Path) -> Result<Self> {
        let text = read_text(path, limits::RESULT_FILE_BYTES)?;
        Self::parse(&text).with_context(|| path.display().to_string())
    }

    fn parse(text: &str) -> Result<Self> {
        const ADVICE: &str = "write one with `hordekeep run --json > FILE`";
        let json: serde_json::Value = match serde_json::from_str(text) {
            Ok(json) => json,
            Err(error) if error.is_eof() => {
                bail!("this result is empty or truncated ({error}); {ADVICE}")
            }
            Err(error) => bail!("this is not JSON ({error}), so not a result; {ADVICE}"),
        };
        if json["runs"].is_array() {
            bail!("this is the output of `stress`, not the result of one run; {ADVICE}");
        }
        if json["format"] != FORMAT {
            bail!("this is not a hordekeep result, as it lacks \"format\": \"{FORMAT}\"; {ADVICE}");
        }
        let version = &json["format_version"];
        if *version != FORMAT_VERSION {
            bail!(
                "its format_version is {version}, and this hordekeep reads {FORMAT_VERSION}; \
                 compare with the newer of the two releases"
            );
        }
        let mut run: Self = serde_json::from_str(text)
            .or_else(|error| bail!("this result is damaged ({error}); {ADVICE}"))?;
        // Release 0.2 stored no noise for steady times. The usual gap between two repeats stands in.
        if let (Some(steady), true) = (
            &mut run.steady_ms,
            json["steady_ms"]["mean_noise"].is_null(),
        ) {
            let gaps = f64::from(run.repeats.max(2) - 1);
            let phases = (run.steady_phases.values_mut()).zip(run.phases.values());
            for (steady, raw) in phases.chain([(steady, &run.tick_ms)]) {
                (steady.mean_noise, steady.p50_noise) =
                    (raw.mean_noise / gaps, raw.p50_noise / gaps);
            }
        }
        Ok(run)
    }
}
