//! Coming to rest. A monster that is shoved off its place does not push back through whoever now stands
//! there. So any number of monsters that share a post or a stop settle round it.

use crate::grid::{Point, TILE};
use crate::model::memory::Until;
use crate::model::{Post, TICKS_PER_SECOND};
use crate::rules::walk::ARRIVAL;
use crate::rules::{Agent, Neighbours, Wake};

/// A monster that is further than this from its place has not just been crowded off it.
pub(super) const WIDEST_CROWD: f32 = 8.0 * TILE as f32;
/// A place is taken if a body there would be nearer to another than this share of their radii.
/// Less overlap moves neither far enough to mind.
const TAKEN: f32 = 0.75;

impl Agent<'_> {
    /// A tick of standing. `until` is 0 if the monster has only just come to rest, and so has yet to go
    /// to its post or its next stop.
    pub(super) fn wait(&mut self, until: Until, neighbours: &dyn Neighbours) -> Wake {
        if until == 0 || self.now < until {
            return self.stand(until);
        }
        match self.post() {
            Some(post) => match self.yield_post(post, neighbours) {
                Some(post) => self.keep_post(post, until),
                None => self.stand(until),
            },
            None if self.round_leads_nowhere(neighbours) => {
                self.rest(self.now + TICKS_PER_SECOND);
                Wake::at(self.now + TICKS_PER_SECOND)
            }
            None => self.stand(until),
        }
    }

    /// Moves the post to where the guard is, if another has shoved it off and stands there.
    pub(super) fn yield_post(&mut self, post: Post, neighbours: &dyn Neighbours) -> Option<Post> {
        let is_crowded_off = self.is_away_from(post)
            && self.at.is_within(WIDEST_CROWD, post.at)
            && self.is_taken(post.at, neighbours);
        let at = self.at;
        let moved = is_crowded_off.then_some(Post { at, ..post })?;
        self.outbox.new_posts.push((self.slot(), moved));
        Some(moved)
    }

    /// Whether the monster is at the next stop of its round, and can get to no other.
    fn round_leads_nowhere(&self, neighbours: &dyn Neighbours) -> bool {
        let is_here =
            |stop: Point| self.at.is_within(ARRIVAL, stop) || self.is_taken(stop, neighbours);
        let stops = self.sim.extras.rounds.get(self.slot()).iter();
        let mut stops = stops.map(|&stop| self.footing.goal_for(stop));
        (self.next_stop()).is_some_and(|stop| is_here(self.footing.goal_for(stop)))
            && stops.all(|stop| is_here(stop) || !self.can_walk_to(stop))
    }

    /// Whether another monster stands where this one would be.
    pub(super) fn is_taken(&self, place: Point, neighbours: &dyn Neighbours) -> bool {
        let (sim, params, mut is_taken) = (self.sim, self.params, false);
        let range = TAKEN * (params.radius + sim.kinds.widest_radius());
        neighbours.standing_near(place, range, &mut |slot, at| {
            let other = &sim.kinds[sim.population.kind_by_slot[slot]];
            let span = TAKEN * (params.radius + other.radius);
            is_taken |= slot != self.slot()
                && other.layer == params.layer
                && at.distance_squared(place) < span * span;
        });
        is_taken
    }
}
