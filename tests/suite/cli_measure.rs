//! The tool as an instrument: `--timings` and `stress`.

use serde_json::json;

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
        ("outside_ms", &run["outside_ms"]["mean"]),
        ("sight_rays", &run["per_tick"]["sight_rays"]),
        ("decisions", &run["per_tick"]["decisions"]),
    ];
    for (name, figure) in figures {
        let mean = column(&csv, name).iter().sum::<f64>() / 60.0;
        assert!(
            (mean - number(figure)).abs() < 1e-4,
            "{name}: {mean} against {figure}"
        );
    }
}

#[test]
fn the_timings_count_each_state_in_its_own_column() {
    let desk = Desk::with([]);
    let run = desk.json(&format!("run siege {SMALL} --timings t.csv"));
    assert!(number(&run["states"]["swarm"]) > 0.0);
    for (state, share) in run["states"].as_object().unwrap() {
        let count: f64 = column(&desk.read("t.csv"), state).iter().sum();
        assert_eq!(count, (number(share) * 300.0 * 20.0).round(), "{state}");
    }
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
fn stress_fails_a_count_near_the_limit_only_after_five_repeats() {
    let (desk, mut budget) = (Desk::with([]), 1e6);
    // Each try sets the budget just below the last one's p99, until the machine repeats that p99.
    let is_near = (0..50).any(|_| {
        let line = format!("stress --counts 500 --warmup 5 --ticks 20 --budget-ms {budget}");
        let run = &desk.json(&line)["runs"][0];
        let [p50, p99] = ["p50", "p99"].map(|figure| number(&run["steady_ms"][figure]));
        let is_near = p99 > budget && p50 < 2.0 * budget;
        assert!(!is_near || run["repeats"] == 5, "{run}");
        budget = 0.8 * p99;
        is_near
    });
    assert!(is_near);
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
