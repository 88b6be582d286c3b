//! The routes from many cells to one, where ground differs in speed or walls can be broken.
//!
//! A swarm's flood spreads from the common end, and each route runs down the flood. A route that meets an
//! earlier route copies the earlier route's remaining turns.

use std::collections::HashMap;
use std::ops::Range;

use super::field::{Flood, FloodRecord, Going, SIDES, Source, Survey};
use super::{CELL, Ways, key};
use crate::base::Handle;
use crate::grid::{Point, TilePos};
use crate::limits;

/// The cells that are settled before the flood looks again whether it has come to a start.
const STRIDE: u32 = 256;

/// Whether a flood has come to a cell.
pub enum Reach {
    Yes,
    /// There is no way from there.
    Never,
    NotYet,
    /// A way has opened since the flood began, which only a new one will find.
    Missed,
}

/// A flood, and the routes down it so far.
#[derive(Clone, Default)]
pub struct Descent {
    pub flood: Flood,
    survey: Survey,
    /// The start and the end of each leg of every route, one route after another.
    turns: Vec<TilePos>,
    /// By a cell's [`key`], the turns of the first route that came down by it.
    passed: HashMap<u32, Range<usize>>,
    /// Scratch: the cells that the present route has come down by.
    cells: Vec<TilePos>,
}

impl Descent {
    /// Begins a flood from this cell, which must be floor.
    pub fn start(&mut self, going: &Going, cell: TilePos) {
        let who = Handle::new(0, 0);
        self.survey.players.clear();
        self.survey.players.push(Source { who, cell });
        self.flood.start(going, &self.survey, u32::MAX);
    }

    /// Takes up the flood that has this record. Says whether that is sound.
    pub fn replay(&mut self, going: &Going, record: FloodRecord) -> bool {
        let is_on_map = |source: &Source| going.cells.contains(source.cell);
        let is_sound =
            record.is_sound(going) && matches!(&record.survey.players[..], [end] if is_on_map(end));
        if is_sound {
            self.flood = Flood::replay(going, record, u32::MAX);
        }
        is_sound
    }

    /// The next routes owe nothing to the earlier ones.
    pub fn forget_routes(&mut self) {
        self.turns.clear();
        self.passed.clear();
    }

    /// The cell that the routes lead to.
    pub fn end(&self) -> TilePos {
        self.flood.record().survey.players[0].cell
    }

    /// Floods on toward a cell of floor, and pays for each cell that it settles out of `budget`.
    pub fn reach(&mut self, going: &Going, ways: Ways, from: TilePos, budget: &mut u32) -> Reach {
        let is_walked = ways.graph.connected(ways.walls, from, self.end());
        while self.flood.distance(from).is_none() {
            let FloodRecord { work, changes, .. } = self.flood.record();
            if self.flood.is_done() || !is_walked && *work >= limits::BREACH_SEARCH {
                return match is_walked && !changes.is_empty() {
                    true => Reach::Missed,
                    false => Reach::Never,
                };
            } else if *budget == 0 {
                return Reach::NotYet;
            }
            *budget -= self.flood.run(going, STRIDE.min(*budget));
        }
        Reach::Yes
    }

    /// The end of each leg of the route from a cell that the flood has reached. If the way leads through
    /// closed cells, the route ends in the first closed cell, which it enters by one step along an axis.
    pub fn route(&mut self, ways: Ways, from: TilePos) -> &[TilePos] {
        let first = self.turns.len();
        self.turns.push(from);
        self.run_down(ways, first, self.end());
        for cell in self.cells.drain(..) {
            (self.passed.entry(key(cell))).or_insert(first..self.turns.len());
        }
        &self.turns[first + 1..]
    }

    /// Adds the legs of the route that begins with the turn `first`.
    fn run_down(&mut self, ways: Ways, first: usize, to: TilePos) {
        let (mut cell, mut heading) = (self.turns[first], TilePos::ZERO);
        let mut corner = cell;
        while cell != to && !ways.walls.is_wall(cell) {
            if let Some(rest) = self.rest_from(ways, cell) {
                self.add_turn(ways, first, cell);
                self.add_turn(ways, first, self.turns[rest.start]);
                return self.turns.extend_from_within(rest.start + 1..rest.end);
            }
            let Some(step) = self.steepest_step(ways, cell) else {
                break;
            };
            self.cells.push(cell);
            if step != heading || !is_one_leg(ways, corner, cell + step) {
                self.add_turn(ways, first, cell);
                corner = cell;
            }
            (cell, heading) = (cell + step, step);
        }
        self.add_turn(ways, first, cell);
        if self.turns.len() == first + 1 {
            self.turns.push(to);
        }
    }

    /// The remaining turns of an earlier route that came down through `cell`, if that route can be joined
    /// here. Legs cut corners, so a route is joined between two turns only where the ground is even.
    fn rest_from(&self, ways: Ways, cell: TilePos) -> Option<Range<usize>> {
        let mut turns = self.passed.get(&key(cell))?.clone();
        let (end, here) = (turns.end, self.flood.distance(cell));
        let next = turns.find(|&turn| self.flood.distance(self.turns[turn]) < here)?;
        let to = self.turns[next];
        let is_even = || (ways.times).is_none_or(|times| times.box_is_like(cell, to, cell));
        (ways.walls.box_is_floor(cell, to) && (self.turns[next - 1] == cell || is_even()))
            .then_some(next..end)
    }

    /// The step to the neighbour with the steepest fall. Every settled cell but the end has a lower
    /// neighbour. But a diagonal step may not pass a wall, so a cell that has closed since the flood
    /// began can leave no step.
    fn steepest_step(&self, ways: Ways, cell: TilePos) -> Option<TilePos> {
        let here = self.flood.distance(cell).unwrap_or(0);
        let fall = |step: TilePos| {
            let distance = self.flood.distance(cell + step);
            distance.map_or(0, |distance| here.saturating_sub(distance))
        };
        // 7 to 5 is about the root of 2.
        let straight = SIDES.into_iter().map(|step| (7 * fall(step), step));
        let diagonals = SIDES.into_iter().map(|side| side + side.perp());
        let open = diagonals.filter(|&step| ways.walls.box_is_floor(cell, cell + step));
        let steps = open.map(|step| (5 * fall(step), step)).chain(straight);
        let (slope, step) = steps.max_by_key(|&(slope, _)| slope)?;
        (slope > 0).then_some(step)
    }

    /// Adds a turn to the present route, and drops each last one that a straight line beats.
    fn add_turn(&mut self, ways: Ways, first: usize, to: TilePos) {
        if self.turns.last() == Some(&to) {
            return;
        }
        while let [.., from, by] = self.turns[first..]
            && is_one_leg(ways, from, to)
            && (ways.times).is_none_or(|times| times.may_skip([from, by, to].map(Point::centre)))
        {
            self.turns.pop();
        }
        self.turns.push(to);
    }
}

fn is_one_leg(ways: Ways, from: TilePos, to: TilePos) -> bool {
    from.chebyshev_distance(to) <= CELL as u32 && ways.walls.box_is_floor(from, to)
}
