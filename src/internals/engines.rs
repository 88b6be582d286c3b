//! Every way to execute a world, for tests that hold them to one result.

use std::sync::Arc;

use hordekeep::internals::first_difference;
use hordekeep::{Engine, Execution, Threads, World};

pub fn fast(threads: usize, simd: bool) -> Execution {
    let mut execution = Execution::default();
    execution.simd = simd;
    execution.threads = match threads {
        1 => Threads::One,
        _ => Threads::Pool(Arc::new(
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap(),
        )),
    };
    execution
}

pub fn reference() -> Execution {
    let mut execution = fast(1, false);
    execution.engine = Engine::Reference;
    execution
}

/// Fails with the tick, the monster and the field in which two worlds first differ.
#[track_caller]
pub fn assert_same(a: &World, b: &World, context: &str) {
    if let Some(difference) = first_difference(a, b) {
        panic!("{context}: the worlds differ at {difference}");
    }
    assert_eq!(a.events(), b.events(), "{context}: tick {}", a.tick());
    let crumbs = |world: &World| world.profile().counters().crumbs;
    assert_eq!(crumbs(a), crumbs(b), "{context}: tick {}", a.tick());
}
