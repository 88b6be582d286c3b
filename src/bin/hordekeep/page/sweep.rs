//! The page of `sweep`.

use anyhow::Result;
use indexmap::{IndexMap, IndexSet};

use super::about;
use super::figure::amount;
use super::html::{Page, Tone};
use super::runs::{self, Labelled};
use crate::measure::result::RunResult;
use crate::measure::stats::ratio;
use crate::measure::units::counted;

/// More lines than this cannot be told apart, and are left to the bars and the table.
const MOST_LINES: usize = 12;

pub struct Point<'a> {
    /// One for each varied key. A key whose values all parse as numbers can be an axis.
    pub values: Vec<String>,
    pub result: &'a RunResult,
}

/// The page of a sweep over these keys.
pub fn sweep(keys: &[&str], points: &[Point], budget_ms: f64) -> Result<String> {
    let results: Vec<&RunResult> = points.iter().map(|point| point.result).collect();
    let labelled: Vec<Labelled> = (points.iter())
        .map(|point| (label(keys, point, None), point.result))
        .collect();
    let name = results.first().map_or("No run".into(), |run| run.title());
    let count = counted(points.len() as u64, "point");
    let mut page = Page::new("sweep", &name, &format!("{count} over {}", keys.join(", ")));
    verdict(&mut page, &labelled, budget_ms);
    about::warnings(&mut page, &results);
    for axis in 0..keys.len() {
        curves(&mut page, keys, points, axis, budget_ms)?;
    }
    runs::phases(&mut page, &labelled);
    let rows = points
        .iter()
        .map(|point| (point.values.clone(), point.result));
    runs::table(&mut page, keys, rows, budget_ms);
    runs::workload(&mut page, &labelled);
    about::section(&mut page, &results);
    Ok(page.finish())
}

/// `monsters=1000, threads=2`, but for the key that is left out.
fn label(keys: &[&str], point: &Point, left_out: Option<usize>) -> String {
    let pairs = keys.iter().zip(&point.values).enumerate();
    let pairs = pairs.filter(|(index, _)| Some(*index) != left_out);
    let pairs: Vec<String> = pairs
        .map(|(_, (key, value))| format!("{key}={value}"))
        .collect();
    pairs.join(", ")
}

fn verdict(page: &mut Page, points: &[Labelled], budget_ms: f64) {
    let mean = |point: &Labelled| point.1.steady_or_raw().mean;
    let by_mean = |a: &&Labelled, b: &&Labelled| mean(a).total_cmp(&mean(b));
    let (Some(least), Some(most)) = (points.iter().min_by(by_mean), points.iter().max_by(by_mean))
    else {
        return page.verdict(Tone::Bad, "No point was finished", "");
    };
    let fitting = points
        .iter()
        .filter(|(_, run)| run.steady_or_raw().p99 <= budget_ms);
    let fits = format!(
        "Within {budget_ms} ms at p99: {} of {}.",
        fitting.count(),
        counted(points.len() as u64, "point")
    );
    let (low, high) = (amount(mean(least)), amount(mean(most)));
    if points.len() == 1 {
        return page.verdict(Tone::Plain, &format!("A mean tick takes {low} ms"), &fits);
    }
    let detail = format!(
        "Quickest is {}. Slowest is {}, at {:.2} times that. {fits}",
        least.0,
        most.0,
        ratio(mean(most), mean(least))
    );
    let answer = format!("A mean tick takes from {low} to {high} ms");
    page.verdict(Tone::Plain, &answer, &detail);
}

/// The cost against one key, if that is a number, with a line for each setting of the others.
fn curves(
    page: &mut Page,
    keys: &[&str],
    points: &[Point],
    axis: usize,
    budget_ms: f64,
) -> Result<()> {
    let mut lines: IndexMap<String, Vec<(f64, &RunResult)>> = IndexMap::new();
    for point in points {
        let Some(x) = point.values[axis]
            .parse()
            .ok()
            .filter(|x: &f64| x.is_finite())
        else {
            return Ok(());
        };
        let line = lines.entry(label(keys, point, Some(axis))).or_default();
        line.push((x, point.result));
    }
    let values: IndexSet<&String> = points.iter().map(|point| &point.values[axis]).collect();
    if values.len() < 2 || lines.len() > MOST_LINES {
        return Ok(());
    }
    runs::curves(page, keys[axis], lines, budget_ms)
}
