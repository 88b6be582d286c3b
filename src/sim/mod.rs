//! The state that both engines share, and the trait that they implement.

mod backend;
mod goals;
mod outbox;
mod population;
mod state;
mod terrain;

pub use backend::{Backend, ExecContext, MonsterSummary, is_within};
pub use outbox::Outbox;
pub use population::Population;
pub use state::SimState;
pub use terrain::Terrain;
