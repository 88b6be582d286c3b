//! The tick allocates nothing in its steady state. One test alone, since the count is global.

use std::alloc::System;
use std::sync::Arc;

use hordekeep::{Engine, Execution, Scenario, Simulation, Threads, World};
use rayon::ThreadPoolBuilder;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const WARM_UP: u32 = 1_500;
const TICKS: usize = 1_500;
/// The ticks in which one thread's buffers may reach a new high-water mark, and double.
const GROWTHS: usize = 25;

fn warmed(name: &str, monsters: &str, threads: Threads) -> Simulation {
    let mut execution = Execution::default();
    execution.threads = threads;
    let scenario = Scenario::built_in(name)
        .unwrap()
        .with([("crowd.monsters", monsters)])
        .unwrap();
    let mut simulation = Simulation::new(&scenario, execution).unwrap();
    (0..WARM_UP).for_each(|_| simulation.step().unwrap());
    simulation
}

/// How many of the ticks allocated, with the game reading its slices after each, and by how many
/// bytes the heap grew.
fn allocating_ticks(simulation: &mut Simulation) -> (usize, isize) {
    let whole = Region::new(ALLOCATOR);
    let allocates = |_: &usize| {
        let tick = Region::new(ALLOCATOR);
        simulation.step().unwrap();
        simulation.world().monsters();
        tick.change().allocations + tick.change().reallocations > 0
    };
    let ticks = (0..TICKS).filter(allocates).count();
    (
        ticks,
        whole.change().bytes_allocated as isize - whole.change().bytes_deallocated as isize,
    )
}

/// Not even the first query after an edit allocates.
fn assert_queries_never_allocate(world: &mut World) {
    let places = world.monsters().positions().to_vec();
    let (mut found, kind) = (0, world.monsters().kinds()[0]);
    for pair in places.chunks_exact(2) {
        world.step();
        let (oldest, [a, b]) = (world.monsters().ids()[0], [pair[0], pair[1]]);
        world.teleport(oldest, b).unwrap();
        world.spawn(kind, a, 0.0).unwrap();
        let queries = Region::new(ALLOCATOR);
        found += world.monsters_in_circle(a, 30.0).count();
        found += world.monsters_in_rect(a.min(b), a.max(b)).count();
        std::hint::black_box((world.cast(a + 0.4, b), world.slide(a, b - a, 0.3)));
        let change = queries.change();
        assert_eq!(change.allocations + change.reallocations, 0);
    }
    assert!(found > 10 * places.len(), "they found only {found}");
}

/// The pools have fixed sizes, so that the allowance does not grow with the machine.
fn pools() -> [(usize, Threads); 2] {
    let pool = |threads| ThreadPoolBuilder::new().num_threads(threads);
    pool(2).build_global().unwrap();
    let own = Arc::new(pool(4).build().unwrap());
    [(2, Threads::Current), (4, Threads::Pool(own))]
}

#[test]
fn the_steady_tick_allocates_nothing_and_memory_stays_flat() {
    // Before any other thread is started, since that allocates.
    for engine in [Engine::Fast, Engine::Reference] {
        let mut world = warmed("horde", "200", Threads::One).world().clone();
        let mut execution = world.execution().clone();
        execution.engine = engine;
        world.set_execution(execution).unwrap();
        assert_queries_never_allocate(&mut world);
    }

    let pools = pools();
    // The reference engine allocates as a habit, which shows that the count sees it.
    let mut plain = warmed("horde", "200", Threads::One);
    let mut execution = plain.world().execution().clone();
    execution.engine = Engine::Reference;
    plain.world_mut().set_execution(execution).unwrap();
    let (ticks, _) = allocating_ticks(&mut plain);
    assert!(
        ticks > TICKS / 8,
        "only {ticks} ticks were seen to allocate"
    );

    for name in [
        "horde", "patrol", "chase", "churn", "war", "siege", "battle", "fortress",
    ] {
        let (ticks, _) = allocating_ticks(&mut warmed(name, "2000", Threads::One));
        assert!(
            ticks <= GROWTHS,
            "{name}: {ticks} of {TICKS} ticks allocated"
        );
    }
    for (count, threads) in pools {
        // Rayon's queue takes a block for every 63 steps that enter the pool.
        let allowed = count * GROWTHS + TICKS / 63;
        assert!(allowed < TICKS / 8, "{allowed} would let a habit pass");
        let (ticks, _) = allocating_ticks(&mut warmed("horde", "4200", threads));
        assert!(
            ticks <= allowed,
            "on {count} threads: {ticks} of {TICKS} ticks allocated"
        );
    }

    // From the second minute of patrolling to the tenth.
    let mut patrol = warmed("patrol", "1000", Threads::One);
    let growth: Vec<_> = (0..23).map(|_| allocating_ticks(&mut patrol).1).collect();
    assert!(
        growth[2..].iter().sum::<isize>() < 100 * 1_000,
        "the heap grew by {growth:?} bytes"
    );
}
