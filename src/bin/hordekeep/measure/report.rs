//! A result as a table for a person.

use std::fmt::{self, Display, Formatter};

use super::FRAME_MS;
use super::result::RunResult;
use super::stats::{Summary, ratio};
use super::units::{counted, decimals_for, grouped, megabytes};

pub struct Report<'a>(pub &'a RunResult);

impl Display for Report<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.heading(f)?;
        if self.0.ticks > 0 {
            self.timings(f)?;
            self.work(f)?;
        }
        writeln!(
            f,
            "memory    {} at the peak",
            megabytes(self.0.peak_rss_bytes)
        )?;
        writeln!(f, "hash      {}", self.0.hash)?;
        if self.0.ticks > 0 {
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
            run.scenario.escape_debug(),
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
        let tick = self.0.tick_ms;
        let decimals = decimals_for(tick.mean);
        let row = |f: &mut Formatter, name: &str, times: &Summary| {
            write!(f, "{name:<10}")?;
            for time in [times.mean, times.p50, times.p99, times.max] {
                write!(f, "{time:>10.decimals$}")?;
            }
            writeln!(f, "{:>7.0}%", 100.0 * ratio(times.mean, tick.mean))
        };
        writeln!(
            f,
            "{:<10}{:>10}{:>10}{:>10}{:>10}{:>8}",
            "ms", "mean", "p50", "p99", "max", "share"
        )?;
        row(f, "tick", &tick)?;
        for (name, times) in &self.0.phases {
            row(f, &format!("  {name}"), times)?;
        }
        writeln!(f)
    }

    fn work(&self, f: &mut Formatter) -> fmt::Result {
        let run = self.0;
        let states = run.states.iter().filter(|(_, share)| **share > 0.0);
        list(
            f,
            "states",
            states.map(|(name, share)| format!("{name} {:.1}%", 100.0 * share)),
        )?;
        let counters = run.per_tick.iter().map(|(name, count)| {
            let count = if *count < 100.0 {
                format!("{count:.1}")
            } else {
                grouped(count.round() as u64)
            };
            format!("{count} {}", name.replace('_', " "))
        });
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
        let p99 = self.0.steady_or_raw().p99;
        let verdict = if p99 <= FRAME_MS {
            "Fits"
        } else {
            "Does not fit"
        };
        write!(
            f,
            "\n{verdict} 60 Hz: p99 is {p99:.0$} of {FRAME_MS} ms",
            decimals_for(p99) - 1
        )?;
        if self.0.monsters > 0 {
            write!(
                f,
                ", and a monster costs {:.1} ns a tick",
                self.0.ns_per_monster
            )?;
        }
        writeln!(f, ".")?;
        let drift = self.0.calibration_us.and_then(|loop_us| loop_us.drift());
        drift.map_or(Ok(()), |drift| writeln!(f, "{drift}"))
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
