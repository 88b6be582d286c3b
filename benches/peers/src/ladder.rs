//! One scenario, run in different ways and at different sizes.

use std::time::Instant;

use anyhow::{Result, ensure};
use hordekeep::internals::kernels::Floor;
use hordekeep::{Scenario, Simulation};

use crate::contest::{Contest, Facts};
use crate::race::{Race, facts, ns_each};
use crate::turns::{Runner, sized, verify};
use crate::worlds::{REFERENCE_BY_PLACE, Rung, warm, warm_in_place_order};

/// A scenario and the end of its warm-up, which takes long enough to be worth sharing.
pub struct Warmed {
    scenario: Scenario,
    start: Simulation,
}

impl Warmed {
    pub fn new(name: &str, monsters: &str) -> Result<Self> {
        let scenario = sized(name, monsters)?;
        let start = warm(&scenario)?;
        Ok(Self { scenario, start })
    }

    fn monsters(&self) -> usize {
        self.start.world().monster_count()
    }

    fn runner(&self, rung: Rung) -> Result<Runner> {
        Runner::new(rung.name(), &self.start, rung)
    }

    fn run(&self, race: Race, kind: &str) -> Result<Contest> {
        let name = format!("{kind} {}", self.scenario.name());
        race.run(&name, facts([("monsters", self.monsters() as f64)]))
    }

    /// The same ticks on one thread, from the reference engine to SIMD.
    pub fn ladder(&self) -> Result<Contest> {
        // The reference engine takes seconds over a tick of a million.
        let ticks = (400_000 / self.monsters()).clamp(1, 8) as u32;
        let in_order = warm_in_place_order(&self.scenario)?;
        let mut runners = [
            Runner::new(REFERENCE_BY_PLACE, &in_order, Rung::Reference)?,
            self.runner(Rung::Reference)?,
            self.runner(Rung::Scalar)?,
            self.runner(Rung::Simd)?,
        ];
        let mut race = Race::new(6..=21, 10);
        for runner in &mut runners {
            runner.enter(&mut race, ticks);
        }
        enter_floor(&mut race, self.monsters());
        let contest = self.run(race, "ladder")?;
        verify(&runners[..1], &in_order)?;
        verify(&runners[1..], &self.start)?;
        Ok(contest)
    }

    /// The same ticks on one thread and on all, beside those of a smaller crowd on one.
    pub fn scaling(&self, smaller: &Self) -> Result<Contest> {
        const TICKS: u32 = 3;
        let mut runners = [
            Runner::new("smaller", &smaller.start, Rung::Simd)?,
            self.runner(Rung::Simd)?,
            self.runner(Rung::Threads)?,
        ];
        let mut race = Race::new(9..=31, 8);
        for runner in &mut runners {
            runner.enter(&mut race, TICKS);
        }
        let mut contest = self.run(race, "scaling")?;
        verify(&runners[..1], &smaller.start)?;
        verify(&runners[1..], &self.start)?;
        (contest.facts).insert("smaller".into(), smaller.monsters() as f64);
        Ok(contest)
    }

    /// Setting the scenario up, beside a tick of it, both on one thread.
    pub fn set_up(&self) -> Result<Contest> {
        let (mut runner, mut race) = (self.runner(Rung::Simd)?, Race::new(3..=9, 4));
        runner.enter(&mut race, 3);
        race.enter("set-up", || {
            let start = Instant::now();
            let fresh = Simulation::new(&self.scenario, Rung::Simd.execution())?;
            let ns = ns_each(start.elapsed(), fresh.world().monster_count());
            Ok((ns, Facts::new()))
        });
        self.run(race, "set-up")
    }
}

fn enter_floor(race: &mut Race, monsters: usize) {
    let mut floor = Floor::new(monsters);
    let row_bytes = floor.row_bytes() as f64;
    let check = move |swept| {
        ensure!(swept, "the sweep missed a column");
        Ok(facts([("row_bytes", row_bytes)]))
    };
    race.enter_job("floor", monsters, move || floor.sweep(), check);
}
