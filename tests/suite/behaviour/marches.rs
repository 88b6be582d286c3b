//! Commands to a group: its places, its search, and its turn with the planner.

use glam::Vec2;
use hordekeep::{Config, EventKind, Level, MonsterId, Order, Terrain, World};

use super::settling::{assert_all_settle, block};
use crate::scene::{assert_in, in_every_view, in_four_views};

/// A hall, a door two tiles wide, and a room with a pillar. Beside the room is a sealed cell.
fn keep() -> String {
    let row = |y: usize| {
        let tile = |x: usize| match (x, y) {
            (14, 1..=2) => '.',
            (14, _) | (27, _) | (22..=23, 8..=9) => '#',
            _ => '.',
        };
        String::from_iter((0..31).map(tile))
    };
    Vec::from_iter((0..14).map(row)).join("/")
}

#[test]
fn a_group_goes_through_a_door_and_rests_each_on_a_place_of_its_own() {
    in_four_views(|view| {
        let mut scene = view.draw(&keep()).start();
        let (ids, point) = (block(&mut scene, "skeleton", 140, 14), Vec2::new(25.5, 9.5));
        scene.command(&ids, Order::Move(point));
        let places = Vec::from_iter(ids.iter().map(|&id| scene.info(id).goal.unwrap()));
        assert!(
            places
                .iter()
                .all(|at| at.x < 27.0 && at.distance(point) < 8.5)
        );
        assert_all_settle(&mut scene, &ids, 1_800);
        assert!(ids.iter().all(|&id| scene.distance(id, point) < 10.0));
    });
}

#[test]
fn a_group_spills_out_of_a_passage_that_is_too_small_for_it() {
    in_four_views(|view| {
        let mut scene = view.draw("........####/...........T/........####").start();
        let ids = block(&mut scene, "skeleton", 12, 3);
        scene.command(&ids, Order::Move(scene.place('T')));
        assert_all_settle(&mut scene, &ids, 600);
    });
}

#[test]
fn with_no_way_each_gives_up_once_and_stands_and_the_same_command_tries_again() {
    in_every_view(|view| {
        let mut scene = view
            .draw("....D..............T/....#...............")
            .start();
        let (ids, point) = (block(&mut scene, "skeleton", 6, 2), scene.place('T'));
        scene.door('D', true);
        scene.command(&ids, Order::Move(point));
        scene.run(120);
        let events = Vec::from_iter(scene.log.iter().map(|it| (it.kind, it.at, it.tick < 8)));
        assert_eq!(events, [(EventKind::GaveUp, point, true); 6]);
        assert!(ids.iter().all(|&id| scene.at(id).x < 2.8));
        scene.door('D', false);
        scene.command(&ids, Order::Move(point));
        scene.until_event(500, ids[0], EventKind::Arrived);
    });
}

#[test]
fn a_command_that_is_repeated_changes_nothing_even_for_a_group_that_grows() {
    in_four_views(|view| {
        let mut scene = view.room(20, 8).guards().start();
        let ids = block(&mut scene, "skeleton", 16, 4);
        for tick in 0..500 {
            scene.command(
                &ids[..(tick / 10).min(16)],
                Order::Move(Vec2::new(15.0, 4.0)),
            );
            scene.step();
        }
        assert_all_settle(&mut scene, &ids, 1);
    });
}

/// Skeletons that stand guard on a dungeon's first so many floor tiles, or on every nth.
fn garrison(floor: usize, count: usize, stride: usize) -> (World, Vec<MonsterId>, Vec<Vec2>) {
    let level = Level::dungeon(3, floor).unwrap();
    let (tiles, mut config) = (
        Vec::from_iter(super::floor_centres(&level)),
        Config::default(),
    );
    (config.kinds[0].roams, config.kinds[0].hearing) = (false, 64.0);
    let mut world = World::new(level, config).unwrap();
    let skeleton = world.kind_id("skeleton").unwrap();
    let places = tiles.iter().step_by(stride).cycle().take(count);
    let ids = places.map(|&at| world.spawn(skeleton, at, 0.0).unwrap());
    let ids = ids.collect();
    (world, ids, tiles)
}

#[test]
fn a_thousand_set_off_within_half_a_second_from_one_corner_or_from_all_over() {
    for stride in [1, 90] {
        let (mut world, ids, tiles) = garrison(100_000, 1_000, stride);
        world
            .command(&ids, Order::Move(tiles[tiles.len() - 1]))
            .unwrap();
        let mut searches = 0;
        for _ in 0..30 {
            world.step();
            searches += world.profile().counters().path_searches;
        }
        // Those that start near the point have searches of their own.
        assert_in(searches, 1..20);
        let runs = |id: &&MonsterId| world.monster(**id).unwrap().velocity.length() > 0.5;
        assert_in(ids.iter().filter(runs).count(), 990..);
        assert_eq!(world.waiting_for_route(), 0);
    }
}

#[test]
fn a_scattered_group_shares_a_search_over_mud_and_each_takes_a_way_as_quick_as_it_would_alone() {
    let is_mud = |x: usize, y: usize| (x / 7 * 5 + y / 9 * 3).is_multiple_of(4);
    let level = Level::from_fn(120, 90, |x, y| x % 30 == 20 && y % 30 > 4).unwrap();
    let level = level.with_terrain("mud", |x, y| is_mud(x, y) && x % 30 != 20);
    let (mut config, mut mud) = (Config::default(), Terrain::new("mud"));
    (mud.speed, config.kinds[0].radius) = (0.25, 0.01);
    config.terrains.push(mud);
    let mut world = World::new(level.unwrap(), config).unwrap();
    let skeleton = world.kind_id("skeleton").unwrap();
    let starts = (0..1_000_u16).map(|it| Vec2::new((it % 40 * 2 + 1).into(), (it / 40 * 3).into()));
    let starts = Vec::from_iter(starts.map(|at| at + 0.5));
    let ids = Vec::from_iter(
        starts
            .iter()
            .map(|&at| world.spawn(skeleton, at, 0.0).unwrap()),
    );
    let point = Vec2::new(116.5, 62.5);
    world.command(&ids, Order::Move(point)).unwrap();
    world.step();
    assert_eq!(
        (
            world.profile().counters().path_searches,
            world.waiting_for_route()
        ),
        (1, 0)
    );
    world.step();

    let time = |route: &[Vec2]| -> f32 {
        let leg = |ends: &[Vec2]| {
            let places = (0..200_u8).map(|it| ends[0].lerp(ends[1], (f32::from(it) + 0.5) / 200.0));
            let slow = places
                .filter(|at| is_mud(at.x as usize, at.y as usize))
                .count();
            ends[0].distance(ends[1]) * (1.0 + 3.0 * slow as f32 / 200.0)
        };
        route.windows(2).map(leg).sum()
    };
    let alone = world.routes(starts.iter().map(|&at| (at, point))).unwrap();
    let shares = (ids.iter().zip(starts).zip(alone)).map(|((&id, start), alone)| {
        time(&[vec![start], world.route_of(id)].concat()) / time(&alone.unwrap())
    });
    assert_in(shares.fold(0.0, f32::max), 0.95..1.15);
}

#[test]
fn flyers_giants_and_others_in_one_group_each_go_their_own_way_to_a_place_that_fits() {
    in_four_views(|view| {
        let wall = |y| if y == 1 || y > 8 { '.' } else { '#' };
        let rows = (0..13).map(|y| format!("........{}.............", wall(y)));
        let plan = view.draw(&Vec::from_iter(rows).join("/"));
        let plan = plan.kind("giant", |kind| kind.radius = 1.2);
        let mut scene = plan
            .kind("ghost", |kind| kind.crosses = vec!["wall".into()])
            .start();
        let mut ids = block(&mut scene, "skeleton", 10, 5);
        let [giant, ghost] =
            [("giant", 2.5), ("ghost", 5.5)].map(|(kind, y)| scene.spawn(kind, [5.5, y], 0.0));
        ids.extend([giant, ghost]);
        scene.command(&ids, Order::Move(Vec2::new(16.5, 4.5)));
        scene.until(300, |scene| scene.at(ghost).x > 8.5);
        assert_in(scene.at(ghost).y, 2.5..8.0);
        scene.until(300, |scene| scene.at(giant).x > 8.5);
        assert_in(scene.at(giant).y, 10.0..);
        assert_all_settle(&mut scene, &ids, 600);
        assert_in(scene.distance(giant, [16.5, 4.5]), ..0.3);
    });
}

#[test]
fn a_command_on_every_tick_to_a_point_that_moves_stalls_nobody() {
    let level = Level::from_fn(160, 60, |x, y| x % 20 == 19 && y % 10 < 2).unwrap();
    let mut world = World::new(level, Config::default()).unwrap();
    let skeleton = world.kind_id("skeleton").unwrap();
    let start = |index: u16| Vec2::new((index / 56).into(), (index % 56).into()) + 0.5;
    let ids = Vec::from_iter((0..1_000).map(|it| world.spawn(skeleton, start(it), 0.0).unwrap()));
    for tick in 0..300_u16 {
        let point = Vec2::new(150.5, 30.0 + 10.0 * (f32::from(tick) / 50.0).sin());
        world.command(&ids, Order::Move(point)).unwrap();
        world.step();
    }
    world.check().unwrap();
    // At full speed each would have gone 17.5 tiles.
    let gain = |(index, &id)| world.monster(id).unwrap().position.distance(start(index));
    let gains = Vec::from_iter((0..).zip(&ids).map(gain));
    assert_in(gains.iter().sum::<f32>() / 1_000.0, 15.0..);
    assert_in(gains.into_iter().fold(99.0, f32::min), 8.0..);
}

#[test]
fn what_the_game_asks_for_is_planned_before_a_storm_of_the_monsters_own() {
    let (mut world, ids, tiles) = garrison(4_000, 8_000, 1);
    world.step();
    world.make_noise(tiles[2_000], 64.0).unwrap();
    let waits = |id: &&MonsterId| world.monster(**id).unwrap().is_waiting;
    let last = Vec::from_iter(ids.iter().rev().filter(waits).take(3).copied());
    let player = world.add_player(tiles[0]).unwrap();
    world.step();
    world.order(last[0], tiles[0]).unwrap();
    world.command(&last[1..2], Order::Move(tiles[0])).unwrap();
    world
        .command(&last[2..], Order::Attack(player.into()))
        .unwrap();
    let mut loaded = World::from_snapshot(&world.to_snapshot(), Default::default()).unwrap();
    (0..3).for_each(|_| world.step());
    assert!(last.iter().all(|&id| !world.route_of(id).is_empty()));
    assert_in(world.waiting_for_route(), 500..);
    (0..3).for_each(|_| loaded.step());
    assert_eq!(loaded.hash(), world.hash());
}
