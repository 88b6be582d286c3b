//! Fills in `template.md`, a Jinja template, from the raw results. A key that they lack is an error.
//!
//! The template writes a whole number with commas, any other to three digits, and a ratio with its
//! interval.

use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Result, anyhow};
use clap::ValueEnum;
use hordekeep::internals::bench::{Ratio, median};
use hordekeep::internals::chart::{self, Bar, Ink};
use minijinja::value::ValueKind;
use minijinja::{Environment, Error, ErrorKind, UndefinedBehavior, Value};
use serde_json::{Map, json};

use crate::figures::{judge, number, percent, short, whole, with_interval};
use crate::repository;
use crate::sections::{Section, read_for_markdown};

/// Each file's path and text.
type Files = Vec<(String, String)>;

/// The page and its charts.
pub fn files(root: &Path) -> Result<Files> {
    let template = std::fs::read_to_string(repository().join("benches/report/template.md"))?;
    let mut jinja = environment();
    let charts = add_charts(&mut jinja);
    let page = jinja.render_named_str("template.md", &template, results(root)?);
    let page = page.map_err(|error| anyhow!("{error:#}"))?;
    let charts = charts.lock().expect("nothing panicked").clone();
    Ok([charts, vec![("BENCHMARKS.md".into(), page)]].concat())
}

/// Each section's items under its name, their `origins`, and the `trials` of `versus`.
fn results(root: &Path) -> Result<Map<String, serde_json::Value>> {
    let (mut results, mut origins) = (Map::new(), Vec::new());
    for section in Section::value_variants() {
        if let Some(mut file) = section.load(root)? {
            results.insert(section.name(), file["items"].take());
            file["origin"]["section"] = section.name().into();
            origins.push(file["origin"].take());
        }
    }
    results.insert("origins".into(), json!(origins));
    // The trial takes longer than all the rest, so `measure` does not run it.
    let trials = root.join("benches/results/versus.json");
    if trials.exists() {
        results.insert("trials".into(), read_for_markdown(&trials)?);
    }
    Ok(results)
}

fn environment() -> Environment<'static> {
    let mut jinja = Environment::new();
    jinja.set_undefined_behavior(UndefinedBehavior::Strict);
    jinja.set_trim_blocks(true);
    jinja.set_keep_trailing_newline(true);
    jinja.set_formatter(|out, _, value| {
        let text = match value.kind() {
            ValueKind::String => value.to_string(),
            _ if value.is_integer() => whole(value.clone().try_into()?),
            _ => ratio(value).map(|it| with_interval(number(it.ratio), it))?,
        };
        Ok(out.write_str(&text)?)
    });
    jinja.add_filter("whole", whole);
    jinja.add_filter("short", short);
    jinja.add_filter("percent", percent);
    jinja.add_filter("median", |values: Vec<f64>| median(&values));
    jinja.add_filter("entrant", entrant);
    jinja.add_filter("over", over);
    jinja.add_filter("inverse", inverse);
    jinja.add_filter("margin", margin);
    jinja.add_filter("phase_ns", phase_ns);
    jinja.add_filter("serial_share", |run: &Value| share(run, "serial_ms"));
    jinja.add_filter("idle_share", |run: &Value| share(run, "idle_ms"));
    jinja.add_filter("judge", |figure: Value, relation: &str, bound: f64| {
        Ok::<_, Error>(judge(ratio(&figure)?, relation, bound))
    });
    jinja
}

/// `bar(label, figure)` adds a bar to the next chart, for a ratio or for a list of parts.
/// `chart(name, title, legend)` draws those bars, and gives the path of the picture.
fn add_charts(jinja: &mut Environment) -> Arc<Mutex<Files>> {
    let (bars, charts) = <(Arc<Mutex<Vec<Bar>>>, Arc<Mutex<Files>>)>::default();
    let (added, drawn) = (bars.clone(), charts.clone());
    jinja.add_function("bar", move |label: String, figure: Value| {
        let bar = bar(label, &figure)?;
        added.lock().expect("nothing panicked").push(bar);
        Ok::<_, Error>("")
    });
    let chart = move |name: &str, title: &str, legend: Vec<String>| {
        let bars = std::mem::take(&mut *bars.lock().expect("nothing panicked"));
        let svg = chart::bars(title, &bars, &legend).map_err(invalid)?;
        let path = format!("benches/charts/{name}.svg");
        (drawn.lock().expect("nothing panicked")).push((path.clone(), svg));
        Ok::<_, Error>(path)
    };
    jinja.add_function("chart", chart);
    charts
}

fn bar(label: String, figure: &Value) -> Result<Bar, Error> {
    let mut bar = Bar {
        label,
        ..Bar::default()
    };
    if figure.kind() == ValueKind::Seq {
        // The parts' sum is not written: the whole has a figure of its own, measured by itself.
        let inks = (0..).map(Ink::Series);
        bar.parts = numbers(figure)?.into_iter().zip(inks).collect();
    } else {
        // A plain number was not measured, and is there for comparison.
        let Ratio { ratio, low, high } = ratio(figure)?;
        let ink = if low < high {
            Ink::Series(0)
        } else {
            Ink::Noise
        };
        (bar.parts, bar.interval) = (vec![(ratio, ink)], Some((low, high)));
        bar.figure = number(ratio);
    }
    Ok(bar)
}

fn entrant(contest: &Value, name: &str) -> Result<Value, Error> {
    let is_it = |it: &Value| it.get_attr("name").is_ok_and(|it| it == Value::from(name));
    let found = contest.get_attr("entrants")?.try_iter()?.find(is_it);
    found.ok_or_else(|| invalid(format!("the results lack {name}; measure them again")))
}

/// One entrant's time over another's.
fn over(contest: &Value, name: &str, base: &str) -> Result<Value, Error> {
    let times = |name| numbers(&entrant(contest, name)?.get_attr("ns")?);
    let ratio = Ratio::paired(&times(name)?, &times(base)?).map_err(invalid)?;
    Ok(Value::from_serialize(ratio))
}

fn inverse(value: &Value) -> Result<Value, Error> {
    let it = ratio(value)?;
    let [ratio, low, high] = [it.ratio, it.high, it.low].map(f64::recip);
    Ok(Value::from_serialize(Ratio { ratio, low, high }))
}

/// How far a ratio's interval reaches on its longer side, as a share.
fn margin(value: &Value) -> Result<f64, Error> {
    ratio(value).map(|it| (it.high / it.ratio).max(it.ratio / it.low) - 1.0)
}

/// The steady mean of each phase of a run, in nanoseconds a monster.
fn phase_ns(run: &Value) -> Result<Vec<f64>, Error> {
    let monsters = f64::try_from(run.get_attr("monsters")?)?;
    let means = by_phase(run, "steady_phases", "mean")?.into_iter();
    Ok(means.map(|ms| ms * 1e6 / monsters).collect())
}

/// A run's serial or idle time, as a share of that time and the workers' busy time together.
fn share(run: &Value, part: &str) -> Result<f64, Error> {
    let total = |key| Ok::<f64, Error>(by_phase(run, "parallelism", key)?.iter().sum());
    let mut ms = total(part)?;
    if part == "serial_ms" {
        ms += f64::try_from(run.get_attr("outside_ms")?.get_attr("mean")?)?;
    }
    Ok(ms / (ms + total("busy_ms")?))
}

/// One key of each phase in a table of a run.
fn by_phase(run: &Value, table: &str, key: &str) -> Result<Vec<f64>, Error> {
    let table = run.get_attr(table)?;
    let figure = |phase| f64::try_from(table.get_item(&phase)?.get_attr(key)?);
    table.try_iter()?.map(figure).collect()
}

/// A plain number counts as a ratio with no interval.
fn ratio(value: &Value) -> Result<Ratio, Error> {
    let part = |key| match value.is_number() {
        true => f64::try_from(value.clone()),
        false => f64::try_from(value.get_attr(key)?),
    };
    let (ratio, low, high) = (part("ratio")?, part("low")?, part("high")?);
    Ok(Ratio { ratio, low, high })
}

fn numbers(list: &Value) -> Result<Vec<f64>, Error> {
    list.try_iter()?.map(f64::try_from).collect()
}

fn invalid(cause: impl ToString) -> Error {
    Error::new(ErrorKind::InvalidOperation, cause.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_committed_page_and_charts_are_what_the_raw_results_give() {
        for (path, text) in files(repository()).unwrap() {
            let committed = std::fs::read_to_string(repository().join(&path)).unwrap();
            assert!(committed == text, "{path} is out of date; run `write`");
        }
    }
}
