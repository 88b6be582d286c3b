//! Terrains of a level's own, in every format.

use hordekeep::{Level, LoadOptions, Result, Tile};
use serde_json::json;

use super::{assert_noted, assert_refused};

/// Loads with these parts as mud, road, gate, pit and hedge. An empty one is not named.
fn load(content: impl AsRef<[u8]>, parts: &[&str]) -> Result<Level> {
    let terrains = [
        ("mud", Tile::Floor),
        ("road", Tile::Floor),
        ("gate", Tile::Wall),
        ("pit", Tile::Water),
        ("hedge", Tile::Cover),
    ];
    let mut options = LoadOptions::default();
    for ((name, like), parts) in terrains
        .into_iter()
        .zip(parts)
        .filter(|it| !it.1.is_empty())
    {
        options.add_terrain(name, like, parts)?;
    }
    Level::from_bytes_with(content.as_ref(), &options)
}

/// The terrains of the first row.
fn names(level: &Level) -> String {
    Vec::from_iter((0..level.width()).map(|x| level.terrain(x as i32, 0))).join(" ")
}

/// A row of tiles in each layer, from the bottom up. Tile 2 is solid.
fn tiled(layers: &[(&str, &str)]) -> String {
    let width = layers[0].1.split(',').count();
    let layer = |(name, row): &(&str, &str)| {
        let size = format!(r#"width="{width}" height="1""#);
        format!(r#"<layer name="{name}" {size}><data encoding="csv">{row}</data></layer>"#)
    };
    let tileset = r#"<tileset firstgid="1" tilewidth="10" tileheight="10"><tile id="1"><properties>
        <property name="collides" type="bool" value="true"/></properties></tile></tileset>"#;
    let layers: String = layers.iter().map(layer).collect();
    super::tiled::map([width as _, 1], &format!("{tileset}{layers}"))
}

/// IntGrid layers of one row, from the top down.
fn ldtk(layers: &[(&str, &[u32])]) -> String {
    let values = ["wall", "bog", "cobbles", "portcullis"];
    let values = Vec::from_iter(
        (1..)
            .zip(values)
            .map(|it| json!({"value": it.0, "identifier": it.1})),
    );
    let definitions =
        (layers.iter()).map(|it| json!({"identifier": it.0, "intGridValues": values}));
    let instances = layers.iter().map(|(name, row)| {
        json!({"__identifier": name, "__type": "IntGrid", "__cWid": row.len(), "__cHei": 1,
            "__gridSize": 8, "intGridCsv": row})
    });
    let level = json!({"identifier": "Fort", "layerInstances": Vec::from_iter(instances)});
    json!({"defs": {"layers": Vec::from_iter(definitions)}, "levels": [level]}).to_string()
}

#[test]
fn every_format_names_terrains() {
    let colours = [[0; 3], [255; 3], [90, 60, 30], [200; 3], [250, 250, 0]];
    let png = super::png::encode(
        5,
        png::ColorType::Rgb,
        png::BitDepth::Eight,
        colours.as_flattened(),
    );
    let layers = [
        ("Ground", "1,1,1,1,1"),
        ("Walls", "1,0,0,0,1"),
        ("Bog", "0,0,1,0,0"),
        ("Roads", "0,0,0,1,0"),
        ("Gates", "0,0,0,0,1"),
    ];
    let cases: [(Vec<u8>, _); 9] = [
        ("#.m=+".into(), ["m", "=", "+"]),
        ("10234".into(), ["2", "3", "4"]),
        ("1,0,2,3,7".into(), ["2", "3", "5-9"]),
        ("#;.;bog;lane;door".into(), ["bog", "lane", "door"]),
        (
            "type octile\nheight 1\nwidth 5\nmap\n@.SGT".into(),
            ["S", "G", "T"],
        ),
        (png, ["5a3c1e", "c8c8c8", "#fafa00"]),
        (
            "P2 5 1 255 0 255 16 32 240\n".into(),
            ["101010", "202020", "f0f0f0"],
        ),
        (tiled(&layers).into(), ["Bog", "Roads", "Gates"]),
        (
            ldtk(&[("Terrain", &[1, 0, 2, 3, 4])]).into(),
            ["bog", "Terrain/3", "portcullis"],
        ),
    ];
    for (content, parts) in cases {
        let level = load(content, &parts).unwrap_or_else(|error| panic!("{parts:?}: {error}"));
        assert_eq!(names(&level), "wall floor mud road gate", "{parts:?}");
        let facts = (level.tile(4, 0), level.floor_tiles(), level.markers().len());
        assert_eq!(facts, (Tile::Wall, 3, 0), "{parts:?}");
    }
}

#[test]
fn a_tile_stops_all_that_any_of_its_terrains_does() {
    let level = tiled(&[
        ("Bog", "1,1,1,1,1,1,1,1,2"),
        ("Holes", "0,0,0,1,1,1,0,0,0"),
        ("Leaves", "0,0,0,0,0,1,1,0,0"),
        ("Gates", "0,0,0,0,0,0,0,1,0"),
        ("Walls", "0,1,0,0,1,0,0,1,0"),
        ("Collisions", "0,0,1,1,0,0,0,0,0"),
    ]);
    let level = load(level, &["Bog", "", "Gates", "Holes", "Leaves"]).unwrap();
    assert_eq!(names(&level), "mud wall wall pit wall wall hedge gate wall");
}

#[test]
fn of_two_terrains_that_are_alike_the_upper_layer_shows() {
    let (walls, under, over) = (("Walls", "1,0,0,0"), ("A", "0,1,1,0"), ("B", "0,0,1,1"));
    let top_first = [
        ("B", &[0, 0, 3, 3][..]),
        ("A", &[0, 2, 2, 0]),
        ("Walls", &[1, 0, 0, 0]),
    ];
    for level in [tiled(&[walls, under, over]), ldtk(&top_first)] {
        assert_eq!(
            names(&load(&level, &["A", "B"]).unwrap()),
            "wall mud road road"
        );
        assert_eq!(
            names(&load(&level, &["B", "A"]).unwrap()),
            "wall road mud mud"
        );
    }
}

#[test]
fn naming_a_floor_does_not_change_the_walls() {
    let outside = tiled(&[("Floor", "0,0,1,1,0"), ("Walls", "0,1,0,0,1")]);
    assert_eq!(
        names(&load(&outside, &[]).unwrap()),
        "wall wall floor floor wall"
    );
    assert_eq!(
        names(&load(&outside, &["Floor"]).unwrap()),
        "wall wall mud mud wall"
    );
    let unmarked = tiled(&[("Bog", "1,0"), ("Things", "0,1")]);
    assert_refused(
        load(unmarked, &["Bog"]),
        "cannot tell which tiles are walls",
    );
}

#[test]
fn a_terrain_that_is_nowhere_is_noted() {
    let level = load("#.m=", &["M", "="]).unwrap();
    assert_noted(&level, "no tile is \"mud\": the level has no \"M\"");
    assert!(!level.notes().concat().contains("road"));
}

#[test]
fn unclear_parts_are_refused() {
    assert_refused(
        load("#.m", &["mm"]),
        "--terrain mud=PARTS: in this format it names single",
    );
    assert_refused(
        load("#.m", &["m", "r,m"]),
        "road=PARTS: \"m\" is also named as mud",
    );
    let level = tiled(&[("Walls", "1,0")]);
    assert_refused(
        load(level, &["Bgo"]),
        "\"Bgo\": --terrain mud=PARTS can name layers (\"Walls\")",
    );

    let mut options = LoadOptions::default();
    (0..16).for_each(|it| {
        options
            .add_terrain(&format!("t{it}"), Tile::Floor, "x")
            .unwrap()
    });
    let before = options.clone();
    for (name, cause) in [("t3", "twice"), ("floor", "floor is"), ("more", "too many")] {
        assert_refused(options.add_terrain(name, Tile::Floor, "y"), cause);
    }
    assert_eq!(options, before);
}
