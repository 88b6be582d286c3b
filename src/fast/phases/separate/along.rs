//! Pushes between bodies of one strip, whose neighbours are the rows just before and after them.
//!
//! A vector of rows is tested against the same columns shifted by one row, then two, until none is
//! in reach: no gathers and no index. A chunk meets each pair once, and pushes both. A round takes one
//! shift for all the vectors still listed, since a loop over shifts would mispredict its end.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::{Contact, Sums, add, back_of, unstack};
use crate::fast::TickView;
use crate::fast::phases::index::GRAIN_SHIFT;
use crate::fast::store::{Columns, STRIP_SHIFT};
use crate::grid::{Point, Points};
use crate::simd::{Floats, List, MAX_LANES, Mask, Simd, Vectors, dispatch, set_lanes};

/// A chunk's rows, with those on either side that may touch one of them. Its columns and indices
/// begin at the first of these.
#[derive(Default)]
pub struct Pairs {
    rows: Range<usize>,
    /// Which of them are the chunk's. A pair with neither row here is another chunk's to meet.
    own: Range<usize>,
    /// The vectors before this index have yet to reach those.
    unopened: usize,
    /// Where each vector starts that may have a neighbour at this shift, and at the next.
    open: List<1>,
    still_open: List<1>,
    /// Those that may touch one at this shift.
    touching: List<1>,
    /// The radius, and [`back_of`] in x and in y.
    bodies: [Vec<i32>; 3],
    /// The sums from later rows, and from earlier ones. In one set of columns, a load would have
    /// to wait for the store that it half overlaps.
    sums: [Vec<i32>; 6],
    /// The rows that lie exactly on another.
    stacked: FixedBitSet,
}

dispatch! {
    /// Sets the sums of a chunk's rows.
    pub fn push(scene: &TickView, rows: Range<usize>, sums: &mut Sums, pairs: &mut Pairs) = push_in_lanes
}

#[inline(always)]
fn push_in_lanes<S: Simd>(
    simd: S,
    scene: &TickView,
    rows: Range<usize>,
    sums: &mut Sums,
    pairs: &mut Pairs,
) {
    pairs.lay_out(simd, scene, rows.clone());
    let mut shift = 0;
    while pairs.open.len() > 0 || pairs.unopened > 0 {
        shift += 1;
        pairs.open_earlier(S::LANES, shift);
        pairs.list_touching(simd, scene, shift);
        pairs.push_touching(simd, scene, shift);
    }
    let skipped = pairs.own.start;
    for (index, column) in sums.iter_mut().enumerate() {
        let [later, earlier] = [index, index + 3].map(|index| &pairs.sums[index][skipped..]);
        for (sum, (later, earlier)) in column.iter_mut().zip(later.iter().zip(earlier)) {
            *sum = later.wrapping_add(*earlier);
        }
    }
    let stacked = pairs.stacked.ones().map(|index| pairs.rows.start + index);
    for row in stacked.filter(|row| rows.contains(row)) {
        unstack(scene, row, rows.start, sums);
    }
}

/// Rows further apart than this in x have none between them in order that could touch either.
/// Those within one grain of x are in no order, hence the grain.
fn window(scene: &TickView) -> i32 {
    scene.tables.longest_touch + (1 << GRAIN_SHIFT)
}

fn with_neighbours(scene: &TickView, rows: Range<usize>) -> Range<usize> {
    let is_near = |row: usize, end: Point| {
        let at = scene.columns.at(row);
        let gap = (at.x - end.x).abs() - (1 << GRAIN_SHIFT);
        at.y >> STRIP_SHIFT == end.y >> STRIP_SHIFT && gap < window(scene)
    };
    let [first, last] = [rows.start, rows.end - 1].map(|row| scene.columns.at(row));
    // The padding is in no strip, and so ends both runs.
    let before = (0..rows.start).rev().take_while(|&row| is_near(row, first));
    let after = (rows.end..).take_while(|&row| is_near(row, last));
    rows.start - before.count()..rows.end + after.count()
}

impl Pairs {
    #[inline(always)]
    fn lay_out<S: Simd>(&mut self, simd: S, scene: &TickView, rows: Range<usize>) {
        self.rows = with_neighbours(scene, rows.clone());
        self.own = rows.start - self.rows.start..rows.end - self.rows.start;
        self.unopened = self.own.start / S::LANES * S::LANES;
        let (room, columns) = (self.room(), self.columns(scene));
        self.sums.iter_mut().for_each(Vec::clear);
        for column in self.sums.iter_mut().chain(&mut self.bodies) {
            column.resize(room, 0);
        }
        self.stacked.clear();
        self.stacked.grow(room);
        let [radius, back_x, back_y] = self.bodies.each_mut().map(|column| &mut column[..room]);
        for index in simd.starts(0..self.rows.len()) {
            let tag = columns.tags(simd, index);
            let back = back_of(columns.places(simd, index), columns.aims(simd, index), tag);
            back.x.as_bits().store(back_x, index);
            back.y.as_bits().store(back_y, index);
            scene.tables.radius.ints(tag.kinds()).store(radius, index);
        }
        let mut open = self.open.refill(room);
        for index in simd.starts(self.unopened..self.own.end) {
            open.push_if(true, [index as i32]);
        }
    }

    /// Opens the vector before the chunk that first reaches it at this shift.
    #[inline(always)]
    fn open_earlier(&mut self, lanes: usize, shift: usize) {
        if self.unopened > 0 && self.unopened + shift > self.own.start {
            self.unopened -= lanes;
            self.open.push([self.unopened as i32]);
        }
    }

    #[inline(always)]
    fn list_touching<S: Simd>(&mut self, simd: S, scene: &TickView, shift: usize) {
        let (window, touch) = (window(scene), scene.tables.longest_touch as f32);
        let (columns, own, len) = (self.columns(scene), self.own.clone(), self.rows.len());
        let mut touching = self.touching.refill(self.open.len());
        let mut still_open = self.still_open.refill(self.open.len());
        for &start in self.open.column(0) {
            let is_before = start as usize + S::LANES <= own.start;
            let end = if is_before { own.end } else { len };
            let (at, other, paired) = pair(simd, &columns, start as usize, shift, end);
            let in_reach = paired & (other.x - at.x).lt(window);
            let touches = in_reach & at.offset_to(other).length_squared().lt(touch * touch);
            touching.push_if(touches.any(), [start]);
            still_open.push_if(in_reach.any(), [start]);
        }
        drop(still_open);
        std::mem::swap(&mut self.open, &mut self.still_open);
    }

    #[inline(always)]
    fn push_touching<S: Simd>(&mut self, simd: S, scene: &TickView, shift: usize) {
        let (room, columns, len) = (self.room(), self.columns(scene), self.rows.len());
        let bodies = self.bodies.each_ref().map(|column| &column[..room]);
        let [a, b, c, d, e, f] = self.sums.each_mut().map(|column| &mut column[..room]);
        let (mut from_later, mut from_earlier) = ([a, b, c], [d, e, f]);
        for &start in self.touching.column(0) {
            let (own, others) = (start as usize, start as usize + shift);
            let (at, other, paired) = pair(simd, &columns, own, shift, len);
            let (radius, back) = body(simd, bodies, own);
            let (other_radius, other_back) = body(simd, bodies, others);
            let contact = Contact::new(other.offset_to(at), radius + other_radius, paired);
            add(&mut from_later, own, contact.sums(back));
            add(
                &mut from_earlier,
                others,
                contact.reversed().sums(other_back),
            );
            if contact.stacked.any() {
                mark_stacked(&mut self.stacked, contact.stacked.bits(), [own, others]);
            }
        }
    }

    /// The length of the columns. A vector is open until the one that it is paired with has
    /// passed the last row.
    #[inline(always)]
    fn room(&self) -> usize {
        self.rows.len() + MAX_LANES
    }

    #[inline(always)]
    fn columns<'a>(&self, scene: &TickView<'a>) -> Columns<&'a [i32]> {
        let (start, room) = (self.rows.start, self.room());
        scene.rows().view(|&column| &column[start..][..room])
    }
}

/// The places from `start` on, those `shift` rows later, and which of the pairs share a strip and
/// come before `end`.
#[inline(always)]
fn pair<S: Simd>(
    simd: S,
    columns: &Columns<&[i32]>,
    start: usize,
    shift: usize,
    end: usize,
) -> (Points<S>, Points<S>, Mask<S>) {
    let (at, other) = (
        columns.places(simd, start),
        columns.places(simd, start + shift),
    );
    let paired = ((at.y ^ other.y) >> STRIP_SHIFT).eq(0) & simd.tail_mask(start + shift, end);
    (at, other, paired)
}

#[inline(always)]
fn body<S: Simd>(simd: S, bodies: [&[i32]; 3], start: usize) -> (Floats<S>, Vectors<S>) {
    let [radius, x, y] = simd.load_each(bodies, start);
    (
        radius.as_floats(),
        Vectors::new(x.as_floats(), y.as_floats()),
    )
}

#[cold]
fn mark_stacked(stacked: &mut FixedBitSet, lanes: u32, starts: [usize; 2]) {
    for lane in set_lanes(lanes) {
        stacked.extend(starts.map(|start| start + lane));
    }
}
