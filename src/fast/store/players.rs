//! The players' part of the spatial index.

use std::ops::Range;

use super::{BLOCK, STRIP_SHIFT, Strips};
use crate::base::TargetKey;
use crate::grid::Point;
use crate::model::Players;
use crate::simd::{Isa, MAX_LANES, Simd, dispatch, work_list};

/// The players, grouped by strip. One who is off the map counts in the nearest strip.
#[derive(Clone, Debug, Default)]
pub struct PlayerStrips {
    starts: Vec<usize>,
    x: Vec<i32>,
    y: Vec<i32>,
    keys: Vec<TargetKey>,
}

/// A player, and a run of a block's rows that may be near it.
pub struct NearPlayer {
    pub key: TargetKey,
    pub at: Point,
    /// Counted from the start of the block.
    pub indices: Range<usize>,
}

work_list! {
    /// A player's place in [`PlayerStrips`], and a run of the world's rows.
    Runs of Run { player, start, end }
}

#[derive(Default)]
pub struct NearPlayers {
    pub found: Vec<NearPlayer>,
    runs: Runs,
}

/// Some rows of one strip, and how far from them a player is of interest.
struct Part {
    strip: usize,
    rows: Range<usize>,
    reach: i32,
}

impl Part {
    fn heights(&self) -> [i32; 2] {
        let top = (self.strip as i32) << STRIP_SHIFT;
        [top - self.reach, top + (1 << STRIP_SHIFT) + self.reach]
    }
}

impl PlayerStrips {
    /// A counting sort.
    pub fn rebuild(&mut self, players: &Players, strips: usize) {
        let strip_of = |at: Point| (at.y >> STRIP_SHIFT).clamp(0, strips as i32 - 1) as usize;
        self.starts.clear();
        self.starts.resize(strips + 2, 0);
        for slot in players.slots.live_slots() {
            self.starts[strip_of(players.at(slot)) + 2] += 1;
        }
        for strip in 2..self.starts.len() {
            self.starts[strip] += self.starts[strip - 1];
        }
        self.x.resize(players.slots.len() + MAX_LANES, 0);
        self.y.resize(players.slots.len() + MAX_LANES, 0);
        self.keys.resize(players.slots.len(), TargetKey(0));
        for slot in players.slots.live_slots() {
            let at = players.at(slot);
            let next = &mut self.starts[strip_of(at) + 1];
            (self.x[*next], self.y[*next], self.keys[*next]) =
                (at.x, at.y, TargetKey::player(slot));
            *next += 1;
        }
    }

    pub fn in_strips(&self, strips: Range<usize>) -> impl Iterator<Item = Point> {
        let players = self.starts[strips.start]..self.starts[strips.end];
        players.map(|player| Point::new(self.x[player], self.y[player]))
    }

    /// Lists each player that may be within `reach` of some of a block's rows.
    pub fn list_near(
        &self,
        isa: Isa,
        strips: &Strips,
        block: Range<usize>,
        reach: i32,
        near: &mut NearPlayers,
    ) {
        near.found.clear();
        for (strip, rows) in strips.parts(block.clone()) {
            // A range that is rounded to a float may take in a point a unit beyond it.
            let part = Part {
                strip,
                rows,
                reach: reach + 2,
            };
            let around = strips.between(part.heights()[0], part.heights()[1]);
            let (start, end) = (self.starts[around.start], self.starts[around.end]);
            for first in (start..end).step_by(BLOCK) {
                list_runs(
                    isa,
                    self,
                    strips,
                    &part,
                    first..end.min(first + BLOCK),
                    &mut near.runs,
                );
                near.found
                    .extend(near.runs.iter().map(|Run { player, start, end }| {
                        let player = player as usize;
                        NearPlayer {
                            key: self.keys[player],
                            at: Point::new(self.x[player], self.y[player]),
                            indices: start as usize - block.start..end as usize - block.start,
                        }
                    }));
            }
        }
    }
}

dispatch! {
    fn list_runs(all: &PlayerStrips, strips: &Strips, part: &Part, players: Range<usize>, runs: &mut Runs) = list_runs_in_lanes
}

#[inline(always)]
fn list_runs_in_lanes<S: Simd>(
    simd: S,
    all: &PlayerStrips,
    strips: &Strips,
    part: &Part,
    players: Range<usize>,
    runs: &mut Runs,
) {
    let ([top, bottom], mut runs) = (part.heights(), runs.refill());
    for first in simd.starts(players.clone()) {
        // A player beside the map is taken to be at its edge, where it reaches no fewer rows.
        let (x, y) = (
            strips.clamp_x(simd.load(&all.x, first)),
            simd.load(&all.y, first),
        );
        let cells = strips.cells_of(x - part.reach, x + part.reach);
        let [start, end] = strips.runs(simd.ints(part.strip as i32), cells);
        let (start, end) = (
            start.max(part.rows.start as i32),
            end.min(part.rows.end as i32),
        );
        let is_near = y.gt(top - 1) & y.lt(bottom + 1) & start.lt(end);
        runs.push_lanes(
            is_near,
            Run {
                player: simd.count_from(first),
                start,
                end,
            },
        );
    }
    runs.finish_before(players.end);
}
