//! Where Tiled draws a tile or an object: flipped, turned, scaled, aligned and projected.

use hordekeep::Level;
use serde_json::json;

use super::tiled::{map, with_objects};
use super::{assert_noted, assert_reads, assert_refused, markers, options, picture};

const ACROSS: u32 = 1 << 31;
const DOWN: u32 = 1 << 30;
const SWAP: u32 = 1 << 29;

/// Tile 1 is 2 x 3 cells, and its shape is the left of its bottom row.
const TREE: &str = r#"tilewidth="20" tileheight="30"><tile id="0"><objectgroup>
    <object y="20" width="10" height="10"/></objectgroup></tile>"#;

fn with_tileset(tileset: &str, layers: &str) -> String {
    map(
        [4, 4],
        &format!(r#"<tileset firstgid="1" {tileset}</tileset>{layers}"#),
    )
}

/// A layer with one tile, in the first column of the last row.
fn one_tile(name: &str, tile: u32) -> String {
    let cells = format!("{}{tile},0,0,0", "0,".repeat(12));
    format!(
        r#"<layer name="{name}" width="4" height="4"><data encoding="csv">{cells}</data></layer>"#
    )
}

#[test]
fn a_large_tile_s_shape_is_flipped_with_it() {
    for (flips, expected) in [
        (0, "..../..../..../#..."),
        (ACROSS, "..../..../..../.#.."),
        (DOWN, "..../#.../..../...."),
        (ACROSS | DOWN, "..../.#../..../...."),
        (SWAP, "..../..../..#./...."),
        (SWAP | ACROSS, "..../..../#.../...."),
        (SWAP | DOWN, "..../..../..../..#."),
    ] {
        assert_reads(
            with_tileset(TREE, &one_tile("Trees", 1 | flips)),
            "",
            expected,
        );
        let object = format!(
            r#"<objectgroup><object gid="{}" y="40"/></objectgroup>"#,
            1 | flips
        );
        assert_reads(with_tileset(TREE, &object), "", expected);
    }
}

#[test]
fn a_tile_on_a_layer_covers_what_its_picture_does() {
    for (tileset, expected) in [
        (r#"tilewidth="30" tileheight="20">"#, "..../..../###./###."),
        (r#"tilewidth="15" tileheight="15">"#, "..../..../..../#..."),
        (
            r#"tilewidth="30" tileheight="30" tilerendersize="grid">"#,
            "..../..../..../#...",
        ),
        (
            r#"tilewidth="10" tileheight="10"><tileoffset x="21" y="-9"/>"#,
            "..../..../..#./....",
        ),
        (
            r#"tilewidth="10" tileheight="10"><tileoffset x="5" y="5"/>"#,
            "..../..../..../#...",
        ),
        (
            r#"><tile id="0"><image width="20" height="20"/></tile>"#,
            "..../..../##../##..",
        ),
        (
            r#"><tile id="0" width="20" height="10"><image width="90" height="90"/></tile>"#,
            "..../..../..../##..",
        ),
    ] {
        assert_reads(with_tileset(tileset, &one_tile("Walls", 1)), "", expected);
    }
}

#[test]
fn a_large_floor_tile_leaves_no_void_under_it() {
    let wall = r#"<objectgroup name="Collisions"><object x="10" y="30" width="9" height="9"/></objectgroup>"#;
    let text = with_tileset(
        r#"tilewidth="30" tileheight="30">"#,
        &(one_tile("Ground", 1) + wall),
    );
    assert_reads(text, "", "####/...#/...#/.#.#");
}

#[test]
fn a_tile_object_is_scaled_and_turned_about_its_anchor() {
    let aligned = |alignment| format!(r#"objectalignment="{alignment}" {TREE}"#);
    let offset = format!(r#"{TREE}<tileoffset x="10" y="-10"/>"#);
    let fitted = format!(r#"fillmode="preserve-aspect-fit" {TREE}"#);
    for (tileset, object, expected) in [
        (
            TREE,
            r#"y="40" width="40" height="60""#,
            "..../..../##../##..",
        ),
        (
            TREE,
            r#"x="10" y="10" rotation="90""#,
            "..../.#../..../....",
        ),
        (
            &aligned("topleft"),
            r#"x="30" rotation="90""#,
            "#.../..../..../....",
        ),
        (&aligned("right"), r#"x="40" y="15""#, "..../..../..#./...."),
        (
            &aligned("bottom"),
            r#"x="20" y="10" rotation="180""#,
            "..../..#./..../....",
        ),
        (
            &offset,
            r#"y="40" width="40" height="30""#,
            "..../..../..##/....",
        ),
        (
            &fitted,
            r#"y="40" width="40" height="30""#,
            "..../..../..../.#..",
        ),
    ] {
        let layer = format!(r#"<objectgroup><object gid="1" {object}/></objectgroup>"#);
        assert_reads(with_tileset(tileset, &layer), "", expected);
    }
}

#[test]
fn a_thin_shape_is_one_tile_thick_however_it_lies() {
    for (object, expected) in [
        (r#"x="0" y="7" width="32" height="6">"#, "..../###./...."),
        (r#"x="17" y="0" width="4" height="22">"#, ".#../.#../...."),
        (
            r#"x="22" y="0" width="22" height="4" rotation="90">"#,
            "..#./..#./....",
        ),
        (r#"x="8" y="8" width="6" height="3">"#, ".#../..../...."),
        (r#"x="0" y="10" width="32">"#, "..../###./...."),
        (
            r#"x="1" y="3" width="38" height="1" rotation="45">"#,
            "#.../.#../..#.",
        ),
        (
            r#"x="0" y="7" width="32" height="6"><capsule/>"#,
            "..../###./....",
        ),
        (
            r#"x="0" y="8" width="32" height="6"><ellipse/>"#,
            "..../###./....",
        ),
        (
            r#"x="0" y="8"><polygon points="0,0 32,0 32,6 0,6"/>"#,
            "..../###./....",
        ),
        (r#"x="0" y="-20" width="40" height="22">"#, "..../..../...."),
    ] {
        assert_reads(
            with_objects(&format!("<object {object}</object>")),
            "",
            expected,
        );
    }
}

#[test]
fn a_thin_fence_at_any_angle_parts_the_floor() {
    for degrees in (0..180).step_by(7) {
        let (sine, cosine) = f64::from(degrees).to_radians().sin_cos();
        let (x, y) = (61.0 - 200.0 * cosine, 58.0 - 200.0 * sine);
        for shape in [
            r#"width="400" height="2">"#,
            r#"><polygon points="0,0 400,0 400,300 399,300 399,1 0,1"/>"#,
        ] {
            let fence = format!(r#"<object x="{x}" y="{y}" rotation="{degrees}" {shape}</object>"#);
            let text = map(
                [12, 12],
                &format!(r#"<objectgroup name="Walls">{fence}</objectgroup>"#),
            );
            let areas = Level::from_bytes(text.as_bytes()).unwrap().area_sizes();
            assert!(areas.len() == 2 && areas[1] > 40, "{degrees}: {areas:?}");
        }
    }
}

#[test]
fn an_offset_is_rounded_so_that_no_wall_leaves_the_map() {
    for (offset, expected) in [
        (5, "#..."),
        (-5, "#..."),
        (-8, "#..."),
        (8, ".#.."),
        (15, ".#.."),
    ] {
        let walls =
            one_tile("Walls", 1).replace("<layer", &format!(r#"<layer offsetx="{offset}""#));
        assert_reads(
            with_tileset(">", &walls),
            "",
            &format!("..../..../..../{expected}"),
        );
    }
}

#[test]
fn an_isometric_map_is_read_as_its_square_grid() {
    let isometric = |layers: &str| {
        let text = with_tileset(r#"tilewidth="40" tileheight="60">"#, layers);
        text.replace("orthogonal", "isometric")
            .replace(r#"tilewidth="10""#, r#"tilewidth="20""#)
    };
    let objects = |attributes, object| {
        format!(r#"<objectgroup name="Collisions" {attributes}>{object}</objectgroup>"#)
    };
    let raised = one_tile("Walls", 1).replace("<layer", r#"<layer offsety="-20""#);
    let level = assert_reads(isometric(&raised), "", "..../..../..../#...");
    assert_noted(&level, "isometric");
    for (attributes, object, expected) in [
        (
            "",
            r#"<object gid="1" x="30" y="20"/>"#,
            ".##./.##./..../....",
        ),
        (
            r#"offsetx="10" offsety="5""#,
            r#"<object width="10" height="20"/>"#,
            ".#../.#../..../....",
        ),
        (
            "",
            r#"<object x="20" y="20" width="20" height="10" rotation="180"/>"#,
            "..../##../..../....",
        ),
    ] {
        assert_reads(isometric(&objects(attributes, object)), "", expected);
    }
}

#[test]
fn a_template_brings_its_tile_its_labels_and_its_own_tileset() {
    let tileset = json!({"tilewidth": 20, "tileheight": 20, "objectalignment": "topleft",
        "tiles": [{"id": 2, "type": "crate", "properties": [{"name": "solid", "value": true}]}]});
    let template = json!({"tileset": {"firstgid": 1, "source": "../art/props.tsj"},
        "object": {"gid": 3, "name": "box"}});
    let objects = r#"<objectgroup name="Props"><object template="../parts/box.tj"/>
        <object template="../parts/box.tj" x="30" y="30" width="10" height="10" name="lid"/>
        <object template="../parts/box.tj" x="20"><properties><property name="solid" value="false"/></properties></object>
        </objectgroup>"#;
    let read = |path: &str| match path {
        "maps/keep.tmx" => Some(map([4, 4], objects).into()),
        "parts/box.tj" => Some(template.to_string().into()),
        "art/props.tsj" => Some(tileset.to_string().into()),
        _ => None,
    };
    let level = Level::from_pack("maps/keep.tmx", &options("", ""), read).unwrap();
    assert_eq!(picture(&level), "##../##../..../...#");
    assert_eq!(
        markers(&level),
        ["box/crate 1 1", "lid/crate 3.5 3.5", "box/crate 3 1"]
    );
}

#[test]
fn a_tile_s_shape_may_come_from_a_template() {
    let tileset = r#"<tileset tilewidth="20" tileheight="20"><tile id="0"><objectgroup>
        <object template="parts/foot.tx" y="10"/></objectgroup></tile></tileset>"#;
    let level = with_tileset(r#"source="art/trees.tsx">"#, &one_tile("Trees", 1));
    let load = |template: Option<&str>| {
        Level::from_pack("keep.tmx", &options("", ""), |path| match path {
            "keep.tmx" => Some(level.clone().into()),
            "art/trees.tsx" => Some(tileset.into()),
            "art/parts/foot.tx" => template.map(Vec::from),
            _ => None,
        })
    };
    let foot = r#"<template><object width="20" height="10"/></template>"#;
    assert_eq!(picture(&load(Some(foot)).unwrap()), "..../..../..../##..");
    assert_refused(load(None), "art/parts/foot.tx: cannot read");
}

#[test]
fn a_missing_link_is_an_error_only_where_the_walls_depend_on_it() {
    let lost = r#"<object template="lost.tx"/>"#;
    assert_refused(
        Level::from_bytes(with_objects(lost).as_bytes()),
        "\"lost.tx\" is another file",
    );
    let props = format!("<objectgroup>{lost}</objectgroup>{}", one_tile("Walls", 1));
    let text = with_tileset(">", &props);
    assert_refused(
        Level::from_bytes(text.as_bytes()),
        "to do without this file: --walls",
    );
    let level = assert_reads(text, "Walls", "..../..../..../#...");
    assert!(level.warnings()[0].contains("lost.tx"));
    let outside = with_tileset(r#"source="lost.tsx">"#, &one_tile("Walls", 1));
    assert!(
        assert_reads(outside, "Walls", "..../..../..../#...").warnings()[0].contains("lost.tsx")
    );
}

#[test]
fn json_places_tiles_as_xml_does() {
    let tileset = json!({"firstgid": 1, "tilewidth": 10, "tileheight": 10, "objectalignment": "center",
        "tileoffset": {"x": 10, "y": 0}, "tiles": [{"id": 0, "imagewidth": 20, "imageheight": 10}]});
    let objects = json!([{"gid": 1, "x": 10, "y": 5, "width": 0, "height": 0},
        {"x": 0, "y": 10, "width": 100, "height": 40, "capsule": true}]);
    let map = json!({"width": 4, "height": 3, "tilewidth": 10, "tileheight": 10, "tilesets": [tileset],
        "layers": [{"type": "objectgroup", "name": "Solid", "objects": objects}]});
    assert_reads(map.to_string(), "", ".##./.###/####");
}
