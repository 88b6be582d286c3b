//! The patrol goals, indexed by cell, and the choice of a random one.

use std::ops::Range;

use super::nodes::{NONE, Nodes, Slot};
use super::placement::cell_counts;
use super::{CELL, Graph, Search, key};
use crate::base::{ColdSort, Random};
use crate::grid::{Point, TILE, TilePos, Walls};

#[derive(Clone, Copy, Debug)]
struct Goal {
    point: Point,
    /// [`NONE`] while its tile is wall.
    slot: Slot,
}

#[derive(Clone, Debug)]
pub struct Goals {
    given: Vec<Point>,
    /// Those on the map: by cell, then by tile, then as given.
    sorted: Vec<Goal>,
    /// Where each cell's goals start in `sorted`, and where the last cell's end.
    starts: Vec<u32>,
    cells: TilePos,
}

impl Goals {
    pub fn new(walls: &Walls, given: Vec<Point>) -> Self {
        let cells = cell_counts(walls);
        let on_map = given.iter().filter(|point| walls.contains(point.tile()));
        let cell_of = |point: &Point| (point.tile() / CELL).dot(TilePos::new(1, cells.x)) as usize;
        // A counting sort: each cell's end is moved back to its start.
        let (mut starts, mut count) = (vec![0; cells.element_product() as usize + 1], 0);
        on_map.clone().for_each(|point| starts[cell_of(point)] += 1);
        for start in &mut starts {
            count += *start;
            *start = count;
        }
        let mut sorted = vec![
            Goal {
                point: Point::default(),
                slot: NONE
            };
            count as usize
        ];
        for point in on_map.rev() {
            let start = &mut starts[cell_of(point)];
            *start -= 1;
            sorted[*start as usize].point = *point;
        }
        for cell in starts.windows(2) {
            sorted[cell[0] as usize..cell[1] as usize]
                .cold_sort_by_key(|goal| key(goal.point.tile()));
        }
        Self {
            given,
            sorted,
            starts,
            cells,
        }
    }

    pub fn given(&self) -> &[Point] {
        &self.given
    }

    /// The tiles of a cell's goals, wall or not.
    pub fn tiles_in(&self, cell: TilePos) -> impl Iterator<Item = TilePos> {
        let goals = &self.sorted[self.in_cells(cell.y, cell.x, cell.x)];
        goals.iter().map(|goal| goal.point.tile())
    }

    pub fn first_on(&self, tile: TilePos) -> Option<Point> {
        self.sorted[self.on_tile(tile)]
            .first()
            .map(|goal| goal.point)
    }

    /// Tells each goal its node in a new graph, and each node whether it has a goal.
    pub fn attach_all(&mut self, nodes: &mut Nodes) {
        for goal in &mut self.sorted {
            if let Some(slot) = nodes.at(goal.point.tile()) {
                (goal.slot, nodes[slot].has_goal) = (slot, true);
            }
        }
    }

    /// Tells the goals on a tile which node stands there. Returns whether there are any.
    pub fn attach(&mut self, tile: TilePos, slot: Slot) -> bool {
        let range = self.on_tile(tile);
        for goal in &mut self.sorted[range.clone()] {
            goal.slot = slot;
        }
        !range.is_empty()
    }

    fn on_tile(&self, tile: TilePos) -> Range<usize> {
        let cell = tile / CELL;
        let in_cell = self.in_cells(cell.y, cell.x, cell.x);
        let goals = &self.sorted[in_cell.clone()];
        let below = |limit| in_cell.start + goals.partition_point(|g| key(g.point.tile()) < limit);
        below(key(tile))..below(key(tile) + 1)
    }

    /// The goals in cells `first..=last` of a row of cells.
    #[inline]
    fn in_cells(&self, row: i32, first: i32, last: i32) -> Range<usize> {
        let start = |x: i32| self.starts[(row * self.cells.x + x) as usize] as usize;
        start(first)..start(last + 1)
    }

    /// Runs of `sorted` that hold every goal within `range` tiles of a tile, and some more.
    fn around(&self, tile: TilePos, range: i32) -> impl Iterator<Item = Range<usize>> + Clone {
        let min = (tile - range).max(TilePos::ZERO) / CELL;
        let max = ((tile + range) / CELL).min(self.cells - 1);
        // Whole rows of cells follow each other, and so make one run.
        let joined = if max.x - min.x + 1 == self.cells.x {
            max.y - min.y
        } else {
            0
        };
        let last = max.x + joined * self.cells.x;
        (min.y..=max.y - joined).map(move |row| self.in_cells(row, min.x, last))
    }
}

impl Graph {
    /// A goal that can be reached from `from`, is more than one tile from it, and is within
    /// `range_tiles` of it in a straight line (0: anywhere). Each such goal is equally likely.
    ///
    /// It draws from the cells in range until a goal suits. Once that has cost as much as listing
    /// all that suit would, it lists them, so neither a large map nor a small area makes it slow.
    pub fn random_goal(
        &self,
        walls: &Walls,
        from: Point,
        range_tiles: f32,
        random: &mut Random,
        search: &mut Search,
    ) -> Option<Point> {
        let near = self.node_near(walls, from.tile())?;
        let label = self.area_of(near);
        let area = self.areas.get(label);
        if area.goal_nodes == 0 {
            return None;
        }
        let anywhere = (walls.width() + walls.height()) as f32;
        let range = if range_tiles > 0.0 {
            range_tiles.min(anywhere)
        } else {
            anywhere
        };
        let squares = i64::from(TILE).pow(2) + 1..=((range * TILE as f32) as i64).pow(2);
        let suits = |index: &usize| {
            let Goal { point, slot } = self.goals.sorted[*index];
            let squared = i64::from(point.x - from.x).pow(2) + i64::from(point.y - from.y).pow(2);
            squares.contains(&squared) && slot != NONE && self.area_of(slot) == label
        };
        let runs = self.goals.around(from.tile(), range as i32 + 1);
        let candidates = runs.clone().map(|run| run.len() as u32).sum::<u32>();
        let draws = (0..candidates.min(area.nodes)).map(|_| random.below(candidates));
        let drawn = draws
            .filter_map(|draw| nth(runs.clone(), draw as usize))
            .find(suits);
        let index = drawn.or_else(|| {
            search.choices.clear();
            if candidates <= area.nodes {
                search
                    .choices
                    .extend(runs.flatten().filter(suits).map(|index| index as u32));
            } else {
                self.list_area_goals(near, search, suits);
            }
            let choice = random.below(search.choices.len() as u32);
            search
                .choices
                .get(choice as usize)
                .map(|&index| index as usize)
        })?;
        Some(self.goals.sorted[index].point)
    }

    /// Adds the goals of a node's area that suit to the search's choices. Edges are in the order
    /// of a scan, so the order of the choices does not depend on slots.
    fn list_area_goals(&self, seed: Slot, search: &mut Search, suits: impl Fn(&usize) -> bool) {
        let Search {
            seen,
            stack,
            choices,
            ..
        } = search;
        seen.clear(self.nodes.slot_count());
        seen.insert(seed);
        stack.push(seed);
        while let Some(slot) = stack.pop() {
            if self.nodes[slot].has_goal {
                let here = self.goals.on_tile(self.nodes[slot].tile());
                choices.extend(here.filter(&suits).map(|index| index as u32));
            }
            let ends = self.nodes.edges(slot).iter().map(|edge| edge.to);
            stack.extend(ends.filter(|&to| seen.insert(to)));
        }
    }
}

/// The index that stands at `position` when the runs are laid end to end.
#[inline]
fn nth(mut runs: impl Iterator<Item = Range<usize>>, mut position: usize) -> Option<usize> {
    runs.find_map(|run| {
        let found = (position < run.len()).then(|| run.start + position);
        position = position.wrapping_sub(run.len());
        found
    })
}
