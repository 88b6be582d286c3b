//! What is measured, and how often.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde_json::Value;

use crate::results::{Origin, Section};
use crate::tools::{Tool, revision};
use crate::write_file;

const FLAMEGRAPHS: [&str; 5] = ["horde", "chase", "pileup", "pathstorm", "war"];
/// Two simulated minutes.
const SETTLING_TICKS: u32 = 7_200;

#[derive(clap::Args)]
pub struct Args {
    /// The sections to measure; the others keep their results [default: all]
    sections: Vec<Section>,
    /// A folder of Moving AI files, NAME.map and NAME.map.scen; without it, `maps` is left as it is
    #[arg(long, value_name = "FOLDER")]
    maps: Option<PathBuf>,
    /// Multiplies the time that is allowed for repeating long runs
    #[arg(long, value_name = "FACTOR", default_value_t = 1, value_parser = clap::value_parser!(u64).range(0..=100))]
    patience: u64,
    /// Try it all on small crowds, and write under target/quick
    #[arg(long)]
    pub quick: bool,
}

pub fn run(args: &Args, root: &Path) -> Result<()> {
    let mut sections = args.sections.clone();
    if sections.is_empty() {
        sections.extend(Section::value_variants());
        sections.retain(|section| *section != Section::Maps || args.maps.is_some());
    }
    let has_maps = args.maps.as_deref().is_some_and(Path::is_dir);
    ensure!(
        has_maps || !sections.contains(&Section::Maps),
        "--maps must name a folder of Moving AI maps"
    );
    let lab = Lab {
        args,
        engine: Tool::build("", "hordekeep")?,
        peers: (sections.iter().any(|section| section.is_a_contest()))
            .then(|| Tool::build("benches/peers", "hordekeep-peers"))
            .transpose()?,
        counts: if args.quick {
            ["10", "100", "1k", "5k", "10k"]
        } else {
            ["100", "1k", "10k", "100k", "1m"]
        },
        cores: std::thread::available_parallelism()?.get().max(2),
    };
    let began = Instant::now();
    for section in sections {
        eprintln!("{}, from {} s", section.name(), began.elapsed().as_secs());
        let start = Instant::now();
        let items = lab.measure(section, root)?;
        let origin = Origin {
            revision: revision(),
            seconds: start.elapsed().as_secs(),
        };
        section.save(root, &origin, &items)?;
    }
    eprintln!("measured in {} s", began.elapsed().as_secs());
    Ok(())
}

struct Lab<'a> {
    args: &'a Args,
    engine: Tool,
    peers: Option<Tool>,
    /// The last two are the standard count and the large one.
    counts: [&'static str; 5],
    cores: usize,
}

impl Lab<'_> {
    fn measure(&self, section: Section, root: &Path) -> Result<Vec<Value>> {
        let ([_, _, crowd, standard, large], cores) = (self.counts, self.cores);
        match section {
            Section::Horde => self.repeat(&self.horde_runs(), 5, 165),
            Section::Scenarios => {
                let names = [
                    "horde",
                    "patrol",
                    "chase",
                    "pileup",
                    "pathstorm",
                    "churn",
                    "war",
                ];
                let on_all_cores = ["chase", "pathstorm"].map(|name| (name, cores));
                let runs = names.map(|name| (name, 1)).into_iter().chain(on_all_cores);
                let runs = runs.map(|(name, threads)| run_words(name, standard, threads));
                self.repeat(&runs.collect::<Vec<_>>(), 3, 115)
            }
            Section::Settled => {
                let words = run_words("horde", standard, cores);
                self.repeat(&[format!("{words} --warmup {SETTLING_TICKS}")], 3, 45)
            }
            Section::Stress => {
                let budget = if self.args.quick { "--budget-ms 1" } else { "" };
                let words = format!("stress horde --json --monsters {standard} {budget}");
                Ok(vec![self.engine.json(&words, None)?])
            }
            Section::Ladder => self.contests(
                &[
                    format!("ladder horde {standard} 8"),
                    format!("ladder horde {large} 4"),
                    format!("ladder war {standard} 8 reference simd threads"),
                    format!("ladder war {large} 8 simd threads"),
                ],
                None,
            ),
            Section::Rays | Section::Routes => self.contests(&[section.name()], None),
            Section::Crowd => self.contests(&[format!("crowd {crowd}")], None),
            Section::Maps => self.contests(&[section.name()], self.args.maps.as_deref()),
            Section::Flamegraphs => self.flamegraphs(root).map(|()| Vec::new()),
        }
    }

    /// Most threads first, so that the headline is the first of the long runs to be repeated.
    fn horde_runs(&self) -> Vec<String> {
        let mut threads: Vec<usize> = (0..=self.cores.ilog2()).map(|power| 1 << power).collect();
        threads.extend(Some(self.cores).filter(|cores| !cores.is_power_of_two()));
        let runs = |count| {
            threads
                .iter()
                .rev()
                .map(move |threads| run_words("horde", count, *threads))
        };
        self.counts.into_iter().flat_map(runs).collect()
    }

    /// Goes through the runs once, and then again and again, leaving out each that would not end
    /// within the seconds allowed. Taking turns spreads a slow spell of the machine over them all.
    fn repeat(&self, runs: &[String], rounds: usize, seconds: u64) -> Result<Vec<Value>> {
        let seconds = if self.args.quick {
            10
        } else {
            seconds * self.args.patience
        };
        let deadline = Instant::now() + Duration::from_secs(seconds);
        let (mut results, mut times) = (Vec::new(), vec![Duration::ZERO; runs.len()]);
        for round in 0..rounds {
            for (words, time) in runs.iter().zip(&mut times) {
                let start = Instant::now();
                if round == 0 || start + *time <= deadline {
                    results.push(self.engine.json(words, None)?);
                    *time = start.elapsed();
                }
            }
        }
        Ok(results)
    }

    fn contests(&self, commands: &[String], folder: Option<&Path>) -> Result<Vec<Value>> {
        let (peers, mut contests) = (
            self.peers.as_ref().context("the peers are not built")?,
            Vec::new(),
        );
        for words in commands {
            let list = peers.json(words, folder.map(Path::as_os_str))?;
            contests.extend(serde_json::from_value::<Vec<Value>>(list)?);
        }
        Ok(contests)
    }

    /// On one thread, where the samples' shares can be checked against the phase timers.
    fn flamegraphs(&self, root: &Path) -> Result<()> {
        let (scratch, count) = (tempfile::tempdir()?, self.counts[3]);
        let (graph, seconds) = (
            scratch.path().join("graph.svg"),
            if self.args.quick { 1 } else { 5 },
        );
        for name in FLAMEGRAPHS {
            let words =
                format!("profile {name} --monsters {count} --threads 1 --seconds {seconds} --out");
            self.engine.text(&words, Some(graph.as_os_str()))?;
            write_file(
                &root.join(format!("profiles/{name}.svg")),
                &std::fs::read(&graph)?,
            )?;
        }
        Ok(())
    }
}

fn run_words(scenario: &str, monsters: &str, threads: usize) -> String {
    format!("run {scenario} --json --monsters {monsters} --threads {threads}")
}
