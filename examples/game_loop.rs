//! A small game round the engine: the player walks from room to room, monsters hurt it, and it
//! hits back. Run it with `cargo run --release --example game_loop`.

use std::collections::HashMap;
use std::time::Duration;

use glam::Vec2;
use hordekeep::{Config, EventKind, Level, MonsterId, Result, World};

/// A game would measure this; the engine's ticks are 1/60 s whatever it is.
const FRAME: Duration = Duration::from_micros(6_944);
const PLAYER_SPEED: f32 = 4.5;

fn main() -> Result<()> {
    let level = Level::dungeon(7, 3_000)?;
    let floor = floor_of(&level);
    let mut world = World::new(level, Config::default())?;
    let mut health = populate(&mut world, &floor)?;

    let (mut at, destination) = (floor[0], floor[floor.len() - 1]);
    let player = world.add_player(at)?;
    let route = world.routes([(at, destination)])?.remove(0);
    let mut wounds = 0;
    for turn in route.expect("a dungeon's floor is connected") {
        while at != turn {
            at = at.move_towards(turn, PLAYER_SPEED * FRAME.as_secs_f32());
            world.move_player(player, at)?;
            let frame = world.advance(FRAME);
            wounds += fight(&mut world, &mut health)?;
            draw(world.monsters().interpolated(frame.fraction));
        }
    }
    println!(
        "After {} ticks: {wounds} wounds taken, {} monsters left.",
        world.tick(),
        world.monster_count()
    );
    println!("The last tick took {:?}.", world.profile().total());
    Ok(())
}

fn floor_of(level: &Level) -> Vec<Vec2> {
    let tiles =
        (0..level.height() as i32).flat_map(|y| (0..level.width() as i32).map(move |x| (x, y)));
    tiles
        .filter(|&(x, y)| !level.is_wall(x, y))
        .map(|(x, y)| Vec2::new(x as f32, y as f32) + 0.5)
        .collect()
}

/// Hit points are the game's own, kept by handle.
fn populate(world: &mut World, floor: &[Vec2]) -> Result<HashMap<MonsterId, u32>> {
    let kinds = ["skeleton", "skeleton", "archer", "imp"]
        .map(|name| world.kind_id(name).expect("built in"));
    let places = floor.iter().step_by(30).zip(kinds.into_iter().cycle());
    places
        .map(|(&at, kind)| Ok((world.spawn(kind, at, 0.0)?, 2)))
        .collect()
}

/// The player takes each blow, and answers it with one that stuns or kills.
fn fight(world: &mut World, health: &mut HashMap<MonsterId, u32>) -> Result<usize> {
    let blows = world
        .events()
        .iter()
        .filter(|event| matches!(event.kind, EventKind::Attack | EventKind::Fire));
    let attackers: Vec<_> = blows
        .filter(|event| matches!(event.target, Some(hordekeep::Target::Player(_))))
        .map(|event| event.monster)
        .collect();
    for &monster in &attackers {
        match health.remove(&monster) {
            Some(1) => world.despawn(monster)?,
            Some(points) => {
                health.insert(monster, points - 1);
                world.stun(monster, 0.5)?;
            }
            None => {}
        }
    }
    Ok(attackers.len())
}

/// A renderer would put a sprite at each.
fn draw(places: impl Iterator<Item = Vec2>) {
    std::hint::black_box(places.sum::<Vec2>());
}
