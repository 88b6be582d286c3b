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

/// A round number on an axis: `0.25`, `600`, `20k`, `1.5m`.
pub fn short(number: f64) -> String {
    let (scaled, suffix) = match number.abs() {
        1e6.. => (number / 1e6, "m"),
        1e4.. => (number / 1e3, "k"),
        _ => (number, ""),
    };
    let digits = format!("{scaled:.6}");
    format!(
        "{}{suffix}",
        digits.trim_end_matches('0').trim_end_matches('.')
    )
}

/// What to call the times that these runs are judged by.
pub fn steady_or_raw(runs: &[&RunResult]) -> &'static str {
    match runs.iter().filter(|run| run.steady_ms.is_some()).count() {
        0 => "raw",
        steady if steady == runs.len() => "steady",
        _ => "steady or raw",
    }
}
