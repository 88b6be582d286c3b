//! The command-line tool.

mod args;
mod compare;
mod draw;
mod interrupt;
mod limits;
mod map;
mod measure;
mod output;
mod page;
mod paths;
mod play;
#[cfg(unix)]
mod profile;
mod rays;
mod render;
mod report;
mod run;
mod scenario;
mod series;
mod stress;
mod sweep;
mod trace;
mod versus;

use std::fmt;
use std::process::ExitCode;

use clap::Parser;

use self::interrupt::Stop;

/// Simulates TinyKeep's monsters by the hundred thousand, and measures what each tick costs.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit codes: 0 done, 1 a check or comparison failed, 2 bad input or too little memory or disk."
)]
enum Command {
    /// Run a scenario, and report the cost of a tick and of each phase
    Run(run::Args),
    /// Find the most monsters whose p99 tick fits a budget, or soak
    Stress(stress::Args),
    /// Run every combination of some settings, and tabulate their costs
    Sweep(sweep::Args),
    /// Write a flamegraph, a pprof profile and a timeline of a scenario's ticks
    #[cfg(unix)]
    Profile(profile::Args),
    /// Compare two results of `run --json`, and fail on a slowdown
    Compare(compare::Args),
    /// Time two builds or settings in turns, and fail if the second is slower
    Versus(versus::Args),
    #[command(name = versus::protocol::SUBCOMMAND, hide = true)]
    VersusSide,
    /// List the built-in scenarios, or print one as a file to start from
    Scenario(scenario::Args),
    /// Print a scenario's map, and with --json its waypoint graph
    Map(map::Args),
    /// Say for each ray of a file whether it is clear
    Rays(rays::Args),
    /// Route every query of a Moving AI .scen file
    Paths(paths::Args),
    /// Draw a scenario's last tick as a PNG, or its run as a GIF
    Render(render::Args),
    /// Open a window, and be the player
    Play(play::Args),
}

/// A check or a comparison that failed. Every other error is bad input.
#[derive(Debug)]
struct Failed(String);

impl fmt::Display for Failed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Failed {}

fn main() -> ExitCode {
    #[cfg(unix)]
    output::fail_writes_past_the_size_limit();
    measure::memory::exit_when_exhausted();
    let outcome = match Command::parse() {
        Command::Run(args) => run::main(&args),
        Command::Stress(args) => stress::main(&args),
        Command::Sweep(args) => sweep::main(&args),
        #[cfg(unix)]
        Command::Profile(args) => profile::main(&args),
        Command::Compare(args) => compare::main(&args),
        Command::Versus(args) => versus::main(&args),
        Command::VersusSide => versus::serve::main(),
        Command::Scenario(args) => scenario::main(&args),
        Command::Map(args) => map::main(&args),
        Command::Rays(args) => rays::main(&args),
        Command::Paths(args) => paths::main(&args),
        Command::Render(args) => render::main(&args),
        Command::Play(args) => play::main(&args),
    };
    let code = outcome.map_or_else(|error| explain(&error), |()| 0);
    // Also when the signal came after the command's last check.
    interrupt::end_if_signalled();
    ExitCode::from(code)
}

/// Says what went wrong, and returns the exit code for it.
fn explain(error: &anyhow::Error) -> u8 {
    let (label, code) = match error.downcast_ref() {
        Some(Stop::Unread) => return 0,
        Some(Stop::Signal) => ("stopped", 130),
        None if error.is::<Failed>() => ("failed", 1),
        None => ("error", 2),
    };
    output::tell(label, format_args!("{error:#}"));
    code
}
