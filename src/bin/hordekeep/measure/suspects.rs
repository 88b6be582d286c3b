//! The ticks that keep a p99 over budget, and which of them to time again.

use std::collections::BTreeMap;

/// The first ticks of a fresh copy of a world are slow, so they belong to the stretch before.
pub const LEAD_TICKS: usize = 2;

pub struct Suspects {
    /// The times that are over budget in each stretch that has any.
    by_stretch: BTreeMap<usize, Vec<f32>>,
    /// How many ticks may be over budget while the p99 is not.
    allowed: usize,
}

impl Suspects {
    /// Among ticks that are cut into stretches of `length`.
    pub fn among(times: impl ExactSizeIterator<Item = f32>, budget_ms: f64, length: usize) -> Self {
        let allowed = times.len() / 100;
        let mut by_stretch: BTreeMap<usize, Vec<f32>> = BTreeMap::new();
        for (tick, time) in times
            .enumerate()
            .filter(|(_, time)| f64::from(*time) > budget_ms)
        {
            let stretch = tick.saturating_sub(LEAD_TICKS) / length;
            by_stretch.entry(stretch).or_default().push(time);
        }
        Self {
            by_stretch,
            allowed,
        }
    }

    pub fn are_in(&self, stretch: usize) -> bool {
        self.by_stretch.contains_key(&stretch)
    }

    /// The stretch to replay, given how often each has been, or None if the p99 fits. One that
    /// could settle the question alone comes first, and the others take turns.
    pub fn next(&self, replays: impl Fn(usize) -> u32) -> Option<usize> {
        if self.by_stretch.values().map(Vec::len).sum::<usize>() <= self.allowed {
            return None;
        }
        let stretches = || self.by_stretch.keys().copied();
        let decisive = stretches().find(|stretch| self.by_stretch[stretch].len() > self.allowed);
        decisive.or_else(|| stretches().min_by_key(|stretch| replays(*stretch)))
    }

    /// What the p99 is at least, if this stretch alone puts it over budget.
    pub fn p99_proven_by(&self, stretch: usize) -> Option<f64> {
        let mut times = self.by_stretch.get(&stretch)?.clone();
        times.sort_unstable_by(|a, b| b.total_cmp(a));
        times.get(self.allowed).copied().map(f64::from)
    }
}
