//! `hordekeep versus`: is b slower than a?
//!
//! Each side runs in a process of its own, so that it may be another build. The two take short
//! turns on the same ticks, so that whatever the machine does to one it does to the other.

mod process;
pub mod protocol;
mod report;
mod rounds;
pub mod serve;

use std::time::Duration;

use anyhow::{Result, bail};

use self::process::Contender;
use self::report::Report;
use crate::args::{ExecArgs, WorldArgs, number, percent};
use crate::measure::UNRELIABLE;
use crate::measure::estimate::Verdict;
use crate::{Failed, interrupt, limits, output};

#[derive(clap::Args)]
pub struct Args {
    /// The side to compare against: options, led by the path of another build if need be [default: this build]
    #[arg(long, value_name = "SIDE", allow_hyphen_values = true)]
    a: Option<String>,
    /// The side to judge, such as "--simd off" [default: this build]
    #[arg(long, value_name = "SIDE", allow_hyphen_values = true)]
    b: Option<String>,
    /// How long to take, the set-up and the warm-up included
    #[arg(long, default_value = "20", allow_negative_numbers = true, value_parser = number(0.001..=limits::VERSUS_SECONDS))]
    seconds: f64,
    /// The smallest change that counts
    #[arg(long, value_name = "PERCENT", default_value = "3", allow_negative_numbers = true, value_parser = percent)]
    threshold: f64,
    /// Give up on a side that is silent for this long
    #[arg(long, value_name = "SECONDS", default_value = "120", allow_negative_numbers = true, value_parser = number(0.1..=limits::VERSUS_SECONDS))]
    timeout: f64,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    exec: ExecArgs,
}

pub fn main(args: &Args) -> Result<()> {
    interrupt::listen();
    // The sides must be ended first.
    interrupt::defer();
    let shared = [args.exec.words(), args.world.words()?].concat();
    let timeout = Duration::from_secs_f64(args.timeout);
    let [a, b] = [("a", &args.a), ("b", &args.b)]
        .map(|(name, text)| Contender::new(name, text.as_deref().unwrap_or(""), &shared, timeout));
    let contenders = [a?, b?];
    let outcome = rounds::play(&contenders, Duration::from_secs_f64(args.seconds))?;
    let report = Report::new(&contenders, &outcome, args.threshold);
    if report.unreliable {
        output::tell("warning", UNRELIABLE);
    }
    if args.json {
        output::print_json(&report)?;
    } else {
        output::print(&report)?;
    }
    if report.verdict == Verdict::Slower {
        bail!(Failed(format!(
            "b is slower than a, by more than the threshold of {}%",
            args.threshold
        )));
    }
    Ok(())
}
