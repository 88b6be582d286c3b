//! Samples the running process, and turns the stacks into one flamegraph of the tick's phases.

use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use pprof::protos::Message;
use pprof::{Frames, ProfilerGuard, ProfilerGuardBuilder, Report, Symbol, flamegraph};

/// Samples a second. The kernel delivers about 250 at most, and a prime keeps out of step with ticks.
const FREQUENCY: i32 = 199;
pub const TICKS: Scope = Scope {
    root: "tick",
    entry: "::step",
};
/// Where samples go that are in a tick and in no phase, on the stepping thread and on the workers.
const BETWEEN_PHASES: &str = "(between phases)";
const WAITING: &str = "(workers looking for work)";
/// Modules that only hand work on, and would bury the kernels under frames that say nothing.
const PLUMBING: [&str; 2] = ["hordekeep::crew", "hordekeep::simd"];

/// What a graph is of.
#[derive(Clone, Copy)]
pub struct Scope {
    /// The root of every stack.
    pub root: &'static str,
    /// The calling thread's samples count within those of our functions whose names end in this.
    pub entry: &'static str,
}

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

    /// Keeps the samples that were taken within the scope.
    pub fn finish(self, scope: Scope, phases: Vec<&'static str>) -> Result<Flame> {
        let mut builder = self.0.report();
        builder.frames_post_processor(move |frames| regroup(frames, scope, &phases));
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

/// Rewrites a stack as its phase and the functions below that. One out of scope is emptied.
fn regroup(stack: &mut Frames, scope: Scope, phases: &[&str]) {
    let ours = stack
        .frames
        .iter()
        .rev()
        .filter_map(|frame| our_function(frame));
    let ours: Vec<(String, &Symbol)> = ours.collect();
    let mut all = stack.frames.iter().flatten();
    let on_worker = all.any(|symbol| symbol.name().contains("ThreadBuilder"));
    if !on_worker && !ours.iter().any(|(name, _)| name.ends_with(scope.entry)) {
        return stack.frames.clear();
    }
    let phase = ours.iter().enumerate().find_map(|(depth, (name, symbol))| {
        // A phase that ends in a tail call leaves its name only in the type of a closure.
        let phase = phase_in(name, phases).or_else(|| phase_in(&symbol.name(), phases))?;
        Some((depth, phase))
    });
    let (depth, group) = match phase {
        Some(phase) => phase,
        None if ours.is_empty() => (0, WAITING),
        None => (ours.len(), BETWEEN_PHASES),
    };
    let mut kept = vec![named(group, None)];
    for (name, symbol) in ours.into_iter().skip(depth).chain(foreign_leaf(stack)) {
        let function = named(&name, Some(symbol));
        // Work that is split among threads enters the same function again and again.
        if !kept.contains(&function) {
            kept.push(function);
        }
    }
    *stack = Frames {
        frames: kept.into_iter().rev().map(|symbol| vec![symbol]).collect(),
        thread_name: scope.root.into(),
        thread_id: 0,
        sample_timestamp: SystemTime::UNIX_EPOCH,
    };
}

/// The outermost of our functions in one real frame, under its full name.
///
/// pprof merges samples by function address and keeps one sample's inlined frames for them all,
/// so those further in would get wrong shares.
fn our_function(inlined: &[Symbol]) -> Option<(String, &Symbol)> {
    let mut ours = inlined
        .iter()
        .rev()
        .filter_map(|symbol| Some((full_name(symbol)?, symbol)));
    ours.find(|(name, _)| !PLUMBING.iter().any(|module| name.starts_with(module)))
}

/// The function that was running, if it is another crate's or the system's.
fn foreign_leaf(stack: &Frames) -> Option<(String, &Symbol)> {
    let leaf = stack.frames.first()?;
    let (name, symbol) = leaf
        .last()
        .map(|symbol| (without_generics(symbol), symbol))?;
    let is_foreign = leaf.iter().all(|symbol| full_name(symbol).is_none());
    (is_foreign && !name.starts_with('{')).then_some((name, symbol))
}

/// Line tables hold only a function's last name, so its module is told from its file. A closure
/// goes by its module's name. `None` for another crate's function.
fn full_name(symbol: &Symbol) -> Option<String> {
    let name = without_generics(symbol);
    if name.starts_with("hordekeep::") {
        return Some(name);
    }
    let module = source_of(symbol)?.with_extension("");
    let parts = module
        .iter()
        .filter_map(|part| part.to_str())
        .chain([name.as_str()]);
    let parts = parts.filter(|part| *part != "mod" && !part.starts_with('{'));
    Some(parts.fold("hordekeep".into(), |path, part| path + "::" + part))
}

/// The file within our `src`.
fn source_of(symbol: &Symbol) -> Option<&Path> {
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/src");
    symbol.filename.as_deref()?.strip_prefix(source).ok()
}

fn without_generics(symbol: &Symbol) -> String {
    let name = symbol.name();
    let first = name.split(['<', ' ']).find(|part| !part.is_empty());
    first.unwrap_or_default().replace('>', "")
}

/// The first part of a path that is a phase's name.
fn phase_in<'a>(path: &str, phases: &[&'a str]) -> Option<&'a str> {
    let is_phase = |part: &str| phases.iter().copied().find(|phase| *phase == part);
    path.split("::").find_map(is_phase)
}

fn named(name: &str, source: Option<&Symbol>) -> Symbol {
    Symbol {
        name: Some(name.into()),
        addr: None,
        lineno: source.and_then(|symbol| symbol.lineno),
        filename: source.and_then(|symbol| symbol.filename.clone()),
    }
}
