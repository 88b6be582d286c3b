//! Water, which stops only bodies, and cover, which stops only sight.

use hordekeep::{EventKind, Execution, State, Tile, World};

use super::Tremor;
use crate::scene::{Plan, Scene, assert_in, in_every_view};

/// Starts a scene whose `~` are water and whose `%` are cover.
pub fn flooded(plan: Plan) -> Scene {
    let mut scene = plan.guards().start();
    for (mark, tile) in [('~', Tile::Water), ('%', Tile::Cover)] {
        for place in scene.marks(mark) {
            let [x, y] = scene.in_world(place).as_ivec2().into();
            scene.act(|world| world.set_tile(x, y, tile));
        }
    }
    scene
}

#[test]
fn each_tile_stops_what_it_should() {
    in_every_view(|view| {
        let cases = [
            ('.', [true; 3]),
            ('#', [false; 3]),
            ('~', [true, false, true]),
            ('%', [false, true, true]),
        ];
        for (tile, expected) in cases {
            let start = || {
                let plan = view.draw(&format!("M.{tile}.P"));
                let mut scene = flooded(plan.kind("skeleton", |kind| kind.hearing = 10.0));
                (scene.spawn("skeleton", 'M', 0.0), scene)
            };
            let (monster, mut scene) = start();
            scene.player('P');
            scene.step();
            let sees = scene.state(monster) == State::Chase;

            let (monster, mut scene) = start();
            scene.order(monster, 'P');
            scene.run(180);
            let walks = scene.distance(monster, 'P') < 1.1;

            let (monster, mut scene) = start();
            let noise = scene.in_world('P');
            scene.act(|world| world.make_noise(noise, 10.0));
            let hears = scene.state(monster) == State::Investigate;
            assert_eq!([sees, walks, hears], expected, "{tile}");
        }
    });
}

#[test]
fn whoever_stands_in_cover_is_hidden_and_blind_but_can_touch_and_be_touched() {
    in_every_view(|view| {
        for (touch, is_noticed) in [(0.0, false), (1.5, true)] {
            for (monster_at, player_at, facing) in [('A', '%', 0.0), ('%', 'A', 180.0)] {
                let mut scene =
                    flooded(view.draw("A%").kind("skeleton", |kind| kind.touch = touch));
                let monster = scene.spawn("skeleton", monster_at, facing);
                scene.player(player_at);
                scene.run(2);
                assert_eq!(scene.state(monster) == State::Chase, is_noticed);
            }
        }
    });
}

#[test]
fn an_archer_shoots_across_water_and_a_swordsman_walks_round_it() {
    in_every_view(|view| {
        let mut scene = flooded(view.draw("M..~~.P/A..~~../...~~../...~~../......."));
        let [sword, bow] =
            [("skeleton", 'M'), ("archer", 'A')].map(|(kind, at)| scene.spawn(kind, at, 0.0));
        scene.player('P');
        scene.until_event(30, bow, EventKind::Attack);
        scene.run(130);
        assert_in(scene.at(sword).x, 2.6..2.71);
        scene.until(700, |scene| {
            assert_eq!(scene.state(sword), State::Chase);
            !scene.events(sword, EventKind::Attack).is_empty()
        });
        assert_eq!(scene.events(sword, EventKind::Spotted).len(), 1);
    });
}

#[test]
fn with_no_way_round_it_stands_at_the_shore_until_there_is_one() {
    in_every_view(|view| {
        let mut scene = flooded(view.draw("...~.../M..~..P/...~.../...D..."));
        scene.door('D', true);
        let monster = scene.spawn("skeleton", 'M', 0.0);
        scene.player('P');
        scene.run(240);
        assert_eq!(Tremor::over(&mut scene, &[monster], 240), 0.0);
        assert_eq!(scene.state(monster), State::Chase);
        assert_in(scene.at(monster).x, 2.6..2.71);
        assert_in(scene.gaze_error(monster, 'P'), ..2.0);
        scene.door('D', false);
        scene.until_event(400, monster, EventKind::Attack);
    });
}

#[test]
fn a_snapshot_and_the_hash_tell_the_four_tiles_apart() {
    in_every_view(|view| {
        let mut hashes = std::collections::HashSet::new();
        for (mark, tile) in [
            ('.', Tile::Floor),
            ('#', Tile::Wall),
            ('~', Tile::Water),
            ('%', Tile::Cover),
        ] {
            let scene = flooded(view.draw(&format!("{mark}.~")));
            let bytes = scene.world().to_snapshot();
            let world = World::from_snapshot(&bytes, Execution::default()).unwrap();
            let [x, y] = scene.in_world([0.5, 0.5]).as_ivec2().into();
            assert_eq!(
                (world.tile(x, y), world.hash()),
                (tile, scene.world().hash())
            );
            assert!(hashes.insert(world.hash()));
        }
    });
}

#[test]
fn a_trail_across_water_does_not_hold_a_hunter_at_the_shore() {
    in_every_view(|view| {
        let plan = view.draw("M..~~~~.P/...~~~~.G/...~~~~../.........");
        let mut scene = flooded(plan.kind("skeleton", |kind| {
            (kind.sight, kind.smell) = (3.0, 12.0);
        }));
        let (monster, player) = (scene.spawn("skeleton", 'M', 0.0), scene.player('P'));
        scene.act(|world| world.alert(monster, player));
        scene.until_state(20, monster, State::Track);
        scene.until(900, |scene| scene.at(monster).x > 7.0);
    });
}
