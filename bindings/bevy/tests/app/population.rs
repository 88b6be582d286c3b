//! Joining, leaving, changing, and changing level.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::schedule::ScheduleLabel;

use super::*;

#[test]
fn entities_wait_for_a_horde_and_join_in_the_order_of_spawning() {
    let mut game = Game::without_horde(PIXELS);
    // Bevy keeps those with `Upright` in another table.
    let first = game.monster("guard", [1.5, 1.5]);
    let second = game.spawn((Monster::new("guard"), Upright), [3.5, 1.5]);
    let third = game.monster("guard", [5.5, 1.5]);
    let gone = game.monster("guard", [7.5, 1.5]);
    game.spawn(Player, [14.5, 6.5]);
    game.run(3);
    game.entity(gone).despawn();
    game.load(world(HALL));
    game.run(1);
    let numbers = [first, second, third].map(|it| game.horde().monster_id(it).unwrap().number());
    assert_eq!((numbers, game.counts()), ([0, 1, 2], (3, 1)));
    assert_eq!(game.refusals(), []);
}

#[test]
fn a_monster_takes_a_transform_that_is_inserted_after_it() {
    let mut game = Game::new(PIXELS);
    let at = Transform::from_xyz(40.0, -24.0, 0.0).with_rotation(Quat::from_rotation_z(1.0));
    let mut monster = game.app.world_mut().spawn(Monster::new("guard"));
    let monster = monster.insert(at).id();
    game.run(1);
    let info = game.info(monster);
    assert_eq!(info.position.to_array(), [2.5, 1.5]);
    assert!((info.facing - (360.0 - 1_f32.to_degrees())).abs() < 0.01);
}

#[test]
fn a_bad_entity_is_refused_once_and_can_try_again() {
    let mut game = Game::new(PIXELS);
    let bad = [
        (
            game.monster("dragon", [1.5, 1.5]),
            r#"no kind "dragon": choose from ["skeleton""#,
        ),
        (game.monster("guard", [0.5, 0.5]), "in a wall"),
        (game.monster("guard", [1.5, -3.0]), "off the map"),
        (game.monster("guard", [f32::NAN, 1.5]), "NaN"),
        (game.spawn(Player, [f32::INFINITY, 1.5]), "inf"),
        (
            game.spawn((Player, Monster::new("imp")), [1.5, 1.5]),
            "both",
        ),
    ];
    game.run(5);
    let refusals = game.refusals();
    assert_eq!((refusals.len(), game.counts()), (bad.len(), (0, 0)));
    for ((entity, message), (expected, words)) in refusals.into_iter().zip(bad) {
        assert!(entity == expected && message.contains(words), "{message}");
        assert!(!game.entity(entity).contains::<Body>());
    }
    game.entity(bad[0].0).insert(Monster::new("guard"));
    game.entity(bad[5].0).remove::<Monster>();
    game.run(1);
    assert_eq!((game.counts(), game.refusals()), ((1, 1), vec![]));
}

#[test]
fn a_monster_leaves_at_once_however_it_goes() {
    let ways: [fn(EntityWorldMut); 3] = [
        |entity| entity.despawn(),
        |mut entity| _ = entity.remove::<(Monster, Player)>(),
        |mut entity| _ = entity.insert(Disabled),
    ];
    for leave in ways {
        let mut game = Game::new(PIXELS);
        let monster = game.monster("guard", [1.5, 1.5]);
        let player = game.spawn(Player, [5.5, 1.5]);
        game.run(2);
        let id = game.horde().monster_id(monster).unwrap();
        assert_eq!(game.counts(), (1, 1));
        leave(game.entity(monster));
        leave(game.entity(player));
        assert_eq!(game.counts(), (0, 0));
        assert!(game.app.world().get::<Body>(monster).is_none());
        assert_eq!(
            game.horde().stun(monster, 1.0),
            Err(HordeError::NotJoined(monster))
        );
        game.run(2);
        // The next monster has the index of the last.
        game.monster("guard", [1.5, 1.5]);
        game.run(1);
        assert_eq!((game.counts(), game.horde().entity(id)), ((1, 0), None));
    }
}

#[test]
fn a_monster_that_goes_while_the_game_holds_the_horde_leaves_in_the_next_step() {
    let mut game = Game::new(PIXELS);
    let [killed, pooled, _] = [1.5, 3.5, 5.5].map(|x| game.monster("guard", [x, 1.5]));
    game.run(2);
    assert_eq!(game.counts(), (3, 0));
    game.app.world_mut().resource_scope(|world, _: Mut<Horde>| {
        world.entity_mut(killed).despawn();
        world.entity_mut(pooled).insert(Disabled);
    });
    game.run(1);
    assert_eq!(game.counts(), (1, 0));
}

#[test]
fn a_pooled_entity_joins_again_where_it_is_put() {
    let mut game = Game::new(PIXELS);
    let monster = game.monster("guard", [1.5, 1.5]);
    game.run(1);
    game.entity(monster).insert(Disabled);
    game.transform(monster).translation = PIXELS.to_point([5.5, 6.5]);
    game.run(1);
    game.entity(monster).remove::<Disabled>();
    game.run(1);
    assert_near(
        game.get::<Body>(monster).position(),
        Vec3::new(88.0, -104.0, 0.0),
    );
}

#[test]
fn another_monster_component_changes_the_kind_of_the_same_monster() {
    let mut game = Game::new(PIXELS);
    let monster = game.monster("guard", [1.5, 1.5]);
    game.run(1);
    let (id, imp) = (
        game.horde().monster_id(monster),
        game.horde().world().kind_id("imp"),
    );
    for kind in ["imp", "dragon"] {
        game.entity(monster).insert(Monster::new(kind));
        game.run(1);
        assert_eq!(Some(game.info(monster).kind), imp);
        assert_eq!(game.horde().monster_id(monster), id);
    }
    assert_eq!(game.refusals().len(), 1);

    game.entity(monster).insert(Player).remove::<Monster>();
    game.run(1);
    assert_eq!((game.counts(), game.refusals()), ((0, 1), vec![]));
    assert_eq!(
        game.horde().stun(monster, 1.0),
        Err(HordeError::NotAMonster(monster))
    );
}

#[test]
fn moving_a_transform_teleports_even_if_frames_pass_before_the_next_step() {
    for layout in LAYOUTS {
        let mut game = Game::new(layout);
        game.set_rates(60.0, 600.0);
        let monster = game.monster("guard", [1.5, 1.5]);
        game.run(22);
        let far = layout.to_point([12.5, 6.5]);
        game.transform(monster).translation = far;
        for _ in 0..30 {
            game.run(1);
            assert_near(game.transform(monster).translation, far);
        }
        assert!(game.info(monster).position.distance([12.5, 6.5].into()) < 1e-3);

        for bad in [layout.to_point([0.5, 0.5]), layout.to_point([f32::NAN; 2])] {
            game.transform(monster).translation = bad;
            game.run(30);
            assert_near(game.transform(monster).translation, far);
            assert_eq!(game.refusals().len(), 1);
        }
    }
}

#[test]
fn a_runner_is_teleported_from_any_schedule() {
    for schedule in [
        PreUpdate.intern(),
        FixedPreUpdate.intern(),
        FixedLast.intern(),
        Update.intern(),
    ] {
        let (mut game, monster) = time::runner(60.0, 60.0);
        let send = |mut at: Single<&mut Transform, With<Monster>>| at.translation.x = 40.0 * 16.0;
        game.app.add_systems(schedule, send.run_if(run_once));
        game.run(3);
        let x = game.info(monster).position.x;
        assert!((40.0..40.5).contains(&x), "{schedule:?}: {x}");
    }
}

#[test]
fn a_player_in_a_bad_place_is_reported_once_and_stays_where_it_was() {
    let mut game = Game::new(PIXELS);
    let player = game.spawn(Player, [1.5, 1.5]);
    game.run(1);
    game.transform(player).translation.x = f32::NAN;
    game.run(5);
    assert_eq!(game.refusals().len(), 1);
    let (_, place) = game.horde().world().players().next().unwrap();
    assert_eq!(place.to_array(), [1.5, 1.5]);
}

#[test]
fn those_who_are_left_join_the_next_level() {
    let mut game = Game::new(PIXELS);
    let walled_in = game.monster("guard", [1.5, 1.5]);
    let pet = game.monster("guard", [2.5, 1.5]);
    let player = game.spawn(Player, [3.5, 1.5]);
    game.run(1);
    let next = Horde::new(world("#####\n##..#\n#####"), PIXELS).unwrap();
    let first = std::mem::replace(&mut *game.horde(), next);
    // In the new world the old handle of this one will be that of the pet.
    game.run(1);
    assert_eq!((game.counts(), game.refusals().len()), ((1, 1), 1));
    assert!(!game.entity(walled_in).contains::<Body>());
    game.entity(walled_in).despawn();
    assert_eq!(game.counts(), (1, 1));
    assert_eq!(game.horde().target(pet), Some(player));

    game.app.world_mut().remove_resource::<Horde>();
    game.entity(player).despawn();
    game.run(3);
    game.app.insert_resource(first);
    game.run(1);
    assert_eq!((game.counts(), game.refusals()), ((1, 0), vec![]));
    assert_eq!(game.horde().monster_id(pet).unwrap().number(), 1);
    assert!(game.entity(pet).contains::<Body>());
}

#[test]
fn a_saved_game_gets_its_entities_and_goes_on_as_it_would_have() {
    let mut game = Game::new(PIXELS);
    game.monster("zombie", [12.5, 6.5]);
    game.monster("skeleton", [3.5, 6.5]);
    game.spawn(Player, [12.5, 1.5]);
    game.run(30);
    let saved = game.horde().world().to_snapshot();
    let mut loaded = Game::without_horde(PIXELS);
    loaded.load(hordekeep::World::from_snapshot(&saved, Default::default()).unwrap());
    let [expected, found] = [game, loaded].map(|mut game| {
        game.run(30);
        let world = game.app.world_mut();
        let mut monsters = world.query::<(&Monster, &Transform)>();
        let monsters: Vec<_> = monsters
            .iter(world)
            .map(|(it, at)| (it.clone(), *at))
            .collect();
        (monsters, game.counts(), game.horde().world().hash())
    });
    assert_eq!((found.0.len(), &found), (2, &expected));
}

#[test]
fn monsters_that_come_and_go_behind_the_plugins_back_do_no_harm() {
    let mut game = Game::new(PIXELS);
    let monster = game.monster("guard", [1.5, 1.5]);
    game.run(1);
    let (id, kind) = (
        game.horde().monster_id(monster).unwrap(),
        game.info(monster).kind,
    );
    game.horde().world_mut().despawn(id).unwrap();
    game.run(2);
    game.horde()
        .world_mut()
        .spawn(kind, [5.5, 5.5], 0.0)
        .unwrap();
    game.run(2);
    assert_near(
        game.transform(monster).translation,
        Vec3::new(24.0, -24.0, 0.0),
    );
    game.entity(monster).despawn();
    assert_eq!(game.counts(), (1, 0));
    assert_eq!(game.horde().monsters_in_circle(Vec3::ZERO, 1e3).count(), 0);
}

#[test]
fn a_bad_layout_is_an_error() {
    let lost = PIXELS.with_origin(Vec3::NAN);
    for layout in [0.0, -1.0, f32::NAN, f32::INFINITY]
        .map(Layout::xy)
        .into_iter()
        .chain([lost])
    {
        assert!(matches!(
            Horde::new(world(HALL), layout),
            Err(HordeError::Layout(_))
        ));
    }
}
