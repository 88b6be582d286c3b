//! The state that both engines share, and the trait that they implement.

mod area;
mod backend;
mod goals;
mod outbox;
mod population;
mod state;
mod terrain;
mod unindexed;

pub use area::{Area, DRIFT};
pub use backend::{Backend, ExecContext, MonsterSummary, ReadMonsters, StateCounts};
pub use outbox::Outbox;
pub use population::Population;
pub use state::SimState;
pub use terrain::Terrain;
pub use unindexed::Unindexed;
