//! A plain flood fill, as an oracle for tests.

use std::collections::{HashMap, VecDeque};

use super::{TilePos, Walls};

/// The walking distance of each tile that can be reached from one of `starts`.
pub fn flood(walls: &Walls, starts: impl IntoIterator<Item = TilePos>) -> HashMap<TilePos, u32> {
    let mut queue: VecDeque<_> = starts.into_iter().map(|at| (at, 0)).collect();
    let mut distances = HashMap::new();
    while let Some((tile, steps)) = queue.pop_front() {
        if !walls.is_wall(tile) && !distances.contains_key(&tile) {
            distances.insert(tile, steps);
            let sides = [TilePos::X, TilePos::Y, TilePos::NEG_X, TilePos::NEG_Y];
            queue.extend(sides.map(|side| (tile + side, steps + 1)));
        }
    }
    distances
}
