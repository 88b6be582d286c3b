//! Swarms against monsters, buildings and walls, over slow ground and through jams.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use glam::{IVec2, Vec2};
use hordekeep::internals::Random;
use hordekeep::{Config, EventKind, Kind, Level, MonsterId, State, Target, Terrain, Tile, World};

use crate::engines::{assert_same, fast, reference};
use crate::scene::{Entry, Plan, Scene, View, assert_in, in_every_view, in_four_views};

const SECOND: u32 = 60;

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

fn breaking(terrain: &str, tiles: f32) -> impl FnOnce(&mut Kind) {
    move |kind| _ = kind.breaks.insert(terrain.into(), tiles)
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
    in_four_views(|view| {
        for (crosses, fallen) in [(vec![], 1), (vec!["fence".to_owned()], 0)] {
            let plan = siege(view, "....f.../M...f..P/....f...");
            let plan = plan.kind("skeleton", breaking("fence", 3.0));
            let mut scene = plan.kind("skeleton", |it| it.crosses = crosses).start();
            scene.spawn("skeleton", 'M', 0.0);
            scene.player('P');
            assert_eq!(demolish(&mut scene, 4 * SECOND).len(), fallen);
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

/// A world whose skeletons swarm, and whose terrains are mud, a road, a palisade, a house, a bog and ice.
fn world_of(
    size: IVec2,
    letter: impl Fn(IVec2) -> char,
    change: impl FnOnce(&mut Vec<Kind>),
) -> World {
    let is = |wanted: char, x: usize, y: usize| letter(IVec2::new(x as i32, y as i32)) == wanted;
    let mut level = Level::from_fn(size.x as usize, size.y as usize, |x, y| is('#', x, y)).unwrap();
    let mut config = Config::default();
    for name in ["mud", "road", "palisade", "house", "bog", "ice"] {
        let (mut terrain, initial) = (Terrain::new(name), name.chars().next().unwrap());
        terrain.speed = speed_of(initial);
        terrain.like = if "ph".contains(initial) {
            Tile::Wall
        } else {
            Tile::Floor
        };
        level = level.with_terrain(name, |x, y| is(initial, x, y)).unwrap();
        config.terrains.push(terrain);
    }
    config.kinds = vec![Kind::skeleton()];
    (config.kinds[0].swarms, config.kinds[0].roams) = (f32::INFINITY, false);
    change(&mut config.kinds);
    World::with_execution(level, config, fast(1, true)).unwrap()
}

fn speed_of(letter: char) -> f32 {
    match letter {
        'b' => 0.1,
        'm' => 0.4,
        'r' => 1.5,
        'i' => 2.0,
        _ => 1.0,
    }
}

fn spawn(world: &mut World, kind: &str, at: Vec2) -> MonsterId {
    world.spawn(world.kind_id(kind).unwrap(), at, 0.0).unwrap()
}

/// A block of skeletons, `rank` wide and 0.7 tiles apart.
fn muster(world: &mut World, count: i32, rank: i32, corner: Vec2) -> Vec<MonsterId> {
    let place = |index: i32| corner + 0.7 * IVec2::new(index % rank, index / rank).as_vec2();
    (0..count)
        .map(|index| spawn(world, "skeleton", place(index)))
        .collect()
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

/// The time of the quickest walk by eight steps that cut no corner, in tiles of floor, for a body whose
/// place is the first tile of a block `width` wide.
fn quickest_walk(land: &Land, width: i32, ends: [IVec2; 2]) -> Option<f32> {
    let time_at = |at: IVec2| {
        let mut block = (0..width * width).map(|i| at + IVec2::new(i % width, i / width));
        let [low, high] = [(width - 1) / 2, width / 2];
        let under_centre = [[low, low], [low, high], [high, low], [high, high]];
        let times = under_centre.map(|it| 1.0 / speed_of(land.letter(at + IVec2::from(it))));
        let fits = block.all(|tile| land.letter(tile) != '#');
        fits.then(|| times.into_iter().fold(0.0, f32::max))
    };
    let times = Vec::from_iter(Land::tiles().map(time_at));
    let time = |at: IVec2| times[Land::index(at)?];
    let (mut done, mut open) = (vec![false; times.len()], BinaryHeap::new());
    open.push(Reverse((0, ends[0].to_array())));
    while let Some(Reverse((cost, at))) = open.pop() {
        let (at, here) = (IVec2::from(at), time(at.into())?);
        if at == ends[1] {
            return Some(cost as f32 / 1000.0);
        } else if std::mem::replace(&mut done[Land::index(at)?], true) {
            continue;
        }
        for step in (0..9).map(|index| IVec2::new(index % 3, index / 3) - 1) {
            if let [Some(there), Some(_), Some(_)] =
                [step, step.with_x(0), step.with_y(0)].map(|it| time(at + it))
            {
                let more = 500.0 * step.as_vec2().length() * (here + there);
                open.push(Reverse((cost + more as u32, (at + step).to_array())));
            }
        }
    }
    None
}

/// A letter for each tile.
struct Land(Vec<char>);

impl Land {
    const SIZE: IVec2 = IVec2::new(44, 28);

    /// Patches, strips and diagonal lines of every terrain, and on some a speckle of single tiles.
    fn random(random: &mut Random) -> Self {
        let mut land = Self(vec!['.'; Self::SIZE.element_product() as usize]);
        let speckles = [0, 0, 100, 600][random.below(4) as usize];
        for patch in 0..random.between(5, 25) + speckles {
            let letter = ['#', 'b', 'm', 'm', 'r', 'r', 'i'][random.below(7) as usize];
            let corner = Self::SIZE.map(|side| random.between(0, side));
            let [long, thick] =
                [20, 5].map(|most| random.between(1, if patch < speckles { 1 } else { most }));
            let along = IVec2::from([[1, 0], [0, 1], [1, 1], [1, -1]][random.below(4) as usize]);
            let across = if along.x == 0 { IVec2::X } else { IVec2::Y };
            let tiles =
                (0..long * thick).map(|i| corner + along * (i / thick) + across * (i % thick));
            tiles
                .filter_map(Self::index)
                .for_each(|index| land.0[index] = letter);
        }
        land
    }

    fn tiles() -> impl Iterator<Item = IVec2> {
        (0..Self::SIZE.y).flat_map(|y| (0..Self::SIZE.x).map(move |x| IVec2::new(x, y)))
    }

    fn index(IVec2 { x, y }: IVec2) -> Option<usize> {
        let is_on_map = x >= 0 && y >= 0 && x < Self::SIZE.x && y < Self::SIZE.y;
        is_on_map.then(|| (y * Self::SIZE.x + x) as usize)
    }

    fn letter(&self, tile: IVec2) -> char {
        Self::index(tile).map_or('#', |index| self.0[index])
    }
}

#[test]
fn on_random_terrains_a_body_of_any_size_is_at_most_15_percent_slower_than_the_quickest_walk() {
    let mut ratios = Vec::new();
    for seed in 0..150 {
        let mut random = Random::keyed([seed]);
        let mut land = Land::random(&mut random);
        let (radius, width) =
            [(0.3, 1), (0.1, 1), (0.45, 1), (0.8, 2), (1.3, 3), (1.9, 4)][seed as usize % 6];
        let mut world = world_of(
            Land::SIZE,
            |at| land.letter(at),
            |kinds| {
                (kinds[0].radius, kinds[0].sight, kinds[0].reach) = (radius, 0.0, 0.0);
            },
        );
        let ends =
            [1, Land::SIZE.x - 5].map(|x| IVec2::new(x, random.between(0, Land::SIZE.y - 4)));
        let [start, end] = ends.map(|at| at.as_vec2() + 0.5 * width as f32);
        world.add_player(end).unwrap();
        world.step();
        for (door, letter) in Land::tiles()
            .zip(&mut land.0)
            .filter(|_| random.below(200) == 0)
        {
            *letter = if *letter == '#' { '.' } else { '#' };
            world.set_wall(door.x, door.y, *letter == '#').unwrap();
        }
        let Some(walk) = quickest_walk(&land, width, ends) else {
            continue;
        };
        let monster = spawn(&mut world, "skeleton", start);
        let arrives = |_: &u32| {
            world.step();
            world.monster(monster).unwrap().position.distance(end) < radius + 0.4
        };
        let ticks = (1..100 * SECOND).find(arrives).unwrap_or(u32::MAX);
        ratios.push((ticks as f32 * 3.5 / 60.0 / walk, seed));
    }
    ratios.sort_by(|a, b| b.0.total_cmp(&a.0));
    println!("the slowest, with their seeds: {:?}", &ratios[..5]);
    assert!(ratios.len() > 100 && ratios[0].0 <= 1.15);
}

/// How 300 swarmers get through a wall that has gaps in these rows.
#[derive(Debug)]
struct Passage {
    ticks: u32,
    /// How many came through each gap.
    counts: Vec<usize>,
    /// The most times that one of them went from the mouth of one gap to that of another.
    changes_of_mind: usize,
    longest_run: f32,
}

fn pass_gates(rows: &[i32], turn: fn(Vec2) -> Vec2) -> Passage {
    const WALL: i32 = 30;
    let size = Vec2::splat(81.0);
    let [to_world, to_drawing] = [|at: Vec2, turn: fn(Vec2) -> Vec2| turn(at - 40.5) + 40.5; 2];
    let letter = |tile: IVec2| {
        let tile = to_drawing(tile.as_vec2() + 0.5, turn).as_ivec2();
        if tile.x == WALL && !rows.contains(&tile.y) {
            '#'
        } else {
            '.'
        }
    };
    let mut world = world_of(size.as_ivec2(), letter, |_| {});
    world
        .add_player(to_world(Vec2::new(75.5, 40.5), turn))
        .unwrap();
    let place =
        |index: i32| Vec2::new(8.0, 35.6) + 0.7 * IVec2::new(index / 15, index % 15).as_vec2();
    let spawned = (0..300).map(|index| spawn(&mut world, "skeleton", to_world(place(index), turn)));
    let mut left = Vec::from_iter(spawned.map(|id| (id, 0.0, Vec::new())));
    let mut passage = Passage {
        ticks: 0,
        counts: vec![0; rows.len()],
        changes_of_mind: 0,
        longest_run: 0.0,
    };
    while !left.is_empty() && passage.ticks < 120 * SECOND {
        world.step();
        passage.ticks += 1;
        left.retain_mut(|(id, run, mouths)| {
            let monster = world.monster(*id).unwrap();
            let at = to_drawing(monster.position, turn);
            let gap = rows
                .iter()
                .position(|&row| (at.y - row as f32 - 0.5).abs() < 1.0);
            *run += monster.velocity.length() / 60.0;
            if at.x > WALL as f32 - 6.0 && gap.is_some() && mouths.last() != gap.as_ref() {
                mouths.extend(gap);
            }
            if at.x > WALL as f32 + 0.5 {
                passage.counts[gap.unwrap()] += 1;
                passage.changes_of_mind = passage.changes_of_mind.max(mouths.len() - 1);
                passage.longest_run = passage.longest_run.max(*run);
            }
            at.x <= WALL as f32 + 0.5
        });
    }
    passage
}

#[test]
fn a_jam_at_one_gate_sends_a_fifth_or_more_to_the_next_and_nobody_dithers() {
    // Each is its own inverse.
    let turns: [fn(Vec2) -> Vec2; 3] = [|at| at, |at| -at, |at| Vec2::new(at.y, at.x)];
    let alone = pass_gates(&[40], turns[0]);
    for (turn, second) in turns.into_iter().zip([44, 32, 48]).chain([(turns[1], 54)]) {
        let both = pass_gates(&[40, second], turn);
        assert_in(both.counts[1], 60..=240);
        assert_in(both.ticks, ..alone.ticks * 4 / 5);
        assert_in(both.changes_of_mind, ..=1);
        assert_in(both.longest_run, ..2.0 * alone.longest_run);
    }
}

#[test]
fn no_jam_sends_anyone_on_a_way_three_times_as_long() {
    // A rooted body plugs the first gap for good.
    for (second, is_taken) in [(24, true), (50, false)] {
        let letter = |at: IVec2| {
            if at.x == 20 && at.y != 20 && at.y != second {
                '#'
            } else {
                '.'
            }
        };
        let mut world = world_of(IVec2::new(40, 60), letter, |kinds| {
            let mut plug = kinds[0].clone().named("plug");
            (plug.faction, plug.swarms, plug.run_speed) = ("plugs".into(), 0.0, 0.0);
            (plug.radius, plug.blocks, plug.mass) = (0.49, true, 1e6);
            kinds[0].sight = 0.0;
            kinds.push(plug);
        });
        world.add_player([26.5, 20.5]).unwrap();
        spawn(&mut world, "plug", Vec2::new(20.5, 20.5));
        muster(&mut world, 100, 10, Vec2::new(10.0, 17.0));
        (0..20 * SECOND).for_each(|_| world.step());
        let places = world.monsters().positions();
        let through = places.iter().filter(|at| at.x > 21.0).count();
        let furthest = places.iter().map(|at| at.y).fold(0.0, f32::max);
        assert!(if is_taken {
            through > 50
        } else {
            furthest < 35.0
        });
    }
}

/// The share of a fort's 116 outer tiles that 2,500 swarmers attack in the last seconds of a siege.
fn share_of_faces_hit(terrain: char, corner: Vec2, change: impl FnOnce(&mut Kind)) -> f32 {
    let letter = |at: IVec2| match (2 * at - 129).abs().max_element() {
        29 => terrain,
        _ => '.',
    };
    let mut world = world_of(IVec2::splat(130), letter, |kinds| change(&mut kinds[0]));
    world.add_player([65.0, 65.0]).unwrap();
    muster(&mut world, 2_500, 50, corner);
    let mut hit = BTreeSet::new();
    for tick in 0..45 * SECOND {
        world.step();
        let tiles = world.events().iter().filter_map(|event| event.tile);
        hit.extend(tiles.filter(|_| tick > 42 * SECOND));
    }
    hit.len() as f32 / 116.0
}

#[test]
fn a_horde_that_comes_at_a_corner_laps_round_the_fort() {
    let raiding = |kind: &mut Kind| kind.raids = vec!["house".into()];
    let shares = [
        share_of_faces_hit('p', Vec2::splat(5.0), breaking("palisade", 10.0)),
        share_of_faces_hit('p', Vec2::new(90.0, 5.0), breaking("palisade", 1.0)),
        share_of_faces_hit('h', Vec2::splat(90.0), raiding),
    ];
    assert!(shares.iter().all(|&share| share > 0.55), "{shares:?}");
}

#[test]
fn a_jam_makes_nobody_in_range_give_up() {
    let letter = |at: IVec2| if at.x == 20 { 'p' } else { '.' };
    let mut world = world_of(IVec2::new(30, 5), letter, |kinds| {
        kinds[0].swarms = 26.0;
        breaking("palisade", 5.0)(&mut kinds[0]);
    });
    world.add_player([24.5, 2.5]).unwrap();
    muster(&mut world, 140, 20, Vec2::new(5.5, 0.4));
    for _ in 0..10 * SECOND {
        world.step();
        assert!(world.events().iter().all(|it| it.kind != EventKind::Lost));
    }
    assert!(
        world
            .monsters()
            .states()
            .iter()
            .all(|&it| it == State::Swarm)
    );
}

#[test]
fn in_a_siege_with_many_fields_both_engines_and_every_snapshot_go_on_alike() {
    compare_copies_of_a_siege(0);
}

#[test]
fn they_do_so_too_with_more_goals_than_a_tick_can_seed() {
    compare_copies_of_a_siege(40);
}

/// The first rows of the map are a town, with a house on every fourth tile.
fn compare_copies_of_a_siege(town_rows: i32) {
    let letter = |at: IVec2| match (at - 70).abs().max_element() {
        8 => 'p',
        ..2 => 'h',
        _ if at.y < town_rows && at % 2 == IVec2::ZERO => 'h',
        _ if at.y % 20 == 10 => 'r',
        _ if (at.x / 7 + at.y / 5) % 6 == 0 => 'm',
        _ => '.',
    };
    let mut world = world_of(IVec2::splat(140), letter, |kinds| {
        kinds[0].hunts = Some(vec!["players".into(), "imps".into()]);
        (kinds[0].raids, kinds[0].run_speed) = (vec!["house".into()], 6.0);
        breaking("palisade", 10.0)(&mut kinds[0]);
        kinds.extend(["giant", "harpy", "bowman"].map(|name| kinds[0].clone().named(name)));
        (kinds[1].radius, kinds[2].crosses, kinds[3].reach) = (1.0, vec!["palisade".into()], 5.0);
        kinds.push(Kind::imp());
    });
    world.add_player([66.5, 66.5]).unwrap();
    muster(&mut world, 150, 15, Vec2::new(48.0, 55.0));
    for (index, kind) in ["giant", "harpy", "bowman", "imp"]
        .repeat(5)
        .into_iter()
        .enumerate()
    {
        let x = if kind == "imp" { 74.5 } else { 90.5 };
        spawn(&mut world, kind, Vec2::new(x, 64.5 + 0.6 * index as f32));
    }
    let (mut copies, mut blows) = (Vec::new(), 0);
    for tick in 0..400 {
        if tick % 37 == 3 {
            copies = vec![
                World::from_snapshot(&world.to_snapshot(), reference()).unwrap(),
                world.clone(),
            ];
        }
        for world in copies.iter_mut().chain([&mut world]) {
            world.step();
            for event in world.events().to_vec() {
                match (event.kind, event.tile, event.target) {
                    (_, Some([x, y]), _) if tick % 5 == 0 => world.set_wall(x, y, false).unwrap(),
                    (EventKind::Attack, _, Some(Target::Monster(id))) => _ = world.despawn(id),
                    _ => {}
                }
            }
        }
        world.check().unwrap();
        blows += world.events().iter().filter(|it| it.tile.is_some()).count();
        copies
            .iter()
            .for_each(|copy| assert_same(copy, &world, "a copy"));
    }
    assert!(blows > 20 && world.monster_count() < 170, "{blows}");
}
