//! What is measured, and how often.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use serde_json::{Map, Value, json};

use crate::program::{Program, revision};
use crate::sections::Section;
use crate::{repository, write_file};

const FLAMEGRAPHS: &str = "horde chase pileup pathstorm war siege fortress";
/// These build what they need by themselves.
const SCRIPTS: [&str; 3] = [
    "web/measure",
    "bindings/frame/measure",
    "bindings/bevy/measure",
];
const VECTOR_SETS: [&str; 3] = ["avx2", "avx512", "neon"];
/// Those that are set beside `horde`.
const SCENARIOS: &str = "patrol chase pileup pathstorm churn war siege battle fortress";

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
    // All is built first, so that nothing fails to build once the long work has begun.
    let (programs, revision, began) = (build(&sections)?, revision(), Instant::now());
    for section in sections {
        eprintln!("{}, from {} s", section.name(), began.elapsed().as_secs());
        let lab = Lab {
            args,
            program: &programs[program(section).1],
            counts: match args.quick {
                true => ["10", "100", "1k", "5k", "10k"],
                false => ["100", "1k", "10k", "100k", "1m"],
            },
            cores: std::thread::available_parallelism()?.get().max(2),
        };
        let start = Instant::now();
        let items = lab.measure(section, root)?;
        if items.iter().any(|item| item["unreliable"] == true) {
            eprintln!("warning: other programs took the CPU; measure this section again");
        }
        section.save(root, &revision, start.elapsed().as_secs(), &items)?;
    }
    eprintln!("measured in {} s", began.elapsed().as_secs());
    Ok(())
}

/// The program that measures a section: cargo's option for its kind of target, and its name.
fn program(section: Section) -> (&'static str, &'static str) {
    use Section::*;
    match section {
        Browser => ("", SCRIPTS[0]),
        Bindings => ("", SCRIPTS[1]),
        Bevy => ("", SCRIPTS[2]),
        Frame => ("--example", "frame_cost"),
        Cliffs => ("--example", "cliffs"),
        Techniques => ("--bench", "engine"),
        Workloads | Ladder | Rays | Routes | Field | Crowd | Maps => {
            ("--package hordekeep-peers --bin", "hordekeep-peers")
        }
        _ => ("--bin", "hordekeep"),
    }
}

fn build(sections: &[Section]) -> Result<HashMap<String, Program>> {
    let targets = BTreeSet::from_iter(sections.iter().map(|section| program(*section)));
    let mut words = String::from("--package hordekeep");
    for (option, name) in targets.into_iter().filter(|it| !SCRIPTS.contains(&it.1)) {
        words += &format!(" {option} {name}");
    }
    let mut programs = Program::build(&words)?;
    programs.extend(SCRIPTS.map(|script| (script.into(), Program(repository().join(script)))));
    Ok(programs)
}

/// What one section is measured with.
struct Lab<'a> {
    args: &'a Args,
    program: &'a Program,
    /// The last two are the standard count and the large one.
    counts: [&'static str; 5],
    cores: usize,
}

impl Lab<'_> {
    fn measure(&self, section: Section, root: &Path) -> Result<Vec<Value>> {
        let ([_, _, crowd, standard, large], quick) = (self.counts, self.args.quick);
        let stress = format!("stress horde --json --threads {} --monsters", self.cores);
        let commands = match section {
            Section::Stress => {
                let budget = if quick { "--budget-ms 0.5" } else { "" };
                vec![format!("{stress} {standard} {budget}")]
            }
            Section::Repeatability => {
                let budget = if quick { 0.1 } else { 1.0 };
                vec![format!("{stress} {crowd} --budget-ms {budget}"); 5]
            }
            Section::Scenarios => SCENARIOS.split(' ').map(|it| self.scenario(it)).collect(),
            Section::Workloads => vec![format!("workloads {standard} {SCENARIOS}")],
            Section::Ladder => vec![
                format!("ladder horde {standard} {large}"),
                format!("ladder war {standard}"),
                format!("scaling war {standard} {large}"),
            ],
            Section::Techniques => vec![format!("--techniques-in-turns {standard}")],
            Section::Frame | Section::Bindings | Section::Bevy => {
                vec![format!("{standard} --json")]
            }
            Section::Cliffs if quick => {
                vec!["crush --tenfold --json".into(), "--search 3 --json".into()]
            }
            Section::Cliffs => vec!["--tenfold --json".into(), "--search 500 --json".into()],
            Section::Rays | Section::Routes | Section::Field => vec![section.name()],
            Section::Crowd => vec![format!("crowd {crowd}")],
            Section::Browser => vec![String::new()],
            Section::Maps => {
                let folder = std::path::absolute(self.args.maps.clone().unwrap_or_default())?;
                return self.items(&["maps".into()], &[&folder.to_string_lossy()]);
            }
            Section::Counts => return self.counts(),
            Section::Threads => return self.threads(),
            Section::Simd => return self.instruction_sets(),
            Section::Flamegraphs => return self.flamegraphs(root).map(|()| Vec::new()),
        };
        self.items(&commands, &[])
    }

    /// What the commands print. Each has a process of its own, and so its own peak of memory.
    fn items(&self, commands: &[String], rest: &[&str]) -> Result<Vec<Value>> {
        let mut items = Vec::new();
        for words in commands {
            match self.program.json(words, rest)? {
                Value::Array(list) => items.extend(list),
                item => items.push(item),
            }
        }
        Ok(items)
    }

    fn run_words(&self, scenario: &str, monsters: &str, repeat: u32) -> String {
        let threads = self.cores;
        format!("run {scenario} --json --monsters {monsters} --threads {threads} --repeat {repeat}")
    }

    fn scenario(&self, name: &str) -> String {
        // The storm is the start of `pathstorm`, and takes nearly all its ticks.
        let ticks = if name == "pathstorm" {
            ""
        } else {
            " --ticks 200"
        };
        self.run_words(name, self.counts[3], self.args.repeat) + ticks
    }

    fn counts(&self) -> Result<Vec<Value>> {
        let ([small @ .., standard, large], repeat) = (self.counts, self.args.repeat);
        let horde = |count, repeat| self.run_words("horde", count, repeat);
        let mut runs = self.items(&small.map(|count| horde(count, 3 * repeat)), &[])?;
        runs.extend(self.items(&[horde(standard, repeat)], &[])?);
        // The snapshot spares the run on one thread its warm-ups.
        let scratch = tempfile::tempdir()?;
        let snapshot = scratch.path().join("large.snapshot");
        let commands = [
            horde(large, repeat) + " --ticks 200 --save",
            format!("run --json --threads 1 --repeat {repeat} --warmup 2 --ticks 100 --resume"),
        ];
        runs.extend(self.items(&commands, &[&snapshot.to_string_lossy()])?);
        Ok(runs)
    }

    fn versus(&self, options: &str, seconds: u32, a: &str, b: &str) -> Result<Value> {
        let seconds = if self.args.quick { 2 } else { seconds };
        let words = format!("versus horde --json {options} --seconds {seconds}");
        let result = self.program.json(&words, &["--a", a, "--b", b])?;
        ensure!(result["same_hash"] == true, "the sides' hashes differ");
        Ok(result)
    }

    /// `versus` sets its sides up again and again, which takes too long at the large count. That
    /// ratio comes with the ladder.
    fn threads(&self) -> Result<Vec<Value>> {
        let mut items = Vec::new();
        for threads in (2..=self.cores).filter(|it| it.is_power_of_two() || *it == self.cores) {
            for (count, seconds) in self.counts.into_iter().zip([2, 2, 4, 16]) {
                let (options, b) = (
                    format!("--monsters {count}"),
                    format!("--threads {threads}"),
                );
                let versus = self.versus(&options, seconds, "--threads 1", &b)?;
                items.push(json!({"count": count, "threads": threads, "versus": versus}));
            }
        }
        Ok(items)
    }

    /// The scalar path is left to the ladder, which has it as a rung.
    fn instruction_sets(&self) -> Result<Vec<Value>> {
        let probe = "run horde --json --monsters 10 --warmup 0 --ticks 1";
        let picked = self.program.json(probe, &[])?["simd"].take();
        let options = format!("--monsters {} --threads 1", self.counts[3]);
        let mut others = Map::new();
        for set in VECTOR_SETS {
            let b = format!("--simd {set}");
            if picked != set && self.program.accepts(&format!("{probe} {b}")) {
                others.insert(set.into(), self.versus(&options, 20, "--simd auto", &b)?);
            }
        }
        Ok(vec![json!({"picked": picked, "others": others})])
    }

    /// On one thread, where the samples' shares can be checked against the phase timers.
    fn flamegraphs(&self, root: &Path) -> Result<()> {
        let (scratch, count) = (tempfile::tempdir()?, self.counts[3]);
        let graph = scratch.path().join("graph.svg");
        let seconds = if self.args.quick { 1 } else { 10 };
        let options = format!("--monsters {count} --threads 1 --seconds {seconds} --out");
        for name in FLAMEGRAPHS.split(' ') {
            let words = format!("profile {name} {options}");
            self.program.text(&words, &[&graph.to_string_lossy()])?;
            let path = root.join(format!("profiles/{name}.svg"));
            write_file(&path, &std::fs::read(&graph)?)?;
        }
        Ok(())
    }
}
