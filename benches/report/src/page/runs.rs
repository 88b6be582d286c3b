//! The page's absolute figures: steady times of whole runs on every core, with the raw ones beside.

use anyhow::Result;

use super::Page;
use crate::charts::{self, Bar};
use crate::figures::{count, number, percent, row, table, threads, whole};
use crate::records::Run;
use crate::results::Results;

const TIMES_HEADING: [&str; 10] = [
    "",
    "Ticks × repeats",
    "ns a monster",
    "p50",
    "p99",
    "Worst",
    "Raw p50",
    "Raw p99",
    "Peak MB",
    "Cost over `horde`'s, on one thread",
];

pub fn fill(page: &mut Page, results: &Results) -> Result<()> {
    headline(page, results)?;
    times(page, results)?;
    phases(page, results)?;
    projection(page, results)
}

pub fn name(scenario: &str, monsters: u64) -> String {
    format!("`{scenario}` {}", count(monsters))
}

fn headline(page: &mut Page, results: &Results) -> Result<()> {
    let (stress, edge, cores) = (&results.stress, results.stress.edge()?, results.cores());
    let ([answer], large) = (
        &stress.answers,
        results.run("horde", results.large(), cores)?,
    );
    page.set("most_monsters", whole(answer.max_monsters as f64));
    page.set("most_low", whole(answer.low as f64));
    page.set("most_high", whole(answer.high as f64));
    page.set("most_raw_p99", number(edge.tick_ms.p99));
    page.set("budget", stress.budget_ms);
    page.set("rate", whole(1e3 / stress.budget_ms));
    page.set("threads", threads(edge.threads));
    page.set("large", count(large.monsters));
    page.set("standard", count(results.standard()));
    page.set("large_p50", number(large.steady_ms.p50));
    let chase = results.run("chase", results.standard(), cores)?;
    let [siege, battle] =
        ["siege", "battle"].map(|name| results.run(name, results.standard(), cores));
    page.set(
        "activity",
        activity(&[&edge, large, chase, siege?, battle?]),
    );
    Ok(())
}

/// A column for each run: what its monsters were doing.
fn activity(runs: &[&Run]) -> String {
    let mut rows = Vec::new();
    let mut add = |name: &str, cell: &dyn Fn(&Run) -> String| {
        rows.push(labelled(name, runs.iter().map(|run| cell(run))));
    };
    add("Players", &|run| whole(run.players as f64));
    for state in runs[0].states.keys() {
        let share = |run: &Run| run.states.get(state).copied().unwrap_or(0.0);
        if runs.iter().any(|run| share(run) > 0.0) {
            add(&format!("In `{state}`"), &|run| percent(share(run)));
        }
    }
    for work in runs[0].per_tick.keys() {
        let amount = |run: &Run| whole(run.per_tick.get(work).copied().unwrap_or(0.0));
        add(&format!("`{work}` a tick"), &amount);
    }
    let names = runs.iter().map(|run| name(&run.scenario, run.monsters));
    table(&labelled("", names), &rows)
}

fn times(page: &mut Page, results: &Results) -> Result<()> {
    let mut rows = Vec::new();
    for run in results.on_every_core() {
        let (steady, raw) = (&run.steady_ms, &run.tick_ms);
        let figures = [
            run.ns_each(steady.mean),
            steady.p50,
            steady.p99,
            steady.max,
            raw.p50,
            raw.p99,
            run.peak_rss_bytes as f64 / 1e6,
        ];
        let length = format!("{} × {}", run.ticks, run.repeats);
        let mut row = row![name(&run.scenario, run.monsters), length];
        row.extend(figures.map(number));
        row.push(match run.scenario.as_str() {
            "horde" => String::new(),
            other => results.workloads.ratio(other, "horde")?.to_string(),
        });
        rows.push(row);
    }
    page.set("times", table(&TIMES_HEADING, &rows));
    let storm = results.run("pathstorm", results.standard(), results.cores())?;
    page.set("longest_wait", storm.path_wait_ticks.max);
    Ok(())
}

fn phases(page: &mut Page, results: &Results) -> Result<()> {
    let phases = results.runs[0].steady_phases.keys();
    let phases: Vec<&str> = phases.map(String::as_str).collect();
    let bar = |run: &Run| {
        let ms = |phase: &str| run.steady_phases.get(phase).map_or(0.0, |times| times.mean);
        Bar {
            label: format!("{} {}", run.scenario, count(run.monsters)),
            parts: phases.iter().map(|phase| run.ns_each(ms(phase))).collect(),
            is_grey: false,
            interval: None,
        }
    };
    let long = results
        .on_every_core()
        .filter(|run| run.monsters >= results.standard());
    let bars: Vec<Bar> = long.map(bar).collect();
    let line = |bar: &Bar| labelled(&bar.label, bar.parts.iter().map(|ns| format!("{ns:.1}")));
    let rows: Vec<_> = bars.iter().map(line).collect();
    page.set("phases", table(&[&[""], &phases[..]].concat(), &rows));
    let title = format!(
        "Nanoseconds a monster in each phase, on {}",
        threads(results.cores())
    );
    page.chart("phases", charts::bars(&title, &bars, &phases)?);
    Ok(())
}

fn projection(page: &mut Page, results: &Results) -> Result<()> {
    let large = results.run("horde", results.large(), results.cores())?;
    let line = |run: &Run| {
        let mut cells = row![
            name(&run.scenario, run.monsters),
            percent(run.serial_share()),
            percent(run.idle_share())
        ];
        cells.extend(run.projection.iter().map(|on| format!("{:.1}", on.speedup)));
        cells
    };
    let long = results
        .on_every_core()
        .filter(|run| run.monsters >= results.standard());
    let mut heading = row!["", "Serial work", "Workers idle"];
    heading.extend((large.projection.iter()).map(|on| format!("{} cores, projected", on.cores)));
    page.set(
        "projection",
        table(&heading, &long.map(line).collect::<Vec<_>>()),
    );
    Ok(())
}

fn labelled(label: &str, cells: impl IntoIterator<Item = String>) -> Vec<String> {
    [label.to_owned()].into_iter().chain(cells).collect()
}
