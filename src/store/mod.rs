//! Who is in the world: handles, and the struct-of-arrays columns behind them.

mod cached;
mod column;
mod handle;
mod players;
mod roster;
mod rows;
mod strips;
mod trails;

pub use cached::Cached;
pub use column::Column;
pub use handle::{Handle, Key, MonsterId, PlayerId, Target};
pub use players::Players;
pub use roster::{Roster, RosterRecord};
pub use rows::{Columns, PAD, Rows, Tag, UNCUT, unpack};
pub use strips::{PlayerStrips, STRIP_SHIFT, Strips};
pub use trails::Trails;
