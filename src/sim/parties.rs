//! Finds the routes of each party with one search from its goal. Both engines do this alike.
//!
//! A flood may take more than a tick can afford. Its party then waits in the queue, and the flood goes
//! on in the next tick, over the map as it was when it began.

use serde::{Deserialize, Serialize};

use crate::base::Tally;
use crate::grid::TilePos;
use crate::model::{KindTable, Mobility};
use crate::nav::field::{CLOSED, Costs, FloodRecord, Going};
use crate::nav::{Descent, Job, Planner, Reach, Search};
use crate::sim::{Footing, Map};

/// The cells that the floods of one tick may settle.
const MOST_CELLS: u32 = 65_536;
/// A flood still serves a monster whose goal has moved, if the monster is at least this many times as far
/// from the flood's end as the new goal is.
const LEAST_DISTANCE_RATIO: u32 = 8;

/// What decides the costs of a party's flood.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Movers {
    footing: u8,
    breaker: Option<u8>,
}

impl Movers {
    fn of(job: &Job) -> Self {
        let (footing, breaker) = (job.footing, job.breaker);
        Self { footing, breaker }
    }

    fn footing(self, map: &Map) -> &Footing {
        &map.footings[usize::from(self.footing)]
    }

    fn costs(self, map: &Map, kinds: &KindTable) -> Costs {
        let breaks = self.breaker.map_or([None; _], |kind| kinds[kind].breaks);
        self.footing(map).costs(&breaks)
    }

    fn going<'a>(self, map: &'a Map, costs: &'a Costs) -> Going<'a> {
        map.going(self.footing(map), costs)
    }
}

/// The jobs that a tick has set aside, a flood that it could not finish, and scratch memory.
#[derive(Default)]
pub struct SharedSearches {
    /// Party after party.
    pub jobs: Vec<Job>,
    /// The movers of the flood in `descent`, if that flood must go on in the next tick.
    unfinished: Option<Movers>,
    descent: Descent,
    /// The slot of the first monster of each party whose search began in this tick.
    leaders: Vec<u32>,
    starts: Vec<TilePos>,
    legs: Vec<TilePos>,
    search: Search,
}

/// It holds nothing from one tick to the next but an unfinished flood.
impl Clone for SharedSearches {
    fn clone(&self) -> Self {
        Self {
            unfinished: self.unfinished,
            descent: (self.unfinished.map(|_| self.descent.clone())).unwrap_or_default(),
            ..Self::default()
        }
    }
}

impl SharedSearches {
    /// Answers the jobs, and returns to the queue those that this tick cannot afford.
    #[inline(never)]
    pub fn run(&mut self, now: u32, map: &Map, kinds: &KindTable, planner: &mut Planner) {
        let (mut jobs, mut budget) = (std::mem::take(&mut self.jobs), MOST_CELLS);
        let mut resumes = self.take_up(now, map, &mut jobs);
        self.leaders.clear();
        for party in jobs.chunk_by(|a, b| a.party() == b.party()) {
            let (movers, is_new) = (Movers::of(&party[0]), !std::mem::take(&mut resumes));
            let (ways, to) = (movers.footing(map).ways(), party[0].goal.tile());
            if movers.breaker.is_none() && ways.times.is_none() {
                self.leaders.push(party[0].slot);
                self.starts.clear();
                self.starts.extend(party.iter().map(|job| job.from));
                let deliver = |index: usize, legs: &[TilePos]| planner.deliver(&party[index], legs);
                let (ends, search) = ((&self.starts[..], to), &mut self.search);
                (ways.graph).routes_to(ways.walls, ends, search, &mut self.legs, deliver);
            } else if budget == 0 {
                planner.put_back(now, party);
            } else {
                let costs = movers.costs(map, kinds);
                if is_new {
                    self.leaders.push(party[0].slot);
                    self.descent.start(&movers.going(map, &costs), to);
                }
                let answered = self.flood(now, party, (map, &costs), planner, &mut budget);
                planner.put_back(now, &party[answered..]);
            }
        }
        self.jobs = jobs;
    }

    /// Moves the party that an unfinished flood serves to the front of `jobs`, and says whether there is
    /// such a party. If the flood serves none, the tick picks the first party, so that a party whose goal
    /// keeps moving cannot hold up the others.
    fn take_up(&mut self, now: u32, map: &Map, jobs: &mut [Job]) -> bool {
        let Some(movers) = self.unfinished.take().filter(|_| !jobs.is_empty()) else {
            return false;
        };
        let (Footing { walls, graph, .. }, end) = (movers.footing(map), self.descent.end());
        let drift = |job: &&Job| job.goal.tile().chebyshev_distance(end);
        let is_served = |job: &&Job| {
            Movers::of(job) == movers
                && self.leads_near_goal(job)
                && graph.connected(walls, job.goal.tile(), end)
        };
        let heir = jobs.iter().filter(is_served).min_by_key(drift).copied();
        let first = heir.unwrap_or(jobs[now as usize % jobs.len()]).party();
        let before = jobs.iter().take_while(|job| job.party() != first).count();
        jobs.rotate_left(before);
        heir.is_some()
    }

    /// Whether the flood's end is near enough to a job's goal, given how far off the job starts.
    fn leads_near_goal(&self, job: &Job) -> bool {
        let end = self.descent.end();
        LEAST_DISTANCE_RATIO * job.goal.tile().chebyshev_distance(end)
            <= job.from.chebyshev_distance(end)
    }

    /// Answers a party's jobs from the descent, until one must wait. Says how many it dealt with.
    fn flood(
        &mut self,
        now: u32,
        party: &[Job],
        (map, costs): (&Map, &Costs),
        planner: &mut Planner,
        budget: &mut u32,
    ) -> usize {
        let movers = Movers::of(&party[0]);
        let (going, ways) = (movers.going(map, costs), movers.footing(map).ways());
        self.descent.forget_routes();
        for (index, job) in party.iter().enumerate() {
            if !self.leads_near_goal(job) {
                planner.put_back(now, std::slice::from_ref(job));
                continue;
            }
            match self.descent.reach(&going, ways, job.from, budget) {
                Reach::Yes => planner.deliver(job, self.descent.route(ways, job.from)),
                Reach::Never => planner.store(job.slot as usize, job.goal, &[]),
                Reach::Missed => return index,
                Reach::NotYet => {
                    self.unfinished = Some(movers);
                    return index;
                }
            }
        }
        party.len()
    }

    /// Tells an unfinished flood what `change` does to a tile.
    pub fn follow(
        &mut self,
        map: &mut Map,
        kinds: &KindTable,
        tile: TilePos,
        change: impl FnOnce(&mut Map),
    ) {
        let Some(movers) = self.unfinished else {
            return change(map);
        };
        let (costs, mut grades) = (
            movers.costs(map, kinds),
            [CLOSED; Mobility::WIDEST * Mobility::WIDEST],
        );
        for (cell, was) in movers.footing(map).cells_of(tile).zip(&mut grades) {
            *was = movers.going(map, &costs).grade(cell);
        }
        change(map);
        for (cell, was) in movers.footing(map).cells_of(tile).zip(grades) {
            (self.descent.flood).note_change(cell, was, movers.going(map, &costs).grade(cell));
        }
    }

    /// Drops any unfinished flood, because a change of the kinds may have changed its costs.
    pub fn start_afresh(&mut self) {
        self.unfinished = None;
    }

    /// What a snapshot stores of an unfinished flood.
    pub fn record(&self) -> Option<(Movers, &FloodRecord)> {
        Some((self.unfinished?, self.descent.flood.record()))
    }

    /// Takes what [`Self::record`] gave, and says whether that is sound.
    pub fn restore(
        &mut self,
        map: &Map,
        kinds: &KindTable,
        (movers, record): (Movers, FloodRecord),
    ) -> bool {
        self.unfinished = Some(movers);
        usize::from(movers.footing) < map.footings.len()
            && movers
                .breaker
                .is_none_or(|kind| usize::from(kind) < kinds.iter().len())
            && (self.descent).replay(&movers.going(map, &movers.costs(map, kinds)), record)
    }

    /// Charges each search to the kind of its party's first monster.
    pub fn count(&self, kind_by_slot: &[u8], tally: &mut Tally) {
        let kinds = self.leaders.iter().map(|&slot| kind_by_slot[slot as usize]);
        tally.count(kinds, |work, searches| work.path_searches += searches);
    }
}
