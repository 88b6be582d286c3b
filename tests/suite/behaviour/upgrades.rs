//! Replacing a kind whose monsters are alive.

use hordekeep::{Config, EventKind, Kind, Level, State, World, limits};

use crate::scene::{Scene, assert_in, in_four_views};

fn change(scene: &mut Scene, name: &str, change: impl FnOnce(&mut Kind)) {
    let id = scene.world().kind_id(name).unwrap();
    let mut kind = scene.world().config().kinds[id.index()].clone();
    change(&mut kind);
    scene.act(|world| world.replace_kind(id, kind.clone()));
    scene.world().check().unwrap();
}

#[test]
fn a_new_speed_holds_at_once_and_breaks_no_patrol_or_chase() {
    in_four_views(|view| {
        let mut scene = view
            .draw("A..................G/####################/B........P..........")
            .start();
        let [walker, chaser] = ['A', 'B'].map(|at| scene.spawn("skeleton", at, 0.0));
        scene.player('P');
        scene.run(20);
        let routes = scene.world().route_waits().to_vec();
        for speed in [0.5, 3.0, 1.0] {
            change(&mut scene, "skeleton", |kind| {
                (kind.walk_speed, kind.run_speed) = (speed, speed)
            });
            assert_eq!(
                [walker, chaser].map(|id| scene.state(id)),
                [State::Patrol, State::Chase]
            );
            scene.run(15);
            for monster in [walker, chaser] {
                assert_in(scene.info(monster).velocity.length() / speed, 0.95..1.01);
            }
        }
        assert_eq!(scene.world().route_waits(), routes);
    });
}

#[test]
fn a_walker_finds_a_new_way_when_it_gains_or_loses_wings() {
    in_four_views(|view| {
        let plan = view
            .draw("A.~~~~~.B/..~~~~~../.........")
            .terrain('~', "water", |_| {});
        let mut scene = plan.guards().start();
        let monster = scene.spawn("skeleton", 'A', 0.0);
        scene.order(monster, 'B');
        scene.run(10);
        change(&mut scene, "skeleton", |kind| {
            kind.crosses = vec!["water".into()]
        });
        scene.until(200, |scene| scene.at(monster).x > 4.5);
        assert_in(scene.at(monster).y, ..1.0);
        change(&mut scene, "skeleton", |kind| kind.crosses.clear());
        assert_in(scene.at(monster).y, 2.0..);
        scene.until_event(300, monster, EventKind::Arrived);
    });
}

#[test]
fn a_guard_that_grows_moves_its_post_clear_of_the_wall() {
    in_four_views(|view| {
        let mut scene = view
            .room(9, 9)
            .guards()
            .kind("skeleton", |kind| kind.returns = true)
            .start();
        let guard = scene.spawn("skeleton", [0.5, 0.5], 0.0);
        change(&mut scene, "skeleton", |kind| kind.radius = 1.9);
        assert_in(scene.at(guard).min_element(), 1.89..2.1);
        let push = scene.in_world([8.0, 8.0]) - scene.in_world([0.0, 0.0]);
        scene.act(|world| world.push(guard, push));
        scene.until(30, |scene| scene.distance(guard, [2.0, 2.0]) > 1.0);
        scene.until(300, |scene| scene.distance(guard, [2.0, 2.0]) < 0.2);
    });
}

#[test]
fn a_kind_that_changes_sides_is_hunted_and_then_let_be() {
    in_four_views(|view| {
        let mut scene = (view.draw("A........B").guards())
            .kind("peasant", |kind| kind.faction = "peasants".into())
            .kind("skeleton", |kind| kind.hunts = Some(vec!["imps".into()]))
            .start();
        let hunter = scene.spawn("skeleton", 'A', 0.0);
        scene.spawn("peasant", 'B', 0.0);
        for (faction, state) in [
            ("peasants", State::Idle),
            ("imps", State::Chase),
            ("peasants", State::Idle),
        ] {
            change(&mut scene, "peasant", |kind| kind.faction = faction.into());
            scene.run(2);
            assert_eq!(scene.state(hunter), state, "{faction}");
        }
    });
}

#[test]
fn a_kind_starts_and_stops_swarming_and_leaving_a_trail() {
    in_four_views(|view| {
        let mut scene = view
            .draw("A.................../###################./P...................")
            .guards()
            .start();
        let monster = scene.spawn("skeleton", 'A', 0.0);
        scene.player('P');
        for swarms in [f32::INFINITY, 0.0, 50.0] {
            change(&mut scene, "skeleton", |kind| {
                (kind.swarms, kind.leaves_trail) = (swarms, swarms > 0.0)
            });
            scene.run(40);
            assert_eq!(scene.state(monster) == State::Swarm, swarms > 0.0);
            assert_eq!(scene.world().trail_of(monster).is_empty(), swarms == 0.0);
        }
    });
}

#[test]
fn a_refused_kind_names_its_fault_and_changes_nothing() {
    // With the plain one, these are all the ways of moving that a world may have.
    let mut config = Config::default();
    for ways in 1..limits::FOOTINGS {
        let mut kind = Kind::skeleton().named(format!("kind {ways}"));
        let crossed = ["wall", "water"]
            .into_iter()
            .enumerate()
            .filter(|(bit, _)| ways >> bit & 1 == 1);
        kind.crosses = crossed.map(|(_, name)| name.into()).collect();
        kind.radius = 0.4 + 0.5 * (ways / 4) as f32;
        config.kinds.push(kind);
    }
    let mut world = World::new(Level::from_fn(8, 3, |_, _| false).unwrap(), config).unwrap();
    let [skeleton, giant, widest] =
        ["skeleton", "kind 8", "kind 12"].map(|name| world.kind_id(name).unwrap());
    let monster = world.spawn(skeleton, [1.5, 1.5], 0.0).unwrap();
    world.set_wall(5, 1, true).unwrap();
    let before = world.to_snapshot();
    let faults: [(fn(&mut Kind), _); 6] = [
        (|kind| kind.radius = f32::NAN, "radius"),
        (
            |kind| kind.crosses = vec!["lava".into()],
            "no terrain \"lava\"",
        ),
        (
            |kind| kind.hunts = Some(vec!["elves".into()]),
            "faction \"elves\"",
        ),
        (|kind| kind.name = "imp".into(), "two kinds have this name"),
        (|kind| kind.radius = 2.0, "fits nowhere"),
        (
            |kind| kind.crosses = vec!["cover".into()],
            "too many ways of moving",
        ),
    ];
    let mut errors = Vec::new();
    for (spoil, words) in faults {
        let mut kind = Kind::skeleton();
        spoil(&mut kind);
        errors.push((world.replace_kind(skeleton, kind), words));
    }
    errors.push((world.set_kind(monster, widest), "fits nowhere"));
    errors.push((
        world.spawn(widest, [1.5, 1.5], 0.0).map(drop),
        "fits nowhere",
    ));
    errors.push((
        world.spawn(giant, [7.5, 1.5], 0.0).map(drop),
        "does not fit at",
    ));
    for (result, words) in errors {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert!(world.to_snapshot() == before);

    world.set_kind(monster, giant).unwrap();
    let before = world.to_snapshot();
    let message = world.teleport(monster, [7.5, 1.5]).unwrap_err().to_string();
    assert!(
        message.contains("3 x 3 tiles") && world.to_snapshot() == before,
        "{message}"
    );

    // The way of moving that a kind gives up makes room for its new one.
    let mut kind = world.config().kinds[giant.index()].clone();
    kind.crosses = vec!["cover".into()];
    world.replace_kind(giant, kind).unwrap();
}
