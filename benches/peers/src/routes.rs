//! Batches of A* searches on the engine's own waypoint graph.

use anyhow::{Result, ensure};
use glam::IVec2;
use hordekeep::Scenario;
use hordekeep::internals::bench::{Contest, Race, facts, queries};
use hordekeep::internals::kernels::Routes;
use hordekeep::internals::{Graph, TILE_COST, cost, inspect, key};

pub fn contests() -> Result<Vec<Contest>> {
    let world = queries::empty_world(&Scenario::built_in("horde")?)?;
    let terrain = inspect::terrain(&world);
    let lists = Lists::of(terrain.1);
    let contest = |(name, range, most): (&str, f32, usize)| {
        let ends = queries::routes(&world, range, most)?;
        let count = ends.len();
        let numbered = ends
            .iter()
            .map(|(from, to)| (lists.number(*from), lists.number(*to)));
        let numbered: Vec<(u32, u32)> = numbered.collect();
        let theirs = || {
            numbered
                .iter()
                .map(|ends| lists.cheapest(*ends))
                .collect::<Vec<_>>()
        };
        let mut routes = Routes::default();
        let mut ours = || {
            let mut costs = vec![None; count];
            routes.solve(terrain, &ends, |index, legs| {
                costs[index] = Some(queries::route_cost(ends[index].0, legs));
            });
            costs
        };
        let expected = ours();
        let check = |costs: Vec<Option<u32>>| {
            ensure!(
                costs == expected && !costs.contains(&None),
                "the routes' costs differ"
            );
            let total: f64 = costs.into_iter().flatten().map(f64::from).sum();
            Ok(facts([(
                "mean_length",
                total / f64::from(TILE_COST) / count as f64,
            )]))
        };
        let mut race = Race::default();
        race.enter_job("hordekeep", count, ours, check);
        race.enter_job("pathfinding", count, theirs, check);
        let job = facts([
            ("queries", count as f64),
            ("range", range.into()),
            ("nodes", lists.nodes.len() as f64),
        ]);
        race.run(name, job, 6..=21, 3)
    };
    queries::ROUTE_BATCHES.into_iter().map(contest).collect()
}

/// The graph as numbered nodes and lists of edges, with their costs worked out beforehand.
struct Lists {
    nodes: Vec<IVec2>,
    edges: Vec<Vec<(u32, u32)>>,
}

impl Lists {
    fn of(graph: &Graph) -> Self {
        let nodes = graph.nodes();
        let mut edges = vec![Vec::new(); nodes.len()];
        for (a, b) in graph.edges() {
            let cost = cost(nodes[a as usize], nodes[b as usize]);
            edges[a as usize].push((b, cost));
            edges[b as usize].push((a, cost));
        }
        Self { nodes, edges }
    }

    fn number(&self, goal: IVec2) -> u32 {
        let found = self
            .nodes
            .binary_search_by_key(&key(goal), |node| key(*node));
        found.expect("every goal is a node") as u32
    }

    fn cheapest(&self, (from, to): (u32, u32)) -> Option<u32> {
        let goal = self.nodes[to as usize];
        let straight = |node: &u32| {
            let tiles = (self.nodes[*node as usize] - goal).as_vec2().length();
            (tiles * TILE_COST as f32) as u32
        };
        let edges = |node: &u32| self.edges[*node as usize].iter().copied();
        let (_, cost) = pathfinding::prelude::astar(&from, edges, straight, |node| *node == to)?;
        Some(cost)
    }
}
