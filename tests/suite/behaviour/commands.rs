//! What a game does between ticks: orders, alerts, stuns, teleports and doors.

use glam::Vec2;
use hordekeep::{EventKind, MonsterId, State};

use crate::scene::{Scene, assert_in, in_every_view};

fn stun(scene: &mut Scene, monster: MonsterId, seconds: f32) {
    scene.act(|world| world.stun(monster, seconds));
}

#[test]
fn an_order_drops_the_alert_and_sends_it_walking() {
    in_every_view(|view| {
        let mut scene = view.draw("T....M..P#H").guards().start();
        let (monster, player) = (scene.spawn("skeleton", 'M', 0.0), scene.player('P'));
        scene.step();
        scene.put(player, 'H');
        scene.order(monster, 'T');
        assert_eq!(
            scene.until_event(1, monster, EventKind::Lost).target,
            Some(player.into())
        );
        assert_eq!(
            (scene.state(monster), scene.info(monster).goal),
            (State::Patrol, Some(scene.place('T')))
        );
        assert_in(
            scene.until_event(200, monster, EventKind::Arrived).tick,
            160..172,
        );
        assert_eq!(scene.state(monster), State::Idle);
    });
}

#[test]
fn an_alert_turns_a_hunter_and_an_imp_on_someone_behind_them() {
    in_every_view(|view| {
        for (kind, first, then) in [
            ("skeleton", State::Search, State::Chase),
            ("imp", State::Watch, State::Watch),
        ] {
            let mut scene = view.draw("P......M").start();
            let (monster, player) = (scene.spawn(kind, 'M', 0.0), scene.player('P'));
            scene.act(|world| world.alert(monster, player));
            assert_eq!(scene.state(monster), first);
            assert_eq!(
                scene.until_event(1, monster, EventKind::Spotted).at,
                scene.place('P')
            );
            scene.run(90);
            assert_eq!(scene.state(monster), then);
            assert_in(scene.gaze_error(monster, 'P'), ..0.5);
        }
    });
}

#[test]
fn a_stunned_monster_does_nothing_for_the_longest_stun_and_then_carries_on() {
    in_every_view(|view| {
        let mut scene = view.room(3, 1).start();
        let (monster, _) = (
            scene.spawn("skeleton", [0.5, 0.5], 0.0),
            scene.player([1.2, 0.5]),
        );
        scene.step();
        stun(&mut scene, monster, 2.0);
        stun(&mut scene, monster, 0.5);
        assert_eq!(
            scene.until(200, |scene| scene.state(monster) != State::Stunned),
            121
        );
        scene.step();
        assert_eq!(scene.ticks_of(monster, EventKind::Attack), [1, 123]);
        assert_eq!(scene.ticks_of(monster, EventKind::Spotted), [1]);
    });
}

#[test]
fn a_journey_survives_a_stun_and_a_teleport() {
    in_every_view(|view| {
        let mut scene = view.draw("M.....T/######./A......").guards().start();
        let monster = scene.spawn("skeleton", 'M', 0.0);
        scene.order(monster, 'T');
        scene.run(20);
        stun(&mut scene, monster, 1.0);
        scene.run(60);
        assert_in(scene.distance(monster, 'M'), 0.4..0.55);
        scene.run(20);
        let far_end = scene.in_world('A');
        scene.act(|world| world.teleport(monster, far_end));
        assert_eq!(
            (scene.at(monster), scene.info(monster).velocity),
            (scene.place('A'), Vec2::ZERO)
        );
        let arrival = scene.until_event(400, monster, EventKind::Arrived);
        assert_eq!(arrival.at, scene.place('T'));
        assert_in(arrival.tick - 100, 250..310);
    });
}

#[test]
fn a_hunter_gives_up_a_player_who_is_removed() {
    in_every_view(|view| {
        let mut scene = view.draw("M......P").start();
        let (monster, player) = (scene.spawn("skeleton", 'M', 0.0), scene.player('P'));
        scene.run(20);
        scene.act(|world| world.remove_player(player));
        scene.until_event(1, monster, EventKind::Lost);
        assert_eq!(
            (scene.state(monster), scene.info(monster).target),
            (State::Patrol, None)
        );
    });
}

#[test]
fn a_body_in_a_closing_door_is_placed_on_the_nearest_floor() {
    in_every_view(|view| {
        for (x, placed) in [(2.25, 1.7), (2.75, 3.3), (1.875, 1.7), (1.5, 1.5)] {
            let mut scene = view.draw("..#../..D../..#..").guards().start();
            let monster = scene.spawn("skeleton", [x, 1.5], 0.0);
            scene.door('D', true);
            assert_in(scene.distance(monster, [placed, 1.5]), ..0.001);
            scene.run(3);
        }
    });
}

#[test]
fn a_walker_goes_round_a_door_that_shuts_and_uses_it_when_it_opens() {
    in_every_view(|view| {
        let mut scene = view.draw("M..D..T/.#####./.......").guards().start();
        let monster = scene.spawn("skeleton", 'M', 0.0);
        scene.order(monster, 'T');
        scene.run(30);
        scene.door('D', true);
        assert_in(
            scene.until_event(600, monster, EventKind::Arrived).tick,
            330..420,
        );
        scene.door('D', false);
        scene.order(monster, 'M');
        let start = scene.tick();
        assert_in(
            scene.until_event(600, monster, EventKind::Arrived).tick - start,
            200..260,
        );
    });
}

#[test]
fn a_walker_gives_up_a_goal_that_a_door_cuts_off_however_far_ahead() {
    in_every_view(|view| {
        for (drawing, limit) in [("M..D..T", 3), ("M...........D.T", 125)] {
            let mut scene = view.draw(drawing).guards().start();
            let monster = scene.spawn("skeleton", 'M', 0.0);
            scene.order(monster, 'T');
            scene.run(5);
            scene.door('D', true);
            scene.until_state(limit, monster, State::Idle);
            assert_eq!((scene.info(monster).goal, scene.log.len()), (None, 1));
            let event = scene.events(monster, EventKind::GaveUp)[0];
            assert_eq!(event.at, scene.place('T'));
        }
    });
}

#[test]
fn a_walker_checks_each_leg_as_it_enters_it() {
    in_every_view(|view| {
        let mut scene = view
            .draw("M...../#####./#####D/#####./#####G")
            .guards()
            .start();
        let monster = scene.spawn("skeleton", 'M', 0.0);
        scene.order(monster, 'G');
        scene.run(5);
        scene.door('D', true);
        assert_in(scene.until_state(400, monster, State::Idle), 170..195);
    });
}

#[test]
fn a_walker_that_makes_no_progress_gives_up() {
    in_every_view(|view| {
        let mut scene = view
            .draw("M....T")
            .guards()
            .kind("skeleton", |kind| kind.walk_speed = 0.0)
            .start();
        let monster = scene.spawn("skeleton", 'M', 0.0);
        scene.order(monster, 'T');
        assert_in(scene.until_state(1_200, monster, State::Idle), 960..980);
    });
}

#[test]
fn an_order_repeated_on_every_tick_is_followed_as_its_goal_moves() {
    in_every_view(|view| {
        for drift in [0.0, 0.01] {
            let mut scene = view.room(20, 6).guards().start();
            let follower = scene.spawn("skeleton", [0.5, 0.5], 0.0);
            for tick in 0..400 {
                scene.order(follower, [15.5, 0.5 + tick as f32 * drift]);
                scene.step();
            }
            // At its full pace it would be at 10.5.
            assert_in(scene.at(follower).x, 8.0..10.5);
            scene.until_event(400, follower, EventKind::Arrived);
            assert_in(
                scene.distance(follower, [15.5, 0.5 + 399.0 * drift]),
                ..1.05,
            );
        }
    });
}
