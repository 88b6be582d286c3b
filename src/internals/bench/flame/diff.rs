//! How each function's cost changed between two profiles, as a flamegraph and as a table.
//!
//! A function is compared with all that it calls, and within its phase. The path to it is left out,
//! so that a caller which was added, renamed or not seen does not make it look new.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::time::Duration;

use anyhow::Result;
use pprof::flamegraph::FuncFrameAttrsMap;
use pprof::flamegraph::color::{Color, PaletteMap, StrokeColor};

use super::stack::in_phase;
use super::{Flame, TICK, options};

/// A change counts if it is beyond so many standard errors of the sampling.
const SIGNIFICANT: f64 = 3.0;
const FUNCTIONS_LISTED: usize = 8;

/// The names of a phase and of a function in it. A phase itself has its name twice.
type Key = (String, String);

/// The samples of each function of a profile.
#[derive(Default)]
pub struct Totals {
    pub title: Option<String>,
    /// `None` from release 0.1.0, which also did not see inlined functions.
    pub ticks: Option<u64>,
    pub period: Duration,
    counts: BTreeMap<Key, u64>,
}

impl Totals {
    pub fn of(flame: &Flame, ticks: u64) -> Self {
        let mut totals = Self {
            ticks: Some(ticks),
            period: flame.period,
            ..Self::default()
        };
        for (frames, count) in &flame.stacks {
            let names: Vec<String> = frames.iter().map(|frame| frame.name.clone()).collect();
            totals.add(&names, *count);
        }
        totals
    }

    /// Counts a stack, whose first name is its phase's.
    pub fn add(&mut self, names: &[String], count: u64) {
        let keys = names.iter().map(|name| key(&names[0], name));
        for key in keys.chain([key(TICK, TICK)]).collect::<BTreeSet<_>>() {
            *self.counts.entry(key).or_default() += count;
        }
    }

    pub fn samples(&self) -> u64 {
        self.count(&key(TICK, TICK))
    }

    fn count(&self, key: &Key) -> u64 {
        self.counts.get(key).copied().unwrap_or(0)
    }

    /// What a sample adds to a tick's CPU time.
    fn microseconds_a_tick(&self) -> Option<f64> {
        Some(self.period.as_secs_f64() * 1e6 / self.ticks? as f64)
    }
}

fn key(phase: &str, function: &str) -> Key {
    (phase.into(), function.into())
}

/// One function's cost, before and after.
#[derive(Clone, Copy)]
struct Change {
    /// `None` if the old profile could not have seen it.
    old: Option<f64>,
    new: f64,
    /// `new - old`, or 0 if the sampling explains that.
    beyond_noise: f64,
}

pub struct Diff {
    unit: &'static str,
    changes: BTreeMap<Key, Change>,
}

impl Diff {
    pub fn new(old: &Totals, new: &Totals) -> Self {
        let share = |totals: &Totals| 100.0 / totals.samples() as f64;
        let (unit, [old_weight, new_weight]) = match [old, new].map(Totals::microseconds_a_tick) {
            [Some(old), Some(new)] => ("µs of CPU a tick", [old, new]),
            _ => ("% of the samples", [old, new].map(share)),
        };
        let change = |key: &Key| {
            let (before, after) = (old.count(key) as f64, new.count(key) as f64);
            // Were the cost the same, the counts would be Poisson's with the pooled rate. One
            // sample more allows for small counts, whose tails are longer.
            let error =
                ((before + after) * old_weight * new_weight).sqrt() + old_weight.max(new_weight);
            let (before, after) = (before * old_weight, after * new_weight);
            let is_known = before > 0.0 || old.ticks.is_some() || key.0 == key.1;
            let counts = is_known && (after - before).abs() > SIGNIFICANT * error;
            Change {
                old: is_known.then_some(before),
                new: after,
                beyond_noise: if counts { after - before } else { 0.0 },
            }
        };
        let keys = old.counts.keys().chain(new.counts.keys());
        let changes = keys.map(|key| (key.clone(), change(key))).collect();
        Self { unit, changes }
    }

    /// The new profile's graph, coloured by the changes.
    pub fn svg(&self, flame: &Flame, title: &str, subtitle: &str) -> Result<Vec<u8>> {
        let (mut palette, mut tooltips) = (PaletteMap::default(), String::new());
        palette.insert("", Change::SAME);
        for ((phase, function), change) in self.changes.iter().filter(|(_, to)| to.new > 0.0) {
            let (label, unit) = (self.label(phase, function), self.unit);
            let old = (change.old).map_or("unknown".into(), |old| format!("{old:.1}"));
            let (new, verdict) = (change.new, change.verdict());
            tooltips += &format!("{label}\ttitle={label} ({old} to {new:.1} {unit}: {verdict})\n");
            palette.insert(label, change.colour());
        }
        let legend = "red is dearer, blue cheaper, white within the noise, grey unknown";
        let mut options = options(title, &format!("{subtitle}; {legend}"));
        options.stroke_color = StrokeColor::Color(Color::new(170, 170, 170));
        options.palette_map = Some(&mut palette);
        options.func_frameattrs = FuncFrameAttrsMap::from_reader(tooltips.as_bytes())?;
        flame.draw(options, |phase, function| self.label(phase, function))
    }

    /// Colours go by label, so a function that two phases call needs two labels.
    fn label(&self, phase: &str, function: &str) -> String {
        let namesakes = self.changes.keys().filter(|key| key.1 == function);
        if function != phase && namesakes.count() > 1 {
            return format!("{}: {function}", phase.trim_matches(['(', ')']));
        }
        function.into()
    }
}

impl Change {
    const SAME: Color = Color::new(250, 250, 250);

    fn verdict(&self) -> String {
        match self.old {
            None => "not in the old profile".into(),
            Some(_) if self.beyond_noise == 0.0 => "within the noise".into(),
            Some(0.0) => "new".into(),
            Some(old) => format!("{:+.0}%", 100.0 * self.beyond_noise / old),
        }
    }

    /// Deepest for a function that came or went.
    fn colour(&self) -> Color {
        let Some(old) = self.old else {
            return Color::new(205, 205, 205);
        };
        let pale = (225.0 - 125.0 * self.beyond_noise.abs() / old.max(self.new)) as u8;
        match self.beyond_noise {
            0.0 => Self::SAME,
            ..0.0 => Color::new(pale, pale, 255),
            _ => Color::new(255, pale, pale),
        }
    }
}

/// The tick, the phases with the dearest first, and the functions that changed most.
impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (mut phases, mut functions): (Vec<_>, Vec<_>) =
            (self.changes.iter()).partition(|((phase, function), _)| phase == function);
        phases.sort_by(|a, b| b.1.new.total_cmp(&a.1.new));
        functions.retain(|(_, change)| change.beyond_noise != 0.0);
        functions.sort_by(|a, b| b.1.beyond_noise.abs().total_cmp(&a.1.beyond_noise.abs()));
        functions.truncate(FUNCTIONS_LISTED);
        writeln!(f, "{:<40}{:>10}{:>10}", self.unit, "old", "new")?;
        for ((phase, function), change) in phases.into_iter().chain(functions) {
            let name = in_phase(phase, function);
            let (old, new) = (change.old.unwrap_or(0.0), change.new);
            writeln!(f, "{name:<40}{old:>10.1}{new:>10.1}  {}", change.verdict())?;
        }
        Ok(())
    }
}
