//! Several runs side by side, for `stress` and `sweep`.

use anyhow::Result;
use indexmap::IndexMap;

use super::chart::{Chart, Ink, Mark, Series};
use super::figure::{amount, steady_or_raw};
use super::html::{Bar, Page};
use crate::measure::result::RunResult;
use crate::measure::sample::OUTSIDE;
use crate::measure::units::{megabytes, words};

/// A run, under what sets it apart from the others.
pub type Labelled<'a> = (String, &'a RunResult);

pub fn phases(page: &mut Page, runs: &[Labelled]) {
    let Some((_, first)) = runs.first() else {
        return;
    };
    let is_steady = runs.iter().all(|(_, run)| run.steady_ms.is_some());
    let caption = format!(
        "Each run's {} mean tick.",
        if is_steady { "steady" } else { "raw" }
    );
    page.section("The mean tick, by phase", &caption);
    let names = first.phases.keys().map(String::as_str);
    let names: Vec<&str> = names.chain([OUTSIDE]).collect();
    let bars = runs.iter().map(|(label, run)| {
        let (mut parts, ms): (Vec<f64>, f64) = if is_steady {
            let parts = run.steady_phases.values().map(|phase| phase.mean);
            (parts.collect(), run.steady_or_raw().mean)
        } else {
            (
                run.phases.values().map(|phase| phase.mean).collect(),
                run.tick_ms.mean,
            )
        };
        // With the time in no phase, a bar is as long as the figure beside it says.
        parts.push((ms - parts.iter().sum::<f64>()).max(0.0));
        let (label, figure) = (label.clone(), format!("{} ms", amount(ms)));
        Bar {
            label,
            parts,
            figure,
        }
    });
    page.bars(&names, "ms", &bars.collect::<Vec<_>>());
}

pub fn workload(page: &mut Page, runs: &[Labelled]) {
    let Some((_, first)) = runs.first() else {
        return;
    };
    page.section(
        "Workload",
        "The share of the monsters in each state, and the mean work of a tick.",
    );
    let names: Vec<&str> = first.states.keys().map(String::as_str).collect();
    let bars = runs.iter().map(|(label, run)| Bar {
        label: label.clone(),
        parts: run.states.values().map(|share| 100.0 * share).collect(),
        figure: String::new(),
    });
    page.bars(&names, "%", &bars.collect::<Vec<_>>());
    let counters = first.per_tick.keys().map(|name| words(name));
    let heads: Vec<String> = ["run".into()].into_iter().chain(counters).collect();
    let rows = runs.iter().map(|(label, run)| {
        let counts = run.per_tick.values().map(|count| amount(*count));
        [label.clone()].into_iter().chain(counts).collect()
    });
    page.table(&heads, rows);
}

/// A row for each run, led by these columns.
pub fn table<'a>(
    page: &mut Page,
    heads: &[&str],
    rows: impl Iterator<Item = (Vec<String>, &'a RunResult)>,
    budget_ms: f64,
) {
    let figures = [
        "fits",
        "steady p50 ms",
        "steady p99 ms",
        "raw p50 ms",
        "raw p99 ms",
        "raw max ms",
        "raw ns a monster",
        "memory",
        "hash",
    ];
    let rows = rows.map(|(mut row, run)| {
        let fits = if run.steady_or_raw().p99 <= budget_ms {
            "yes"
        } else {
            "no"
        };
        row.push(format!("{fits}{}", if run.unreliable { " *" } else { "" }));
        let steady = run.steady_ms.map(|ms| [ms.p50, ms.p99].map(amount));
        row.extend(steady.unwrap_or(["–".into(), "–".into()]));
        let raw = run.tick_ms;
        row.extend([raw.p50, raw.p99, raw.max, run.ns_per_monster].map(amount));
        row.extend([megabytes(run.peak_rss_bytes), run.hash.clone()]);
        row
    });
    let caption = format!(
        "A run fits if its p99 is within {budget_ms} ms. Steady times are each tick's least over \
         its repeats, and raw times keep the machine's noise. A star marks an unreliable run."
    );
    page.section("Every run", &caption);
    page.table(&[heads, &figures].concat(), rows);
}

/// Charts of the cost against `x_unit`, with a line for each name.
pub fn curves(
    page: &mut Page,
    x_unit: &str,
    mut lines: IndexMap<String, Vec<(f64, &RunResult)>>,
    budget_ms: f64,
) -> Result<()> {
    for line in lines.values_mut() {
        line.sort_by(|a, b| a.0.total_cmp(&b.0));
    }
    let series = |what: &str, mark: Mark, y: fn(&RunResult) -> f64| -> Vec<Series> {
        let lines = lines.iter().enumerate().map(|(index, (name, line))| {
            let name = [name, what].join(", ");
            let points = line.iter().map(|(x, run)| (*x, y(run)));
            Series::new(
                name.trim_matches([',', ' ']),
                Ink::Series(index),
                mark,
                points,
            )
        });
        lines.collect()
    };
    let runs: Vec<&RunResult> = lines.values().flatten().map(|(_, run)| *run).collect();
    let caption = format!("In {} times.", steady_or_raw(&runs));
    page.section(&format!("Time per tick, against {x_unit}"), &caption);
    let mut times = series("p99", Mark::Dots, |run| run.steady_or_raw().p99);
    times.extend(series("p50", Mark::Dashes, |run| run.steady_or_raw().p50));
    page.chart(&spread_out(Chart::new(x_unit, "ms a tick", times)).with_budget(budget_ms))?;
    let is_count_varied = |line: &Vec<(f64, &RunResult)>| {
        line.iter()
            .any(|(_, run)| run.monsters != line[0].1.monsters)
    };
    if lines.values().any(is_count_varied) {
        let caption = format!(
            "The {} mean tick over the monsters. A level line is a cost in proportion to the count.",
            steady_or_raw(&runs)
        );
        page.section("What a monster costs", &caption);
        let costs = series("", Mark::Dots, RunResult::steady_ns_per_monster);
        page.chart(&spread_out(Chart::new(x_unit, "ns a monster", costs)))?;
    }
    Ok(())
}

/// Values that span orders of magnitude would crowd at the left of a linear axis.
fn spread_out(mut chart: Chart) -> Chart {
    let (least, most) = chart.x_range;
    chart.is_x_logarithmic = least > 0.0 && most >= 20.0 * least;
    if chart.is_x_logarithmic {
        chart.x_unit += " (logarithmic)";
    }
    chart
}
