//! Scenarios beside each other, at one count and on one thread.

use anyhow::Result;
use hordekeep::internals::bench::{Contest, Race, Rung, advance, facts, sized, warm};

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
    let mut runners = vec![("horde", Rung::Simd.fork(&horde)?)];
    for name in names {
        let start = warm(&sized(name, monsters)?)?;
        runners.push((name, Rung::Simd.fork(&start)?));
        if *name == "pathstorm" {
            runners.push(("pathstorm threads", Rung::Threads.fork(&start)?));
        }
    }
    let ticks_left = SETTLED_TICK - horde.world().tick();
    let settled = advance(horde, ticks_left)?;
    runners.push(("settled", Rung::Simd.fork(&settled)?));
    let mut race = Race::default();
    for (name, simulation) in &mut runners {
        race.enter_ticks(name, simulation, TICKS);
    }
    race.run("workloads", job, ROUNDS..=ROUNDS, 0)
}
