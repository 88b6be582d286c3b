//! Plain data: kinds, monsters, players, percepts, events and crumbs. Nothing here runs a tick.

pub mod blocking;
mod command;
mod effects;
mod event;
mod extras;
pub mod keys;
pub mod kind;
pub mod lumps;
pub mod memory;
mod mobility;
mod monster;
pub mod motion;
mod params;
mod players;
mod rings;
mod slots;
mod stored_kind;
pub mod terrain;
mod trail;

pub use command::{Command, March, Order};
pub use effects::{Effect, Effects};
pub use event::{Event, EventKind, RawEvent};
pub use extras::{BySlot, Extras, Post, Sighting};
pub use memory::{Activity, Errand, Memory};
pub use mobility::Mobility;
pub use monster::{Body, Gait, Intent, Monster, NEVER, Percept, Sense, State};
pub use params::{KindParams, KindSet, KindTable, NO_RANGE, TICKS_PER_SECOND, ticks};
pub use players::Players;
pub use rings::{Claim, Rings};
pub use slots::{Slots, SlotsRecord};
pub use terrain::TerrainTable;
pub use trail::{Crumb, DropSchedule, TrailRule};
