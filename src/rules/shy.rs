//! The rules of the shy: idle, watch, flee and fire.

use crate::grid::{Point, angle};
use crate::model::memory::{Flight, Until};
use crate::model::{Activity, EventKind, Gait, NEVER, Sense, TICKS_PER_SECOND};
use crate::rules::{Agent, Neighbours, Wake};

/// A monster stops fleeing at this many times its `flee_distance`.
pub(super) const SAFE_FACTOR: f32 = 1.25;
/// The widest idle turn: 270 degrees.
const WIDEST_TURN: i32 = angle::TURN * 3 / 4;

impl Agent<'_> {
    /// The monster senses a threat. If that is a new target, `former` is where the last one was.
    pub(super) fn face_threat(
        &mut self,
        former: Option<Point>,
        neighbours: &dyn Neighbours,
    ) -> Wake {
        let range = self.params.flee_distance;
        match self.memory.activity {
            // A dodge runs its course. Otherwise it would turn back whenever the other threat
            // became the nearer.
            Activity::Flee(flight)
                if self.intent.gait == Gait::Dodge && self.now < flight.until =>
            {
                self.flee(flight)
            }
            Activity::Flee(flight) if self.must_flee() => {
                match former.is_some() || self.now >= flight.until {
                    true => self.choose_flight(flight.distressed_since, former, neighbours),
                    false => self.flee(flight),
                }
            }
            // A monster that has only just calmed down does not stop to watch first.
            activity
                if self.aim_is_within(range)
                    && (matches!(activity, Activity::Watch(_)) || self.is_unsettled()) =>
            {
                let distress = self.memory.distressed_until.saturating_sub(self.now);
                self.choose_flight(self.now.saturating_sub(distress), former, neighbours)
            }
            _ => {
                self.enter(Activity::Watch(NEVER), Gait::Face);
                Wake::NEVER.or_within(range)
            }
        }
    }

    /// Whether a fleeing monster goes on.
    pub(super) fn must_flee(&self) -> bool {
        self.now < self.lingers_until()
            || self.aim_is_within(self.params.flee_distance * SAFE_FACTOR)
    }

    /// Chooses how to flee for the next second.
    fn choose_flight(
        &mut self,
        distressed_since: u32,
        former: Option<Point>,
        neighbours: &dyn Neighbours,
    ) -> Wake {
        let flight = Flight {
            until: self.now + TICKS_PER_SECOND,
            distressed_since,
        };
        let gait = self.way_to_flee(former, neighbours);
        self.enter(Activity::Flee(flight), gait);
        self.flee(flight)
    }

    /// Runs on, and breathes fire once the distress has reached the kind's `distress_time`.
    pub(super) fn flee(&mut self, flight: Flight) -> Wake {
        let fiery_from = (flight.distressed_since).saturating_add(self.params.distress_time);
        if self.now >= fiery_from {
            self.strike(EventKind::Fire);
        }
        if self.is_at_bay() {
            self.intent.gait = Gait::Face;
        }
        let safe = self.params.flee_distance * SAFE_FACTOR;
        let wake = match self.now < self.lingers_until() {
            true => Wake::at(self.lingers_until()),
            false => Wake::NEVER.or_beyond(safe),
        };
        let next_fire = fiery_from.max(self.memory.ready);
        match self.intent.sense {
            Sense::Nothing => wake,
            Sense::Sight if next_fire <= self.now && self.now < self.lingers_until() => {
                wake.or_at(flight.until).or_within(self.reach())
            }
            Sense::Sight => wake.or_at(flight.until).or_at(next_fire),
            _ => wake.or_at(flight.until),
        }
    }

    /// Distress grows by one for each tick of fleeing, and drains by one for each other tick.
    pub(super) fn leave_flight(&mut self, flight: Flight) {
        let distress = self.now.saturating_sub(flight.distressed_since);
        self.memory.distressed_until = self.now + distress;
    }

    /// The monster sensed its threat on the last tick, and senses nothing now.
    pub(super) fn lose_threat(&mut self) -> Wake {
        self.intent.sense = Sense::Nothing;
        let until = self.start_watch();
        self.keep_watch(until)
    }

    pub(super) fn start_watch(&mut self) -> Until {
        let until = self.now + self.params.look_time;
        self.enter(Activity::Watch(until), Gait::Face);
        until
    }

    /// Faces the place where the threat was last sensed.
    pub(super) fn keep_watch(&mut self, until: Until) -> Wake {
        match self.now < until {
            true => Wake::at(until),
            false => self.calm_down(),
        }
    }

    /// An idler's wait, which lasted until `ended`, is over. A shy monster turns and pauses by
    /// turns, and begins with a pause. Any other stands still.
    pub(super) fn look_about(&mut self, ended: Until) -> Wake {
        let fastest = self.params.turn.min(i16::MAX.into());
        let mut random = self.random();
        let (until, spin) = if !self.params.shy || fastest == 0 {
            let checks_post = self.params.returns.then_some(self.now + TICKS_PER_SECOND);
            (checks_post.unwrap_or(NEVER), 0)
        } else if self.intent.spin != 0 || ended == 0 {
            // A turn takes a fifth of a second on average, so this makes one turn a second.
            let pause = TICKS_PER_SECOND / 2 + random.below(TICKS_PER_SECOND * 3 / 5);
            (self.now + pause, 0)
        } else {
            let sweep = random.between(-WIDEST_TURN, WIDEST_TURN);
            let ticks = sweep.unsigned_abs().div_ceil(fastest as u32).max(1);
            (self.now + ticks, (sweep / ticks as i32) as i16)
        };
        self.enter(Activity::Idle(until), Gait::Stand);
        self.intent.spin = spin;
        Wake::at(until)
    }
}
