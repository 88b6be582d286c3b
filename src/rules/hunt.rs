//! The rules of a hunter: track, search, confused, and the best guess.

use crate::grid::{Point, TILE, angle};
use crate::model::kind::{Guess, Pursuit};
use crate::model::memory::{Progress, Until};
use crate::model::{Activity, Errand, EventKind, Gait, Sense};
use crate::rules::{Agent, Neighbours, Wake};
use crate::sim::{DEEPEST_HIDING, Footing};

/// A searcher this near to the last detected point has arrived.
const SEARCH_ARRIVAL: f32 = 0.4 * TILE as f32;
/// Ticks between a searcher's checks of its progress.
pub(super) const SEARCH_PERIOD: u32 = 30;
/// The level that each detection sets under `alert-level` pursuit. It falls by one a tick.
const FULL_ALERT: u32 = 200;
/// How far an extrapolated guess looks ahead, at most.
const LONGEST_LEAD: f32 = 64.0 * TILE as f32;

impl Agent<'_> {
    /// The monster smells a crumb of its target, and runs to it.
    pub(super) fn track(&mut self) -> Wake {
        let due = match self.memory.activity {
            Activity::Track(due) if !self.must_check_clue(due) => due,
            Activity::Track(_) if self.is_blocked() => return self.become_baffled(),
            _ => self.now + SEARCH_PERIOD,
        };
        self.enter(Activity::Track(due), Gait::Run);
        self.next_check_of_clue(due)
    }

    /// An ally sees the monster's target, and the monster runs to where it is told.
    pub(super) fn answer_call(&mut self) -> Wake {
        let progress = match self.memory.activity {
            Activity::Search(progress) if !self.must_check_clue(progress.due) => progress,
            Activity::Search(_) if self.is_blocked() => return self.become_baffled(),
            _ => self.start_search(),
        };
        self.keep_searching(progress)
    }

    /// Whether terrain can lie between the monster and its clue. A wall can if an ally told it, but
    /// a crumb is not smelled through walls, so then only water can.
    fn may_be_blocked(&self) -> bool {
        self.intent.sense == Sense::Hearsay || self.footing.has_layers()
    }

    fn must_check_clue(&self, due: Until) -> bool {
        self.may_be_blocked() && self.now >= due
    }

    fn next_check_of_clue(&self, due: Until) -> Wake {
        match self.may_be_blocked() {
            true => Wake::at(due),
            false => Wake::NEVER,
        }
    }

    /// Whether terrain has brought the monster to a halt on its way to its aim.
    fn is_blocked(&self) -> bool {
        self.is_halted() && !self.footing.way_is_clear(self.at, self.intent.aim)
    }

    fn become_baffled(&mut self) -> Wake {
        (self.memory.is_baffled, self.intent.sense) = (true, Sense::Nothing);
        Wake::at(self.become_confused(self.params.look_time))
    }

    /// The monster sensed the target that it hunts on the last tick, and senses nothing now.
    pub(super) fn lose_target(&mut self, neighbours: &dyn Neighbours) -> Wake {
        self.intent.sense = Sense::Nothing;
        match self.params.pursuit {
            Pursuit::LastDetected => {
                let progress = self.start_search();
                self.search(progress, neighbours)
            }
            Pursuit::AlertLevel => Wake::at(self.become_confused(FULL_ALERT - 1)),
        }
    }

    pub(super) fn start_search(&mut self) -> Progress {
        let progress = self.progress(SEARCH_PERIOD);
        self.enter(Activity::Search(progress), Gait::Run);
        progress
    }

    /// Runs to the last detected point, until the monster is there or is stuck.
    pub(super) fn search(&mut self, mut progress: Progress, neighbours: &dyn Neighbours) -> Wake {
        let is_over = self.aim_is_within(SEARCH_ARRIVAL)
            || self.now >= progress.due
                && !self.made_progress(&mut progress, SEARCH_PERIOD, self.params.run);
        if !is_over {
            return self.keep_searching(progress);
        }
        let until = self.become_confused(self.params.look_time);
        self.look_for_target(until, neighbours)
    }

    pub(super) fn keep_searching(&mut self, progress: Progress) -> Wake {
        self.stay(Activity::Search(progress));
        match self.intent.sense {
            Sense::Nothing => Wake::at(progress.due).or_within(SEARCH_ARRIVAL),
            _ => self.next_check_of_clue(progress.due),
        }
    }

    /// Stands for so many ticks, and turns one full circle each `look_time` if its turn rate allows.
    fn become_confused(&mut self, ticks: u32) -> Until {
        let until = self.now + ticks;
        self.enter(Activity::Confused(until), Gait::Stand);
        let rate = (angle::TURN as u32).div_ceil(self.params.look_time.max(1)) as i32;
        let rate = rate.min(self.params.turn).min(i16::MAX.into()) as i16;
        self.intent.spin = if self.random().below(2) == 0 {
            rate
        } else {
            -rate
        };
        until
    }

    /// A confused monster senses nothing.
    pub(super) fn look_for_target(&mut self, until: Until, neighbours: &dyn Neighbours) -> Wake {
        match self.now < until {
            true => Wake::at(until),
            false => self.give_up(neighbours),
        }
    }

    /// Drops the alert, and goes back to a post or a round, or else to the best guess.
    fn give_up(&mut self, neighbours: &dyn Neighbours) -> Wake {
        // An ally's next call would lead it into the same wall.
        self.memory.is_baffled |= !self.footing.way_is_clear(self.at, self.intent.aim);
        if self.params.returns || self.next_stop().is_some() || self.command.is_some() {
            return self.calm_down();
        }
        let guess = match self.params.pursuit {
            Pursuit::LastDetected => self.best_guess(neighbours),
            Pursuit::AlertLevel => None,
        };
        self.drop_alert();
        if let Some(waypoint) = guess {
            self.raise(EventKind::Guess, None, waypoint);
        }
        self.intent.queues = guess.is_some();
        self.set_out(Errand::Roam, guess)
    }

    fn best_guess(&mut self, neighbours: &dyn Neighbours) -> Option<Point> {
        let place = match self.params.guess {
            Guess::Nearest => self
                .intent
                .target
                .map(|key| self.locate(key, self.intent.aim, neighbours)),
            Guess::Extrapolate => Some(self.extrapolate()),
            Guess::None => return None,
        };
        let footing @ Footing { graph, walls, .. } = self.footing;
        let (range, mut random) = (self.params.patrol_range, self.random());
        let (from, search) = (footing.to_cells(self.at), &mut self.outbox.search);
        place
            .and_then(|place| walls.nearest_floor(footing.to_cells(place), DEEPEST_HIDING))
            .filter(|place| graph.connected(walls, from.tile(), place.tile()))
            .and_then(|place| graph.nearest_goal(walls, place.tile(), search))
            .or_else(|| graph.random_goal(walls, from, range, &mut random, search))
            .map(|goal| footing.from_cells(goal))
    }

    /// Where the last seen velocity would have taken the target by now, stopping at walls.
    fn extrapolate(&self) -> Point {
        const STRIDE: f32 = 0.25 * TILE as f32;
        let seen = self.sim.extras.sightings.get(self.slot());
        let velocity = glam::Vec2::from(seen.velocity.map(f32::from));
        let lead = (velocity.length() * (self.now - seen.tick) as f32).min(LONGEST_LEAD);
        let stride = (velocity * (STRIDE / velocity.length().max(1.0))).as_ivec2();
        let mut place = seen.at;
        for _ in 0..(lead / STRIDE) as u32 {
            let next = Point::new(place.x + stride.x, place.y + stride.y);
            if !self.footing.way_is_clear(place, next) {
                break;
            }
            place = next;
        }
        place
    }
}
