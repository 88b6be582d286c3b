//! Warmed-up simulations, and the ways of running them.

use anyhow::Result;
use hordekeep::{Engine, Execution, Scenario, Simulation, Threads, Vec2};

/// The steps from plain code to the whole engine.
#[derive(Clone, Copy, PartialEq)]
pub enum Rung {
    Reference,
    Scalar,
    Simd,
    Threads,
}

/// The name of the reference engine's rung in a world from [`warm_in_place_order`].
pub const REFERENCE_BY_PLACE: &str = "reference_by_place";

impl Rung {
    pub fn name(self) -> &'static str {
        match self {
            Self::Reference => "reference",
            Self::Scalar => "scalar",
            Self::Simd => "simd",
            Self::Threads => "threads",
        }
    }

    pub fn execution(self) -> Execution {
        let mut execution = Execution::default();
        execution.simd = matches!(self, Self::Simd | Self::Threads);
        if self != Self::Threads {
            execution.threads = Threads::One;
        }
        if self == Self::Reference {
            execution.engine = Engine::Reference;
        }
        execution
    }
}

/// A copy that runs on a rung.
pub fn on(simulation: &Simulation, rung: Rung) -> Simulation {
    let mut copy = simulation.clone();
    copy.world_mut()
        .set_execution(rung.execution())
        .expect("any CPU has these instructions");
    copy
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
