//! Bodies on terrains: their speeds, what they cross, their layers and sizes, and those that block.

use glam::Vec2;
use hordekeep::{Config, EventKind, Kind, Level, MonsterId, State, Terrain, Tile, World};

use super::Tremor;
use crate::scene::{Plan, Scene, assert_in, in_every_view, in_four_views};

/// Skeletons that see all round and far, so that they run straight at a player.
fn chasers(plan: Plan) -> Plan {
    plan.guards()
        .kind("skeleton", |kind| (kind.fov, kind.sight) = (360.0, 40.0))
}

fn root(kind: &mut Kind) {
    (kind.walk_speed, kind.run_speed, kind.hunts) = (0.0, 0.0, Some(Vec::new()));
}

#[test]
fn a_body_has_the_pace_of_the_tile_under_its_centre() {
    for (mud, road) in [(0.4, 1.5), (0.1, 2.0)] {
        in_four_views(|view| {
            let mut scene = chasers(view.draw(&["S...rrrrrmmm.......P"; 3].join("/")))
                .terrain('m', "mud", |terrain| terrain.speed = mud)
                .terrain('r', "road", |terrain| terrain.speed = road)
                .kind("harpy", |kind| {
                    (kind.crosses, kind.layer) = (vec!["mud".into()], 1)
                })
                .start();
            let bodies = ["skeleton", "harpy"].map(|kind| scene.spawn(kind, [0.5, 1.5], 0.0));
            scene.player([19.5, 1.5]);
            let mut ticks = [[0; 20]; 2];
            while scene.at(bodies[0]).x < 16.0 {
                for (ticks, body) in ticks.iter_mut().zip(bodies) {
                    ticks[scene.at(body).x as usize] += 1;
                }
                scene.step();
            }
            // The first tile of mud counts too: nobody coasts in from the road.
            for (body, tile, share) in [
                (0, 2, 1.0),
                (0, 7, road),
                (0, 9, mud),
                (1, 7, road),
                (1, 10, 1.0),
            ] {
                let expected = 60.0 / (3.5 * share);
                assert_in(
                    ticks[body][tile] as f32,
                    0.85 * expected - 1.0..1.03 * expected + 1.0,
                );
            }
        });
    }
}

#[test]
fn what_a_kind_crosses_is_floor_to_its_body_and_its_sight() {
    for name in ["wall", "water", "cover", "gate"] {
        in_four_views(|view| {
            let mut scene = chasers(view.draw("S..xx..../...xx...P/g..xx...."))
                .terrain('x', name, |terrain| terrain.like = Tile::Wall)
                .kind("ghost", |kind| kind.crosses = vec![name.into()])
                .start();
            let (skeleton, ghost) = (
                scene.spawn("skeleton", 'S', 0.0),
                scene.spawn("ghost", 'g', 0.0),
            );
            scene.player('P');
            scene.until_event(150, ghost, EventKind::Attack);
            assert!(scene.at(skeleton).x < 3.0, "{name}");
        });
    }
}

#[test]
fn a_flyer_never_leaves_the_map() {
    let mut config = Config::default();
    config.kinds[0].crosses = vec!["wall".into()];
    let mut world = World::new(
        Level::from_text("###/#.#/###".replace('/', "\n").as_str()).unwrap(),
        config,
    )
    .unwrap();
    let kind = world.kind_id("skeleton").unwrap();
    let flyer = world.spawn(kind, [0.5, 0.5], 0.0).unwrap();
    assert!(world.spawn(kind, [-0.5, 0.5], 0.0).is_err());
    for tick in 0..200 {
        let away = Vec2::from_angle((tick / 25) as f32);
        world.push(flyer, away * 30.0).unwrap();
        world.step();
        world.check().unwrap();
        let at = world.monster(flyer).unwrap().position;
        assert!(
            at.min_element() >= 0.299 && at.max_element() <= 2.701,
            "{at}"
        );
    }
}

#[test]
fn bodies_push_only_those_of_their_own_layer() {
    in_four_views(|view| {
        let mut scene = (view.room(9, 9).guards())
            .kind("skeleton", |kind| kind.hunts = Some(Vec::new()))
            .kind("harpy", |kind| kind.layer = 1)
            .start();
        let spots = [[4.5, 4.5], [4.5, 4.5], [1.5, 1.5], [7.5, 7.5], [7.6, 7.5]];
        let kinds = ["skeleton", "harpy", "harpy", "harpy", "harpy"];
        let bodies = Vec::from_iter((0..5).map(|it| scene.spawn(kinds[it], spots[it], 0.0)));
        scene.player([1.6, 1.5]);
        scene.run(90);
        let moved = Vec::from_iter((0..5).map(|it| scene.distance(bodies[it], spots[it]) > 0.01));
        assert_eq!(moved, [false, false, false, true, true]);
    });
}

/// How deep a round body is in the nearest wall, worked out from the tiles alone.
fn depth_in_walls(world: &World, monster: MonsterId, radius: f32) -> f32 {
    let at = world.monster(monster).unwrap().position;
    let tiles =
        (-3..=3).flat_map(|y| (-3..=3).map(move |x| at.floor() + Vec2::new(x as f32, y as f32)));
    let walls = tiles.filter(|tile| world.is_wall(tile.x as i32, tile.y as i32));
    (walls.map(|tile| radius - at.distance(at.clamp(tile, tile + 1.0)))).fold(0.0, f32::max)
}

#[test]
fn a_wide_body_passes_only_a_gap_that_it_fits() {
    for (radius, needs) in [(0.5, 1), (0.6, 2), (1.0, 2), (1.2, 3), (1.75, 4), (2.0, 4)] {
        for gap in [needs - 1, needs].into_iter().filter(|&gap| gap > 0) {
            in_four_views(|view| {
                let row = |y| {
                    if (3..3 + gap).contains(&y) {
                        ".................."
                    } else {
                        "........#........."
                    }
                };
                let mut scene = chasers(view.draw(&Vec::from_iter((0..10).map(row)).join("/")))
                    .kind("skeleton", |kind| kind.radius = radius)
                    .start();
                let middle = 3.0 + gap as f32 / 2.0;
                let giant = scene.spawn("skeleton", [3.0, middle + 0.2], 0.0);
                scene.player([15.5, middle]);
                for _ in 0..400 {
                    scene.step();
                    assert_in(depth_in_walls(scene.world(), giant, radius), ..0.002);
                }
                assert_eq!(
                    scene.at(giant).x > 9.0,
                    gap == needs,
                    "{radius} at a gap of {gap}"
                );
                assert_eq!(
                    scene.events(giant, EventKind::Attack).is_empty(),
                    gap < needs
                );
            });
        }
    }
}

#[test]
fn a_chaser_stops_where_it_touches_a_wide_body() {
    in_four_views(|view| {
        let mut scene = chasers(view.room(20, 9))
            .kind("ogre", |kind| {
                root(kind);
                (kind.radius, kind.faction) = (1.5, "ogres".into());
            })
            .kind("skeleton", |kind| kind.hunts = Some(vec!["ogres".into()]))
            .start();
        let (ogre, skeleton) = (
            scene.spawn("ogre", [15.0, 4.5], 0.0),
            scene.spawn("skeleton", [2.0, 4.5], 0.0),
        );
        scene.run(400);
        assert_in(scene.distance(skeleton, [15.0, 4.5]), 1.6..1.8);
        assert_in(scene.events(skeleton, EventKind::Attack).len(), 3..);
        let (from, to) = (scene.in_world([14.0, 0.2]), scene.in_world([17.0, 8.8]));
        assert_eq!(scene.world().cast(from, to).unwrap().monster, Some(ogre));
        let (from, to) = (scene.in_world([16.4, 0.2]), scene.in_world([16.4, 8.8]));
        assert_eq!(scene.world().cast(from, to).unwrap().monster, Some(ogre));
    });
}

#[test]
fn a_closing_door_moves_a_wide_body_clear() {
    in_four_views(|view| {
        let mut scene = chasers(view.room(12, 12))
            .kind("skeleton", |kind| kind.radius = 1.9)
            .start();
        let giant = scene.spawn("skeleton", [6.0, 6.0], 0.0);
        scene.step();
        scene.door([7.5, 6.5], true);
        scene.player([11.0, 6.5]);
        for _ in 0..60 {
            assert_in(depth_in_walls(scene.world(), giant, 1.9), ..0.002);
            scene.step();
        }
    });
}

/// How many of 50 swarmers get past a line of bodies across a corridor, in 20 seconds.
fn leaks(scene: &mut Scene, line: &[f32], width: usize) -> usize {
    line.iter()
        .for_each(|&y| _ = scene.spawn("shield", [14.5, y], 180.0));
    let spot = |it: usize| [0.5 + 0.7 * (it / width) as f32, 0.5 + (it % width) as f32];
    let horde = Vec::from_iter((0..50).map(|it| scene.spawn("skeleton", spot(it), 0.0)));
    scene.player([29.5, 1.5]);
    scene.run(1_200);
    horde.iter().filter(|&&one| scene.at(one).x > 15.0).count()
}

#[test]
fn a_line_of_blockers_holds_a_corridor() {
    // Their radius, their places, the swarmers' radius and speed, and whether the line holds.
    let cases: [(f32, &[f32], f32, f32, bool); 5] = [
        (0.499, &[0.5, 1.5, 2.5], 0.3, 3.5, true),
        (0.499, &[0.5, 1.5, 2.5], 0.05, 20.0, true),
        (0.3, &[0.8, 2.2], 0.45, 6.0, true),
        (1.25, &[1.5], 0.2, 3.5, true),
        (0.3, &[0.5, 2.5], 0.3, 3.5, false),
    ];
    for (radius, line, swarmer, speed, holds) in cases {
        in_four_views(|view| {
            let mut scene = (view.room(30, 3).guards())
                .kind("shield", |kind| {
                    root(kind);
                    (kind.radius, kind.blocks, kind.faction) = (radius, true, "guards".into());
                })
                .kind("skeleton", |kind| {
                    (kind.swarms, kind.radius, kind.run_speed) = (f32::INFINITY, swarmer, speed)
                })
                .start();
            assert_eq!(
                leaks(&mut scene, line, 3),
                if holds { 0 } else { 50 },
                "{line:?}"
            );
        });
    }
}

#[test]
fn heavy_blockers_hold_although_they_can_move() {
    in_four_views(|view| {
        let mut scene = (view.room(30, 3).guards())
            .kind("shield", |kind| {
                (kind.radius, kind.blocks, kind.mass) = (0.45, true, 100.0);
                (kind.faction, kind.hunts) = ("guards".into(), Some(Vec::new()));
            })
            .kind("skeleton", |kind| kind.swarms = f32::INFINITY)
            .start();
        assert_eq!(leaks(&mut scene, &[0.5, 1.5, 2.5], 3), 0);
    });
}

#[test]
fn a_blocker_lets_its_own_faction_and_other_layers_by() {
    for (faction, layer) in [("skeletons", 0), ("guards", 1)] {
        in_four_views(|view| {
            let mut scene = (view.room(30, 3).guards())
                .kind("shield", |kind| {
                    root(kind);
                    (kind.radius, kind.blocks) = (0.499, true);
                    (kind.faction, kind.layer) = (faction.into(), layer);
                })
                .kind("skeleton", |kind| kind.swarms = f32::INFINITY)
                .start();
            assert_in(leaks(&mut scene, &[0.5, 1.5, 2.5], 3), 45..);
        });
    }
}

#[test]
fn a_hunter_strikes_the_blocker_that_stops_it() {
    in_every_view(|view| {
        let mut scene = chasers(view.room(9, 3))
            .kind("shield", |kind| {
                root(kind);
                (kind.radius, kind.blocks, kind.faction) = (0.499, true, "guards".into());
            })
            .kind("skeleton", |kind| {
                (kind.reach, kind.hunts) = (0.1, Some(vec!["guards".into()]))
            })
            .start();
        scene.spawn("shield", [6.5, 1.5], 0.0);
        let hunter = scene.spawn("skeleton", [1.5, 1.5], 0.0);
        scene.until_event(200, hunter, EventKind::Attack);
        assert_eq!(scene.state(hunter), State::Chase);
    });
}

fn world_with(change: impl FnOnce(&mut Config)) -> hordekeep::Result<World> {
    let mut config = Config::default();
    config.terrains = vec![Terrain::new("mud")];
    change(&mut config);
    World::new(
        Level::from_text("......#.\n......#.\n......#.").unwrap(),
        config,
    )
}

#[test]
fn a_bad_terrain_or_way_of_moving_is_refused_with_its_cause() {
    let many_ways = |config: &mut Config| {
        for (radius, set) in [0.3, 0.9, 1.4]
            .into_iter()
            .flat_map(|it| (0..8).map(move |set| (it, set)))
        {
            let mut kind = Kind::skeleton().named(format!("{radius} {set}"));
            let names = ["wall", "water", "mud"].into_iter().enumerate();
            kind.crosses = names
                .filter(|it| set >> it.0 & 1 == 1)
                .map(|it| it.1.into())
                .collect();
            kind.radius = radius;
            config.kinds.push(kind);
        }
    };
    type Change = fn(&mut Config);
    let cases: [(Change, &str); 9] = [
        (
            |it| it.terrains[0].speed = 0.0,
            "terrain \"mud\": speed = 0: must be a number from 0.1 to 2",
        ),
        (
            |it| it.terrains[0].name = "wall".into(),
            "every world has it",
        ),
        (
            |it| it.terrains.push(Terrain::new("mud")),
            "two terrains have this name",
        ),
        (
            |it| {
                it.terrains
                    .extend((0..16).map(|it| Terrain::new(it.to_string())))
            },
            "17 terrains",
        ),
        (
            |it| it.kinds[0].crosses = vec!["lava".into()],
            "crosses: there is no terrain \"lava\"",
        ),
        (
            |it| it.kinds[0].raids = vec!["house".into()],
            "raids: there is no terrain \"house\"",
        ),
        (
            |it| it.kinds[0].breaks = [("wall".into(), f32::NAN)].into(),
            "each must be a number",
        ),
        (|it| it.kinds[0].radius = 2.01, "radius = 2.01"),
        (many_ways, "too many ways of moving"),
    ];
    for (change, cause) in cases {
        let error = world_with(change).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_body_that_does_not_fit_is_refused_and_nothing_changes() {
    let mut world = world_with(|it| (it.kinds[0].radius, it.kinds[1].radius) = (1.5, 2.0)).unwrap();
    let [ogre, giant] = ["skeleton", "imp"].map(|name| world.kind_id(name).unwrap());
    let one = world.spawn(ogre, [0.1, 0.1], 0.0).unwrap();
    world.set_wall(3, 1, true).unwrap();
    let hash = world.hash();
    let refusals = [
        (
            world.spawn(giant, [2.0, 1.5], 0.0).map(drop),
            "fits nowhere",
        ),
        (world.set_kind(one, giant), "fits nowhere"),
        (
            world.spawn(ogre, [7.5, 1.5], 0.0).map(drop),
            "does not fit at",
        ),
        (world.teleport(one, [5.5, 1.5]), "3 x 3 tiles"),
        (world.set_wall(0, 0, true), "that a wide monster fits on"),
    ];
    for (result, cause) in refusals {
        let error = result.unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(world.hash(), hash);
    world.despawn(one).unwrap();
    world.set_wall(0, 0, true).unwrap();
    world.step();
    world.set_wall(0, 0, false).unwrap();
    world.spawn(ogre, [1.5, 1.5], 0.0).unwrap();
    (0..30).for_each(|_| world.step());
    world.check().unwrap();
}

#[test]
fn terrains_come_back_from_a_snapshot_and_through_serde() {
    let mut gate = Terrain::new("gate");
    (gate.like, gate.speed) = (Tile::Water, 0.5);
    let mut world = world_with(|config| config.terrains.push(gate.clone())).unwrap();
    let names = [
        "gate", "gate", "mud", "cover", "water", "wall", "floor", "gate",
    ];
    let ids = names.map(|name| world.terrain_id(name).unwrap());
    let plain = world.hash();
    (0..)
        .zip(ids)
        .for_each(|(x, id)| world.set_terrain(x, 1, id).unwrap());
    let copy = World::from_snapshot(&world.to_snapshot(), Default::default()).unwrap();
    assert_eq!(std::array::from_fn(|x| copy.terrain(x as i32, 1)), ids);
    assert_eq!((copy.hash(), copy.config()), (world.hash(), world.config()));
    assert_ne!(copy.hash(), plain);
    world.set_terrain(2, 1, Tile::Floor.into()).unwrap();
    assert_ne!(copy.hash(), world.hash());

    let read: [Terrain; 3] = [
        serde_json::from_str(&serde_json::to_string(&gate).unwrap()).unwrap(),
        toml::from_str("name = 'gate'\nlike = 'water'\nspeed = 0.5").unwrap(),
        postcard::from_bytes(&postcard::to_stdvec(&gate).unwrap()).unwrap(),
    ];
    assert_eq!(read.each_ref(), [&gate; 3]);
}

#[test]
fn a_chaser_comes_to_rest_in_reach_where_two_grounds_meet() {
    in_four_views(|view| {
        for (drawing, speed) in [("ggg...", 2.0), ("ggg...", 1.5), ("...ggg", 0.4)] {
            for (radius, gap) in [(0.3, 0.53), (0.3, 0.58), (0.45, 0.62), (0.45, 0.68)] {
                let mut scene = chasers(view.draw(&[drawing; 3].join("/")))
                    .terrain('g', "ground", |terrain| terrain.speed = speed)
                    .kind("skeleton", |it| (it.radius, it.run_speed) = (radius, 7.0))
                    .start();
                let chaser = scene.spawn("skeleton", [0.5, 1.5], 0.0);
                scene.player([3.0 + gap, 1.5]);
                scene.run(90);
                let tremor = Tremor::over(&mut scene, &[chaser], 120);
                assert_eq!(tremor, 0.0, "{speed}, {radius}, {gap}");
                assert_eq!(scene.events(chaser, EventKind::Attack).len(), 4);
            }
        }
    });
}
