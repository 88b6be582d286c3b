//! What monsters are, and the rules that they follow: percepts in, intent out.
//!
//! Both engines call these same rules. The reference calls them for every monster on every tick;
//! the fast engine only for those that [`stirs`] picks out.

mod alarm;
mod commands;
mod event;
mod hunt;
pub mod kind;
mod monster;
pub mod motion;
mod patrol;
mod rings;
mod shy;
mod think;
mod trail;
mod traits;

pub use alarm::stirs;
pub use event::{Event, EventKind, Notice};
pub use monster::{Body, Gait, Intent, Memory, Monster, Sense, Sighting, State};
pub use rings::{Claim, Rings};
pub use think::{Mind, Outbox, Percept, Whereabouts, prefers_scent, sniffs};
pub use trail::{Crumb, Dropper, TrailRule};
pub use traits::{Bestiary, TICKS_PER_SECOND, Traits, ticks};
