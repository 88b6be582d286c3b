//! The points of a sweep, and the checks that they pass before any is timed.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, ensure};
use hordekeep::Scenario;

use super::axis::Axis;
use crate::args::{ExecArgs, WorldArgs};
use crate::measure::record::{Recording, Subject};
use crate::measure::result::RunResult;
use crate::measure::units::{counted, megabytes, printable};
use crate::measure::{machine, progress};
use crate::{limits, output};

/// A monster takes at least this much memory, with its share of a generated dungeon.
const LEAST_BYTES_A_MONSTER: u64 = 400;

pub struct Point {
    /// One for each axis.
    pub values: Vec<String>,
    /// Such as `monsters=10k, threads=2`.
    pub label: String,
    /// Those of the values that change the world.
    settings: Vec<(String, String)>,
    pub scenario: Scenario,
    exec: ExecArgs,
    pub monsters: u64,
    pub recording: Recording,
    /// The world as the first repeat left it.
    pub ending: Option<RunResult>,
}

impl Point {
    /// Every combination, with the last axis changing fastest.
    pub fn all(axes: &[Axis], world: &WorldArgs, exec: &ExecArgs) -> Result<Vec<Self>> {
        let (mut combinations, mut keys) = (vec![Vec::new()], HashSet::new());
        for axis in axes {
            let (key, most) = (
                axis.scenario_key().unwrap_or(&axis.key),
                limits::SWEEP_POINTS,
            );
            ensure!(
                keys.insert(key),
                "--vary {key} is given twice; put its values in one list"
            );
            ensure!(
                !world.chooses(key) && !exec.chooses(key),
                "{} is both varied and set; keep one of the two",
                axis.key
            );
            ensure!(
                combinations.len() * axis.values.len() <= most,
                "--vary {}: this makes more than {most} points, which is the limit",
                axis.key
            );
            let extend = |start: &Vec<String>| {
                let with = |value: &String| [&start[..], std::slice::from_ref(value)].concat();
                axis.values.iter().map(with).collect::<Vec<_>>()
            };
            combinations = combinations.iter().flat_map(extend).collect();
        }
        let point = |values: Vec<String>| {
            let pairs = axes.iter().zip(&values);
            let pairs: Vec<_> = pairs
                .map(|(axis, value)| format!("{}={value}", axis.key))
                .collect();
            let label = printable(&pairs.join(", "));
            Self::new(axes, values, &label, world, *exec).with_context(|| format!("at {label}"))
        };
        combinations.into_iter().map(point).collect()
    }

    fn new(
        axes: &[Axis],
        values: Vec<String>,
        label: &str,
        world: &WorldArgs,
        mut exec: ExecArgs,
    ) -> Result<Self> {
        let mut settings = Vec::new();
        for (axis, value) in axes.iter().zip(&values) {
            match axis.scenario_key() {
                Some(key) => settings.push((key.to_owned(), value.clone())),
                None => exec.set(&axis.key, value)?,
            }
        }
        exec.execution()?;
        let scenario = world.with(&settings).scenario("horde")?;
        ensure!(
            scenario.ticks() > 0,
            "ticks = 0: sweep needs at least one timed tick"
        );
        Ok(Self {
            values,
            label: label.into(),
            settings,
            monsters: scenario.crowd_monsters().unwrap_or(0) as u64,
            scenario,
            exec,
            recording: Recording::default(),
            ending: None,
        })
    }

    pub fn set_up(&self) -> Result<Subject> {
        let subject = Subject::new(&self.scenario, &self.exec.execution()?, false);
        subject.with_context(|| format!("at {}", self.label))
    }

    fn refuse_too_large(&self) -> Result<()> {
        let free = machine::available_memory().unwrap_or(u64::MAX);
        ensure!(
            self.monsters * LEAST_BYTES_A_MONSTER <= free,
            "at {}: {} would not fit in the {} of free memory",
            self.label,
            counted(self.monsters, "monster"),
            megabytes(free)
        );
        Ok(())
    }
}

/// Sets each world up once, since only that shows a missing map, or a crowd too large for its own.
/// It also counts the monsters, and passes on each remark once.
pub fn try_all(points: &mut [Point]) -> Result<()> {
    let bar = progress::bar("sweep".into(), points.len() as u64).with_message("checking");
    let (mut counts, mut told) = (HashMap::new(), HashSet::new());
    for point in points {
        if !counts.contains_key(&point.settings) {
            point.refuse_too_large()?;
            let simulation = point.set_up()?.simulation;
            let [notes, warnings] = [simulation.notes(), simulation.warnings()].map(|remarks| {
                let new = remarks
                    .iter()
                    .filter(|remark| told.insert(remark.to_string()));
                new.cloned().collect::<Vec<_>>()
            });
            bar.suspend(|| output::tell_remarks(&notes, &warnings));
            counts.insert(
                point.settings.clone(),
                simulation.world().monster_count() as u64,
            );
        }
        point.monsters = counts[&point.settings];
        bar.inc(1);
    }
    Ok(())
}
