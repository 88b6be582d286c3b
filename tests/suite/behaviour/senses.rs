//! Sight and smell.

use glam::Vec2;
use hordekeep::{EventKind, State};

use crate::scene::{Place, Plan, assert_in, in_every_view};

/// Whether a skeleton that faces this way sees a player on its first tick.
fn sees(plan: Plan, from: impl Place, facing: f32, player: impl Place) -> bool {
    let mut scene = plan.guards().start();
    let monster = scene.spawn("skeleton", from, facing);
    scene.player(player);
    scene.step();
    scene.state(monster) == State::Chase
}

#[test]
fn sight_is_blocked_by_any_touch_of_a_wall_and_is_the_same_both_ways() {
    in_every_view(|view| {
        for (drawing, a, b, clear) in [
            (".#/#.", [0.5, 0.5], [1.5, 1.5], false),
            (".#/#.", [0.375, 0.625], [1.5, 1.375], false),
            (".#/..", [0.5, 0.5], [1.5, 1.5], false),
            (".#/..", [0.5, 0.5], [1.5, 1.515_625], true),
            (".#./...", [0.5, 0.5], [2.5, 1.5], false),
            (".#./...", [0.5, 1.0], [2.5, 1.0], false),
            (".#./...", [0.5, 1.5], [2.5, 1.0], true),
        ] {
            let plan = || view.draw(drawing).kind("skeleton", |kind| kind.fov = 360.0);
            let both_ways = [sees(plan(), a, 0.0, b), sees(plan(), b, 0.0, a)];
            assert_eq!(both_ways, [clear; 2], "{drawing} {a:?} {b:?}");
        }
    });
}

#[test]
fn the_field_of_view_is_the_geometric_one() {
    in_every_view(|view| {
        for (fov, facing) in [
            (0.0, 0.0),
            (90.0, 0.0),
            (90.0, 180.0),
            (180.0, 180.0),
            (270.0, 0.0),
            (270.0, 33.0),
            (360.0, 180.0),
        ] {
            let edge = fov / 2.0;
            for off in [0.0, 180.0, edge - 1.0, edge + 1.0, 1.0 - edge, -1.0 - edge] {
                let way = Vec2::from_angle(f32::to_radians(facing + off));
                let plan = view.room(7, 7).kind("skeleton", |kind| kind.fov = fov);
                let expected = f32::abs(off) <= edge || fov == 360.0;
                assert_eq!(
                    sees(plan, [3.5, 3.5], facing, 3.5 + way * 3.0),
                    expected,
                    "{fov} {facing} {off}"
                );
            }
        }
    });
}

#[test]
fn sight_ends_at_its_range() {
    in_every_view(|view| {
        for (sight, x, seen) in [
            (10.0, 10.5, true),
            (10.0, 10.51, false),
            (0.0, 0.5, false),
            (32.0, 32.4, true),
        ] {
            let plan = view.room(34, 1).kind("skeleton", |kind| kind.sight = sight);
            assert_eq!(sees(plan, [0.5, 0.5], 0.0, [x, 0.5]), seen, "{sight} {x}");
        }
    });
}

#[test]
fn it_picks_the_nearest_that_it_sees_through_any_bodies() {
    in_every_view(|view| {
        let mut scene = view.draw("..#H..../B.M.S.PF").guards().start();
        let monster = scene.spawn("skeleton", 'M', 0.0);
        scene.spawn("skeleton", 'S', 90.0);
        let [_, _, _, nearest] = ['F', 'B', 'H', 'P'].map(|mark| scene.player(mark));
        scene.door([3.5, 0.5], true);
        let spotted = scene.until_event(1, monster, EventKind::Spotted);
        assert_eq!(
            (spotted.target, spotted.at),
            (Some(nearest.into()), scene.place('P'))
        );
    });
}

#[test]
fn it_sees_a_player_who_shows_for_one_tick_whichever_that_is() {
    in_every_view(|view| {
        for wait in 0..9 {
            let mut scene = view.draw("H.M...P").guards().start();
            let (monster, player) = (scene.spawn("skeleton", 'M', 0.0), scene.player('H'));
            scene.run(wait);
            scene.put(player, 'P');
            assert_eq!(
                scene.until_event(1, monster, EventKind::Spotted).tick,
                wait + 1
            );
        }
    });
}

#[test]
fn a_crumb_falls_every_eight_ticks_and_decays() {
    in_every_view(|view| {
        for (life, crumbs) in [(2.0, 15), (8.0, 60), (0.0, 0)] {
            let mut scene = view.room(2, 1).trail_life(life).start();
            let player = scene.player([0.5, 0.5]);
            scene.run(8 * 70 + 3);
            let ages = scene
                .world()
                .trail_of(player)
                .into_iter()
                .map(|(_, age)| (age * 60.0).round() as u32);
            assert_eq!(
                Vec::from_iter(ages),
                Vec::from_iter((0..crumbs).map(|crumb| 2 + 8 * crumb))
            );
        }
    });
}

#[test]
fn only_an_alert_monster_smells_and_it_takes_its_targets_newest_crumb_in_range_and_in_the_clear() {
    in_every_view(|view| {
        for (smell, crumb) in [
            (6.0, Some('B')),
            (2.5, Some('A')),
            (9.0, Some('C')),
            (0.0, None),
        ] {
            let plan = view.draw("C..BOAM#H").guards();
            let mut scene = plan
                .kind("skeleton", |kind| {
                    (kind.smell, kind.fov) = (smell - smell / 6.0, 10.0)
                })
                .start();
            let (monster, player) = (scene.spawn("skeleton", 'M', 0.0), scene.player('A'));
            scene.player('O');
            for mark in ['A', 'B', 'C', 'H'] {
                scene.put(player, mark);
                scene.run(8);
            }
            assert_eq!(scene.state(monster), State::Idle);
            scene.act(|world| world.alert(monster, player));
            scene.step();
            let info = scene.info(monster);
            assert_eq!(info.state, crumb.map_or(State::Search, |_| State::Track));
            assert_eq!(info.goal, Some(scene.place(crumb.unwrap_or('H'))));
        }
    });
}

#[test]
fn a_trail_leads_a_hunter_round_corners() {
    in_every_view(|view| {
        let mut scene = view
            .draw("M..P..A/######./######./..C...B/.######/D######")
            .guards()
            .start();
        let (monster, player) = (scene.spawn("skeleton", 'M', 0.0), scene.player('P'));
        for corner in ['A', 'B', 'C'] {
            scene.walk(player, corner, 4.5);
        }
        assert_eq!(scene.state(monster), State::Track);
        assert_in(
            scene.until_event(300, monster, EventKind::Attack).tick,
            150..230,
        );
        assert_eq!(scene.events(monster, EventKind::Lost), []);
    });
}
