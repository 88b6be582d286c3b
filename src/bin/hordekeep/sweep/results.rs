//! The finished points of a sweep: as a table, as CSV, as JSON and as a page.

use std::fmt::{self, Display, Formatter};

use anyhow::Result;
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value, json};

use super::axis::{Axis, typed};
use super::point::Point;
use crate::measure::calibration::Calibration;
use crate::measure::result::{FORMAT_VERSION, RunResult};
use crate::measure::stats::{Steady, ratio};
use crate::measure::units::{counted, decimals_for, megabytes, printable};
use crate::measure::{UNRELIABLE, csv};
use crate::{output, page};

#[derive(Serialize)]
pub struct Results {
    format: &'static str,
    format_version: u64,
    /// How many there were to be.
    points: usize,
    runs: Vec<Run>,
}

#[derive(Serialize)]
struct Run {
    point: IndexMap<String, Value>,
    #[serde(flatten)]
    result: RunResult,
}

impl Results {
    pub fn of(axes: &[Axis], points: &[Point], budget_ms: f64) -> Self {
        let run = |point: &Point| {
            let values = axes.iter().zip(&point.values);
            Some(Run {
                result: RunResult {
                    budget_ms: Some(budget_ms),
                    ticks_over_budget: Some(point.recording.ticks_over(budget_ms)),
                    ..point.recording.sum_up(point.ending.clone()?)
                },
                point: values
                    .map(|(axis, value)| (axis.key.clone(), typed(value)))
                    .collect(),
            })
        };
        Self {
            format: "hordekeep-sweep",
            format_version: FORMAT_VERSION,
            points: points.len(),
            runs: points.iter().filter_map(run).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    fn keys(&self) -> Vec<&str> {
        self.runs[0].point.keys().map(String::as_str).collect()
    }

    pub fn page(&self, budget_ms: f64) -> Result<String> {
        let points = self.runs.iter().map(|run| page::Point {
            values: run.point.values().map(plain).collect(),
            result: &run.result,
        });
        page::sweep(&self.keys(), &points.collect::<Vec<_>>(), budget_ms)
    }

    pub fn csv(&self) -> String {
        let rows: Vec<_> = self.runs.iter().map(Run::columns).collect();
        let line = |fields: Vec<String>| fields.join(",") + "\n";
        let field = |value: &Value| match value {
            Value::Null => String::new(),
            Value::Number(number) => number.to_string(),
            value => csv::text(&plain(value)),
        };
        let header = line(rows[0].keys().map(|name| csv::text(name)).collect());
        let rows = rows
            .iter()
            .map(|row| line(row.values().map(field).collect()));
        rows.fold(header, |text, row| text + &row)
    }

    pub fn warn_of_noise(&self) {
        let results = self.runs.iter().map(|run| &run.result);
        if results.clone().any(|result| result.unreliable) {
            output::tell("warning", UNRELIABLE);
        }
        let speeds = results.filter_map(|result| result.calibration_us);
        if let Some(drift) = speeds.reduce(Calibration::span).and_then(|all| all.drift()) {
            output::tell("note", drift);
        }
    }

    /// The heading, and a row for each point.
    fn cells(&self) -> Vec<Vec<String>> {
        let figures = [
            "raw mean",
            "raw p99",
            "steady mean",
            "steady p99",
            "ratio",
            "ns each",
            "memory",
            "hash",
        ];
        let heading = self
            .keys()
            .into_iter()
            .chain(figures)
            .map(printable)
            .collect();
        let means = self.runs.iter().map(|run| run.result.tick_ms.mean);
        let decimals = decimals_for(means.fold(f64::MAX, f64::min)) - 1;
        let first = self.runs[0].result.steady_or_raw().mean;
        let row = |Run { point, result }: &Run| {
            let (raw, steady) = (result.tick_ms, result.steady_ms);
            let times = [
                Some(raw.mean),
                Some(raw.p99),
                steady.map(|ms| ms.mean),
                steady.map(|ms| ms.p99),
            ];
            let mean = result.steady_or_raw().mean;
            let others = [
                format!("{:.2}", ratio(mean, first)),
                format!("{:.1}", result.steady_ns_per_monster()),
                megabytes(result.peak_rss_bytes),
                result.hash[..8].into(),
            ];
            (point.values().map(|value| printable(&plain(value))))
                .chain(times.map(|ms| ms.map_or("-".into(), |ms| format!("{ms:.decimals$}"))))
                .chain(others)
                .chain(result.unreliable.then(|| "unreliable".into()))
                .collect()
        };
        [heading]
            .into_iter()
            .chain(self.runs.iter().map(row))
            .collect()
    }
}

impl Display for Results {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (first, done) = (&self.runs[0].result, self.runs.len());
        // A map that is varied has a column.
        let is_one_map = self
            .runs
            .iter()
            .all(|run| run.result.map.file == first.map.file);
        let title = if is_one_map {
            first.title()
        } else {
            printable(&first.scenario)
        };
        let part = if done < self.points {
            format!("{done} of ")
        } else {
            String::new()
        };
        let points = counted(self.points as u64, "point");
        writeln!(f, "{title}: {part}{points}, on {}\n", first.machine.cpu)?;
        let cells = self.cells();
        let width = |column: usize| {
            let column = cells.iter().filter_map(|row| row.get(column));
            column.map(|cell| cell.chars().count()).max().unwrap_or(0)
        };
        for row in &cells {
            let padded =
                (row.iter().enumerate()).map(|(column, cell)| format!("{cell:>0$}", width(column)));
            writeln!(f, "{}", padded.collect::<Vec<_>>().join("  "))?;
        }
        if first.steady_ms.is_none() {
            return writeln!(f, "\nTicks are in ms. The ratio is to the first point.");
        }
        writeln!(
            f,
            "\nTicks are in ms. Raw is every timing, and steady is each tick's least over its repeats.\n\
             The ratio to the first point and the ns for each monster are of the steady mean."
        )
    }
}

impl Run {
    /// The point's values, and then the result's but for any of the same name.
    fn columns(&self) -> IndexMap<String, Value> {
        let (run, mut columns) = (&self.result, self.point.clone());
        let rounded = |number: f64| json!((number * 1e6).round() / 1e6);
        let mut add = |name: &str, value: Value| _ = columns.entry(name.into()).or_insert(value);
        add("monsters", json!(run.monsters));
        add("players", json!(run.players));
        add("engine", json!(run.engine));
        add("simd", json!(run.simd));
        add("threads", json!(run.threads));
        add("first_tick", json!(run.first_tick));
        add("ticks", json!(run.ticks));
        add("repeats", json!(run.repeats));
        for (prefix, ms) in [
            ("", Some(Steady::from(run.tick_ms))),
            ("steady_", run.steady_ms),
        ] {
            for figure in ["mean", "p50", "p99", "max"] {
                add(
                    &format!("{prefix}{figure}_ms"),
                    json!(ms)[figure].as_f64().map_or(Value::Null, rounded),
                );
            }
        }
        add("ns_per_monster", rounded(run.ns_per_monster));
        for (phase, times) in &run.phases {
            add(&format!("{phase}_ms"), rounded(times.mean));
        }
        for (counter, mean) in &run.per_tick {
            add(counter, rounded(*mean));
        }
        add("peak_rss_bytes", json!(run.peak_rss_bytes));
        add("unreliable", json!(run.unreliable));
        add("hash", json!(run.hash));
        add("map_file", json!(run.map.file));
        let steady_ns = run.steady_ms.map(|_| rounded(run.steady_ns_per_monster()));
        add("steady_ns_per_monster", json!(steady_ns));
        columns
    }
}

/// Text without its quotes, and anything else as JSON.
fn plain(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), String::from)
}
