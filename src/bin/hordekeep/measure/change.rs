//! How two results differ: in what they ran, in how they ran it, and in time.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Serialize;

use super::result::RunResult;
use super::stats::{Summary, ratio};
use super::units::printable;

/// One timing, before and after.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub old: f64,
    pub new: f64,
    /// The two results' noise together, in milliseconds.
    noise: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Slower,
    Faster,
    WithinNoise,
    WithinThreshold,
}

impl Change {
    pub fn of_mean(old: &Summary, new: &Summary) -> Self {
        let noise = old.mean_noise.hypot(new.mean_noise);
        let (old, new) = (old.mean, new.mean);
        Self { old, new, noise }
    }

    pub fn of_median(old: &Summary, new: &Summary) -> Self {
        let noise = old.p50_noise.hypot(new.p50_noise);
        let (old, new) = (old.p50, new.p50);
        Self { old, new, noise }
    }

    pub fn noise_percent(&self) -> f64 {
        100.0 * ratio(self.noise, self.old)
    }

    /// A change counts only if it is beyond both the noise and the threshold, in percent.
    pub fn verdict(&self, threshold: f64) -> Verdict {
        let size = (self.new - self.old).abs();
        if size <= self.noise {
            Verdict::WithinNoise
        } else if size <= self.old * threshold / 100.0 {
            Verdict::WithinThreshold
        } else if self.new > self.old {
            Verdict::Slower
        } else {
            Verdict::Faster
        }
    }
}

type Facts = BTreeMap<String, String>;

/// A fact that has another value in the new result. One that is unset has none.
#[derive(Serialize)]
pub struct Difference {
    key: String,
    old: Option<String>,
    new: Option<String>,
}

/// Each key that has another value, as `key: old against new`.
pub fn differences(old: &Facts, new: &Facts) -> Vec<String> {
    let all = differing(old, new);
    all.iter().map(Difference::to_string).collect()
}

pub fn differing(old: &Facts, new: &Facts) -> Vec<Difference> {
    let keys: BTreeSet<&String> = old.keys().chain(new.keys()).collect();
    let pairs = keys.into_iter().map(|key| Difference {
        key: key.clone(),
        old: old.get(key).cloned(),
        new: new.get(key).cloned(),
    });
    pairs.filter(|pair| pair.old != pair.new).collect()
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [old, new] = [&self.old, &self.new].map(|value| value.as_deref().unwrap_or("unset"));
        let short = [old, new].map(rounded);
        let [old, new] = if short[0] == short[1] {
            [old, new].map(String::from)
        } else {
            short
        };
        let text = format!("{}: {old} against {new}", self.key);
        f.write_str(&printable(&text))
    }
}

/// A fraction to about seven digits, and anything else as it is.
fn rounded(value: &str) -> String {
    let fraction = value.parse::<f32>().ok().filter(|_| value.contains('.'));
    fraction.map_or(value.into(), |fraction| format!("{fraction:?}"))
}

/// What must be equal for two results to be comparable. The scenario's name need not be.
pub fn workload(run: &RunResult) -> Facts {
    let map = &run.map;
    let facts = [
        ("seed", run.seed.to_string()),
        ("monsters", run.monsters.to_string()),
        ("players", run.players.to_string()),
        ("ticks", run.ticks.to_string()),
        ("ticks before the timed ones", run.first_tick.to_string()),
        ("map size", format!("{} x {}", map.width, map.height)),
    ];
    let mut all = run.workload.clone();
    all.extend(facts.map(|(key, value)| (key.into(), value)));
    all
}

/// What may differ, and explain a change.
pub fn circumstances(run: &RunResult) -> Facts {
    let (machine, build) = (&run.machine, &run.build);
    let computer = format!(
        "{} ({} cores, {} {})",
        machine.cpu, machine.cores, machine.os, machine.arch
    );
    let facts = [
        ("engines", run.engine.clone()),
        ("SIMD paths", run.simd.clone()),
        ("thread counts", run.threads.to_string()),
        ("machines", computer),
        ("versions", build.version.clone()),
        ("compilers", build.compiler.clone()),
        (
            "builds",
            if build.debug { "debug" } else { "release" }.into(),
        ),
        ("scenario names", run.scenario.clone()),
    ];
    facts
        .map(|(key, value)| (format!("the {key} differ"), value))
        .into()
}
