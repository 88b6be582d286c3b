//! What the rules ask of the rest of the tick.

use crate::base::trim_room;
use crate::model::{Claim, Command, Post, RawEvent, Sighting};
use crate::nav::{RouteCommand, Search};
use crate::sim::{ExitSearch, HoldUp};

/// What the rules leave for the rest of the tick, and their scratch memory.
#[derive(Default)]
pub struct Outbox {
    pub events: Vec<RawEvent>,
    pub route_commands: Vec<RouteCommand>,
    pub claims: Vec<Claim>,
    /// Each post, sighting and command comes with the slot of its monster.
    pub new_posts: Vec<(usize, Post)>,
    pub sightings: Vec<(usize, Sighting)>,
    pub commands: Vec<(usize, Option<Command>)>,
    pub hold_ups: Vec<HoldUp>,
    pub search: Search,
    pub exit_search: ExitSearch,
}

impl Outbox {
    /// Allocates for many requests at once, so that the tick which makes them need not.
    pub fn expect_requests(&mut self, count: usize) {
        RouteCommand::make_room(&mut self.route_commands, count);
    }

    /// Empties the list of commands. The room that a storm of them took is given back at once,
    /// since the planner's queue now holds as much.
    pub fn drain_route_commands(&mut self, run: impl FnMut(&RouteCommand)) {
        self.route_commands.iter().for_each(run);
        self.route_commands.clear();
        trim_room(&mut self.route_commands, 0);
    }

    /// Moves the events to the end of a list.
    pub fn drain_events(&mut self, to: &mut Vec<RawEvent>) {
        let count = self.events.len();
        to.append(&mut self.events);
        trim_room(&mut self.events, count);
    }
}

/// An outbox is empty between uses, so a clone starts afresh.
impl Clone for Outbox {
    fn clone(&self) -> Self {
        Self::default()
    }
}
