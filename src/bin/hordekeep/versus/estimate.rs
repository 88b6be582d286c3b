//! From the sides' timings to a ratio, its interval and a verdict.
//!
//! A tick is the same work in every round, so its times differ only by the machine's noise. Each
//! tick's extreme rounds are trimmed, and then the ticks are summed. A hiccup strikes one round and
//! goes, while a burst that the engine makes is in every round and counts in full.

use distrs::StudentsT;
use indexmap::IndexMap;
use serde::Serialize;

use super::protocol::Tick;
use crate::measure::stats::ratio;

/// One round in this many is trimmed from each end.
const TRIM_ONE_IN: usize = 5;
/// Keeps a ratio finite where a side takes no time.
const MOST_CONTRAST: f64 = 0.999_999;

/// The milliseconds of a and of b, by round and then by tick.
type Pairs = Vec<Vec<[f32; 2]>>;

#[derive(Default)]
pub struct Timings {
    tick: Pairs,
    /// Those that both sides have.
    phases: IndexMap<String, Pairs>,
    /// For each side, those that the other lacks.
    pub own_phases: [Vec<String>; 2],
}

impl Timings {
    /// Adds a round, in which both sides ran the ticks of every other round.
    pub fn add(&mut self, [a, b]: &[Vec<Tick>; 2]) {
        if self.tick.is_empty() {
            let names = |side: &Tick, other: &Tick, is_shared: bool| -> Vec<String> {
                let wanted = |name: &&String| other.phases.contains_key(*name) == is_shared;
                side.phases.keys().filter(wanted).cloned().collect()
            };
            let shared = names(&b[0], &a[0], true).into_iter();
            self.phases = shared.map(|name| (name, Pairs::new())).collect();
            self.own_phases = [names(&a[0], &b[0], false), names(&b[0], &a[0], false)];
        }
        let pairs = |time: &dyn Fn(&Tick) -> f64| {
            let pair = |(a, b)| [time(a) as f32, time(b) as f32];
            a.iter().zip(b).map(pair).collect()
        };
        self.tick.push(pairs(&|tick| tick.ms));
        for (name, rounds) in &mut self.phases {
            rounds.push(pairs(&|tick| tick.phases.get(name).copied().unwrap_or(0.0)));
        }
    }

    /// Of the tick, and of each phase.
    pub fn estimates(&self) -> (Estimate, IndexMap<String, Estimate>) {
        let phase = |(name, pairs): (&String, _)| (name.clone(), Estimate::of(pairs));
        (
            Estimate::of(&self.tick),
            self.phases.iter().map(phase).collect(),
        )
    }

    /// All of b's time over all of a's.
    pub fn raw_ratio(&self) -> f64 {
        let sum = |side: usize| {
            self.tick
                .iter()
                .flatten()
                .map(|pair| f64::from(pair[side]))
                .sum()
        };
        ratio(sum(1), sum(0))
    }
}

/// b's time over a's, with its 95% interval.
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

    /// It works on the contrast, (b - a) / (b + a), which treats the two sides alike. The interval
    /// is Tukey and McLaughlin's for a trimmed mean. Its samples are whole rounds, as the ticks of
    /// a round share two processes, and so their luck with memory and with the scheduler.
    fn of(rounds: &Pairs) -> Self {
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
        let margin = StudentsT::ppf(0.975, kept - 1.0) * (squares / (kept * (kept - 1.0))).sqrt();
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Faster,
    Slower,
    Same,
    Unsure,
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
    fn estimate(mut pair: impl FnMut(usize, usize) -> [f64; 2]) -> Estimate {
        let round = |round| {
            (0..60)
                .map(|tick| pair(round, tick).map(|ms| ms as f32))
                .collect()
        };
        Estimate::of(&(0..10).map(round).collect())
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
