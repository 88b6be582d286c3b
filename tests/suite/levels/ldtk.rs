use hordekeep::Level;
use hordekeep::internals::level_from_bytes;
use serde_json::{Value, json};

use super::{
    assert_noted, assert_reads, assert_reads_with, assert_refused, load, load_with, markers,
    options, picture,
};

fn layer(name: &str, cells: [u32; 4]) -> Value {
    json!({"__identifier": name, "__type": "IntGrid", "__cWid": 4, "__cHei": 1, "__gridSize": 8,
        "intGridCsv": cells})
}

fn level(name: &str, layers: &[Value]) -> Value {
    json!({"identifier": name, "layerInstances": layers})
}

/// A project whose layer `Terrain` has values of these names, from 1 up.
fn project(names: &[&str], levels: &[Value]) -> String {
    let value = |(value, name)| json!({"value": value, "identifier": name});
    let values: Vec<_> = (1..).zip(names).map(value).collect();
    json!({"defs": {"layers": [{"identifier": "Terrain", "intGridValues": values}]}, "levels": levels}).to_string()
}

fn terrain(names: &[&str]) -> String {
    project(names, &[level("Keep", &[layer("Terrain", [0, 1, 2, 3])])])
}

#[test]
fn the_value_named_for_walls_is_wall_and_others_can_be_chosen() {
    let text = terrain(&["water", "stone_wall", "ladder"]);
    assert!(assert_reads(&text, "", "..#.").notes()[1].contains("\"stone_wall\""));
    assert_reads(&text, "terrain", "..#.");
    assert_reads(&text, "stone_wall, water", ".##.");
    assert_reads(&text, "Terrain,0,3", "#..#");
    assert_refused(load(&text, "lava"), "no layer, name or property \"lava\"");
    assert_reads(terrain(&["floor", "walls", "door"]), "", "#.#.");
}

#[test]
fn unnamed_walls_are_taken_only_from_a_layer_that_says_so_or_leaves_no_choice() {
    let text = terrain(&["dirt", "water", "ladder"]);
    assert_refused(load(&text, ""), "--walls +Terrain/dirt");
    assert_reads(&text, "+Terrain/dirt", ".#..");

    let of_layers = |layers: &[Value]| project(&[], &[level("Keep", layers)]);
    let (art, solid) = (
        layer("Walls", [1, 0, 0, 0]),
        layer("Collisions", [0, 0, 0, 1]),
    );
    assert_reads(of_layers(&[art.clone(), solid]), "", "#..#");
    assert_reads(of_layers(&[layer("Rain", [0, 1, 0, 0]), art]), "", "#...");
    assert_reads(of_layers(&[layer("Terrain", [0, 1, 1, 0])]), "", ".##.");

    let mut tiles = layer("Rocks", [0; 4]);
    tiles["__type"] = "Tiles".into();
    tiles["gridTiles"] = json!([{"px": [16, 0]}, {"px": [-8, 0]}]);
    assert_reads(of_layers(&[tiles]), "Rocks", "..#.");
    let mut cut = layer("Walls", [0; 4]);
    cut["__cHei"] = 2.into();
    assert_refused(load(of_layers(&[cut]), ""), "4 values for 4 x 2");
}

#[test]
fn a_collision_layer_blocks_with_every_value_that_is_not_a_way_through() {
    for (names, expected) in [
        (["wall", "crystal", "ladder"], ".##."),
        (["dirt", "ladder", "rock"], ".#.#"),
        (["wall", "water", "grass"], ".#~."),
        (["wall", "door", "enemy"], ".#.."),
    ] {
        assert_reads(
            terrain(&names).replace("Terrain", "Collisions"),
            "",
            expected,
        );
    }
    assert_reads(terrain(&["wall", "tree", "moss"]), "", ".##.");
    assert_refused(
        load(terrain(&["dirt", "rock", "ladder"]), ""),
        "Terrain/dirt",
    );
    let only_floor = project(&["floor"], &[level_of(&[layer("Terrain", [0, 1, 1, 0])])]);
    assert_reads(only_floor, "", "#..#");
}

#[test]
fn tiles_that_rules_draw_give_way_to_the_values() {
    let drawn = json!({"__type": "AutoLayer", "autoLayerTiles": [{"px": [8, 0]}]});
    let edges = with(layer("Wall_edges", [0; 4]), drawn);
    let layers = [edges, layer("Collisions", [1, 0, 0, 0])];
    assert_reads(defined(json!({}), &layers), "", "#...");
    assert_reads(defined(json!({}), &layers[..1]), "", ".#..");
}

#[test]
fn a_level_is_chosen_across_worlds() {
    let with_wall = |name, cells| level(name, &[layer("Walls", cells)]);
    let text = json!({"defs": {"layers": []}, "levels": [], "worlds": [
        {"identifier": "Up", "levels": [with_wall("Gate", [1, 0, 0, 0]), with_wall("Hall", [0, 1, 0, 0])]},
        {"identifier": "Down", "levels": [with_wall("Gate", [0, 0, 1, 0])]},
    ]});
    let choose = |name| level_from_bytes(text.to_string().as_bytes(), None, &options("", name));
    for (name, expected) in [
        ("", "#..."),
        ("hall", ".#.."),
        ("2", "..#."),
        ("Down/Gate", "..#."),
    ] {
        assert_eq!(picture(&choose(name).unwrap()), expected);
    }
    assert_refused(choose("Gate"), "among \"Up/Gate\", \"Down/Gate\"");
    assert_refused(choose("3"), "no level \"3\"");
}

#[test]
fn a_separate_level_file_loads_through_its_project_or_alone() {
    let folder = tempfile::tempdir().unwrap();
    let [main, part] = ["v1.2.ldtk", "v1.2/Hall.ldtkl"].map(|name| folder.path().join(name));
    let stub =
        json!({"identifier": "Hall", "layerInstances": null, "externalRelPath": "v1.2/Hall.ldtkl"});
    std::fs::write(&main, project(&["water", "walls"], &[stub])).unwrap();
    assert_refused(Level::load(&main), "Hall.ldtkl: cannot read");

    std::fs::create_dir(part.parent().unwrap()).unwrap();
    std::fs::write(
        &part,
        level("Hall", &[layer("Terrain", [0, 1, 2, 0])]).to_string(),
    )
    .unwrap();
    for path in [main, part] {
        assert_eq!(picture(&Level::load(path).unwrap()), "..#.");
    }
}

fn with(mut layer: Value, more: Value) -> Value {
    let more = more.as_object().unwrap().clone();
    layer.as_object_mut().unwrap().extend(more);
    layer
}

/// A layer with these tiles of tileset 1 in its four cells.
fn tiles(name: &str, ids: [u32; 4]) -> Value {
    let tiles: Vec<_> = (0..)
        .zip(ids)
        .map(|(x, id)| json!({"px": [8 * x, 0], "t": id}))
        .collect();
    with(
        layer(name, [0; 4]),
        json!({"__type": "Tiles", "__tilesetDefUid": 1, "gridTiles": tiles}),
    )
}

fn entities(name: &str, entities: Value) -> Value {
    with(
        layer(name, [0; 4]),
        json!({"__type": "Entities", "entityInstances": entities}),
    )
}

fn defined(defs: Value, layers: &[Value]) -> String {
    json!({"defs": with(json!({"layers": []}), defs), "levels": [level("Keep", layers)]})
        .to_string()
}

#[test]
fn layers_move_by_their_offsets_and_may_differ_in_grid() {
    let moved = |x| with(layer("Walls", [0, 1, 0, 0]), json!({"__pxTotalOffsetX": x}));
    for (x, expected) in [(3, ".#.."), (5, "..#."), (-8, "#..."), (800, "....")] {
        assert_reads(defined(json!({}), &[moved(x)]), "", expected);
    }
    let coarse = with(
        layer("Walls_2", [0; 4]),
        json!({"__gridSize": 16, "__cWid": 2, "intGridCsv": [0, 1]}),
    );
    let level = assert_reads(defined(json!({}), &[coarse, moved(-8)]), "", "#.##");
    assert_noted(&level, "different grids");

    let defs = json!({"layers": [{"identifier": "Walls", "parallaxFactorX": 0.5}]});
    assert_reads(defined(defs, &[moved(0)]), "", ".#..");
}

#[test]
fn tags_and_custom_data_mark_tiles() {
    let tag = |name, ids: &[u32]| json!({"enumValueId": name, "tileIds": ids});
    let defs = json!({"tilesets": [
        {"uid": 1, "enumTags": [tag("Wall", &[1]), tag("Solid", &[2, 3]), tag("Water", &[3])],
            "customData": [{"tileId": 4, "data": "collides: top"}, {"tileId": 5, "data": "{\"solid\": true}"}]},
        {"uid": 2, "tileGridSize": 16, "enumTags": [tag("Wall", &[4])]},
    ]});
    let art = tiles("Art", [1, 2, 3, 4]);
    let text = defined(defs.clone(), std::slice::from_ref(&art));
    let level = assert_reads(&text, "", "###.");
    assert_noted(&level, "--water Water");
    assert_reads_with(&text, ["", "water", ""], "##~.");
    assert_reads(&text, "Wall", "#...");

    assert_reads(
        defined(defs.clone(), &[tiles("Art", [0, 5, 0, 0])]),
        "",
        ".#..",
    );
    let large = with(tiles("Art", [0, 4, 0, 0]), json!({"overrideTilesetUid": 2}));
    assert_reads(defined(defs, &[large]), "", ".##.");
}

#[test]
fn entities_are_markers_or_walls() {
    let field = |name, value| json!([{"__identifier": name, "__value": value}]);
    let things = entities(
        "Things",
        json!([
            {"__identifier": "Mob", "px": [4, 8], "__pivot": [0.5, 1], "width": 8, "height": 8,
                "fieldInstances": field("type", json!("Zombie"))},
            {"__identifier": "Gate", "px": [8, 0], "width": 8, "height": 8, "__tags": ["door"],
                "fieldInstances": field("solid", json!(true))},
            {"__identifier": "Collider", "px": [16, 0], "width": 8, "height": 8},
            {"__identifier": "Collider", "px": [24, 0], "width": 8, "height": 8,
                "fieldInstances": field("solid", json!(false))},
        ]),
    );
    let text = defined(json!({}), &[things, layer("Walls", [0; 4])]);
    let level = assert_reads(&text, "", ".##.");
    assert_eq!(
        markers(&level),
        [
            "Mob/Zombie 0.5 0.5",
            "Gate/door 1.5 0.5",
            "Collider/ 3.5 0.5"
        ]
    );
    assert_reads_with(&text, ["", "", "door"], ".%#.");
}

#[test]
fn water_and_cover_are_values_or_layers() {
    let text = terrain(&["water", "walls", "reeds"]);
    let level = assert_reads(&text, "", "..#.");
    assert_noted(&level, "--water water");
    assert_noted(&level, "--cover reeds");
    assert_reads_with(&text, ["", "water", "3"], ".~#%");
    assert_refused(load_with(&text, ["", "lava", ""]), "--water can name");
    let guessed = terrain(&["rock", "lava", "ice"]);
    assert_reads_with(&guessed, ["Terrain", "lava", ""], ".#~#");

    let layers = [
        layer("Bridge", [0, 0, 1, 0]),
        layer("Collisions", [1, 1, 0, 0]),
        layer("Lake", [0, 1, 1, 0]),
        layer("Terrain", [0, 0, 0, 1]),
    ];
    let text = project(&["deep"], &[level_of(&layers)]);
    assert_reads_with(&text, ["", "Lake,deep,-Bridge", ""], "#~.~");
}

fn level_of(layers: &[Value]) -> Value {
    level("Keep", layers)
}

#[test]
fn a_pack_holds_a_project_and_its_level_files() {
    let stub = json!({"identifier": "Hall", "externalRelPath": "keep/Hall.ldtkl"});
    let read = |path: &str| match path {
        "maps/keep.ldtk" => Some(project(&["water", "walls"], std::slice::from_ref(&stub)).into()),
        "maps/keep/Hall.ldtkl" => Some(
            level_of(&[layer("Terrain", [0, 1, 2, 0])])
                .to_string()
                .into(),
        ),
        _ => None,
    };
    let load = |path| Level::from_pack(path, &options("", ""), read);
    for path in ["maps/keep.ldtk", "maps/keep/Hall.ldtkl"] {
        assert_eq!(picture(&load(path).unwrap()), "..#.");
    }
    assert_refused(load("keep.ldtk"), "keep.ldtk: cannot read");
    assert_refused(
        Level::from_bytes(&read("maps/keep.ldtk").unwrap()),
        "Level::from_pack",
    );
}
