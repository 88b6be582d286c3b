//! The tables that say where a run's time went, and what would shorten it.

use super::figure::{amount, percent};
use super::html::Page;
use crate::measure::result::RunResult;
use crate::measure::sample::OUTSIDE;
use crate::measure::stats::Steady;
use crate::measure::units::{counted, grouped, words};
use crate::measure::worst::Outlier;

pub fn phases(page: &mut Page, run: &RunResult) {
    page.section("Phases", "In milliseconds a tick.");
    let mut heads = vec!["", "share", "raw mean", "raw p50", "raw p99", "raw max"];
    if run.steady_ms.is_some() {
        heads.extend(["steady mean", "steady p50", "steady p99", "steady max"]);
    }
    let row = |name: &str, raw: Steady, steady: Option<&Steady>| {
        let lead = [name.into(), percent(raw.mean, run.tick_ms.mean)];
        let both = [&raw].into_iter().chain(steady);
        let times = both.flat_map(|ms| [ms.mean, ms.p50, ms.p99, ms.max]);
        lead.into_iter().chain(times.map(amount)).collect()
    };
    let mut rows = vec![row(
        "whole tick",
        run.tick_ms.into(),
        run.steady_ms.as_ref(),
    )];
    for (name, raw) in &run.phases {
        rows.push(row(name, (*raw).into(), run.steady_phases.get(name)));
    }
    rows.push(row(OUTSIDE, run.outside_ms.into(), None));
    page.table(&heads, rows);
}

pub fn worst_ticks(page: &mut Page, run: &RunResult) {
    page.section(
        "Worst ticks",
        "Each with the phase and the counter that stood out, against their medians.",
    );
    let against = |outlier: &Outlier, unit: &str| {
        let show = if unit.is_empty() {
            |count| grouped(count as u64)
        } else {
            amount
        };
        let (value, median) = (show(outlier.value), show(outlier.median));
        format!("{}: {value}{unit} against {median}", words(&outlier.name))
    };
    let rows = run.worst_ticks.iter().map(|worst| {
        let counter = worst.counter.as_ref();
        vec![
            worst.tick.to_string(),
            amount(worst.ms),
            against(&worst.phase, " ms"),
            counter.map_or("the usual work".into(), |counter| against(counter, "")),
        ]
    });
    let ms = if run.steady_ms.is_some() {
        "steady ms"
    } else {
        "raw ms"
    };
    page.table(&["tick", ms, "phase", "counter"], rows);
}

pub fn kinds(page: &mut Page, run: &RunResult) {
    let Some(work) = run.by_kind.as_ref().filter(|work| !work.kinds.is_empty()) else {
        return;
    };
    let ticks = counted(work.ticks, "tick");
    let caption =
        format!("Each kind's share of the crowd and of the work, in {ticks} after the timed ones.");
    page.section("Work by kind", &caption);
    let kinds = || work.kinds.values();
    let total = |name: &String| {
        kinds()
            .filter_map(|kind| kind.per_tick.get(name))
            .sum::<f64>()
    };
    let counters: Vec<&String> = run
        .per_tick
        .keys()
        .filter(|name| total(name) > 0.0)
        .collect();
    let monsters: u64 = kinds().map(|kind| kind.monsters).sum();
    let rows = work.kinds.iter().map(|(name, kind)| {
        let lead = [name.clone(), percent(kind.monsters as f64, monsters as f64)];
        let shares = counters
            .iter()
            .map(|name| percent(kind.per_tick[*name], total(name)));
        lead.into_iter().chain(shares).collect()
    });
    let names = ["kind", "monsters"]
        .into_iter()
        .chain(counters.iter().map(|name| name.as_str()));
    page.table(&names.map(words).collect::<Vec<_>>(), rows);
}

pub fn threads(page: &mut Page, run: &RunResult) {
    page.section(
        "Use of threads",
        "In raw milliseconds a tick. More threads cannot shorten serial time. \
         Busy and idle time are summed over the workers.",
    );
    let rows = run.parallelism.iter().map(|(name, phase)| {
        let figures = [phase.serial_ms, phase.busy_ms, phase.idle_ms].map(amount);
        [name.clone()].into_iter().chain(figures).collect()
    });
    page.table(&["phase", "serial", "busy", "idle"], rows);
    page.section(
        "Projection to more cores",
        "Computed by Amdahl's law from the table above, and not measured: the best to hope for.",
    );
    let rows = run.projection.iter().map(|on| {
        vec![
            on.cores.to_string(),
            amount(on.tick_ms),
            format!("{:.1} times", on.speedup),
        ]
    });
    page.table(
        &["cores", "projected mean ms", "speed-up over one core"],
        rows,
    );
}
