//! The choice of goals.

use super::*;

#[test]
fn random_goals_are_uniform_among_those_that_suit() {
    let (mut search, mut nonempty) = (Search::default(), 0);
    for seed in 0..300 {
        let (Scene { walls, graph }, mut random) = Scene::random(seed);
        let from = Point::centre(likely_floor(&walls, &mut random));
        let range = [0.0, 3.0, 20.0, 64.0][random.below(4) as usize];
        let reached = flood(&walls, [from.tile()]);
        let suits = |goal: &&Point| {
            let distance = goal.to_dvec2().distance(from.to_dvec2());
            let in_range = range == 0.0 || distance <= f64::from(range);
            reached.contains_key(&goal.tile()) && distance > 1.0 && in_range
        };
        let mut counts: HashMap<_, _> = graph
            .goals()
            .iter()
            .filter(suits)
            .map(|&goal| (goal, 0))
            .collect();
        let mut draw = || graph.random_goal(&walls, from, range, &mut random, &mut search);
        assert_eq!(draw().is_none(), counts.is_empty(), "seed {seed}");
        for _ in 0..400 * counts.len() {
            *counts.get_mut(&draw().unwrap()).expect("the goal suits") += 1;
        }
        assert!(
            counts.values().all(|count| (300..500).contains(count)),
            "seed {seed}"
        );
        nonempty += usize::from(counts.len() > 1);
    }
    assert!(nonempty > 80);
}

#[test]
fn the_nearest_goal_is_as_near_as_a_count_of_steps_allows() {
    let mut search = Search::default();
    for seed in 0..200 {
        let (Scene { walls, graph }, mut random) = Scene::random(seed);
        let from = likely_floor(&walls, &mut random);
        let steps = flood(&walls, [from]);
        let fewest = graph
            .goals()
            .iter()
            .filter_map(|goal| steps.get(&goal.tile()))
            .min();
        let found = graph.nearest_goal(&walls, from, &mut search);
        assert_eq!(found.is_some(), fewest.is_some(), "seed {seed}");
        if let Some((found, &fewest)) = found.zip(fewest) {
            assert!(
                f64::from(steps[&found.tile()]) <= 1.42 * f64::from(fewest),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn in_the_open_the_nearest_goal_is_the_nearest_in_a_straight_line() {
    let (walls, mut search) = (
        Walls::from_fn(200, 200, |_| false).unwrap(),
        Search::default(),
    );
    for seed in 0..40 {
        let mut random = Random::keyed([seed]);
        let goals = (0..=seed).map(|_| any_point(&walls, &mut random)).collect();
        let graph = Graph::new(&walls, goals);
        for from in (0..50).map(|_| any_tile(&walls, &mut random)) {
            let distance = |goal: &Point| crate::nav::cost(from, goal.tile());
            let found = graph.nearest_goal(&walls, from, &mut search).unwrap();
            assert_eq!(
                Some(distance(&found)),
                graph.goals().iter().map(distance).min()
            );
        }
    }
}

#[test]
fn a_goal_behind_a_wall_is_not_the_nearest() {
    in_every_pose("G......./#######./M....G..", |scene, at| {
        let found = scene
            .graph
            .nearest_goal(&scene.walls, at('M'), &mut Search::default());
        assert_eq!(found, Some(Point::centre(at('G'))));
    });
}

#[test]
fn goals_off_the_map_are_ignored() {
    let walls = Walls::from_fn(5, 5, |_| false).unwrap();
    let graph = Graph::new(
        &walls,
        [[-1, 2], [2, 900]]
            .map(|tile| Point::centre(tile.into()))
            .to_vec(),
    );
    assert_eq!(
        graph.nearest_goal(&walls, TilePos::ONE, &mut Search::default()),
        None
    );
}
