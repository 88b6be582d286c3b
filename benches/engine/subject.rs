//! What the benchmarks run on: `horde`, or the scenario and level that the environment names.
//! Criterion owns the command line.

use std::env::{self, VarError};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use hordekeep::{Execution, Scenario, Simulation};

const SCENARIO: &str = "HORDEKEEP_BENCH_SCENARIO";
const MAP: &str = "HORDEKEEP_BENCH_MAP";
const SET: &str = "HORDEKEEP_BENCH_SET";
const COUNTS: &str = "HORDEKEEP_BENCH_COUNTS";

pub struct Subject {
    pub workload: Workload,
    /// The workloads whose whole ticks are timed, each with its id.
    pub ticks: Vec<(String, Workload)>,
    /// Names a workload of the user's, so that criterion never compares it with another.
    label: Option<String>,
}

#[derive(Clone)]
pub struct Workload {
    pub scenario: Scenario,
    pub monsters: u64,
}

impl Subject {
    pub fn from_env() -> Result<Self> {
        let (workload, label) = match chosen()? {
            Some((workload, label)) => (workload, Some(label)),
            None => (Workload::built_in("horde"), None),
        };
        let name = label.as_deref().unwrap_or("horde");
        let counts = variable(COUNTS)?.or(label.is_none().then(|| "1k,10k,100k".into()));
        let mut ticks = match counts {
            Some(list) => at_counts(name, &workload.scenario, &list)?,
            None => vec![workload.clone().named(name)],
        };
        if label.is_none() {
            let others = Scenario::built_in_files().filter(|(name, _)| *name != "horde");
            ticks.extend(others.map(|(name, _)| Workload::built_in(name).named(name)));
        }
        Ok(Self {
            workload,
            ticks,
            label,
        })
    }

    /// A benchmark's id within its group.
    pub fn id(&self, name: &str) -> String {
        match &self.label {
            Some(label) => format!("{name}/{label}"),
            None => name.into(),
        }
    }

    /// The user's workload if there is one, or else a built-in one.
    pub fn or_built_in(&self, name: &str) -> Workload {
        match self.label {
            Some(_) => self.workload.clone(),
            None => Workload::built_in(name),
        }
    }
}

impl Workload {
    fn built_in(name: &str) -> Self {
        Self::stated(Scenario::built_in(name).expect("it is built in"))
    }

    fn stated(scenario: Scenario) -> Self {
        let monsters = scenario.crowd_monsters().unwrap_or(0) as u64;
        Self { scenario, monsters }
    }

    /// A level may decide the count. Setting it up also finds its faults before anything is timed.
    fn counted(scenario: Scenario) -> Result<Self> {
        let simulation = Simulation::new(&scenario, Execution::default())?;
        for warning in simulation.warnings() {
            eprintln!("warning: {warning}");
        }
        let monsters = simulation.world().monster_count() as u64;
        ensure!(monsters > 0, "it has no monsters to time");
        Ok(Self { scenario, monsters })
    }

    fn named(self, name: &str) -> (String, Self) {
        match self.monsters {
            count if count.is_multiple_of(1_000) => (format!("{name}/{}k", count / 1_000), self),
            count => (format!("{name}/{count}"), self),
        }
    }
}

/// The user's workload and its label, if the environment names one.
fn chosen() -> Result<Option<(Workload, String)>> {
    let (name, map, set) = (variable(SCENARIO)?, variable(MAP)?, variable(SET)?);
    if name.is_none() && map.is_none() && set.is_none() {
        return Ok(None);
    }
    let base = open(name.as_deref().unwrap_or("horde")).context(SCENARIO)?;
    let (mut label, mut settings) = (base.name().to_owned(), Vec::new());
    if let Some(map) = &map {
        label += &format!(
            "-{}",
            Path::new(map).file_stem().unwrap_or_default().display()
        );
        // JSON's strings are TOML's too.
        settings.push(("map.file", serde_json::to_string(map)?));
    }
    for setting in set.iter().flat_map(|list| list.split(';')) {
        let advice = || format!("{SET}: `{setting}` must be KEY=VALUE, with `;` between settings");
        let (key, value) = setting.split_once('=').with_context(advice)?;
        settings.push((key.trim(), value.trim().into()));
    }
    // Criterion cuts long ids short, so the settings go in as a checksum.
    label.extend(
        set.iter()
            .map(|list| format!("-{:08x}", crc32fast::hash(list.as_bytes()))),
    );
    let workload = Workload::counted(base.with(settings).context(SET)?);
    let workload = workload.with_context(|| format!("cannot benchmark {label}"))?;
    Ok(Some((workload, label)))
}

fn open(name: &str) -> hordekeep::Result<Scenario> {
    let is_file = |path: &Path| path.extension().is_some() || path.is_file();
    match Scenario::built_in(name) {
        Err(_) if is_file(Path::new(name)) => Scenario::load(name),
        built_in => built_in,
    }
}

/// A scenario at each count of a list, with the count in its id as it was written.
fn at_counts(name: &str, scenario: &Scenario, list: &str) -> Result<Vec<(String, Workload)>> {
    let advice = || format!("{COUNTS}={list}: list distinct counts, as in 500,10k,1m");
    let mut workloads: Vec<(String, Workload)> = Vec::new();
    for count in list.split(',').map(str::trim) {
        let resized = scenario.with([("crowd.monsters", count)]);
        let workload = Workload::stated(resized.with_context(advice)?);
        let id = format!("{name}/{count}");
        let is_new = workloads.iter().all(|(known, _)| *known != id);
        ensure!(is_new && workload.monsters > 0, advice());
        workloads.push((id, workload));
    }
    Ok(workloads)
}

fn variable(name: &'static str) -> Result<Option<String>> {
    match env::var(name) {
        Err(VarError::NotPresent) => Ok(None),
        value => Ok(Some(value.context(name)?).filter(|value| !value.is_empty())),
    }
}
