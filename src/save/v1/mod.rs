//! Format version 1. **Frozen:** files hold these fields and variants by position, so nothing here
//! may be added, removed, reordered or retyped; only names may change. No type of the live
//! simulation appears in it.

mod monster;
mod scenario;

pub use monster::*;
pub use scenario::*;
use serde::{Deserialize, Serialize};

/// A position in 65,536ths of a tile.
pub type Point = [i32; 2];
/// A spawn number above a slot of 24 bits.
pub type Handle = u64;
/// A slot of 24 bits, with the next bit set for a player.
pub type Key = i32;

/// A whole world. Reading gives a `Vec` of monsters; writing takes any list of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot<Monsters = Vec<Monster>> {
    pub seed: u64,
    pub trail_life: f32,
    pub kinds: Vec<Kind>,
    pub size: [u32; 2],
    /// A bit a tile, lowest first, with each row padded to whole bytes.
    pub walls: Vec<u8>,
    pub waypoints: Vec<Point>,
    pub has_doors: bool,
    pub tick: u32,
    /// Frame time not yet simulated, in ticks.
    pub owed: f64,
    pub monster_slots: Slots,
    pub player_slots: Slots,
    /// In the order of spawning.
    pub monsters: Monsters,
    /// In the order of spawning.
    pub players: Vec<Player>,
    /// Longest waiter first.
    pub requests: Vec<Request>,
    pub rings: Rings,
    /// Those that the game's calls have raised since the last tick.
    pub events: Vec<Event>,
    #[serde(with = "scenario::as_bytes")]
    pub scenario: Option<Scenario>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kind {
    pub name: String,
    pub personality: Personality,
    pub roams: bool,
    pub fov: f32,
    pub sight: f32,
    pub smell: f32,
    pub walk_speed: f32,
    pub run_speed: f32,
    pub turn_rate: f32,
    pub radius: f32,
    pub feeler: f32,
    pub flee_feeler: f32,
    pub reach: f32,
    pub cooldown: f32,
    pub look_time: f32,
    pub pursuit: Pursuit,
    pub guess: Guess,
    pub patrol_range: f32,
    pub flee_distance: f32,
    pub distress_time: f32,
    pub shares_alert: f32,
    pub surround: bool,
    pub keep_distance: f32,
    pub faction: String,
    pub hunts: Option<Vec<String>>,
    pub fears: Option<Vec<String>>,
    pub leaves_trail: bool,
    pub hearing: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Personality {
    Aggressive,
    Shy,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Pursuit {
    LastDetected,
    AlertLevel,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Guess {
    Nearest,
    Extrapolate,
    None,
}

/// Who holds each slot. One that is neither free nor vacated is in use.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slots {
    /// Each slot's latest holder, alive or not.
    pub handles: Vec<Handle>,
    pub next_number: u64,
    /// The last is used first.
    pub free: Vec<u32>,
    /// Freed since the last tick, and not to be used until after the next.
    pub vacated: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Player {
    pub at: Point,
    /// Where it was during the last tick.
    pub previous: Point,
    /// Newest first.
    pub crumbs: Vec<Crumb>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Crumb {
    pub at: Point,
    pub tick: u32,
}

/// An unserved request for a route.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub monster: Handle,
    pub from: Point,
    /// `None` asks for a random waypoint.
    pub goal: Option<Point>,
    pub asked: u32,
}

/// The places handed out round targets. Each list is by slot, and a slot past its end has zeros.
/// Bearings are in 256ths of a turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rings {
    /// The bearing granted to each monster.
    pub places: Vec<u8>,
    pub round_monsters: Vec<Ring>,
    pub round_players: Vec<Ring>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ring {
    pub first_bearing: u8,
    pub chasers: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub monster: Handle,
    pub kind: EventKind,
    pub target: Option<Target>,
    pub at: Point,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum EventKind {
    Spotted,
    Lost,
    Guess,
    Arrived,
    Attack,
    Fire,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Target {
    Player(Handle),
    Monster(Handle),
}
