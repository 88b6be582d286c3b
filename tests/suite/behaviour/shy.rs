//! The imp: idle, watch, flee and fire.

use hordekeep::{EventKind, State};

use crate::scene::{assert_in, in_every_view, in_four_views};

#[test]
fn an_idle_imp_stays_put_and_sweeps_a_random_angle_about_once_a_second() {
    in_four_views(|view| {
        let mut scene = view.draw("G.I.G").start();
        let imp = scene.spawn("imp", 'I', 0.0);
        let (mut sweeps, mut sweep) = (Vec::new(), 0.0f32);
        for _ in 0..3_600 {
            let before = scene.info(imp).facing;
            scene.step();
            let turn = (scene.info(imp).facing - before + 540.0) % 360.0 - 180.0;
            assert!(turn.abs() <= 12.01);
            sweep += turn;
            if turn == 0.0 && sweep != 0.0 {
                sweeps.push(std::mem::take(&mut sweep));
            }
        }
        assert_eq!(
            (scene.state(imp), scene.at(imp)),
            (State::Idle, scene.place('I'))
        );
        assert_in(sweeps.len(), 54..=66);
        assert_in(sweeps.iter().copied().fold(0.0, f32::max), 200.0..=270.1);
        assert_in(sweeps.iter().copied().fold(0.0, f32::min), -270.1..=-200.0);
    });
}

#[test]
fn an_imp_sees_as_it_turns() {
    in_every_view(|view| {
        let mut scene = view.draw("P....I").start();
        let (imp, _) = (scene.spawn("imp", 'I', 0.0), scene.player('P'));
        let mut errors = vec![180.0];
        scene.until(1_500, |scene| {
            errors.push(scene.gaze_error(imp, 'P'));
            scene.state(imp) == State::Watch
        });
        let first_in_view = errors.iter().position(|&error| error <= 55.0);
        assert_eq!(first_in_view, Some(errors.len() - 2));
    });
}

#[test]
fn an_imp_that_roams_patrols() {
    in_every_view(|view| {
        let mut scene = view
            .draw("I...G")
            .kind("imp", |kind| kind.roams = true)
            .start();
        let imp = scene.spawn("imp", 'I', 0.0);
        assert_in(
            scene.until_event(200, imp, EventKind::Arrived).tick,
            120..130,
        );
        assert_eq!(scene.state(imp), State::Patrol);
    });
}

#[test]
fn an_imp_fears_a_skeleton_but_not_an_imp_and_the_skeleton_ignores_it() {
    in_every_view(|view| {
        let mut scene = view.draw("I.J..M").guards().start();
        let (imp, _) = (scene.spawn("imp", 'I', 0.0), scene.spawn("imp", 'J', 180.0));
        let skeleton = scene.spawn("skeleton", 'M', 180.0);
        scene.run(10);
        assert_eq!(
            (scene.state(imp), scene.info(imp).target),
            (State::Watch, Some(skeleton.into()))
        );
        assert_eq!(scene.state(skeleton), State::Idle);
    });
}

#[test]
fn it_watches_from_afar_and_flees_facing_the_threat_until_it_is_well_clear() {
    in_every_view(|view| {
        let mut scene = view.room(16, 9).start();
        let (imp, player) = (
            scene.spawn("imp", [7.5, 4.5], 180.0),
            scene.player([2.5, 4.5]),
        );
        scene.walk(player, [6.0, 0.5], 4.5);
        assert_in(scene.gaze_error(imp, [6.0, 0.5]), ..0.1);
        scene.put(player, [4.49, 4.5]);
        scene.run(30);
        assert_eq!(
            (scene.state(imp), scene.distance(imp, [7.5, 4.5])),
            (State::Watch, 0.0)
        );
        scene.put(player, [4.51, 4.5]);
        scene.until_state(1, imp, State::Flee);
        scene.run(6);
        assert_in(scene.info(imp).velocity.x, 3.49..=3.5);
        assert_in(scene.gaze_error(imp, [4.51, 4.5]), ..0.1);
        scene.until_state(30, imp, State::Watch);
        assert_in(scene.distance(imp, [4.51, 4.5]), 3.75..3.9);
    });
}

#[test]
fn out_of_sight_it_flees_the_newest_crumb_and_then_calms_down() {
    in_every_view(|view| {
        let mut scene = view.draw("P.I#H").start();
        let (imp, player) = (scene.spawn("imp", 'I', 180.0), scene.player('P'));
        scene.run(17);
        scene.put(player, 'H');
        scene.run(110);
        assert_eq!(
            (scene.state(imp), scene.info(imp).goal),
            (State::Flee, Some(scene.place('P')))
        );
        scene.until_state(20, imp, State::Watch);
        assert_eq!(scene.tick(), 17 + 120);
        assert_eq!(
            scene.until_event(100, imp, EventKind::Lost).tick,
            17 + 120 + 60
        );
        assert_eq!(
            (scene.state(imp), scene.log.len()),
            (State::Idle, 2),
            "it saw nothing to burn"
        );
    });
}

#[test]
fn distress_brings_fire_once_a_cooldown_if_the_threat_is_in_reach() {
    in_every_view(|view| {
        for (reach, fires) in [(4.0, &[122, 212, 302][..]), (1.5, &[])] {
            let mut scene = view
                .draw("P.I")
                .kind("imp", |kind| kind.reach = reach)
                .start();
            let (imp, _) = (scene.spawn("imp", 'I', 180.0), scene.player('P'));
            scene.run(310);
            assert_eq!(scene.ticks_of(imp, EventKind::Fire), fires);
            assert_eq!(scene.state(imp), State::Flee);
        }
    });
}

#[test]
fn distress_drains_as_fast_as_it_grows() {
    in_every_view(|view| {
        let mut scene = view.draw("F...P.I").start();
        let (imp, player) = (scene.spawn("imp", 'I', 180.0), scene.player('P'));
        scene.run(101);
        scene.put(player, 'F');
        scene.run(40);
        scene.put(player, 'P');
        assert_eq!(
            scene.until_event(200, imp, EventKind::Fire).tick,
            122 + 2 * 40
        );
    });
}

#[test]
fn an_alert_imp_changes_its_threat_only_for_a_nearer_one() {
    in_every_view(|view| {
        let mut scene = view.draw("F.P.N...I#H").start();
        let (imp, first) = (scene.spawn("imp", 'I', 180.0), scene.player('P'));
        let second = scene.player([1.5, 0.5]);
        scene.run(9);
        assert_eq!(scene.info(imp).target, Some(first.into()));
        scene.put(second, 'N');
        scene.step();
        assert_eq!(scene.info(imp).target, Some(second.into()));
        scene.run(9);
        // The crumbs of one who has hidden count, as long as they are nearer.
        scene.put(second, 'H');
        scene.put(first, 'P');
        scene.step();
        assert_eq!(
            (scene.info(imp).target, scene.info(imp).goal),
            (Some(second.into()), Some(scene.place('N')))
        );
    });
}
