//! The graph has the shape of the floor.

use std::collections::HashSet;

use super::*;
use crate::nav::CELL;

#[test]
fn nodes_are_joined_exactly_when_their_box_is_floor_and_empty() {
    let scenes = (0..150).map(|seed| Scene::random(seed).0);
    for Scene { walls, graph } in scenes.filter(|scene| scene.graph.node_count() < 400) {
        let nodes = graph.nodes();
        let joined = |a: TilePos, b: TilePos| {
            let is_inside = |tile: &&TilePos| **tile == tile.clamp(a.min(b), a.max(b));
            (a - b).abs().max_element() <= CELL
                && walls.box_is_floor(a, b)
                && nodes.iter().filter(is_inside).count() == 2
        };
        let count = nodes.len() as u32;
        let pairs = (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b)));
        let expected = pairs.filter(|&(a, b)| joined(nodes[a as usize], nodes[b as usize]));
        assert_eq!(graph.edges(), expected.collect::<Vec<_>>());
    }
}

#[test]
fn the_widest_body_can_walk_every_edge() {
    let radius = TILE / 2 - TILE / 256;
    for seed in 0..60 {
        let (Scene { walls, graph }, _) = Scene::random(seed);
        let nodes = graph.nodes();
        for (a, b) in graph.edges() {
            for (dx, dy) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
                let corner = |node: u32| {
                    let centre = Point::centre(nodes[node as usize]);
                    Point::new(centre.x + dx * radius, centre.y + dy * radius)
                };
                assert!(walls.ray_is_clear(corner(a), corner(b)), "seed {seed}");
            }
        }
    }
}

#[test]
fn areas_are_those_of_the_floor() {
    for seed in 0..150 {
        let (Scene { walls, graph }, mut random) = Scene::random(seed);
        let from = likely_floor(&walls, &mut random);
        let reached = flood(&walls, [from]);
        for y in -1..=walls.height() {
            for to in (-1..=walls.width()).map(|x| TilePos::new(x, y)) {
                let connected = graph.connected(&walls, from, to);
                assert_eq!(
                    connected,
                    reached.contains_key(&to),
                    "seed {seed}: {from} to {to}"
                );
            }
        }
    }
}

/// Whether some loop of edges goes round a wall tile: whether one crosses the half line to its
/// right an odd number of times.
fn is_circled(scene: &Scene, start: TilePos, wall: TilePos) -> bool {
    let (mut seen, mut stack) = (HashSet::new(), vec![(start, false)]);
    while let Some((tile, odd)) = stack.pop() {
        if seen.contains(&(tile, !odd)) {
            return true;
        }
        if seen.insert((tile, odd)) {
            scene.graph.neighbours(&scene.walls, tile, |next, _| {
                let crosses = (tile.y <= wall.y) != (next.y <= wall.y) && tile.x > wall.x;
                stack.push((next, odd != crosses));
            });
        }
    }
    false
}

#[test]
fn every_island_of_wall_is_circled() {
    let mut islands = 0;
    for seed in 0..100 {
        let (Scene { walls, .. }, mut random) = Scene::random(seed);
        let (mut walls, a, b) = (
            walls.clone(),
            any_tile(&walls, &mut random),
            any_tile(&walls, &mut random),
        );
        for (from, to) in [
            (a, a.with_x(b.x)),
            (a, a.with_y(b.y)),
            (b, b.with_x(a.x)),
            (b, b.with_y(a.y)),
        ] {
            walls.carve(from.min(to), from.max(to));
        }
        let scene = Scene::new(walls, Vec::new());
        for _ in 0..10 {
            let inside = any_tile(&scene.walls, &mut random).clamp(a.min(b), a.max(b));
            if scene.walls.is_wall(inside) {
                islands += 1;
                assert!(is_circled(&scene, a, inside), "seed {seed}: {inside}");
            }
        }
    }
    assert!(islands > 20);
}

#[test]
fn contraction_changes_no_distance_to_a_landmark() {
    use crate::base::Parallelism;
    use crate::nav::contraction::Contraction;
    use crate::nav::measure::{distances, sites};

    let (mut removed, parallelism) = (0, Parallelism::CurrentPool);
    for seed in 0..60 {
        let crate::nav::Graph { nodes, areas, .. } = Scene::random(seed).0.graph;
        let sites = sites(&nodes, &areas, parallelism);
        let mut keep = fixedbitset::FixedBitSet::with_capacity(nodes.slot_count());
        keep.extend(sites.iter().flatten().map(|&site| site as usize));
        let contracted = Contraction::new(&nodes, &keep, 0, parallelism);
        keep.insert_range(..);
        let [ours, whole] = [
            &contracted,
            &Contraction::new(&nodes, &keep, 0, parallelism),
        ]
        .map(|graph| distances(&nodes, graph, &sites, parallelism));
        assert!(
            ours.iter().zip(&whole).all(|(a, b)| a.0 == b.0),
            "seed {seed}"
        );
        removed += nodes.slot_count() - contracted.kept.len();
    }
    assert!(removed > 1_000, "only {removed} nodes were taken out");
}
