//! `sweep`, and the choice of an instruction set.

use hordekeep::InstructionSet;
use serde_json::{Value, json};

use crate::cli::{Desk, SMALL, items, number};

#[test]
fn points_are_judged_by_the_budget_and_cost_by_steady_times() {
    let desk = Desk::with([]);
    let line = "sweep --vary monsters=50 --warmup 0 --ticks 9 --html p.html --csv p.csv";
    for (budget, over, fits) in [("0.000001", 9, 0), ("90000", 0, 1)] {
        let run = &desk.json(&format!("{line} --budget-ms {budget}"))["runs"][0];
        assert_eq!(run["ticks_over_budget"], over);
        let verdict = format!("Within {budget} ms at p99: {fits} of 1 point");
        assert!(desk.read("p.html").contains(&verdict));
        let csv = desk.read("p.csv");
        let ns: f64 = csv.trim().rsplit(',').next().unwrap().parse().unwrap();
        assert!((ns - run["steady_ms"]["mean"].as_f64().unwrap() * 1e6 / 50.0).abs() < 1e-3);
    }
}

#[test]
fn each_point_is_the_run_that_its_values_describe() {
    let desk = Desk::with([]);
    let shared = "chase --warmup 5 --ticks 37";
    let sweep = desk.json(&format!(
        "sweep {shared} --vary monsters=200,1k --vary kind.skeleton.sight=2.5,12 \
         --vary threads=1,3 --vary simd=off --csv rows.csv --html page.html"
    ));
    let (runs, csv) = (items(&sweep["runs"]), desk.read("rows.csv"));
    let rows: Vec<Vec<&str>> = csv.lines().map(|row| row.split(',').collect()).collect();
    assert_eq!((runs.len(), rows.len()), (8, 9));
    assert_eq!(
        runs[5]["point"],
        json!({"monsters": 1000, "kind.skeleton.sight": 2.5, "threads": 3, "simd": "off"})
    );
    for (run, row) in runs.iter().zip(&rows[1..]) {
        let point = &run["point"];
        let alone = desk.json(&format!(
            "run {shared} --repeat 3 --simd off --monsters {} --threads {} --set kind.skeleton.sight={}",
            point["monsters"], point["threads"], point["kind.skeleton.sight"]
        ));
        for field in [
            "hash", "threads", "simd", "ticks", "warmup", "repeats", "per_tick", "by_kind",
        ] {
            assert_eq!(run[field], alone[field], "{field} at {point}");
        }
        for field in alone.as_object().unwrap().keys() {
            assert!(run.get(field).is_some(), "{field}");
        }
        let cell = |name| row[rows[0].iter().position(|column| *column == name).unwrap()];
        assert_eq!(cell("hash"), run["hash"]);
        let steady: f64 = cell("steady_mean_ms").parse().unwrap();
        assert!((steady - number(&run["steady_ms"]["mean"])).abs() < 1e-6);
    }
    assert!(desk.read("page.html").contains("kind.skeleton.sight"));
}

#[test]
fn a_value_may_be_a_table_or_a_name_and_stays_text() {
    let room = "#####\n#...#\n#...#\n#####\n";
    let desk = Desk::with([("=a.txt", room), ("b,c.txt", room)]);
    let table = desk.ok(
        "sweep --monsters 3 --ticks 2 --repeat 1 --csv rows.csv --vary map.file==a.txt,\"b,c.txt\" \
         --vary crowd.mix={imp=1,archer=2},{imp=1}",
    );
    assert!(
        ["4 points", "b,c.txt   {imp=1,archer=2}", "steer"]
            .iter()
            .all(|words| table.contains(words)),
        "{table}"
    );
    let csv = desk.read("rows.csv");
    assert!(csv.contains("\n'=a.txt,\"{imp=1,archer=2}\",3,"), "{csv}");
    assert!(csv.contains("\n\"b,c.txt\",{imp=1},3,"), "{csv}");
}

#[test]
fn a_bad_value_is_refused_before_any_point_runs() {
    let desk = Desk::with([("room.txt", "####\n#..#\n####\n")]);
    let many: Vec<String> = (0..40).map(|number| number.to_string()).collect();
    let many = many.join(",");
    for (options, expected) in [
        ("--vary monsters=10,many", "at monsters=many"),
        ("--vary threads=1,0", "at threads=0"),
        ("--vary simd=off,quick", "at simd=quick"),
        (
            "--vary kind.skeleton.sight=5,500",
            "at kind.skeleton.sight=500",
        ),
        ("--vary kind.skeleton.sihgt=5", "sight"),
        ("--vary map.file=room.txt,lost.txt", "at map.file=lost.txt"),
        ("--map room.txt --vary monsters=1,20k", "at monsters=20k"),
        ("--vary ticks=1,0", "at least one timed tick"),
        ("--vary seed=1,,2", "empty"),
        ("--vary monsters=1k,1000", "twice"),
        ("--vary monsters=1 --vary crowd.monsters=2", "twice"),
        ("--vary monsters=1,2 --monsters 2", "both varied and set"),
        ("--vary threads=1,2 --threads 2", "both varied and set"),
        ("--vary seed", "KEY=V1,V2"),
        (
            "--vary map.file=room.txt --csv room.txt",
            "also the map file",
        ),
        (
            &format!("--vary seed={many} --vary players={many}"),
            "the limit",
        ),
    ] {
        // No point could finish this warm-up.
        desk.refuses(&format!("sweep demo --warmup 1000m {options}"), expected);
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_finished_points() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let desk = Desk::with([]);
    let mut command = desk.command("sweep demo --vary warmup=1,1000m --json --csv rows.csv");
    let mut sweep = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(sweep.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap);
    assert!(lines.any(|line| line.starts_with("done: warmup=1 (") && line.ends_with("left)")));
    let kill = format!("kill -INT {}", sweep.id());
    assert!(
        Command::new("sh")
            .args(["-c", &kill])
            .status()
            .unwrap()
            .success()
    );
    let output = sweep.wait_with_output().unwrap();
    let kept: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(!output.status.success());
    assert_eq!(
        (items(&kept["runs"]).len(), &kept["points"]),
        (1, &json!(2))
    );
    assert_eq!(desk.read("rows.csv").lines().count(), 2);
}

#[test]
fn an_instruction_set_is_used_or_refused() {
    use InstructionSet::*;
    let desk = Desk::with([
        ("room.txt", "####\n#..#\n####\n"),
        ("rays.txt", "1 1 2 1\n"),
    ]);
    for set in [Scalar, Avx2, Avx512, Neon] {
        let name = set.name();
        let run = format!("run {SMALL} --simd {name}");
        if set.is_available() {
            assert_eq!(desk.json(&run)["simd"], name);
            continue;
        }
        let rays = format!("rays room.txt rays.txt --simd {name}");
        for line in [run, rays, format!("sweep demo --vary simd=off,{name}")] {
            desk.refuses(&line, &format!("--simd {name}: "));
        }
    }
}
