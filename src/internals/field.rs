//! One whole flood of the swarm field, for its benchmark.

use crate::base::Handle;
use crate::grid::{TilePos, Walls};
use crate::nav::field::{Flood, STEP, Source};

/// A flood and its memory.
#[derive(Debug, Default)]
pub struct SwarmFlood(Flood);

impl SwarmFlood {
    /// Floods all the floor that is connected to these tiles, and says how much that is.
    pub fn run(&mut self, walls: &Walls, from: &[TilePos]) -> u32 {
        let player = Handle::new(0, 0);
        let sources: Vec<_> = from.iter().map(|&tile| Source { player, tile }).collect();
        self.0.start(walls, &sources, u32::MAX);
        self.0.run(walls, u32::MAX)
    }

    /// The walk from a tile of the map to the nearest of them, in tiles.
    pub fn distance(&self, tile: TilePos) -> Option<f32> {
        self.0
            .distance(tile)
            .map(|steps| steps as f32 / STEP as f32)
    }
}
