//! A chaser that sees its target and cannot run straight to it. Water lies between them, or a gap
//! that is too narrow for its body.

use crate::grid::{Point, TILES};
use crate::model::memory::{Chase, Journey, Progress};
use crate::model::{Activity, Errand, Gait, Percept, Sense};
use crate::rules::chase::REVIEW_PERIOD;
use crate::rules::{Agent, Neighbours, Wake};
use crate::sim::DEEPEST_HIDING;

/// A chaser goes round the water after it has been held up at this many reviews, which is 2 s.
const PATIENCE: u8 = 8;
/// A chaser whose body is this near to the water in its way is held up, even as it slides along.
const SHORE: f32 = 0.5 * TILES;
/// A chaser with no way to its target looks for another target once in this many reviews.
const LOOKS_ROUND: u32 = 4;
/// A detour's goal is kept while the target is this near to it, or a straight run from it.
const STALE_GOAL: f32 = 2.0 * TILES;

impl Agent<'_> {
    /// Whether the monster cannot run straight to within reach of a place that it sees.
    pub(super) fn is_cut_off(&self, place: Point) -> bool {
        let reach = self.reach();
        // The front of its body must get there too, and meets a shore sooner at a slant.
        let front = || self.short_of(place, reach - 2.0 * self.params.core);
        !self.at.is_within(reach, place) && !self.footing.way_is_clear(self.at, front())
    }

    /// The point that lies `distance` short of `place`, on the line from the monster to `place`.
    pub(super) fn short_of(&self, place: Point, distance: f32) -> Point {
        place.moved_by(place.offset_to(self.at).normalize_or_zero() * distance.max(0.0))
    }

    /// Reviews a chase that is cut off. Gives a wake if the monster turns to another target or starts a
    /// detour. A monster that was baffled starts the detour at once, because a straight run may hide the
    /// target before `PATIENCE` runs out, and the count would then restart.
    pub(super) fn leave_shore(
        &mut self,
        chase: &mut Chase,
        was_baffled: bool,
        neighbours: &dyn Neighbours,
    ) -> Option<Wake> {
        let goal = self.way_round(self.intent.aim);
        let is_first_review = chase.review.due == 0;
        if goal.is_none()
            && (is_first_review || (self.now / REVIEW_PERIOD).is_multiple_of(LOOKS_ROUND))
            && let Some(other) = self.nearest_to_get_at(neighbours)
        {
            self.stay(Activity::Chase(*chase));
            return Some(self.react(other, neighbours));
        }
        if !self.has_waited_enough(chase) && !was_baffled {
            return None;
        }
        chase.stalls = PATIENCE;
        let Some(goal) = goal else {
            self.intent.gait = Gait::Face;
            return None;
        };
        // The aim will no longer be the target, so allies must not be told of it.
        self.intent.sense = Sense::Nothing;
        Some(match self.read_field() {
            Some(way) => self.follow(way),
            None => self.set_out(Errand::Detour, Some(goal)),
        })
    }

    /// Counts the reviews at which the chaser is held up.
    fn has_waited_enough(&mut self, chase: &mut Chase) -> bool {
        let before = chase.review.distance;
        let has_gained = self.made_progress(&mut chase.review, REVIEW_PERIOD, self.params.run);
        let has_moved = (before - chase.review.distance).abs() > 0.1 * TILES;
        let way = self.at.offset_to(self.intent.aim).normalize_or_zero();
        let ahead = self.at.moved_by(way * (self.params.core + SHORE));
        chase.stalls = if has_moved && self.intent.gait == Gait::Face {
            0
        } else if has_gained && self.footing.way_is_clear(self.at, ahead) {
            chase.stalls.saturating_sub(1)
        } else {
            chase.stalls.min(PATIENCE - 1) + 1
        };
        if chase.stalls < PATIENCE {
            self.intent.gait = self.closing_gait(chase);
        }
        chase.stalls == PATIENCE
    }

    /// The floor nearest to a place, if the monster can walk there and is not there already.
    pub(super) fn way_round(&self, place: Point) -> Option<Point> {
        (self.footing.nearest_floor(place, DEEPEST_HIDING))
            .filter(|goal| self.can_walk_to(*goal))
            .filter(|goal| *goal == place || !self.at.is_within(TILES, *goal))
    }

    /// Handles a percept during a detour. The monster keeps to its route until it sees a threat, or a
    /// target that it can run straight to. The goal moves only when it is stale, or a pacing target would
    /// send the monster toward each end of the water by turns.
    pub(super) fn go_round(
        &mut self,
        mut journey: Journey,
        seen: Percept,
        neighbours: &dyn Neighbours,
    ) -> Wake {
        if seen.sense != Sense::Sight {
            return self.travel(journey);
        }
        if !self.is_cut_off(seen.at) || self.fears(seen.target) {
            return self.react(seen, neighbours);
        }
        let is_stale = |goal| {
            !seen.at.is_within(STALE_GOAL, goal) && !self.footing.way_is_clear(goal, seen.at)
        };
        if self.intent.target == Some(seen.target)
            && journey.goal.is_some_and(is_stale)
            && let Some(goal) = self.way_round(seen.at)
        {
            let was_rerouting = journey.is_rerouting;
            self.redirect(&mut journey, goal);
            if journey.is_rerouting && !was_rerouting {
                // The planner has yet to get the request, so its answer is still the old route.
                return self.keep_travelling(journey);
            }
        }
        self.travel(journey)
    }

    /// Leaves the route, to search at its goal.
    pub(super) fn end_detour(&mut self) -> Progress {
        self.abandon_journey();
        self.start_search()
    }
}
