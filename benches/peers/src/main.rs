//! Times hordekeep beside other ways of doing the same job, and prints the raw results as JSON.

#[path = "../../shared/contest.rs"]
mod contest;
mod crowd;
mod ladder;
mod maps;
mod pairs;
#[path = "../../shared/queries.rs"]
mod queries;
#[path = "../../shared/race.rs"]
mod race;
mod rays;
#[path = "../../shared/replay.rs"]
mod replay;
mod routes;
#[path = "../../shared/techniques/mod.rs"]
mod techniques;
mod turns;
mod workloads;
#[path = "../../shared/worlds.rs"]
mod worlds;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};

use crate::contest::Contest;
use crate::ladder::Warmed;

const USAGE: &str = "usage: hordekeep-peers rays | routes | crowd MONSTERS | maps FOLDER \
                     | techniques MONSTERS | workloads MONSTERS [SCENARIO...] \
                     | ladder SCENARIO MONSTERS [MORE_MONSTERS] | scaling SCENARIO MONSTERS MORE_MONSTERS";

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
        ["techniques", monsters] => pairs::contests(monsters)?,
        ["workloads", monsters, ref names @ ..] => vec![workloads::contest(monsters, names)?],
        ["ladder", name, monsters] => vec![Warmed::new(name, monsters)?.ladder()?],
        ["ladder", name, fewer, more] => at_two_counts(name, fewer, more)?,
        ["scaling", name, fewer, more] => {
            let smaller = Warmed::new(name, fewer)?;
            vec![Warmed::new(name, more)?.scaling(&smaller)?]
        }
        _ => bail!(USAGE),
    };
    Ok(serde_json::to_writer_pretty(std::io::stdout(), &contests)?)
}

/// All that can be learnt from one warm-up of each count.
fn at_two_counts(name: &str, fewer: &str, more: &str) -> Result<Vec<Contest>> {
    let (smaller, larger) = (Warmed::new(name, fewer)?, Warmed::new(name, more)?);
    Ok(vec![
        smaller.ladder()?,
        larger.ladder()?,
        larger.scaling(&smaller)?,
        larger.set_up()?,
    ])
}
