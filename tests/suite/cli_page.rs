//! The pages that `--html` writes.

use crate::cli::{CORRIDOR, Desk, SMALL, items, number};

/// What lies between each `open` and the next `close`.
fn between<'a>(page: &'a str, open: &str, close: &str) -> Vec<&'a str> {
    let parts = page.split(open).skip(1);
    parts
        .map(|part| part.split_once(close).unwrap().0)
        .collect()
}

fn verdict(page: &str) -> &str {
    between(page, "<strong>", "</strong>")[0]
}

/// From a heading to the next.
fn section<'a>(page: &'a str, title: &str) -> &'a str {
    let (_, rest) = page.split_once(&format!("<h2>{title}")).expect(title);
    rest.split("<h2").next().unwrap()
}

fn assert_stands_alone(page: &str) {
    for outside in [
        "<script", "<link", "<img", "src=", "href=", "url(", "@import",
    ] {
        assert!(!page.contains(outside), "{outside}");
    }
    assert!(!page.contains("NaN") && !page.contains(">inf"));
    for colour in between(page, "fill=\"#", "\"") {
        let rule = format!("[fill=\"#{colour}\"]{{fill:var(");
        assert!(page.contains(&rule), "{colour} would not follow the theme");
    }
}

/// The height of each layer of a section's first chart, from the top one down, at one tick.
fn layer_heights(section: &str, tick: usize) -> Vec<f64> {
    let chart = between(section, "<svg", "</svg>")[0];
    let height = |polygon: &str| {
        let corners = between(polygon, "points=\"", "\"")[0].split_whitespace();
        let ys: Vec<f64> = corners
            .map(|corner| corner.split_once(',').unwrap().1.parse().unwrap())
            .collect();
        // An arrow is a polygon too.
        (ys.len() > 3).then(|| ys[ys.len() - 1] - ys[tick])
    };
    let polygons = between(chart, "<polygon", "/>");
    polygons.into_iter().filter_map(height).collect()
}

#[test]
fn a_page_of_a_run_shows_its_result() {
    let desk = Desk::with([]);
    let line = format!("run {SMALL} --repeat 2 --budget-ms 1e6 --html p.html");
    let (result, page) = (desk.json(&line), desk.read("p.html"));
    assert_stands_alone(&page);
    assert_eq!(verdict(&page), "Fits the budget");
    let facts = between(section(&page, "What was measured"), "<dd>", "</dd>");
    assert_eq!(facts[0], format!("hordekeep {line} --json"));
    assert!(facts.contains(&result["hash"].as_str().unwrap()));

    let times = section(&page, "Time per tick, by phase");
    let phases = result["phases"].as_object().unwrap();
    let legend = between(times, "</i>", "</li>");
    assert!(phases.keys().all(|name| legend.contains(&name.as_str())));
    let heights = layer_heights(times, 3);
    assert_eq!(heights.len(), phases.len() + 1);
    assert!(heights.is_sorted_by(|upper, lower| upper >= lower));

    let worst = items(&result["worst_ticks"]).iter();
    let worst: Vec<String> = worst.map(|tick| tick["tick"].to_string()).collect();
    assert_eq!(
        between(section(&page, "Worst ticks"), "<tr><td>", "<"),
        worst
    );
    let counters = between(section(&page, "Workload over time"), "<b>", "</b>");
    assert_eq!(
        counters.len(),
        result["per_tick"].as_object().unwrap().len()
    );
    assert!(section(&page, "Distribution").contains("steady p99"));

    desk.ok(&format!("run {SMALL} --budget-ms 0.000001 --html p.html"));
    let page = desk.read("p.html");
    assert_eq!(verdict(&page), "Does not fit the budget");
    assert!(page.contains("Over budget: 20 of 20 ticks."));
}

#[test]
fn the_states_are_stacked_to_their_shares() {
    let desk = Desk::with([]);
    let result = desk.json("run --monsters 2k --warmup 60 --ticks 1 --html p.html");
    let page = desk.read("p.html");
    let heights = layer_heights(section(&page, "Workload over time"), 0);
    let shares = result["states"].as_object().unwrap().values().map(number);
    let shares: Vec<f64> = shares.filter(|share| *share > 0.0).collect();
    assert!(shares.len() > 2 && heights.len() == shares.len());
    let mut so_far = 0.0;
    for (share, height) in shares.iter().zip(heights.iter().rev()) {
        so_far += share;
        assert!((height / heights[0] - so_far).abs() < 0.005);
    }
}

#[test]
fn a_page_is_small_and_whole_for_any_number_of_ticks() {
    let desk = Desk::with([("s.toml", CORRIDOR)]);
    for ticks in ["0", "1", "600", "200k"] {
        desk.ok(&format!("run s.toml --ticks {ticks} --html p.html"));
        let page = desk.read("p.html");
        assert_stands_alone(&page);
        assert!(page.len() < 500_000 && page.ends_with("</html>\n"));
        assert_eq!(page.contains("<svg"), ticks != "0");
        assert_eq!(page.contains("is the mean of 334 ticks"), ticks == "200k");
    }
}

#[test]
fn every_mode_of_every_command_writes_all_its_outputs() {
    let desk = Desk::with([]);
    desk.ok("run --monsters 30 --warmup 0 --ticks 1 --save s.snap");
    let mut lines = Vec::from(["stress --monsters 0 --soak 0.02 --csv".to_owned()]);
    for mode in [
        "run --monsters 0 --details --timings",
        "run --monsters 30 --engine reference --details --check --timings",
        "run --resume s.snap --details --trace t --save t.snap --timings",
        "stress --monsters 30 --max 60 --budget-ms 1e6 --csv",
        "stress --counts 0,30 --threads 1,2 --budget-ms 1e-9 --csv",
        "sweep --vary monsters=0 --csv",
        "sweep --monsters 30 --vary simd=off,auto --vary seed=1,2 --csv",
    ] {
        lines.extend([1, 2].map(|repeat| mode.replacen(' ', &format!(" --repeat {repeat} "), 1)));
    }
    for line in lines {
        for (ticks, format) in [(1, ""), (3, "--json")] {
            let line = format!("{line} rows.csv --warmup 1 --ticks {ticks} --html p.html {format}");
            let (printed, page, csv) = (desk.ok(&line), desk.read("p.html"), desk.read("rows.csv"));
            assert_stands_alone(&page);
            assert!(page.ends_with("</html>\n"), "{line}");
            assert!(
                !printed.contains("NaN") && !printed.contains("inf"),
                "{line}: {printed}"
            );
            let is_json = serde_json::from_str::<serde_json::Value>(&printed).is_ok();
            assert_eq!(is_json, format == "--json", "{line}");
            let widths: Vec<usize> = csv.lines().map(|row| row.split(',').count()).collect();
            assert!(
                widths.len() > 1 && widths.iter().all(|width| *width == widths[0]),
                "{line}"
            );
            ["p.html", "rows.csv"]
                .iter()
                .for_each(|name| desk.write(name, ""));
        }
    }
}

#[test]
fn a_page_of_a_stress_test_shows_every_run_and_the_largest_that_fits() {
    let desk = Desk::with([]);
    let stress = "stress --warmup 2 --ticks 5 --threads 1 --html p.html";
    let curve = desk.json(&format!("{stress} --counts 30,3k,300 --budget-ms 1e6"));
    let page = desk.read("p.html");
    assert_stands_alone(&page);
    assert_eq!(verdict(&page), "3,000 monsters within 1000000 ms");
    for run in items(&curve["runs"]) {
        assert!(section(&page, "Phases").contains(run["hash"].as_str().unwrap()));
    }
    assert!(page.contains("Tick by tick: monsters=3000,"));

    desk.ok(&format!("{stress} --counts 300,30,3k --budget-ms 0.000001"));
    let page = desk.read("p.html");
    assert_eq!(verdict(&page), "None of these counts fits 0.000001 ms");
    assert!(page.contains("Tick by tick: monsters=30,"));

    desk.ok(&format!("{stress} --monsters 30 --soak 0.05"));
    assert_eq!(
        verdict(&desk.read("p.html")),
        "The invariants held after every tick"
    );
}

#[test]
fn a_page_of_a_sweep_has_a_line_for_each_setting_and_a_row_for_each_point() {
    let desk = Desk::with([]);
    let keys = "--vary monsters=30,90,60 --vary engine=fast,reference";
    let sweep = desk.json(&format!("sweep --warmup 2 --ticks 5 {keys} --html p.html"));
    let page = desk.read("p.html");
    assert_stands_alone(&page);
    let curves = section(&page, "Time per tick, against monsters");
    assert!(curves.contains("engine=fast, p99") && curves.contains("engine=reference, p99"));
    assert!(!page.contains("against engine"));
    let rows = between(section(&page, "Phases"), "<tr><td>", "</tr>");
    assert_eq!(rows.len(), 6);
    for (row, run) in rows.iter().zip(items(&sweep["runs"])) {
        assert!(row.starts_with(&format!("{}<", run["monsters"])));
        assert!(row.contains(run["hash"].as_str().unwrap()));
    }
}

#[cfg(unix)]
#[test]
fn the_names_that_a_user_chose_stay_text() {
    let scenario = "[map]\nfile = '<u>&map.txt'\n[kind.'<u>kind']\nlike = 'imp'\n\
                    [crowd]\nmonsters = 4\nmix = { '<u>kind' = 1 }\n";
    let map = "#########\n#.......#\n#########\n";
    let desk = Desk::with([("<u>name.toml", scenario), ("<u>&map.txt", map)]);
    for command in [
        "run",
        "stress --counts 4",
        "sweep --vary kind.<u>kind.sight=3,4",
    ] {
        desk.ok(&format!("{command} <u>name.toml --ticks 3 --html p.html"));
        let page = desk.read("p.html");
        assert!(!page.contains("<u>"), "{command}");
        for name in ["&lt;u&gt;name", "&lt;u&gt;&amp;map.txt", "&lt;u&gt;kind"] {
            assert!(page.contains(name), "{command}: {name}");
        }
    }
}

#[test]
fn a_bad_place_for_a_page_is_refused_before_the_run() {
    let desk = Desk::with([("s.toml", CORRIDOR)]);
    for command in ["run", "stress", "sweep --vary seed=1,2"] {
        let line = format!("{command} s.toml --html");
        desk.refuses(&format!("{line} s.toml"), "choose another name");
        desk.refuses(&format!("{line} no/p.html"), "create it first");
    }
    desk.ok("run s.toml --ticks 1 --save s.snap");
    desk.refuses(
        "run --resume s.snap --html s.snap",
        "also the --resume file",
    );
}

#[test]
fn a_sweep_has_no_half_threads_and_its_bars_hold_the_whole_tick() {
    let desk = Desk::with([]);
    desk.ok(
        "sweep --monsters 50 --warmup 0 --ticks 5 --repeat 1 --vary threads=1,2 --html page.html",
    );
    let page = desk.read("page.html");
    // The last chart of the section is the narrow one, and its last labels are those along x.
    let labels = between(
        section(&page, "Time per tick, against threads"),
        "<text",
        "</text>",
    );
    let labels = labels
        .iter()
        .filter_map(|label| label.split('>').next_back());
    assert_eq!(
        labels.rev().take(2).map(str::trim).collect::<Vec<_>>(),
        ["2", "1"]
    );
    assert!(section(&page, "The mean tick, by phase").contains("title=\"outside: "));
}
