//! The runs of `stress` or `sweep`, side by side. Every function takes at least one run.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::{Table, csv_line};
use crate::measure::result::RunResult;
use crate::measure::stats::{Summary, ratio};
use crate::measure::units::{mean_count, megabytes, title, words};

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

/// What the runs were, and where. A map that is varied has a column instead.
pub fn heading(runs: &[Run]) -> String {
    let first = &runs[0].result;
    let is_one_map = results(runs).all(|run| run.map.file == first.map.file);
    let title = title(
        &first.scenario,
        first.map.file.as_deref().filter(|_| is_one_map),
    );
    let is_one_engine =
        results(runs).all(|run| (&run.engine, &run.simd) == (&first.engine, &first.simd));
    let engine = is_one_engine.then(|| format!(" {} engine, SIMD {},", first.engine, first.simd));
    format!(
        "{title}:{} on {}",
        engine.unwrap_or_default(),
        first.machine.cpu
    )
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

/// The mean tick that decides how many decimals a table has.
fn quickest(runs: &[Run]) -> f64 {
    results(runs)
        .map(|run| run.tick_ms.mean)
        .fold(f64::MAX, f64::min)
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
        table.numbers(heading, 10.0 * quickest(runs), results(runs).map(ms));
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
        table.numbers(name, quickest(runs), means);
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
    let json: Vec<Value> = results(runs).map(|run| serde_json::json!(run)).collect();
    let mut copy = |heading: &str, path: &str| {
        let cells = json
            .iter()
            .map(|run| run.pointer(path).filter(|value| !value.is_null()));
        table.column(
            heading,
            cells.map(|value| value.map(plain).unwrap_or_default()),
        );
    };
    let names = "monsters threads players engine simd first_tick ticks repeats replayed_ticks \
                 ns_per_monster peak_rss_bytes context_switches cpu_share unreliable hash";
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
    let floor = |run: &RunResult| ratio(run.map.floor_tiles as f64, run.monsters as f64);
    let steady_ns = |run: &RunResult| {
        run.steady_ms
            .map(|_| run.steady_ns_per_monster().to_string())
    };
    table.column("floor_per_monster", results(runs).map(floor));
    table.column("fits", results(runs).map(RunResult::fits));
    let steady_ns = results(runs).map(|run| steady_ns(run).unwrap_or_default());
    table.column("steady_ns_per_monster", steady_ns);
    table.rows().map(csv_line).collect()
}
