//! What a series of timings comes to.

use serde::{Deserialize, Serialize};

/// The timings of a tick or a phase, in milliseconds. `docs/comparing.md` defines the noise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub mean: f64,
    pub p50: f64,
    pub p99: f64,
    pub max: f64,
    // The steady times of older files have no noise.
    #[serde(default)]
    pub mean_noise: f64,
    #[serde(default)]
    pub p50_noise: f64,
    #[serde(default)]
    pub p99_noise: f64,
}

impl Summary {
    /// The names of [`figures`](Self::figures).
    pub const FIGURES: [&str; 4] = ["mean", "p50", "p99", "max"];

    pub fn figures(&self) -> [f64; 4] {
        [self.mean, self.p50, self.p99, self.max]
    }

    /// Sums up one run. Its noise is the spread between its ticks, and no ticks give zeros.
    pub fn of(times: &[f32]) -> Self {
        let [p25, p50, p75, p99, max] = percentiles(times, [25, 50, 75, 99, 100]);
        let values = || times.iter().copied().map(f64::from);
        let mean = ratio(values().sum(), times.len() as f64);
        let squares = values().map(|time| (time - mean).powi(2)).sum();
        Self {
            mean,
            p50,
            p99,
            max,
            mean_noise: ratio(squares, times.len() as f64).sqrt(),
            p50_noise: p75 - p25,
            p99_noise: max - p99,
        }
    }

    /// Takes as its noise the range of each figure over several series of the same ticks.
    pub fn with_noise_between(self, series: &[Self]) -> Self {
        let range = |figure: fn(&Self) -> f64| {
            let values = || series.iter().map(figure);
            values().fold(f64::MIN, f64::max) - values().fold(f64::MAX, f64::min)
        };
        Self {
            mean_noise: range(|times| times.mean),
            p50_noise: range(|times| times.p50),
            p99_noise: range(|times| times.p99),
            ..self
        }
    }
}

/// By nearest rank, so that each is a value that occurred. No values give zeros.
pub fn percentiles<const N: usize>(values: &[f32], percents: [usize; N]) -> [f64; N] {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f32::total_cmp);
    percents.map(|percent| {
        let index = (sorted.len() * percent).div_ceil(100).checked_sub(1);
        index.map_or(0.0, |index| sorted[index].into())
    })
}

/// `part / whole`, or 0 where there is no whole: JSON has no NaN.
pub fn ratio(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}
