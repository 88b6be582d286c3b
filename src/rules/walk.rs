//! Walking: ask for a route, and follow it leg by leg.

use crate::grid::{Point, TILE};
use crate::model::memory::Journey;
use crate::model::{Activity, Errand, Gait, TICKS_PER_SECOND};
use crate::nav::{Asker, Route, RouteCommand, RouteRequest};
use crate::rules::guard::ON_POST;
use crate::rules::{Agent, Wake};

/// A monster this near to its goal has arrived.
pub(super) const ARRIVAL: f32 = TILE as f32;
/// A walker this near to the end of a leg goes on to the next, if no wall is in the way.
pub(super) const CUT_CORNER: f32 = 1.25 * TILE as f32;
/// If a wall is in the way, the walker first comes this near, which is within the corner's tile.
const ROUND_CORNER: f32 = 0.49 * TILE as f32;
/// If turning early would cost time, the walker comes this near, which is almost as near as it can.
const SHARP_CORNER: f32 = 0.15 * TILE as f32;
/// Ticks between a walker's checks of its progress.
pub(super) const WALK_PERIOD: u32 = 2 * TICKS_PER_SECOND;
/// A walker gives its goal up after this many stalls in a row. After fewer it asks for a new route.
const MOST_STALLS: u8 = 8;
/// A failed check of progress counts as a stall. If only other bodies hold the walker up, this many
/// failed checks make one stall.
const WAITS_PER_STALL: u8 = 8;
/// A monster whose goal keeps moving asks for a new route at most once in this many ticks.
const REROUTE_TICKS: u32 = TICKS_PER_SECOND / 4;
/// Ticks between a walker's looks for a route that is slow to come. It must be a power of two.
const LOOK_PERIOD: u32 = 4;
/// A door that opens is worth a new route if it may save this many tiles.
const WORTH_A_SHORT_CUT: f32 = 4.0;
/// On the way to one waypoint or stop, a patrol looks for a better route at most once in this many ticks.
/// Few such searches find one, and among busy doors they would take the planner's whole budget.
const PATROL_REROUTE_TICKS: u32 = 3 * TICKS_PER_SECOND;

impl<'a> Agent<'a> {
    /// A tick of a journey.
    pub(super) fn travel(&mut self, mut journey: Journey) -> Wake {
        if !self.has_asked(&journey) {
            return self.walk(journey);
        }
        let has_news =
            self.aim_is_within(self.leg_radius(&journey)) || self.now >= journey.progress.due;
        if journey.is_rerouting
            && !journey.is_diverted
            && !has_news
            && self.next_look(self.now) > self.now
        {
            return self.keep_travelling(journey);
        }
        match self.sim.planner.answer(self.slot()) {
            Some(route) => self.collect_route(journey, route),
            None if journey.is_rerouting => {
                // The new route must start from wherever the old one has taken the monster.
                self.request_route(&mut journey);
                self.walk(journey)
            }
            None => self.keep_travelling(journey),
        }
    }

    pub(super) fn keep_travelling(&mut self, journey: Journey) -> Wake {
        self.stay(Activity::Journey(journey));
        if self.intent.gait == Gait::Wait {
            return Wake::NEVER;
        }
        let wake = Wake::at(journey.progress.due).or_within(self.leg_radius(&journey));
        match (journey.is_rerouting, journey.is_diverted) {
            (true, true) => Wake::NEXT_TICK,
            (true, false) => wake.or_at(self.next_look(self.now + 1)),
            (false, true) => wake.or_at(self.memory.steady_until),
            (false, false) => wake,
        }
    }

    /// The first tick from `tick` on at which a rerouting walker checks for its new route. At first the
    /// walker checks on every tick. After `REROUTE_TICKS` the queue must be long, so walkers take turns.
    fn next_look(&self, tick: u32) -> u32 {
        let turn = self.memory.id.number() as u32;
        match tick < self.memory.steady_until {
            true => tick,
            false => tick + turn.wrapping_sub(tick) % LOOK_PERIOD,
        }
    }

    /// Whether the monster has a request out, or an answer to collect.
    fn has_asked(&self, journey: &Journey) -> bool {
        self.intent.gait == Gait::Wait || journey.is_rerouting
    }

    fn is_in_the_queue(&self, journey: &Journey) -> bool {
        self.has_asked(journey) && self.sim.planner.answer(self.slot()).is_none()
    }

    /// The route that the monster walks, unless the planner has just replaced it.
    fn present_route(&self, journey: &Journey) -> Option<Route<'a>> {
        let is_replaced = journey.is_rerouting && !self.is_in_the_queue(journey);
        let route = || self.sim.planner.route(self.slot());
        (self.intent.gait == Gait::Walk && !is_replaced).then(route)
    }

    fn request_route(&mut self, journey: &mut Journey) {
        let request = RouteRequest {
            monster: self.memory.id,
            from: self.at,
            goal: journey.goal.into(),
            asked: self.now,
        };
        let command = match self.is_in_the_queue(journey) {
            true => RouteCommand::Amend(request),
            false if journey.errand == Errand::Order || self.command.is_some() => {
                RouteCommand::Request(request, Asker::Game)
            }
            false => RouteCommand::Request(request, Asker::Monster),
        };
        self.outbox.route_commands.push(command);
        journey.is_diverted = false;
    }

    pub(super) fn withdraw_request(&mut self, journey: &Journey) {
        if self.has_asked(journey) {
            (self.outbox.route_commands).push(RouteCommand::Cancel(self.memory.id));
        }
    }

    /// Asks for a route, and stands until it comes.
    pub(super) fn wait_for_route(&mut self, mut journey: Journey) -> Wake {
        journey.goal = journey.goal.map(|goal| self.footing.goal_for(goal));
        self.request_route(&mut journey);
        let journey = Journey {
            stalls: journey.stalls,
            ..Journey::new(journey.errand, journey.goal)
        };
        self.enter(Activity::Journey(journey), Gait::Wait);
        Wake::NEVER
    }

    /// Asks for a route, and walks the old one until it comes.
    fn reroute(&mut self, journey: &mut Journey) {
        self.request_route(journey);
        (journey.is_rerouting, self.memory.steady_until) = (true, self.now + REROUTE_TICKS);
    }

    /// Gives a journey another goal, without stopping the monster. A game may do so on every tick.
    pub(super) fn redirect(&mut self, journey: &mut Journey, goal: Point) {
        let goal = self.footing.goal_for(goal);
        // A patrol may have put its next request off for longer than a new errand can wait.
        self.memory.steady_until = self.memory.steady_until.min(self.now + REROUTE_TICKS);
        if journey.goal.replace(goal) == Some(goal) {
            return;
        }
        if self.is_in_the_queue(journey) {
            self.request_route(journey);
        } else if self.has_asked(journey) || self.now < self.memory.steady_until {
            journey.is_diverted = true;
        } else {
            self.reroute(journey);
        }
    }

    /// Reroutes if a tile that has opened or become quicker may save time. `speed` is the share of its
    /// pace that a body keeps on the tile. The estimate assumes that speed, if above 1, for the whole
    /// way.
    pub fn consider_short_cut(&mut self, door: Point, speed: f32) {
        let [door, here] = [door, self.at].map(|at| self.footing.to_cells(at));
        let tiles = |a: Point, b: Point| a.distance(b) / TILE as f32;
        self.reroute_if(|route, leg| {
            let (mut rest, mut from) = (0.0, here);
            for to in (leg..route.len()).map(|leg| route.point(leg)) {
                (rest, from) = (rest + tiles(from, to), to);
            }
            let through_door = (tiles(here, door) + tiles(door, route.goal)) / speed.max(1.0);
            through_door + WORTH_A_SHORT_CUT < rest + tiles(from, route.goal)
        });
    }

    /// A tile has become slower. If the route passes over it, there may be a quicker way round.
    pub fn consider_way_round(&mut self, tile: Point) {
        let [tile, mut from] = [tile, self.at].map(|at| self.footing.to_cells(at));
        self.reroute_if(|route, leg| {
            (leg..route.len()).map(|leg| route.point(leg)).any(|to| {
                let start = std::mem::replace(&mut from, to);
                let (way, offset) = (start.offset_to(to), start.offset_to(tile));
                let share = (offset.dot(way) / way.length_squared().max(1.0)).clamp(0.0, 1.0);
                offset.distance_squared(way * share) <= (TILE as f32).powi(2)
            })
        });
    }

    /// `is_stale` gets the route that the monster walks, and the leg that it is on.
    fn reroute_if(&mut self, is_stale: impl FnOnce(Route, usize) -> bool) {
        if let Activity::Journey(mut journey) = self.memory.activity
            && !journey.is_rerouting
            && !journey.is_diverted
            && let Some(route) = self.present_route(&journey)
            && is_stale(route, journey.leg.into())
        {
            match self.next_chance_to_reroute(&journey) {
                Some(tick) => (journey.is_diverted, self.memory.steady_until) = (true, tick),
                None => self.reroute(&mut journey),
            }
            let wake = self.keep_travelling(journey);
            self.sleep(wake);
        }
    }

    /// The tick until which a patrol that has just rerouted looks for no better route, if that is to come.
    fn next_chance_to_reroute(&self, journey: &Journey) -> Option<u32> {
        let rerouted = self.memory.steady_until.checked_sub(REROUTE_TICKS)?;
        let tick = rerouted.min(self.now) + PATROL_REROUTE_TICKS;
        (matches!(journey.errand, Errand::Roam | Errand::Round) && self.now < tick).then_some(tick)
    }

    /// A tile nearby has closed, perhaps across the leg that the monster is walking.
    pub fn check_leg(&mut self) {
        if let Activity::Journey(journey) = self.memory.activity
            && let Some(route) = self.present_route(&journey)
            && !self.leg_is_open(route, journey.leg.into())
        {
            self.displace();
        }
    }

    fn collect_route(&mut self, mut journey: Journey, route: Route) -> Wake {
        // The request is answered, so there is none left to withdraw.
        (self.intent.gait, journey.is_rerouting) = (Gait::Walk, false);
        if route.len() > 0 {
            journey
                .goal
                .get_or_insert(self.footing.from_cells(route.goal));
            self.enter_leg(journey, route, 1)
        } else if journey.is_diverted
            && (self.breaks_through() || journey.goal.is_some_and(|goal| self.can_walk_to(goal)))
        {
            // There was no way to the old goal, but there may be one to the new.
            self.wait_for_route(journey)
        } else {
            self.fail(journey, TICKS_PER_SECOND)
        }
    }

    fn walk(&mut self, mut journey: Journey) -> Wake {
        if journey.is_diverted && self.now >= self.memory.steady_until {
            self.reroute(&mut journey);
            self.keep_travelling(journey)
        } else if self.aim_is_within(self.leg_radius(&journey)) {
            self.reach_aim(journey)
        } else if self.now >= journey.progress.due {
            self.check_progress(journey)
        } else {
            self.keep_travelling(journey)
        }
    }

    /// The walker is near its aim, which is its goal, a point of its aisle, or the end of a leg.
    fn reach_aim(&mut self, mut journey: Journey) -> Wake {
        let (route, leg) = (self.sim.planner.route(self.slot()), journey.leg.into());
        if self.is_on_last_leg(&journey) {
            self.arrive(journey)
        } else if self.intent.aim != self.end_of(route, leg) {
            let end = self.end_of(route, leg);
            // A walker that has stalled may have stepped aside, and is in no aisle.
            let aim = if journey.stalls == 0 {
                self.leave_aisle(end)
            } else {
                end
            };
            self.walk_to(journey, aim)
        } else if self.may_turn(&journey, route) {
            self.enter_leg(journey, route, leg + 1)
        } else {
            journey.hugs_corner = true;
            self.keep_travelling(journey)
        }
    }

    /// The end of a leg, as a place of the map.
    fn end_of(&self, route: Route, leg: usize) -> Point {
        self.footing.from_cells(route.point(leg))
    }

    /// How near to its aim the walker must come before anything changes.
    fn leg_radius(&self, journey: &Journey) -> f32 {
        match (self.is_on_last_leg(journey), journey.hugs_corner) {
            (true, _) if journey.errand == Errand::Home && self.post().is_some() => ON_POST,
            (true, _) if self.command.is_some() => ON_POST,
            (true, _) => ARRIVAL,
            (false, true) => ROUND_CORNER,
            (false, false) => CUT_CORNER,
        }
    }

    fn is_on_last_leg(&self, journey: &Journey) -> bool {
        journey.goal == Some(self.intent.aim)
    }

    /// Whether a walker that is near the end of its leg goes on to the next.
    fn may_turn(&self, journey: &Journey, route: Route) -> bool {
        let (next, corner) = (usize::from(journey.leg) + 1, self.intent.aim);
        let is_as_quick = || self.may_skip(corner, self.end_of(route, next));
        if next == route.len() {
            journey.hugs_corner
        } else if journey.hugs_corner {
            // A crowd may keep it from the very corner.
            let is_closing_in = self.body.step().as_vec2().dot(self.at.offset_to(corner)) > 0.0
                && self.now < journey.progress.due;
            !is_closing_in || self.aim_is_within(SHARP_CORNER) || is_as_quick()
        } else {
            let here = self.footing.cell(self.at);
            self.footing
                .obstacles()
                .box_is_floor(here, route.tile(next))
                && is_as_quick()
        }
    }

    /// Whether going straight to a place takes no longer than going by a corner, walls aside.
    pub(super) fn may_skip(&self, corner: Point, to: Point) -> bool {
        let way = [self.at, corner, to].map(|at| self.footing.to_cells(at));
        self.footing.times().is_none_or(|times| times.may_skip(way))
    }

    fn enter_leg(&mut self, mut journey: Journey, route: Route, leg: usize) -> Wake {
        if let Some(wake) = self.begin_breach(journey, route, leg) {
            return wake;
        }
        // A route can end early if it was too long to store, or if a door has closed across it.
        if leg == route.len() || !self.leg_is_open(route, leg) {
            return self.wait_for_route(journey);
        }
        let (leg, aim) = (self.join_aisle(route, leg)).unwrap_or((leg, self.end_of(route, leg)));
        (journey.leg, journey.hugs_corner) = (leg as u16, false);
        self.walk_to(journey, aim)
    }

    fn walk_to(&mut self, mut journey: Journey, aim: Point) -> Wake {
        self.intent.aim = aim;
        journey.progress = self.progress(WALK_PERIOD);
        self.keep_travelling(journey)
    }

    fn leg_is_open(&self, route: Route, leg: usize) -> bool {
        let footing = self.footing;
        !self.sim.map.has_doors
            || (footing.obstacles()).box_is_floor(route.tile(leg - 1), route.tile(leg))
    }

    fn check_progress(&mut self, mut journey: Journey) -> Wake {
        if !self.leg_is_open(self.sim.planner.route(self.slot()), journey.leg.into()) {
            self.wait_for_route(journey)
        } else if self.made_progress(&mut journey.progress, WALK_PERIOD, self.pace()) {
            journey.stalls = 0;
            self.keep_travelling(journey)
        } else {
            self.stall(journey)
        }
    }

    fn stall(&mut self, mut journey: Journey) -> Wake {
        let weight = match self.is_behind_others() {
            true => 1,
            false => WAITS_PER_STALL,
        };
        let before = journey.stalls;
        journey.stalls = before.saturating_add(weight);
        if journey.stalls >= MOST_STALLS * WAITS_PER_STALL || self.finds_post_taken(&journey) {
            self.fail(journey, 0)
        } else if journey.stalls / WAITS_PER_STALL > before / WAITS_PER_STALL {
            self.wait_for_route(journey)
        } else {
            self.keep_travelling(journey)
        }
    }

    /// Whether the walker can move and no wall is in its way, so that only other bodies can be holding it
    /// up.
    fn is_behind_others(&self) -> bool {
        self.pace() > 0.0 && self.footing.way_is_clear(self.at, self.intent.aim)
    }

    fn finds_post_taken(&self, journey: &Journey) -> bool {
        journey.errand == Errand::Home
            && self.is_on_last_leg(journey)
            && self.aim_is_within(ARRIVAL)
    }
}
