//! The state that both engines share, and the trait that they implement.

mod area;
mod backend;
mod footing;
mod goals;
mod map;
mod outbox;
mod parties;
mod population;
mod shut_tiles;
mod state;
mod swarms;
mod unindexed;

pub use area::{Area, DRIFT};
pub use backend::{Backend, ExecContext, MonsterSummary, ReadMonsters, StateCounts};
pub use footing::{DEEPEST_HIDING, Footing};
pub use map::Map;
pub use outbox::Outbox;
pub use population::Population;
pub use shut_tiles::{ExitSearch, ShutTiles};
pub use state::SimState;
pub use swarms::{HoldUp, Swarms};
pub use unindexed::Unindexed;
