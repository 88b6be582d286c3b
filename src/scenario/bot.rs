//! Bot players, which run from waypoint to random waypoint and never wait for the planner.

use serde::{Deserialize, Serialize};

use crate::base::Random;
use crate::grid::{Point, TILE, TilePos, Walls};
use crate::nav::{Graph, Search};

/// Units a tick, at 4.5 tiles a second.
const STRIDE: f32 = 4.5 * TILE as f32 / 60.0;
/// How far away a goal may be, in tiles.
const RANGE: f32 = 64.0;
/// The turns that a bot remembers. When they run out it searches again, so it needs no heap.
const TURNS: usize = 16;
/// How long a bot with nowhere to go waits before it looks again, in ticks.
const REST: u8 = 30;

/// The memory that bots search in. Nothing in it outlasts a search.
#[derive(Clone, Debug, Default)]
pub struct Scratch {
    search: Search,
    route: Vec<TilePos>,
}

/// What a bot finds its way with.
pub struct Surroundings<'a> {
    pub walls: &'a Walls,
    pub graph: &'a Graph,
    pub scratch: &'a mut Scratch,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bot {
    pub at: Point,
    goal: Point,
    /// The next turn is the last of the first `turns_left`.
    turns: [Point; TURNS],
    turns_left: u8,
    rest: u8,
}

impl Bot {
    pub fn new(at: Point) -> Self {
        Self {
            at,
            goal: at,
            turns: [at; TURNS],
            turns_left: 0,
            rest: 0,
        }
    }

    /// Chooses a new bot's first goal. It may then [need a route](Self::needs_route).
    pub fn start(&mut self, around: &mut Surroundings, random: &mut Random) {
        self.choose_goal(around, random);
        self.rest = self.rest.saturating_sub(1);
    }

    /// Whether one read from a snapshot is safe to run.
    pub fn is_sound(&self) -> bool {
        [self.at, self.goal]
            .into_iter()
            .chain(self.turns)
            .all(Point::is_place)
    }

    /// Runs for one tick.
    pub fn run(&mut self, around: &mut Surroundings, random: &mut Random) {
        let mut stride = STRIDE;
        while let Some(turn) = self.next_turn(around, random) {
            let distance = self.at.distance(turn);
            let step = self.at.offset_to(turn) * (stride / distance);
            let next = if distance <= stride {
                turn
            } else {
                Point::new(self.at.x + step.x as i32, self.at.y + step.y as i32)
            };
            if next.tile() != self.at.tile() && around.walls.is_wall(next.tile()) {
                // A door has shut across the way.
                self.turns_left = 0;
                return;
            }
            self.at = next;
            if distance > stride {
                return;
            }
            stride -= distance;
            self.turns_left -= 1;
        }
    }

    /// Where it is heading. It finds a route first if it has none.
    fn next_turn(&mut self, around: &mut Surroundings, random: &mut Random) -> Option<Point> {
        if self.needs_route() && self.choose_goal(around, random) {
            self.find_route(around);
        }
        self.rest = self.rest.saturating_sub(1);
        self.turns
            .get(usize::from(self.turns_left).checked_sub(1)?)
            .copied()
    }

    /// Makes sure of a goal that it can reach, or else finds it something else to do. Says whether
    /// it has a goal.
    fn choose_goal(&mut self, around: &mut Surroundings, random: &mut Random) -> bool {
        let (walls, graph, here) = (around.walls, around.graph, self.at.tile());
        if walls.is_wall(here) {
            self.leave_door(walls);
        } else if self.goal.tile() == here || !graph.connected(walls, here, self.goal.tile()) {
            match graph.random_goal(walls, self.at, RANGE, random, &mut around.scratch.search) {
                Some(goal) => self.goal = goal,
                None => self.rest = REST,
            }
        }
        self.needs_route()
    }

    pub fn needs_route(&self) -> bool {
        self.turns_left == 0 && self.rest == 0
    }

    /// Finds the way to its goal.
    pub fn find_route(&mut self, around: &mut Surroundings) {
        let (Scratch { search, route }, here) = (&mut *around.scratch, self.at.tile());
        route.clear();
        // A route is clear for a body from the centre of its first tile.
        route.push(here);
        (around.graph).route(around.walls, here, self.goal.tile(), search, route);
        self.remember(route);
    }

    fn leave_door(&mut self, walls: &Walls) {
        let sides = [TilePos::X, TilePos::Y, TilePos::NEG_X, TilePos::NEG_Y]
            .map(|side| self.at.tile() + side);
        match sides.into_iter().find(|tile| !walls.is_wall(*tile)) {
            Some(floor) => self.remember(&[floor]),
            None => self.rest = REST,
        }
    }

    fn remember(&mut self, route: &[TilePos]) {
        let route = &route[..route.len().min(TURNS)];
        for (turn, tile) in self.turns.iter_mut().zip(route.iter().rev()) {
            *turn = Point::centre(*tile);
        }
        self.turns_left = route.len() as u8;
    }
}
