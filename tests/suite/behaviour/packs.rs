//! Packs and rivals: shared alerts, surrounding, archers, factions, trails and hearing.

use glam::Vec2;
use hordekeep::{Config, EventKind, Kind, Level, State, World, limits};

use crate::scene::{Place, Plan, Scene, assert_in, in_every_view};

fn factions(names: &[&str]) -> Option<Vec<String>> {
    Some(names.iter().map(|&name| name.into()).collect())
}

/// Guards, among them orcs who hunt skeletons and nobody else.
fn with_orcs(plan: Plan) -> Plan {
    plan.guards().kind("orc", |kind| {
        (kind.faction, kind.hunts) = ("orcs".into(), factions(&["skeletons"]))
    })
}

fn make_noise(scene: &mut Scene, at: impl Place, loudness: f32) {
    let at = scene.in_world(at);
    scene.act(|world| world.make_noise(at, loudness));
}

#[test]
fn an_alert_is_shared_on_the_next_tick_with_allies_in_range_and_in_the_clear_and_goes_no_further() {
    in_every_view(|view| {
        let plan = view.draw("F..AO.M....P/############/......W.....").guards();
        let plan = plan.kind("skeleton", |kind| {
            (kind.shares_alert, kind.run_speed) = (4.0, 0.0)
        });
        let plan = plan.kind("skeleton", |kind| kind.turn_rate = 0.0);
        let mut scene = plan
            .kind("orc", |kind| kind.faction = "orcs".into())
            .start();
        let (lookout, player) = (scene.spawn("skeleton", 'M', 0.0), scene.player('P'));
        let [ally, far, walled] = ['A', 'F', 'W'].map(|mark| scene.spawn("skeleton", mark, 180.0));
        let orc = scene.spawn("orc", 'O', 180.0);
        scene.run(2);
        let info = scene.info(ally);
        assert_eq!(
            (info.state, info.target),
            (State::Search, Some(player.into()))
        );
        assert_eq!(info.last_detected, Some(scene.place('P')));
        scene.run(30);
        let spotted =
            [lookout, ally, far, walled, orc].map(|id| scene.ticks_of(id, EventKind::Spotted));
        assert_eq!(spotted, [vec![1], vec![2], vec![], vec![], vec![]]);
        scene.put(player, [0.5, 9.0]);
        scene.run(300);
        assert_eq!(
            [lookout, ally].map(|id| scene.state(id).is_alert()),
            [false; 2]
        );
    });
}

#[test]
fn chasers_that_surround_take_the_whole_circle_and_others_queue() {
    in_every_view(|view| {
        for (surround, widest_gap) in [(true, 0.0..100.0), (false, 150.0..361.0)] {
            let mut scene = view
                .room(14, 7)
                .kind("skeleton", |kind| kind.surround = surround)
                .start();
            // Spawn numbers eight apart, as any might be in a crowd.
            let pack = [0.5, 1.2, 1.9, 2.6, 3.3, 4.0].map(|x| {
                for _ in 0..7 {
                    let passer_by = scene.spawn("skeleton", [x, 0.5], 0.0);
                    scene.act(|world| world.despawn(passer_by));
                }
                scene.spawn("skeleton", [x, 3.5], 0.0)
            });
            let centre = Vec2::new(9.5, 3.5);
            scene.player(centre);
            scene.run(420);
            let mut bearings = pack.map(|id| (scene.at(id) - centre).to_angle().to_degrees());
            bearings.sort_by(f32::total_cmp);
            let gaps = bearings.windows(2).map(|pair| pair[1] - pair[0]);
            assert_in(
                gaps.fold(bearings[0] + 360.0 - bearings[5], f32::max),
                widest_gap,
            );
            assert!(pack.iter().all(|&id| scene.gaze_error(id, centre) < 1.0));
            assert!(!surround || pack.iter().all(|&id| scene.distance(id, centre) <= 0.8));
        }
    });
}

#[test]
fn an_archer_attacks_from_its_reach_and_backs_off_facing_its_target() {
    in_every_view(|view| {
        let mut scene = view.room(20, 5).start();
        let (archer, player) = (
            scene.spawn("archer", [8.5, 2.5], 0.0),
            scene.player([17.5, 2.5]),
        );
        scene.until_event(60, archer, EventKind::Attack);
        assert_in(scene.distance(archer, [17.5, 2.5]), 6.8..=7.0);
        scene.walk(player, [9.5, 2.5], 3.0);
        assert_in(scene.gaze_error(archer, [9.5, 2.5]), ..0.1);
        scene.until_event(61, archer, EventKind::Attack);
        scene.run(10);
        assert_in(scene.distance(archer, [9.5, 2.5]), 4.99..5.1);
    });
}

#[test]
fn an_archer_whose_reach_is_its_distance_still_attacks() {
    in_every_view(|view| {
        let mut scene = view
            .draw("M........P")
            .kind("archer", |kind| kind.reach = 5.0)
            .start();
        let (archer, _) = (scene.spawn("archer", 'M', 0.0), scene.player('P'));
        scene.run(240);
        assert_eq!(scene.events(archer, EventKind::Attack).len(), 3);
    });
}

#[test]
fn factions_hunt_and_fear_each_other_as_they_do_players() {
    in_every_view(|view| {
        let plan = with_orcs(view.draw("O.P....M..."));
        let mut scene = plan
            .kind("skeleton", |kind| kind.fears = factions(&["orcs"]))
            .start();
        let (orc, player) = (scene.spawn("orc", 'O', 0.0), scene.player('P'));
        scene.run(5);
        assert_eq!(scene.state(orc), State::Idle);
        scene.act(|world| world.remove_player(player));
        let skeleton = scene.spawn("skeleton", 'M', 180.0);
        scene.step();
        assert_eq!(
            [orc, skeleton].map(|id| scene.state(id)),
            [State::Chase, State::Watch]
        );
        assert_eq!(
            scene.until_event(300, orc, EventKind::Attack).target,
            Some(skeleton.into())
        );
        assert_eq!(scene.state(skeleton), State::Flee);
        assert_in(scene.at(skeleton).x, 10.5..);
    });
}

#[test]
fn only_a_kind_that_leaves_a_trail_can_be_tracked() {
    in_every_view(|view| {
        for (leaves_trail, state) in [(true, State::Track), (false, State::Search)] {
            let plan = with_orcs(view.draw("O....M#H"));
            let mut scene = plan
                .kind("skeleton", |kind| kind.leaves_trail = leaves_trail)
                .start();
            let (orc, quarry) = (
                scene.spawn("orc", 'O', 0.0),
                scene.spawn("skeleton", 'M', 0.0),
            );
            scene.run(10);
            let hideout = scene.in_world('H');
            scene.act(|world| world.teleport(quarry, hideout));
            scene.step();
            assert_eq!(
                (scene.state(orc), scene.info(orc).goal),
                (state, Some(scene.place('M')))
            );
        }
    });
}

#[test]
fn a_hunter_whose_quarry_is_despawned_gives_up_and_ignores_its_successor() {
    in_every_view(|view| {
        let plan = with_orcs(view.draw("O......M#H"));
        let mut scene = plan
            .kind("skeleton", |kind| kind.leaves_trail = true)
            .start();
        let (orc, quarry) = (
            scene.spawn("orc", 'O', 0.0),
            scene.spawn("skeleton", 'M', 0.0),
        );
        scene.run(30);
        scene.act(|world| world.despawn(quarry));
        scene.spawn("skeleton", 'H', 0.0);
        assert_eq!(
            scene.until_event(1, orc, EventKind::Lost).target,
            Some(quarry.into())
        );
        scene.spawn("skeleton", 'H', 0.0);
        scene.run(60);
        assert_eq!(
            (scene.state(orc), scene.info(orc).target, scene.log.len()),
            (State::Idle, None, 2)
        );
    });
}

#[test]
fn an_unknown_faction_or_one_too_many_is_refused() {
    let build = |kinds: Vec<Kind>| {
        let mut config = Config::default();
        config.kinds = kinds;
        World::new(Level::from_text("..").unwrap(), config).map_err(|error| error.to_string())
    };
    let mut orc = Kind::skeleton().named("orc");
    orc.hunts = factions(&["elfs"]);
    let error = build(vec![orc]).unwrap_err();
    for part in [
        "kind \"orc\"",
        "hunts",
        "\"elfs\"",
        "[\"players\", \"skeletons\"]",
    ] {
        assert!(error.contains(part), "{error}");
    }
    let tribe = |number| {
        let mut kind = Kind::skeleton().named(format!("tribe {number}"));
        kind.faction = kind.name.clone();
        kind
    };
    assert!(build((1..limits::FACTIONS).map(tribe).collect()).is_ok());
    let error = build((0..limits::FACTIONS).map(tribe).collect()).unwrap_err();
    assert!(
        error.contains("33 factions: a world has at most 32"),
        "{error}"
    );
}

/// From `M` to `N` is 2 tiles through the rock, and about 9 by walking.
const HAIRPIN: &str = "M..../####./N....";

#[test]
fn a_noise_is_heard_within_both_ranges_measured_by_walking() {
    in_every_view(|view| {
        for (hearing, loudness, heard) in [
            (11.0, 11.0, true),
            (7.0, 30.0, false),
            (30.0, 7.0, false),
            (0.0, 30.0, false),
        ] {
            let mut scene = view
                .draw(HAIRPIN)
                .guards()
                .kind("skeleton", |kind| kind.hearing = hearing)
                .start();
            let monster = scene.spawn("skeleton", 'M', 0.0);
            make_noise(&mut scene, 'N', loudness);
            scene.step();
            assert_eq!(
                scene.state(monster),
                if heard {
                    State::Investigate
                } else {
                    State::Idle
                }
            );
            if heard {
                assert_eq!(
                    scene.until_event(500, monster, EventKind::Arrived).at,
                    scene.place('N')
                );
                assert_eq!(scene.state(monster), State::Idle);
            }
        }
    });
}

#[test]
fn the_shy_face_the_way_that_a_noise_comes_and_the_alert_ignore_it() {
    in_every_view(|view| {
        let plan = view.draw(HAIRPIN).kind("imp", |kind| kind.hearing = 20.0);
        let mut scene = plan.kind("skeleton", |kind| kind.hearing = 20.0).start();
        let imp = scene.spawn("imp", 'M', 180.0);
        make_noise(&mut scene, 'N', 20.0);
        scene.run(20);
        assert_in(scene.info(imp).facing.abs(), ..15.0);
        assert_eq!(
            (scene.state(imp), scene.at(imp)),
            (State::Idle, scene.place('M'))
        );

        let (hunter, _) = (
            scene.spawn("skeleton", [4.5, 2.5], 180.0),
            scene.player('N'),
        );
        scene.step();
        make_noise(&mut scene, 'M', 20.0);
        assert_eq!(scene.state(hunter), State::Chase);
    });
}
