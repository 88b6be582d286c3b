//! What is measured, and how often.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde_json::{Map, Value, json};

use crate::sections::{Origin, Section};
use crate::tools::{Tool, revision};
use crate::write_file;

const FLAMEGRAPHS: [&str; 6] = ["horde", "chase", "pileup", "pathstorm", "war", "siege"];
const VECTOR_SETS: [&str; 3] = ["avx2", "avx512", "neon"];
/// Those that are set beside `horde`.
const SCENARIOS: [&str; 8] = [
    "patrol",
    "chase",
    "pileup",
    "pathstorm",
    "churn",
    "war",
    "siege",
    "battle",
];

#[derive(clap::Args)]
pub struct Args {
    /// The sections to measure; the others keep their results [default: all but `flamegraphs`]
    sections: Vec<Section>,
    /// A folder of Moving AI files, NAME.map and NAME.map.scen; without it, `maps` is left as it is
    #[arg(long, value_name = "FOLDER")]
    maps: Option<PathBuf>,
    /// How often the long runs are repeated
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(2..=100))]
    repeat: u32,
    /// Try it all on small crowds, and write under target/quick
    #[arg(long)]
    pub quick: bool,
}

pub fn run(args: &Args, root: &Path) -> Result<()> {
    let mut sections = args.sections.clone();
    if sections.is_empty() {
        sections.extend(Section::value_variants());
        sections.retain(|section| *section != Section::Flamegraphs);
        sections.retain(|section| *section != Section::Maps || args.maps.is_some());
    }
    let has_maps = args.maps.as_deref().is_some_and(Path::is_dir);
    ensure!(
        has_maps || !sections.contains(&Section::Maps),
        "--maps must name a folder of Moving AI maps"
    );
    let example = |section, name| {
        let build = || Tool::build("", "--example", name);
        sections.contains(&section).then(build).transpose()
    };
    let lab = Lab {
        args,
        engine: Tool::build("", "--bin", "hordekeep")?,
        frame: example(Section::Frame, "frame_cost")?,
        cliffs: example(Section::Cliffs, "cliffs")?,
        peers: (sections.iter().any(|section| section.is_a_contest()))
            .then(|| Tool::build("benches/peers", "--bin", "hordekeep-peers"))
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
        if items.iter().any(|item| item["unreliable"] == true) {
            eprintln!("warning: other programs took the CPU; measure this section again");
        }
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
    frame: Option<Tool>,
    cliffs: Option<Tool>,
    peers: Option<Tool>,
    /// The last two are the standard count and the large one.
    counts: [&'static str; 5],
    cores: usize,
}

impl Lab<'_> {
    fn measure(&self, section: Section, root: &Path) -> Result<Vec<Value>> {
        let [_, _, crowd, standard, large] = self.counts;
        let contest = |words: String| self.contests(&[words], None);
        match section {
            Section::Stress => {
                let budget = if self.args.quick {
                    "--budget-ms 0.5"
                } else {
                    ""
                };
                // Left to itself, it would time the ticks of a large count that fits only once.
                let options = format!("--monsters {standard} --repeat 2 {budget}");
                Ok(vec![self.stress(&options)?])
            }
            Section::Repeatability => {
                let budget = if self.args.quick { 0.1 } else { 1.0 };
                let options = format!("--monsters {crowd} --budget-ms {budget}");
                (0..5).map(|_| self.stress(&options)).collect()
            }
            Section::Counts => self.counts(),
            Section::Scenarios => self.scenarios(),
            Section::Threads => self.threads(),
            Section::Simd => Ok(vec![self.instruction_sets()?]),
            Section::Workloads => contest(format!("workloads {standard} {}", SCENARIOS.join(" "))),
            Section::Ladder => {
                let commands = [
                    format!("ladder horde {standard} {large}"),
                    format!("ladder war {standard}"),
                    format!("scaling war {standard} {large}"),
                ];
                self.contests(&commands, None)
            }
            Section::Techniques => contest(format!("techniques {standard}")),
            Section::Frame => {
                let example = self.frame.as_ref().context("the example is not built")?;
                Ok(vec![example.json(&format!("{standard} --json"), None)?])
            }
            Section::Cliffs => {
                let example = self.cliffs.as_ref().context("the example is not built")?;
                let only = if self.args.quick { "stacked-2k" } else { "" };
                Ok(vec![example.json(&format!("{only} --json"), None)?])
            }
            Section::Rays | Section::Routes => contest(section.name()),
            Section::Crowd => contest(format!("crowd {crowd}")),
            Section::Maps => self.contests(&[section.name()], self.args.maps.as_deref()),
            Section::Browser => Ok(vec![Tool::script("web/measure").json("", None)?]),
            Section::Flamegraphs => self.flamegraphs(root).map(|()| Vec::new()),
        }
    }

    fn stress(&self, options: &str) -> Result<Value> {
        let words = format!("stress horde --json --threads {} {options}", self.cores);
        self.engine.json(&words, None)
    }

    /// Each count has a process of its own, so that its peak of memory is its own.
    fn counts(&self) -> Result<Vec<Value>> {
        let ([small @ .., standard, large], repeat) = (self.counts, self.args.repeat);
        let horde = |count, repeat| run_words("horde", count, self.cores, repeat);
        let short = small.map(|count| horde(count, 3 * repeat));
        let mut runs = self.runs(short.into_iter().chain([horde(standard, repeat)]))?;
        // The snapshot spares the run on one thread its warm-ups.
        let scratch = tempfile::tempdir()?;
        let snapshot = scratch.path().join("large.snapshot");
        for words in [
            horde(large, repeat) + " --ticks 200 --save",
            format!("run --json --threads 1 --repeat {repeat} --warmup 2 --ticks 100 --resume"),
        ] {
            runs.push(self.engine.json(&words, Some(snapshot.as_os_str()))?);
        }
        Ok(runs)
    }

    fn scenarios(&self) -> Result<Vec<Value>> {
        let words = |name| {
            // The storm is the start of `pathstorm`, and takes nearly all its ticks.
            let ticks = if name == "pathstorm" {
                ""
            } else {
                " --ticks 200"
            };
            run_words(name, self.counts[3], self.cores, self.args.repeat) + ticks
        };
        self.runs(SCENARIOS.into_iter().map(words))
    }

    /// `versus` sets its sides up again and again, which takes too long at the large count. That
    /// ratio comes with the ladder.
    fn threads(&self) -> Result<Vec<Value>> {
        let powers = (1..=self.cores.ilog2()).map(|power| 1 << power);
        let threads = powers.chain(Some(self.cores).filter(|cores| !cores.is_power_of_two()));
        let mut items = Vec::new();
        for threads in threads {
            for (count, seconds) in self.counts.into_iter().zip([2, 2, 4, 16]) {
                let seconds = if self.args.quick { 2 } else { seconds };
                let words = format!("versus horde --json --monsters {count} --seconds {seconds}");
                let sides = ["--threads 1".into(), format!("--threads {threads}")];
                let versus = self.engine.versus(&words, sides)?;
                items.push(json!({"count": count, "threads": threads, "versus": versus}));
            }
        }
        Ok(items)
    }

    /// The scalar path is left to the ladder, which has it as a rung.
    fn instruction_sets(&self) -> Result<Value> {
        let probe = "run horde --json --monsters 10 --warmup 0 --ticks 1";
        let picked = self.engine.json(probe, None)?["simd"].take();
        let (count, seconds) = (self.counts[3], if self.args.quick { 2 } else { 20 });
        let words =
            format!("versus horde --json --monsters {count} --threads 1 --seconds {seconds}");
        let mut others = Map::new();
        for set in VECTOR_SETS {
            if picked != set && self.engine.accepts(&format!("{probe} --simd {set}")) {
                let sides = ["--simd auto".into(), format!("--simd {set}")];
                others.insert(set.into(), self.engine.versus(&words, sides)?);
            }
        }
        Ok(json!({"picked": picked, "others": others}))
    }

    fn runs(&self, commands: impl Iterator<Item = String>) -> Result<Vec<Value>> {
        commands
            .map(|words| self.engine.json(&words, None))
            .collect()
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

fn run_words(scenario: &str, monsters: &str, threads: usize, repeat: u32) -> String {
    format!("run {scenario} --json --monsters {monsters} --threads {threads} --repeat {repeat}")
}
