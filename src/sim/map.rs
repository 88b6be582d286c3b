//! The tiles, and all that is derived from them.

use super::{Footing, ShutTiles};
use crate::grid::{Ground, Point, TerrainId, Terrains, TilePos, Tiles, Walls};
use crate::model::{Mobility, TerrainTable};
use crate::nav::Graph;
use crate::nav::field::{Costs, Going};

/// Only [`Map::set`] may change a tile, as it keeps the rest in step.
#[derive(Clone)]
pub struct Map {
    pub table: TerrainTable,
    pub terrains: Terrains,
    /// One for each of [`KindTable::mobilities`](crate::model::KindTable::mobilities). The first is
    /// the plain one: a small body that crosses nothing.
    pub footings: Vec<Footing>,
    /// Whether a cell may have changed. If none has, routes need no checking.
    pub has_doors: bool,
    pub shut_tiles: ShutTiles,
}

impl Map {
    /// `graph` makes a footing's graph from its cells, and from the goals as places among those.
    pub fn new(
        Tiles { walls, terrains }: Tiles,
        table: TerrainTable,
        mobilities: &[Mobility],
        goals: &[Point],
        graph: impl Fn(Mobility, &Walls, Vec<Point>) -> Graph,
    ) -> Self {
        let footing = |&mobility: &Mobility| {
            Footing::new(mobility, &table, (&walls, &terrains), |cells| {
                graph(mobility, cells, among_cells(mobility, goals))
            })
        };
        Self {
            footings: mobilities.iter().map(footing).collect(),
            table,
            terrains,
            has_doors: false,
            shut_tiles: ShutTiles::default(),
        }
    }

    /// A footing for the tiles as they are now. `graph` is as for [`Self::new`].
    pub fn new_footing(
        &self,
        mobility: Mobility,
        graph: impl FnOnce(&Walls, Vec<Point>) -> Graph,
    ) -> Footing {
        let plain = self.plain();
        Footing::new(
            mobility,
            &self.table,
            (&plain.walls, &self.terrains),
            |cells| graph(cells, among_cells(mobility, plain.graph.goals())),
        )
    }

    /// The footing of a small body that crosses nothing, which players and noises have too.
    #[inline]
    pub fn plain(&self) -> &Footing {
        &self.footings[0]
    }

    /// Everything off the map is wall.
    #[inline]
    pub fn terrain(&self, tile: TilePos) -> TerrainId {
        self.terrains.get(&self.plain().walls, tile)
    }

    /// What a tile's terrain is like.
    pub fn get(&self, tile: TilePos) -> Ground {
        self.terrains.like(self.terrain(tile))
    }

    /// The share of its pace that a body of this footing keeps at a place of the map.
    #[inline]
    pub fn speed(&self, footing: &Footing, at: Point) -> f32 {
        footing.speeds[self.terrain(at.tile()).index()]
    }

    /// Whether any tile may be quicker or slower than floor.
    #[inline]
    pub fn has_speeds(&self) -> bool {
        !self.terrains.are_plain() && self.table.has_speeds()
    }

    /// What a flood among a footing's cells goes over.
    pub fn going<'a>(&'a self, footing: &'a Footing, costs: &'a Costs) -> Going<'a> {
        Going {
            cells: &footing.walls,
            plain: &self.plain().walls,
            terrains: &self.terrains,
            costs,
        }
    }

    /// The cells of a footing that would open or close if this tile changed.
    pub fn changes<'a>(
        &'a self,
        footing: &'a Footing,
        (tile, to): (TilePos, TerrainId),
    ) -> impl Iterator<Item = TilePos> + 'a {
        let terrain = move |at| if at == tile { to } else { self.terrain(at) };
        (footing.cells_of(tile))
            .filter(move |&cell| footing.is_closed(cell, terrain) != footing.walls.is_wall(cell))
    }

    /// The tile must be on the map.
    pub(super) fn set(&mut self, tile: TilePos, to: TerrainId) {
        self.terrains.set(&self.footings[0].walls, tile, to);
        for index in 0..self.footings.len() {
            let mut cells = [tile; Mobility::WIDEST * Mobility::WIDEST];
            let changes = self.changes(&self.footings[index], (tile, to));
            let count = changes.zip(&mut cells).map(|(cell, at)| *at = cell).count();
            let footing = &mut self.footings[index];
            footing.set_in_layers(&self.terrains, tile, to);
            for &cell in &cells[..count] {
                footing.set_cell(cell, footing.stops.contains(to));
            }
            footing.set_times(&self.terrains, tile);
            self.has_doors |= count > 0;
        }
    }
}

/// The goals as places among a footing's cells. Where the cells are shifted by half a tile, a goal at the
/// map's top or left edge would lie off them, so it is clamped.
fn among_cells(mobility: Mobility, goals: &[Point]) -> Vec<Point> {
    let places = goals.iter().map(|&goal| mobility.to_cells(goal));
    places
        .map(|at| Point::new(at.x.max(0), at.y.max(0)))
        .collect()
}
