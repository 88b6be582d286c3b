//! One whole flood of the swarm field, for its benchmark.

use crate::base::Handle;
use crate::grid::{Terrains, TilePos, Walls};
use crate::nav::field::{Costs, Flood, Going, STEP, Source, Survey};

/// A flood and its memory.
#[derive(Debug, Default)]
pub struct SwarmFlood(Flood);

impl SwarmFlood {
    /// Floods all the floor that is connected to these tiles, and says how much that is.
    pub fn run(&mut self, walls: &Walls, from: &[TilePos]) -> u32 {
        let going = Going {
            cells: walls,
            plain: walls,
            terrains: &Terrains::default(),
            costs: &Costs::default(),
        };
        let (who, mut survey) = (Handle::new(0, 0), Survey::default());
        (survey.players).extend(from.iter().map(|&cell| Source { who, cell }));
        self.0.start(&going, &survey, u32::MAX);
        self.0.run(&going, u32::MAX)
    }

    /// The walk from a tile of the map to the nearest of them, in tiles.
    pub fn distance(&self, tile: TilePos) -> Option<f32> {
        self.0
            .distance(tile)
            .map(|steps| steps as f32 / STEP as f32)
    }
}
