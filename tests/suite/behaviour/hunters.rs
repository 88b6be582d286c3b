//! The skeleton: patrol, chase, search, confusion and the best guess.

use hordekeep::{EventKind, Guess, MonsterId, PlayerId, Pursuit, State};

use crate::scene::{Plan, Scene, assert_in, in_every_view};

/// The player shows at `P` and hides at `H`, which is nearest by walking to the waypoint beside it,
/// though another lies just through the wall.
const HALLS: &str =
    "G.M...P.....G/######.######/......H#G..../.#######.####/.#######.####/......G..####";
const LOOP: &str = "G.M...P.......G/######.########/######.########/G.H....########/###############/..G############";

/// A skeleton that has seen the player for one tick, after which he hid and left no trail.
fn glimpse(plan: Plan) -> (Scene, MonsterId, PlayerId) {
    let mut scene = plan.trail_life(0.0).start();
    let (monster, player) = (scene.spawn("skeleton", 'M', 0.0), scene.player('P'));
    scene.until_state(1, monster, State::Chase);
    scene.put(player, 'H');
    (scene, monster, player)
}

#[test]
fn a_patrol_walks_from_waypoint_to_waypoint_and_arrives_within_a_tile() {
    in_every_view(|view| {
        let mut scene = view.draw("G.M......G").start();
        let monster = scene.spawn("skeleton", 'M', 0.0);
        let first = scene.until_event(300, monster, EventKind::Arrived);
        assert_in(scene.distance(monster, first.at), 0.95..=1.0);
        scene.run(60);
        assert_in(scene.info(monster).velocity.length(), 1.49..=1.5);
        let second = scene.until_event(300, monster, EventKind::Arrived);
        assert_eq!(first.at.distance(second.at), 9.0);
        assert_in(second.tick - first.tick, 275..295);
    });
}

#[test]
fn a_patrol_keeps_to_its_own_side_and_within_its_range() {
    in_every_view(|view| {
        for (range, goals) in [(5.0, 2), (0.0, 3)] {
            let plan = view.draw("G#GM..G.......G").kind("skeleton", |kind| {
                (kind.patrol_range, kind.walk_speed, kind.run_speed) = (range, 10.0, 10.0);
            });
            let mut scene = plan.start();
            scene.spawn("skeleton", 'M', 0.0);
            scene.run(700);
            let marks = scene.marks('G');
            let visited = marks
                .iter()
                .filter(|&&goal| scene.log.iter().any(|entry| entry.at == goal));
            assert_eq!(Vec::from_iter(visited.copied()), marks[1..=goals]);
        }
    });
}

#[test]
fn with_nowhere_to_go_it_stands_in_patrol_and_costs_no_search() {
    in_every_view(|view| {
        let mut scene = view.draw("M.#.G").start();
        let monster = scene.spawn("skeleton", 'M', 0.0);
        scene.order(monster, 'G');
        for _ in 0..200 {
            scene.step();
            assert_eq!(scene.world().profile().counters().path_searches, 0);
            assert_eq!(
                (scene.state(monster), scene.at(monster)),
                (State::Patrol, scene.place('M'))
            );
        }
    });
}

#[test]
fn a_guard_neither_moves_nor_turns() {
    in_every_view(|view| {
        let mut scene = view.draw("G.M.G").guards().start();
        let monster = scene.spawn("skeleton", 'M', 30.0);
        let before = scene.info(monster);
        scene.run(200);
        assert_eq!((scene.info(monster), before.state), (before, State::Idle));
    });
}

#[test]
fn a_chaser_runs_into_reach_and_attacks_once_a_cooldown() {
    in_every_view(|view| {
        let mut scene = view.draw("M......P").start();
        let (monster, player) = (scene.spawn("skeleton", 'M', 0.0), scene.player('P'));
        scene.run(30);
        assert_in(scene.info(monster).velocity.x, 3.45..=3.5);
        let attack = scene.until_event(100, monster, EventKind::Attack);
        assert_eq!(
            (attack.target, attack.at),
            (Some(player.into()), scene.place('P'))
        );
        assert_in(attack.tick, 107..=111);
        scene.run(130);
        assert_eq!(
            scene.ticks_of(monster, EventKind::Attack),
            [0, 60, 120].map(|later| attack.tick + later)
        );
        assert_eq!(scene.ticks_of(monster, EventKind::Spotted), [1]);
    });
}

#[test]
fn facing_and_velocity_change_at_bounded_rates() {
    in_every_view(|view| {
        let mut scene = view.draw("P......M.").guards().start();
        let (monster, player) = (scene.spawn("skeleton", 'M', 10.0), scene.player('P'));
        scene.act(|world| world.alert(monster, player));
        scene.step();
        assert_in(scene.info(monster).velocity.length(), 0.5..1.2);
        scene.run(9);
        assert_in(scene.gaze_error(monster, 'P'), 78.0..82.0);
    });
}

#[test]
fn it_searches_the_last_detected_point_looks_round_and_guesses() {
    in_every_view(|view| {
        let (mut scene, monster, player) = glimpse(view.draw(LOOP));
        scene.until_state(1, monster, State::Search);
        assert_eq!(scene.info(monster).goal, Some(scene.place('P')));
        assert_in(scene.until_state(100, monster, State::Confused), 55..70);
        assert_in(scene.distance(monster, 'P'), ..0.4);
        let (began, mut turned) = (scene.tick(), 0.0);
        while scene.state(monster) == State::Confused {
            assert_eq!(scene.world().profile().counters().path_searches, 0);
            let before = scene.info(monster).facing;
            scene.step();
            turned += (scene.info(monster).facing - before + 540.0) % 360.0 - 180.0;
        }
        assert_in(f32::abs(turned), 353.0..361.0);
        assert_eq!(scene.ticks_of(monster, EventKind::Lost), [began + 60]);
        // Another waypoint is nearer to him in a straight line, but cannot be walked to.
        let guess = scene.marks('G')[2];
        assert_eq!(scene.events(monster, EventKind::Guess)[0].at, guess);
        scene.put(player, [2.5, 5.5]);
        assert_eq!(
            scene.until_event(500, monster, EventKind::Arrived).at,
            guess
        );
    });
}

#[test]
fn a_target_hidden_in_rock_is_guessed_at_from_the_nearest_floor() {
    in_every_view(|view| {
        let (mut scene, monster, player) = glimpse(view.draw(LOOP));
        let waypoint = scene.marks('G')[1];
        scene.put(player, [waypoint.x, -0.5]);
        assert_eq!(
            scene.until_event(200, monster, EventKind::Guess).at,
            waypoint
        );
    });
}

#[test]
fn the_nearest_waypoint_is_the_nearest_by_walking() {
    in_every_view(|view| {
        let (mut scene, monster, _) = glimpse(
            view.draw(HALLS)
                .kind("skeleton", |kind| kind.look_time = 0.0),
        );
        let guess = scene.until_event(100, monster, EventKind::Guess);
        assert!(scene.marks('G')[..2].contains(&guess.at));
        assert_in(guess.tick, 55..70);
        assert_eq!(scene.state(monster), State::Patrol);
    });
}

#[test]
fn a_confused_monster_that_sees_its_target_again_was_never_calm() {
    in_every_view(|view| {
        let (mut scene, monster, player) = glimpse(view.draw(LOOP));
        scene.until_state(100, monster, State::Confused);
        scene.put(player, 'M');
        assert_in(scene.until_state(60, monster, State::Chase), 18..26);
        assert_eq!(
            Vec::from_iter(scene.log.iter().map(|entry| entry.kind)),
            [EventKind::Spotted]
        );
    });
}

#[test]
fn an_extrapolated_guess_follows_the_last_seen_velocity_and_does_not_cheat() {
    in_every_view(|view| {
        let plan = view
            .draw(LOOP)
            .kind("skeleton", |kind| kind.guess = Guess::Extrapolate);
        let mut scene = plan.trail_life(0.0).start();
        let (monster, player) = (scene.spawn("skeleton", 'M', 0.0), scene.player([5.5, 0.5]));
        scene.walk(player, [6.25, 0.5], 15.0);
        scene.put(player, 'H');
        assert_eq!(
            scene.until_event(200, monster, EventKind::Guess).at,
            scene.marks('G')[1]
        );
    });
}

#[test]
fn without_a_guess_or_with_one_out_of_reach_it_takes_a_random_waypoint() {
    for (guess, hideout) in [(Guess::None, [2.5, 3.5]), (Guess::Nearest, [0.5, 5.5])] {
        let chosen = std::cell::Cell::new([0; 4]);
        in_every_view(|view| {
            let (mut scene, monster, player) =
                glimpse(view.draw(LOOP).kind("skeleton", |kind| kind.guess = guess));
            scene.put(player, hideout);
            scene.until_event(200, monster, EventKind::Lost);
            scene.run(2);
            let goal = scene
                .marks('G')
                .iter()
                .position(|&goal| Some(goal) == scene.info(monster).goal);
            let mut counts = chosen.get();
            counts[goal.unwrap()] += 1;
            chosen.set(counts);
        });
        assert_eq!(
            chosen.get().map(|count| count > 0),
            [true, true, true, false]
        );
    }
}

#[test]
fn a_searcher_that_cannot_get_there_gives_up() {
    in_every_view(|view| {
        let (mut scene, monster, _) = glimpse(view.draw("M..D..P#H"));
        scene.door('D', true);
        assert_in(scene.until_state(200, monster, State::Confused), 60..=92);
    });
}

#[test]
fn an_alert_level_runs_down_on_the_spot_in_two_hundred_ticks() {
    in_every_view(|view| {
        let (mut scene, monster, _) = glimpse(
            view.draw(LOOP)
                .kind("skeleton", |kind| kind.pursuit = Pursuit::AlertLevel),
        );
        scene.until_state(1, monster, State::Confused);
        assert_eq!(scene.until_event(300, monster, EventKind::Lost).tick, 201);
        assert_in(scene.distance(monster, 'M'), ..0.05);
        assert_eq!((scene.state(monster), scene.log.len()), (State::Patrol, 2));
    });
}

#[test]
fn a_player_hidden_round_a_corner_can_watch_his_hunter_walk_past() {
    in_every_view(|view| {
        let drawing = "M...P..........G/###########.####/###########.####/###########H####";
        let (mut scene, monster, _) = glimpse(view.draw(drawing));
        assert_eq!(
            scene.until_event(700, monster, EventKind::Arrived).at,
            scene.place('G')
        );
        assert_eq!(scene.ticks_of(monster, EventKind::Spotted), [1]);
    });
}
