//! What both engines share: the level, the kinds, who is alive, and the planner.

use crate::grid::{Point, Walls};
use crate::mind::{Bestiary, Claim, Notice, Outbox, Rings, TrailRule};
use crate::nav::{Graph, Search};
use crate::plan::{Job, Planner, Request};
use crate::random::Random;
use crate::store::{Handle, Key, MonsterId, PlayerId, Players, Roster, Target};

/// The world, less the monsters' own state and the trails, which an engine lays out as it likes.
#[derive(Clone)]
pub struct Stage {
    pub seed: u64,
    /// The tick being run or, between ticks, the last one run.
    pub tick: u32,
    pub walls: Walls,
    pub graph: Graph,
    /// Whether a tile may have changed. If none has, routes need no checking.
    pub has_doors: bool,
    pub bestiary: Bestiary,
    pub trail: TrailRule,
    pub monsters: Roster,
    /// Each monster's kind, by slot.
    pub kinds: Vec<u8>,
    pub players: Players,
    pub planner: Planner,
    pub rings: Rings,
    /// Events raised since the last were handed to the game.
    pub notices: Vec<Notice>,
    claims: Vec<Claim>,
}

impl Stage {
    pub fn new(
        seed: u64,
        walls: Walls,
        graph: Graph,
        bestiary: Bestiary,
        trail: TrailRule,
    ) -> Self {
        Self {
            seed,
            tick: 0,
            walls,
            graph,
            has_doors: false,
            bestiary,
            trail,
            monsters: Roster::default(),
            kinds: Vec::new(),
            players: Players::default(),
            planner: Planner::default(),
            notices: Vec::new(),
            claims: Vec::new(),
            rings: Rings::default(),
        }
    }

    #[inline]
    pub fn is_alive(&self, key: Key) -> bool {
        let roster = if key.is_player() {
            &self.players.roster
        } else {
            &self.monsters
        };
        roster.is_alive(key.slot())
    }

    /// Whether anyone has left since the last tick.
    pub fn has_losses(&self) -> bool {
        self.monsters.has_losses() || self.players.roster.has_losses()
    }

    /// The public name of a key. Targets sort players first, then by spawn number, which is how
    /// ties between equally near ones are broken.
    pub fn target(&self, key: Key) -> Target {
        if key.is_player() {
            Target::Player(PlayerId(self.players.roster.handle(key.slot())))
        } else {
            Target::Monster(MonsterId(self.monsters.handle(key.slot())))
        }
    }

    /// `None` for a player.
    #[inline]
    pub fn kind_of(&self, key: Key) -> Option<u8> {
        (!key.is_player()).then(|| self.kinds[key.slot()])
    }

    /// Whether a monster cares to be told of `target`.
    pub fn heeds(&self, listener: usize, target: Key) -> bool {
        let notices = self.bestiary[self.kinds[listener]].notices;
        target != Key::monster(listener)
            && self.is_alive(target)
            && notices.contains(self.kind_of(target))
    }

    /// A monster's random numbers for this tick.
    pub fn random_for(&self, monster: Handle) -> Random {
        Random::keyed([self.seed, monster.number(), self.tick.into()])
    }

    /// Makes room for every monster to ask for a route at once, as new ones will.
    pub fn expect_requests(&mut self) {
        self.planner.make_room(self.monsters.slots());
    }

    /// Empties the rules' outboxes. Who filled which never shows: the planner orders its own queue.
    pub fn collect<'a>(&mut self, outboxes: impl Iterator<Item = &'a mut Outbox>) {
        let first_new = self.notices.len();
        self.planner.next_round();
        for outbox in outboxes {
            self.notices.append(&mut outbox.notices);
            self.claims.append(&mut outbox.claims);
            for errand in outbox.errands.drain(..) {
                self.planner.run(errand);
            }
            // The room that the first tick needed is worth a tenth of all the memory.
            if self.tick == 2 {
                outbox.errands.shrink_to_fit();
            }
        }
        self.claims.sort_unstable_by_key(|claim| claim.monster);
        self.claims
            .drain(..)
            .for_each(|claim| self.rings.grant(claim));
        self.notices[first_new..].sort_unstable_by_key(|notice| (notice.monster, notice.kind));
    }

    /// Takes this tick's jobs from the queue. A goal that cannot be reached costs no search.
    pub fn admit_jobs(&mut self, search: &mut Search, jobs: &mut Vec<Job>) {
        let Self {
            walls,
            graph,
            bestiary,
            kinds,
            seed,
            tick,
            ..
        } = self;
        let choose = |request: &Request| -> Option<Point> {
            if let Some(goal) = request.goal {
                return graph
                    .connected(walls, request.from.tile(), goal.tile())
                    .then_some(goal);
            }
            let range = bestiary[kinds[request.monster.slot()]].patrol_range;
            let mut random = Random::keyed([*seed, request.monster.number(), (*tick).into(), 0]);
            graph.random_goal(walls, request.from, range, &mut random, search)
        };
        self.planner.admit(*tick, self.monsters.len(), choose, jobs);
    }
}
