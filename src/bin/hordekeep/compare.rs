//! `hordekeep compare`: two results side by side. `docs/formats.md` describes the JSON.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use indexmap::IndexMap;
use serde::Serialize;

use crate::measure::calibration;
use crate::measure::differences::{Difference, Facts, differences, listed};
use crate::measure::estimate::{Estimate, Verdict};
use crate::measure::result::RunResult;
use crate::measure::stats::{Summary, ratio};
use crate::measure::units::{counted, printable, title};
use crate::report::Table;
use crate::{Failed, args, output};

#[derive(clap::Args)]
pub struct Args {
    /// The result to compare against
    #[arg(value_name = "OLD.json")]
    old: PathBuf,
    /// The result to judge
    #[arg(value_name = "NEW.json")]
    new: PathBuf,
    /// Fail if the tick is slower by more than this, and by more than the noise
    #[arg(long, value_name = "PERCENT", default_value = "5", allow_negative_numbers = true, value_parser = args::percent)]
    threshold: f64,
    /// Compare results of different settings too, and give both values of each
    #[arg(long)]
    different_settings: bool,
    /// Print the comparison as JSON
    #[arg(long)]
    json: bool,
}

pub fn main(args: &Args) -> Result<()> {
    let (old, new) = (RunResult::read(&args.old)?, RunResult::read(&args.new)?);
    let (old_name, new_name) = (args.old.display(), args.new.display());
    let unlike = listed(&differences(&workload(&old), &workload(&new)));
    ensure!(
        unlike.is_empty() || args.different_settings,
        "{old_name} ({}) and {new_name} ({}) are different workloads; \
         run both with the same scenario and options, or give --different-settings{unlike}",
        old.scenario,
        new.scenario,
    );
    for (run, name) in [(&old, old_name), (&new, new_name)] {
        ensure!(
            run.tick_ms.mean > 0.0,
            "{name} has no timed ticks; run with --ticks 1 or more"
        );
    }
    let comparison = Comparison::new(&old, &new, args.threshold);
    match args.json {
        true => output::print_json(&comparison)?,
        false => output::print(&comparison)?,
    }
    if comparison.deciding.1.verdict == Some("slower") {
        bail!(Failed(comparison.conclusion()));
    }
    Ok(())
}

/// What must be equal for two results to be comparable. The scenario's name need not be.
fn workload(run: &RunResult) -> Facts {
    let facts = [
        ("seed", run.seed.to_string()),
        ("monsters", run.monsters.to_string()),
        ("players", run.players.to_string()),
        ("ticks", run.ticks.to_string()),
        ("ticks before the timed ones", run.first_tick.to_string()),
        (
            "map size",
            format!("{} x {}", run.map.width, run.map.height),
        ),
    ];
    let facts = facts.map(|(key, value)| (key.into(), value));
    run.workload.clone().into_iter().chain(facts).collect()
}

type Rows = IndexMap<String, Row>;

#[derive(Serialize)]
struct Comparison {
    old: Side,
    new: Side,
    verdict: Option<&'static str>,
    threshold: f64,
    same_hash: bool,
    tick_ms: Rows,
    phases: Rows,
    #[serde(skip_serializing_if = "Rows::is_empty")]
    steady_ms: Rows,
    #[serde(skip_serializing_if = "Rows::is_empty")]
    steady_phases: Rows,
    ns_per_monster: Row,
    per_tick: Rows,
    settings: Vec<Difference>,
    notes: Vec<String>,
    /// The row that the verdict is taken from, and its name.
    #[serde(skip)]
    deciding: (String, Row),
}

/// What one of the two ran.
#[derive(Serialize)]
struct Side {
    scenario: String,
    map: Option<String>,
    monsters: u64,
    ticks: u32,
}

/// One figure. A side that lacks it has none, and only a figure whose noise is known has a verdict.
#[derive(Clone, Copy, Default, Serialize)]
struct Row {
    old: Option<f64>,
    new: Option<f64>,
    percent: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    noise_percent: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    verdict: Option<&'static str>,
    #[serde(skip)]
    rank: Option<Verdict>,
}

impl Row {
    fn new(old: Option<f64>, new: Option<f64>) -> Self {
        let both = old.zip(new).filter(|(old, _)| *old > 0.0);
        let percent = both.map(|(old, new)| 100.0 * (new - old) / old);
        Self {
            old,
            new,
            percent,
            ..Self::default()
        }
    }
}

/// Judges the raw or the steady times of two results.
struct Judge {
    threshold: f64,
    /// What the machine may have done to the ratio of new to old: the least and the most factor
    /// that would undo it.
    doubt: [f64; 2],
}

impl Judge {
    fn new([old, new]: [&RunResult; 2], [old_ms, new_ms]: [&Summary; 2], threshold: f64) -> Self {
        let speed = speed_change(old, new).map_or(1.0, |[old, new]| old / new);
        let doubt = [
            speed.min(1.0) * new.unshared(new_ms),
            speed.max(1.0) / old.unshared(old_ms),
        ];
        Self { threshold, doubt }
    }

    /// From each side's time and noise.
    fn row(&self, [old, new]: [(f64, f64); 2]) -> Row {
        let mut estimate = Estimate::of_figures(old, new);
        estimate.low *= self.doubt[0];
        estimate.high *= self.doubt[1];
        let Estimate { low, high, .. } = estimate;
        let rank = estimate.verdict(self.threshold);
        let verdict = match rank {
            Verdict::Same if (low..=high).contains(&1.0) => "within_noise",
            Verdict::Same => "within_threshold",
            other => other.name(),
        };
        let toward_one = if new.0 > old.0 { low } else { high };
        Row {
            noise_percent: Some(100.0 * ratio((new.0 - toward_one * old.0).abs(), old.0)),
            verdict: Some(verdict),
            rank: Some(rank),
            ..Row::new(Some(old.0), Some(new.0))
        }
    }

    /// The median sees through a few disturbed ticks, and the mean sees work that comes in bursts.
    /// The p99 is not judged, as it is the first figure that a busy machine spoils.
    fn tick(&self, both @ [old, new]: [&Summary; 2]) -> Rows {
        let rows = [
            ("p50", self.row(both.map(|ms| (ms.p50, ms.p50_noise)))),
            ("p99", Row::new(Some(old.p99), Some(new.p99))),
            ("mean", self.row(both.map(|ms| (ms.mean, ms.mean_noise)))),
        ];
        rows.map(|(name, row)| (name.into(), row)).into()
    }

    fn phases(&self, both: [&IndexMap<String, Summary>; 2]) -> Rows {
        paired(both, |phases| match phases {
            [Some(old), Some(new)] => self.row([old, new].map(|ms| (ms.mean, ms.mean_noise))),
            [old, new] => Row::new(old.map(|ms| ms.mean), new.map(|ms| ms.mean)),
        })
    }
}

/// A row for each name that either side has.
fn paired<T>([old, new]: [&IndexMap<String, T>; 2], row: impl Fn([Option<&T>; 2]) -> Row) -> Rows {
    let names = new.keys().chain(old.keys());
    names
        .map(|name| (name.clone(), row([old.get(name), new.get(name)])))
        .collect()
}

/// The calibration loop's times, if they show that the machine itself ran at another speed.
fn speed_change(old: &RunResult, new: &RunResult) -> Option<[f64; 2]> {
    let (old_us, new_us) = (old.calibration_us?.p50, new.calibration_us?.p50);
    let has_changed = old_us.max(new_us) > old_us.min(new_us) * calibration::TOLERANCE;
    (has_changed && old.machine == new.machine).then_some([old_us, new_us])
}

impl Comparison {
    fn new(old: &RunResult, new: &RunResult, threshold: f64) -> Self {
        let (both, raw) = ([old, new], [&old.tick_ms, &new.tick_ms]);
        let judge = Judge::new(both, raw, threshold);
        let (tick_ms, phases) = (judge.tick(raw), judge.phases(both.map(|run| &run.phases)));
        let (mut steady_ms, mut steady_phases) = (Rows::new(), Rows::new());
        if let [Some(old_ms), Some(new_ms)] = both.map(|run| run.steady_ms.as_ref()) {
            let judge = Judge::new(both, [old_ms, new_ms], threshold);
            steady_ms = judge.tick([old_ms, new_ms]);
            steady_phases = judge.phases(both.map(|run| &run.steady_phases));
        }
        let (kind, rows) = if steady_ms.is_empty() {
            ("raw", &tick_ms)
        } else {
            ("steady", &steady_ms)
        };
        let figure = if rows["p50"].rank < rows["mean"].rank {
            "p50"
        } else {
            "mean"
        };
        let [old_side, new_side] = both.map(|run| Side {
            scenario: run.scenario.clone(),
            map: run.map.file.clone(),
            monsters: run.monsters,
            ticks: run.ticks,
        });
        Self {
            old: old_side,
            new: new_side,
            verdict: rows[figure].verdict,
            deciding: (format!("{kind} {figure}"), rows[figure]),
            threshold,
            same_hash: old.hash == new.hash,
            tick_ms,
            phases,
            steady_ms,
            steady_phases,
            ns_per_monster: Row::new(Some(old.ns_per_monster), Some(new.ns_per_monster)),
            per_tick: paired(both.map(|run| &run.per_tick), |[old, new]| {
                Row::new(old.copied(), new.copied())
            }),
            settings: differences(&workload(old), &workload(new)),
            notes: notes(old, new),
        }
    }

    fn conclusion(&self) -> String {
        let ((name, row), threshold) = (&self.deciding, self.threshold);
        let answer = match row.rank {
            Some(Verdict::Same) => format!("the same, within {threshold}%"),
            Some(Verdict::Unsure) => {
                format!("unsure, as the noise hides the threshold of {threshold}%")
            }
            _ => format!("{} by more than {threshold}%", row.verdict.unwrap_or("")),
        };
        let [change, noise] =
            [row.percent, row.noise_percent].map(|percent| percent.unwrap_or(0.0));
        format!("{answer}: the {name} tick differs by {change:+.1}%, with a noise of {noise:.1}%")
    }
}

/// What, other than the code, may explain a change.
fn notes(old: &RunResult, new: &RunResult) -> Vec<String> {
    let circumstances = |run: &RunResult| {
        let (machine, build) = (&run.machine, &run.build);
        let (cpu, cores, os, arch) = (&machine.cpu, machine.cores, &machine.os, &machine.arch);
        let facts = [
            ("engines", run.engine.clone()),
            ("SIMD paths", run.simd.clone()),
            ("thread counts", run.threads.to_string()),
            ("machines", format!("{cpu} ({cores} cores, {os} {arch})")),
            ("versions", build.version.clone()),
            ("compilers", build.compiler.clone()),
            (
                "builds",
                if build.debug { "debug" } else { "release" }.into(),
            ),
            ("scenario names", run.scenario.clone()),
            ("hashes", run.hash.clone()),
        ];
        Facts::from(facts.map(|(key, value)| (format!("the {key} differ"), value)))
    };
    let unlike = differences(&circumstances(old), &circumstances(new));
    let mut notes: Vec<String> = unlike.iter().map(Difference::to_string).collect();
    notes.extend(speed_change(old, new).map(|[old, new]| {
        format!("the machine's own speed differed: a fixed loop took {old:.1} against {new:.1} µs")
    }));
    let shared = [("old", old), ("new", new)]
        .into_iter()
        .filter(|(_, run)| run.unreliable);
    notes.extend(
        shared.map(|(name, _)| format!("the {name} run is unreliable, as it shared its CPU")),
    );
    let (old, new) = (old.repeats, new.repeats);
    if old == 1 || new == 1 {
        notes.push(
            "a single run's noise is the spread between its ticks; --repeat 5 measures it better"
                .into(),
        );
    } else if old != new {
        notes.push(format!(
            "the repeats differ, and more of them give lower steady times: {old} against {new}"
        ));
    }
    notes
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "New against old: {}.\n", self.conclusion())?;
        for (name, side) in [("old", &self.old), ("new", &self.new)] {
            let title = title(&side.scenario, side.map.as_deref());
            let (monsters, ticks) = (
                counted(side.monsters, "monster"),
                counted(side.ticks, "tick"),
            );
            write!(
                f,
                "{}{name}: {title}: {monsters}, {ticks}",
                if name == "new" { "\n" } else { "" }
            )?;
        }
        writeln!(f, "{}", listed(&self.settings))?;
        let typical = self.tick_ms["mean"].old.unwrap_or(1.0);
        let timings = [
            ("steady ms", &self.steady_ms, &self.steady_phases),
            ("raw ms", &self.tick_ms, &self.phases),
        ];
        for (unit, tick, phases) in timings.iter().filter(|(_, tick, _)| !tick.is_empty()) {
            let tick = tick.iter().map(|(name, row)| (format!("tick {name}"), row));
            let phases = phases.iter().map(|(name, row)| (format!("  {name}"), row));
            write!(f, "\n{}", table(unit, typical, tick.chain(phases)))?;
        }
        let counters = self.per_tick.iter().map(|(name, row)| (name.clone(), row));
        let rows = [("ns a monster".into(), &self.ns_per_monster)]
            .into_iter()
            .chain(counters);
        writeln!(f, "\n{}", table("in a tick", 100.0, rows))?;
        self.notes
            .iter()
            .try_for_each(|note| writeln!(f, "note: {}", printable(note)))?;
        f.write_str(if self.same_hash {
            "both runs end in the same state\n"
        } else {
            ""
        })
    }
}

fn table<'a>(unit: &str, typical: f64, rows: impl Iterator<Item = (String, &'a Row)>) -> Table {
    let (mut table, (names, rows)) = (Table::default(), rows.unzip::<_, _, Vec<_>, Vec<&Row>>());
    table.column(unit, names);
    table.numbers("old", typical, rows.iter().map(|row| row.old));
    table.numbers("new", typical, rows.iter().map(|row| row.new));
    let change = |row: &&Row| row.percent.map_or("-".into(), |it| format!("{it:+.1}%"));
    table.column("change", rows.iter().map(change));
    if rows[0].verdict.is_some() {
        let noise = |row: &&Row| {
            row.noise_percent
                .map_or(String::new(), |it| format!("{it:.1}%"))
        };
        table.column("noise", rows.iter().map(noise));
        table.column(
            "verdict",
            rows.iter()
                .map(|row| row.verdict.unwrap_or("").replace('_', " the ")),
        );
    }
    table
}
