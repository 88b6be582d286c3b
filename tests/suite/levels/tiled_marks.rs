//! What in a Tiled map is taken for wall, water, cover or a marker, and what is said of the rest.

use hordekeep::Level;

use super::tiled::{PROPERTY, SHAPE, layer, strip};
use super::to_json::to_json;
use super::{
    assert_noted, assert_reads_with, assert_refused, load, load_with, markers, options, picture,
};

/// In XML and in JSON.
#[track_caller]
fn assert_reads(xml: impl AsRef<str>, walls: &str, expected: &str) -> Level {
    super::assert_reads(to_json(xml.as_ref()), walls, expected);
    super::assert_reads(xml.as_ref(), walls, expected)
}

fn properties(name: &str, value: &str) -> String {
    format!(r#"<properties><property name="{name}" value="{value}"/></properties>"#)
}

/// A layer with more attributes, and properties.
fn marked(layer: String, attributes: &str, inside: &str) -> String {
    layer.replace("><data", &format!(" {attributes}>{inside}<data"))
}

/// An object over the cell `x`.
fn object(x: u32, attributes: &str, inside: &str) -> String {
    let x = 10 * x;
    let y = if attributes.contains("gid") { 10 } else { 0 };
    format!(r#"<object x="{x}" y="{y}" width="10" height="10" {attributes}>{inside}</object>"#)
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
fn a_layer_of_walls_is_art_where_other_marks_say_which_of_it_blocks() {
    let denied = format!(r#"<tile id="3">{}</tile>"#, properties("collides", "false"));
    let tiles = [PROPERTY, SHAPE, &denied].concat();
    let ground = &*layer("Ground", "1,1,1,1");
    for (walls, collisions, expected) in [
        ("1,1,1,0", "1,0,1,0", "#.#."),
        ("2,1,2,0", "0,0,0,0", "#.#."),
        ("3,1,3,0", "0,0,0,0", "#.#."),
        ("1,4,1,0", "0,0,0,0", "#.#."),
        ("1,0,0,0", "0,0,4,0", "#.#."),
    ] {
        let layers = [
            ground,
            &layer("Walls", walls),
            &layer("Collisions", collisions),
        ];
        assert_reads(strip(&tiles, &layers), "", expected);
    }
    let doorway = strip(PROPERTY, &[ground, &layer("Walls", "2,1,2,0")]);
    assert_noted(&assert_reads(&doorway, "", "#.#."), "--walls +Walls");
    assert_reads(&doorway, "+Walls", "###.");
    let one_crate = super::tiled::drawn("Walls", "1131/1..1");
    let one_crate = strip(SHAPE, &[&one_crate]).replacen("height=\"1\"", "height=\"2\"", 1);
    assert_reads(one_crate, "", "####/#..#");
}

#[test]
fn what_only_looks_like_a_wall_is_floor() {
    let one_way = format!(r#"<tile id="3">{}</tile>"#, properties("collision", "top"));
    let sensor = r#"<tile id="4"><objectgroup><object type="trigger" width="4" height="4"/></objectgroup></tile>"#;
    let fragile = object(2, "", &properties("breakOnCollision", "true"));
    for more in [
        layer("Art", "0,0,4,0"),
        layer("Art", "0,0,5,0"),
        layer("Wall tops", "0,0,1,0"),
        marked(layer("Far", "0,0,2,0"), r#"parallaxx="0.5""#, ""),
        format!(
            r#"<group name="Walls">{}</group>"#,
            layer("Shadows", "0,0,1,0")
        ),
        marked(
            layer("Roofs", "0,0,2,0"),
            "",
            &properties("collides", "false"),
        ),
        objects(
            "Obstacles",
            &[
                object(0, r#"name="wall""#, ""),
                object(2, r#"name="shotgun""#, ""),
            ],
        ),
        objects("Props", &[fragile]),
        objects("Collisions", &[object(2, r#"name="exit""#, "")]),
    ] {
        let layers = [&*layer("Ground", "2,1,1,1"), &more];
        assert_reads(
            strip(&[PROPERTY, &one_way, sensor].concat(), &layers),
            "",
            "#...",
        );
    }
}

#[test]
fn what_leaves_the_walls_open_is_refused() {
    let walls = &*layer("Inner walls", "1,0,0,0");
    for (more, cause, flag, expected) in [
        (
            r#"<imagelayer name="Collision"/>"#.into(),
            "is an image",
            "Inner walls",
            "#...",
        ),
        (
            layer("Floor and walls", "1,1,2,1"),
            "walls/1",
            "+2,-Floor and walls/1",
            "#.#.",
        ),
    ] {
        let text = strip("", &[walls, &more]);
        assert_refused(load(&text, ""), cause);
        assert_reads(text, flag, expected);
    }
    let forest = strip("", &[&layer("Trees", "1,0,0,0")]);
    assert_refused(load(forest, ""), "perhaps --walls Trees");
}

#[test]
fn a_terrain_counts_where_it_has_half_of_a_tile() {
    let wang = r#"<wangsets><wangset name="Land"><wangcolor name="Sand"/><wangcolor name="Stone wall"/>
        <wangtile tileid="0" wangid="0,2,0,2,0,2,0,2"/><wangtile tileid="1" wangid="0,2,0,2,0,1,0,1"/>
        <wangtile tileid="2" wangid="0,2,0,1,0,1,0,1"/></wangset></wangsets>"#;
    let old = r#"<terraintypes><terrain name="Sand"/><terrain name="Wall"/></terraintypes>
        <tile id="0" terrain="1,1,1,1"/><tile id="1" terrain="1,1,0,0"/><tile id="2" terrain="1,0,0,0"/>"#;
    for terrains in [wang, old] {
        let text = strip(terrains, &[&layer("Ground", "1,2,3,4")]);
        assert_reads(&text, "", "##..");
        assert_reads(&text, "sand", ".##.");
    }
}

#[test]
fn a_class_has_the_defaults_of_its_project() {
    let project = r#"{"propertyTypes": [{"name": "Side", "type": "enum", "values": ["a"]},
        {"name": "Body", "members": [{"name": "solid", "type": "bool", "value": true}]},
        {"name": "Urn", "members": [{"name": "body", "propertyType": "Body", "value": {}}]}]}"#;
    let body = r#"<properties><property name="it" type="class" propertytype="Body"/></properties>"#;
    let things = [
        object(0, r#"type="Urn""#, ""),
        object(1, r#"type="Urn" gid="1""#, ""),
        object(2, "", body),
    ];
    let open = format!(r#"<tile id="0">{}</tile>"#, properties("solid", "false"));
    let xml = strip(&open, &[&objects("Things", &things)]);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("maps/keep");
    std::fs::create_dir(path.parent().unwrap()).unwrap();
    std::fs::write(folder.path().join("game.tiled-project"), project).unwrap();
    for text in [to_json(&xml), xml.clone()] {
        std::fs::write(&path, text).unwrap();
        assert_eq!(picture(&Level::load(&path).unwrap()), "#.#.");
    }
    let rival = project.replace("true", "false");
    std::fs::write(folder.path().join("other.tiled-project"), rival).unwrap();
    assert_refused(Level::load(&path), "disagree");

    let read = |path: &str| Some(if path == "a/b.tmx" { &xml } else { project }.into());
    let packed = Level::from_pack("a/b.tmx", &options("", ""), read);
    assert_eq!(picture(&packed.unwrap()), "#.#.");
}

#[test]
fn a_creature_is_a_marker_however_solid_it_is() {
    let walls = &*layer("Walls", "1,0,0,0");
    let solid = properties("collides", "true");
    let tiles = [SHAPE, r#"<tile id="3" type="Goblin"/>"#].concat();
    for creature in [
        objects("Things", &[object(2, r#"name="Enemy 2""#, &solid)]),
        objects("NPCs", &[object(2, r#"name="Bob" gid="3""#, "")]),
        objects("Collisions", &[object(2, r#"type="PlayerStart""#, "")]),
        layer("Enemy spawns", "0,0,3,0"),
        layer("Collisions", "0,0,4,0"),
    ] {
        let level = assert_reads(strip(&tiles, &[walls, &creature]), "", "#...");
        assert_eq!(level.markers()[0].position.to_array(), [2.5, 0.5]);
    }
    let urns = [object(1, "", &solid), object(2, r#"name="imp""#, &solid)];
    assert_reads(strip("", &[&objects("Things", &urns)]), "collides", ".#..");

    let unknown = objects("Things", &[object(2, r#"name="grue" gid="3""#, "")]);
    let text = strip(SHAPE, &[walls, &unknown]);
    assert_reads(&text, "", "#.#.");
    let mut options = options("", "");
    options.spawns.push("Grue".into());
    let level = Level::from_bytes_with(text.as_bytes(), &options).unwrap();
    assert_eq!(picture(&level), "#...");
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
    assert_noted(&level, "\"Sea\", \"Lake\"; --water Sea");
    assert_noted(&level, "--cover bush");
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
    assert_reads_with(&text, ["", "Lake", ""], "~#~.");
    assert_reads_with(&text, ["", "Lake,-Bridge", ""], "~#..");

    assert_reads_with(strip("", &layers[..1]), ["", "Lake", ""], "~~~.");
    assert_reads_with(strip("", &layers[..1]), ["", "empty", ""], "...~");
}

#[test]
fn solid_tiles_that_parallax_keeps_out_of_play_are_noted() {
    let far = marked(layer("Far", "0,0,2,0"), r#"parallaxx="1.1""#, "");
    let level = strip(PROPERTY, &[&layer("Ground", "2,1,1,1"), &far]);
    assert_noted(
        &assert_reads(&level, "", "#..."),
        "since it has parallax; --walls +Far",
    );
    assert_reads(&level, "+Far", "#.#.");
}

#[test]
fn a_marker_keeps_a_value_that_spawns_names_however_late_it_comes() {
    let property = |number| format!(r#"<property name="p{number:02}" value="word{number}"/>"#);
    let inside = format!(
        "<properties>{}</properties><point/>",
        String::from_iter((0..20).map(property))
    );
    let things = objects("Things", &[object(2, r#"name="one""#, &inside)]);
    let mut options = options("", "");
    options.spawns = vec!["word19".into()];
    let level = strip(PROPERTY, &[&layer("Ground", "2,1,1,1"), &things]);
    let level = Level::from_bytes_with(level.as_bytes(), &options).unwrap();
    assert_eq!(level.markers()[0].values[0], "word19");
}
