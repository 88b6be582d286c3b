//! Commands to one monster, which hold whatever it senses.

use glam::Vec2;
use hordekeep::{Config, ErrorKind, EventKind, Level, MonsterId, Order, State, Tile, World};

use super::Tremor;
use crate::scene::{Plan, Scene, assert_in, in_every_view, in_four_views};

/// Kinds that would each do something else, if they were left to themselves.
const KINDS: [&str; 6] = ["skeleton", "imp", "archer", "swarmer", "sentry", "circler"];

fn with_every_kind(plan: Plan) -> Scene {
    plan.kind("skeleton", |kind| (kind.fov, kind.hearing) = (360.0, 30.0))
        .kind("swarmer", |kind| kind.swarms = f32::INFINITY)
        .kind("sentry", |kind| {
            (kind.roams, kind.returns, kind.leash) = (false, true, 3.0)
        })
        .kind("circler", |kind| kind.surround = true)
        .start()
}

fn count(scene: &Scene, monster: MonsterId, kind: EventKind) -> usize {
    scene.events(monster, kind).len()
}

#[test]
fn a_fighter_of_any_kind_retreats_at_a_run_past_all_that_it_senses_and_then_stands() {
    in_four_views(|view| {
        for kind in KINDS {
            let drawing = "MP...Q......./###########../T............";
            let mut scene = with_every_kind(view.draw(drawing));
            let (monster, player) = (scene.spawn(kind, 'M', 0.0), scene.player('P'));
            scene.player('Q');
            scene.run(5);
            scene.command(&[monster], Order::Move(scene.place('T')));
            scene.log.clear();
            let noise = scene.in_world('M');
            for _ in 0..20 {
                scene.run(10);
                scene.act(|world| world.make_noise(noise, 30.0));
                scene.act(|world| world.alert(monster, player));
            }
            // The way is 24 tiles long.
            let arrival = scene.until_event(400, monster, EventKind::Arrived);
            assert_in(arrival.tick, 390..520);
            scene.run(300);
            assert_in(scene.distance(monster, 'T'), ..0.15);
            let kinds = Vec::from_iter(scene.log.iter().map(|event| event.kind));
            assert_eq!(kinds, [EventKind::Lost, EventKind::Arrived], "{kind}");
            assert_eq!(scene.state(monster), State::Idle);
        }
    });
}

#[test]
fn an_attack_move_fights_on_the_way_goes_on_and_guards_its_place() {
    in_four_views(|view| {
        for kind in KINDS {
            let drawing = "M..................T/............P.......";
            let mut scene = with_every_kind(view.draw(drawing));
            let (monster, player) = (scene.spawn(kind, 'M', 0.0), scene.player('P'));
            let order = Order::AttackMove(scene.place('T'));
            for _ in 0..420 {
                scene.command(&[monster], order);
                scene.step();
            }
            assert_in(count(&scene, monster, EventKind::Attack), 3..);
            assert_eq!(count(&scene, monster, EventKind::Arrived), 0);
            scene.act(|world| world.remove_player(player));
            scene.until_event(300, monster, EventKind::Arrived);

            let player = scene.player('P');
            scene.act(|world| world.alert(monster, player));
            scene.until_event(200, monster, EventKind::Attack);
            scene.act(|world| world.remove_player(player));
            scene.run(240);
            assert_in(scene.distance(monster, 'T'), ..0.3);
            assert_eq!(count(&scene, monster, EventKind::Arrived), 1, "{kind}");
        }
    });
}

#[test]
fn an_attack_move_passes_one_that_it_can_never_get_at() {
    in_four_views(|view| {
        let mut scene = view
            .draw("M...........T/#####W#######/#####P#######")
            .start();
        let pond = scene.in_world('W').as_ivec2();
        scene.act(|world| world.set_tile(pond.x, pond.y, Tile::Water));
        let monster = scene.spawn("skeleton", [5.5, 0.5], 90.0);
        scene.player('P');
        scene.until_state(5, monster, State::Chase);
        scene.command(&[monster], Order::AttackMove(scene.place('T')));
        scene.until_event(150, monster, EventKind::Arrived);
    });
}

#[test]
fn an_attacker_passes_a_nearer_target_and_goes_round_walls_until_its_own_is_gone() {
    in_four_views(|view| {
        for kind in KINDS {
            let drawing = "MP.........../###########../X............/#.###########/#Y###########";
            let mut scene = with_every_kind(view.draw(drawing));
            let monster = scene.spawn(kind, 'M', 0.0);
            let [near, far] = ['P', 'X'].map(|mark| scene.player(mark));
            scene.run(5);
            scene.command(&[monster], Order::Attack(far.into()));
            scene.log.clear();
            scene.run(120);
            scene.act(|world| world.alert(monster, near));
            scene.put(far, 'Y');
            let blow = scene.until_event(520, monster, EventKind::Attack);
            assert_eq!((blow.target, scene.log.len()), (Some(far.into()), 1));
            scene.until_event(100, monster, EventKind::Attack);
            scene.act(|world| world.remove_player(far));
            scene.until_event(1, monster, EventKind::Lost);
            assert_eq!(scene.info(monster).command, None, "{kind}");
        }
    });
}

#[test]
fn an_attacker_strikes_into_cover_or_from_a_shore_and_gives_up_aloud_if_it_cannot() {
    in_every_view(|view| {
        for (kind, ring, outcome) in [
            ("skeleton", Tile::Cover, EventKind::Attack),
            ("archer", Tile::Water, EventKind::Attack),
            ("skeleton", Tile::Water, EventKind::GaveUp),
            ("archer", Tile::Wall, EventKind::GaveUp),
        ] {
            let plan = view.draw("M#..........RRR/.#..........RPR/............RRR");
            let mut scene = plan.guards().start();
            for mark in scene.marks('R') {
                let tile = scene.in_world(mark).as_ivec2();
                scene.act(|world| world.set_tile(tile.x, tile.y, ring));
            }
            let (monster, ally) = (
                scene.spawn(kind, 'M', 0.0),
                scene.spawn("skeleton", 'P', 0.0),
            );
            scene.command(&[monster], Order::Attack(ally.into()));
            let event = scene.until_event(330, monster, outcome);
            assert_eq!(event.target, Some(ally.into()));
            let goes_on = scene.info(monster).command.is_some();
            assert_eq!(goes_on, outcome == EventKind::Attack);
        }
    });
}

#[test]
fn attackers_get_past_a_player_who_shields_their_target_and_do_not_tremble() {
    in_four_views(|view| {
        // The last of a queue may lunge for each blow.
        for (shield, count, radius, lunges) in [
            ([-0.3, 0.0], 1, 0.45, 0),
            ([-0.55, 0.3], 3, 0.4, 0),
            ([-0.6, 0.6], 2, 0.3, 0),
            ([-0.75, 0.6], 2, 0.3, 1),
            ([-0.75, -0.6], 3, 0.2, 1),
        ] {
            let plan = view.room(12, 9).kind("skeleton", |it| it.radius = radius);
            let (mut scene, at) = (plan.start(), Vec2::new(8.5, 4.5));
            let [target, _] = [at, at + Vec2::from(shield)].map(|at| scene.player(at));
            let spawn = |it| scene.spawn("skeleton", [3.5 - it as f32, 4.5], 0.0);
            let squad = Vec::from_iter((0..count).map(spawn));
            scene.command(&squad, Order::Attack(target.into()));
            scene.run(360);
            scene.log.clear();
            assert_in(
                Tremor::over(&mut scene, &squad, 180),
                ..=2.0 * lunges as f32,
            );
            assert_eq!(scene.log.len(), 3 * count, "{shield:?}");
        }
    });
}

#[test]
fn one_that_holds_stays_turns_and_attacks_what_is_in_reach_until_it_is_released() {
    in_four_views(|view| {
        for kind in KINDS {
            let mut scene = with_every_kind(view.draw("..........P/.M........./.N........."));
            let (monster, player) = (scene.spawn(kind, 'M', 0.0), scene.player([9.0, 0.5]));
            scene.command(&[monster], Order::Hold);
            scene.run(120);
            assert_in(scene.gaze_error(monster, [9.0, 0.5]), ..2.0);
            assert_eq!(count(&scene, monster, EventKind::Attack), 0);
            let close = scene.place('M') + Vec2::new(0.0, 0.7);
            scene.walk(player, close, 3.0);
            scene.until_event(100, monster, EventKind::Attack);
            assert_in(scene.distance(monster, 'M'), ..0.05);

            scene.walk(player, [9.2, 1.5], 5.0);
            let shove = scene.in_world([6.5, 1.5]) - scene.in_world([1.5, 1.5]);
            scene.act(|world| world.push(monster, shove * -1.0));
            scene.run(180);
            assert_in(scene.distance(monster, 'M'), ..0.3);

            scene.put(player, [4.0, 1.5]);
            scene.act(|world| world.alert(monster, player));
            scene.run(60);
            assert_in(scene.distance(monster, 'M'), ..0.3);
            scene.command(&[monster], Order::Release);
            scene.until(90, |scene| scene.distance(monster, 'M') > 0.5);
        }
    });
}

#[test]
fn a_command_outlasts_a_stun_a_teleport_a_change_of_kind_and_a_hint() {
    in_every_view(|view| {
        let mut scene = view.draw("M.....T/######./A......").start();
        let (monster, order) = (
            scene.spawn("skeleton", 'M', 0.0),
            Order::Move(scene.place('T')),
        );
        let (far_end, imp) = (scene.in_world('A'), scene.world().kind_id("imp").unwrap());
        scene.act(|world| world.stun(monster, 0.2));
        scene.command(&[monster], order);
        scene.run(30);
        scene.act(|world| world.teleport(monster, far_end));
        scene.run(10);
        scene.act(|world| world.set_kind(monster, imp));
        scene.order(monster, 'M');
        assert_eq!(
            scene.until_event(1, monster, EventKind::GaveUp).at,
            scene.place('M')
        );
        assert_eq!(
            scene.until_event(200, monster, EventKind::Arrived).at,
            scene.place('T')
        );

        // Once it is done, the same order sends it back from elsewhere, and a hint counts again.
        scene.act(|world| world.teleport(monster, far_end));
        scene.command(&[monster], order);
        scene.until_event(200, monster, EventKind::Arrived);
        scene.order(monster, 'M');
        assert_eq!(
            scene.until_event(300, monster, EventKind::Arrived).at,
            scene.place('M')
        );
    });
}

#[test]
fn every_command_goes_on_through_a_snapshot_taken_at_any_time() {
    let level = Level::from_fn(40, 12, |x, y| x == 20 && y > 1).unwrap();
    let mut world = World::new(level, Config::default()).unwrap();
    let skeleton = world.kind_id("skeleton").unwrap();
    let spawn = |index: u8| world.spawn(skeleton, [1.5, 0.5 + f32::from(index)], 0.0);
    let ids: Vec<_> = (0..12).map(spawn).map(Result::unwrap).collect();
    let (player, point) = (
        world.add_player([38.5, 10.5]).unwrap(),
        Vec2::new(30.5, 8.5),
    );
    let orders = [
        Order::Move(point),
        Order::AttackMove(point),
        Order::Attack(player.into()),
        Order::Hold,
    ];
    for (group, order) in ids.chunks(3).zip(orders) {
        world.command(group, order).unwrap();
    }
    for _ in 0..40 {
        let mut loaded = World::from_snapshot(&world.to_snapshot(), Default::default()).unwrap();
        for _ in 0..23 {
            world.step();
            loaded.step();
            assert_eq!(
                (world.hash(), world.events()),
                (loaded.hash(), loaded.events())
            );
        }
    }
    for (group, order) in ids.chunks(3).zip(orders) {
        assert_eq!(world.monster(group[0]).unwrap().command, Some(order));
        let why = world.explain(group[0], None).unwrap();
        assert!(why.facts.iter().any(|(label, _)| *label == "command"));
    }
    assert!(
        world
            .explain(ids[9], None)
            .unwrap()
            .motive
            .contains("holds")
    );
}

#[test]
fn a_command_that_cannot_be_given_says_why_and_changes_nothing() {
    let level = Level::from_fn(5, 1, |x, _| x == 3).unwrap();
    let mut world = World::new(level, Config::default()).unwrap();
    let imp = world.kind_id("imp").unwrap();
    let [a, b, gone] = [0.5, 1.5, 2.5].map(|x| world.spawn(imp, [x, 0.5], 0.0).unwrap());
    world.despawn(gone).unwrap();
    let hash = world.hash();
    for (order, cause) in [
        (Order::Move(Vec2::new(3.5, 0.5)), "in a wall"),
        (Order::AttackMove(Vec2::new(9.0, 0.5)), "off the map"),
        (Order::Move(Vec2::NAN), "not a place"),
        (Order::Attack(b.into()), "itself"),
        (Order::Attack(gone.into()), "is gone"),
    ] {
        let error = world.command(&[a, b], order).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let error = world.command(&[a, gone], Order::Hold).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Stale);
    world.command(&[], Order::Move(Vec2::ONE)).unwrap();
    world.command(&[a, b], Order::Release).unwrap();
    assert_eq!(world.hash(), hash);
}

#[test]
fn a_swarmer_that_is_ordered_away_goes_or_says_that_it_will_not() {
    in_every_view(|view| {
        for (sight, outcome) in [(0.0, EventKind::Arrived), (30.0, EventKind::GaveUp)] {
            let plan = view.draw("T....M............P").kind("skeleton", |kind| {
                (kind.swarms, kind.sight) = (f32::INFINITY, sight)
            });
            let mut scene = plan.start();
            let (monster, _) = (scene.spawn("skeleton", 'M', 0.0), scene.player('P'));
            scene.run(20);
            scene.order(monster, 'T');
            assert_eq!(
                scene.until_event(260, monster, outcome).at,
                scene.place('T')
            );
            scene.until(400, |scene| scene.distance(monster, 'P') < 1.0);
        }
    });
}

#[test]
fn noises_do_not_hold_up_a_march_that_a_change_of_kind_has_broken() {
    in_four_views(|view| {
        let mut scene = with_every_kind(view.draw("M.......T"));
        let monster = scene.spawn("imp", 'M', 0.0);
        let skeleton = scene.world().kind_id("skeleton").unwrap();
        let noise = scene.in_world('M');
        scene.command(&[monster], Order::Move(scene.place('T')));
        scene.run(10);
        scene.act(|world| world.set_kind(monster, skeleton));
        for _ in 0..30 {
            scene.act(|world| world.make_noise(noise, 30.0));
            scene.run(10);
        }
        assert_eq!(count(&scene, monster, EventKind::Arrived), 1);
    });
}
