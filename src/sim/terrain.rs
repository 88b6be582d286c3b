//! The tiles, and all that is derived from them.

use crate::grid::tiles::{Layers, ground, set_in_layers};
use crate::grid::{FloorBoxes, Ground, Obstacles, Point, TilePos, Tiles, Walls};
use crate::nav::Graph;

/// Changing one tile of a graph costs about as much as building this many of its nodes.
const NODES_PER_DOOR: usize = 100;
/// This many changes are quick on any map.
const FEW_DOORS: usize = 16;

/// Only [`Terrain::set`] may change a tile, as it keeps the rest in step.
#[derive(Clone)]
pub struct Terrain {
    /// What stops a body: wall or water.
    pub walls: Walls,
    layers: Option<Layers>,
    pub graph: Graph,
    /// The boxes with nothing in them that stops a body.
    floor_boxes: FloorBoxes,
    /// The same for each layer, once there are any: the opaque one, and then the solid one.
    layer_boxes: Option<[FloorBoxes; 2]>,
    /// Whether a tile may have changed. If none has, routes need no checking.
    pub has_doors: bool,
}

impl Terrain {
    pub fn new(Tiles { walls, layers }: Tiles, graph: Graph) -> Self {
        Self {
            floor_boxes: FloorBoxes::new(&walls),
            layer_boxes: layers.as_ref().map(boxes_of),
            walls,
            layers,
            graph,
            has_doors: false,
        }
    }

    /// This graph, changed to suit other walls, if that is quicker than building a new one.
    pub fn graph_for(&self, walls: &Walls, goals: &[Point]) -> Option<Graph> {
        let size = |walls: &Walls| (walls.width(), walls.height());
        if size(walls) != size(&self.walls) || goals != self.graph.goals() {
            return None;
        }
        let most = FEW_DOORS + self.graph.node_count() / NODES_PER_DOOR;
        let mut doors: Vec<_> = walls.differences(&self.walls).take(most + 1).collect();
        if doors.len() > most {
            return None;
        }
        // Those that open go first, so that there is always floor.
        doors.sort_by_key(|&door| walls.is_wall(door));
        let (mut graph, mut changed) = (self.graph.clone(), self.walls.clone());
        for door in doors {
            graph.set_tile(&mut changed, door, walls.is_wall(door));
        }
        Some(graph)
    }

    /// What stops sight, smell and alerts: wall or cover.
    pub fn opaque(&self) -> &Walls {
        (self.layers.as_ref()).map_or(&self.walls, |layers| &layers.opaque)
    }

    /// What stops a noise, a touch or a shot: wall alone.
    pub fn solid(&self) -> &Walls {
        (self.layers.as_ref()).map_or(&self.walls, |layers| &layers.solid)
    }

    /// Whether it has ever had water or cover.
    pub fn has_layers(&self) -> bool {
        self.layers.is_some()
    }

    /// [`Self::walls`], for the kernels.
    pub fn obstacles(&self) -> Obstacles<'_> {
        Obstacles {
            walls: &self.walls,
            boxes: &self.floor_boxes,
        }
    }

    /// [`Self::opaque`], for the kernels.
    pub fn sight_obstacles(&self) -> Obstacles<'_> {
        Obstacles {
            walls: self.opaque(),
            boxes: (self.layer_boxes.as_ref()).map_or(&self.floor_boxes, |[opaque, _]| opaque),
        }
    }

    /// [`Self::solid`], for the kernels.
    pub fn touch_obstacles(&self) -> Obstacles<'_> {
        Obstacles {
            walls: self.solid(),
            boxes: (self.layer_boxes.as_ref()).map_or(&self.floor_boxes, |[_, solid]| solid),
        }
    }

    pub fn get(&self, tile: TilePos) -> Ground {
        ground(&self.walls, self.layers.as_ref(), tile)
    }

    /// The tile must be on the map.
    pub fn set(&mut self, tile: TilePos, ground: Ground) {
        set_in_layers(&mut self.layers, &self.walls, tile, ground);
        if let Some(layers) = &self.layers {
            let [opaque, solid] = self.layer_boxes.get_or_insert_with(|| boxes_of(layers));
            opaque.update(&layers.opaque, tile);
            solid.update(&layers.solid, tile);
        }
        let closed = ground.stops_bodies();
        if self.walls.is_wall(tile) != closed {
            self.has_doors = true;
            self.graph.set_tile(&mut self.walls, tile, closed);
            self.floor_boxes.update(&self.walls, tile);
        }
    }
}

fn boxes_of(Layers { opaque, solid }: &Layers) -> [FloorBoxes; 2] {
    [opaque, solid].map(FloorBoxes::new)
}
