//! Knock-back and changes of speed. The scene's own checks see to walls and top speeds.

use glam::Vec2;
use hordekeep::{ErrorKind, EventKind, Execution, MonsterId, State, World, limits};

use crate::scene::{Scene, assert_in, in_every_view, in_four_views};

fn push(scene: &mut Scene, monster: MonsterId, velocity: impl Into<Vec2>) {
    let velocity = velocity.into();
    let [x, y] = [Vec2::X, Vec2::Y].map(|way| scene.in_world(way) - scene.in_world(Vec2::ZERO));
    scene.act(|world| world.push(monster, x * velocity.x + y * velocity.y));
}

fn scale(scene: &mut Scene, monster: MonsterId, scale: f32) {
    scene.act(|world| world.set_speed_scale(monster, scale));
}

#[test]
fn a_push_starts_at_its_speed_and_fades_within_half_a_second() {
    in_every_view(|view| {
        for (run_speed, pushes, speed) in [
            (3.5, &[12.0][..], 12.0),
            (0.0, &[12.0], 12.0),
            (3.5, &[12.0, -4.0], 8.0),
            (3.5, &[20.0, 20.0], limits::PUSH_SPEED),
            (3.5, &[f32::MAX], limits::PUSH_SPEED),
        ] {
            let plan = view.draw("........../M........./..........").guards();
            let mut scene = plan
                .kind("skeleton", |kind| kind.run_speed = run_speed)
                .start();
            let monster = scene.spawn("skeleton", 'M', 0.0);
            pushes
                .iter()
                .for_each(|&speed| push(&mut scene, monster, [speed, 0.0]));
            scene.step();
            assert_in(scene.info(monster).velocity.x / speed, 0.99..=1.0);
            scene.run(25);
            assert_eq!(scene.info(monster).velocity, Vec2::ZERO);
            assert_in(scene.distance(monster, 'M') / speed, 0.2..0.21);
        }
    });
}

#[test]
fn no_push_takes_a_body_through_a_wall_or_a_seam() {
    in_four_views(|view| {
        for radius in [0.01, 0.3, 0.499] {
            let plan = view.draw("...#./.M#../.#.../#....").guards();
            let mut scene = plan.kind("skeleton", |kind| kind.radius = radius).start();
            let monster = scene.spawn("skeleton", 'M', 0.0);
            for turn in 0..300 {
                push(
                    &mut scene,
                    monster,
                    Vec2::from_angle(turn as f32 * 2.4) * 1e4,
                );
                scene.run(1 + turn % 4);
                assert!(scene.at(monster).floor().element_sum() < 3.0);
            }
        }
    });
}

#[test]
fn a_searcher_that_is_knocked_back_goes_on() {
    in_four_views(|view| {
        for delay in [1, 12, 28] {
            let plan = view.draw("......M.......P").guards();
            let mut scene = plan
                .kind("skeleton", |kind| (kind.sight, kind.smell) = (0.0, 0.0))
                .start();
            let (monster, player) = (scene.spawn("skeleton", 'M', 0.0), scene.player('P'));
            scene.act(|world| world.alert(monster, player));
            scene.run(delay);
            push(&mut scene, monster, [-25.0, 0.0]);
            scene.until_state(400, monster, State::Confused);
            assert_in(scene.distance(monster, 'P'), ..0.7);
        }
    });
}

#[test]
fn a_teleport_ends_a_push_and_a_new_monster_inherits_nothing() {
    in_four_views(|view| {
        let mut scene = view.draw("M....T.....").guards().start();
        let (monster, to) = (scene.spawn("skeleton", 'M', 0.0), scene.in_world('T'));
        push(&mut scene, monster, [9.0, 0.0]);
        scene.act(|world| world.teleport(monster, to));
        scene.run(3);
        assert_eq!(scene.distance(monster, 'T'), 0.0);

        push(&mut scene, monster, [9.0, 0.0]);
        scale(&mut scene, monster, 0.0);
        scene.act(|world| world.despawn(monster));
        scene.step();
        let heir = scene.spawn("skeleton", 'M', 0.0);
        scene.order(heir, 'T');
        scene.run(8);
        assert_in(scene.info(heir).velocity.x, 1.4..=1.5);
    });
}

#[test]
fn a_scale_multiplies_both_speeds_up_to_the_limit() {
    in_four_views(|view| {
        for (factor, walk, run) in [(0.5, 0.75, 1.75), (3.0, 4.5, 10.5), (100.0, 20.0, 20.0)] {
            let mut scene = view.room(20, 5).guards().start();
            let monster = scene.spawn("skeleton", [0.5, 2.5], 0.0);
            scale(&mut scene, monster, factor);
            scene.order(monster, [19.5, 2.5]);
            scene.run(10);
            assert_in(scene.info(monster).velocity.x / walk, 0.99..1.001);
            scene.player(scene.at(monster) + Vec2::new(9.0, 0.0));
            scene.run(10);
            assert_in(scene.info(monster).velocity.x / run, 0.99..1.001);
            scale(&mut scene, monster, 0.0);
            scene.step();
            assert_eq!(scene.info(monster).velocity, Vec2::ZERO);
            scale(&mut scene, monster, 1.0);
            scene.run(5);
            assert_in(scene.info(monster).velocity.x, 3.49..=3.5);
        }
    });
}

#[test]
fn a_slowed_monster_is_not_taken_for_stuck() {
    in_four_views(|view| {
        for (factor, ticks) in [
            (0.0, 1_079),
            (0.0, 1_081),
            (0.001, 1_100),
            (0.1, 1_079),
            (0.1, 1_088),
        ] {
            let plan = view
                .draw("W...........G/#############/S...........P")
                .guards();
            let mut scene = plan
                .kind("skeleton", |kind| (kind.sight, kind.smell) = (0.0, 0.0))
                .start();
            let [walker, searcher] = ['W', 'S'].map(|at| scene.spawn("skeleton", at, 0.0));
            let player = scene.player('P');
            scene.order(walker, 'G');
            scene.act(|world| world.alert(searcher, player));
            for monster in [walker, searcher] {
                scale(&mut scene, monster, factor);
            }
            scene.run(ticks);
            for monster in [walker, searcher] {
                scale(&mut scene, monster, 1.0);
            }
            scene.until_state(400, searcher, State::Confused);
            assert_in(scene.distance(searcher, 'P'), ..0.7);
            scene.until_event(500, walker, EventKind::Arrived);
        }
    });
}

#[test]
fn a_scale_that_changes_on_every_tick_does_not_hide_a_stuck_searcher() {
    in_four_views(|view| {
        let mut scene = view.draw("M#P").guards().start();
        let (monster, player) = (scene.spawn("skeleton", 'M', 0.0), scene.player('P'));
        scene.act(|world| world.alert(monster, player));
        while scene.state(monster) == State::Search {
            let factor = [0.5, 1.0][scene.tick() as usize % 2];
            scale(&mut scene, monster, factor);
            scene.step();
            assert_in(scene.tick(), ..100);
        }
    });
}

#[test]
fn effects_are_in_the_hash_and_the_snapshot() {
    in_four_views(|view| {
        let mut scene = view.room(20, 5).start();
        let monster = scene.spawn("skeleton", [5.5, 2.5], 0.0);
        let plain = scene.world().hash();
        scale(&mut scene, monster, 4.0);
        let scaled = scene.world().hash();
        push(&mut scene, monster, [9.0, 1.0]);
        assert!(plain != scaled && scaled != scene.world().hash());
        for tick in 0..60 {
            if tick == 40 {
                scale(&mut scene, monster, 1.0);
            }
            let bytes = scene.world().to_snapshot();
            let mut copy = World::from_snapshot(&bytes, Execution::default()).unwrap();
            copy.step();
            scene.step();
            assert_eq!(copy.hash(), scene.world().hash());
        }
    });
}

#[test]
fn bad_pushes_and_scales_are_refused() {
    in_four_views(|view| {
        let mut scene = view.room(3, 3).start();
        let monster = scene.spawn("skeleton", [1.5, 1.5], 0.0);
        let mut world = scene.world().clone();
        for bad in [f32::NAN, f32::INFINITY] {
            let error = world.push(monster, [0.0, bad]).unwrap_err();
            assert!(error.to_string().contains("a push of"), "{error}");
        }
        for bad in [f32::NAN, -0.1, limits::SPEED_SCALE.next_up()] {
            let error = world.set_speed_scale(monster, bad).unwrap_err();
            assert!(error.to_string().contains("a speed scale of"), "{error}");
        }
        assert_eq!(world.hash(), scene.world().hash());
        world.despawn(monster).unwrap();
        for result in [
            world.push(monster, [1.0, 0.0]),
            world.set_speed_scale(monster, 1.0),
        ] {
            assert_eq!(result.unwrap_err().kind(), ErrorKind::Stale);
        }
    });
}
