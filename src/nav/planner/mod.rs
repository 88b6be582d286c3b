//! Requests for routes: the queue, its budget, and the answers.

mod batch;
mod queue;
mod routes;

pub use batch::{Batch, Solutions};
pub use queue::{Job, Planner, RouteCommand, RouteRequest};
pub use routes::Route;
