//! Orders that are repeated, refused or overtaken, and what else a game does to a monster.

use glam::Vec2;
use hordekeep::{Config, EventKind, Guess, Kind, Level, MonsterId, State, World};

use crate::scene::{Scene, View, assert_in, in_every_view, in_four_views};

/// The mean of the tiles gained in ten seconds, on an open map, toward a goal that keeps moving.
fn gain_under_orders(count: usize, period: u32) -> f32 {
    let level = Level::from_fn(100, 100, |_, _| false).unwrap();
    let mut world = World::new(level, Config::default()).unwrap();
    let skeleton = world.kind_id("skeleton").unwrap();
    let start = |index: usize| Vec2::new((index / 96) as f32 * 0.7, (index % 96) as f32) + 2.5;
    let ids: Vec<_> = (0..count)
        .map(|index| world.spawn(skeleton, start(index), 0.0).unwrap())
        .collect();
    for tick in 0..600 {
        for (index, &id) in ids.iter().enumerate().filter(|_| tick % period == 0) {
            let goal = [98.5, start(index).y + (tick as f32 / 50.0).sin()];
            world.order(id, goal).unwrap();
        }
        world.step();
    }
    world.check().unwrap();
    let gain = |(index, &id)| world.monster(id).unwrap().position.x - start(index).x;
    ids.iter().enumerate().map(gain).sum::<f32>() / count as f32
}

#[test]
fn monsters_that_are_ordered_again_and_again_keep_walking() {
    assert_in(gain_under_orders(30, 1), 14.5..);
    assert_in(gain_under_orders(1_000, 1), 13.5..);
    assert_in(gain_under_orders(10_000, 120), 9.0..);
}

#[test]
fn a_walker_turns_to_a_new_goal_without_stopping() {
    in_every_view(|view| {
        let mut scene = view
            .draw("M.........A/.#########./..........B")
            .guards()
            .start();
        let monster = scene.spawn("skeleton", 'M', 0.0);
        scene.order(monster, 'A');
        scene.run(200);
        for _ in 0..60 {
            scene.order(monster, 'B');
            scene.step();
            assert_in(scene.info(monster).velocity.length(), 1.4..);
        }
        let arrival = scene.until_event(300, monster, EventKind::Arrived);
        assert_eq!((arrival.at, scene.log.len()), (scene.place('B'), 1));
    });
}

#[test]
fn orders_to_one_that_sees_its_target_raise_no_events() {
    in_every_view(|view| {
        let mut scene = view.draw("T.M........P").guards().start();
        let (monster, player) = (scene.spawn("skeleton", 'M', 0.0), scene.player('P'));
        for _ in 0..60 {
            scene.order(monster, 'T');
            scene.step();
        }
        let kinds =
            |log: &[crate::scene::Entry]| Vec::from_iter(log.iter().map(|entry| entry.kind));
        assert_eq!(kinds(&scene.log), [EventKind::Spotted]);
        scene.put(player, [-40.0, -40.0]);
        scene.order(monster, 'T');
        scene.step();
        assert_eq!(kinds(&scene.log), [EventKind::Spotted, EventKind::Lost]);
    });
}

#[test]
fn an_order_is_given_up_aloud_if_there_is_no_way_or_a_noise_draws_it_off() {
    in_every_view(|view| {
        for kind in ["skeleton", "imp"] {
            let plan = view.draw("N..M......T#X").guards();
            let mut scene = plan.kind(kind, |kind| kind.hearing = 10.0).start();
            let monster = scene.spawn(kind, 'M', 0.0);
            scene.act(|world| world.set_user_data(monster, 77));
            scene.order(monster, 'X');
            let event = scene.until_event(3, monster, EventKind::GaveUp);
            assert_eq!(event.at, scene.place('X'));
            assert_eq!(scene.world().events()[0].user_data, 77);

            scene.order(monster, 'T');
            scene.run(30);
            let noise = scene.in_world('N');
            scene.act(|world| world.make_noise(noise, 10.0));
            scene.act(|world| world.make_noise(noise, 10.0));
            scene.run(300);
            let places = scene.events(monster, EventKind::GaveUp).into_iter();
            let places: Vec<_> = places.map(|event| event.at).collect();
            assert_eq!(places, ['X', 'T'].map(|mark| scene.place(mark)));
        }
    });
}

#[test]
fn a_stun_leaves_an_errand_as_it_was() {
    in_four_views(|view| {
        let plan = view.draw("M.......N").guards();
        let mut scene = plan.kind("skeleton", |kind| kind.hearing = 10.0).start();
        let (monster, noise) = (scene.spawn("skeleton", 'M', 0.0), scene.in_world('N'));
        scene.act(|world| world.make_noise(noise, 10.0));
        scene.run(30);
        scene.act(|world| world.stun(monster, 0.2));
        scene.until(20, |scene| scene.state(monster) != State::Stunned);
        assert_eq!(scene.state(monster), State::Investigate);
    });
}

#[test]
fn no_event_is_raised_by_the_despawned_and_none_spots_them() {
    in_four_views(|view| {
        let mut scene = view.draw("A#B#C#D#E").guards().start();
        let [a, b, c, d, e] =
            ['A', 'B', 'C', 'D', 'E'].map(|mark| scene.spawn("skeleton", mark, 0.0));
        for (monster, target) in [(a, b), (b, c), (d, b), (d, e)] {
            scene.act(|world| world.alert(monster, target));
        }
        scene.act(|world| world.despawn(b));
        scene.step();
        let events: Vec<_> = scene
            .log
            .iter()
            .map(|event| (event.kind, event.monster, event.target))
            .collect();
        assert_eq!(events, [(EventKind::Spotted, d, Some(e.into()))]);
        assert_eq!(scene.state(a), State::Idle);
    });
}

#[test]
fn a_kind_that_makes_no_guess_raises_none() {
    in_four_views(|view| {
        let plan = view
            .draw("G.M...P..G")
            .kind("skeleton", |kind| kind.guess = Guess::None);
        let mut scene = plan.start();
        let (monster, player) = (scene.spawn("skeleton", 'M', 0.0), scene.player('P'));
        scene.run(5);
        scene.put(player, [-40.0, -40.0]);
        scene.until_event(400, monster, EventKind::Lost);
        scene.until_event(400, monster, EventKind::Arrived);
        assert_eq!(scene.events(monster, EventKind::Guess), []);
    });
}

#[test]
fn a_change_of_kind_turns_hunter_and_hunted_at_once() {
    in_every_view(|view| {
        let plan = view
            .draw("M...R..../.........")
            .guards()
            .kind("rat", |kind| {
                (kind.faction, kind.hunts, kind.leaves_trail) = ("rats".into(), Some(vec![]), true)
            });
        let plan = plan.kind("dragon", |kind| {
            (kind.faction, kind.radius) = ("dragons".into(), 0.499)
        });
        let plan = plan.kind("skeleton", |kind| {
            (kind.hunts, kind.fears) = (Some(vec!["rats".into()]), Some(vec!["dragons".into()]))
        });
        let mut scene = plan.start();
        let (hunter, rat) = (
            scene.spawn("skeleton", 'M', 0.0),
            scene.spawn("rat", [4.5, 0.3], 0.0),
        );
        scene.run(10);
        assert_eq!(scene.state(hunter), State::Chase);
        let dragon = scene.world().kind_id("dragon").unwrap();
        scene.act(|world| world.set_kind(rat, dragon));
        scene.step();
        assert_eq!(
            (scene.state(hunter), scene.info(rat).kind),
            (State::Watch, dragon)
        );
        assert_in(scene.at(rat).y, 0.499..0.51);
        let pacifist = scene.world().kind_id("rat").unwrap();
        scene.act(|world| world.set_kind(hunter, pacifist));
        scene.until_event(1, hunter, EventKind::Lost);
    });
}

#[test]
fn control_refuses_what_it_cannot_do_and_changes_nothing() {
    let level = Level::from_fn(5, 1, |x, _| x == 3).unwrap();
    let mut config = Config::default();
    config.kinds.push(Kind::skeleton().named("spare"));
    let foreign = World::new(level.clone(), config)
        .unwrap()
        .kind_id("spare")
        .unwrap();
    let mut world = World::new(level, Config::default()).unwrap();
    let id = world
        .spawn(world.kind_id("imp").unwrap(), [0.5, 0.5], 0.0)
        .unwrap();
    let hash = world.hash();
    let errors = [
        (world.face(id, f32::NAN), "degrees"),
        (world.set_kind(id, foreign), "another world"),
        (world.set_round(id, [[1.5, 0.5], [3.5, 0.5]]), "stop 2"),
        (
            world.set_round(id, std::iter::repeat([1.5, 0.5])),
            "at most",
        ),
    ];
    for (result, cause) in errors {
        assert!(result.unwrap_err().to_string().contains(cause), "{cause}");
    }
    assert_eq!(world.hash(), hash);
}

#[test]
fn a_walker_on_a_long_detour_takes_a_door_that_opens_near_it() {
    let (hall, wall) = (".".repeat(39), "#".repeat(38));
    in_every_view(|view| {
        let mut scene = view
            .draw(&format!("M.{hall}/#D{wall}./T.{hall}"))
            .guards()
            .start();
        scene.door('D', true);
        let monster = scene.spawn("skeleton", 'M', 0.0);
        scene.order(monster, 'T');
        scene.run(120);
        scene.door('D', false);
        scene.until_event(240, monster, EventKind::Arrived);
    });
}

/// A patrol on a long detour, beside a shut short cut at `E` and a door to a dead end at `D`, which has
/// been opened on every 20th tick for five seconds.
fn patrol_by_a_busy_door(view: View) -> (Scene, MonsterId) {
    let (hall, wall) = (".".repeat(40), "#".repeat(36));
    let drawing = format!("M{hall}/#E#D{wall}./#.#.{wall}./#.##{wall}./T{hall}");
    let plan = view.draw(&drawing).guards();
    let mut scene = plan.kind("skeleton", |kind| kind.hearing = 64.0).start();
    scene.door('E', true);
    let monster = scene.spawn("skeleton", 'M', 0.0);
    let stops = ['T', 'M'].map(|stop| scene.in_world(stop));
    scene.act(|world| world.set_round(monster, stops));
    for closed in [true, false].repeat(15) {
        scene.run(10);
        scene.door('D', closed);
    }
    (scene, monster)
}

fn routes_served(scene: &Scene) -> u64 {
    scene.world().route_waits().iter().sum()
}

#[test]
fn a_patrol_seldom_reroutes_for_a_busy_door_and_still_takes_a_short_cut() {
    in_four_views(|view| {
        let (mut scene, monster) = patrol_by_a_busy_door(view);
        assert_in(routes_served(&scene), 2..=3);
        scene.door('E', false);
        scene.until_event(900, monster, EventKind::Arrived);
    });
}

#[test]
fn a_patrol_that_has_put_a_reroute_off_follows_a_noise_within_a_quarter_of_a_second() {
    in_four_views(|view| {
        let (mut scene, _) = patrol_by_a_busy_door(view);
        let (before, source) = (routes_served(&scene), scene.in_world('M'));
        scene.act(|world| world.make_noise(source, 64.0));
        scene.until(16, |scene| routes_served(scene) > before);
    });
}

#[test]
fn orders_to_a_moving_goal_that_is_sealed_off_are_given_up() {
    in_four_views(|view| {
        let mut scene = view.draw(".M..#....../....#......").guards().start();
        let monster = scene.spawn("skeleton", 'M', 0.0);
        for tick in 0..10u8 {
            scene.order(monster, [6.5 + 0.1 * f32::from(tick), 0.5]);
            scene.step();
        }
        assert_in(scene.events(monster, EventKind::GaveUp).len(), 1..);
    });
}

#[test]
fn a_hunter_leaves_the_trail_of_prey_that_has_joined_its_side() {
    in_four_views(|view| {
        let plan = view.draw("M...R....").guards();
        let plan = plan.kind("convert", |kind| kind.leaves_trail = true);
        let plan = plan.kind("rat", |kind| {
            (kind.faction, kind.leaves_trail) = ("rats".into(), true)
        });
        let mut scene =
            (plan.kind("skeleton", |kind| kind.hunts = Some(vec!["rats".into()]))).start();
        let [hunter, rat] =
            [("skeleton", 'M'), ("rat", 'R')].map(|(kind, at)| scene.spawn(kind, at, 0.0));
        scene.until_state(5, hunter, State::Chase);
        let convert = scene.world().kind_id("convert").unwrap();
        scene.act(|world| world.set_kind(rat, convert));
        scene.until_event(300, hunter, EventKind::Lost);
    });
}

#[test]
fn one_that_becomes_a_guard_on_its_way_stays_where_it_was_ordered() {
    in_four_views(|view| {
        let plan = view.draw("M........G").guards();
        let mut scene = plan.kind("guard", |kind| kind.returns = true).start();
        let monster = scene.spawn("skeleton", 'M', 0.0);
        scene.order(monster, 'G');
        scene.run(60);
        let guard = scene.world().kind_id("guard").unwrap();
        scene.act(|world| world.set_kind(monster, guard));
        scene.run(600);
        assert_in(scene.distance(monster, 'G'), ..0.3);
    });
}
