//! An `Attack`: the monster always knows where its target is. It takes a route until it can run
//! straight in, and then chases as any hunter does.

use crate::base::TargetKey;
use crate::grid::{Point, TILE, TilePos};
use crate::model::memory::Journey;
use crate::model::{
    Activity, Command, Errand, EventKind, Gait, Intent, KindSet, Percept, Players, Sense,
    TICKS_PER_SECOND,
};
use crate::rules::chase::REVIEW_PERIOD;
use crate::rules::guard::ON_POST;
use crate::rules::{Agent, Neighbours, Wake};

/// An attacker leaves its route this far outside its reach, if nothing is in its way.
const CHARGE: f32 = 6.0 * TILE as f32;
/// A route is replaced once the target has moved away from the route's goal by this share of the
/// attacker's distance to the target.
const STALE_SHARE: f32 = 0.25;
/// An attacker looks this many tiles round a target that it cannot walk to, for a place in reach.
const WIDEST_SIEGE: i32 = 16;

impl Agent<'_> {
    /// Goes for a target, who is at `at`, until it is gone.
    pub fn attack(&mut self, target: TargetKey, at: Point) {
        let was_attacking = self.command == Some(Command::Attack);
        if was_attacking && self.intent.target == Some(target) {
            return;
        }
        self.set_command(Some(Command::Attack));
        if was_attacking && self.is_on(Errand::Detour) {
            // It keeps to its route until the next review, so that no run of commands halts it.
            self.intent.target = Some(target);
        } else {
            self.point_out(target, at);
        }
    }

    /// A tick of the attack.
    pub(super) fn pursue(&mut self, target: TargetKey, neighbours: &dyn Neighbours) -> Wake {
        let at = self.locate(target, self.intent.aim, neighbours);
        let is_in_reach = self.distance_to(at) <= self.reach();
        if (is_in_reach || !self.has_just_left_charge(self.intent)) && self.can_charge(at) {
            if !self.is_behind_a_player(at, neighbours) {
                let sense = Sense::Sight;
                return self.react(Percept { sense, target, at }, neighbours);
            } else if is_in_reach {
                self.strike_at(EventKind::Attack, Some(target), at);
            }
        }
        if matches!(self.memory.activity, Activity::Chase(_)) {
            self.unsettle(2 * TICKS_PER_SECOND);
        }
        // The aim will be a point of a route, so allies must not be told of it.
        self.intent.sense = Sense::Nothing;
        match self.memory.activity {
            Activity::Journey(journey) => self.keep_pursuing(journey, target, at),
            Activity::Breach(breach) => self.keep_breaking(breach),
            _ => match self.place_to_attack(at) {
                Some(goal) => self.set_out(Errand::Detour, Some(goal)),
                None => self.give_attack_up(at),
            },
        }
    }

    /// Whether the attacker broke off a charge within the last second. The charge itself may have blocked
    /// the way or hidden the target, so the attacker does not charge again yet, and holds its ground if
    /// the target comes within reach.
    pub(super) fn has_just_left_charge(&self, intent: &Intent) -> bool {
        self.command == Some(Command::Attack)
            && matches!(intent.gait, Gait::Wait | Gait::Walk)
            && self.now < self.lingers_until()
    }

    /// Whether a journey that has failed was a breaker's last hope of getting at its target.
    pub(super) fn is_shut_out(&self, journey: &Journey) -> bool {
        self.command == Some(Command::Attack)
            && self.breaks_through()
            && !journey.is_diverted
            && journey.goal.is_some_and(|goal| !self.can_walk_to(goal))
    }

    pub(super) fn give_attack_up(&mut self, at: Point) -> Wake {
        self.raise(EventKind::GaveUp, self.intent.target, at);
        self.intent.aim = at;
        self.set_command(None);
        self.calm_down()
    }

    /// Whether a target at `at` is in reach, or is near enough for a straight run. Cover does not hide
    /// the target, because an attacker always knows where its target is.
    fn can_charge(&self, at: Point) -> bool {
        self.at.is_within(self.reach() + CHARGE, at)
            && self.footing.solid().ray_is_clear(self.at, at)
            && !self.is_cut_off(at)
    }

    /// Whether a player stands between the attacker and its target. A charge would stop at the player, so
    /// the attacker walks round until the player cannot push it out of reach. Allies may still push the
    /// attacker out of reach, so it starts such a walk at most once a second.
    fn is_behind_a_player(&self, target: Point, neighbours: &dyn Neighbours) -> bool {
        let (depth, mut is_behind) = (self.reach() - self.distance_to(target), false);
        let range = self.params.radius + 1.5 * Players::RADIUS - depth.max(0.0);
        let may_walk =
            self.is_on(Errand::Detour) || depth < 0.0 && self.now >= self.lingers_until();
        if self.params.layer == 0 && range > 0.0 && may_walk {
            neighbours.near(self.at, range, KindSet::PLAYERS, &mut |_, at| {
                is_behind |= self.distance_to(at) < range
                    && at != target
                    && self.at.offset_to(at).dot(self.at.offset_to(target)) > 0.0;
            });
        }
        is_behind
    }

    fn keep_pursuing(&mut self, mut journey: Journey, target: TargetKey, at: Point) -> Wake {
        // All attackers of one target ask for routes on the same ticks, and so can share a search.
        let turn = self.sim.population.number(target) + u64::from(self.now);
        let slack = STALE_SHARE * STALE_SHARE * self.at.distance_squared(at);
        if turn.is_multiple_of(REVIEW_PERIOD.into())
            && let Some(old) = journey.goal
            && old.distance_squared(at) > slack
            && let Some(goal) = self.place_to_attack(at).filter(|&goal| goal != old)
        {
            self.redirect(&mut journey, goal);
            return self.keep_travelling(journey);
        }
        self.travel(journey)
    }

    /// The target's own place or, if the attacker cannot walk there, a place with the target in reach. If
    /// there is neither, a breaker heads for the floor nearest to the target.
    fn place_to_attack(&self, at: Point) -> Option<Point> {
        if self.can_walk_to(at) {
            return Some(at);
        }
        let inside = || self.footing.nearest_floor(at, self.footing.mobility.width);
        (self.place_in_reach(at)).or_else(|| self.breaks_through().then(inside)?)
    }

    fn place_in_reach(&self, at: Point) -> Option<Point> {
        let (footing, reach) = (self.footing, (self.reach() - ON_POST).max(0.0));
        let (middle, home) = (footing.to_cells(at), footing.cell(at));
        let place_in = |cell: TilePos| {
            let nearest = middle.nearest_in(cell, 1);
            footing.settle(footing.from_cells(nearest), self.params.core)
        };
        // The attacker may stop a little to either side of the place.
        let is_clear_around = |place: Point| {
            let aside =
                place.offset_to(at).normalize_or_zero().perp() * ON_POST.min(self.params.core);
            [aside, -aside]
                .iter()
                .all(|&by| footing.solid().ray_is_clear(place.moved_by(by), at))
                && footing.solid().ray_is_clear(place, at)
        };
        let serves = |&place: &Point| {
            place.is_within(reach, at) && is_clear_around(place) && self.can_walk_to(place)
        };
        (1..=WIDEST_SIEGE.min(reach as i32 / TILE + 1)).find_map(|ring| {
            let sides = |along| [(along, -ring), (along, ring), (-ring, along), (ring, along)];
            let cells = (-ring..=ring).flat_map(sides);
            let floor = (cells.map(|offset| home + TilePos::from(offset)))
                .filter(|&cell| !footing.walls.is_wall(cell));
            (floor.map(place_in).filter(serves))
                .min_by_key(|place| place.distance_squared(at).to_bits())
        })
    }
}
