//! `cargo bench -- --profile-time SECONDS`: a flamegraph of each benchmark, as the tool draws them.

#[path = "../../src/bin/hordekeep/measure/flame.rs"]
mod flame;

use std::cell::RefCell;
use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use criterion::profiler::Profiler;
use hordekeep::Phase;

use self::flame::{Sampler, Scope, TICKS};

/// Git ignores it, so that trying the profiler leaves the committed graphs alone.
const FOLDER: &str = "profiles/local";
/// For each benchmark that runs no tick: a word of its id, and the module that it times.
const KERNELS: [(&str, &str); 6] = [
    ("walk", "tiles"),
    ("sight_rays", "grid"),
    ("feelers", "steer"),
    ("astar", "plan"),
    ("dungeon", "level"),
    ("floor", "kernels"),
];
const KERNEL: Scope = Scope {
    root: "kernel",
    entry: "",
};

thread_local! {
    static SAMPLER: RefCell<Option<Sampler>> = const { RefCell::new(None) };
}

pub struct Flamegraphs;

impl Profiler for Flamegraphs {
    fn start_profiling(&mut self, _: &str, _: &Path) {
        SAMPLER.set(Some(or_exit(Sampler::start())));
    }

    fn stop_profiling(&mut self, id: &str, _: &Path) {
        if let Some(sampler) = SAMPLER.take() {
            or_exit(write_graph(sampler, id).with_context(|| format!("the profile of {id}")));
        }
    }
}

/// Starts afresh, if a profile is being taken, so that it leaves out what came before.
pub fn forget_samples() {
    if SAMPLER.take().is_some() {
        SAMPLER.set(Some(or_exit(Sampler::start())));
    }
}

fn write_graph(sampler: Sampler, id: &str) -> Result<()> {
    let phases = Phase::ALL.iter().map(|phase| phase.name());
    let (scope, parts) = match KERNELS.iter().find(|(word, _)| id.contains(word)) {
        Some((_, module)) => (KERNEL, vec![*module]),
        None => (TICKS, ["script"].into_iter().chain(phases).collect()),
    };
    let flame = sampler.finish(scope, parts.clone())?;
    let share = |part: &&str| format!("{part} {}%", 100 * flame.samples_in(part) / flame.samples());
    let shares: Vec<String> = parts.iter().map(share).collect();
    let subtitle = format!("{} samples: {}", flame.samples(), shares.join(", "));
    let path = Path::new(FOLDER).join(id.replace(['/', '.'], "-") + ".svg");
    write(&path, &flame.svg(id.into(), subtitle.clone())?)?;
    write(&path.with_extension("pb"), &flame.protobuf()?)?;
    eprintln!("\n{}: {subtitle}", path.display());
    Ok(())
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> Result<()> {
        fs::create_dir_all(FOLDER)?;
        let mut file = tempfile::NamedTempFile::new_in(FOLDER)?;
        file.write_all(bytes)?;
        Ok(file.into_temp_path().persist(path)?)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Criterion's hooks cannot fail.
fn or_exit<T>(outcome: Result<T>) -> T {
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        std::process::exit(2)
    })
}
