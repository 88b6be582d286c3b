//! A hunter that sees its target: closing in, keeping its distance, and going round water.

use glam::Vec2;

use crate::base::TargetKey;
use crate::grid::{Point, TILE, angle};
use crate::model::{Claim, Errand, EventKind, Gait, Percept, Sense, State, TICKS_PER_SECOND};
use crate::rules::hunt::DEEPEST_HIDING;
use crate::rules::{Agent, Neighbours};

const TILES: f32 = TILE as f32;
/// Ticks between the reviews of a chaser that holds its ground, or that water may cut off.
const REVIEW_PERIOD: u32 = TICKS_PER_SECOND / 4;
/// After this many reviews with no progress, which is 2 s, it goes round the water.
const PATIENCE: u8 = 8;
/// Ticks between the reviews of one that backs off.
const BACKING_PERIOD: u32 = 4;
/// It has backed off far enough this near to its `keep_distance`, which it never quite reaches.
const BACKED_OFF: f32 = 0.05 * TILES;
/// It backs off only with this much floor behind it, or it would slide along the walls for ever.
const ROOM_BEHIND: f32 = 0.8 * TILES;
/// A target that is seen again within this many ticks was hidden by the chaser's own manoeuvre.
const GLIMPSE: u32 = TICKS_PER_SECOND / 2;
/// It then neither backs off nor circles for this many.
const HOLD: u32 = 4 * TICKS_PER_SECOND;
/// It holds for this many if the target is another, or if a wall has spoiled the manoeuvre.
const SHORT_HOLD: u32 = TICKS_PER_SECOND;
/// If others push it out of sight even so, it goes forward for this many, to get clear of the corner.
const ADVANCE: u32 = 2 * TICKS_PER_SECOND / 3;
/// Ticks between the deals of places round one target.
const DEAL_PERIOD: u32 = TICKS_PER_SECOND / 2;
/// A target that is this far from the end of a detour gets a new route.
const STALE_GOAL: f32 = 2.0 * TILES;

impl Agent<'_> {
    pub(super) fn chase(&mut self, target: TargetKey, is_new: bool) {
        if is_new || self.intent.state != State::Chase {
            self.start_chase(is_new);
        }
        self.strike(EventKind::Attack);
        if self.params.surround && self.ticks_to_deal(target) == DEAL_PERIOD {
            self.claim_place(target);
            if self.circles_into_wall() {
                self.hold(SHORT_HOLD);
                self.intent.gait = Gait::Engage;
            }
        }
        if self.needs_review() && self.timer_is_up() {
            self.review();
        }
    }

    fn start_chase(&mut self, is_new: bool) {
        let held_in_vain = !is_new && self.now + GLIMPSE < self.memory.steady_until;
        if self.holds_ground() {
            self.hold(if is_new { SHORT_HOLD } else { HOLD });
        }
        self.enter(State::Chase, self.closing_gait());
        (self.memory.timer, self.memory.mark, self.memory.stalls) = (0, f32::MAX, 0);
        if held_in_vain && self.is_backing() {
            (self.intent.gait, self.memory.timer) = (Gait::Run, self.now + ADVANCE);
        }
        if self.params.surround {
            self.intent.ring_bearing = (self.bearing() >> 8) as u8;
        }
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

    /// From 1 to the period. Targets take turns, which spreads the work over the ticks.
    pub(super) fn ticks_to_deal(&self, target: TargetKey) -> u32 {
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

    fn circles_into_wall(&self) -> bool {
        let (walls, tile) = (&self.sim.terrain.walls, self.at.tile());
        self.intent.gait == Gait::Surround
            && !self.aim_is_within(self.reach())
            && self.is_halted()
            && !walls.box_is_floor(tile - 1, tile + 1)
    }

    /// It backs away from a target that is this near.
    pub(super) fn backing_range(&self) -> Option<f32> {
        Some(self.params.keep_distance - BACKED_OFF).filter(|&range| range > 0.0)
    }

    fn is_backing(&self) -> bool {
        (self.backing_range()).is_some_and(|range| self.aim_is_within(range))
    }

    pub(super) fn needs_review(&self) -> bool {
        let usual = if self.params.surround {
            Gait::Surround
        } else {
            Gait::Engage
        };
        self.intent.gait != usual || self.sim.terrain.has_layers() || self.is_backing()
    }

    fn review(&mut self) {
        if self.is_backing() {
            if !self.holds_ground() && !self.can_back_off() {
                self.hold(SHORT_HOLD);
            }
            let (gait, period) = match self.holds_ground() {
                true => (Gait::Face, REVIEW_PERIOD),
                false => (self.closing_gait(), BACKING_PERIOD),
            };
            (self.intent.gait, self.memory.timer) = (gait, self.now + period);
        } else if self.is_cut_off(self.intent.aim) {
            self.wait_at_shore();
        } else {
            (self.intent.gait, self.memory.stalls) = (self.closing_gait(), 0);
            self.mark_progress(REVIEW_PERIOD);
        }
    }

    /// Whether it has room behind it, and will still see its target a little further on its way,
    /// which walls and bodies may have bent.
    fn can_back_off(&self) -> bool {
        let (terrain, aim) = (&self.sim.terrain, self.intent.aim);
        let away = aim.offset_to(self.at).normalize_or_zero();
        let run = self.params.run * self.speed_scale();
        let is_moving = self.body.step().as_vec2().length() > 0.25 * run;
        let way = match is_moving {
            true => self.body.step().as_vec2().normalize_or_zero(),
            false => away,
        };
        let ahead = |way: Vec2, distance: f32| self.at.moved_by(way * distance);
        let next = ahead(way, run * (2 * BACKING_PERIOD) as f32);
        (terrain.walls).ray_is_clear(self.at, ahead(away, ROOM_BEHIND))
            && terrain.opaque().ray_is_clear(next, aim)
    }

    /// Whether water keeps it out of reach of a place that it sees.
    pub(super) fn is_cut_off(&self, place: Point) -> bool {
        let reach = self.reach();
        self.at.distance_squared(place) > reach * reach
            && !self.sim.terrain.walls.ray_is_clear(self.at, place)
    }

    fn wait_at_shore(&mut self) {
        let before = self.memory.mark;
        let has_gained = self.made_progress(REVIEW_PERIOD, self.params.run);
        let has_moved = (before - self.memory.mark).abs() > 0.1 * TILES;
        if has_gained || has_moved && self.intent.gait == Gait::Face {
            (self.intent.gait, self.memory.stalls) = (self.closing_gait(), 0);
        } else if self.memory.stalls + 1 < PATIENCE {
            self.memory.stalls += 1;
        } else if let Some(goal) = self.way_round(self.intent.aim) {
            // Its aim is now a point of its route, which is no news for its allies.
            (self.intent.sense, self.memory.stalls) = (Sense::Nothing, 0);
            if !self.read_field() {
                self.set_out(Errand::Detour, Some(goal));
            }
        } else {
            self.intent.gait = Gait::Face;
        }
    }

    /// The floor nearest to a place, if it can walk there and is not there already.
    fn way_round(&self, place: Point) -> Option<Point> {
        (self.sim.terrain.walls.nearest_floor(place, DEEPEST_HIDING))
            .filter(|goal| self.can_walk_to(*goal))
            .filter(|goal| *goal == place || self.at.distance_squared(*goal) > TILES * TILES)
    }

    /// It faces the way that it walks, so it keeps to its route with the target out of view.
    pub(super) fn go_round(&mut self, percept: Option<Percept>, neighbours: &dyn Neighbours) {
        let Some(seen) = percept.filter(|percept| percept.sense == Sense::Sight) else {
            return self.travel();
        };
        if !self.is_cut_off(seen.at) || self.fears(seen.target) {
            self.end_detour();
            return self.on_percept(seen, neighbours);
        }
        let is_stale = |goal| seen.at.distance_squared(goal) > STALE_GOAL * STALE_GOAL;
        if self.intent.target == Some(seen.target)
            && self.memory.goal.is_some_and(is_stale)
            && let Some(goal) = self.way_round(seen.at)
        {
            self.redirect(goal);
        }
        self.travel();
    }

    pub(super) fn end_detour(&mut self) {
        self.abandon_journey();
        self.start_search();
    }
}
