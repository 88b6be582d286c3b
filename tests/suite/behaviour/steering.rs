//! One body among walls: the faults that steering is known for.

use glam::Vec2;
use hordekeep::{Config, EventKind, Kind, Level, State, World, limits};

use super::Tremor;
use crate::scene::{assert_in, in_every_view, in_four_views};

fn fastest(kind: &mut Kind) {
    (kind.walk_speed, kind.run_speed) = (limits::SPEED, limits::SPEED);
}

#[test]
fn no_body_passes_a_diagonal_seam_or_a_thin_wall_at_any_speed() {
    in_every_view(|view| {
        for (drawing, wall) in [("M#/#P", 1.0), ("M.#.P", 2.0), ("M..#/..#./.#../#..P", 3.0)] {
            for radius in [0.01, 0.3, 0.499] {
                let plan = view.draw(drawing).kind("skeleton", fastest);
                let mut scene = plan.kind("skeleton", |kind| kind.radius = radius).start();
                let (monster, player) = (scene.spawn("skeleton", 'M', 45.0), scene.player('P'));
                for _ in 0..40 {
                    scene.act(|world| world.alert(monster, player));
                    scene.step();
                    assert_eq!(scene.state(monster), State::Search);
                    assert!(scene.at(monster).floor().element_sum() < wall);
                }
            }
        }
    });
}

#[test]
fn a_fast_monster_that_turns_slowly_does_not_circle_its_goal() {
    in_every_view(|view| {
        let plan = view
            .draw("M......./######../G.......")
            .kind("skeleton", fastest);
        let mut scene = plan.kind("skeleton", |kind| kind.turn_rate = 10.0).start();
        let monster = scene.spawn("skeleton", 'M', 180.0);
        assert_in(
            scene.until_event(300, monster, EventKind::Arrived).tick,
            30..70,
        );
    });
}

#[test]
fn any_body_walks_a_winding_passage_one_tile_wide() {
    in_every_view(|view| {
        for (radius, feeler) in [(0.01, 0.0), (0.3, 0.75), (0.3, 2.0), (0.499, 0.75)] {
            let plan = view.draw("M.#...#G/..#.#.#./....#...");
            let mut scene = plan
                .kind("skeleton", |kind| {
                    (kind.radius, kind.feeler) = (radius, feeler)
                })
                .start();
            let monster = scene.spawn("skeleton", 'M', 0.0);
            assert_in(
                scene.until_event(1500, monster, EventKind::Arrived).tick,
                300..620,
            );
        }
    });
}

#[test]
fn a_monster_walks_into_an_inside_corner_and_out_without_trembling() {
    in_every_view(|view| {
        let mut scene = view.draw("G..../...../...../...M./.....").start();
        let (monster, player) = (scene.spawn("skeleton", 'M', 45.0), scene.player([7.0, 7.0]));
        scene.act(|world| world.alert(monster, player));
        let mut tremor = Tremor::new(&[monster]);
        let mut nearest = f32::MAX;
        scene.until(500, |scene| {
            tremor.watch(scene.world());
            nearest = nearest.min(scene.distance(monster, [4.7, 4.7]));
            !scene.events(monster, EventKind::Arrived).is_empty()
        });
        assert_in(nearest, ..0.2);
        assert_in(tremor.reversals, ..=1);
    });
}

#[test]
fn a_chaser_slides_round_a_corner_that_its_ray_clears_and_its_body_does_not() {
    in_every_view(|view| {
        for radius in [0.1, 0.3, 0.499] {
            for (drawing, from, to) in [
                ("......../...#..../........", [0.5, 0.9], [7.5, 0.99]),
                (
                    "....../....../###.../###.../###.../###...",
                    [1.5, 0.5],
                    [5.5, 4.4],
                ),
                ("...#..../......../...#....", [0.5, 0.5], [7.5, 1.95]),
            ] {
                let mut scene = view
                    .draw(drawing)
                    .kind("skeleton", |kind| kind.radius = radius)
                    .start();
                let way = Vec2::from(to) - Vec2::from(from);
                let monster = scene.spawn("skeleton", from, way.to_angle().to_degrees());
                scene.player(to);
                assert_eq!(scene.until_state(1, monster, State::Chase), 1);
                assert_in(
                    scene.until_event(400, monster, EventKind::Attack).tick,
                    80..140,
                );
            }
        }
    });
}

#[test]
fn a_walker_commits_to_one_of_two_equal_routes() {
    in_every_view(|view| {
        let mut scene = view.draw("...M.../.#####./.#####./.#####./...G...").start();
        let monster = scene.spawn("skeleton", 'M', 90.0);
        let mut tremor = Tremor::new(&[monster]);
        let ticks = scene.until(600, |scene| {
            tremor.watch(scene.world());
            !scene.log.is_empty()
        });
        assert_eq!(
            (scene.log[0].kind, tremor.reversals),
            (EventKind::Arrived, 0)
        );
        assert_in(ticks, 300..380);
    });
}

#[test]
fn a_fleeing_imp_follows_a_corridor_round_its_bend_and_breathes_fire_at_the_end() {
    const NARROW: &str = "..P.I/####./####.";
    const LONG: &str = "P.I...../#######./#######./#######./#######./#######.";
    const WIDE: &str = "........../P.I......./........../#######.../#######.../#######.../#######.../#######.../#######...";
    in_every_view(|view| {
        for (drawing, bend, end) in [
            (NARROW, [4.5, 0.5], 3.0),
            (LONG, [7.5, 0.5], 6.0),
            (WIDE, [8.5, 1.5], 9.0),
        ] {
            for speed in [1.5, 3.0] {
                let mut scene = view.draw(drawing).start();
                let (imp, player) = (scene.spawn("imp", 'I', 180.0), scene.player('P'));
                scene.walk(player, bend, speed);
                scene.walk(player, [bend[0], end - 2.0], speed);
                scene.run(30);
                assert_in(scene.at(imp).y, end - 1.0..);
                scene.until_event(150, imp, EventKind::Fire);
                assert_eq!(scene.state(imp), State::Flee);
            }
        }
    });
}

#[test]
fn a_cornered_imp_does_not_tremble() {
    in_every_view(|view| {
        for drawing in [
            "P.I",
            ".P.I/....",
            "..../.P.I/....",
            "P../.I./...",
            "..../..../..P./...I",
            "...../...../..P../...../..I..",
            "..###/..P.I/..###",
        ] {
            let mut scene = view.draw(drawing).start();
            let (imp, player) = (scene.spawn("imp", 'I', 180.0), scene.player('P'));
            scene.act(|world| world.alert(imp, player));
            scene.run(90);
            assert_eq!(scene.state(imp), State::Flee, "{drawing}");
            assert_in(Tremor::over(&mut scene, &[imp], 120), ..=0.5);
        }
    });
}

#[test]
fn a_chaser_catches_a_target_that_is_only_a_little_slower() {
    in_every_view(|view| {
        for (run_speed, speed) in [(3.5, 1.5), (3.5, 3.2), (9.0, 8.0)] {
            let mut scene = view
                .room(30, 3)
                .kind("skeleton", |kind| kind.run_speed = run_speed)
                .start();
            let (monster, player) = (
                scene.spawn("skeleton", [0.5, 1.5], 0.0),
                scene.player([2.0, 1.5]),
            );
            scene.walk(player, [speed * 3.5 + 2.0, 1.5], speed);
            assert_in(scene.events(monster, EventKind::Attack).len(), 1..=4);
        }
    });
}

#[test]
fn a_chaser_of_any_speed_stops_short_of_its_target() {
    in_every_view(|view| {
        for run_speed in [1.0, 3.5, 15.0, limits::SPEED] {
            let mut scene = view
                .draw("M....P..")
                .kind("skeleton", |kind| kind.run_speed = run_speed)
                .start();
            let (monster, _) = (scene.spawn("skeleton", 'M', 0.0), scene.player('P'));
            while scene.events(monster, EventKind::Attack).len() < 2 {
                scene.step();
                assert!(scene.at(monster).x < scene.place('P').x && scene.tick() < 400);
            }
            assert_in(scene.distance(monster, 'P'), 0.2..0.8);
            assert_in(scene.info(monster).velocity.length(), ..Tremor::VISIBLE);
        }
    });
}

/// Each monster is alone with a player in a small cell of random walls, which it has time to cross.
#[test]
fn lone_monsters_hardly_ever_tremble_among_random_walls() {
    const CELL: usize = 7;
    const CELLS: usize = 24;
    let noise = |x: usize, y: usize, salt: u64| {
        let mix =
            |sum: u64, part: u64| (sum ^ sum >> 29 ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        [x as u64, y as u64, salt, 0].into_iter().fold(1, mix) >> 32
    };
    let is_wall = |x, y| x % CELL == 0 || y % CELL == 0 || noise(x, y, 0) % 6 == 0;
    let level = Level::from_fn(CELL * CELLS, CELL * CELLS, is_wall).unwrap();
    let mut config = Config::default();
    config.kinds[1].flee_distance = 8.0;
    config.kinds.iter_mut().for_each(|kind| kind.fov = 360.0);
    // An archer that backs round a corner loses sight of its target, and comes forward again.
    for (kind, allowed) in [("imp", 2), ("archer", 8), ("skeleton", 0)] {
        let mut world = World::new(level.clone(), config.clone()).unwrap();
        let mut tremors = Vec::new();
        for (x, y) in (0..CELLS * CELLS).map(|cell| (cell % CELLS, cell / CELLS)) {
            let spot = |salt| {
                [(x, salt), (y, salt + 1)].map(|(cell, salt)| {
                    (cell * CELL + 1) as f32 + (noise(x, y, salt) % 600) as f32 / 100.0
                })
            };
            if let Ok(monster) = world.spawn(world.kind_id(kind).unwrap(), spot(1), 0.0) {
                world.add_player(spot(3)).unwrap();
                tremors.push(Tremor::new(&[monster]));
            }
        }
        assert!(tremors.len() > CELLS * CELLS / 2, "most spots are floor");
        for _ in 0..300 {
            world.step();
            tremors.iter_mut().for_each(|tremor| tremor.watch(&world));
        }
        assert_in(
            tremors.iter().filter(|tremor| tremor.rate() > 1.0).count(),
            ..=allowed,
        );
    }
}

#[test]
fn an_imp_takes_the_bend_of_a_wide_corridor_from_any_aisle() {
    let rows = [["..............."; 3].as_slice(), &["############..."; 10]].concat();
    in_four_views(|view| {
        let mut stuck = 0;
        for (aisle, speed) in [0.5, 1.0, 1.4, 1.5, 2.0, 2.5]
            .into_iter()
            .flat_map(|aisle| [2.0, 3.0, 3.4].map(|speed| (aisle, speed)))
        {
            let mut scene = view.draw(&rows.join("/")).start();
            let (imp, player) = (
                scene.spawn("imp", [4.5, aisle], 180.0),
                scene.player([1.5, 1.5]),
            );
            scene.walk(player, [13.5, 1.5], speed);
            scene.walk(player, [13.5, 8.0], speed);
            stuck += u32::from(scene.at(imp).y < 9.0);
        }
        assert_in(stuck, ..=0);
    });
}
