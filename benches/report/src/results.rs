//! All the raw results. Each quantity is looked up here, in the one place that measured it.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::contest::Contest;
use crate::figures::{Ratio, count};
use crate::records::{Browser, Cliffs, InstructionSets, Run, Stress, Threads, Trial};
use crate::sections::{Origin, Section};

const TRIALS: &str = "benches/results/versus.json";

pub struct Results {
    pub stress: Stress,
    /// The runs of `counts`, and then those of `scenarios`.
    pub runs: Vec<Run>,
    threads: Vec<Threads>,
    pub instruction_sets: Option<InstructionSets>,
    pub workloads: Contest,
    ladder: Vec<Contest>,
    pub techniques: Vec<Contest>,
    pub frame: Contest,
    pub cliffs: Cliffs,
    pub rays: Contest,
    pub routes: Vec<Contest>,
    pub crowd: Contest,
    pub maps: Vec<Contest>,
    pub repeatability: Vec<Stress>,
    pub browser: Option<Browser>,
    pub trials: Vec<Trial>,
    pub origins: Vec<(Section, Origin)>,
}

/// How many times as fast `horde` is on more threads than on one.
pub struct SpeedUp {
    pub monsters: u64,
    pub threads: u64,
    pub ratio: Ratio,
}

impl Results {
    pub fn load(root: &Path) -> Result<Self> {
        let mut origins = Vec::new();
        let stress = Section::Stress.load(root, &mut origins)?.remove(0);
        let mut runs: Vec<Run> = Section::Counts.load(root, &mut origins)?;
        runs.extend(Section::Scenarios.load(root, &mut origins)?);
        let results = Self {
            stress,
            runs,
            threads: Section::Threads.load(root, &mut origins)?,
            instruction_sets: Section::Simd.load_if_measured(root, &mut origins)?,
            workloads: Section::Workloads.load(root, &mut origins)?.remove(0),
            ladder: Section::Ladder.load(root, &mut origins)?,
            techniques: Section::Techniques.load(root, &mut origins)?,
            frame: Section::Frame.load(root, &mut origins)?.remove(0),
            cliffs: Section::Cliffs.load(root, &mut origins)?.remove(0),
            rays: Section::Rays.load(root, &mut origins)?.remove(0),
            routes: Section::Routes.load(root, &mut origins)?,
            crowd: Section::Crowd.load(root, &mut origins)?.remove(0),
            maps: Section::Maps.load(root, &mut origins)?,
            repeatability: Section::Repeatability.load(root, &mut origins)?,
            browser: Section::Browser.load_if_measured(root, &mut origins)?,
            trials: trials(&root.join(TRIALS))?,
            origins,
        };
        ensure!(
            results.horde().count() > 1,
            "`horde` was run at too few counts; measure `counts` again"
        );
        Ok(results)
    }

    /// The threads of a run on every core.
    pub fn cores(&self) -> u64 {
        self.runs[0].threads
    }

    pub fn on_every_core(&self) -> impl Iterator<Item = &Run> {
        self.runs.iter().filter(|run| run.threads == self.cores())
    }

    /// On every core, by rising count.
    pub fn horde(&self) -> impl Iterator<Item = &Run> {
        self.on_every_core().filter(|run| run.scenario == "horde")
    }

    /// The count that every scenario was run at.
    pub fn standard(&self) -> u64 {
        self.runs[self.runs.len() - 1].monsters
    }

    pub fn large(&self) -> u64 {
        self.horde().map(|run| run.monsters).fold(0, u64::max)
    }

    pub fn run(&self, name: &str, monsters: u64, threads: u64) -> Result<&Run> {
        let wanted = (name, monsters, threads);
        let is_it = |run: &&Run| (run.scenario.as_str(), run.monsters, run.threads) == wanted;
        self.runs.iter().find(is_it).with_context(|| {
            format!("no run of {name} at {monsters} on {threads} threads; measure it again")
        })
    }

    /// A contest of the `ladder` section, whose kind is `ladder`, `scaling` or `set-up`.
    pub fn contest(&self, kind: &str, scenario: &str, monsters: u64) -> Result<&Contest> {
        let name = format!("{kind} {scenario}");
        let is_it = |contest: &&Contest| {
            contest.name == name && contest.facts.get("monsters") == Some(&(monsters as f64))
        };
        let found = self.ladder.iter().find(is_it);
        found.with_context(|| format!("no {name} at {monsters}; measure `ladder` again"))
    }

    /// The scenario and the count of each ladder.
    pub fn ladders(&self) -> [(&'static str, u64); 3] {
        let (standard, large) = (self.standard(), self.large());
        [("horde", standard), ("horde", large), ("war", standard)]
    }

    /// A monster's cost at the large count over that at the standard one, on one thread.
    pub fn growth(&self, scenario: &str) -> Result<Ratio> {
        (self.contest("scaling", scenario, self.large())?).ratio("simd", "smaller")
    }

    /// By rising count and threads.
    pub fn speed_ups(&self) -> Result<Vec<SpeedUp>> {
        let mut speed_ups = Vec::new();
        for &Run { monsters, .. } in self.horde() {
            let is_at = |item: &&Threads| item.count.eq_ignore_ascii_case(&count(monsters));
            speed_ups.extend(self.threads.iter().filter(is_at).map(|item| SpeedUp {
                monsters,
                threads: item.threads,
                ratio: item.versus.inverse(),
            }));
        }
        let large = self.contest("scaling", "horde", self.large())?;
        speed_ups.push(SpeedUp {
            monsters: self.large(),
            threads: self.cores(),
            ratio: large.ratio("simd", "threads")?,
        });
        Ok(speed_ups)
    }

    /// The time without a technique over the time with it.
    pub fn gain(&self, technique: &str) -> Result<Ratio> {
        let pair = self.techniques.iter().find(|pair| pair.name == technique);
        let Some([without, with]) = pair.map(|pair| &pair.entrants[..]) else {
            anyhow::bail!("no pair for {technique}; measure `techniques` again");
        };
        Ratio::paired(&without.ns, &with.ns)
    }
}

/// The trial takes longer than all the rest, so `measure` does not run it, and it may be missing.
fn trials(path: &Path) -> Result<Vec<Trial>> {
    if !path.exists() {
        return Ok(Vec::new());
    }
    let read = || anyhow::Ok(serde_json::from_slice(&std::fs::read(path)?)?);
    read().with_context(|| format!("cannot use {}", path.display()))
}
