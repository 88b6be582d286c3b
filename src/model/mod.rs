//! Plain data: kinds, monsters, players, percepts, events and crumbs. Nothing here runs a tick.

mod duties;
mod effects;
mod event;
pub mod keys;
pub mod kind;
mod monster;
pub mod motion;
mod params;
mod players;
mod rings;
mod slots;
mod stored_kind;
mod trail;

pub use duties::{Duties, Post};
pub use effects::{Effect, Effects};
pub use event::{Event, EventKind, RawEvent};
pub use monster::{
    Body, Errand, Gait, Intent, Memory, Monster, NEVER, Percept, Sense, Sighting, State,
};
pub use params::{KindParams, KindTable, TICKS_PER_SECOND, ticks};
pub use players::Players;
pub use rings::{Claim, Rings};
pub use slots::{Slots, SlotsRecord};
pub use trail::{Crumb, DropSchedule, TrailRule};
