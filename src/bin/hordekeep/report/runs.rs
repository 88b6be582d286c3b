//! The runs of `stress` or `sweep`, side by side. Every function takes at least one run.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Table, csv_line, run};
use crate::measure::result::RunResult;
use crate::measure::stats::{Summary, ratio};
use crate::measure::units::{mean_count, megabytes, words};

/// A result, with the settings that set it apart from the others.
#[derive(Clone, Serialize)]
pub struct Run {
    pub point: IndexMap<String, Value>,
    #[serde(flatten)]
    pub result: RunResult,
}

impl Run {
    /// Such as `monsters=1000, threads=2`, but for the key that is left out.
    pub fn label(&self, left_out: &str) -> String {
        let pairs = self.point.iter().filter(|(key, _)| *key != left_out);
        let pairs = pairs.map(|(key, value)| format!("{key}={}", plain(value)));
        pairs.collect::<Vec<_>>().join(", ")
    }
}

pub fn results(runs: &[Run]) -> impl Iterator<Item = &RunResult> + Clone {
    runs.iter().map(|run| &run.result)
}

/// What the runs were, and where. What is varied has a column instead.
pub fn heading(runs: &[Run]) -> String {
    let mut facts = run::shared_facts(results(runs));
    facts.retain(|(name, _)| ["scenario", "ticks", "engine", "machine"].contains(name));
    run::listed(facts)
}

/// Text without its quotes, and anything else as JSON.
fn plain(value: &Value) -> String {
    (value.as_str()).map_or_else(|| value.to_string(), String::from)
}

/// A table that starts with a column for each key of the points.
fn keyed(runs: &[Run], title: &'static str, caption: impl Into<String>) -> Table {
    let mut table = Table::new(title, caption);
    for key in runs[0].point.keys() {
        table.column(key, runs.iter().map(|run| plain(&run.point[key])));
    }
    table
}

pub fn costs(runs: &[Run]) -> Table {
    let budget = runs[0].result.budget_ms;
    let mut caption = format!("Ticks are in ms, and a run fits if its p99 is within {budget}.");
    let is_steady = results(runs).any(|run| run.steady_ms.is_some());
    if is_steady {
        caption += " Raw is every timing.\nSteady is each tick's least over its repeats, and decides the other columns.";
    }
    let mut table = keyed(runs, "Every run", caption);
    let mut times = |heading, ms: fn(&RunResult) -> Option<f64>| {
        table.numbers(heading, 1.0, results(runs).map(ms));
    };
    times("raw mean", |run| Some(run.tick_ms.mean));
    times("raw p99", |run| Some(run.tick_ms.p99));
    if is_steady {
        times("steady mean", |run| run.steady_ms.map(|ms| ms.mean));
        times("steady p99", |run| run.steady_ms.map(|ms| ms.p99));
    } else {
        times("raw max", |run| Some(run.tick_ms.max));
    }
    table.numbers(
        "ns each",
        100.0,
        results(runs).map(RunResult::steady_ns_per_monster),
    );
    table.column("repeats", results(runs).map(|run| run.repeats));
    table.column(
        "peak memory",
        results(runs).map(|run| megabytes(run.peak_rss_bytes)),
    );
    table.column(
        "fits",
        results(runs).map(|run| if run.fits() { "yes" } else { "no" }),
    );
    table.column(
        "",
        results(runs).map(|run| if run.unreliable { "unreliable" } else { "" }),
    );
    table
}

/// The mean of each phase: steady, or raw where there were no repeats.
pub fn phase_means(run: &RunResult) -> impl Iterator<Item = f64> {
    (run.phases.iter()).map(|(name, raw)| run.steady_phases.get(name).unwrap_or(raw).mean)
}

pub fn phases(runs: &[Run]) -> Table {
    let caption =
        "Mean ms, steady if there were repeats. The ratio is of the tick to the first run's.";
    let mut table = keyed(runs, "Phases", caption);
    let means = || results(runs).map(|run| run.steady_or_raw().mean);
    let first = runs[0].result.steady_or_raw().mean;
    table.column(
        "ratio",
        means().map(|mean| format!("{:.2}", ratio(mean, first))),
    );
    for (index, name) in runs[0].result.phases.keys().enumerate() {
        let means = results(runs).map(|run| phase_means(run).nth(index));
        table.numbers(name, first, means);
    }
    table.column("hash", results(runs).map(|run| &run.hash));
    table
}

pub fn work(runs: &[Run]) -> Table {
    let mut table = keyed(runs, "Work", "The mean counts of a tick.");
    for name in runs[0].result.per_tick.keys() {
        table.column(
            words(name),
            results(runs).map(|run| mean_count(run.per_tick[name])),
        );
    }
    table
}

pub fn csv(runs: &[Run]) -> String {
    let (mut table, first) = (keyed(runs, "", ""), &runs[0].result);
    let with_derived = |run: &RunResult| {
        let mut json = json!(run);
        json["floor_per_monster"] = json!(ratio(run.map.floor_tiles as f64, run.monsters as f64));
        json["fits"] = json!(run.fits());
        json["steady_ns_per_monster"] = json!(run.steady_ms.map(|_| run.steady_ns_per_monster()));
        json
    };
    let json: Vec<Value> = results(runs).map(with_derived).collect();
    let cell = |value: Option<&Value>| match value {
        None | Some(Value::Null) => String::new(),
        Some(Value::Number(number)) if number.is_f64() => {
            format!("{:.6}", number.as_f64().unwrap_or(0.0))
        }
        Some(value) => plain(value),
    };
    let mut copy = |heading: &str, path: &str| {
        table.column(heading, json.iter().map(|run| cell(run.pointer(path))));
    };
    let names = "monsters threads players engine simd first_tick ticks repeats replayed_ticks \
                 floor_per_monster ns_per_monster peak_rss_bytes context_switches cpu_share \
                 unreliable fits hash";
    for name in names.split(' ') {
        copy(name, &format!("/{name}"));
    }
    for figure in Summary::FIGURES {
        copy(&format!("{figure}_ms"), &format!("/tick_ms/{figure}"));
        copy(
            &format!("steady_{figure}_ms"),
            &format!("/steady_ms/{figure}"),
        );
    }
    for name in first.phases.keys() {
        copy(&format!("{name}_ms"), &format!("/phases/{name}/mean"));
    }
    for name in first.per_tick.keys() {
        copy(name, &format!("/per_tick/{name}"));
    }
    copy("calibration_us", "/calibration_us/p50");
    copy("map_file", "/map/file");
    copy("steady_ns_per_monster", "/steady_ns_per_monster");
    table.rows().map(csv_line).collect()
}
