//! The search for the largest count of monsters that fits a budget.

/// The search ends within this share of the limit, which is about as finely as timings repeat.
const PRECISION: f64 = 0.04;
const HURRIED_PRECISION: f64 = 0.1;
/// A count that takes more budgets than this says too little about where the limit is.
pub const FAR_LOAD: f64 = 2.0;
/// After this many counts have failed, the cost is too unlike a line to aim by.
const MOST_MISSES: usize = 4;

/// The count to try next, or `None` when the search is over.
///
/// `tried` holds each count so far, with the share of the budget that it took. The search ramps up,
/// and aims just below where a line through the two nearest counts meets the budget.
pub fn next(tried: &[(u32, f64)], ceiling: u32, is_hurried: bool) -> Option<u32> {
    let precision = if is_hurried {
        HURRIED_PRECISION
    } else {
        PRECISION
    };
    // Each count that fits is larger than the last, and each that fails is smaller.
    let (mut fitted, failed): (Vec<_>, Vec<_>) = (tried.iter())
        .map(|&(count, load)| (f64::from(count), load))
        .partition(|(_, load)| *load <= 1.0);
    let (fits, load) = fitted.pop().unwrap_or((0.0, 0.0));
    let limit_by = |(other, its_load): (f64, f64)| {
        let slope = ((its_load - load) / (other - fits)).max(f64::MIN_POSITIVE);
        fits + (1.0 - load) / slope
    };
    let aim = |limit: f64| (limit, limit * (1.0 - precision / 2.0));
    let (limit, count) = match failed.last() {
        Some(&fails) if fails.1 < FAR_LOAD && failed.len() < MOST_MISSES => aim(limit_by(fails)),
        Some(&(fails, _)) if fits == 0.0 => (fails, fails / 8.0),
        Some(&(fails, _)) => (fails, fits.midpoint(fails)),
        None => {
            let (limit, count) = aim(fitted.pop().map_or(f64::INFINITY, limit_by));
            (limit, count.min(fits * (1.15 / load).min(4.0)))
        }
    };
    let most = failed.last().map_or(ceiling, |fails| fails.0 as u32 - 1);
    let count = round_count(count as u32).max(fits as u32 + 1).min(most);
    (fits < limit * (1.0 - precision) && f64::from(count) > fits).then_some(count)
}

/// Down to three significant digits.
pub fn round_count(count: u32) -> u32 {
    let unit = 10u32.pow(count.max(1).ilog10().saturating_sub(2));
    count / unit * unit
}

#[cfg(test)]
mod tests {
    /// The largest count that fitted, and how many were tried.
    fn search(load: impl Fn(f64) -> f64, ceiling: u32) -> (u32, usize) {
        let (mut tried, mut next) = (Vec::new(), Some(ceiling.min(1_000)));
        while let Some(count) = next {
            assert!(
                count <= ceiling && tried.iter().all(|(old, _)| *old != count),
                "{tried:?}"
            );
            tried.push((count, load(count.into())));
            next = super::next(&tried, ceiling, false);
        }
        let fitting = tried.iter().filter(|(_, load)| *load <= 1.0);
        (
            fitting.map(|(count, _)| *count).max().unwrap_or(0),
            tried.len(),
        )
    }

    #[test]
    fn the_search_finds_any_limit_in_few_runs() {
        for limit in (0..150).map(|step| 1.11f64.powi(step).floor()) {
            for power in [0.5, 1.0, 2.0] {
                let (best, runs) = search(|count| (count / limit).powf(power), 8_000_000);
                let is_near = (0.95 * limit..=limit).contains(&best.into());
                assert!(
                    is_near && runs <= 15,
                    "{best} in {runs} runs for {limit}, {power}"
                );
            }
        }
    }

    #[test]
    fn the_search_ends_at_its_ceiling_or_at_one_monster() {
        assert_eq!(search(|_| 0.1, 12_345).0, 12_345);
        assert_eq!(search(|_| 0.1, 7), (7, 1));
        assert_eq!(search(|_| 2.0, 12_345), (0, 4));
    }

    #[test]
    fn the_search_is_not_misled_by_a_cliff_or_a_plateau() {
        for (below, above) in [(0.9, 50.0), (0.98, 3.0), (0.1, 1.1)] {
            let load = |count| if count <= 5_000.0 { below } else { above };
            let (best, runs) = search(load, 8_000_000);
            assert!(
                (4_400..=5_000).contains(&best) && runs <= 25,
                "{best} in {runs} runs"
            );
        }
    }
}
