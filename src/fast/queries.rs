//! Reads the rows between ticks: all of them, or those in a box.

use std::ops::Range;

use super::phases::index::{GRAIN_SHIFT, Sorted};
use super::store::{BLOCK, Block, Identity, Rows, Tag};
use crate::model::{Slots, State};
use crate::sim::{MonsterColumns, MonsterSummary, Search, Unindexed};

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
    /// Lists the next live rows in the box, and says how many. It fills `found` unless they run out.
    pub fn find(&self, search: &mut Search, found: &mut [usize]) -> usize {
        let (places, mut count) = (self.rows.places.view(), 0);
        let is_alive = |row| self.slots.is_alive(places.identity(row).slot());
        let (has_removals, has_unindexed) = (self.slots.has_removals(), !self.unindexed.is_empty());
        while count < found.len() && (!search.indexed.rest.is_empty() || self.next_run(search)) {
            let rest = &mut search.indexed.rest;
            let rows = rest.start..rest.end.min(rest.start + found.len() - count);
            rest.start = rows.end;
            for row in rows {
                found[count] = row;
                let is_gone =
                    has_removals && !is_alive(row) || has_unindexed && self.unindexed.contains(row);
                count += usize::from(search.holds(places.at(row)) & !is_gone);
            }
        }
        while count < found.len()
            && let Some(row) = self.unindexed.next(search.corners, &mut search.unindexed)
        {
            found[count] = row;
            count += usize::from(search.holds(places.at(row)) && is_alive(row));
        }
        count
    }

    /// Moves the search on to the next strip, if there is one.
    fn next_run(&self, search: &mut Search) -> bool {
        let ([min, max], strips) = (search.indexed_corners(), &self.sorted.strips);
        let Some(strip) = strips.between(min.y, max.y).nth(search.indexed.part) else {
            return false;
        };
        let mut run = strips.run(strip, min.x, max.x);
        if run.len() > LONG_RUN {
            let sorted_x = &self.sorted.places.x[run.clone()];
            let before = |grain| run.start + sorted_x.partition_point(|x| x >> GRAIN_SHIFT < grain);
            run = before(min.x >> GRAIN_SHIFT)..before((max.x >> GRAIN_SHIFT) + 1);
        }
        search.indexed.part += 1;
        search.indexed.rest = run;
        true
    }
}

#[inline]
pub fn summary(rows: &Rows, row: usize) -> MonsterSummary {
    let (identity, body) = (Identity(rows.places.identity[row]), rows.body(row));
    MonsterSummary {
        slot: identity.slot() as u32,
        kind: identity.kind(),
        state: rows.state(row),
        at: body.at,
        velocity: body.velocity,
        facing: body.facing,
    }
}

/// One block's packed fields, each by itself.
struct Unpacked {
    slots: [u32; BLOCK],
    kinds: [u8; BLOCK],
    states: [State; BLOCK],
    facings: [u16; BLOCK],
}

impl Unpacked {
    /// A loop for each field, which the compiler does in vectors.
    fn refill(&mut self, identities: &[i32], block: &Block) {
        fn convert<T>(to: &mut [T], from: &[i32], field: impl Fn(i32) -> T) {
            (to.iter_mut().zip(from)).for_each(|(to, &from)| *to = field(from));
        }
        let len = identities.len();
        let (tags, poses) = (&(*block.intents.tag)[..len], &(*block.motion.pose)[..len]);
        convert(&mut self.slots, identities, |one| {
            Identity(one).slot() as u32
        });
        convert(&mut self.kinds, identities, |one| Identity(one).kind());
        convert(&mut self.states, tags, |tag| Tag(tag).state());
        convert(&mut self.facings, poses, |pose| pose as u16);
    }
}

/// Visits the live rows in order, a run of them at a time.
pub fn for_each_run(rows: &Rows, slots: &Slots, visit: &mut dyn FnMut(MonsterColumns)) {
    let mut unpacked = Unpacked {
        slots: [0; BLOCK],
        kinds: [0; BLOCK],
        states: [State::Idle; BLOCK],
        facings: [0; BLOCK],
    };
    let places = &rows.places;
    for (block, first) in rows.blocks.iter().zip((0..rows.len()).step_by(BLOCK)) {
        let len = BLOCK.min(rows.len() - first);
        unpacked.refill(&places.identity[first..][..len], block);
        for run in live_runs(&unpacked.slots[..len], slots) {
            visit(MonsterColumns {
                slots: &unpacked.slots[run.clone()],
                kinds: &unpacked.kinds[run.clone()],
                states: &unpacked.states[run.clone()],
                x: &places.x[first..][run.clone()],
                y: &places.y[first..][run.clone()],
                velocities: bytemuck::cast_slice(&(*block.motion.velocity)[run.clone()]),
                facings: &unpacked.facings[run],
            });
        }
    }
}

/// The stretches between those that have been despawned since the last sort.
fn live_runs(rows: &[u32], slots: &Slots) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = rows.get(start..)?;
        let first_dead = || rest.iter().position(|&slot| !slots.is_alive(slot as usize));
        let len = slots.has_removals().then(first_dead).flatten();
        let run = start..start + len.unwrap_or(rest.len());
        start = run.end + 1;
        Some(run)
    })
    .filter(|run| !run.is_empty())
}
