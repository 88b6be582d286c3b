//! What was measured, where and how: enough to run it again.

use super::html::Page;
use crate::measure::calibration::Calibration;
use crate::measure::result::RunResult;
use crate::measure::units::{counted, grouped};

pub fn crowd(run: &RunResult) -> String {
    let monsters = counted(run.monsters, "monster");
    format!("{monsters}, {}", counted(run.players, "player"))
}

/// The warnings that hold for any of these runs, each once.
pub fn warnings(page: &mut Page, runs: &[&RunResult]) {
    if runs.iter().any(|run| run.build.debug) {
        page.warning("This is a debug build, so its timings mean nothing. Build with --release.");
    }
    let disturbed = runs.iter().filter(|run| run.unreliable).count();
    if disturbed > 0 {
        let which = match runs.len() {
            1 => "this run".into(),
            all => format!("{disturbed} of the {all} runs"),
        };
        page.warning(&format!(
            "Unreliable: the system kept taking the CPU from {which}. \
             Stop other programs, or use fewer --threads."
        ));
    }
    if let Some(drift) = calibration(runs).and_then(|loop_us| loop_us.drift()) {
        page.warning(&drift);
    }
}

fn calibration(runs: &[&RunResult]) -> Option<Calibration> {
    let each = runs.iter().filter_map(|run| run.calibration_us);
    each.reduce(Calibration::span)
}

fn noise(runs: &[&RunResult]) -> String {
    let switches: u64 = runs.iter().map(|run| run.context_switches).sum();
    let speed = calibration(runs).map_or(String::new(), |Calibration { p10, p90, .. }| {
        format!("; the calibration loop took {p10:.1} to {p90:.1} µs")
    });
    format!(
        "context switches while timing: {}{speed}",
        grouped(switches)
    )
}

/// Lists what all these runs share. What differs between them is in the page's table.
pub fn section(page: &mut Page, runs: &[&RunResult]) {
    page.section("What was measured", "");
    let all: Vec<_> = runs.iter().map(|run| facts(run)).collect();
    let shared = all.first().into_iter().flatten();
    let shared = shared.filter(|fact| all.iter().all(|facts| facts.contains(fact)));
    let listed = [("Command", command())].into_iter().chain(shared.cloned());
    page.facts(listed.chain([("Noise", noise(runs))]));
    let settings = runs.first().into_iter().flat_map(|run| &run.workload);
    let shared = settings
        .filter(|(key, value)| runs.iter().all(|run| run.workload.get(*key) == Some(value)));
    page.folded("The scenario's settings", |page| {
        page.facts(shared.map(|(key, value)| (key.as_str(), value.clone())));
    });
}

fn facts(run: &RunResult) -> Vec<(&'static str, String)> {
    let (map, machine, build) = (&run.map, &run.machine, &run.build);
    let floor = counted(map.floor_tiles, "floor tile");
    let waypoints = counted(map.waypoints, "waypoint");
    let (ticks, before) = (grouped(run.ticks), grouped(run.first_tick));
    let repeats = counted(run.repeats, "time");
    let cores = counted(machine.cores as u64, "core");
    let profile = if build.debug { "debug" } else { "release" };
    vec![
        ("Scenario", run.scenario.clone()),
        ("Seed", run.seed.to_string()),
        ("Crowd", crowd(run)),
        ("Map file", map.file.clone().unwrap_or("none".into())),
        (
            "Map",
            format!("{} × {}, {floor}, {waypoints}", map.width, map.height),
        ),
        (
            "Ticks",
            format!("{ticks} timed after {before}, run {repeats}"),
        ),
        ("Engine", run.engine.clone()),
        ("SIMD", run.simd.clone()),
        ("Threads", run.threads.to_string()),
        (
            "Machine",
            format!(
                "{}, {cores}, {} on {}",
                machine.cpu, machine.os, machine.arch
            ),
        ),
        (
            "Build",
            format!("{}, {profile}, {}", build.version, build.compiler),
        ),
        ("Hash", run.hash.clone()),
    ]
}

/// This process's command line, quoted for a shell.
fn command() -> String {
    let words = std::env::args_os().skip(1).map(|word| {
        let word = word.to_string_lossy();
        let is_plain = |c: char| c.is_alphanumeric() || "-_.,/=:+@%".contains(c);
        if !word.is_empty() && word.chars().all(is_plain) {
            word.into_owned()
        } else {
            format!("'{}'", word.replace('\'', r"'\''"))
        }
    });
    words.fold("hordekeep".into(), |line, word| line + " " + &word)
}
