//! The raw results: a file for each section, which keeps the tools' output as they gave it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use indexmap::IndexMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::contest::{Contest, Entrant, Facts};
use crate::figures::Spread;
use crate::write_file;

const FORMAT_VERSION: u64 = 1;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Section {
    /// `horde` by count and by threads
    Horde,
    /// The largest `horde` that holds 60 Hz
    Stress,
    /// Every scenario at the standard count
    Scenarios,
    /// `horde` after two simulated minutes
    Settled,
    /// The same ticks on the reference engine, scalar, with SIMD and with threads
    Ladder,
    /// Sight rays, beside peers
    Rays,
    /// A* on the waypoint graph, beside a peer
    Routes,
    /// `patrol`, beside other crowds
    Crowd,
    /// Routes on real maps, beside peers
    Maps,
    /// The graphs in profiles/
    Flamegraphs,
}

/// Where a section's results came from.
#[derive(Serialize, Deserialize)]
pub struct Origin {
    pub revision: String,
    pub seconds: u64,
}

impl Section {
    pub fn name(self) -> String {
        self.to_possible_value()
            .expect("none is hidden")
            .get_name()
            .into()
    }

    pub fn is_a_contest(self) -> bool {
        matches!(
            self,
            Self::Ladder | Self::Rays | Self::Routes | Self::Crowd | Self::Maps
        )
    }

    fn path(self, root: &Path) -> PathBuf {
        root.join(format!("benches/results/{}.json", self.name()))
    }

    /// An item a line. With no items, there is no file.
    pub fn save(self, root: &Path, origin: &Origin, items: &[Value]) -> Result<()> {
        if items.is_empty() {
            return Ok(());
        }
        let origin = serde_json::to_string(origin)?;
        let items = items
            .iter()
            .map(Value::to_string)
            .collect::<Vec<_>>()
            .join(",\n");
        let text = format!(
            "{{\"format_version\":{FORMAT_VERSION},\"origin\":{origin},\"items\":[\n{items}\n]}}\n"
        );
        write_file(&self.path(root), text.as_bytes())
    }

    fn load<T: DeserializeOwned>(
        self,
        root: &Path,
        origins: &mut Vec<(Self, Origin)>,
    ) -> Result<Vec<T>> {
        let path = self.path(root);
        let mut read = || {
            let file: Value = serde_json::from_slice(&std::fs::read(&path)?)?;
            ensure!(
                file["format_version"] == FORMAT_VERSION,
                "its format_version is not {FORMAT_VERSION}"
            );
            origins.push((self, Origin::deserialize(&file["origin"])?));
            let items = Vec::deserialize(&file["items"])?;
            ensure!(!items.is_empty(), "it has no items");
            Ok(items)
        };
        read().with_context(|| {
            format!(
                "cannot use {} (`measure {}` writes it)",
                path.display(),
                self.name()
            )
        })
    }
}

pub struct Results {
    pub horde: Vec<Series>,
    pub stress: Stress,
    pub scenarios: Vec<Series>,
    pub settled: Vec<Series>,
    pub ladder: Vec<Contest>,
    pub rays: Contest,
    pub routes: Vec<Contest>,
    pub crowd: Contest,
    pub maps: Vec<Contest>,
    pub origins: Vec<(Section, Origin)>,
}

impl Results {
    pub fn load(root: &Path) -> Result<Self> {
        let mut origins = Vec::new();
        Ok(Self {
            horde: Series::group(Section::Horde.load(root, &mut origins)?)?,
            stress: Section::Stress.load(root, &mut origins)?.remove(0),
            scenarios: Series::group(Section::Scenarios.load(root, &mut origins)?)?,
            settled: Series::group(Section::Settled.load(root, &mut origins)?)?,
            ladder: Section::Ladder.load(root, &mut origins)?,
            rays: Section::Rays.load(root, &mut origins)?.remove(0),
            routes: Section::Routes.load(root, &mut origins)?,
            crowd: Section::Crowd.load(root, &mut origins)?.remove(0),
            maps: Section::Maps.load(root, &mut origins)?,
            origins,
        })
    }

    /// The counts that `horde` was run at, rising.
    pub fn counts(&self) -> Vec<u64> {
        let mut counts: Vec<u64> = self.horde.iter().map(|series| series.monsters).collect();
        counts.dedup();
        counts
    }

    /// The count that every scenario was run at.
    pub fn standard(&self) -> u64 {
        self.scenarios[0].monsters
    }

    pub fn large(&self) -> u64 {
        self.horde[self.horde.len() - 1].monsters
    }

    pub fn most_threads(&self) -> u64 {
        self.horde[self.horde.len() - 1].threads
    }

    pub fn horde(&self, monsters: u64, threads: u64) -> Result<&Series> {
        let found = self
            .horde
            .iter()
            .find(|series| (series.monsters, series.threads) == (monsters, threads));
        found.with_context(|| {
            format!("no run of {monsters} monsters on {threads} threads; measure `horde` again")
        })
    }

    pub fn scenario(&self, name: &str, threads: u64) -> Result<&Series> {
        let found = self
            .scenarios
            .iter()
            .find(|series| series.scenario == name && series.threads == threads);
        found.with_context(|| {
            format!("no run of {name} on {threads} threads; measure `scenarios` again")
        })
    }

    pub fn ladder(&self, name: &str, monsters: u64) -> Result<&Contest> {
        let is_it = |ladder: &&Contest| {
            ladder.name == name && ladder.facts.get("monsters") == Some(&(monsters as f64))
        };
        let found = self.ladder.iter().find(is_it);
        found.with_context(|| format!("no ladder of {name} at {monsters}; measure `ladder` again"))
    }
}

/// What the page uses of `hordekeep run --json`.
#[derive(Clone, Deserialize)]
pub struct Run {
    pub scenario: String,
    pub monsters: u64,
    pub players: u64,
    pub ticks: u64,
    pub warmup: u64,
    pub simd: String,
    pub threads: u64,
    pub setup_ms: f64,
    pub tick_ms: Times,
    pub ns_per_monster: f64,
    pub phases: IndexMap<String, Times>,
    pub states: IndexMap<String, f64>,
    pub per_tick: IndexMap<String, f64>,
    pub path_wait_ticks: Times,
    pub waiting_for_path: f64,
    pub peak_rss_bytes: u64,
    pub hash: String,
    pub machine: Machine,
    pub build: Build,
}

#[derive(Clone, Deserialize)]
pub struct Times {
    #[serde(default)]
    pub mean: f64,
    pub p50: f64,
    #[serde(default)]
    pub p99: f64,
    pub max: f64,
}

#[derive(Clone, Deserialize)]
pub struct Machine {
    pub cpu: String,
    pub cores: u64,
    pub os: String,
    pub arch: String,
}

#[derive(Clone, Deserialize)]
pub struct Build {
    pub version: String,
    pub compiler: String,
}

#[derive(Deserialize)]
pub struct Stress {
    pub budget_ms: f64,
    pub max_monsters: u64,
    pub runs: Vec<Run>,
}

/// The repeats of one run. It reads as the first of them, for what they have in common.
pub struct Series(pub Vec<Run>);

impl Series {
    /// By rising count and threads. Every run of a workload must have ended in the same hash.
    fn group(runs: Vec<Run>) -> Result<Vec<Self>> {
        let (mut groups, mut hashes) = (IndexMap::<_, Vec<Run>>::new(), IndexMap::new());
        for run in runs {
            let workload = (run.scenario.clone(), run.monsters);
            let hash = hashes.entry(workload.clone()).or_insert(run.hash.clone());
            ensure!(
                *hash == run.hash,
                "runs of {} at {} ended in different hashes",
                run.scenario,
                run.monsters
            );
            groups.entry((workload, run.threads)).or_default().push(run);
        }
        let mut groups: Vec<Self> = groups.into_values().map(Self).collect();
        groups.sort_by_key(|series| (series.monsters, series.threads));
        Ok(groups)
    }

    pub fn spread(&self, figure: impl Fn(&Run) -> f64) -> Spread {
        Spread::of(self.0.iter().map(figure))
    }

    /// The mean tick over the monsters.
    pub fn ns(&self) -> Spread {
        self.spread(|run| run.ns_per_monster)
    }
}

impl std::ops::Deref for Series {
    type Target = Run;

    fn deref(&self) -> &Run {
        &self.0[0]
    }
}

impl Contest {
    pub fn entrant(&self, name: &str) -> Result<&Entrant> {
        let found = self.entrants.iter().find(|entrant| entrant.name == name);
        found.with_context(|| format!("the results of {} lack {name}", self.name))
    }

    /// How many times as fast one entrant is as another.
    pub fn lead(&self, fast: &str, slow: &str) -> Result<f64> {
        Ok(self.entrant(slow)?.spread().median / self.entrant(fast)?.spread().median)
    }
}

impl Entrant {
    pub fn spread(&self) -> Spread {
        Spread::of(self.ns.iter().copied())
    }
}

pub fn fact(facts: &Facts, name: &str) -> Result<f64> {
    facts
        .get(name)
        .copied()
        .with_context(|| format!("a result lacks `{name}`; measure it again"))
}
