//! Where each sort of body walks: over what it crosses, through what it fits, and round slow ground.

use hordekeep::{EventKind, Kind, MonsterId, State, Tile};

use crate::scene::{Scene, View, assert_in, in_every_view, in_four_views};

/// A wall with a gap of one tile beside the straight way, and one of four far off.
const TWO_GAPS: &str = "
    .......#......./
    .......#......./
    ..A.........B../
    .......#......./
    .......#......./
    .......#......./
    .............../
    .............../
    .............../
    ...............";

/// Steps until the monster raises an event, and gives the places that it passed.
fn trace(scene: &mut Scene, monster: MonsterId, end: EventKind) -> Vec<glam::Vec2> {
    let (before, mut places) = (scene.events(monster, end).len(), Vec::new());
    scene.until(3_000, |scene| {
        places.push(scene.at(monster));
        scene.events(monster, end).len() > before
    });
    places
}

fn lowest(places: &[glam::Vec2]) -> f32 {
    places.iter().map(|at| at.y).fold(0.0, f32::max)
}

fn paint(scene: &mut Scene, letter: char, name: &str) {
    for place in scene.marks(letter) {
        let [x, y] = scene.in_world(place).as_ivec2().into();
        scene.act(|world| world.set_terrain(x, y, world.terrain_id(name).unwrap()));
    }
}

#[test]
fn a_body_takes_the_nearest_gap_that_it_fits() {
    in_four_views(|view| {
        for radius in [0.3, 0.5, 0.51, 1.0, 1.3, 2.0] {
            let plan = view.draw(TWO_GAPS).guards();
            let mut scene = plan.kind("skeleton", |kind| kind.radius = radius).start();
            let monster = scene.spawn("skeleton", 'A', 0.0);
            scene.order(monster, 'B');
            let places = trace(&mut scene, monster, EventKind::Arrived);
            assert_eq!(lowest(&places) > 6.0, radius > 0.5, "{radius}");
            assert_in(scene.distance(monster, 'B'), ..1.01);
        }
    });
}

#[test]
fn a_wide_body_goes_up_to_a_wall_and_gives_up_on_a_place_that_it_does_not_fit() {
    in_four_views(|view| {
        for radius in [0.8, 1.4, 2.0] {
            let plan =
                view.draw("C........###/.........###/......A...N./.........###/.........###");
            let mut scene = plan
                .guards()
                .kind("skeleton", |kind| kind.radius = radius)
                .start();
            let monster = scene.spawn("skeleton", 'A', 0.0);
            scene.order(monster, 'C');
            scene.until_event(300, monster, EventKind::Arrived);
            assert_in(scene.distance(monster, 'C'), ..1.0 + 1.5 * radius);
            scene.order(monster, 'N');
            scene.until_event(5, monster, EventKind::GaveUp);
        }
    });
}

#[test]
fn a_wide_patrol_visits_only_the_waypoints_that_it_can_reach() {
    in_four_views(|view| {
        let plan = view.draw("..........#.../.G..A...G...G./..........#...");
        let mut scene = plan.kind("skeleton", |kind| kind.radius = 0.9).start();
        let monster = scene.spawn("skeleton", 'A', 0.0);
        scene.run(900);
        let arrivals = scene.events(monster, EventKind::Arrived);
        assert_in(arrivals.len(), 3..);
        let near_side = &scene.marks('G')[..2];
        assert!(
            arrivals
                .iter()
                .all(|arrival| near_side.contains(&arrival.at))
        );
    });
}

#[test]
fn a_gate_admits_one_side_and_a_flyer_takes_orders_over_water() {
    in_every_view(|view| {
        let plan = view
            .draw("A.g.B~~W~")
            .guards()
            .terrain('~', "water", |_| {});
        let mut scene = (plan.terrain('g', "gate", |gate| gate.like = Tile::Wall))
            .kind("warden", |kind| kind.crosses = vec!["gate".into()])
            .kind("harpy", |kind| {
                kind.crosses = vec!["gate".into(), "water".into()]
            })
            .start();
        paint(&mut scene, 'W', "water");
        let lake = scene.in_world('W');
        for (kind, outcome) in [
            ("skeleton", EventKind::GaveUp),
            ("warden", EventKind::Arrived),
            ("harpy", EventKind::Arrived),
        ] {
            let monster = scene.spawn(kind, 'A', 0.0);
            scene.order(monster, 'B');
            scene.until_event(200, monster, outcome);
            let is_taken = scene.act(|world| {
                Ok([
                    world.order(monster, lake).is_ok(),
                    world.set_round(monster, [lake]).is_ok(),
                ])
            });
            assert_eq!(is_taken, [kind == "harpy"; 2]);
            if kind == "harpy" {
                scene.until_event(200, monster, EventKind::Arrived);
            }
            scene.act(|world| world.despawn(monster));
        }
    });
}

#[test]
fn a_wide_walker_follows_a_gap_that_narrows_or_widens() {
    in_four_views(|view| {
        for is_wide_at_first in [false, true] {
            let plan = view.draw(&TWO_GAPS.replacen(".#.", ".D.", 2)).guards();
            let mut scene = plan.kind("skeleton", |kind| kind.radius = 0.9).start();
            let set_doors = |scene: &mut Scene, closed| {
                (scene.marks('D').into_iter()).for_each(|door| scene.door(door, closed));
            };
            set_doors(&mut scene, !is_wide_at_first);
            let monster = scene.spawn("skeleton", [2.5, 1.5], 0.0);
            scene.order(monster, [12.5, 1.5]);
            scene.run(20);
            set_doors(&mut scene, is_wide_at_first);
            let places = trace(&mut scene, monster, EventKind::Arrived);
            assert_eq!(lowest(&places) > 6.0, is_wide_at_first);
        }
    });
}

/// A field whose `m` are of this speed, and whose other letters are floor.
fn field(view: View, speed: f32, drawing: &str) -> Scene {
    let plan = view.draw(drawing).guards();
    plan.terrain('m', "ground", |it| it.speed = speed).start()
}

#[test]
fn a_walker_goes_round_a_bog_wades_a_strip_and_uses_a_road() {
    let bog = "A..mmmmmm..B/...mmmmmm.../...mmmmmm.../............";
    let strip = "A....m.....B/.....m....../.....m....../............";
    let road = "A................B/................../mmmmmmmmmmmmmmmmmm";
    in_four_views(|view| {
        for (drawing, speed, leaves_line) in
            [(bog, 0.4, true), (strip, 0.6, false), (road, 1.5, true)]
        {
            let mut scene = field(view, speed, drawing);
            let monster = scene.spawn("skeleton", 'A', 0.0);
            scene.order(monster, 'B');
            let places = trace(&mut scene, monster, EventKind::Arrived);
            assert_eq!(lowest(&places) > 2.0, leaves_line, "{drawing}");
            let ends = (scene.in_world('A'), scene.in_world('B'));
            let route = scene.world().routes([ends]).unwrap().remove(0).unwrap();
            assert_eq!(route.len() > 2, leaves_line, "{drawing}");
        }
    });
}

#[test]
fn a_walker_thinks_again_when_a_bog_or_a_road_is_laid_ahead() {
    let bog = "A..xxxxxx..B/...xxxxxx.../...xxxxxx.../............";
    let road = "A......................B/......................../xxxxxxxxxxxxxxxxxxxxxxxx";
    in_four_views(|view| {
        for (drawing, speed) in [(bog, 0.2), (road, 2.0)] {
            let mut scene = field(view, speed, drawing);
            let monster = scene.spawn("skeleton", 'A', 0.0);
            scene.order(monster, 'B');
            scene.run(20);
            paint(&mut scene, 'x', "ground");
            assert_in(
                lowest(&trace(&mut scene, monster, EventKind::Arrived)),
                2.0..,
            );
        }
    });
}

#[test]
fn slow_ground_is_not_taken_for_being_stuck() {
    in_four_views(|view| {
        let mut scene = field(view, 0.1, "AmmmmmB");
        scene.act(|world| {
            let mut blind = Kind::skeleton();
            (blind.roams, blind.sight, blind.smell) = (false, 0.0, 0.0);
            world.replace_kind(world.kind_id("skeleton").unwrap(), blind)
        });
        let monster = scene.spawn("skeleton", 'A', 0.0);
        scene.order(monster, 'B');
        scene.until_event(2_100, monster, EventKind::Arrived);
        assert_eq!(scene.world().route_waits().iter().sum::<u64>(), 1);

        let player = scene.player('A');
        scene.act(|world| world.alert(monster, player));
        scene.until_state(1_000, monster, State::Confused);
        assert_in(scene.distance(monster, 'A'), ..0.7);
    });
}

#[test]
fn walkers_spread_over_a_road_and_keep_to_it() {
    let row = |letter: &str| format!("{}/", letter.repeat(60));
    let drawing = [row("."), row("m").repeat(4), row(".")].concat();
    in_four_views(|view| {
        let mut scene = field(view, 2.0, drawing.trim_end_matches('/'));
        let mut lines = Vec::new();
        for _ in 0..5 {
            let monster = scene.spawn("skeleton", [0.5, 0.5], 0.0);
            scene.order(monster, [59.5, 0.5]);
            let places = trace(&mut scene, monster, EventKind::Arrived);
            lines.push(places[places.len() / 2].y);
            scene.act(|world| world.despawn(monster));
        }
        lines.sort_by(f32::total_cmp);
        assert!(
            lines[0] > 1.0 && lines[4] < 5.0 && lines[4] - lines[0] > 1.5,
            "{lines:?}"
        );
    });
}
