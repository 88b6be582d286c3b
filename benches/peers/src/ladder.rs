//! The same ticks, ending in the same hash, on each rung from the reference engine to threads.

use anyhow::{Context, Result, ensure};
use hordekeep::Scenario;
use hordekeep::internals::kernels::Floor;

use crate::contest::{Contest, Facts};
use crate::race::{Race, facts, ns_each};
use crate::replay::{RUNGS, Replay};

/// With no `rungs`, on all of them.
pub fn contest(name: &str, monsters: &str, ticks: &str, rungs: &[&str]) -> Result<Contest> {
    let ticks = ticks.parse().ok().filter(|ticks| *ticks > 0);
    let ticks = ticks.context("TICKS must be a whole number above 0")?;
    let are_known = rungs.iter().all(|rung| RUNGS.contains(rung));
    ensure!(are_known, "the rungs are {}", RUNGS.join(", "));
    let scenario = Scenario::built_in(name)?.with([("crowd.monsters", monsters)])?;
    let warmed = Replay::new(&scenario, ticks)?;
    let monsters = warmed.start.world().monster_count();
    ensure!(monsters > 0, "MONSTERS must be above 0");

    let mut race = Race::default();
    race.least_rounds = 3;
    for rung in if rungs.is_empty() { &RUNGS } else { rungs } {
        let replay = warmed.on(rung);
        race.enter(rung, move || {
            Ok((
                ns_each(replay.play(|_, wall| wall)?, monsters),
                Facts::new(),
            ))
        });
    }
    let mut floor = Floor::new(monsters);
    let row_bytes = floor.row_bytes() as f64;
    race.enter_job(
        "floor",
        monsters,
        move || floor.sweep(),
        move |swept| {
            ensure!(swept, "the sweep missed a column");
            Ok(facts([("row_bytes", row_bytes)]))
        },
    );
    let job = facts([
        ("monsters", monsters as f64),
        ("warmup", scenario.warmup().into()),
        ("ticks", warmed.ticks.into()),
    ]);
    Ok(Contest {
        hash: Some(format!("{:016x}", warmed.hash)),
        ..race.run(name, job)?
    })
}
