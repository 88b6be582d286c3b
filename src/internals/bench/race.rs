//! Times entrants in turns, so that a slow spell of the machine falls on all of them, and the
//! times of one round can be divided by each other.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::timer::{timed, timed_step};
use crate::Simulation;
use crate::base::Random;

/// A job that is quicker than this is done several times in a turn.
const SHORTEST_TURN: Duration = Duration::from_millis(30);

/// Named figures: the size of a job, or what shows that it was done.
pub type Facts = BTreeMap<String, f64>;
/// The nanoseconds that an item took in one turn.
pub type Turn = (f64, Facts);

/// The results of a race.
#[derive(Serialize)]
pub struct Contest {
    pub name: String,
    pub facts: Facts,
    pub entrants: Vec<Entrant>,
}

#[derive(Default, Serialize)]
pub struct Entrant {
    pub name: String,
    /// Nanoseconds for a monster, a ray or a query, in each round.
    pub ns: Vec<f64>,
    /// Those of its last turn.
    pub facts: Facts,
    /// If it is another crate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
}

type TakeTurn<'a> = Box<dyn FnMut() -> Result<Turn> + 'a>;

#[derive(Default)]
pub struct Race<'a>(Vec<(Entrant, TakeTurn<'a>)>);

impl<'a> Race<'a> {
    pub fn enter(&mut self, name: &str, turn: impl FnMut() -> Result<Turn> + 'a) {
        let entrant = Entrant {
            name: name.into(),
            ..Entrant::default()
        };
        self.0.push((entrant, Box::new(turn)));
    }

    /// Enters a job of so many items, which times itself.
    pub fn enter_timed(
        &mut self,
        name: &str,
        items: usize,
        mut job: impl FnMut() -> Result<(Duration, Facts)> + 'a,
    ) {
        self.enter(name, move || {
            let (start, mut total, mut runs) = (Instant::now(), Duration::ZERO, 0);
            loop {
                let (time, facts) = job()?;
                (total, runs) = (total + time, runs + 1);
                if start.elapsed() >= SHORTEST_TURN {
                    return Ok((ns_each(total / runs, items), facts));
                }
            }
        });
    }

    /// Enters a job of so many items, whose every answer is checked, untimed.
    pub fn enter_job<T>(
        &mut self,
        name: &str,
        items: usize,
        mut job: impl FnMut() -> T + 'a,
        check: impl Fn(T) -> Result<Facts> + 'a,
    ) {
        self.enter_timed(name, items, move || {
            let (time, answer) = timed(&mut job);
            Ok((time, check(answer)?))
        });
    }

    /// Enters a simulation that steps so many ticks in a turn. A turn of several ticks starts with
    /// one more, untimed, which wins back the caches.
    pub fn enter_ticks(&mut self, name: &str, simulation: &'a mut Simulation, ticks: u32) {
        self.enter(name, move || {
            if ticks > 1 {
                simulation.step()?;
            }
            let time: Result<Duration> = (0..ticks).map(|_| timed_step(simulation)).sum();
            let monsters = simulation.world().monster_count();
            Ok((ns_each(time? / ticks, monsters), Facts::new()))
        });
    }

    /// Runs the least number of rounds, and then more for as long as the seconds last. The order is
    /// shuffled for each round, so that nobody always follows the same entrant.
    pub fn run(
        mut self,
        name: &str,
        facts: Facts,
        rounds: RangeInclusive<usize>,
        seconds: u64,
    ) -> Result<Contest> {
        let (start, mut random) = (Instant::now(), Random::keyed([5]));
        let goes_on = |round: &usize| round < rounds.start() || start.elapsed().as_secs() < seconds;
        for _ in (0..*rounds.end()).take_while(goes_on) {
            let mut order: Vec<_> = self.0.iter_mut().collect();
            order.sort_by_cached_key(|_| random.below(u32::MAX));
            for (entrant, turn) in order {
                let (ns, facts) = turn().with_context(|| format!("{name}, {}", entrant.name))?;
                entrant.ns.push(ns);
                entrant.facts = facts;
            }
        }
        Ok(Contest {
            name: name.into(),
            facts,
            entrants: self.0.into_iter().map(|(entrant, _)| entrant).collect(),
        })
    }
}

pub fn facts<const N: usize>(pairs: [(&str, f64); N]) -> Facts {
    pairs.map(|(name, value)| (name.into(), value)).into()
}

pub fn ns_each(time: Duration, items: usize) -> f64 {
    time.as_nanos() as f64 / items as f64
}

/// A ratio and its interval, under the keys that `hordekeep versus --json` gives them.
#[derive(Clone, Copy, Serialize)]
pub struct Ratio {
    pub ratio: f64,
    pub low: f64,
    pub high: f64,
}

impl Ratio {
    /// The median of the rounds' own ratios, with the sign test's 95% interval, which assumes nothing
    /// of the noise's shape. Fewer than six rounds cannot give one, and get their range.
    pub fn paired(times: &[f64], base: &[f64]) -> Result<Self> {
        ensure!(
            times.len() == base.len() && times.len() > 1,
            "a ratio needs several rounds, and the same ones on both sides"
        );
        let mut ratios: Vec<f64> = times.iter().zip(base).map(|(a, b)| a / b).collect();
        ratios.sort_by(f64::total_cmp);
        let outside = rounds_outside(ratios.len());
        Ok(Self {
            ratio: median(&ratios),
            low: ratios[outside],
            high: ratios[ratios.len() - 1 - outside],
        })
    }
}

/// How many rounds the interval leaves out at each end: the most heads that so many tosses of a
/// coin come to, or stay under, at most one time in forty.
fn rounds_outside(rounds: usize) -> usize {
    let (mut chance, mut tail) = (0.5_f64.powi(rounds as i32), 0.0);
    let is_rare = |heads: &usize| {
        tail += chance;
        chance *= (rounds - heads) as f64 / (heads + 1) as f64;
        tail <= 0.025
    };
    (0..rounds).take_while(is_rare).last().unwrap_or(0)
}

/// Of at least one value.
pub fn median(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ratio_is_paired_so_a_slow_spell_and_one_hiccup_leave_it_alone() {
        let base = [1.0, 1.0, 1.0, 1.0, 5.0, 5.0, 5.0, 5.0, 1.0];
        let times = [1.9, 2.0, 2.0, 2.1, 10.0, 10.0, 9.0, 11.0, 30.0];
        let Ratio { ratio, low, high } = Ratio::paired(&times, &base).unwrap();
        assert_eq!([ratio, low, high], [2.0, 1.9, 2.2]);
        assert!(Ratio::paired(&[2.0], &[1.0]).is_err());
        assert!(Ratio::paired(&[2.0, 2.0, 2.0], &[1.0, 1.0]).is_err());
    }

    #[test]
    fn the_interval_has_the_ranks_of_the_sign_test() {
        let outside = [3, 6, 8, 9, 12, 21, 30].map(rounds_outside);
        assert_eq!(outside, [0, 0, 0, 1, 2, 5, 9]);
    }
}
