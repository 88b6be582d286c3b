//! How often `hordekeep versus` is right where the truth is known, from `benches/versus-trial`.

use anyhow::Result;

use super::Page;
use super::runs::name;
use crate::figures::{median, percent, row, table, threads};
use crate::records::Trial;
use crate::results::Results;

pub fn fill(page: &mut Page, results: &Results) -> Result<()> {
    let Some(first) = results.trials.first() else {
        page.set("trial", "That trial has not been run for this page.");
        return Ok(());
    };
    let mut trials: Vec<&Trial> = results.trials.iter().collect();
    trials.sort_by_key(|trial| (&trial.load, trial.handicap));
    let cases = trials.chunk_by(|a, b| (&a.load, a.handicap) == (&b.load, b.handicap));
    let heading = [
        "Load",
        "b is slower by",
        "Trials",
        "Called slower",
        "Called faster",
        "Interval holds the truth",
        "Within 3% either way",
        "Median margin",
    ];
    let table = table(&heading, &cases.map(line).collect::<Vec<_>>());
    let (workload, threads) = (
        name(&first.scenario, first.monsters),
        threads(first.threads),
    );
    page.set(
        "trial",
        format!("These are its results for {workload} on {threads}.\n\n{table}"),
    );
    Ok(())
}

fn line(trials: &[&Trial]) -> Vec<String> {
    let count = |test: &dyn Fn(&Trial) -> bool| trials.iter().filter(|trial| test(trial)).count();
    let margin =
        |Trial { found, .. }: &Trial| (found.high / found.value).max(found.value / found.low) - 1.0;
    let margins: Vec<f64> = trials.iter().map(|trial| margin(trial)).collect();
    let truth = 1.0 + f64::from(trials[0].handicap) / 100.0;
    row![
        trials[0].load,
        format!("{}%", trials[0].handicap),
        trials.len(),
        count(&|trial| trial.verdict == "slower"),
        count(&|trial| trial.verdict == "faster"),
        count(&|trial| (trial.found.low..=trial.found.high).contains(&truth)),
        count(&|trial| margin(trial) <= 0.03),
        percent(median(&margins)),
    ]
}
