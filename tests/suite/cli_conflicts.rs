//! Options that are each sound, and cannot all be honoured together.

use crate::cli::{CORRIDOR, Desk};

#[test]
fn a_crowd_far_too_large_for_its_floor_is_refused() {
    let desk = Desk::with([("s.toml", CORRIDOR), ("hall.txt", &".".repeat(60))]);
    let run = "run s.toml --warmup 0 --ticks 0";
    desk.ok(&format!("{run} --monsters 10000"));
    desk.refuses(
        &format!("{run} --monsters 10001"),
        "at most 10000 monsters, or a map with at least 51 floor tiles",
    );
    desk.ok(&format!("{run} --map hall.txt --monsters 12000"));
    desk.refuses(
        &format!("{run} --map hall.txt --monsters 12001"),
        "at most 12000",
    );
    let search = desk.json(
        "stress --map hall.txt --monsters 4k --players 0 --warmup 0 --ticks 1 --budget-ms 1e6",
    );
    assert_eq!(search["max_monsters"], 12_000);
}

#[test]
fn an_output_replaces_no_input_and_no_other_output() {
    let scenario = "warmup = 0\nticks = 1\n[map]\nfile = 'm.txt'\n";
    let desk = Desk::with([
        ("in/s.toml", scenario),
        ("in/m.txt", "...\n"),
        ("m.png", ""),
    ]);
    desk.ok("run in/s.toml --save a");
    desk.ok("run --resume a --save a");
    for (line, other) in [
        ("run in/s.toml --trace ./in/s.toml", "scenario"),
        ("run in/s.toml --save in/m.txt", "map"),
        ("run in/s.toml --trace x --timings in/../x", "--trace"),
        ("run in/s.toml --timings x --save x", "--timings"),
        ("run --resume a --trace a", "--resume"),
        ("stress in/s.toml --max 1 --csv in/s.toml", "scenario"),
        ("render --map m.png --out m.png", "map"),
    ] {
        desk.refuses(line, &format!("this is also the {other} file"));
    }
    assert_eq!(desk.read("in/s.toml"), scenario);
    if cfg!(unix) {
        desk.ok("run in/s.toml --trace /dev/null --timings /dev/null");
    }
}

#[test]
fn no_command_replaces_a_file_that_the_map_links_to() {
    let tileset = r#"<tileset tilewidth="8" tileheight="8" tilecount="1" columns="1">
        <image source="../cave.png" width="8" height="8"/><tile id="0"><image source="one.svg"/></tile></tileset>"#;
    let map = r#"<map orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">
        <tileset firstgid="1" source="art/set.tsx"/>
        <layer name="Walls" width="3" height="1"><data encoding="csv">1,0,0</data></layer></map>"#;
    let desk = Desk::with([
        ("s.toml", "ticks = 1\nmap.file = 'cave.tmx'"),
        ("cave.tmx", map),
        ("art/set.tsx", tileset),
        ("cave.png", "picture"),
        ("art/one.svg", "picture"),
    ]);
    let mut lines = vec![
        "render --map cave.tmx --out cave.png",
        "render s.toml --out art/../cave.png",
        "run s.toml --html art/set.tsx",
        "run s.toml --save cave.png",
        "stress s.toml --counts 1 --csv art/set.tsx",
        "sweep --vary map.file=cave.tmx --html cave.png",
    ];
    lines.extend(cfg!(unix).then_some("profile s.toml --out art/one.svg"));
    for line in lines {
        desk.refuses(line, "this is also the map's linked file");
    }
    assert_eq!(
        [desk.read("art/set.tsx"), desk.read("cave.png")],
        [tileset, "picture"]
    );
    desk.write("other.html", "old");
    desk.ok("run s.toml --html other.html");
}

#[test]
fn a_snapshot_takes_no_other_world() {
    let desk = Desk::with([]);
    desk.ok("run demo --seed 1 --warmup 0 --ticks 1 --save d.snap");
    desk.refuses("run --resume d.snap --seed 1", "takes no world options");
    desk.ok("run --monsters 50 --warmup 0 --ticks 1 --save h.snap");
    desk.ok("run --monsters 50 --resume h.snap");
    desk.refuses(
        "run --monsters 51 --resume h.snap",
        "takes no world options",
    );
    desk.refuses(
        "run horde --monsters 50 --resume h.snap --set crowd.mix={skeleton=2,imp=1}",
        "crowd.mix.imp: 0.2 against 0.33333334\n",
    );
}

#[test]
fn the_most_that_stress_tries_includes_placed_monsters() {
    let scene = format!("{CORRIDOR}[[monster]]\nkind = 'imp'\nat = [1.5, 1.5]\n");
    let desk = Desk::with([("s.toml", &scene)]);
    let stress = "stress s.toml --warmup 0 --ticks 1 --budget-ms 1e6";
    let outcome = desk.run(&format!("{stress} --max 200 --json"));
    assert!(outcome.stdout.contains("\"max_monsters\":200,"));
    assert!(outcome.stderr.contains("stopped at 200 "));
    desk.refuses(&format!("{stress} --max 1"), "leaves no room");
}

#[test]
fn two_values_for_one_key_are_refused() {
    let desk = Desk::with([]);
    for (line, cause) in [
        (
            "map --monsters 10 --set crowd.monsters=20",
            "both crowd.monsters = 20 and crowd.monsters = 10",
        ),
        ("map demo --set seed=1 --set seed=2", "keep one"),
        ("map --map m.txt --set map.floor_tiles=99", "keep one"),
        (
            "stress --counts 5 --set crowd.monsters=20",
            "use --monsters",
        ),
    ] {
        desk.refuses(line, cause);
    }
    desk.ok("map --monsters 10 --set crowd.monsters=10");
}
