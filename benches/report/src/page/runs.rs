//! The parts of the page that come from whole runs of the tool.

use anyhow::{Context, Result};

use super::Page;
use crate::charts::{self, Bar, Panel};
use crate::figures::{count, number, percent, row, table, threads, whole};
use crate::results::{Results, Run, Series};

pub fn fill(page: &mut Page, results: &Results) -> Result<()> {
    headline(page, results)?;
    by_count(page, results)?;
    by_scenario(page, results)?;
    method(page, results);
    Ok(())
}

fn headline(page: &mut Page, results: &Results) -> Result<()> {
    let (stress, cores) = (&results.stress, results.most_threads());
    let edge = stress
        .runs
        .iter()
        .rfind(|run| run.monsters == stress.max_monsters);
    let edge = Series(vec![
        edge.context("no count fitted; measure `stress` again")?
            .clone(),
    ]);
    let (large, standard) = (
        results.horde(results.large(), cores)?,
        results.horde(results.standard(), cores)?,
    );
    let (chase, settled) = (results.scenario("chase", cores)?, &results.settled[0]);
    page.set("most_monsters", whole(edge.monsters as f64));
    page.set("budget", stress.budget_ms);
    page.set("rate", whole(1e3 / stress.budget_ms));
    page.set("threads", threads(edge.threads));
    page.set("large", count(large.monsters));
    page.set("standard", count(standard.monsters));
    page.set(
        "large_p50",
        number(large.spread(|run| run.tick_ms.p50).median),
    );
    page.set(
        "large_p99",
        number(large.spread(|run| run.tick_ms.p99).median),
    );
    page.set("large_ns", number(large.ns().median));
    page.set(
        "chase_factor",
        format!("{:.2}", chase.ns().median / standard.ns().median),
    );
    page.set(
        "settled_factor",
        format!("{:.2}", settled.ns().median / standard.ns().median),
    );
    page.set("settled_ticks", whole(settled.warmup as f64));
    page.set(
        "headline",
        side_by_side(&[&edge, large, standard, settled, chase]),
    );

    let mut tried: Vec<&Run> = stress.runs.iter().collect();
    tried.sort_by_key(|run| run.monsters);
    let line = |run: &&Run| {
        let fits = if run.tick_ms.p99 <= stress.budget_ms {
            "yes"
        } else {
            "no"
        };
        row![
            whole(run.monsters as f64),
            number(run.tick_ms.p50),
            number(run.tick_ms.p99),
            fits
        ]
    };
    let rows: Vec<_> = tried.iter().map(line).collect();
    page.set(
        "stress",
        table(&["Monsters", "p50, ms", "p99, ms", "Fits"], &rows),
    );
    Ok(())
}

/// A column for each workload: its cost, and what its monsters were doing.
fn side_by_side(columns: &[&Series]) -> String {
    let mut rows = Vec::new();
    let mut add = |name: &str, cell: &dyn Fn(&Series) -> String| {
        let cells = columns.iter().map(|series| cell(series));
        rows.push([name.to_owned()].into_iter().chain(cells).collect());
    };
    add("Players", &|series| whole(series.players as f64));
    add("Warm-up ticks", &|series| whole(series.warmup as f64));
    add("Runs", &|series| series.0.len().to_string());
    add("Tick p50, ms", &|series| {
        series.spread(|run| run.tick_ms.p50).to_string()
    });
    add("Tick p99, ms", &|series| {
        series.spread(|run| run.tick_ms.p99).to_string()
    });
    add("ns a monster", &|series| series.ns().to_string());
    for state in columns[0].states.keys() {
        let share = |series: &Series| series.states.get(state).copied().unwrap_or(0.0);
        if columns.iter().any(|series| share(series) > 0.0) {
            add(&format!("In `{state}`"), &|series| percent(share(series)));
        }
    }
    for work in columns[0].per_tick.keys() {
        let amount = |series: &Series| whole(series.per_tick.get(work).copied().unwrap_or(0.0));
        add(&format!("`{work}` a tick"), &amount);
    }
    let names = columns
        .iter()
        .map(|series| format!("`{}` {}", series.scenario, count(series.monsters)));
    table(
        &[String::new()].into_iter().chain(names).collect::<Vec<_>>(),
        &rows,
    )
}

fn by_count(page: &mut Page, results: &Results) -> Result<()> {
    let (mut rows, mut lines) = (Vec::new(), indexmap::IndexMap::<_, Vec<_>>::new());
    for series in &results.horde {
        let alone = results.horde(series.monsters, 1)?.ns().median;
        rows.push(row![
            count(series.monsters),
            series.threads,
            series.0.len(),
            series.spread(|run| run.tick_ms.p50),
            series.spread(|run| run.tick_ms.p99),
            series.ns(),
            format!("{:.2}", alone / series.ns().median),
            number(series.spread(|run| run.setup_ms).median),
            number(series.spread(|run| run.peak_rss_bytes as f64 / 1e6).median),
        ]);
        lines
            .entry(threads(series.threads))
            .or_default()
            .push((series.monsters, series.ns()));
    }
    let heading = [
        "Monsters",
        "Threads",
        "Runs",
        "p50, ms",
        "p99, ms",
        "ns a monster",
        "Speed-up",
        "Set-up, ms",
        "Peak, MB",
    ];
    page.set("counts", table(&heading, &rows));
    page.chart(
        "counts",
        charts::lines("horde: ns a monster a tick", &Vec::from_iter(lines))?,
    );
    Ok(())
}

fn by_scenario(page: &mut Page, results: &Results) -> Result<()> {
    let line = |series: &Series| {
        row![
            format!("`{}`", series.scenario),
            series.threads,
            series.0.len(),
            series.spread(|run| run.tick_ms.p50),
            series.spread(|run| run.tick_ms.p99),
            series.spread(|run| run.tick_ms.max),
            series.ns(),
        ]
    };
    let heading = [
        "Scenario",
        "Threads",
        "Runs",
        "p50, ms",
        "p99, ms",
        "Worst, ms",
        "ns a monster",
    ];
    page.set(
        "scenarios",
        table(
            &heading,
            &results.scenarios.iter().map(line).collect::<Vec<_>>(),
        ),
    );

    let large = results.horde(results.large(), 1)?;
    let phases: Vec<&str> = large.phases.keys().map(String::as_str).collect();
    let bar = |series: &Series| {
        let ms = |run: &Run, phase: &str| run.phases.get(phase).map_or(0.0, |times| times.mean);
        let ns = |phase: &&str| {
            series.spread(|run| ms(run, phase)).median * 1e6 / series.monsters as f64
        };
        Bar {
            label: format!("{} {}", series.scenario, count(series.monsters)),
            parts: phases.iter().map(ns).collect(),
            is_grey: false,
        }
    };
    let alone = results
        .scenarios
        .iter()
        .filter(|series| series.threads == 1);
    let bars: Vec<Bar> = [large].into_iter().chain(alone).map(bar).collect();
    let line = |bar: &Bar| {
        [bar.label.clone()]
            .into_iter()
            .chain(bar.parts.iter().map(|ns| format!("{ns:.1}")))
            .collect()
    };
    page.set(
        "phases",
        table(
            &[&[""], &phases[..]].concat(),
            &bars.iter().map(line).collect::<Vec<_>>(),
        ),
    );
    let title = "By phase, on one thread: ns a monster a tick".into();
    page.chart("phases", charts::bars(&[Panel { title, bars }], &phases)?);
    Ok(())
}

fn method(page: &mut Page, results: &Results) {
    let Run {
        machine,
        build,
        simd,
        warmup,
        ticks,
        ..
    } = &*results.horde[0];
    let (cpu, cores, os, arch) = (&machine.cpu, machine.cores, &machine.os, &machine.arch);
    page.set(
        "machine",
        format!("{cpu}, {cores} cores, {os} on {arch}, SIMD `{simd}`"),
    );
    page.set(
        "build",
        format!("hordekeep {}, built by {}", build.version, build.compiler),
    );
    page.set("warmup", warmup);
    page.set("ticks", ticks);
    let origins = results.origins.iter();
    let rows: Vec<_> = origins
        .map(|(section, origin)| {
            row![
                format!("`{}`", section.name()),
                format!("`{}`", origin.revision),
                origin.seconds
            ]
        })
        .collect();
    page.set("origins", table(&["Section", "Commit", "Seconds"], &rows));
    let long_runs = results
        .horde
        .iter()
        .chain(&results.scenarios)
        .filter(|series| series.monsters >= results.standard());
    let widest = long_runs
        .map(Series::ns)
        .map(|ns| (ns.most - ns.least) / ns.median);
    page.set("widest_spread", percent(widest.fold(0.0, f64::max)));
}
