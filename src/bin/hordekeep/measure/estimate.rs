//! The ratio of two times, the interval that noise leaves round it, and the verdict on it.
//! `versus` estimates a ratio from rounds in turns, and `compare` from two stored figures.

use distrs::StudentsT;
use serde::Serialize;

use super::stats::ratio;

/// One round in this many is trimmed from each end.
const TRIM_ONE_IN: usize = 5;
/// Keeps a ratio finite where a side takes no time.
const MOST_CONTRAST: f64 = 0.999_999;

/// The milliseconds of a and of b, by round and then by tick.
pub type Pairs = Vec<Vec<[f32; 2]>>;

/// b's time over a's, with its interval.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Estimate {
    pub ratio: f64,
    pub low: f64,
    pub high: f64,
    pub a_ms: f64,
    pub b_ms: f64,
}

impl Estimate {
    /// Whether the rounds differ so much that they set no upper bound.
    pub fn is_unbounded(&self) -> bool {
        self.high >= 1.0 / (1.0 - MOST_CONTRAST)
    }

    /// From each side's time and its noise. The two noises are added in quadrature.
    pub fn of_figures((a_ms, a_noise): (f64, f64), (b_ms, b_noise): (f64, f64)) -> Self {
        let noise = a_noise.hypot(b_noise);
        // Two times of zero are the same.
        let over_a = |ms| if ms == a_ms { 1.0 } else { ms / a_ms };
        let [low, ratio, high] = [b_ms - noise, b_ms, b_ms + noise].map(over_a);
        Self {
            ratio,
            low,
            high,
            a_ms,
            b_ms,
        }
    }

    /// From rounds of the same ticks. The interval is so wide that `comparisons` like it all hold
    /// their true ratios 19 times in 20.
    ///
    /// Each tick's extreme rounds are trimmed, and then the ticks are summed. So a hiccup of the
    /// machine goes, while a burst that the engine makes in every round counts in full. The sums
    /// give the contrast, (b - a) / (b + a), which treats the two sides alike, and the interval is
    /// Tukey and McLaughlin's for a trimmed mean. Its samples are whole rounds, as the ticks of
    /// a round share two processes, and so their luck with memory and with the scheduler.
    pub fn of_rounds(rounds: &Pairs, comparisons: usize) -> Self {
        let (gap, sum) = (
            Trimmed::of(rounds, |a, b| b - a),
            Trimmed::of(rounds, |a, b| b + a),
        );
        let contrast = ratio(gap.mean, sum.mean);
        let residuals = (gap.winsorized.iter().zip(&sum.winsorized))
            .map(|(round_gap, round_sum)| ratio(round_gap - contrast * round_sum, sum.mean));
        let mean = residuals.clone().sum::<f64>() / rounds.len() as f64;
        let squares: f64 = residuals.map(|residual| (residual - mean).powi(2)).sum();
        let kept = (rounds.len() - 2 * (rounds.len() / TRIM_ONE_IN)) as f64;
        let quantile = StudentsT::ppf(1.0 - 0.025 / comparisons as f64, kept - 1.0);
        let margin = quantile * (squares / (kept * (kept - 1.0))).sqrt();
        let [low, ratio, high] = [contrast - margin, contrast, contrast + margin]
            .map(|contrast| contrast.clamp(-MOST_CONTRAST, MOST_CONTRAST))
            .map(|contrast| (1.0 + contrast) / (1.0 - contrast));
        let a_ms = sum.mean / (1.0 + ratio);
        Self {
            ratio,
            low,
            high,
            a_ms,
            b_ms: a_ms * ratio,
        }
    }

    /// A change counts if it is beyond both the noise and the threshold, in percent. Swapping the
    /// sides swaps `Slower` and `Faster`.
    pub fn verdict(&self, threshold: f64) -> Verdict {
        let most = 1.0 + threshold / 100.0;
        let least = 1.0 / most;
        if self.low > 1.0 && self.ratio > most {
            Verdict::Slower
        } else if self.high < 1.0 && self.ratio < least {
            Verdict::Faster
        } else if self.low >= least && self.high <= most {
            Verdict::Same
        } else {
            Verdict::Unsure
        }
    }
}

/// Some figure of a pair of times, as a mean over the ticks.
struct Trimmed {
    /// Without each tick's extreme rounds.
    mean: f64,
    /// Of each round, with its extreme ticks brought in to the nearest time that was kept.
    winsorized: Vec<f64>,
}

impl Trimmed {
    fn of(rounds: &Pairs, figure: impl Fn(f64, f64) -> f64) -> Self {
        let (ticks, cut) = (rounds[0].len(), rounds.len() / TRIM_ONE_IN);
        let (mut mean, mut winsorized) = (0.0, vec![0.0; rounds.len()]);
        for tick in 0..ticks {
            let pairs = rounds.iter().map(|round| round[tick]);
            let values = pairs.map(|[a, b]| figure(a.into(), b.into()) / ticks as f64);
            let mut sorted: Vec<f64> = values.clone().collect();
            sorted.sort_unstable_by(f64::total_cmp);
            let kept = &sorted[cut..sorted.len() - cut];
            mean += kept.iter().sum::<f64>() / kept.len() as f64;
            for (sum, value) in winsorized.iter_mut().zip(values) {
                *sum += value.max(kept[0]).min(kept[kept.len() - 1]);
            }
        }
        Self { mean, winsorized }
    }
}

/// In the order in which one verdict stands for several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Slower,
    Faster,
    Unsure,
    Same,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Faster => "faster",
            Self::Slower => "slower",
            Self::Same => "same",
            Self::Unsure => "unsure",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ten rounds of 60 ticks, with the times that `pair` gives for a round and a tick.
    fn rounds(mut pair: impl FnMut(usize, usize) -> [f64; 2]) -> Pairs {
        let round = |round| {
            (0..60)
                .map(|tick| pair(round, tick).map(|ms| ms as f32))
                .collect()
        };
        (0..10).map(round).collect()
    }

    fn estimate(pair: impl FnMut(usize, usize) -> [f64; 2]) -> Estimate {
        Estimate::of_rounds(&rounds(pair), 1)
    }

    #[test]
    fn eight_untouched_phases_are_seldom_called_changed() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut is_changed = |_| {
            let luck = [(); 10].map(|()| [(); 2].map(|()| 1.0 + random.f64()));
            let verdict = Estimate::of_rounds(&rounds(|round, _| luck[round]), 8).verdict(3.0);
            verdict < Verdict::Unsure
        };
        let false_alarms = (0..300).filter(|_| (0..8).any(&mut is_changed)).count();
        assert!(false_alarms <= 30, "{false_alarms}");
    }

    #[test]
    fn a_burst_in_every_round_counts_and_a_hiccup_in_one_does_not() {
        let burst = estimate(|_, tick| [1.0, if tick == 7 { 31.0 } else { 1.0 }]);
        assert!(
            (burst.ratio - 1.5).abs() < 1e-9 && burst.low > 1.499,
            "{burst:?}"
        );
        assert!((burst.a_ms - 1.0).abs() + (burst.b_ms - 1.5).abs() < 1e-9);
        let hiccups = estimate(|round, tick| [1.0, if tick == round { 31.0 } else { 1.0 }]);
        assert_eq!((hiccups.low, hiccups.high), (1.0, 1.0));
    }

    #[test]
    fn the_interval_holds_the_truth_19_times_in_20_and_is_no_wider_than_that_needs() {
        let mut random = fastrand::Rng::with_seed(1);
        let trial = |_| {
            let layouts: [[f64; 2]; 10] =
                std::array::from_fn(|_| [(); 2].map(|()| 1.0 + 0.04 * random.f64()));
            estimate(|round, _| {
                let drift = 1.0 + 0.03 * round as f64;
                let [a, b] = layouts[round].map(|layout| {
                    let preempted = if random.u32(..50) == 0 { 3.0 } else { 1.0 };
                    layout * drift * preempted * (1.0 + 0.02 * random.f64())
                });
                [a, 1.05 * b]
            })
        };
        let trials: Vec<Estimate> = (0..1_000).map(trial).collect();
        let misses = trials
            .iter()
            .filter(|trial| !(trial.low..trial.high).contains(&1.05));
        let misses = misses.count();
        assert!((10..=60).contains(&misses), "{misses}");
    }

    #[test]
    fn a_phase_that_takes_no_time_still_has_numbers() {
        assert_eq!(estimate(|_, _| [0.0, 0.0]).ratio, 1.0);
        assert!(estimate(|_, _| [0.0, 1.0]).high.is_finite());
    }

    #[test]
    fn a_verdict_needs_both_the_interval_and_the_threshold() {
        use Verdict::*;
        for ([low, ratio, high], expected, swapped) in [
            ([1.02, 1.05, 1.08], Slower, Faster),
            ([0.99, 1.05, 1.11], Unsure, Unsure),
            ([1.01, 1.025, 1.04], Unsure, Unsure),
            ([1.01, 1.02, 1.029], Same, Same),
            ([0.98, 1.0, 1.02], Same, Same),
        ] {
            let verdict = |[low, ratio, high]: [f64; 3]| {
                Estimate {
                    ratio,
                    low,
                    high,
                    a_ms: 1.0,
                    b_ms: ratio,
                }
                .verdict(3.0)
            };
            assert_eq!(verdict([low, ratio, high]), expected, "{ratio}");
            assert_eq!(
                verdict([high, ratio, low].map(f64::recip)),
                swapped,
                "{ratio}"
            );
        }
    }
}
