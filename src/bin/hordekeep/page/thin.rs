//! Any number of ticks, cut down to what a chart has room for.

/// The most points of a line, and so what bounds a page's size.
const MOST_COLUMNS: usize = 600;

/// Consecutive ticks, in columns of equal width but for the last.
#[derive(Clone, Copy)]
pub struct Columns {
    first_tick: u32,
    ticks: usize,
    /// The ticks in a column.
    pub width: usize,
}

impl Columns {
    pub fn new(first_tick: u32, ticks: usize) -> Self {
        Self {
            first_tick,
            ticks,
            width: ticks.div_ceil(MOST_COLUMNS).max(1),
        }
    }

    /// Each column's mean, given the value of each tick by its index.
    pub fn means(self, value: impl Fn(usize) -> f64) -> Vec<(f64, f64)> {
        self.points(|ticks| ticks.clone().map(&value).sum::<f64>() / ticks.len() as f64)
    }

    /// Each column's largest value, so that no spike is lost.
    pub fn peaks(self, value: impl Fn(usize) -> f64) -> Vec<(f64, f64)> {
        self.points(|ticks| ticks.map(&value).fold(0.0, f64::max))
    }

    fn points(self, sum_up: impl Fn(std::ops::Range<usize>) -> f64) -> Vec<(f64, f64)> {
        let starts = (0..self.ticks).step_by(self.width);
        let points = starts.map(|start| {
            let ticks = start..self.ticks.min(start + self.width);
            (f64::from(self.first_tick) + start as f64, sum_up(ticks))
        });
        let mut points: Vec<_> = points.collect();
        // A lone point would draw nothing.
        if let [(x, y)] = points[..] {
            points.push((x + 1.0, y));
        }
        points
    }
}

/// The outline of a histogram from 0 to `end`, in percent. The last bin also takes all above it.
pub fn histogram(values: impl ExactSizeIterator<Item = f64>, end: f64) -> Vec<(f64, f64)> {
    const BINS: usize = 80;
    let (width, share) = (end / BINS as f64, 100.0 / values.len() as f64);
    let mut bins = [0.0; BINS];
    for value in values {
        bins[((value / width) as usize).min(BINS - 1)] += share;
    }
    let tops = (0..).map(f64::from).zip(bins);
    tops.flat_map(|(bin, top)| [(bin * width, top), ((bin + 1.0) * width, top)])
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_million_ticks_are_thinned_and_keep_their_one_spike() {
        for spike in [0, 777_777, 1_000_002] {
            let columns = Columns::new(301, 1_000_003);
            let value = |tick| if tick == spike { 90.0 } else { 1.0 };
            let (peaks, means) = (columns.peaks(value), columns.means(value));
            assert!(peaks.len() <= MOST_COLUMNS);
            let high: Vec<_> = peaks.iter().filter(|point| point.1 > 1.0).collect();
            let start = (301 + spike / columns.width * columns.width) as f64;
            assert_eq!(high, [&(start, 90.0)]);
            assert!(means.iter().all(|point| (1.0..1.2).contains(&point.1)));
        }
    }

    #[test]
    fn a_histogram_counts_every_value_even_beyond_its_end() {
        let outline = histogram([0.5, 0.6, 40.5, 1e9].into_iter(), 80.0);
        let left_corners = outline.into_iter().step_by(2);
        let filled: Vec<_> = left_corners.filter(|point| point.1 > 0.0).collect();
        assert_eq!(filled, [(0.0, 50.0), (40.0, 25.0), (79.0, 25.0)]);
    }
}
