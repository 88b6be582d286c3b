//! What both engines share: the level, the kinds, who is alive, and the planner.

use crate::base::{ColdSort, Handle, Random, Stopwatch, Tally, TargetKey};
use crate::grid::{TerrainId, TilePos};
use crate::model::{Claim, Effects, Extras, KindTable, RawEvent, Rings, TrailRule};
use crate::nav::{Candidate, Job, Planner};
use crate::sim::goals::GoalChooser;
use crate::sim::parties::SharedSearches;
use crate::sim::{Backend, Footing, Map, Outbox, Population, Swarms};

/// The world, less the monsters' own state and the trails, which an engine lays out as it likes.
#[derive(Clone)]
pub struct SimState {
    seed: u64,
    /// The tick being run or, between ticks, the last one run.
    pub tick: u32,
    pub map: Map,
    pub kinds: KindTable,
    pub trail: TrailRule,
    pub population: Population,
    pub planner: Planner,
    pub swarms: Swarms,
    /// The places that chasers have taken round their targets.
    pub rings: Rings,
    pub extras: Extras,
    pub effects: Effects,
    /// Events raised since the last were handed to the game.
    pub events: Vec<RawEvent>,
    pub shared: SharedSearches,
    claims: Vec<Claim>,
}

impl SimState {
    pub fn new(seed: u64, map: Map, kinds: KindTable, trail: TrailRule) -> Self {
        let mut swarms = Swarms::default();
        swarms.regroup(&kinds, &map);
        Self {
            seed,
            tick: 0,
            map,
            kinds,
            trail,
            population: Population::default(),
            planner: Planner::default(),
            swarms,
            events: Vec::new(),
            claims: Vec::new(),
            shared: SharedSearches::default(),
            rings: Rings::default(),
            extras: Extras::default(),
            effects: Effects::default(),
        }
    }

    /// Takes new kinds, and gives the old ones back. Each way of moving must be one that the map has,
    /// or that of `added`.
    pub fn replace_kinds(&mut self, kinds: KindTable, added: Option<Footing>) -> KindTable {
        let place = |it: &Footing| {
            kinds
                .mobilities()
                .iter()
                .position(|&used| used == it.mobility)
        };
        let footings = &mut self.map.footings;
        footings.extend(added);
        footings.retain(|footing| place(footing).is_some());
        footings.cold_sort_by_key(place);
        self.swarms.regroup(&kinds, &self.map);
        self.shared.start_afresh();
        std::mem::replace(&mut self.kinds, kinds)
    }

    /// What the tiles mean to a kind.
    #[inline]
    pub fn footing(&self, kind: u8) -> &Footing {
        &self.map.footings[usize::from(self.kinds[kind].footing)]
    }

    /// Whether the monster in this slot hunts or fears `target`, and so reacts when told of it.
    pub fn heeds(&self, listener: usize, target: TargetKey) -> bool {
        let detects = self.kinds[self.population.kind_by_slot[listener]].detects;
        target != TargetKey::monster(listener)
            && self.population.is_alive(target)
            && detects.contains(self.population.kind_of(target))
    }

    /// A monster's random numbers for this tick.
    pub fn random_for(&self, monster: Handle) -> Random {
        Random::keyed([self.seed, monster.number(), self.tick.into()])
    }

    /// Changes a tile of the map.
    pub fn set_terrain(&mut self, tile: TilePos, to: TerrainId) {
        let change = |map: &mut Map| self.swarms.set_terrain(map, tile, to);
        self.shared.follow(&mut self.map, &self.kinds, tile, change);
    }

    /// Does this tick's work on the swarm fields, if there are any, before any monster reads them.
    /// The profiler knows its phase by its name.
    pub fn plan(&mut self, backend: &dyn Backend, threads: usize, watch: &mut Stopwatch) {
        if !self.swarms.is_empty() {
            let world = (&self.map, &self.population, backend);
            self.swarms.advance(self.tick, world, threads, watch);
        }
    }

    /// Makes room for every monster to ask for a route at once, as new ones will.
    pub fn expect_requests(&mut self) {
        self.planner.make_room(self.population.monsters.capacity());
    }

    /// Empties the rules' outboxes. What they held is sorted, here or by the planner, so no result
    /// depends on which thread filled which.
    pub fn collect<'a>(&mut self, outboxes: impl Iterator<Item = &'a mut Outbox>) {
        let first_new = self.events.len();
        self.planner.next_round();
        for outbox in outboxes {
            outbox.drain_route_commands(|command| self.planner.run(command));
            outbox.drain_events(&mut self.events);
            self.claims.append(&mut outbox.claims);
            for hold_up in outbox.hold_ups.drain(..) {
                self.swarms.report(&self.map, hold_up);
            }
            for (slot, post) in outbox.new_posts.drain(..) {
                self.extras.posts.set(slot, post);
            }
            for (slot, sighting) in outbox.sightings.drain(..) {
                self.extras.sightings.set(slot, sighting);
            }
            for (slot, command) in outbox.commands.drain(..) {
                self.extras.commands.set(slot, command);
            }
        }
        self.rings.deal(&mut self.claims);
        self.claims.clear();
        self.events[first_new..].sort_unstable_by_key(|event| (event.monster, event.kind));
    }

    /// Takes this tick's jobs from the queue, and answers at once those that share a search. `choose`
    /// must pass all its candidates to the chooser, and may share them among threads.
    pub fn admit_jobs(
        &mut self,
        jobs: &mut Vec<Job>,
        tally: &mut Tally,
        mut choose: impl FnMut(&GoalChooser, &mut [Candidate]),
    ) {
        let chooser = GoalChooser {
            map: &self.map,
            kinds: &self.kinds,
            kind_by_slot: &self.population.kind_by_slot,
            commands: &self.extras.commands,
            seed: self.seed,
            tick: self.tick,
        };
        let choose = |candidates: &mut [_]| choose(&chooser, candidates);
        let (monsters, lists) = (
            self.population.monsters.len(),
            [&mut *jobs, &mut self.shared.jobs],
        );
        self.planner.admit(self.tick, monsters, choose, lists);
        self.shared
            .run(self.tick, &self.map, &self.kinds, &mut self.planner);
        self.shared.count(&self.population.kind_by_slot, tally);
        for footing in (self.map.footings.iter_mut()).filter(|it| it.times().is_none()) {
            footing.graph.catch_up(jobs.len());
        }
    }
}
