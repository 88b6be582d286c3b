//! Statistics, and numbers and tables as the page writes them.

use std::fmt;

/// The median of some measurements, and their range.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spread {
    pub median: f64,
    pub least: f64,
    pub most: f64,
    pub count: usize,
}

impl Spread {
    pub fn of(values: impl Iterator<Item = f64>) -> Self {
        let mut sorted: Vec<f64> = values.collect();
        sorted.sort_by(f64::total_cmp);
        let (count, Some(&least), Some(&most)) = (sorted.len(), sorted.first(), sorted.last())
        else {
            return Self::default();
        };
        let median = sorted[(count - 1) / 2].midpoint(sorted[count / 2]);
        Self {
            median,
            least,
            most,
            count,
        }
    }

    pub fn times(self, factor: f64) -> Self {
        let [median, least, most] =
            [self.median, self.least, self.most].map(|value| value * factor);
        Self {
            median,
            least,
            most,
            ..self
        }
    }
}

impl fmt::Display for Spread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [median, least, most] = [self.median, self.least, self.most].map(number);
        match self.count {
            ..=1 => write!(f, "{median}"),
            _ => write!(f, "{median} ({least}–{most})"),
        }
    }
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
    fn a_spread_is_the_median_and_the_range() {
        assert_eq!(
            Spread::of([9.0, 1.0, 2.0].into_iter()).to_string(),
            "2.00 (1.00–9.00)"
        );
        assert_eq!(Spread::of([4.0, 1.0, 2.0, 30.0].into_iter()).median, 3.0);
        assert_eq!(Spread::of([7.0].into_iter()).to_string(), "7.00");
    }

    #[test]
    fn numbers_keep_three_digits_where_rounding_carries() {
        let written = [0.012_34, 9.996, 99.96, 1_002_003.4].map(number);
        assert_eq!(written, ["0.0123", "10.0", "100", "1,002,003"]);
    }
}
