//! Requests for routes: the queue, its budget, and the answers.

mod batch;
mod budget;
mod queue;
mod routes;

pub use batch::{Batch, Solutions};
pub use budget::Meter;
pub use queue::{Job, Planner, RouteCommand, RouteRequest};
pub use routes::Route;
