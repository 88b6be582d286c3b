//! `hordekeep compare`.

use serde_json::{Value, json};

use crate::cli::{Desk, SMALL};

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
        assert!(outcome.stdout.contains("steer") && !outcome.stdout.contains("differ:"));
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

/// The words of the first line that starts with this.
fn row<'a>(table: &'a str, start: &str) -> Vec<&'a str> {
    let line = table.lines().find_map(|line| line.strip_prefix(start));
    line.expect(table).split_whitespace().collect()
}

#[test]
fn compare_gives_the_p99_and_the_counters_and_is_not_failed_by_them() {
    let (mut old, mut new) = (result(10.0, 10.0, 0.1), result(10.0, 10.0, 0.1));
    new["tick_ms"]["p99"] = json!(30);
    old["per_tick"] = json!({"sight_rays": 200, "crumbs": 0});
    new["per_tick"] = json!({"sight_rays": 50, "crumbs": 4, "decisions": 7});
    let desk = Desk::with([
        ("old.json", &old.to_string()),
        ("new.json", &new.to_string()),
    ]);
    let table = desk.ok("compare old.json new.json");
    assert_eq!(row(&table, "tick p99"), ["20.00", "30.00", "+50.0%"]);
    assert_eq!(row(&table, "sight_rays"), ["200.0", "50.0", "-75.0%"]);
    assert_eq!(row(&table, "decisions"), ["-", "7.0", "-"]);
    let json = desk.json("compare old.json new.json");
    assert_eq!(json["verdict"], "within_noise");
    assert_eq!(
        json["tick_ms"]["p99"],
        json!({"old": 20.0, "new": 30.0, "percent": 50.0})
    );
    assert_eq!(
        json["per_tick"]["crumbs"],
        json!({"old": 0.0, "new": 4.0, "percent": null})
    );

    desk.write("new.json", result(12.0, 9.0, 0.1).to_string());
    let slower = desk.run("compare old.json new.json --json");
    let json: Value = serde_json::from_str(&slower.stdout).unwrap();
    assert_eq!((slower.code, &json["verdict"]), (Some(1), &json!("slower")));
    assert_eq!(json["tick_ms"]["p50"]["verdict"], "faster");
    assert_eq!(json["tick_ms"]["mean"]["percent"], 20.0);
}

#[test]
fn compare_gives_steady_figures_only_where_both_results_have_them() {
    let repeated = |time: f64, repeats: u32| {
        let mut run = result(10.0, 10.0, 0.1);
        let steady = |time: f64| json!({"mean": time, "p50": time, "p99": 2.0 * time, "max": 30});
        run["steady_ms"] = steady(time);
        run["steady_phases"] = json!({"steer": steady(time / 4.0)});
        run["calibration_us"] = json!({"p10": time, "p50": time, "p90": time});
        run["repeats"] = json!(repeats);
        run.to_string()
    };
    let single = result(10.0, 10.0, 0.1).to_string();
    let (old, new) = (repeated(8.0, 3), repeated(6.0, 9));
    let desk = Desk::with([
        ("old.json", &old),
        ("new.json", &new),
        ("single.json", &single),
    ]);
    let json = desk.json("compare old.json new.json");
    assert_eq!(
        json["steady_ms"]["p99"],
        json!({"old": 16.0, "new": 12.0, "percent": -25.0})
    );
    assert_eq!(json["steady_phases"]["steer"]["new"], 1.5);
    let table = desk.ok("compare old.json new.json");
    let (_, steady) = table.split_once("steady ms").unwrap();
    assert_eq!(row(steady, "tick mean")[..3], ["8.000", "6.000", "-25.0%"]);
    assert!(table.contains("steady times: 3 against 9") && table.contains("8.0 against 6.0 µs"));
    for option in ["", "--json"] {
        let one_sided = desk.ok(&format!("compare single.json new.json {option}"));
        assert!(!one_sided.contains("steady"), "{one_sided}");
    }
}

#[test]
fn compare_takes_different_settings_on_request_and_gives_both_values() {
    let desk = Desk::with([("room.txt", "#####\n#...#\n#...#\n#####\n")]);
    let run = |options: &str| desk.ok(&format!("run --warmup 1 --ticks 3 {options} --json"));
    desk.write("old.json", run("--monsters 5"));
    desk.write(
        "new.json",
        run("--monsters 4 --map room.txt --set kind.imp.sight=9"),
    );
    desk.refuses("compare old.json new.json", "--different-settings");
    let line = "compare old.json new.json --different-settings --threshold 1000000";
    let table = desk.ok(line);
    for expected in ["kind.imp.sight: 8.0 against 9.0", "room.txt: 4 monsters"] {
        assert!(table.contains(expected), "{table}");
    }
    let (json, monsters) = (
        desk.json(line),
        json!({"key": "monsters", "old": "5", "new": "4"}),
    );
    assert!(json["settings"].as_array().unwrap().contains(&monsters));
    assert_eq!(json["same_hash"], false);
}

#[test]
fn compare_judges_steady_times_and_is_unsure_where_noise_hides_the_threshold() {
    // One slow repeat in five has made the raw times' range 30% of them.
    let repeated = |ms: f64, changes: Value| {
        let mut run = result(1.1 * ms, 1.1 * ms, 3.0);
        run["repeats"] = json!(5);
        run["steady_ms"] = json!({"mean": ms, "p50": ms, "p99": 20, "max": 30, "mean_noise": 0.1, "p50_noise": 0.1});
        run["calibration_us"] = json!({"p10": 50, "p50": 50, "p90": 50});
        run.as_object_mut()
            .unwrap()
            .extend(changes.as_object().unwrap().clone());
        run.to_string()
    };
    let desk = Desk::with([("old.json", &repeated(10.0, json!({})))]);
    let steady = |noise: f64| json!({"mean": 11.5, "p50": 11.5, "p99": 20, "max": 30, "mean_noise": noise, "p50_noise": noise});
    let of_release_0_2 = json!({"mean": 11.5, "p50": 11.5, "p99": 20, "max": 30});
    for (ms, changes, verdict) in [
        (11.5, json!({}), "slower"),
        (11.5, json!({"steady_ms": of_release_0_2}), "slower"),
        (8.5, json!({}), "faster"),
        (10.1, json!({}), "within_noise"),
        (10.3, json!({}), "within_threshold"),
        (10.45, json!({}), "unsure"),
        (11.5, json!({"steady_ms": steady(2.0)}), "unsure"),
        (11.5, json!({"steady_ms": null}), "unsure"),
        (
            11.5,
            json!({"unreliable": true, "cpu_share": 0.5}),
            "unsure",
        ),
        (
            11.5,
            json!({"calibration_us": {"p10": 60, "p50": 60, "p90": 60}}),
            "unsure",
        ),
    ] {
        desk.write("new.json", repeated(ms, changes.clone()));
        let outcome = desk.run("compare old.json new.json --json");
        let found: Value = serde_json::from_str(&outcome.stdout).unwrap();
        let expected = (Some(i32::from(verdict == "slower")), &json!(verdict));
        assert_eq!(
            (outcome.code, &found["verdict"]),
            expected,
            "{ms}, {changes}"
        );
    }
}
