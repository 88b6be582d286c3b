//! `hordekeep profile`.

use serde_json::Value;

use crate::cli::{Desk, items};

const CROWD: &str = "--monsters 20k --warmup 5 --ticks 40";

/// Profiles for longer and longer, until even a busy machine has given enough samples.
fn sample_well(desk: &Desk, line: &str) -> String {
    let is_enough = |table: &String| {
        let (before, _) = table.split_once(" sample").unwrap();
        let samples = before.rsplit(' ').next().unwrap().replace(',', "");
        samples.parse::<u32>().unwrap() >= 300
    };
    let profile = |seconds: u32| desk.ok(&format!("{line} --seconds {seconds}"));
    let mut tables = [3, 8, 32, 128].into_iter().map(profile);
    tables.find(is_enough).unwrap()
}

/// The names of a graph's boxes.
fn boxes(svg: &str) -> Vec<&str> {
    let titles = svg.split("<title>").skip(1);
    let names = titles.filter_map(|rest| rest.split_once("</title>")?.0.rsplit_once(" ("));
    names.map(|(name, _)| name).collect()
}

/// The slices of a timeline that have this name.
fn slices(timeline: &str, name: &str) -> Vec<Value> {
    let timeline: Value = serde_json::from_str(timeline).unwrap();
    let events = items(&timeline["traceEvents"]).iter();
    let named = events.filter(|event| event["name"] == name);
    named.cloned().collect()
}

#[test]
fn profile_names_the_phases_and_leaves_out_the_set_up() {
    let desk = Desk::with([("profiles/horde.svg", "committed")]);
    let table = sample_well(&desk, &format!("profile {CROWD} --threads 2"));
    let functions = table.split_once("total  function\n").unwrap().1.lines();
    let own = functions.map_while(|line| line.split_once('%')?.0.trim().parse().ok());
    let own: Vec<f64> = own.collect();
    assert!(own.len() == 15 && own.iter().rev().is_sorted(), "{table}");
    assert!(table.contains("%  steer > "), "{table}");
    let profile = std::fs::read(desk.path().join("profiles/local/horde.pb")).unwrap();
    assert_eq!(profile[..2], [0x1f, 0x8b], "a pprof file is gzipped");
    assert_eq!(desk.read("profiles/horde.svg"), "committed");
    let svg = desk.read("profiles/local/horde.svg");
    let boxes = boxes(&svg);
    for phase in ["sight", "separate", "steer"] {
        assert!(boxes.contains(&phase), "no {phase} in {boxes:?}");
    }
    for noise in [
        "dungeon",
        "in_profile",
        "boxed_clone",
        "hordekeep",
        "_in_lanes",
        "avx2::",
        "{",
    ] {
        assert!(!boxes.iter().any(|name| name.contains(noise)), "{boxes:?}");
    }
    let timeline = desk.read("profiles/local/horde.trace.json");
    let counts = ["tick", "script"].map(|name| slices(&timeline, name).len());
    assert_eq!(counts, [40, 40]);
    assert!(
        slices(&timeline, "steer")
            .iter()
            .all(|span| span["tid"] != 0)
    );
    desk.refuses("profile --out no/such/folder.svg", "cannot write");
}

#[test]
fn the_swarm_field_is_drawn_under_plan() {
    let desk = Desk::with([]);
    sample_well(&desk, &format!("profile siege {CROWD} --threads 1"));
    let svg = desk.read("profiles/local/siege.svg");
    // The samples that a box covers.
    let span = |name: &str| {
        let rest = svg.split_once(&format!("<title>{name} (")).expect(name).1;
        let [x, width] = ["fg:x=\"", "fg:w=\""].map(|key| {
            let value = rest.split_once(key).unwrap().1.split('"').next();
            value.unwrap().parse::<u32>().unwrap()
        });
        x..x + width
    };
    assert!(span("plan").contains(&span("field::advance").start));
}

/// Steering is one real function. If its samples were merged, it would have one inlined stack.
#[test]
fn profile_goes_inside_a_kernel_and_compares_two_runs() {
    let desk = Desk::with([]);
    let line = format!("profile patrol {CROWD} --threads 1");
    sample_well(&desk, &line);
    let svg = desk.read("profiles/local/patrol.svg");
    let inside = |name: &&str| {
        ["feelers::", "slide::", "forces::"]
            .iter()
            .any(|it| name.starts_with(it))
    };
    let mut modules: Vec<_> = (boxes(&svg).into_iter().filter(inside))
        .map(|name| name.split(':').next())
        .collect();
    modules.sort_unstable();
    modules.dedup();
    assert!(modules.len() >= 2, "{:?}", boxes(&svg));
    let timeline = desk.read("profiles/local/patrol.trace.json");
    let [sight, steer] = ["sight", "steer"].map(|phase| slices(&timeline, phase));
    assert!(steer.len() > 40 && steer.len() % 40 == 0, "{}", steer.len());
    assert_eq!(sight.len(), steer.len(), "one of each for every block");
    let start = |span: &Value| span["ts"].as_f64().unwrap();
    let starts = (sight.iter().zip(&steer)).flat_map(|(sight, steer)| [sight, steer].map(start));
    assert!(starts.is_sorted(), "each block is finished before the next");

    let table = desk.ok(&format!(
        "{line} --seconds 2 --diff profiles/local/patrol.pb"
    ));
    assert!(
        table.contains("old: patrol.pb (patrol: 20,000 monsters; fast"),
        "{table}"
    );
    assert!(table.contains("µs of CPU a tick"), "{table}");
    assert!(
        desk.read("profiles/local/patrol-diff.svg")
            .contains("against patrol.pb")
    );
    assert_eq!(desk.read("profiles/local/patrol.svg"), svg);
}

#[test]
fn a_stored_profile_keeps_its_title_and_its_cost_a_tick() {
    let desk = Desk::with([]);
    desk.write("old.pb", include_bytes!("../samples/profile-v2.pb"));
    let table = desk.ok(&format!("profile {CROWD} --seconds 1 --diff old.pb"));
    let title = "old: old.pb (patrol: 20,000 monsters; fast engine, SIMD avx2, 1 thread)";
    assert!(
        table.contains(title) && table.contains(" 600.7 "),
        "{table}"
    );
}

#[test]
fn profile_compares_with_a_released_profile_and_refuses_other_files() {
    let released = include_bytes!("../samples/profile-v1.pb");
    let desk = Desk::with([("empty.pb", ""), ("text.pb", "tick;steer 12\n")]);
    desk.write("old.pb", released);
    desk.write("half.pb", &released[..released.len() / 2]);
    let table = desk.ok(&format!(
        "profile {CROWD} --seconds 2 --diff old.pb --out new.svg"
    ));
    assert!(
        table.contains("% of the samples") && table.contains(" 17.4 "),
        "{table}"
    );
    assert!(
        desk.read("new.svg")
            .contains("<title>tick (100.0 to 100.0 ")
    );
    for file in ["empty.pb", "text.pb", "half.pb"] {
        let expected = format!("--diff {file}: this is damaged, or is not a profile");
        desk.refuses(&format!("profile --diff {file}"), &expected);
    }
    desk.refuses("profile --diff none.pb", "none.pb: cannot read");
    desk.refuses(
        "profile --diff old.pb --out old.svg",
        "also the --diff file",
    );
}

#[test]
fn profile_replays_the_tick_that_is_asked_for() {
    let desk = Desk::with([]);
    let line = "profile patrol --monsters 20k --warmup 2 --ticks 6 --seconds 2 --threads 1";
    let ticks_of = |name: &str| -> Vec<u64> {
        let ticks = slices(
            &desk.read(&format!("profiles/local/{name}.trace.json")),
            "tick",
        );
        let number = |tick: &Value| tick["args"]["tick"].as_u64().unwrap();
        ticks.iter().map(number).collect()
    };
    for tick in [1, 8] {
        let table = desk.ok(&format!("{line} --tick {tick}"));
        assert!(table.starts_with(&format!("patrol: 20,000 monsters, tick {tick}\n")));
        let name = format!("patrol-tick-{tick}");
        assert_eq!(ticks_of(&name), [tick]);
        let svg = desk.read(&format!("profiles/local/{name}.svg"));
        assert!(!svg.contains("boxed_clone"), "the copying was sampled");
    }
    let table = desk.ok(&format!("{line} --tick worst"));
    let worst = ticks_of("patrol-tick-worst")[0];
    assert!((3..=8).contains(&worst) && table.contains(&format!("tick {worst}, the worst")));
    desk.refuses(&format!("{line} --tick 9"), "the run ends with tick 8");
    for tick in ["0", "-1", "best"] {
        desk.refuses(&format!("{line} --tick {tick}"), "or `worst`");
    }
}
