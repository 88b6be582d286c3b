//! The rules on every row against the mask. Both engines run the same rules in `decide`: the
//! reference for every monster, and the fast one for those that its mask picks out. That phase
//! alone is timed, and the ticks must end in the same hash.

use anyhow::Result;
use hordekeep::{Phase, Scenario};

use super::{Pair, Side, Technique};
use crate::replay::Replay;
use crate::worlds::{Rung, warm};

pub const TECHNIQUE: Technique = Technique {
    name: "rules",
    sides: ["every_row", "mask"],
    build,
};

/// The reference engine's other phases take too long for more.
const TICKS: u32 = 4;

fn build(scenario: &Scenario) -> Result<Pair> {
    let start = warm(scenario)?;
    let (items, replay) = (start.world().monster_count(), Replay::new(start, TICKS)?);
    let side = |rung| -> Side {
        let replay = replay.on(rung);
        Box::new(move || replay.play(|after, _| after.world().profile().time(Phase::Decide)))
    };
    let sides = [Rung::Reference, Rung::Simd].map(side);
    Ok(Pair { items, sides })
}
