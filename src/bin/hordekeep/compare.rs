//! `hordekeep compare`: two results side by side. `docs/formats.md` describes the JSON.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use indexmap::IndexMap;
use serde_json::{Value, json};

use crate::measure::calibration;
use crate::measure::differences::{Facts, differences, listed};
use crate::measure::estimate::{Estimate, Verdict};
use crate::measure::result::RunResult;
use crate::measure::sample::named;
use crate::measure::stats::Summary;
use crate::measure::units::printable;
use crate::report::change::{self, Row};
use crate::report::run;
use crate::{Failed, args, output};

const SIDES: [&str; 2] = ["old", "new"];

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
    let comparison = Comparison::new([&old, &new], args.threshold);
    match args.json {
        true => output::print_json(&comparison.json())?,
        false => output::print(comparison.text())?,
    }
    match comparison.verdict() {
        (Verdict::Slower, _, conclusion) => bail!(Failed(conclusion)),
        _ => Ok(()),
    }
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

/// The raw or the steady times of the two results.
struct Times {
    kind: &'static str,
    tick: Rows,
    phases: Rows,
}

impl Times {
    fn new(
        kind: &'static str,
        [old, new]: [&RunResult; 2],
        ticks: [&Summary; 2],
        phases: [&IndexMap<String, Summary>; 2],
        threshold: f64,
    ) -> Self {
        let speed = speed_change(old, new).map_or(1.0, |[old, new]| old / new);
        // The interval also takes in the ratio with the machine's part undone.
        let judge = |[old_ms, new_ms]: [(f64, f64); 2]| {
            let mut estimate = Estimate::of_figures(old_ms, new_ms);
            estimate.low *= speed.min(1.0) * new.unshared(ticks[1]);
            estimate.high *= speed.max(1.0) / old.unshared(ticks[0]);
            Row::judged(estimate, threshold)
        };
        let means = |both: [&Summary; 2]| judge(both.map(|ms| (ms.mean, ms.mean_noise)));
        // The median sees through a few disturbed ticks, and the mean sees work that comes in bursts.
        // The p99 is not judged, as it is the first figure that a busy machine spoils.
        let median = judge(ticks.map(|ms| (ms.p50, ms.p50_noise)));
        let p99 = Row::new(Some(ticks[0].p99), Some(ticks[1].p99));
        let tick = named(["p50", "p99", "mean"], [median, p99, means(ticks)]);
        let phases = paired(phases, |phase| match phase {
            [Some(old), Some(new)] => means([old, new]),
            [old, new] => Row::new(old.map(|ms| ms.mean), new.map(|ms| ms.mean)),
        });
        Self { kind, tick, phases }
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

struct Comparison<'a> {
    both: [&'a RunResult; 2],
    threshold: f64,
    /// The steady times if both results have them, and then the raw. The first decide.
    times: Vec<Times>,
    ns_per_monster: Row,
    per_tick: Rows,
}

impl<'a> Comparison<'a> {
    fn new(both @ [old, new]: [&'a RunResult; 2], threshold: f64) -> Self {
        let steady = old.steady_ms.zip(new.steady_ms).map(|(old_ms, new_ms)| {
            let phases = both.map(|run| &run.steady_phases);
            Times::new("steady", both, [&old_ms, &new_ms], phases, threshold)
        });
        let (ticks, phases) = (both.map(|run| &run.tick_ms), both.map(|run| &run.phases));
        let raw = Times::new("raw", both, ticks, phases, threshold);
        let count = |[old, new]: [Option<&f64>; 2]| Row::new(old.copied(), new.copied());
        Self {
            both,
            threshold,
            times: steady.into_iter().chain([raw]).collect(),
            ns_per_monster: count(both.map(|run| Some(&run.ns_per_monster))),
            per_tick: paired(both.map(|run| &run.per_tick), count),
        }
    }

    /// The graver of the verdicts on the mean and the median, with its row and as a sentence.
    fn verdict(&self) -> (Verdict, Row, String) {
        let Times { kind, tick, .. } = &self.times[0];
        let judged = (tick.iter().rev()).filter_map(|(name, row)| Some((row.judged?, name, *row)));
        let gravest = judged.min_by_key(|((verdict, _), ..)| *verdict);
        let ((verdict, estimate), name, row) = gravest.expect("the mean is judged");
        let figure = format!("{kind} {name}");
        (
            verdict,
            row,
            change::conclusion(SIDES, &figure, estimate, self.threshold),
        )
    }

    fn json(&self) -> Value {
        let [old, new] = self.both;
        let side = |run: &RunResult| json!({"scenario": run.scenario, "map": run.map.file, "monsters": run.monsters, "ticks": run.ticks});
        let mut json = json!({
            "old": side(old),
            "new": side(new),
            "verdict": self.verdict().1.verdict,
            "threshold": self.threshold,
            "same_hash": old.hash == new.hash,
            "ns_per_monster": self.ns_per_monster,
            "per_tick": self.per_tick,
            "settings": differences(&workload(old), &workload(new)),
            "notes": notes(old, new),
        });
        let keys = [["tick_ms", "phases"], ["steady_ms", "steady_phases"]];
        for (times, [tick, phases]) in self.times.iter().rev().zip(keys) {
            (json[tick], json[phases]) = (json!(times.tick), json!(times.phases));
        }
        json
    }

    fn text(&self) -> String {
        let [old, new] = self.both;
        let about = |run: &RunResult| format!("{}: {}", run.title(), run::crowd(run));
        let mut text = format!(
            "{}\n\nold: {}\nnew: {}",
            self.verdict().2,
            about(old),
            about(new)
        );
        text += &(listed(&differences(&workload(old), &workload(new))) + "\n");
        let under = |prefix: &str, rows: &Rows| -> Vec<_> {
            let rows = rows.iter();
            rows.map(|(name, row)| (format!("{prefix}{name}"), *row))
                .collect()
        };
        for Times { kind, tick, phases } in &self.times {
            let rows = under("tick ", tick).into_iter().chain(under("  ", phases));
            text += &format!("\n{}", change::table(&format!("{kind} ms"), SIDES, rows));
        }
        let rows = [("ns a monster".into(), self.ns_per_monster)].into_iter();
        let counts = change::table("in a tick", SIDES, rows.chain(under("", &self.per_tick)));
        text += &format!("\n{counts}\n");
        text.extend((notes(old, new).iter()).map(|note| format!("note: {}\n", printable(note))));
        text.extend((old.hash == new.hash).then_some("both runs end in the same state\n"));
        text
    }
}

/// What, other than the code, may explain a change.
fn notes(old: &RunResult, new: &RunResult) -> Vec<String> {
    let mut notes = Vec::new();
    for ((name, old), (_, new)) in run::facts(old).into_iter().zip(run::facts(new)) {
        if old != new && ["scenario", "engine", "machine", "build", "hash"].contains(&name) {
            let plural = if name == "hash" { "es" } else { "s" };
            notes.push(format!("the {name}{plural} differ: {old} against {new}"));
        }
    }
    notes.extend(speed_change(old, new).map(|[old, new]| {
        format!("the machine's own speed differed: a fixed loop took {old:.1} against {new:.1} µs")
    }));
    for (name, _) in SIDES
        .iter()
        .zip([old, new])
        .filter(|(_, run)| run.unreliable)
    {
        notes.push(format!("the {name} run is unreliable: it shared its CPU"));
    }
    notes.extend(match [old.repeats, new.repeats] {
        [1, _] | [_, 1] => Some("a single run's noise is a rough guess; give --repeat 5".into()),
        [old, new] => (old != new)
            .then(|| format!("more repeats give lower steady times: {old} against {new}")),
    });
    notes
}
