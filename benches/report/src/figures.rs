//! Statistics, and numbers and tables as the page writes them.

use std::fmt;

use anyhow::{Result, ensure};
use serde::Deserialize;

/// A ratio, and the interval that it lies in.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Ratio {
    #[serde(rename = "ratio")]
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Ratio {
    /// The median of the rounds' own ratios, with the sign test's 95% interval, which assumes nothing
    /// of the noise's shape. Fewer than six rounds cannot give one, and get their range.
    pub fn paired(times: &[f64], base: &[f64]) -> Result<Self> {
        ensure!(
            times.len() == base.len() && times.len() > 1,
            "a ratio needs several rounds, and the same ones on both sides"
        );
        let mut ratios: Vec<f64> = times.iter().zip(base).map(|(a, b)| a / b).collect();
        ratios.sort_by(f64::total_cmp);
        let outside = rounds_outside(ratios.len());
        Ok(Self {
            value: median(&ratios),
            low: ratios[outside],
            high: ratios[ratios.len() - 1 - outside],
        })
    }

    pub fn inverse(self) -> Self {
        Self {
            value: 1.0 / self.value,
            low: 1.0 / self.high,
            high: 1.0 / self.low,
        }
    }
}

/// A figure that has no interval.
impl From<f64> for Ratio {
    fn from(value: f64) -> Self {
        let (low, high) = (value, value);
        Self { value, low, high }
    }
}

/// A precision, as in `{:.4}`, applies to the value and not to its interval.
impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [value, low, high] = [self.value, self.low, self.high].map(number);
        let value = (f.precision()).map_or(value, |digits| format!("{:.digits$}", self.value));
        match self.low == self.high {
            true => write!(f, "{value}"),
            false => write!(f, "{value} ({low}–{high})"),
        }
    }
}

/// How many rounds the interval leaves out at each end: the most heads that so many tosses of a
/// coin come to, or stay under, at most one time in forty.
fn rounds_outside(rounds: usize) -> usize {
    let (mut chance, mut tail) = (0.5_f64.powi(rounds as i32), 0.0);
    let is_rare = |heads: &usize| {
        tail += chance;
        chance *= (rounds - heads) as f64 / (heads + 1) as f64;
        tail <= 0.025
    };
    (0..rounds).take_while(is_rare).last().unwrap_or(0)
}

/// Of at least one value.
pub fn median(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
}

/// The least and the greatest.
pub fn range(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let widen = |(least, most): (f64, f64), value| (least.min(value), most.max(value));
    values.into_iter().fold((f64::MAX, f64::MIN), widen)
}

/// To three significant digits, or whole if it has more.
pub fn number(value: f64) -> String {
    if value >= 99.95 || value == 0.0 {
        return whole(value);
    }
    let decimals = (2.0 - (value * 1.0005).log10().floor()) as usize;
    format!("{value:.decimals$}")
}

/// With commas between the thousands.
pub fn whole(value: f64) -> String {
    match value.round() as u64 {
        small @ ..1_000 => small.to_string(),
        large => format!("{},{:03}", whole((large / 1_000) as f64), large % 1_000),
    }
}

/// As the command line takes it.
pub fn count(monsters: u64) -> String {
    match monsters {
        1.. if monsters.is_multiple_of(1_000_000) => format!("{}M", monsters / 1_000_000),
        1.. if monsters.is_multiple_of(1_000) => format!("{}k", monsters / 1_000),
        _ => whole(monsters as f64),
    }
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

pub fn threads(count: u64) -> String {
    format!("{count} thread{}", if count == 1 { "" } else { "s" })
}

/// A Markdown table. A column whose cells all begin with a digit is set to the right.
pub fn table(heading: &[impl AsRef<str>], rows: &[Vec<String>]) -> String {
    let is_figure = |cell: &str| {
        cell.chars()
            .next()
            .is_none_or(|first| first.is_ascii_digit())
    };
    let rule = |column: usize| {
        if rows.iter().all(|row| is_figure(&row[column])) {
            "--:"
        } else {
            "---"
        }
    };
    let line = |cells: Vec<&str>| {
        let cells: Vec<String> = cells
            .iter()
            .map(|cell| cell.replace('|', "\\|").replace('<', "&lt;"))
            .collect();
        format!("| {} |", cells.join(" | "))
    };
    let mut lines = vec![
        line(heading.iter().map(AsRef::as_ref).collect()),
        line((0..heading.len()).map(rule).collect()),
    ];
    lines.extend(
        rows.iter()
            .map(|row| line(row.iter().map(String::as_str).collect())),
    );
    lines.join("\n")
}

/// A table's row, from anything that can be displayed.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub(crate) use row;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ratio_is_paired_so_a_slow_spell_and_one_hiccup_leave_it_alone() {
        let base = [1.0, 1.0, 1.0, 1.0, 5.0, 5.0, 5.0, 5.0, 1.0];
        let times = [1.9, 2.0, 2.0, 2.1, 10.0, 10.0, 9.0, 11.0, 30.0];
        let ratio = Ratio::paired(&times, &base).unwrap();
        assert_eq!(ratio.to_string(), "2.00 (1.90–2.20)");
        assert_eq!(ratio.inverse().to_string(), "0.500 (0.455–0.526)");
    }

    #[test]
    fn the_interval_has_the_ranks_of_the_sign_test() {
        let outside = [3, 6, 8, 9, 12, 21, 30].map(rounds_outside);
        assert_eq!(outside, [0, 0, 0, 1, 2, 5, 9]);
    }

    #[test]
    fn one_round_or_unequal_rounds_give_no_ratio() {
        assert!(Ratio::paired(&[2.0], &[1.0]).is_err());
        assert!(Ratio::paired(&[2.0, 2.0, 2.0], &[1.0, 1.0]).is_err());
    }

    #[test]
    fn numbers_keep_three_digits_where_rounding_carries() {
        let written = [0.012_34, 9.996, 99.96, 1_002_003.4].map(number);
        assert_eq!(written, ["0.0123", "10.0", "100", "1,002,003"]);
    }
}
