//! The rules of a guard: its post, its leash, and its loyalty to a target.

use crate::grid::{Point, TILE, angle};
use crate::model::memory::Until;
use crate::model::{Activity, Command, Errand, Gait, Percept, Post, Sense, TICKS_PER_SECOND};
use crate::rules::{Agent, Neighbours, Wake};

/// A guard that walks to its post goes this near.
pub(super) const ON_POST: f32 = 0.15 * TILE as f32;
/// A guard that is this far from its post walks back.
const OFF_POST: f32 = 0.3 * TILE as f32;
/// Ticks between a guard's checks that it is still on its post.
pub(super) const POST_PERIOD: u32 = TICKS_PER_SECOND / 2;
/// That period doubles whenever the guard is shoved off again, at most this many times. Guards that
/// share a post would otherwise shove each other for ever.
const MOST_EVICTIONS: u8 = 7;
/// A guard does not turn if it faces within a degree of the way that it should.
const NEAR_ENOUGH: u16 = (angle::TURN / 360) as u16;

impl Agent<'_> {
    /// The post that a command has given the monster, or that of a kind that returns. Otherwise a
    /// monster that has a round has no post.
    pub(super) fn post(&self) -> Option<Post> {
        let has_post = self.params.returns && self.next_stop().is_none()
            || self.command.is_some_and(|it| it != Command::Attack);
        has_post.then(|| *self.sim.extras.posts.get(self.slot()))
    }

    /// The place for a post at which the monster's body fits, unless there is none close by.
    pub(super) fn post_for(&self, place: Point) -> Point {
        let place = self.footing.goal_for(place);
        match self.footing.walls.is_wall(self.footing.cell(place)) {
            true => place,
            false => self.footing.settle(place, self.params.core),
        }
    }

    /// Where the monster's leash is tied.
    pub(super) fn anchor(&self) -> Point {
        self.sim.extras.posts.get(self.slot()).at
    }

    /// The new post takes the monster's present facing, and counts from the next tick or edit on.
    pub(super) fn move_post(&mut self, at: Point) {
        let facing = self.body.facing;
        (self.outbox.new_posts).push((self.slot(), Post { at, facing }));
    }

    /// A guard's wait, which lasted until this tick, is over.
    pub(super) fn keep_post(&mut self, post: Post, until: Until) -> Wake {
        if self.is_away_from(post) && self.can_walk_to(post.at) {
            return self.set_out(Errand::Home, Some(post.at));
        }
        (self.memory.evictions, self.memory.is_baffled) = (0, false);
        if self.params.shy {
            self.look_about(until)
        } else {
            self.stand_guard(post)
        }
    }

    pub(super) fn is_away_from(&self, post: Post) -> bool {
        self.at.distance_squared(post.at) > OFF_POST * OFF_POST
    }

    pub(super) fn can_walk_to(&self, place: Point) -> bool {
        self.footing.connects(self.at, place)
    }

    /// The monster is back at its post or its anchor, or as near as it can get.
    pub(super) fn come_home(&mut self) -> Wake {
        self.rest(0);
        let Some(post) = self.post() else {
            self.memory.is_leashed = false;
            return Wake::NEXT_TICK;
        };
        let wake = self.stand_guard(post);
        self.memory.evictions = self.memory.evictions.saturating_add(1);
        wake
    }

    fn stand_guard(&mut self, Post { facing, .. }: Post) -> Wake {
        let error = (facing.wrapping_sub(self.body.facing) as i16).unsigned_abs();
        let gait = match error > NEAR_ENOUGH {
            true => Gait::Face,
            false => Gait::Stand,
        };
        let until = self.now + (POST_PERIOD << self.memory.evictions.min(MOST_EVICTIONS));
        self.enter(Activity::Idle(until), gait);
        // The aim is so far off that a shove does not change its bearing.
        self.intent.aim = (self.at).moved_by(angle::direction(facing) * (64 * TILE) as f32);
        Wake::at(until)
    }

    /// Whether [`Self::obey_leash`] must run on the next tick.
    pub(super) fn minds_leash(&self) -> bool {
        self.memory.is_leashed || self.params.leash > 0.0 && self.intent.state.is_alert()
    }

    /// Drops the alert of a monster at the end of its leash, which then notices nobody until it is
    /// halfway home. Gives the percept, if the monster may notice it.
    pub(super) fn obey_leash(&mut self, percept: Option<Percept>) -> Option<Percept> {
        let leash = self.params.leash;
        let distance = self.at.distance_squared(self.anchor());
        // An order moves a post at once, so a calm guard may be beyond its leash on the way there.
        // The leash pulls only if the guard senses someone.
        let is_drawn_off = self.intent.state.is_alert() || percept.and(self.post()).is_some();
        let is_taut = is_drawn_off && distance >= leash * leash;
        if is_taut || self.memory.is_leashed {
            // A monster that cannot walk home is let off, or it would stay blind for ever.
            self.memory.is_leashed =
                distance > 0.25 * leash * leash && self.can_walk_to(self.anchor());
        }
        if self.memory.is_leashed {
            self.drop_alert();
        }
        percept.filter(|_| !self.memory.is_leashed)
    }

    /// Replaces the sight of a new target with that of the old one, if the monster still sees the
    /// old one and the new one is nearer by no more than its `loyalty`.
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

    /// Whether the monster would see or touch someone there.
    fn notices(&self, at: Point) -> bool {
        let (params, footing) = (self.params, self.footing);
        let (distance, gaze) = (
            self.at.distance_squared(at),
            angle::direction(self.body.facing),
        );
        let sees = distance <= params.sight_squared
            && params.in_view(gaze, self.at.offset_to(at))
            && footing.opaque().ray_is_clear(self.at, at);
        sees || distance <= params.touch_squared && footing.solid().ray_is_clear(self.at, at)
    }
}
