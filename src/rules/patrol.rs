//! Walking: ask for a route, and follow it leg by leg.

use crate::grid::{Point, TILE};
use crate::model::{Errand, Gait, TICKS_PER_SECOND};
use crate::nav::{Route, RouteCommand, RouteRequest};
use crate::rules::guard::ON_POST;
use crate::rules::{Agent, lanes};

/// A monster this near to its goal has arrived.
const ARRIVAL: f32 = TILE as f32;
/// This near to the end of a leg, it goes on to the next if no wall is in the way.
const CUT_CORNER: f32 = 1.25 * TILE as f32;
/// Otherwise it goes this near, which is within the tile.
const ROUND_CORNER: f32 = 0.49 * TILE as f32;
/// Ticks between a walker's checks of its progress.
pub(super) const WALK_PERIOD: u32 = 2 * TICKS_PER_SECOND;
/// It gives its goal up after this many failed checks in a row. Until then it asks for a new route.
const MOST_STALLS: u8 = 8;
/// So many checks failed in a queue count as one.
const WAITS_PER_STALL: u8 = 8;
/// A monster whose goal keeps moving asks for a new route at most once in this many ticks.
const REROUTE_TICKS: u32 = TICKS_PER_SECOND / 4;
/// A door that opens is worth a new route if it may save this many tiles.
const WORTH_A_SHORT_CUT: f32 = 4.0;

impl<'a> Agent<'a> {
    pub(super) fn is_travelling(&self) -> bool {
        matches!(self.intent.gait, Gait::Wait | Gait::Walk)
    }

    /// A tick of its journey.
    pub(super) fn travel(&mut self) {
        if !self.has_asked() {
            return self.walk();
        }
        if let Some(route) = self.sim.planner.answer(self.memory.id.slot()) {
            self.collect_route(route);
        } else if self.memory.is_rerouting {
            // The new route must start from wherever the old one has taken it.
            self.request_route();
            self.walk();
        }
    }

    /// Whether it has a request out, or an answer to collect.
    pub(super) fn has_asked(&self) -> bool {
        self.intent.gait == Gait::Wait || self.memory.is_rerouting
    }

    fn is_in_the_queue(&self) -> bool {
        self.has_asked() && self.sim.planner.answer(self.memory.id.slot()).is_none()
    }

    /// The route that it walks, unless the planner has just replaced that.
    pub(super) fn present_route(&self) -> Option<Route<'a>> {
        let is_replaced = self.memory.is_rerouting && !self.is_in_the_queue();
        let route = || self.sim.planner.route(self.memory.id.slot());
        (self.intent.gait == Gait::Walk && !is_replaced).then(route)
    }

    fn request_route(&mut self) {
        let request = RouteRequest {
            monster: self.memory.id,
            from: self.at,
            goal: self.memory.goal,
            asked: self.now,
        };
        self.outbox
            .route_commands
            .push(match self.is_in_the_queue() {
                true => RouteCommand::Amend(request),
                false => RouteCommand::Request(request),
            });
        self.memory.is_diverted = false;
    }

    pub(super) fn withdraw_request(&mut self) {
        if self.has_asked() {
            (self.outbox.route_commands).push(RouteCommand::Cancel(self.memory.id));
            (self.intent.gait, self.memory.is_rerouting) = (Gait::Stand, false);
        }
    }

    /// Asks for a route, and stands until it comes.
    pub(super) fn ask_again(&mut self) {
        self.request_route();
        self.enter(self.memory.errand.state(), Gait::Wait);
        self.memory.is_rerouting = false;
    }

    /// Asks for a route, and walks the old one until it comes.
    fn reroute(&mut self) {
        self.request_route();
        (self.memory.is_rerouting, self.memory.steady_until) = (true, self.now + REROUTE_TICKS);
    }

    /// Gives its journey another goal, without stopping it. A game may do so on every tick.
    pub(super) fn redirect(&mut self, goal: Point) {
        if self.memory.goal.replace(goal) == Some(goal) {
            return;
        }
        if self.is_in_the_queue() {
            self.request_route();
        } else if self.has_asked() || self.now < self.memory.steady_until {
            self.memory.is_diverted = true;
        } else {
            self.reroute();
        }
    }

    /// A tile has opened, through which there may be a shorter way.
    pub fn consider_short_cut(&mut self, door: Point) {
        let Some(route) = self.present_route().filter(|_| !self.memory.is_rerouting) else {
            return;
        };
        let tiles = |a: Point, b: Point| a.distance_squared(b).sqrt() / TILE as f32;
        let (mut rest, mut from) = (0.0, self.at);
        for to in (usize::from(self.memory.leg)..route.len()).map(|leg| route.point(leg)) {
            (rest, from) = (rest + tiles(from, to), to);
        }
        let through_door = tiles(self.at, door) + tiles(door, route.goal);
        if through_door + WORTH_A_SHORT_CUT < rest + tiles(from, route.goal) {
            self.reroute();
            self.schedule_wake();
        }
    }

    fn collect_route(&mut self, route: Route) {
        // The request is answered, so there is none left to withdraw.
        (self.intent.gait, self.memory.is_rerouting) = (Gait::Walk, false);
        let has_better_goal = || {
            self.memory.is_diverted && self.memory.goal.is_some_and(|goal| self.can_walk_to(goal))
        };
        if route.len() == 0 && has_better_goal() {
            return self.ask_again();
        }
        if route.len() == 0 {
            return self.fail(TICKS_PER_SECOND);
        }
        self.memory.goal.get_or_insert(route.goal);
        self.enter_leg(route, 1);
    }

    fn walk(&mut self) {
        if self.memory.is_diverted && self.now >= self.memory.steady_until {
            return self.reroute();
        }
        let (at_corner, check_is_due) = (self.aim_is_within(self.leg_radius()), self.timer_is_up());
        if !at_corner && !check_is_due {
            return;
        }
        let route = self.sim.planner.route(self.memory.id.slot());
        let leg = usize::from(self.memory.leg);
        if !at_corner {
            self.check_progress(route);
        } else if self.is_on_last_leg() {
            self.arrive(self.intent.aim);
        } else if self.intent.aim != route.point(leg) {
            let end = route.point(leg);
            self.aim_at(lanes::leave(self.intent.aim, end).unwrap_or(end));
        } else if self.memory.hugs_corner || self.can_cut_to(route, leg + 1) {
            self.enter_leg(route, leg + 1);
        } else {
            self.memory.hugs_corner = true;
        }
    }

    /// How near to the end of its leg it must come before anything changes.
    pub(super) fn leg_radius(&self) -> f32 {
        match (self.is_on_last_leg(), self.memory.hugs_corner) {
            (true, _) if self.memory.errand == Errand::Home && self.post().is_some() => ON_POST,
            (true, _) => ARRIVAL,
            (false, true) => ROUND_CORNER,
            (false, false) => CUT_CORNER,
        }
    }

    fn is_on_last_leg(&self) -> bool {
        self.memory.goal == Some(self.intent.aim)
    }

    fn can_cut_to(&self, route: Route, leg: usize) -> bool {
        leg < route.len()
            && self
                .sim
                .terrain
                .obstacles()
                .box_is_floor(self.at.tile(), route.tile(leg))
    }

    fn enter_leg(&mut self, route: Route, leg: usize) {
        // A route can end early if it was too long to store, or if a door has closed across it.
        if leg == route.len() || !self.leg_is_open(route, leg) {
            return self.ask_again();
        }
        let (leg, aim) = self
            .join_lane(route, leg)
            .unwrap_or((leg, route.point(leg)));
        (self.memory.leg, self.memory.hugs_corner) = (leg as u16, false);
        self.aim_at(aim);
    }

    fn aim_at(&mut self, aim: Point) {
        self.intent.aim = aim;
        self.mark_progress(WALK_PERIOD);
    }

    pub(super) fn leg_is_open(&self, route: Route, leg: usize) -> bool {
        !self.sim.terrain.has_doors
            || self
                .sim
                .terrain
                .obstacles()
                .box_is_floor(route.tile(leg - 1), route.tile(leg))
    }

    fn check_progress(&mut self, route: Route) {
        let leg = usize::from(self.memory.leg);
        if !self.leg_is_open(route, leg) {
            self.ask_again();
        } else if self.made_progress(WALK_PERIOD, self.params.walk) {
            self.memory.stalls = 0;
        } else {
            self.stall();
        }
    }

    fn stall(&mut self) {
        let cost = if self.is_queueing() {
            1
        } else {
            WAITS_PER_STALL
        };
        let stalls = self.memory.stalls.saturating_add(cost);
        let is_due = stalls / WAITS_PER_STALL > self.memory.stalls / WAITS_PER_STALL;
        self.memory.stalls = stalls;
        if stalls >= MOST_STALLS * WAITS_PER_STALL || self.finds_post_taken() {
            self.fail(0);
        } else if is_due {
            self.ask_again();
        }
    }

    /// Whether only bodies can be what holds it up.
    fn is_queueing(&self) -> bool {
        self.params.walk > 0.0
            && self
                .sim
                .terrain
                .walls
                .ray_is_clear(self.at, self.intent.aim)
    }

    fn finds_post_taken(&self) -> bool {
        self.memory.errand == Errand::Home && self.is_on_last_leg() && self.aim_is_within(ARRIVAL)
    }
}
