//! A world that is restored in place is the one that a fresh load gives.

use hordekeep::{Config, Engine, Level, Tile, World};

use crate::engines::{assert_same, fast, reference};

/// Walkers on a field of pillars, whose width is not a whole number of bytes.
fn field(width: usize) -> World {
    let level = Level::from_fn(width, 40, |x, y| x % 6 == 3 && y % 5 == 2).unwrap();
    let mut world = World::with_execution(level, Config::default(), fast(1, true)).unwrap();
    let skeleton = world.kind_id("skeleton").unwrap();
    for y in 0..40 {
        world.spawn(skeleton, [1.5, y as f32 + 0.5], 0.0).unwrap();
    }
    (0..30).for_each(|_| world.step());
    world
}

fn assert_restores(mut world: World, saved: &World, context: &str) {
    let mut expected = saved.clone();
    world.restore(&saved.to_snapshot()).unwrap();
    assert!(world.to_snapshot() == saved.to_snapshot(), "{context}");
    assert_eq!(world.floor_tiles(), saved.floor_tiles(), "{context}");
    assert_eq!(
        world.graph_node_count(),
        saved.graph_node_count(),
        "{context}"
    );
    let across = |world: &World| world.routes([([1.5, 1.5], [40.5, 1.5])]).unwrap();
    assert_eq!(across(&world), across(saved), "{context}");
    for _ in 0..300 {
        world.step();
        expected.step();
    }
    assert_same(&world, &expected, context);
}

#[test]
fn a_world_is_restored_across_doors_water_and_levels() {
    let plain = field(45);
    for (tiles, tile) in [
        (0, Tile::Wall),
        (12, Tile::Wall),
        (12, Tile::Water),
        (40, Tile::Wall),
    ] {
        let mut changed = plain.clone();
        changed.set_wall(3, 2, false).unwrap();
        (0..tiles).for_each(|y| changed.set_tile(20, y, tile).unwrap());
        (0..30).for_each(|_| changed.step());
        assert_restores(
            changed.clone(),
            &plain,
            &format!("from {tiles} of {tile:?}"),
        );
        assert_restores(plain.clone(), &changed, &format!("to {tiles} of {tile:?}"));
    }
    assert_restores(field(64), &plain, "from a wider map");
    let dungeon = World::new(Level::dungeon(1, 600).unwrap(), Config::default()).unwrap();
    assert_restores(dungeon, &plain, "from a dungeon");
}

#[test]
fn a_restored_world_keeps_its_execution_and_a_refused_snapshot_changes_nothing() {
    let mut world = field(45);
    let saved = world.to_snapshot();
    world.set_execution(reference()).unwrap();
    world.record_spans(true);
    world.step();
    let hash = world.hash();
    assert!(world.restore(&saved[..saved.len() - 1]).is_err());
    assert_eq!(world.hash(), hash);
    world.restore(&saved).unwrap();
    assert_eq!(
        (world.tick(), world.execution().engine),
        (30, Engine::Reference)
    );
    world.step();
    assert!(world.hash() == hash && !world.spans().is_empty());
}

#[test]
fn bytes_after_the_last_section_or_missing_from_it_are_refused() {
    const HEADER: usize = 26;
    let saved = field(45).to_snapshot();
    for length in [saved.len() + 1, saved.len() - 1] {
        let mut bytes = saved.clone();
        bytes.resize(length, 0);
        let checksum = crc32fast::hash(&bytes[HEADER..]);
        bytes[14..22].copy_from_slice(&((length - HEADER) as u64).to_le_bytes());
        bytes[22..HEADER].copy_from_slice(&checksum.to_le_bytes());
        let error = World::from_snapshot(&bytes, fast(1, true))
            .unwrap_err()
            .to_string();
        assert!(
            error.contains("damaged") && error.contains("cut short"),
            "{error}"
        );
    }
}
