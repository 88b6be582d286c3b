//! Finds the routes of each party with one search from its goal. Both engines do this alike.

use crate::base::Tally;
use crate::grid::TilePos;
use crate::model::KindTable;
use crate::nav::field::{Costs, Going};
use crate::nav::{Descent, Job, Planner, Search};
use crate::sim::Map;

/// A tick starts no more searches once its floods have settled this many cells.
const MOST_CELLS: u32 = 32_768;

/// The jobs that a tick has set aside, and scratch memory.
#[derive(Default)]
pub struct SharedSearches {
    /// Party after party.
    pub jobs: Vec<Job>,
    starts: Vec<TilePos>,
    legs: Vec<TilePos>,
    search: Search,
    descent: Descent,
}

/// It holds nothing from one tick to the next.
impl Clone for SharedSearches {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl SharedSearches {
    /// Answers the jobs, and returns to the queue those that this tick cannot afford.
    #[inline(never)]
    pub fn run(&mut self, now: u32, map: &Map, kinds: &KindTable, planner: &mut Planner) {
        let (mut jobs, mut served, mut cells) = (std::mem::take(&mut self.jobs), 0, 0);
        for party in jobs.chunk_by(|a, b| a.party() == b.party()) {
            if cells >= MOST_CELLS {
                break;
            }
            served += party.len();
            let footing = &map.footings[usize::from(party[0].footing)];
            let (ways, to) = (footing.ways(), party[0].goal.tile());
            if party[0].breaker.is_none() && ways.times.is_none() {
                self.starts.clear();
                self.starts.extend(party.iter().map(|job| job.from));
                let deliver = |index: usize, legs: &[TilePos]| planner.deliver(&party[index], legs);
                let (ends, search) = ((&self.starts[..], to), &mut self.search);
                (ways.graph).routes_to(ways.walls, ends, search, &mut self.legs, deliver);
                continue;
            }
            let breaks = party[0].breaker.map_or([None; _], |it| kinds[it].breaks);
            let width = footing.mobility.width;
            let going = Going {
                cells: &footing.walls,
                plain: &map.plain().walls,
                terrains: &map.terrains,
                costs: &Costs::new(width, footing.stops, &footing.speeds, &breaks),
            };
            self.descent.start(&going, to);
            for job in party {
                match self.descent.route(&going, ways, job.from) {
                    Some(legs) => planner.deliver(job, legs),
                    None => planner.store(job.slot as usize, job.goal, &[]),
                }
            }
            cells += self.descent.settled();
        }
        planner.put_back(now, &jobs[served..]);
        jobs.truncate(served);
        self.jobs = jobs;
    }

    /// Charges each search to the kind of its party's first monster.
    pub fn count(&self, kind_by_slot: &[u8], tally: &mut Tally) {
        for party in self.jobs.chunk_by(|a, b| a.party() == b.party()) {
            let kind = kind_by_slot[party[0].slot as usize];
            tally.count([kind].into_iter(), |work, one| work.path_searches += one);
        }
    }
}
