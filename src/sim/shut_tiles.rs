//! Where a body goes when a game shuts the tile that it stands on.
//!
//! The nearest floor may lie beyond a wall. So the world remembers the tiles that it shut most recently,
//! and a body that is walled in comes out through those tiles, by the way that was shut last.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet, VecDeque};

use serde::{Deserialize, Serialize};

use super::{Footing, Map};
use crate::grid::{Point, TerrainId, TilePos};
use crate::nav::field::SIDES;

/// How many shut tiles are remembered.
const REMEMBERED: usize = 1_024;

/// The tiles that were shut last, newest first, each with the terrain that it had.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ShutTiles(VecDeque<([i32; 2], u8)>);

/// Scratch memory for finding a way out.
#[derive(Default)]
pub struct ExitSearch {
    /// For each remembered tile, how many tiles have been shut since.
    ages: HashMap<TilePos, usize>,
    /// The cells to visit, each as the age of the way to the cell, the steps of that way, and the cell.
    open: BinaryHeap<Reverse<(usize, u32, [i32; 2])>>,
    seen: HashSet<TilePos>,
}

impl ShutTiles {
    pub fn note(&mut self, tile: TilePos, from: TerrainId) {
        self.0.truncate(REMEMBERED - 1);
        self.0.push_front((tile.into(), from.0));
    }

    pub fn is_sound(&self) -> bool {
        let is_terrain = |&(_, id): &(_, u8)| usize::from(id) < TerrainId::COUNT;
        self.0.len() <= REMEMBERED && self.0.iter().all(is_terrain)
    }

    /// Where a body that no longer fits comes out.
    pub fn way_out(
        &self,
        map: &Map,
        footing: &Footing,
        (at, core): (Point, f32),
        search: &mut ExitSearch,
    ) -> Point {
        let (nearest, cell) = (footing.settle(at, core), footing.cell(at));
        if footing.cell(nearest).manhattan_distance(cell) <= 1 {
            return nearest;
        }
        let exit = self.last_exit(map, footing, cell, search);
        exit.map_or(nearest, |cell| footing.from_cells(Point::centre(cell)))
    }

    /// The floor cell that was most recently joined to `start`. The fewest steps break a tie.
    fn last_exit(
        &self,
        map: &Map,
        footing: &Footing,
        start: TilePos,
        search: &mut ExitSearch,
    ) -> Option<TilePos> {
        let ExitSearch { ages, open, seen } = search;
        ages.clear();
        ages.reserve(REMEMBERED);
        for (age, &(tile, from)) in self.0.iter().enumerate() {
            if !footing.stops.contains(TerrainId(from)) {
                ages.entry(TilePos::from(tile)).or_insert(age);
            }
        }
        // How many tiles have been shut since a cell was open, if that is remembered.
        let age_of = |cell| {
            let is_shut = |&tile: &TilePos| {
                !footing.walls.contains(tile) || footing.stops.contains(map.terrain(tile))
            };
            (footing.tiles_of(cell).filter(is_shut))
                .try_fold(0, |oldest, tile| Some(oldest.max(*ages.get(&tile)?)))
        };
        open.clear();
        open.push(Reverse((0, 0, start.to_array())));
        seen.clear();
        seen.insert(start);
        while let Some(Reverse((age, steps, cell))) = open.pop() {
            let cell = TilePos::from(cell);
            if !footing.walls.is_wall(cell) {
                return Some(cell);
            }
            for next in SIDES.map(|side| cell + side) {
                if let Some(own) = age_of(next).filter(|_| seen.insert(next)) {
                    open.push(Reverse((age.max(own), steps + 1, next.to_array())));
                }
            }
        }
        None
    }
}
