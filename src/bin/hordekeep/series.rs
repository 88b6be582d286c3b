//! What `stress` and `sweep` share: each makes a series of runs, and reports it in the same ways.

use std::path::PathBuf;

use anyhow::Result;
use hordekeep::Scenario;
use serde_json::{Value, json};

use crate::args::{self, WorldArgs};
use crate::measure::FRAME_MS;
use crate::measure::record::Recording;
use crate::measure::result::{FORMAT_VERSION, RunResult};
use crate::output::{self, NewFile};
use crate::page::{self, Headline};
use crate::report::run::doubts;
use crate::report::runs::{self, Run};

#[derive(clap::Args)]
pub struct SeriesArgs {
    /// The time that a steady p99 tick may take
    #[arg(long, value_name = "MS", default_value_t = FRAME_MS, allow_negative_numbers = true, value_parser = args::budget)]
    pub budget_ms: f64,
    /// Print the runs as JSON
    #[arg(long)]
    pub json: bool,
    /// Write a row for each run
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a page of charts, which opens offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl SeriesArgs {
    /// Refuses a scenario that has no timed ticks, or whose files the outputs would replace.
    pub fn check(&self, world: &WorldArgs, scenario: &Scenario) -> Result<()> {
        anyhow::ensure!(
            scenario.ticks() > 0,
            "ticks = 0: give at least one timed tick"
        );
        let outputs = [("--csv", &self.csv), ("--html", &self.html)];
        world.refuse_clashes(
            scenario,
            &outputs.map(|(name, path)| (name, path.as_deref())),
        )
    }

    pub fn open(&self) -> Result<Series> {
        Ok(Series {
            runs: Vec::new(),
            chosen: None,
            json: self.json,
            csv: NewFile::optional(self.csv.as_deref())?,
            html: NewFile::optional(self.html.as_deref())?,
        })
    }
}

/// The runs so far, and the outputs that wait for them.
pub struct Series {
    pub runs: Vec<Run>,
    /// The run that the page shows tick by tick, by its index.
    pub chosen: Option<(usize, Recording)>,
    json: bool,
    csv: Option<NewFile>,
    html: Option<NewFile>,
}

/// What a command makes of its runs.
pub struct Conclusion<'a> {
    pub command: &'a str,
    pub headline: Headline,
    /// The keys that the page charts the cost against.
    pub axes: Vec<&'a str>,
    pub text: String,
    /// An object, to which the format and the runs are added.
    pub json: Value,
}

impl Series {
    /// Writes every output that can be written. There must be a run.
    pub fn finish(self, mut end: Conclusion) -> Result<()> {
        let (runs, command) = (&self.runs, end.command);
        let results: Vec<&RunResult> = runs::results(runs).collect();
        (doubts(&results).iter()).for_each(|doubt| output::tell("warning", doubt));
        let chosen = (self.chosen.as_ref()).map(|(index, ticks)| (&runs[*index], ticks));
        let page = || page::runs(command, &end.headline, runs, &end.axes, chosen);
        end.json["format"] = json!(format!("hordekeep-{command}"));
        (end.json["format_version"], end.json["runs"]) = (json!(FORMAT_VERSION), json!(runs));
        // The runs of `stress` always have the times that they were judged by.
        for (index, run) in results.iter().enumerate().filter(|_| command == "stress") {
            end.json["runs"][index]["steady_ms"] = json!(run.steady_or_raw());
        }
        let text = if self.json {
            format!("{}\n", end.json)
        } else {
            end.text
        };
        let csv = output::write(self.csv, || Ok(runs::csv(runs)));
        output::first_error([csv, output::print(text), output::write(self.html, page)])
    }
}
