//! Times hordekeep beside other ways of doing the same job, and prints the raw results as JSON.

#[path = "../../shared/contest.rs"]
mod contest;
mod crowd;
mod ladder;
mod maps;
#[path = "../../shared/queries.rs"]
mod queries;
mod race;
mod rays;
#[path = "../../shared/replay.rs"]
mod replay;
mod routes;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};

const USAGE: &str = "usage: hordekeep-peers rays | routes | crowd MONSTERS | maps FOLDER \
                     | ladder SCENARIO MONSTERS TICKS [RUNG...]";

fn main() -> ExitCode {
    let Err(error) = run(&std::env::args().skip(1).collect::<Vec<_>>()) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {error:#}");
    ExitCode::from(2)
}

fn run(words: &[String]) -> Result<()> {
    let contests = match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["rays"] => vec![rays::contest()?],
        ["routes"] => routes::contests()?,
        ["crowd", monsters] => vec![crowd::contest(monsters)?],
        ["maps", folder] => maps::contests(Path::new(folder))?,
        ["ladder", scenario, monsters, ticks, ref rungs @ ..] => {
            vec![ladder::contest(scenario, monsters, ticks, rungs)?]
        }
        _ => bail!(USAGE),
    };
    Ok(serde_json::to_writer_pretty(std::io::stdout(), &contests)?)
}
