//! Who is served when. The longest waiter goes first, under a budget for each tick.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;

use super::budget::{self, MONSTERS_PER_UNIT};
use super::routes::{Route, Routes};
use crate::base::Handle;
use crate::grid::{Point, Tile};
use crate::simd::{Ints, Mask, Simd};

/// A queue with less room than this keeps it after a storm.
const SMALL_QUEUE: usize = 4_096;
/// Waits of this many ticks or more are counted together.
const LONGEST_COUNTED_WAIT: usize = 4_095;

/// A monster's request for a route.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RouteRequest {
    pub monster: Handle,
    pub from: Point,
    /// `None` asks for a random waypoint, which is chosen when the request is served.
    pub goal: Option<Point>,
    pub asked: u32,
}

/// What the rules want of the planner.
#[derive(Clone, Copy, Debug)]
pub enum RouteCommand {
    Request(RouteRequest),
    Cancel(Handle),
}

impl RouteCommand {
    /// Grows an empty list and touches its pages, which the system hands over only on first use.
    pub fn make_room(list: &mut Vec<Self>, route_commands: usize) {
        list.resize(route_commands, Self::Cancel(Handle::new(0, 0)));
        list.clear();
    }
}

/// A request in the queue. The greatest is of the earliest round and, in that, of the monster
/// that was spawned first, so it never shows which worker raised which.
#[derive(Clone, Copy, Debug)]
struct Queued {
    round: u64,
    request: RouteRequest,
}

impl Ord for Queued {
    fn cmp(&self, other: &Self) -> Ordering {
        (other.round, other.request.monster).cmp(&(self.round, self.request.monster))
    }
}

impl PartialOrd for Queued {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Queued {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Queued {}

/// An admitted request. It is solved in this tick, unless earlier ones' detours spend the budget.
#[derive(Clone, Copy, Debug)]
pub struct Job {
    pub slot: u32,
    pub from: Tile,
    pub goal: Point,
    /// What the tick had left to spend before this job.
    pub budget_left: u32,
    queued: Queued,
}

/// The queue of requests, and the routes that answer them.
#[derive(Clone, Debug, Default)]
pub struct Planner {
    /// A heap, so that a storm of requests is sorted as it is served, and not all in one tick.
    queue: BinaryHeap<Queued>,
    /// The present round, and how many requests it has had.
    round: u64,
    asked_in_round: usize,
    /// The low bits of the round of each slot's last request. Its earlier ones are void.
    tickets: Vec<u32>,
    /// The slots with an unserved request, compact enough to poll on every tick.
    open: FixedBitSet,
    waiting: usize,
    routes: Routes,
    waits: Vec<u64>,
}

impl Planner {
    /// Grows the queue and touches its pages, so that a storm of requests does not have to.
    pub fn make_room(&mut self, slots: usize) {
        let request = RouteRequest {
            monster: Handle::new(0, 0),
            from: Point::default(),
            goal: None,
            asked: 0,
        };
        let (queued, mut queue) = (self.queue.len(), std::mem::take(&mut self.queue).into_vec());
        queue.resize(queued.max(slots), Queued { round: 0, request });
        queue.truncate(queued);
        self.queue = queue.into();
        self.tickets.resize(self.tickets.len().max(slots), 0);
        self.open.grow(slots);
        self.routes.make_room(slots);
    }

    /// Requests from now on are served after all earlier ones. A monster asks at most once a round.
    pub fn next_round(&mut self) {
        (self.round, self.asked_in_round) = (self.round + 1, 0);
    }

    pub fn run(&mut self, command: RouteCommand) {
        match command {
            RouteCommand::Request(request) => self.enqueue(request),
            RouteCommand::Cancel(monster) => self.close(monster.slot()),
        }
    }

    fn enqueue(&mut self, request: RouteRequest) {
        let (slot, round) = (request.monster.slot(), self.round);
        debug_assert!(!self.is_open(&Queued { round, request }), "it asked twice");
        self.close(slot);
        self.tickets.resize(self.tickets.len().max(slot + 1), 0);
        self.tickets[slot] = round as u32;
        self.open.insert(slot);
        self.waiting += 1;
        self.asked_in_round += 1;
        self.queue.push(Queued { round, request });
    }

    /// Spends one tick's budget on the longest waiters. `choose` gives each a goal that it can
    /// reach; one that has none is answered at once, with an empty route.
    pub fn admit(
        &mut self,
        now: u32,
        monsters: usize,
        mut choose: impl FnMut(&RouteRequest) -> Option<Point>,
        jobs: &mut Vec<Job>,
    ) {
        jobs.clear();
        if self.queue.is_empty() && self.queue.capacity() >= monsters.max(SMALL_QUEUE) {
            self.queue.shrink_to(monsters / MONSTERS_PER_UNIT);
        }
        let mut budget_left = budget::for_tick(monsters, self.asked_in_round);
        while budget_left > 0
            && let Some(queued @ Queued { request, .. }) = self.pop_oldest()
        {
            let (slot, from) = (request.monster.slot(), request.from.tile());
            self.count_wait(now - request.asked);
            let goal = choose(&request);
            match goal {
                Some(goal) => jobs.push(Job {
                    slot: slot as u32,
                    from,
                    goal,
                    budget_left,
                    queued,
                }),
                None => self.store(slot, request.from, &[]),
            }
            let price = budget::distance_price(from, goal.map_or(from, Point::tile));
            budget_left = budget_left.saturating_sub(price);
        }
    }

    /// Returns jobs that the budget did not cover after all to their places in the queue.
    pub fn put_back(&mut self, now: u32, jobs: &[Job]) {
        for job in jobs {
            self.waits[((now - job.queued.request.asked) as usize).min(LONGEST_COUNTED_WAIT)] -= 1;
            self.open.insert(job.slot as usize);
            self.waiting += 1;
            self.queue.push(job.queued);
        }
    }

    /// Answers a job with the end of each leg.
    pub fn deliver(&mut self, job: &Job, legs: &[Tile]) {
        let tiles = std::iter::once(job.from).chain(legs.iter().copied());
        self.routes.set(job.slot as usize, job.goal, tiles);
    }

    /// Sets a slot's whole route, its start included.
    pub fn store(&mut self, slot: usize, goal: Point, tiles: &[Tile]) {
        self.routes.set(slot, goal, tiles.iter().copied());
    }

    /// For each slot that has ever asked, whether its last request has been served.
    #[inline(always)]
    pub fn has_answered<S: Simd>(&self, slots: Ints<S>) -> Mask<S> {
        !slots.are_in(&self.open)
    }

    /// The slot's route, unless it is still waiting for one.
    pub fn answer(&self, slot: usize) -> Option<Route<'_>> {
        (!self.open.contains(slot)).then(|| self.route(slot))
    }

    /// Asks for where a slot's route is stored, ahead of its use.
    #[inline]
    pub fn prefetch(&self, slot: usize) {
        self.routes.prefetch(slot);
    }

    pub fn route(&self, slot: usize) -> Route<'_> {
        self.routes.get(slot)
    }

    /// How many requests are unserved.
    pub fn waiting(&self) -> usize {
        self.waiting
    }

    /// The unserved requests, longest waiter first.
    pub fn requests(&self) -> impl Iterator<Item = RouteRequest> + '_ {
        let open = self.queue.iter().filter(|queued| self.is_open(queued));
        let mut waiters: Vec<_> = open.collect();
        waiters.sort_unstable();
        waiters.into_iter().rev().map(|queued| queued.request)
    }

    /// How many requests have been served after each number of ticks.
    pub fn waits(&self) -> &[u64] {
        &self.waits
    }

    fn pop_oldest(&mut self) -> Option<Queued> {
        loop {
            let queued = self.queue.pop()?;
            if self.is_open(&queued) {
                self.close(queued.request.monster.slot());
                return Some(queued);
            }
        }
    }

    fn is_open(&self, queued: &Queued) -> bool {
        let slot = queued.request.monster.slot();
        self.open.contains(slot) && self.tickets[slot] == queued.round as u32
    }

    fn close(&mut self, slot: usize) {
        self.open.grow(slot + 1);
        if self.open.contains(slot) {
            self.open.remove(slot);
            self.waiting -= 1;
        }
    }

    fn count_wait(&mut self, ticks: u32) {
        let ticks = (ticks as usize).min(LONGEST_COUNTED_WAIT);
        self.waits.resize(self.waits.len().max(ticks + 1), 0);
        self.waits[ticks] += 1;
    }
}
