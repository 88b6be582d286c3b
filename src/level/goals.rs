//! Places patrol goals from the walls alone, along the middles of rooms and corridors.

use super::tile_set::TileSet;
use crate::base::ColdSort;
use crate::grid::{Point, TilePos, Walls};

/// No goal is placed within this many steps of another, except an area's second.
const SPACING: usize = 8;
/// The side of the square that so many steps can reach.
const WINDOW: usize = 2 * SPACING + 1;
/// Tiles this far from every wall are all equally good.
const OPEN_FLOOR: usize = 8;
/// With this clearance, all the tiles that are not [`apart`] from a goal are floor.
const ROOMY: usize = 3;
/// From this distance, squared, an area's second goal keeps off the walls rather than go further.
const FAR_ENOUGH_SQUARED: i32 = 5 * 5;

const STRAIGHT: [TilePos; 4] = [TilePos::X, TilePos::Y, TilePos::NEG_X, TilePos::NEG_Y];

/// At least one goal in each connected area, and two where there is room for a patrol.
pub fn place(walls: &Walls) -> Vec<Point> {
    let clearance = Clearance::of(walls);
    let (mut goals, maybe_lone) = along_middles(walls, &clearance);
    pair_lone_goals(&mut goals, &maybe_lone, &clearance, &mut Walk::new(walls));
    goals.cold_sort_by_key(|goal| (goal.y, goal.x));
    goals.into_iter().map(Point::centre).collect()
}

/// Takes the most open places first. Every area has a most open tile, and so gets a goal.
/// Also gives the indices of the goals that may have no other in their area to patrol to.
fn along_middles(walls: &Walls, clearance: &Clearance) -> (Vec<TilePos>, Vec<usize>) {
    let (mut covered, mut is_goal) = (TileSet::new(walls), TileSet::new(walls));
    let (mut goals, mut maybe_lone) = (Vec::new(), Vec::new());
    for wanted in (1..=OPEN_FLOOR).rev() {
        clearance
            .peaks(wanted)
            .for_each_not_in(&mut covered, |tile, covered| {
                // The goal that it meets is a partner, unless that is just across a wall.
                let meets_another = cover(clearance.floor(), tile, covered);
                if !meets_another || wanted < ROOMY && !is_apart_from_all(tile, &is_goal) {
                    maybe_lone.push(goals.len());
                }
                goals.push(tile);
                is_goal.set(tile, true);
            });
    }
    (goals, maybe_lone)
}

/// Whether a tile is [`apart`] from each of a set.
fn is_apart_from_all(tile: TilePos, others: &TileSet) -> bool {
    let mut near = (-2..).zip([0b00100, 0b01110, 0b11111, 0b01110, 0b00100]);
    near.all(|(y, row)| others.run_from(tile + TilePos::new(-2, y)) & row == 0)
}

/// Adds the tiles within [`SPACING`] steps of a goal to `covered`, and says whether any was there
/// already. These are the steps of a [`Walk`], taken a row of tiles at a time.
fn cover(floor: &TileSet, goal: TilePos, covered: &mut TileSet) -> bool {
    // The window has an empty row above it and below it.
    let row_start = |row: usize| goal - SPACING as i32 + TilePos::Y * (row as i32 - 1);
    let open: [u32; WINDOW + 2] = std::array::from_fn(|row| floor.run_from(row_start(row)));
    let mut reached = [0_u32; WINDOW + 2];
    reached[SPACING + 1] = 1 << SPACING;
    for step in 0..SPACING {
        let before = reached;
        let diagonals = if step % 2 == 1 { u32::MAX } else { 0 };
        for row in 1..WINDOW + 1 {
            let from_row = |other: usize| {
                let flanked = before[other] & open[row];
                before[other] | (flanked << 1 | flanked >> 1) & open[other] & diagonals
            };
            let along = before[row] | before[row] << 1 | before[row] >> 1;
            reached[row] = (along | from_row(row - 1) | from_row(row + 1)) & open[row];
        }
    }
    let mut met = 0;
    for (row, run) in reached.into_iter().enumerate() {
        met |= covered.run_from(row_start(row)) & run;
        covered.insert_run(row_start(row), run);
    }
    met != 0
}

/// Gives a second goal to each area that has only one, if there is room.
fn pair_lone_goals(
    goals: &mut Vec<TilePos>,
    maybe_lone: &[usize],
    clearance: &Clearance,
    walk: &mut Walk,
) {
    let mut is_goal = TileSet::new(walk.walls);
    for &goal in goals.iter() {
        is_goal.set(goal, true);
    }
    for &index in maybe_lone {
        let goal = goals[index];
        let partners = |tile| is_goal.contains(tile) && apart(tile, goal);
        // No floor is far from a goal, so this walk is short on any map.
        if walk.finds(goal, partners) {
            continue;
        }
        let area = walk.reached.iter().copied();
        let with_partner = |first: TilePos| {
            let merit = |tile: &TilePos| {
                let squared = tile.distance_squared(first);
                (
                    squared.min(FAR_ENOUGH_SQUARED),
                    clearance.at(*tile),
                    squared,
                )
            };
            let partners = area.clone().filter(|&tile| apart(tile, first));
            Some((first, partners.max_by_key(merit)?))
        };
        // The goal comes first. In a closet it is too near to everything, and two ends may do.
        if let Some((first, second)) = area.clone().find_map(with_partner) {
            goals[index] = first;
            goals.push(second);
            is_goal.set(second, true);
        }
    }
}

/// Whether a patrol fits between two goals, given that monsters arrive within one tile.
fn apart(a: TilePos, b: TilePos) -> bool {
    a.distance_squared(b) > 2 * 2
}

/// Each tile's distance to the nearest wall in king's moves, up to [`OPEN_FLOOR`].
struct Clearance {
    /// The tiles at a distance of at least 1, at least 2, and so on.
    layers: Vec<TileSet>,
}

impl Clearance {
    fn of(walls: &Walls) -> Self {
        let mut layers = vec![TileSet::floor(walls)];
        for outer in 0..OPEN_FLOOR - 1 {
            layers.push(layers[outer].eroded());
        }
        Self { layers }
    }

    fn floor(&self) -> &TileSet {
        &self.layers[0]
    }

    fn at(&self, tile: TilePos) -> usize {
        self.layers.partition_point(|layer| layer.contains(tile))
    }

    /// The tiles at this distance that have no neighbour at a greater one.
    fn peaks(&self, distance: usize) -> TileSet {
        let layer = &self.layers[distance - 1];
        match self.layers.get(distance) {
            Some(inner) => layer.away_from(inner),
            None => layer.clone(),
        }
    }
}

/// A breadth-first walk whose cost is that of the tiles it reaches.
struct Walk<'a> {
    walls: &'a Walls,
    seen: TileSet,
    reached: Vec<TilePos>,
}

impl<'a> Walk<'a> {
    fn new(walls: &'a Walls) -> Self {
        Self {
            walls,
            seen: TileSet::new(walls),
            reached: Vec::new(),
        }
    }

    /// Walks from `start` until it meets another, `wanted` tile, and says whether it did.
    fn finds(&mut self, start: TilePos, wanted: impl Fn(TilePos) -> bool) -> bool {
        for tile in self.reached.drain(..) {
            self.seen.set(tile, false);
        }
        self.enter(start);
        let mut ring = 0..1;
        for step in 0_u32.. {
            for index in ring.clone() {
                // Diagonals on every other step make the front an octagon, close to a circle.
                self.step_from(self.reached[index], step % 2 == 1);
            }
            ring = ring.end..self.reached.len();
            if ring.is_empty() {
                break;
            }
            if self.reached[ring.clone()].iter().any(|&tile| wanted(tile)) {
                return true;
            }
        }
        false
    }

    fn step_from(&mut self, tile: TilePos, diagonals: bool) {
        let is_open = |side: usize| !self.walls.is_wall(tile + STRAIGHT[side]);
        let open = [is_open(0), is_open(1), is_open(2), is_open(3)];
        for side in (0..4).filter(|&side| open[side]) {
            self.enter(tile + STRAIGHT[side]);
            let next = (side + 1) % 4;
            let corner = tile + STRAIGHT[side] + STRAIGHT[next];
            if diagonals && open[next] && !self.walls.is_wall(corner) {
                self.enter(corner);
            }
        }
    }

    #[inline]
    fn enter(&mut self, tile: TilePos) {
        if !self.seen.contains(tile) {
            self.seen.set(tile, true);
            self.reached.push(tile);
        }
    }
}
