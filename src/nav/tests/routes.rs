//! Routes against Dijkstra's algorithm, and against published optimal lengths.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::path::Path;

use super::*;
use crate::Level;
use crate::nav::{cost, key, straighten, tile_of};

/// The route that the documentation of [`Graph::route`] describes, found with no heuristic.
fn dijkstra(Scene { walls, graph }: &Scene, from: TilePos, to: TilePos) -> Option<Vec<TilePos>> {
    if walls.box_is_floor(from, to) {
        return Some(vec![to]);
    }
    let mut exits = Vec::new();
    graph.neighbours(walls, to, |tile, _| exits.push(tile));
    let mut parents = HashMap::new();
    let mut queue = BinaryHeap::from([Reverse((0, key(from), key(from)))]);
    while !parents.contains_key(&to) {
        let Reverse((walked, here, parent)) = queue.pop()?;
        let tile = tile_of(here);
        if parents.contains_key(&tile) {
            continue;
        }
        parents.insert(tile, tile_of(parent));
        let mut relax = |next, cost| queue.push(Reverse((walked + cost, key(next), here)));
        graph.neighbours(walls, tile, &mut relax);
        if exits.contains(&tile) {
            relax(to, cost(tile, to));
        }
    }
    let back = std::iter::successors(Some(to), |tile| Some(parents[tile]));
    let mut tiles: Vec<_> = back.take_while(|&tile| tile != from).collect();
    tiles.reverse();
    Some(tiles)
}

/// Checks the route between two tiles in every way, and returns its length once straightened.
fn check_route(scene: &Scene, from: TilePos, to: TilePos, search: &mut Search) -> Option<f64> {
    let route = scene.route(from, to, search);
    assert_eq!(
        route.is_some(),
        scene.graph.connected(&scene.walls, from, to)
    );
    let route = route?;
    assert_eq!(
        Some(&route),
        dijkstra(scene, from, to).as_ref(),
        "{from} to {to}"
    );
    let mut legs = [from].into_iter().chain(route.clone()).zip(&route);
    assert!(legs.all(|(a, &b)| scene.walls.box_is_floor(a, b)));
    Some(straight_length(
        &scene.walls,
        Point::centre(from),
        Point::centre(to),
        &route,
    ))
}

fn straight_length(walls: &Walls, from: Point, to: Point, route: &[TilePos]) -> f64 {
    let mut points = Vec::new();
    straighten(walls, from, to, route, &mut points);
    assert_eq!((points[0], points[points.len() - 1]), (from, to));
    assert!(
        points
            .windows(2)
            .all(|leg| walls.ray_is_clear(leg[0], leg[1]))
    );
    points
        .windows(2)
        .map(|leg| leg[0].to_dvec2().distance(leg[1].to_dvec2()))
        .sum()
}

#[test]
fn one_search_gives_many_starts_the_routes_that_each_would_get_from_the_far_end() {
    let (mut search, mut legs, mut winding) = (Search::default(), Vec::new(), 0);
    for seed in 0..150 {
        let (scene, mut random) = Scene::random(seed);
        let to = likely_floor(&scene.walls, &mut random);
        let tiles =
            (0..[2, 40][seed as usize % 2]).map(|_| likely_floor(&scene.walls, &mut random));
        let starts =
            Vec::from_iter(tiles.filter(|&it| scene.graph.connected(&scene.walls, it, to)));
        let check = |index: usize, legs: &[TilePos]| {
            let mut expected = dijkstra(&scene, to, starts[index]).unwrap();
            expected.pop();
            expected.reverse();
            expected.push(to);
            assert_eq!(legs, expected, "seed {seed}");
            winding += usize::from(legs.len() > 3);
        };
        if !starts.is_empty() {
            (scene.graph).routes_to(&scene.walls, (&starts, to), &mut search, &mut legs, check);
        }
    }
    assert!(winding > 300, "{winding}");
}

#[test]
fn routes_are_dijkstras_with_and_without_landmarks() {
    let (mut search, mut found) = (Search::default(), 0);
    for seed in 0..200 {
        let (scene, mut random) = Scene::random(seed);
        let graph = Graph::without_landmarks(&scene.walls, scene.graph.goals().to_vec());
        let plain = Scene {
            walls: scene.walls.clone(),
            graph,
        };
        for _ in 0..12 {
            let [from, to] = [(); 2].map(|()| likely_floor(&scene.walls, &mut random));
            found += usize::from(check_route(&scene, from, to, &mut search).is_some());
            assert_eq!(
                scene.route(from, to, &mut search),
                plain.route(from, to, &mut search)
            );
        }
    }
    assert!(found > 1000);
}

#[test]
fn routes_are_dijkstras_where_distances_wrap_round_sixteen_bits() {
    // A winding corridor over 60,000 tiles long, with pillars to choose a side of.
    let mut random = Random::keyed([1]);
    let walls = Walls::from_fn(500, 499, |TilePos { x, y }| match y % 4 {
        3 => x != if y % 8 == 3 { 499 } else { 0 },
        row => row == 1 && random.below(16) == 0,
    });
    let (scene, mut search) = (Scene::new(walls.unwrap(), Vec::new()), Search::default());
    for _ in 0..40 {
        let [from, to] = [(); 2].map(|()| likely_floor(&scene.walls, &mut random));
        assert!(check_route(&scene, from, to, &mut search).is_some());
    }
}

#[test]
fn routes_across_a_dungeon_are_dijkstras_as_short_cuts_are_dug() {
    let level = Level::dungeon(1, 250_000).unwrap();
    let (mut scene, mut search) = (Scene::new(level.walls, level.goals), Search::default());
    let mut random = Random::keyed([2]);
    for _ in 0..8 {
        let [from, to] = [(); 2].map(|()| likely_floor(&scene.walls, &mut random));
        for x in 0..60 {
            if x % 15 == 0 {
                assert!(check_route(&scene, from, to, &mut search).is_some());
            }
            scene.set_tile(from + TilePos::X * x * (to.x - from.x).signum(), false);
        }
    }
}

#[test]
fn new_landmarks_know_every_short_cut() {
    let dungeon = Level::dungeon(1, 400_000).unwrap();
    let scenes = (0..100).map(|seed| Scene::random(seed).0);
    let large = [
        Scene::new(dungeon.walls, dungeon.goals),
        Scene::new(winding_corridor(401, 403), Vec::new()),
    ];
    for scene in scenes.chain(large) {
        assert!(balances_savings(scene.graph, 1));
    }
}

#[test]
fn straightened_routes_join_points_off_the_centres() {
    let mut search = Search::default();
    for seed in 0..100 {
        let (scene, mut random) = Scene::random(seed);
        for _ in 0..30 {
            let [from, to] = [(); 2].map(|()| any_point(&scene.walls, &mut random));
            if let Some(route) = scene.route(from.tile(), to.tile(), &mut search)
                && [from, to]
                    .iter()
                    .all(|&end| scene.walls.ray_is_clear(end, end))
            {
                straight_length(&scene.walls, from, to, &route);
            }
        }
    }
}

#[test]
#[ignore = "needs others' levels in $HORDEKEEP_MAPS"]
fn real_maps_give_routes_near_the_published_optimum() {
    let folder = Path::new(&std::env::var("HORDEKEEP_MAPS").unwrap()).join("movingai");
    let files = folder.read_dir().unwrap();
    let paths = files.map(|file| file.unwrap().path());
    for path in paths.filter(|path| path.extension().is_some_and(|ending| ending == "scen")) {
        let level = Level::load(path.with_extension("")).unwrap();
        let (scene, mut search) = (Scene::new(level.walls, level.goals), Search::default());
        let text = std::fs::read_to_string(&path).unwrap();
        let queries: Vec<_> = text
            .lines()
            .skip(1)
            .filter(|line| !line.trim().is_empty())
            .collect();
        let ratio = |query: &&str| {
            let field = |index| {
                query
                    .split_whitespace()
                    .nth(index)
                    .unwrap()
                    .parse::<f64>()
                    .unwrap()
            };
            let [from, to] = [4, 6].map(|at| TilePos::new(field(at) as i32, field(at + 1) as i32));
            let length = check_route(&scene, from, to, &mut search).unwrap();
            if from == to { 1.0 } else { length / field(8) }
        };
        let ratios: Vec<_> = queries
            .iter()
            .step_by(queries.len().div_ceil(100))
            .map(ratio)
            .collect();
        let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
        assert!(mean <= 1.08, "{}: {mean}", path.display());
    }
}

#[test]
fn an_unreachable_goal_is_known_with_no_search() {
    in_every_pose("M.#.G/g.#..", |scene, at| {
        let mut search = Search::default();
        assert_eq!(scene.route(at('M'), at('G'), &mut search), None);
        assert_eq!(
            scene.graph.nearest_goal(&scene.walls, at('M'), &mut search),
            None
        );
        assert!(!scene.graph.connected(&scene.walls, at('M'), at('G')));
        assert_eq!(
            format!("{:?}", (&search.seen, &search.visits)),
            format!("{:?}", (Search::default().seen, Search::default().visits))
        );
        assert_eq!(
            scene.route(at('M'), at('g'), &mut search),
            Some(vec![at('g')])
        );
    });
}

#[test]
fn no_route_passes_a_diagonal_seam() {
    in_every_pose("M#/#G", |scene, at| {
        assert_eq!(scene.route(at('M'), at('G'), &mut Search::default()), None);
    });
}

#[test]
fn many_short_edges_beat_a_few_long_ones() {
    let drawing = "............/.##########./.##########./.##########./.##########./\
                   M##########./.GGGGGGGGGGT";
    in_every_pose(drawing, |scene, at| {
        let mut search = Search::default();
        assert!(check_route(&scene, at('M'), at('T'), &mut search).unwrap() < 12.5);
        assert!(scene.route(at('M'), at('T'), &mut search).unwrap().len() > 8);
    });
}

#[test]
fn a_walker_on_a_ring_keeps_to_the_side_that_it_chose() {
    in_every_pose("...M.../.#####./.#####./.#####./...G...", |scene, at| {
        let mut search = Search::default();
        let route = scene.route(at('M'), at('G'), &mut search).unwrap();
        for (done, &tile) in route[..route.len() - 1].iter().enumerate() {
            let rest = scene.route(tile, at('G'), &mut search).unwrap();
            assert!(rest.iter().all(|tile| route[done + 1..].contains(tile)));
        }
        assert_eq!(scene.route(at('M'), at('G'), &mut search), Some(route));
    });
}
