//! What both engines share: the level, the kinds, who is alive, and the planner.

use crate::base::{Handle, MonsterId, PlayerId, Random, Target, TargetKey};
use crate::grid::{FloorBoxes, Obstacles, Walls};
use crate::model::{Claim, KindTable, Players, RawEvent, Rings, Slots, TrailRule};
use crate::nav::{Candidate, Graph, Job, Planner};
use crate::sim::Outbox;
use crate::sim::goals::GoalChooser;

/// The world, less the monsters' own state and the trails, which an engine lays out as it likes.
#[derive(Clone)]
pub struct SimState {
    pub seed: u64,
    /// The tick being run or, between ticks, the last one run.
    pub tick: u32,
    pub walls: Walls,
    pub floor_boxes: FloorBoxes,
    pub graph: Graph,
    /// Whether a tile may have changed. If none has, routes need no checking.
    pub has_doors: bool,
    pub kinds: KindTable,
    pub trail: TrailRule,
    pub monsters: Slots,
    /// Each monster's kind, by slot.
    pub kind_by_slot: Vec<u8>,
    pub players: Players,
    pub planner: Planner,
    pub rings: Rings,
    /// Events raised since the last were handed to the game.
    pub events: Vec<RawEvent>,
    claims: Vec<Claim>,
}

impl SimState {
    pub fn new(seed: u64, walls: Walls, graph: Graph, kinds: KindTable, trail: TrailRule) -> Self {
        Self {
            seed,
            tick: 0,
            floor_boxes: FloorBoxes::new(&walls),
            walls,
            graph,
            has_doors: false,
            kinds,
            trail,
            monsters: Slots::default(),
            kind_by_slot: Vec::new(),
            players: Players::default(),
            planner: Planner::default(),
            events: Vec::new(),
            claims: Vec::new(),
            rings: Rings::default(),
        }
    }

    /// What stops a ray.
    pub fn obstacles(&self) -> Obstacles<'_> {
        Obstacles {
            walls: &self.walls,
            boxes: &self.floor_boxes,
        }
    }

    #[inline]
    pub fn is_alive(&self, key: TargetKey) -> bool {
        let slots = if key.is_player() {
            &self.players.slots
        } else {
            &self.monsters
        };
        slots.is_alive(key.slot())
    }

    /// Whether anyone has left since the last tick.
    pub fn has_removals(&self) -> bool {
        self.monsters.has_removals() || self.players.slots.has_removals()
    }

    /// The public name of a key. Targets sort players first, then by spawn number, which is how
    /// ties between equally near ones are broken.
    pub fn target(&self, key: TargetKey) -> Target {
        if key.is_player() {
            Target::Player(PlayerId(self.players.slots.handle(key.slot())))
        } else {
            Target::Monster(MonsterId(self.monsters.handle(key.slot())))
        }
    }

    /// `None` for a player.
    #[inline]
    pub fn kind_of(&self, key: TargetKey) -> Option<u8> {
        (!key.is_player()).then(|| self.kind_by_slot[key.slot()])
    }

    /// Whether the monster in this slot hunts or fears `target`, and so reacts when told of it.
    pub fn heeds(&self, listener: usize, target: TargetKey) -> bool {
        let detects = self.kinds[self.kind_by_slot[listener]].detects;
        target != TargetKey::monster(listener)
            && self.is_alive(target)
            && detects.contains(self.kind_of(target))
    }

    /// A monster's random numbers for this tick.
    pub fn random_for(&self, monster: Handle) -> Random {
        Random::keyed([self.seed, monster.number(), self.tick.into()])
    }

    /// Makes room for every monster to ask for a route at once, as new ones will.
    pub fn expect_requests(&mut self) {
        self.planner.make_room(self.monsters.capacity());
    }

    /// Empties the rules' outboxes. What they held is sorted, here or by the planner, so no result
    /// depends on which thread filled which.
    pub fn collect<'a>(&mut self, outboxes: impl Iterator<Item = &'a mut Outbox>) {
        let first_new = self.events.len();
        self.planner.next_round();
        for outbox in outboxes {
            outbox.drain_route_commands(|command| self.planner.run(command));
            self.events.append(&mut outbox.events);
            self.claims.append(&mut outbox.claims);
        }
        self.claims.sort_unstable_by_key(|claim| claim.monster);
        self.claims
            .drain(..)
            .for_each(|claim| self.rings.grant(claim));
        self.events[first_new..].sort_unstable_by_key(|event| (event.monster, event.kind));
    }

    /// Takes this tick's jobs from the queue. `choose` must pass all its candidates to the chooser,
    /// and may share them among threads.
    pub fn admit_jobs(
        &mut self,
        jobs: &mut Vec<Job>,
        mut choose: impl FnMut(&GoalChooser, &mut [Candidate]),
    ) {
        let chooser = GoalChooser {
            walls: &self.walls,
            graph: &self.graph,
            kinds: &self.kinds,
            kind_by_slot: &self.kind_by_slot,
            seed: self.seed,
            tick: self.tick,
        };
        let choose = |candidates: &mut [_]| choose(&chooser, candidates);
        (self.planner).admit(self.tick, self.monsters.len(), choose, jobs);
    }
}
