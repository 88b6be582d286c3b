//! What each of the engine's techniques buys: one job, done without it and with it, on one thread.

mod layout;
mod order;
mod rays;
mod routes;
mod rules;
mod walls;

use std::hint::black_box;
use std::time::Duration;

use anyhow::{Result, ensure};
use criterion::Criterion;
use hordekeep::Scenario;
use hordekeep::internals::bench::{Facts, Race, facts, sized, timed};

use crate::subject::Subject;
use crate::{bench, group, lazily};

const TECHNIQUES: [Technique; 6] = [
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
    pub items: usize,
    pub sides: [Side; 2],
}

/// `technique/NAME/SIDE`. Each pair is a group of its own, so criterion draws its sides together.
pub fn all(criterion: &mut Criterion, subject: &Subject) {
    for technique in TECHNIQUES {
        let group = &mut group(criterion, &format!("technique/{}", technique.name));
        let pair = &mut lazily(|| (technique.build)(&subject.workload.scenario));
        for (index, name) in technique.sides.into_iter().enumerate() {
            bench(group, subject.id(name), pair, |pair| pair.sides[index]());
        }
    }
}

/// Times the sides of each pair in turns, on a `horde` of so many monsters, and prints JSON.
pub fn print_contests(monsters: &str) -> Result<()> {
    let (horde, mut contests) = (sized("horde", monsters)?, Vec::new());
    for technique in TECHNIQUES {
        let (Pair { items, sides }, mut race) = ((technique.build)(&horde)?, Race::default());
        for (name, mut side) in technique.sides.into_iter().zip(sides) {
            race.enter_timed(name, items, move || Ok((side()?, Facts::new())));
        }
        contests.push(race.run(technique.name, facts([("items", items as f64)]), 9..=21, 3)?);
    }
    Ok(serde_json::to_writer_pretty(std::io::stdout(), &contests)?)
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
        let (time, ()) = timed(|| job(black_box(&mut answers)));
        ensure!(answers == expected, "the two sides' answers differ");
        Ok(time)
    })
}
