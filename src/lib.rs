//! TinyKeep's monster AI as a data-oriented engine that measures its own cost per tick.
//!
//! A game builds a [`World`] from a [`Level`], fills it, and steps it sixty times a second:
//!
//! ```
//! use hordekeep::{Config, EventKind, Level, State, World};
//!
//! let level = Level::from_text("##########\n#........#\n##########")?;
//! let mut world = World::new(level, Config::default())?;
//! let skeleton = world.kind_id("skeleton").expect("built in");
//! let monster = world.spawn(skeleton, [1.5, 1.5], 0.0)?;
//! let player = world.add_player([6.5, 1.5])?;
//!
//! let mut wounds = 0;
//! for tick in 0..120 {
//!     world.move_player(player, [6.5 + tick as f32 / 100.0, 1.5])?;
//!     world.step();
//!     wounds += world.events().iter().filter(|event| event.kind == EventKind::Attack).count();
//!     let monsters = world.monsters();
//!     for (position, facing) in monsters.positions().iter().zip(monsters.facings()) {
//!         println!("draw a monster at {position}, facing {facing} degrees");
//!     }
//! }
//! assert_eq!((wounds, world.monster(monster).map(|one| one.state)), (1, Some(State::Chase)));
//! # Ok::<(), hordekeep::Error>(())
//! ```
//!
//! Points go in as anything that converts to `[f32; 2]`, such as the `Vec2` of any version of glam,
//! and come out as this crate's [`Vec2`], which converts back the same way.
//!
//! | Feature | Adds |
//! |---|---|
//! | `level-formats` | Tiled, LDtk and PNG levels |
//! | `scenario` | Scenario files, the built-in scenarios and their bots |
//! | `cli` (default) | Both, and the command-line tool. A game turns it off |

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
pub use glam::Vec2;
pub use level::{Level, LoadOptions};
pub use mind::kind::{Guess, Kind, Personality, Pursuit};
pub use mind::{Event, EventKind, State, TICKS_PER_SECOND};
pub use profile::{Counters, Phase, TickProfile};
#[cfg(feature = "scenario")]
pub use scenario::{Scenario, Simulation};
pub use store::{MonsterId, PlayerId, Target};
pub use world::{
    Advance, Config, Engine, Execution, InstructionSet, KindId, MonsterInfo, Monsters, Threads,
    World,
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
        free_place, largest_crowd, map_file, noises, origin, parse_count, placed_monsters,
        reinforce, stated_monsters,
    };
    #[cfg(feature = "cli")]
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
