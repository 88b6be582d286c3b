//! Simulations as entrants: each turn steps the next few ticks.

use std::time::Instant;

use anyhow::{Result, ensure};
use hordekeep::{Scenario, Simulation};

use crate::contest::Facts;
use crate::race::{Race, ns_each};
use crate::worlds::{Rung, advance, on};

pub struct Runner {
    name: String,
    simulation: Simulation,
}

impl Runner {
    /// A copy of `start`, after an untimed tick that claims its scratch memory.
    pub fn new(name: &str, start: &Simulation, rung: Rung) -> Result<Self> {
        Ok(Self {
            name: name.into(),
            simulation: advance(on(start, rung), 1)?,
        })
    }

    /// A turn of several ticks starts with one more, untimed, which wins back the caches.
    pub fn enter<'a>(&'a mut self, race: &mut Race<'a>, ticks: u32) {
        let simulation = &mut self.simulation;
        race.enter(&self.name, move || {
            if ticks > 1 {
                simulation.step()?;
            }
            let start = Instant::now();
            (0..ticks).try_for_each(|_| simulation.step())?;
            let (time, monsters) = (start.elapsed(), simulation.world().monster_count());
            Ok((ns_each(time / ticks, monsters), Facts::new()))
        });
    }
}

/// Requires runners that have had the same turns to be where the whole engine gets from `start`.
pub fn verify(runners: &[Runner], start: &Simulation) -> Result<()> {
    let ticks = runners[0].simulation.world().tick() - start.world().tick();
    let expected = advance(start.clone(), ticks)?.world().hash();
    for Runner { name, simulation } in runners {
        let hash = simulation.world().hash();
        ensure!(
            hash == expected,
            "{name} ended in hash {hash:016x}, not {expected:016x}"
        );
    }
    Ok(())
}

/// A built-in scenario with this many monsters.
pub fn sized(name: &str, monsters: &str) -> Result<Scenario> {
    let scenario = Scenario::built_in(name)?.with([("crowd.monsters", monsters)])?;
    ensure!(
        scenario.crowd_monsters() != Some(0),
        "MONSTERS must be above 0"
    );
    Ok(scenario)
}
