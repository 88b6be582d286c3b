//! A hunter that sees its target: closing in, keeping its distance, and going round water.

use glam::Vec2;

use crate::base::TargetKey;
use crate::grid::{Point, TILE, angle};
use crate::model::kind::Guess;
use crate::model::memory::{Chase, Journey, Progress};
use crate::model::{Activity, Claim, Errand, EventKind, Gait, Percept, Sense, TICKS_PER_SECOND};
use crate::rules::hunt::DEEPEST_HIDING;
use crate::rules::{Agent, Neighbours, Wake};

const TILES: f32 = TILE as f32;
/// Ticks between the reviews of a chaser that holds its ground, or that water may cut off.
const REVIEW_PERIOD: u32 = TICKS_PER_SECOND / 4;
/// A chaser goes round the water after this many reviews with no progress, which is 2 s.
const PATIENCE: u8 = 8;
/// Ticks between the reviews of a chaser that backs off.
const BACKING_PERIOD: u32 = 4;
/// A chaser never quite reaches its `keep_distance`, so it stops backing off this far short of it.
const BACKED_OFF: f32 = 0.05 * TILES;
/// A chaser backs off only with this much floor behind it, or it would slide along walls for ever.
const ROOM_BEHIND: f32 = 0.8 * TILES;
/// If a chaser sees its target again within this many ticks of leaving the chase, its own backing
/// off or circling is taken to have hidden the target.
const GLIMPSE: u32 = TICKS_PER_SECOND / 2;
/// The chaser then holds its ground for this many ticks: it neither backs off nor circles.
const HOLD: u32 = 4 * TICKS_PER_SECOND;
/// The hold is this short if the chaser has a new target, or if a wall is in its way.
const SHORT_HOLD: u32 = TICKS_PER_SECOND;
/// A chaser that others push out of sight during a hold runs forward for this many ticks, to get
/// clear of the corner.
const ADVANCE: u32 = 2 * TICKS_PER_SECOND / 3;
/// Ticks between the deals of places round one target.
const DEAL_PERIOD: u32 = TICKS_PER_SECOND / 2;
/// A target that is this far from the end of a detour gets a new route.
const STALE_GOAL: f32 = 2.0 * TILES;

impl Agent<'_> {
    /// The monster sees a target that it hunts.
    pub(super) fn chase(&mut self, target: TargetKey, is_new: bool) -> Wake {
        let mut chase = match self.memory.activity {
            Activity::Chase(chase) if !is_new => chase,
            _ => self.start_chase(is_new),
        };
        self.strike(EventKind::Attack);
        if self.params.surround && self.ticks_to_deal(target) == DEAL_PERIOD {
            self.claim_place(target);
            if self.circles_into_wall() {
                self.hold(SHORT_HOLD);
                self.intent.gait = Gait::Engage;
            }
        }
        if self.needs_review() && self.now >= chase.review.due {
            let detour_goal = self.review(&mut chase);
            if let Some(goal) = detour_goal {
                return self.leave_shore(goal);
            }
        }
        self.keep_chasing(chase, target)
    }

    /// The chaser wakes for its next blow, review or deal, or when it must start to back off.
    fn keep_chasing(&mut self, chase: Chase, target: TargetKey) -> Wake {
        self.stay(Activity::Chase(chase));
        if self.params.guess == Guess::Extrapolate {
            // It notes the target's velocity on every tick.
            return Wake::NEXT_TICK;
        }
        let mut wake = match self.now < self.memory.ready {
            true => Wake::at(self.memory.ready),
            false => Wake::NEVER.or_within(self.reach()),
        };
        if self.needs_review() {
            wake = wake.or_at(chase.review.due);
        } else if let Some(range) = self.backing_range() {
            wake = wake.or_within(range);
        }
        if self.params.surround {
            wake = wake.or_at(self.now + self.ticks_to_deal(target));
        }
        wake
    }

    fn start_chase(&mut self, is_new: bool) -> Chase {
        let held_in_vain = !is_new && self.now + GLIMPSE < self.memory.steady_until;
        if self.holds_ground() {
            self.hold(if is_new { SHORT_HOLD } else { HOLD });
        }
        let (gait, due) = match held_in_vain && self.is_backing() {
            true => (Gait::Run, self.now + ADVANCE),
            false => (self.closing_gait(), 0),
        };
        let distance = f32::MAX;
        let review = Progress { due, distance };
        let chase = Chase { review, stalls: 0 };
        self.enter(Activity::Chase(chase), gait);
        if self.params.surround {
            self.intent.ring_bearing = (self.bearing() >> 8) as u8;
        }
        chase
    }

    pub(super) fn leave_chase(&mut self) {
        if self.params.surround || self.params.keep_distance > 0.0 {
            self.hold(GLIMPSE);
        }
    }

    fn hold(&mut self, ticks: u32) {
        self.memory.steady_until = self.memory.steady_until.max(self.now + ticks);
    }

    fn holds_ground(&self) -> bool {
        self.now < self.memory.steady_until
    }

    fn closing_gait(&self) -> Gait {
        if self.params.surround && !self.holds_ground() {
            Gait::Surround
        } else {
            Gait::Engage
        }
    }

    fn bearing(&self) -> u16 {
        angle::angle(self.at.offset_to(self.intent.aim))
    }

    /// Ticks to the next deal of places round a target, from 1 to the period. Targets take turns,
    /// which spreads the work over the ticks.
    fn ticks_to_deal(&self, target: TargetKey) -> u32 {
        let turn = self.sim.population.number(target) + u64::from(self.now);
        DEAL_PERIOD - (turn % u64::from(DEAL_PERIOD)) as u32
    }

    fn claim_place(&mut self, target: TargetKey) {
        self.outbox.claims.push(Claim {
            monster: self.memory.id,
            target,
            bearing: self.bearing(),
        });
        self.memory.has_claimed = true;
    }

    /// Takes the place that the monster was dealt, if it claimed one on the last tick.
    pub(super) fn collect_place(&mut self) {
        if std::mem::take(&mut self.memory.has_claimed) {
            self.intent.ring_bearing = self.sim.rings.place(self.slot());
        }
    }

    fn circles_into_wall(&self) -> bool {
        let (walls, tile) = (&self.footing.walls, self.footing.cell(self.at));
        self.intent.gait == Gait::Surround
            && !self.aim_is_within(self.reach())
            && self.is_halted()
            && !walls.box_is_floor(tile - 1, tile + 1)
    }

    /// The chaser backs away from a target that is this near.
    fn backing_range(&self) -> Option<f32> {
        Some(self.params.keep_distance - BACKED_OFF).filter(|&range| range > 0.0)
    }

    fn is_backing(&self) -> bool {
        (self.backing_range()).is_some_and(|range| self.aim_is_within(range))
    }

    fn needs_review(&self) -> bool {
        let usual = if self.params.surround {
            Gait::Surround
        } else {
            Gait::Engage
        };
        self.intent.gait != usual || self.footing.has_layers() || self.is_backing()
    }

    /// Chooses the gait until the next review. Gives the goal of a detour, if it is time for one.
    fn review(&mut self, chase: &mut Chase) -> Option<Point> {
        if self.is_backing() {
            if !self.holds_ground() && !self.can_back_off() {
                self.hold(SHORT_HOLD);
            }
            let (gait, period) = match self.holds_ground() {
                true => (Gait::Face, REVIEW_PERIOD),
                false => (self.closing_gait(), BACKING_PERIOD),
            };
            (self.intent.gait, chase.review.due) = (gait, self.now + period);
        } else if self.is_cut_off(self.intent.aim) {
            return self.wait_at_shore(chase);
        } else {
            (self.intent.gait, chase.stalls) = (self.closing_gait(), 0);
            chase.review = self.progress(REVIEW_PERIOD);
        }
        None
    }

    /// Whether the chaser has room behind it, and will still see its target a little further back.
    /// That point is taken along its last step, which walls and bodies may have bent.
    fn can_back_off(&self) -> bool {
        let (footing, aim) = (self.footing, self.intent.aim);
        let away = aim.offset_to(self.at).normalize_or_zero();
        let run = self.params.run * self.speed_scale();
        let is_moving = self.body.step().as_vec2().length() > 0.25 * run;
        let way = match is_moving {
            true => self.body.step().as_vec2().normalize_or_zero(),
            false => away,
        };
        let ahead = |way: Vec2, distance: f32| self.at.moved_by(way * distance);
        let next = ahead(way, run * (2 * BACKING_PERIOD) as f32);
        footing.way_is_clear(self.at, ahead(away, ROOM_BEHIND))
            && footing.opaque().ray_is_clear(next, aim)
    }

    /// Whether water keeps the monster out of reach of a place that it sees.
    pub(super) fn is_cut_off(&self, place: Point) -> bool {
        let reach = self.reach();
        self.at.distance_squared(place) > reach * reach
            && !self.footing.way_is_clear(self.at, place)
    }

    /// Gives the goal of a detour once water has held the chaser up for long enough.
    fn wait_at_shore(&mut self, chase: &mut Chase) -> Option<Point> {
        let before = chase.review.distance;
        let has_gained = self.made_progress(&mut chase.review, REVIEW_PERIOD, self.params.run);
        let has_moved = (before - chase.review.distance).abs() > 0.1 * TILES;
        if has_gained || has_moved && self.intent.gait == Gait::Face {
            (self.intent.gait, chase.stalls) = (self.closing_gait(), 0);
        } else if chase.stalls < PATIENCE - 1 {
            chase.stalls += 1;
        } else if let Some(goal) = self.way_round(self.intent.aim) {
            return Some(goal);
        } else {
            self.intent.gait = Gait::Face;
        }
        None
    }

    /// Goes round the water, by the swarm field if that knows a way, and otherwise by a route.
    fn leave_shore(&mut self, goal: Point) -> Wake {
        // The aim will no longer be the target, so allies must not be told of it.
        self.intent.sense = Sense::Nothing;
        match self.read_field() {
            Some(way) => self.follow(way),
            None => self.set_out(Errand::Detour, Some(goal)),
        }
    }

    /// The floor nearest to a place, if the monster can walk there and is not there already.
    fn way_round(&self, place: Point) -> Option<Point> {
        (self.footing.nearest_floor(place, DEEPEST_HIDING))
            .filter(|goal| self.can_walk_to(*goal))
            .filter(|goal| *goal == place || self.at.distance_squared(*goal) > TILES * TILES)
    }

    /// A monster on a detour senses someone. It keeps to its route until it sees a threat, or a
    /// target that it can run straight to.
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
            self.end_detour();
            return self.react(seen, neighbours);
        }
        let is_stale = |goal| seen.at.distance_squared(goal) > STALE_GOAL * STALE_GOAL;
        if self.intent.target == Some(seen.target)
            && journey.goal.is_some_and(is_stale)
            && let Some(goal) = self.way_round(seen.at)
        {
            self.redirect(&mut journey, goal);
        }
        self.travel(journey)
    }

    /// Leaves the route, to search at its goal.
    pub(super) fn end_detour(&mut self) -> Progress {
        self.abandon_journey();
        self.start_search()
    }
}
