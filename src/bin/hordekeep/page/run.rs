//! The page of `run`, and the parts that every page has.

use anyhow::Result;

use super::html::{Headline, Page, Tone};
use super::ticks::Ticks;
use crate::measure::record::Recording;
use crate::measure::result::RunResult;
use crate::report::run as report;

pub fn run(run: &RunResult, recording: &Recording) -> Result<String> {
    let tone = match run.ticks {
        0 => Tone::Plain,
        _ if run.fits() => Tone::Good,
        _ => Tone::Bad,
    };
    let (answer, reason) = report::verdict(run);
    let headline = Headline(tone, answer, format!("The {reason}"));
    let mut page = begin("run", &report::crowd(run), &headline, &[run]);
    if run.ticks > 0 {
        tick_by_tick(&mut page, run, recording)?;
    }
    Ok(finish(page, &[run]))
}

/// Starts a page with its answer, and any doubts about the timings.
pub fn begin(command: &str, subtitle: &str, headline: &Headline, runs: &[&RunResult]) -> Page {
    let mut page = Page::new(command, &runs[0].title(), subtitle);
    page.headline(headline);
    if runs[0].build.debug {
        page.warning("This is a debug build, so its timings mean nothing. Build with --release.");
    }
    report::doubts(runs)
        .iter()
        .for_each(|doubt| page.warning(doubt));
    page
}

pub fn tick_by_tick(page: &mut Page, run: &RunResult, recording: &Recording) -> Result<()> {
    let ticks = Ticks::new(run, recording);
    ticks.times(page)?;
    ticks.distribution(page)?;
    page.table(&report::phases(run));
    ticks.workload(page)?;
    report::causes(run)
        .iter()
        .for_each(|table| page.table(table));
    Ok(())
}

/// Ends a page with what all its runs share. What differs between them is in its tables.
pub fn finish(mut page: Page, runs: &[&RunResult]) -> String {
    page.section("What was measured", "");
    let shared = report::shared_facts(runs.iter().copied());
    page.facts([("command", command())].into_iter().chain(shared));
    let shared = (runs[0].workload.iter())
        .filter(|(key, value)| runs.iter().all(|run| run.workload.get(*key) == Some(value)));
    page.folded("The scenario's settings", |page| {
        page.facts(shared.map(|(key, value)| (key.as_str(), value.clone())));
    });
    page.finish()
}

/// This process's command line, quoted for a shell.
fn command() -> String {
    let words = std::env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned());
    words.fold("hordekeep".into(), |line, word| {
        line + " " + &shlex::try_quote(&word).unwrap_or_default()
    })
}
