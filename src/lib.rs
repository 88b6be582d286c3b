//! TinyKeep's monster AI as a data-oriented engine.

mod crew;
mod engine;
mod error;
mod grid;
mod inspect;
mod kernels;
mod level;
pub mod limits;
mod mind;
mod nav;
mod plan;
mod profile;
mod random;
mod reference;
#[cfg(feature = "scenario")]
mod scenario;
mod simd;
mod stage;
mod store;
mod text;
mod tick;
mod world;

pub use error::{Error, ErrorKind, Result};
pub use level::{Level, LoadOptions};
pub use mind::kind::{Guess, Kind, Personality, Pursuit};
pub use mind::{Event, EventKind, State, TICKS_PER_SECOND};
pub use profile::{Counters, Phase, TickProfile};
#[cfg(feature = "scenario")]
pub use scenario::{Scenario, Simulation};
pub use store::{MonsterId, PlayerId, Target};
pub use world::{
    Advance, Config, Engine, Execution, KindId, MonsterInfo, Monsters, Threads, World,
};

/// What the tests, the benchmarks and the tool reach past the public API. It may change in any release.
#[doc(hidden)]
pub mod internals {
    pub use crate::grid::{Point, Walls};
    pub use crate::level::{ScenQuery, level_from_bytes, read_scen, scen_from_bytes};
    pub use crate::nav::{Graph, Search, TILE_COST, cost, key, straighten};
    pub use crate::random::Random;
    pub use crate::reference::Tiles;
    #[cfg(feature = "scenario")]
    pub use crate::scenario::{
        free_place, noises, origin, parse_count, reinforce, stated_monsters,
    };
    pub use crate::text::{read_bytes, read_text};
    pub use crate::world::first_difference;

    /// Exact places and tallies, read from a level or a world.
    pub mod inspect {
        pub use crate::inspect::*;
    }

    /// The kernels on their own, for benchmarks.
    pub mod kernels {
        pub use crate::kernels::*;
    }
}
