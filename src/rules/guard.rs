//! The rules of a guard: its post, its leash, and its loyalty to a target.

use crate::grid::{Point, TILE, angle};
use crate::model::{Errand, Gait, Percept, Post, Sense, State, TICKS_PER_SECOND};
use crate::rules::{Agent, Neighbours};

/// A guard that walks to its post goes this near.
pub(super) const ON_POST: f32 = 0.15 * TILE as f32;
/// It sets out again when it is this far away.
const OFF_POST: f32 = 0.3 * TILE as f32;
/// Ticks between its checks that it is still there.
const POST_PERIOD: u32 = TICKS_PER_SECOND / 2;
/// That wait doubles, this many times at most, for as long as it is shoved off again each time.
/// Guards that share a post would otherwise shove each other for ever.
const MOST_EVICTIONS: u8 = 7;
/// It does not turn to mend an error of a degree.
const NEAR_ENOUGH: u16 = (angle::TURN / 360) as u16;

impl Agent<'_> {
    /// A round takes the place of a post.
    pub(super) fn post(&self) -> Option<Post> {
        let has_post = self.params.returns && self.next_stop().is_none();
        has_post.then(|| self.sim.duties.post(self.memory.id.slot()))
    }

    /// Where its leash is tied.
    pub(super) fn anchor(&self) -> Point {
        self.sim.duties.post(self.memory.id.slot()).at
    }

    /// It holds from the next tick or edit on, with the facing that it has now.
    pub(super) fn move_post(&mut self, at: Point) {
        let facing = self.body.facing;
        (self.outbox.new_posts).push((self.memory.id.slot(), Post { at, facing }));
    }

    /// It has come to where it was ordered, and goes the last step.
    pub(super) fn take_post(&mut self, goal: Point) {
        self.move_post(goal);
        self.memory.errand = Errand::Home;
    }

    pub(super) fn keep_post(&mut self, post: Post) {
        let is_off = self.at.distance_squared(post.at) > OFF_POST * OFF_POST;
        if is_off && self.can_walk_to(post.at) {
            return self.set_out(Errand::Home, Some(post.at));
        }
        (self.memory.evictions, self.memory.is_baffled) = (0, false);
        if self.params.shy {
            self.look_about();
        } else {
            self.stand_guard(post);
        }
    }

    pub(super) fn can_walk_to(&self, place: Point) -> bool {
        let terrain = &self.sim.terrain;
        (terrain.graph).connected(&terrain.walls, self.at.tile(), place.tile())
    }

    /// It is back, or as near as it can get.
    pub(super) fn come_home(&mut self) {
        self.rest();
        if let Some(post) = self.post() {
            self.stand_guard(post);
            self.memory.evictions = self.memory.evictions.saturating_add(1);
        } else {
            self.memory.is_leashed = false;
        }
    }

    fn stand_guard(&mut self, Post { facing, .. }: Post) {
        let error = (facing.wrapping_sub(self.body.facing) as i16).unsigned_abs();
        let must_turn = error > NEAR_ENOUGH;
        self.enter(
            State::Idle,
            if must_turn { Gait::Face } else { Gait::Stand },
        );
        // So far off that a shove does not turn it.
        self.intent.aim = (self.at).moved_by(angle::direction(facing) * (64 * TILE) as f32);
        let doublings = self.memory.evictions.min(MOST_EVICTIONS);
        self.memory.timer = self.now + (POST_PERIOD << doublings);
    }

    /// Pulls it back at the end of its leash. Gives what it may still notice.
    pub(super) fn obey_leash(&mut self, percept: Option<Percept>) -> Option<Percept> {
        let leash = self.params.leash;
        let distance = self.at.distance_squared(self.anchor());
        // A guard that is ordered far away starts beyond the leash of its new post.
        let is_drawn_off = self.intent.state.is_alert() || percept.and(self.post()).is_some();
        let is_taut = is_drawn_off && distance >= leash * leash;
        if is_taut || self.memory.is_leashed {
            // One that is shut out has nowhere to go back to, and must not stay blind.
            self.memory.is_leashed =
                distance > 0.25 * leash * leash && self.can_walk_to(self.anchor());
        }
        if self.memory.is_leashed {
            self.drop_alert();
        }
        percept.filter(|_| !self.memory.is_leashed)
    }

    /// Its old target, if it still sees that and the one that it has `seen` is not enough nearer.
    pub(super) fn stay_loyal(&self, seen: Percept, neighbours: &dyn Neighbours) -> Percept {
        let is_left = |target: &_| *target != seen.target && self.sim.population.is_alive(*target);
        let is_seen = seen.sense == Sense::Sight;
        let Some(target) = self.intent.target.filter(|key| is_seen && is_left(key)) else {
            return seen;
        };
        let at = self.locate(target, neighbours).0;
        let distance = |to| self.at.distance_squared(to).sqrt();
        let detects = self.params.detects;
        if distance(at) - distance(seen.at) <= self.params.loyalty
            && detects.contains(self.sim.population.kind_of(target))
            && self.notices(at)
        {
            return Percept { target, at, ..seen };
        }
        seen
    }

    /// Whether it would see or touch someone there.
    fn notices(&self, at: Point) -> bool {
        let (params, terrain) = (self.params, &self.sim.terrain);
        let (distance, gaze) = (
            self.at.distance_squared(at),
            angle::direction(self.body.facing),
        );
        let sees = distance <= params.sight_squared
            && params.in_view(gaze, self.at.offset_to(at))
            && terrain.opaque().ray_is_clear(self.at, at);
        sees || distance <= params.touch_squared && terrain.solid().ray_is_clear(self.at, at)
    }
}
