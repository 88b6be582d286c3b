//! Warmed-up simulations, the ways of running them, and replays of their ticks.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::timer::timed_step;
use crate::{Engine, Execution, Phase, Scenario, Simulation, Threads, Vec2};

/// The steps from plain code to the whole engine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rung {
    Reference,
    Scalar,
    Simd,
    Threads,
}

impl Rung {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn execution(self) -> Execution {
        let mut execution = Execution {
            simd: matches!(self, Self::Simd | Self::Threads),
            ..Execution::default()
        };
        if self != Self::Threads {
            execution.threads = Threads::One;
        }
        if self == Self::Reference {
            execution.engine = Engine::Reference;
        }
        execution
    }

    /// A copy that runs on this rung, one tick later. That tick claims its scratch memory.
    pub fn fork(self, simulation: &Simulation) -> Result<Simulation> {
        let mut copy = simulation.clone();
        copy.world_mut().set_execution(self.execution())?;
        advance(copy, 1)
    }
}

/// The ticks that follow a state, and the hash that they end in. A horde drifts as its chasers
/// gather, so samples of later and later ticks could not be compared.
pub struct Replay {
    start: Simulation,
    ticks: u32,
    hash: u64,
}

impl Replay {
    pub fn new(start: Simulation, ticks: u32) -> Result<Self> {
        let hash = advance(start.clone(), 1 + ticks)?.world().hash();
        Ok(Self { start, ticks, hash })
    }

    /// The mean time of a tick on this rung or, by the engine's own timer, of one of its phases.
    pub fn play(&self, rung: Rung, phase: Option<Phase>) -> Result<Duration> {
        let (mut simulation, mut total) = (rung.fork(&self.start)?, Duration::ZERO);
        for _ in 0..self.ticks {
            let wall = timed_step(&mut simulation)?;
            total += phase.map_or(wall, |phase| simulation.world().profile().time(phase));
        }
        let is_same = simulation.world().hash() == self.hash;
        ensure!(is_same, "the replay ended in another hash");
        Ok(total / self.ticks)
    }
}

/// A built-in scenario with this many monsters.
pub fn sized(name: &str, monsters: &str) -> Result<Scenario> {
    let scenario = Scenario::built_in(name)?.with([("crowd.monsters", monsters)])?;
    let is_empty = scenario.crowd_monsters() == Some(0);
    ensure!(!is_empty, "MONSTERS must be above 0");
    Ok(scenario)
}

/// A scenario at the end of its warm-up.
pub fn warm(scenario: &Scenario) -> Result<Simulation> {
    let simulation = Simulation::new(scenario, Execution::default())?;
    advance(simulation, scenario.warmup())
}

/// [`warm`], with the same monsters spawned in order of place. The reference engine keeps them in
/// the order of spawning, so there they lie in memory much as they do on the map. New handles draw
/// other random numbers, so the hash is not that of the plain scenario.
pub fn warm_in_place_order(scenario: &Scenario) -> Result<Simulation> {
    let mut simulation = Simulation::new(scenario, Execution::default())?;
    let (world, mut bodies) = (simulation.world_mut(), Vec::new());
    let mut ids = world.monsters().ids().to_vec();
    ids.sort_unstable();
    bodies.extend(ids.iter().filter_map(|id| world.monster(*id)));
    bodies.sort_by_key(|body| place_key(body.position));
    // The last slot to be freed is the first to be used again, once a tick has passed.
    ids.iter().rev().try_for_each(|id| world.despawn(*id))?;
    simulation.step()?;
    for body in bodies {
        (simulation.world_mut()).spawn(body.kind, body.position, body.facing)?;
    }
    advance(simulation, scenario.warmup())
}

/// Sorts as the fast engine sorts its rows: by strips of eight tiles, and along each.
pub fn place_key(at: Vec2) -> (i32, i32) {
    (at.y as i32 / 8, (at.x * 256.0) as i32)
}

pub fn advance(mut simulation: Simulation, ticks: u32) -> Result<Simulation> {
    (0..ticks).try_for_each(|_| simulation.step())?;
    Ok(simulation)
}
