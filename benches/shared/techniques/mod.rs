//! What each of the engine's techniques buys: one job, done without it and with it, on one thread.

mod layout;
mod order;
mod rays;
mod routes;
mod rules;
mod walls;

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use hordekeep::Scenario;

pub const TECHNIQUES: [Technique; 6] = [
    layout::TECHNIQUE,
    order::TECHNIQUE,
    walls::TECHNIQUE,
    rays::TECHNIQUE,
    routes::TECHNIQUE,
    rules::TECHNIQUE,
];

pub struct Technique {
    pub name: &'static str,
    /// The names of the side without it, and of the side with it.
    pub sides: [&'static str; 2],
    /// Makes the job from a scenario's level or crowd.
    pub build: fn(&Scenario) -> Result<Pair>,
}

/// Does the job once, checks the answer, and gives the time of the job alone.
pub type Side = Box<dyn FnMut() -> Result<Duration>>;

pub struct Pair {
    /// The monsters, rays or routes in the job.
    #[allow(dead_code, reason = "criterion times the whole job")]
    pub items: usize,
    pub sides: [Side; 2],
}

impl Pair {
    /// Each side writes an answer for each item, and they must always be the first side's.
    fn new<T: Clone + Default + PartialEq + 'static>(
        items: usize,
        mut without: impl FnMut(&mut [T]) + 'static,
        with: impl FnMut(&mut [T]) + 'static,
    ) -> Self {
        let mut expected = vec![T::default(); items];
        without(&mut expected);
        let sides = [checked(without, expected.clone()), checked(with, expected)];
        Self { items, sides }
    }
}

fn checked<T: Clone + Default + PartialEq + 'static>(
    mut job: impl FnMut(&mut [T]) + 'static,
    expected: Vec<T>,
) -> Side {
    let mut answers = expected.clone();
    Box::new(move || {
        answers.fill(T::default());
        let start = Instant::now();
        job(black_box(&mut answers));
        let time = start.elapsed();
        ensure!(answers == expected, "the two sides' answers differ");
        Ok(time)
    })
}
