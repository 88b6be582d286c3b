//! What the tiles mean to the kinds that move alike.
//!
//! Each footing has its own walls and its own graph, so a flyer, a ghost or a giant needs no rule of
//! its own: it is a plain body on another map. A body that is wider than a tile is a small one, its
//! *core*, among walls that have been grown. For a width of `w` tiles, a *cell* is floor if a block
//! of `w` by `w` tiles is, and lies at the middle of that block. So where `w` is even, the cells are
//! half a tile off the tiles.

use crate::base::ColdSort;
use crate::grid::{
    Ground, Obstacles, Panes, Point, TILE, TerrainId, TerrainSet, Terrains, TilePos, Walls,
};
use crate::model::{KindParams, Mobility, TerrainTable};
use crate::nav::field::Costs;
use crate::nav::{Graph, TravelTimes, Ways};

/// A target up to this many tiles inside a wall counts as standing on the nearest floor.
pub const DEEPEST_HIDING: i32 = 8;
/// Changing one tile of a graph costs about as much as building this many of its nodes.
const NODES_PER_DOOR: usize = 100;
/// This many changes are quick on any map.
const FEW_DOORS: usize = 16;

/// Only [`Map::set`](super::Map::set) may change a tile, as it keeps all of this in step.
#[derive(Clone)]
pub struct Footing {
    pub mobility: Mobility,
    /// The cells that stop a body. A place among them comes from [`Self::to_cells`].
    pub walls: Walls,
    /// The graph of `walls`. Its places are among the cells too.
    pub graph: Graph,
    /// The same walls, for rays, boxes and windows.
    panes: Panes,
    /// The tiles that stop sight, and those that stop a touch. Unset, both are `walls`.
    layers: Option<[Layer; 2]>,
    /// The terrains that stop a body.
    pub stops: TerrainSet,
    /// The share of its pace that a body keeps on each terrain.
    pub speeds: [f32; TerrainId::COUNT],
    /// How long each cell takes to cross. Unset while no terrain can change a body's pace.
    times: Option<Box<TravelTimes>>,
}

/// The tiles of some terrains, as walls.
#[derive(Clone)]
struct Layer {
    terrains: TerrainSet,
    walls: Walls,
    panes: Panes,
}

impl Layer {
    fn obstacles(&self) -> Obstacles<'_> {
        let Self { walls, panes, .. } = self;
        Obstacles { walls, panes }
    }
}

impl Footing {
    /// `plain` is what stops a plain body. `graph` makes the graph of the cells.
    pub(super) fn new(
        mobility: Mobility,
        table: &TerrainTable,
        (plain, terrains): (&Walls, &Terrains),
        graph: impl FnOnce(&Walls) -> Graph,
    ) -> Self {
        let stops = mobility.uncrossed(terrains.those(Ground::stops_bodies));
        let walls = terrains.bitset(plain, stops).grown(mobility.width);
        let mut speeds = [1.0; TerrainId::COUNT];
        for (id, terrain) in table.iter() {
            if !mobility.crosses.contains(id) {
                speeds[id.index()] = terrain.speed;
            }
        }
        let mut footing = Self {
            mobility,
            graph: graph(&walls),
            panes: Panes::new(&walls),
            walls,
            layers: None,
            stops,
            speeds,
            times: None,
        };
        if mobility.width > 1 || !terrains.are_plain() {
            footing.layers = Some(footing.layers_of(plain, terrains));
        }
        footing.times = footing.times_of(terrains);
        footing
    }

    fn times_of(&self, terrains: &Terrains) -> Option<Box<TravelTimes>> {
        let has_speeds = !terrains.are_plain() && self.speeds != [1.0; TerrainId::COUNT];
        let speed = |cell| self.speed_in(terrains, cell);
        has_speeds.then(|| Box::new(TravelTimes::new(self.walls.size(), speed)))
    }

    /// The share of its pace that a body is sure to keep in a cell, unless the cell stops it. A cell
    /// that is half a tile off lies on four tiles, and takes the slowest.
    #[inline]
    fn speed_in(&self, terrains: &Terrains, cell: TilePos) -> Option<f32> {
        let speed = |tile| self.speeds[terrains.get(&self.walls, tile).index()];
        (!self.walls.is_wall(cell)).then(|| match self.mobility.shift() {
            0 => speed(cell),
            _ => [TilePos::X, TilePos::Y, TilePos::ONE]
                .into_iter()
                .fold(speed(cell), |slowest, offset| {
                    slowest.min(speed(cell + offset))
                }),
        })
    }

    fn layers_of(&self, plain: &Walls, terrains: &Terrains) -> [Layer; 2] {
        let is_solid = |ground| ground == Ground::Wall;
        [Ground::stops_sight, is_solid].map(|stops: fn(Ground) -> bool| {
            let set = self.mobility.uncrossed(terrains.those(stops));
            let walls = terrains.bitset(plain, set);
            Layer {
                terrains: set,
                panes: Panes::new(&walls),
                walls,
            }
        })
    }

    /// What each terrain costs a flood, for a kind that breaks these.
    pub fn costs(&self, breaks: &[Option<f32>; TerrainId::COUNT]) -> Costs {
        Costs::new(self.mobility.width, self.stops, &self.speeds, breaks)
    }

    /// This graph, changed to suit other walls, if that is quicker than building a new one.
    pub fn graph_for(&self, walls: &Walls, goals: &[Point]) -> Option<Graph> {
        if walls.size() != self.walls.size() || goals != self.graph.goals() {
            return None;
        }
        let most = FEW_DOORS + self.graph.node_count() / NODES_PER_DOOR;
        let mut doors: Vec<_> = walls.differences(&self.walls).take(most + 1).collect();
        if doors.len() > most {
            return None;
        }
        // Cells are opened before any are closed, so that the map always has some floor.
        doors.cold_sort_by_key(|&door| walls.is_wall(door));
        let (mut graph, mut changed) = (self.graph.clone(), self.walls.clone());
        for door in doors {
            graph.set_tile(&mut changed, door, walls.is_wall(door));
        }
        Some(graph)
    }

    /// Where a place of the map lies among the cells.
    #[inline]
    pub fn to_cells(&self, at: Point) -> Point {
        self.mobility.to_cells(at)
    }

    /// The cell that holds a place of the map.
    #[inline]
    pub fn cell(&self, at: Point) -> TilePos {
        self.to_cells(at).tile()
    }

    /// Where a place among the cells lies on the map.
    #[inline]
    #[expect(clippy::wrong_self_convention, reason = "the inverse of `to_cells`")]
    pub fn from_cells(&self, at: Point) -> Point {
        let shift = self.mobility.shift();
        Point::new(at.x + shift, at.y + shift)
    }

    /// Whether a body with a core of this radius is out of every wall, at a place of the map.
    pub fn fits(&self, at: Point, core: f32) -> bool {
        let at = self.to_cells(at);
        self.walls.contains(at.tile()) && self.walls.fits(at, core as i32)
    }

    /// The nearest place of the map where such a body fits. Some cell must be floor.
    pub fn settle(&self, at: Point, core: f32) -> Point {
        self.from_cells(self.walls.settle(self.to_cells(at), core as i32))
    }

    /// The nearest place of the map whose cell is floor, if there is one within so many tiles.
    pub fn nearest_floor(&self, at: Point, tiles: i32) -> Option<Point> {
        let floor = self.walls.nearest_floor(self.to_cells(at), tiles);
        floor.map(|floor| self.from_cells(floor))
    }

    /// Where a body goes that is sent to a place of the map. A wide one cannot bring its centre near
    /// a wall, so it goes to where it covers the place's tile, if it fits there at all.
    pub fn goal_for(&self, place: Point) -> Point {
        if self.mobility.width == 1 || !self.walls.is_wall(self.cell(place)) {
            return place;
        }
        let open = (self.cells_of(place.tile())).filter(|&cell| !self.walls.is_wall(cell));
        let centres = open.map(|cell| self.from_cells(Point::centre(cell)));
        let nearest = centres.min_by_key(|&centre| centre.distance_squared(place).to_bits());
        nearest.unwrap_or(place)
    }

    /// Whether a body can walk from one place of the map to another. It takes no search.
    pub fn connects(&self, from: Point, to: Point) -> bool {
        (self.graph).connected(&self.walls, self.cell(from), self.cell(to))
    }

    /// Whether a kind of this footing can attack its way through any terrain that stops it.
    pub fn can_be_broken_by(&self, kind: &KindParams) -> bool {
        let mut tolls = (0..).map(TerrainId).zip(&kind.breaks);
        kind.reach > 0.0 && tolls.any(|(id, toll)| toll.is_some() && self.stops.contains(id))
    }

    /// What its routes are found from.
    #[inline]
    pub fn ways(&self) -> Ways<'_> {
        let (walls, graph, times) = (&self.walls, &self.graph, self.times());
        Ways {
            walls,
            graph,
            times,
        }
    }

    /// How long each cell takes, while any is slower or quicker than floor.
    #[inline]
    pub fn times(&self) -> Option<&TravelTimes> {
        self.times.as_deref().filter(|times| !times.are_all_floor())
    }

    /// Whether nothing that stops a body lies between two places of the map.
    #[inline]
    pub fn way_is_clear(&self, from: Point, to: Point) -> bool {
        (self.walls).ray_is_clear(self.to_cells(from), self.to_cells(to))
    }

    /// Whether a blow from a place of the map can land on the nearest edge of a tile.
    pub fn faces(&self, from: Point, tile: TilePos) -> bool {
        let (solid, side) = (self.solid(), (from.tile() - tile).signum());
        // The corner of a tile is out of reach between two walls that meet there.
        let is_hidden = side.x != 0
            && side.y != 0
            && solid.is_wall(tile + side.with_x(0))
            && solid.is_wall(tile + side.with_y(0));
        !is_hidden && solid.ray_is_clear(from, from.nearest_in(tile, -TILE / 128))
    }

    /// The tiles that stop sight, smell and alerts: what is like wall or cover, and is not crossed.
    pub fn opaque(&self) -> &Walls {
        self.sight_obstacles().walls
    }

    /// The tiles that stop a noise, a touch or a shot: what is like wall, and is not crossed.
    pub fn solid(&self) -> &Walls {
        self.touch_obstacles().walls
    }

    /// Whether what stops a body may not be what stops its sight.
    pub fn has_layers(&self) -> bool {
        self.layers.is_some()
    }

    /// [`Self::walls`], for the kernels.
    pub fn obstacles(&self) -> Obstacles<'_> {
        Obstacles {
            walls: &self.walls,
            panes: &self.panes,
        }
    }

    /// [`Self::opaque`], for the kernels.
    pub fn sight_obstacles(&self) -> Obstacles<'_> {
        (self.layers.as_ref()).map_or(self.obstacles(), |[opaque, _]| opaque.obstacles())
    }

    /// [`Self::solid`], for the kernels.
    pub fn touch_obstacles(&self) -> Obstacles<'_> {
        (self.layers.as_ref()).map_or(self.obstacles(), |[_, solid]| solid.obstacles())
    }

    /// The cells that this tile is a part of.
    pub fn cells_of(&self, tile: TilePos) -> impl Iterator<Item = TilePos> + use<> {
        let (width, size) = (self.mobility.width, self.walls.size());
        let first = tile - width / 2;
        (0..width * width)
            .map(move |index| first + TilePos::new(index % width, index / width))
            .filter(move |cell| cell.cmpge(TilePos::ZERO).all() && cell.cmplt(size).all())
    }

    /// The tiles that a cell is made of. They may lie off the map.
    pub fn tiles_of(&self, cell: TilePos) -> impl Iterator<Item = TilePos> + use<> {
        let width = self.mobility.width;
        let first = cell - (width - 1) / 2;
        (0..width * width).map(move |at| first + TilePos::new(at % width, at / width))
    }

    /// Whether a cell stops a body, given the terrain of each tile of the map.
    pub(super) fn is_closed(&self, cell: TilePos, terrain: impl Fn(TilePos) -> TerrainId) -> bool {
        let mut tiles = self.tiles_of(cell);
        tiles.any(|tile| !self.walls.contains(tile) || self.stops.contains(terrain(tile)))
    }

    pub(super) fn set_cell(&mut self, cell: TilePos, closed: bool) {
        self.graph.set_tile(&mut self.walls, cell, closed);
        self.panes.update(&self.walls, cell);
    }

    /// Updates the travel times of a changed tile's cells. `terrains` and the walls must have the change.
    pub(super) fn set_times(&mut self, terrains: &Terrains, tile: TilePos) {
        if let Some(mut times) = self.times.take().or_else(|| self.times_of(terrains)) {
            (self.cells_of(tile)).for_each(|cell| times.set(cell, self.speed_in(terrains, cell)));
            self.times = Some(times);
        }
    }

    /// Follows a change of one tile in what stops sight and touch. `terrains` has the change.
    pub(super) fn set_in_layers(&mut self, terrains: &Terrains, tile: TilePos, to: TerrainId) {
        if self.layers.is_none() && !terrains.are_plain() {
            self.layers = Some(self.layers_of(&self.walls, terrains));
        }
        for layer in self.layers.iter_mut().flatten() {
            layer.walls.set(tile, layer.terrains.contains(to));
            layer.panes.update(&layer.walls, tile);
        }
    }
}
