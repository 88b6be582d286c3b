//! Reads the values of options.

use std::ops::RangeInclusive;

use glam::UVec2;
use hordekeep::Scenario;

use crate::limits;

pub fn thread_count() -> impl Fn(&str) -> Result<u32, String> + Clone {
    count(1..=limits::THREADS)
}

/// A parser of counts such as `10k`.
pub fn count(range: RangeInclusive<u32>) -> impl Fn(&str) -> Result<u32, String> + Clone {
    move |text| {
        let (low, high) = (range.start(), range.end());
        let count = Scenario::parse_count(text).and_then(|count| u32::try_from(count).ok());
        let count = count.filter(|count| range.contains(count));
        count.ok_or_else(|| {
            format!("must be a whole number from {low} to {high} (k is a thousand, m a million)")
        })
    }
}

/// A parser of decimal numbers.
pub fn number(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let (low, high) = (range.start(), range.end());
        let number = text
            .trim()
            .parse()
            .ok()
            .filter(|number| range.contains(number));
        number.ok_or_else(|| format!("must be a number from {low} to {high}"))
    }
}

/// A parser of the time that a tick may take.
pub fn budget(text: &str) -> Result<f64, &'static str> {
    let budget = number(f64::MIN_POSITIVE..=f64::MAX)(text);
    budget.map_err(|_| "must be a number of milliseconds above 0")
}

/// A parser of percentages, with or without their sign.
pub fn percent(text: &str) -> Result<f64, String> {
    number(0.0..=1e6)(text.trim_end_matches('%'))
}

/// A parser of sizes in pixels, such as `800x600`.
pub fn size(least: u32) -> impl Fn(&str) -> Result<UVec2, String> + Clone {
    move |text| {
        let side = |side: &str| side.parse().ok().filter(|side| *side >= least);
        let sides = text.split_once('x').and_then(|(x, y)| side(x).zip(side(y)));
        let advice = format!("must be two numbers of at least {least} pixels, such as 800x600");
        check_size(sides.ok_or(advice)?.into())
    }
}

pub fn check_size(size: UVec2) -> Result<UVec2, String> {
    let (side, pixels) = (limits::PICTURE_SIDE, limits::PICTURE_PIXELS);
    if size.max_element() > side || size.as_u64vec2().element_product() > pixels {
        let UVec2 { x, y } = size;
        return Err(format!(
            "{x} x {y} pixels is past the limit of {side} a side and {pixels} in all"
        ));
    }
    Ok(size)
}

pub fn setting(text: &str) -> Result<(String, String), &'static str> {
    let pair = text
        .split_once('=')
        .map(|(key, value)| (key.trim().into(), value.into()));
    pair.ok_or("must be KEY=VALUE, such as kind.skeleton.sight=20")
}

/// A parser of `NAME=PARTS`. Gives the scenario key of that terrain's tiles, its name and the parts.
pub fn terrain(text: &str) -> Result<[String; 3], &'static str> {
    let (name, parts) = text.split_once('=').unwrap_or_default();
    let name = name.trim();
    if name.is_empty() || parts.is_empty() || name.contains(['.', '[', ']']) {
        return Err("must be NAME=PARTS, such as mud=m, with no dot or bracket in the name");
    }
    Ok([format!("terrain.{name}.tiles"), name.into(), parts.into()])
}

/// The error in arguments that the user did not type as a command, and so without its usage.
pub fn cause(error: clap::Error) -> anyhow::Error {
    let text = error.to_string();
    let cause = text.split("\n\n").next().unwrap_or_default();
    anyhow::anyhow!("{}", cause.trim_start_matches("error: "))
}
