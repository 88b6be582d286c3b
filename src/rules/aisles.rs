//! Spreads walkers over the width of a hall.
//!
//! Shortest routes turn at the same corners, so walkers that share two corners would file along the
//! wall between them. On a long stretch each walker therefore moves out to an aisle of its own, keeps
//! to it, and comes back in time for the next turn. That whole walk lies in one box of floor,
//! all of which is equally quick.

use glam::IVec2;

use crate::grid::{Point, TILE, TilePos};
use crate::nav::Route;
use crate::rules::Agent;
use crate::sim::Footing;

/// A stretch of fewer tiles is walked straight.
const SHORTEST: i32 = 6;
/// An aisle is at most this many tiles to the side of the straight way.
const WIDEST: i32 = 7;
/// A walker goes this far ahead for each step to the side, which adds at most 12% to its walk.
const RAMP: i32 = 2;
/// Replaces `RAMP` where routes count time, and so have little to spare. It adds at most 3% to the walk.
const TIMED_RAMP: i32 = 4;
/// A point nearer than this along the way is not worth aiming at.
const NEAREST: i32 = 2 * TILE;

/// A stretch takes in at most this many legs.
const MOST_LEGS: usize = 8;

impl Agent<'_> {
    /// Gives the last leg of the straight stretch that begins with `leg`, and the point at which the
    /// walker joins its aisle. A route with no turn has no aisles.
    pub(super) fn join_aisle(&self, route: Route, leg: usize) -> Option<(usize, Point)> {
        if route.len() == 2 {
            return None;
        }
        let (footing, from) = (self.footing, route.point(leg - 1));
        let is_straight = |&next: &usize| {
            let stretch = Stretch::new(footing, from, route.point(next));
            stretch.is_straight() && stretch.is_even(from.tile(), route.tile(next))
        };
        let legs = (leg + 1..route.len()).take(MOST_LEGS - 1);
        let last = legs.take_while(is_straight).last().unwrap_or(leg);
        let aim = Stretch::new(footing, from, route.point(last)).join(self.memory.id.number())?;
        let aim = self.footing.from_cells(aim);
        // The walker may have cut the corner, and so not be in the box of floor yet.
        let is_open =
            footing.way_is_clear(self.at, aim) && self.may_skip(footing.from_cells(from), aim);
        is_open.then_some((last, aim))
    }

    /// The next aim of a walker that has come to a point of its aisle, on a stretch with this end.
    pub(super) fn leave_aisle(&self, end: Point) -> Point {
        leave(self.footing, self.intent.aim, end).unwrap_or(end)
    }
}

/// A straight part of a route. If it runs more along y than along x, its axes are swapped.
struct Stretch<'a> {
    footing: &'a Footing,
    ramp: i32,
    from: IVec2,
    to: IVec2,
    is_swapped: bool,
}

impl<'a> Stretch<'a> {
    fn new(footing: &'a Footing, from: Point, to: Point) -> Self {
        let is_swapped = (to.y - from.y).abs() > (to.x - from.x).abs();
        let [from, to] = [from, to].map(|at| swap_axes(IVec2::new(at.x, at.y), is_swapped));
        Self {
            footing,
            ramp: footing.times().map_or(RAMP, |_| TIMED_RAMP),
            from,
            to,
            is_swapped,
        }
    }

    fn length(&self) -> i32 {
        (self.to.x - self.from.x).abs()
    }

    /// Whether it runs nearly enough along an axis to have aisles.
    fn is_straight(&self) -> bool {
        self.ramp * (self.to.y - self.from.y).abs() < self.length()
    }

    /// Whether a box of cells is all floor, and all as quick as the stretch's first cell.
    fn is_even(&self, a: TilePos, b: TilePos) -> bool {
        let first = swap_axes(self.from / TILE, self.is_swapped);
        self.footing.obstacles().box_is_floor(a, b)
            && (self.footing.times()).is_none_or(|times| times.box_is_like(a, b, first))
    }

    /// Where the walker with this spawn number joins its aisle. The box must be all floor.
    fn join(&self, number: u64) -> Option<Point> {
        if self.length() < SHORTEST * TILE || !self.is_straight() {
            return None;
        }
        let [start, end] = [self.from, self.to].map(|at| swap_axes(at / TILE, self.is_swapped));
        if self.footing.times().is_some() && !self.is_even(start, end) {
            return None;
        }
        let [top, bottom] = [self.from.y.min(self.to.y), self.from.y.max(self.to.y)];
        let spare = (self.length() / self.ramp - (bottom - top)) / 2;
        let most = (spare / TILE + 1).min(WIDEST);
        let [above, below] =
            [(top, -1), (bottom, 1)].map(|(y, side)| self.room(y / TILE, side, most));
        // In the open nothing forces walkers into a file, and they are expected to go straight.
        if above.min(below) == most {
            return None;
        }
        let first = ((top / TILE - above) * TILE + TILE / 2).max(top - spare);
        let last = ((bottom / TILE + below) * TILE + TILE / 2).min(bottom + spare);
        if last - first < TILE / 2 {
            return None;
        }
        // Multiples of the golden ratio are spread evenly, however many there are.
        let share = (number.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as i64;
        let aisle = first + ((i64::from(last - first) * share) >> 16) as i32;
        let along = self.ramp * (aisle - self.from.y).abs();
        match along >= NEAREST {
            true => Some(self.point(along, aisle)),
            false => leave(
                self.footing,
                self.point(0, aisle),
                self.point(self.length(), self.to.y),
            ),
        }
    }

    /// The point that is `along` units from the start, and has this y.
    fn point(&self, along: i32, y: i32) -> Point {
        let x = self.from.x + along * (self.to.x - self.from.x).signum();
        let IVec2 { x, y } = swap_axes(IVec2::new(x, y), self.is_swapped);
        Point::new(x, y)
    }

    /// How many rows of floor, up to `most`, lie beside the whole stretch on one side of `row`.
    fn room(&self, row: i32, side: i32, most: i32) -> i32 {
        let is_floor = |count: &i32| {
            let end = |at: IVec2| {
                swap_axes(
                    TilePos::new(at.x / TILE, row + side * count),
                    self.is_swapped,
                )
            };
            self.is_even(end(self.from), end(self.to))
        };
        (1..=most).take_while(is_floor).count() as i32
    }
}

fn swap_axes(at: IVec2, is_swapped: bool) -> IVec2 {
    if is_swapped {
        IVec2::new(at.y, at.x)
    } else {
        at
    }
}

/// Where a walker in its aisle at `from` must leave the aisle to reach `to`. `None` means at once.
fn leave(footing: &Footing, from: Point, to: Point) -> Option<Point> {
    let way = Stretch::new(footing, from, to);
    let aside = (way.to.y - way.from.y).abs();
    let along = way.length() - way.ramp * aside;
    (along >= NEAREST && aside >= TILE / 2).then(|| way.point(along, way.from.y))
}
