//! What a swarmer goes for, and what it breaks on the way.

use glam::{IVec2, Vec2};
use hordekeep::{EventKind, Kind, State, Target, Tile};

use super::{SECOND, breaking, spawn, world_of};
use crate::scene::{Entry, Plan, Scene, View, assert_in, in_every_view, in_four_views};

/// `p` is a palisade, `h` a house, `f` a fence, `~` water and `"` cover. Skeletons swarm.
fn siege(view: View, drawing: &str) -> Plan {
    (view.draw(drawing).guards())
        .terrain('p', "palisade", |it| it.like = Tile::Wall)
        .terrain('h', "house", |it| it.like = Tile::Wall)
        .terrain('f', "fence", |it| it.like = Tile::Water)
        .terrain('~', "water", |_| {})
        .terrain('"', "cover", |_| {})
        .kind("skeleton", |kind| kind.swarms = f32::INFINITY)
}

/// A drawing with a letter for each tile.
fn picture(width: i32, height: i32, letter: impl Fn(i32, i32) -> char) -> String {
    let row = |y| String::from_iter((0..width).map(|x| letter(x, y)));
    Vec::from_iter((0..height).map(row)).join("/")
}

fn blows_on_tiles(scene: &Scene) -> impl Iterator<Item = &Entry> {
    (scene.log.iter()).filter(|entry| entry.kind == EventKind::Attack && entry.target.is_none())
}

/// Steps until someone is attacked, and clears each tile at its first blow. Gives those tiles.
fn demolish(scene: &mut Scene, limit: u32) -> Vec<[i32; 2]> {
    let mut fallen = Vec::new();
    for _ in 0..limit {
        let seen = scene.log.len();
        scene.step();
        for entry in scene.log.split_off(seen) {
            assert_ne!(entry.kind, EventKind::Lost);
            match (entry.kind, entry.target) {
                (EventKind::Attack, Some(_)) => return fallen,
                (EventKind::Attack, None) => {
                    fallen.push(entry.at.as_ivec2().into());
                    scene.door(entry.at, false);
                }
                _ => {}
            }
        }
    }
    panic!("nobody was attacked, and {fallen:?} fell");
}

#[test]
fn it_attacks_a_player_in_cover_whom_one_that_does_not_swarm_passes_by() {
    in_every_view(|view| {
        let plan = siege(view, "M....\"\"\".../.....\"\"\".../N....\"\"\"...");
        let mut scene = plan.kind("other", |kind| kind.swarms = 0.0).start();
        let (monster, other) = (
            scene.spawn("skeleton", 'M', 0.0),
            scene.spawn("other", 'N', 0.0),
        );
        let player = scene.player([6.5, 1.5]);
        scene.order(other, [10.5, 2.5]);
        scene.run(5 * SECOND);
        let blows = scene.events(monster, EventKind::Attack);
        assert!(blows.iter().all(|it| it.target == Some(player.into())));
        assert_eq!(
            Vec::from_iter(blows.windows(2).map(|it| it[1].tick - it[0].tick)),
            [SECOND; 3]
        );
        assert_eq!(scene.events(other, EventKind::Spotted), []);
    });
}

#[test]
fn a_breaker_stops_at_the_tile_in_its_way_and_strikes_it_each_cooldown_until_it_falls() {
    in_every_view(|view| {
        let plan = siege(view, "......p..../M.....p...P/......p....").kind("calm", |_| {});
        let mut scene = plan.kind("skeleton", breaking("palisade", 10.0)).start();
        let (monster, calm) = (
            scene.spawn("skeleton", 'M', 0.0),
            scene.spawn("calm", [0.5, 0.5], 0.0),
        );
        scene.player('P');
        let first = scene.until_event(2 * SECOND, monster, EventKind::Attack);
        let tile = scene.world().events()[0].tile;
        assert_eq!(tile, Some(scene.in_world([6.5, 1.5]).as_ivec2().into()));
        scene.run(3 * SECOND);
        let blows = blows_on_tiles(&scene).map(|it| (it.tick - first.tick, it.at.as_ivec2()));
        assert_eq!(
            Vec::from_iter(blows),
            [0, 60, 120, 180].map(|tick| (tick, IVec2::new(6, 1)))
        );
        assert_in(scene.info(monster).velocity.length(), ..0.1);
        assert_eq!(scene.state(calm), State::Idle);
        scene.door([6.5, 1.5], false);
        assert_eq!(demolish(&mut scene, 2 * SECOND), [[0; 2]; 0]);
    });
}

#[test]
fn it_goes_round_if_that_is_shorter_than_breaking_and_breaks_once_the_last_gate_shuts() {
    let drawing = picture(13, 9, |x, y| if x == 6 && y < 8 { 'p' } else { '.' });
    in_four_views(|view| {
        // The way by the gate is 9 tiles longer.
        for (tiles, shuts, breaks) in [
            (6.0, false, true),
            (12.0, false, false),
            (1000.0, true, true),
        ] {
            let plan = siege(view, &drawing).kind("skeleton", breaking("palisade", tiles));
            let mut scene = plan.start();
            scene.spawn("skeleton", [0.5, 0.5], 0.0);
            scene.player([12.5, 0.5]);
            scene.run(SECOND);
            scene.door([6.5, 8.5], shuts);
            assert_eq!(
                demolish(&mut scene, 8 * SECOND).len(),
                usize::from(breaks),
                "{tiles}"
            );
        }
    });
}

#[test]
fn a_body_of_any_width_breaks_a_hole_that_it_fits_and_no_more() {
    let drawing = picture(20, 13, |x, _| if (9..11).contains(&x) { 'p' } else { '.' });
    in_four_views(|view| {
        for (radius, width) in [(0.3, 1), (0.7, 2), (1.0, 2), (1.4, 3), (2.0, 4)] {
            let plan = siege(view, &drawing).kind("skeleton", breaking("palisade", 10.0));
            let plan = plan.kind("skeleton", |it| (it.radius, it.cooldown) = (radius, 0.3));
            let mut scene = plan.start();
            scene.spawn("skeleton", [2.5, 6.5], 0.0);
            scene.player([19.5, 6.5]);
            assert_eq!(
                demolish(&mut scene, 12 * SECOND).len(),
                2 * width,
                "{radius}"
            );
        }
    });
}

#[test]
fn it_breaks_a_fence_that_it_sees_its_target_through_and_never_what_it_crosses() {
    let drawing = picture(22, 9, |x, _| if x == 13 { 'f' } else { '.' });
    in_four_views(|view| {
        for (count, gap, crosses, fallen) in [
            (1, 1.0, None, 1..=1),
            (1, 3.0, None, 1..=1),
            (30, 1.0, None, 1..=9),
            (30, 5.0, None, 1..=9),
            (1, 3.0, Some("fence".to_owned()), 0..=0),
        ] {
            let plan = siege(view, &drawing).kind("skeleton", breaking("fence", 10.0));
            let plan = plan.kind("skeleton", |it| {
                (it.fov, it.crosses) = (360.0, Vec::from_iter(crosses))
            });
            let mut scene = plan.start();
            for it in 0..count {
                scene.spawn(
                    "skeleton",
                    [5.5 + (it / 6) as f32, 1.5 + (it % 6) as f32],
                    0.0,
                );
            }
            scene.player([14.0 + gap, 4.5]);
            assert_in(demolish(&mut scene, 8 * SECOND).len(), fallen);
        }
    });
}

#[test]
fn a_raider_razes_the_nearest_houses_from_within_its_reach_and_then_goes_for_the_player() {
    let houses = [[12, 6], [19, 3], [24, 8]];
    let drawing = picture(
        44,
        13,
        |x, y| if houses.contains(&[x, y]) { 'h' } else { '.' },
    );
    in_four_views(|view| {
        for (radius, reach) in [(0.3, 0.8), (0.3, 5.0), (1.0, 0.8), (1.5, 3.0)] {
            let plan = siege(view, &drawing).kind("skeleton", |it| {
                (it.radius, it.reach, it.raids) = (radius, reach, vec!["house".into()]);
            });
            let mut scene = plan.start();
            let monster = scene.spawn("skeleton", [2.5, 6.5], 0.0);
            scene.player([43.5, 6.5]);
            let blow = scene.until_event(4 * SECOND, monster, EventKind::Attack);
            let most = reach.max(radius + 0.1);
            assert_in(scene.distance(monster, blow.at), most - 1.2..most + 0.05);
            assert_eq!(scene.info(monster).target, None);
            assert_eq!(
                demolish(&mut scene, 20 * SECOND),
                houses,
                "{radius}, {reach}"
            );
            assert_eq!(scene.events(monster, EventKind::Spotted).len(), 1);
        }
    });
}

#[test]
fn a_raider_breaks_in_to_a_house_and_strikes_none_through_a_wall_and_calms_when_none_is_left() {
    in_every_view(|view| {
        let plan = siege(view, "M....../....pp./...phhp/....pp.").kind("skeleton", |it| {
            (it.hunts, it.reach, it.raids) = (Some(vec![]), 3.0, vec!["house".into()]);
        });
        let mut scene = plan.kind("skeleton", breaking("palisade", 5.0)).start();
        let monster = scene.spawn("skeleton", 'M', 0.0);
        let blow = scene.until_event(3 * SECOND, monster, EventKind::Attack);
        let [x, y] = scene.in_world(blow.at).as_ivec2().into();
        let world = scene.world();
        assert_eq!(Some(world.terrain(x, y)), world.terrain_id("palisade"));
        scene.act(|world| world.stun(monster, 0.1));
        scene.until_state(SECOND, monster, State::Swarm);
        scene.door([4.5, 2.5], false);
        scene.door([5.5, 2.5], true);
        scene.until_state(SECOND, monster, State::Idle);
        let counts =
            [EventKind::Spotted, EventKind::Lost].map(|it| scene.events(monster, it).len());
        assert_eq!(counts, [2, 2]);
    });
}

#[test]
fn archers_come_to_the_shore_of_an_islet_and_swordsmen_do_not() {
    in_four_views(|view| {
        for (moat, is_house) in [(1, false), (4, false), (3, true)] {
            let letter = |x: i32, y: i32| match (x - 36).abs().max((y - 6).abs()) {
                0 if is_house => 'h',
                ring if (1..=moat).contains(&ring) => '~',
                _ => '.',
            };
            let plan = siege(view, &picture(42, 13, letter));
            let plan = plan.kind("skeleton", |it| it.raids = vec!["house".into()]);
            let mut scene = plan.kind("bowman", |it| it.reach = 6.0).start();
            let [swordsman, bowman] =
                ["skeleton", "bowman"].map(|it| scene.spawn(it, [2.5, 3.5], 0.0));
            if !is_house {
                scene.player([36.5, 6.5]);
            }
            scene.until_event(10 * SECOND, bowman, EventKind::Attack);
            assert_eq!(scene.state(swordsman), State::Idle);
        }
    });
}

#[test]
fn a_target_inside_a_wall_draws_from_every_side() {
    in_every_view(|view| {
        let drawing = "A....#....B/.....#...../###########/.....#...../C....#....D";
        let mut scene = siege(view, drawing).start();
        let monsters = ['A', 'B', 'C', 'D'].map(|mark| scene.spawn("skeleton", mark, 0.0));
        let player = scene.player([5.4, 2.6]);
        scene.until(3 * SECOND, |it| {
            monsters.iter().all(|&id| it.distance(id, [5.4, 2.6]) < 1.5)
        });
        scene.put(player, [5.4, 0.5]);
        for monster in &monsters[..2] {
            scene.until_event(2 * SECOND, *monster, EventKind::Attack);
        }
    });
}

#[test]
fn it_goes_for_the_nearest_of_all_that_it_hunts_and_on_to_the_next_without_losing_heart() {
    in_every_view(|view| {
        let drawing = "M...#.V..#..#..W/.V#.#....#.P#.../..#.............";
        let plan = siege(view, drawing).kind("villager", |it| {
            (it.faction, it.hunts, it.swarms) = ("villagers".into(), Some(vec![]), 0.0);
        });
        let hunts = ["villagers", "players"].map(String::from).to_vec();
        let mut scene = plan.kind("skeleton", |it| it.hunts = Some(hunts)).start();
        let monster = scene.spawn("skeleton", 'M', 180.0);
        let mut victims = Vec::from_iter(
            scene
                .marks('V')
                .into_iter()
                .rev()
                .map(|at| Target::from(scene.spawn("villager", at, 0.0))),
        );
        victims.extend([
            Target::from(scene.player('P')),
            scene.spawn("villager", 'W', 0.0).into(),
        ]);
        for victim in victims {
            assert_eq!(scene.events(monster, EventKind::Lost), []);
            let blow = scene.until_event(4 * SECOND, monster, EventKind::Attack);
            assert_eq!(blow.target, Some(victim));
            scene.act(|world| match victim {
                Target::Monster(id) => world.despawn(id),
                Target::Player(id) => world.remove_player(id),
            });
        }
        scene.until_state(1, monster, State::Idle);
        assert_eq!(scene.events(monster, EventKind::Spotted).len(), 1);
    });
}

#[test]
fn if_no_other_target_turns_out_to_be_in_reach_lost_names_the_one_that_went() {
    let letter = |at: IVec2| if at.x == 190 { '#' } else { '.' };
    let mut world = world_of(IVec2::new(800, 400), letter, |_| {});
    spawn(&mut world, "skeleton", Vec2::new(2.5, 100.5));
    let [near, _] = [180.5, 300.5].map(|x| world.add_player([x, 100.5]).unwrap());
    (0..SECOND).for_each(|_| world.step());
    world.remove_player(near).unwrap();
    // Its slot is used again, which must not change who is named.
    let mut events = Vec::new();
    for _ in 0..40 {
        world.step();
        events.extend(world.events().iter().map(|it| (it.kind, it.target)));
        world.add_player([390.5, 100.5]).unwrap();
    }
    assert_eq!(events, [(EventKind::Lost, Some(near.into()))]);
}

#[test]
fn when_the_nearer_of_two_targets_goes_a_distant_horde_runs_on() {
    for is_player in [true, false] {
        let mut world = world_of(
            IVec2::new(520, 400),
            |_| '.',
            |kinds| {
                kinds.push(Kind::imp());
                kinds[0].hunts = Some(vec!["players".into(), "imps".into()]);
            },
        );
        let places = (0..30).map(|row| Vec2::new(2.5, 150.5 + 3.0 * row as f32));
        let horde = Vec::from_iter(places.map(|at| spawn(&mut world, "skeleton", at)));
        let nearer = match is_player {
            true => Target::from(world.add_player([480.5, 200.5]).unwrap()),
            false => spawn(&mut world, "imp", Vec2::new(480.5, 200.5)).into(),
        };
        let other = world.add_player([510.5, 300.5]).unwrap();
        (0..SECOND).for_each(|_| world.step());
        assert_eq!(world.monster(horde[0]).unwrap().target, Some(nearer));
        match nearer {
            Target::Player(id) => world.remove_player(id).unwrap(),
            Target::Monster(id) => world.despawn(id).unwrap(),
        }
        for _ in 0..SECOND / 2 {
            world.step();
            world.check().unwrap();
            assert_eq!(world.events(), []);
            assert!(
                horde
                    .iter()
                    .all(|&id| world.monster(id).unwrap().velocity.x > 2.0)
            );
        }
        assert_eq!(world.monster(horde[0]).unwrap().target, Some(other.into()));
    }
}
