//! The state that both engines share, and the trait that they implement.

mod backend;
mod goals;
mod outbox;
mod population;
mod search;
mod state;
mod terrain;
mod unindexed;

pub use backend::{
    Backend, ExecContext, FOUND_AT_ONCE, MonsterColumns, MonsterSummary, ReadMonsters,
};
pub use outbox::Outbox;
pub use population::Population;
pub use search::{DRIFT, Progress, Search};
pub use state::SimState;
pub use terrain::Terrain;
pub use unindexed::Unindexed;
