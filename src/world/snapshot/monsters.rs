//! A world's monsters as a snapshot's records.

use std::convert::Infallible;

use serde::ser::{Serialize, SerializeSeq, Serializer};

use crate::base::TargetKey;
use crate::model::{Gait, Monster};
use crate::nav::Route;
use crate::save::{MonsterList, Saved, latest};
use crate::{Result, World};

/// Spawn order is random in memory. Fetching this many monsters before any is used lets their cache
/// misses overlap.
const BATCH: usize = 64;

/// Makes each record as it is visited.
pub struct MonsterRecords<'a>(pub &'a World);

impl MonsterRecords<'_> {
    pub fn to_vec(&self) -> Vec<latest::Monster> {
        let mut records = Vec::new();
        let Ok(()) = self.try_for_each(|record| {
            records.push(record.clone());
            Ok::<_, Infallible>(())
        });
        records
    }

    /// The route that a monster walks, or has yet to collect.
    fn route(&self, monster: &Monster) -> Option<Route<'_>> {
        let (planner, slot) = (&self.0.sim.planner, monster.memory.id.slot());
        match monster.intent.gait {
            Gait::Walk => Some(planner.route(slot)),
            Gait::Wait => planner.answer(slot),
            _ => None,
        }
    }

    /// `spare` is the memory for its route's tiles.
    #[inline(always)]
    fn record(&self, monster: &Monster, spare: &mut Vec<[u16; 2]>) -> latest::Monster {
        let Monster {
            kind,
            body,
            intent,
            memory,
        } = monster;
        let route = self.route(monster).map(|route| {
            route.list_tiles(spare);
            latest::Route {
                goal: route.goal.save(),
                tiles: std::mem::take(spare),
            }
        });
        let crumbs = match self.0.sim.kinds[*kind].leaves_trail {
            true => self.0.crumbs(TargetKey::monster(memory.id.slot())),
            false => Vec::new(),
        };
        let (duties, slot) = (&self.0.sim.duties, memory.id.slot());
        latest::Monster {
            kind: *kind,
            body: body.save(),
            intent: intent.save(),
            memory: memory.save(),
            user_data: self.0.user_data.get(memory.id.slot()),
            crumbs: crumbs.into_iter().map(|crumb| crumb.save()).collect(),
            route,
            post: (self.0.sim.kinds[*kind].keeps_post()).then(|| duties.post(slot).save()),
            round: duties.round(slot).iter().map(Saved::save).collect(),
        }
    }
}

impl MonsterList for MonsterRecords<'_> {
    fn try_for_each<E>(
        &self,
        mut visit: impl FnMut(&latest::Monster) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut batch, mut spare) = (Vec::with_capacity(BATCH), Vec::new());
        let World { sim, backend, .. } = self.0;
        let read = backend.reader(sim);
        for ids in sim.population.monsters.in_spawn_order().chunks(BATCH) {
            batch.clear();
            ids.iter().for_each(|id| sim.planner.prefetch(id.slot()));
            read(ids, &mut batch);
            let routes = batch.iter().filter_map(|monster| self.route(monster));
            routes.for_each(Route::prefetch);
            for monster in &batch {
                let record = self.record(monster, &mut spare);
                visit(&record)?;
                if let Some(route) = record.route {
                    spare = route.tiles;
                }
            }
        }
        Ok(())
    }
}

impl Serialize for MonsterRecords<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut list = to.serialize_seq(Some(self.0.monster_count()))?;
        self.try_for_each(|record| list.serialize_element(record))?;
        list.end()
    }
}
