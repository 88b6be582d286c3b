//! The small levels in `cases/`, through the tool. `NAME.expected` holds a level's rows and
//! perhaps `markers: COUNT`, or `error: WORD`. `NAME.flags` holds any further flags.

use std::fs;
use std::path::Path;

use serde_json::json;

use super::to_json::to_json;
use crate::cli::{Desk, items};

/// A desk with a copy of every case, and the files' names.
fn desk() -> (Desk, Vec<String>) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/suite/levels/cases");
    let (desk, mut names) = (Desk::with([]), Vec::new());
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        desk.write(&name, fs::read(entry.path()).unwrap());
        names.push(name);
    }
    (desk, names)
}

#[test]
fn every_case_reads_as_expected() {
    let ((desk, names), mut count) = (desk(), 0);
    for name in &names {
        let (stem, extension) = name.rsplit_once('.').unwrap();
        let flags = fs::read_to_string(desk.path().join(format!("{stem}.flags")));
        let mut files = vec![name.clone()];
        match extension {
            "expected" | "flags" | "scen" | "gitattributes" | "tiled-project" => continue,
            "tmx" => {
                files.push(format!("{stem}.json"));
                desk.write(&files[1], to_json(&desk.read(name)));
            }
            _ => {}
        }
        for file in files {
            let line = match extension {
                "map" => format!("paths {file} {stem}.scen"),
                _ => format!("map --map {file} {}", flags.as_deref().unwrap_or_default()),
            };
            let expected = desk.read(&format!("{stem}.expected"));
            if let Some(word) = expected.trim().strip_prefix("error: ") {
                desk.refuses(&line, word);
                continue;
            }
            let (rows, markers) = expected.split_once("markers: ").unwrap_or((&expected, ""));
            let map = desk.json(&line);
            assert_eq!(items(&map["rows"]), Vec::from_iter(rows.lines()), "{file}");
            if let Ok(markers) = markers.trim().parse::<usize>() {
                assert_eq!(items(&map["markers"]).len(), markers, "{file}");
            }
        }
        count += 1;
    }
    let expectations = names.iter().filter(|name| name.ends_with(".expected"));
    assert_eq!(count, expectations.count());
    assert!(count > 0);
}

#[test]
fn a_refusal_names_flags_that_settle_it() {
    let (desk, _) = desk();
    for (file, flag, row) in [
        ("ldtk-ground.ldtk", "--walls empty", "#.....#"),
        ("ldtk-ground.ldtk", "--walls +Terrain/ground", ".#####."),
        ("ldtk-unnamed.ldtk", "--walls +Walls/1,-Walls/2", "#...#"),
        (
            "ldtk-unnamed.ldtk",
            "--walls +Walls/1,+Walls/2 --cover 2",
            "#%%%#",
        ),
        ("grey-walls.png", "--walls 808080", "#.....#"),
        ("white-walls.png", "--walls light", "#.....#"),
        ("white-walls.png", "--walls dark", ".#####."),
    ] {
        let line = format!("map --map {file}");
        desk.refuses(&line, flag.trim_end_matches(" --cover 2"));
        assert_eq!(
            desk.json(&format!("{line} {flag}"))["rows"][1],
            row,
            "{flag}"
        );
    }
    let open = desk.json("map --map undrawn-floor.tmx --walls -Walls,+Torches");
    assert_eq!(open["rows"][2], "...#...");
}

#[test]
fn rays_cross_water_and_routes_cross_cover() {
    let desk = Desk::with([
        ("ford.txt", "#####\n#.w.#\n#####\n#.g.#\n#####\n"),
        ("rays", "1.5 1.5 3.5 1.5\n1.5 3.5 3.5 3.5\n"),
        ("queries", "0 m 5 5 1 1 3 1 2\n0 m 5 5 1 3 3 3 2\n"),
    ]);
    let flags = "--water w --cover g";
    assert_eq!(desk.ok(&format!("rays ford.txt rays {flags}")), "1\n0\n");
    let routes = &desk.json(&format!("paths ford.txt queries {flags}"))["routes"];
    assert_eq!(*routes, json!([null, [[1.5, 3.5], [3.5, 3.5]]]));
}

#[test]
fn markers_are_listed_by_name_or_if_those_are_many_by_class() {
    let said = |count| {
        let object = |number| format!(r#"<object name="z{number}" type="Zombie"/>"#);
        let objects: String = (0..count).map(object).collect();
        let level = super::tiled::with_objects(&objects);
        Desk::with([("a.tmx", &level)])
            .run("map --map a.tmx")
            .stderr
    };
    assert!(said(20).contains(r#"markers: 1 "z0" (class "Zombie"), 1 "z1""#));
    assert!(said(21).contains(r#"markers: 21 "Zombie";"#));
}

#[test]
fn map_shows_what_it_understood() {
    let (desk, _) = desk();
    let said = desk.run("map --map mixed-objects.tmx").stderr;
    for words in [
        "walls: layer \"Obstacles\" (for collisions)",
        "floor: 25 tiles in 1 area",
        "markers: 1 \"player\", 2 \"zombie\"",
    ] {
        assert!(said.contains(words), "{said}");
    }
    let map = desk.json("map --map mixed-objects.tmx");
    let first = json!({"name": "player", "layer": "Obstacles", "x": 1.5, "y": 0.5});
    assert_eq!(
        (&map["markers"][0], items(&map["markers"]).len()),
        (&first, 3)
    );

    let line = "map --map mixed-objects.tmx --water zombie --cover player";
    let map = desk.json(line);
    assert_eq!(
        map["rows"],
        json!([".%....", "......", "###~##", "......", ".~...."])
    );
    assert_eq!(map["areas"], 2);
    let said = desk.run(line).stderr;
    assert!(
        said.contains("23 tiles in 2 separate areas, of which the largest has 12"),
        "{said}"
    );
}
