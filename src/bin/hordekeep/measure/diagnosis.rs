//! The parts of a report that say where the time went: worst ticks, kinds and threads.

use std::fmt::{self, Formatter};

use super::kinds::KindWork;
use super::result::RunResult;
use super::sample::COUNTERS;
use super::stats::ratio;
use super::units::{counted, decimals_for, grouped, mean_count, printable, words};

pub fn worst_ticks(run: &RunResult, f: &mut Formatter) -> fmt::Result {
    let decimals = decimals_for(run.tick_ms.mean);
    match run.steady_ms {
        Some(_) => writeln!(
            f,
            "\nThe worst ticks, by steady time (medians in brackets):"
        )?,
        None => writeln!(
            f,
            "\nThe worst ticks (medians in brackets; --repeat 3 would take out the machine's noise):"
        )?,
    }
    for worst in &run.worst_ticks {
        let phase = &worst.phase;
        let counter = worst
            .counter
            .as_ref()
            .map_or("no counter stood out".into(), |counter| {
                let [value, median] =
                    [counter.value, counter.median].map(|count| grouped(count as u64));
                format!("{value} {} ({median})", words(&counter.name))
            });
        writeln!(
            f,
            "  tick {:<7}{:>9.decimals$} ms   {:<9}{:.decimals$} ({:.decimals$})   {counter}",
            worst.tick, worst.ms, phase.name, phase.value, phase.median
        )?;
    }
    Ok(())
}

/// Each kind's share of the crowd, and of each counter. With one kind there is nothing to say.
pub fn kinds(run: &RunResult, f: &mut Formatter) -> fmt::Result {
    let Some(work) = run.by_kind.as_ref().filter(|work| work.kinds.len() > 1) else {
        return Ok(());
    };
    let ticks = counted(work.ticks, "untimed tick");
    writeln!(
        f,
        "\nThe work by kind, counted over {ticks} after the timed ones:"
    )?;
    let names: Vec<String> = work.kinds.keys().map(|name| printable(name)).collect();
    let width = names
        .iter()
        .map(|name| name.chars().count())
        .fold(6, usize::max);
    let count = |kind: &KindWork, column: &str| {
        *kind.per_tick.get(column).unwrap_or(&(kind.monsters as f64))
    };
    let totals = ["monsters"].into_iter().chain(COUNTERS).map(|column| {
        let total: f64 = work.kinds.values().map(|kind| count(kind, column)).sum();
        (column, total, column.len().max(mean_count(total).len()) + 2)
    });
    let columns: Vec<_> = totals.filter(|(_, total, _)| *total > 0.0).collect();
    let mut row = |name: &str, cell: &dyn Fn(&str, f64) -> String| {
        write!(f, "  {name:<width$}")?;
        for (column, total, width) in &columns {
            write!(f, "{:>width$}", cell(column, *total))?;
        }
        writeln!(f)
    };
    row("", &|column, _| words(column))?;
    for (name, kind) in names.iter().zip(work.kinds.values()) {
        row(name, &|column, total| {
            format!("{:.0}%", 100.0 * ratio(count(kind, column), total))
        })?;
    }
    row("a tick", &|_, total| mean_count(total))
}

/// Each phase's serial and idle time, and the projection. The reference engine has no threads.
pub fn threads(run: &RunResult, f: &mut Formatter) -> fmt::Result {
    if run.parallelism.values().all(|phase| phase.tasks == 0.0) {
        return Ok(());
    }
    let decimals = decimals_for(run.tick_ms.mean);
    writeln!(
        f,
        "\nThe use of threads, in mean ms (busy and idle are summed over the workers):"
    )?;
    writeln!(
        f,
        "{:10}{:>10}{:>10}{:>10}{:>8}",
        "", "serial", "busy", "idle", "tasks"
    )?;
    for (name, phase) in &run.parallelism {
        writeln!(
            f,
            "  {name:<8}{:>10.decimals$}{:>10.decimals$}{:>10.decimals$}{:>8.0}",
            phase.serial_ms, phase.busy_ms, phase.idle_ms, phase.tasks
        )?;
    }
    writeln!(
        f,
        "A projection from these, not a measurement, of the speed-up over one core at best:"
    )?;
    let speedups =
        (run.projection.iter()).map(|on| format!("{:.1}x on {} cores", on.speedup, on.cores));
    writeln!(f, "  {}", speedups.collect::<Vec<_>>().join(", "))
}
