//! The state machine: which rule runs for a monster on this tick.

use glam::IVec2;

use crate::base::TargetKey;
use crate::grid::Point;
use crate::model::kind::Guess;
use crate::model::{Activity, Errand, Percept, Sense, Sighting, State};
use crate::rules::{Agent, Neighbours, Wake};

/// Whether a monster smells for its target, given whom it has seen or been told of. A swarmer never
/// does, since the field is a better guide than a trail.
#[inline]
pub fn should_smell(state: State, target: TargetKey, perceived: Option<TargetKey>) -> bool {
    state.is_alert()
        && state != State::Swarm
        && perceived.is_none_or(|other| state.is_wary() && other != target)
}

/// Whether a smelled crumb wins over another threat that was seen or told of. The nearer wins.
#[inline]
pub fn prefers_scent(at: Point, crumb: Point, perceived: Option<Point>) -> bool {
    perceived.is_none_or(|other| at.distance_squared(crumb) <= at.distance_squared(other))
}

impl Agent<'_> {
    /// Applies the rules for one tick.
    pub fn think(&mut self, percept: Option<Percept>, neighbours: &dyn Neighbours) {
        let percept = self.attend(percept, neighbours);
        self.collect_place();
        if percept.is_none() {
            self.step_aside_if_wedged(neighbours);
        }
        let wake = if let Some(wake) = self.linger(percept) {
            wake
        } else if let Some(command) = self.command {
            self.obey(command, percept, neighbours)
        } else if let Some(way) = self.way_to_start_swarming(percept) {
            self.follow(way)
        } else {
            self.act(percept, neighbours)
        };
        self.sleep(wake);
    }

    /// Runs the rule of the present state. The arms above the call of `react` handle a percept
    /// themselves. In every other state a percept goes straight to `react`.
    pub(super) fn act(&mut self, percept: Option<Percept>, neighbours: &dyn Neighbours) -> Wake {
        use Activity::*;
        let has_just_lost = self.intent.sense != Sense::Nothing;
        match (self.memory.activity, percept) {
            (Stunned(stun), _) => self.recover(stun),
            (Swarm(swarm), _) => self.swarm(swarm, percept, neighbours),
            (Journey(journey), Some(percept)) if journey.errand == Errand::Detour => {
                self.go_round(journey, percept, neighbours)
            }
            (_, Some(percept)) => self.react(percept, neighbours),
            (Idle(until) | Pause(until), None) => self.wait(until, neighbours),
            (Journey(journey), None) => self.travel(journey),
            (Breach(breach), None) => self.keep_breaking(breach),
            (Search(progress), None) if !has_just_lost => self.search(progress, neighbours),
            (Chase(_) | Track(_) | Search(_), None) => self.lose_target(neighbours),
            (Confused(until), None) => self.look_for_target(until, neighbours),
            (Watch(until), None) if !has_just_lost => self.keep_watch(until),
            (Watch(_) | Flee(_), None) => self.lose_threat(),
        }
    }

    /// Gives the percept that the monster will act on, in any state. It also ends an alert that a
    /// leash has cut short, or whose target has left the world.
    fn attend(&mut self, percept: Option<Percept>, neighbours: &dyn Neighbours) -> Option<Percept> {
        // The fast engine does this for every monster, before it knows whether the rules must run.
        if let Some(percept) = percept.filter(|it| self.is_as_before(it)) {
            self.intent.aim = percept.at;
        }
        let mut percept = (percept.filter(|it| self.heeds(it) && self.command_admits(it)))
            .map(|percept| self.stay_loyal(percept, neighbours));
        if self.has_leash() && !self.is_stunned() {
            percept = self.obey_leash(percept);
        }
        let is_gone = |target| !self.sim.population.is_alive(target);
        // A monster that is sure to turn to a new target stays alert, and raises no event.
        if self.intent.target.is_some_and(is_gone) && (percept.is_none() || self.is_preoccupied()) {
            self.outlive_target();
        }
        percept
    }

    /// Whether its state may pass over a percept.
    fn is_preoccupied(&self) -> bool {
        self.is_stunned() || self.is_on(Errand::Detour) || self.intent.state == State::Swarm
    }

    /// A hunter ignores the trail of a monster that it cannot detect: it would never see the owner,
    /// and so would follow the trail for ever.
    fn heeds(&self, percept: &Percept) -> bool {
        let kind = || self.sim.population.kind_of(percept.target);
        match percept.sense {
            Sense::Sight => true,
            Sense::Hearsay if self.memory.is_baffled => {
                self.footing.way_is_clear(self.at, percept.at)
            }
            _ if self.memory.is_baffled => false,
            Sense::Smell => {
                percept.target.is_player()
                    || self.params.shy
                    || self.params.detects.contains(kind())
            }
            _ => true,
        }
    }

    /// Whether the monster sensed the same target in the same way on the last tick.
    pub(super) fn is_as_before(&self, percept: &Percept) -> bool {
        (Some(percept.target), percept.sense) == (self.intent.target, self.intent.sense)
    }

    /// The monster sees, smells or is told of someone, who becomes its target.
    pub(super) fn react(&mut self, percept: Percept, neighbours: &dyn Neighbours) -> Wake {
        let (before, was_baffled) = (*self.intent, self.memory.is_baffled);
        self.take_target(percept.target, percept.at);
        self.intent.sense = percept.sense;
        if self.fears(percept.target) {
            let is_new = before.target != self.intent.target;
            return self.face_threat(is_new.then_some(before.aim), neighbours);
        }
        match percept.sense {
            Sense::Sight => {
                self.note_velocity(percept, neighbours);
                self.chase(percept.target, &before, was_baffled, neighbours)
            }
            Sense::Smell => self.track(),
            Sense::Hearsay | Sense::Nothing => self.answer_call(),
        }
    }

    /// A kind that extrapolates remembers how its target was moving.
    fn note_velocity(&mut self, seen: Percept, neighbours: &dyn Neighbours) {
        if self.params.guess == Guess::Extrapolate {
            let velocity = match seen.target.is_player() {
                true => self.sim.population.players.velocity(seen.target.slot()),
                false => neighbours.step_of(seen.target.slot(), seen.at),
            };
            let velocity =
                velocity.clamp(IVec2::splat(i16::MIN.into()), IVec2::splat(i16::MAX.into()));
            self.remember(Sighting {
                at: seen.at,
                velocity: velocity.as_i16vec2().to_array(),
                tick: self.now,
            });
        }
    }
}
