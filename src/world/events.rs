//! Tidies a tick's events before the game reads them.

use super::World;
use crate::base::{Target, trim_room};
use crate::grid::Point;
use crate::model::{EventKind, RawEvent};
use crate::rules::Agent;

/// No event is at this place, so it marks one that the game is not told of.
const CANCELLED: Point = Point::new(i32::MIN, i32::MIN);

impl World {
    /// The game's calls since the last tick may have raised events for a monster that it has since
    /// despawned, or alerted one to a target that it has since removed.
    pub(super) fn forget_the_departed(&mut self) {
        if !self.sim.population.has_removals() {
            return;
        }
        let mut events = std::mem::take(&mut self.sim.events);
        events
            .retain_mut(|event| self.key(event.monster.into()).is_ok() && self.still_holds(event));
        self.sim.events = events;
    }

    fn still_holds(&mut self, event: &mut RawEvent) -> bool {
        let is_gone = |target: Target| self.key(target).is_err();
        if event.kind != EventKind::Spotted || !event.target.is_some_and(is_gone) {
            return true;
        }
        let kept = self.edit(event.monster, |sim, monster, outbox| {
            // A second alert raises no event, so this one tells of it.
            let target = (monster.intent.target).filter(|&key| sim.population.is_alive(key));
            (event.target, event.at) = (
                target.map(|key| sim.population.target(key)),
                monster.intent.aim,
            );
            if target.is_none() {
                Agent::new(sim, monster, outbox).forget_target();
            }
        });
        kept.is_ok() && event.target.is_some()
    }

    /// The first `from_calls` events are those that the game's calls raised.
    pub(super) fn publish_events(&mut self, from_calls: usize) {
        let (called, ticked) = self.sim.events.split_at_mut(from_calls);
        cancel_relapses(called, ticked);
        // Growing step by step in a storm of events would leave holes in the heap.
        self.events.reserve(self.sim.events.len());
        let events = self
            .sim
            .events
            .drain(..)
            .filter(|event| event.at != CANCELLED);
        let user_data = |event: &RawEvent| *self.user_data.get(event.monster.0.slot());
        (self.events).extend(events.map(|event| event.publish(user_data(&event))));
        let count = self.events.len();
        trim_room(&mut self.events, count);
        trim_room(&mut self.sim.events, count);
    }
}

/// An order drops an alert, which begins again at once if the target is in sight. To the game
/// nothing has happened, so neither `Lost` nor `Spotted` is told. `ticked` is sorted.
fn cancel_relapses(called: &mut [RawEvent], ticked: &mut [RawEvent]) {
    let losses = called.iter_mut().rev();
    for lost in losses.filter(|event| event.kind == EventKind::Lost) {
        let key = (lost.monster, EventKind::Spotted);
        if let Ok(index) = ticked.binary_search_by_key(&key, |event| (event.monster, event.kind))
            && ticked[index].target == lost.target
        {
            (lost.at, ticked[index].at) = (CANCELLED, CANCELLED);
        }
    }
}
