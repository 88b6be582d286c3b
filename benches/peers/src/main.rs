//! Times hordekeep beside other ways of doing the same job, and prints the raw results as JSON.

mod crowd;
mod field;
mod ladder;
mod maps;
mod rays;
mod routes;
mod workloads;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};
use hordekeep::internals::bench::Contest;

use crate::ladder::Warmed;

const USAGE: &str = "usage: hordekeep-peers rays | routes | field | crowd MONSTERS | maps FOLDER \
                     | workloads MONSTERS [SCENARIO...] \
                     | ladder SCENARIO MONSTERS [MORE_MONSTERS] | scaling SCENARIO MONSTERS MORE_MONSTERS";

fn main() -> ExitCode {
    let Err(error) = run(&std::env::args().skip(1).collect::<Vec<_>>()) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {error:#}");
    ExitCode::from(2)
}

fn run(words: &[String]) -> Result<()> {
    let mut contests = match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["rays"] => vec![rays::contest()?],
        ["routes"] => routes::contests()?,
        ["field"] => vec![field::contest()?],
        ["crowd", monsters] => vec![crowd::contest(monsters)?],
        ["maps", folder] => maps::contests(Path::new(folder))?,
        ["workloads", monsters, ref names @ ..] => vec![workloads::contest(monsters, names)?],
        ["ladder", name, monsters] => vec![Warmed::new(name, monsters)?.ladder()?],
        ["ladder", name, fewer, more] => at_two_counts(name, fewer, more)?,
        ["scaling", name, fewer, more] => {
            let smaller = Warmed::new(name, fewer)?;
            vec![Warmed::new(name, more)?.scaling(&smaller)?]
        }
        _ => bail!(USAGE),
    };
    for entrant in contests.iter_mut().flat_map(|it| &mut it.entrants) {
        entrant.version = locked_version(&entrant.name);
    }
    Ok(serde_json::to_writer_pretty(std::io::stdout(), &contests)?)
}

/// The version of the crate that has this name, if there is one.
fn locked_version(name: &str) -> Option<String> {
    let heading = format!("name = \"{name}\"\nversion = \"");
    let (_, rest) = include_str!("../../../Cargo.lock").split_once(&heading)?;
    Some(rest.split_once('"')?.0.into())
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
