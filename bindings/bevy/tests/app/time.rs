//! Fixed steps, frames and pauses.

use super::*;

const FIXED_RATES: [f64; 6] = [6.25, 30.0, 50.0, 60.0, 64.0, 240.0];

#[test]
fn any_fixed_rate_plays_the_librarys_game_at_its_speed() {
    let cast = [
        ("zombie", [12.5, 6.5]),
        ("skeleton", [2.5, 2.5]),
        ("imp", [9.5, 1.5]),
    ];
    let mut expected = world(HALL);
    for (kind, place) in cast {
        (expected.spawn(expected.kind_id(kind).unwrap(), place, 0.0)).unwrap();
    }
    expected.add_player([12.5, 1.5]).unwrap();
    let mut kinds = Vec::new();
    for _ in 0..240 {
        expected.step();
        kinds.extend(expected.events().iter().map(|event| event.kind));
    }
    assert!(kinds.contains(&EventKind::Attack));

    for hz in FIXED_RATES.into_iter().chain([1.0 / 0.016_666_666]) {
        let mut game = Game::new(PIXELS);
        game.app.insert_resource(Time::<Fixed>::from_hz(hz));
        cast.into_iter()
            .for_each(|(kind, place)| _ = game.monster(kind, place));
        game.spawn(Player, [12.5, 1.5]);
        game.run((4.0 * hz) as usize);
        assert_eq!(game.horde().world().tick(), 240, "{hz} Hz");
        assert_eq!(game.horde().world().hash(), expected.hash(), "{hz} Hz");
        let heard = game.take::<MonsterEvent>();
        assert!(heard.iter().map(|event| &event.kind).eq(&kinds), "{hz} Hz");
    }
}

/// A zombie that is running along a corridor at its full speed.
pub fn runner(fixed_hz: f64, frames_a_second: f64) -> (Game, Entity) {
    let mut game = Game::without_horde(PIXELS);
    game.load(world(&vec![".".repeat(60); 9].join("\n")));
    game.set_rates(fixed_hz, frames_a_second);
    let monster = game.monster("zombie", [1.5, 4.5]);
    game.spawn(Player, [58.5, 4.5]);
    game.run(2 * frames_a_second as usize);
    (game, monster)
}

#[test]
fn a_runner_moves_evenly_from_frame_to_frame_at_any_rates() {
    for (hz, frames) in FIXED_RATES
        .into_iter()
        .flat_map(|hz| [(hz, 45.0), (hz, 144.0)])
    {
        let (mut game, monster) = runner(hz, frames);
        let stride = Kind::skeleton().run_speed * 16.0 / frames as f32;
        for _ in 0..50 {
            let before = game.transform(monster).translation;
            game.run(1);
            let moved = game.transform(monster).translation.distance(before);
            assert!(
                (moved / stride - 1.0).abs() < 0.02,
                "{hz} Hz: {moved}, not {stride}"
            );
        }
    }
}

#[test]
fn a_turn_past_east_takes_the_short_way() {
    for angle in [0.2, -0.2] {
        let mut game = Game::new(PIXELS);
        game.set_rates(60.0, 600.0);
        let monster = game.monster("guard", [4.5, 2.5]);
        game.transform(monster).rotation = Quat::from_rotation_z(angle);
        game.run(20);
        let direction = Quat::from_rotation_z(-angle) * Vec3::X;
        game.horde().face(monster, direction).unwrap();
        let mut is_midway = false;
        for _ in 0..30 {
            game.run(1);
            let way = game.transform(monster).local_x();
            assert!(way.x > 0.97, "{way}");
            is_midway |= way.y.abs() < 0.05;
        }
        assert!(is_midway);
        assert_near(*game.transform(monster).local_x(), direction);
    }
}

#[derive(Resource)]
struct InMenu;

#[test]
fn a_paused_horde_stands_still_and_takes_in_new_monsters() {
    let pauses: [fn(&mut World, bool); 2] = [
        |world, is_paused| match is_paused {
            true => world.resource_mut::<Time<Virtual>>().pause(),
            false => world.resource_mut::<Time<Virtual>>().unpause(),
        },
        |world, is_paused| match is_paused {
            true => world.insert_resource(InMenu),
            false => _ = world.remove_resource::<InMenu>(),
        },
    ];
    for pause in pauses {
        let (mut game, monster) = runner(64.0, 144.0);
        let step = HordeSystems::Step.run_if(not(resource_exists::<InMenu>));
        game.app.configure_sets(FixedUpdate, step);
        pause(game.app.world_mut(), true);
        game.run(4);
        let (tick, at) = (game.horde().world().tick(), *game.transform(monster));
        let recruit = game.monster("guard", [5.5, 0.5]);
        for _ in 0..50 {
            game.run(1);
            assert_eq!(*game.transform(monster), at);
        }
        game.horde().stun(recruit, 1.0).unwrap();
        pause(game.app.world_mut(), false);
        game.run(12);
        assert!((4..=6).contains(&(game.horde().world().tick() - tick)));
        assert!(game.transform(monster).translation.x > at.translation.x);
    }
}

#[test]
fn a_slow_fixed_rate_spreads_a_players_walk_over_the_ticks_but_not_a_teleport() {
    // A guard reports where it first saw the player, which is in the first of six ticks.
    for (to, seen_at) in [([5.1, 1.5], [4.6, 1.5]), ([7.5, 1.5], [7.5, 1.5])] {
        let mut game = Game::new(PIXELS);
        game.app.insert_resource(Time::<Fixed>::from_hz(10.0));
        let player = game.spawn(Player, [4.5, 1.5]);
        game.run(1);
        game.monster("guard", [1.5, 1.5]);
        game.transform(player).translation = PIXELS.to_point(to);
        assert_near(
            game.first_event(EventKind::Spotted).at,
            PIXELS.to_point(seen_at),
        );
        let (_, place) = game.horde().world().players().next().unwrap();
        assert!(place.distance(to.into()) < 1e-4);
    }
}

#[test]
fn a_monster_that_stands_marks_nothing_as_changed() {
    #[derive(Resource, Default)]
    struct Changes(usize);
    type Shown = Or<(Changed<Transform>, Changed<MonsterState>)>;

    let mut game = Game::new(PIXELS);
    let count = |changed: Query<&Body, Shown>, mut changes: ResMut<Changes>| {
        changes.0 += changed.count();
    };
    game.app
        .init_resource::<Changes>()
        .add_systems(Update, count);
    let monster = game.monster("guard", [1.5, 1.5]);
    game.run(20);
    assert_eq!(game.app.world().resource::<Changes>().0, 1);
    assert_eq!(game.get::<MonsterState>(monster).get(), State::Idle);
    game.spawn(Player, [5.5, 1.5]);
    game.run(1);
    assert_eq!(game.app.world().resource::<Changes>().0, 2);
    assert_eq!(game.get::<MonsterState>(monster).get(), State::Chase);
}
