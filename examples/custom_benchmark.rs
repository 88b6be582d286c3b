//! A benchmark of your own: what does a longer sight cost, and in which phase?
//!
//! `cargo run --release --example custom_benchmark [LEVEL_FILE]`

use std::time::{Duration, Instant};

use hordekeep::{Execution, Phase, Result, Scenario, Simulation, Threads};

const REPEATS: usize = 5;
const TICKS: u32 = 120;

fn main() {
    if let Err(error) = compare_sights() {
        eprintln!("error: {error}");
        std::process::exit(2);
    }
}

fn compare_sights() -> Result<()> {
    let place = match std::env::args().nth(1) {
        Some(file) => ("map.file", file),
        None => ("crowd.monsters", "10k".into()),
    };
    let horde = Scenario::built_in("horde")?.with([place])?;
    println!("sight  monsters  tick, µs: median (least to most)  sight phase, µs");
    for sight in ["5", "10", "20"] {
        let warm = warm_up(&horde.with([("kind.skeleton.sight", sight)])?)?;
        let mut runs = (0..REPEATS)
            .map(|_| replay(&warm))
            .collect::<Result<Vec<_>>>()?;
        assert!(
            runs.iter().all(|run| run.hash == runs[0].hash),
            "the repeats did different work"
        );
        runs.sort_by_key(|run| run.tick);
        let [least, median, most] =
            [0, REPEATS / 2, REPEATS - 1].map(|rank| micros(runs[rank].tick));
        let tick = format!("{median:.1} ({least:.1} to {most:.1})");
        let (monsters, phase) = (
            warm.world().monster_count(),
            micros(runs[REPEATS / 2].sight),
        );
        println!("{sight:>5}  {monsters:>8}  {tick:>32}  {phase:>15.1}");
    }
    Ok(())
}

fn warm_up(scenario: &Scenario) -> Result<Simulation> {
    let mut execution = Execution::default();
    execution.threads = Threads::One;
    let mut simulation = Simulation::new(scenario, execution)?;
    (0..scenario.warmup()).try_for_each(|_| simulation.step())?;
    Ok(simulation)
}

/// Mean times, and the state that they led to.
struct Run {
    tick: Duration,
    sight: Duration,
    hash: u64,
}

/// The workload drifts as chasers gather, so every repeat starts from a copy of the same state.
fn replay(warm: &Simulation) -> Result<Run> {
    let (mut simulation, mut sight) = (warm.clone(), Duration::ZERO);
    let start = Instant::now();
    for _ in 0..TICKS {
        simulation.step()?;
        sight += simulation.world().profile().time(Phase::Sight);
    }
    Ok(Run {
        tick: start.elapsed() / TICKS,
        sight: sight / TICKS,
        hash: simulation.world().hash(),
    })
}

fn micros(time: Duration) -> f64 {
    time.as_secs_f64() * 1e6
}
