//! The tool, run as a user runs it: `run`, its traces and its snapshots.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

/// A corridor of seven tiles, for scenes to stand in.
pub const CORRIDOR: &str = "[map]\nrows = '''\n#########\n#.......#\n#########\n'''\n";
/// Options for a run that takes no time.
pub const SMALL: &str = "--monsters 300 --warmup 5 --ticks 20";

/// An empty folder to run the tool in.
pub struct Desk(tempfile::TempDir);

pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Asserts exit 2, no result, and a message with this in it.
    pub fn assert_refused(&self, what: &str, expected: &str) {
        let stderr = &self.stderr;
        assert_eq!(
            (self.code, &*self.stdout),
            (Some(2), ""),
            "{what}: {stderr}"
        );
        assert!(stderr.contains(expected), "{what}: {stderr}");
    }
}

impl Desk {
    /// With these files in it.
    pub fn with<const N: usize>(files: [(&str, &str); N]) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            desk.write(name, text);
        }
        desk
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hordekeep"));
        command
            .args(line.split_whitespace())
            .current_dir(self.path());
        command
    }

    pub fn run(&self, line: &str) -> Outcome {
        Outcome::of(&mut self.command(line))
    }

    /// What a command that must succeed prints.
    pub fn ok(&self, line: &str) -> String {
        let outcome = self.run(line);
        assert_eq!(outcome.code, Some(0), "{line}: {}", outcome.stderr);
        outcome.stdout
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{line} --json"))).unwrap()
    }

    pub fn refuses(&self, line: &str, expected: &str) {
        self.run(line).assert_refused(line, expected);
    }

    pub fn trace(&self, arguments: &str) -> Vec<Value> {
        self.ok(&format!("run {arguments} --check --trace trace.jsonl"));
        let parse = |line| serde_json::from_str(line).unwrap();
        self.read("trace.jsonl").lines().map(parse).collect()
    }
}

pub fn number(value: &Value) -> f64 {
    value
        .as_f64()
        .unwrap_or_else(|| panic!("{value} is not a number"))
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

pub fn place(body: &Value) -> glam::DVec2 {
    glam::DVec2::new(number(&body["x"]), number(&body["y"]))
}

#[test]
fn every_listed_scenario_passes_its_checks_and_equals_its_printed_file() {
    let desk = Desk::with([]);
    let list = desk.ok("scenario");
    assert_eq!(list.lines().count(), 11);
    for name in list.lines().filter_map(|line| line.split(' ').next()) {
        desk.write("copy.toml", desk.ok(&format!("scenario {name}")));
        let built_in = desk.json(&format!("run {name} {SMALL} --check"));
        let copy = desk.json(&format!("run copy.toml {SMALL} --threads 3 --simd off"));
        assert_eq!(built_in["hash"], copy["hash"], "{name}");
        assert_eq!(
            (&copy["threads"], &copy["simd"]),
            (&json!(3), &json!("off"))
        );
    }
}

#[test]
fn a_result_describes_its_run() {
    let desk = Desk::with([]);
    let run = desk.json("run --monsters 2.1k --warmup 3 --ticks 30 --seed 5");
    let counts = ["seed", "monsters", "players", "warmup", "ticks"].map(|key| number(&run[key]));
    assert_eq!(counts, [5.0, 2_100.0, 11.0, 3.0, 30.0]);
    let values = |key: &str| run[key].as_object().unwrap().values();
    assert!((values("states").map(number).sum::<f64>() - 1.0).abs() < 1e-9);
    let phases: f64 = values("phases").map(|phase| number(&phase["mean"])).sum();
    let tick = number(&run["tick_ms"]["mean"]);
    assert!((phases / tick - 1.0).abs() < 0.05, "{phases} of {tick}");
    assert!((number(&run["ns_per_monster"]) - tick * 1e6 / 2_100.0).abs() < 1e-6);
    for (name, count) in run["per_tick"].as_object().unwrap() {
        // Nobody swarms in `horde`.
        assert_eq!(number(count) > 0.0, name != "field_tiles", "{name}");
    }
    assert!(number(&run["peak_rss_bytes"]) > 1e6);
    assert!(
        run["build"]["compiler"]
            .as_str()
            .unwrap()
            .starts_with("rustc 1.")
    );
    let table = desk.ok("run --monsters 2.1k --warmup 3 --ticks 30 --seed 5");
    assert!(
        table.contains(run["hash"].as_str().unwrap()) && table.contains("60 Hz"),
        "{table}"
    );
}

#[test]
fn a_run_with_no_monsters_or_no_ticks_has_figures_of_zero() {
    let desk = Desk::with([]);
    assert_eq!(
        desk.json("run --monsters 0 --ticks 2")["ns_per_monster"],
        0.0
    );
    assert_eq!(desk.json("run demo --ticks 0")["tick_ms"]["p99"], 0.0);
}

#[test]
fn a_trace_shows_players_where_monsters_sensed_them() {
    let scene = "warmup = 2\nticks = 2\n[[monster]]\nkind = 'skeleton'\nat = [2.5, 1.5]\n\
                 [[player]]\npath = [[0, 6.5, 1.5], [4, 7.5, 1.5]]\n";
    let trace = Desk::with([("s.toml", &format!("{scene}{CORRIDOR}"))]).trace("s.toml");
    let start = json!({
        "tick": 0,
        "players": [{"id": 0, "x": 6.5, "y": 1.5}],
        "monsters": [{"id": 0, "kind": "skeleton", "x": 2.5, "y": 1.5, "facing": 0.0,
                      "state": "patrol", "goal": null}],
        "events": [],
    });
    assert_eq!((trace.len(), &trace[0]), (5, &start));
    let spotted =
        json!({"type": "spotted", "monster": 0, "target": {"player": 0}, "at": [6.75, 1.5]});
    assert_eq!(trace[1]["events"], json!([spotted]));
    assert_eq!(trace[3]["players"][0]["x"], 7.25);
    assert_eq!(trace[3]["monsters"][0]["goal"], json!([7.25, 1.5]));
}

#[test]
fn doors_and_noises_come_on_their_ticks() {
    let scene = |rest: &str| {
        let guard = "[kind.skeleton]\nroams = false\nhearing = 9\n\
                     [[monster]]\nkind = 'skeleton'\nat = [1.5, 1.5]\n";
        let desk = Desk::with([("s.toml", &format!("{CORRIDOR}{guard}{rest}"))]);
        let trace = desk.trace("s.toml --ticks 9");
        let stirs = trace
            .iter()
            .find(|line| line["monsters"][0]["state"] != "idle");
        stirs.map(|line| (line["tick"].clone(), line["monsters"][0]["state"].clone()))
    };
    let doors = "[[player]]\npath = [[0, 7.5, 1.5]]\n\
                 [[door]]\ntick = 5\nat = [4, 1]\nclosed = false\n\
                 [[door]]\ntick = 0\nat = [4, 1]\nclosed = true\n";
    assert_eq!(scene(doors), Some((json!(5), json!("chase"))));
    let noise = "[[noise]]\ntick = 7\nat = [6.5, 1.5]\nloudness = 8\n";
    assert_eq!(scene(noise), Some((json!(7), json!("investigate"))));
}

#[test]
fn bots_run_at_their_speed_and_keep_to_the_floor() {
    let desk = Desk::with([]);
    let rows = desk.json("map demo")["rows"].clone();
    let trace = desk.trace("demo --monsters 0 --players 10 --warmup 0 --ticks 1200");
    let mut run = 0.0;
    for pair in trace.windows(2) {
        for (before, after) in items(&pair[0]["players"])
            .iter()
            .zip(items(&pair[1]["players"]))
        {
            let (at, step) = (place(after), place(after).distance(place(before)));
            assert!(step < 4.501 / 60.0);
            assert_eq!(
                rows[at.y as usize].as_str().unwrap().as_bytes()[at.x as usize],
                b'.'
            );
            run += step;
        }
    }
    assert!(run > 0.98 * 10.0 * 20.0 * 4.5, "{run}");
}

#[test]
fn churn_replaces_its_share_and_keeps_doors_shut() {
    let desk = Desk::with([]);
    let options = "churn --monsters 250 --warmup 0 --ticks 100";
    let last = desk.trace(options).pop().unwrap();
    let monsters = items(&last["monsters"]);
    assert_eq!((monsters.len(), &monsters[249]["id"]), (250, &json!(499)));
    assert_eq!(
        monsters
            .iter()
            .filter(|monster| monster["kind"] == "imp")
            .count(),
        50
    );
    let floor = |line: &str| number(&desk.json(line)["map"]["floor_tiles"]);
    let shut = floor("run --monsters 250 --ticks 0") - floor(&format!("run {options}"));
    assert_eq!(shut, 60.0);
}

#[test]
fn a_resumed_run_equals_an_unbroken_one() {
    let desk = Desk::with([]);
    for name in ["churn", "war", "pathstorm"] {
        let world = format!("{name} --monsters 2k");
        let whole = desk.json(&format!("run {world} --warmup 20 --ticks 130"));
        desk.ok(&format!("run {world} --warmup 20 --ticks 10 --save s.snap"));
        desk.ok(&format!(
            "run {world} --resume s.snap --ticks 50 --threads 1 --save s.snap"
        ));
        let rest = desk.json("run --resume s.snap --ticks 70 --check --repeat 2");
        assert_eq!(
            (&rest["hash"], &rest["scenario"]),
            (&whole["hash"], &json!(name))
        );
        assert_eq!(rest["first_tick"], 80);
    }
    desk.refuses(
        "run pathstorm --resume s.snap --monsters 9",
        "crowd.monsters: 2000 against 9",
    );
    let mut bytes = fs::read(desk.path().join("s.snap")).unwrap();
    bytes[999] ^= 1;
    desk.write("bad.snap", bytes);
    desk.refuses("run --resume bad.snap", "bad.snap: ");
}

#[test]
fn the_stored_samples_are_still_read() {
    let desk = Desk::with([
        ("s.toml", include_str!("../samples/scenario-v1.toml")),
        ("old.json", include_str!("../samples/result-v1.json")),
    ]);
    desk.write("new.json", desk.ok("run s.toml --check --json"));
    desk.ok("compare old.json new.json --threshold 1000000");
    desk.write("s.snap", include_bytes!("../samples/simulation-v1.snap"));
    let resumed = desk.json("run --resume s.snap --check");
    let counts =
        ["seed", "monsters", "players", "first_tick", "ticks"].map(|key| number(&resumed[key]));
    assert_eq!(counts, [7.0, 11.0, 2.0, 120.0, 110.0]);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let desk = Desk::with([]);
    for line in ["map --monsters 20k --json", "run demo", "scenario"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = desk
            .command(line)
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert!(output.status.success(), "{line}: {output:?}");
    }
}
