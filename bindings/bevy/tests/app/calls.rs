//! Space, events, commands and queries.

use super::*;

#[test]
fn down_the_map_is_down_the_screen_and_height_and_scale_are_left_alone() {
    let in_2d = (
        Layout::xy(16.0),
        Vec3::new(40.0, -24.0, 7.0),
        Vec3::NEG_Y,
        Vec3::X,
    );
    let in_3d = (
        Layout::xz(2.0),
        Vec3::new(5.0, 7.0, 3.0),
        Vec3::Z,
        Vec3::NEG_Z,
    );
    for (layout, start, down, front) in [in_2d, in_3d] {
        let mut game = Game::new(layout);
        let at = Transform::from_translation(start).with_scale(Vec3::splat(3.0));
        let monster = game.app.world_mut().spawn((Monster::new("guard"), at)).id();
        game.run(1);
        assert_eq!(game.info(monster).position.to_array(), [2.5, 1.5]);
        assert_near(game.get::<Body>(monster).facing(), front);

        game.horde().face(monster, down).unwrap();
        assert_eq!(game.info(monster).facing, 90.0);
        game.spawn(Player, [2.5, 6.5]);
        game.run(30);
        let (at, speed) = (*game.transform(monster), game.info(monster).velocity.y);
        assert!(speed > 1.0 && at.translation.distance(start) > layout.tile_size / 2.0);
        assert_near((at.translation - start).normalize(), down);
        assert_near(at.rotation * front, down);
        assert_near(
            game.get::<Body>(monster).velocity(),
            down * speed * layout.tile_size,
        );
        assert_eq!(at.scale, Vec3::splat(3.0));
    }
}

#[test]
fn an_upright_monster_turns_only_in_its_body() {
    let mut game = Game::new(PIXELS);
    let monster = game.spawn((Monster::new("guard"), Upright), [2.5, 2.5]);
    game.run(1);
    game.horde().face(monster, Vec3::Y).unwrap();
    game.run(3);
    assert_eq!(game.transform(monster).rotation, Quat::IDENTITY);
    assert_near(game.get::<Body>(monster).facing(), Vec3::Y);
}

#[test]
fn events_name_entities_and_points_and_reach_the_monsters_observer() {
    #[derive(Component)]
    struct Alarmed;

    for layout in LAYOUTS {
        let mut game = Game::new(layout);
        let far = game.monster("guard", [13.5, 6.5]);
        let monster = game.monster("zombie", [3.5, 1.5]);
        let player = game.spawn(Player, [5.5, 2.5]);
        for entity in [far, monster] {
            game.entity(entity)
                .observe(|event: On<MonsterEvent>, mut commands: Commands| {
                    commands.entity(event.monster).insert(Alarmed);
                });
        }
        let attack = game.first_event(EventKind::Attack);
        assert_eq!(
            (attack.monster, attack.target, attack.tile),
            (monster, Some(player), None)
        );
        assert_near(attack.at, layout.to_point([5.5, 2.5]));
        assert_eq!(
            [far, monster].map(|it| game.entity(it).contains::<Alarmed>()),
            [false, true]
        );

        game.entity(player).despawn();
        let lost = game.first_event(EventKind::Lost);
        assert_eq!((lost.monster, lost.target), (monster, None));
    }
}

#[test]
fn an_attack_on_a_gate_names_the_tile_that_the_game_then_opens() {
    let (mut game, tile) = (Game::without_horde(LAYOUTS[1]), IVec2::new(5, 1));
    game.load(world("##########\n#........#\n##########"));
    let gate = game.horde().terrain_id("gate").unwrap();
    game.horde().set_terrain(tile, gate).unwrap();
    assert_eq!(game.horde().terrain(tile), gate);
    game.monster("zombie", [1.5, 1.5]);
    let player = game.spawn(Player, [8.5, 1.5]);
    assert_eq!(game.first_event(EventKind::Attack).tile, Some(tile));
    game.horde().set_terrain(tile, Tile::Floor.into()).unwrap();
    assert_eq!(game.first_event(EventKind::Attack).target, Some(player));
    assert!(game.horde().set_terrain(IVec2::new(5, -1), gate).is_err());
}

#[test]
fn each_command_does_what_the_librarys_does() {
    use hordekeep::Order::*;
    use hordekeep::{MonsterId, World};
    type Ours = fn(&mut Horde, [Entity; 2], &dyn Fn(f32, f32) -> Vec3) -> Result<(), HordeError>;
    type Theirs = fn(&mut World, [MonsterId; 2]) -> hordekeep::Result<()>;
    #[rustfmt::skip]
    let calls: &[(Ours, Theirs)] = &[
        (|_, _, _| Ok(()), |_, _| Ok(())),
        (|h, [a, _], at| h.order(a, at(9.5, 6.5)), |w, [a, _]| w.order(a, [9.5, 6.5])),
        (|h, [a, _], at| h.set_round(a, [at(2.5, 6.5)]), |w, [a, _]| w.set_round(a, [[2.5, 6.5]])),
        (|h, [a, b], _| h.alert(a, b), |w, [a, b]| w.alert(a, b)),
        (|h, [a, _], _| h.stun(a, 2.0), |w, [a, _]| w.stun(a, 2.0)),
        (|h, [a, _], at| h.push(a, at(1.0, 2.0) - at(0.0, 0.0)), |w, [a, _]| w.push(a, [1.0, 2.0])),
        (|h, [a, _], _| h.set_speed_scale(a, 0.5), |w, [a, _]| w.set_speed_scale(a, 0.5)),
        (|h, [a, _], at| h.face(a, at(0.0, 0.0) - at(1.0, 1.0)), |w, [a, _]| w.face(a, 225.0)),
        (|h, [a, b], at| h.command([a, b], Order::Move(at(9.5, 6.5))), |w, all| w.command(&all, Move([9.5, 6.5].into()))),
        (|h, [a, b], at| h.command([a, b], Order::AttackMove(at(9.5, 6.5))), |w, all| w.command(&all, AttackMove([9.5, 6.5].into()))),
        (|h, [a, b], _| h.command([a], Order::Attack(b)), |w, [a, b]| w.command(&[a], Attack(b.into()))),
        (|h, [a, _], _| h.command([a], Order::Hold), |w, [a, _]| w.command(&[a], Hold)),
        (|h, [a, b], _| h.command([a, b], Order::Hold).and(h.command([a], Order::Release)),
         |w, [a, b]| w.command(&[a, b], Hold).and(w.command(&[a], Release))),
        // Only the nearer of the two hears this.
        (|h, _, at| h.make_noise(at(2.5, 3.5), 3.0 * h.layout().tile_size), |w, _| w.make_noise([2.5, 3.5], 3.0)),
    ];
    for layout in LAYOUTS {
        let mut hashes = Vec::new();
        for (index, (ours, theirs)) in calls.iter().enumerate() {
            let mut game = Game::new(layout);
            let entities = [2.5, 7.5].map(|x| game.monster("guard", [x, 2.5]));
            game.run(1);
            let mut expected = game.horde().world().clone();
            let ids = entities.map(|entity| game.horde().monster_id(entity).unwrap());
            ours(&mut game.horde(), entities, &|x, y| layout.to_point([x, y])).unwrap();
            theirs(&mut expected, ids).unwrap();
            game.run(5);
            (0..5).for_each(|_| expected.step());
            assert_eq!(game.horde().world().hash(), expected.hash(), "call {index}");
            assert!(
                !hashes.contains(&expected.hash()),
                "call {index} did nothing new"
            );
            hashes.push(expected.hash());
        }
    }
}

#[test]
fn a_squad_arrives_and_a_command_with_a_stranger_in_it_moves_nobody() {
    let mut game = Game::new(LAYOUTS[1]);
    let squad = [2.5, 3.5, 4.5]
        .map(|x| game.monster("guard", [x, 1.5]))
        .to_vec();
    game.run(1);
    let stranger = game.monster("guard", [14.5, 1.5]);
    let (goal, before) = (
        game.layout.to_point([12.5, 6.0]),
        game.horde().world().hash(),
    );
    let refusal = Err(HordeError::NotJoined(stranger));
    assert_eq!(
        game.horde()
            .command([squad[0], stranger], Order::Move(goal)),
        refusal
    );
    assert_eq!(
        game.horde().command(&squad, Order::Attack(stranger)),
        refusal
    );
    assert!(
        game.horde()
            .command(&squad, Order::Move(Vec3::NAN))
            .is_err()
    );
    assert_eq!(game.horde().world().hash(), before);

    game.horde().command(&squad, Order::Move(goal)).unwrap();
    game.run(480);
    let events = game.take::<MonsterEvent>();
    for monster in squad {
        let own = events.iter().filter(|event| event.monster == monster);
        assert!(own.map(|event| event.kind).eq([EventKind::Arrived]));
        let distance = game.transform(monster).translation.distance(goal);
        assert!(distance < 2.0 * game.layout.tile_size, "{distance}");
    }
}

#[test]
fn a_replaced_kind_holds_for_the_living() {
    let (mut game, monster) = time::runner(60.0, 60.0);
    let mut zombie = game.horde().kind("zombie").unwrap().clone();
    zombie.run_speed = 6.0;
    let unknown = game.horde().replace_kind(zombie.clone().named("ghoul"));
    assert!(matches!(unknown, Err(HordeError::UnknownKind { .. })));
    game.horde().replace_kind(zombie).unwrap();
    game.run(60);
    let speed = game.get::<Body>(monster).velocity().length();
    assert!((speed - 6.0 * 16.0).abs() < 1.0, "{speed}");
}

#[test]
fn queries_take_and_give_bevys_points_and_lengths() {
    for layout in LAYOUTS {
        let (mut game, tile) = (Game::new(layout), layout.tile_size);
        let [near, far] = [2.5, 6.5].map(|x| game.monster("guard", [x, 2.5]));
        game.run(1);
        let (horde, at) = (game.horde(), |x, y| layout.to_point([x, y]));

        assert!(
            horde
                .monsters_in_circle(at(2.5, 4.5), 2.1 * tile)
                .eq([near])
        );
        assert_eq!(
            horde.monsters_in_circle(at(2.5, 4.5), 1.9 * tile).count(),
            0
        );
        assert!(horde.monsters_in_rect(at(5.0, 3.0), at(7.0, 1.0)).eq([far]));
        assert!(horde.monsters_in_rect(at(7.0, 1.0), at(5.0, 3.0)).eq([far]));
        assert_eq!(
            horde
                .monsters_in_rect(at(6.5, 1.0), at(f32::NAN, 3.0))
                .count(),
            0
        );

        let (from, to) = (at(1.5, 2.5), at(30.0, 2.5));
        assert_eq!(horde.cast(from, to).unwrap().monster, Some(near));
        assert_eq!(
            horde.cast_where(from, to, |it| it != near).unwrap().monster,
            Some(far)
        );
        let wall = horde.cast(at(9.5, 1.5), at(9.5, 6.5)).unwrap();
        assert_eq!((wall.monster, wall.tile), (None, Some(IVec2::new(9, 4))));
        assert_near(wall.at, at(9.5, 4.0));
        assert_eq!(layout.tile_at(at(9.5, 4.5)), IVec2::new(9, 4));
        assert_eq!(layout.tile_at(at(-0.5, 0.5)), IVec2::new(-1, 0));
        assert_eq!(horde.terrain(layout.tile_at(Vec3::NAN)), Tile::Wall.into());

        let height = (at(1.0, 0.0) - at(0.0, 0.0)).cross(at(0.0, 1.0) - at(0.0, 0.0));
        let end = horde.slide(
            at(9.5, 3.5) + height,
            at(1.0, 2.0) - at(0.0, 0.0),
            0.25 * tile,
        );
        assert_near(end, at(10.5, 3.75) + height);

        let (from, to) = (at(12.5, 2.5), at(12.5, 6.5));
        assert_eq!(horde.ray_is_clear(from, to), Ok(false));
        assert_eq!(horde.ray_is_clear(from, at(1.5, 1.5)), Ok(true));
        let route = horde.route(from, to).unwrap().unwrap();
        assert!(route.iter().any(|&point| layout.tile_at(point).x < 8));
        assert_near(route[route.len() - 1], to);
    }
}
