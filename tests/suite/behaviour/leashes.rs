//! Monsters on leashes, and players who stay out of their reach.

use hordekeep::{EventKind, Kind, MonsterId, State};

use super::Tremor;
use super::terrain::flooded;
use crate::scene::{Scene, assert_in, in_four_views};

type Change = fn(&mut Kind);

/// Ways to be a hunter on a leash.
const KINDS: [Change; 6] = [
    |kind| kind.returns = true,
    |_| {},
    |kind| (kind.returns, kind.fov, kind.run_speed) = (true, 360.0, 9.0),
    |kind| (kind.roams, kind.fov) = (true, 360.0),
    |kind| (kind.returns, kind.swarms) = (true, f32::INFINITY),
    |kind| (kind.returns, kind.shares_alert, kind.walk_speed) = (true, 12.0, 3.0),
];

fn counts(scene: &Scene, monster: MonsterId) -> [usize; 2] {
    [EventKind::Spotted, EventKind::Lost].map(|kind| scene.events(monster, kind).len())
}

#[test]
fn it_tries_once_then_stands_and_watches_until_he_comes_within_its_leash() {
    in_four_views(|view| {
        for (change, leash) in KINDS.into_iter().flat_map(|it| [(it, 5.0), (it, 2.0)]) {
            let plan = view.room(12, 7).guards().kind("skeleton", change);
            let mut scene = plan.kind("skeleton", |kind| kind.leash = leash).start();
            let (post, lure) = ([1.5, 3.5], [leash + 4.5, 3.5]);
            let (guard, player) = (scene.spawn("skeleton", post, 0.0), scene.player(lure));
            scene.run(1_200);
            assert_eq!(counts(&scene, guard), [1, 1]);
            assert_in(scene.distance(guard, post), ..=1.0);
            scene.walk(player, [lure[0], 6.5], 2.0);
            assert_in(scene.gaze_error(guard, [lure[0], 6.5]), ..2.0);
            scene.walk(player, [leash + 1.0, 3.5], 2.0);
            scene.until_event(120, guard, EventKind::Attack);
            assert_eq!(counts(&scene, guard), [2, 1]);
        }
    });
}

#[test]
fn a_chase_within_its_leash_makes_it_try_again() {
    in_four_views(|view| {
        let plan = view.draw("M..H....P").guards().kind("skeleton", |kind| {
            (kind.returns, kind.leash) = (true, 5.0);
        });
        let mut scene = plan.start();
        let (guard, player) = (scene.spawn("skeleton", 'M', 0.0), scene.player('P'));
        scene.run(600);
        scene.put(player, 'H');
        scene.until_state(1, guard, State::Chase);
        scene.put(player, 'P');
        scene.run(600);
        assert_eq!(counts(&scene, guard), [2, 2]);
    });
}

#[test]
fn hits_from_beyond_its_leash_do_not_keep_it_from_going_home() {
    in_four_views(|view| {
        for (change, period) in KINDS
            .into_iter()
            .flat_map(|it| [(it, 1), (it, 7), (it, 50)])
        {
            let plan = view.draw("M..............P").guards();
            let plan = plan.kind("skeleton", change);
            let mut scene = plan.kind("skeleton", |kind| kind.leash = 5.0).start();
            let (guard, player) = (scene.spawn("skeleton", 'M', 0.0), scene.player('P'));
            for tick in 0..900 {
                if tick % period == 0 {
                    scene.act(|world| world.alert(guard, player));
                }
                scene.step();
            }
            assert_eq!(counts(&scene, guard), [1, 1]);
            assert_in(scene.distance(guard, 'M'), ..=1.6);
            scene.put(player, [3.5, 0.5]);
            scene.act(|world| world.alert(guard, player));
            scene.until_event(120, guard, EventKind::Attack);
        }
    });
}

#[test]
fn nor_is_it_a_yo_yo_if_it_swarms_keeps_its_distance_flees_or_must_go_round_water() {
    let cases: [(&str, &str, Change); 4] = [
        ("M......./#######./P.......", "skeleton", |kind| {
            kind.swarms = 40.0
        }),
        ("P.M.........", "archer", |kind| kind.keep_distance = 6.5),
        ("P.M.........", "imp", |kind| kind.flee_distance = 6.0),
        ("M~P/.~./.~./.~./.~./.~./...", "skeleton", |kind| {
            kind.sight = 12.0
        }),
    ];
    in_four_views(|view| {
        for (drawing, name, change) in cases {
            let plan = view.draw(drawing).kind(name, change).kind(name, |kind| {
                (kind.roams, kind.returns) = (false, true);
                (kind.leash, kind.fov) = (3.0, 360.0);
            });
            let mut scene = flooded(plan);
            let (guard, _) = (scene.spawn(name, 'M', 0.0), scene.player('P'));
            scene.run(600);
            assert_eq!(Tremor::over(&mut scene, &[guard], 600), 0.0, "{name}");
            assert_eq!(counts(&scene, guard)[0], 1, "{name}");
            assert_in(scene.distance(guard, 'M'), ..3.5);
        }
    });
}
