//! The answer of `versus`, as JSON and as a table.

use std::fmt::{self, Display, Formatter};

use indexmap::IndexMap;
use serde::Serialize;

use super::process::Contender;
use super::protocol::About;
use super::rounds::Outcome;
use crate::measure::differences::differences;
use crate::measure::estimate::{Estimate, Verdict};
use crate::measure::machine::Machine;
use crate::measure::result::FORMAT_VERSION;
use crate::measure::stats::ratio;
use crate::measure::units::{counted, grouped, printable, title};
use crate::report::change::{self, Row};

/// `docs/formats.md` describes each field.
#[derive(Serialize)]
pub struct Report {
    format: &'static str,
    format_version: u64,
    #[serde(flatten)]
    tick: Estimate,
    pub verdict: Verdict,
    threshold: f64,
    pub unreliable: bool,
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
    pub fn new(contenders: &[Contender; 2], outcome: &Outcome, threshold: f64) -> Self {
        let (rounds, length) = (&outcome.tick, &outcome.descriptions[0]);
        let [a, b] = [0, 1].map(|side| Side {
            side: contenders[side].text.clone(),
            hash: outcome.hashes[side].clone(),
            own_phases: outcome.own_phases[side].clone(),
            about: outcome.descriptions[side].about.clone(),
        });
        let tick = Estimate::of_rounds(rounds, 1);
        let phases = (outcome.phases.iter()).map(|(name, rounds)| {
            (
                name.clone(),
                Estimate::of_rounds(rounds, outcome.phases.len()),
            )
        });
        let sum = |side: usize| {
            rounds
                .iter()
                .flatten()
                .map(|pair| f64::from(pair[side]))
                .sum()
        };
        Self {
            format: "hordekeep-versus",
            format_version: FORMAT_VERSION,
            verdict: tick.verdict(threshold),
            tick,
            threshold,
            same_hash: a.hash == b.hash,
            unreliable: outcome.cpu.is_unreliable(),
            phases: phases.collect(),
            raw_ratio: ratio(sum(1), sum(0)),
            rounds: rounds.len() as u32,
            first_tick: length.warmup,
            ticks: rounds[0].len() as u32,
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
        let seconds = self.seconds;
        writeln!(f, " timed after {before}, in {rounds} and {seconds:.1} s\n")
    }

    fn notes(&self, f: &mut Formatter) -> fmt::Result {
        let (a, b, raw) = (&self.a, &self.b, self.raw_ratio);
        writeln!(f, "raw       {raw:.3}, with the machine's hiccups left in")?;
        match [a, b].map(|side| printable(&side.hash)) {
            [a, b] if a == b => writeln!(f, "hash      {a} on both sides")?,
            [a, b] => writeln!(
                f,
                "hash      {a} against {b}: the sides end in different states"
            )?,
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
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.heading(f)?;
        let phases = (self.phases.iter()).map(|(name, phase)| (format!("  {name}"), *phase));
        let rows = [("tick".into(), self.tick)].into_iter().chain(phases);
        let rows = rows.map(|(name, estimate)| (name, Row::judged(estimate, self.threshold)));
        writeln!(f, "{}", change::table("ms", ["a", "b"], rows))?;
        self.notes(f)?;
        let conclusion = change::conclusion(["a", "b"], "time", self.tick, self.threshold);
        writeln!(f, "\n{conclusion}")?;
        if self.verdict == Verdict::Unsure || self.tick.is_unbounded() {
            writeln!(f, "More --seconds narrow the 95% interval.")?;
        }
        if self.unreliable {
            writeln!(f, "These times are unreliable: the sides shared their CPU.")?;
        }
        Ok(())
    }
}
