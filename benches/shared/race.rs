//! Times entrants in turns, so that a slow spell of the machine falls on all of them, and the
//! times of one round can be divided by each other.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use hordekeep::internals::Random;

use crate::contest::{Contest, Entrant, Facts};

/// A job that is quicker than this is done several times in a turn.
const SHORTEST_TURN: Duration = Duration::from_millis(30);

/// Nanoseconds an item, and what shows that the work was done.
pub type Turn = (f64, Facts);

pub struct Race<'a> {
    lanes: Vec<Lane<'a>>,
    rounds: RangeInclusive<usize>,
    patience: Duration,
}

struct Lane<'a> {
    entrant: Entrant,
    turn: Box<dyn FnMut() -> Result<Turn> + 'a>,
}

impl<'a> Race<'a> {
    /// It has the least number of rounds, and then more for as long as the seconds last.
    pub fn new(rounds: RangeInclusive<usize>, seconds: u64) -> Self {
        Self {
            lanes: Vec::new(),
            rounds,
            patience: Duration::from_secs(seconds),
        }
    }

    pub fn enter(&mut self, name: &str, turn: impl FnMut() -> Result<Turn> + 'a) {
        let entrant = Entrant {
            name: name.into(),
            ns: Vec::new(),
            facts: Facts::new(),
            version: locked_version(name),
        };
        let turn = Box::new(turn);
        self.lanes.push(Lane { entrant, turn });
    }

    /// Enters a job of so many items, whose answer is checked, untimed, in every turn.
    pub fn enter_job<T>(
        &mut self,
        name: &str,
        items: usize,
        mut job: impl FnMut() -> T + 'a,
        check: impl Fn(T) -> Result<Facts> + 'a,
    ) {
        self.enter(name, move || {
            let mut answer = None;
            let time = mean_time(|| {
                let start = Instant::now();
                let fresh = std::hint::black_box(job());
                let time = start.elapsed();
                answer = Some(fresh);
                Ok(time)
            })?;
            let answer = answer.context("the job did not run")?;
            Ok((ns_each(time, items), check(answer)?))
        });
    }

    /// The order is shuffled for each round, so that nobody always follows the same entrant.
    pub fn run(mut self, name: &str, facts: Facts) -> Result<Contest> {
        let (start, mut random) = (Instant::now(), Random::keyed([5]));
        for round in 0..*self.rounds.end() {
            if round >= *self.rounds.start() && start.elapsed() > self.patience {
                break;
            }
            let mut order: Vec<&mut Lane> = self.lanes.iter_mut().collect();
            order.sort_by_cached_key(|_| random.below(u32::MAX));
            for Lane { entrant, turn } in order {
                let (ns, facts) = turn().with_context(|| format!("{name}, {}", entrant.name))?;
                entrant.ns.push(ns);
                entrant.facts = facts;
            }
        }
        Ok(Contest {
            name: name.into(),
            facts,
            entrants: self.lanes.into_iter().map(|lane| lane.entrant).collect(),
        })
    }
}

/// The mean of the times that a job gives, over as many runs as fill a turn.
pub fn mean_time(mut job: impl FnMut() -> Result<Duration>) -> Result<Duration> {
    let (start, mut total, mut runs) = (Instant::now(), Duration::ZERO, 0);
    while runs == 0 || start.elapsed() < SHORTEST_TURN {
        total += job()?;
        runs += 1;
    }
    Ok(total / runs)
}

pub fn facts<const N: usize>(pairs: [(&str, f64); N]) -> Facts {
    pairs.map(|(name, value)| (name.into(), value)).into()
}

pub fn ns_each(time: Duration, items: usize) -> f64 {
    time.as_nanos() as f64 / items as f64
}

/// The version of the crate that has this name, if there is one.
fn locked_version(name: &str) -> Option<String> {
    let heading = format!("name = \"{name}\"\nversion = \"");
    let lock = include_str!("../../Cargo.lock");
    let (_, rest) = lock.split_once(&heading)?;
    Some(rest.split_once('"')?.0.into())
}
