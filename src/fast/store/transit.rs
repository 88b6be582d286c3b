//! What a block needs of the others' columns, which their workers change in place. It is set aside
//! between the sort and the pass over the blocks.

use std::ops::Range;

use super::{BLOCK, Block, Column, RowValues};
use crate::base::{TargetKey, Workers};
use crate::grid::Point;
use crate::simd::{Isa, Simd, dispatch, set_lanes};

/// The blocks of one task.
const GROUP: usize = 16;
/// Room for several times the rows that come into a group's blocks on an ordinary tick.
const USUAL_ARRIVALS: usize = 512;
/// A wave that comes or goes shifts every row. More room than this is given back after it.
const MOST_ROOM_KEPT: usize = GROUP * BLOCK / 4;

#[derive(Default)]
pub struct Transit(Vec<Group>);

#[derive(Default)]
struct Group {
    /// The rows that come from another block, in order, each with its values.
    arrivals: Vec<(usize, RowValues)>,
    /// One for each of the last tick's blocks, or none if no rule asks for them.
    news: Vec<News>,
}

/// What a monster may learn of another, besides its place and its stance.
#[derive(Default)]
pub struct News {
    target: Column,
    aim: [Column; 2],
    pub velocity: Column,
}

impl News {
    /// A row's target, and where that was.
    #[inline]
    pub fn sighting(&self, index: i32) -> (TargetKey, Point) {
        let at = Point::new(self.aim[0][index], self.aim[1][index]);
        (TargetKey(self.target[index]), at)
    }

    fn copy(&mut self, Block { intents, motion }: &Block, wanted: Wanted) {
        if wanted.sightings {
            self.target.copy_from_slice(&intents.target);
            self.aim[0].copy_from_slice(&intents.aim_x);
            self.aim[1].copy_from_slice(&intents.aim_y);
        }
        if wanted.velocities {
            self.velocity.copy_from_slice(&motion.velocity);
        }
    }
}

/// The parts of the [`News`] that some kind reads.
#[derive(Clone, Copy, Debug)]
pub struct Wanted {
    pub sightings: bool,
    pub velocities: bool,
}

impl Transit {
    /// `old_rows` says where in `blocks` each of `len` rows is, and has a vector of padding.
    pub fn load(
        &mut self,
        isa: Isa,
        blocks: &[Box<Block>],
        (old_rows, len): (&[i32], usize),
        wanted: Wanted,
        workers: &mut Workers<impl Send>,
    ) {
        (self.0).resize_with(blocks.len().div_ceil(GROUP), Group::default);
        let tasks = self.0.iter_mut().zip(blocks.chunks(GROUP)).enumerate();
        workers.for_each_task(tasks, |_, (number, (group, own))| {
            let rows = number * GROUP * BLOCK..len.min((number + 1) * GROUP * BLOCK);
            list_arrivals(isa, blocks, old_rows, rows, &mut group.arrivals);
            if wanted.sightings || wanted.velocities {
                group.news.resize_with(own.len(), News::default);
                (group.news.iter_mut().zip(own)).for_each(|(news, block)| news.copy(block, wanted));
            }
        });
    }

    /// Those of one block's rows that come from another.
    pub fn arriving_in(&self, rows: Range<usize>) -> &[(usize, RowValues)] {
        let arrivals = &self.0[rows.start / (GROUP * BLOCK)].arrivals;
        let before = |end: usize| arrivals.partition_point(|&(row, _)| row < end);
        &arrivals[before(rows.start)..before(rows.end)]
    }

    /// The news of one of the last tick's blocks. It must have been kept.
    #[inline]
    pub fn news(&self, block: usize) -> &News {
        &self.0[block / GROUP].news[block % GROUP]
    }
}

/// It holds nothing between ticks.
impl Clone for Transit {
    fn clone(&self) -> Self {
        Self::default()
    }
}

dispatch! {
    fn list_arrivals(blocks: &[Box<Block>], old_rows: &[i32], rows: Range<usize>, arrivals: &mut Vec<(usize, RowValues)>) = list_arrivals_in_lanes
}

#[inline(always)]
fn list_arrivals_in_lanes<S: Simd>(
    simd: S,
    blocks: &[Box<Block>],
    old_rows: &[i32],
    rows: Range<usize>,
    arrivals: &mut Vec<(usize, RowValues)>,
) {
    arrivals.clear();
    arrivals.reserve(USUAL_ARRIVALS);
    for first in simd.starts(rows.clone()) {
        let moves = (simd.load(old_rows, first) ^ first as i32).gt(BLOCK as i32 - 1);
        if moves.any() {
            let lanes = set_lanes((moves & simd.tail_mask(first, rows.end)).bits());
            arrivals.extend(lanes.map(|lane| (first + lane, RowValues::default())));
        }
    }
    if arrivals.len() < USUAL_ARRIVALS && arrivals.capacity() > MOST_ROOM_KEPT {
        arrivals.shrink_to(USUAL_ARRIVALS);
    }
    // In a loop of their own, these cache misses overlap.
    for (row, values) in arrivals {
        let old_row = old_rows[*row] as usize;
        *values = blocks[old_row / BLOCK].row(Block::index(old_row));
    }
}
