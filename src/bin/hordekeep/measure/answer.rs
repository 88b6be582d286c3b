//! What the runs of a stress test on one number of threads come to.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use super::calibration::Calibration;
use super::result::RunResult;
use super::units::{counted, decimals_for, grouped, round_count};

#[derive(Clone, Debug, Serialize)]
pub struct Answer {
    pub threads: u64,
    /// The most monsters of any run that fitted, or 0.
    pub max_monsters: u64,
    /// That count, scaled to the machine's slow spells.
    pub low: u64,
    /// Where the next larger count puts the edge. None if no count was too large.
    pub high: Option<u64>,
    /// Whether either of those two runs shared its CPU.
    pub unreliable: bool,
    /// Over both runs.
    pub calibration_us: Option<Calibration>,
    pub speed_moved: bool,
    #[serde(skip)]
    budget_ms: f64,
    /// The p99 of the count that fitted, with the noise left in.
    #[serde(skip)]
    raw_p99_ms: Option<f64>,
}

impl Answer {
    /// From at least one run, each with the best estimate of its steady p99.
    pub fn of(runs: &[(&RunResult, f64)], budget_ms: f64) -> Self {
        let fitting = runs.iter().filter(|(_, p99)| *p99 <= budget_ms);
        let fits = fitting.map(|(run, _)| *run).max_by_key(|run| run.monsters);
        let count = fits.map_or(0, |run| run.monsters);
        let failing = runs
            .iter()
            .filter(|(run, p99)| *p99 > budget_ms && run.monsters >= count);
        let fails = failing.min_by_key(|(run, _)| run.monsters);
        let deciding = || fits.into_iter().chain(fails.map(|(run, _)| *run));
        let calibration = deciding()
            .filter_map(|run| run.calibration_us)
            .reduce(Calibration::span);
        let slow_speed = calibration.map_or(1.0, |us| us.p10 / us.p90);
        let edge = |(run, p99): &(&RunResult, f64)| run.monsters as f64 * budget_ms / p99;
        let rounded = |count: f64| u64::from(round_count(count as u32));
        Self {
            threads: runs[0].0.threads,
            max_monsters: count,
            low: rounded(count as f64 * slow_speed),
            high: fails.map(|fails| {
                rounded(edge(fails).max(1.02 * count as f64))
                    .max(count)
                    .min(fails.0.monsters)
            }),
            unreliable: deciding().any(|run| run.unreliable),
            calibration_us: calibration,
            speed_moved: calibration.is_some_and(|us| us.drift().is_some()),
            budget_ms,
            raw_p99_ms: fits.map(|run| run.tick_ms.p99),
        }
    }

    /// The answer in one sentence, without its remarks.
    pub fn headline(&self) -> String {
        let (count, low) = (counted(self.max_monsters, "monster"), grouped(self.low));
        let found = match (self.raw_p99_ms, self.high) {
            (None, _) => "none of these counts".into(),
            (_, Some(high)) => format!("{count} (range {low} to {})", grouped(high)),
            (_, None) => format!("{count}, and no count was too many"),
        };
        let threads = counted(self.threads, "thread");
        format!("Within {} ms at p99 on {threads}: {found}.", self.budget_ms)
    }

    /// What the headline leaves out, if any count fitted.
    pub fn caveat(&self) -> Option<String> {
        let raw = self.raw_p99_ms?;
        let decimals = decimals_for(raw) - 1;
        Some(format!(
            "That is by steady times. With the machine's noise left in, its p99 was {raw:.decimals$} ms."
        ))
    }
}

impl Display for Answer {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "{}", self.headline())?;
        if let Some(caveat) = self.caveat() {
            writeln!(f, "  {caveat}")?;
        }
        if let Some(drift) = self.calibration_us.and_then(|us| us.drift()) {
            writeln!(f, "  {drift}")?;
        }
        if self.unreliable {
            writeln!(
                f,
                "  This answer is unreliable: other programs kept taking the CPU."
            )?;
        }
        Ok(())
    }
}
