use hordekeep::Level;
use hordekeep::internals::level_from_bytes;
use serde_json::{Value, json};

use super::{assert_reads, assert_refused, load, options, picture};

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
    assert_refused(load(&text, "lava"), "no layer or value \"lava\"");
    assert_reads(terrain(&["floor", "walls", "door"]), "", "#.#.");
}

#[test]
fn unnamed_walls_are_taken_only_from_a_layer_that_says_so_or_leaves_no_choice() {
    let text = terrain(&["dirt", "water", "ladder"]);
    assert_refused(
        load(&text, ""),
        "layers (\"Terrain\") and IntGrid values (\"dirt\", \"water\"",
    );
    assert!(assert_reads(&text, "Terrain", ".###").warnings()[0].contains("named for walls"));

    let of_layers = |layers: &[Value]| project(&[], &[level("Keep", layers)]);
    let (art, solid) = (
        layer("Walls", [1, 0, 0, 0]),
        layer("Collisions", [0, 0, 0, 1]),
    );
    assert_reads(of_layers(&[art.clone(), solid]), "", "...#");
    assert_reads(of_layers(&[layer("Rain", [0, 1, 0, 0]), art]), "", "#...");
    assert_reads(of_layers(&[layer("Terrain", [0, 1, 1, 0])]), "", ".##.");

    let mut tiles = layer("Rocks", [0; 4]);
    tiles["__type"] = "Tiles".into();
    tiles["gridTiles"] = json!([{"px": [16, 0]}, {"px": [-1, 0]}]);
    assert_reads(of_layers(&[tiles]), "Rocks", "..#.");
    let mut cut = layer("Walls", [0; 4]);
    cut["__cHei"] = 2.into();
    assert_refused(load(of_layers(&[cut]), ""), "4 values for 4 x 2");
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
