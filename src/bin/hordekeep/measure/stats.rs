//! What a series of timings comes to.

use serde::{Deserialize, Serialize};

/// The timings of a tick or a phase, in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub mean: f64,
    pub p50: f64,
    pub p99: f64,
    pub max: f64,
    /// The range of the repeats' means or, in a single run, the ticks' standard deviation.
    pub mean_noise: f64,
    /// The range of the repeats' medians or, in a single run, the ticks' interquartile range.
    pub p50_noise: f64,
}

impl Summary {
    /// Sums up `repeats` runs of equal length, laid end to end. No ticks give zeros.
    pub fn of(times: &[f32], repeats: usize) -> Self {
        if times.is_empty() {
            return Self::default();
        }
        let mut summary = Self::of_one_run(times);
        if repeats > 1 {
            let runs = times.chunks(times.len() / repeats).map(Self::of_one_run);
            let runs: Vec<Self> = runs.collect();
            summary.mean_noise = range(runs.iter().map(|run| run.mean));
            summary.p50_noise = range(runs.iter().map(|run| run.p50));
        }
        summary
    }

    fn of_one_run(times: &[f32]) -> Self {
        let mut sorted = times.to_vec();
        sorted.sort_unstable_by(f32::total_cmp);
        let percentile = |percent| percentile(&sorted, percent);
        let values = || sorted.iter().copied().map(f64::from);
        let mean = values().sum::<f64>() / sorted.len() as f64;
        let squares: f64 = values().map(|time| (time - mean).powi(2)).sum();
        Self {
            mean,
            p50: percentile(50),
            p99: percentile(99),
            max: percentile(100),
            mean_noise: (squares / sorted.len() as f64).sqrt(),
            p50_noise: percentile(75) - percentile(25),
        }
    }
}

/// The figures of ticks that their repeats have cleared of the machine's noise, in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Steady {
    pub mean: f64,
    pub p50: f64,
    pub p99: f64,
    pub max: f64,
}

impl From<Summary> for Steady {
    fn from(times: Summary) -> Self {
        Self {
            mean: times.mean,
            p50: times.p50,
            p99: times.p99,
            max: times.max,
        }
    }
}

/// By nearest rank, so that it is a value that occurred. No values give 0.
pub fn percentile(sorted: &[f32], percent: usize) -> f64 {
    let rank = (sorted.len() * percent).div_ceil(100);
    rank.checked_sub(1)
        .map_or(0.0, |index| sorted[index].into())
}

pub fn median(values: impl Iterator<Item = f32>) -> f64 {
    let mut sorted: Vec<f32> = values.collect();
    sorted.sort_unstable_by(f32::total_cmp);
    percentile(&sorted, 50)
}

fn range(values: impl Iterator<Item = f64> + Clone) -> f64 {
    values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)
}

/// `part / whole`, or 0 where there is no whole: JSON has no NaN.
pub fn ratio(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}
