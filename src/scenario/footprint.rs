//! About how much memory a scenario's world needs, so that a tool can refuse it before building it.
//!
//! The sizes are those by which `VmData` grows in `run`, between scenarios that differ in one thing.

use std::collections::BTreeSet;

use super::{Scenario, Simulation};
use crate::model::{TrailRule, ticks};
use crate::{Error, Execution, Level, Result};

const MONSTER: f64 = 480.0;
const CRUMB: f64 = 17.0;
/// A floor tile's share of a dungeon, of its generation and of its graph.
const DUNGEON_TILE: f64 = 22.0;
/// A floor tile's share of what is built on a level that is already loaded.
const LOADED_TILE: f64 = 6.0;
/// A floor tile's share of a swarm field.
const SWARM_TILE: f64 = 20.0;

/// The bytes that a scenario's world needs. A level file counts only in [`simulation_if`].
pub fn bytes_needed(scenario: &Scenario) -> u64 {
    let outline = &scenario.outline;
    let floor = outline.map.generated_floor(outline.crowd.as_ref());
    bytes_on(scenario, floor, DUNGEON_TILE)
}

/// As [`Simulation::new`], but after loading a level file it calls `fits` with the bytes still needed,
/// and fails if `fits` does.
pub fn simulation_if(
    scenario: &Scenario,
    execution: Execution,
    fits: impl Fn(u64) -> std::result::Result<(), String> + Send + Sync,
) -> Result<Simulation> {
    Simulation::build(scenario, execution, &mut |path, options| {
        let level = Level::load_with(path, options)?;
        fits(bytes_on(scenario, level.floor_tiles(), LOADED_TILE)).map_err(Error::invalid)?;
        Ok(level)
    })
}

fn bytes_on(scenario: &Scenario, floor: usize, tile: f64) -> u64 {
    let outline = &scenario.outline;
    let mut counts = vec![0.0; outline.config.kinds.len()];
    if let Some(crowd) = &outline.crowd {
        let monsters = crowd.counts(floor).map_or(0.0, |counts| counts.0.into());
        counts = crowd.mix.iter().map(|share| share * monsters).collect();
    }
    for placed in &outline.scene.monsters {
        counts[placed.kind] += 1.0;
    }
    let life = ticks(outline.config.trail_life);
    let trail = TrailRule { life }.most_crumbs() as f64 * CRUMB;
    let (mut bytes, mut swarms) = (0.0, BTreeSet::new());
    let mut ways = BTreeSet::from([(&[][..], 1)]);
    for (kind, count) in outline.config.kinds.iter().zip(counts) {
        bytes += count * (MONSTER + if kind.leaves_trail { trail } else { 0.0 });
        let way = (&kind.crosses[..], (2.0 * kind.radius).ceil() as u32);
        ways.insert(way);
        swarms.extend((count > 0.0 && kind.swarms > 0.0).then_some((way, &kind.hunts)));
    }
    // Each further way of moving has walls and a graph of its own.
    let shared = (ways.len() - 1) as f64 * LOADED_TILE + swarms.len() as f64 * SWARM_TILE;
    (bytes + floor as f64 * (tile + shared)) as u64
}
