//! The files that a level links to.

use hordekeep::Level;

use super::tiled::{layer, map};
use super::to_json::to_json;

/// Saves the files, loads the first, and gives its links as paths from the folder.
fn links(files: &[(&str, &str)]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("art")).unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let level = Level::load(folder.path().join(files[0].0)).unwrap();
    let paths = level.linked_files().iter();
    let paths = paths.map(|path| path.strip_prefix(&folder).unwrap().to_str().unwrap());
    paths.map(|path| path.replace('\\', "/")).collect()
}

#[test]
fn a_tiled_map_lists_even_what_it_does_not_need() {
    let body = r#"<properties><property name="tune" type="file" value="a.ogg"/></properties>
        <tileset firstgid="9" source="art/set.tsx"/><imagelayer><image source="sky.png"/></imagelayer>
        <objectgroup><object template="art/urn.tx"/></objectgroup>"#;
    let xml = map([4, 1], &(layer("Walls", "1,0,0,0") + body));
    for level in [to_json(&xml), xml] {
        let found = links(&[
            ("keep", &level),
            ("game.tiled-project", "{}"),
            (
                "art/set.tsx",
                r#"<tileset><image source="set.png"/></tileset>"#,
            ),
            (
                "art/urn.tx",
                r#"<template><tileset source="urns.tsj"/><object/></template>"#,
            ),
            ("art/urns.tsj", r#"{"tiles": [{"image": "urn.png"}]}"#),
        ]);
        let expected = "a.ogg art/set.png art/set.tsx art/urn.png art/urn.tx art/urns.tsj \
                        game.tiled-project sky.png";
        assert_eq!(found.join(" "), expected);
    }
}

#[test]
fn an_ldtk_level_lists_its_project_and_all_that_that_names() {
    let project = r#"{"defs": {"layers": [], "tilesets": [{"relPath": "set.png"}]},
        "levels": [{"identifier": "B", "externalRelPath": "art/B.ldtkl", "bgRelPath": null}]}"#;
    let level = r#"{"identifier": "A", "layerInstances": [{"__identifier": "Walls",
        "__type": "IntGrid", "__cWid": 2, "__cHei": 1, "__gridSize": 8, "intGridCsv": [1, 0]}]}"#;
    assert_eq!(
        links(&[("art/A.ldtkl", level), ("art.ldtk", project)]),
        ["art/../art/B.ldtkl", "art/../art.ldtk", "art/../set.png"]
    );
}
