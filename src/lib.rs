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
//! A horde game gives its kinds [`Kind::swarms`], moves its player with [`World::slide`], shoots with
//! [`World::cast`], and finds monsters with [`World::monsters_in_circle`] and
//! [`World::monsters_in_rect`]. `examples/horde_game.rs` is a fort defence.
//!
//! Points go in as anything that converts to `[f32; 2]`, such as the `Vec2` of any version of glam,
//! and come out as this crate's [`Vec2`], which converts back the same way.
//!
//! | Feature | Adds |
//! |---|---|
//! | `level-formats` | Tiled, LDtk, PNG and PGM levels |
//! | `scenario` | Scenario files, the built-in scenarios and their bots |
//! | `web-clock` | On wasm32, times ticks by the browser's clock, through wasm-bindgen |
//! | `cli` (default) | The first two, and the command-line tool. A game turns it off |

mod base;
mod fast;
mod grid;
#[doc(hidden)]
pub mod internals;
mod level;
mod model;
mod nav;
mod reference;
mod rules;
mod save;
#[cfg(feature = "scenario")]
mod scenario;
mod sim;
mod simd;
mod world;

pub use base::text as files;
pub use base::{
    Counters, Error, ErrorKind, MonsterId, Phase, PlayerId, Result, Span, Target, TickProfile,
    limits,
};
pub use glam::Vec2;
pub use grid::{Ground as Tile, TerrainId};
pub use level::{Level, LoadOptions, Marker};
pub use model::kind::{Guess, Kind, Personality, Pursuit};
pub use model::terrain::Terrain;
pub use model::{Event, EventKind, Order, Sense, State, TICKS_PER_SECOND};
#[cfg(feature = "scenario")]
pub use scenario::{Scenario, Simulation};
pub use simd::InstructionSet;
pub use world::{
    Advance, Config, Engine, Execution, Explanation, Hit, KindId, MonsterInfo, MonsterView,
    Monsters, Threads, World,
};

/// The manual's programs run as doctests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
