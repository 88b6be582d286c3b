//! The library as a game uses it.

use std::time::Duration;

use glam::Vec2;
use hordekeep::{Config, ErrorKind, EventKind, Execution, Kind, Level, MonsterId, State, World};

use crate::engines::{assert_same, fast, reference};

const HALL: &str = "\
####################
#..................#
#........##........#
#........##........#
####################";

/// Three skeletons on patrol, and a player whom one of them sees.
fn hall() -> World {
    let mut world = World::new(Level::from_text(HALL).unwrap(), Config::default()).unwrap();
    let skeleton = world.kind_id("skeleton").unwrap();
    for (x, facing) in [(1.5, 0.0), (12.5, 0.0), (17.5, 90.0)] {
        let id = world.spawn(skeleton, [x, 2.5], facing).unwrap();
        world.set_user_data(id, x as u64).unwrap();
    }
    world.add_player(Vec2::new(7.5, 3.5)).unwrap();
    world
}

#[test]
fn the_slices_agree_with_each_monster_and_cast_to_bytes() {
    let mut world = hall();
    for _ in 0..30 {
        world.step();
        let monsters = world.monsters();
        assert_eq!(
            bytemuck::cast_slice::<_, u8>(monsters.positions()).len(),
            3 * 8
        );
        for (row, &id) in monsters.ids().iter().enumerate() {
            let one = world.monster(id).unwrap();
            assert_eq!(
                (one.position, one.velocity),
                (monsters.positions()[row], monsters.velocities()[row])
            );
            assert_eq!(
                (one.facing, one.state),
                (monsters.facings()[row], monsters.states()[row])
            );
            assert_eq!(
                (one.kind, one.user_data),
                (monsters.kinds()[row], monsters.user_data()[row])
            );
        }
    }
    assert!(world.monsters().states().contains(&State::Chase));
}

#[test]
fn frame_time_becomes_whole_ticks_and_a_fraction() {
    let (mut framed, mut stepped) = (hall(), hall());
    let first = framed.advance(Duration::from_millis(10));
    assert_eq!((first.ticks, (first.fraction * 100.0).round()), (0, 60.0));
    let second = framed.advance(Duration::from_millis(65));
    assert_eq!((second.ticks, (second.fraction * 100.0).round()), (4, 50.0));
    let kinds: Vec<_> = framed.events().iter().map(|event| event.kind).collect();
    assert_eq!(
        kinds,
        [EventKind::Spotted],
        "the first tick's event outlives the other three"
    );

    (0..3).for_each(|_| stepped.step());
    let before = stepped.monsters().positions().to_vec();
    stepped.step();
    assert_eq!(framed.hash(), stepped.hash());
    let monsters = framed.monsters();
    for ((halfway, after), before) in monsters
        .interpolated(0.5)
        .zip(monsters.positions())
        .zip(before)
    {
        assert!(*after != before && halfway.abs_diff_eq(after.midpoint(before), 1e-5));
    }
    assert_eq!(framed.advance(Duration::MAX).ticks, 15);
}

#[test]
fn a_game_casts_its_own_routes() {
    let world = hall();
    let (west, east, rock) = ([7.5, 3.5], [12.5, 3.25], [9.5, 3.5]);
    let routes = world
        .routes([(west, east), (west, rock), (west, east)])
        .unwrap();
    let route = routes[0].as_ref().unwrap();
    assert_eq!(
        (route[0], route[route.len() - 1]),
        (west.into(), east.into())
    );
    assert!(route.len() > 2 && routes[1].is_none() && routes[2] == routes[0]);
    let legs = route.windows(2).map(|leg| (leg[0], leg[1]));
    assert!(
        world
            .rays_are_clear(legs)
            .unwrap()
            .iter()
            .all(|&clear| clear)
    );
}

#[test]
fn equal_requests_share_one_search() {
    let mut world = World::new(Level::from_text(HALL).unwrap(), Config::default()).unwrap();
    let ids = [0.0; 9].map(|facing| {
        world
            .spawn(world.kind_id("skeleton").unwrap(), [1.5, 3.5], facing)
            .unwrap()
    });
    ids.iter()
        .for_each(|&id| world.order(id, [18.5, 3.5]).unwrap());
    world.step();
    assert_eq!(
        (
            world.profile().counters().path_searches,
            world.waiting_for_route()
        ),
        (1, 0)
    );
    world.step();
    assert!(
        ids.iter()
            .all(|&id| world.route_of(id).last() == Some(&Vec2::new(18.5, 3.5)))
    );
}

#[test]
fn a_tick_in_which_all_ask_serves_few_and_the_first_spawned_first() {
    let level = Level::from_fn(100, 100, |_, _| false).unwrap();
    let mut config = Config::default();
    config.kinds[0].patrol_range = 30.0;
    let mut world = World::new(level, config).unwrap();
    let skeleton = world.kind_id("skeleton").unwrap();
    // The rows are sorted by place, which is not the order of spawning.
    let place = |n: usize| [99.5 - (n % 100) as f32, 99.5 - (n / 100) as f32];
    let spawn = |n| world.spawn(skeleton, place(n), 0.0).unwrap();
    let ids: Vec<_> = (0..8_000).map(spawn).collect();
    world.step();
    assert_eq!(world.waiting_for_route(), 8_000 - 32);
    world.step();
    assert_eq!(world.waiting_for_route(), 8_000 - 32 - 100);
    let waits = |&id| world.monster(id).unwrap().is_waiting;
    assert_eq!(ids.iter().position(waits), Some(32));
}

#[test]
fn a_storm_of_requests_is_served_longest_waiter_first_under_a_budget() {
    let mut world = World::new(
        Level::from_fn(40, 40, |_, _| false).unwrap(),
        Config::default(),
    )
    .unwrap();
    let skeleton = world.kind_id("skeleton").unwrap();
    let place = |n: usize| [(n % 40) as f32 + 0.5, (n / 40 % 40) as f32 + 0.5];
    let ids = Vec::from_iter((0..1_600).map(|n| world.spawn(skeleton, place(n), 0.0).unwrap()));
    // They ask in the reverse of the order that ties go by, and no two can share a search.
    for (n, &id) in ids.iter().enumerate().rev() {
        world.order(id, place(n + 800)).unwrap();
    }
    for tick in 1..=2 {
        world.step();
        assert_eq!(world.waiting_for_route(), 1_600 - 544 * tick);
        let walks = |&id| !world.monster(id).unwrap().is_waiting;
        assert_eq!(
            ids.iter().position(walks).unwrap_or(1_600),
            1_600 - 544 * (tick - 1)
        );
    }
}

#[test]
fn bad_calls_are_refused_with_their_cause() {
    let mut world = hall();
    let (skeleton, id) = (
        world.kind_id("skeleton").unwrap(),
        world.monsters().ids()[0],
    );
    let config = |edit: fn(&mut Config)| {
        let mut config = Config::default();
        edit(&mut config);
        World::new(Level::from_text(HALL).unwrap(), config).err()
    };
    let before = world.hash();
    let refusals = [
        (world.spawn(skeleton, [0.5, 0.5], 0.0).err(), "in a wall"),
        (
            world.spawn(skeleton, [-3.0, 0.5], 0.0).err(),
            "off the map of 20 x 5",
        ),
        (world.spawn(skeleton, [f32::NAN, 1.5], 0.0).err(), "NaN"),
        (
            world.spawn(skeleton, [1.5, 1.5], f32::INFINITY).err(),
            "facing",
        ),
        (world.add_player([1e9, 0.0]).err(), "not a place"),
        (world.teleport(id, [9.5, 2.5]).err(), "in a wall"),
        (world.stun(id, -1.0).err(), "stun of -1"),
        (world.alert(id, id).err(), "itself"),
        (world.set_wall(20, 0, false).err(), "off the map"),
        (world.make_noise([1.5, 1.5], 1e3).err(), "loudness"),
        (config(|config| config.trail_life = 61.0), "trail life"),
        (
            config(|config| config.kinds[1].radius = 2.5),
            "\"imp\": radius = 2.5",
        ),
        (config(|config| config.kinds.push(Kind::imp())), "two kinds"),
        (config(|config| config.kinds.clear()), "0 kinds"),
    ];
    for (error, cause) in refusals {
        let error = error.expect(cause);
        assert!(
            error.kind() == ErrorKind::Invalid && error.to_string().contains(cause),
            "{error}"
        );
    }
    assert_eq!(world.hash(), before);
}

#[test]
fn a_clone_goes_its_own_way() {
    let mut world = hall();
    (0..20).for_each(|_| world.step());
    let mut twin = world.clone();
    (0..50).for_each(|_| world.step());
    assert_eq!(twin.tick(), 20);
    (0..50).for_each(|_| twin.step());
    assert_same(&world, &twin, "a clone");
}

#[test]
fn a_snapshot_goes_on_as_an_unbroken_world_with_the_same_handles() {
    let mut world = hall();
    (0..45).for_each(|_| world.step());
    let (bytes, id) = (world.to_snapshot(), world.monsters().ids()[0]);
    (0..400).for_each(|_| world.step());
    for execution in [fast(2, true), reference()] {
        let mut resumed = World::from_snapshot(&bytes, execution).unwrap();
        (0..400).for_each(|_| resumed.step());
        assert_same(&world, &resumed, "a resumed world");
        assert_eq!(world.monster(id), resumed.monster(id));
    }
}

#[test]
fn a_handle_names_a_stranger_in_another_world_and_after_a_rollback() {
    let (mut world, other) = (hall(), hall());
    let first = MonsterId::from_bits(0);
    assert_eq!(world.monster(first).unwrap().user_data, 1);
    world.despawn(first).unwrap();
    assert!(world.monster(first).is_none() && other.monster(first).is_some());

    let [skeleton, imp] = ["skeleton", "imp"].map(|name| world.kind_id(name).unwrap());
    let saved = world.to_snapshot();
    let undone = world.spawn(skeleton, [3.5, 1.5], 0.0).unwrap();
    world.restore(&saved).unwrap();
    assert_eq!(world.monster(undone), None);
    world.spawn(imp, [5.5, 1.5], 0.0).unwrap();
    assert_eq!(world.monster(undone).unwrap().kind, imp);
}

#[test]
fn cover_stops_a_games_rays_and_water_its_routes() {
    let level = Level::from_text("..%..~..").unwrap();
    let world = World::new(level, Config::default()).unwrap();
    let across = [([0.5, 0.5], [4.5, 0.5]), ([3.5, 0.5], [7.5, 0.5])];
    assert_eq!(world.rays_are_clear(across).unwrap(), [false, true]);
    let routes = world.routes(across).unwrap();
    assert!(routes[0].is_some() && routes[1].is_none());
}

#[test]
fn a_damaged_snapshot_is_refused() {
    let bytes = hall().to_snapshot();
    let refusal = |bytes: &[u8]| {
        World::from_snapshot(bytes, Execution::default())
            .unwrap_err()
            .to_string()
    };
    for place in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[place] ^= 0x10;
        assert!(
            refusal(&damaged).contains("snapshot") && refusal(&bytes[..place]).contains("snapshot")
        );
    }
}

/// The checksum stops accidents. This is for files that a faulty program wrote whole.
#[test]
fn a_wrong_snapshot_with_a_right_checksum_never_panics() {
    const HEADER: usize = 26;
    let mut world = hall();
    (0..45).for_each(|_| world.step());
    let (bytes, mut refused) = (world.to_snapshot(), 0);
    for (place, flip) in
        (HEADER..bytes.len()).flat_map(|place| [0x01, 0x40, 0xff].map(|flip| (place, flip)))
    {
        let mut wrong = bytes.clone();
        wrong[place] ^= flip;
        let checksum = crc32fast::hash(&wrong[HEADER..]);
        wrong[HEADER - 4..HEADER].copy_from_slice(&checksum.to_le_bytes());
        match World::from_snapshot(&wrong, Execution::default()) {
            Ok(mut world) => (0..130).for_each(|_| world.step()),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > bytes.len());
}

#[test]
fn a_snapshot_that_works_more_doors_a_tick_than_it_has_monsters_is_refused() {
    let bytes = include_bytes!("../finds/endless-doors.snap");
    let error = hordekeep::Simulation::from_snapshot(bytes, Execution::default()).unwrap_err();
    assert!(
        error.to_string().contains("its scenario is wrong"),
        "{error}"
    );
}
