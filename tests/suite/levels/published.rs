//! Levels made by others, which are not in the repository.

use std::path::PathBuf;

use hordekeep::Level;
use hordekeep::internals::read_scen;

use super::{assert_refused, options};

#[test]
#[ignore = "needs others' levels in $HORDEKEEP_MAPS"]
fn published_levels_have_their_known_floor() {
    let maps = PathBuf::from(std::env::var("HORDEKEEP_MAPS").unwrap());
    let load = |file: &str, walls, level| Level::load_with(maps.join(file), &options(walls, level));
    for (file, level, floor) in [
        ("tiled/ourcade/dungeon-01.tmx", "", 421),
        ("tiled/ourcade/dungeon-01.json", "", 645),
        ("ldtk/Typical_TopDown_example.ldtk", "", 312),
        ("ldtk/Typical_TopDown_example.ldtk", "1", 166),
        ("ldtk/Typical_TopDown_example.ldtk", "World_Level_2", 183),
        ("ldtk/AutoLayers_5_Advanced.ldtk", "", 37 * 38 - 573),
        ("ldtk/SeparateLevelFiles.ldtk", "", 207),
    ] {
        assert_eq!(
            load(file, "", level).unwrap().floor_tiles(),
            floor,
            "{file}"
        );
    }
    let infinite = load("tiled/bevy_ecs_tiled/maps/orthogonal/infinite.tmx", "", "").unwrap();
    assert!(infinite.notes()[0].starts_with("walls: layer \"Collisions\""));
    for name in ["base64_zlib_infinite", "base64_zstandard", "flipped"] {
        let file = format!("tiled/rs-tiled/tiled_{name}.tmx");
        assert_refused(load(&file, "", ""), "--walls can name layers (\"");
    }
    for name in [
        "16room_000",
        "arena",
        "brc202d",
        "den312d",
        "den520d",
        "maze512-8-0",
    ] {
        let level = load(&format!("movingai/{name}.map"), "", "").unwrap();
        for query in read_scen(maps.join(format!("movingai/{name}.map.scen"))).unwrap() {
            assert_eq!(
                (query.map_width, query.map_height),
                (level.width(), level.height())
            );
            assert!(
                [query.start, query.goal]
                    .iter()
                    .all(|&[x, y]| !level.is_wall(x, y))
            );
        }
    }
}
