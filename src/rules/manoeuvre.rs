//! A chaser that backs away from its target, or circles to its place in a ring.
//!
//! Either manoeuvre can undo itself: it hides the target, makes another the nearest, or runs into a
//! wall or an ally. The chaser then holds its ground. If that happens again, it holds until the
//! target moves, since another try would end as the last one did.

use glam::Vec2;

use crate::base::TargetKey;
use crate::grid::{Point, TILES, angle};
use crate::model::memory::Chase;
use crate::model::motion::{ROUGH_SHIFT, circling_range};
use crate::model::{Activity, Claim, Gait, Intent, Sense, TICKS_PER_SECOND};
use crate::rules::Agent;
use crate::rules::chase::REVIEW_PERIOD;

/// Ticks between the reviews of a chaser that backs off.
const BACKING_PERIOD: u32 = 4;
/// A chaser never quite reaches its `keep_distance`, so it stops backing off this far short of it.
const BACKED_OFF: f32 = 0.05 * TILES;
/// A chaser backs off only with this much floor behind it, or it would slide along walls for ever.
const ROOM_BEHIND: f32 = 0.8 * TILES;
/// If a chaser sees its target again within this many ticks of losing sight, its own manoeuvre is
/// taken to have hidden the target.
const GLIMPSE: u32 = TICKS_PER_SECOND / 2;
/// A chaser whose manoeuvre hid its target neither backs off nor circles for at least this many ticks.
const HOLD: u32 = 4 * TICKS_PER_SECOND;
/// Any other hold is this short.
const SHORT_HOLD: u32 = TICKS_PER_SECOND;
/// A chaser that others push out of sight during a hold runs forward for this many ticks, to get
/// clear of the corner.
const ADVANCE: u32 = 2 * TICKS_PER_SECOND / 3;
/// After this many setbacks, or this many jams, a chaser waits for its target to move.
const MOST_TRIES: u8 = 2;
/// A target that has moved this far is worth another try.
const MOVED: f32 = 0.5 * TILES;
/// Ticks between the deals of places round one target.
const DEAL_PERIOD: u32 = TICKS_PER_SECOND / 2;
/// Between two deals a chaser must gain this much on its place in the ring, or be within this distance of
/// the place. Otherwise the deal counts as a jam.
const HEADWAY: f32 = 0.1 * TILES;

impl Agent<'_> {
    /// The gait of a chaser that has a new target, or sees the old one again.
    pub(super) fn opening_gait(&mut self, chase: &mut Chase, before: &Intent) -> Gait {
        let is_new = before.target != self.intent.target;
        let held_in_vain = !is_new && self.now + GLIMPSE < self.memory.steady_until;
        chase.forgive_if_moved(before.aim);
        chase.spot = self.intent.aim;
        if !is_new && (self.holds_ground() || self.has_just_left_charge(before)) {
            self.hold(HOLD);
            chase.setbacks = MOST_TRIES;
        } else if self.holds_ground() {
            self.hold(SHORT_HOLD);
        } else if self.was_manoeuvring(before) {
            chase.setbacks = chase.setbacks.saturating_add(1);
        }
        self.renew_hold(chase);
        if self.params.surround {
            (self.intent.ring_bearing, chase.arc) = ((self.bearing() >> 8) as u8, 0.0);
        }
        if held_in_vain && self.is_backing() {
            chase.review.due = self.now + ADVANCE;
            return Gait::Run;
        }
        self.closing_gait(chase)
    }

    fn was_manoeuvring(&self, before: &Intent) -> bool {
        let range = match (before.sense, before.gait) {
            (Sense::Sight, Gait::Surround) => self.circling_range(),
            (Sense::Sight, Gait::Engage) => self.params.keep_distance,
            _ => 0.0,
        };
        self.at.distance_squared(before.aim) < range * range
    }

    /// The chaser no longer sees its target, or has reached the end of its leash.
    pub(super) fn pause_manoeuvre(&mut self) {
        if self.params.surround || self.params.keep_distance > 0.0 {
            self.hold(GLIMPSE);
        }
    }

    pub(super) fn renew_hold(&mut self, chase: &mut Chase) {
        chase.forgive_if_moved(self.intent.aim);
        if chase.setbacks >= MOST_TRIES {
            self.hold(SHORT_HOLD);
        }
    }

    fn hold(&mut self, ticks: u32) {
        self.memory.steady_until = self.memory.steady_until.max(self.now + ticks);
    }

    fn holds_ground(&self) -> bool {
        self.now < self.memory.steady_until
    }

    pub(super) fn closing_gait(&self, chase: &Chase) -> Gait {
        if self.params.surround && !self.holds_ground() && chase.jams < MOST_TRIES {
            Gait::Surround
        } else {
            Gait::Engage
        }
    }

    /// The chaser backs away from a target that is this near.
    pub(super) fn backing_range(&self) -> Option<f32> {
        Some(self.params.keep_distance - BACKED_OFF).filter(|&range| range > 0.0)
    }

    pub(super) fn is_backing(&self) -> bool {
        (self.backing_range()).is_some_and(|range| self.aim_is_within(range))
    }

    /// Chooses the gait of a chaser that is too near its target, until the next review.
    pub(super) fn back_off(&mut self, chase: &mut Chase) {
        if !self.holds_ground() && !self.can_back_off() {
            self.hold(SHORT_HOLD);
        }
        let (gait, period) = match self.holds_ground() {
            true => (Gait::Face, REVIEW_PERIOD),
            false => (self.closing_gait(chase), BACKING_PERIOD),
        };
        (self.intent.gait, chase.review.due) = (gait, self.now + period);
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

    /// Ticks to the next deal of places round a target, from 1 to the period. Targets take turns,
    /// which spreads the work over the ticks.
    pub(super) fn ticks_to_deal(&self, target: TargetKey) -> u32 {
        self.ticks_to_turn(self.sim.population.number(target), DEAL_PERIOD)
    }

    /// At each deal the chaser claims a place in the ring. It counts a jam if it has come no nearer to
    /// its previous place, and stops circling after `MOST_TRIES` jams.
    pub(super) fn keep_ring(&mut self, chase: &mut Chase, target: TargetKey) {
        if self.ticks_to_deal(target) != DEAL_PERIOD {
            return;
        }
        self.outbox.claims.push(Claim {
            monster: self.memory.id,
            target,
            bearing: self.bearing(),
        });
        self.memory.has_claimed = true;
        self.renew_hold(chase);
        if self.intent.gait == Gait::Surround {
            if chase.arc > 0.0 && self.arc_to_place() > HEADWAY.max(chase.arc - HEADWAY) {
                chase.jams = chase.jams.saturating_add(1);
            }
            self.intent.gait = self.closing_gait(chase);
        }
    }

    /// Takes the place that the monster was dealt, if it claimed one on the last tick.
    pub(super) fn collect_place(&mut self) {
        if !std::mem::take(&mut self.memory.has_claimed) {
            return;
        }
        let (place, size) = self.sim.rings.place(self.slot());
        self.intent.ring_bearing = place;
        if let Activity::Chase(mut chase) = self.memory.activity {
            // A chaser that joined or left the ring may have made room.
            if std::mem::replace(&mut chase.ring_size, size) != size {
                chase.jams = 0;
            }
            let circles = self.aim_is_within(self.circling_range());
            chase.arc = if circles { self.arc_to_place() } else { 0.0 };
            self.stay(Activity::Chase(chase));
        }
    }

    fn arc_to_place(&self) -> f32 {
        let turn = (u16::from(self.intent.ring_bearing) << 8).wrapping_sub(self.bearing()) as i16;
        f32::from(turn).abs() * angle::RADIANS_PER_STEP * self.distance_to(self.intent.aim)
    }

    fn circling_range(&self) -> f32 {
        (circling_range(self.params) << ROUGH_SHIFT) as f32
    }

    fn bearing(&self) -> u16 {
        angle::angle(self.at.offset_to(self.intent.aim))
    }
}

impl Chase {
    fn forgive_if_moved(&mut self, target: Point) {
        if !self.spot.is_within(MOVED, target) {
            (self.spot, self.setbacks, self.jams) = (target, 0, 0);
        }
    }
}
