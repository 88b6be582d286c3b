//! Cuts the runs of rows that each seeker must test, one from each strip that its box meets.

use super::cones::{Cones, Context, Source, Sources};
use super::nearest::FAR;
use super::ranges::{Seeker, Seekers};
use super::{Observers, Whom};
use crate::fast::scanner::{Run, Runs};
use crate::fast::store::{BLOCK, STRIP_SHIFT, Strips};
use crate::grid::{Points, Walls};
use crate::limits;
use crate::simd::{Ints, LIST_CAPACITY, MAX_LANES, Mask, Simd, Table, set_lanes};

/// The most strips that a box can meet.
const MOST_STRIPS: usize = (2 * limits::RANGE as usize + 1) / (1 << (STRIP_SHIFT - 16)) + 2;
/// A seeker with more rows than this in its runs is left to its [squad](super::squads).
const MOST_ROWS: i32 = 256;
/// The same where every row is a subject and would take a ray, unless the seeker has a near target.
const MOST_SUBJECTS: i32 = 32;

/// The seekers that flood together or not at all. It is the same for any lanes, so that the counts of
/// work are too.
const GROUP: usize = MAX_LANES;
/// A seeker's flood takes as long as this many rows do, and as this many that are all subjects.
const FLOOD_IN_ROWS: i32 = 16;
const FLOOD_IN_SUBJECTS: i32 = 4;
/// Where floods save nothing, one group in so many still tries.
const PATIENCE: i32 = 16;

/// Lists the runs of the seekers, a group at a time.
pub struct Lister<'a> {
    observers: &'a Observers<'a>,
    cones: &'a Cones,
    seekers: &'a Seekers,
    strips: &'a Strips,
    /// The squared range at which each kind attends to those in the strips.
    ranges: &'a Table,
    cover: Option<&'a Walls>,
    /// The most rows for a seeker that has no near target.
    most_of_many: i32,
    /// The first seeker of the next group.
    next: usize,
    /// What a flood costs a group, in the time that a row of its runs takes.
    price: i32,
    /// The rows that floods have saved, less their price. While it is negative, there is no flood.
    credit: i32,
}

impl<'a> Lister<'a> {
    pub fn new(context: Context<'a>, seekers: &'a Seekers) -> Self {
        let Context {
            observers,
            whom,
            cones,
            ..
        } = context;
        let (flood, most_of_many) = match observers.subjects {
            Some(_) => (FLOOD_IN_SUBJECTS, MOST_SUBJECTS),
            None => (FLOOD_IN_ROWS, MOST_ROWS),
        };
        let price = GROUP as i32 * flood;
        Self {
            observers,
            cones,
            seekers,
            strips: &observers.index(whom).strips,
            ranges: match whom {
                Whom::Players => &observers.interests.players,
                Whom::Monsters => &observers.interests.monsters,
            },
            cover: observers.cover(),
            most_of_many,
            next: 0,
            price,
            credit: price,
        }
    }

    pub fn is_done(&self) -> bool {
        self.next >= self.seekers.len()
    }

    /// Lists the next groups, while there is room. Where a group has many rows, a flood may show that
    /// walls hide most of them.
    #[inline(always)]
    pub fn list<S: Simd>(&mut self, simd: S, runs: &mut Runs, crowded: &mut Sources) {
        runs.clear();
        while !self.is_done() && LIST_CAPACITY - runs.len() >= MOST_STRIPS * GROUP {
            let (before, mut rows) = ([runs.len(), crowded.len()], 0);
            for floods in [false, true] {
                let unflooded = std::mem::take(&mut rows);
                for first in simd.starts(self.next..self.seekers.len().min(self.next + GROUP)) {
                    rows += self.list_vector(simd, first, floods, runs, crowded);
                }
                self.credit += match floods {
                    true => unflooded - rows - self.price,
                    false => self.price / PATIENCE,
                };
                if floods || rows < 2 * self.price || self.credit < 0 {
                    break;
                }
                runs.truncate(before[0]);
                crowded.truncate(before[1]);
            }
            self.credit = self.credit.min(PATIENCE * self.price);
            self.next += GROUP;
        }
    }

    /// Lists the runs of a vector of seekers, or lists one as crowded. Gives how many rows they have.
    #[inline(always)]
    fn list_vector<S: Simd>(
        &self,
        simd: S,
        first: usize,
        floods: bool,
        runs: &mut Runs,
        crowded: &mut Sources,
    ) -> i32 {
        let Self {
            observers, cones, ..
        } = *self;
        let (Seeker { index }, live) = self.seekers.items().lanes(simd, first);
        let (source, kind) = (
            simd.count_from(first) * BLOCK as i32 + index,
            cones.kind.load(simd, first),
        );
        let mut open = live & self.ranges.ints(kind).gt(0);
        if let Some(cover) = self.cover {
            open = open & !cover.are_walls(observers.bodies.gather(index));
        }
        let mut corners = [cones.min.points(simd, first), cones.max.points(simd, first)];
        if floods {
            corners = observers.leave_out_hidden(index, kind, corners, open);
        }
        let most_rows =
            (cones.bound.load(simd, first).eq(FAR)).select_ints(self.most_of_many, MOST_ROWS);
        let (strips, [min, max]) = (self.strips, corners);
        let cells = strips.cells_of(min.x, max.x);
        let mut strip = (min.y >> STRIP_SHIFT).max(0);
        let end_strip = ((max.y >> STRIP_SHIFT) + 1).min(strips.count() as i32);
        let (before, mut runs, mut rows) = (runs.len(), runs.append(), simd.ints(0));
        while open.any() {
            let [start, end] = strips.runs(strip, cells);
            runs.push_lanes(open & start.lt(end), Run { source, start, end });
            (rows, strip) = (rows + (end - start).only(open), strip + 1);
            open = open & strip.lt(end_strip) & rows.lt(most_rows + 1);
        }
        let is_crowded = rows.gt(most_rows);
        if is_crowded.any() {
            (crowded.append()).push_lanes(is_crowded, Source { number: source });
            let lanes = is_crowded.bits();
            let lane = |run: Run| Source { number: run.source }.seeker() as usize - first;
            runs.retain_from(before, |run| lanes >> lane(run) & 1 == 0);
        }
        rows.min(most_rows).sum()
    }
}

impl Observers<'_> {
    /// Shrinks the boxes of some rows to what walls do not surely hide.
    #[inline(always)]
    fn leave_out_hidden<S: Simd>(
        &self,
        index: Ints<S>,
        kind: Ints<S>,
        [min, max]: [Points<S>; 2],
        active: Mask<S>,
    ) -> [Points<S>; 2] {
        let (view, eye) = (self.view, self.bodies.gather(index).tiles());
        let (eyes, mut tiles) = (view.tables.eyes.ints(kind), [min.tiles(), max.tiles()]);
        for footing in set_lanes(view.tables.eyes_in_use) {
            let has_them = active & eyes.eq(footing as i32);
            if has_them.any() {
                let walls = self.obstacles()(&view.sim.map.footings[footing]).walls;
                tiles = walls.view_boxes(eye, tiles, has_them);
            }
        }
        let [first, last] = tiles;
        [
            Points::new(min.x.max(first.x << 16), min.y.max(first.y << 16)),
            Points::new(
                max.x.min((last.x << 16) | 0xffff),
                max.y.min((last.y << 16) | 0xffff),
            ),
        ]
    }
}
