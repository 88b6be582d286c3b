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

/// The list of commands is never shrunk below this capacity.
const KEPT_CAPACITY: usize = 16_384;

impl Outbox {
    /// Allocates for many requests at once, so that the tick which makes them need not.
    pub fn expect_requests(&mut self, count: usize) {
        RouteCommand::make_room(&mut self.route_commands, count);
    }

    /// Empties the list of commands. Memory that an earlier burst of requests took is freed.
    pub fn drain_route_commands(&mut self, run: impl FnMut(RouteCommand)) {
        let commands = &mut self.route_commands;
        let needed = KEPT_CAPACITY.max(4 * commands.len());
        commands.drain(..).for_each(run);
        if commands.capacity() > 4 * needed {
            commands.shrink_to(needed);
        }
    }
}

/// An outbox is empty between uses, so a clone starts afresh.
impl Clone for Outbox {
    fn clone(&self) -> Self {
        Self::default()
    }
}
