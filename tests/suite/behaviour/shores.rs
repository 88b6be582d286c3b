//! Chasers that see their targets across water.

use glam::Vec2;
use hordekeep::{EventKind, State, Target};

use super::terrain::flooded;
use crate::scene::{Plan, View, assert_in, in_every_view, in_four_views};

/// A field with a pond in it, whose near shore is at x = 6. It lies 4 tiles from each end.
fn pond(view: View, width: usize, length: usize) -> Plan {
    let row = |middle: &str| format!("......{}......", middle.repeat(width));
    let rows = [vec![row("."); 4], vec![row("~"); length], vec![row("."); 4]];
    view.draw(&rows.concat().join("/"))
}

#[test]
fn it_goes_round_a_pond_however_the_player_paces_behind_it() {
    // The pond, how far each way and how fast he paces, and the chaser's speed and radius.
    for ((width, length), (swing, pace), (speed, radius)) in [
        ((2, 12), (0.0, 4.5), (3.5, 0.3)),
        ((2, 12), (3.0, 4.5), (3.5, 0.3)),
        ((2, 12), (5.0, 2.0), (3.5, 0.3)),
        ((2, 12), (1.0, 8.0), (7.0, 0.15)),
        ((1, 12), (3.0, 4.5), (2.0, 0.49)),
        ((4, 8), (3.0, 3.0), (3.5, 0.3)),
        ((2, 8), (3.0, 4.5), (3.5, 0.9)),
    ] {
        in_every_view(|view| {
            let plan = pond(view, width, length).kind("skeleton", |kind| {
                (kind.run_speed, kind.radius) = (speed, radius);
            });
            let mut scene = flooded(plan);
            let middle = Vec2::new(7.5 + width as f32, 4.0 + length as f32 / 2.0);
            let monster = scene.spawn("skeleton", [4.5, middle.y], 0.0);
            let (player, mut aside, mut way) = (scene.player(middle), 0.0f32, 1.0);
            // He stops when it has come round, since it may be the slower.
            while scene.at(monster).x < 6.0 + width as f32 {
                assert!(scene.tick() < 15 * 60, "{swing} {pace} {speed}");
                aside = (aside + way * pace / 60.0).clamp(-swing, swing);
                way = if aside.abs() == swing { -way } else { way };
                scene.put(player, middle + Vec2::Y * aside);
                scene.step();
            }
            scene.until_event(480, monster, EventKind::Attack);
        });
    }
}

#[test]
fn it_attacks_the_one_that_it_can_get_at() {
    let drawings = [
        "M..~.N.../...~...../...~...../...~...../...~...../..F~.....",
        "M.~N/..~./..~./..~./..~./..~./..~./F.~.",
    ];
    in_four_views(|view| {
        for (drawing, are_players) in drawings
            .into_iter()
            .flat_map(|it| [(it, true), (it, false)])
        {
            for (speed, fov) in [(3.5, 110.0), (9.0, 360.0)] {
                let plan = view.draw(drawing).guards().kind("sheep", |kind| {
                    (kind.faction, kind.hunts) = ("sheep".into(), Some(vec![]));
                });
                let mut scene = flooded(plan.kind("skeleton", |kind| {
                    kind.hunts = Some(vec!["players".into(), "sheep".into()]);
                    (kind.run_speed, kind.fov) = (speed, fov);
                }));
                let monster = scene.spawn("skeleton", 'M', 45.0);
                let [_, further]: [Target; 2] = ['N', 'F'].map(|mark| match are_players {
                    true => scene.player(mark).into(),
                    false => scene.spawn("sheep", mark, 0.0).into(),
                });
                for _ in 0..3 {
                    let attack = scene.until_event(150, monster, EventKind::Attack);
                    assert_eq!(attack.target, Some(further));
                }
            }
        }
    });
}

#[test]
fn at_the_shore_it_turns_to_one_who_comes_into_sight_on_its_own_side() {
    in_every_view(|view| {
        let plan = view.draw("F....~.../.....~.../...M.~.N.");
        let mut scene = flooded(plan.kind("skeleton", |kind| kind.fov = 360.0));
        let (monster, _) = (scene.spawn("skeleton", 'M', 0.0), scene.player('N'));
        scene.run(300);
        let further = scene.player('F');
        let attack = scene.until_event(120, monster, EventKind::Attack);
        assert_eq!(attack.target, Some(further.into()));
    });
}

#[test]
fn an_archer_still_shoots_the_nearest_across_water() {
    in_four_views(|view| {
        let plan = view.draw("F......A..~..N");
        let mut scene = flooded(plan.kind("archer", |kind| kind.fov = 360.0));
        let archer = scene.spawn("archer", 'A', 0.0);
        let [_, nearer] = ['F', 'N'].map(|mark| scene.player(mark));
        let attack = scene.until_event(2, archer, EventKind::Attack);
        assert_eq!(attack.target, Some(nearer.into()));
        assert_in(scene.distance(archer, 'A'), ..0.1);
    });
}

#[test]
fn it_does_not_turn_back_when_its_way_round_gets_a_new_goal() {
    in_four_views(|view| {
        let drawing = "................./..~~~~~~~~~~..~../..~~~~~~~~~~..~../M.~~~~~~~~~~.P~.Q";
        let plan = view.draw(drawing);
        let mut scene =
            flooded(plan.kind("skeleton", |kind| (kind.fov, kind.sight) = (360.0, 30.0)));
        let (monster, player) = (scene.spawn("skeleton", 'M', 0.0), scene.player('P'));
        scene.until(900, |scene| scene.at(monster).x > 7.0);
        scene.put(player, 'Q');
        for _ in 0..120 {
            scene.step();
            assert_in(scene.at(monster).x, 6.9..);
        }
        scene.until_event(900, monster, EventKind::Attack);
    });
}

#[test]
fn one_that_glimpses_a_player_through_a_gap_that_it_cannot_pass_does_not_run_at_it_twice() {
    in_four_views(|view| {
        for (gap, radius) in [('.', 0.8), ('.', 1.3), ('~', 0.3)] {
            for far_end in ["###", "..."] {
                let (floor, wall) = (".".repeat(16), format!("####{gap}########{far_end}"));
                let rows = [
                    &*floor, &floor, &floor, &wall, &floor, &floor, &floor, &floor,
                ];
                let mut scene = flooded(view.draw(&rows.join("/")).kind("skeleton", |kind| {
                    (kind.radius, kind.returns, kind.run_speed) = (radius, true, 6.0);
                }));
                let guard = scene.spawn("skeleton", [3.3, 1.5], 60.0);
                scene.player([6.0, 6.0]);
                scene.run(1_200);
                assert_in(scene.events(guard, EventKind::Lost).len(), ..=1);
                assert_eq!(scene.state(guard), State::Chase);
                assert_eq!(
                    scene.events(guard, EventKind::Attack).is_empty(),
                    far_end == "###"
                );
            }
        }
    });
}
