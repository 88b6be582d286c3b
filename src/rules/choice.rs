//! When a monster passes over the nearest target that it sees. It may be loyal to its old target, be torn
//! between two targets, or be unable to get at the nearest.

use crate::base::TargetKey;
use crate::grid::{Point, angle};
use crate::model::{Percept, Sense, State};
use crate::rules::{Agent, Neighbours};

impl Agent<'_> {
    /// Replaces the sight of a new target with that of the old one, if the monster still sees the
    /// old one and prefers it.
    pub(super) fn stay_loyal(&self, seen: Percept, neighbours: &dyn Neighbours) -> Percept {
        let (params, population) = (self.params, &self.sim.population);
        let is_torn = self.intent.state == State::Chase
            && self.now < self.lingers_until()
            && !self.at.is_within(params.reach, seen.at);
        let may_prefer =
            is_torn || params.loyalty > 0.0 || self.has_leash() || self.footing.has_layers();
        let is_left = |&target: &TargetKey| {
            may_prefer
                && seen.sense == Sense::Sight
                && target != seen.target
                && population.is_alive(target)
                && params.detects.contains(population.kind_of(target))
        };
        let Some(target) = self.intent.target.filter(is_left) else {
            return seen;
        };
        let is_futile = |target, at| !self.fears(target) && !self.can_get_at(at);
        let new_is_futile = is_futile(seen.target, seen.at);
        if !is_torn && params.loyalty == 0.0 && !new_is_futile {
            return seen;
        }
        let at = self.locate(target, self.intent.aim, neighbours);
        let is_loyal = is_torn && !self.fears(seen.target)
            || params.loyalty > 0.0
                && self.distance_to(at) - self.distance_to(seen.at) <= params.loyalty;
        let prefers_old = match new_is_futile {
            true => is_loyal || !is_futile(target, at),
            false => is_loyal && !is_futile(target, at),
        };
        match prefers_old && self.notices(at) {
            true => Percept { target, at, ..seen },
            false => seen,
        }
    }

    /// The nearest of those that the monster hunts, sees and can get at.
    pub(super) fn nearest_to_get_at(&self, neighbours: &dyn Neighbours) -> Option<Percept> {
        let (params, population) = (self.params, &self.sim.population);
        let (range, mut nearest) = (params.sight.max(params.touch), None);
        neighbours.near(self.at, range, params.detects, &mut |target, at| {
            let rank = (self.at.distance_squared(at), population.target(target));
            if nearest.is_none_or(|(best, _)| rank < best)
                && target != TargetKey::monster(self.slot())
                && !self.fears(target)
                && self.notices(at)
                && self.can_get_at(at)
            {
                let sense = Sense::Sight;
                nearest = Some((rank, Percept { sense, target, at }));
            }
        });
        (nearest.map(|(_, seen)| seen)).filter(|seen| Some(seen.target) != self.intent.target)
    }

    /// Whether neither its leash nor the water keeps the monster from a place that it sees.
    fn can_get_at(&self, place: Point) -> bool {
        self.leash_allows(place) && (!self.is_cut_off(place) || self.way_round(place).is_some())
    }

    /// Whether the monster would see or touch someone there.
    fn notices(&self, at: Point) -> bool {
        let tiles = [self.footing.solid(), self.footing.opaque()];
        let gaze = || angle::direction(self.body.facing);
        (self.params.hidden_by(tiles, [self.at, at], gaze))
            .is_some_and(|it| it.ray_is_clear(self.at, at))
    }
}
