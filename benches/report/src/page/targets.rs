//! The project's targets for speed and size, each worked out from the raw results.

use anyhow::Result;

use super::Page;
use super::frame::JOBS;
use super::peers::{OURS, goals};
use super::runs::name;
use crate::figures::{Ratio, count, number, row, table, threads};
use crate::results::Results;

pub fn fill(page: &mut Page, results: &Results) -> Result<()> {
    let mut targets = Targets::default();
    for part in [million, scaling, jobs, frame, browser] {
        part(&mut targets, results)?;
    }
    page.set("targets_met", targets.met);
    page.set("target_count", targets.rows.len());
    page.set(
        "targets",
        table(&["Figure", "Target", "Measured", "Verdict"], &targets.rows),
    );
    Ok(())
}

fn million(targets: &mut Targets, results: &Results) -> Result<()> {
    let (large, name) = (results.large(), name("horde", results.large()));
    let run = results.run("horde", large, results.cores())?;
    let what = format!("{name}, {}: p99 tick, ms", threads(run.threads));
    targets.at_most(what, run.steady_ms.p99, results.stress.budget_ms);
    let what = format!("{name}: peak bytes a monster, level included");
    targets.at_most(what, run.peak_rss_bytes as f64 / large as f64, 400.0);
    let what = format!("{name}, one thread: percent of the tick that is serial, script included");
    let serial = results.run("horde", large, 1)?.serial_share();
    targets.at_most(what, 100.0 * serial, 2.0);
    Ok(())
}

fn scaling(targets: &mut Targets, results: &Results) -> Result<()> {
    let (standard, large) = (results.standard(), name("horde", results.large()));
    let what = format!(
        "{large}, one thread: cost a monster over that at {}",
        count(standard)
    );
    targets.at_most(what, results.growth("horde")?, 1.15);
    for up in results
        .speed_ups()?
        .iter()
        .filter(|up| up.monsters >= standard)
    {
        let (name, threads) = (name("horde", up.monsters), threads(up.threads));
        let what = format!("{name}, {threads}: times as fast as one");
        targets.at_least(what, up.ratio, 1.8);
    }
    Ok(())
}

fn jobs(targets: &mut Targets, results: &Results) -> Result<()> {
    let what = "`siege`, one thread: cost a monster over `horde`'s".into();
    targets.at_most(what, results.workloads.ratio("siege", "horde")?, 1.5);
    let siege = results.run("siege", results.standard(), results.cores())?;
    let what = format!("`siege`, {}: worst tick over p50", threads(siege.threads));
    targets.at_most(what, siege.steady_ms.max / siege.steady_ms.p50, 2.0);
    let near = &results.routes[0];
    let what = format!("A* to {}: times as fast as `pathfinding`", goals(near)?);
    targets.at_least(what, near.ratio("pathfinding", OURS)?, 5.0);
    Ok(())
}

fn frame(targets: &mut Targets, results: &Results) -> Result<()> {
    for (job, what, most) in JOBS {
        if let Some(most) = most {
            let what = format!("{what}: cost in steps");
            targets.at_most(what, results.frame.ratio(job, "step")?, most);
        }
    }
    Ok(())
}

fn browser(targets: &mut Targets, results: &Results) -> Result<()> {
    if let Some(browser) = &results.browser {
        let what = "In a browser: `simd128`, times as fast as scalar".into();
        targets.at_least(what, browser.speedup, 2.0);
        let (what, size) = (
            "The WebAssembly module: MB".into(),
            browser.wasm_bytes as f64 / 1e6,
        );
        targets.add(what, "under 2".into(), beside(size.into(), 2.0), size < 2.0);
    }
    Ok(())
}

#[derive(Default)]
struct Targets {
    rows: Vec<Vec<String>>,
    met: usize,
}

impl Targets {
    fn at_least(&mut self, what: String, figure: impl Into<Ratio>, least: f64) {
        let figure = figure.into();
        let target = format!("at least {least}");
        self.add(what, target, beside(figure, least), figure.value >= least);
        self.doubt(figure, least);
    }

    fn at_most(&mut self, what: String, figure: impl Into<Ratio>, most: f64) {
        let figure = figure.into();
        let target = format!("at most {most}");
        self.add(what, target, beside(figure, most), figure.value <= most);
        self.doubt(figure, most);
    }

    /// Says so, if the last verdict could have gone the other way.
    fn doubt(&mut self, figure: Ratio, bound: f64) {
        if let Some([.., verdict]) = self.rows.last_mut().map(Vec::as_mut_slice)
            && figure.low < bound
            && bound < figure.high
        {
            *verdict += ", within the noise";
        }
    }

    fn add(&mut self, what: String, target: String, measured: String, is_met: bool) {
        self.met += usize::from(is_met);
        self.rows.push(row![
            what,
            target,
            measured,
            if is_met { "met" } else { "**missed**" }
        ]);
    }
}

/// With more digits where it would otherwise read as equal to its bound.
fn beside(figure: Ratio, bound: f64) -> String {
    match number(figure.value) == number(bound) {
        true => format!("{figure:.4}"),
        false => figure.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_miss_is_a_miss_and_reads_as_one() {
        let mut targets = Targets::default();
        targets.at_least(String::new(), 1.699, 1.7);
        targets.at_most(String::new(), 1.2, 1.3);
        let (value, low, high) = (1.35, 1.25, 1.45);
        targets.at_most(String::new(), Ratio { value, low, high }, 1.3);
        let verdicts: Vec<&str> = targets.rows.iter().map(|row| row[3].as_str()).collect();
        let doubtful = "**missed**, within the noise";
        assert_eq!(verdicts, ["**missed**", "met", doubtful]);
        assert_eq!((targets.met, targets.rows[0][2].as_str()), (1, "1.6990"));
    }
}
