//! A result as a table for a person.

use std::fmt::{self, Display, Formatter};

use super::result::RunResult;
use super::sample::OUTSIDE;
use super::stats::{Steady, Summary, ratio};
use super::units::{counted, decimals_for, grouped, mean_count, megabytes, words};
use super::{FRAME_MS, diagnosis};

pub struct Report<'a>(pub &'a RunResult);

impl Display for Report<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.heading(f)?;
        if self.0.ticks > 0 {
            self.timings(f)?;
            self.work(f)?;
            self.machine(f)?;
        }
        writeln!(
            f,
            "memory    {} at the peak",
            megabytes(self.0.peak_rss_bytes)
        )?;
        writeln!(f, "hash      {}", self.0.hash)?;
        if self.0.ticks > 0 {
            diagnosis::threads(self.0, f)?;
            diagnosis::kinds(self.0, f)?;
            diagnosis::worst_ticks(self.0, f)?;
            self.verdict(f)?;
        }
        Ok(())
    }
}

impl Report<'_> {
    fn heading(&self, f: &mut Formatter) -> fmt::Result {
        let (run, map) = (self.0, &self.0.map);
        let (monsters, players) = (
            counted(run.monsters, "monster"),
            counted(run.players, "player"),
        );
        writeln!(
            f,
            "{}: {monsters}, {players}, seed {}",
            run.title(),
            run.seed
        )?;
        let (floor, waypoints) = (
            counted(map.floor_tiles, "floor tile"),
            counted(map.waypoints, "waypoint"),
        );
        writeln!(
            f,
            "map       {} x {}, {floor}, {waypoints}",
            map.width, map.height
        )?;
        let threads = counted(run.threads, "thread");
        writeln!(
            f,
            "engine    {}, SIMD {}, {threads}, on {}",
            run.engine, run.simd, run.machine.cpu
        )?;
        write!(
            f,
            "ticks     {} timed after {}",
            grouped(run.ticks),
            grouped(run.first_tick)
        )?;
        if run.repeats > 1 {
            let spread = 100.0 * ratio(run.tick_ms.mean_noise, run.tick_ms.mean);
            write!(f, ", {} times (means within {spread:.1}%)", run.repeats)?;
        }
        writeln!(
            f,
            "; set-up took {} ms\n",
            grouped(run.setup_ms.ceil() as u64)
        )
    }

    fn timings(&self, f: &mut Formatter) -> fmt::Result {
        let run = self.0;
        let decimals = decimals_for(run.tick_ms.mean);
        let row = |f: &mut Formatter, name: &str, raw: &Summary, steady: Option<&Steady>| {
            let cells = |ms: &Steady| {
                let cells =
                    [ms.mean, ms.p50, ms.p99, ms.max].map(|ms| format!("{ms:>9.decimals$}"));
                cells.concat()
            };
            let share = 100.0 * ratio(raw.mean, run.tick_ms.mean);
            let steady = steady.map(cells).unwrap_or_default();
            writeln!(
                f,
                "{name:<10}{}{share:>6.0}%{steady}",
                cells(&(*raw).into())
            )
        };
        let columns = ["mean", "p50", "p99", "max"]
            .map(|name| format!("{name:>9}"))
            .concat();
        if run.steady_ms.is_some() {
            let titles = (
                " raw: with the machine's noise ",
                " steady: each tick's least ",
            );
            writeln!(f, "{:13}{:-^40}{:3}{:-^33}", "", titles.0, "", titles.1)?;
        }
        let steady_columns = run.steady_ms.map_or("", |_| &columns);
        writeln!(f, "{:<10}{columns}{:>7}{steady_columns}", "ms", "share")?;
        row(f, "tick", &run.tick_ms, run.steady_ms.as_ref())?;
        for (name, raw) in &run.phases {
            row(f, &format!("  {name}"), raw, run.steady_phases.get(name))?;
        }
        row(f, &format!("  {OUTSIDE}"), &run.outside_ms, None)?;
        writeln!(f)
    }

    fn machine(&self, f: &mut Formatter) -> fmt::Result {
        let loop_us = self.0.calibration_us.map_or(0.0, |us| us.p50);
        let switches = grouped(self.0.context_switches);
        writeln!(
            f,
            "machine   calibration loop {loop_us:.1} µs; forced context switches: {switches}"
        )
    }

    fn work(&self, f: &mut Formatter) -> fmt::Result {
        let run = self.0;
        let states = run.states.iter().filter(|(_, share)| **share > 0.0);
        list(
            f,
            "states",
            states.map(|(name, share)| format!("{name} {:.1}%", 100.0 * share)),
        )?;
        let counters = (run.per_tick.iter())
            .map(|(name, count)| format!("{} {}", mean_count(*count), words(name)));
        list(f, "a tick", counters)?;
        let (wait, waiting) = (run.path_wait_ticks, 100.0 * run.waiting_for_path);
        let median = counted(wait.p50, "tick");
        writeln!(
            f,
            "routes    waited {median} at p50 and {} at most; {waiting:.1}% still wait",
            wait.max
        )
    }

    fn verdict(&self, f: &mut Formatter) -> fmt::Result {
        let run = self.0;
        let (p99, budget) = (run.steady_or_raw().p99, run.budget_ms.unwrap_or(FRAME_MS));
        let verdict = if p99 <= budget {
            "Fits"
        } else {
            "Does not fit"
        };
        let aim = if budget == FRAME_MS {
            "60 Hz"
        } else {
            "the budget"
        };
        let decimals = decimals_for(p99) - 1;
        let figure = match run.steady_ms {
            Some(_) => format!(
                "steady p99 is {p99:.decimals$} (raw {:.decimals$})",
                run.tick_ms.p99
            ),
            None => format!("p99 is {p99:.decimals$}"),
        };
        write!(f, "\n{verdict} {aim}: {figure} of {budget} ms")?;
        if run.monsters > 0 {
            let ns = run.steady_ns_per_monster();
            write!(f, ", and a monster costs {ns:.1} ns a tick")?;
            if run.steady_ms.is_some() {
                write!(f, " (raw {:.1})", run.ns_per_monster)?;
            }
        }
        writeln!(f, ".")?;
        if let Some(over) = run.ticks_over_budget.filter(|over| *over > 0) {
            writeln!(
                f,
                "Over budget: {} of {}.",
                grouped(over),
                counted(run.ticks, "tick")
            )?;
        }
        if let Some(drift) = run.calibration_us.and_then(|loop_us| loop_us.drift()) {
            writeln!(f, "{drift}")?;
        }
        if run.unreliable {
            writeln!(
                f,
                "These times are unreliable: other programs kept taking the CPU."
            )?;
        }
        Ok(())
    }
}

/// Items under a label, wrapped to a narrow terminal.
fn list(f: &mut Formatter, label: &str, items: impl Iterator<Item = String>) -> fmt::Result {
    const WIDTH: usize = 69;
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if line.len() + 2 + item.len() <= WIDTH => *line += &format!(", {item}"),
            _ => lines.push(item),
        }
    }
    if lines.is_empty() {
        return Ok(());
    }
    writeln!(f, "{label:<10}{}", lines.join(",\n          "))
}
