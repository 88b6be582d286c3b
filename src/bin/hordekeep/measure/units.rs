//! Numbers as people read them.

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
