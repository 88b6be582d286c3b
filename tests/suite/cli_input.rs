//! The tool's input: maps, scenario files as people save them, and what it must refuse.

use serde_json::json;

use crate::cli::{CORRIDOR, Desk, SMALL, items, number};

/// Two rooms with a way between them, and a closet with none.
const ROOMS: &str = "#########\n#...#...#\n#...#...#\n#.......#\n#########\n#.#######\n#########\n";

#[test]
fn bad_input_gets_exit_2_and_its_cause() {
    let placed = |at: &str| format!("{CORRIDOR}[[monster]]\nkind = 'imp'\nat = {at}\n");
    let desk = Desk::with([
        ("solid.txt", "###\n###\n"),
        ("wall.toml", &placed("[0.5, 1.5]")),
        ("outside.toml", &placed("[90, 1.5]")),
        ("corridor.toml", CORRIDOR),
        (
            "door.toml",
            &format!("{CORRIDOR}[[door]]\ntick = 999\nat = [9, 9]\nclosed = true"),
        ),
    ]);
    let cases = [
        ("run missing.toml", "missing.toml: cannot read"),
        ("run hord", "did you mean `horde`?"),
        ("run solid.txt", "give it with --map"),
        ("run --map missing.map", "missing.map: cannot read"),
        ("run --map solid.txt", "solid.txt: the map has no floor"),
        (
            "run wall.toml",
            "wall.toml: line 9: monster[0].at = [0.5, 1.5]: is in a wall",
        ),
        ("run outside.toml", "the map is 9 x 3 tiles"),
        ("run door.toml", "door[0].at = [9, 9]: is outside the map"),
        (
            "run corridor.toml --set map.waypoints=[[0,0]]",
            "map.waypoints[0] = [0,0]: is in a wall",
        ),
        ("run --set kind.imp.sigth=3", "did you mean `sight`?"),
        (
            "run --set kind.imp.sight=NaN",
            "kind.imp.sight = NaN: must be a number",
        ),
        ("run --set sight", "KEY=VALUE"),
        ("run --monsters 9999m", "from 0 to 8000000"),
        ("run --monsters -1", "from 0 to 8000000"),
        (
            "run --set crowd.floor_per_monster=1e6",
            "the limit is 100000000",
        ),
        ("run --threads 0", "from 1 to"),
        ("run demo --ticks 1000m", "the limit is 10000000"),
        ("run --walls Solid", "the map has none"),
        (
            "run --trace no/such/trace.jsonl",
            "no/such/trace.jsonl: cannot write",
        ),
        ("run --save .", "this is a folder"),
        ("run --resume solid.txt", "solid.txt: "),
        ("scenario wars", "did you mean `war`?"),
    ];
    for (line, expected) in cases {
        desk.refuses(line, expected);
    }
}

#[test]
fn a_failed_run_leaves_old_files_whole_and_no_drafts() {
    let desk = Desk::with([("keep", "old")]);
    desk.refuses(
        "run --map missing.map --save keep --trace new",
        "missing.map",
    );
    assert_eq!(desk.read("keep"), "old");
    assert_eq!(desk.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_scenario_reads_the_same_however_it_was_saved() {
    let clean = include_str!("../samples/scenario-v1.toml");
    let marked = format!("\u{feff}{clean}");
    let desk = Desk::with([("clean.toml", clean)]);
    let hash = |name: &str| desk.json(&format!("run {name} --ticks 5"))["hash"].clone();
    let variants = [
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.replace('\n', "\r\n").into_bytes(),
        format!("\n\n{}", clean.trim_end()).into_bytes(),
        clean.replace(" = ", "\u{a0}=\u{a0}").into_bytes(),
        clean.replace("..", "  ").into_bytes(),
        clean
            .replace("skeleton = 0.6, imp = 0.2", "imp = 0.2, skeleton = 0.6")
            .into_bytes(),
    ];
    let expected = hash("clean.toml");
    for (index, bytes) in variants.iter().enumerate() {
        desk.write("SAVED.TOML", bytes);
        assert_eq!(hash("SAVED.TOML"), expected, "variant {index}");
    }
}

#[test]
fn a_loaded_map_gets_a_count_that_suits_it_unless_one_is_given() {
    let desk = Desk::with([
        ("levels/rooms.txt", ROOMS),
        (
            "levels/s.toml",
            "[map]\nfile = 'rooms.txt'\n[crowd]\nfloor_per_monster = 2",
        ),
        ("scene.toml", CORRIDOR),
    ]);
    let counts = |line: &str| {
        let run = desk.json(&format!("run {line} --warmup 0 --ticks 1"));
        [&run["monsters"], &run["players"]].map(number)
    };
    assert_eq!(counts("--map levels/rooms.txt"), [3.0, 1.0]);
    assert_eq!(
        counts("--map levels/rooms.txt --monsters 7 --players 2"),
        [7.0, 2.0]
    );
    assert_eq!(counts("levels/s.toml"), [10.0, 1.0]);
    assert_eq!(
        counts("scene.toml --map levels/rooms.txt --players 3"),
        [0.0, 3.0]
    );
    assert!(
        desk.run("run scene.toml")
            .stderr
            .contains("the scenario is empty")
    );
    let crowded = desk.run(&format!("run scene.toml {SMALL}"));
    assert_eq!(crowded.code, Some(0));
    assert!(
        crowded
            .stderr
            .contains("warning: 300 monsters on 7 floor tiles")
    );
}

#[test]
fn map_prints_the_walls_and_the_graph() {
    let desk = Desk::with([("rooms.txt", ROOMS)]);
    assert_eq!(desk.ok("map --map rooms.txt"), ROOMS);
    let map = desk.json("map --map rooms.txt --set map.waypoints=[[1.5,1.5],[7,1.5]]");
    assert_eq!(map["rows"], json!(ROOMS.lines().collect::<Vec<_>>()));
    assert_eq!(map["goals"], json!([[1.5, 1.5], [7.0, 1.5]]));
    let waypoints = items(&map["waypoints"]);
    assert!(
        items(&map["goals"])
            .iter()
            .all(|goal| waypoints.contains(goal))
    );
    let ray = |edge: &serde_json::Value| {
        let [a, b] = [0, 1].map(|end| &waypoints[number(&edge[end]) as usize]);
        format!("{} {} {} {}\n", a[0], a[1], b[0], b[1])
    };
    let edges = items(&map["edges"]);
    desk.write("edges.txt", edges.iter().map(ray).collect::<String>());
    assert!(edges.len() > 2);
    assert_eq!(
        desk.ok("rays rooms.txt edges.txt"),
        "1\n".repeat(edges.len())
    );
    assert!(map.get("rooms").is_none() && items(&desk.json("map demo")["rooms"]).len() > 5);
}

#[test]
fn rays_answers_each_line() {
    let rays = "1.5 1.5 3.5 3.5\r\n\r\n1.5 1.5 6.5 1.5 # a wall\n1.5\t3.5 7.5 3.5\n\
                1.5 3 7.5 3\n2 2 2 2\n1.5 1.5 -1e9 1.5";
    let desk = Desk::with([
        ("rooms.txt", ROOMS),
        ("rays.txt", rays),
        ("bad.txt", "1 1 2 2\n1 1 nan 2"),
    ]);
    for simd in ["auto", "off"] {
        assert_eq!(
            desk.ok(&format!("rays rooms.txt rays.txt --simd {simd}")),
            "1\n0\n1\n0\n1\n0\n"
        );
    }
    desk.refuses(
        "rays rooms.txt bad.txt",
        "bad.txt: line 2: `nan` is not a coordinate",
    );
}

#[test]
fn paths_routes_what_it_can_reach() {
    let scen =
        "version 1\n0 m 9 7 1 3 7 3 6\n0 m 9 7 3 1 5 1 6\n0 m 9 7 1 1 1 5 4\n0 m 9 7 2 2 2 2 0\n";
    let desk = Desk::with([("rooms.txt", ROOMS), ("q.scen", scen), ("other.txt", "...")]);
    let paths = desk.json("paths rooms.txt q.scen");
    assert_eq!([&paths["queries"], &paths["solved"]], [4, 3]);
    assert_eq!(paths["routes"][0], json!([[1.5, 3.5], [7.5, 3.5]]));
    let round_the_wall = items(&paths["routes"][1]);
    assert!(round_the_wall.len() > 2 && round_the_wall.last() == Some(&json!([5.5, 1.5])));
    assert!(paths["routes"][2].is_null());
    assert!(
        (0.9..=1.0).contains(&number(&paths["mean_length_ratio"])),
        "{paths}"
    );
    desk.refuses(
        "paths other.txt q.scen",
        "q.scen: line 2: the query is for a map of 9 x 7",
    );
}

#[test]
fn a_scenario_in_latin_1_is_refused_unless_only_its_comments_show_it() {
    let desk = Desk::with([("scene.toml", CORRIDOR)]);
    desk.write(
        "comment.toml",
        [b"# caf\xe9\n", CORRIDOR.as_bytes()].concat(),
    );
    desk.ok("run comment.toml --ticks 1");
    desk.write("name.toml", b"[kind.'caf\xe9']\nlike = 'imp'");
    desk.refuses("run name.toml", "save the file as UTF-8");
}
