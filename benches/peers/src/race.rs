//! Times entrants in turns, so that a slow spell of the machine falls on all of them.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::contest::{Contest, Entrant, Facts};

const ROUNDS: usize = 7;
/// An entrant whose rounds have taken this long gets no more.
const PATIENCE: Duration = Duration::from_secs(4);
/// A job that is quicker than this is done several times in a round.
const SHORTEST_ROUND: Duration = Duration::from_millis(50);

/// Nanoseconds an item, and what shows that the work was done.
pub type Round = (f64, Facts);

#[derive(Default)]
pub struct Race<'a> {
    lanes: Vec<Lane<'a>>,
    /// The rounds that every entrant gets, however slow.
    pub least_rounds: usize,
}

struct Lane<'a> {
    entrant: Entrant,
    round: Box<dyn FnMut() -> Result<Round> + 'a>,
    spent: Duration,
}

impl<'a> Race<'a> {
    pub fn enter(&mut self, name: &str, round: impl FnMut() -> Result<Round> + 'a) {
        let entrant = Entrant {
            name: name.into(),
            ns: Vec::new(),
            facts: Facts::new(),
            version: locked_version(name),
        };
        self.lanes.push(Lane {
            entrant,
            round: Box::new(round),
            spent: Duration::ZERO,
        });
    }

    /// Enters a job of so many items, whose answer is checked, untimed, in every round.
    pub fn enter_job<T>(
        &mut self,
        name: &str,
        items: usize,
        mut job: impl FnMut() -> T + 'a,
        check: impl Fn(T) -> Result<Facts> + 'a,
    ) {
        self.enter(name, move || {
            let (start, mut done) = (Instant::now(), 0);
            loop {
                let answer = std::hint::black_box(job());
                let time = start.elapsed();
                done += items;
                if time >= SHORTEST_ROUND {
                    return Ok((ns_each(time, done), check(answer)?));
                }
            }
        });
    }

    pub fn run(mut self, name: &str, facts: Facts) -> Result<Contest> {
        for round in 0..ROUNDS {
            let goes_on = |lane: &&mut Lane| round < self.least_rounds || lane.spent < PATIENCE;
            for lane in self.lanes.iter_mut().filter(goes_on) {
                let start = Instant::now();
                let (ns, facts) =
                    (lane.round)().with_context(|| format!("{name}, {}", lane.entrant.name))?;
                lane.spent += start.elapsed();
                lane.entrant.ns.push(ns);
                lane.entrant.facts = facts;
            }
        }
        Ok(Contest {
            name: name.into(),
            facts,
            hash: None,
            entrants: self.lanes.into_iter().map(|lane| lane.entrant).collect(),
        })
    }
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
    let (_, rest) = include_str!("../Cargo.lock").split_once(&heading)?;
    Some(rest.split_once('"')?.0.into())
}
