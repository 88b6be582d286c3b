//! The work that each kind of monster causes.

use anyhow::Result;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::record::{Subject, named};
use super::sample::{COUNTERS, counts};
use crate::limits;

/// Half a second of play, which evens out the senses' and the planner's rhythms.
const COUNTED_TICKS: u32 = 30;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WorkByKind {
    /// The untimed ticks, after the timed ones, that were counted.
    pub ticks: u32,
    /// Those that have monsters.
    pub kinds: IndexMap<String, KindWork>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KindWork {
    pub monsters: u64,
    pub per_tick: IndexMap<String, f64>,
}

impl WorkByKind {
    /// Steps on for at most `most_ticks`. Counting takes time, so it is kept out of timed ticks.
    pub fn count(mut subject: Subject, most_ticks: u32) -> Result<Option<Self>> {
        let world = subject.simulation.world_mut();
        let ticks = (COUNTED_TICKS.min(most_ticks)).min(limits::TICKS - world.tick());
        if ticks == 0 {
            return Ok(None);
        }
        world.count_work_by_kind(true);
        let mut sums = vec![hordekeep::Counters::default(); world.config().kinds.len()];
        for _ in 0..ticks {
            subject.step()?;
            let by_kind = subject.simulation.world().profile().counters_by_kind();
            sums.iter_mut()
                .zip(by_kind)
                .for_each(|(sum, counters)| *sum += *counters);
        }
        let world = subject.simulation.world();
        let mut monsters = vec![0; sums.len()];
        for kind in world.monsters().kinds() {
            monsters[kind.index()] += 1;
        }
        let work = sums.iter().zip(monsters).map(|(sum, monsters)| KindWork {
            monsters,
            per_tick: named(
                COUNTERS,
                counts(sum).map(|sum| sum as f64 / f64::from(ticks)),
            ),
        });
        let names = world.config().kinds.iter().map(|kind| kind.name.clone());
        let kinds = names
            .zip(work)
            .filter(|(_, work)| work.monsters > 0)
            .collect();
        Ok(Some(Self { ticks, kinds }))
    }
}
