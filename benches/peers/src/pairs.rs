//! The pairs of `cargo bench -- technique`, with their sides taking turns.

use anyhow::Result;

use crate::contest::{Contest, Facts};
use crate::race::{Race, facts, mean_time, ns_each};
use crate::techniques::{Pair, TECHNIQUES, Technique};
use crate::turns::sized;

pub fn contests(monsters: &str) -> Result<Vec<Contest>> {
    let horde = sized("horde", monsters)?;
    let contest = |technique: &Technique| {
        let Pair { items, sides } = (technique.build)(&horde)?;
        let mut race = Race::new(9..=21, 3);
        for (name, mut side) in technique.sides.into_iter().zip(sides) {
            race.enter(name, move || {
                Ok((ns_each(mean_time(&mut side)?, items), Facts::new()))
            });
        }
        race.run(technique.name, facts([("items", items as f64)]))
    };
    TECHNIQUES.iter().map(contest).collect()
}
