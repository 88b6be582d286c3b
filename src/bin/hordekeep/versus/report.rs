//! The answer of `versus`, as JSON and as a table.

use std::fmt::{self, Display, Formatter};

use indexmap::IndexMap;
use serde::Serialize;

use super::contender::Contender;
use super::estimate::{Estimate, Verdict};
use super::protocol::About;
use super::rounds::Outcome;
use crate::measure::change::differences;
use crate::measure::machine::Machine;
use crate::measure::result::FORMAT_VERSION;
use crate::measure::units::{counted, decimals_for, grouped, printable, title};

/// `docs/formats.md` describes each field.
#[derive(Serialize)]
pub struct Report {
    format: &'static str,
    format_version: u64,
    #[serde(flatten)]
    tick: Estimate,
    pub verdict: Verdict,
    threshold: f64,
    same_hash: bool,
    phases: IndexMap<String, Estimate>,
    raw_ratio: f64,
    rounds: u32,
    first_tick: u32,
    ticks: u32,
    scenario_ticks: u32,
    seconds: f64,
    a: Side,
    b: Side,
    machine: Machine,
}

#[derive(Serialize)]
struct Side {
    side: String,
    hash: String,
    /// The phases that the other side lacks.
    own_phases: Vec<String>,
    #[serde(flatten)]
    about: About,
}

impl Report {
    pub fn new(contenders: &[Contender; 2], outcome: Outcome, threshold: f64) -> Self {
        let (timings, length) = (&outcome.timings, &outcome.descriptions[0]);
        let [a, b] = [0, 1].map(|side| Side {
            side: contenders[side].text.clone(),
            hash: outcome.hashes[side].clone(),
            own_phases: timings.own_phases[side].clone(),
            about: outcome.descriptions[side].about.clone(),
        });
        let (tick, phases) = timings.estimates();
        Self {
            format: "hordekeep-versus",
            format_version: FORMAT_VERSION,
            verdict: tick.verdict(threshold),
            tick,
            threshold,
            same_hash: a.hash == b.hash,
            phases,
            raw_ratio: timings.raw_ratio(),
            rounds: outcome.rounds,
            first_tick: length.warmup,
            ticks: outcome.ticks,
            scenario_ticks: length.ticks,
            seconds: outcome.time.as_secs_f64(),
            a,
            b,
            machine: Machine::this(),
        }
    }

    fn heading(&self, f: &mut Formatter) -> fmt::Result {
        let about = &self.a.about;
        let title = title(&about.scenario, about.map_file.as_deref());
        let mut monsters = counted(about.monsters, "monster");
        if self.b.about.monsters != about.monsters {
            monsters += &format!(" in a and {} in b", grouped(self.b.about.monsters));
        }
        writeln!(f, "{title}: {monsters}, on {}", self.machine.cpu)?;
        for (name, Side { side, about, .. }) in [("a", &self.a), ("b", &self.b)] {
            let side = if side.is_empty() { "this build" } else { side };
            let threads = counted(about.threads, "thread");
            let line = format!("{side} ({}, SIMD {}, {threads})", about.engine, about.simd);
            writeln!(f, "{name:<10}{}", printable(&line))?;
        }
        write!(f, "ticks     {}", grouped(self.ticks))?;
        if self.ticks < self.scenario_ticks {
            write!(f, " of the scenario's {}", grouped(self.scenario_ticks))?;
        }
        let (before, rounds) = (grouped(self.first_tick), counted(self.rounds, "round"));
        writeln!(
            f,
            " timed after {before}, in {rounds} and {:.1} s\n",
            self.seconds
        )
    }

    fn table(&self, f: &mut Formatter) -> fmt::Result {
        let decimals = decimals_for(self.tick.a_ms);
        let row = |f: &mut Formatter, name: &str, estimate: &Estimate| {
            let Estimate {
                a_ms,
                b_ms,
                ratio,
                low,
                high,
            } = estimate;
            let interval = match estimate.is_unbounded() {
                true => format!("{low:.3} or more"),
                false => format!("{low:.3} to {high:.3}"),
            };
            let verdict = estimate.verdict(self.threshold).name();
            writeln!(
                f,
                "{name:<11}{a_ms:>10.decimals$}{b_ms:>10.decimals$}{ratio:>9.3}  {interval:>17}  {verdict}"
            )
        };
        writeln!(
            f,
            "{:<11}{:>10}{:>10}{:>9}{:>19}",
            "ms", "a", "b", "b / a", "95% interval"
        )?;
        row(f, "tick", &self.tick)?;
        for (name, estimate) in &self.phases {
            row(f, &format!("  {}", printable(name)), estimate)?;
        }
        writeln!(
            f,
            "\nraw       {:.3}, with the machine's hiccups left in",
            self.raw_ratio
        )
    }

    fn notes(&self, f: &mut Formatter) -> fmt::Result {
        let (a, b) = (&self.a, &self.b);
        if self.same_hash {
            writeln!(f, "hash      {} on both sides", printable(&a.hash))?;
        } else {
            let (a, b) = (printable(&a.hash), printable(&b.hash));
            writeln!(
                f,
                "hash      {a} against {b}: the sides end in different states"
            )?;
        }
        for difference in differences(&a.about.workload, &b.about.workload) {
            writeln!(f, "differs   {difference}")?;
        }
        for (name, side) in [("a", a), ("b", b)] {
            if !side.own_phases.is_empty() {
                let phases = side.own_phases.join(", ");
                writeln!(f, "phases    only {name} has {}", printable(&phases))?;
            }
        }
        Ok(())
    }

    fn conclusion(&self, f: &mut Formatter) -> fmt::Result {
        let Estimate {
            ratio, low, high, ..
        } = self.tick;
        let [change, low, high] = [ratio, low, high].map(|ratio| 100.0 * (ratio - 1.0));
        let change = match self.tick.is_unbounded() {
            true => format!("{change:+.1}% (at least {low:+.1}%; more --seconds would bound it)"),
            false => format!("{change:+.1}% ({low:+.1}% to {high:+.1}%)"),
        };
        let threshold = self.threshold;
        match self.verdict {
            Verdict::Slower => writeln!(f, "\nb is slower than a: its time differs by {change}."),
            Verdict::Faster => writeln!(f, "\nb is faster than a: its time differs by {change}."),
            Verdict::Same => writeln!(
                f,
                "\nb is the same as a, within {threshold}%: its time differs by {change}."
            ),
            Verdict::Unsure => writeln!(
                f,
                "\nUnsure whether b is within {threshold}% of a: its time differs by {change}.\n\
                 More --seconds narrow the interval."
            ),
        }
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.heading(f)?;
        self.table(f)?;
        self.notes(f)?;
        self.conclusion(f)
    }
}
