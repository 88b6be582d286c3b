//! Scenes so dense or so far-sighted that the fast engine takes other paths through them.

use hordekeep::{Config, Execution, Guess, Kind, Level, MonsterId, Sense, Vec2, World, limits};

use crate::engines::{assert_same, fast, reference};

/// Two kinds that stand still until they notice someone, each a faction that hunts the other.
fn foes(edit: impl Fn(&mut Kind, usize)) -> Config {
    let mut config = Config::default();
    config.kinds = Vec::from([0, 1].map(|side| {
        let mut kind = Kind::skeleton().named(["a", "b"][side]);
        (kind.roams, kind.faction) = (false, kind.name.clone());
        kind.hunts = Some(vec![["b", "a"][side].into(), "players".into()]);
        edit(&mut kind, side);
        kind
    }));
    config
}

/// A square of monsters, which face every way.
fn square(
    world: &mut World,
    kind: &str,
    side: usize,
    corner: [f32; 2],
    gap: f32,
) -> Vec<MonsterId> {
    let kind = world.kind_id(kind).unwrap();
    let place =
        |n: usize| Vec2::from(corner) + Vec2::new((n % side) as f32, (n / side) as f32) * gap;
    let spawn = |n: usize| world.spawn(kind, place(n), 47.0 * n as f32).ok();
    (0..side * side).filter_map(spawn).collect()
}

/// Plays a scene on both engines, and gives the fast one's world.
fn play_alike(ticks: u32, make: impl Fn(Execution) -> World) -> World {
    let [mut oracle, mut wide, mut scalar] = [reference(), fast(2, true), fast(1, false)].map(make);
    for _ in 0..ticks {
        oracle.step();
        for world in [&mut wide, &mut scalar] {
            world.step();
            assert_same(world, &oracle, world.execution().simd_name());
        }
    }
    wide
}

fn count_sensing(world: &World, sense: Sense) -> usize {
    let senses = |id: &&MonsterId| world.monster(**id).unwrap().sense == sense;
    world.monsters().ids().iter().filter(senses).count()
}

#[test]
fn armies_see_and_tell_alike_through_a_gap_and_among_pillars() {
    for (sight, fov, shares_alert) in [(12.0, 360.0, 0.0), (30.0, 90.0, 5.0), (64.0, 250.0, 40.0)] {
        let world = play_alike(20, |execution| {
            let is_wall = |x, y| x == 50 && y != 20 || x % 9 == 4 && y % 7 == 3;
            let config = foes(|kind, _| {
                (kind.sight, kind.fov, kind.shares_alert) = (sight, fov, shares_alert)
            });
            let level = Level::from_fn(110, 50, is_wall).unwrap();
            let mut world = World::with_execution(level, config, execution).unwrap();
            square(&mut world, "a", 24, [30.5, 10.5], 0.8);
            square(&mut world, "b", 24, [52.0, 10.0], 1.0);
            world
        });
        let seeing = count_sensing(&world, Sense::Sight);
        assert!((20..1_000).contains(&seeing), "{seeing} see");
        assert_eq!(
            count_sensing(&world, Sense::Hearsay) > 50,
            shares_alert > 0.0
        );
    }
}

#[test]
fn an_army_behind_a_wall_casts_next_to_no_rays() {
    let level = Level::from_fn(100, 50, |x, _| x == 50).unwrap();
    let mut world = World::new(level, foes(|kind, _| kind.sight = 32.0)).unwrap();
    square(&mut world, "a", 45, [5.5, 0.5], 1.0);
    square(&mut world, "b", 45, [51.5, 0.5], 1.0);
    world.step();
    let rays = world.profile().counters().sight_rays;
    assert!(rays < world.monster_count() as u64, "{rays}");
}

#[test]
fn a_calm_throng_listens_only_to_those_that_have_something_to_tell() {
    let world = play_alike(3, |execution| {
        let level = Level::from_fn(60, 60, |_, _| false).unwrap();
        let config = foes(|kind, _| (kind.sight, kind.fov, kind.shares_alert) = (2.0, 360.0, 6.0));
        let mut world = World::with_execution(level, config, execution).unwrap();
        square(&mut world, "a", 50, [5.5, 5.5], 1.0);
        world.add_player([5.0, 5.0]).unwrap();
        world
    });
    assert!(count_sensing(&world, Sense::Hearsay) > 20);
    let tested = world.profile().counters().sight_candidates;
    assert!(tested < world.monster_count() as u64, "{tested}");
}

#[test]
fn many_players_and_those_a_whole_wrap_away_are_seen_alike() {
    let world = play_alike(10, |execution| {
        let level = Level::from_fn(600, 30, |x, y| x % 5 == 2 && y % 4 == 1).unwrap();
        let mut world = World::with_execution(level, foes(|_, _| ()), execution).unwrap();
        square(&mut world, "a", 12, [10.0, 10.0], 1.0);
        // Their coarse places are those of the first.
        square(&mut world, "b", 12, [266.0, 10.0], 1.0);
        for n in 0..400 {
            world
                .add_player([n as f32 / 8.0 - 20.0, (n * 7 % 50) as f32 - 10.0])
                .unwrap();
        }
        world
    });
    assert!((50..=144).contains(&count_sensing(&world, Sense::Sight)));
}

#[test]
fn rats_and_ogres_in_a_crush_are_pushed_alike() {
    for radius in [0.02, 0.1] {
        play_alike(8, |execution| {
            let config = foes(|kind, side| {
                (kind.radius, kind.mass, kind.sight) =
                    [(radius, 1.0, 0.0), (0.499, 9.0, 0.0)][side];
            });
            let level = Level::from_fn(20, 20, |_, _| false).unwrap();
            let mut world = World::with_execution(level, config, execution).unwrap();
            square(&mut world, "a", 50, [6.0, 6.0], 0.7 * radius.max(0.05));
            square(&mut world, "b", 4, [6.0, 6.0], 0.9);
            world
        });
    }
}

#[test]
fn a_wave_on_one_point_spreads_into_a_disc_with_few_pairs_a_body() {
    const MIDDLE: [f32; 2] = [40.0; 2];
    let wave = |execution| {
        let level = Level::from_fn(80, 80, |_, _| false).unwrap();
        let mut world =
            World::with_execution(level, foes(|kind, _| kind.sight = 0.0), execution).unwrap();
        square(&mut world, "a", 45, MIDDLE, 0.0);
        square(&mut world, "b", 10, MIDDLE, 0.0);
        world
    };
    let mut world = play_alike(40, wave);
    for _ in 0..400 {
        let pairs = world.profile().counters().separation_pairs;
        assert!(pairs < 150 * world.monster_count() as u64, "{pairs}");
        world.step();
    }
    let reach = |way: Vec2| {
        let along = world
            .monsters()
            .positions()
            .iter()
            .map(|at| way.dot(*at - Vec2::from(MIDDLE)));
        along.fold(0.0, f32::max)
    };
    for eighth in 0..8 {
        let reach = reach(Vec2::from_angle(
            eighth as f32 * std::f32::consts::FRAC_PI_4,
        ));
        assert!((9.0..11.0).contains(&reach), "{reach} tiles at {eighth}");
    }
}

#[test]
fn a_distant_ally_is_heard_within_a_quarter_of_a_second_and_from_then_on() {
    for (gap, latest) in [(8.0, 2), (30.0, 17)] {
        let level = Level::from_fn(60, 5, |_, _| false).unwrap();
        let config = foes(|kind, _| (kind.shares_alert, kind.run_speed) = (40.0, 0.0));
        let mut world = World::new(level, config).unwrap();
        let kind = world.kind_id("a").unwrap();
        world.spawn(kind, [45.0, 2.5], 0.0).unwrap();
        world.spawn(kind, [45.0 - gap, 2.5], 180.0).unwrap();
        world.add_player([52.0, 2.5]).unwrap();
        for tick in 1..60 {
            world.step();
            assert!(
                tick < latest || count_sensing(&world, Sense::Hearsay) == 1,
                "{gap} on {tick}"
            );
        }
    }
}

#[test]
fn in_a_large_world_a_distant_monster_is_seen_within_a_quarter_of_a_second_and_from_then_on() {
    // The bystanders, the gap, whether the target is a player, and the latest first sight of it.
    for (others, gap, is_player, latest) in [
        (30, 30.0, false, 1),
        (32, 9.9, false, 1),
        (32, 30.0, true, 1),
        (32, 30.0, false, 16),
    ] {
        let mut slowest = 0;
        for delay in 0..16 {
            let mut config =
                foes(|kind, side| (kind.sight, kind.run_speed) = ([40.0, 0.0][side], 0.0));
            config.kinds[1].hunts = Some(Vec::new());
            let mut world =
                World::new(Level::from_fn(60, 45, |_, y| y == 5).unwrap(), config).unwrap();
            square(&mut world, "b", others, [1.0, 8.0], 1.0);
            let watcher = square(&mut world, "a", 1, [5.0, 2.5], 0.0)[0];
            (0..delay).for_each(|_| world.step());
            let mut foes = square(
                &mut world,
                "b",
                usize::from(!is_player),
                [5.0 + gap, 2.5],
                0.0,
            );
            if is_player {
                world.add_player([5.0 + gap, 2.5]).unwrap();
            }
            square(&mut world, "b", 1, [42.0, 3.5], 0.0);
            let sees = |world: &mut World| {
                world.step();
                world.monster(watcher).unwrap().sense == Sense::Sight
            };
            slowest = slowest.max((1..=16).find(|_| sees(&mut world)).unwrap());
            assert!((0..20).all(|_| sees(&mut world)));
            // One that loses its target sees the next at once.
            foes.drain(..).for_each(|foe| world.despawn(foe).unwrap());
            assert!(sees(&mut world));
        }
        assert_eq!(slowest, latest);
    }
}

#[test]
fn in_a_large_world_an_old_crumb_is_smelled_within_a_quarter_of_a_second_and_from_then_on() {
    for (others, latest) in [(30, 1), (32, 16)] {
        let wait = |delay: u32| {
            let mut config =
                foes(|kind, _| (kind.sight, kind.run_speed, kind.look_time) = (0.0, 0.0, 9.0));
            config.trail_life = 20.0;
            let mut world =
                World::new(Level::from_fn(60, 45, |_, y| y == 5).unwrap(), config).unwrap();
            square(&mut world, "b", others, [1.0, 8.0], 1.0);
            let nose = square(&mut world, "a", 1, [5.0, 2.5], 0.0)[0];
            let player = world.add_player([7.0, 2.5]).unwrap();
            (0..20).for_each(|_| world.step());
            world.move_player(player, [55.0, 2.5]).unwrap();
            (0..160 + delay).for_each(|_| world.step());
            world.alert(nose, player).unwrap();
            let mut smells = || {
                world.step();
                world.monster(nose).unwrap().sense == Sense::Smell
            };
            let wait = (1..=16).find(|_| smells()).unwrap();
            assert!((0..20).all(|_| smells()));
            wait
        };
        assert_eq!((0..16).map(wait).max(), Some(latest));
    }
}

#[test]
fn armies_among_houses_glance_and_sniff_alike() {
    let world = play_alike(260, |execution| {
        let mut config = foes(|kind, side| {
            (kind.sight, kind.fov, kind.touch) = [(30.0, 360.0, 0.0), (18.0, 120.0, 11.0)][side];
            (kind.leaves_trail, kind.smell, kind.run_speed) = (true, 14.0, 1.0);
        });
        config.trail_life = 4.0;
        let level = Level::from_fn(400, 150, |x, y| x % 9 < 3 && y % 7 < 3).unwrap();
        let mut world = World::with_execution(level, config, execution).unwrap();
        square(&mut world, "a", 12, [1.0, 1.0], 12.0);
        square(&mut world, "b", 12, [14.0, 4.0], 11.0);
        square(&mut world, "b", 32, [260.0, 4.0], 4.0);
        world
    });
    assert!(count_sensing(&world, Sense::Sight) > 50);
}

#[test]
fn a_target_as_far_off_the_map_as_may_be_is_faced_alike() {
    let furthest = (limits::MAP_SIDE + limits::OFF_MAP - 1) as f32;
    let world = play_alike(20, |execution| {
        let mut config = Config::default();
        config.kinds = vec![Kind::skeleton().named("a"), Kind::imp().named("b")];
        config.kinds[1].fears = Some(vec!["players".into()]);
        let level = Level::from_fn(20, 20, |_, _| false).unwrap();
        let mut world = World::with_execution(level, config, execution).unwrap();
        let player = world.add_player([furthest; 2]).unwrap();
        for (kind, x) in [("a", 3.0), ("b", 9.0)] {
            for monster in square(&mut world, kind, 2, [x, 5.0], 2.0) {
                world.alert(monster, player).unwrap();
            }
        }
        world
    });
    for &id in world.monsters().ids() {
        let facing = world.monster(id).unwrap().facing;
        assert!((facing - 45.0).abs() < 1.0, "{facing}");
    }
}

#[test]
fn every_kind_at_its_limits_plays_alike_in_the_far_corner_of_a_long_map() {
    let kind = |n: usize| {
        let mut kind = [Kind::skeleton(), Kind::imp()][n % 7 / 6].clone();
        (kind.name, kind.faction) = (format!("{n}"), format!("{}", n % 31));
        if n % 7 != 6 {
            kind.hunts = Some(vec![format!("{}", (n + 1) % 31), "players".into()]);
        }
        (kind.radius, kind.mass) = ([0.01, 0.499][n % 2], [0.001, 1.0, 1e6][n % 3]);
        kind.run_speed = [limits::SPEED, limits::SPEED, 0.0][n / 2 % 3];
        (kind.walk_speed, kind.roams) = (kind.run_speed, false);
        (kind.sight, kind.fov) = (limits::RANGE, [0.0, 1.0, 179.9, 180.0, 360.0][n % 5]);
        kind.shares_alert = limits::RANGE * (n % 4 / 3) as f32;
        kind.touch = limits::RANGE * (n % 9 / 8) as f32;
        kind
    };
    let side = limits::MAP_SIDE as usize;
    for (width, height) in [(side, 24), (24, side)] {
        let world = play_alike(12, |execution| {
            let mut config = Config::default();
            config.kinds = (0..limits::KINDS).map(kind).collect();
            let is_wall = |x, y| x % 8 == 3 && y % 8 == 3 && x + y > 16_300;
            let level = Level::from_fn(width, height, is_wall).unwrap();
            let mut world = World::with_execution(level, config, execution).unwrap();
            let end = Vec2::new(width as f32, height as f32);
            for n in 0..limits::KINDS {
                // The first two kinds start in piles.
                let (side, gap) = if n < 2 { (6, 0.0) } else { (4, 2.3) };
                let corner = end - 7.5 - Vec2::new((n % 8) as f32, (n / 8) as f32) * 1.7;
                square(&mut world, &format!("{n}"), side, corner.into(), gap);
            }
            for past in [-0.5, 0.0, 0.1, 256.0, 7_999.0] {
                world.add_player(end + past).unwrap();
            }
            world
        });
        assert!(count_sensing(&world, Sense::Sight) > 100);
    }
}

/// Giants that are rare, and so paired apart, and giants that are not; loose, and piled on a point.
#[test]
fn giants_flyers_and_blockers_in_a_crowd_move_alike() {
    for (giants, gap) in [(6, 0.7), (30, 0.7), (12, 0.02)] {
        let world = play_alike(25, |execution| {
            let mut config = foes(|kind, side| (kind.blocks, kind.fov) = (side == 1, 360.0));
            let mut giant = config.kinds[0].clone().named("giant");
            let mut harpy = config.kinds[0].clone().named("harpy");
            (giant.radius, giant.mass) = (1.7, 20.0);
            (harpy.layer, harpy.crosses) = (1, vec!["wall".into()]);
            config.kinds.extend([giant, harpy]);
            let mut mud = hordekeep::Terrain::new("mud");
            mud.speed = 0.4;
            config.terrains.push(mud);
            let level = Level::from_fn(90, 60, |x, y| x % 17 == 4 && y % 11 < 3).unwrap();
            let level = level
                .with_terrain("mud", |x, y| x % 17 > 9 && y % 5 == 0)
                .unwrap();
            let mut world = World::with_execution(level, config, execution).unwrap();
            square(&mut world, "a", 45, [9.1, 7.0], gap);
            square(&mut world, "b", 10, [12.0, 8.0], 1.5);
            square(&mut world, "harpy", 9, [9.3, 7.2], 3.0 * gap);
            square(
                &mut world,
                "giant",
                giants,
                [8.0, 6.0],
                50.0 * gap / giants as f32,
            );
            world.add_player([20.0, 20.0]).unwrap();
            world
        });
        world.check().unwrap();
        assert!(count_sensing(&world, Sense::Sight) > 10);
    }
}

/// The rows of the others move while the strip below the giant stays empty.
#[test]
fn a_giant_at_the_edge_of_the_crowd_pushes_alike_while_others_arrive() {
    let [oracle, engine] = [reference(), fast(1, true)].map(|execution| {
        let mut config = foes(|kind, _| kind.sight = 0.0);
        config.kinds[1].radius = 1.5;
        let level = Level::from_fn(40, 32, |_, _| false).unwrap();
        let mut world = World::with_execution(level, config, execution).unwrap();
        square(&mut world, "a", 8, [1.0, 1.0], 0.7);
        square(&mut world, "b", 1, [20.0, 15.5], 0.0);
        for tick in 0..12 {
            square(&mut world, "a", 2, [9.0 + 2.0 * tick as f32, 2.0], 1.0);
            square(&mut world, "a", 1, [19.0 + 0.2 * tick as f32, 15.2], 0.0);
            world.step();
        }
        world
    });
    assert_same(&engine, &oracle, "a giant above an empty strip");
}

#[test]
fn in_a_large_world_a_distant_ally_s_word_is_at_most_a_quarter_of_a_second_old() {
    // The bystanders, how far allies call, and the most ticks by which the word lags.
    for (others, range, oldest) in [(30, 40.0, 1), (32, 8.0, 1), (32, 40.0, 16)] {
        let mut config = foes(|kind, _| (kind.shares_alert, kind.run_speed) = (range, 0.0));
        config.kinds[1].faction = "bystanders".into();
        config.kinds[0].hunts = Some(vec!["players".into()]);
        let level = Level::from_fn(60, 45, |_, y| y == 5).unwrap();
        let mut world = World::new(level, config).unwrap();
        square(&mut world, "b", others, [1.0, 8.0], 1.0);
        let teller = square(&mut world, "a", 1, [45.0, 2.5], 0.0)[0];
        let listener = square(&mut world, "a", 1, [38.0, 2.5], 0.0)[0];
        let player = world.add_player([50.0, 2.5]).unwrap();
        let lags = (0..60).map(|tick| {
            let x = 50.0 + tick as f32 / 16.0;
            world.move_player(player, [x, 2.5]).unwrap();
            world.step();
            let told = world.monster(listener).unwrap().last_detected;
            told.map_or(0, |at| ((x - at.x) * 16.0) as u32)
        });
        assert_eq!(lags.max(), Some(oldest), "{others}, {range}");
        world.despawn(teller).unwrap();
        (0..oldest).for_each(|_| world.step());
        assert_eq!(count_sensing(&world, Sense::Hearsay), 0);
    }
}

#[test]
fn armies_in_thickets_that_call_from_afar_see_and_listen_alike() {
    let world = play_alike(60, |execution| {
        let config = foes(|kind, side| kind.shares_alert = [16.0, 5.0][side]);
        let tile = |x: usize, y: usize| if x % 7 > 3 && y % 6 > 2 { '%' } else { '.' };
        let row = |y| String::from_iter((0..110).map(|x| tile(x, y)).chain(['\n']));
        let level = Level::from_text(&String::from_iter((0..50).map(row))).unwrap();
        let mut world = World::with_execution(level, config, execution).unwrap();
        square(&mut world, "a", 30, [2.0, 2.0], 1.5);
        square(&mut world, "b", 24, [49.0, 2.0], 1.9);
        world
    });
    assert!(
        count_sensing(&world, Sense::Sight) > 30 && count_sensing(&world, Sense::Hearsay) > 100
    );
}

#[test]
fn rows_that_shift_by_whole_blocks_keep_their_columns() {
    let [mut oracle, mut world] = [reference(), fast(2, true)].map(|execution| {
        let config = foes(|kind, _| (kind.roams, kind.shares_alert) = (true, 3.0));
        let level = Level::from_fn(150, 260, |_, _| false).unwrap();
        let mut world = World::with_execution(level, config, execution).unwrap();
        square(&mut world, "a", 140, [2.0, 110.0], 1.0);
        square(&mut world, "b", 20, [2.0, 102.0], 7.0);
        world
    });
    for side in [50, 3, 35] {
        for world in [&mut oracle, &mut world] {
            let wave = square(world, "b", side, [2.0, 2.0], 1.5);
            world.step();
            wave.into_iter().for_each(|id| world.despawn(id).unwrap());
            world.step();
        }
        assert_same(&world, &oracle, "after a wave");
    }
}

#[test]
fn foes_in_a_warren_see_alike_where_floods_shrink_their_searches() {
    for sight in [8.0, 20.0] {
        let world = play_alike(30, |execution| {
            let is_wall = |x: usize, y: usize| match (x % 3, y % 3) {
                (0, 0) => true,
                (0, _) | (_, 0) => (x / 3 * 7 + y / 3 * 13 + x / 3 * (y / 3) + x % 3) % 5 < 3,
                _ => false,
            };
            let config = foes(|kind, _| (kind.sight, kind.fov) = (sight, 360.0));
            let level = Level::from_fn(45, 45, is_wall).unwrap();
            let mut world = World::with_execution(level, config, execution).unwrap();
            square(&mut world, "a", 22, [1.3, 1.6], 2.0);
            square(&mut world, "b", 15, [1.5, 1.5], 2.9);
            world
        });
        assert!(count_sensing(&world, Sense::Sight) > 200);
    }
}

#[test]
fn a_target_is_found_beside_an_empty_strip_after_the_crowd_has_shrunk() {
    let world = play_alike(1, |execution| {
        let config = foes(|kind, _| (kind.guess, kind.fov) = (Guess::Extrapolate, 360.0));
        let level = Level::from_fn(16, 24, |_, y| y == 10).unwrap();
        let mut world = World::with_execution(level, config, execution).unwrap();
        let crowd = square(&mut world, "a", 10, [1.0, 0.5], 0.7);
        square(&mut world, "a", 1, [4.5, 16.5], 0.0);
        square(&mut world, "b", 1, [8.5, 16.5], 0.0);
        world.step();
        for &monster in &crowd[..50] {
            world.despawn(monster).unwrap();
        }
        world
    });
    assert_eq!(count_sensing(&world, Sense::Sight), 2);
}
