//! Guards: posts, leashes, touch, loyalty and rounds.

use glam::Vec2;
use hordekeep::{EventKind, Kind, MonsterId, State, Target};

use super::Tremor;
use crate::scene::{Plan, Scene, assert_in, in_every_view, in_four_views};

fn sentries(plan: Plan) -> Plan {
    plan.guards().kind("skeleton", |kind| {
        (kind.returns, kind.hearing) = (true, 20.0)
    })
}

fn assert_goes_home(scene: &mut Scene, guard: MonsterId, post: char, looks_at: char) {
    scene.until(1_200, |scene| {
        scene.state(guard) == State::Idle && scene.distance(guard, post) < 0.3
    });
    scene.run(40);
    assert_eq!(scene.state(guard), State::Idle);
    assert_in(scene.distance(guard, post), ..0.3);
    assert_in(scene.gaze_error(guard, looks_at), ..4.0);
}

fn set_round(scene: &mut Scene, monster: MonsterId, marks: &str) {
    let stops: Vec<_> = marks.chars().map(|mark| scene.in_world(mark)).collect();
    scene.act(|world| world.set_round(monster, stops.clone()));
}

fn arrivals(scene: &Scene, monster: MonsterId) -> String {
    let mark = |at: Vec2| {
        ('A'..='C').find(|&mark| scene.marks(mark).iter().any(|to| to.distance(at) < 0.01))
    };
    let events = scene.events(monster, EventKind::Arrived);
    events.iter().map(|event| mark(event.at).unwrap()).collect()
}

#[test]
fn a_guard_goes_home_and_turns_as_it_stood_after_a_chase_a_noise_and_a_shove() {
    in_every_view(|view| {
        let drawing = "..........#/M.....P...#/#########.#/N.........#/.........X#";
        let mut scene = sentries(view.draw(drawing)).start();
        let (guard, player) = (scene.spawn("skeleton", 'M', 0.0), scene.player('P'));
        scene.until_event(200, guard, EventKind::Attack);
        scene.put(player, [-40.0, -40.0]);
        scene.until_event(400, guard, EventKind::Lost);
        assert_goes_home(&mut scene, guard, 'M', 'P');
        assert_eq!(scene.events(guard, EventKind::Guess), []);

        let noise = scene.in_world('X');
        scene.act(|world| world.make_noise(noise, 20.0));
        scene.until_event(900, guard, EventKind::Arrived);
        assert_goes_home(&mut scene, guard, 'M', 'P');

        scene.put(player, scene.at(guard) + Vec2::new(-0.1, 0.3));
        scene.until(60, |scene| scene.distance(guard, 'M') > 0.2);
        scene.put(player, scene.at(guard) + Vec2::new(-0.3, 0.1));
        scene.until(60, |scene| scene.distance(guard, 'M') > 0.35);
        scene.act(|world| world.remove_player(player));
        assert_goes_home(&mut scene, guard, 'M', 'P');
    });
}

#[test]
fn a_post_is_where_the_guard_was_last_ordered_or_put_and_it_faces_as_it_was_turned() {
    in_every_view(|view| {
        let mut scene = sentries(view.draw("M...A....B/........../C........N")).start();
        let guard = scene.spawn("skeleton", 'M', 90.0);
        let stray = |scene: &mut Scene| {
            let noise = scene.in_world('N');
            scene.act(|world| world.make_noise(noise, 20.0));
            scene.until_event(600, guard, EventKind::Arrived);
        };
        scene.order(guard, 'A');
        scene.until_event(300, guard, EventKind::Arrived);
        scene.until_state(120, guard, State::Idle);
        stray(&mut scene);
        scene.until_state(600, guard, State::Idle);
        assert_in(scene.distance(guard, 'A'), ..0.3);
        scene.run(40);
        assert_in(scene.gaze_error(guard, 'B'), ..15.0);

        let (to, way) = (
            scene.in_world('C'),
            scene.in_world('N') - scene.in_world('C'),
        );
        scene.act(|world| world.teleport(guard, to));
        scene.act(|world| world.face(guard, way.to_angle().to_degrees()));
        stray(&mut scene);
        assert_goes_home(&mut scene, guard, 'C', 'N');
    });
}

#[test]
fn guards_that_share_a_post_settle_down() {
    in_four_views(|view| {
        let mut scene = sentries(view.room(9, 9)).start();
        let guards = [1.5, 3.5, 5.5, 7.5].map(|x| scene.spawn("skeleton", [x, 1.5], 0.0));
        guards.iter().for_each(|&id| scene.order(id, [4.5, 4.5]));
        scene.run(3_600);
        let mut idle = 0;
        for _ in 0..600 {
            scene.step();
            idle += guards
                .iter()
                .filter(|&&id| scene.state(id) == State::Idle)
                .count();
        }
        assert_in(idle, 4 * 500..);
        assert!(
            guards
                .iter()
                .all(|&id| scene.distance(id, [4.5, 4.5]) < 1.5)
        );
    });
}

#[test]
fn a_leash_pulls_a_hunter_back_and_it_notices_nobody_until_half_way() {
    in_every_view(|view| {
        for returns in [true, false] {
            let plan = view
                .draw("M........P...")
                .guards()
                .kind("skeleton", |kind| {
                    (kind.returns, kind.leash, kind.fov) = (returns, 6.0, 360.0)
                });
            let mut scene = plan.start();
            let (guard, player) = (scene.spawn("skeleton", 'M', 0.0), scene.player('P'));
            scene.until_event(200, guard, EventKind::Lost);
            assert_in(scene.distance(guard, 'M'), 6.0..6.2);
            scene.put(player, [5.5, 0.5]);
            scene.until_event(300, guard, EventKind::Spotted);
            assert_in(scene.distance(guard, 'M'), 2.8..=3.0);
            assert_eq!(scene.events(guard, EventKind::Attack), []);
            scene.act(|world| world.remove_player(player));
            scene.until_state(300, guard, State::Idle);
        }
    });
}

#[test]
fn touch_notices_a_target_behind_but_not_through_a_wall() {
    in_every_view(|view| {
        for (touch, drawing, is_noticed) in [
            (0.0, "PM.", false),
            (2.5, "P.M.", true),
            (1.5, "P.M.", false),
            (2.5, "P#M.", false),
        ] {
            for is_player in [true, false] {
                let plan = view
                    .draw(drawing)
                    .guards()
                    .kind("rat", |kind| kind.faction = "rats".into());
                let plan = plan.kind("skeleton", |kind| {
                    (kind.touch, kind.hunts) = (touch, Some(vec!["players".into(), "rats".into()]))
                });
                let mut scene = plan.start();
                let guard = scene.spawn("skeleton", 'M', 0.0);
                let target: Target = match is_player {
                    true => scene.player('P').into(),
                    false => scene.spawn("rat", 'P', 0.0).into(),
                };
                scene.step();
                assert_eq!(scene.info(guard).target, is_noticed.then_some(target));
            }
        }
    });
}

#[test]
fn a_loyal_monster_changes_target_only_for_a_much_nearer_one_or_when_it_loses_sight() {
    in_every_view(|view| {
        for (loyalty, expected) in [(0.0, 19), (1.0, 0)] {
            let plan = view.room(12, 9).guards().kind("skeleton", |kind| {
                (kind.loyalty, kind.run_speed, kind.fov) = (loyalty, 0.0, 180.0)
            });
            let mut scene = plan.start();
            let guard = scene.spawn("skeleton", [1.5, 4.5], 0.0);
            let [a, b] = [3.5, 5.5].map(|y| scene.player([7.5, y]));
            let mut targets = Vec::new();
            for turn in 0..20 {
                scene.put(b, [if turn % 2 == 0 { 7.6 } else { 7.4 }, 5.5]);
                scene.step();
                targets.push(scene.info(guard).target);
            }
            let changes = targets.windows(2).filter(|pair| pair[0] != pair[1]);
            assert_eq!(changes.count(), expected);
            scene.put(b, [6.3, 5.5]);
            scene.step();
            assert_eq!(scene.info(guard).target, Some(b.into()));
            scene.put(a, [6.2, 3.5]);
            scene.put(b, [0.2, 4.5]);
            scene.step();
            assert_eq!(scene.info(guard).target, Some(a.into()));
        }
    });
}

#[test]
fn a_round_is_walked_in_order_and_taken_up_again_after_an_alert() {
    in_every_view(|view| {
        let mut scene = view.draw("M.A....B/.######./.......C").guards().start();
        let guard = scene.spawn("skeleton", 'M', 0.0);
        set_round(&mut scene, guard, "ABC");
        scene.until(1_500, |scene| arrivals(scene, guard) == "ABCA");
        let player = scene.player('B');
        scene.until_state(120, guard, State::Chase);
        scene.act(|world| world.remove_player(player));
        scene.until(900, |scene| arrivals(scene, guard) == "ABCABC");
        set_round(&mut scene, guard, "");
        scene.run(5);
        assert_eq!(scene.state(guard), State::Idle);
    });
}

#[test]
fn a_round_passes_over_a_stop_that_is_sealed_off_and_pauses_at_a_lone_one() {
    in_four_views(|view| {
        let mut scene = view.draw("A...C#B").guards().start();
        let guard = scene.spawn("skeleton", 'A', 0.0);
        set_round(&mut scene, guard, "ABC");
        scene.until(900, |scene| arrivals(scene, guard) == "ACAC");
        set_round(&mut scene, guard, "C");
        scene.log.clear();
        assert_eq!(Tremor::over(&mut scene, &[guard], 300), 0.0);
        assert_eq!(arrivals(&scene, guard), "C");
    });
}

#[test]
fn a_kind_cannot_both_roam_and_return() {
    let mut kind = Kind::skeleton();
    kind.returns = true;
    let error = kind.validate().unwrap_err().to_string();
    assert!(error.contains("set roams to false"), "{error}");
}

#[test]
fn a_leashed_guard_that_is_shut_out_is_not_left_blind() {
    in_four_views(|view| {
        let plan = sentries(view.draw("M..D.........P"));
        let mut scene = plan
            .kind("skeleton", |kind| {
                (kind.leash, kind.fov, kind.sight) = (6.0, 360.0, 20.0)
            })
            .start();
        let (guard, _) = (scene.spawn("skeleton", 'M', 0.0), scene.player('P'));
        scene.until_event(200, guard, EventKind::Lost);
        scene.door('D', true);
        scene.until_event(300, guard, EventKind::Attack);
    });
}
