//! Two results side by side, as a table or as JSON. `docs/formats.md` describes the fields.

use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;

use super::calibration;
use super::change::{self, Change, Difference, Verdict, differences};
use super::result::RunResult;
use super::stats::Steady;
use super::units::{counted, decimals_for, printable, title};

type Rows = IndexMap<String, Row>;

#[derive(Serialize)]
pub struct Comparison {
    old: Side,
    new: Side,
    verdict: Verdict,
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
#[derive(Serialize)]
struct Row {
    old: Option<f64>,
    new: Option<f64>,
    percent: Option<f64>,
    #[serde(flatten)]
    judgement: Option<Judgement>,
}

#[derive(Clone, Copy, Serialize)]
struct Judgement {
    noise_percent: f64,
    verdict: Verdict,
}

impl Row {
    fn new(old: Option<f64>, new: Option<f64>) -> Self {
        let both = old.zip(new).filter(|(old, _)| *old > 0.0);
        Self {
            old,
            new,
            percent: both.map(|(old, new)| 100.0 * (new - old) / old),
            judgement: None,
        }
    }

    fn judged(change: Change, threshold: f64) -> Self {
        Self {
            judgement: Some(Judgement {
                noise_percent: change.noise_percent(),
                verdict: change.verdict(threshold),
            }),
            ..Self::new(Some(change.old), Some(change.new))
        }
    }

    fn verdict(&self) -> Option<Verdict> {
        self.judgement.map(|judgement| judgement.verdict)
    }
}

impl Comparison {
    pub fn new(old: &RunResult, new: &RunResult, threshold: f64) -> Self {
        let tick_ms = tick_rows(old, new, threshold);
        let both_steady = old.steady_ms.zip(new.steady_ms);
        let mut steady_phases = paired(&old.steady_phases, &new.steady_phases, |phases| {
            let [old, new] = phases.map(|phase| phase.map(|phase| phase.mean));
            Row::new(old, new)
        });
        steady_phases.retain(|_, _| both_steady.is_some());
        Self {
            old: Side::of(old),
            new: Side::of(new),
            verdict: gravest_verdict(&tick_ms),
            threshold,
            same_hash: old.hash == new.hash,
            tick_ms,
            phases: paired(&old.phases, &new.phases, |phases| match phases {
                [Some(old), Some(new)] => Row::judged(Change::of_mean(old, new), threshold),
                [old, new] => Row::new(old.map(|old| old.mean), new.map(|new| new.mean)),
            }),
            steady_ms: both_steady.map(steady_rows).unwrap_or_default(),
            steady_phases,
            ns_per_monster: Row::new(Some(old.ns_per_monster), Some(new.ns_per_monster)),
            per_tick: paired(&old.per_tick, &new.per_tick, |[old, new]| {
                Row::new(old.copied(), new.copied())
            }),
            settings: change::differing(&change::workload(old), &change::workload(new)),
            notes: notes(old, new),
        }
    }

    /// Why the comparison fails, if it does.
    pub fn slowdown(&self) -> Option<String> {
        let mut rows = self.tick_ms.iter();
        let (name, row) = rows.find(|(_, row)| row.verdict() == Some(Verdict::Slower))?;
        Some(format!(
            "tick {name} is {:.1}% slower, beyond the threshold of {}% and the noise of {:.1}%",
            row.percent.unwrap_or(f64::INFINITY),
            self.threshold,
            row.judgement?.noise_percent
        ))
    }
}

/// The median sees through a few disturbed ticks, and the mean sees work that comes in bursts. The
/// p99 is not judged, as it is the first figure that a busy machine spoils.
fn tick_rows(old: &RunResult, new: &RunResult, threshold: f64) -> Rows {
    let (old, new) = (&old.tick_ms, &new.tick_ms);
    let rows = [
        ("p50", Row::judged(Change::of_median(old, new), threshold)),
        ("p99", Row::new(Some(old.p99), Some(new.p99))),
        ("mean", Row::judged(Change::of_mean(old, new), threshold)),
    ];
    rows.map(|(name, row)| (name.into(), row)).into()
}

fn steady_rows((old, new): (Steady, Steady)) -> Rows {
    let figures = [
        ("p50", old.p50, new.p50),
        ("p99", old.p99, new.p99),
        ("mean", old.mean, new.mean),
    ];
    let row = |(name, old, new): (&str, f64, f64)| (name.into(), Row::new(Some(old), Some(new)));
    figures.map(row).into()
}

fn gravest_verdict(rows: &Rows) -> Verdict {
    let mut verdicts = [Verdict::Slower, Verdict::Faster, Verdict::WithinThreshold].into_iter();
    let found = verdicts.find(|verdict| rows.values().any(|row| row.verdict() == Some(*verdict)));
    found.unwrap_or(Verdict::WithinNoise)
}

/// A row for each name that either side has.
fn paired<T>(
    old: &IndexMap<String, T>,
    new: &IndexMap<String, T>,
    row: impl Fn([Option<&T>; 2]) -> Row,
) -> Rows {
    let names = old.keys().chain(new.keys());
    let rows = names.map(|name| (name.clone(), row([old.get(name), new.get(name)])));
    rows.collect()
}

/// What, other than the code, may explain a change.
fn notes(old: &RunResult, new: &RunResult) -> Vec<String> {
    let mut notes = differences(&change::circumstances(old), &change::circumstances(new));
    if let Some((old, new)) = old.calibration_us.zip(new.calibration_us)
        && old.p50.max(new.p50) > old.p50.min(new.p50) * calibration::TOLERANCE
    {
        notes.push(format!(
            "the machine's own speed differed: a fixed loop took {:.1} against {:.1} µs",
            old.p50, new.p50
        ));
    }
    for (name, _) in [("old", old), ("new", new)]
        .iter()
        .filter(|side| side.1.unreliable)
    {
        notes.push(format!(
            "the {name} run shared its CPU with another program"
        ));
    }
    if old.repeats == 1 || new.repeats == 1 {
        let advice =
            "a single run's noise is the spread between its ticks; --repeat 5 measures it better";
        notes.push(advice.into());
    } else if old.repeats != new.repeats && old.steady_ms.and(new.steady_ms).is_some() {
        notes.push(format!(
            "the repeats differ, and more of them give lower steady times: {} against {}",
            old.repeats, new.repeats
        ));
    }
    if old.hash != new.hash {
        notes.push(format!(
            "the hashes differ, so the monsters behaved differently: {} against {}",
            printable(&old.hash),
            printable(&new.hash)
        ));
    }
    notes
}

impl Side {
    fn of(run: &RunResult) -> Self {
        Self {
            scenario: run.scenario.clone(),
            map: run.map.file.clone(),
            monsters: run.monsters,
            ticks: run.ticks,
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&title(&self.scenario, self.map.as_deref()))?;
        let (monsters, ticks) = (
            counted(self.monsters, "monster"),
            counted(self.ticks, "tick"),
        );
        write!(f, ": {monsters}, {ticks}")
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match [&self.old, &self.new].map(Side::to_string) {
            [old, new] if old == new => writeln!(f, "{old}")?,
            [old, new] => writeln!(f, "old: {old}\nnew: {new}")?,
        }
        for setting in &self.settings {
            writeln!(f, "  {setting}")?;
        }
        let decimals = decimals_for(self.tick_ms["mean"].old.unwrap_or(1.0));
        heading(f, "ms", "    noise")?;
        timings(f, &self.tick_ms, &self.phases, decimals)?;
        if !self.steady_ms.is_empty() {
            heading(f, "steady ms", "")?;
            timings(f, &self.steady_ms, &self.steady_phases, decimals)?;
        }
        heading(f, "in a tick", "")?;
        self.ns_per_monster.write(f, "ns a monster", 1)?;
        for (name, row) in &self.per_tick {
            row.write(f, name, 1)?;
        }
        writeln!(f)?;
        for note in &self.notes {
            writeln!(f, "note: {note}")?;
        }
        if self.same_hash {
            writeln!(f, "both runs end in the same state")?;
        }
        Ok(())
    }
}

fn heading(f: &mut fmt::Formatter, unit: &str, more: &str) -> fmt::Result {
    let [old, new, change] = ["old", "new", "change"];
    writeln!(f, "\n{unit:<14}{old:>12}{new:>12}{change:>10}{more}")
}

fn timings(f: &mut fmt::Formatter, tick: &Rows, phases: &Rows, decimals: usize) -> fmt::Result {
    for (prefix, rows) in [("tick ", tick), ("  ", phases)] {
        for (name, row) in rows {
            row.write(f, &format!("{prefix}{name}"), decimals)?;
        }
    }
    Ok(())
}

impl Row {
    fn write(&self, f: &mut fmt::Formatter, name: &str, decimals: usize) -> fmt::Result {
        let figure = |value: Option<f64>| value.map_or("-".into(), |it| format!("{it:.decimals$}"));
        let (name, old, new) = (printable(name), figure(self.old), figure(self.new));
        let percent = (self.percent).map_or("-".into(), |percent| format!("{percent:+.1}%"));
        write!(f, "{name:<14}{old:>12}{new:>12}{percent:>10}")?;
        let Some(judgement) = self.judgement else {
            return writeln!(f);
        };
        let verdict = match judgement.verdict {
            Verdict::Slower => "slower",
            Verdict::Faster => "faster",
            Verdict::WithinNoise => "within the noise",
            Verdict::WithinThreshold => "within the threshold",
        };
        writeln!(f, "{:>8.1}%  {verdict}", judgement.noise_percent)
    }
}
