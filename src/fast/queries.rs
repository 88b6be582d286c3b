//! Reads the rows between ticks: all of them, or those in a box.

use std::ops::Range;

use super::phases::index::Sorted;
use super::store::{BLOCK, GRAIN_SHIFT, Identity, Rows, Tag};
use crate::model::Slots;
use crate::sim::{Area, MonsterSummary, StateCounts, Unindexed};
use crate::simd::{prefetch_at, set_lanes};

/// A run of more rows than this is first narrowed by bisection. The cells of a large map are wide,
/// and a crowd may fill a few of them.
const LONG_RUN: usize = 64;

/// The rows, and all that says where to look in them.
pub struct Finder<'a> {
    pub rows: &'a Rows,
    pub sorted: &'a Sorted,
    pub unindexed: &'a Unindexed,
    pub slots: &'a Slots,
}

impl Finder<'_> {
    /// Visits the live rows in a box.
    #[inline]
    pub fn find(&self, area: Area, mut visit: impl FnMut(usize)) {
        let (places, indexed) = (self.rows.places.view(), area.before_the_step());
        let is_alive = |row| self.slots.is_alive(places.identity(row).slot());
        let (has_removals, has_unindexed) = (self.slots.has_removals(), !self.unindexed.is_empty());
        for strip in self
            .sorted
            .monsters
            .strips
            .between(indexed.min.y, indexed.max.y)
        {
            let run = self.run(strip, indexed);
            // Whether a row is in the box is a coin toss, so a word of them is settled with no branch.
            for first in run.clone().step_by(32) {
                let rows = first..run.end.min(first + 32);
                let is_in = |row: usize| u32::from(area.holds(places.at(row))) << (row - first);
                for row in set_lanes(rows.map(is_in).sum()).map(|lane| first + lane) {
                    if !(has_removals && !is_alive(row)
                        || has_unindexed && self.unindexed.contains(row))
                    {
                        visit(row);
                    }
                }
            }
        }
        self.unindexed.near(area, |row| {
            if area.holds(places.at(row)) && is_alive(row) {
                visit(row);
            }
        });
    }

    /// The rows of a strip that were about as far along it as the box, at the last sort.
    fn run(&self, strip: usize, Area { min, max }: Area) -> Range<usize> {
        let run = self.sorted.monsters.strips.run(strip, min.x, max.x);
        if run.len() <= LONG_RUN {
            return run;
        }
        let sorted_x = &self.sorted.monsters.places.x[run.clone()];
        let before = |grain| run.start + sorted_x.partition_point(|x| x >> GRAIN_SHIFT < grain);
        before(min.x >> GRAIN_SHIFT)..before((max.x >> GRAIN_SHIFT) + 1)
    }
}

#[inline]
pub fn summary(rows: &Rows, row: usize) -> MonsterSummary {
    let body = rows.body(row);
    MonsterSummary {
        kind: Identity(rows.places.identity[row]).kind(),
        state: rows.state(row),
        at: body.at,
        velocity: body.velocity,
        facing: body.facing,
    }
}

/// No two rows have one slot, even if a monster is gone: slots wait for a sort to be used again.
pub fn summarise(rows: &Rows, by_slot: &mut [MonsterSummary]) {
    /// How many stores' cache misses are under way at once.
    const AHEAD: usize = 24;
    let (places, mut summaries) = (rows.places.view(), [MonsterSummary::NOBODY; BLOCK]);
    for (block, first) in rows.blocks.iter().zip((0..rows.len()).step_by(BLOCK)) {
        let own = first..rows.len().min(first + BLOCK);
        // Each is put together here, so that it takes one store to a far place and not six.
        for ((index, row), summary) in (0..).zip(own.clone()).zip(&mut summaries) {
            let body = block.body(index, places.at(row));
            *summary = MonsterSummary {
                kind: places.identity(row).kind(),
                state: Tag(block.intents.tag[index]).state(),
                at: body.at,
                velocity: body.velocity,
                facing: body.facing,
            };
        }
        for (row, summary) in own.zip(&summaries) {
            prefetch_at(by_slot, places.identity(row + AHEAD).slot());
            by_slot[places.identity(row).slot()] = *summary;
        }
    }
}

pub fn state_counts(rows: &Rows, slots: &Slots) -> StateCounts {
    let mut counts = StateCounts::default();
    let is_alive = |row: usize| !slots.has_removals() || slots.is_alive(rows.places.slot(row));
    for (block, first) in rows.blocks.iter().zip((0..).step_by(BLOCK)) {
        for (&tag, row) in block
            .intents
            .tag
            .iter()
            .zip(first..rows.len().min(first + BLOCK))
        {
            counts[Tag(tag).state() as usize] += usize::from(is_alive(row));
        }
    }
    counts
}
