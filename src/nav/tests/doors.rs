//! A repaired graph against one built afresh.

use std::sync::atomic::Ordering::Relaxed;

use super::*;
use crate::nav::areas::Areas;
use crate::nav::nodes::{Edge, NONE};

/// The turns that each edge allows, by the keys of its two ends.
fn turns(graph: &Graph) -> HashMap<[u32; 2], u8> {
    let nodes = &graph.nodes;
    let edges = nodes.iter().flat_map(|(slot, node)| {
        let edges = nodes.edges(slot).iter();
        edges.map(|edge| ([node.key, nodes[edge.to].key], edge.turns()))
    });
    edges.collect()
}

fn assert_same_answers(repaired: &Scene, random: &mut Random, search: &mut Search) {
    let fresh = Scene::new(repaired.walls.clone(), repaired.graph.goals().to_vec());
    assert_eq!(repaired.graph.node_count(), fresh.graph.node_count());
    assert_eq!(repaired.graph.nodes(), fresh.graph.nodes());
    assert_eq!(repaired.graph.edges(), fresh.graph.edges());
    let (fresh_turns, mut caught_up) = (turns(&fresh.graph), repaired.graph.clone());
    for (ends, turns) in turns(&repaired.graph) {
        assert!([fresh_turns[&ends], Edge::ANY_TURN].contains(&turns));
    }
    caught_up.catch_up(1 << 20);
    assert_eq!(turns(&caught_up), fresh_turns);
    let mut fresh_labels = HashMap::new();
    for (slot, node) in repaired.graph.nodes.iter() {
        let twin = fresh.graph.nodes.at(node.tile()).unwrap();
        let (label, fresh_label) = (repaired.graph.area_of(slot), fresh.graph.area_of(twin));
        assert_eq!(
            *fresh_labels.entry(label).or_insert(fresh_label),
            fresh_label
        );
        assert_eq!(
            repaired.graph.areas.get(label),
            fresh.graph.areas.get(fresh_label)
        );
    }
    for _ in 0..30 {
        let [from, to] = [(); 2].map(|()| likely_floor(&fresh.walls, random));
        let range = [0.0, 10.0][random.below(2) as usize];
        let mut answers = |scene: &Scene| {
            let (Scene { walls, graph }, mut random) = (scene, random.clone());
            let goal = graph.random_goal(walls, Point::centre(from), range, &mut random, search);
            let nearest = graph.nearest_goal(walls, from, search);
            let connected = graph.connected(walls, from, to);
            (
                goal,
                random.bits(),
                nearest,
                connected,
                scene.route(from, to, search),
            )
        };
        assert_eq!(answers(repaired), answers(&fresh), "{from} to {to}");
    }
}

#[test]
fn a_repaired_graph_answers_as_a_fresh_one() {
    let mut search = Search::default();
    for seed in 0..120 {
        let (mut scene, mut random) = Scene::random(seed);
        // Small blocks give these small maps as many levels of regions as the largest map has.
        let Graph { nodes, areas, .. } = &mut scene.graph;
        (0..nodes.slot_count()).for_each(|slot| nodes[slot as u32].region = NONE);
        *areas = Areas::new(nodes, &scene.walls, seed as u32 % 8);
        let mut door = TilePos::ZERO;
        for change in 1..=120 {
            // Mostly next to the last, so that walls and passages grow.
            door = match random.below(8) {
                0 => likely_floor(&scene.walls, &mut random),
                1 => scene.graph.goals().first().map_or(door, |goal| goal.tile()),
                _ => door + TilePos::new(random.between(-1, 1), random.between(-1, 1)),
            };
            scene.set_tile(door, !scene.walls.is_wall(door));
            if [1, 2, 5, 30, 120].contains(&change) {
                assert_same_answers(&scene, &mut random, &mut search);
            }
            if change % 7 == 0 {
                scene.graph.catch_up(20);
            }
        }
    }
}

#[test]
fn a_door_that_halves_a_maze_relabels_only_the_blocks_round_it() {
    let walls = winding_corridor(1_021, 1_023);
    let graph = Graph::without_landmarks(&walls, Vec::new());
    let mut scene = Scene { walls, graph };
    let [top, bottom] = [0, 1_020].map(|y| TilePos::new(4, y));
    assert!(scene.graph.node_count() > 250_000);
    for door in [[0, 511], [450, 449], [700, 321]].map(TilePos::from) {
        for shut in [true, false] {
            scene.graph.areas.expanded.store(0, Relaxed);
            scene.set_tile(door, shut);
            assert_eq!(scene.graph.connected(&scene.walls, top, bottom), !shut);
            let expanded = scene.graph.areas.expanded.load(Relaxed);
            assert!(expanded < 5_000, "{door}: {expanded}");
        }
    }
}

#[test]
fn a_route_goes_round_a_shut_door_and_through_an_open_one() {
    in_every_pose("M..D..G/.#####./...E...", |mut scene, at| {
        let mut search = Search::default();
        let mut route = |scene: &Scene| scene.route(at('M'), at('G'), &mut search);
        scene.set_tile(at('D'), true);
        assert!(route(&scene).unwrap().len() >= 3);
        scene.set_tile(at('E'), true);
        assert_eq!(route(&scene), None);
        scene.set_tile(at('D'), false);
        assert_eq!(route(&scene), Some(vec![at('G')]));
    });
}

#[test]
fn the_landmarks_account_for_exactly_the_short_cuts_that_exist() {
    for seed in 0..60 {
        let (mut scene, mut random) = Scene::random(seed);
        for _ in 0..50 {
            let door = any_tile(&scene.walls, &mut random);
            scene.set_tile(door, !scene.walls.is_wall(door));
        }
        assert!(balances_savings(scene.graph, -1), "seed {seed}");
    }
}

#[test]
fn a_door_that_swings_for_ever_takes_no_more_room() {
    in_every_pose("...#.../M..D..G/...#...", |mut scene, at| {
        let mut swing = |times: u32| {
            (0..2 * times).for_each(|turn| scene.set_tile(at('D'), turn % 2 == 0));
            (
                scene.graph.nodes.slot_count(),
                scene.graph.areas.label_count(),
            )
        };
        assert_eq!(swing(2), swing(20));
    });
}
