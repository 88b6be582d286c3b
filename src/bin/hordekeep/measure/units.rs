//! Numbers and names as people read them.

/// `1234567` as `1,234,567`.
pub fn grouped(number: impl Into<u64>) -> String {
    indicatif::HumanCount(number.into()).to_string()
}

/// `1 thread`, `2,000 monsters`.
pub fn counted(number: impl Into<u64>, noun: &str) -> String {
    let number = number.into();
    format!(
        "{} {noun}{}",
        grouped(number),
        if number == 1 { "" } else { "s" }
    )
}

/// Bytes in millions.
pub fn megabytes(bytes: u64) -> String {
    format!("{} MB", grouped((bytes as f64 / 1e6).round() as u64))
}

/// The decimals that show about four digits of this number, for a column of numbers like it.
pub fn decimals_for(number: f64) -> usize {
    (3.0 - number.log10().floor()).clamp(1.0, 5.0) as usize
}

/// A mean count: `27.3`, `68,124`.
pub fn mean_count(count: f64) -> String {
    if count < 100.0 {
        format!("{count:.1}")
    } else {
        grouped(count.round() as u64)
    }
}

/// A user's text with its control characters escaped, so that it cannot drive a terminal.
pub fn printable(text: &str) -> String {
    let escape = |letter: char| match letter.is_control() {
        true => letter.escape_debug().to_string(),
        false => letter.into(),
    };
    text.chars().map(escape).collect()
}

/// A scenario and its map file, if it has one, fit for a terminal.
pub fn title(scenario: &str, map_file: Option<&str>) -> String {
    match map_file {
        Some(file) => printable(&format!("{scenario} on {file}")),
        None => printable(scenario),
    }
}

/// `sight_rays` as `sight rays`.
pub fn words(name: &str) -> String {
    name.replace('_', " ")
}
