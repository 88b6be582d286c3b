//! The page of `stress`.

use anyhow::Result;
use indexmap::IndexMap;

use super::figure::amount;
use super::html::{Page, Tone};
use super::runs::{self, Labelled};
use super::ticks::Ticks;
use super::{about, causes};
use crate::measure::curve::Curve;
use crate::measure::record::Recording;
use crate::measure::result::RunResult;
use crate::measure::units::{counted, grouped};

/// The one run that the page shows tick by tick: the largest that fits, or else the smallest.
/// Of equals, as in a soak, it is the one with the slowest p99.
#[derive(Default)]
pub struct Closest(Option<(RunResult, Recording)>);

impl Closest {
    pub fn offer(&mut self, run: &RunResult, recording: Recording, budget_ms: f64) {
        let rank = |run: &RunResult| {
            let (p99, monsters) = (run.steady_or_raw().p99, run.monsters as i64);
            (
                if p99 <= budget_ms {
                    monsters
                } else {
                    -monsters
                },
                p99,
            )
        };
        if self.0.as_ref().is_none_or(|(old, _)| rank(run) > rank(old)) {
            self.0 = Some((run.clone(), recording));
        }
    }
}

/// `stopped` is why the test ended early, if it did.
pub fn stress(
    curve: &Curve,
    closest: &Closest,
    is_soak: bool,
    stopped: Option<&anyhow::Error>,
) -> Result<String> {
    let mut results: Vec<&RunResult> = curve.runs.iter().collect();
    results.sort_by_key(|run| (run.threads, run.monsters));
    let title = results.first().map_or("No run".into(), |run| run.title());
    let count = counted(results.len() as u64, "run");
    let subtitle = format!("{count} against a budget of {} ms", curve.budget_ms);
    let mut page = Page::new("stress", &title, &subtitle);
    if is_soak {
        soak_verdict(&mut page, curve, stopped.is_none());
    } else {
        verdict(&mut page, curve);
    }
    if let Some(error) = stopped {
        page.warning(&format!("The test ended early: {error:#}."));
    }
    about::warnings(&mut page, &results);
    curves(&mut page, &results, is_soak, curve.budget_ms)?;
    let labelled: Vec<Labelled> = results
        .iter()
        .map(|run| (label(run, is_soak), *run))
        .collect();
    runs::phases(&mut page, &labelled);
    let rows = labelled
        .iter()
        .map(|(label, run)| (vec![label.clone()], *run));
    runs::table(&mut page, &["run"], rows, curve.budget_ms);
    if let Some((run, recording)) = &closest.0 {
        page.part(&format!("Tick by tick: {}", label(run, is_soak)));
        let ticks = Ticks::new(run, recording, curve.budget_ms);
        ticks.times(&mut page)?;
        ticks.distribution(&mut page)?;
        causes::worst_ticks(&mut page, run);
        ticks.workload(&mut page)?;
    }
    about::section(&mut page, &results);
    Ok(page.finish())
}

fn crowd(run: &RunResult) -> String {
    format!(
        "{}, {}",
        counted(run.monsters, "monster"),
        counted(run.threads, "thread")
    )
}

fn label(run: &RunResult, is_soak: bool) -> String {
    if is_soak {
        return format!("{}, after tick {}", crowd(run), grouped(run.first_tick));
    }
    crowd(run)
}

fn verdict(page: &mut Page, curve: &Curve) {
    let budget = curve.budget_ms;
    let (tone, answer) = match curve.max_monsters {
        0 => (Tone::Bad, format!("None of these counts fits {budget} ms")),
        most => (
            if curve.unreliable {
                Tone::Plain
            } else {
                Tone::Good
            },
            format!("{} within {budget} ms", counted(most, "monster")),
        ),
    };
    // An answer's other remarks are in the page's warnings.
    let lines =
        (curve.answers.iter()).flat_map(|answer| [Some(answer.headline()), answer.caveat()]);
    page.verdict(
        tone,
        &answer,
        &Vec::from_iter(lines.flatten()).join(
            "
",
        ),
    );
}

fn soak_verdict(page: &mut Page, curve: &Curve, is_finished: bool) {
    let ticks: u64 = curve.runs.iter().map(|run| u64::from(run.ticks)).sum();
    let slowest = curve
        .runs
        .iter()
        .map(|run| run.tick_ms.max)
        .fold(0.0, f64::max);
    let detail = format!(
        "Of {}, the slowest took {} ms.",
        counted(ticks, "timed tick"),
        amount(slowest)
    );
    if is_finished {
        page.verdict(Tone::Good, "The invariants held after every tick", &detail);
    } else {
        page.verdict(Tone::Bad, "The soak did not finish", &detail);
    }
}

/// Cost against count, or in a soak against time.
fn curves(page: &mut Page, runs: &[&RunResult], is_soak: bool, budget_ms: f64) -> Result<()> {
    let mut lines: IndexMap<String, Vec<(f64, &RunResult)>> = IndexMap::new();
    for &run in runs {
        let (name, x) = if is_soak {
            (crowd(run), run.first_tick.into())
        } else {
            (counted(run.threads, "thread"), run.monsters as f64)
        };
        lines.entry(name).or_default().push((x, run));
    }
    runs::curves(
        page,
        if is_soak { "tick" } else { "monsters" },
        lines,
        budget_ms,
    )
}
