//! What the rules ask of the rest of the tick.

use crate::model::{Claim, RawEvent};
use crate::nav::{RouteCommand, Search};

/// What the rules leave for the rest of the tick, and their scratch memory.
#[derive(Default)]
pub struct Outbox {
    pub events: Vec<RawEvent>,
    pub route_commands: Vec<RouteCommand>,
    pub claims: Vec<Claim>,
    pub search: Search,
}

/// An outbox is empty between uses, so a clone starts afresh.
impl Clone for Outbox {
    fn clone(&self) -> Self {
        Self::default()
    }
}
