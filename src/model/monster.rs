//! Everything that is known about one monster.

use glam::IVec2;
use serde::{Deserialize, Serialize};

use crate::base::{Handle, TargetKey, packed};
use crate::grid::Point;
use crate::model::{Activity, DropSchedule, Memory};

/// A tick that never comes.
pub const NEVER: u32 = i32::MAX as u32;

/// What a monster is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, bytemuck::NoUninit, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[repr(u8)]
pub enum State {
    /// Follows a route to a waypoint or to where it was sent, or stands while it has none.
    Patrol,
    /// Stays put, because its kind does not roam, or it has been commanded to.
    Idle,
    /// Runs at a target that it sees, or walks round the water between them.
    Chase,
    /// Runs to the newest crumb that it smells.
    Track,
    /// Runs to where it last sensed its target, or was told of it.
    Search,
    /// Stands and looks around for a lost target.
    Confused,
    /// Stands and faces a threat.
    Watch,
    /// Runs from a threat.
    Flee,
    /// Walks to a noise.
    Investigate,
    /// Does nothing until a stun wears off.
    Stunned,
    /// Runs the way to the nearest of all that it hunts or raids, and attacks any tile that it must.
    /// It senses nobody, and has no target while it raids.
    Swarm,
}

impl State {
    /// Every state, so that `State::ALL[state as usize] == state`.
    pub const ALL: &[Self] = &[
        Self::Patrol,
        Self::Idle,
        Self::Chase,
        Self::Track,
        Self::Search,
        Self::Confused,
        Self::Watch,
        Self::Flee,
        Self::Investigate,
        Self::Stunned,
        Self::Swarm,
    ];

    /// The name that traces and reports use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Patrol => "patrol",
            Self::Idle => "idle",
            Self::Chase => "chase",
            Self::Track => "track",
            Self::Search => "search",
            Self::Confused => "confused",
            Self::Watch => "watch",
            Self::Flee => "flee",
            Self::Investigate => "investigate",
            Self::Stunned => "stunned",
            Self::Swarm => "swarm",
        }
    }

    /// Whether the monster is hunting or fearing someone.
    pub fn is_alert(self) -> bool {
        !matches!(
            self,
            Self::Patrol | Self::Idle | Self::Investigate | Self::Stunned
        )
    }

    /// Whether it is alert to someone that it fears.
    pub(crate) fn is_wary(self) -> bool {
        matches!(self, Self::Watch | Self::Flee)
    }
}

/// How a monster knows where its target is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Sense {
    /// It has no target, or only remembers where that was.
    Nothing,
    /// It sees the target, or has it within [`touch`](crate::Kind::touch).
    Sight,
    /// It smells one of the target's crumbs.
    Smell,
    /// One of its faction sees the target, and tells it.
    Hearsay,
}

impl Sense {
    pub(crate) const ALL: [Self; 4] = [Self::Nothing, Self::Sight, Self::Smell, Self::Hearsay];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Nothing => "nothing",
            Self::Sight => "sight",
            Self::Smell => "smell",
            Self::Hearsay => "hearsay",
        }
    }
}

/// The one thing that a monster senses in a tick.
#[derive(Clone, Copy, Debug)]
pub struct Percept {
    pub sense: Sense,
    pub target: TargetKey,
    /// Where it sees the target, smells its crumb, or is told that it is.
    pub at: Point,
}

/// How a monster moves with respect to its aim. In all but the first two, it also turns toward it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gait {
    Stand,
    /// Stands until the planner answers.
    Wait,
    /// Turns on the spot.
    Face,
    /// Follows a route, at `walk_speed` unless it is commanded.
    Walk,
    /// Runs straight at the aim.
    Run,
    /// Runs to within `reach`, and backs off to `keep_distance`.
    Engage,
    /// Engages, and circles to its own place round the aim.
    Surround,
    /// Runs straight away from the aim.
    Flee,
    /// Runs along its `ring_bearing`, out from between two threats.
    Dodge,
}

impl Gait {
    pub const ALL: [Self; 9] = [
        Self::Stand,
        Self::Wait,
        Self::Face,
        Self::Walk,
        Self::Run,
        Self::Engage,
        Self::Surround,
        Self::Flee,
        Self::Dodge,
    ];

    /// Whether the monster means to stay where it is.
    pub fn stands(self) -> bool {
        matches!(self, Self::Stand | Self::Face)
    }
}

/// What steering changes. Lengths are in units, of which a tile has [`TILE`](crate::grid::TILE).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub at: Point,
    /// The last tick's step, in units.
    pub velocity: [i16; 2],
    /// In steps of angle, of which a turn has 65,536.
    pub facing: u16,
}

/// What the rules have decided, for the senses and for steering to read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Intent {
    /// Always the [`Activity::state`] of its memory.
    pub state: State,
    pub sense: Sense,
    pub gait: Gait,
    pub target: Option<TargetKey>,
    /// The point that it moves with respect to: the next point of its route or, while alert, where
    /// it last sensed its target.
    pub aim: Point,
    /// Whether it slows down behind others. A monster that walks to a best guess does, since a whole
    /// pack may have made the same guess.
    pub queues: bool,
    /// Whether it has a [`Command`](super::Command), and so follows its routes at `run_speed`.
    pub is_commanded: bool,
    /// The bearing from which it faces a target that it surrounds, or along which it dodges, in
    /// 256ths of a turn.
    pub ring_bearing: u8,
    /// Steps of angle a tick by which it turns while it faces no aim.
    pub spin: i16,
    /// The tick on which the rules must next run, if nothing else happens.
    pub wake_tick: u32,
    /// The rules must run when the squared distance to the aim is at most this or, if this is
    /// negative, more than its magnitude.
    pub wake_distance: f32,
}

packed!(struct Body { at velocity facing });
packed!(enum Sense { Nothing Sight Smell Hearsay });
packed!(enum Gait { Stand Wait Face Walk Run Engage Surround Flee Dodge });
// The state follows from the activity. Waking the rules on the next tick is always harmless.
packed!(struct Intent { aim sense gait target queues ring_bearing spin is_commanded } except {
    state: State::Idle,
    wake_tick: 0,
    wake_distance: f32::MIN,
});

/// One monster in full, as it goes in and out of an engine, however that engine stores it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Monster {
    pub kind: u8,
    pub body: Body,
    pub intent: Intent,
    pub memory: Memory,
}

impl Monster {
    /// A calm monster that will think on its first tick.
    pub fn new(id: Handle, kind: u8, roams: bool, at: Point, facing: u16) -> Self {
        let body = Body {
            at,
            velocity: [0; 2],
            facing,
        };
        let activity = Activity::resting(roams, 0);
        let intent = Intent {
            state: activity.state(),
            sense: Sense::Nothing,
            gait: Gait::Stand,
            target: None,
            aim: at,
            queues: false,
            is_commanded: false,
            ring_bearing: 0,
            spin: 0,
            wake_tick: 0,
            wake_distance: f32::MIN,
        };
        Self {
            kind,
            body,
            intent,
            memory: Memory::new(id, activity),
        }
    }

    /// The ticks on which it drops crumbs, if its kind does.
    pub fn schedule(&self) -> DropSchedule {
        DropSchedule::monster(self.memory.id.number() as u8)
    }

    /// Which point of its route it is walking to, if it walks one.
    pub fn leg(&self) -> Option<usize> {
        let journey = self.memory.activity.journey()?;
        (self.intent.gait == Gait::Walk).then_some(journey.leg.into())
    }

    /// The end of its journey, or the point that it chases, tracks, searches or watches.
    pub fn goal(&self) -> Option<Point> {
        match self.memory.activity {
            Activity::Journey(journey) => journey.goal,
            Activity::Idle(_) | Activity::Pause(_) => None,
            Activity::Confused(_) | Activity::Stunned(_) => None,
            _ => Some(self.intent.aim),
        }
    }
}

impl Body {
    pub fn step(&self) -> IVec2 {
        IVec2::from(self.velocity.map(i32::from))
    }
}
