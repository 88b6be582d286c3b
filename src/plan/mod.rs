//! Requests for routes: the queue, its budget, and the answers.

mod batch;
mod queue;
mod routes;

pub use batch::{Batch, Solutions};
pub use queue::{Errand, Job, Planner, Request};
pub use routes::Route;
