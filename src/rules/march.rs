//! A `Move` or an `AttackMove`: the way to a place of the monster's own.
//!
//! While a monster is far off, it heads for the point that its whole group was sent to, so that the group
//! can share one search. The monster heads for its own place only on the last stretch.

use crate::grid::{Point, TILE};
use crate::model::memory::Journey;
use crate::model::{Command, Errand, EventKind, March};
use crate::rules::guard::POST_PERIOD;
use crate::rules::settle::WIDEST_CROWD;
use crate::rules::walk::ARRIVAL;
use crate::rules::{Agent, Neighbours, Wake};

/// The last stretch begins this much further from the group's point than the monster's place is.
const LAST_STRETCH: f32 = 8.0 * TILE as f32;

impl Agent<'_> {
    /// Sets off for a place. If an `AttackMove` replaces another, the monster carries on with any fight.
    pub fn march(&mut self, march: March, place: Point) {
        if !matches!(self.command, Some(Command::March(old)) if old.fights && march.fights) {
            self.drop_alert();
        }
        self.set_command(Some(Command::March(march)));
        self.move_post(place);
        if self.intent.target.is_none() {
            self.send(Errand::March, self.next_goal(march, place));
        }
    }

    /// Goes on after a fight, or whatever else has broken the journey.
    pub(super) fn resume_march(&mut self, march: March) -> Wake {
        self.set_out(Errand::March, Some(self.next_goal(march, self.place())))
    }

    /// Its own place or, if that has been built over, the nearest floor.
    fn place(&self) -> Point {
        let (footing, place) = (self.footing, self.anchor());
        let floor = footing.nearest_floor(place, footing.mobility.width);
        floor.map_or(place, |floor| footing.settle(floor, self.params.core))
    }

    fn next_goal(&self, March { point, .. }: March, place: Point) -> Point {
        let (footing, from_point) = (self.footing, |at: Point| at.distance(point));
        let is_own = from_point(self.at) <= from_point(place) + LAST_STRETCH
            && (!self.breaks_through() || self.can_walk_to(place))
            || footing.walls.is_wall(footing.cell(point))
            || footing.times().is_none()
                && (footing.obstacles()).box_is_floor(footing.cell(self.at), footing.cell(place));
        if is_own { place } else { point }
    }

    /// A tick of the journey.
    pub(super) fn keep_marching(
        &mut self,
        mut journey: Journey,
        march: March,
        neighbours: &dyn Neighbours,
    ) -> Wake {
        if !self.is_review_due() {
            return self.travel(journey);
        }
        let place = self.place();
        if journey.goal != Some(place) && self.next_goal(march, place) == place {
            self.redirect(&mut journey, place);
            return self.keep_travelling(journey);
        }
        let near = match journey.stalls {
            0 => ARRIVAL,
            _ => WIDEST_CROWD,
        };
        if self.at.is_within(near, place)
            && self.footing.way_is_clear(self.at, place)
            && self.is_taken(place, neighbours)
        {
            return self.end_march(march, EventKind::Arrived);
        }
        self.travel(journey)
    }

    /// Handles a journey that has ended in `Arrived` or `GaveUp`. The march ends too if the journey's
    /// goal was the monster's own place, or was unreachable and joined to that place by floor. Otherwise
    /// the monster sets out for its own place.
    pub(super) fn end_journey_of_march(&mut self, journey: Journey, outcome: EventKind) -> Wake {
        let place = self.place();
        let is_shut_off = |goal| !self.can_walk_to(goal) && self.footing.connects(place, goal);
        let is_over = journey.goal == Some(place)
            || outcome == EventKind::GaveUp && journey.goal.is_some_and(is_shut_off);
        match self.command.and_then(Command::under_way) {
            Some(march) if is_over => self.end_march(march, outcome),
            _ => {
                self.rest(0);
                self.set_out(Errand::March, Some(place))
            }
        }
    }

    fn end_march(&mut self, march: March, outcome: EventKind) -> Wake {
        if outcome == EventKind::Arrived {
            let (place, is_over) = (self.place(), true);
            self.raise(outcome, None, place);
            self.set_command(Some(Command::March(March { is_over, ..march })));
            self.move_post(place);
        } else {
            self.raise(outcome, None, march.point);
            self.stop_here(march);
        }
        let until = self.now + POST_PERIOD;
        self.rest(until);
        Wake::at(until)
    }

    /// Ends a march as if the monster had been sent to where it stands. If the game repeats the old
    /// order, the order then counts as new and is tried again.
    pub(super) fn stop_here(&mut self, March { fights, .. }: March) {
        self.set_command(Some(Command::March(March {
            point: self.at,
            fights,
            is_over: true,
        })));
        self.move_post(self.at);
    }
}
