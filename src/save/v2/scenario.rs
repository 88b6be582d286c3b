//! What a scenario keeps besides its world, in format version 2. **Frozen once released.**

use serde::{Deserialize, Serialize};

use super::Handle;
#[cfg(feature = "scenario")]
pub use crate::save::v1::{Action, SpawnKind};
pub use crate::save::v1::{Bot, Churner, Cue, Origin, Path};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scenario {
    pub origin: Origin,
    pub director: Director,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Director {
    pub seed: u64,
    /// By rising tick, those already played included.
    pub cues: Vec<Cue>,
    pub scripted: Vec<(Handle, Path)>,
    pub bots: Vec<(Handle, Bot)>,
    pub churner: Churner,
    pub battle: Battle,
    /// Where the crowd is spread, as stretches of `[x, y, length]`. Empty for all of the floor.
    pub area: Vec<[u16; 3]>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Battle {
    pub kill_chance: f64,
    /// Those felled in the last tick, and not yet despawned.
    pub fallen: Vec<Handle>,
}
