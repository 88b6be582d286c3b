//! Format version 2. **Frozen once released:** files hold these fields and variants by position. The
//! records that did not change are version 1's. No type of the live simulation appears in it.

mod field;
mod monster;
mod scenario;
mod upgrade;

pub use field::*;
pub use monster::*;
pub use scenario::*;
use serde::{Deserialize, Serialize};

pub use super::v1::{
    Body, Crumb, Guess, Handle, Key, Personality, Player, Point, Pursuit, Request, Sense, Sighting,
    Slots, Target,
};

/// A whole world. Reading gives a `Vec` of monsters; writing takes any list of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot<Monsters = Vec<Monster>> {
    pub seed: u64,
    pub trail_life: f32,
    pub kinds: Vec<Kind>,
    pub size: [u32; 2],
    /// What stops bodies: a bit a tile, lowest first, with each row padded to whole bytes.
    pub walls: Vec<u8>,
    /// What stops sight, in the same form. Empty if that is the same.
    pub opaque: Vec<u8>,
    pub waypoints: Vec<Point>,
    pub has_doors: bool,
    pub tick: u32,
    /// Frame time not yet simulated, in ticks.
    pub owed: f64,
    pub monster_slots: Slots,
    pub player_slots: Slots,
    /// In the order of spawning.
    pub players: Vec<Player>,
    /// Longest waiter first.
    pub requests: Vec<Request>,
    pub rings: Rings,
    /// Only if some kind swarms.
    pub field: Option<Field>,
    /// For the monsters that have one, in the order of spawning.
    pub effects: Vec<Effect>,
    /// Those that the game's calls have raised since the last tick.
    pub events: Vec<Event>,
    pub scenario: Option<Scenario>,
    /// In the order of spawning. They must come last, to be read one at a time.
    pub monsters: Monsters,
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
    pub swarms: f32,
    pub returns: bool,
    pub leash: f32,
    pub touch: f32,
    pub loyalty: f32,
    pub mass: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rings {
    /// The bearing dealt to each monster, by slot, in 256ths of a turn. Past the end it is 0.
    pub places: Vec<u8>,
}

/// A knock-back, or a change of speed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    pub monster: Handle,
    pub scale: f32,
    /// In units a tick.
    pub push: [f32; 2],
    pub unsettled: u8,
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
    GaveUp,
}
