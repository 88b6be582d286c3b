//! Rays and routes like those that monsters ask for, in any level.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use glam::IVec2;

use crate::internals::{Point, Random, Search, cost, inspect, key};
use crate::{Config, Scenario, World};

pub const RAYS: usize = 100_000;
/// Tiles: a little beyond a skeleton's sight.
pub const LONGEST_RAY: i32 = 12;
/// The name, the `patrol_range` and the number of each batch of routes.
pub const ROUTE_BATCHES: [(&str, f32, usize); 2] = [("near", 64.0, 10_000), ("far", 0.0, 500)];

/// A scenario's level, with nobody in it.
pub fn empty_world(scenario: &Scenario) -> Result<World> {
    Ok(World::new(scenario.level()?, Config::default())?)
}

/// From evenly spaced floor tiles to floor nearby. They come in order of place, as the engine's
/// rows do, and their ends lie on the lattice where an `f32` holds them exactly.
pub fn rays(world: &World) -> Result<Vec<(Point, Point)>> {
    const STEPS: i32 = 256;
    let (walls, mut random) = (inspect::terrain(world).0, Random::keyed([1]));
    let floor: Vec<IVec2> = walls.floor().collect();
    ensure!(!floor.is_empty(), "the level has no floor");
    let mut draw = |low, high| IVec2::new(random.between(low, high), random.between(low, high));
    let point = |steps: IVec2| Point::new(steps.x * STEPS, steps.y * STEPS);
    let reach = LONGEST_RAY * STEPS;
    let ray = |index: usize| {
        let from = floor[index * floor.len() / RAYS] * STEPS + draw(1, STEPS - 1);
        loop {
            let way = draw(-reach, reach);
            if way.length_squared() <= reach * reach && !walls.is_wall(point(from + way).tile()) {
                return (point(from), point(from + way));
            }
        }
    };
    Ok((0..RAYS).map(ray).collect())
}

/// Distinct pairs of patrol goals within `range` (0: anywhere) that need a search, sorted by place.
/// A small level may have fewer than `most`.
pub fn routes(world: &World, range: f32, most: usize) -> Result<Vec<(IVec2, IVec2)>> {
    const TRIES_A_ROUTE: usize = 20;
    let (walls, graph) = inspect::terrain(world);
    let (goals, mut random, mut search) = (graph.goals(), Random::keyed([2]), Search::default());
    let mut pairs = BTreeMap::new();
    for _ in 0..most * TRIES_A_ROUTE {
        if pairs.len() == most || goals.is_empty() {
            break;
        }
        let from = goals[random.below(goals.len() as u32) as usize];
        let to = graph.random_goal(walls, from, range, &mut random, &mut search);
        let (from, to) = (from.tile(), to.unwrap_or(from).tile());
        if !walls.box_is_floor(from, to) {
            pairs.insert((key(from), key(to)), (from, to));
        }
    }
    ensure!(
        !pairs.is_empty(),
        "no route between this level's waypoints needs a search; leave that benchmark out"
    );
    Ok(pairs.into_values().collect())
}

/// What the graph charges for a route.
pub fn route_cost(from: IVec2, legs: &[IVec2]) -> u32 {
    let starts = std::iter::once(&from).chain(legs);
    starts.zip(legs).map(|(a, b)| cost(*a, *b)).sum()
}
