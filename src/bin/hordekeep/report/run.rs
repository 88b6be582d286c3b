//! The report on one run.

use super::Table;
use crate::measure::FRAME_MS;
use crate::measure::calibration::Calibration;
use crate::measure::result::{Outlier, RunResult};
use crate::measure::sample::{OUTSIDE, counter_names};
use crate::measure::stats::{Summary, ratio};
use crate::measure::units::{
    counted, decimals_for, grouped, mean_count, megabytes, printable, words,
};

/// For a terminal. The answer comes first, and what explains it only with `details`.
pub fn text(run: &RunResult, details: bool) -> String {
    let (answer, reason) = verdict(run);
    let mut text = format!("{answer}: {reason}\n");
    text.extend(doubts(&[run]).iter().map(|doubt| format!("{doubt}\n")));
    let mut lines = facts(run);
    if run.ticks > 0 {
        text += &format!("\n{}", phases(run));
        lines.splice(..0, work(run));
    }
    text += "\n";
    lines.retain(|(name, _)| {
        details || !["states", "routes", "map", "build", "noise"].contains(name)
    });
    text += &listed(lines);
    for table in causes(run).iter().filter(|_| details) {
        text += &format!("\n{}\n{}\n{table}", table.title, table.caption);
    }
    text
}

/// Each fact beside its name, broken at its commas to fit a narrow terminal.
pub fn listed(facts: impl IntoIterator<Item = (&'static str, String)>) -> String {
    let mut lines: Vec<String> = Vec::new();
    for (name, fact) in facts {
        lines.push(format!("{name:<10}"));
        for item in printable(&fact).split_inclusive(", ") {
            match lines.last_mut() {
                Some(line) if line.len() <= 10 || line.len() + item.len() <= 90 => *line += item,
                _ => lines.push(format!("{:10}{item}", "")),
            }
        }
    }
    (lines.iter().map(|line| format!("{}\n", line.trim_end()))).collect()
}

/// Whether the run fits its budget, and the figures that say so.
pub fn verdict(run: &RunResult) -> (String, String) {
    if run.ticks == 0 {
        return (
            "No tick was timed".into(),
            "count of ticks is 0, and --ticks sets it.".into(),
        );
    }
    let (p99, budget) = (run.steady_or_raw().p99, run.budget_ms);
    let fits = if run.fits() { "Fits" } else { "Does not fit" };
    let aim = if budget == FRAME_MS {
        "60 Hz"
    } else {
        "the budget"
    };
    let decimals = decimals_for(p99) - 1;
    let (raw_p99, raw_ns) = (run.tick_ms.p99, run.ns_per_monster);
    let mut reason = match run.steady_ms {
        Some(_) => {
            format!("steady p99 is {p99:.decimals$} (raw {raw_p99:.decimals$}) of {budget} ms")
        }
        None => format!("p99 is {p99:.decimals$} of {budget} ms"),
    };
    if run.monsters > 0 {
        reason += &format!(
            ", and a monster costs {:.1} ns a tick",
            run.steady_ns_per_monster()
        );
        reason.extend(run.steady_ms.map(|_| format!(" (raw {raw_ns:.1})")));
    }
    if run.ticks_over_budget > 0 {
        let (over, all) = (grouped(run.ticks_over_budget), counted(run.ticks, "tick"));
        reason += &format!(".\nOver budget: {over} of {all}");
    }
    (format!("{fits} {aim}"), reason + ".")
}

/// The reasons not to trust the times of these runs.
pub fn doubts(runs: &[&RunResult]) -> Vec<String> {
    let shares = runs
        .iter()
        .filter(|run| run.unreliable)
        .filter_map(|run| run.cpu_share);
    let unreliable = shares.reduce(f64::min).map(|share| {
        let which = if runs.len() > 1 { "a run" } else { "the run" };
        let percent = 100.0 * share;
        format!("These times are unreliable: {which} got only {percent:.0}% of the CPU time that it needed.")
    });
    let speeds = Calibration::span(runs.iter().filter_map(|run| run.calibration_us));
    unreliable
        .into_iter()
        .chain(speeds.and_then(|us| us.drift()))
        .collect()
}

/// What was measured, where and how: enough to run it again.
pub fn facts(run: &RunResult) -> Vec<(&'static str, String)> {
    let (map, cpu) = (&run.map, &run.machine);
    let floor = counted(map.floor_tiles, "floor tile");
    let size = format!("{} x {}, {floor}", map.width, map.height);
    let ticks = format!(
        "{} timed after {}",
        grouped(run.ticks),
        grouped(run.first_tick)
    );
    let repeats = (run.repeats > 1).then(|| format!(", {} times", run.repeats));
    let engine = format!("{}, SIMD {}", run.engine, run.simd);
    let cores = format!("{}, {}", cpu.cpu, counted(cpu.cores as u64, "core"));
    let profile = if run.build.debug { "debug" } else { "release" };
    let build = [&run.build.version, profile, &run.build.compiler].join(", ");
    let (us, switches) = (
        run.calibration_us.map_or(0.0, |us| us.p50),
        run.context_switches,
    );
    let noise = format!("calibration loop {us:.1} µs, forced context switches {switches}");
    let (memory, setup) = (megabytes(run.peak_rss_bytes), run.setup_ms.ceil());
    vec![
        ("scenario", format!("{}, seed {}", run.title(), run.seed)),
        ("crowd", crowd(run)),
        ("map", size + ", " + &counted(map.waypoints, "waypoint")),
        ("ticks", ticks + &repeats.unwrap_or_default()),
        ("engine", engine + ", " + &counted(run.threads, "thread")),
        ("machine", format!("{cores}, {} on {}", cpu.os, cpu.arch)),
        ("build", build),
        ("noise", noise),
        (
            "memory",
            format!("{memory} at most; set-up took {setup} ms"),
        ),
        ("hash", run.hash.clone()),
    ]
}

/// Those of the facts that hold for all these runs.
pub fn shared_facts<'a>(runs: impl Iterator<Item = &'a RunResult>) -> Vec<(&'static str, String)> {
    let shared = runs.map(facts).reduce(|mut shared, facts| {
        shared.retain(|fact| facts.contains(fact));
        shared
    });
    shared.unwrap_or_default()
}

pub fn crowd(run: &RunResult) -> String {
    let monsters = counted(run.monsters, "monster");
    format!("{monsters}, {}", counted(run.players, "player"))
}

fn work(run: &RunResult) -> [(&'static str, String); 3] {
    let counters =
        (run.per_tick.iter()).map(|(name, mean)| format!("{} {}", mean_count(*mean), words(name)));
    let states = run.states.iter().filter(|(_, share)| **share > 0.0);
    let states = states.map(|(name, share)| format!("{name} {:.1}%", 100.0 * share));
    let (median, most) = (
        counted(run.path_wait_ticks.p50, "tick"),
        run.path_wait_ticks.max,
    );
    let waiting = 100.0 * run.waiting_for_path;
    let routes = format!("waited {median} at p50 and {most} at most; {waiting:.1}% still wait");
    [
        ("a tick", Vec::from_iter(counters).join(", ")),
        ("states", Vec::from_iter(states).join(", ")),
        ("routes", routes),
    ]
}

fn percent(part: f64, whole: f64) -> String {
    format!("{:.0}%", 100.0 * ratio(part, whole))
}

pub fn phases(run: &RunResult) -> Table {
    let mut table = Table::new("Phases", "In milliseconds a tick.");
    let names = run.phases.keys().map(String::as_str).chain([OUTSIDE]);
    let names = names.map(|name| format!("  {name}"));
    let unit = run.steady_ms.map_or("raw ms", |_| "steady ms");
    table.column(unit, ["tick".into()].into_iter().chain(names));
    let raw = [&run.tick_ms].into_iter().chain(run.phases.values());
    let raw = Vec::from_iter(raw.chain([&run.outside_ms]));
    let steady = Vec::from_iter(run.steady_ms.iter().chain(run.steady_phases.values()));
    let groups = match run.steady_ms {
        Some(_) => vec![("", steady), ("raw ", raw)],
        None => vec![("", raw)],
    };
    let tick = run.steady_or_raw().mean;
    table.column("share", groups[0].1.iter().map(|ms| percent(ms.mean, tick)));
    for (label, rows) in groups {
        for (index, figure) in Summary::FIGURES.iter().enumerate() {
            let times = rows.iter().map(|ms| ms.figures()[index]);
            table.numbers(format!("{label}{figure}"), tick, times);
        }
    }
    table
}

/// The tables that say where the time went, but for those that have nothing to say.
pub fn causes(run: &RunResult) -> Vec<Table> {
    let mut tables = Vec::from_iter((run.ticks > 0).then(|| worst_ticks(run)));
    tables.extend(kinds(run));
    // The reference engine has no tasks.
    if run.parallelism.values().any(|phase| phase.tasks > 0.0) {
        tables.extend([threads(run), projection(run)]);
    }
    tables
}

fn worst_ticks(run: &RunResult) -> Table {
    let caption =
        "Each with the phase and the counter that stood out, and their medians in brackets.";
    let (mut table, ticks) = (Table::new("Worst ticks", caption), || {
        run.worst_ticks.iter()
    });
    let show = |of: &Outlier, decimals| {
        format!(
            "{} {:.decimals$} ({:.decimals$})",
            words(&of.name),
            of.value,
            of.median
        )
    };
    let unit = run.steady_ms.map_or("raw ms", |_| "steady ms");
    table.column("tick", ticks().map(|worst| worst.tick));
    table.numbers(unit, run.tick_ms.mean, ticks().map(|worst| worst.ms));
    let decimals = decimals_for(run.tick_ms.mean);
    table.column("phase", ticks().map(|worst| show(&worst.phase, decimals)));
    let counters = ticks().map(|worst| worst.counter.as_ref().map(|counter| show(counter, 0)));
    table.column(
        "counter",
        counters.map(|text| text.unwrap_or("the usual work".into())),
    );
    table
}

fn kinds(run: &RunResult) -> Option<Table> {
    let work = run.by_kind.as_ref().filter(|work| work.kinds.len() > 1)?;
    let ticks = counted(work.ticks, "untimed tick");
    let caption = format!("Each kind's share, counted over {ticks} after the timed ones.");
    let mut table = Table::new("Work by kind", caption);
    table.column(
        "kind",
        work.kinds.keys().map(String::as_str).chain(["a tick"]),
    );
    for name in ["monsters"].into_iter().chain(counter_names()) {
        let counts = (work.kinds.values())
            .map(|kind| *kind.per_tick.get(name).unwrap_or(&(kind.monsters as f64)));
        let total: f64 = counts.clone().sum();
        if total > 0.0 {
            let shares = counts.map(|count| percent(count, total));
            table.column(words(name), shares.chain([mean_count(total)]));
        }
    }
    Some(table)
}

fn threads(run: &RunResult) -> Table {
    let caption = "In raw mean ms. Busy and idle time are summed over the workers.";
    let mut table = Table::new("Use of threads", caption);
    let (phases, typical) = (|| run.parallelism.values(), run.tick_ms.mean);
    table.column("phase", run.parallelism.keys());
    table.numbers("serial", typical, phases().map(|phase| phase.serial_ms));
    table.numbers("busy", typical, phases().map(|phase| phase.busy_ms));
    table.numbers("idle", typical, phases().map(|phase| phase.idle_ms));
    table.column("tasks", phases().map(|phase| phase.tasks.round()));
    table
}

fn projection(run: &RunResult) -> Table {
    let caption =
        "Computed by Amdahl's law from the table above, and not measured: the best to hope for.";
    let (mut table, rows) = (Table::new("Projection to more cores", caption), || {
        run.projection.iter()
    });
    table.column("cores", rows().map(|on| on.cores));
    table.numbers("mean ms", run.tick_ms.mean, rows().map(|on| on.tick_ms));
    table.column(
        "over one core",
        rows().map(|on| format!("{:.1}x", on.speedup)),
    );
    table
}
