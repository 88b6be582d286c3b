//! Numbers as the page writes them.

use hordekeep::internals::bench::Ratio;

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

/// A count of monsters, as the command line takes it.
pub fn short(monsters: u64) -> String {
    match monsters {
        1.. if monsters.is_multiple_of(1_000_000) => format!("{}M", monsters / 1_000_000),
        1.. if monsters.is_multiple_of(1_000) => format!("{}k", monsters / 1_000),
        _ => whole(monsters as f64),
    }
}

pub fn percent(share: f64, decimals: Option<usize>) -> String {
    format!("{:.*}%", decimals.unwrap_or(1), 100.0 * share)
}

/// A figure, as it is written, and its interval if it has one.
pub fn with_interval(figure: String, Ratio { low, high, .. }: Ratio) -> String {
    match low == high {
        true => figure,
        false => format!("{figure} ({}–{})", number(low), number(high)),
    }
}

/// The last three cells of a target's row: the target, the figure and the verdict.
pub fn judge(figure: Ratio, relation: &str, bound: f64) -> String {
    let Ratio { ratio, low, high } = figure;
    let is_met = match relation {
        "at least" => ratio >= bound,
        "at most" => ratio <= bound,
        _ => ratio < bound,
    };
    let verdict = if is_met { "met" } else { "**missed**" };
    let is_doubtful = low < bound && bound < high;
    let doubt = if is_doubtful {
        ", within the noise"
    } else {
        ""
    };
    // A figure that would read as equal to its bound gets more digits.
    let digits = match number(ratio) == number(bound) {
        true => format!("{ratio:.4}"),
        false => number(ratio),
    };
    let measured = with_interval(digits, figure);
    format!("{relation} {bound} | {measured} | {verdict}{doubt}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_miss_is_a_miss_and_reads_as_one() {
        let ratio = |ratio, low, high| Ratio { ratio, low, high };
        let verdicts = [
            judge(ratio(1.699, 1.699, 1.699), "at least", 1.7),
            judge(ratio(1.2, 1.2, 1.2), "at most", 1.3),
            judge(ratio(1.35, 1.25, 1.45), "at most", 1.3),
        ];
        let expected = [
            "at least 1.7 | 1.6990 | **missed**",
            "at most 1.3 | 1.20 | met",
            "at most 1.3 | 1.35 (1.25–1.45) | **missed**, within the noise",
        ];
        assert_eq!(verdicts, expected);
    }

    #[test]
    fn numbers_keep_three_digits_where_rounding_carries() {
        let written = [0.012_34, 9.996, 99.96, 1_002_003.4].map(number);
        assert_eq!(written, ["0.0123", "10.0", "100", "1,002,003"]);
    }
}
