//! Numbers and names as a page shows them.

use crate::measure::result::RunResult;
use crate::measure::stats::ratio;
use crate::measure::units::{decimals_for, grouped};

/// A measured amount, to about three digits.
pub fn amount(number: f64) -> String {
    match number {
        0.0 => "0".into(),
        100.0.. => grouped(number.round() as u64),
        _ => format!("{number:.*}", (decimals_for(number) - 1).max(1)),
    }
}

pub fn percent(part: f64, whole: f64) -> String {
    let percent = 100.0 * ratio(part, whole);
    format!("{percent:.*}%", usize::from(percent < 10.0))
}

/// What to call the times that these runs are judged by.
pub fn steady_or_raw(runs: &[&RunResult]) -> &'static str {
    match runs.iter().filter(|run| run.steady_ms.is_some()).count() {
        0 => "raw",
        steady if steady == runs.len() => "steady",
        _ => "steady or raw",
    }
}
