//! What the runs of a stress test come to.

use serde::Serialize;
use serde_json::json;

use super::search::round_count;
use crate::measure::calibration::Calibration;
use crate::measure::result::RunResult;
use crate::measure::units::{counted, decimals_for, grouped};
use crate::page::{Headline, Tone};
use crate::report::run::doubts;
use crate::report::runs::{Run, results};
use crate::series::Conclusion;

/// A count that takes this share of the budget is near enough to the limit to say where that is.
pub const NEAR_LOAD: f64 = 0.75;
/// Runs of one count in two processes differ by this share, however steady each is in itself.
const LEAST_NOISE: f64 = 0.05;

/// None if there is no run.
pub fn conclude(runs: &[Run], is_soak: bool, is_finished: bool) -> Option<Conclusion<'static>> {
    let by_threads = runs.chunk_by(|a, b| a.result.threads == b.result.threads);
    let answers = Vec::from_iter(by_threads.map(|runs| Answer::of(results(runs))));
    let most = answers.iter().map(|answer| answer.max_monsters).max()?;
    let unreliable = answers.iter().any(|answer| answer.unreliable);
    let mut detail: String = answers.iter().map(|answer| answer.text.as_str()).collect();
    detail.extend((!is_finished).then_some("The test ended early, so more may fit.\n"));
    let (budget, monsters) = (runs[0].result.budget_ms, counted(most, "monster"));
    let good = if unreliable && !is_soak {
        Tone::Plain
    } else {
        Tone::Good
    };
    let (tone, answer) = match most {
        _ if is_soak && is_finished => (good, "The invariants held after every tick".into()),
        _ if is_soak => (Tone::Bad, "The soak did not finish".into()),
        0 => (Tone::Bad, format!("None of these counts fits {budget} ms")),
        _ => (good, format!("{monsters} within {budget} ms")),
    };
    let (axis, text, detail) = match is_soak {
        true => ("tick", format!("\n{answer}.\n"), String::new()),
        false => ("monsters", format!("\n{detail}"), detail),
    };
    Some(Conclusion {
        command: "stress",
        headline: Headline(tone, answer, detail),
        axes: vec![axis],
        text,
        json: json!({"budget_ms": budget, "max_monsters": most, "unreliable": unreliable, "answers": answers}),
    })
}

/// The answer on one number of threads.
#[derive(Serialize)]
struct Answer {
    threads: u64,
    /// The most monsters of any run that fitted, or 0.
    max_monsters: u64,
    /// The limit if the noise is against the count that fitted.
    low: u64,
    /// The limit if the noise held back the count that failed. None if no count came near.
    high: Option<u64>,
    /// Whether either of those two runs shared its CPU.
    unreliable: bool,
    /// Over both runs.
    calibration_us: Option<Calibration>,
    speed_moved: bool,
    /// The answer and its doubts, in sentences.
    #[serde(skip)]
    text: String,
}

impl Answer {
    /// From at least one run.
    fn of<'a>(runs: impl Iterator<Item = &'a RunResult> + Clone) -> Self {
        let first = runs.clone().next().expect("there is a run");
        let fits = runs
            .clone()
            .filter(|run| run.fits())
            .max_by_key(|run| run.monsters);
        let count = fits.map_or(0, |run| run.monsters);
        let failing = runs.filter(|run| !run.fits() && run.monsters >= count);
        let fails = failing.min_by_key(|run| run.monsters);
        let deciding: Vec<&RunResult> = fits.into_iter().chain(fails).collect();
        let speeds = Calibration::span(deciding.iter().filter_map(|run| run.calibration_us));
        let drift = speeds.map_or(1.0, |us| us.p90 / us.p10);
        let low = fits.map_or(0, |run| limit(run, noise(run) * drift).min(count));
        let nearest = fails.or(fits.filter(|run| run.load() >= NEAR_LOAD));
        let quickest = |run: &RunResult| run.unshared(&run.steady_or_raw()) / noise(run) / drift;
        let high = nearest.map(|run| limit(run, quickest(run)).max(count));

        let found = match (counted(count, "monster"), high) {
            _ if fits.is_none() => "none of these counts".into(),
            (count, Some(high)) => format!("{count} (range {} to {})", grouped(low), grouped(high)),
            (count, None) => format!("{count}, and no count was too many"),
        };
        let (budget, threads) = (first.budget_ms, counted(first.threads, "thread"));
        let mut lines = vec![format!("Within {budget} ms at p99 on {threads}: {found}.")];
        if let Some(raw) = fits
            .filter(|run| run.repeats > 1)
            .map(|run| run.tick_ms.p99)
        {
            let raw = format!("{raw:.*}", decimals_for(raw) - 1);
            lines.push(format!(
                "That is by steady times. With the machine's noise left in, its p99 was {raw} ms."
            ));
        }
        lines.extend(doubts(&deciding));
        Self {
            threads: first.threads,
            max_monsters: count,
            low,
            high,
            unreliable: deciding.iter().any(|run| run.unreliable),
            calibration_us: speeds,
            speed_moved: speeds.is_some_and(|us| us.drift().is_some()),
            text: lines.join("\n  ") + "\n",
        }
    }
}

/// The factor by which another run's p99 might differ.
fn noise(run: &RunResult) -> f64 {
    let times = run.steady_or_raw();
    1.0 + (times.p99_noise / times.p99).max(LEAST_NOISE)
}

/// The count that would just fit if this run's ticks took `factor` times as long.
fn limit(run: &RunResult, factor: f64) -> u64 {
    round_count((run.monsters as f64 / (run.load() * factor)) as u32).into()
}

#[test]
fn the_range_widens_with_the_noise_and_may_pass_a_count_that_failed() {
    let run = |monsters, p99, noise, readings: &[f32]| {
        let mut run = RunResult {
            monsters,
            budget_ms: 10.0,
            ..RunResult::default()
        };
        (run.tick_ms.mean, run.tick_ms.p99, run.tick_ms.p99_noise) = (p99, p99, noise);
        run.calibration_us = Calibration::of(readings);
        run
    };
    let range = |fits: &RunResult, fails: &RunResult| {
        let answer = Answer::of([&run(100, 1.0, 9.0, &[500.0]), fails, fits].into_iter());
        (answer.low, answer.max_monsters, answer.high.unwrap())
    };
    let (fits, mut fails) = (
        run(1_000, 10.0, 0.0, &[80.0]),
        run(1_350, 12.5, 0.0, &[80.0]),
    );
    assert_eq!(range(&fits, &fails), (952, 1_000, 1_130));
    assert_eq!(range(&run(1_000, 10.0, 2.5, &[80.0]), &fails).0, 800);
    assert_eq!(
        range(&fits, &run(1_350, 12.5, 0.0, &[160.0])),
        (476, 1_000, 2_260)
    );
    (fails.unreliable, fails.cpu_share) = (true, Some(0.25));
    assert_eq!(range(&fits, &fails).2, 4_530);
    let text = Answer::of([&fits, &fails].into_iter()).text;
    assert!(
        text.contains("(range 952 to 4,530)") && text.contains("unreliable"),
        "{text}"
    );
}
