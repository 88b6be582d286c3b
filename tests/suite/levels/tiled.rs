use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::{Compression, read};
use hordekeep::{Level, limits};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::json;

use super::{as_saved, assert_noted, assert_reads, assert_refused, load, picture};

/// Tile 2 has the property, and tile 3 a shape.
pub const PROPERTY: &str =
    r#"<tile id="1"><properties><property name="collides" value="true"/></properties></tile>"#;
pub const SHAPE: &str =
    r#"<tile id="2"><objectgroup><object width="4" height="4"/></objectgroup></tile>"#;

pub fn map([width, height]: [u32; 2], body: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<!DOCTYPE map SYSTEM \"map.dtd\">\n<map orientation=\"orthogonal\" \
         width=\"{width}\" height=\"{height}\" tilewidth=\"10\" tileheight=\"10\">\n{body}</map>\n"
    )
}

fn encoded(name: &str, format: &str, data: &str) -> String {
    format!(
        "<layer name=\"{name}\" width=\"4\" height=\"1\"><data {format}>\n{data}\n</data></layer>"
    )
}

pub fn layer(name: &str, cells: &str) -> String {
    encoded(name, "encoding=\"csv\"", cells)
}

pub fn strip(tiles: &str, layers: &[&str]) -> String {
    map(
        [4, 1],
        &format!(
            "<tileset firstgid=\"1\">{tiles}</tileset>{}",
            layers.concat()
        ),
    )
}

pub fn with_objects(objects: &str) -> String {
    map(
        [4, 3],
        &format!("<objectgroup name=\"Collisions\">{objects}</objectgroup>"),
    )
}

fn pack(bytes: &[u8], compression: &str) -> String {
    let mut packed = Vec::new();
    match compression {
        "zlib" => drop(read::ZlibEncoder::new(bytes, Compression::fast()).read_to_end(&mut packed)),
        "gzip" => drop(read::GzEncoder::new(bytes, Compression::fast()).read_to_end(&mut packed)),
        "zstd" => packed = compress_to_vec(bytes, CompressionLevel::Fastest),
        _ => packed = bytes.into(),
    }
    BASE64_STANDARD.encode(packed)
}

#[test]
fn every_encoding_gives_the_same_walls_flipped_or_not() {
    let cells = [1, 2, 0xf000_0002_u32, 0x8000_0001];
    let bytes = cells.map(u32::to_le_bytes).concat();
    let csv = layer("A", &cells.map(|cell| cell.to_string()).join(", "));
    let tags = encoded(
        "A",
        "",
        &cells.map(|cell| format!("<tile gid=\"{cell}\"/>")).concat(),
    );
    for bytes in [csv, tags]
        .iter()
        .flat_map(|layer| as_saved(&strip(PROPERTY, &[layer])))
    {
        assert_reads(bytes, "", ".##.");
    }
    for compression in ["", "zlib", "gzip", "zstd"] {
        let format = format!("encoding=\"base64\" compression=\"{compression}\"");
        let of = |bytes: &[u8]| {
            strip(
                PROPERTY,
                &[&encoded("A", &format, &pack(bytes, compression))],
            )
        };
        assert_reads(of(&bytes), "", ".##.");
        assert_refused(load(of(&bytes[..12]), ""), "4 cells, and its data has 3");
        assert_refused(load(of(&vec![0; 1 << 20]), ""), "it has more");
    }
}

#[test]
fn json_of_any_age_is_read() {
    let new = json!({"firstgid": 1, "tiles": [{"id": 1, "properties": [{"name": "walkable", "value": false}]}]});
    let old =
        json!({"firstgid": 1, "tiles": {"0": {}}, "tileproperties": {"1": {"solid": "true"}}});
    let bytes = [1_u32, 2, 2, 1].map(u32::to_le_bytes).concat();
    for (tileset, data) in [
        (new, json!([1, 2, 2, 1])),
        (old, json!(pack(&bytes, "zlib"))),
    ] {
        let layer = json!({"type": "tilelayer", "width": 4, "height": 1, "data": data,
            "encoding": "base64", "compression": "zlib"});
        let map = json!({"width": 4, "height": 1, "tilewidth": 8, "tileheight": 8, "tilesets": [tileset],
            "layers": [{"type": "imagelayer"}, {"type": "group", "layers": [layer]}]});
        assert_reads(map.to_string(), "", ".##.");
    }
}

#[test]
fn all_that_is_marked_counts_unless_the_walls_are_named() {
    let (ground, walls) = (&*layer("Ground", "2,1,3,1"), &*layer("Walls", "0,0,0,1"));
    let layers = [ground, walls, &layer("CollisionLayer", "0,1,0,0")];
    let text = strip(&[PROPERTY, SHAPE].concat(), &layers);
    for (walls, expected) in [
        ("walls", "...#"),
        ("Walls, collides", "#..#"),
        ("\"Walls\",shapes", "..##"),
        ("2-3", "#.#."),
        ("Ground/1", ".#.#"),
        ("-shapes", "##.#"),
        ("-collides", ".###"),
        ("-Ground", ".#.#"),
    ] {
        assert_reads(&text, walls, expected);
    }
    assert_refused(load(&text, ""), "no floor");
    let unmarked = strip(
        "",
        &[
            ground,
            &layer("Wall tops", "1,0,0,0"),
            &layer("no_collision", "1,0,0,0"),
        ],
    );
    assert_refused(
        load(&unmarked, ""),
        "layers (\"Ground\", \"Wall tops\", \"no_collision\")",
    );
    assert_refused(
        load(&unmarked, "Rock"),
        "no layer, name or property \"Rock\"",
    );
}

/// A layer drawn in text, with `/` between its rows and `.` for no tile.
pub fn drawn(name: &str, rows: &str) -> String {
    let (width, height) = (rows.find('/').unwrap(), rows.split('/').count());
    let cells = rows.replace('/', "").replace('.', "0");
    let cells = Vec::from_iter(cells.chars().map(String::from)).join(",");
    layer(name, &cells).replace(
        r#""4" height="1""#,
        &format!(r#""{width}" height="{height}""#),
    )
}

#[test]
fn empty_cells_are_wall_only_outside_a_drawn_floor() {
    let walls = drawn("Walls", "111111./1....1./1....1./1....1./111111.");
    let [void, open] = ['#', '.']
        .map(|it| "######?/#....#?/#....#?/#....#?/######?".replace('?', &it.to_string()));
    let (whole, rug, corner) = (
        "......./.1111../.1111../.1111../.......",
        "......./......./..11.../......./.......",
        "......./.1...../......./......./.......",
    );
    for (name, rows, walls_flag, expected) in [
        ("Ground", whole, "", &void),
        ("Tile Layer 1", whole, "", &void),
        ("Ground", whole, "-empty", &open),
        ("Floor", rug, "", &open),
        ("Things", corner, "", &open),
        (
            "Shadows",
            "......./.1111../.1...../.1...../.......",
            "",
            &open,
        ),
        (
            "Things",
            rug,
            "+empty",
            &"#######/#######/##..###/#######/#######".into(),
        ),
    ] {
        assert_reads(
            map([7, 5], &(drawn(name, rows) + &walls)),
            walls_flag,
            expected,
        );
    }
}

#[test]
fn groups_name_and_move_their_layers() {
    let group = |name, x| {
        format!(
            "<group name=\"{name}\" offsetx=\"{x}\">{}</group>",
            layer("Rock", "1,0,0,1")
        )
    };
    let text = strip(
        "",
        &[
            &layer("Ground", "1,1,1,1"),
            &group("Up", 10),
            &group("Down", 20),
        ],
    );
    assert_reads(&text, "Rock", ".##.");
    assert_reads(&text, "Up", ".#..");
    assert_reads(&text, "Down/Rock", "..#.");
}

#[test]
fn an_infinite_map_reaches_as_far_as_its_tiles() {
    let chunk = |x, y, cells| {
        format!("<chunk x=\"{x}\" y=\"{y}\" width=\"2\" height=\"2\">{cells}</chunk>")
    };
    let infinite = |chunks: [String; 2]| {
        let layers = [&*layer("A", &chunks.concat()), &layer("Spare", "")];
        strip(PROPERTY, &layers).replace("<map ", "<map infinite=\"1\" ")
    };
    let level = assert_reads(
        infinite([chunk(0, 0, "1,2,0,0"), chunk(-2, -2, "0,0,0,1")]),
        "+empty",
        ".##/#.#",
    );
    assert_noted(&level, "Tiled's -1, -1");
    let far = infinite([chunk(i32::MAX, 0, "1,2,0,0"), chunk(i32::MIN, 0, "1,0,0,0")]);
    assert_refused(load(far, ""), "from 1 to 16384");
}

#[test]
fn shapes_wall_the_tiles_that_they_cover_or_thinly_cross() {
    for (object, expected) in [
        (r#"x="9" y="-30" width="22" height="51">"#, ".##./.##./...."),
        (
            r#"x="10" y="0" width="30" height="10" rotation="90">"#,
            "#.../#.../#...",
        ),
        (r#"x="0" y="18" width="30" height="2">"#, "..../###./...."),
        (
            r#"x="0" y="0" width="40" height="30"><ellipse/>"#,
            ".##./####/.##.",
        ),
        (
            r#"x="0" y="0"><polygon points="0,0 32,0 0,32"/>"#,
            "###./##../#...",
        ),
        (
            r#"x="5" y="5"><polyline points="0,0 20,0 20,20"/>"#,
            "###./..#./..#.",
        ),
        (
            r#"gid="1" x="10" y="20" width="10" height="10">"#,
            "..../.#../....",
        ),
        (r#"x="5" y="5"><point/>"#, "..../..../...."),
        (r#"width="30"><text>Note</text>"#, "..../..../...."),
        (
            r#"width="30" height="30"><text>Note</text></object><object width="9" height="9">"#,
            "#.../..../....",
        ),
    ] {
        assert_reads(
            with_objects(&format!("<object {object}</object>")),
            "",
            expected,
        );
    }
}

#[test]
fn tilesets_and_templates_may_stand_in_other_files() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    };
    let tilesets =
        r#"<tileset firstgid="1" source="unused.tsx"/><tileset firstgid="11" source="keep.tsx"/>"#;
    let path = save(
        "KEEP.TMX",
        &map([4, 1], &[tilesets, &layer("A", "11,12,11,11")].concat()),
    );
    assert_refused(Level::load(&path), "keep.tsx: cannot read");
    save("keep.tsx", &format!("<tileset>{PROPERTY}</tileset>"));
    assert_eq!(picture(&Level::load(&path).unwrap()), ".#..");

    save(
        "slab.tx",
        r#"<template><object width="20" height="10"/></template>"#,
    );
    let objects = r#"<object template="slab.tx"/><object template="slab.tx" y="20" width="30"/>"#;
    let path = save("slabs.tmx", &with_objects(objects));
    assert_eq!(picture(&Level::load(path).unwrap()), "##../..../###.");
}

#[test]
fn what_is_unsupported_or_past_a_limit_is_refused_by_name() {
    let good = strip("", &[&layer("Walls", "1,0,0,0")]);
    let deep = "<group a='/>'><!-- </group> -->".repeat(100_000);
    let deep_json = "{\"layers\":[".repeat(200) + &"]}".repeat(200);
    let attributes: String = (0..=64).map(|n| format!(" a{n}=''")).collect();
    let slab = r#"<object width="99999" height="99999"/>"#.repeat(101);
    for (text, cause) in [
        (good.replace("orthogonal", "staggered"), "\"staggered\""),
        (good.replace("orthogonal", "hexagonal"), "\"hexagonal\""),
        (
            good.replace("csv", "morse"),
            "layer \"Walls\": unknown encoding",
        ),
        (good.replace("1,0", "1;0"), "\"1;0\" is not a tile"),
        (
            good.replace("tilewidth=\"10", "tilewidth=\"ten"),
            "line 3: <map> has tilewidth=\"ten\"",
        ),
        (good.replace("tilewidth=\"10", "tilewidth=\"NaN"), "above 0"),
        (
            good.replace("\"1\"><data", "\"4000000000\"><data"),
            "unpacks to",
        ),
        (good.replace("</map>", ""), "bad XML"),
        (
            with_objects(r#"<object x="inf" width="1"/>"#),
            "no usable place",
        ),
        (
            with_objects(&slab)
                .replace("\"4\"", "\"1000\"")
                .replace("\"3\"", "\"1000\""),
            "shapes cover more",
        ),
        (map([4, 1], &deep), "127 levels deep"),
        (deep_json, "127 levels deep"),
        (format!("<map{attributes}/>"), "64 attributes"),
        ("<!DOCTYPE map [<!ENTITY a 'b'>]><map/>".into(), "entities"),
        ("<tileset/>".into(), "found <tileset>"),
        (r#"{"layers": [{"type": "tiles"}]}"#.into(), "`tilelayer`"),
        ("{\"name\": 1}".into(), "neither Tiled's"),
    ] {
        assert_refused(load(text, ""), cause);
    }
}

#[test]
fn the_deepest_nesting_allowed_is_read() {
    let groups = limits::NESTING - 3;
    let nested = "<group>".repeat(groups) + &layer("Walls", "1,0,0,0") + &"</group>".repeat(groups);
    assert_reads(map([4, 1], &nested), "", "#...");
}
