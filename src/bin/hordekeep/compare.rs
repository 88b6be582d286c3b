//! `hordekeep compare`.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use crate::measure::change::{self, Change, Verdict, differences};
use crate::measure::result::RunResult;
use crate::measure::units::{counted, decimals_for};
use crate::{Failed, args, output};

#[derive(clap::Args)]
pub struct Args {
    /// The result to compare against
    #[arg(value_name = "OLD.json")]
    old: PathBuf,
    /// The result to judge
    #[arg(value_name = "NEW.json")]
    new: PathBuf,
    /// Fail if the tick is slower by more than this, and by more than the noise
    #[arg(long, value_name = "PERCENT", default_value = "5", allow_negative_numbers = true, value_parser = percent)]
    threshold: f64,
}

fn percent(text: &str) -> Result<f64, String> {
    args::number(0.0..=1e6)(text.trim_end_matches('%'))
}

pub fn main(args: &Args) -> Result<()> {
    let (old, new) = (RunResult::load(&args.old)?, RunResult::load(&args.new)?);
    let (old_name, new_name) = (args.old.display(), args.new.display());
    let unlike = differences(&change::workload(&old), &change::workload(&new));
    if !unlike.is_empty() {
        bail!(
            "{old_name} ({}) and {new_name} ({}) are different workloads; \
             run both with the same scenario and options\n  {}",
            old.scenario,
            new.scenario,
            unlike.join("\n  ")
        );
    }
    for (run, name) in [(&old, old_name), (&new, new_name)] {
        ensure!(
            run.tick_ms.mean > 0.0,
            "{name} has no timed ticks; run with --ticks 1 or more"
        );
    }
    let threshold = args.threshold;
    let comparison = Comparison {
        old,
        new,
        threshold,
    };
    output::print(&comparison)?;
    let mut gates = comparison.gates().into_iter();
    match gates.find(|(_, change)| change.verdict(threshold) == Verdict::Slower) {
        Some((name, change)) => bail!(Failed(format!(
            "{name} is {:.1}% slower, beyond the threshold of {threshold}% and the noise of {:.1}%",
            change.percent(),
            change.noise_percent()
        ))),
        None => Ok(()),
    }
}

struct Comparison {
    old: RunResult,
    new: RunResult,
    threshold: f64,
}

impl Comparison {
    /// The median sees through a few disturbed ticks, and the mean sees work that comes in bursts.
    fn gates(&self) -> [(&'static str, Change); 2] {
        let (old, new) = (&self.old.tick_ms, &self.new.tick_ms);
        [
            ("tick p50", Change::of_median(old, new)),
            ("tick mean", Change::of_mean(old, new)),
        ]
    }

    fn row(&self, f: &mut fmt::Formatter, name: &str, change: Change) -> fmt::Result {
        let verdict = match change.verdict(self.threshold) {
            Verdict::Slower => "slower",
            Verdict::Faster => "faster",
            Verdict::WithinNoise => "within the noise",
            Verdict::WithinThreshold => "within the threshold",
        };
        let Change { old, new, .. } = change;
        let decimals = decimals_for(self.old.tick_ms.mean);
        let (percent, noise) = (change.percent(), change.noise_percent());
        writeln!(
            f,
            "{name:<11}{old:>10.decimals$}{new:>10.decimals$}{percent:>+9.1}%{noise:>8.1}%  {verdict}"
        )
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { old, new, .. } = self;
        let (monsters, ticks) = (counted(old.monsters, "monster"), counted(old.ticks, "tick"));
        writeln!(f, "{}: {monsters}, {ticks}\n", old.scenario.escape_debug())?;
        writeln!(
            f,
            "{:<11}{:>10}{:>10}{:>10}{:>9}",
            "ms", "old", "new", "change", "noise"
        )?;
        for (name, change) in self.gates() {
            self.row(f, name, change)?;
        }
        let added = (new.phases.keys()).filter(|name| !old.phases.contains_key(*name));
        for name in old.phases.keys().chain(added) {
            let [old, new] =
                [old, new].map(|run| run.phases.get(name).copied().unwrap_or_default());
            self.row(
                f,
                &format!("  {}", name.escape_debug()),
                Change::of_mean(&old, &new),
            )?;
        }
        writeln!(f)?;
        for difference in differences(&change::circumstances(old), &change::circumstances(new)) {
            writeln!(f, "note: {difference}")?;
        }
        if old.repeats == 1 || new.repeats == 1 {
            writeln!(
                f,
                "note: a single run's noise is the spread between its ticks; --repeat 5 measures it better"
            )?;
        }
        if old.hash == new.hash {
            return writeln!(f, "both runs end in the same state");
        }
        writeln!(
            f,
            "note: the hashes differ, so the monsters behaved differently: {} against {}",
            old.hash, new.hash
        )
    }
}
