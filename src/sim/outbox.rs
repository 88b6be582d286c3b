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

/// A list of commands with no more room than this keeps it.
const KEPT_ROOM: usize = 16_384;

impl Outbox {
    /// Claims the memory for a storm of requests, so that the tick which raises them need not.
    pub fn expect_requests(&mut self, count: usize) {
        RouteCommand::make_room(&mut self.route_commands, count);
    }

    /// Empties the list of commands. Once a storm has passed, the room that it took is given back.
    pub fn drain_route_commands(&mut self, run: impl FnMut(RouteCommand)) {
        let commands = &mut self.route_commands;
        let needed = KEPT_ROOM.max(4 * commands.len());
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
