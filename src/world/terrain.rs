//! Reading a world's map: its walls as they are now, its waypoints, and the graph for routes.

use glam::Vec2;

use super::World;
use crate::grid::{Point, TilePos};
use crate::nav::field::Runner;

impl World {
    /// The map's width and height, in tiles.
    pub fn map_size(&self) -> [usize; 2] {
        [
            self.walls().width() as usize,
            self.walls().height() as usize,
        ]
    }

    /// Whether a tile stops bodies now: whether it is wall, as everything off the map is, or water.
    #[inline]
    pub fn is_wall(&self, x: i32, y: i32) -> bool {
        self.walls().is_wall([x, y].into())
    }

    /// How many tiles a body can stand on now: floor and cover. There is always one.
    pub fn floor_tiles(&self) -> usize {
        self.walls().floor_tiles()
    }

    /// The floor tile nearest to this tile or, if it is off the map, to the nearest that is on it.
    /// The cost grows with the square of the distance.
    ///
    /// ```
    /// # use hordekeep::{Config, Level, World};
    /// let world = World::new(Level::from_text("###..")?, Config::default())?;
    /// assert_eq!(world.nearest_floor(-9, 0), [3, 0]);
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    pub fn nearest_floor(&self, x: i32, y: i32) -> [i32; 2] {
        let walls = self.walls();
        let size = TilePos::new(walls.width(), walls.height());
        let from = Point::centre(TilePos::new(x, y).clamp(TilePos::ZERO, size - 1));
        let floor = walls.nearest_floor(from, size.max_element());
        floor.unwrap_or(from).tile().into()
    }

    /// The unit vector along which the swarm field leads from a tile's centre, for drawing the
    /// field. `None` at the end of a way, in a wall, and wherever the field has not reached. Of several
    /// fields it reads that of the first swarming kind that has a living monster and a goal.
    ///
    /// ```
    /// # use hordekeep::{Config, Level, World};
    /// let mut config = Config::default();
    /// config.kinds[0].swarms = f32::INFINITY;
    /// let mut world = World::new(Level::from_text("........#")?, config)?;
    /// world.add_player([3.5, 0.5])?;
    /// world.step();
    /// let eastward = |x| world.swarm_heading(x, 0).map(|heading| heading.x > 0.0);
    /// assert_eq!([1, 3, 6, 8].map(eastward), [Some(true), None, Some(false), None]);
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    pub fn swarm_heading(&self, x: i32, y: i32) -> Option<Vec2> {
        let (group, tile) = (self.sim.swarms.first_in_use()?, TilePos::new(x, y));
        let walls = &self.sim.map.footings[group.footing].walls;
        let field = Some(&group.field).filter(|_| !walls.is_wall(tile))?;
        let runner = Runner {
            at: Point::centre(tile),
            radius: 0.0,
            aisle: 0.5,
        };
        let way = field.way(walls, tile, f32::INFINITY)?;
        let breach = way.breach(walls).filter(|_| group.breaks());
        let into_wall = breach.map(|cell| (cell - tile).as_vec2());
        into_wall.or_else(|| Some(way.leg(walls, runner)?.heading))
    }

    /// The places that monsters patrol between. One whose tile is shut is listed too.
    pub fn waypoints(&self) -> impl ExactSizeIterator<Item = Vec2> + '_ {
        self.graph().goals().iter().map(|goal| goal.to_vec2())
    }

    /// The [`waypoints`](Self::waypoints) unrounded, as [`exact_position`](Self::exact_position) is.
    pub fn exact_waypoints(&self) -> impl ExactSizeIterator<Item = [f64; 2]> + '_ {
        let goals = self.graph().goals().iter();
        goals.map(|goal| goal.to_dvec2().into())
    }

    /// How many nodes the graph that routes are found on has.
    pub fn graph_node_count(&self) -> usize {
        self.graph().node_count()
    }

    /// The tiles whose nodes are joined to this tile's, in no particular order, or `None` if it has
    /// no node. A node stands at its tile's centre. This is for drawing the graph: a later release
    /// may choose other nodes.
    ///
    /// ```
    /// # use hordekeep::{Config, Level, World};
    /// let level = Level::from_text("........")?.with_waypoints([[0.5, 0.5], [7.5, 0.5]])?;
    /// let world = World::new(level, Config::default())?;
    /// println!("{} nodes", world.graph_node_count());
    /// for at in world.waypoints() {
    ///     for end in world.graph_neighbours(at.x as i32, at.y as i32).unwrap_or_default() {
    ///         println!("draw an edge from {at} to the tile {end:?}");
    ///     }
    /// }
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    pub fn graph_neighbours(&self, x: i32, y: i32) -> Option<Vec<[i32; 2]>> {
        let (walls, graph, tile) = (self.walls(), self.graph(), TilePos::new(x, y));
        (!walls.is_wall(tile) && graph.has_node(tile)).then(|| {
            let mut ends = Vec::new();
            graph.neighbours(walls, tile, |end, _| ends.push(end.into()));
            ends
        })
    }
}
