//! Every way to execute a world, for tests that hold them to one result.

use std::sync::Arc;

use super::first_difference;
use crate::{Engine, Execution, Threads, World};

pub fn fast(threads: usize, simd: bool) -> Execution {
    let pool = || rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    Execution {
        threads: match threads {
            1 => Threads::One,
            _ => Threads::Pool(Arc::new(pool().expect("threads can be started"))),
        },
        simd,
        ..Execution::default()
    }
}

pub fn reference() -> Execution {
    Execution {
        engine: Engine::Reference,
        ..fast(1, false)
    }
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
