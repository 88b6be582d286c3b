//! Where the figures come from, and how far they can be trusted.

use anyhow::Result;
use indexmap::{IndexMap, IndexSet};

use super::Page;
use super::runs::name;
use crate::figures::{number, percent, range, row, table, whole};
use crate::records::{Machine, Run, Stress};
use crate::results::Results;

pub fn fill(page: &mut Page, results: &Results) -> Result<()> {
    setting(page, results);
    origins(page, results);
    conditions(page, results)?;
    repeatability(page, &results.repeatability);
    Ok(())
}

fn setting(page: &mut Page, results: &Results) {
    let Run {
        build,
        simd,
        warmup,
        ..
    } = &results.runs[0];
    let Machine {
        cpu,
        cores,
        os,
        arch,
    } = &results.runs[0].machine;
    page.set(
        "machine",
        format!("a {cores}-core {cpu} ({arch}, {os}), using `{simd}`"),
    );
    page.set(
        "build",
        format!(
            "hordekeep {}, compiled by {}",
            build.version, build.compiler
        ),
    );
    page.set("warmup", warmup);
}

/// The sections are named only where their commits differ.
fn origins(page: &mut Page, results: &Results) {
    let mut commits: IndexMap<&str, Vec<String>> = IndexMap::new();
    for (section, origin) in &results.origins {
        let sections = commits.entry(&origin.revision).or_default();
        sections.push(format!("`{}`", section.name()));
    }
    let describe = |(commit, sections): (&&str, &Vec<String>)| match commits.len() {
        1 => format!("commit `{commit}`"),
        _ => format!("commit `{commit}` ({})", sections.join(", ")),
    };
    let described: Vec<_> = commits.iter().map(describe).collect();
    page.set("commits", described.join(" and "));
    let seconds = results.origins.iter().map(|(_, origin)| origin.seconds);
    page.set("minutes", seconds.sum::<u64>().div_ceil(60));
}

fn conditions(page: &mut Page, results: &Results) -> Result<()> {
    let edge = results.stress.edge()?;
    let runs = || results.runs.iter().chain([&edge]);
    let (least, most) = range(runs().map(|run| run.calibration_us.p50));
    page.set(
        "calibration",
        format!("{} to {}", number(least), number(most)),
    );
    let shared = results.runs.iter().filter(|run| run.unreliable);
    let shared: IndexSet<_> = shared
        .map(|run| name(&run.scenario, run.monsters))
        .collect();
    let mut shared = Vec::from_iter(shared);
    if results.stress.answers[0].unreliable {
        shared.insert(0, "the headline count".into());
    }
    let warning = format!(
        " Other programs took the CPU during some runs, so these are **unreliable**: {}.",
        shared.join(", ")
    );
    page.set("unreliable", if shared.is_empty() { "" } else { &warning });
    Ok(())
}

fn repeatability(page: &mut Page, runs: &[Stress]) {
    let line = |Stress {
                    answers: [answer], ..
                }: &Stress| {
        let remark = match (answer.unreliable, answer.speed_moved) {
            (true, _) => "unreliable",
            (_, true) => "the machine's speed moved",
            _ => "",
        };
        row![
            whole(answer.max_monsters as f64),
            format!("{}–{}", whole(answer.low as f64), whole(answer.high as f64)),
            number(answer.calibration_us.p50),
            remark
        ]
    };
    let rows: Vec<_> = runs.iter().map(line).collect();
    let heading = ["Monsters", "Its range", "Calibration loop, µs", "Warning"];
    page.set("stress_runs", table(&heading, &rows));
    let (least, most) = range(runs.iter().map(|run| run.answers[0].max_monsters as f64));
    page.set("stress_spread", percent(most / least - 1.0));
    page.set("stress_budget", runs[0].budget_ms);
}
