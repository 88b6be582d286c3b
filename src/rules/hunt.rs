//! The rules of a hunter: track, search, confused, and the best guess.

use crate::base::TargetKey;
use crate::grid::{Point, TILE, angle};
use crate::model::kind::{Guess, Pursuit};
use crate::model::{Errand, EventKind, Gait, Sense, State};
use crate::rules::{Agent, Neighbours};

/// A searcher this near to the last detected point has arrived.
pub(super) const SEARCH_ARRIVAL: f32 = 0.4 * TILE as f32;
/// Ticks between a searcher's checks of its progress.
pub(super) const SEARCH_PERIOD: u32 = 30;
/// The level that each detection sets under `alert-level` pursuit. It falls by one a tick.
const FULL_ALERT: u32 = 200;
/// How far an extrapolated guess looks ahead, at most.
const LONGEST_LEAD: f32 = 64.0 * TILE as f32;

/// A target up to this many tiles inside a wall counts as standing on the nearest floor.
pub(super) const DEEPEST_HIDING: i32 = 8;

impl Agent<'_> {
    /// It senses a target that it hunts.
    pub(super) fn pursue(&mut self, target: TargetKey, is_new: bool) {
        match self.intent.sense {
            Sense::Sight => self.chase(target, is_new),
            Sense::Smell => self.follow_clue(State::Track),
            Sense::Hearsay | Sense::Nothing => self.follow_clue(State::Search),
        }
    }

    /// It runs to a crumb, or to where an ally sees the target, unless the terrain has stopped it.
    fn follow_clue(&mut self, state: State) {
        if self.intent.state != state {
            self.enter(state, Gait::Run);
            self.memory.timer = self.now + SEARCH_PERIOD;
        } else if self.may_be_baffled() && self.timer_is_up() {
            self.memory.timer = self.now + SEARCH_PERIOD;
            if self.is_halted()
                && !self
                    .sim
                    .terrain
                    .walls
                    .ray_is_clear(self.at, self.intent.aim)
            {
                (self.memory.is_baffled, self.intent.sense) = (true, Sense::Nothing);
                self.look_around(self.params.look_time);
            }
        }
    }

    /// Only water can lie between it and a crumb that it smells.
    pub(super) fn may_be_baffled(&self) -> bool {
        self.intent.sense == Sense::Hearsay || self.sim.terrain.has_layers()
    }

    /// It senses nothing of the target that it hunts.
    pub(super) fn look_for_target(&mut self, just_lost: bool, neighbours: &dyn Neighbours) {
        match self.params.pursuit {
            _ if !just_lost => {}
            Pursuit::LastDetected => self.start_search(),
            Pursuit::AlertLevel => self.look_around(FULL_ALERT - 1),
        }
        if self.intent.state == State::Search && self.search_is_over() {
            self.look_around(self.params.look_time);
        }
        if self.intent.state == State::Confused && self.timer_is_up() {
            self.give_up(neighbours);
        }
    }

    pub(super) fn start_search(&mut self) {
        self.enter(State::Search, Gait::Run);
        self.mark_progress(SEARCH_PERIOD);
    }

    fn search_is_over(&mut self) -> bool {
        self.aim_is_within(SEARCH_ARRIVAL)
            || self.timer_is_up() && !self.made_progress(SEARCH_PERIOD, self.params.run)
    }

    /// Turns one full circle each `look_time`, as far as its turn rate allows.
    fn look_around(&mut self, ticks: u32) {
        self.enter(State::Confused, Gait::Stand);
        self.memory.timer = self.now + ticks;
        let rate = (angle::TURN as u32).div_ceil(self.params.look_time.max(1)) as i32;
        let rate = rate.min(self.params.turn).min(i16::MAX.into()) as i16;
        self.intent.spin = if self.random().below(2) == 0 {
            rate
        } else {
            -rate
        };
    }

    fn give_up(&mut self, neighbours: &dyn Neighbours) {
        if self.params.returns || self.next_stop().is_some() {
            self.drop_alert();
            return self.act_calm();
        }
        let guess = match self.params.pursuit {
            Pursuit::LastDetected => self.best_guess(neighbours),
            Pursuit::AlertLevel => None,
        };
        self.drop_alert();
        if let Some(waypoint) = guess {
            self.raise(EventKind::Guess, None, waypoint);
        }
        self.set_out(Errand::Roam, guess);
        self.intent.queues = guess.is_some();
    }

    fn best_guess(&mut self, neighbours: &dyn Neighbours) -> Option<Point> {
        let place = match self.params.guess {
            Guess::Nearest => self.intent.target.map(|key| self.locate(key, neighbours).0),
            Guess::Extrapolate => Some(self.extrapolate()),
            Guess::None => return None,
        };
        let (graph, walls) = (&self.sim.terrain.graph, &self.sim.terrain.walls);
        let (range, mut random) = (self.params.patrol_range, self.random());
        let search = &mut self.outbox.search;
        place
            .and_then(|place| walls.nearest_floor(place, DEEPEST_HIDING))
            .filter(|place| graph.connected(walls, self.at.tile(), place.tile()))
            .and_then(|place| graph.nearest_goal(walls, place.tile(), search))
            .or_else(|| graph.random_goal(walls, self.at, range, &mut random, search))
    }

    /// Where the last seen velocity would have taken the target by now, stopping at walls.
    fn extrapolate(&self) -> Point {
        const STRIDE: f32 = 0.25 * TILE as f32;
        let seen = self.memory.sighting;
        let velocity = glam::Vec2::from(seen.velocity.map(f32::from));
        let lead = (velocity.length() * (self.now - seen.tick) as f32).min(LONGEST_LEAD);
        let stride = (velocity * (STRIDE / velocity.length().max(1.0))).as_ivec2();
        let mut place = seen.at;
        for _ in 0..(lead / STRIDE) as u32 {
            let next = Point::new(place.x + stride.x, place.y + stride.y);
            if !self.sim.terrain.walls.ray_is_clear(place, next) {
                break;
            }
            place = next;
        }
        place
    }
}
