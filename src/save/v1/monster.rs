//! A monster in format version 1. **Frozen.**

use serde::{Deserialize, Serialize};

use super::{Crumb, Handle, Key, Point};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Monster {
    /// Its place among the snapshot's kinds.
    pub kind: u8,
    pub body: Body,
    pub intent: Intent,
    pub memory: Memory,
    pub user_data: u64,
    /// Newest first.
    pub crumbs: Vec<Crumb>,
    /// One that it walks, or has yet to collect.
    pub route: Option<Route>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    pub at: Point,
    /// The last tick's step, in the units of a point.
    pub velocity: [i16; 2],
    /// In 65,536ths of a turn.
    pub facing: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Intent {
    pub state: State,
    pub sense: Sense,
    pub gait: Gait,
    pub target: Option<Key>,
    pub aim: Point,
    pub queues: bool,
    pub ring_bearing: u8,
    pub spin: i16,
    pub alarm: Alarm,
}

/// When the rules next had to run: a tick, and a squared distance. That only saves work, and a
/// restored monster runs them at once, so it is written as zeros and passed over when read.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "(u32, f32)", into = "(u32, f32)")]
pub struct Alarm;

impl From<(u32, f32)> for Alarm {
    fn from(_: (u32, f32)) -> Self {
        Self
    }
}

impl From<Alarm> for (u32, f32) {
    fn from(_: Alarm) -> Self {
        (0, 0.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum State {
    Patrol,
    Idle,
    Chase,
    Track,
    Search,
    Confused,
    Watch,
    Flee,
    Investigate,
    Stunned,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Sense {
    Nothing,
    Sight,
    Smell,
    Hearsay,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Gait {
    Stand,
    Wait,
    Face,
    Walk,
    Run,
    Engage,
    Surround,
    Flee,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    pub id: Handle,
    pub goal: Option<Point>,
    pub timer: u32,
    pub steady_until: u32,
    pub ready: u32,
    pub distress: u32,
    pub distress_since: u32,
    pub mark: f32,
    pub sighting: Sighting,
    pub leg: u16,
    pub stalls: u8,
    pub hugs_corner: bool,
    pub is_diverted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    pub at: Point,
    pub velocity: [i16; 2],
    pub tick: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Route {
    pub goal: Point,
    /// The start, and then the end of each leg. Empty if there is no way.
    pub tiles: Vec<[u16; 2]>,
}
