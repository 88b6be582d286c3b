//! How the figures of two sides differ, for `compare` and `versus`.

use serde::Serialize;

use super::Table;
use crate::measure::estimate::{Estimate, Verdict};
use crate::measure::stats::ratio;

/// One figure. A side that lacks it has none, and only a figure whose noise is known has a verdict.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Row {
    old: Option<f64>,
    new: Option<f64>,
    percent: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    noise_percent: Option<f64>,
    /// The JSON of `compare` has two names for `same`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<&'static str>,
    #[serde(skip)]
    pub judged: Option<(Verdict, Estimate)>,
}

impl Row {
    pub fn new(old: Option<f64>, new: Option<f64>) -> Self {
        let both = old.zip(new).filter(|(old, _)| *old > 0.0);
        let percent = both.map(|(old, new)| 100.0 * (new - old) / old);
        Self {
            old,
            new,
            percent,
            ..Self::default()
        }
    }

    pub fn judged(estimate: Estimate, threshold: f64) -> Self {
        let (
            verdict,
            Estimate {
                a_ms,
                b_ms,
                low,
                high,
                ..
            },
        ) = (estimate.verdict(threshold), estimate);
        let name = match verdict {
            Verdict::Same if (low..=high).contains(&1.0) => "within_noise",
            Verdict::Same => "within_threshold",
            other => other.name(),
        };
        let toward_one = if b_ms > a_ms { low } else { high };
        Self {
            noise_percent: Some(100.0 * ratio((b_ms - toward_one * a_ms).abs(), a_ms)),
            verdict: Some(name),
            judged: Some((verdict, estimate)),
            ..Self::new(Some(a_ms), Some(b_ms))
        }
    }
}

/// Named rows. If the first is judged they are times, and otherwise counts.
pub fn table(unit: &str, [a, b]: [&str; 2], rows: impl Iterator<Item = (String, Row)>) -> Table {
    let (names, rows): (Vec<String>, Vec<Row>) = rows.unzip();
    let typical = rows[0].judged.map_or(100.0, |(_, it)| it.a_ms);
    let mut table = Table::default();
    table.column(unit, names);
    table.numbers(a, typical, rows.iter().map(|row| row.old));
    table.numbers(b, typical, rows.iter().map(|row| row.new));
    let change = |row: &Row| row.percent.map_or("-".into(), |it| format!("{it:+.1}%"));
    table.column("change", rows.iter().map(change));
    let mut judged = |heading: &str, cell: fn((Verdict, Estimate)) -> String| {
        let cells = rows.iter().map(|row| row.judged.map(cell));
        if rows[0].judged.is_some() {
            table.column(heading, cells.map(Option::unwrap_or_default));
        }
    };
    judged(&format!("{b} / {a}"), |(_, it)| format!("{:.3}", it.ratio));
    judged("interval", |(_, it)| match it.is_unbounded() {
        true => format!("{:.3} or more", it.low),
        false => format!("{:.3} to {:.3}", it.low.max(0.0), it.high),
    });
    judged("verdict", |(verdict, _)| verdict.name().into());
    table
}

/// The verdict on one figure of side `b` against side `a`, as a sentence.
pub fn conclusion([a, b]: [&str; 2], figure: &str, estimate: Estimate, threshold: f64) -> String {
    let Estimate {
        ratio, low, high, ..
    } = estimate;
    let [change, low, high] = [ratio, low.max(0.0), high].map(|ratio| 100.0 * (ratio - 1.0));
    let interval = match estimate.is_unbounded() {
        true => format!("at least {low:+.1}%"),
        false => format!("{low:+.1}% to {high:+.1}%"),
    };
    let answer = match estimate.verdict(threshold) {
        Verdict::Same => format!("{b} is the same as {a}, within {threshold}%"),
        Verdict::Unsure => format!("Unsure whether {b} is within {threshold}% of {a}"),
        verdict => format!("{b} is {} than {a}", verdict.name()),
    };
    format!("{answer}: its {figure} differs by {change:+.1}% ({interval}).")
}
