//! Who is served when. The game's requests go first, and then the monsters' own. Of each, the
//! longest waiter goes first, under a budget for each tick.

use fixedbitset::FixedBitSet;

use super::budget::{self, HIGHEST_PRICE, MONSTERS_PER_UNIT};
use super::party::Parties;
use super::routes::{Route, Routes, StoredTiles};
use super::waitlist::{Destination, Queued, RouteRequest, Waitlist};
use crate::base::Handle;
use crate::grid::{Point, TilePos};
use crate::simd::{Ints, Mask, Simd};

/// The least room that the queue keeps after a storm.
const SMALL_QUEUE: usize = 4_096;
/// Waits of this many ticks or more are counted together.
const LONGEST_COUNTED_WAIT: usize = 4_095;

/// Who wants a monster to have a route. Each has a queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asker {
    Game,
    Monster,
}

/// What the rules want of the planner.
#[derive(Clone, Copy, Debug)]
pub enum RouteCommand {
    Request(RouteRequest, Asker),
    /// Gives an unserved request a new start and goal. It keeps its place in the queue.
    Amend(RouteRequest),
    Cancel(Handle),
}

impl RouteCommand {
    /// Grows an empty list and touches its pages, which the system hands over only on first use.
    pub fn make_room(list: &mut Vec<Self>, route_commands: usize) {
        list.resize(route_commands, Self::Cancel(Handle::new(0, 0)));
        list.clear();
    }
}

/// A request whose turn has come, if the budget lasts.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    /// The chooser moves its start from the map to the cells of its footing.
    pub request: RouteRequest,
    /// A goal that it can reach, among those cells, once one has been chosen.
    pub goal: Option<Point>,
    pub footing: u8,
    /// Whether its search counts time, which costs more.
    pub is_timed: bool,
    /// Its kind, if its way may lead through tiles that it breaks.
    pub breaker: Option<u8>,
    position: u32,
}

/// An admitted request. It is solved in this tick, unless earlier ones' detours spend the budget.
#[derive(Clone, Copy, Debug)]
pub struct Job {
    pub slot: u32,
    /// Its start and its goal are among the cells of this footing.
    pub footing: u8,
    pub breaker: Option<u8>,
    pub from: TilePos,
    pub goal: Point,
    /// What the tick had left to spend before this job.
    pub budget_left: u32,
    asked: u32,
    position: u32,
}

/// The queue of requests, and the routes that answer them.
#[derive(Clone, Debug, Default)]
pub struct Planner {
    /// By [`Asker`].
    queues: [Waitlist; 2],
    candidates: Vec<Candidate>,
    parties: Parties,
    /// The round of each slot's last request. Its earlier ones are void.
    tickets: Vec<u32>,
    /// The slots with an unserved request, compact enough to poll on every tick.
    open: FixedBitSet,
    /// The slots whose last request was the game's.
    for_the_game: FixedBitSet,
    waiting: usize,
    /// By slot, what replaces the start and the goal in the queue, which cannot be searched.
    amendments: Vec<Option<(Point, Destination)>>,
    routes: Routes,
    waits: Vec<u64>,
}

impl Planner {
    /// Grows the queue and touches its pages, so that a storm of requests does not have to.
    pub fn make_room(&mut self, slots: usize) {
        self.queues[Asker::Monster as usize].make_room(slots);
        self.tickets.resize(self.tickets.len().max(slots), 0);
        self.make_room_for_routes(slots);
    }

    /// Makes room for each slot to have a route, and for the engine to ask whether it has one.
    pub fn make_room_for_routes(&mut self, slots: usize) {
        self.open.grow(slots);
        self.routes.make_room(slots);
    }

    /// Requests from now on are served after all earlier ones. A monster asks at most once a round.
    pub fn next_round(&mut self) {
        self.queues.iter_mut().for_each(Waitlist::next_round);
    }

    /// It reads the command where it lies. Reading a fresh copy would wait for the last one's stores.
    #[inline]
    pub fn run(&mut self, command: &RouteCommand) {
        match *command {
            RouteCommand::Request(request, asker) => self.enqueue(request, asker),
            RouteCommand::Amend(ref request) => self.amend(request),
            RouteCommand::Cancel(monster) => self.close(monster.slot()),
        }
    }

    fn enqueue(&mut self, request: RouteRequest, asker: Asker) {
        let (slot, round) = (request.monster.slot(), self.queues[asker as usize].round());
        debug_assert!(!self.is_open(slot, round, asker), "it asked twice");
        self.close(slot);
        if asker != self.asker(slot) {
            self.for_the_game.grow(slot + 1);
            self.for_the_game.toggle(slot);
        }
        self.tickets.resize(self.tickets.len().max(slot + 1), 0);
        self.tickets[slot] = round;
        self.open.insert(slot);
        self.waiting += 1;
        self.queues[asker as usize].push(request);
        self.amendments.get_mut(slot).map(Option::take);
    }

    #[inline]
    fn amend(&mut self, request: &RouteRequest) {
        let slots = self.amendments.len().max(self.tickets.len());
        self.amendments.resize(slots, None);
        self.amendments[request.monster.slot()] = Some((request.from, request.goal));
    }

    fn amended(&self, queued: &Queued) -> RouteRequest {
        let mut request = queued.request;
        if let Some(&Some(ends)) = self.amendments.get(queued.slot()) {
            (request.from, request.goal) = ends;
        }
        request
    }

    /// Spends one tick's budget on the longest waiters. `choose` gives each a goal that it can
    /// reach; one that has none is answered at once, with an empty route. The jobs of a
    /// [party](super::party) go to `shared`.
    ///
    /// A price depends on the goal, so how many the budget covers is a guess until their goals are
    /// chosen. `choose` may get a few that must wait after all, and must change nothing else.
    pub fn admit(
        &mut self,
        now: u32,
        monsters: usize,
        mut choose: impl FnMut(&mut [Candidate]),
        [jobs, shared]: [&mut Vec<Job>; 2],
    ) {
        jobs.clear();
        let room = SMALL_QUEUE.max(monsters / MONSTERS_PER_UNIT);
        self.queues.iter_mut().for_each(|queue| queue.compact(room));
        let asking = self.queues.iter().map(Waitlist::asked_in_round).sum();
        let budget = budget::for_tick(monsters, asking);
        let for_the_game = (Asker::Game, budget + budget::FOR_THE_GAME);
        let left = self.admit_from(for_the_game, now, &mut choose, jobs);
        self.parties.set_aside(jobs, shared);
        self.admit_from((Asker::Monster, left.min(budget)), now, &mut choose, jobs);
    }

    /// Spends a budget on one queue, and gives what is left.
    fn admit_from(
        &mut self,
        (asker, budget): (Asker, u32),
        now: u32,
        choose: &mut impl FnMut(&mut [Candidate]),
        jobs: &mut Vec<Job>,
    ) -> u32 {
        let mut candidates = std::mem::take(&mut self.candidates);
        let (mut budget_left, mut admitted, mut mean_price) = (budget, 0, HIGHEST_PRICE);
        while budget_left > 0 && self.pop(asker, budget_left.div_ceil(mean_price), &mut candidates)
        {
            choose(&mut candidates);
            for candidate in &candidates {
                if budget_left == 0 {
                    self.queues[asker as usize].rewind(candidate.position as usize);
                    break;
                }
                let mut price = self.accept(now, candidate, budget_left, jobs);
                if let (Asker::Game, Some(_), Some(job)) = (asker, candidate.goal, jobs.last()) {
                    price = self.parties.join(job, price);
                }
                (budget_left, admitted) = (budget_left.saturating_sub(price), admitted + 1);
            }
            mean_price = (budget - budget_left).div_ceil(admitted);
        }
        self.candidates = candidates;
        budget_left
    }

    /// Takes up to `count` of the longest waiters from the queue. Says whether there were any.
    fn pop(&mut self, asker: Asker, count: u32, candidates: &mut Vec<Candidate>) -> bool {
        candidates.clear();
        while candidates.len() < count as usize
            && let Some((position, queued)) = self.queues[asker as usize].pop()
        {
            if self.is_open(queued.slot(), queued.round, asker) {
                candidates.push(Candidate {
                    request: self.amended(&queued),
                    goal: None,
                    footing: 0,
                    is_timed: false,
                    breaker: None,
                    position: position as u32,
                });
            }
        }
        !candidates.is_empty()
    }

    /// Makes a job of a candidate, or answers it if it has no goal. Returns its price.
    fn accept(&mut self, now: u32, next: &Candidate, budget_left: u32, jobs: &mut Vec<Job>) -> u32 {
        let Candidate {
            request,
            goal,
            footing,
            is_timed,
            breaker,
            position,
        } = *next;
        let (slot, from) = (request.monster.slot(), request.from.tile());
        self.close(slot);
        *self.wait_count(now - request.asked) += 1;
        match goal {
            Some(goal) => jobs.push(Job {
                slot: slot as u32,
                footing,
                breaker,
                from,
                goal,
                budget_left,
                asked: request.asked,
                position,
            }),
            None => self.store(slot, request.from, &[]),
        }
        match jobs.split_last().filter(|_| is_timed && goal.is_some()) {
            Some((job, earlier)) => budget::timed_price(job, earlier, self.asker(slot)),
            None => budget::distance_price(from, goal.map_or(from, Point::tile)),
        }
    }

    /// Returns jobs that the budget did not cover after all to their places in the queue.
    pub fn put_back(&mut self, now: u32, jobs: &[Job]) {
        for job in jobs {
            *self.wait_count(now - job.asked) -= 1;
            self.open.insert(job.slot as usize);
            self.waiting += 1;
            let asker = self.asker(job.slot as usize);
            self.queues[asker as usize].rewind(job.position as usize);
        }
    }

    /// Starts all the cache misses that answering these jobs would meet one after another.
    pub fn prefetch_answers(&self, jobs: &[Job]) {
        let slots = jobs.iter().map(|job| job.slot as usize);
        slots.clone().for_each(|slot| self.prefetch(slot));
        slots.for_each(|slot| self.route(slot).prefetch());
    }

    /// Answers a job with the end of each leg.
    pub fn deliver(&mut self, job: &Job, legs: &[TilePos]) {
        self.routes.set(job.slot as usize, job.goal, job.from, legs);
    }

    /// Sets a slot's whole route, its start included.
    pub fn store(&mut self, slot: usize, goal: Point, tiles: &[TilePos]) {
        match tiles.split_first() {
            Some((&from, legs)) => self.routes.set(slot, goal, from, legs),
            None => self.routes.clear(slot, goal),
        }
    }

    /// Sets a slot's route to one from a snapshot, whose tiles must be sound.
    pub fn load(&mut self, slot: usize, goal: Point, tiles: StoredTiles) {
        self.routes.load(slot, goal, tiles);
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

    /// The unserved requests of one queue, longest waiter first.
    pub fn requests(&self, asker: Asker) -> impl Iterator<Item = RouteRequest> + '_ {
        let is_open = |queued: &&Queued| self.is_open(queued.slot(), queued.round, asker);
        let open = self.queues[asker as usize].in_turn(is_open);
        open.into_iter().map(|queued| self.amended(queued))
    }

    /// How many requests have been served after each number of ticks.
    pub fn waits(&self) -> &[u64] {
        &self.waits
    }

    /// Whether the request that a slot made in this round of this queue is still unserved.
    fn is_open(&self, slot: usize, round: u32, asker: Asker) -> bool {
        self.open.contains(slot) && self.tickets[slot] == round && self.asker(slot) == asker
    }

    fn asker(&self, slot: usize) -> Asker {
        match self.for_the_game.contains(slot) {
            true => Asker::Game,
            false => Asker::Monster,
        }
    }

    fn close(&mut self, slot: usize) {
        self.open.grow(slot + 1);
        if self.open.contains(slot) {
            self.open.remove(slot);
            self.waiting -= 1;
        }
    }

    fn wait_count(&mut self, ticks: u32) -> &mut u64 {
        let ticks = (ticks as usize).min(LONGEST_COUNTED_WAIT);
        self.waits.resize(self.waits.len().max(ticks + 1), 0);
        &mut self.waits[ticks]
    }
}
