//! Swarms: hunters that run the shared field's way to a player whom they do not sense.

use glam::Vec2;
use hordekeep::{Config, EventKind, Kind, Level, MonsterId, State, Tile, World};

use super::Tremor;
use crate::engines::{assert_same, fast, reference};
use crate::scene::{Plan, Scene, assert_in, in_every_view, in_four_views};

const ANY_DISTANCE: f32 = f32::INFINITY;
const HALF_A_SECOND: u32 = 30;
/// The ticks in which a skeleton runs one tile.
const TICKS_A_TILE: f32 = 60.0 / 3.5;

/// A ring: from `M`, `P` is 10 tiles away by the door `D`, and 26 the other way round.
const RING: &str = "....M..D.../.#########./.#########./.#########./.#########P/\
                    .#########./.#########./.#########./...........";

fn swarming(plan: Plan, range: f32) -> Plan {
    plan.guards().kind("skeleton", |kind| kind.swarms = range)
}

fn blind(plan: Plan) -> Plan {
    swarming(plan, ANY_DISTANCE).kind("skeleton", |kind| kind.sight = 0.0)
}

fn counts(scene: &Scene, monster: MonsterId) -> [usize; 2] {
    [EventKind::Spotted, EventKind::Lost].map(|kind| scene.events(monster, kind).len())
}

#[test]
fn it_spots_once_runs_the_way_and_chases_on_sight() {
    in_every_view(|view| {
        let mut scene = swarming(view.draw(RING), ANY_DISTANCE).start();
        let (monster, player) = (scene.spawn("skeleton", 'M', 180.0), scene.player('P'));
        scene.step();
        let info = scene.info(monster);
        assert_eq!(
            (info.state, info.target),
            (State::Swarm, Some(player.into()))
        );
        scene.until_state(130, monster, State::Chase);
        scene.until_event(80, monster, EventKind::Attack);
        // Out of sight and smell it swarms again at once, with no search.
        scene.put(player, [4.5, 8.5]);
        scene.until(300, |scene| {
            assert!(matches!(scene.state(monster), State::Track | State::Swarm));
            scene.state(monster) == State::Swarm
        });
        scene.until_event(250, monster, EventKind::Attack);
        assert_eq!(counts(&scene, monster), [1, 0]);
    });
}

#[test]
fn a_body_of_any_size_and_speed_runs_at_most_15_percent_more_than_the_shortest_way() {
    // Each with the length of the tightest string from `M` to `P` round the corners.
    let cases = [
        (RING, 9.06),
        (
            "M.......#......./........#......./................/........#......./........#......P",
            15.6,
        ),
        (
            "M.............................../................................/\
          ................................/................................/\
          ................................/...............................P",
            31.4,
        ),
        (
            "M........./#########./........../.#########/.........P",
            27.1,
        ),
    ];
    for (drawing, shortest) in cases {
        for (radius, speed) in [(0.3, 3.5), (0.05, 3.5), (0.3, 15.0)] {
            in_four_views(|view| {
                let plan = blind(view.draw(drawing));
                let plan = plan.kind("skeleton", |kind| {
                    (kind.radius, kind.run_speed) = (radius, speed)
                });
                let mut scene = plan.start();
                let (monster, _) = (scene.spawn("skeleton", 'M', 0.0), scene.player('P'));
                let mut run = 0.0;
                let ticks = scene.until(900, |scene| {
                    run += scene.info(monster).velocity.length() / 60.0;
                    scene.distance(monster, 'P') < 0.7
                });
                assert_in(ticks as f32 * speed / 60.0, ..1.3 * shortest);
                assert_in(run, 0.8 * shortest..=1.15 * shortest);
            });
        }
    }
}

#[test]
fn the_widest_and_fastest_bodies_get_through_a_maze() {
    in_every_view(|view| {
        for (radius, speed) in [(0.499, 20.0), (0.499, 3.5), (0.01, 20.0)] {
            let plan =
                blind(view.draw("M.#.....#../#.#.###.#.#/..#..#....#/.###.#.####/.....#....P"));
            let plan = plan.kind("skeleton", |kind| {
                (kind.radius, kind.run_speed) = (radius, speed)
            });
            let mut scene = plan.start();
            let (monster, _) = (scene.spawn("skeleton", 'M', 0.0), scene.player('P'));
            scene.until(600, |scene| scene.distance(monster, 'P') < 1.0);
        }
    });
}

#[test]
fn each_kind_has_its_own_range_of_walking_and_only_hunters_of_players_swarm() {
    in_every_view(|view| {
        let plan = swarming(
            view.draw("M........./#########./P........./##########/S........."),
            22.0,
        );
        let plan = plan.kind("short", |kind| kind.swarms = 17.0);
        let plan = plan.kind("peaceful", |kind| kind.hunts = Some(vec![]));
        let mut scene = plan.kind("imp", |kind| kind.swarms = 22.0).start();
        let ids = [
            ("skeleton", 'M'),
            ("short", 'M'),
            ("peaceful", 'M'),
            ("imp", 'M'),
            ("skeleton", 'S'),
        ]
        .map(|(kind, at)| scene.spawn(kind, at, 180.0));
        scene.player('P');
        scene.run(HALF_A_SECOND);
        let swarms = ids.map(|id| scene.state(id) == State::Swarm);
        assert_eq!(swarms, [true, false, false, false, false]);
    });
}

#[test]
fn it_turns_within_half_a_second_of_a_door_and_rests_while_it_is_sealed_off() {
    in_every_view(|view| {
        let mut scene = swarming(view.draw(RING), ANY_DISTANCE).start();
        let (monster, _) = (scene.spawn("skeleton", 'M', 0.0), scene.player('P'));
        let runs = |sign: f32| move |scene: &Scene| scene.info(monster).velocity.x * sign > 3.0;
        scene.until(HALF_A_SECOND, runs(1.0));
        scene.door('D', true);
        scene.until(HALF_A_SECOND, runs(-1.0));
        scene.door([0.5, 4.5], true);
        scene.until_state(HALF_A_SECOND, monster, State::Idle);
        scene.run(60);
        assert_eq!(counts(&scene, monster), [1, 1]);
        scene.door('D', false);
        scene.until(HALF_A_SECOND, runs(1.0));
        scene.until_event(250, monster, EventKind::Attack);
    });
}

#[test]
fn it_takes_the_nearest_player_by_walking_as_players_come_go_and_hide_in_walls() {
    in_every_view(|view| {
        let drawing = "A.......M....B/.#############/........C#####/##############";
        let mut scene = blind(view.draw(drawing)).start();
        let monster = scene.spawn("skeleton", 'M', 0.0);
        let hunts = |player: hordekeep::PlayerId| {
            move |scene: &Scene| scene.info(monster).target == Some(player.into())
        };
        let [behind_wall, far] = ['C', 'A'].map(|mark| scene.player(mark));
        scene.until(1, hunts(far));
        let near = scene.player('B');
        scene.until(HALF_A_SECOND, hunts(near));
        assert_eq!(counts(&scene, monster), [1, 0]);
        scene.act(|world| world.remove_player(near));
        scene.put(far, [-500.0, 0.5]);
        scene.until(1, hunts(behind_wall));
        scene.put(behind_wall, [8.5, 3.5]);
        scene.until(400, |scene| scene.distance(monster, 'C') < 0.5);
        scene.act(|world| world.remove_player(behind_wall));
        scene.until_state(1, monster, State::Idle);
    });
}

#[test]
fn a_stun_a_teleport_an_alert_and_an_ally_s_word_all_end_in_the_field_s_way() {
    in_four_views(|view| {
        let plan = swarming(view.draw(RING), ANY_DISTANCE);
        let mut scene = plan
            .kind("skeleton", |kind| kind.shares_alert = 12.0)
            .start();
        let (monster, player) = (scene.spawn("skeleton", 'M', 0.0), scene.player('P'));
        scene.step();
        scene.act(|world| world.stun(monster, 0.5));
        scene.run(HALF_A_SECOND);
        assert_eq!(scene.state(monster), State::Stunned);
        scene.until_state(HALF_A_SECOND, monster, State::Swarm);
        scene.act(|world| world.alert(monster, player));
        scene.until_state(HALF_A_SECOND, monster, State::Swarm);
        let corner = scene.in_world([0.5, 8.5]);
        scene.act(|world| world.teleport(monster, corner));
        scene.run(6);
        assert!(scene.info(monster).velocity.x > 3.0);
        // This one sees the player, and tells the first, for whom the straight line is rock.
        scene.spawn("skeleton", [10.5, 8.5], 270.0);
        scene.until(250, |scene| {
            assert_ne!(scene.state(monster), State::Search);
            scene.state(monster) == State::Chase
        });
        assert_eq!(counts(&scene, monster), [1, 0]);
    });
}

#[test]
fn it_goes_round_water_by_the_field_even_with_the_player_in_sight() {
    in_four_views(|view| {
        // The second sees the player before it has read the field, and first waits at the shore.
        for (facing, limit) in [(180.0, 330), (0.0, 480)] {
            let moat = ["M..~~~..P"]
                .into_iter()
                .chain(["...~~~..."; 5])
                .chain(["........."]);
            let plan = swarming(view.draw(&Vec::from_iter(moat).join("/")), ANY_DISTANCE);
            let mut scene = plan.kind("skeleton", |kind| kind.fov = 300.0).start();
            for y in 0..6 {
                for x in 3..6 {
                    let tile = scene.in_world([x as f32 + 0.5, y as f32 + 0.5]).as_ivec2();
                    scene.act(|world| world.set_tile(tile.x, tile.y, Tile::Water));
                }
            }
            let (monster, _) = (scene.spawn("skeleton", 'M', facing), scene.player('P'));
            scene.until(limit, |scene| {
                assert_eq!(scene.world().profile().counters().path_searches, 0);
                !scene.events(monster, EventKind::Attack).is_empty()
            });
            assert_eq!(counts(&scene, monster), [1, 0]);
        }
    });
}

#[test]
fn a_leash_holds_it_and_so_do_orders_on_every_tick() {
    in_four_views(|view| {
        let plan = blind(view.room(40, 3)).kind("tied", |kind| kind.leash = 6.0);
        let mut scene = plan.start();
        let [free, tied] =
            [("skeleton", 0.5), ("tied", 2.5)].map(|(kind, y)| scene.spawn(kind, [0.5, y], 0.0));
        scene.player([39.5, 1.5]);
        scene.step();
        for _ in 0..400 {
            scene.order(free, [15.5, 0.5]);
            scene.step();
            assert_in(scene.at(tied).x, ..7.0);
        }
        assert_eq!(counts(&scene, free), [1, 1]);
        assert_in(counts(&scene, tied)[1], 1..=4);
    });
}

#[test]
fn a_crowd_queues_at_a_door_and_all_get_through_without_trembling() {
    in_four_views(|view| {
        let mut rows = vec![format!("{}#{}", ".".repeat(14), ".".repeat(40)); 15];
        rows[7] = format!("{}P.", ".".repeat(53));
        let mut scene = blind(view.draw(&rows.join("/"))).start();
        let place = |index: u32| [(index % 12) as f32 + 0.5, (index / 12) as f32 + 2.5];
        let crowd: Vec<_> = (0..120)
            .map(|index| scene.spawn("skeleton", place(index), 0.0))
            .collect();
        scene.player('P');
        let mut tremor = Tremor::new(&crowd);
        scene.until(1_500, |scene| {
            tremor.watch(scene.world());
            let tiles: Vec<_> = crowd.iter().map(|&id| scene.at(id).as_ivec2()).collect();
            let on_door = tiles.iter().filter(|tile| tile.to_array() == [13, 7]);
            assert_in(on_door.count(), ..=9);
            tiles.iter().all(|tile| tile.x > 14)
        });
        assert_in(tremor.rate(), ..1.0);
    });
}

#[test]
fn past_a_corner_a_thin_stream_spreads_over_the_hall() {
    in_four_views(|view| {
        // The way enters and leaves a hall 8 wide by the same wall.
        let mut rows = vec![format!(".{}.", "#".repeat(48)); 2];
        rows.extend(vec![".".repeat(50); 8]);
        let mut scene = blind(view.draw(&rows.join("/"))).start();
        scene.player([49.5, 0.5]);
        let (mut stream, mut aisles) = (Vec::new(), [0; 8]);
        for _ in 0..16 {
            stream.push(scene.spawn("skeleton", [0.5, 0.5], 90.0));
            scene.run(2 * TICKS_A_TILE as u32);
        }
        for monster in stream.iter().filter(|&&id| scene.at(id).x > 8.0) {
            aisles[scene.at(*monster).y as usize - 2] += 1;
        }
        let (all, used) = (
            aisles.iter().sum::<u32>(),
            aisles.iter().filter(|&&count| count > 0),
        );
        assert!(used.count() >= 3 && aisles[0] <= all / 3, "{aisles:?}");
    });
}

/// A dungeon too large for the flood round the player, with swarmers all over it.
fn besieged(range: f32) -> (World, Vec<Vec2>) {
    let level = Level::dungeon(3, 60_000).unwrap();
    let floor: Vec<_> = super::floor_centres(&level).step_by(601).collect();
    let mut config = Config::default();
    config.kinds = vec![Kind::skeleton()];
    config.kinds[0].swarms = range;
    let mut world = World::with_execution(level, config, fast(1, true)).unwrap();
    for &at in &floor {
        world
            .spawn(world.kind_id("skeleton").unwrap(), at, 0.0)
            .unwrap();
    }
    (world, floor)
}

#[test]
fn a_snapshot_or_a_clone_in_mid_flood_goes_on_as_the_original_does() {
    let (mut world, floor) = besieged(ANY_DISTANCE);
    let player = world.add_player(floor[50]).unwrap();
    let mut copies = Vec::new();
    for tick in 0..90 {
        let door = floor[tick].as_ivec2();
        if tick % 11 == 5 {
            copies.push(World::from_snapshot(&world.to_snapshot(), reference()).unwrap());
            copies.push(world.clone());
        }
        for world in copies.iter_mut().chain([&mut world]) {
            world
                .move_player(player, floor[50] + tick as f32 / 13.0)
                .unwrap();
            world.step();
            if tick % 22 == 4 {
                world.set_wall(door.x, door.y, true).unwrap();
            }
        }
        for copy in &copies {
            assert_same(copy, &world, "a copy");
            assert_eq!(
                copy.profile().counters().field_tiles,
                world.profile().counters().field_tiles
            );
        }
    }
    assert!(
        world
            .monsters()
            .states()
            .iter()
            .filter(|state| state.is_alert())
            .count()
            > 90
    );
}

#[test]
fn the_hash_covers_the_field_even_before_any_monster_has_read_it() {
    let hashes = [5.0, 0.0].map(|offset| {
        let (mut world, floor) = besieged(ANY_DISTANCE);
        let ids = world.monsters().ids().to_vec();
        ids.into_iter().for_each(|id| world.despawn(id).unwrap());
        let player = world.add_player(floor[50]).unwrap();
        // The field takes the place on the 6th tick, between two crumbs.
        for tick in 1..=7 {
            let at = floor[50] + if tick == 6 { offset } else { 0.0 };
            world.move_player(player, at).unwrap();
            world.step();
        }
        world.hash()
    });
    assert_ne!(hashes[0], hashes[1]);
}

#[test]
fn the_field_works_only_for_a_reason_and_the_rules_run_on_few_ticks() {
    for (range, works) in [(0.0, false), (ANY_DISTANCE, true)] {
        let (mut world, floor) = besieged(range);
        world.add_player(floor[50]).unwrap();
        let (mut tiles, mut decisions) = (Vec::new(), 0);
        for _ in 0..120 {
            world.step();
            tiles.push(world.profile().counters().field_tiles);
            decisions += world.profile().counters().decisions;
        }
        assert_eq!(tiles[0] >= world.floor_tiles() as u64, works);
        assert_eq!(tiles[1..].iter().sum::<u64>(), 0, "the player stands still");
        assert_in(decisions, ..120 * floor.len() as u64 / 8);
    }
}

#[test]
fn it_drops_a_player_who_leaves_while_an_ally_tells_of_another() {
    in_four_views(|view| {
        let plan = blind(view.draw("P.....M.....A.....Q")).kind("lookout", |kind| {
            (kind.swarms, kind.run_speed) = (0.0, 0.0);
            (kind.sight, kind.shares_alert) = (10.0, 20.0);
        });
        let mut scene = plan.start();
        let monster = scene.spawn("skeleton", 'M', 0.0);
        scene.spawn("lookout", 'A', 0.0);
        let [near, far] = ['P', 'Q'].map(|mark| scene.player(mark));
        scene.run(20);
        scene.act(|world| world.remove_player(near));
        scene.step();
        assert_eq!(scene.info(monster).target, Some(far.into()));
    });
}

#[test]
fn it_sets_out_at_once_though_the_field_s_nearest_goal_has_just_fallen() {
    let mut config = Config::default();
    let mut zombie = Kind::skeleton().named("zombie");
    (zombie.swarms, zombie.sight) = (ANY_DISTANCE, 0.0);
    (zombie.faction, zombie.hunts) = ("dead".into(), Some(vec!["living".into()]));
    let mut guard = Kind::skeleton().named("guard");
    (guard.faction, guard.roams) = ("living".into(), false);
    config.kinds = vec![zombie, guard];
    let mut world = World::new(Level::from_fn(400, 300, |_, _| false).unwrap(), config).unwrap();
    let [zombie, guard] = ["zombie", "guard"].map(|name| world.kind_id(name).unwrap());
    let guards = [50.0, 30.0, 10.0].map(|x| world.spawn(guard, [x, 150.0], 0.0).unwrap());
    (0..10).for_each(|_| world.step());
    world.despawn(guards[0]).unwrap();
    let monster = world.spawn(zombie, [395.0, 150.0], 0.0).unwrap();
    world.step();
    assert_eq!(world.monster(monster).unwrap().state, State::Swarm);
}
