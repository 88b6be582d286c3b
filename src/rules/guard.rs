//! The rules of a guard: keeping its post, and coming back to it.

use crate::grid::{Point, TILE, angle};
use crate::model::memory::Until;
use crate::model::{Command, Errand, Gait, Post, TICKS_PER_SECOND};
use crate::rules::{Agent, Wake};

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
        self.memory.evictions = 0;
        if self.params.shy {
            self.look_about(until)
        } else {
            self.stand_guard(post)
        }
    }

    pub(super) fn is_away_from(&self, post: Post) -> bool {
        !self.at.is_within(OFF_POST, post.at)
    }

    pub(super) fn can_walk_to(&self, place: Point) -> bool {
        self.footing.connects(self.at, place)
    }

    /// The monster is back at its post or its anchor, or as near as it can get.
    pub(super) fn come_home(&mut self) -> Wake {
        self.rest(0);
        let Some(post) = self.post() else {
            // It looks back the way that it set out, and sees whether its target is still there.
            self.memory.is_leashed = false;
            return self.stand_guard(*self.sim.extras.posts.get(self.slot()));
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
        self.rest(until);
        self.intent.gait = gait;
        // The aim is so far off that a shove does not change its bearing.
        self.intent.aim = (self.at).moved_by(angle::direction(facing) * (64 * TILE) as f32);
        Wake::at(until)
    }
}
