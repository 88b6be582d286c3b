//! The state that both engines share, and the trait that they implement.

mod backend;
mod goals;
mod outbox;
mod state;

pub use backend::{Backend, ExecContext, MonsterSummary, is_within};
pub use outbox::Outbox;
pub use state::SimState;
