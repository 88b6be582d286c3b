//! A fleeing monster between two threats, which runs out sideways and not into either.

use glam::Vec2;

use crate::grid::{Point, TILE, angle};
use crate::model::{Gait, KindSet};
use crate::rules::shy::SAFE_FACTOR;
use crate::rules::{Agent, Neighbours};

/// A player this near to the line of a monster's flight is in its way.
const IN_THE_WAY: f32 = 0.9 * TILE as f32;
/// A monster dodges only toward this much floor.
const ROOM_ASIDE: f32 = 1.25 * TILE as f32;
/// A monster that is this far off the line between two threats does not cross that line again.
const COMMITTED: f32 = 0.4 * TILE as f32;
/// A monster that is this far off that line has room to run past either threat.
const CLEAR_OF_A_BODY: f32 = 0.6 * TILE as f32;
/// A body with less room than this behind it is against the wall.
const AGAINST_A_WALL: f32 = 0.25 * TILE as f32;
/// Two threats whose distances differ by less than this are equally bad.
const MIDWAY: f32 = TILE as f32;

impl Agent<'_> {
    /// Chooses how the monster flees, and the bearing of a dodge. `former` is a threat that it has
    /// just left for a nearer one.
    pub(super) fn way_to_flee(
        &mut self,
        former: Option<Point>,
        neighbours: &dyn Neighbours,
    ) -> Gait {
        let other = former.filter(|&at| self.is_second_threat(at) || self.pins_to_a_wall(at));
        match other.or_else(|| self.player_in_the_way(neighbours)) {
            None => Gait::Flee,
            Some(other) => match self.way_out(other) {
                Some(way) => {
                    self.intent.ring_bearing = (angle::angle(way).wrapping_add(128) >> 8) as u8;
                    Gait::Dodge
                }
                // With no way out, it would only run from one threat to the other.
                None if self.is_midway_to(other) => Gait::Face,
                None => Gait::Flee,
            },
        }
    }

    /// Whether a threat at this place and the target would drive the monster back and forth along a
    /// wall, as they do even when they are only 25 degrees apart.
    fn pins_to_a_wall(&self, at: Point) -> bool {
        let [first, second] =
            [self.intent.aim, at].map(|to| self.at.offset_to(to).normalize_or_zero());
        let behind = self
            .at
            .moved_by(first * -(self.params.core + AGAINST_A_WALL));
        first.dot(second) < 0.9
            && self.is_midway_to(at)
            && !self.footing.way_is_clear(self.at, behind)
    }

    fn is_midway_to(&self, other: Point) -> bool {
        self.distance_to(other) < self.distance_to(self.intent.aim) + MIDWAY
    }

    /// Whether a threat at this place is near enough to flee from, and at least 60 degrees away
    /// from the monster's target.
    fn is_second_threat(&self, at: Point) -> bool {
        let (first, second) = (self.at.offset_to(self.intent.aim), self.at.offset_to(at));
        second.length() <= self.params.flee_distance * SAFE_FACTOR
            && first.dot(second) < 0.5 * first.length() * second.length()
    }

    /// The nearest player in the path of the flight. The monster faces its threat and does not see
    /// them, but feels a body as it feels a wall. During a dodge, any second threat counts.
    fn player_in_the_way(&self, neighbours: &dyn Neighbours) -> Option<Point> {
        let away = self.intent.aim.offset_to(self.at).normalize_or_zero();
        let was_dodging = self.intent.gait == Gait::Dodge;
        let factor = if was_dodging { SAFE_FACTOR } else { 1.0 };
        let (range, mut nearest) = (self.params.flee_distance * factor, None);
        if !self.params.fears.players {
            return None;
        }
        neighbours.near(self.at, range, KindSet::PLAYERS, &mut |_, at| {
            let offset = self.at.offset_to(at);
            let is_ahead = offset.dot(away) > 0.0 && offset.perp_dot(away).abs() <= IN_THE_WAY;
            let rank = (offset.length_squared(), at.x, at.y);
            if offset.length() <= range
                && (is_ahead || was_dodging && self.is_second_threat(at))
                && nearest.is_none_or(|best| rank < best)
                && self.footing.way_is_clear(self.at, at)
            {
                nearest = Some(rank);
            }
        });
        nearest.map(|(_, x, y)| Point::new(x, y))
    }

    /// The first of three ways that has room: straight out from the line between the two threats,
    /// on the side that the monster is on; straight out on the other side; or along the line, past
    /// the other threat. The first two keep the nearer threat nearer, so the target does not change.
    fn way_out(&self, other: Point) -> Option<Vec2> {
        let line = other.offset_to(self.intent.aim).normalize_or_zero();
        let aside = other.offset_to(self.at).dot(line.perp());
        let side = line.perp() * aside.signum();
        let ways = [
            Some(side),
            (aside.abs() < COMMITTED).then_some(-side),
            (aside.abs() > CLEAR_OF_A_BODY).then_some(-line),
        ];
        let is_open = |&way: &Vec2| self.footing.way_is_clear(self.at, self.at.moved_by(way));
        ways.into_iter()
            .flatten()
            .map(|way| way * ROOM_ASIDE)
            .find(is_open)
    }
}
