//! Flamegraphs of the running process.

pub mod diff;
pub mod protobuf;
pub mod sampler;
mod schema;
mod stack;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Result, ensure};
use pprof::flamegraph::{self, Options, TextTruncateDirection};

use self::sampler::Samples;
use self::stack::Frame;
pub use self::stack::WAITING;

/// The root of a graph of ticks.
const TICK: &str = "tick";

/// The samples of all threads, as they are drawn.
pub struct Flame {
    root: &'static str,
    /// Each stack, outermost frame first, with its samples.
    stacks: BTreeMap<Vec<Frame>, u64>,
    /// The CPU time that a sample stands for.
    period: Duration,
    duration: Duration,
}

impl Flame {
    /// Of the timed work among the samples. Ticks are arranged by phase.
    fn new(samples: &Samples) -> Result<Self> {
        let root = if samples.has_ticks { TICK } else { "kernel" };
        let mut stacks = BTreeMap::new();
        for (calls, count) in &samples.stacks {
            let Some(marker) = calls.iter().rposition(|call| call.is("in_profile")) else {
                continue;
            };
            let frames = match samples.has_ticks {
                true => stack::by_phase(&calls[marker + 1..]),
                false => stack::by_function(&calls[marker + 1..]),
            };
            if !frames.is_empty() {
                *stacks.entry(frames).or_default() += count;
            }
        }
        ensure!(
            !stacks.is_empty(),
            "the profiler took no sample of a {root}; give it more seconds or more monsters"
        );
        // The kernel's rate is not known, and samples are lost: all threads share one timer, and
        // pprof drops a sample that comes while it takes another.
        let taken: u64 = samples.stacks.values().sum();
        Ok(Self {
            root,
            stacks,
            period: samples.cpu_time.div_f64(taken as f64),
            duration: samples.duration,
        })
    }

    pub fn samples(&self) -> u64 {
        self.stacks.values().sum()
    }

    /// The samples that were taken in this phase.
    pub fn samples_in(&self, phase: &str) -> u64 {
        let stacks = self.stacks.iter();
        let within = stacks.filter(|(frames, _)| frames[0].name == phase);
        within.map(|(_, count)| count).sum()
    }

    /// Each function as `phase > function`, with the samples in its own code and those in all that
    /// it calls too. Those with most of their own come first.
    pub fn functions(&self) -> Vec<(String, [u64; 2])> {
        let mut counts = BTreeMap::<_, [u64; 2]>::new();
        for (frames, count) in &self.stacks {
            for (depth, frame) in frames.iter().enumerate() {
                let name = stack::in_phase(&frames[0].name, &frame.name);
                let [own, total] = counts.entry(name).or_default();
                *own += if depth + 1 == frames.len() { *count } else { 0 };
                *total += count;
            }
        }
        let mut functions = Vec::from_iter(counts);
        functions.sort_by_key(|(_, counts)| Reverse(*counts));
        functions
    }

    pub fn svg(&self, title: &str, subtitle: &str) -> Result<Vec<u8>> {
        self.draw(options(title, subtitle), |_, name| name.into())
    }

    /// `label` is given the names of a frame's phase and of the frame.
    fn draw(&self, mut options: Options, label: impl Fn(&str, &str) -> String) -> Result<Vec<u8>> {
        let lines = self.stacks.iter().map(|(frames, count)| {
            let label = |frame: &Frame| label(&frames[0].name, &frame.name);
            let labels: Vec<String> = frames.iter().map(label).collect();
            format!("{};{} {count}", self.root, labels.join(";"))
        });
        let (lines, mut svg): (Vec<String>, _) = (lines.collect(), Vec::new());
        flamegraph::from_lines(&mut options, lines.iter().map(String::as_str), &mut svg)?;
        Ok(svg)
    }
}

fn options<'a>(title: &str, subtitle: &str) -> Options<'a> {
    let mut options = Options::default();
    (options.title, options.subtitle) = (title.into(), Some(subtitle.into()));
    // A frame's colour then follows its name, from one graph to the next.
    options.deterministic = true;
    options.text_truncate_direction = TextTruncateDirection::Left;
    // Narrower than the default, so that more of each name fits.
    (options.font_type, options.font_size) = ("sans-serif".into(), 11);
    options
}
