//! The rules of a calm monster: ask for a route, walk it leg by leg, arrive, and ask again.

use crate::grid::{Point, TILE};
use crate::model::{EventKind, Gait, State, TICKS_PER_SECOND};
use crate::nav::{Route, RouteCommand, RouteRequest};
use crate::rules::Agent;

/// A monster this near to its goal has arrived.
const ARRIVAL: f32 = TILE as f32;
/// This near to the end of a leg, it goes on to the next if no wall is in the way.
const CUT_CORNER: f32 = 1.25 * TILE as f32;
/// Otherwise it goes this near, which is within the tile.
const ROUND_CORNER: f32 = 0.49 * TILE as f32;
/// Ticks between a walker's checks of its progress.
const WALK_PERIOD: u32 = 2 * TICKS_PER_SECOND;
/// It gives its goal up after this many failed checks in a row. Until then it asks for a new route.
const MOST_STALLS: u8 = 8;

impl Agent<'_> {
    /// It is calm, and senses nothing.
    pub(super) fn act_calm(&mut self) {
        match (self.intent.state, self.intent.gait) {
            (_, Gait::Wait) => self.collect_route(),
            (_, Gait::Walk) => self.walk(),
            _ if !self.timer_is_up() => {}
            (State::Idle, _) => self.look_about(),
            (state, _) => self.request_route(state, self.memory.goal),
        }
    }

    /// Asks for a route to `goal` or, without one, to a random waypoint.
    pub(super) fn request_route(&mut self, state: State, goal: Option<Point>) {
        self.enter(state, Gait::Wait);
        (self.memory.goal, self.memory.is_diverted) = (goal, false);
        let request = RouteRequest {
            monster: self.memory.id,
            from: self.at,
            goal,
            asked: self.now,
        };
        self.outbox
            .route_commands
            .push(RouteCommand::Request(request));
    }

    /// Ends any journey. It will next do what its kind does when calm.
    pub(super) fn rest(&mut self) {
        self.abandon_journey();
        self.enter(
            if self.params.roams {
                State::Patrol
            } else {
                State::Idle
            },
            Gait::Stand,
        );
        self.memory.timer = 0;
    }

    pub(super) fn abandon_journey(&mut self) {
        if self.intent.gait == Gait::Wait {
            self.outbox
                .route_commands
                .push(RouteCommand::Cancel(self.memory.id));
        }
        (self.memory.goal, self.memory.stalls) = (None, 0);
        self.intent.queues = false;
        (self.memory.steady_until, self.memory.is_diverted) = (0, false);
    }

    fn collect_route(&mut self) {
        let Some(route) = self.sim.planner.answer(self.memory.id.slot()) else {
            return;
        };
        // The request is answered, so there is none left to withdraw.
        self.intent.gait = Gait::Walk;
        if route.len() == 0 && self.memory.is_diverted {
            return self.ask_again();
        }
        if route.len() == 0 {
            self.rest();
            self.memory.timer = self.now + TICKS_PER_SECOND;
            return;
        }
        self.memory.goal.get_or_insert(route.goal);
        self.enter_leg(route, 1);
    }

    fn walk(&mut self) {
        if let Some(goal) = self.memory.goal.filter(|_| self.memory.is_diverted)
            && self.now >= self.memory.steady_until
        {
            return self.follow_orders(self.intent.state, goal);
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
            self.arrive();
        } else if self.memory.hugs_corner || self.can_cut_to(route, leg + 1) {
            self.enter_leg(route, leg + 1);
        } else {
            self.memory.hugs_corner = true;
        }
    }

    /// How near to the end of its leg it must come before anything changes.
    pub(super) fn leg_radius(&self) -> f32 {
        match (self.is_on_last_leg(), self.memory.hugs_corner) {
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
                .walls
                .box_is_floor(self.at.tile(), route.tile(leg))
    }

    fn enter_leg(&mut self, route: Route, leg: usize) {
        // A route can end early if it was too long to store, or if a door has closed across it.
        if leg == route.len() || !self.leg_is_open(route, leg) {
            return self.ask_again();
        }
        (self.memory.leg, self.memory.hugs_corner) = (leg as u16, false);
        self.intent.aim = route.point(leg);
        self.mark_progress(WALK_PERIOD);
    }

    pub(super) fn leg_is_open(&self, route: Route, leg: usize) -> bool {
        !self.sim.terrain.has_doors
            || self
                .sim
                .terrain
                .walls
                .box_is_floor(route.tile(leg - 1), route.tile(leg))
    }

    fn check_progress(&mut self, route: Route) {
        let leg = usize::from(self.memory.leg);
        if !self.leg_is_open(route, leg) {
            self.ask_again();
        } else if self.made_progress(WALK_PERIOD, self.params.walk) {
            self.memory.stalls = 0;
        } else if self.memory.stalls + 1 < MOST_STALLS {
            self.memory.stalls += 1;
            self.ask_again();
        } else {
            self.rest();
        }
    }

    pub(super) fn ask_again(&mut self) {
        self.request_route(self.intent.state, self.memory.goal);
    }

    fn arrive(&mut self) {
        self.raise(EventKind::Arrived, None, self.intent.aim);
        self.rest();
        self.act_calm();
    }
}
