//! Requests in the order of their turns.
//!
//! They arrive a round at a time, in any order within it. Only the front of the list is ever sorted
//! (incremental quicksort), so a storm of requests is sorted as it is served, not all in one tick.

use serde::{Deserialize, Serialize};

use crate::base::{ColdSort, Handle};
use crate::grid::Point;

/// A stretch of up to this many requests is sorted whole. A longer one is split first.
const SORTED_AT_ONCE: usize = 2_048;
/// The room of this many served requests is worth giving back, however many are left to move up.
const MOST_SERVED: usize = 1 << 17;

/// A monster's request for a route. A new crowd makes one each at once, so it has no padding.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[repr(C, packed(4))]
pub struct RouteRequest {
    pub monster: Handle,
    pub from: Point,
    pub goal: Destination,
    pub asked: u32,
}

/// An `Option<Point>` in the room of a point. `None` asks for a random waypoint, which is chosen when
/// the request is served.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Option<Point>", into = "Option<Point>")]
pub struct Destination(Point);

impl Destination {
    /// No place is so far off the map.
    const ANY: Self = Self(Point::new(i32::MIN, 0));

    pub fn place(self) -> Option<Point> {
        (self != Self::ANY).then_some(self.0)
    }
}

impl From<Option<Point>> for Destination {
    fn from(place: Option<Point>) -> Self {
        // A damaged snapshot may hold the very point of `ANY`. It must stay a point, to be refused.
        place.map_or(Self::ANY, |at| {
            Self(Point::new(at.x.max(Self::ANY.0.x + 1), at.y))
        })
    }
}

impl From<Destination> for Option<Point> {
    fn from(destination: Destination) -> Self {
        destination.place()
    }
}

/// A request, and the round that it came in.
#[derive(Clone, Copy, Debug)]
pub struct Queued {
    pub request: RouteRequest,
    pub round: u32,
}

impl Queued {
    const BLANK: Self = Self {
        request: RouteRequest {
            monster: Handle::new(0, 0),
            from: Point::new(0, 0),
            goal: Destination::ANY,
            asked: 0,
        },
        round: 0,
    };

    pub fn slot(&self) -> usize {
        self.request.monster.slot()
    }

    /// The earliest round goes first and, in that, the monster that was spawned first. So it never
    /// shows which worker raised which request. Rounds wrap, and count from the present one.
    fn turn(&self, present_round: u32) -> (u32, Handle) {
        (
            !present_round.wrapping_sub(self.round),
            self.request.monster,
        )
    }
}

#[derive(Clone, Debug, Default)]
pub struct Waitlist {
    entries: Vec<Queued>,
    /// The entries before this one have had their turn.
    next: usize,
    /// Those before this one are in order.
    sorted: usize,
    /// Places past `sorted`, nearest last. All that stand before one have their turn before the rest.
    splits: Vec<usize>,
    round: u32,
    asked_in_round: usize,
}

impl Waitlist {
    /// Grows the list and touches its pages, so that a storm of requests does not have to.
    pub fn make_room(&mut self, requests: usize) {
        let len = self.entries.len();
        self.entries.resize(len.max(requests), Queued::BLANK);
        self.entries.truncate(len);
    }

    /// Requests from now on have their turn after all earlier ones.
    pub fn next_round(&mut self) {
        self.round = self.round.wrapping_add((self.asked_in_round > 0).into());
        self.asked_in_round = 0;
    }

    pub fn round(&self) -> u32 {
        self.round
    }

    pub fn asked_in_round(&self) -> usize {
        self.asked_in_round
    }

    /// Adds a request to the present round, from which nothing may have been popped yet.
    pub fn push(&mut self, request: RouteRequest) {
        self.asked_in_round += 1;
        let round = self.round;
        self.entries.push(Queued { request, round });
    }

    /// The next in turn, and its position.
    #[inline]
    pub fn pop(&mut self) -> Option<(usize, Queued)> {
        if self.next == self.sorted {
            self.sort_more();
        }
        let popped = (self.next, *self.entries.get(self.next)?);
        self.next += 1;
        Some(popped)
    }

    /// Takes back the pop that gave this position, and all since.
    pub fn rewind(&mut self, position: usize) {
        self.next = self.next.min(position);
    }

    /// Drops those that have had their turn, once they are the greater part or very many, and then
    /// gives back what a storm took beyond `usual_room`. It voids all positions.
    pub fn compact(&mut self, usual_room: usize) {
        let are_many = self.next >= MOST_SERVED;
        if are_many || 2 * self.next >= self.entries.len() {
            let gone = std::mem::take(&mut self.next);
            self.entries.drain(..gone);
            self.sorted -= gone;
            self.splits.iter_mut().for_each(|split| *split -= gone);
        }
        let room = usual_room + self.entries.len();
        if are_many || 2 * self.entries.capacity() > 3 * room + self.entries.len() / 2 {
            self.entries.shrink_to(room);
        }
    }

    /// Those that have not had their turn and that `keep` accepts, in turn.
    pub fn in_turn(&self, keep: impl FnMut(&&Queued) -> bool) -> Vec<&Queued> {
        let mut kept: Vec<_> = self.entries[self.next..].iter().filter(keep).collect();
        kept.cold_sort_by_key(|queued| queued.turn(self.round));
        kept
    }

    fn sort_more(&mut self) {
        let (start, round) = (self.sorted, self.round);
        let turn = |queued: &Queued| queued.turn(round);
        let mut end = self.splits.pop().unwrap_or(self.entries.len());
        while end - start > SORTED_AT_ONCE {
            let front = (end - start) / 4;
            self.entries[start..end].select_nth_unstable_by_key(front, turn);
            self.splits.push(end);
            end = start + front;
        }
        self.entries[start..end].sort_unstable_by_key(turn);
        self.sorted = end;
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use super::*;
    use crate::base::Random;

    #[test]
    fn no_point_is_taken_for_any_waypoint() {
        let place = Destination::from(Some(Destination::ANY.0)).place();
        assert!(place.is_some_and(|at| !at.is_place()));
    }

    #[test]
    fn turns_go_by_round_and_then_by_spawning_through_storms_and_the_rounds_wrap() {
        let mut list = Waitlist {
            round: u32::MAX - 20,
            ..Waitlist::default()
        };
        let (mut random, mut expected) = (Random::keyed([1]), VecDeque::new());
        for asked in 0..100 {
            list.next_round();
            let count = [0, 3, 500, 10 * SORTED_AT_ONCE][asked as usize % 11 % 4];
            let request = |slot| RouteRequest {
                monster: Handle::new(random.below(1 << 20).into(), slot),
                from: Point::new(1, 2),
                goal: (slot % 2 == 0).then_some(Point::new(3, 4)).into(),
                asked,
            };
            let mut round: Vec<_> = (0..count).map(request).collect();
            round.iter().for_each(|&request| list.push(request));
            round.sort_by_key(|request| request.monster);
            expected.extend(round);

            list.compact(16);
            for _ in 0..random.below(8_000) {
                let popped = list.pop().map(|(_, queued)| queued.request);
                assert_eq!(popped, expected.pop_front());
            }
            if let Some((position, _)) = list.pop() {
                list.pop();
                list.rewind(position);
            }
        }
        let rest = list
            .in_turn(|_| true)
            .into_iter()
            .map(|queued| queued.request);
        assert!(rest.eq(expected));
        while list.pop().is_some() {}
        list.compact(16);
        assert!(list.entries.capacity() < 100);
    }
}
