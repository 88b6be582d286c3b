//! Rays and routes like those that monsters ask for, in the dungeon of `horde`.

use anyhow::Result;
use glam::IVec2;
use hordekeep::internals::{Point, Random, Search, cost, inspect, key};
use hordekeep::{Config, Scenario, World};

/// Tiles: a little beyond a skeleton's sight.
pub const LONGEST_RAY: i32 = 12;
/// The name, the `patrol_range` and the number of each batch of routes.
pub const ROUTE_BATCHES: [(&str, f32, usize); 2] = [("near", 64.0, 10_000), ("far", 0.0, 500)];

/// The level of `horde`, with nobody in it.
pub fn dungeon() -> Result<World> {
    let level = Scenario::built_in("horde")?.level()?;
    Ok(World::new(level, Config::default())?)
}

/// From every eighth floor tile to floor nearby. They come in order of place, as the engine's rows
/// do, and their ends lie on the lattice where an `f32` holds them exactly.
pub fn rays(world: &World) -> Vec<(Point, Point)> {
    const STEPS: i32 = 256;
    let (walls, mut random) = (inspect::terrain(world).0, Random::keyed([1]));
    let mut draw = |low, high| IVec2::new(random.between(low, high), random.between(low, high));
    let point = |steps: IVec2| Point::new(steps.x * STEPS, steps.y * STEPS);
    let reach = LONGEST_RAY * STEPS;
    let ray_from = |tile: IVec2| {
        let from = tile * STEPS + draw(1, STEPS - 1);
        loop {
            let way = draw(-reach, reach);
            if way.length_squared() <= reach * reach && !walls.is_wall(point(from + way).tile()) {
                return (point(from), point(from + way));
            }
        }
    };
    walls.floor().step_by(8).map(ray_from).collect()
}

/// Distinct pairs of patrol goals within `range` (0: anywhere) that need a search, sorted by place.
pub fn routes(world: &World, range: f32, count: usize) -> Vec<(IVec2, IVec2)> {
    let (walls, graph) = inspect::terrain(world);
    let (goals, mut random, mut search) = (graph.goals(), Random::keyed([2]), Search::default());
    let mut pairs = std::collections::BTreeMap::new();
    while pairs.len() < count {
        let from = goals[random.below(goals.len() as u32) as usize];
        let to = graph.random_goal(walls, from, range, &mut random, &mut search);
        let (from, to) = (from.tile(), to.unwrap_or(from).tile());
        if !walls.box_is_floor(from, to) {
            pairs.insert((key(from), key(to)), (from, to));
        }
    }
    pairs.into_values().collect()
}

/// What the graph charges for a route.
pub fn route_cost(from: IVec2, legs: &[IVec2]) -> u32 {
    let starts = std::iter::once(&from).chain(legs);
    starts.zip(legs).map(|(a, b)| cost(*a, *b)).sum()
}
