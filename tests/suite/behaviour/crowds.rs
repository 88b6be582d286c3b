//! Many bodies in a small space. The scene's own checks see to speeds, walls and NaN.

use std::collections::{HashMap, HashSet};

use glam::Vec2;
use hordekeep::{Config, EventKind, Level, MonsterId, World, limits};

use super::{Tremor, floor_centres};
use crate::scene::{Plan, Scene, View, assert_in, in_every_view, in_four_views};

/// Two square rooms, and a passage one tile wide between them.
pub fn two_rooms(view: View, side: usize, passage: usize) -> Plan {
    let row = |y| {
        let between = if y == side / 2 { "." } else { "#" };
        [".".repeat(side), between.repeat(passage), ".".repeat(side)].concat()
    };
    view.draw(&(0..side).map(row).collect::<Vec<_>>().join("/"))
}

/// Skeletons spread evenly, but in no rows, over a box.
pub fn scatter(
    scene: &mut Scene,
    count: usize,
    corner: [f32; 2],
    size: [f32; 2],
) -> Vec<MonsterId> {
    scatter_kind(scene, "skeleton", count, corner, size)
}

pub fn scatter_kind(
    scene: &mut Scene,
    kind: &str,
    count: usize,
    corner: [f32; 2],
    size: [f32; 2],
) -> Vec<MonsterId> {
    let spot = |index| (Vec2::new(0.754_877_7, 0.569_840_3) * index as f32).fract();
    (0..count)
        .map(|index| {
            scene.spawn(
                kind,
                Vec2::from(corner) + spot(index) * Vec2::from(size),
                0.0,
            )
        })
        .collect()
}

pub fn most_on_a_tile(scene: &Scene) -> u32 {
    let mut counts = HashMap::new();
    for at in scene.world().monsters().positions() {
        *counts.entry(at.as_ivec2()).or_insert(0) += 1;
    }
    counts.into_values().max().unwrap()
}

pub fn arrivals(scene: &Scene) -> usize {
    let arrivals = scene
        .log
        .iter()
        .filter(|entry| entry.kind == EventKind::Arrived);
    arrivals
        .map(|entry| entry.monster)
        .collect::<HashSet<_>>()
        .len()
}

#[test]
fn a_thousand_monsters_and_a_player_on_one_point_spread_out() {
    in_four_views(|view| {
        let mut scene = view
            .room(30, 30)
            .guards()
            .kind("skeleton", |kind| kind.sight = 0.0)
            .start();
        scatter(&mut scene, 1_000, [15.0, 15.0], [0.0, 0.0]);
        scene.player([15.0, 15.0]);
        assert_in(scene.until(900, |scene| most_on_a_tile(scene) <= 8), ..700);
    });
}

#[test]
fn two_monsters_on_one_point_part_and_come_to_rest() {
    in_every_view(|view| {
        let mut scene = view.room(5, 5).guards().start();
        let pair = scatter(&mut scene, 2, [2.5, 2.5], [0.0, 0.0]);
        scene.run(90);
        assert_in(scene.distance(pair[0], scene.at(pair[1])), 0.59..0.9);
        assert_in(scene.info(pair[0]).velocity.length(), ..0.01);
    });
}

#[test]
fn fifty_monsters_with_one_goal_all_arrive() {
    in_every_view(|view| {
        for (speed, limit) in [(1.5, 900), (limits::SPEED, 300)] {
            let plan = view.room(14, 9).guards().kind("skeleton", |kind| {
                (kind.walk_speed, kind.turn_rate) = (speed, 20.0);
                kind.run_speed = kind.run_speed.max(speed);
            });
            let mut scene = plan.start();
            for monster in scatter(&mut scene, 50, [0.5, 0.5], [6.0, 8.0]) {
                scene.order(monster, [11.5, 4.5]);
            }
            assert_in(scene.until(2000, |scene| arrivals(scene) == 50), ..limit);
        }
    });
}

#[test]
fn walkers_that_meet_head_on_in_a_doorway_all_pass() {
    in_every_view(|view| {
        for (side, passage, each, limit) in [(3, 1, 1, 260), (3, 1, 20, 700), (7, 6, 20, 1300)] {
            let mut scene = two_rooms(view, side, passage).guards().start();
            let (width, middle) = ((2 * side + passage) as f32, side as f32 / 2.0);
            let mut all = Vec::new();
            for (start, end) in [(0.5, width - 0.5), (width - 0.5, 0.5)] {
                let inward = (end - start).signum() * 2.0;
                for monster in scatter(&mut scene, each, [start, middle], [inward, 1.0]) {
                    scene.order(monster, [end, middle]);
                    all.push(monster);
                }
            }
            let mut tremor = Tremor::new(&all);
            let ticks = scene.until(3000, |scene| {
                tremor.watch(scene.world());
                arrivals(scene) == all.len()
            });
            assert_in(ticks, ..limit);
            assert_in(tremor.rate(), ..1.0);
        }
    });
}

#[test]
fn five_hundred_chasers_at_a_door_neither_pile_up_nor_jam() {
    in_four_views(|view| {
        let plan = two_rooms(view, 21, 1).guards();
        let mut scene = plan
            .kind("skeleton", |kind| (kind.sight, kind.fov) = (40.0, 360.0))
            .start();
        let chasers = scatter(&mut scene, 500, [0.5, 0.5], [20.0, 20.0]);
        let player = scene.player([30.5, 10.5]);
        let (mut most, mut tremor) = (0, Tremor::new(&chasers));
        for tick in 0..900 {
            // Those that the wall hides him from press on too.
            for &chaser in chasers.iter().skip(tick % 20).step_by(20) {
                scene.act(|world| world.alert(chaser, player));
            }
            scene.step();
            tremor.watch(scene.world());
            most = most.max(most_on_a_tile(&scene));
        }
        assert_in(most, ..=8);
        assert_in(
            chasers.iter().filter(|&&id| scene.at(id).x > 22.0).count(),
            40..,
        );
        assert_in(tremor.rate(), ..1.0);
    });
}

#[test]
fn a_pack_that_loses_its_target_at_a_door_queues_on_the_way_to_its_guess() {
    in_four_views(|view| {
        let plan = two_rooms(view, 21, 1).guards();
        let mut scene = plan
            .kind("skeleton", |kind| (kind.sight, kind.fov) = (40.0, 360.0))
            .start();
        let pack = scatter(&mut scene, 500, [0.5, 0.5], [20.0, 20.0]);
        let player = scene.player([19.5, 10.5]);
        scene.run(60);
        scene.put(player, [40.5, 1.5]);
        let mut most = 0;
        for _ in 0..1_200 {
            scene.step();
            most = most.max(most_on_a_tile(&scene));
        }
        assert_in(
            pack.iter()
                .filter(|&&id| scene.state(id) == hordekeep::State::Patrol)
                .count(),
            50..,
        );
        assert_in(most, ..=9);
        assert_in(
            pack.iter().filter(|&&id| scene.at(id).x > 22.0).count(),
            40..,
        );
    });
}

#[test]
fn a_crowd_settles_round_a_standing_player() {
    in_four_views(|view| {
        for (count, surround) in [
            (8, false),
            (11, false),
            (40, false),
            (200, false),
            (8, true),
            (13, true),
            (40, true),
        ] {
            let plan = view.room(14, 14).kind("skeleton", |kind| {
                (kind.fov, kind.surround) = (360.0, surround)
            });
            let mut scene = plan.start();
            let crowd = scatter(&mut scene, count, [0.5, 0.5], [13.0, 13.0]);
            scene.player([7.0, 7.0]);
            scene.run(300);
            assert_in(Tremor::over(&mut scene, &crowd, 120), ..0.5);
            assert_in(most_on_a_tile(&scene), ..=8);
            let in_reach = crowd
                .iter()
                .filter(|&&id| scene.distance(id, [7.0, 7.0]) <= 0.8);
            assert_in(in_reach.count(), 4..);
        }
    });
}

#[test]
fn a_mixed_horde_in_a_dungeon_does_not_tremble() {
    let level = Level::dungeon(7, 6_000).unwrap();
    let mut world = World::new(level.clone(), Config::default()).unwrap();
    let kinds = ["skeleton", "imp", "skeleton", "archer", "skeleton"]
        .map(|name| world.kind_id(name).unwrap());
    let mut monsters = Vec::new();
    for (index, at) in floor_centres(&level).step_by(8).enumerate() {
        monsters.push(world.spawn(kinds[index % kinds.len()], at, 0.0).unwrap());
        if index % 100 == 0 {
            world.add_player(at).unwrap();
        }
    }
    let mut tremors: Vec<_> = monsters.chunks(1).map(Tremor::new).collect();
    for _ in 0..1_200 {
        world.step();
        tremors.iter_mut().for_each(|tremor| tremor.watch(&world));
    }
    let rates = || tremors.iter().map(Tremor::rate);
    assert_in(rates().sum::<f32>() / monsters.len() as f32, ..0.3);
    assert_in(rates().fold(0.0, f32::max), ..3.0);
}
