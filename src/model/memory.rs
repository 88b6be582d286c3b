//! What only the rules read of a monster: the state that it is in, what that state remembers, and
//! the little that outlasts a change of state.
//!
//! A timer holds the tick on which it ends, so nothing counts it down.

use crate::base::{Handle, Target, packed};
use crate::grid::Point;
use crate::model::State;

/// The tick on which a wait ends.
pub type Until = u32;

/// A state of the rules, with its own memory. Games see the coarser [`State`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activity {
    /// Stays put. The timer is 0 if the monster has only just come to rest.
    Idle(Until),
    /// Stands between two journeys. The timer is as for `Idle`.
    Pause(Until),
    /// Waits for a route, or walks it.
    Journey(Journey),
    Chase(Chase),
    /// Follows a trail. When the timer ends it checks whether water has stopped it.
    Track(Until),
    Search(Progress),
    /// Looks around, and gives up when the timer ends.
    Confused(Until),
    /// Faces a threat, and forgets it when the timer ends. That is never while it senses the threat.
    Watch(Until),
    Flee(Flight),
    Stunned(Stun),
    Swarm(Swarm),
    Breach(Breach),
}

packed!(enum Activity {
    Idle(until) Pause(until) Journey(journey) Chase(chase) Track(until) Search(progress)
    Confused(until) Watch(until) Flee(flight) Stunned(stun) Swarm(swarm) Breach(breach)
});

impl Activity {
    /// Standing, for a monster that will walk on or for one that will not.
    pub fn resting(walks_on: bool, until: Until) -> Self {
        match walks_on {
            true => Self::Pause(until),
            false => Self::Idle(until),
        }
    }

    #[inline]
    pub fn state(&self) -> State {
        match self {
            Self::Idle(_) => State::Idle,
            Self::Pause(_) => State::Patrol,
            Self::Journey(journey) => match journey.errand {
                Errand::Roam | Errand::Order | Errand::Round | Errand::Home | Errand::March => {
                    State::Patrol
                }
                Errand::Noise => State::Investigate,
                Errand::Detour => State::Chase,
            },
            Self::Chase(_) => State::Chase,
            Self::Track(_) => State::Track,
            Self::Search(_) => State::Search,
            Self::Confused(_) => State::Confused,
            Self::Watch(_) => State::Watch,
            Self::Flee(_) => State::Flee,
            Self::Stunned(_) => State::Stunned,
            Self::Swarm(_) => State::Swarm,
            Self::Breach(breach) if breach.has_target => State::Chase,
            Self::Breach(_) => State::Patrol,
        }
    }

    #[inline]
    pub fn journey(&self) -> Option<Journey> {
        match *self {
            Self::Journey(journey) => Some(journey),
            _ => None,
        }
    }

    /// The errand that the monster is on, or will take up again after a stun.
    pub fn errand(&self) -> Option<Errand> {
        match self {
            Self::Journey(journey) => Some(journey.errand),
            Self::Stunned(stun) => stun.journey.map(|(errand, _)| errand),
            _ => None,
        }
    }
}

/// Why a monster is on its journey, which decides what happens at the end of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Errand {
    /// To a random waypoint or a best guess.
    Roam,
    Order,
    Noise,
    /// To the next stop of its round.
    Round,
    /// Back to its post, or to where its leash is tied.
    Home,
    /// Round water to a target that it chases, or round anything to one that it must attack.
    Detour,
    /// To the place that a command has given it.
    March,
}

packed!(enum Errand { Roam Order Noise Round Home Detour March });

/// The last check of a monster's progress toward its aim.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    /// The tick of the next check.
    pub due: Until,
    /// How far the aim was, in units.
    pub distance: f32,
}

packed!(struct Progress { due distance });

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Journey {
    pub errand: Errand,
    /// `None` until the planner has chosen a random waypoint.
    pub goal: Option<Point>,
    pub progress: Progress,
    /// Which point of its route the monster is walking to.
    pub leg: u16,
    /// The weight of the checks of progress that it has failed in a row.
    pub stalls: u8,
    /// Whether it has found that it cannot cut the corner at the end of this leg.
    pub hugs_corner: bool,
    /// Whether its goal or the map has changed since it asked for its route, so that it will ask again.
    pub is_diverted: bool,
    /// Whether it has asked for a new route, and walks the old one meanwhile.
    pub is_rerouting: bool,
}

packed!(struct Journey { errand goal progress leg stalls hugs_corner is_diverted is_rerouting });

impl Journey {
    pub fn new(errand: Errand, goal: Option<Point>) -> Self {
        Self {
            errand,
            goal,
            progress: Progress::default(),
            leg: 0,
            stalls: 0,
            hugs_corner: false,
            is_diverted: false,
            is_rerouting: false,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Chase {
    /// A chaser that backs off, holds its ground or may be cut off reviews that when this is due.
    pub review: Progress,
    /// Counts up at each review at which water holds the chaser up, and down at the other reviews.
    pub stalls: u8,
    /// Where the target stood when `setbacks` and `jams` were last reset.
    pub spot: Point,
    /// How often its backing off or circling has changed whom it sees.
    pub setbacks: u8,
    /// The deals at which it had come no nearer to its place in a ring.
    pub jams: u8,
    /// How far it had to circle when it was dealt that place, in units.
    pub arc: f32,
    /// How many chasers were in the ring at the last deal, modulo 256.
    pub ring_size: u8,
}

packed!(struct Chase { review stalls spot setbacks jams arc ring_size });

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flight {
    /// When the monster next chooses which way to run.
    pub until: Until,
    /// Its distress is the number of ticks since this one.
    pub distressed_since: u32,
}

packed!(struct Flight { until distressed_since });

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stun {
    pub until: Until,
    /// The errand and the goal that a calm monster takes up afterwards.
    pub journey: Option<(Errand, Point)>,
}

packed!(struct Stun { until journey });

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Swarm {
    /// When the monster next reads the field, at the latest.
    pub until: Until,
    /// How far it will be from its aim when its leg ends, in units. It is 0 while it attacks, and
    /// `None` at the end of its way.
    pub leg_ends_at: Option<f32>,
    /// The target that it had, while it has none.
    pub former: Option<Target>,
}

packed!(struct Swarm { until leg_ends_at former });

/// A commanded monster's attack on a tile that is in its way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Breach {
    /// The middle of the cell that it must open, among the cells.
    pub cell: Point,
    /// When it next looks at the cell, or strikes.
    pub until: Until,
    pub has_target: bool,
}

packed!(struct Breach { cell until has_target });

/// All that only the rules read. A field belongs here only if it must outlast a change of state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Memory {
    pub id: Handle,
    pub activity: Activity,
    /// When the monster may next attack or breathe fire.
    pub ready: Until,
    /// Until then a chaser neither backs off nor circles, and a walker asks for no new route.
    pub steady_until: Until,
    /// When the distress of its last flight will have drained away.
    pub distressed_until: Until,
    /// Which stop of its round is next.
    pub stop: u16,
    /// How often in a row it has gone back to its post and been shoved off again.
    pub evictions: u8,
    /// Whether its leash has pulled it back, so that it notices nobody.
    pub is_leashed: bool,
    /// Whether a trail or an ally's word has led it to where it cannot pass. It then heeds neither
    /// until it sees someone, can run straight to a call, or ends a journey and roams on.
    pub is_baffled: bool,
    /// Whether it has claimed a place round its target, which it learns on the next tick.
    pub has_claimed: bool,
    /// Each change of state puts this tick off. The later the tick, the longer the monster lingers in a
    /// chase, a trail or a flight.
    pub unsettled_until: Until,
    /// Whether its leash ended its last alert, so that it only watches those who are beyond it.
    pub knows_leash: bool,
}

// The activity is packed on its own, so that it and this list can each grow at the end.
packed!(struct Memory {
    ready steady_until distressed_until stop evictions is_leashed is_baffled has_claimed
    unsettled_until knows_leash
} except {
    id: Handle::new(0, 0),
    activity: Activity::Idle(0),
});

impl Memory {
    pub fn new(id: Handle, activity: Activity) -> Self {
        Self {
            id,
            activity,
            ready: 0,
            steady_until: 0,
            distressed_until: 0,
            stop: 0,
            evictions: 0,
            is_leashed: false,
            is_baffled: false,
            has_claimed: false,
            unsettled_until: 0,
            knows_leash: false,
        }
    }
}
