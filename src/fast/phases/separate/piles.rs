//! The pushes on a block that is very dense, or near a [lump](crate::model::lumps).
//!
//! A strip is too tall for such a crowd: a body would be tested against hundreds of rows. So the
//! lumps and the loose bodies round the block are sorted by size, into thin bands that suit that
//! size. Most of those near a body in a band do touch it, so it is pushed by whole vectors of them.

use std::ops::Range;

use super::contact::{are_stacked, effect, push};
use super::{Crowd, Pushes};
use crate::fast::store::{Column, GRAIN_SHIFT, Identity, STRIP_SHIFT, Stance};
use crate::grid::{Point, Points};
use crate::model::lumps::{Lump, WIDEST_CELL};
use crate::simd::{Ints, MAX_LANES, Simd, dispatch};

/// A row with this many others in reach along its strip is in a dense crowd.
const DENSE: usize = 192;
/// A size is the logarithm of a radius in units. Its bands are `1 << BAND_SIZES` times as tall.
const SIZES: usize = 18;
const BAND_SIZES: usize = 2;

#[derive(Default)]
pub struct Scratch {
    /// Each with its stance. A loose body is a lump of one.
    pushers: Vec<(Lump, i32)>,
    /// Each pusher's [`key`], above its place in that list.
    keys: Vec<u64>,
    /// In that order: their x, y, weight and stance, and a vector of padding.
    columns: [Vec<i32>; 4],
    /// The widest radius of each size, or 0 if there is none of that size.
    widest: [i32; SIZES],
    /// For each band, the pushers near the last body in x.
    windows: Vec<[usize; 2]>,
    /// The weight of the pushers that lie exactly on each body, itself included.
    on_it: Column,
}

const PLACE_BITS: u32 = 24;

/// Pushers sort by size, by band, and by grain of x.
#[inline(always)]
fn key(size: usize, band: i32, x: i32) -> u64 {
    ((size as u64) << 32 | (band as u64) << 20 | (x.max(0) >> GRAIN_SHIFT) as u64) << PLACE_BITS
}

#[inline(always)]
fn size_of_kind(crowd: &Crowd, kind: u8) -> usize {
    (crowd.view.sim.kinds[kind].radius as u32).ilog2() as usize
}

/// For each strip of the block, its rows and the box of all that may push them.
fn parts(crowd: &Crowd) -> impl Iterator<Item = (Range<usize>, [Point; 2])> {
    // A lump is found by the row of one of its bodies, which may be a cell away.
    let widest = crowd.view.tables.widest_radius;
    let reach = 2 * widest
        + if crowd.view.lumps.is_empty() {
            0
        } else {
            widest.min(WIDEST_CELL)
        };
    let parts = crowd.view.monsters.strips.parts(crowd.bodies.rows());
    parts.map(move |(strip, rows)| (rows.clone(), crowd.bodies.bounds(strip, rows, reach)))
}

/// Whether a quarter of the block's rows are in a dense crowd, going by a sample.
pub(super) fn is_dense(crowd: &Crowd) -> bool {
    let (places, reach) = (&crowd.view.monsters.places, 2 * crowd.view.common_radius);
    let is_in_crowd = |&row: &usize| {
        let (at, other) = (places.at(row), places.at((row + DENSE).min(places.len())));
        (other.x - at.x < reach) & ((at.y ^ other.y) >> STRIP_SHIFT == 0)
    };
    let sample = crowd.bodies.rows().step_by(128);
    4 * sample.clone().filter(is_in_crowd).count() >= sample.len()
}

pub(super) fn is_near_a_lump(crowd: &Crowd) -> bool {
    let (lumps, monsters) = (crowd.view.lumps, crowd.view.monsters);
    let mut runs = parts(crowd).flat_map(|(_, [min, max])| monsters.runs_in(min, max));
    !lumps.is_empty() && runs.any(|run| !lumps.in_rows(run).is_empty())
}

/// The bodies of one size in one strip of the block, and the pushers of one size.
struct Meeting {
    rows: Range<usize>,
    sizes: [usize; 2],
    /// The heights between which the pushers lie.
    heights: [i32; 2],
}

impl Scratch {
    /// Gives the number of pairs that it has worked out.
    #[inline(never)]
    pub(super) fn push(&mut self, crowd: &Crowd, pushes: &mut Pushes) -> u64 {
        let mut pairs = 0;
        self.on_it.fill(0);
        for (rows, [min, max]) in parts(crowd) {
            self.list_pushers(crowd, [min, max]);
            let widest = self.widest;
            let sizes = (0..SIZES).filter(|&size| widest[size] > 0);
            for sizes in sizes
                .clone()
                .flat_map(|own| sizes.clone().map(move |other| [own, other]))
            {
                let meeting = Meeting {
                    rows: rows.clone(),
                    sizes,
                    heights: [min.y, max.y],
                };
                pairs += push_rows(crowd.view.isa, crowd, meeting, self, pushes);
            }
        }
        let stacked = (0..crowd.bodies.len() as i32).filter(|&index| self.on_it[index] > 1);
        stacked.for_each(|index| pushes.stack(index));
        pairs
    }

    fn list_pushers(&mut self, crowd: &Crowd, [min, max]: [Point; 2]) {
        self.pushers.clear();
        self.keys.clear();
        self.widest = [0; SIZES];
        let (view, places) = (crowd.view, &crowd.view.monsters.places);
        let is_near = |(_, lump): &(usize, Lump)| (min.y..=max.y).contains(&lump.at.y);
        let mut add = |(row, lump): (usize, Lump)| {
            let kind = Identity(places.identity[row]).kind();
            let size = size_of_kind(crowd, kind);
            self.widest[size] = self.widest[size].max(view.sim.kinds[kind].radius as i32);
            let band = (lump.at.y - min.y) >> (size + BAND_SIZES);
            self.keys
                .push(key(size, band, lump.at.x) | self.pushers.len() as u64);
            self.pushers.push((lump, places.stance[row]));
        };
        for run in view.monsters.runs_in(min, max) {
            let alone = |row: usize| {
                (
                    row,
                    Lump {
                        at: places.at(row),
                        weight: 1,
                    },
                )
            };
            view.lumps
                .loose(run.clone())
                .map(alone)
                .filter(is_near)
                .for_each(&mut add);
            view.lumps
                .in_rows(run)
                .iter()
                .copied()
                .filter(is_near)
                .for_each(&mut add);
        }
        self.keys.sort_unstable();
        for column in &mut self.columns {
            column.resize(self.keys.len() + MAX_LANES, 0);
        }
        let [x, y, weights, stances] = &mut self.columns;
        for (number, key) in self.keys.iter().enumerate() {
            let (Lump { at, weight }, stance) = self.pushers[(key % (1 << PLACE_BITS)) as usize];
            (x[number], y[number], weights[number], stances[number]) = (at.x, at.y, weight, stance);
        }
        self.keys.push(u64::MAX);
    }

    /// The pushers of a band between two keys. The keys never fall from one call to the next.
    #[inline(always)]
    fn window(&mut self, band: i32, keys: [u64; 2]) -> Range<usize> {
        let window = &mut self.windows[band as usize];
        for (cursor, key) in window.iter_mut().zip(keys) {
            while self.keys[*cursor] < key {
                *cursor += 1;
            }
        }
        window[0]..window[1]
    }
}

dispatch! {
    fn push_rows(crowd: &Crowd, meeting: Meeting, scratch: &mut Scratch, pushes: &mut Pushes) -> u64 = push_rows_in_lanes
}

#[inline(always)]
fn push_rows_in_lanes<S: Simd>(
    simd: S,
    crowd: &Crowd,
    meeting: Meeting,
    scratch: &mut Scratch,
    pushes: &mut Pushes,
) -> u64 {
    let Meeting {
        rows,
        sizes: [own_size, size],
        heights: [top, bottom],
    } = meeting;
    let (bodies, reach) = (
        crowd.bodies,
        scratch.widest[own_size] + scratch.widest[size],
    );
    let (band_of, grain) = (|y: i32| (y - top) >> (size + BAND_SIZES), 1 << GRAIN_SHIFT);
    let start_of = |band: i32| {
        [scratch
            .keys
            .partition_point(|&other| other < key(size, band, 0)); 2]
    };
    scratch.windows.clear();
    scratch.windows.extend((0..=band_of(bottom)).map(start_of));
    let (mut pairs, indices) = (0, rows.map(|row| (row - bodies.first_row) as i32));
    for index in indices.filter(|&index| size_of_kind(crowd, bodies.kind(index)) == own_size) {
        // The bodies are in order of their grain of x, so each band's window only moves right.
        let (at, mut sums) = (bodies.at(index), [simd.ints(0); 4]);
        let (left, right) = ((at.x & -grain) - reach, (at.x & -grain) + reach + 2 * grain);
        for band in band_of(at.y - reach)..band_of(at.y + reach) + 1 {
            let window = scratch.window(band, [key(size, band, left), key(size, band, right)]);
            pairs += window.len();
            add_pushes(simd, crowd, index, (&scratch.columns, window), &mut sums);
        }
        let [x, y, press, on_it] = sums;
        pushes.add(index, [x.sum(), y.sum(), press.sum()]);
        scratch.on_it[index] += on_it.sum();
    }
    pairs as u64
}

/// Adds some pushers' pushes on one body in x and y, their press, and the weight of those on it.
#[inline(always)]
fn add_pushes<S: Simd>(
    simd: S,
    crowd: &Crowd,
    index: i32,
    ([xs, ys, weights, stances], window): (&[Vec<i32>; 4], Range<usize>),
    [x, y, press, on_it]: &mut [Ints<S>; 4],
) {
    let (tables, at) = (
        crowd.view.tables,
        Points::splat(simd, crowd.bodies.at(index)),
    );
    let (own, back) = (
        Stance(simd.ints(crowd.bodies.stance[index])),
        simd.ints(crowd.back[index]),
    );
    for first in simd.starts(window.clone()) {
        let other = Stance(simd.load(stances, first));
        let weight = simd
            .load(weights, first)
            .only(simd.tail_mask(first, window.end));
        let away = Points::new(simd.load(xs, first), simd.load(ys, first)).offset_to(at);
        let radii = tables.radii(own.kinds(), other.kinds());
        let push = push(away, away.length(), radii);
        let [push, pressed] = effect(tables, push, [own, other], back);
        (*x, *y) = (
            *x + push.dot_halves(weight),
            *y + push.dot_halves(weight << 16),
        );
        *press = *press + pressed.dot_halves(weight);
        *on_it = *on_it + weight.only(are_stacked(away, radii));
    }
}
