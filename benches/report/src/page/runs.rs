//! The page's absolute figures: steady times of whole runs on every core, with the raw ones beside.

use anyhow::Result;

use super::Page;
use crate::charts::{self, Bar, Panel};
use crate::figures::{count, number, percent, row, table, threads, whole};
use crate::records::Run;
use crate::results::Results;

const TIMES_HEADING: [&str; 9] = [
    "Ticks × repeats",
    "ns a monster",
    "p50, ms",
    "p99, ms",
    "Worst, ms",
    "Raw ns",
    "Raw p50",
    "Raw p99",
    "Peak, MB",
];

pub fn fill(page: &mut Page, results: &Results) -> Result<()> {
    headline(page, results)?;
    by_count(page, results)?;
    by_scenario(page, results)?;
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
    page.set("large_p99", number(large.steady_ms.p99));
    page.set("large_raw_p50", number(large.tick_ms.p50));
    page.set("large_raw_p99", number(large.tick_ms.p99));
    page.set("large_ns", number(large.ns_each(large.steady_ms.mean)));
    let chase = results.run("chase", results.standard(), cores)?;
    page.set("activity", activity(&[&edge, large, chase]));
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

fn times<'a>(runs: impl Iterator<Item = &'a Run>) -> String {
    let line = |run: &Run| {
        let (steady, raw) = (&run.steady_ms, &run.tick_ms);
        let figures = [
            run.ns_each(steady.mean),
            steady.p50,
            steady.p99,
            steady.max,
            run.ns_each(raw.mean),
            raw.p50,
            raw.p99,
            run.peak_rss_bytes as f64 / 1e6,
        ];
        let length = format!("{} × {}", run.ticks, run.repeats);
        let cells = labelled(&length, figures.map(number));
        labelled(&name(&run.scenario, run.monsters), cells)
    };
    let heading = labelled("", TIMES_HEADING.map(String::from));
    table(&heading, &runs.map(line).collect::<Vec<_>>())
}

fn by_count(page: &mut Page, results: &Results) -> Result<()> {
    page.set("counts", times(results.horde()));
    let line = |mean: fn(&Run) -> f64| {
        let point = |run: &Run| (run.monsters, run.ns_each(mean(run)));
        results.horde().map(point).collect()
    };
    let lines = [
        ("steady", line(|run| run.steady_ms.mean)),
        ("raw", line(|run| run.tick_ms.mean)),
    ];
    let title = format!("horde on {}: ns a monster a tick", threads(results.cores()));
    page.chart("counts", charts::lines(&title, &lines)?);
    Ok(())
}

fn by_scenario(page: &mut Page, results: &Results) -> Result<()> {
    let others = results
        .on_every_core()
        .filter(|run| run.scenario != "horde");
    page.set("scenarios", times(others));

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
        "By phase, on {}: ns a monster a tick",
        threads(results.cores())
    );
    page.chart("phases", charts::bars(&[Panel { title, bars }], &phases)?);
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
