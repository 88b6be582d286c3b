//! `hordekeep compare`.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use crate::measure::change::{self, differences};
use crate::measure::comparison::Comparison;
use crate::measure::result::RunResult;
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
    #[arg(long, value_name = "PERCENT", default_value = "5", allow_negative_numbers = true, value_parser = args::percent)]
    threshold: f64,
    /// Compare results of different settings too, and give both values of each
    #[arg(long)]
    different_settings: bool,
    /// Print the comparison as JSON
    #[arg(long)]
    json: bool,
}

pub fn main(args: &Args) -> Result<()> {
    let (old, new) = (RunResult::load(&args.old)?, RunResult::load(&args.new)?);
    let (old_name, new_name) = (args.old.display(), args.new.display());
    let unlike = differences(&change::workload(&old), &change::workload(&new));
    if !unlike.is_empty() && !args.different_settings {
        bail!(
            "{old_name} ({}) and {new_name} ({}) are different workloads; \
             run both with the same scenario and options, or give --different-settings\n  {}",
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
    let comparison = Comparison::new(&old, &new, args.threshold);
    if args.json {
        output::print_json(&comparison)?;
    } else {
        output::print(&comparison)?;
    }
    match comparison.slowdown() {
        Some(slowdown) => bail!(Failed(slowdown)),
        None => Ok(()),
    }
}
