//! What a scenario keeps besides its world, in format version 1. **Frozen.**

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Handle, Point};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scenario {
    pub origin: Origin,
    pub director: Director,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub name: String,
    pub seed: u64,
    pub ticks: u32,
    pub workload: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Director {
    pub seed: u64,
    /// By rising tick, those already played included.
    pub cues: Vec<Cue>,
    pub scripted: Vec<(Handle, Path)>,
    pub bots: Vec<(Handle, Bot)>,
    pub churner: Churner,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cue {
    pub tick: u32,
    pub at: Point,
    pub action: Action,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    Door { closed: bool },
    Noise { loudness: f32 },
}

/// A scripted player's places, by rising tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Path {
    pub first: (u32, Point),
    pub later: Vec<(u32, Point)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bot {
    pub at: Point,
    pub goal: Point,
    /// The next turn is the last of the first `turns_left`.
    pub turns: [Point; 16],
    pub turns_left: u8,
    pub rest: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Churner {
    pub crowd: Vec<(Handle, SpawnKind)>,
    pub replaced_a_tick: f64,
    pub toggles_a_tick: u32,
    pub most_shut: u32,
    /// Tiles, oldest first.
    pub shut: Vec<[i32; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SpawnKind {
    pub kind: u8,
    /// How far from a tile's centre it may be spawned, in the units of a point.
    pub play: u16,
}

/// The scenario is stored as a list of its encoded bytes, which is empty for a bare world.
pub(super) mod as_bytes {
    use serde::{Deserialize, Deserializer, Serializer, de, ser};

    use super::Scenario;

    pub fn serialize<S: Serializer>(scenario: &Option<Scenario>, to: S) -> Result<S::Ok, S::Error> {
        let bytes = scenario.as_ref().map(postcard::to_stdvec).transpose();
        to.serialize_bytes(&bytes.map_err(ser::Error::custom)?.unwrap_or_default())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Scenario>, D::Error> {
        let bytes = Vec::<u8>::deserialize(from)?;
        let scenario = (!bytes.is_empty()).then(|| postcard::from_bytes(&bytes));
        scenario.transpose().map_err(de::Error::custom)
    }
}
