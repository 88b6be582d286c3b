//! The walls, and all that is derived from them.

use crate::grid::{FloorBoxes, Obstacles, Tile, Walls};
use crate::nav::Graph;

/// Only [`Terrain::set_wall`] may change the walls, as it keeps the rest in step.
#[derive(Clone)]
pub struct Terrain {
    pub walls: Walls,
    pub graph: Graph,
    floor_boxes: FloorBoxes,
    /// Whether a tile may have changed. If none has, routes need no checking.
    pub has_doors: bool,
}

impl Terrain {
    pub fn new(walls: Walls, graph: Graph) -> Self {
        Self {
            floor_boxes: FloorBoxes::new(&walls),
            walls,
            graph,
            has_doors: false,
        }
    }

    /// What stops a ray.
    pub fn obstacles(&self) -> Obstacles<'_> {
        Obstacles {
            walls: &self.walls,
            boxes: &self.floor_boxes,
        }
    }

    /// Closes a tile of the map that is open, or opens one that is closed.
    pub fn set_wall(&mut self, tile: Tile, closed: bool) {
        self.has_doors = true;
        self.graph.set_tile(&mut self.walls, tile, closed);
        self.floor_boxes.update(&self.walls, tile);
    }
}
