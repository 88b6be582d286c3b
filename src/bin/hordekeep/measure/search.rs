//! The search for the largest count of monsters that fits a budget.

use super::units::round_count;

/// It ends when the answer is within this share of the edge, about as fine as timings repeat.
const PRECISION: f64 = 0.04;
/// In a hurry, within this share.
const HURRIED_PRECISION: f64 = 0.1;
/// A count that takes more budgets than this says too little about where the edge is.
const NEAR: f64 = 2.0;
/// After this many counts have failed, the cost is too unlike a line to aim by, and it bisects.
const MOST_MISSES: u32 = 5;

/// A count that has run, and the share of the budget that it took.
#[derive(Clone, Copy, Debug)]
struct Point {
    count: u32,
    share: f64,
}

/// Ramps up until a count fails, and then aims just below where the cost should meet the budget.
#[derive(Clone, Copy, Debug)]
pub struct Search {
    /// The largest count that has fitted.
    fits: Point,
    /// The smallest count that has not.
    fails: Option<Point>,
    misses: u32,
    /// Where the ramp goes next.
    ramp: u32,
    precision: f64,
}

impl Search {
    pub fn starting_at(count: u32) -> Self {
        Self {
            fits: Point {
                count: 0,
                share: 0.0,
            },
            fails: None,
            misses: 0,
            ramp: count.max(1),
            precision: PRECISION,
        }
    }

    /// The count to try next, which is at most `ceiling`, or `None` when the search is over.
    pub fn next(&self, ceiling: u32) -> Option<u32> {
        let count = match self.fails {
            None => self.ramp.min(ceiling),
            Some(fails) => self.between(fails)?,
        };
        (count > self.fits.count).then_some(count)
    }

    fn between(&self, fails: Point) -> Option<u32> {
        let fits = self.fits.count;
        let can_aim = fails.share < NEAR && self.misses < MOST_MISSES;
        let edge = if can_aim {
            self.edge(fails)
        } else {
            fails.count.into()
        };
        if f64::from(fits) >= edge * (1.0 - self.precision) {
            return None;
        }
        let count = match fits {
            _ if can_aim => (edge * (1.0 - 0.7 * self.precision)) as u32,
            0 => fails.count.div_ceil(8),
            _ => fits.midpoint(fails.count),
        };
        Some(round_count(count).max(fits + 1).min(fails.count - 1))
    }

    /// Where the cost meets the budget: by a power law through both counts or, if that is further,
    /// in proportion to the one that failed. A count stops being timed as soon as it fits, so its
    /// share may be too high.
    fn edge(&self, fails: Point) -> f64 {
        let (fits, count) = (self.fits, f64::from(fails.count));
        let way_back = fails.share.ln() / (fails.share / fits.share).ln();
        let by_both = count * (f64::from(fits.count) / count).powf(way_back);
        let by_one = count / fails.share;
        if fits.share > 0.0 {
            by_one.max(by_both)
        } else {
            by_one
        }
    }

    /// Learns from a run of `count` monsters that took this share of the budget.
    pub fn learn(&mut self, count: u32, share: f64) {
        if share > 1.0 {
            self.fails = Some(Point { count, share });
            self.misses += 1;
            return;
        }
        // Aiming a little past where a linear cost would meet the budget finds the edge sooner.
        let growth = (1.15 / share).clamp(1.15, 4.0);
        self.fits = Point { count, share };
        self.ramp = round_count((f64::from(count) * growth).ceil() as u32);
    }

    /// Settles for a rougher answer.
    pub fn hurry(&mut self) {
        self.precision = HURRIED_PRECISION;
    }

    /// Whether any count has been too many.
    pub fn found_the_edge(&self) -> bool {
        self.fails.is_some()
    }
}
