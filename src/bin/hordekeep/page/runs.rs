//! The page of `stress` and of `sweep`: several runs side by side.

use anyhow::Result;
use indexmap::IndexMap;

use super::chart::{Chart, Ink, Mark, Series};
use super::figure::{amount, steady_or_raw};
use super::html::{Bar, Headline, Page};
use super::run::{begin, finish, tick_by_tick};
use crate::measure::record::Recording;
use crate::measure::result::RunResult;
use crate::measure::sample::{OUTSIDE, phase_names, state_names};
use crate::measure::units::counted;
use crate::report::runs::{self as report, Run};

/// More lines than this cannot be told apart, and are left to the bars and the tables.
const MOST_LINES: usize = 12;

/// Charts the cost against each of the keys `axes`, and shows the `chosen` run tick by tick.
pub fn runs(
    command: &str,
    headline: &Headline,
    runs: &[Run],
    axes: &[&str],
    chosen: Option<(&Run, &Recording)>,
) -> Result<String> {
    let results: Vec<&RunResult> = report::results(runs).collect();
    let (count, budget) = (counted(runs.len() as u64, "run"), results[0].budget_ms);
    let subtitle = format!("{count} against a budget of {budget} ms");
    let mut page = begin(command, &subtitle, headline, &results);
    for key in axes {
        curves(&mut page, runs, key, steady_or_raw(&results))?;
    }
    page.table(&report::costs(runs));
    bars(&mut page, runs, steady_or_raw(&results));
    page.table(&report::phases(runs));
    page.table(&report::work(runs));
    if let Some((run, recording)) = chosen {
        page.part(&format!("Tick by tick: {}", run.label("")));
        tick_by_tick(&mut page, &run.result, recording)?;
    }
    Ok(finish(page, &results))
}

fn bars(page: &mut Page, runs: &[Run], kind_of_time: &str) {
    page.section(
        "The mean tick, by phase",
        &format!("In {kind_of_time} times."),
    );
    let times = runs.iter().map(|run| {
        let ms = run.result.steady_or_raw().mean;
        let mut parts: Vec<f64> = report::phase_means(&run.result).collect();
        // With the time in no phase, a bar is as long as the figure beside it says.
        parts.push((ms - parts.iter().sum::<f64>()).max(0.0));
        Bar(run.label(""), parts, format!("{} ms", amount(ms)))
    });
    let names = Vec::from_iter(phase_names().chain([OUTSIDE]));
    page.bars(&names, "ms", &Vec::from_iter(times));
    page.section("States", "The share of the monsters in each state.");
    let states = runs.iter().map(|run| {
        let shares = run.result.states.values().map(|share| 100.0 * share);
        Bar(run.label(""), shares.collect(), String::new())
    });
    page.bars(&Vec::from_iter(state_names()), "%", &Vec::from_iter(states));
}

/// The cost against one key, if its values are numbers, with a line for each setting of the others.
fn curves(page: &mut Page, runs: &[Run], key: &str, kind_of_time: &str) -> Result<()> {
    let mut lines: IndexMap<String, Vec<(f64, &RunResult)>> = IndexMap::new();
    for run in runs {
        let Some(x) = run.point[key].as_f64() else {
            return Ok(());
        };
        let line = lines.entry(run.label(key)).or_default();
        line.insert(line.partition_point(|point| point.0 < x), (x, &run.result));
    }
    if lines.len() == runs.len() || lines.len() > MOST_LINES {
        return Ok(());
    }
    let series = |what: &str, mark: Mark, y: fn(&RunResult) -> f64| -> Vec<Series> {
        let lines = lines.iter().enumerate().map(|(index, (name, line))| {
            let (name, ink) = ([name, what].join(", "), Ink::Series(index));
            let points = line.iter().map(|(x, run)| (*x, y(run)));
            Series::new(name.trim_matches([',', ' ']), ink, mark, points)
        });
        lines.collect()
    };
    page.section(
        &format!("Time per tick, against {key}"),
        &format!("In {kind_of_time} times."),
    );
    let mut times = series("p99", Mark::Dots, |run| run.steady_or_raw().p99);
    times.extend(series("p50", Mark::Dashes, |run| run.steady_or_raw().p50));
    let chart = spread_out(Chart::new(key, "ms a tick", times));
    page.chart(&chart.with_budget(runs[0].result.budget_ms))?;
    if key.ends_with("monsters") {
        let caption =
            "The mean tick over the monsters. A level line is a cost in proportion to the count.";
        page.section("What a monster costs", caption);
        let costs = series("", Mark::Dots, RunResult::steady_ns_per_monster);
        page.chart(&spread_out(Chart::new(key, "ns a monster", costs)))?;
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
