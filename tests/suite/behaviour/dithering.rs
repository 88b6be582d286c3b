//! Monsters that must make up their minds: archers at walls, the shy between threats, and rings.

use glam::Vec2;
use hordekeep::{EventKind, MonsterId, State};

use super::Tremor;
use super::crowds::{scatter, scatter_kind, two_rooms};
use crate::scene::{Scene, assert_in, in_every_view, in_four_views};

#[test]
fn an_archer_stops_where_it_still_sees_and_keeps_firing() {
    let corners = [
        "P.A./###./###./###./###.",
        "P..../..A../###../###../###../###..",
        "P.###/.A.../##.../##.../##...",
    ];
    in_every_view(|view| {
        for drawing in corners {
            let mut scene = view.draw(drawing).start();
            let facing = (scene.place('P') - scene.place('A'))
                .to_angle()
                .to_degrees();
            let archer = scene.spawn("archer", 'A', facing);
            scene.player('P');
            scene.step();
            for _ in 0..180 {
                scene.step();
                assert_eq!(scene.state(archer), State::Chase, "{drawing}");
            }
            assert_eq!(Tremor::over(&mut scene, &[archer], 170), 0.0, "{drawing}");
            assert_eq!(
                scene.events(archer, EventKind::Attack).len(),
                6,
                "{drawing}"
            );
        }
    });
}

#[test]
fn an_archer_with_its_back_to_a_wall_stands_and_does_not_lap_the_room() {
    in_every_view(|view| {
        let mut scene = view.room(12, 12).start();
        let (archer, player) = (
            scene.spawn("archer", [3.5, 5.5], 10.0),
            scene.player([7.5, 6.5]),
        );
        let (mut at, mut walked) = (scene.place([7.5, 6.5]), 0.0);
        for _ in 0..600 {
            let gap = at.distance(scene.at(archer)) - 1.5;
            at = at.move_towards(scene.at(archer), gap.clamp(0.0, 0.05));
            scene.put(player, at);
            scene.step();
            walked += scene.info(archer).velocity.length() / 60.0;
        }
        assert_in(walked, 2.0..4.0);
        assert_eq!(scene.events(archer, EventKind::Attack).len(), 10);
    });
}

#[test]
fn bodies_that_touch_are_within_reach() {
    in_every_view(|view| {
        let plan = view.draw("A....B").guards().kind("ogre", |kind| {
            (kind.radius, kind.hunts) = (0.49, Some(vec!["trolls".into()]))
        });
        let plan = plan.kind("troll", |kind| {
            (kind.radius, kind.faction) = (0.49, "trolls".into());
            kind.hunts = Some(vec!["skeletons".into()]);
        });
        let mut scene = plan.start();
        let rivals = [
            scene.spawn("ogre", 'A', 0.0),
            scene.spawn("troll", 'B', 180.0),
        ];
        scene.run(200);
        for rival in rivals {
            assert_eq!(scene.events(rival, EventKind::Attack).len(), 3);
        }
    });
}

#[test]
fn an_imp_between_two_threats_gets_away_sideways() {
    let hall = [".".repeat(15).as_str(); 6].join("/");
    in_every_view(|view| {
        for (line, fov) in [
            (".....P.I.Q.....", 110.0),
            (".....P.I.Q.....", 360.0),
            ("....P.I...Q....", 360.0),
        ] {
            let plan = view.draw(&format!("{hall}/{line}/{hall}"));
            let mut scene = plan.kind("imp", |kind| kind.fov = fov).start();
            let imp = scene.spawn("imp", 'I', 180.0);
            _ = ['P', 'Q'].map(|mark| scene.player(mark));
            assert_in(Tremor::over(&mut scene, &[imp], 180), ..0.4);
            assert_eq!(scene.state(imp), State::Watch);
            assert_in(
                scene.distance(imp, 'P').min(scene.distance(imp, 'Q')),
                3.0..,
            );
        }
    });
}

#[test]
fn an_imp_hemmed_in_between_two_threats_stands_and_breathes_fire() {
    in_every_view(|view| {
        let plan = view.draw("P.I.Q").kind("imp", |kind| kind.fov = 360.0);
        let mut scene = plan.start();
        let imp = scene.spawn("imp", 'I', 180.0);
        _ = ['P', 'Q'].map(|mark| scene.player(mark));
        scene.run(30);
        assert_eq!(Tremor::over(&mut scene, &[imp], 300), 0.0);
        assert_in(scene.events(imp, EventKind::Fire).len(), 2..);
    });
}

#[test]
fn a_ring_closes_the_gaps_that_the_despawned_leave() {
    in_four_views(|view| {
        let plan = view
            .room(15, 15)
            .guards()
            .kind("skeleton", |kind| kind.surround = true);
        let (mut scene, middle) = (plan.start(), Vec2::splat(7.5));
        scene.player(middle);
        let start = |index: u8| Vec2::new(1.5 + f32::from(index / 4), 6.0 + f32::from(index % 4));
        let mut pack: Vec<_> = (0..16)
            .map(|index| scene.spawn("skeleton", start(index), 0.0))
            .collect();
        scene.run(360);
        pack.sort_by(|&a, &b| scene.at(a).x.total_cmp(&scene.at(b).x));
        for id in pack.split_off(8) {
            scene.act(|world| world.despawn(id));
        }
        scene.run(180);
        let mut bearings: Vec<_> = pack
            .iter()
            .map(|&id| (scene.at(id) - middle).to_angle().to_degrees())
            .collect();
        bearings.sort_by(f32::total_cmp);
        bearings.push(bearings[0] + 360.0);
        for pair in bearings.windows(2) {
            assert_in(pair[1] - pair[0], 35.0..55.0);
        }
        assert!(pack.iter().all(|&id| scene.distance(id, middle) < 0.85));
        assert_eq!(Tremor::over(&mut scene, &pack, 120), 0.0);
    });
}

#[test]
fn one_that_is_told_of_a_target_behind_a_wall_does_not_push_at_the_wall_for_ever() {
    in_four_views(|view| {
        let plan = view
            .draw("...M........../.####........./...P...G......")
            .guards();
        let plan = plan.kind("lookout", |kind| {
            (kind.fov, kind.shares_alert, kind.run_speed) = (360.0, 12.0, 0.0);
        });
        let mut scene = plan.start();
        let told = scene.spawn("skeleton", 'M', 270.0);
        scene.spawn("lookout", [11.5, 1.5], 180.0);
        scene.player('P');
        scene.until_state(20, told, State::Search);
        scene.until_event(900, told, EventKind::Attack);
    });
}

#[test]
fn an_imp_between_two_threats_in_a_narrow_hall_slips_past_one() {
    in_every_view(|view| {
        for width in 3u8..=6 {
            let mut scene = view.room(21, width.into()).start();
            let places = [8.5, 12.5].map(|x| [x, f32::from(width) / 2.0]);
            let imp = scene.spawn("imp", [10.5, places[0][1]], 180.0);
            _ = places.map(|at| scene.player(at));
            assert_in(Tremor::over(&mut scene, &[imp], 420), ..0.6);
            let [one, other] = places.map(|at| scene.distance(imp, at));
            assert!(one.min(other) > 2.9, "{width} wide: {}", scene.at(imp));
        }
    });
}

#[test]
fn an_archer_between_targets_stops_and_keeps_to_one() {
    let layouts: [&[[f32; 2]]; 4] = [
        &[[-4.0, 0.0], [4.0, 0.0]],
        &[[-2.0, 0.0], [3.0, 0.1]],
        &[[-3.0, -3.0], [3.0, 3.0]],
        &[[-4.0, 0.0], [2.0, 3.4], [2.0, -3.4]],
    ];
    in_four_views(|view| {
        for (places, speed) in layouts.into_iter().flat_map(|it| [(it, 3.5), (it, 12.0)]) {
            let plan = view.room(21, 21).kind("archer", |kind| {
                (kind.fov, kind.run_speed) = (360.0, speed);
            });
            let (mut scene, middle) = (plan.start(), Vec2::splat(10.5));
            let archer = scene.spawn("archer", middle, 0.0);
            for &place in places {
                scene.player(middle + Vec2::from(place));
            }
            assert_in(Tremor::over(&mut scene, &[archer], 120), ..=1.0);
            scene.log.clear();
            assert_eq!(Tremor::over(&mut scene, &[archer], 480), 0.0);
            let attacks = scene.events(archer, EventKind::Attack);
            assert_eq!(attacks.len(), 8);
            assert!(attacks.iter().all(|it| it.target == attacks[0].target));
        }
    });
}

/// Asserts that the monsters come to rest within 12 s, and then stay so.
#[track_caller]
fn assert_come_to_rest(scene: &mut Scene, monsters: &[MonsterId], case: &str) {
    scene.run(720);
    let places: Vec<_> = monsters.iter().map(|&id| scene.at(id)).collect();
    for _ in 0..300 {
        scene.step();
        for (&id, &place) in monsters.iter().zip(&places) {
            let moved = scene.distance(id, place);
            assert!(moved < 0.06, "{case}: one moved by {moved} from {place}");
        }
    }
}

#[test]
fn a_ring_comes_to_rest_round_a_player_at_a_wall_or_in_a_corner() {
    in_four_views(|view| {
        for place in [[6.5, 0.35], [6.5, 0.9], [11.5, 0.5]] {
            for (count, radius, speed) in [(6, 0.3, 3.5), (3, 0.45, 7.0), (12, 0.2, 5.0)] {
                let plan = view.room(12, 8).guards().kind("skeleton", |kind| {
                    (kind.surround, kind.fov) = (true, 360.0);
                    (kind.radius, kind.run_speed) = (radius, speed);
                });
                let mut scene = plan.start();
                let ring = scatter(&mut scene, count, [4.5, 3.5], [4.0, 3.0]);
                scene.player(place);
                assert_come_to_rest(&mut scene, &ring, &format!("{count} at {place:?}"));
                let in_reach = ring.iter().filter(|&&id| scene.distance(id, place) <= 0.8);
                assert_in(in_reach.count(), 2..);
            }
        }
    });
}

#[test]
fn archers_that_surround_two_players_come_to_rest() {
    in_four_views(|view| {
        for (side, apart) in [(24, 2.0), (24, 6.0), (12, 3.0)] {
            for (count, fov, speed) in [(3, 90.0, 3.5), (3, 360.0, 3.5), (7, 200.0, 7.0)] {
                let plan = view.room(side, side).kind("archer", |kind| {
                    (kind.surround, kind.roams) = (true, false);
                    (kind.fov, kind.run_speed) = (fov, speed);
                });
                let (mut scene, middle) = (plan.start(), side as f32 / 2.0);
                let corner = [middle - 5.5, middle - 1.5];
                let ring = scatter_kind(&mut scene, "archer", count, corner, [1.0, 3.0]);
                _ = [-0.5, 0.5].map(|way| scene.player([middle, middle + way * apart]));
                assert_come_to_rest(&mut scene, &ring, &format!("{count}, {apart} apart, {fov}"));
                scene.log.clear();
                scene.run(60);
                assert_eq!(scene.log.len(), count, "each of them shoots");
            }
        }
    });
}

/// The most changes of state that any of the monsters makes in any one second.
fn most_changes_in_a_second(scene: &mut Scene, monsters: &[MonsterId], ticks: u32) -> usize {
    let mut spells: Vec<_> = (monsters.iter().map(|&id| vec![(0, scene.state(id))])).collect();
    let mut most = 0;
    for tick in 60..60 + ticks {
        scene.step();
        for (&id, spells) in monsters.iter().zip(&mut spells) {
            if spells.last().unwrap().1 != scene.state(id) {
                spells.push((tick, scene.state(id)));
                let recent = spells.iter().filter(|(began, _)| began + 60 > tick);
                most = most.max(recent.count());
            }
        }
    }
    most
}

#[test]
fn a_crowd_at_a_gap_does_not_flicker_at_the_edge_of_the_shadow() {
    in_four_views(|view| {
        for (count, radius, speed) in [(60, 0.3, 3.5), (30, 0.45, 8.0), (100, 0.2, 2.0)] {
            for player in [[10.5, 4.5], [11.5, 5.5]] {
                let plan = two_rooms(view, 9, 1).guards().kind("skeleton", |kind| {
                    (kind.swarms, kind.radius, kind.run_speed) = (f32::INFINITY, radius, speed);
                });
                let mut scene = plan.start();
                let crowd = scatter(&mut scene, count, [0.5, 0.5], [6.0, 8.0]);
                scene.player(player);
                assert_in(most_changes_in_a_second(&mut scene, &crowd, 600), ..=2);
            }
        }
    });
}

#[test]
fn nor_do_the_shy() {
    in_four_views(|view| {
        for (count, smell, speed) in [(60, 6.0, 3.5), (60, 0.0, 3.5), (30, 6.0, 8.0)] {
            let plan = two_rooms(view, 5, 1).kind("imp", |kind| {
                (kind.fov, kind.smell, kind.run_speed) = (360.0, smell, speed);
            });
            let mut scene = plan.start();
            let crowd = scatter_kind(&mut scene, "imp", count, [0.5, 0.5], [4.0, 4.0]);
            scene.player([5.5, 2.5]);
            scene.run(60);
            assert_in(most_changes_in_a_second(&mut scene, &crowd, 600), ..=2);
        }
    });
}

#[test]
fn a_player_who_bobs_in_and_out_of_sight_does_not_make_a_monster_flicker() {
    in_four_views(|view| {
        for (name, period) in [("skeleton", 2), ("skeleton", 9), ("imp", 2), ("imp", 9)] {
            let plan = view.draw("M.P#H").trail_life(0.0);
            let mut scene = plan.kind(name, |kind| kind.run_speed = 0.0).start();
            let (monster, player) = (scene.spawn(name, 'M', 0.0), scene.player('P'));
            let mut states = Vec::new();
            for tick in 0..600 {
                scene.put(player, ['P', 'H'][tick / period % 2]);
                scene.step();
                states.push(scene.state(monster));
            }
            assert_in(states[60..].chunk_by(State::eq).count(), ..=19);
        }
    });
}
