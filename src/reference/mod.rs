//! The same simulation, written plainly: a struct a monster, a byte a tile, one thread.
//!
//! It is the fast engine's oracle and its baseline. It shares the rules, the level, the planner's
//! queue and the timed routes with it, and none of its stores, indexes or kernels.

mod astar;
mod buckets;
mod crowding;
mod movement;
mod senses;
mod tiles;

use std::collections::VecDeque;

use tiles::Obstacles;
pub use tiles::Tiles;

use crate::base::{Counters, Phase, Stopwatch, Tally, TargetKey};
use crate::grid::{Point, TilePos};
use crate::model::lumps::Lump;
use crate::model::motion::FEELERS;
use crate::model::{Crumb, DropSchedule, KindSet, Monster, Percept, Slots};
use crate::nav::Meter;
use crate::rules::{Agent, Neighbours};
use crate::sim::{
    Area, Backend, ExecContext, MonsterSummary, Outbox, SimState, StateCounts, Unindexed,
};
use buckets::Buckets;

/// Monsters as an array of structs, by slot.
#[derive(Clone)]
pub struct ReferenceBackend {
    actors: Vec<Option<Actor>>,
    /// Each slot's crumbs, newest first: the monsters', then the players'.
    trails: [Vec<Option<Trail>>; 2],
    /// One for each footing.
    obstacles: Vec<Obstacles>,
    monster_buckets: Buckets,
    player_buckets: Buckets,
    /// The slots that the game has filled or moved since the buckets were.
    unindexed: Unindexed,
    has_lumps: bool,
    /// The widest radius of any monster, and whether any blocks, as the tick began.
    widest_radius: f32,
    has_blockers: bool,
    outbox: Outbox,
}

/// A monster, and what this tick has found out about it so far.
#[derive(Clone)]
struct Actor {
    monster: Monster,
    percept: Option<Percept>,
    stance: crowding::Stance,
    /// Whether its gait was to stand as the tick began.
    stood: bool,
    /// Nothing, if it is in a lump and is not the oldest there.
    pushes_as: Option<Lump>,
    crowding: movement::Crowding,
    /// The bodies near it that may stop its step, each with its kind.
    blockers: Vec<(Point, u8)>,
}

#[derive(Clone)]
struct Trail {
    schedule: DropSchedule,
    crumbs: VecDeque<Crumb>,
}

impl ReferenceBackend {
    pub fn new(sim: &SimState) -> Self {
        Self {
            actors: Vec::new(),
            trails: Default::default(),
            obstacles: sim.map.footings.iter().map(Obstacles::new).collect(),
            monster_buckets: Buckets::new(&sim.map.plain().walls, 4),
            player_buckets: Buckets::new(&sim.map.plain().walls, 16),
            unindexed: Unindexed::new(&sim.map.plain().walls),
            has_lumps: false,
            widest_radius: 0.0,
            has_blockers: false,
            outbox: Outbox::default(),
        }
    }

    fn monster(&self, slot: usize) -> &Monster {
        &self.actors[slot]
            .as_ref()
            .expect("the slot is in use")
            .monster
    }

    fn obstacles(&self, sim: &SimState, kind: u8) -> &Obstacles {
        &self.obstacles[usize::from(sim.kinds[kind].footing)]
    }

    fn monsters(&self) -> impl Iterator<Item = &Monster> {
        self.actors.iter().flatten().map(|actor| &actor.monster)
    }

    fn crumbs(&self, owner: TargetKey) -> impl Iterator<Item = &Crumb> {
        let trail = self.trails[usize::from(owner.is_player())].get(owner.slot());
        trail.into_iter().flatten().flat_map(|trail| &trail.crumbs)
    }

    /// For each monster, calls `find`, which may read all the others, and then `keep` with the result.
    fn for_each_actor<T>(
        &mut self,
        mut find: impl FnMut(&Self, &Actor) -> T,
        keep: impl Fn(&mut Actor, T),
    ) {
        for slot in 0..self.actors.len() {
            let found = self.actors[slot].as_ref().map(|actor| find(self, actor));
            if let (Some(actor), Some(found)) = (&mut self.actors[slot], found) {
                keep(actor, found);
            }
        }
    }

    #[inline(never)]
    fn index(&mut self, sim: &SimState) {
        (self.widest_radius, self.has_blockers) = (0.0, false);
        for actor in self.actors.iter_mut().flatten() {
            let params = &sim.kinds[actor.monster.kind];
            self.widest_radius = self.widest_radius.max(params.radius);
            self.has_blockers |= params.blocks;
            actor.stance = crowding::Stance::of(&actor.monster, params);
            actor.stood = actor.monster.intent.gait.stands();
            actor.pushes_as = Some(Lump {
                at: actor.monster.body.at,
                weight: 1,
            });
        }
        let monsters = self.actors.iter().flatten().map(|actor| &actor.monster);
        self.monster_buckets
            .fill(monsters.map(|monster| (monster.memory.id.slot(), monster.body.at)));
        self.unindexed.clear();
        self.form_lumps(sim);
        let players = &sim.population.players;
        self.player_buckets.fill(
            players
                .slots
                .live_slots()
                .map(|slot| (slot, players.at(slot))),
        );
    }

    #[inline(never)]
    fn sight(&mut self, sim: &SimState, tally: &mut Tally) {
        self.for_each_actor(
            |backend, Actor { monster, .. }| {
                let mut work = Counters::default();
                let seen = backend.look(monster, sim, &mut work);
                let percept = seen.or_else(|| backend.listen(monster, sim, &mut work));
                tally.add(monster.kind, work);
                percept
            },
            |actor, percept| actor.percept = percept,
        );
    }

    #[inline(never)]
    fn smell(&mut self, sim: &SimState, tally: &mut Tally) {
        tally.total.crumbs = self.age_trails(sim);
        self.for_each_actor(
            |backend, actor| {
                let (mut work, kind) = (Counters::default(), actor.monster.kind);
                let scent = backend.sniff(actor, sim, &mut work.smell_rays);
                tally.add(kind, work);
                if let Some(work) = tally.by_kind.get_mut(usize::from(kind)) {
                    let owner = TargetKey::monster(actor.monster.memory.id.slot());
                    work.crumbs += backend.crumbs(owner).count() as u64;
                }
                scent.or(actor.percept)
            },
            |actor, percept| actor.percept = percept,
        );
    }

    #[inline(never)]
    fn decide(&mut self, sim: &SimState, outbox: &mut Outbox) {
        self.for_each_actor(
            |backend, actor| {
                let mut monster = actor.monster;
                Agent::new(sim, &mut monster, outbox).think(actor.percept, backend);
                monster
            },
            |actor, monster| actor.monster = monster,
        );
    }

    #[inline(never)]
    fn plan(sim: &mut SimState, outbox: &mut Outbox, tally: &mut Tally) {
        let mut jobs = Vec::new();
        sim.collect([&mut *outbox].into_iter());
        sim.admit_jobs(&mut jobs, tally, |chooser, candidates| {
            chooser.choose(candidates, &mut outbox.search);
        });
        let mut meter = Meter::default();
        meter.start(jobs.iter().map(|job| job.budget_left));
        for (index, job) in jobs.iter().enumerate() {
            if index < meter.served() {
                let ways = sim.map.footings[usize::from(job.footing)].ways();
                let (mut legs, to) = (Vec::new(), job.goal.tile());
                outbox.search.forget();
                if !ways.timed_route([job.from, to], &mut outbox.search, &mut legs) {
                    legs = astar::route(ways, job.from, to);
                }
                meter.charge(index, job.from, &legs);
                sim.planner.deliver(job, &legs);
            }
        }
        sim.planner
            .put_back(sim.tick, &jobs.split_off(meter.served()));
        let kinds = jobs
            .iter()
            .map(|job| sim.population.kind_by_slot[job.slot as usize]);
        tally.count(kinds, |work, searches| work.path_searches += searches);
    }

    #[inline(never)]
    fn separate(&mut self, sim: &SimState, tally: &mut Tally) {
        self.for_each_actor(
            |backend, actor| {
                let mut work = Counters::default();
                let crowding = backend.crowding(actor, sim, &mut work.separation_pairs);
                tally.add(actor.monster.kind, work);
                (crowding, backend.blockers(actor, sim))
            },
            |actor, found| (actor.crowding, actor.blockers) = found,
        );
    }

    #[inline(never)]
    fn steer(&mut self, sim: &SimState) {
        for actor in self.actors.iter_mut().flatten() {
            let footing = usize::from(sim.kinds[actor.monster.kind].footing);
            movement::advance(actor, sim, &self.obstacles[footing].cells);
        }
    }
}

impl Neighbours for ReferenceBackend {
    fn place_of(&self, slot: usize, _: Point) -> Point {
        self.monster(slot).body.at
    }

    fn step_of(&self, slot: usize, _: Point) -> glam::IVec2 {
        self.monster(slot).body.step()
    }

    fn near(&self, at: Point, range: f32, whom: KindSet, visit: &mut dyn FnMut(TargetKey, Point)) {
        if whom.players {
            (self.player_buckets).near(at, range, |slot, at| visit(TargetKey::player(slot), at));
        }
        if whom.kinds != 0 {
            self.monster_buckets.near(at, range, |slot, at| {
                if whom.contains(Some(self.monster(slot).kind)) {
                    visit(TargetKey::monster(slot), at);
                }
            });
        }
    }

    fn standing_near(&self, at: Point, range: f32, visit: &mut dyn FnMut(usize, Point)) {
        self.monster_buckets.near(at, range, |slot, at| {
            if self.actors[slot].as_ref().is_some_and(|actor| actor.stood) {
                visit(slot, at);
            }
        });
    }
}

impl Backend for ReferenceBackend {
    fn step(&mut self, sim: &mut SimState, _exec: ExecContext, watch: &mut Stopwatch) {
        let mut outbox = std::mem::take(&mut self.outbox);
        self.index(sim);
        watch.lap(Phase::Index);
        self.sight(sim, watch.tally());
        watch.lap(Phase::Sight);
        self.smell(sim, watch.tally());
        watch.lap(Phase::Smell);
        self.decide(sim, &mut outbox);
        watch.lap(Phase::Decide);
        self.separate(sim, watch.tally());
        watch.lap(Phase::Separate);
        self.steer(sim);
        watch.lap(Phase::Steer);
        Self::plan(sim, &mut outbox, watch.tally());
        watch.lap(Phase::Plan);
        self.outbox = outbox;
        // This engine skips nobody.
        let kinds = sim
            .population
            .monsters
            .live_slots()
            .map(|slot| sim.population.kind_by_slot[slot]);
        let work = Counters {
            decisions: 1,
            feeler_rays: FEELERS,
            ..Counters::default()
        };
        kinds.for_each(|kind| watch.tally().add(kind, work));
    }

    fn insert(&mut self, monster: &Monster) {
        let slot = monster.memory.id.slot();
        self.actors.resize(self.actors.len().max(slot + 1), None);
        self.unindexed.place(slot, monster.body.at);
        self.actors[slot] = Some(Actor {
            monster: *monster,
            percept: None,
            stance: Default::default(),
            stood: false,
            pushes_as: None,
            crowding: Default::default(),
            blockers: Vec::new(),
        });
    }

    fn remove(&mut self, slot: usize) {
        self.actors[slot] = None;
    }

    fn get(&self, slot: usize) -> Monster {
        *self.monster(slot)
    }

    fn put(&mut self, monster: &Monster) {
        self.insert(monster);
    }

    fn summarise(&self, by_slot: &mut [MonsterSummary]) {
        for (actor, place) in self.actors.iter().zip(by_slot) {
            if let Some(actor) = actor {
                *place = summary(&actor.monster);
            }
        }
    }

    fn state_counts(&self, _sim: &SimState) -> StateCounts {
        let mut counts = StateCounts::default();
        (self.monsters()).for_each(|monster| counts[monster.intent.state as usize] += 1);
        counts
    }

    fn find(&self, _sim: &SimState, area: Area, visit: &mut dyn FnMut(usize, MonsterSummary)) {
        let mut offer = |slot: usize| match &self.actors[slot] {
            Some(actor) if area.holds(actor.monster.body.at) => {
                visit(slot, summary(&actor.monster))
            }
            _ => {}
        };
        (self.monster_buckets).within(area.before_the_step(), |slot, _| {
            if !self.unindexed.contains(slot) {
                offer(slot);
            }
        });
        self.unindexed.near(area, offer);
    }

    fn find_kinds(&self, _slots: &Slots, kinds: u64, visit: &mut dyn FnMut(usize, Point)) {
        for monster in self.monsters().filter(|it| kinds >> it.kind & 1 == 1) {
            visit(monster.memory.id.slot(), monster.body.at);
        }
    }

    fn edit_within(
        &mut self,
        area: Area,
        _sim: &SimState,
        is_wanted: &dyn Fn(MonsterSummary) -> bool,
        edit: &mut dyn FnMut(&mut Monster),
    ) {
        for Actor { monster, .. } in self.actors.iter_mut().flatten() {
            if area.holds(monster.body.at) && is_wanted(summary(monster)) {
                edit(monster);
                (self.unindexed).place(monster.memory.id.slot(), monster.body.at);
            }
        }
    }

    fn open_trail(&mut self, owner: TargetKey, schedule: DropSchedule, crumbs: &[Crumb]) {
        let trails = &mut self.trails[usize::from(owner.is_player())];
        trails.resize(trails.len().max(owner.slot() + 1), None);
        trails[owner.slot()] = Some(Trail {
            schedule,
            crumbs: crumbs.iter().copied().collect(),
        });
    }

    fn close_trail(&mut self, owner: TargetKey, _now: u32) {
        self.trails[usize::from(owner.is_player())][owner.slot()] = None;
    }

    fn trail(&self, owner: TargetKey, _now: u32) -> Vec<Crumb> {
        self.crumbs(owner).copied().collect()
    }

    fn note_tile(&mut self, sim: &SimState, tile: TilePos) {
        for (obstacles, footing) in self.obstacles.iter_mut().zip(&sim.map.footings) {
            obstacles.follow(footing, tile);
        }
    }

    fn prepare(&mut self, _sim: &SimState, _exec: ExecContext) {}

    fn boxed_clone(&self) -> Box<dyn Backend> {
        Box::new(self.clone())
    }
}

fn summary(monster: &Monster) -> MonsterSummary {
    MonsterSummary {
        kind: monster.kind,
        state: monster.intent.state,
        at: monster.body.at,
        velocity: monster.body.velocity,
        facing: monster.body.facing,
    }
}
