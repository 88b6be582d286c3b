//! A monster on a leash. Once the leash has pulled the monster back, the monster only watches targets
//! that are beyond the leash.

use crate::base::TargetKey;
use crate::grid::{Point, TILE};
use crate::model::motion::FASTEST_PUSHED;
use crate::model::{Activity, Errand, Gait, NEVER, Percept, Sense, TICKS_PER_SECOND};
use crate::rules::{Agent, Wake};

/// A guard stops to watch only this near to its post.
const NEAR_POST: f32 = TILE as f32;

impl Agent<'_> {
    /// A command takes a monster off its leash.
    pub(super) fn has_leash(&self) -> bool {
        self.params.leash > 0.0 && self.command.is_none()
    }

    /// Where the monster's leash is tied.
    pub(super) fn anchor(&self) -> Point {
        self.sim.extras.posts.get(self.slot()).at
    }

    /// Whether the leash already has an anchor, which a new alert must keep. If the leash were tied again
    /// on the way home, the anchor would creep after the target.
    pub(super) fn is_tied(&self) -> bool {
        self.is_alerted() || self.post().is_some() || self.is_on(Errand::Home)
    }

    /// The length of leash that the monster would have left at `place`. It is negative beyond the leash.
    fn slack_at(&self, place: Point) -> f32 {
        let anchor = if self.is_tied() {
            self.anchor()
        } else {
            self.at
        };
        self.params.leash - anchor.distance(place)
    }

    /// Whether a straight run to within reach of a place would end inside the leash.
    pub(super) fn leash_allows(&self, place: Point) -> bool {
        let reach = self.reach();
        !self.has_leash()
            || self.at.is_within(reach, place)
            || self.slack_at(self.short_of(place, reach)) > 0.0
    }

    /// The longest way, in tiles, that is sure to stay within the leash. There is no limit until the
    /// leash has ended one of the monster's alerts.
    pub(super) fn longest_run(&self) -> f32 {
        match self.memory.knows_leash {
            true => self.slack_at(self.at).max(0.0) / TILE as f32,
            false => f32::INFINITY,
        }
    }

    fn is_worth_a_run(&self, place: Point) -> bool {
        self.leash_allows(place) && !self.is_cut_off(place)
    }

    /// The first tick on which [`Self::obey_leash`] may have something to do. A hunter needs some ticks
    /// to come to the end of its leash, however hard it is pushed.
    pub(super) fn next_pull_of_leash(&self) -> u32 {
        if self.memory.is_leashed {
            return self.now + 1;
        } else if !self.has_leash() || !self.intent.state.is_alert() {
            return NEVER;
        }
        let has_new_anchor = (self.outbox.new_posts.last()).is_some_and(|it| it.0 == self.slot());
        let slack = self.params.leash - self.distance_to(self.anchor());
        match has_new_anchor {
            true => self.now + 1,
            false => self.now + ((slack / FASTEST_PUSHED) as u32).clamp(1, TICKS_PER_SECOND),
        }
    }

    /// Drops the alert of a hunter at the end of its leash, which then notices nobody until it is
    /// halfway home. Gives the percept, if the monster acts on it.
    pub(super) fn obey_leash(&mut self, percept: Option<Percept>) -> Option<Percept> {
        let (state, leash) = (self.intent.state, self.params.leash);
        let distance = self.distance_to(self.anchor());
        let is_near = |seen: Percept| seen.sense == Sense::Sight && self.is_worth_a_run(seen.at);
        // An order moves a post at once, so a calm guard may be beyond its leash on the way there.
        // The leash pulls only if the guard senses someone.
        let is_pulled = distance >= leash
            && match state.is_alert() {
                true => !state.is_wary() && !percept.is_some_and(is_near),
                false => percept.and(self.post()).is_some(),
            };
        if is_pulled || self.memory.is_leashed {
            // A monster that cannot walk home is let off, or it would stay blind for ever.
            self.memory.is_leashed = distance > 0.5 * leash && self.can_walk_to(self.anchor());
        } else if distance >= leash && matches!(self.memory.activity, Activity::Chase(_)) {
            self.pause_manoeuvre();
        }
        if self.memory.is_leashed {
            self.memory.knows_leash |= state.is_alert();
            self.drop_alert();
            return None;
        }
        percept.filter(|it| !self.only_watches(it.target, it.at))
    }

    /// Whether the monster ignores an alert from the game, because it is already beyond its leash or has
    /// learnt that the leash keeps it from this target.
    pub(super) fn ignores_hit(&mut self, target: TargetKey, at: Point) -> bool {
        let is_beyond = self.has_leash()
            && !self.is_alerted()
            && self.slack_at(self.at) <= 0.0
            && self.can_walk_to(self.anchor());
        is_beyond || self.only_watches(target, at)
    }

    /// Whether the monster has learnt that its leash keeps it from this target. If so, a monster with
    /// nothing else to do turns to face the target.
    fn only_watches(&mut self, target: TargetKey, at: Point) -> bool {
        let is_futile = self.memory.knows_leash
            && !self.fears(target)
            && !self.is_worth_a_run(at)
            && self.can_walk_to(self.anchor());
        if is_futile && self.has_time_to_watch() {
            let until = self.now + TICKS_PER_SECOND;
            self.rest(until);
            (self.intent.gait, self.intent.aim) = (Gait::Face, at);
            self.sleep(Wake::at(until));
        }
        is_futile
    }

    fn has_time_to_watch(&self) -> bool {
        let is_free = match self.memory.activity {
            Activity::Idle(_) | Activity::Pause(_) => !self.memory.is_leashed,
            Activity::Journey(journey) => matches!(journey.errand, Errand::Roam | Errand::Round),
            _ => false,
        };
        let is_near = |at: Point| self.at.is_within(NEAR_POST, at);
        is_free && self.post().is_none_or(|post| is_near(post.at))
    }

    /// Whether a fleeing monster is at the end of its leash, and its flight leads further out.
    pub(super) fn is_at_bay(&self) -> bool {
        let leads_out = || {
            let away = self.intent.aim.offset_to(self.at);
            self.intent.gait == Gait::Dodge || away.dot(self.anchor().offset_to(self.at)) > 0.0
        };
        self.has_leash() && self.slack_at(self.at) <= 0.0 && leads_out()
    }

    /// A new alert, post or kind makes the monster forget that its leash has pulled.
    pub(super) fn slacken_leash(&mut self) {
        (self.memory.is_leashed, self.memory.knows_leash) = (false, false);
    }
}
