//! Throws seeded levels and kinds at the engine, and looks for what a player would call a fault.
//!
//! The players stand still, so whatever a monster does over and over is its own doing.

use glam::Vec2;
use hordekeep::internals::Random;
use hordekeep::{Config, Kind, Level, MonsterInfo, State, Tile, World};

/// Faults are judged over windows of this many ticks.
const WINDOW: usize = 300;
/// A movement of this many tiles is two pixels, at 32 to a tile.
const VISIBLE: f32 = 1.0 / 16.0;

fn number(random: &mut Random, low: f32, high: f32) -> f32 {
    low + (high - low) * random.fraction() as f32
}

/// A kind that a designer might make: nothing is at an extreme.
fn kind(random: &mut Random, index: u32) -> Kind {
    let base = [Kind::skeleton, Kind::skeleton, Kind::archer, Kind::imp][random.below(4) as usize];
    let mut kind = base().named(format!("kind {index}"));
    (kind.fov, kind.sight) = (
        number(random, 60.0, 400.0).min(360.0),
        number(random, 5.0, 14.0),
    );
    (kind.walk_speed, kind.run_speed) = (number(random, 1.0, 2.5), number(random, 2.5, 7.0));
    (kind.radius, kind.turn_rate) = (number(random, 0.15, 0.49), number(random, 180.0, 900.0));
    let mut one_in = |odds| random.below(odds) == 0;
    (kind.roams, kind.surround) = (!one_in(3), one_in(4));
    kind.returns = !kind.roams && one_in(2);
    let mut seldom = |value| if one_in(4) { value } else { 0.0 };
    (kind.shares_alert, kind.leash) = (seldom(6.0), seldom(8.0));
    (kind.touch, kind.loyalty, kind.swarms) = (seldom(1.0), seldom(1.0), seldom(30.0));
    kind
}

fn world(random: &mut Random) -> World {
    let (width, height, odds) = (
        random.between(8, 30),
        random.between(3, 20),
        random.between(5, 20),
    );
    let level = match random.below(3) {
        0 => Level::dungeon(random.bits(), 400),
        _ => Level::from_fn(width as usize, height as usize, |x, _| {
            x > 0 && random.below(odds as u32) == 0
        }),
    };
    let mut config = Config::default();
    config.seed = random.bits();
    config.kinds = (0..3).map(|index| kind(random, index)).collect();
    let mut world = World::new(level.unwrap(), config).unwrap();
    for _ in 0..random.below(3) {
        let [x, y] = floor(&world, random).as_ivec2().into();
        let tile = [Tile::Water, Tile::Cover][random.below(2) as usize];
        (0..6).for_each(|step| _ = world.set_tile(x, y + step, tile));
    }
    for _ in 0..random.between(1, 10) {
        let kind = world.kind_id(&format!("kind {}", random.below(3))).unwrap();
        let (at, facing) = (floor(&world, random), number(random, 0.0, 360.0));
        world.spawn(kind, at, facing).unwrap();
    }
    for _ in 0..random.below(4) {
        world.add_player(floor(&world, random)).unwrap();
    }
    world
}

fn floor(world: &World, random: &mut Random) -> Vec2 {
    loop {
        let [x, y] = world
            .map_size()
            .map(|side| random.below(side as u32) as i32);
        if !world.is_wall(x, y) {
            return Vec2::new(
                x as f32 + number(random, 0.3, 0.7),
                y as f32 + number(random, 0.3, 0.7),
            );
        }
    }
}

#[derive(Clone, Copy, Debug)]
enum Fault {
    IsStuck,
    IgnoresAPlayer,
    Trembles,
    FlipsBetweenStates,
}

/// A monster on one tick.
struct Frame {
    info: MonsterInfo,
    /// Whether another monster is near enough to be in its way.
    is_crowded: bool,
    /// Whether a player stands in its way, which may leave it no room between that and a wall.
    is_against_a_player: bool,
    has_a_player_in_plain_view: bool,
}

fn frame(world: &World, info: MonsterInfo) -> Frame {
    let (kind, at) = (&world.config().kinds[info.kind.index()], info.position);
    let is_in_plain_view = |player: Vec2| {
        let angle = Vec2::from_angle(info.facing.to_radians()).angle_to(player - at);
        at.distance(player) < kind.sight - 0.1
            && angle.abs().to_degrees() < kind.fov / 2.0 - 1.0
            && world.rays_are_clear([(at, player)]).unwrap()[0]
    };
    Frame {
        is_crowded: world.monsters_in_circle(at, 1.2).count() > 1,
        is_against_a_player: (world.players())
            .any(|(_, player)| at.distance(player) < kind.radius + 0.3),
        has_a_player_in_plain_view: world.players().any(|(_, at)| is_in_plain_view(at)),
        info,
    }
}

/// How often it turns back, having gone far enough each way to be seen.
fn swings(frames: &[Frame]) -> usize {
    let (mut from, mut course, mut count) = (frames[0].info.position, Vec2::ZERO, 0);
    for Frame { info, .. } in frames {
        let way = info.position - from;
        if way.length() > VISIBLE {
            count += usize::from(way.dot(course) < 0.0);
            (from, course) = (info.position, way);
        }
    }
    count
}

fn fault(world: &World, frames: &[Frame]) -> Option<Fault> {
    let (first, kind) = (
        &frames[0].info,
        &world.config().kinds[frames[0].info.kind.index()],
    );
    let pairs = || frames.iter().zip(&frames[1..]);
    let has_somewhere_to_go = |Frame { info, .. }: &Frame| match (info.state, info.goal) {
        (State::Watch | State::Flee, _) | (_, None) => false,
        // With water between them it may stand at the shore.
        (State::Chase, Some(goal)) => {
            let is_dry = |step| {
                let at = info.position.lerp(goal, step as f32 / 200.0);
                !world.is_wall(at.x as i32, at.y as i32)
            };
            goal.distance(info.position) > kind.reach + 0.1 && (0..=200).all(is_dry)
        }
        (_, Some(goal)) => goal.distance(info.position) > 1.1,
    };
    let is_stuck = frames.iter().all(|frame| {
        has_somewhere_to_go(frame)
            && !frame.is_crowded
            && !(frame.is_against_a_player && frame.info.state == State::Patrol)
            && frame.info.position.distance(first.position) < 0.3
    });
    // Others can push it across the edge of a shadow, and its state must follow what it sees.
    let flips = pairs().filter(|(a, b)| a.info.state != b.info.state && !b.is_crowded);
    let ignores = pairs().any(|(a, b)| a.has_a_player_in_plain_view && !b.info.state.is_alert());
    let faults = [
        (is_stuck, Fault::IsStuck),
        (ignores && kind.leash == 0.0, Fault::IgnoresAPlayer),
        (swings(frames) > 15, Fault::Trembles),
        (flips.count() > 20, Fault::FlipsBetweenStates),
    ];
    (faults.into_iter()).find_map(|(is_seen, fault)| is_seen.then_some(fault))
}

fn first_fault(seed: u64) -> Option<(Fault, String)> {
    let mut world = world(&mut Random::keyed([seed]));
    let ids = world.monsters().ids().to_vec();
    for _ in 0..4 {
        let mut films: Vec<_> = ids.iter().map(|_| Vec::new()).collect();
        for _ in 0..WINDOW {
            world.step();
            for (film, &id) in films.iter_mut().zip(&ids) {
                film.push(frame(&world, world.monster(id).unwrap()));
            }
        }
        if let Some((fault, film)) = films
            .iter()
            .find_map(|film| Some((fault(&world, film)?, film)))
        {
            return Some((fault, describe(&world, seed, film)));
        }
    }
    None
}

fn describe(world: &World, seed: u64, film: &[Frame]) -> String {
    let (info, tick) = (&film[WINDOW - 1].info, world.tick());
    let states: Vec<_> = (film.chunk_by(|a, b| a.info.state == b.info.state).take(8))
        .map(|run| format!("{} {}", run[0].info.state.name(), run.len()))
        .collect();
    format!(
        "seed {seed}, by tick {tick}, at {:.2}: {states:?}",
        info.position
    )
}

/// Some dithering is in the rules: with no `loyalty`, a monster takes the nearest of two targets on
/// every tick, even where its own step decides which that is.
#[test]
fn no_monster_sticks_or_ignores_what_it_plainly_sees_and_hardly_any_dithers() {
    let seeds = std::env::var("HORDEKEEP_SEEDS").map_or(500, |seeds| seeds.parse().unwrap());
    let faults: Vec<_> = (0..seeds).filter_map(first_fault).collect();
    faults.iter().for_each(|fault| println!("{fault:?}"));
    let is_dithering =
        |(fault, _): &_| matches!(fault, Fault::Trembles | Fault::FlipsBetweenStates);
    assert!(faults.iter().all(is_dithering));
    assert!(
        faults.len() as u64 <= seeds / 80,
        "{} of {seeds}",
        faults.len()
    );
}
