//! A fixed piece of work, timed between ticks, that shows how fast the machine itself is.

use std::hint::black_box;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::stats::{percentiles, ratio};

/// Readings are this far apart, so that they take a thousandth of the time.
const INTERVAL: Duration = Duration::from_millis(250);
/// Two speeds that are further apart than this count as different.
pub const TOLERANCE: f64 = 1.1;

/// The times of the calibration loop during one measurement, in microseconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    pub p10: f64,
    pub p50: f64,
    pub p90: f64,
}

impl Calibration {
    pub fn of(readings: &[f32]) -> Option<Self> {
        let [p10, p50, p90] = percentiles(readings, [10, 50, 90]);
        (!readings.is_empty()).then_some(Self { p10, p50, p90 })
    }

    /// From the quickest of several measurements to the slowest.
    pub fn span(each: impl IntoIterator<Item = Self>) -> Option<Self> {
        each.into_iter().reduce(|one, other| Self {
            p10: one.p10.min(other.p10),
            p50: one.p50.midpoint(other.p50),
            p90: one.p90.max(other.p90),
        })
    }

    /// A sentence that says so, if the machine's speed moved during the measurement.
    pub fn drift(&self) -> Option<String> {
        let Self { p10, p90, .. } = *self;
        (p90 > p10 * TOLERANCE).then(|| {
            format!(
                "The machine's own speed moved by {:.0}%: a fixed loop took from {p10:.1} to {p90:.1} µs.",
                100.0 * ratio(p90 - p10, p10)
            )
        })
    }
}

/// Gathers readings while ticks are being timed.
#[derive(Default)]
pub struct Calibrator {
    pub readings: Vec<f32>,
    last: Option<Instant>,
}

impl Calibrator {
    /// Takes a reading if one is due.
    pub fn poll(&mut self) {
        if self.last.is_none_or(|last| last.elapsed() >= INTERVAL) {
            // The least of three is unlikely to hold an interrupt or a preemption.
            let least = time_loop().min(time_loop()).min(time_loop());
            self.readings.push(least.as_secs_f32() * 1e6);
            self.last = Some(Instant::now());
        }
    }
}

/// Independent chains of arithmetic and loads fill the core as the kernels do, so the loop feels
/// a busy sibling hyperthread as well as the clock. If it changes, old results cannot be compared.
#[inline(never)]
fn time_loop() -> Duration {
    let table: [u64; 256] = black_box(std::array::from_fn(|index| (index as u64).pow(7)));
    let mut chains: [u64; 8] = black_box([1, 2, 3, 4, 5, 6, 7, 8]);
    let start = Instant::now();
    for round in 0..black_box(16_384) {
        for chain in &mut chains {
            *chain = (chain.rotate_left(7) ^ round).wrapping_add(table[*chain as usize % 256]);
        }
    }
    black_box(chains);
    start.elapsed()
}
