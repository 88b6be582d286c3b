//! A monster in format version 2. **Frozen once released.**

use serde::{Deserialize, Serialize};

use super::{Body, Crumb, Handle, Key, Point, Sense, Sighting};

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
    /// For a kind that returns, or has a leash.
    pub post: Option<Post>,
    pub round: Vec<Point>,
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
    Swarm,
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
    Dodge,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    pub id: Handle,
    pub goal: Option<Point>,
    pub errand: Errand,
    pub timer: u32,
    pub steady_until: u32,
    pub ready: u32,
    pub distress: u32,
    pub distress_since: u32,
    pub mark: f32,
    pub sighting: Sighting,
    pub leg: u16,
    pub stop: u16,
    pub stalls: u8,
    pub evictions: u8,
    pub hugs_corner: bool,
    pub is_diverted: bool,
    pub is_rerouting: bool,
    pub is_leashed: bool,
    pub is_baffled: bool,
    pub has_claimed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Errand {
    Roam,
    Order,
    Noise,
    Round,
    Home,
    Detour,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Post {
    pub at: Point,
    pub facing: u16,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Route {
    pub goal: Point,
    /// The start, and then the end of each leg. Empty if there is no way.
    #[serde(with = "as_bytes")]
    pub tiles: Vec<[u16; 2]>,
}

/// Tiles are stored as one list of little-endian bytes, which is copied whole.
mod as_bytes {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    pub fn serialize<S: Serializer>(tiles: &[[u16; 2]], to: S) -> Result<S::Ok, S::Error> {
        match to.is_human_readable() {
            true => tiles.serialize(to),
            false => to.serialize_bytes(bytemuck::cast_slice(tiles)),
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<[u16; 2]>, D::Error> {
        if from.is_human_readable() {
            return Vec::deserialize(from);
        }
        match <&[u8]>::deserialize(from)?.as_chunks::<4>() {
            (tiles, []) => Ok(tiles.iter().map(|&tile| bytemuck::cast(tile)).collect()),
            _ => Err(de::Error::custom("part of a tile")),
        }
    }
}
