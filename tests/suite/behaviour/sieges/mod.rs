//! Swarms against monsters, buildings and walls, over slow ground and through jams.

mod goals;
mod ground;
mod jams;

use glam::{IVec2, Vec2};
use hordekeep::{Config, EventKind, Kind, Level, MonsterId, Target, Terrain, Tile, World};

use crate::engines::{assert_same, fast, reference};

const SECOND: u32 = 60;

fn breaking(terrain: &str, tiles: f32) -> impl FnOnce(&mut Kind) {
    move |kind| _ = kind.breaks.insert(terrain.into(), tiles)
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
