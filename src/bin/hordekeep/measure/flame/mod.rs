//! Flamegraphs of the running process. The benchmarks include this module, so it uses no other
//! part of the tool.

pub mod diff;
pub mod protobuf;
pub mod sampler;
mod schema;
pub mod stack;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Result, ensure};
use pprof::flamegraph::{self, Options, TextTruncateDirection};

use self::sampler::Samples;
use self::stack::{Call, Frame};

/// The root of a graph of ticks.
pub const TICK: &str = "tick";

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
    /// `arrange` gives the frames of each stack, or `None` to leave it out.
    pub fn new(
        root: &'static str,
        samples: &Samples,
        arrange: impl Fn(&[Call]) -> Option<Vec<Frame>>,
    ) -> Result<Self> {
        let mut stacks = BTreeMap::new();
        for (calls, count) in &samples.stacks {
            if let Some(frames) = arrange(calls) {
                *stacks.entry(frames).or_default() += count;
            }
        }
        ensure!(
            !stacks.is_empty(),
            "the profiler took no sample of a {root}; give it more seconds or more monsters"
        );
        Ok(Self {
            root,
            stacks,
            period: samples.period(),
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
