//! Scenarios beside each other, at one count and on one thread.

use anyhow::Result;

use crate::contest::Contest;
use crate::race::{Race, facts};
use crate::turns::{Runner, sized};
use crate::worlds::{Rung, advance, warm};

/// With their untimed ticks, the turns span the 300 ticks that follow each warm-up.
const ROUNDS: usize = 30;
const TICKS: u32 = 9;
/// Two simulated minutes.
const SETTLED_TICK: u32 = 7_200;

/// Beside the named scenarios run `horde` once it has settled, and `pathstorm` on every core.
pub fn contest(monsters: &str, names: &[&str]) -> Result<Contest> {
    let horde = warm(&sized("horde", monsters)?)?;
    let job = facts([
        ("monsters", horde.world().monster_count() as f64),
        ("settled_tick", SETTLED_TICK.into()),
    ]);
    let mut runners = vec![Runner::new("horde", &horde, Rung::Simd)?];
    for name in names {
        let start = warm(&sized(name, monsters)?)?;
        runners.push(Runner::new(name, &start, Rung::Simd)?);
        if *name == "pathstorm" {
            runners.push(Runner::new("pathstorm threads", &start, Rung::Threads)?);
        }
    }
    let ticks_left = SETTLED_TICK - horde.world().tick();
    let settled = advance(horde, ticks_left)?;
    runners.push(Runner::new("settled", &settled, Rung::Simd)?);
    let mut race = Race::new(ROUNDS..=ROUNDS, 0);
    for runner in &mut runners {
        runner.enter(&mut race, TICKS);
    }
    race.run("workloads", job)
}
