//! `hordekeep scenario`.

use anyhow::Result;
use hordekeep::Scenario;

use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// The scenario to print; with none, all are listed
    name: Option<String>,
}

pub fn main(args: &Args) -> Result<()> {
    let mut files = Scenario::built_in_files();
    let Some(name) = &args.name else {
        return files.try_for_each(|(name, text)| {
            let summary = text.lines().next().unwrap_or_default();
            output::print(format_args!(
                "{name:<10}{}\n",
                summary.trim_start_matches('#')
            ))
        });
    };
    let scenario = Scenario::built_in(name)?;
    files
        .filter(|(name, _)| *name == scenario.name())
        .try_for_each(|(_, text)| output::print(text))
}
