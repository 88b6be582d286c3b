//! One scenario, run in different ways and at different sizes.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use hordekeep::internals::bench::{
    Contest, Facts, Race, Rung, advance, facts, ns_each, sized, timed, warm, warm_in_place_order,
};
use hordekeep::internals::kernels::Floor;
use hordekeep::{Scenario, Simulation};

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

    fn run(
        &self,
        race: Race,
        kind: &str,
        rounds: RangeInclusive<usize>,
        seconds: u64,
    ) -> Result<Contest> {
        let name = format!("{kind} {}", self.scenario.name());
        let size = facts([("monsters", self.monsters() as f64)]);
        race.run(&name, size, rounds, seconds)
    }

    /// The same ticks on one thread, from the reference engine to SIMD.
    pub fn ladder(&self) -> Result<Contest> {
        // The reference engine takes seconds over a tick of a million.
        let ticks = (400_000 / self.monsters()).clamp(1, 8) as u32;
        let in_order = warm_in_place_order(&self.scenario)?;
        let mut by_place = Rung::Reference.fork(&in_order)?;
        let mut reference = Rung::Reference.fork(&self.start)?;
        let mut scalar = Rung::Scalar.fork(&self.start)?;
        let mut simd = Rung::Simd.fork(&self.start)?;
        let mut race = Race::default();
        race.enter_ticks("reference_by_place", &mut by_place, ticks);
        race.enter_ticks("reference", &mut reference, ticks);
        race.enter_ticks("scalar", &mut scalar, ticks);
        race.enter_ticks("simd", &mut simd, ticks);
        enter_floor(&mut race, self.monsters());
        let contest = self.run(race, "ladder", 6..=21, 10)?;
        verify(&[by_place], &in_order)?;
        verify(&[reference, scalar, simd], &self.start)?;
        Ok(contest)
    }

    /// The same ticks on one thread and on all, beside those of a smaller crowd on one.
    pub fn scaling(&self, smaller: &Self) -> Result<Contest> {
        const TICKS: u32 = 3;
        let mut small = Rung::Simd.fork(&smaller.start)?;
        let mut simd = Rung::Simd.fork(&self.start)?;
        let mut threads = Rung::Threads.fork(&self.start)?;
        let mut race = Race::default();
        race.enter_ticks("smaller", &mut small, TICKS);
        race.enter_ticks("simd", &mut simd, TICKS);
        race.enter_ticks("threads", &mut threads, TICKS);
        let mut contest = self.run(race, "scaling", 9..=31, 8)?;
        verify(&[small], &smaller.start)?;
        verify(&[simd, threads], &self.start)?;
        (contest.facts).insert("smaller".into(), smaller.monsters() as f64);
        Ok(contest)
    }

    /// Setting the scenario up, beside a tick of it, both on one thread.
    pub fn set_up(&self) -> Result<Contest> {
        let mut simd = Rung::Simd.fork(&self.start)?;
        let mut race = Race::default();
        race.enter_ticks("simd", &mut simd, 3);
        race.enter("set-up", || {
            let (time, fresh) = timed(|| Simulation::new(&self.scenario, Rung::Simd.execution()));
            Ok((ns_each(time, fresh?.world().monster_count()), Facts::new()))
        });
        self.run(race, "set-up", 3..=9, 4)
    }
}

/// Requires simulations that have had the same turns to be where the whole engine gets from `start`.
fn verify(ends: &[Simulation], start: &Simulation) -> Result<()> {
    let ticks = ends[0].world().tick() - start.world().tick();
    let expected = advance(start.clone(), ticks)?.world().hash();
    for world in ends.iter().map(Simulation::world) {
        let execution = world.execution();
        ensure!(world.hash() == expected, "{execution:?} gave another hash");
    }
    Ok(())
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
