//! `Threads::One` starts no thread. One test alone, since threads and rayon's pool are global.

use hordekeep::{Config, Execution, Level, Scenario, Simulation, Threads, World};

/// Threads are numbered in order, so this also counts those that have ended.
fn number_of_a_new_thread() -> u64 {
    let id = std::thread::spawn(|| std::thread::current().id());
    let mut digits = format!("{:?}", id.join().unwrap());
    digits.retain(|character| character.is_ascii_digit());
    digits.parse().unwrap()
}

#[test]
fn one_thread_sets_up_runs_and_restores_a_world_alone() {
    let mut execution = Execution::default();
    execution.threads = Threads::One;
    let before = number_of_a_new_thread();

    let churn = Scenario::built_in("churn").unwrap();
    for size in [("crowd.floor_per_monster", "8"), ("map.floor_tiles", "40k")] {
        let scenario = churn.with([("crowd.monsters", "5k"), size]).unwrap();
        let mut simulation = Simulation::new(&scenario, execution.clone()).unwrap();
        simulation.step().unwrap();
        Simulation::from_snapshot(&simulation.to_snapshot(), execution.clone()).unwrap();
    }
    let level = Level::from_fn(200, 200, |x, y| x % 8 == 0 && y % 8 == 0).unwrap();
    let world = World::with_execution(level, Config::default(), execution).unwrap();
    world.routes([([1.5, 1.5], [190.5, 190.5]); 100]).unwrap();

    assert_eq!(number_of_a_new_thread(), before + 1, "a thread was started");
    let global_pool = rayon::ThreadPoolBuilder::new().build_global();
    assert!(global_pool.is_ok(), "rayon's global pool was started");
}
