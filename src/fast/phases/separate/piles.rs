//! The pushes on a block that is near a [lump](crate::model::lumps).
//!
//! The rows of a pile are too many to search, and nearly all that are near a body do touch it. So
//! the lumps and the loose bodies round the block are sorted by row of tiles, and each body is
//! pushed by a few whole vectors of those.

use std::ops::Range;

use super::contact::{effect, push};
use super::{Crowd, Pushes};
use crate::fast::store::{Stance, Tag};
use crate::grid::{Point, Points};
use crate::model::lumps::{Lump, WIDEST_CELL};
use crate::simd::{MAX_LANES, Scalar, Simd, dispatch};

/// A strip's rows of tiles, and those that its bodies reach above and below it.
const TILE_ROWS: usize = 12;

#[derive(Default)]
pub struct Scratch {
    /// Each with its stance. A loose body is a lump of one.
    pushers: Vec<(Lump, i32)>,
    /// Their x, y, weight and stance, and a vector of padding.
    columns: [Vec<i32>; 4],
}

/// For each strip of the block, its rows and the box of all that may push them.
fn parts(crowd: &Crowd) -> impl Iterator<Item = (Range<usize>, [Point; 2])> {
    // A lump is found by the row of one of its bodies, which may be a cell away.
    let reach = 2 * crowd.view.tables.widest_radius + WIDEST_CELL;
    let parts = crowd.view.monsters.strips.parts(crowd.bodies.rows());
    parts.map(move |(strip, rows)| (rows.clone(), crowd.bodies.bounds(strip, rows, reach)))
}

pub(super) fn is_near(crowd: &Crowd) -> bool {
    let (lumps, monsters) = (crowd.view.lumps, crowd.view.monsters);
    let mut runs = parts(crowd).flat_map(|(_, [min, max])| monsters.runs_in(min, max));
    !lumps.is_empty() && runs.any(|run| !lumps.in_rows(run).is_empty())
}

impl Scratch {
    /// Gives the number of pairs that it has worked out.
    #[inline(never)]
    pub(super) fn push(&mut self, crowd: &Crowd, pushes: &mut Pushes) -> u64 {
        let push_part = |(rows, corners): (Range<usize>, [Point; 2])| {
            self.list_pushers(crowd, corners);
            push_rows(
                crowd.view.isa,
                crowd,
                rows,
                corners[0].tile().y,
                self,
                pushes,
            )
        };
        parts(crowd).map(push_part).sum()
    }

    fn list_pushers(&mut self, crowd: &Crowd, [min, max]: [Point; 2]) {
        let view = crowd.view;
        self.pushers.clear();
        for run in view.monsters.runs_in(min, max) {
            let alone = |row: usize| {
                (
                    row,
                    Lump {
                        at: view.monsters.places.at(row),
                        weight: 1,
                    },
                )
            };
            let all = view
                .lumps
                .loose(run.clone())
                .map(alone)
                .chain(view.lumps.in_rows(run).iter().copied());
            for (row, lump) in all.filter(|(_, lump)| (min.y..=max.y).contains(&lump.at.y)) {
                let (block, index) = view.last_tick(row);
                let [tag, pose] = [block.intents.tag[index], block.motion.pose[index]]
                    .map(|word| Scalar.ints(word));
                self.pushers
                    .push((lump, Stance::new(view.tables, Tag(tag), pose).0.sum()));
            }
        }
        self.pushers
            .sort_unstable_by_key(|(lump, _)| key(lump.at.tile().y, lump.at.x));
        for (number, column) in self.columns.iter_mut().enumerate() {
            let field =
                |&(Lump { at, weight }, stance): &(Lump, i32)| [at.x, at.y, weight, stance][number];
            column.clear();
            column.extend(self.pushers.iter().map(field).chain([0; MAX_LANES]));
        }
    }

    /// Moves `cursor` on to the first pusher that is not before a place in a row of tiles.
    #[inline(always)]
    fn advance(&self, cursor: &mut usize, row: i32, x: i32) -> usize {
        let is_before = |(lump, _): &(Lump, i32)| key(lump.at.tile().y, lump.at.x) < key(row, x);
        while self.pushers.get(*cursor).is_some_and(is_before) {
            *cursor += 1;
        }
        *cursor
    }
}

#[inline(always)]
fn key(tile_row: i32, x: i32) -> i64 {
    (i64::from(tile_row) << 32) + i64::from(x)
}

dispatch! {
    fn push_rows(crowd: &Crowd, rows: Range<usize>, top: i32, scratch: &Scratch, pushes: &mut Pushes) -> u64 = push_rows_in_lanes
}

#[inline(always)]
fn push_rows_in_lanes<S: Simd>(
    simd: S,
    crowd: &Crowd,
    rows: Range<usize>,
    top: i32,
    scratch: &Scratch,
    pushes: &mut Pushes,
) -> u64 {
    let (bodies, tables, [xs, ys, weights, stances]) =
        (crowd.bodies, crowd.view.tables, &scratch.columns);
    let (reach, grain) = (
        2 * tables.widest_radius,
        (1 << crate::fast::store::GRAIN_SHIFT) - 1,
    );
    // The bodies come in order of x, so each row of tiles has a window that only moves right.
    let mut windows: [[usize; 2]; TILE_ROWS] = std::array::from_fn(|row| {
        [scratch
            .pushers
            .partition_point(|(lump, _)| lump.at.tile().y < top + row as i32); 2]
    });
    let mut pairs = 0;
    for index in rows.map(|row| (row - bodies.first_row) as i32) {
        let (at, own) = (bodies.at(index), Stance(simd.ints(bodies.stance[index])));
        let (radius, back) = (
            tables.radius.floats(own.kinds()),
            simd.ints(crowd.back[index]),
        );
        let [mut x, mut y, mut press, mut on_it] = [simd.ints(0); 4];
        for row in (at.y - reach) >> 16..((at.y + reach) >> 16) + 1 {
            let [start, end] = &mut windows[(row - top) as usize];
            let start = scratch.advance(start, row, (at.x & !grain) - reach);
            let end = scratch.advance(end, row, (at.x | grain) + reach);
            pairs += end - start;
            for first in simd.starts(start..end) {
                let other = Stance(simd.load(stances, first));
                let weight = simd.load(weights, first).only(simd.tail_mask(first, end));
                let away = Points::new(simd.load(xs, first), simd.load(ys, first))
                    .offset_to(Points::splat(simd, at));
                let push = push(
                    away,
                    away.length(),
                    radius + tables.radius.floats(other.kinds()),
                );
                let [push, pressed] = effect(tables, push, [own, other], back);
                (x, y) = (
                    x + push.dot_halves(weight),
                    y + push.dot_halves(weight << 16),
                );
                press = press + pressed.dot_halves(weight);
                on_it = on_it + weight.only(away.length_squared().le(0.0));
            }
        }
        pushes.add(index, [x.sum(), y.sum(), press.sum()]);
        if on_it.sum() > 1 {
            pushes.stack(index);
        }
    }
    pairs as u64
}
