//! Who yields to whom, and where there is room.

use glam::Vec2;
use hordekeep::{EventKind, Kind, MonsterId, Order};

use super::Tremor;
use super::crowds::{arrivals, most_on_a_tile, scatter, scatter_kind, two_rooms};
use crate::scene::{Plan, Scene, assert_in, in_every_view, in_four_views};

/// Radius and run speed, and the ticks in which such a body must cross 8 tiles of passage.
const BODIES: [(f32, f32, u32); 4] = [
    (0.3, 3.5, 170),
    (0.1, 9.0, 70),
    (0.49, 3.5, 200),
    (0.3, 1.5, 400),
];

fn with_body(plan: Plan, name: &str, radius: f32, speed: f32) -> Plan {
    plan.kind(name, |kind| {
        (kind.radius, kind.run_speed) = (radius, speed);
        kind.reach = kind.reach.max(radius + 0.5);
    })
}

fn blind(kind: &mut Kind) {
    kind.sight = 0.0;
}

fn count_past(scene: &Scene, monsters: &[MonsterId], x: f32) -> usize {
    monsters.iter().filter(|&&id| scene.at(id).x > x).count()
}

#[test]
fn a_chaser_gets_past_calm_allies_that_plug_a_passage() {
    in_every_view(|view| {
        for ((radius, speed, limit), facing) in BODIES
            .into_iter()
            .flat_map(|body| [(body, 0.0), (body, 180.0)])
        {
            let plan = with_body(view.draw("M.m.m...P").guards(), "skeleton", radius, speed);
            let mut scene = plan.kind("ally", blind).start();
            let chaser = scene.spawn("skeleton", 'M', 0.0);
            for at in scene.marks('m') {
                scene.spawn("ally", at, facing);
            }
            scene.player('P');
            assert_in(
                scene.until_event(900, chaser, EventKind::Attack).tick,
                ..limit,
            );
        }
    });
}

#[test]
fn a_swordsman_gets_past_an_archer_in_a_passage_and_both_attack() {
    in_every_view(|view| {
        for (radius, speed, limit) in BODIES {
            let plan = with_body(view.draw("M..A....P"), "skeleton", radius, speed);
            let mut scene = with_body(plan, "archer", radius, speed).start();
            let (swordsman, archer) = (
                scene.spawn("skeleton", 'M', 0.0),
                scene.spawn("archer", 'A', 0.0),
            );
            scene.player('P');
            assert_in(
                scene.until_event(900, swordsman, EventKind::Attack).tick,
                ..limit,
            );
            scene.until_event(61, archer, EventKind::Attack);
            assert_in(scene.distance(archer, 'P'), 4.9..7.0);
            assert_in(Tremor::over(&mut scene, &[swordsman, archer], 120), ..=0.5);
        }
    });
}

#[test]
fn swordsmen_work_their_way_through_a_corridor_full_of_archers() {
    in_four_views(|view| {
        let eyes = |kind: &mut Kind| (kind.sight, kind.fov) = (40.0, 360.0);
        let mut scene = view
            .room(30, 2)
            .kind("skeleton", eyes)
            .kind("archer", eyes)
            .start();
        let swordsmen = scatter(&mut scene, 12, [0.5, 0.5], [9.0, 1.0]);
        let archers = scatter_kind(&mut scene, "archer", 40, [10.5, 0.5], [11.0, 1.0]);
        scene.player([29.0, 1.0]);
        scene.until(900, |scene| count_past(scene, &swordsmen, 26.0) == 12);
        scene.run(120);
        assert_in(most_on_a_tile(&scene), ..=8);
        assert_in(Tremor::over(&mut scene, &archers, 120), ..0.2);
    });
}

#[test]
fn a_walker_gets_past_guards_in_a_passage() {
    in_every_view(|view| {
        let mut scene = view.draw("M.m.m......G").guards().start();
        let walker = scene.spawn("skeleton", 'M', 0.0);
        let guards: Vec<_> = (scene.marks('m').into_iter())
            .map(|at| scene.spawn("skeleton", at, 0.0))
            .collect();
        scene.order(walker, 'G');
        assert_in(
            scene.until_event(900, walker, EventKind::Arrived).tick,
            ..480,
        );
        assert_eq!(count_past(&scene, &guards, 8.0), 0);
    });
}

#[test]
fn three_hundred_walkers_pass_a_door_without_a_crush_or_a_jam() {
    in_four_views(|view| {
        let mut scene = two_rooms(view, 21, 1).guards().start();
        let walkers = scatter(&mut scene, 300, [0.5, 0.5], [20.0, 20.0]);
        walkers.iter().for_each(|&id| scene.order(id, [40.5, 10.5]));
        let mut most = 0;
        scene.until(3_000, |scene| {
            most = most.max(most_on_a_tile(scene));
            count_past(scene, &walkers, 22.0) == 300
        });
        assert_in(most, ..=12);
    });
}

#[test]
fn two_crowds_of_walkers_pass_each_other_at_a_door() {
    in_four_views(|view| {
        let mut scene = two_rooms(view, 11, 1).guards().start();
        for (corner, goal) in [(0.5, 21.5), (14.5, 1.5)] {
            for walker in scatter(&mut scene, 60, [corner, 0.5], [8.0, 10.0]) {
                scene.order(walker, [goal, 5.5]);
            }
        }
        let mut most = 0;
        scene.until(2_000, |scene| {
            most = most.max(most_on_a_tile(scene));
            arrivals(scene) == 120
        });
        assert_in(most, ..=14);
    });
}

#[test]
fn walkers_do_not_crush_chasers_that_block_their_door() {
    in_four_views(|view| {
        let plan = two_rooms(view, 15, 1).guards().kind("walker", blind);
        let mut scene = plan.kind("skeleton", |kind| kind.fov = 360.0).start();
        scatter(&mut scene, 40, [10.5, 5.5], [4.0, 4.0]);
        let walkers = scatter_kind(&mut scene, "walker", 160, [0.5, 0.5], [10.0, 14.0]);
        walkers.iter().for_each(|&id| scene.order(id, [28.5, 7.5]));
        scene.player([17.5, 7.5]);
        let mut most = 0;
        for _ in 0..1_200 {
            scene.step();
            most = most.max(most_on_a_tile(&scene));
        }
        assert_in(most, ..=13);
        assert_in(count_past(&scene, &walkers, 20.0), 40..);
    });
}

#[test]
fn walkers_that_turn_into_a_hall_spread_over_its_width() {
    // The wall that the shortest way follows: plain, with doors at its ends, and with alcoves.
    for wall in [
        "...########################...",
        "##.########################.##",
        "...##.##.##.##.##.##.##.###...",
    ] {
        in_four_views(|view| {
            let (hall, rooms) = (".".repeat(30), format!("...{}...", "#".repeat(24)));
            let rows = [[&*hall; 8].as_slice(), &[wall], &[&*rooms; 6]].concat();
            let mut scene = view.draw(&rows.join("/")).guards().start();
            let mut walkers = scatter(&mut scene, 48, [0.5, 10.5], [2.0, 4.0]);
            walkers.iter().for_each(|&id| scene.order(id, [28.5, 13.5]));
            let mut by_band = [0; 4];
            scene.until(2_400, |scene| {
                walkers.retain(|&id| {
                    let Vec2 { x, y } = scene.at(id);
                    by_band[(y as usize / 2).min(3)] += u32::from(x > 15.0);
                    x <= 15.0
                });
                arrivals(scene) == 48
            });
            let used = by_band.iter().filter(|&&count| count >= 6).count();
            let most = by_band.into_iter().max().unwrap();
            assert!(used >= 3 && most <= 24, "{wall}: {by_band:?}");
        });
    }
}

#[test]
fn a_walk_with_no_turn_is_straight() {
    in_every_view(|view| {
        let mut scene = view.room(20, 8).guards().start();
        let walker = scene.spawn("skeleton", [0.5, 1.5], 0.0);
        scene.order(walker, [19.5, 1.5]);
        scene.until(740, |scene| {
            assert_in(scene.at(walker).y, 1.4..1.6);
            arrivals(scene) == 1
        });
    });
}

#[test]
fn walkers_in_their_aisles_get_round_a_wall_that_shuts_across_them() {
    in_four_views(|view| {
        let (hall, rooms) = (".".repeat(30), format!("...{}...", "#".repeat(24)));
        let rows = [[&*hall; 8].as_slice(), &[&*rooms; 3]].concat();
        let mut scene = view.draw(&rows.join("/")).guards().start();
        for walker in scatter(&mut scene, 12, [0.5, 8.5], [2.0, 2.0]) {
            scene.order(walker, [28.5, 10.5]);
        }
        scene.run(400);
        (0..7u8).for_each(|y| scene.door([16.5, f32::from(y) + 0.5], true));
        assert_in(scene.until(2_000, |scene| arrivals(scene) == 12), ..1_300);
    });
}

#[test]
fn two_bodies_share_a_push_in_inverse_proportion_to_their_masses() {
    in_every_view(|view| {
        for mass in [1.0, 3.0] {
            let plan = view.room(8, 8).guards();
            let mut scene = plan.kind("ogre", |kind| kind.mass = mass).start();
            let starts = [[3.9, 3.9], [4.1, 4.1]];
            let light = scene.spawn("skeleton", starts[0], 0.0);
            let heavy = scene.spawn("ogre", starts[1], 0.0);
            scene.run(120);
            let moved = scene.distance(light, starts[0]) / scene.distance(heavy, starts[1]);
            assert_in(moved / mass, 0.85..1.2);
        }
    });
}

#[test]
fn the_quick_get_past_the_slow() {
    // The speeds of the one and of the thirty, the reach of the one, and the width of the hall.
    for (quick, slow, reach, width) in [
        (6.0, 1.0, 0.8, 5),
        (6.0, 1.0, 3.0, 5),
        (3.5, 1.5, 0.8, 3),
        (12.0, 3.5, 0.8, 2),
    ] {
        for swarms in [f32::INFINITY, 0.0] {
            in_four_views(|view| {
                let [alone, behind] = [0, 30].map(|count| {
                    let plan = view.room(40, width).guards().kind("skeleton", |kind| {
                        (kind.swarms, kind.sight) = (swarms, 0.0);
                        (kind.walk_speed, kind.run_speed) = (slow, slow);
                    });
                    let plan = plan.kind("quick", |kind| {
                        (kind.walk_speed, kind.run_speed, kind.reach) = (quick, quick, reach);
                    });
                    let (mut scene, goal) = (plan.start(), [39.5, width as f32 / 2.0]);
                    let size = [12.0 / width as f32, width as f32 - 0.6];
                    let mut all = scatter(&mut scene, count, [2.5, 0.3], size);
                    all.push(scene.spawn("quick", [0.5, goal[1]], 0.0));
                    scene.player(goal);
                    for &id in all.iter().filter(|_| swarms == 0.0) {
                        scene.order(id, goal);
                    }
                    scene.until(3_000, |scene| scene.at(all[count]).x > 34.0)
                });
                assert_in(behind, ..alone * 3 / 2);
            });
        }
    }
}

#[test]
fn a_walker_is_not_wedged_between_a_wall_and_a_player_whom_it_does_not_see() {
    let drawing = "M..#..../...#..../......../...#...G";
    in_every_view(|view| {
        for (place, radius) in [([2.4, 2.6], 0.45), ([2.35, 2.6], 0.49), ([2.6, 2.4], 0.3)] {
            let plan = view.draw(drawing).guards().kind("skeleton", blind);
            let mut scene = plan.kind("skeleton", |kind| kind.radius = radius).start();
            let walker = scene.spawn("skeleton", 'M', 0.0);
            scene.player(place);
            scene.order(walker, 'G');
            scene.until_event(600, walker, EventKind::Arrived);
        }
    });
}

#[test]
fn an_attacker_gets_past_another_player_to_its_target() {
    in_every_view(|view| {
        let mut scene = view.room(9, 3).guards().start();
        let monster = scene.spawn("skeleton", [0.5, 1.5], 0.0);
        let [_, target] = [3.5, 6.5].map(|x| scene.player([x, 1.5]));
        scene.act(|world| world.command(&[monster], Order::Attack(target.into())));
        let attack = scene.until_event(240, monster, EventKind::Attack);
        assert_eq!(attack.target, Some(target.into()));
    });
}
