//! Samples the running process, and turns the stacks into one flamegraph of the tick's phases.

use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use pprof::protos::Message;
use pprof::{Frames, ProfilerGuard, ProfilerGuardBuilder, Report, Symbol, flamegraph};

/// Samples a second. The kernel delivers about 250 at most, and a prime keeps out of step with ticks.
const FREQUENCY: i32 = 199;
/// The root of every stack.
const ROOT: &str = "tick";
/// Where samples go that are in a tick and in no phase, on the stepping thread and on the workers.
const BETWEEN_PHASES: &str = "(between phases)";
const WAITING: &str = "(workers looking for work)";

pub struct Sampler(ProfilerGuard<'static>);

/// The samples of all threads, each under its phase.
pub struct Flame(Report);

impl Sampler {
    pub fn start() -> Result<Self> {
        // Unwinding from inside these can deadlock.
        let builder = ProfilerGuardBuilder::default().blocklist(&["libgcc", "pthread", "vdso"]);
        Ok(Self(
            builder
                .frequency(FREQUENCY)
                .build()
                .context("cannot start the profiler")?,
        ))
    }

    /// Keeps the samples that were taken during ticks.
    pub fn finish(self, phases: Vec<&'static str>) -> Result<Flame> {
        let mut builder = self.0.report();
        builder.frames_post_processor(move |frames| regroup(frames, &phases));
        let mut report = builder
            .build()
            .context("cannot read the profiler's samples")?;
        report.data.retain(|stack, _| !stack.frames.is_empty());
        ensure!(
            !report.data.is_empty(),
            "the profiler took no sample of a tick; give it more --seconds"
        );
        Ok(Flame(report))
    }
}

impl Flame {
    pub fn samples(&self) -> u64 {
        self.0.data.values().sum::<isize>() as u64
    }

    /// The samples that were taken in this phase.
    pub fn samples_in(&self, phase: &str) -> u64 {
        let is_in = |stack: &Frames| {
            stack
                .frames
                .last()
                .is_some_and(|root| root[0].name() == phase)
        };
        let counts = self.0.data.iter().filter(|(stack, _)| is_in(stack));
        counts.map(|(_, count)| *count as u64).sum()
    }

    pub fn svg(&self, title: String, subtitle: String) -> Result<Vec<u8>> {
        let mut options = flamegraph::Options::default();
        (options.title, options.subtitle) = (title, Some(subtitle));
        // A frame's colour then follows its name, from one graph to the next.
        options.deterministic = true;
        options.text_truncate_direction = flamegraph::TextTruncateDirection::Left;
        let mut svg = Vec::new();
        self.0.flamegraph_with_options(&mut svg, &mut options)?;
        Ok(svg)
    }

    /// In the format that `pprof` and speedscope read.
    pub fn protobuf(&self) -> Result<Vec<u8>> {
        Ok(self.0.pprof()?.write_to_bytes()?)
    }
}

/// Rewrites a stack as its phase and the functions below that. One outside a tick is emptied.
///
/// pprof merges samples by function address and keeps one sample's inlined frames for them all,
/// so those would get wrong shares. Each real function is kept as a single frame.
fn regroup(stack: &mut Frames, phases: &[&str]) {
    let functions: Vec<&Symbol> = stack
        .frames
        .iter()
        .rev()
        .filter_map(|inlined| inlined.last())
        .collect();
    let names: Vec<String> = functions.iter().map(|symbol| symbol.name()).collect();
    let has = |part: &str| names.iter().any(|name| name.contains(part));
    let on_worker = has("rayon_core::registry::ThreadBuilder");
    let phase = (0..)
        .zip(&names)
        .find_map(|(depth, name)| Some((depth, phase_of(name, phases)?)));
    let (depth, group) = match phase {
        Some(phase) => phase,
        None if has("Simulation::step") || on_worker && has("hordekeep::") => {
            (names.len(), BETWEEN_PHASES)
        }
        None if on_worker => (names.len(), WAITING),
        None => return stack.frames.clear(),
    };
    let mut kept = vec![named(group, None)];
    for (name, symbol) in names.iter().zip(&functions).skip(depth) {
        let name = name.trim_end_matches("::{{closure}}");
        if !is_plumbing(name) && kept.iter().all(|frame| frame.name() != name) {
            kept.push(named(name, Some(symbol)));
        }
    }
    *stack = Frames {
        frames: kept.into_iter().rev().map(|symbol| vec![symbol]).collect(),
        thread_name: ROOT.into(),
        thread_id: 0,
        sample_timestamp: SystemTime::UNIX_EPOCH,
    };
}

/// The phase that one of our functions, or its module, is named for.
fn phase_of<'a>(function: &str, phases: &[&'a str]) -> Option<&'a str> {
    let path = &function[function.find("hordekeep::")?..];
    let mut parts = path.split(|c: char| !c.is_alphanumeric() && c != '_');
    parts.find_map(|part| phases.iter().copied().find(|phase| *phase == part))
}

/// Whether a function only hands work on, and would bury ours under frames that say nothing.
fn is_plumbing(function: &str) -> bool {
    let crates = ["rayon", "std::panic", "core::ops::function", "core::iter"];
    crates
        .iter()
        .any(|name| function.trim_start_matches('<').starts_with(name))
}

fn named(name: &str, source: Option<&Symbol>) -> Symbol {
    Symbol {
        // The flamegraph's input parts frames by semicolons.
        name: Some(name.replace(';', ",").into_bytes()),
        addr: None,
        lineno: source.and_then(|symbol| symbol.lineno),
        filename: source.and_then(|symbol| symbol.filename.clone()),
    }
}
