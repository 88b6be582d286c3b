//! The same simulation, written plainly: a struct a monster, a byte a tile, one thread.
//!
//! It is the fast engine's oracle and its baseline. It shares the rules, the level and the planner's
//! queue with it, and none of its stores, indexes or kernels.

mod astar;
mod buckets;
mod movement;
mod senses;
mod tiles;

use std::collections::VecDeque;

pub use tiles::Tiles;

use crate::engine::{Glimpse, Horde, Means, is_within};
use crate::grid::{Point, Tile};
use crate::mind::motion::FEELERS;
use crate::mind::{Crumb, Dropper, Mind, Monster, Outbox, Percept};
use crate::profile::{Counters, Phase, Stopwatch, Tally};
use crate::stage::Stage;
use crate::store::Key;
use buckets::Buckets;

/// Monsters as an array of structs, by slot.
#[derive(Clone)]
pub struct PlainHorde {
    actors: Vec<Option<Actor>>,
    /// Each slot's crumbs, newest first: the monsters', then the players'.
    trails: [Vec<Option<Trail>>; 2],
    tiles: Tiles,
    monster_buckets: Buckets,
    player_buckets: Buckets,
    outbox: Outbox,
}

/// A monster, and what this tick has found out about it so far.
#[derive(Clone)]
struct Actor {
    monster: Monster,
    percept: Option<Percept>,
    crowding: movement::Crowding,
}

#[derive(Clone)]
struct Trail {
    dropper: Dropper,
    crumbs: VecDeque<Crumb>,
}

impl PlainHorde {
    pub fn new(stage: &Stage) -> Self {
        Self {
            actors: Vec::new(),
            trails: Default::default(),
            tiles: Tiles::new(&stage.walls),
            monster_buckets: Buckets::new(&stage.walls, 4),
            player_buckets: Buckets::new(&stage.walls, 16),
            outbox: Outbox::default(),
        }
    }

    fn monster(&self, slot: usize) -> &Monster {
        &self.actors[slot]
            .as_ref()
            .expect("the slot is in use")
            .monster
    }

    fn monsters(&self) -> impl Iterator<Item = &Monster> {
        self.actors.iter().flatten().map(|actor| &actor.monster)
    }

    fn crumbs(&self, owner: Key) -> impl Iterator<Item = &Crumb> {
        let trail = self.trails[usize::from(owner.is_player())].get(owner.slot());
        trail.into_iter().flatten().flat_map(|trail| &trail.crumbs)
    }

    /// Works something out for each monster from all of them, and keeps it with that monster.
    fn survey<T>(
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
    fn index(&mut self, stage: &Stage) {
        let monsters = self.actors.iter().flatten().map(|actor| &actor.monster);
        self.monster_buckets
            .fill(monsters.map(|monster| (monster.memory.id.slot(), monster.body.at)));
        let players = &stage.players;
        self.player_buckets.fill(
            players
                .roster
                .live_slots()
                .map(|slot| (slot, players.at(slot))),
        );
    }

    #[inline(never)]
    fn sight(&mut self, stage: &Stage, tally: &mut Tally) {
        self.survey(
            |horde, Actor { monster, .. }| {
                let mut work = Counters::default();
                let rays = &mut work.sight_rays;
                let seen = horde.look(monster, stage, rays);
                let percept = seen.or_else(|| horde.listen(monster, stage, rays));
                tally.add(monster.kind, work);
                percept
            },
            |actor, percept| actor.percept = percept,
        );
    }

    #[inline(never)]
    fn smell(&mut self, stage: &Stage, tally: &mut Tally) {
        tally.total.crumbs = self.age_trails(stage);
        self.survey(
            |horde, actor| {
                let (mut work, kind) = (Counters::default(), actor.monster.kind);
                let scent = horde.sniff(actor, stage, &mut work.smell_rays);
                tally.add(kind, work);
                if let Some(work) = tally.by_kind.get_mut(usize::from(kind)) {
                    let owner = Key::monster(actor.monster.memory.id.slot());
                    work.crumbs += horde.crumbs(owner).count() as u64;
                }
                scent.or(actor.percept)
            },
            |actor, percept| actor.percept = percept,
        );
    }

    #[inline(never)]
    fn decide(&mut self, stage: &Stage, outbox: &mut Outbox) {
        for slot in 0..self.actors.len() {
            // The rules ask only where a monster's own target is, or the one that it now senses.
            let Some(actor) = &self.actors[slot] else {
                continue;
            };
            let target = actor
                .percept
                .map(|percept| percept.target)
                .or(actor.monster.intent.target);
            let target = target.filter(|key| !key.is_player() && stage.is_alive(*key));
            let body = target.map_or(actor.monster.body, |key| self.monster(key.slot()).body);
            if let Some(actor) = &mut self.actors[slot] {
                Mind::new(stage, &mut actor.monster, outbox).think(actor.percept, &|_| body);
            }
        }
    }

    #[inline(never)]
    fn plan(stage: &mut Stage, outbox: &mut Outbox, tally: &mut Tally) {
        let mut jobs = Vec::new();
        stage.collect([&mut *outbox].into_iter());
        stage.admit_jobs(&mut outbox.search, &mut jobs);
        for job in &jobs {
            let legs = astar::route(stage, job.from, job.goal.tile());
            stage.planner.deliver(job, &legs);
        }
        let kinds = jobs.iter().map(|job| stage.kinds[job.slot as usize]);
        tally.count(kinds, |work, searches| work.path_searches += searches);
    }

    #[inline(never)]
    fn separate(&mut self, stage: &Stage) {
        self.survey(
            |horde, actor| horde.crowding(&actor.monster, stage),
            |actor, crowding| actor.crowding = crowding,
        );
    }

    #[inline(never)]
    fn steer(&mut self, stage: &Stage) {
        for actor in self.actors.iter_mut().flatten() {
            let traits = &stage.bestiary[actor.monster.kind];
            movement::advance(&mut actor.monster, traits, &actor.crowding, &self.tiles);
        }
    }
}

impl Horde for PlainHorde {
    fn step(&mut self, stage: &mut Stage, _means: Means, watch: &mut Stopwatch) {
        let mut outbox = std::mem::take(&mut self.outbox);
        self.index(stage);
        watch.lap(Phase::Index);
        self.sight(stage, watch.tally());
        watch.lap(Phase::Sight);
        self.smell(stage, watch.tally());
        watch.lap(Phase::Smell);
        self.decide(stage, &mut outbox);
        watch.lap(Phase::Decide);
        Self::plan(stage, &mut outbox, watch.tally());
        watch.lap(Phase::Plan);
        self.separate(stage);
        watch.lap(Phase::Separate);
        self.steer(stage);
        watch.lap(Phase::Steer);
        self.outbox = outbox;
        // This engine skips nobody.
        let kinds = stage.monsters.live_slots().map(|slot| stage.kinds[slot]);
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
        self.actors[slot] = Some(Actor {
            monster: *monster,
            percept: None,
            crowding: Default::default(),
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

    fn glimpse_all(&self, _stage: &Stage, visit: &mut dyn FnMut(Glimpse)) {
        for &Monster {
            kind,
            body,
            intent,
            memory,
        } in self.monsters()
        {
            visit(Glimpse {
                slot: memory.id.slot(),
                kind,
                state: intent.state,
                body,
            });
        }
    }

    fn edit_within(
        &mut self,
        corners: [Point; 2],
        _stage: &Stage,
        edit: &mut dyn FnMut(&mut Monster),
    ) {
        let monsters = self
            .actors
            .iter_mut()
            .flatten()
            .map(|actor| &mut actor.monster);
        monsters
            .filter(|monster| is_within(monster.body.at, corners))
            .for_each(edit);
    }

    fn open_trail(&mut self, owner: Key, dropper: Dropper, crumbs: &[Crumb]) {
        let trails = &mut self.trails[usize::from(owner.is_player())];
        trails.resize(trails.len().max(owner.slot() + 1), None);
        trails[owner.slot()] = Some(Trail {
            dropper,
            crumbs: crumbs.iter().copied().collect(),
        });
    }

    fn close_trail(&mut self, owner: Key, _now: u32) {
        self.trails[usize::from(owner.is_player())][owner.slot()] = None;
    }

    fn trail(&self, owner: Key, _now: u32) -> Vec<Crumb> {
        self.crumbs(owner).copied().collect()
    }

    fn set_wall(&mut self, tile: Tile, wall: bool) {
        self.tiles.set(tile, wall);
    }

    fn prepare(&mut self, _stage: &Stage, _means: Means) {}

    fn boxed_clone(&self) -> Box<dyn Horde> {
        Box::new(self.clone())
    }
}
