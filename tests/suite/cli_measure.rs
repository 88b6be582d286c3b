//! The tool as an instrument: `--timings`, `compare`, `stress` and `profile`.

use serde_json::{Value, json};

use crate::cli::{Desk, SMALL, items, number};

/// The values of one column of a CSV file.
pub fn column(csv: &str, name: &str) -> Vec<f64> {
    let mut rows = csv.lines().map(|row| row.split(',').collect::<Vec<_>>());
    let index = rows
        .next()
        .unwrap()
        .iter()
        .position(|column| *column == name);
    rows.map(|row| row[index.unwrap()].parse().unwrap())
        .collect()
}

#[test]
fn the_timings_are_the_ticks_that_the_result_sums_up() {
    let desk = Desk::with([]);
    let run = desk.json(&format!("run {SMALL} --repeat 3 --timings t.csv"));
    let csv = desk.read("t.csv");
    let ticks = column(&csv, "tick");
    assert_eq!(
        (ticks.len(), ticks[0], ticks[19], ticks[20]),
        (60, 6.0, 25.0, 6.0)
    );
    let figures = [
        ("tick_ms", &run["tick_ms"]["mean"]),
        ("steer_ms", &run["phases"]["steer"]["mean"]),
        ("sight_rays", &run["per_tick"]["sight_rays"]),
    ];
    for (name, figure) in figures {
        let mean = column(&csv, name).iter().sum::<f64>() / 60.0;
        assert!(
            (mean - number(figure)).abs() < 1e-4,
            "{name}: {mean} against {figure}"
        );
    }
}

/// The stored result, with a tick of this mean and median, and this noise.
fn result(mean: f64, p50: f64, noise: f64) -> Value {
    let mut run: Value = serde_json::from_str(include_str!("../samples/result-v1.json")).unwrap();
    run["tick_ms"] = json!({"mean": mean, "p50": p50, "p99": 20, "max": 30, "mean_noise": noise, "p50_noise": noise});
    run
}

#[test]
fn compare_fails_only_for_a_slowdown_beyond_threshold_and_noise() {
    let desk = Desk::with([("old.json", &result(10.0, 10.0, 0.1).to_string())]);
    let cases = [
        (result(10.0, 10.0, 0.1), "", 0),
        (result(5.0, 5.0, 0.1), "", 0),
        (result(11.0, 11.0, 0.1), "", 1),
        (result(11.0, 10.0, 0.1), "", 1),
        (result(10.0, 11.0, 0.1), "", 1),
        (result(11.0, 11.0, 0.1), "--threshold 15%", 0),
        (result(11.0, 11.0, 2.0), "", 0),
    ];
    for (new, option, code) in cases {
        desk.write("new.json", new.to_string());
        let outcome = desk.run(&format!("compare old.json new.json {option}"));
        assert_eq!(outcome.code, Some(code), "{}", outcome.stdout);
        assert!(outcome.stdout.contains("steer") && !outcome.stdout.contains("differ"));
    }
    let mut elsewhere = result(10.0, 10.0, 0.1);
    elsewhere["engine"] = json!("reference");
    elsewhere["machine"]["cpu"] = json!("another");
    elsewhere["hash"] = json!("0000000000000000");
    desk.write("new.json", elsewhere.to_string());
    let notes = desk.ok("compare old.json new.json");
    for subject in ["engines", "machines", "hashes"] {
        assert!(notes.contains(&format!("the {subject} differ")), "{notes}");
    }
}

#[test]
fn compare_refuses_other_workloads_and_other_files() {
    let desk = Desk::with([("foreign.json", "{\"name\": \"x\"}")]);
    let run = |options: &str| desk.ok(&format!("run {SMALL} {options} --json"));
    let old = run("");
    desk.write("old.json", &old);
    let cases = [
        (
            run("--set kind.imp.sight=9"),
            "kind.imp.sight: 8.0 against 9.0",
        ),
        (run("patrol"), "different workloads"),
        (
            old[..old.len() / 2].into(),
            "new.json: this result is empty or truncated",
        ),
        (
            old.replace("\"format_version\":1", "\"format_version\":2"),
            "format_version is 2",
        ),
        (
            old.replace("\"tick_ms\"", "\"tock_ms\""),
            "missing field `tick_ms`",
        ),
    ];
    for (new, expected) in cases {
        desk.write("new.json", new);
        desk.refuses("compare old.json new.json", expected);
    }
    desk.refuses(
        "compare foreign.json old.json",
        "foreign.json: this is not a hordekeep result",
    );
    desk.write("new.json", run("--set kind.imp.sight=8 --threads 1"));
    desk.ok("compare old.json new.json --threshold 1000000");
}

#[test]
fn stress_ramps_to_its_maximum_or_runs_the_listed_counts() {
    let desk = Desk::with([]);
    let ramp = desk.json("stress --warmup 0 --ticks 3 --budget-ms 1e6 --max 5k --csv c.csv");
    assert_eq!(ramp["max_monsters"], 5_000);
    assert_eq!(
        column(&desk.read("c.csv"), "monsters"),
        [1_000.0, 4_000.0, 5_000.0]
    );
    let listed =
        desk.json("stress --warmup 0 --ticks 3 --budget-ms 1e-9 --counts 10,1k --threads 1,2");
    let runs = items(&listed["runs"]);
    let grid: Vec<_> = runs
        .iter()
        .map(|run| [&run["monsters"], &run["threads"]].map(number))
        .collect();
    assert_eq!(
        grid,
        [[10.0, 1.0], [1_000.0, 1.0], [10.0, 2.0], [1_000.0, 2.0]]
    );
    assert_eq!(
        (&listed["max_monsters"], &runs[1]["hash"]),
        (&json!(0), &ramp["runs"][0]["hash"])
    );
    let hopeless = desk.run("stress --warmup 0 --ticks 3 --budget-ms 1e-9");
    assert_eq!(hopeless.code, Some(2));
    assert!(hopeless.stderr.contains("not even one monster fits"));
}

#[test]
fn a_soak_reports_one_world_stretch_by_stretch() {
    let soak = Desk::with([]).json("stress churn --monsters 200 --warmup 4 --soak 0.3");
    let mut tick = 4.0;
    for run in items(&soak["runs"]) {
        assert_eq!(number(&run["first_tick"]), tick);
        tick += number(&run["ticks"]);
    }
    assert!(tick > 4.0);
}

#[cfg(unix)]
#[test]
fn profile_names_the_phases_and_leaves_out_the_set_up() {
    let desk = Desk::with([("profiles/horde.svg", "committed")]);
    desk.ok("profile --monsters 20k --warmup 5 --ticks 4 --seconds 1.5 --threads 2");
    assert_eq!(desk.read("profiles/horde.svg"), "committed");
    let svg = desk.read("profiles/local/horde.svg");
    for phase in ["sight", "separate", "steer"] {
        assert!(svg.contains(&format!("<title>{phase} (")), "no {phase}");
    }
    assert!(svg.contains("<title>hordekeep::tick::steer"));
    assert!(!svg.contains("dungeon") && !svg.contains("clone"));
    assert!(
        desk.path()
            .join("profiles/local/horde.pb")
            .metadata()
            .unwrap()
            .len()
            > 100
    );
    let timeline: Value =
        serde_json::from_str(&desk.read("profiles/local/horde.trace.json")).unwrap();
    let events = items(&timeline["traceEvents"]);
    let on_main = |name: &str| {
        events
            .iter()
            .filter(|event| event["name"] == name && event["tid"] == 0)
            .count()
    };
    assert_eq!([on_main("tick"), on_main("script")], [4, 4]);
    assert!(
        events
            .iter()
            .any(|event| event["name"] == "steer" && event["tid"] != 0)
    );
    desk.refuses("profile --out no/such/folder.svg", "cannot write");
}
