//! What in a Tiled map is taken for wall, water, cover or a marker, and what is said of the rest.

use super::tiled::{PROPERTY, SHAPE, layer, strip};
use super::{assert_noted, assert_reads, assert_reads_with, assert_refused, load_with, markers};

fn properties(name: &str, value: &str) -> String {
    format!(r#"<properties><property name="{name}" value="{value}"/></properties>"#)
}

/// A layer with more attributes, and properties.
fn marked(layer: String, attributes: &str, inside: &str) -> String {
    layer.replace("><data", &format!(" {attributes}>{inside}<data"))
}

/// An object over the cell `x`.
fn object(x: u32, attributes: &str, inside: &str) -> String {
    let y = if attributes.contains("gid") { 10 } else { 0 };
    format!(r#"<object x="{x}0" y="{y}" width="10" height="10" {attributes}>{inside}</object>"#)
}

fn objects(name: &str, objects: &[String]) -> String {
    format!(
        r#"<objectgroup name="{name}">{}</objectgroup>"#,
        objects.concat()
    )
}

#[test]
fn what_is_marked_one_by_one_adds_to_a_layer_of_walls() {
    let (ground, walls) = (layer("Ground", "1,1,1,1"), layer("Walls", "1,0,0,0"));
    let rocks = || layer("Rocks", "0,0,1,0");
    for more in [
        marked(rocks(), "", &properties("walkable", "false")),
        marked(rocks(), r#"class="Collision""#, ""),
        objects("Props", &[object(2, "", &properties("isSolid", "true"))]),
        objects("Props", &[object(2, r#"type="Collider""#, "")]),
        objects(
            "Props",
            &[
                object(2, r#"gid="2""#, ""),
                object(3, r#"gid="2""#, &properties("collides", "false")),
            ],
        ),
        objects("Props", &[object(2, r#"gid="3""#, "")]),
    ] {
        assert_reads(
            strip(&[PROPERTY, SHAPE].concat(), &[&ground, &walls, &more]),
            "",
            "#.#.",
        );
    }
}

#[test]
fn an_object_may_opt_out_of_its_layer_and_its_tile_may_not() {
    let denial = r#"<properties><property name="collides" value="false"/></properties>"#;
    let objects = format!(
        r#"<objectgroup name="Chests"><object gid="1" y="10"/>
        <object gid="1" x="10" y="10">{denial}</object></objectgroup>"#
    );
    let text = strip(&format!(r#"<tile id="0">{denial}</tile>"#), &[&objects]);
    assert_reads(text, "Chests", "#...");
}

#[test]
fn a_layer_may_opt_out_of_its_group() {
    let open = marked(
        layer("Door", "0,1,0,0"),
        "",
        &properties("collides", "false"),
    );
    let group = format!(
        r#"<group name="Collisions">{}{open}</group>"#,
        layer("Rock", "1,0,0,0")
    );
    assert_reads(
        strip("", &[&layer("Ground", "1,1,1,1"), &group]),
        "",
        "#...",
    );
}

#[test]
fn what_looked_like_walls_is_named_and_can_be_chosen() {
    let one_way = format!(r#"<tile id="3">{}</tile>"#, properties("collision", "top"));
    let tiles = [PROPERTY, SHAPE, &one_way, r#"<tile id="4" type="Wall"/>"#].concat();
    let fragile = objects(
        "Props",
        &[object(
            2,
            r#"name="vase""#,
            &properties("breakOnCollision", "true"),
        )],
    );
    for (more, note, walls) in [
        (layer("Walls", "0,0,1,0"), "layer \"Walls\"", "Walls"),
        (
            layer("Art", "0,0,3,0"),
            "tiles with collision shapes (by the name \"shapes\")",
            "shapes",
        ),
        (
            layer("Art", "0,0,4,0"),
            "tiles with the property \"collision=top\"",
            "collision=top",
        ),
        (
            layer("Art", "0,0,5,0"),
            "tiles with the class \"Wall\"",
            "wall",
        ),
        (
            fragile,
            "objects with the property \"breakOnCollision\"",
            "vase",
        ),
    ] {
        let text = strip(&tiles, &[&layer("Ground", "2,1,1,1"), &more]);
        assert_noted(
            &assert_reads(&text, "", "#..."),
            &format!("on 1 of the floor's tiles: {note}"),
        );
        let chosen = assert_reads(&text, &format!("collides,{walls}"), "#.#.");
        assert_eq!(chosen.notes().len(), 1, "{:?}", chosen.notes());
    }
    let scrolling = marked(layer("Walls", "1,0,0,0"), r#"parallaxx="0.5""#, "");
    let level = assert_reads(
        strip("", &[&scrolling, r#"<imagelayer name="Collision"/>"#]),
        "",
        "#...",
    );
    assert_noted(&level, "parallax of layer \"Walls\"");
    assert_noted(&level, "image layer \"Collision\"");
}

#[test]
fn objects_that_are_not_walls_are_markers() {
    let mixed = [
        object(0, r#"class="stone_wall""#, ""),
        object(1, "", ""),
        object(2, r#"name="boss" type="zombie""#, ""),
        r#"<object x="35" y="2" type="start"><point/></object>"#.into(),
    ];
    let others = [
        object(3, r#"gid="1""#, ""),
        object(3, "", "<text>Exit</text>"),
        r#"<object name="round" x="5" y="5"><polyline points="10,0 20,0"/></object>"#.into(),
    ];
    let text = strip(
        "",
        &[&objects("Obstacles", &mixed), &objects("Enemies", &others)],
    );
    let level = assert_reads(&text, "", "##..");
    assert_noted(&level, "passed over: the objects \"boss\"");
    let expected = [
        "boss/zombie 2.5 0.5",
        "start/start 3.5 0.2",
        "Enemies/ 3.5 0.5",
        "round/ 1.5 0.5",
    ];
    assert_eq!(markers(&level), expected);
    assert_reads(&text, "Obstacles,zombie", "###.");
}

#[test]
fn water_and_cover_are_only_what_is_named() {
    let deep = r#"<tile id="2"><properties><property name="collides" value="true"/>
        <property name="terrain" value="Sea"/></properties></tile>"#;
    let bush = objects("Props", &[object(3, r#"name="bush""#, "")]);
    let text = strip(
        &[PROPERTY, deep].concat(),
        &[
            &layer("Ground", "2,3,1,1"),
            &layer("Lake", "0,0,1,0"),
            &bush,
        ],
    );
    let level = assert_reads(&text, "", "##..");
    assert_noted(&level, "\"Lake\", \"terrain=sea\"; with --water \"Lake\"");
    assert_noted(&level, "--cover \"bush\"");
    assert_reads_with(&text, ["", "lake, terrain=sea", "bush"], "#~~%");
    assert_reads_with(&text, ["", "Lake", "Lake"], "###.");
    assert_refused(
        load_with(&text, ["", "", "Smoke"]),
        "\"Smoke\": --cover can name layers",
    );
}

#[test]
fn water_shows_through_a_collision_layer_and_not_through_a_wall() {
    let layers = [
        &*layer("Lake", "1,1,1,0"),
        &layer("Ground", "0,2,0,1"),
        &layer("Bridge", "0,0,1,0"),
        &layer("Collisions", "1,0,0,0"),
    ];
    let text = strip(PROPERTY, &layers);
    assert_noted(
        &assert_reads_with(&text, ["", "Lake", ""], "~#~."),
        "add \"-Bridge\"",
    );
    assert_reads_with(&text, ["", "Lake,-Bridge", ""], "~#..");

    let island = assert_reads_with(strip("", &layers[..1]), ["", "Lake", ""], "~~~.");
    assert!(island.warnings()[0].contains("nothing is marked as wall"));
}
