//! The page of `run`.

use anyhow::Result;

use super::figure::{amount, percent, steady_or_raw};
use super::html::{Page, Tone};
use super::ticks::Ticks;
use super::{about, causes};
use crate::measure::record::Recording;
use crate::measure::result::RunResult;
use crate::measure::units::{counted, grouped, megabytes};

pub fn run(run: &RunResult, recording: &Recording, budget_ms: f64) -> Result<String> {
    let subtitle = format!("{}, {}", about::crowd(run), counted(run.threads, "thread"));
    let mut page = Page::new("run", &run.title(), &subtitle);
    if recording.ticks() == 0 {
        page.verdict(
            Tone::Plain,
            "No tick was timed",
            "--ticks sets how many are.",
        );
    } else {
        verdict(&mut page, run, recording, budget_ms);
        about::warnings(&mut page, &[run]);
        tiles(&mut page, run);
        let ticks = Ticks::new(run, recording, budget_ms);
        ticks.times(&mut page)?;
        ticks.distribution(&mut page)?;
        causes::phases(&mut page, run);
        causes::worst_ticks(&mut page, run);
        ticks.workload(&mut page)?;
        causes::kinds(&mut page, run);
        causes::threads(&mut page, run);
    }
    about::section(&mut page, &[run]);
    Ok(page.finish())
}

fn verdict(page: &mut Page, run: &RunResult, recording: &Recording, budget_ms: f64) {
    let p99 = run.steady_or_raw().p99;
    let (tone, fits) = if p99 <= budget_ms {
        (Tone::Good, "Fits")
    } else {
        (Tone::Bad, "Does not fit")
    };
    let detail = format!(
        "The {} p99 tick takes {} ms, which is {} of the budget. Ticks over it: {} of {}.",
        steady_or_raw(&[run]),
        amount(p99),
        percent(p99, budget_ms),
        grouped(recording.ticks_over(budget_ms)),
        grouped(run.ticks),
    );
    page.verdict(tone, &format!("{fits} a budget of {budget_ms} ms"), &detail);
}

fn tiles(page: &mut Page, run: &RunResult) {
    let ms = |ms: f64| format!("{} ms", amount(ms));
    let raw = run.tick_ms;
    let mut tiles = match run.steady_ms {
        Some(steady) => vec![
            (ms(steady.p50), "steady p50 tick"),
            (ms(steady.p99), "steady p99 tick"),
            (ms(raw.p50), "raw p50 tick"),
            (ms(raw.p99), "raw p99 tick"),
        ],
        None => vec![
            (ms(raw.mean), "mean tick"),
            (ms(raw.p50), "p50 tick"),
            (ms(raw.p99), "p99 tick"),
            (ms(raw.max), "slowest tick"),
        ],
    };
    if run.monsters > 0 {
        tiles.push((
            format!("{} ns", amount(run.ns_per_monster)),
            "a monster, raw mean",
        ));
    }
    tiles.push((megabytes(run.peak_rss_bytes), "memory at the peak"));
    page.tiles(&tiles);
}
