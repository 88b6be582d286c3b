//! The rules on every row against the mask. Both engines run the same rules in `decide`: the
//! reference for every monster, and the fast one for those that its mask picks out. That phase
//! alone is timed, and the ticks must end in the same hash.

use std::rc::Rc;

use anyhow::Result;
use hordekeep::internals::bench::{Replay, Rung, warm};
use hordekeep::{Phase, Scenario};

use super::{Pair, Side, Technique};

pub const TECHNIQUE: Technique = Technique {
    name: "rules",
    sides: ["every_row", "mask"],
    build,
};

/// The reference engine's other phases take too long for more.
const TICKS: u32 = 4;

fn build(scenario: &Scenario) -> Result<Pair> {
    let start = warm(scenario)?;
    let items = start.world().monster_count();
    let replay = Rc::new(Replay::new(start, TICKS)?);
    let side = |rung| -> Side {
        let replay = replay.clone();
        Box::new(move || replay.play(rung, Some(Phase::Decide)))
    };
    let sides = [Rung::Reference, Rung::Simd].map(side);
    Ok(Pair { items, sides })
}
