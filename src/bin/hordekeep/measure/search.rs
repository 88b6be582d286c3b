//! The search for the largest count of monsters that fits a budget.

/// It ends when the answer is known to within one part in this many, finer than timings repeat.
const PRECISION: u32 = 25;

/// Ramps up until a count fails, and then bisects.
#[derive(Clone, Copy, Debug)]
pub struct Search {
    /// The largest count that has fitted.
    fits: u32,
    /// The smallest count that has not.
    fails: Option<u32>,
    /// Where the ramp goes next.
    ramp: u32,
}

impl Search {
    pub fn starting_at(count: u32) -> Self {
        Self {
            fits: 0,
            fails: None,
            ramp: count.max(1),
        }
    }

    /// The count to try next, which is at most `ceiling`, or `None` when the search is over.
    pub fn next(&self, ceiling: u32) -> Option<u32> {
        let count = match self.fails {
            None => self.ramp.min(ceiling),
            Some(fails) if fails - self.fits <= self.fits / PRECISION => return None,
            Some(fails) if self.fits == 0 && fails > 1 => fails.div_ceil(8),
            Some(fails) => round(self.fits.midpoint(fails)),
        };
        (count > self.fits).then_some(count)
    }

    /// Learns from a run of `count` monsters that took this share of the budget.
    pub fn learn(&mut self, count: u32, share_of_budget: f64) {
        if share_of_budget > 1.0 {
            self.fails = Some(count);
            return;
        }
        // Aiming a little past where a linear cost would meet the budget leaves less to bisect.
        let growth = (1.15 / share_of_budget).clamp(1.15, 4.0);
        self.fits = count;
        self.ramp = round((f64::from(count) * growth).ceil() as u32);
    }

    /// Whether any count has been too many.
    pub fn found_the_edge(&self) -> bool {
        self.fails.is_some()
    }
}

/// Down to three significant digits.
fn round(count: u32) -> u32 {
    let unit = 10u32.pow(count.max(1).ilog10().saturating_sub(2));
    count / unit * unit
}
