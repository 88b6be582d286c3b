//! Requests for routes: the queue, its budget, and the answers.

mod batch;
mod budget;
mod party;
mod queue;
mod routes;
mod waitlist;

pub use batch::{Batch, Solutions};
pub use budget::Meter;
pub use queue::{Asker, Candidate, Job, Planner, RouteCommand};
pub use routes::{Route, StoredTiles};
pub use waitlist::RouteRequest;
