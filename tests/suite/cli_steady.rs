//! What `run` and `stress` say beyond the raw times: steady times, worst ticks, kinds and threads.

use serde_json::{Value, json};

use crate::cli::{Desk, SMALL, items, number};
use crate::cli_measure::column;

#[test]
fn a_steady_time_is_the_least_of_a_ticks_repeats() {
    let desk = Desk::with([]);
    let run = desk.json(&format!(
        "run {SMALL} --repeat 3 --timings t.csv --budget-ms 1e-9"
    ));
    let times = column(&desk.read("t.csv"), "tick_ms");
    let least = |tick: usize| times[tick].min(times[tick + 20]).min(times[tick + 40]);
    let is_near = |figure: &Value, ms: f64| (number(figure) - ms).abs() < 1e-3;
    assert!(is_near(
        &run["steady_ms"]["mean"],
        (0..20).map(least).sum::<f64>() / 20.0
    ));
    let worst = &run["worst_ticks"][0];
    assert!(is_near(
        &worst["ms"],
        least(number(&worst["tick"]) as usize - 6)
    ));
    assert_eq!(
        (&worst["ms"], &run["ticks_over_budget"]),
        (&run["steady_ms"]["max"], &json!(20))
    );
    assert!(number(&run["calibration_us"]["p10"]) > 0.0);
    assert_eq!(desk.json(&format!("run {SMALL}")).get("steady_ms"), None);
}

#[test]
fn the_report_judges_by_the_budget_and_labels_its_figures() {
    let desk = Desk::with([]);
    let line = format!("run {SMALL} --repeat 2 --budget-ms 1e-9");
    let (report, details) = (desk.ok(&line), desk.ok(&format!("{line} --details")));
    assert!(
        report.starts_with("Does not fit the budget") && report.lines().count() <= 28,
        "{report}"
    );
    for words in [
        "raw p99",
        "steady ms",
        "steer",
        "sight candidates",
        "separation pairs",
        "hash",
    ] {
        assert!(report.contains(words), "no {words} in {report}");
    }
    for words in ["Worst ticks", "by kind", "Use of threads", "Projection"] {
        assert!(
            details.contains(words) && !report.contains(words),
            "{words}"
        );
    }
    assert!(
        desk.ok(&format!("run {SMALL} --budget-ms 1e6"))
            .contains("Fits the budget")
    );
    desk.refuses("run --budget-ms 0", "above 0");
}

#[test]
fn the_kinds_share_the_work_of_the_ticks_after_the_timed_ones() {
    let desk = Desk::with([]);
    let run = desk.json("run --monsters 1k --warmup 40 --ticks 30 --save a");
    let next = desk.json("run --resume a --ticks 30");
    let unbroken = desk.json("run --monsters 1k --warmup 70 --ticks 30");
    assert_eq!(next["hash"], unbroken["hash"]);
    let kinds = &run["by_kind"]["kinds"];
    assert_eq!(
        [&kinds["skeleton"]["monsters"], &kinds["imp"]["monsters"]],
        [800, 200]
    );
    for counter in ["sight_rays", "smell_rays", "decisions"] {
        let shares = ["skeleton", "imp"].map(|kind| number(&kinds[kind]["per_tick"][counter]));
        let all = number(&unbroken["per_tick"][counter]);
        assert!(
            all > 0.0 && (shares[0] + shares[1] - all).abs() < 1e-6,
            "{counter}"
        );
    }
}

#[test]
fn on_one_thread_no_worker_is_idle_and_the_parts_lie_within_their_phase() {
    let run = Desk::with([]).json(&format!("run {SMALL} --threads 1"));
    for (name, phase) in run["parallelism"].as_object().unwrap() {
        let parts = number(&phase["serial_ms"]) + number(&phase["busy_ms"]);
        assert!(
            parts <= 1.001 * number(&run["phases"][name]["mean"]),
            "{name}"
        );
        assert_eq!(phase["idle_ms"], 0.0);
    }
    assert!(number(&run["parallelism"]["steer"]["busy_ms"]) > 0.0);
    let cores = items(&run["projection"])
        .iter()
        .map(|on| number(&on["cores"]));
    assert_eq!(cores.collect::<Vec<_>>(), [4.0, 8.0, 16.0, 64.0]);
}

#[test]
fn results_and_csv_files_name_their_map_file() {
    let desk = Desk::with([("a,b.txt", "....\n....\n")]);
    let world = "--map a,b.txt --players 0 --warmup 0 --ticks 2";
    let run = format!("run {world} --monsters 2 --timings t.csv");
    let stress = format!("stress {world} --counts 2 --csv c.csv");
    assert_eq!(desk.json(&run)["map"]["file"], "a,b.txt");
    for (command, csv) in [(run, "t.csv"), (stress, "c.csv")] {
        assert!(desk.ok(&command).contains("horde on a,b.txt"));
        let csv = desk.read(csv);
        assert!(
            csv.contains(",map_file") && csv.contains(",\"a,b.txt\""),
            "{csv}"
        );
    }
}

#[test]
fn a_picture_names_its_map_file_in_the_legend() {
    let desk = Desk::with([("a.txt", "....\n"), ("b.txt", "....\n")]);
    let picture = |map: &str, option: &str| {
        desk.ok(&format!(
            "render horde --map {map} --monsters 1 --warmup 0 --ticks 1 --out p.png {option}"
        ));
        std::fs::read(desk.path().join("p.png")).unwrap()
    };
    assert!(picture("a.txt", "") != picture("b.txt", ""));
    assert!(picture("a.txt", "--no-legend") == picture("b.txt", "--no-legend"));
}

#[test]
fn stress_repeats_a_world_to_the_hash_of_a_plain_run() {
    let desk = Desk::with([]);
    let length = "churn --warmup 5 --ticks 50";
    let stress = desk.json(&format!(
        "stress {length} --counts 300 --repeat 3 --budget-ms 1e6"
    ));
    let (run, plain) = (
        &stress["runs"][0],
        desk.json(&format!("run {length} --monsters 300")),
    );
    assert_eq!(
        (&run["hash"], &run["repeats"], &run["ticks"]),
        (&plain["hash"], &json!(3), &json!(50))
    );
    assert!(number(&run["steady_ms"]["mean"]) < number(&run["tick_ms"]["mean"]));
    assert_eq!(stress["answers"][0]["max_monsters"], 300);
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_keeps_its_rows_and_reports_them() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let desk = Desk::with([]);
    let line = "run --monsters 20 --warmup 0 --ticks 9m --json --timings t.csv --save s --trace /dev/stderr";
    let mut command = desk.command(line);
    let mut run = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut trace = BufReader::new(run.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap);
    assert!(trace.any(|line| line.starts_with("{\"tick\":3,")));
    let kill = Command::new("sh")
        .args(["-c", &format!("kill -INT {}", run.id())])
        .status();
    assert!(kill.unwrap().success());
    trace.for_each(drop);
    let output = run.wait_with_output().unwrap();
    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(!output.status.success() && !desk.path().join("s").exists());
    assert_eq!(
        column(&desk.read("t.csv"), "tick").last(),
        Some(&number(&result["ticks"]))
    );
}
