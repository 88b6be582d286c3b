//! A flow field: how far is each tile from the nearest player?

use anyhow::{Result, ensure};
use bracket_pathfinding::prelude::{BaseMap, DijkstraMap, SmallVec};
use glam::IVec2;
use hordekeep::internals::bench::{Contest, Facts, Race, facts};
use hordekeep::internals::{SwarmFlood, inspect};
use hordekeep::{Execution, Scenario, Simulation};

/// A tile is wall or not, row by row, inside a border of wall.
struct Tiles {
    stride: usize,
    walls: Vec<bool>,
}

impl Tiles {
    fn index(&self, tile: IVec2) -> usize {
        (tile.y + 1) as usize * self.stride + (tile.x + 1) as usize
    }
}

impl BaseMap for Tiles {
    /// Four directions, since the library asks that all steps cost the same.
    fn get_available_exits(&self, tile: usize) -> SmallVec<[(usize, f32); 10]> {
        let sides = [tile - 1, tile + 1, tile - self.stride, tile + self.stride];
        let open = sides.into_iter().filter(|&side| !self.walls[side]);
        open.map(|side| (side, 1.0)).collect()
    }
}

pub fn contest() -> Result<Contest> {
    let simulation = Simulation::new(&Scenario::built_in("siege")?, Execution::default())?;
    let world = simulation.world();
    let (walls, size) = (inspect::terrain(world).0, inspect::terrain(world).0.size());
    let players: Vec<IVec2> = world.players().map(|(_, at)| at.as_ivec2()).collect();
    let row = |y| (-1..=size.x).map(move |x| world.is_wall(x, y));
    let tiles = Tiles {
        stride: size.x as usize + 2,
        walls: (-1..=size.y).flat_map(row).collect(),
    };
    let starts: Vec<usize> = players.iter().map(|&tile| tiles.index(tile)).collect();
    let mut theirs = DijkstraMap::new(size.x + 2, size.y + 2, &starts, &tiles, f32::MAX);
    let mut ours = SwarmFlood::default();
    let reached = ours.run(walls, &players);
    for tile in walls.floor().filter(|tile| !players.contains(tile)) {
        // A walk at any angle is no longer than one in four directions, nor shorter by over a third.
        let (steps, walk) = (theirs.map[tiles.index(tile)], ours.distance(tile));
        let agrees = walk.map_or(steps == f32::MAX, |it| (0.65 * steps..=steps).contains(&it));
        ensure!(agrees, "{tile} is {walk:?} tiles away, and {steps} steps");
    }
    // Each timed build must come to the furthest tile too.
    let steps = theirs.map.iter().copied().enumerate();
    let reachable = steps.filter(|it| it.1 < f32::MAX);
    let (furthest, most) = reachable.max_by_key(|it| it.1 as u32).unwrap_or_default();

    let mut race = Race::default();
    let is_whole = |is_whole: bool| {
        ensure!(is_whole, "the field is unfinished");
        Ok(Facts::new())
    };
    let flood = || ours.run(walls, &players) == reached;
    race.enter_job("hordekeep", reached as usize, flood, is_whole);
    let build = || {
        DijkstraMap::clear(&mut theirs);
        DijkstraMap::build(&mut theirs, &starts, &tiles);
        theirs.map[furthest] == most
    };
    race.enter_job("bracket-pathfinding", reached as usize, build, is_whole);
    let job = facts([("tiles", reached.into()), ("players", players.len() as f64)]);
    race.run("field", job, 9..=21, 3)
}
